"""Adding to a scene, copying and deleting. Each is one undo step, and selects what it made."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from app.editor.scene.items import GOAL, Item, raw_of, section_of
from app.editor.session import Session
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.world.scene.entries import SECTIONS
from graph_core.world.scene.scene import Scene

Point = Sequence[float]  # x, y, z

STARTERS: dict[str, tuple[str, dict[str, Any]]] = {
    "box": ("objects", {"shape": "box", "size": [1, 1, 1]}),
    "cylinder": ("objects", {"shape": "cylinder", "size": [0.8, 1.2, 0.8]}),
    "sphere": ("objects", {"shape": "sphere", "size": [1, 1, 1]}),
    "wall": ("objects", {"shape": "box", "size": [2, 2.4, 0.2], "tags": ["static"]}),
    "region": ("regions", {"size": [2, 2]}),
    "character": ("characters", {"graph": "builtin:humanoid"}),
}
THINNEST = 0.001  # metres, of an object
_LIKELY_SIZE = 50.0  # metres, at most, along a model's longest side
_ASIDE = 1.0  # metres from a copy to its original


def folder_of(session: Session) -> Path:
    """Where to look for a file; never among the built-in scenes."""
    return session.path.parent if session.path else Path.cwd()


def rounded(numbers: Iterable[float]) -> list[float]:
    """To the millimetre, which keeps a file readable."""
    return [round(float(each), 3) + 0.0 for each in numbers]


def add_thing(session: Session, kind: str, at: Point) -> None:
    """`kind` is one of STARTERS."""
    _add(session, kind, kind, at, *STARTERS[kind])


def add_mesh(session: Session, file: Path, at: Point, own_size: Point) -> None:
    """Many models are in centimetres without saying so, and would stand over the whole scene, out of sight."""
    size = rounded(max(each / 100, THINNEST) for each in own_size) if max(own_size) > _LIKELY_SIZE else None
    _add(session, "mesh", file.stem, at, "objects", {"shape": "mesh", "file": file, "size": size})
    if size:
        session.noted.emit(f"{file.name} was {max(own_size):.0f} m across, so it is taken to be in centimetres.")


def _add(session: Session, kind: str, wanted: str, at: Point, section: str, fields: dict[str, Any]) -> None:
    """It steps aside from a thing that is on the very same spot."""
    with session.edit_scene(f"Add a {kind}") as scene:
        name = scene.free_name(wanted)
        taken = [value_at(raw, ("position",)) for each in SECTIONS for raw in scene.document.section(each).values()]
        spots = (rounded([at[0] + 1.5 * _ASIDE * count, *at[1:]]) for count in range(len(taken) + 1))
        scene.add(section, name, **fields, position=next(spot for spot in spots if spot not in taken))
    _select(session, [Item(name)])


def set_goal(session: Session, character: str, at: Point) -> None:
    with session.edit_scene(f"Set {character}'s goal") as scene:
        scene.set_field(character, GOAL, rounded(at))
    _select(session, [Item(character, GOAL)])


def next_waypoint(scene: Scene, character: str, at: Point | None = None, now: float = 0.0) -> dict[str, Any]:
    """One that it can reach at its pace from its last, and no earlier than it could setting out `now`."""
    part = scene.setup.characters.get(character)
    last = part.conduct.waypoints[-1] if part and part.conduct.waypoints else None
    start = last.position if last else part.entry.position if part else (0, 0, 0)
    at = (start[0] + _ASIDE, start[1], start[2]) if at is None else at
    seconds = math.dist(start, at) / (part.entry.pace if part else 1) + 1
    return {"time": math.ceil((last.time if last else now) + seconds), "position": rounded(at)}


def add_waypoint(session: Session, character: str, at: Point, now: float = 0.0) -> None:
    with session.edit_scene(f"Add a waypoint for {character}") as scene:
        listed = raw_of(scene, Item(character, ("waypoints",)))
        item = Item(character, ("waypoints", len(listed) if isinstance(listed, list) else 0))
        scene.set_field(character, item.part, next_waypoint(scene, character, at, now))
    _select(session, [item])


def duplicate(session: Session) -> None:
    """A copy stands beside its original. Goals and waypoints go only with their character."""
    names, copies = [item.name for item in session.items if not item.part], []
    with session.edit_scene(f"Duplicate {names[0] if len(names) == 1 else f'{len(names)} things'}") as scene:
        for name in names:
            raw, stem = raw_of(scene, Item(name)), name.rstrip("0123456789").rstrip("_") or name
            raw = scene.setup.assembled[name] if name in scene.setup.part_paths else raw
            position = value_at(raw, ("position",)) or [0, 0, 0]
            if isinstance(raw, dict) and isinstance(position, list) and all(map(is_number, position)):
                raw = raw | {"position": rounded([position[0] + _ASIDE, *position[1:]])}
            copies.append(Item(scene.free_name(stem)))
            scene._set((section_of(scene, name) or "", copies[-1].name), raw)
    _select(session, copies)


def delete(session: Session) -> None:
    items = session.items
    with session.edit_scene(f"Delete {items[0].title if len(items) == 1 else f'{len(items)} things'}") as scene:
        # The last first, so that removing one waypoint doesn't shift the others.
        for item in sorted((item for item in items if item.part), reverse=True):
            scene.set_field(item.name, item.part, None)
        scene.remove(*(item.name for item in items if not item.part))
    session.pick([])


def _select(session: Session, items: Sequence[Item]) -> None:
    if session.scene and items and all(raw_of(session.scene, item) is not None for item in items):
        session.pick(items)
