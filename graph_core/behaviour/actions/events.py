"""A recording: what hands did to objects, as timed events. Metres, seconds and degrees, in world space."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from graph_core.behaviour.actions.plan import Hand, Trajectory, Vector


class EventType(enum.StrEnum):
    REACH = "reach"
    GRASP = "grasp"
    DISPLACE = "displace"
    RELEASE = "release"


class JointType(enum.StrEnum):
    SLIDING = "sliding"
    HINGED = "hinged"
    BUTTON = "button"


class Sample(NamedTuple):
    """How an object stood at a moment."""

    time: float  # on the recording's clock
    position: Vector  # of its origin
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)  # x, y, z, w
    value: float | None = None  # of its joint, if it has one
    state: str | None = None  # the named state that it was in


HandShape = Mapping[str, tuple[float, ...]]  # four angles for each digit that was measured, as a `Grasp` has them


@dataclass(frozen=True)
class Interaction:
    id: str
    type: EventType
    hand: Hand
    object: str
    start: float
    duration: float = 0.0
    samples: tuple[Sample, ...] = ()  # a displacement's: its first and last, and any number between
    joint: JointType | None = None  # a displacement's, if it moves a joint and not a free object
    grasp: str | None = None  # a grasp's "taxonomy:type"
    shape: HandShape | None = None  # a grasp's, to find its type from
    trajectory: str | None = None  # a reach's or a displacement's: a key of the recording's trajectories

    @property
    def end(self) -> float:
        return self.start + self.duration


@dataclass(frozen=True)
class Recording:
    events: tuple[Interaction, ...] = ()
    trajectories: Mapping[str, Trajectory] = field(default_factory=dict)  # each spans its event's time
