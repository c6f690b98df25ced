"""Which variables a graph sees and uses."""

from collections.abc import Iterator
from typing import Any

from graph_core.document import expressions
from graph_core.document.addresses import every_node, nodes_of, scopes_around
from graph_core.document.document import INNER_GRAPH, Document, Json, value_at
from graph_core.document.edits import hidden_names
from graph_core.document.instances import inner_entries
from graph_core.document.wiring import references


def declarations_seen(document: Document, scope: str) -> Json:
    """The variables of a scope and of the graphs around it, by name."""
    sections = [document.section(*document.body_path(each), "variables") for each in reversed(scopes_around(scope))]
    return {name: raw for section in sections for name, raw in section.items()}


def variables_used(document: Document, raw: Any) -> Iterator[str]:
    """Those that a node would take from the graph around it, for the graph inside it too."""
    yield from (reference["var"] for _, reference in references(raw, "var"))
    for _, holder in references(raw, "expr"):
        yield from (name for name in expressions.names(holder["expr"], node=False) if name not in hidden_names(holder))
    yield from variables_taken_in(document, raw)


def variables_taken_in(document: Document, raw: Any) -> list[str]:
    """Those that reach into a sub-graph by their names alone."""
    declared = inner_entries(document, raw, "variables")
    inner = nodes_of(value_at(raw, (INNER_GRAPH,))).values()
    seen = [name for node in inner for name in variables_used(document, node) if name not in declared]
    return seen + [name for name in declared if value_at(raw, ("inputs", name)) is None]


def names_in_use(document: Document, scope: str) -> set[str]:
    """Names that a new variable of `scope` must avoid, or it would hide another or feed a sub-graph's own."""
    nodes = every_node(document.at(document.body_path(scope)))
    inner = {name for *_, raw in nodes for name in inner_entries(document, raw, "variables")}
    return inner | declarations_seen(document, scope).keys()
