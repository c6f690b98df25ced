"""Keeping the hips within reach of the feet, and bending the legs to them."""

import math

from graph_core.runtime.kit.call import Call, clamp, part
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, set_model_position, set_model_rotation, turn_in_model_space
from graph_core.runtime.kit.limbs import reach
from graph_core.runtime.kit.vectors import (
    UP,
    Vector,
    about,
    across,
    arc,
    cross,
    dot,
    length,
    minus,
    plus,
    product,
    times,
    unit,
)
from graph_core.runtime.records import NONE

from .footwork import (
    ANKLE,
    KNEE,
    Aim,
    Foot,
    ahead_of,
    aim_at,
    aimed_foot,
    ball_of,
    chase,
    leg_at,
    shin_end,
    track_of,
    trunk_at,
    turned,
)
from .jolts import lag_behind
from .legs import LegShape

# Half-lives, in seconds.
_SINK, _RISE = 0.06, 0.14  # of the hips
_UNROLL = 0.1  # of a lifted heel
_MEMORY = 1.0  # of the most that a leg has needed
# Leg lengths.
_FOLDED = 0.27  # the least that a thigh is kept above its ankle
_DEEPEST = 0.6  # by which the hips can be lowered
_HARDEST = 24.0  # a second squared, with which they can be pulled down

_ONSET = 0.12  # before its longest, at which a swinging leg starts to be drawn up

_READY = 0.8  # of that memory, by which the hips stay down for the next step
_SPARE = 0.75  # of a swinging foot's height, which it gives up where the leg would be cramped
_HEEL_LIFT = 0.6  # radians: the most that a foot is rolled
_QUICKEST_LIFT = 4.0  # radians a second
_TIPTOE = 0.25  # of the way from heel to ball, which that is counted on to add to a trailing leg


@part
def stand(s: Call, rise: float, foreseen: float, drop: float, sinking: float, dt: float) -> tuple[float, float]:
    """Raise the hips by `rise`, less what the feet need, and bend each leg to its aim.

    `drop` and `sinking` are how far they had been lowered, and how fast; it returns the same for `dt` later. They ease
    down to a need that is `foreseen`, hurry to one that wasn't, and rise slowly so as not to bob with each step.
    """
    trunk = trunk_at(s, s.stage.settings)
    size, needed, room = trunk.size, -math.inf, math.inf
    for index in range(s.stage.table_count):
        leg, aim = leg_at(s, s.stage.table, index), aim_at(s, s.stage.states, index)
        thigh = model_position(s, leg.thigh)

        give = aim.slack + _TIPTOE * leg.span * _trailing(leg, aimed_foot(s, index), thigh, size)
        short = _shortfall(aim, thigh, 0.5) + rise
        if s.visit.fresh:
            aim.most = aim.roll = 0.0
        if dt > 0:
            aim.most = clamp(short - give / 2, max(aim.most * 0.5 ** (dt / _MEMORY) - 0.01 * size * dt, 0.0), size)
        needed, foreseen = max(needed, short - give), max(foreseen, short - give / 2, _READY * aim.most)
        # The hips can't sink onto a foot that is high up. Legs that don't hang, as when lying, have no say.
        folded = min(_FOLDED * size, 0.6 * aim.hang) - size * (1 - eased(aim.hang / (0.2 * size)))
        room = min(room, thigh[1] + rise - aim.y + _SPARE * max(aim.clearance, 0.0) / 2 - folded)
    room = clamp(room, -_DEEPEST * size, _DEEPEST * size)
    needed = min(needed, room)
    if s.visit.fresh:
        drop, sinking = max(needed, 0.0), 0.0
    elif dt > 0:
        goal, before = min(max(foreseen, 0.0), room), sinking
        drop, sinking = chase(drop, sinking, goal, _SINK if goal > drop or goal == room else _RISE, dt)
        if drop < needed:
            hurry = min((needed - drop) / dt, max(_HARDEST * size * dt - max(sinking - before, 0.0), 0.0))
            drop, sinking = drop + hurry * dt, sinking + hurry

    x, y, z = model_position(s, trunk.hips)
    set_model_position(s, trunk.hips, (x, y + rise - drop, z))
    for index in range(s.stage.table_count):
        _bend(s, index, rise, size, dt)
    return drop, sinking


