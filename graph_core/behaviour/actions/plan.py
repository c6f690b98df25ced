"""A plan: the flat list of behaviours that a script comes to. Metres, seconds and degrees."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Vector = tuple[float, float, float]

WORLD, SELF = "world", "self"
PRESS = "kinetree:press"


class Hand(enum.StrEnum):
    LEFT = "left"
    RIGHT = "right"
    BOTH = "both"

    @property
    def sides(self) -> tuple[str, ...]:
        return ("left", "right") if self is Hand.BOTH else (self.value,)


class Behaviour(enum.StrEnum):
    PICK = "pick"  # reach while preshaping; the grasp is stable at the end
    REACH = "reach"  # reach to touch or press, taking no hold
    PLACE = "place"  # move the object to `position`, or slide its joint `to` a value
    TURN = "turn"  # turn the object by `angle` about `axis`, or its hinge `to` a value
    PUSH = "push"  # press its joint to `state`; with none, touch it and stay
    HOLD = "hold"
    FOLLOW = "follow"  # share the `leader`'s reach, grasp the opposite side, and go where that hand takes the object
    RELEASE = "release"  # takes no time
    RELAX = "relax"


class Constraint(enum.StrEnum):
    FREE = "free"  # lift, carry and set down
    PLANE = "plane"  # along the plane that supports it
    JOINT = "joint"  # along or about its own joint


class Orientation(NamedTuple):
    axis: Vector  # of unit length
    angle: float


@dataclass(frozen=True)
class Step:
    """One behaviour of one hand, or of both. Times count from the start of the plan."""

    behaviour: Behaviour
    hand: Hand
    start: float
    end: float
    object: str | None = None  # its name in the scene; a relax has none
    source: str = ""  # the id of the script's element, or of the nearest one round it that has an id
    grasp: str | None = None  # "taxonomy:type"; None leaves it to the object's annotation, else to its shape
    site: str | None = None  # the object's grasp site; None leaves the choice open
    constraint: Constraint = Constraint.FREE
    position: Vector | None = None  # of the object's origin, in the frame `relative_to` as that is at `start`
    relative_to: str = WORLD  # WORLD, SELF or a name in the scene
    orientation: Orientation | None = None  # in that frame; None keeps the object's rotation
    angle: float | None = None  # may be over a half turn
    axis: Vector = (0.0, 1.0, 0.0)  # of unit length, in the object's own frame, through its origin
    to: float | None = None  # a joint's value: metres if it slides, degrees if it is hinged
    state: str | None = None
    leader: Hand | None = None
    trajectory: str | None = None  # a key of the plan's trajectories
    line: int = field(default=0, compare=False)  # in the text that it came from


class Mark(NamedTuple):
    """An `action` event to send."""

    time: float
    name: str  # "id:start" or "id:end"


@dataclass(frozen=True)
class Trajectory:
    """A recorded path of a wrist, in world space."""

    points: tuple[Vector, ...]  # two or more, evenly spaced in time


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...] = ()  # by start; those of one hand never overlap, and are in the order to do them
    marks: tuple[Mark, ...] = ()  # in the order to send them
    trajectories: Mapping[str, Trajectory] = field(default_factory=dict)

    @property
    def duration(self) -> float:
        return max([step.end for step in self.steps] + [mark.time for mark in self.marks], default=0.0)

    def of(self, side: str) -> list[Step]:
        """The steps that take the "left" or the "right" hand."""
        return [step for step in self.steps if side in step.hand.sides]
