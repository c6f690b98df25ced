"""Foot IK's first kernel, which settles where each foot is on the map, and where the ground is to be probed."""

import math

from graph_core.runtime.kit.call import (
    Call,
    body_of,
    clamp,
    curve,
    direction_to_model,
    direction_to_world,
    elapsed,
    number,
    part,
    to_world,
)
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.vectors import (
    FORWARD,
    LEFT,
    UP,
    Vector,
    cross,
    dot,
    length,
    minus,
    plus,
    times,
    unit,
)

from . import bedding, soundings
from .footwork import (
    Foot,
    ahead_of,
    aimed_foot,
    ball_of,
    chase,
    footprint,
    heel_of,
    leg_at,
    lying,
    read_foot,
    set_aim,
    trunk_at,
)
from .soundings import (
    ARM,
    BODY_PROBES,
    FOOT_PROBES,
    LANDING_PROBES,
    PATH_PROBES,
    posed_grade,
    put,
    put_line,
)
from .treads import (
    CARRYING,
    LOCK,
    PITCHING,
    STEP,
    STEP_HEIGHT,
    UPRIGHT,
    Tread,
    bed_probes,
    carriage_at,
    centre_of,
    firmness_of,
    lifted_of,
    tilted_to,
    tip_of,
    tread_at,
)

# Half-lives, in seconds.
_RELEASE = 0.07
# Leg lengths.
_FURTHEST_HELD = 0.3  # from where the pose has it; past this a foot drags
_RESTLESS = 0.12  # a foot that stands this far from there takes a step
_PULL = 0.03  # by which a planted foot is brought down
# Seconds.
_PATIENCE = 0.9
_HEMMED = 0.12
_FORESIGHT = 0.11

_GRIP = 16.0  # leg lengths a second squared, with which a foot is brought to a stand


