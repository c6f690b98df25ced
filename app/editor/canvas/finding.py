"""All that Find can go to."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from app.editor.nesting import is_subgraph, linked_graph
from app.editor.offers import Offer
from graph_core.compiler.including import DEEPEST_SUBGRAPH
from graph_core.compiler.unit import MOST_NODES
from graph_core.document.addresses import nodes_of
from graph_core.document.bypass import is_muted
from graph_core.document.document import INNER_GRAPH, Document, join_address, value_at
from graph_core.document.layout import comments_in
from graph_core.document.library import node_type_of
from graph_core.errors import KinetreeError


def findable(document: Document) -> Iterator[Offer]:
    """The nodes and comments of every graph, outer ones first. Each one's `name` is its address."""
    waiting, count = deque([("", document.data)]), 0
    while waiting and count < MOST_NODES:
        scope, body = waiting.popleft()
        where = f"  (in {scope})" if scope else ""
        for node, raw in nodes_of(body).items():
            count += 1
            address, node_type = join_address(scope, node), node_type_of(raw)
            kind, family = (node_type.title(), node_type.family) if node_type else ("Unknown", "Unknown")
            words = [*dict.fromkeys(_texts(raw)), *["muted"] * is_muted(raw)]
            yield Offer(
                node + where, family, " · ".join([kind, *words])[:120], None, address, {}, " ".join([kind, *words])
            )
            if is_subgraph(raw) and address.count("/") < DEEPEST_SUBGRAPH:
                with suppress(KinetreeError):
                    file = raw.get("file")
                    inner = linked_graph(document, file).data if isinstance(file, str) else raw.get(INNER_GRAPH)
                    waiting.append((address, inner))
        for name, comment in comments_in(body).items():
            yield Offer(comment.title + where, "Unknown", "Comment", None, scope, {"comment": name}, "comment")


def _texts(raw: Any) -> Iterator[str]:
    """The clips, variables, states, joints and expressions that a node names, but not the nodes that feed it."""
    if isinstance(raw, str):
        yield raw
    elif isinstance(raw, dict | list) and not isinstance(value_at(raw, ("node",)), str):
        values = [v for key, v in raw.items() if key not in ("type", INNER_GRAPH)] if isinstance(raw, dict) else raw
        for value in values:
            yield from _texts(value)
