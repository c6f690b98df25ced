"""What a graph keeps only for the eye: its nodes' places, its comments, and the points that its wires run through."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from graph_core.document.addresses import nodes_of
from graph_core.document.conversion import convert, is_place
from graph_core.document.document import Document, Json, value_at, with_value
from graph_core.document.edits import free_name, rewrite_references
from graph_core.document.entries import Comment
from graph_core.document.problems import FieldPath
from graph_core.document.wiring import references

OUTPUT = "/output"  # the Output node's id on the canvas and in `layout`; a real node's id holds no "/"

Place = tuple[float, float]
Reroute = tuple[str, Place]  # the node that its wires come from. Wires from one node through one place share a point


def places_in(body: Any) -> dict[str, Place]:
    """Those of nodes, and of the states of machines."""
    layout = value_at(body, ("layout",))
    return {key: (at[0], at[1]) for key, at in layout.items() if is_place(at)} if isinstance(layout, dict) else {}


def comments_in(body: Any) -> dict[str, Comment]:
    """Those that can be drawn."""
    section = value_at(body, ("comments",))
    read = {name: convert(Comment, raw)[0] for name, raw in section.items()} if isinstance(section, dict) else {}
    return {name: comment for name, comment in read.items() if comment}


def route_of(wire: Any) -> tuple[Place, ...]:
    via = value_at(wire, ("via",))
    return tuple((x, y) for x, y in via) if isinstance(via, list) and all(map(is_place, via)) else ()


def wire_path(document: Document, scope: str, target: str, field: FieldPath) -> FieldPath:
    """Where the wire into an input of the node with id `target` lies."""
    return (*document.body_path(scope), *(("output",) if target == OUTPUT else ("nodes", target, *field)))


def wires_of(body: Any) -> Iterator[tuple[str, FieldPath, Json]]:
    """The target, field and JSON of each wire of one graph."""
    for target, raw in {**nodes_of(body), OUTPUT: value_at(body, ("output",))}.items():
        yield from ((target, field, wire) for field, wire in references(raw, "node"))


def differ_only_in_places(a: Document, b: Document) -> bool:
    """Whether one is the other with nodes of its top graph moved, so that they compile alike."""
    if (a.folder, a.file, a.data.keys()) != (b.folder, b.file, b.data.keys()):
        return False
    changed = [key for key, value in a.data.items() if value is not b.data[key]]
    return changed == ["layout"] and all(isinstance(each.data["layout"], dict) for each in (a, b))


def place_nodes(document: Document, scope: str, places: Mapping[str, Place]) -> Document:
    path = (*document.body_path(scope), "layout")
    written = {node: _written(place) for node, place in places.items()}
    return document.setting(path, document.section(*path) | written) if places else document


def set_route(document: Document, scope: str, target: str, field: FieldPath, route: Sequence[Place]) -> Document:
    return document.setting((*wire_path(document, scope, target, field), "via"), list(map(_written, route)) or None)


def move_reroutes(document: Document, scope: str, moves: Mapping[Reroute, Place | None]) -> Document:
    """None removes a point."""
    path = document.body_path(scope)
    return document.setting(path, _rerouted(document.at(path), lambda point: moves.get(point, point[1])))


def add_comment(document: Document, scope: str, title: str, at: Place, size: Place) -> tuple[Document, str]:
    path = (*document.body_path(scope), "comments")
    name = free_name("comment", document.section(*path))
    return document.setting((*path, name), {"title": title, "at": _written(at), "size": _written(size)}), name


def change_comment(document: Document, scope: str, name: str, **fields: str | Place | None) -> Document:
    for field, value in fields.items():
        path = (*document.body_path(scope), "comments", name, field)
        document = document.setting(path, _written(value) if isinstance(value, tuple) else value)
    return document


def remove_comments(document: Document, scope: str, names: Sequence[str]) -> Document:
    path = (*document.body_path(scope), "comments")
    kept = {name: raw for name, raw in document.section(*path).items() if name not in names}
    return document.setting(path, kept or None) if names else document


def corner_of(body: Any) -> Place:
    """The top left of all that has a place in a graph."""
    places = [at for key, at in places_in(body).items() if key in nodes_of(body)]
    places += [(comment.at[0], comment.at[1]) for comment in comments_in(body).values()]
    return min((x for x, _ in places), default=0), min((y for _, y in places), default=0)


def shifted(body: Json, dx: float, dy: float) -> Json:
    """A graph with everything on its canvas moved. The states of its machines have canvases of their own."""
    body = _rerouted(body, lambda point: (point[1][0] + dx, point[1][1] + dy))
    moved = {key: _written((x + dx, y + dy)) for key, (x, y) in places_in(body).items() if "/" not in key[1:]}
    if moved:
        body = {**body, "layout": body["layout"] | moved}
    for name, comment in comments_in(body).items():
        body = with_value(body, ("comments", name, "at"), _written((comment.at[0] + dx, comment.at[1] + dy)))
    return body


def spread(document: Document, scope: str, at: float, by: float) -> Document:
    """Open a gap across a canvas. What lies from `at` on moves right, or the rest left if `by` is negative."""

    def across(x: float) -> float:
        return x + by * ((x >= at) == (by > 0))

    path = document.body_path(scope)
    document = document.setting(path, _rerouted(document.at(path), lambda point: (across(point[1][0]), point[1][1])))
    places = {key: (across(x), y) for key, (x, y) in places_in(document.at(path)).items() if "/" not in key[1:]}
    for name, comment in comments_in(document.at(path)).items():
        (x, y), (width, height) = comment.at, comment.size
        document = change_comment(
            document, scope, name, at=(across(x), y), size=(across(x + width) - across(x), height)
        )
    return place_nodes(document, scope, places)


def _rerouted(body: Json, move: Callable[[Reroute], Place | None]) -> Json:
    def rewrite(wire: Json) -> Json:
        route = route_of(wire)
        moved = tuple(filter(None, (move((wire["node"], place)) for place in route)))
        return wire if moved == route else with_value(wire, ("via",), list(map(_written, moved)) or None)

    return rewrite_references(body, "node", rewrite)


def _written(place: Place) -> list[int]:
    return [round(place[0]), round(place[1])]
