"""Going into state machines and sub-graphs, and taking a linked graph in."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graph_core.document.document import BODY_KEYS, INNER_GRAPH, Document, rewrite_names, split_address, value_at
from graph_core.document.edits import free_name
from graph_core.document.fields import Kind
from graph_core.document.files import cached_document, moved
from graph_core.errors import KinetreeError

Part = tuple[str, int]  # of a machine: "states" or "transitions", and a place in that list


class Visit(NamedTuple):
    """Where a trail of entered nodes leads."""

    trail: tuple[str, ...]  # as much of it as can be followed
    document: Document  # with each linked graph on the way taken in, so that its nodes have addresses
    scope: str = ""  # the graph on the canvas: the top one, or the one inside the node at this address
    machine: str | None = None  # the state machine of that graph that is on show in its place
    linked: str | None = None  # the innermost file on the way. Nothing can be edited while there is one


def is_machine(raw: Any) -> bool:
    return value_at(raw, ("type",)) == "state_machine"


def is_subgraph(raw: Any) -> bool:
    return value_at(raw, ("type",)) == "subgraph"


def is_clip(raw: Any) -> bool:
    return value_at(raw, ("type",)) == "clip"


def node_at(document: Document, address: str) -> Any:
    """A node's JSON, or None if there is no such node."""
    try:
        return document.at(document.entry_path("nodes", address))
    except KinetreeError:
        return None


def follow(document: Document, trail: Sequence[str]) -> Visit:
    visit = Visit((), document)
    for address in trail:
        try:
            visit = step_into(visit, address)
        except KinetreeError:
            break
    return visit


def step_into(visit: Visit, address: str) -> Visit:
    """Raises where there is nothing to go into."""
    document, linked, trail = visit.document, visit.linked, (*visit.trail, address)
    raw = node_at(document, address)
    if is_machine(raw):
        return Visit(trail, document, split_address(address)[0], address, linked)
    if is_subgraph(raw) and isinstance(raw.get("file"), str):
        document, linked = inlined(document, address), document.locate(raw["file"])
    document.body_path(address)
    return Visit(trail, document, address, None, linked)


def trail_to(scope: str) -> tuple[str, ...]:
    steps = scope.split("/") if scope else []
    return tuple("/".join(steps[: count + 1]) for count in range(len(steps)))


def linked_graph(document: Document, file: str) -> Document:
    """The graph in `file`, with its paths leading from `document`'s folder."""
    return moved(cached_document(document.identify(file)), document.folder)


def inlined(document: Document, address: str) -> Document:
    """With a copy of a sub-graph's file inside its node, and that file's assets among the document's own."""
    path = document.entry_path("nodes", address)
    inner = linked_graph(document, document.at((*path, "file")))
    names = {}
    for name, entry in inner.section("assets").items():
        assets = document.section("assets")
        names[name] = next((own for own in assets if assets[own] == entry), None) or free_name(name, assets)
        document = document.setting(("assets", names[name]), entry)
    body = {key: inner.data[key] for key in BODY_KEYS if key in inner.data}
    body = rewrite_names(body, Kind.ASSET, lambda name: names.get(name, name))
    return document.setting((*path, "file"), None).setting((*path, INNER_GRAPH), body)
