"""What the locomotion kernels share: reading a foot, and aiming it somewhere else."""

import math
from typing import NamedTuple

from graph_core.runtime.kit.call import Call, elapsed, inline, part, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import (
    model_position,
    model_rotation,
    to_model_space,
)
from graph_core.runtime.kit.vectors import (
    FORWARD,
    ORIGIN,
    UP,
    Quaternion,
    Vector,
    cross,
    dot,
    follow,
    length,
    minus,
    plus,
    rotate,
    times,
    unit,
)
from graph_core.runtime.records import InRow

from .jolts import Track, note_posed, track_at
from .legs import LegShape, Trunk

leg_at, trunk_at = view(LegShape), view(Trunk)

_ROLL = 0.02  # leg lengths by which the heel is over the ball when the ball alone bears the foot
_STRAIGHTEST = 0.98  # of a leg's length. Nearer to straight, a knee snaps


class Foot(NamedTuple):
    """In model space."""

    ankle: Vector
    turn: Quaternion


class Aim(InRow):
    """Where a leg's ankle is to go, in model space. Only `roll` and what follows are kept from one tick to the next."""

    x: float = 0
    y: float = 0
    z: float = 0
    turn_x: float = 0
    turn_y: float = 0
    turn_z: float = 0
    turn_w: float = 1
    longest: float = 0  # that the leg may be, from the thigh to the end of the shin
    end_x: float = 0  # from the ankle to that end
    end_y: float = 0
    end_z: float = 0
    slack: float = 0  # how far short of its aim the foot may hang before the hips come down
    clearance: float = 0  # over the ground
    hang: float = 0  # from the thigh down to the ankle, as posed
    posed: float = 0  # the leg's length
    roll: float = 0  # radians by which the heel has been lifted
    most: float = 0  # that it has lately needed the hips lowered by


aim_at = view(Aim)

KNEE, ANKLE = range(2)
_AIM_WORDS = Aim.words()
LEG_WORDS = _AIM_WORDS + 2 * Track.words()


def leg_states(count: int) -> list[InRow]:
    """What a stage's `states` must start with."""
    return [*(Aim() for _ in range(count)), *(Track() for _ in range(2 * count))]


@inline
def track_of(s: Call, index: int, joint: int) -> Track:
    return track_at(s, s.stage.states + s.stage.table_count * _AIM_WORDS, 2 * index + joint)


@part
def forget_legs(s: Call) -> None:
    """For a tick on which the stage leaves the pose alone."""
    for index in range(s.stage.table_count):
        aim = aim_at(s, s.stage.states, index)
        aim.roll = aim.most = 0.0
        for joint in range(2):
            note_posed(track_of(s, index, joint), ORIGIN, 1, 0.0)


@part
def shin_end(s: Call, leg: LegShape) -> Vector:
    return to_model_space(s, leg.end, (leg.end_x, leg.end_y, leg.end_z))


@part
def chase(value: float, velocity: float, goal: float, half_life: float, dt: float) -> tuple[float, float]:
    """`follow`, compiled once."""
    return follow(value, velocity, goal, half_life, dt)


@part
def turned(q: Quaternion, v: Vector) -> Vector:
    """`rotate`, compiled once."""
    return rotate(q, v)


@part
def read_foot(s: Call, index: int) -> Foot:
    """As posed. It also notes how long the leg may be, so call it once, before the hips are moved."""
    leg, aim = leg_at(s, s.stage.table, index), aim_at(s, s.stage.states, index)
    thigh, knee, end = model_position(s, leg.thigh), model_position(s, leg.knee), shin_end(s, leg)
    ankle = end if leg.end == leg.ankle else model_position(s, leg.ankle)
    posed, straight = length(minus(end, thigh)), length(minus(knee, thigh)) + length(minus(end, knee))
    aim.longest = max(posed, (posed + 3 * _STRAIGHTEST * straight) / 4)
    aim.hang, aim.posed = thigh[1] - ankle[1], posed
    note_posed(track_of(s, index, KNEE), knee, s.visit.fresh, elapsed(s))
    note_posed(track_of(s, index, ANKLE), end, s.visit.fresh, elapsed(s))
    aim.end_x, aim.end_y, aim.end_z = minus(end, ankle)
    return Foot(ankle, model_rotation(s, leg.ankle))


@part
def heel_of(leg: LegShape, foot: Foot) -> Vector:
    return plus(foot.ankle, turned(foot.turn, (leg.heel_x, leg.heel_y, leg.heel_z)))


@part
def ball_of(leg: LegShape, foot: Foot) -> Vector:
    return plus(foot.ankle, turned(foot.turn, (leg.ball_x, leg.ball_y, leg.ball_z)))


@part
def ahead_of(leg: LegShape, foot: Foot) -> Vector:
    """The level unit vector that the foot points along, however it is pitched."""
    return unit(cross(turned(foot.turn, (leg.side_x, leg.side_y, leg.side_z)), UP), FORWARD)


@part
def footprint(leg: LegShape, foot: Foot, grade: Vector, size: float) -> tuple[Vector, float]:
    """The point half-way from heel to ball, were the foot rolled flat; and how far it is on its ball, from 0 to 1.

    The point stays put while a foot rolls. Its y is the foot's height over the plane through the origin whose rise
    along x and z is `grade`.
    """
    heel, ball = heel_of(leg, foot), ball_of(leg, foot)
    heel_gap = heel[1] - leg.heel_height - grade[0] * heel[0] - grade[2] * heel[2]
    ball_gap = ball[1] - leg.ball_height - grade[0] * ball[0] - grade[2] * ball[2]
    on_ball = eased(0.5 + (heel_gap - ball_gap) / (2 * _ROLL * size))
    # Not of unit length, so that it fades out for a foot on its side, where its direction is anyone's guess.
    ahead = cross(turned(foot.turn, (leg.side_x, leg.side_y, leg.side_z)), UP)
    rise = dot(grade, ahead)
    span = (leg.span - rise * (leg.ball_height - leg.heel_height)) / math.sqrt(1 + rise * rise)  # on the map
    x, _, z = plus(plus(times(heel, 1 - on_ball), times(ball, on_ball)), times(ahead, span * (0.5 - on_ball)))
    return (x, min(heel_gap, ball_gap), z), on_ball


@inline
def normal_of(grade: Vector) -> Vector:
    return -grade[0], 1.0, -grade[2]


@part
def set_aim(s: Call, index: int, foot: Foot, slack: float, clearance: float) -> None:
    aim = aim_at(s, s.stage.states, index)
    aim.x, aim.y, aim.z = foot.ankle
    aim.turn_x, aim.turn_y, aim.turn_z, aim.turn_w = foot.turn
    aim.slack, aim.clearance = slack, clearance


@part
def aimed_foot(s: Call, index: int) -> Foot:
    aim = aim_at(s, s.stage.states, index)
    return Foot((aim.x, aim.y, aim.z), (aim.turn_x, aim.turn_y, aim.turn_z, aim.turn_w))


@part
def lying(s: Call) -> float:
    """0 on its feet, however low it crouches, to 1 on its belly or its back."""
    trunk = trunk_at(s, s.stage.settings)
    if trunk.chest_height <= 0:
        return 0.0
    return 1 - eased((model_position(s, trunk.chest)[1] / trunk.chest_height - 0.3) / 0.2)
