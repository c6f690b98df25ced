"""Nodes that move the face."""

from graph_core.document.entries import Node

from .blink import Blink
from .curves import Curves
from .face import Face

NODES: tuple[type[Node], ...] = (Face, Blink, Curves)
