"""Foot IK's second kernel, which settles how high the body and each foot are."""

import math

from graph_core.runtime.kit.call import (
    Call,
    body_of,
    clamp,
    direction_to_model,
    direction_to_world,
    elapsed,
    number,
    part,
    to_world,
)
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, model_rotation, set_model_position, turn_in_model_space
from graph_core.runtime.kit.vectors import (
    FORWARD,
    Quaternion,
    Vector,
    dot,
    inverse,
    minus,
    part_of,
    plus,
    product,
    times,
    unit,
)

from . import bedding, soundings
from .footwork import (
    Foot,
    ahead_of,
    aim_at,
    aimed_foot,
    ball_of,
    chase,
    footprint,
    leg_at,
    set_aim,
    trunk_at,
    turned,
)
from .hips import stand
from .soundings import (
    ARM,
    BODY_PROBES,
    FOOT_PROBES,
    LANDING_PROBES,
    PATH_PROBES,
    height,
    height_at,
    posed_grade,
)
from .treads import (
    CARRYING,
    HIGHEST_STEP,
    PITCHING,
    SKIM,
    STEP_HEIGHT,
    UPRIGHT,
    bed_probes,
    carriage_at,
    centre_of,
    firmness_of,
    lifted_of,
    rests_at,
    tilted_to,
    tip_of,
    tread_at,
)

# Half-lives, in seconds.
_TILTING = 0.05
_LIFTING = 0.035
# Leg lengths.
_OVER_FLIGHT = 0.28  # the highest that a running foot is carried over the run of a flight
_TUG = 0.15  # the furthest that a foot's spring is stretched, which bounds its acceleration
# Seconds.
_SWERVE = 0.25  # of the body's travel, within which a foot keeps to its foothold

_FLIGHT = 0.75  # of the rise of a flight of stairs, which a foot in the air follows
_RESOLVE = 12.0  # its loyalty to its foothold by the time that it lands


def plant(s: Call) -> None:
    body, carriage, dt = body_of(s), carriage_at(s, s.stage.state), elapsed(s)
    trunk = trunk_at(s, s.stage.settings)
    level, along = soundings.fit_line(s, 0, carriage.spacing, HIGHEST_STEP * trunk.size)
    across = soundings.fit_line(s, ARM, carriage.spacing, HIGHEST_STEP * trunk.size)[1]
    x, _, z = direction_to_world(s, (across, 0.0, along))
    if s.visit.fresh:
        carriage.level, carriage.grade_x, carriage.grade_z = level, x, z
        carriage.level_rate = carriage.grade_x_rate = carriage.grade_z_rate = carriage.drop = carriage.sinking = 0.0
    elif dt > 0:
        carriage.grade_x, carriage.grade_x_rate = chase(carriage.grade_x, carriage.grade_x_rate, x, PITCHING, dt)
        carriage.grade_z, carriage.grade_z_rate = chase(carriage.grade_z, carriage.grade_z_rate, z, PITCHING, dt)
        # It rides up the grade, so that the spring has only the bumps to smooth, and doesn't lag on a long climb.
        climbed = carriage.level + carriage.grade_x * carriage.moved_x + carriage.grade_z * carriage.moved_z
        climbed = clamp(climbed, level - trunk.size, level + trunk.size)
        carriage.level, carriage.level_rate = chase(climbed, carriage.level_rate, level, CARRYING, dt)

    foreseen = 0.0
    for index in range(s.stage.table_count):
        _lift_foot(s, index, dt)
        foreseen = max(foreseen, _step_down(s, index))

    centre, lies = centre_of(s), carriage.prone > UPRIGHT
    x, _, z = to_world(s, centre)
    bed = bedding.Bed((x, carriage.level, z), (carriage.grade_x, 0.0, carriage.grade_z), carriage.lying, carriage.drop)
    bedding.settle(s, bed_probes(s), rests_at(s), bed, lies)
    tip, centre = tip_of(s), (0.0, posed_grade(s)[2] * centre[2], centre[2])
    rise = carriage.level - body.y - centre[1] + carriage.lying * bedding.lift_of(s, rests_at(s), bedding.TRUNK)
    for index in range(s.stage.table_count * lies):
        _lay_foot(s, index, tip, centre, rise)
    hips = model_position(s, trunk.hips)
    x, y, z = plus(centre, turned(tip, minus(hips, centre)))
    # Standing, it stays over its feet.
    set_model_position(
        s, trunk.hips, plus(hips, ((x - hips[0]) * carriage.prone, y - hips[1], (z - hips[2]) * carriage.prone))
    )
    turn_in_model_space(s, trunk.hips, tip)
    drop, sinking = stand(s, rise, foreseen, carriage.drop, carriage.sinking, dt)
    if dt > 0:
        carriage.drop, carriage.sinking = drop, sinking
    if lies:
        bedding.rest_arms(s, rests_at(s), carriage.prone, carriage.lying)


