"""New entries for a node's lists, filled in so that they are valid from the start."""

import itertools
from collections.abc import Iterator
from typing import Any

from app.editor.clips import asset_of, blend_position, excerpt_of
from app.editor.session import Session
from app.editor.variables import variables_seen
from graph_core.document.conversion import is_number
from graph_core.document.document import Document, node_values, split_address, value_at
from graph_core.document.edits import free_name
from graph_core.document.fields import Field, Kind
from graph_core.document.problems import FieldPath

_NUDGE = 0.1  # between two points that would otherwise stand in one place


def pose_item(field: Field) -> Field | None:
    """The pose that each entry of a list is there to hold, such as that of a blend's point."""
    poses = [item for item in field.items if item.kind is Kind.POSE]
    return next((item for item in poses if item.required or item.name == "pose"), None)


def state_names(raw: Any) -> list[str]:
    states = value_at(raw, ("states",))
    names = [value_at(state, ("name",)) for state in states] if isinstance(states, list) else []
    return [name for name in names if isinstance(name, str)]


def add_wired_entry(session: Session, source: str, port: str, target: str, path: FieldPath) -> FieldPath:
    """Within an edit: add an entry to the list at `path` of `target`, wire `source` to it, and return that input."""
    raw = session.document.at(session.document.entry_path("nodes", target))
    field, entries = next((field, value) for at, field, value in node_values(raw) if at == path)
    entries = entries if isinstance(entries, list) else []
    pose = pose_item(field)
    assert pose is not None
    session.graph.set_field(target, (*path, len(entries)), new_entry(session.document, target, field, entries, source))
    session.graph.connect(source, target, (*path, len(entries), pose.name), port)
    return *path, len(entries), pose.name


def new_entry(document: Document, node: str, field: Field, entries: list[Any], source: str = "") -> dict[str, Any]:
    """The required fields of one more entry, distinct from `entries`. `source` is the node that will feed it."""
    states = iter(state_names(document.at(document.entry_path("nodes", node))))
    entry: dict[str, Any] = {}
    for item in (item for item in field.items if item.required):
        taken = [value_at(other, (item.name,)) for other in entries]
        match item.kind:
            case Kind.NUMBER if pose_item(field) or item.name == "at":
                entry[item.name] = _free_number(blend_position(document, source) if source else None, taken)
            case Kind.NUMBER:
                excerpt = excerpt_of(document, node) if item.unit == "s" else None
                entry[item.name] = excerpt.start if excerpt else item.low or 0
            case Kind.NUMBERS:
                entry[item.name] = next(place for place in _star(item.size) if place not in taken)
            case Kind.TEXT:
                entry[item.name] = free_name(split_address(source)[1] or field.name.removesuffix("s"), taken)
            case Kind.STATE:
                entry[item.name] = next(states, "")
            case Kind.VARIABLE:
                entry[item.name] = next(iter(variables_seen(document, split_address(node)[0])), "")
            case Kind.ASSET:
                entry |= _next_take(document, entries)
            case Kind.CHOICE:
                entry[item.name] = item.choices[0]
            case Kind.FLAG:
                entry[item.name] = False
            case Kind.VALUE | Kind.LITERAL:
                entry[item.name] = 0
            case Kind.LIST | Kind.CHOICES:
                entry[item.name] = []
    return entry


def _next_take(document: Document, entries: list[Any]) -> dict[str, Any]:
    """The first clip of the graph's assets that isn't listed yet. Each press of Add then brings in another."""
    takes = []
    for name in document.section("assets"):
        clips = list(asset.clips) if (asset := asset_of(document, name)) else []
        own = [value_at(entry, ("clip",)) for entry in entries if value_at(entry, ("asset",)) == name]
        for clip in clips:
            is_listed = clip in own or (clip == clips[0] and None in own)
            takes.append((is_listed, {"asset": name} | ({"clip": clip} if len(clips) > 1 else {})))
    return min(takes, key=lambda take: take[0])[1] if takes else {}


def _star(size: int) -> Iterator[list[int]]:
    """The origin, then both ways along each axis, ever further: places that span a space from the start."""
    yield [0] * size
    for distance in itertools.count(1):
        for sign, axis in itertools.product((1, -1), range(size)):
            yield [sign * distance * (each == axis) for each in range(size)]


def _free_number(wanted: float | None, taken: list[Any]) -> float:
    numbers = list(filter(is_number, taken))
    if wanted is None or (wanted == 0 and 0 in numbers):
        return max(numbers, default=-1) + 1
    while any(abs(wanted - number) < _NUDGE / 2 for number in numbers):
        wanted = round(wanted + _NUDGE, 2)
    return wanted
