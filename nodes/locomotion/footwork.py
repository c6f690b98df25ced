"""What the locomotion kernels share: reading a foot, putting it somewhere else, and keeping the hips within reach."""

import math
from typing import NamedTuple

from graph_core.runtime.kit.call import Call, clamp, inline, part, view
from graph_core.runtime.kit.joints import model_position, model_rotation, set_model_position, set_model_rotation
from graph_core.runtime.kit.limbs import reach
from graph_core.runtime.kit.vectors import (
    FORWARD,
    UP,
    Quaternion,
    Vector,
    cross,
    follow,
    length,
    minus,
    plus,
    rotate,
    times,
    unit,
)
from graph_core.runtime.records import InRow

from .legs import LegShape, Trunk

leg_at, trunk_at = view(LegShape), view(Trunk)

_ROLL = 0.02  # leg lengths by which the heel is over the ball when the ball alone bears the foot
_STRAIGHTEST = 0.985  # of a leg's length. Nearer to straight, a knee snaps
_SINK, _RISE = 0.06, 0.14  # seconds: the half-lives in which the hips come down, and go up again
_SPARE = 0.75  # of a swinging foot's height, which it gives up where the leg would be cramped
_FOLDED = 0.27  # leg lengths: the least that a thigh is kept above its ankle
_DEEPEST = 0.6  # leg lengths by which they can be lowered


class Foot(NamedTuple):
    """In model space."""

    ankle: Vector
    turn: Quaternion


class Aim(InRow):
    """Where a leg's ankle is to go, in model space. It lasts only through one hook."""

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


aim_at = view(Aim)


@inline
def eased(share: float) -> float:
    share = clamp(share, 0.0, 1.0)
    return share * share * (3 - 2 * share)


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
    """As posed. It also notes how long the leg may be, so call it before the hips are moved."""
    leg, aim = leg_at(s, s.stage.table, index), aim_at(s, s.stage.states, index)
    thigh, knee, end = model_position(s, leg.thigh), model_position(s, leg.knee), model_position(s, leg.end)
    ankle = end if leg.end == leg.ankle else model_position(s, leg.ankle)
    posed, straight = length(minus(end, thigh)), length(minus(knee, thigh)) + length(minus(end, knee))
    aim.longest = max(posed, (posed + 2 * _STRAIGHTEST * straight) / 3)
    aim.hang = thigh[1] - ankle[1]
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
    x, _, z = plus(
        plus(times(heel, 1 - on_ball), times(ball, on_ball)), times(ahead_of(leg, foot), leg.span * (0.5 - on_ball))
    )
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


@part
def _shortfall(aim: Aim, thigh: Vector, flattest: float) -> float:
    """How far a thigh is too high for its foot. The leg is taken to hang by at least the share `flattest` of its length."""
    x, y, z = minus(thigh, (aim.x + aim.end_x, aim.y + aim.end_y, aim.z + aim.end_z))
    return y - math.sqrt(max(aim.longest**2 - x * x - z * z, (flattest * aim.longest) ** 2))


@part
def stand(s: Call, rise: float, foreseen: float, drop: float, sinking: float, dt: float) -> tuple[float, float]:
    """Raise the hips by `rise`, less what the feet need, and bend each leg to its aim.

    `drop` and `sinking` are how far they had been lowered, and how fast; it returns the same for `dt` later. They ease
    down to a need that is `foreseen`, go at once for one that wasn't, and rise slowly so as not to bob with each step.
    """
    trunk, needed, room = trunk_at(s, s.stage.settings), -math.inf, math.inf
    for index in range(s.stage.table_count):
        aim = aim_at(s, s.stage.states, index)
        thigh = model_position(s, leg_at(s, s.stage.table, index).thigh)
        short = _shortfall(aim, thigh, 0.5) + rise
        # The hips can't sink onto a foot that is high up. Legs that don't hang, as when lying, have no say.
        folded = min(_FOLDED * trunk.size, 0.6 * aim.hang) - trunk.size * (1 - eased(aim.hang / (0.2 * trunk.size)))
        room = min(room, thigh[1] + rise - aim.y + _SPARE * max(aim.clearance, 0.0) / 2 - folded)
        needed, foreseen = max(needed, short - aim.slack), max(foreseen, short - aim.slack / 2)
    room = clamp(room, -_DEEPEST * trunk.size, _DEEPEST * trunk.size)
    needed = min(needed, room)
    if dt > 0:
        goal = min(max(foreseen, 0.0), room)
        drop, sinking = chase(drop, sinking, goal, _SINK if goal > drop or goal == room else _RISE, dt)
        if drop < needed:
            sinking = max(sinking, 0.0)
    drop = clamp(drop, needed, room)

    x, y, z = model_position(s, trunk.hips)
    set_model_position(s, trunk.hips, (x, y + rise - drop, z))
    for index in range(s.stage.table_count):
        leg, aim, foot = leg_at(s, s.stage.table, index), aim_at(s, s.stage.states, index), aimed_foot(s, index)
        thigh, end = model_position(s, leg.thigh), (aim.end_x, aim.end_y, aim.end_z)
        cramp, spare = aim.hang - thigh[1] + aim.y, _SPARE * aim.clearance
        lowered = spare * math.tanh(cramp * eased(cramp / (0.1 * trunk.size)) / spare) if spare > 0 else 0.0
        # A foot that is out of reach rises straight up, where it can't be drawn into a stair.
        line = minus(plus(foot.ankle, (end[0], end[1] + max(_shortfall(aim, thigh, 0.8), -lowered), end[2])), thigh)
        target = plus(thigh, times(line, aim.longest / max(length(line), aim.longest, 1e-9)))
        pole = None if leg.knee >= 0 else target  # always None, but typed as the optional that `reach` takes
        reach(s, leg.thigh, leg.knee, leg.end, (leg.hinge_x, leg.hinge_y, leg.hinge_z), target, pole, 0.0)
        if leg.end != leg.ankle:
            set_model_position(s, leg.ankle, minus(target, end))
        set_model_rotation(s, leg.ankle, foot.turn)
    return drop, sinking
