"""What the hands are given to do, and how that can fail."""

import enum
from collections.abc import Set
from typing import NamedTuple, Protocol

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.arms import Arms
from graph_core.motion.arrays import Floats

TOLERANCE, TOLERANCE_DEGREES = 0.01, 2.0  # by which a wrist or a placed object may miss


class Trouble(enum.StrEnum):
    """The names of warnings."""

    OUT_OF_REACH = "out_of_reach"
    NOT_FOUND = "not_found"
    UNREACHABLE = "unreachable"  # there is no way for the feet
    HANDS_FULL = "hands_full"
    NOT_HELD = "not_held"
    NO_ROOM = "no_room"
    ARM_COLLISION = "arm_collision"  # the one that stops nothing


class Failure(NamedTuple):
    trouble: Trouble
    message: str
    object: str = ""
    side: str = ""
    shortfall: float = 0.0  # metres
    step: int | None = None  # of the plan


class SetbackError(Exception):
    """It ends the job, and is told as a warning."""

    def __init__(self, trouble: Trouble, message: str, name: str = "", side: str = "", shortfall: float = 0.0) -> None:
        super().__init__(message)
        self.failure = Failure(trouble, message, name, side, shortfall)


def short_of(side: str, name: str, metres: float, placing: bool = False) -> SetbackError:
    what = f'"{name}"' if name else "that point"
    where = f"where {what} has to go" if placing else what
    return SetbackError(
        Trouble.OUT_OF_REACH, f"the {side} hand falls {metres:.3f} m short of {where}", name, side, metres
    )


def missing(name: str) -> SetbackError:
    return SetbackError(Trouble.NOT_FOUND, f'"{name}" can\'t be found', name)


class Job(Protocol):
    over: bool
    touched: bool  # whether a hand has got to what the job is about
    focus: Floats | None  # what the eyes should be on
    searching: bool  # whether they should have the whole trunk's help

    @property
    def sides(self) -> Set[str]: ...

    def tick(self, actor: Actor, arms: Arms, dt: float) -> None:
        """Begin the moves that are due. It may raise `SetbackError`, as may `settle`."""

    def settle(self, actor: Actor, arms: Arms) -> None:
        """Take stock of the new pose."""

    def halt(self, actor: Actor) -> None:
        """It has failed, or been called off. It is ticked on until it is over."""
