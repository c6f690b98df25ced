"""One drag of an object, from the pointer's pixels to where the object goes."""

import enum

import numpy as np

from graph_core.behaviour.actions.events import Sample
from graph_core.behaviour.hands.frames import UP
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.behaviour.hands.supports import fall, underside
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.world.holding import item_of, obstacles_of
from graph_core.world.scene.entries import JointKind
from graph_core.world.world import World
from viewport.lens import Lens

_HOVER = 0.04  # metres over what it would be set on
_FARTHEST = 30.0  # metres in one drag
_DEGREES_A_PIXEL = 0.75
_LEAST_LEVER = 24  # pixels from a hinge; what is held nearer is turned by dragging sideways
_BEARING = 0.6  # of an object's width, that a top needs in order to bear it
_COASTER = 1.6  # likewise, under which it is set in the middle of that top
_SEARCH = np.linspace(-1, 1, 241)
_SWING = 45.0  # degrees that a hinge may go in one move of the pointer
_SNAP = 0.04  # of a joint's travel, within which it comes to rest on a named state


class Way(enum.Enum):
    """Of moving a free object. One with a joint only ever follows that."""

    CARRY = "Carry"
    SLIDE = "Slide"
    LIFT = "Lift"
    TURN = "Turn"
    TILT = "Tilt"
    TOUCH = "Touch"


def sample_of(world: World, name: str, time: float) -> Sample:
    thing = world.objects[name]
    return Sample(time, tuple(thing.position.tolist()), tuple(thing.rotation.tolist()), thing.value, thing.state)


def put(world: World, name: str, sample: Sample) -> None:
    if sample.value is None:
        world.move(name, sample.position, rotation=sample.rotation)
    else:
        world.set_joint(name, sample.value)


class Stroke:
    """By itself it is a touch."""

    def __init__(self, world: World, name: str, lens: Lens, pointer: Floats) -> None:
        self.world, self.name, self.lens, self.pressed = world, name, lens, pointer
        self.item = item_of(world._stage.row(name), world._stage)
        met = lens.meet(pointer, self.item.middle, lens.axes[2])
        self.held = self.item.middle if met is None else met  # the point that the pointer has hold of

    def drag(self, pointer: Floats) -> None:
        pass

    def finish(self, moved: bool) -> None:
        """The button has come up. Unless the pointer `moved`, it was a click."""


def stroke_for(world: World, name: str, way: Way, lens: Lens, pointer: Floats) -> Stroke:
    kinds = {Way.CARRY: _Carry, Way.SLIDE: _Slide, Way.LIFT: _Lift, Way.TURN: _Turn, Way.TILT: _Tilt}
    if way is not Way.TOUCH and (joint := world.objects[name].joint):
        return (_Press if joint.type is JointKind.BUTTON else _Work)(world, name, lens, pointer)
    return kinds.get(way, Stroke)(world, name, lens, pointer)


class _Slide(Stroke):
    def drag(self, pointer: Floats) -> None:
        if (shift := self._shift(pointer, 0.0)) is not None:
            self.world.move(self.name, self.item.frame.position + shift)

    def _shift(self, pointer: Floats, rise: float) -> Floats | None:
        """What puts it under the pointer, that much higher than it began."""
        met = self.lens.meet(pointer, self.held + UP * rise, UP)
        return None if met is None or np.linalg.norm(met - self.held) > _FARTHEST else met - self.held

    @property
    def _others(self) -> Obstacles:
        stage = self.world._stage
        return obstacles_of(stage.rows, stage, self.item.middle, _FARTHEST).without(*self.item.family)


