"""Nodes that move the face."""

from graph_core.document.entries import Node

NODES: tuple[type[Node], ...] = ()
