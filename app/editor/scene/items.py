"""What can be selected in a scene."""

from typing import Any, NamedTuple

from graph_core.document.document import value_at
from graph_core.document.problems import FieldPath
from graph_core.world.scene.entries import SECTIONS
from graph_core.world.scene.scene import Scene

GOAL: FieldPath = ("goal",)


class Item(NamedTuple):
    """An object, a region or a character; or with a `part`, that character's goal or one of its waypoints."""

    name: str
    part: FieldPath = ()  # GOAL, or such as ("waypoints", 2)

    @property
    def title(self) -> str:
        if not self.part:
            return self.name
        return f"{self.name}'s " + ("goal" if self.part == GOAL else f"waypoint {int(self.part[1]) + 1}")


def section_of(scene: Scene, name: str) -> str | None:
    found = next((section for section in SECTIONS if name in scene.document.section(section)), None)
    return found or ("objects" if name in scene.setup.part_paths else None)


def whole_of(scene: Scene, name: str) -> str:
    """The object that it is a part of, or else itself."""
    return str(scene.setup.part_paths.get(name, ("", name))[1])


def raw_of(scene: Scene, item: Item) -> Any:
    """Its own JSON, or None."""
    if section_of(scene, item.name) is None:
        return None
    raw = scene.document.at(path := scene.path_of(item.name))
    return value_at({} if raw is None and len(path) > 2 else raw, item.part)


def exists(scene: Scene, item: Item) -> bool:
    return raw_of(scene, item) is not None if item.part else section_of(scene, item.name) is not None


def parts_of(scene: Scene, character: str) -> list[Item]:
    """Its goal and its waypoints."""
    raw = raw_of(scene, Item(character))
    waypoints = value_at(raw, ("waypoints",))
    parts = [GOAL] * (value_at(raw, GOAL) is not None)
    parts += [("waypoints", index) for index in range(len(waypoints) if isinstance(waypoints, list) else 0)]
    return [Item(character, part) for part in parts]
