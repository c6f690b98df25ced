"""Nodes that move the eyes and the head."""

from graph_core.document.entries import Node

from .gaze import Gaze
from .head_motion import HeadMotion
from .saccades import Saccades

NODES: tuple[type[Node], ...] = (Gaze, Saccades, HeadMotion)