@part
def _bend(s: Call, index: int, rise: float, size: float, dt: float) -> None:
    leg, aim, foot = leg_at(s, s.stage.table, index), aim_at(s, s.stage.states, index), aimed_foot(s, index)
    thigh, end = model_position(s, leg.thigh), (aim.end_x, aim.end_y, aim.end_z)
    side = turned(foot.turn, (leg.side_x, leg.side_y, leg.side_z))
    roll = _heel_lift(leg, aim, foot, thigh, side) * _trailing(leg, foot, thigh, size)
    roll = clamp(roll, aim.roll * 0.5 ** (dt / _UNROLL) - 0.05 * dt, aim.roll + _QUICKEST_LIFT * dt)
    if dt > 0:
        aim.roll = roll
    if roll > 0:
        ball, rolled = ball_of(leg, foot), about(side, roll)
        foot = Foot(plus(ball, turned(rolled, minus(foot.ankle, ball))), product(rolled, foot.turn))
        aim.x, aim.y, aim.z = foot.ankle
    cramp, spare = aim.hang - thigh[1] + aim.y, _SPARE * aim.clearance
    lowered = spare * math.tanh(cramp * eased(cramp / (0.1 * size)) / spare) if spare > 0 else 0.0
    # A foot that is out of reach rises straight up, where it can't be drawn into a stair.
    onset = min(aim.longest - aim.posed, _ONSET * size) * eased(aim.slack / (0.15 * size))
    raised = _softly(_shortfall(aim, thigh, 0.8) + lowered, onset) - lowered
    line = minus(plus(foot.ankle, (end[0], end[1] + raised, end[2])), thigh)
    target = plus(thigh, times(line, aim.longest / max(length(line), aim.longest, 1e-9)))
    if leg.end == leg.knee:
        knee = knee_for(thigh, model_position(s, leg.knee), shin_end(s, leg), target)
    else:
        reach(s, leg.thigh, leg.knee, leg.end, (leg.hinge_x, leg.hinge_y, leg.hinge_z), target, target, False, 0.0)
        knee = model_position(s, leg.knee)

    # Heights are from the ground that the hips ride over, since the character's own jumps on stairs.
    level, lowest = (0.0, rise, 0.0), -max(aim.clearance / 2 + raised, 0.0) - min(aim.slack / 8, 0.008 * size)
    knee_lag = lag_behind(track_of(s, index, KNEE), minus(knee, level), -size, size, dt)
    lag = lag_behind(track_of(s, index, ANKLE), minus(target, level), lowest, size, dt)
    if leg.end == leg.knee or length(knee_lag) + length(lag) > 0:
        toward = minus(plus(knee, knee_lag), thigh)
        turn_in_model_space(s, leg.thigh, arc(minus(model_position(s, leg.knee), thigh), toward))
        knee = model_position(s, leg.knee)
        turn_in_model_space(s, leg.knee, arc(minus(shin_end(s, leg), knee), minus(plus(target, lag), knee)))
    if leg.end != leg.ankle:
        set_model_position(s, leg.ankle, minus(shin_end(s, leg), end))
    set_model_rotation(s, leg.ankle, foot.turn)
    if roll > 0 and leg.toe != NONE:
        turn_in_model_space(s, leg.toe, about(side, -roll))


@part
def knee_for(thigh: Vector, knee: Vector, end: Vector, target: Vector) -> Vector:
    """Where a knee or an elbow goes, in the plane that it bends in. Unlike the shared solve, `end` need be no joint."""
    a, b, line = length(minus(knee, thigh)), length(minus(end, knee)), minus(target, thigh)
    along, span = unit(line, UP), max(length(line), 1e-9)
    outward = unit(across(turned(arc(minus(end, thigh), line), minus(knee, thigh)), along), (0.0, 0.0, 1.0))
    down = clamp((a * a - b * b + span * span) / (2 * span), -a, a)
    return plus(thigh, plus(times(along, down), times(outward, math.sqrt(max(a * a - down * down, 0.0)))))


@part
def _softly(excess: float, onset: float) -> float:
    """The part of `excess` that is over 0, with the corner rounded off from `onset` before it to as far after."""
    return max(excess, 0.0) if abs(excess) >= onset else (excess + onset) ** 2 / (4 * onset)


@part
def _trailing(leg: LegShape, foot: Foot, thigh: Vector, size: float) -> float:
    """From 0 for a foot that is ahead of its thigh or lies beside it, to 1 for one that is well behind and below."""
    line = minus(thigh, foot.ankle)
    return eased(dot(line, ahead_of(leg, foot)) / (0.3 * size)) * eased(line[1] / (0.4 * size))


@part
def _shortfall(aim: Aim, thigh: Vector, flattest: float) -> float:
    """How far a thigh is too high for its foot, for a leg that hangs by at least `flattest` of its length."""
    x, y, z = minus(thigh, (aim.x + aim.end_x, aim.y + aim.end_y, aim.z + aim.end_z))
    return y - math.sqrt(max(aim.longest**2 - x * x - z * z, (flattest * aim.longest) ** 2))


@part
def _heel_lift(leg: LegShape, aim: Aim, foot: Foot, thigh: Vector, side: Vector) -> float:
    """Radians by which a foot that its leg can't reach rolls onto its ball."""
    line = minus(thigh, plus(foot.ankle, (aim.end_x, aim.end_y, aim.end_z)))
    excess = _softly(length(line) - aim.longest, min(aim.longest - aim.posed, 0.04 * aim.longest))
    if excess <= 0 or leg.span <= 0:
        return 0.0
    gain = dot(unit(line, UP), cross(side, minus(foot.ankle, ball_of(leg, foot)))) / leg.span
    return _HEEL_LIFT * math.tanh(excess / (leg.span * max(gain, 0.3) * _HEEL_LIFT)) * eased(gain / 0.3)
