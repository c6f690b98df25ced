"""Nodes that reach from examples, and shape the fingers."""

from graph_core.document.entries import Node

from .example_reach import ExampleReach
from .grasp import Grasp

NODES: tuple[type[Node], ...] = (ExampleReach, Grasp)
