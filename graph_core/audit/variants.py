"""A graph with some fields changed, to try what they do. Nodes in linked files can be changed too."""

from collections.abc import Mapping
from typing import Any

from graph_core.api.graph import Graph
from graph_core.compiler.compilation import Compilation, compile_document
from graph_core.compiler.sources import Sources
from graph_core.document.document import INNER_GRAPH, Document, Json, join_address
from graph_core.document.history import History
from graph_core.document.problems import FieldPath

Changes = dict[tuple[str, FieldPath], Any]  # by node address and field path; None removes the field


def node_json(compilation: Compilation, address: str) -> Json:
    _, document, path = _locate(compilation, address, {})
    return document.section(*path)


def body_json(compilation: Compilation, scope: str) -> Json:
    """The top graph, or the one that a sub-graph node plays."""
    _, document, path = _locate(compilation, join_address(scope, "any"), {})
    return document.section(*path[:-2])


def variant(graph: Graph, changes: Changes) -> Graph:
    compilation = graph._compilation()
    edited: dict[str, Document] = {}
    for (address, field), value in changes.items():
        file, document, path = _locate(compilation, address, edited)
        edited[file] = document.setting((*path, *field), value)
    document, sources = edited.pop("", compilation.document), Sources()
    sources._assets, sources._documents = dict(compilation.sources._assets), compilation.sources._documents | edited
    changed = Graph()
    changed._history, changed._name = History(document), graph._name
    changed._compiled = document, graph._name, compile_document(document, graph._name, sources)
    return changed


def _locate(compilation: Compilation, address: str, edited: Mapping[str, Document]) -> tuple[str, Document, FieldPath]:
    """The file that holds a node, "" for the graph's own; its document; and where in that the node lies."""
    *outers, name = address.split("/")
    file, document = "", edited.get("", compilation.document)
    body: FieldPath = ()
    for outer in outers:
        if isinstance(link := document.at((*body, "nodes", outer, "file")), str):
            file = document.identify(link)
            document, body = edited.get(file) or compilation.sources.document(file), ()
        else:
            body = (*body, "nodes", outer, INNER_GRAPH)
    return file, document, (*body, "nodes", name)
