"""What hands can do with an object: carry it, work its joint, and take hold of it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from graph_core.document.problems import FieldError
from graph_core.errors import unknown
from graph_core.motion.arrays import Floats
from graph_core.world.scene.entries import GraspSite, JointEntry, JointKind, ObjectEntry

STATIC = "static"  # the tag of what never moves

_LARGEST_LOOSE = 1.0  # metres; what has a side this long is furniture, unless the scene says otherwise
_AXES = {JointKind.HINGED: (0.0, 1.0, 0.0), JointKind.SLIDING: (0.0, 0.0, 1.0), JointKind.BUTTON: (0.0, -1.0, 0.0)}
_TRAVELS = {JointKind.HINGED: 90.0, JointKind.SLIDING: 0.1, JointKind.BUTTON: 0.004}


@dataclass(frozen=True)
class Articulation:
    """A joint, in its object's own frame. Values are in degrees if it is hinged, and else in metres."""

    type: JointKind
    axis: tuple[float, ...]  # of unit length
    pivot: tuple[float, ...]
    min: float
    max: float
    states: Mapping[str, float] = field(hash=False)

    @property
    def unit(self) -> str:
        return "°" if self.type is JointKind.HINGED else " m"

    def state_at(self, value: float) -> str | None:
        """The state whose value is nearest."""
        return min(self.states, key=lambda name: abs(self.states[name] - value), default=None)

    def motion(self, value: float) -> Floats:
        """(4, 4) the object's frame at that value, in its frame at 0."""
        matrix, (x, y, z) = np.eye(4), self.axis
        if self.type is not JointKind.HINGED:
            matrix[:3, 3] = x * value, y * value, z * value
            return matrix
        cross, angle = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), math.radians(value)
        matrix[:3, :3] += math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
        matrix[:3, 3] = self.pivot - matrix[:3, :3] @ self.pivot
        return matrix


class Fittings(NamedTuple):
    movable: bool = False
    joint: Articulation | None = None
    grasps: tuple[GraspSite, ...] = ()
    parent: str | None = None


PLAIN = Fittings()


def fittings_of(entry: ObjectEntry, size: tuple[float, ...]) -> Fittings:
    is_loose = not (entry.parent or entry.joint or STATIC in entry.tags)
    movable = is_loose and max(size) < _LARGEST_LOOSE if entry.movable is None else entry.movable
    if not (movable or entry.joint or entry.grasps or entry.parent):
        return PLAIN
    return Fittings(movable, _articulation(entry.joint) if entry.joint else None, entry.grasps, entry.parent or None)


def first_value(entry: ObjectEntry) -> float:
    if (joint := entry.joint) is None:
        return 0.0
    return min(max(0.0, joint.min), _most(joint)) if joint.value is None else joint.value


def fitting_faults(entry: ObjectEntry) -> Iterator[FieldError]:
    if joint := entry.joint:
        if entry.movable:
            yield FieldError("movable", "an object with a joint stays on it; hang it on a movable parent instead")
        yield from (FieldError(("joint", *fault.field), fault.cause) for fault in _joint_faults(joint))
    names = set()
    for index, site in enumerate(entry.grasps):
        for key in ("approach", "axis"):
            if (direction := getattr(site, key)) and math.hypot(*direction) < 1e-9:
                yield FieldError(("grasps", index, key), "a direction can't be all zeros")
        if site.type is not None:
            from graph_core.behaviour.grasps import grasp_names

            if site.type not in grasp_names():
                yield FieldError(("grasps", index, "type"), unknown("grasp type", site.type, grasp_names()))
        if site.name and site.name in names:
            yield FieldError(("grasps", index, "name"), "another of its grasp sites has this name")
        names.add(site.name)


def _joint_faults(joint: JointEntry) -> Iterator[FieldError]:
    if joint.axis and math.hypot(*joint.axis) < 1e-9:
        yield FieldError("axis", "a direction can't be all zeros")
    if (most := _most(joint)) <= joint.min:
        yield FieldError("max", f"it must be over min, which is {joint.min:g}")
        return
    outside = f"it is outside the joint's limits, {joint.min:g} to {most:g}"
    if joint.value is not None and not joint.min <= joint.value <= most:
        yield FieldError("value", outside)
    first_at: dict[float, str] = {}
    for name, value in (joint.states or {}).items():
        if not joint.min <= value <= most:
            yield FieldError(("states", name), outside)
        elif first_at.setdefault(value, name) != name:
            yield FieldError(("states", name), f'"{first_at[value]}" has this value too, so they can\'t be told apart')


def _most(joint: JointEntry) -> float:
    return _TRAVELS[joint.type] if joint.max is None else joint.max


def _articulation(joint: JointEntry) -> Articulation:
    axis, most = joint.axis or _AXES[joint.type], _most(joint)
    states = joint.states or ({"off": joint.min, "on": most} if joint.type is JointKind.BUTTON else {})
    return Articulation(joint.type, tuple(x / math.hypot(*axis) for x in axis), joint.pivot, joint.min, most, states)