def ask(s: Call) -> None:
    body, carriage, dt = body_of(s), carriage_at(s, s.stage.state), elapsed(s)
    size = trunk_at(s, s.stage.settings).size
    if s.visit.fresh:
        carriage.x, carriage.z, carriage.lying, carriage.lying_rate = body.x, body.z, lying(s), 0.0
        carriage.prone, carriage.prone_rate, carriage.grade_x, carriage.grade_z = bedding.prone(s), 0.0, 0.0, 0.0
        carriage.way_x, _, carriage.way_z = direction_to_world(s, (body.velocity_x, 0.0, body.velocity_z))
    if dt > 0:
        carriage.moved_x, carriage.moved_z = body.x - carriage.x, body.z - carriage.z
        carriage.x, carriage.z, kept = body.x, body.z, math.exp(-dt / CARRYING)
        carriage.way_x = carriage.way_x * kept + carriage.moved_x * (1 - kept) / dt
        carriage.way_z = carriage.way_z * kept + carriage.moved_z * (1 - kept) / dt
        carriage.lying, carriage.lying_rate = chase(carriage.lying, carriage.lying_rate, lying(s), PITCHING, dt)
        carriage.prone, carriage.prone_rate = chase(carriage.prone, carriage.prone_rate, bedding.prone(s), PITCHING, dt)

    pace = math.hypot(carriage.way_x, carriage.way_z) / size
    spread = 1.0 if s.stage.table_count > 2 else clamp(max(pace, carriage.prone), 0.15, 1.0)
    carriage.spacing = 0.19 * size * spread
    for arm in range(2):
        step = times(direction_to_world(s, LEFT if arm else FORWARD), carriage.spacing)
        put_line(s, arm * ARM, ARM, minus(to_world(s, centre_of(s)), times(step, ARM // 2 * 1.0)), step)

    # A character whose root motion nobody applies is on a treadmill, where a planted foot has to go backward.
    treadmill = body.anchored and pace < 1e-3 and math.hypot(body.velocity_x, body.velocity_z) > 0.05 * size
    for index in range(s.stage.table_count):
        _carry_foot(s, index, 0.0 if treadmill else number(s, LOCK) * (1 - eased(2 * carriage.lying)), dt)
    bedding.feel_bed(s, bed_probes(s), tip_of(s), carriage.prone > UPRIGHT)


@part
def _carry_foot(s: Call, index: int, lock: float, dt: float) -> None:
    leg, tread, carriage = leg_at(s, s.stage.table, index), tread_at(s, index), carriage_at(s, s.stage.state)
    size, fresh, posed = trunk_at(s, s.stage.settings).size, s.visit.fresh, read_foot(s, index)
    if fresh:
        tread.shift_x = tread.shift_z = tread.shift_x_rate = tread.shift_z_rate = 0.0
        tread.grade_x = tread.grade_z = tread.foothold = tread.stood = tread.stepping = tread.firmness = 0.0
    elif dt > 0:
        grade = tread.grade_x + tread.grade_x_rate * dt, tread.grade_z + tread.grade_z_rate * dt
        tread.grade_x, tread.grade_z = clamp(grade[0], -1.0, 1.0), clamp(grade[1], -1.0, 1.0)
    printed, on_ball = footprint(leg, posed, posed_grade(s), size)
    foot = tilted_to(s, index, posed, direction_to_model(s, (tread.grade_x, 0.0, tread.grade_z)))
    heel, ball = to_world(s, heel_of(leg, foot)), to_world(s, ball_of(leg, foot))
    ahead = direction_to_world(s, ahead_of(leg, foot))

    if dt > 0 and not fresh:
        _fidget(s, index, dt)
    lifted = lifted_of(tread)
    contact = tread.contact = clamp(curve(s, 1 + 2 * index), 0.0, 1.0) * (1 - eased(2 * lifted))
    if fresh or dt > 0:
        hovering = clamp(printed[1], 0.0, _PULL * size) * firmness_of(contact)
        tread.pulled += (hovering - tread.pulled) * (1.0 if fresh else 1 - math.exp(-dt / CARRYING))
    pulled = min(tread.pulled, max(printed[1], 0.0))
    tread.clearance = printed[1] - pulled + lifted * STEP_HEIGHT * size
    if dt > 0 and not fresh:
        slid_x = (heel[0] - tread.heel_x) * (1 - on_ball) + (ball[0] - tread.ball_x) * on_ball
        slid_z = (heel[2] - tread.heel_z) * (1 - on_ball) + (ball[2] - tread.ball_z) * on_ball
        # At the foot of a riser, it rises before it sets off.
        tread.firmness = max(firmness_of(contact), min(tread.firmness * math.exp(-dt / _HEMMED), tread.hemmed))
        _hold(tread, (slid_x, 0.0, slid_z), times(ahead, tread.foothold), tread.firmness, lock, size, dt)

    shift = tread.shift_x, 0.0, tread.shift_z
    place = plus(to_world(s, printed), shift)
    if dt > 0 or fresh:
        tread.moved_x, tread.moved_z = place[0] - tread.x, place[2] - tread.z
        tread.heel_x, tread.heel_z, tread.ball_x, tread.ball_z = heel[0], heel[2], ball[0], ball[2]
        tread.x, tread.z = place[0], place[2]
    set_aim(s, index, Foot(plus(foot.ankle, direction_to_model(s, shift)), foot.turn), 0.0, 0.0)

    first, half = BODY_PROBES + index * FOOT_PROBES, leg.span / 2 + leg.toes / 2 + 0.01 * size
    middle, side = plus(place, times(ahead, leg.toes / 2)), times(cross(UP, ahead), half)
    put(s, first + soundings.ANKLE, plus(to_world(s, foot.ankle), shift))
    put(s, first + soundings.BALL, plus(ball, shift))
    put_line(s, first + soundings.HEEL, 3, minus(middle, times(ahead, half)), times(ahead, half))
    put_line(s, first + soundings.LEFT_SIDE, 2, plus(middle, side), times(side, -2.0))

    velocity = carriage.way_x, 0.0, carriage.way_z
    way, to_go = unit(velocity, ahead), clamp(curve(s, 2 + 2 * index), 0.0, 5 * size)
    to_go = tread.to_go = to_go * min(length(velocity) / (0.1 * size), 1.0)
    landing = plus(minus(middle, shift), times(way, to_go))
    spacing = times(ahead, 2 * half / soundings.PER_FOOT)
    put_line(
        s, first + soundings.LANDING, LANDING_PROBES, minus(landing, times(spacing, LANDING_PROBES // 2 * 1.0)), spacing
    )
    # A swinging foot goes about three times as fast as the body.
    left = max(to_go + dot(way, minus(times(ahead, tread.foothold), shift)), 0.0)
    seen = min(left, max(3 * length(velocity) * _FORESIGHT, 2 * half), size)
    step = times(way, seen / PATH_PROBES)
    put_line(s, first + soundings.PATH, PATH_PROBES, plus(plus(middle, times(way, half)), step), step)


@part
def _hold(tread: Tread, slid: Vector, foothold: Vector, firmness: float, lock: float, size: float, dt: float) -> None:
    """Undo a planted foot's sliding, and bring a free one back to the pose, or to its foothold."""
    free_x, rate_x = chase(tread.shift_x, tread.shift_x_rate, foothold[0], _RELEASE, dt)
    free_z, rate_z = chase(tread.shift_z, tread.shift_z_rate, foothold[2], _RELEASE, dt)
    # The hold gives way gradually near its limit, where a foot that stopped dead would jerk.
    give = eased(2 * math.hypot(tread.shift_x, tread.shift_z) / (_FURTHEST_HELD * size) - 1)
    outward = tread.shift_x * slid[0] + tread.shift_z * slid[2] < 0
    # Nor does it brake at once a foot that is still coming down.
    rate = tread.shift_x_rate, 0.0, tread.shift_z_rate
    change = minus(times(slid, (give * outward - 1) * lock / dt), rate)
    held = plus(rate, times(change, min(_GRIP * size * dt / max(length(change), 1e-12), 1.0)))
    firmness *= min(10 * lock, 1.0)
    tread.shift_x = free_x + (tread.shift_x + held[0] * dt - free_x) * firmness
    tread.shift_z = free_z + (tread.shift_z + held[2] * dt - free_z) * firmness
    tread.shift_x_rate = rate_x + (held[0] - rate_x) * firmness
    tread.shift_z_rate = rate_z + (held[2] - rate_z) * firmness


@part
def _fidget(s: Call, index: int, dt: float) -> None:
    """Start a small step if the pose leaves a foot standing far from its place, and the others are down."""
    tread, size = tread_at(s, index), trunk_at(s, s.stage.settings).size
    tread.stepping = max(tread.stepping - dt, 0.0)
    tread.stood = tread.stood + dt if curve(s, 1 + 2 * index) > 0.6 else 0.0
    ahead = direction_to_world(s, ahead_of(leg_at(s, s.stage.table, index), aimed_foot(s, index)))
    astray = length(minus((tread.shift_x, 0.0, tread.shift_z), times(ahead, tread.foothold)))
    if tread.stood > _PATIENCE and astray > _RESTLESS * size:
        for other in range(s.stage.table_count):
            if tread_at(s, other).contact < 1 - 1e-3 or tread_at(s, other).stepping > 0:
                return
        tread.stepping = STEP
