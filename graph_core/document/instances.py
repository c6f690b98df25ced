"""Looking into the graph that a sub-graph node plays."""

from typing import Any

from graph_core.document.document import INNER_GRAPH, Document, Json, value_at
from graph_core.document.entries import VariableType
from graph_core.document.fields import Signal
from graph_core.document.files import cached_document
from graph_core.document.library import node_type_of
from graph_core.errors import KinetreeError


def inner_graph(document: Document, raw: Any) -> Json:
    """A node's inline graph, or that of its file; or an empty one."""
    inner, file = value_at(raw, (INNER_GRAPH,)), value_at(raw, ("file",))
    if isinstance(file, str):
        try:
            return cached_document(document.identify(file)).data
        except KinetreeError:
            return {}
    return inner if isinstance(inner, dict) else {}


def inner_entries(document: Document, raw: Any, section: str) -> Json:
    entries = inner_graph(document, raw).get(section)
    return entries if isinstance(entries, dict) else {}


def possible_inputs(document: Document, raw: Any) -> dict[str, tuple[Signal, bool]]:
    """What an instance can be given, by name: its signal, and whether it has a port even while nothing is wired."""
    inputs = {}
    for name, node in inner_entries(document, raw, "nodes").items():
        node_type = node_type_of(node)
        if node_type and Signal.POSE in node_type.outputs.values():
            inputs[name] = Signal.POSE, node_type.is_port
    for name, variable in inner_entries(document, raw, "variables").items():
        kind = value_at(variable, ("type",))
        if kind in tuple(VariableType):
            inputs[name] = VariableType(kind).signal, True
    return inputs