class _Carry(_Slide):
    """It hovers over the first top that the pointer's ray meets with room for it, and is set down there."""

    _landing: Floats | None = None

    def drag(self, pointer: Floats) -> None:
        others, foot = self._others, underside(self.item)
        breadth = self.item.outline.extents[0, ::2].min()
        wide = others.extents[:, ::2].min(axis=1) >= _BEARING * breadth
        bearers = others.only(wide & (others.shapes != "sphere"))
        for top in [*np.unique(bearers.tops.round(6))[::-1], None]:
            level = self._ground(self.world.objects[self.name].position) if top is None else top
            if (shift := self._shift(pointer, level - foot[1])) is None:
                continue
            if top is None:
                shift[1] = self._ground(foot + shift) - foot[1]
            else:
                under = bearers.only(np.isclose(bearers.tops, top))
                if not len((under := under.only(under.level_distances((foot + shift)[None])[0] <= 0)).names):
                    continue
                if under.extents[0, ::2].max() < _COASTER * breadth:
                    shift[::2] = (under.centres[0] - foot)[::2]
            if (others.distances(np.array([foot + UP * 0.002, self.item.middle]) + shift) < 0).any():
                continue
            self._landing = self.item.frame.position + shift
            self.world.move(self.name, self._landing + UP * _HOVER)
            return

    def finish(self, moved: bool) -> None:
        if self._landing is not None:
            self.world.move(self.name, self._landing)

    def _ground(self, point: Floats) -> float:
        return float(self.world._stage.heights(point[None, ::2])[0])


class _Lift(_Slide):
    """It goes no lower than what is under it."""

    def drag(self, pointer: Floats) -> None:
        stage, foot, facing = self.world._stage, underside(self.item), unit(self.lens.axes[2] * [1, 0, 1])
        if (met := self.lens.meet(pointer, self.held, facing)) is not None:
            lowest = -fall(self.item, self._others, float(stage.heights(foot[None, ::2])[0]))
            rise = np.clip(met[1] - self.held[1], min(lowest, 0), _FARTHEST)
            self.world.move(self.name, self.item.frame.position + UP * rise)


class _Turn(Stroke):
    """The side that faces the camera goes with the pointer."""

    def drag(self, pointer: Floats) -> None:
        turn = quaternions.from_vectors(self._axis * np.radians((pointer - self.pressed)[0] * _DEGREES_A_PIXEL))
        self.world.move(self.name, rotation=quaternions.multiply(turn, self.item.frame.rotation))

    @property
    def _axis(self) -> Floats:
        return UP


class _Tilt(_Turn):
    @property
    def _axis(self) -> Floats:
        return unit(-self.lens.axes[2] * [1, 0, 1])


class _Press(Stroke):
    """A button goes to its next state."""

    def finish(self, moved: bool) -> None:
        thing = self.world.objects[self.name]
        assert thing.joint
        states = list(thing.joint.states)
        self.world.set_joint(self.name, states[(states.index(thing.state or "") + 1) % len(states)])


class _Work(Stroke):
    """A joint takes the value that keeps the held point nearest to the pointer."""

    def drag(self, pointer: Floats) -> None:
        joint = self.item.joint
        assert joint
        if joint.hinged and np.ptp(self._pixels(joint.value + 180 * _SEARCH), axis=0).max() < 2 * _LEAST_LEVER:
            # A drag to the right turns it clockwise, as the camera sees it.
            away = np.sign(self.item.frame.direction(joint.axis) @ (self.held - self.lens.eye)) or 1.0
            value = joint.value + away * (pointer - self.pressed)[0] * 2 * _DEGREES_A_PIXEL
        else:
            reach = _SWING if joint.hinged else joint.high - joint.low
            values = np.clip((self.world.objects[self.name].value or 0.0) + reach * _SEARCH, joint.low, joint.high)
            misses = np.nan_to_num(np.linalg.norm(self._pixels(values) - pointer, axis=1), nan=np.inf)
            value = values[misses.argmin()]
        self.world.set_joint(self.name, float(np.clip(value, joint.low, joint.high)))

    def finish(self, moved: bool) -> None:
        thing = self.world.objects[self.name]
        joint, state = thing.joint, thing.state
        if (
            moved
            and joint
            and state
            and abs(joint.states[state] - (thing.value or 0)) < _SNAP * (joint.max - joint.min)
        ):
            self.world.set_joint(self.name, state)

    def _pixels(self, values: Floats) -> Floats:
        """(n, 2) of the held point at (n,) values of the joint."""
        joint, frame = self.item.joint, self.item.frame
        assert joint
        motions, pivot = (values - joint.value)[:, None] * frame.direction(joint.axis), frame.point(joint.pivot)
        if not joint.hinged:
            return self.lens.pixels(self.held + motions)
        turns = quaternions.from_vectors(np.radians(motions))
        return self.lens.pixels(pivot + quaternions.rotate(turns, self.held - pivot))
