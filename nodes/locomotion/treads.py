"""What foot IK remembers of the body and of each foot, and what both of its kernels work out from that."""

import math

from graph_core.runtime.kit.call import (
    Call,
    direction_to_model,
    inline,
    number,
    part,
    view,
)
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.vectors import (
    Quaternion,
    Vector,
    arc,
    minus,
    plus,
    product,
    times,
)
from graph_core.runtime.records import InRow

from .footwork import (
    LEG_WORDS,
    Foot,
    footprint,
    leg_at,
    normal_of,
    trunk_at,
)
from .soundings import (
    BODY_PROBES,
    FOOT_PROBES,
    posed_grade,
)

LOCK, TILT, STEEPEST, SKIM = range(4)

# Half-lives, in seconds.
CARRYING = 0.1
PITCHING = 0.14
# Leg lengths.
STEP_HEIGHT = 0.05
HIGHEST_STEP = 0.8
# Seconds.
STEP = 0.35

UPRIGHT = 1e-3  # of `prone`, under which the body isn't laid on the ground at all


class Carriage(InRow):
    """The body's part of the state, in world space."""

    x: float = 0
    z: float = 0
    moved_x: float = 0  # on the last tick
    moved_z: float = 0
    way_x: float = 0  # its smoothed velocity
    way_z: float = 0
    level: float = 0  # of the ground that it goes over, with the stairs smoothed out
    level_rate: float = 0
    grade_x: float = 0
    grade_z: float = 0
    grade_x_rate: float = 0
    grade_z_rate: float = 0
    drop: float = 0
    sinking: float = 0
    lying: float = 0
    lying_rate: float = 0
    prone: float = 0  # likewise from 0 to 1, but all fours count too
    prone_rate: float = 0
    spacing: float = 0  # of its probes


class Tread(InRow):
    """A foot's, likewise."""

    shift_x: float = 0  # from where the pose has it
    shift_z: float = 0
    shift_x_rate: float = 0
    shift_z_rate: float = 0
    heel_x: float = 0  # where the pose had it
    heel_z: float = 0
    ball_x: float = 0
    ball_z: float = 0
    x: float = 0  # its footprint
    z: float = 0
    moved_x: float = 0
    moved_z: float = 0
    grade_x: float = 0  # of the ground under it
    grade_z: float = 0
    grade_x_rate: float = 0
    grade_z_rate: float = 0
    level: float = 0  # of the ground that it stands on, or is carried over
    level_rate: float = 0
    clearance: float = 0  # over that
    pulled: float = 0  # how far down from a hover
    foothold: float = 0  # how far ahead of its landing in the pose it should come down
    contact: float = 0
    to_go: float = 0
    firmness: float = 0  # with which it is held
    hemmed: float = 0  # how far it is still below what is just ahead of it, from 0 to 1
    stood: float = 0  # seconds
    stepping: float = 0  # seconds left of a step that the pose doesn't have


carriage_at, _treads_at = view(Carriage), view(Tread)
_TREAD_WORDS = Tread.words()


@inline
def tread_at(s: Call, index: int) -> Tread:
    return _treads_at(s, s.stage.states + s.stage.table_count * LEG_WORDS, index)


@inline
def rests_at(s: Call) -> int:
    return s.stage.states + s.stage.table_count * (LEG_WORDS + _TREAD_WORDS)


@inline
def bed_probes(s: Call) -> int:
    return BODY_PROBES + s.stage.table_count * FOOT_PROBES


@inline
def firmness_of(contact: float) -> float:
    return eased((contact - 0.88) / 0.12)


@inline
def lifted_of(tread: Tread) -> float:
    return math.sin(math.pi * tread.stepping / STEP) ** 2


@part
def centre_of(s: Call) -> Vector:
    """The point of the ground between the legs, in model space."""
    z = 0.0
    for index in range(s.stage.table_count):
        z += leg_at(s, s.stage.table, index).home_z
    return 0.0, 0.0, z / s.stage.table_count


@part
def tilted_to(s: Call, index: int, foot: Foot, grade: Vector) -> Foot:
    """From the ground of the pose to one of that `grade`, in model space, about its footprint."""
    leg, posed, size = leg_at(s, s.stage.table, index), posed_grade(s), trunk_at(s, s.stage.settings).size
    grade = plus(posed, times(minus(grade, posed), number(s, TILT)))
    grade = times(grade, min(number(s, STEEPEST) / max(math.hypot(grade[0], grade[2]), 1e-9), 1.0))
    tilted = Foot(foot.ankle, product(arc(normal_of(posed), normal_of(grade)), foot.turn))
    x, _, z = minus(footprint(leg, foot, posed, size)[0], footprint(leg, tilted, grade, size)[0])
    return Foot(plus(foot.ankle, (x, 0.0, z)), tilted.turn)


@part
def tip_of(s: Call) -> Quaternion:
    """A body on four legs pitches with the ground, and one that is prone rolls with it too."""
    carriage, posed = carriage_at(s, s.stage.state), posed_grade(s)
    across, _, along = direction_to_model(s, (carriage.grade_x, 0.0, carriage.grade_z))
    pitched = 1.0 if s.stage.table_count > 2 else carriage.prone
    return arc(normal_of(posed), normal_of((across * carriage.prone, 0.0, posed[2] + (along - posed[2]) * pitched)))
