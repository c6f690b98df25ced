"""Objects in characters' hands. `behaviour/hands/handling.py` says what each member of `Holding` means."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from graph_core.behaviour.actions.suiting import Things
from graph_core.behaviour.hands.frames import UP, Frame
from graph_core.behaviour.hands.items import Item, Joint, Site
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.behaviour.hands.supports import fall, supports_of
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.world.arguments import place_of
from graph_core.world.navigation import footprints as f
from graph_core.world.scene.entries import GraspSite, JointKind, Shape
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage

if TYPE_CHECKING:
    from graph_core.world.agent import Agent

_SHAPES = np.array([shape.value for shape in Shape])
_FACING = np.array([[-1.0, 0, 0], [0, 1, 0], [0, 0, 1]])  # a camera's right, up and forward at heading 0


class Holding:
    """It holds no state: the stage knows who carries what, and a character's hands know how."""

    def __init__(self, agent: "Agent") -> None:
        self._agent = agent

    @property
    def things(self) -> Things:
        return self._agent._world.objects

    def item(self, name: str) -> Item | None:
        stage = self._agent._stage
        return item_of(stage.row(name), stage) if name in stage.setup.objects or name in stage.setup.regions else None

    def recall(self, name: str) -> Item | None:
        stage = self._agent._stage
        if name in stage.setup.regions:
            return self.item(name)
        row = self._agent._mind.senses.row_of(stage.catalogue.ids.get(name, 0))
        return None if row is None else item_of(row, stage)

    def tell(self, names: Iterable[str]) -> None:
        stage, items = self._agent._stage, [item for name in names if (item := self.item(name))]
        beneath = [name for item in items for name in supports_of(item, self.obstacles(item.middle, 1.0))]
        told = {*beneath, *(name for item in items for name in item.family)}
        self._feel([name for name in told if name in stage.setup.objects and self.recall(name) is None])

    def tagged(self, tag: str) -> list[Item]:
        stage, rows = self._agent._stage, self._agent._mind.senses.memory.rows
        return [item_of(row, stage) for row in rows[stage.catalogue.matching(tag, rows)]]

    def obstacles(self, point: Floats, radius: float, *, remembered: bool = False, carried: bool = True) -> Obstacles:
        stage = self._agent._stage
        rows = self._agent._mind.senses.memory.rows if remembered else stage.rows
        return obstacles_of(rows if carried else rows[rows[:, t.CARRIER] == 0], stage, point, radius)

    def heights(self, points: Floats) -> Floats:
        return self._agent._stage.heights(points)

    def room(self, points: Floats) -> Floats:
        agent, stage = self._agent, self._agent._stage
        rows = agent._mind.senses.memory.rows
        people = f.discs(rows[rows[:, t.ROLE] == t.Role.CHARACTER, t.GROUND_POINT], f.CLEARANCE)
        room = f.room_around(np.concatenate([agent._mind.footprints(stage, agent._world._time), people]), points)
        if stage.bounds is not None:
            room *= ((points >= stage.bounds[0]) & (points <= stage.bounds[1])).all(axis=1)
        return room

    def imagine(self, name: str, eye: Floats) -> int:
        stage, senses, item = self._agent._stage, self._agent._mind.senses, self.recall(name)
        if item is None:
            return 0
        x, y, z = item.middle - eye
        pitch = quaternions.from_vectors(np.array([-np.arctan2(y, np.hypot(x, z)), 0, 0]))
        aim = quaternions.multiply(quaternions.about_y(np.arctan2(x, z)), pitch)
        picture = stage.backdrop(senses.camera_at(eye, quaternions.rotate(aim, _FACING)))
        picture.draw(senses.memory.rows, stage.catalogue.bank)
        pixels = picture.pixels(len(stage.catalogue.names))
        return int(pixels[[stage.catalogue.ids[each] for each in item.family]].sum())

    def membership(self, place: str, points: Floats) -> Floats:
        return self._agent.membership(place, points)

    def mentions(self, place: str) -> tuple[str, ...]:
        return place_of(place, self._agent._stage).names

    def carrier(self, name: str) -> str | None:
        stage = self._agent._stage
        return stage.catalogue.names[int(stage.row(name)[t.CARRIER])] or None if name in stage.setup.objects else None

    def take(self, name: str) -> None:
        self._change(name, self._agent._stage.carried(name, self._agent.id))

    def leave(self, name: str) -> None:
        if self.carrier(name) == self._agent.name:
            self._change(name, self._agent._stage.carried(name, 0))

    def move(self, name: str, frame: Frame) -> None:
        self._change(name, self._agent._stage.moved(name, frame.position, rotation=unit(frame.rotation)))

    def set_joint(self, name: str, value: float) -> None:
        self._change(name, self._agent._stage.articulated(name, value))

    def _change(self, name: str, stage: Stage) -> None:
        self._agent._world._stage = stage
        self._feel([name, *stage.setup.hanging.below(name)])

    def _feel(self, names: list[str]) -> None:
        """No event tells a character of what it does itself."""
        stage = self._agent._stage
        rows = stage.rows[sorted(stage.catalogue.ids[name] - 1 for name in names)]
        self._agent._mind.senses.learn(rows, self._agent._world._time, stage.catalogue)


