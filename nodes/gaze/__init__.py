"""Nodes that move the eyes, the head and the chest."""

from graph_core.document.entries import Node

NODES: tuple[type[Node], ...] = ()
