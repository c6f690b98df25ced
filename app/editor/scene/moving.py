"""Writing a drag in the viewport to the scene."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6 import QtWidgets
from PySide6.QtCore import Qt

from app.editor.scene.edits import THINNEST, rounded
from app.editor.scene.items import GOAL, Item, parts_of, raw_of
from app.editor.session import Session
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.motion.arrays import Floats
from graph_core.world.scene.entries import FARTHEST, LARGEST_SIZE
from graph_core.world.scene.placing import place
from graph_core.world.scene.scene import Scene
from graph_core.world.sight import things as t
from graph_core.world.world import World
from viewport.grips import Placement
from viewport.shaping import UP, axes_of, heading_of

_GRID, _ANGLE = 0.25, 15.0  # metres and degrees, while Ctrl is held


def placement_of(scene: Scene, world: World, item: Item) -> Placement | None:
    """As it is now, which for a character is not where it starts. None for what a problem has left out."""
    if item.part:
        raw = raw_of(scene, item)
        point, heading = raw if item.part == GOAL else value_at(raw, ("position",)), value_at(raw, ("heading",))
        if not (isinstance(point, list) and len(point) == 3 and all(map(is_number, point))):
            return None
        position = np.array([point[0], _ground(world, np.array(point, float)), point[2]], float)
        return Placement(position, axes_of(heading if is_number(heading) else 0), np.zeros(3))
    if item.name in world.characters:
        agent = world.characters[item.name]
        return Placement(agent.position, axes_of(agent.heading), UP * agent._mind.height)
    thing = next((each[item.name] for each in (world.objects, world.regions) if item.name in each), None)
    return Placement(thing.position, axes_of(thing.heading), thing.size) if thing else None


class Move:
    """One drag of `leader`. The rest of `items` slide with it, and turn about it."""

    def __init__(self, session: Session, world: World, leader: Item, items: Sequence[Item]) -> None:
        assert session.scene
        self._session, self._world, self._leader = session, world, leader
        scene = session.scene
        placed = {item: placement_of(scene, world, item) for item in (leader, *items)}
        # A wait is two waypoints in one place, which would otherwise be pulled apart.
        for item, at in list(placed.items()):
            for other in parts_of(scene, item.name) if at and len(item.part) > 1 else ():
                there = placement_of(scene, world, other)
                if at and there and other.part != GOAL and np.array_equal(at.position, there.position):
                    placed.setdefault(other, there)
        stage = self._stage = world._stage
        riders = {each for item in placed for each in stage.setup.hanging.below(item.name)} - {leader.name}
        riders |= {item.name for item in placed if leader.name in stage.setup.hanging.below(item.name)}
        self._starts = {item: at for item, at in placed.items() if at and item.name not in riders}
        self._titles = leader.title if len(items) < 2 else f"{len(items)} things"
        self.characters = [item.name for item in self._starts if not item.part and item.name in world.characters]

    def to(self, start: Placement, end: Placement) -> None:
        """As the leader's gizmo has gone from `start` to `end`."""
        snaps = bool(QtWidgets.QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier)
        pivot, shift = self._starts[self._leader], end.position - start.position
        turn = heading_of(end.axes) - heading_of(start.axes)
        resized = not np.array_equal(start.size, end.size)
        if snaps and turn:
            turn = _ANGLE * round((heading_of(pivot.axes) + turn) / _ANGLE) - heading_of(pivot.axes)
        elif snaps and not resized:
            shift = np.where(shift != 0, _GRID * np.round((pivot.position + shift) / _GRID) - pivot.position, 0)
        verb = "Resize" if resized else "Turn" if turn else "Move"
        with self._session.edit_scene(f"{verb} {self._titles}", self) as scene:
            if resized:
                self._resize(scene, pivot, end.size, shift, snaps)
            for item, at in () if resized else self._starts.items():
                position = pivot.position + shift + (at.position - pivot.position) @ axes_of(turn)
                if self._is_mounted(item):
                    self._mount(scene, item.name, position, turn)
                    continue
                if shift.any() or not np.allclose(position, at.position):
                    self._place(scene, item, at, position)
                if turn and item.part != GOAL:
                    heading = round(math.remainder(heading_of(at.axes) + turn, 360), 1) + 0.0
                    scene.set_field(item.name, (*item.part, "heading"), heading)

    def cancel(self) -> None:
        self._session.abandon(self)
        for name in self.characters:
            at = self._starts[Item(name)]
            self._world.move(name, at.position, heading_of(at.axes))

    def _resize(self, scene: Scene, at: Placement, size: Floats, shift: Floats, snaps: bool) -> None:
        axis = int(np.abs(size - at.size).argmax())
        wanted = size.copy()
        wanted[axis] = min(max(_GRID * round(size[axis] / _GRID), _GRID) if snaps else size[axis], LARGEST_SIZE)
        shift = shift * (wanted - at.size)[axis] / (size - at.size)[axis]
        thing = self._world.objects.get(self._leader.name)
        if thing and thing.shape == "mesh":  # which looks wrong if stretched; the inspector can still do that
            wanted = np.clip(at.size * wanted[axis] / at.size[axis], THINNEST, LARGEST_SIZE)
        is_region = self._leader.name in self._world.regions
        scene.set_field(self._leader.name, "size", rounded(wanted[::2] if is_region else wanted))
        if self._is_mounted(self._leader):
            self._mount(scene, self._leader.name, at.position + shift, 0.0)
        else:
            self._place(scene, self._leader, at, at.position + shift)

    def _is_mounted(self, item: Item) -> bool:
        prop = self._stage.setup.objects.get(item.name)
        return bool(prop and (prop.entry.parent or prop.entry.joint))

    def _mount(self, scene: Scene, name: str, position: Floats, turn: float) -> None:
        """Its entry is in its parent's frame, with its joint at 0."""
        frame = t.frame_at(0, 0, 0, turn) @ t.frame(self._stage.row(name))
        frame[:3, 3] = np.clip(position, -FARTHEST, FARTHEST)
        place(scene, name, self._stage.mount_for(name, frame))

    def _place(self, scene: Scene, item: Item, start: Placement, position: Floats) -> None:
        """It keeps its height over the ground."""
        position = np.clip(position, -FARTHEST, FARTHEST)
        position += UP * (_ground(self._world, position) - _ground(self._world, start.position))
        scene.set_field(item.name, item.part if item.part == GOAL else (*item.part, "position"), rounded(position))


def _ground(world: World, point: Floats) -> float:
    return float(world._stage.heights(point[None, ::2])[0])
