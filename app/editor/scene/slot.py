"""A field of a scene, as the thing that an inspector's editor reads and writes."""

from dataclasses import dataclass
from typing import Any

from app.editor.inspector.slot import Slot
from app.editor.scene.items import Item, raw_of
from app.editor.scene.terrain import carrying_objects
from graph_core.document.document import value_at
from graph_core.document.problems import Problem, field_label
from graph_core.world.scene.placing import rehang
from graph_core.world.scene.scene import Scene


@dataclass(frozen=True)
class SceneSlot(Slot):
    """Its `owner` is the name of an object, a region or a character; or is empty, for the bounds and the terrain."""

    @property
    def scene(self) -> Scene:
        return self.session.scene or Scene()  # a page may outlive its scene by an event or two

    @property
    def scope(self) -> str:
        return ""

    @property
    def entry(self) -> Any:
        """An object's includes what its type gives it."""
        own, assembled = self._own, self.scene.setup.assembled.get(self.owner)
        if self.subject != "object" or assembled is own or not (isinstance(own, dict) and isinstance(assembled, dict)):
            return own
        return assembled | {"type": own.get("type")}

    @property
    def is_inherited(self) -> bool:
        return value_at(self._own, self.path) is None

    @property
    def _own(self) -> Any:
        return self.scene.document.data if self.subject == "graph" else raw_of(self.scene, Item(self.owner))

    @property
    def owner_problems(self) -> list[Problem]:
        mine = (each for each in self.scene.problems if (each.subject, each.name) == (self.subject, self.owner))
        return [each for each in mine if self.session.player_of(each) is None]

    @property
    def problems(self) -> list[Problem]:
        return [each for each in self.owner_problems if each.field == self.path]

    def set(self, value: Any, gesture: object = None) -> None:
        if self.session.scene is None:
            return
        path = self.path
        # Resetting the last field of a record, or the last entry of a list, leaves no empty brackets behind.
        while value is None and len(path) > 1 and self.subject != "object" and self._is_alone(path):
            path = path[:-1]
        with self.session.edit_scene(
            f"Change {field_label(self.path)} of {self.owner or 'the scene'}", gesture
        ) as scene:
            if self.subject == "graph":
                with carrying_objects(scene):
                    scene.set_ground(path, value)
            elif self.subject == "object" and path == ("parent",):
                rehang(scene, self.owner, value)
            else:
                # A list or a table takes the place of its type's as a whole, so it starts as a copy of that.
                whole = path[: 2 if path[0] == "joint" else 1]
                if self.subject == "object" and whole != path and value_at(self._own, whole) is None:
                    scene.set_field(self.owner, whole, value_at(self.entry, whole))
                scene.set_field(self.owner, path, value)

    def _is_alone(self, path: tuple[str | int, ...]) -> bool:
        holder = value_at(self.entry, path[:-1])
        return isinstance(holder, dict | list) and len(holder) == 1 and value_at(holder, path[-1:]) is not None