@part
def _lay_foot(s: Call, index: int, tip: Quaternion, centre: Vector, rise: float) -> None:
    """As the body lies down, a foot stops looking for a stair to stand on, and goes with the rest."""
    ankle, foot = leg_at(s, s.stage.table, index).ankle, aimed_foot(s, index)
    aim, share = aim_at(s, s.stage.states, index), carriage_at(s, s.stage.state).lying ** 2
    lift = rise + bedding.lift_of(s, rests_at(s), bedding.LEFT_SHIN + index % 2)
    laid = plus(plus(centre, turned(tip, minus(model_position(s, ankle), centre))), (0.0, lift, 0.0))
    turn = part_of(product(product(tip, model_rotation(s, ankle)), inverse(foot.turn)), share)
    foot = Foot(plus(foot.ankle, times(minus(laid, foot.ankle), share)), product(turn, foot.turn))
    set_aim(s, index, foot, aim.slack + share * trunk_at(s, s.stage.settings).size, aim.clearance * (1 - share))


@part
def _step_down(s: Call, index: int) -> float:
    """How far the hips will have to come down for a foot that is about to land."""
    tread, carriage, size = tread_at(s, index), carriage_at(s, s.stage.state), trunk_at(s, s.stage.settings).size
    leg, grade = leg_at(s, s.stage.table, index), (carriage.grade_x, 0.0, carriage.grade_z)
    way = unit((carriage.way_x, 0.0, carriage.way_z), (0.0, 0.0, 0.0))
    level = carriage.level + dot(grade, way) * 0.35 * tread.to_go
    if s.stage.table_count > 2:
        level += dot(grade, direction_to_world(s, FORWARD)) * (leg.home_z - centre_of(s)[2])
    spacing = (leg.span + leg.toes + 0.02 * size) / soundings.PER_FOOT
    probe = (
        BODY_PROBES + index * FOOT_PROBES + soundings.LANDING + LANDING_PROBES // 2 + round(tread.foothold / spacing)
    )
    below = level - max(height(s, probe), body_of(s).y - HIGHEST_STEP * size)
    soon = eased(1.5 - 1.5 * tread.to_go / size) * (1 - firmness_of(tread.contact))
    return max(1.15 * below, 0.0) * soon * (1 - carriage.lying)


