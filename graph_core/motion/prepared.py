"""A clip made ready to play, and the choices that went into it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.clip import Moment
from graph_core.motion.skeleton import Transforms


class Warp(NamedTuple):
    """What a cycle's steps are bent to. None keeps its own."""

    velocity: tuple[float, float] | None = None  # sideways and forward, in m/s
    turn: float | None = None  # degrees a second
    lift: float = 0.0  # metres by which a foot is raised as it swings
    strafe: float = 0.0  # m/s to the left, added to its velocity
    clearance: float = 0.0  # metres at which a foot passes over the ground in mid-swing, at the least


@dataclass(frozen=True)
class Cut:
    """How a stretch of a source clip is to be played."""

    start: float  # seconds of the source, 0 <= start <= end <= its duration
    end: float
    loop: bool = True
    close_seam: bool = True
    root_motion: frozenset[str] = frozenset({"travel", "turn"})  # may also hold "height"
    velocity: tuple[float, float, float] | None = None  # m/s in the character's frame, in place of the measured
    warp: Warp | None = None


@dataclass(frozen=True, eq=False)
class PreparedClip:
    """F >= 2 evenly spaced frames from 0 to `duration`, on the character's skeleton, relative to the character."""

    duration: float  # seconds; 0 for a single pose
    frames: Transforms  # (F, J, ...)
    # (F, 4) the character's path: x, y, z in metres and heading in unwrapped radians, from zero at the first frame.
    path: Floats
    curves: Mapping[str, Floats]  # (F,) each
    stepped: Flags | None = None  # as in Clip
    stepped_curves: frozenset[str] = frozenset()
    footfalls: tuple[Moment, ...] = ()  # of hind paws that were planted, in seconds into the cut
