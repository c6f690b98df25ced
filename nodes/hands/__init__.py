"""Nodes that reach from examples, and shape the fingers."""

from graph_core.document.entries import Node

NODES: tuple[type[Node], ...] = ()
