"""What the steps of a plan will do to objects, and where that takes the hands."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.actions.plan import SELF, WORLD, Behaviour, Constraint, Step
from graph_core.behaviour.hands.frames import HERE, UP, Frame
from graph_core.behaviour.hands.items import Item, Site
from graph_core.behaviour.hands.moves import Slip
from graph_core.behaviour.hands.ways import Swing, Way
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit

GETTING = (Behaviour.PICK, Behaviour.REACH)

_MOST_TWIST = np.radians(80)  # of a wrist that turns something round; the fingers do the rest
_DOOR_SHARE = 0.35  # of a door's swing, by which the hand on its handle turns
_ON_AXIS = 0.02  # metres

Locate = Callable[[str], Item | None]


class Motion(NamedTuple):
    path: Way | Swing
    after: Item
    slip: Slip | None = None

    @property
    def gripped(self) -> Frame:
        """Where the object would end, if it turned only as far as the hand does."""
        return self.after.frame.carrying(HERE.turned(*self.slip)) if self.slip else self.after.frame


def is_carrying(step: Step) -> bool:
    return step.behaviour is Behaviour.PLACE and step.constraint is Constraint.FREE


def works_joint(step: Step) -> bool:
    return step.to is not None and (step.constraint is Constraint.JOINT or step.behaviour is Behaviour.PUSH)


def moves_object(step: Step) -> bool:
    return step.behaviour in (Behaviour.PLACE, Behaviour.TURN) and not works_joint(step)


def reference_of(step: Step) -> str | None:
    """The other object whose place a step depends on."""
    return step.relative_to if step.behaviour is Behaviour.PLACE and step.relative_to not in (WORLD, SELF) else None


def subject_of(step: Step, locate: Locate) -> Item | None:
    if step.object is None:
        return None if step.position is None else Item.spot(np.array(step.position))
    return locate(step.object)


def destination(step: Step, item: Item, locate: Locate) -> Frame | None:
    """Where a `place` puts an object that is now as `item`; None if what it is relative to is unknown."""
    frame = item.frame if step.relative_to == SELF else HERE
    if name := reference_of(step):
        if (reference := locate(name)) is None:
            return None
        frame = reference.frame
    position, rotation = frame.point(step.position), item.frame.rotation
    if step.orientation:
        turn = quaternions.from_vectors(np.radians(step.orientation.angle) * np.array(step.orientation.axis))
        rotation = quaternions.multiply(frame.rotation, turn)
    if step.constraint is Constraint.PLANE:
        position = position + UP * (item.frame.position - position)
    return Frame(position, rotation)


def motion_of(step: Step, item: Item, site: Site, locate: Locate) -> Motion | None:
    """None for a step that moves nothing, or whose end is unknown."""
    if works_joint(step) and item.joint and step.to is not None:
        (_, turn, pivot), after = item.travel(step.to), item.at(step.to)
        if not item.joint.hinged:
            return Motion(Way(item.frame, after.frame), after)
        return Motion(Swing(item.frame, turn, pivot), after, _slip(item, site, turn, pivot))
    if not moves_object(step):
        return None
    if step.behaviour is Behaviour.TURN:
        turn, pivot = item.frame.direction(step.axis) * np.radians(step.angle or 0.0), item.frame.position
        after = item._replace(frame=item.frame.turned(turn, pivot))
        return Motion(Swing(item.frame, turn, pivot), after, _slip(item, site, turn, pivot))
    end = destination(step, item, locate)
    return None if end is None else Motion(Way(item.frame, end), item._replace(frame=end))


def foresee(
    steps: Iterable[Step], locate: Locate, site_of: Callable[[Step, Item], Site]
) -> Iterator[tuple[Step, Item, Motion | None]]:
    """Each step that has a known object, with that object as it will then be, and what the step does to it."""
    changed: dict[str, Item] = {}

    def then(name: str) -> Item | None:
        return changed.get(name) or locate(name)

    for step in steps:
        if item := subject_of(step, then):
            motion = motion_of(step, item, site_of(step, item), then)
            yield step, item, motion
            if motion:
                changed[item.name] = motion.after


def _slip(item: Item, site: Site, turn: Floats, pivot: Floats) -> Slip | None:
    back, angle = item.frame.inverse(), float(np.linalg.norm(turn))
    axis = back.direction(unit(turn))
    if not angle or not site.is_round(axis):
        return None
    is_knob = np.linalg.norm(np.cross(site.middle.position - back.point(pivot), axis)) < _ON_AXIS
    followed = min(angle if is_knob or not item.joint else _DOOR_SHARE * angle, _MOST_TWIST)
    return Slip(axis * (followed - angle), site.middle.position) if followed < angle else None