def let_fall(stage: Stage, holders: Iterable["Agent"]) -> Stage:
    """Set down what nobody holds any more, as when its carrier has been reset or taken out of the world."""
    if not stage.rows[:, t.CARRIER].any():
        return stage
    held = {name for agent in holders if agent._hands for arm in agent._hands.arms for name in arm.carried}
    held |= {part for name in held for part in stage.setup.hanging.below(name)}
    # The lowest go first, so that a cup comes down on its tray, and a part with what it hangs on.
    loose = [stage.catalogue.names[int(row[t.ID])] for row in stage.rows[stage.rows[:, t.CARRIER] > 0]]
    parts = {part for name in loose for part in stage.setup.hanging.below(name)}
    for name in sorted({*loose} - held - parts, key=lambda name: (stage.row(name)[t.Y], name)):
        item, ground = item_of(stage.row(name), stage), float(stage.row(name)[t.GROUND])
        others = obstacles_of(stage.rows[stage.rows[:, t.CARRIER] == 0], stage, item.middle, item.middle[1] - ground)
        stage = stage.carried(name, 0).moved(name, item.frame.position - UP * fall(item, others, ground))
    return stage


def item_of(row: Floats, stage: Stage) -> Item:
    kind, size = stage.catalogue.kinds[int(row[t.KIND])], row[t.SIZE].copy()
    fittings, joint = kind.fittings, None
    if given := fittings.joint:
        hinged, pressed = given.type is JointKind.HINGED, given.type is JointKind.BUTTON
        axis, pivot = np.array(given.axis, float), np.array(given.pivot, float)
        joint = Joint(hinged, axis, pivot, float(row[t.VALUE]), given.min, given.max, pressed)
    sites = tuple(_site(site, kind.shape, tuple(size.tolist())) for site in fittings.grasps)
    frame, parts = Frame(row[t.POSITION].copy(), t.rotations(row)), tuple(stage.setup.hanging.below(kind.name))
    return Item(kind.name, frame, kind.shape, size, fittings.movable, joint, sites, parts)


def obstacles_of(rows: Floats, stage: Stage, point: Floats, radius: float) -> Obstacles:
    away = np.linalg.norm(rows[:, t.POSITION] + UP * rows[:, t.SIZE] / 2 - point, axis=1)
    rows = rows[(rows[:, t.ROLE] == t.Role.OBJECT) & (away < radius + rows[:, t.RADIUS])]
    names = np.array([stage.catalogue.names[int(number)] for number in rows[:, t.ID]], str)
    rotations, halves = t.rotations(rows), rows[:, t.SIZE] / 2
    centres = rows[:, t.POSITION] + quaternions.rotate(rotations, UP * halves)
    return Obstacles(names, _SHAPES[rows[:, t.SHAPE].astype(int)], centres, rotations, halves)


@functools.lru_cache(maxsize=1024)
def _site(given: GraspSite, shape: str, size: tuple[float, ...]) -> Site:
    middle, extent = np.array(given.position, float), np.array(given.size or size, float)
    if given.axis is not None:
        site = Site.round_about(np.array(given.axis, float), extent, middle)
    else:
        site = Site(shape if given.size is None or shape == "sphere" else "box", extent, Frame(middle))
    approach = None if given.approach is None else unit(np.array(given.approach, float))
    hand = None if given.hand is None else given.hand.value
    return site._replace(name=given.name, approach=approach, grasp=given.type, handle=given.handle, hand=hand)