@part
def _lift_foot(s: Call, index: int, dt: float) -> None:
    leg, tread, body = leg_at(s, s.stage.table, index), tread_at(s, index), body_of(s)
    carriage = carriage_at(s, s.stage.state)
    size, first, foot = trunk_at(s, s.stage.settings).size, BODY_PROBES + index * FOOT_PROBES, aimed_foot(s, index)
    half = leg.span / 2 + leg.toes / 2 + 0.01 * size
    under = soundings.grade_under(s, first, direction_to_world(s, ahead_of(leg, foot)), half)
    if s.visit.fresh:
        tread.grade_x, tread.grade_z, tread.grade_x_rate, tread.grade_z_rate = under[0], under[2], 0.0, 0.0
        foot = tilted_to(s, index, foot, direction_to_model(s, under))
    elif dt > 0:
        # `ask` applies these on the next tick, so that it knows where the foot's joints will be.
        tread.grade_x_rate = chase(tread.grade_x, tread.grade_x_rate, under[0], _TILTING, dt)[1]
        tread.grade_z_rate = chase(tread.grade_z, tread.grade_z_rate, under[2], _TILTING, dt)[1]
    grade, place = (tread.grade_x, 0.0, tread.grade_z), (tread.x, 0.0, tread.z)
    local = direction_to_model(s, grade)
    printed = footprint(leg, foot, local, size)[0]
    # With this added to a level, it gives the ankle's height in model space.
    over = foot.ankle[1] - printed[1] - dot(local, printed) + tread.clearance - body.y

    lowest, highest = body.y - HIGHEST_STEP * size, body.y + HIGHEST_STEP * size
    ahead = height_at(s, first + soundings.TIP, under, place)

    # A planted foot whose heel or toes are against a riser doesn't stand on the stair above.
    borne = max(
        height_at(s, first + soundings.BALL, under, place), height_at(s, first + soundings.MIDDLE, under, place)
    )
    borne = max(borne, height_at(s, first + soundings.ANKLE, under, place))
    for probe in range(PATH_PROBES):
        ahead = max(ahead, height_at(s, first + soundings.PATH + probe, under, place))
    # A runner's foot looks so far ahead that it would be drawn up to the hip, where the knee whips round.
    speed = math.hypot(carriage.way_x, carriage.way_z)
    flight = carriage.level + carriage.grade_x * (tread.x - carriage.x) + carriage.grade_z * (tread.z - carriage.z)
    ahead = min(ahead, flight + size * (_OVER_FLIGHT + 1 - eased(speed / (1.5 * size) - 1)) + tread.clearance / 2)
    goal = clamp(borne + max(ahead - borne, 0.0) * (1 - tread.contact**2), lowest, highest)

    ankle = height(s, first + soundings.ANKLE) + leg.ankle_height / 2 - body.y
    ball = height(s, first + soundings.BALL) + leg.ball_height / 2 - body.y - ball_of(leg, foot)[1] + foot.ankle[1]
    floor = min(max(ankle, ball) - over, highest)
    level, rate = tread.level, tread.level_rate
    if s.visit.fresh:
        level, rate = goal, 0.0
    elif dt > 0:
        # In the air it follows the run of the whole flight, so that the spring has only the edges to deal with.
        run = minus((carriage.grade_x, 0.0, carriage.grade_z), under)
        run = plus(under, times(run, _FLIGHT * (1 - tread.contact) * eased(3 * tread.to_go / size)))
        level = clamp(level + run[0] * tread.moved_x + run[2] * tread.moved_z, lowest, highest)
        level, rate = chase(level, rate, level + clamp(goal - level, -_TUG * size, _TUG * size), _LIFTING, dt)
        if tread.contact < 0.8:
            # It chooses freely as it sets off, and is ever less ready to change its mind.
            loyalty = max(1 - tread.to_go / (5 * half), 0.2 if tread.contact < 0.3 else 0.0)
            # A change that is too late to finish would leave it between two stairs.
            loyalty += _RESOLVE * eased(2 - tread.to_go / max(_SWERVE * speed, 1e-9)) * min(speed / size, 1.0)
            tread.foothold = soundings.best_foothold(s, first, 2 * half, tread.foothold, loyalty)
    if dt > 0 or s.visit.fresh:
        tread.level, tread.level_rate = level, rate
        tread.hemmed = eased((height_at(s, first + soundings.PATH + 1, under, place) - level) / (0.15 * size))
        if floor > level + 0.05 * size:
            tread.level, tread.level_rate = floor - 0.05 * size, max(rate, 0.0)
    x, _, z = foot.ankle
    slack, spare = (
        size * (1 - tread.contact) * (0.8 - 0.7 * tread.contact),
        min(tread.clearance - STEP_HEIGHT * size * lifted_of(tread), level - floor),
    )
    set_aim(
        s,
        index,
        Foot((x, max(level, floor) + over, z), foot.turn),
        slack,
        spare * number(s, SKIM) if spare > 0 else spare,
    )
