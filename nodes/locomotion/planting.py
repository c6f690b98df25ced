"""The kernels of foot IK. `ask` settles where each foot is on the map, and `plant` how high."""

import math

from graph_core.runtime.kit.call import (
    Call,
    body_of,
    clamp,
    curve,
    direction_to_model,
    direction_to_world,
    elapsed,
    inline,
    number,
    part,
    to_world,
    view,
)
from graph_core.runtime.kit.joints import model_position, model_rotation, set_model_position, turn_in_model_space
from graph_core.runtime.kit.vectors import (
    FORWARD,
    LEFT,
    UP,
    Quaternion,
    Vector,
    arc,
    cross,
    dot,
    inverse,
    length,
    minus,
    part_of,
    plus,
    product,
    times,
    unit,
)
from graph_core.runtime.records import InRow

from . import bedding, soundings
from .footwork import (
    LEG_WORDS,
    Foot,
    ahead_of,
    aim_at,
    aimed_foot,
    ball_of,
    chase,
    eased,
    footprint,
    heel_of,
    leg_at,
    lying,
    normal_of,
    read_foot,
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
    put,
    put_line,
)

_LOCK, _TILT = range(2)


# Half-lives, in seconds.
_RELEASE = 0.07
_TILTING = 0.05
_LIFTING = 0.035
_CARRYING = 0.1
_PITCHING = 0.14
# Leg lengths.
_FURTHEST_HELD = 0.3  # from where the pose has it; past this a foot drags
_RESTLESS = 0.12  # a foot that stands this far from there takes a step
_STEP_HEIGHT = 0.05
_PULL = 0.03  # by which a planted foot is brought down
_HIGHEST_STEP = 0.8
_TUG = 0.15  # the furthest that a foot's spring is stretched, which bounds its acceleration
# Seconds.
_STEP = 0.35
_PATIENCE = 0.9
_HEMMED = 0.12
_FORESIGHT = 0.11

_UPRIGHT = 1e-3  # of `lying`, under which the body isn't laid on the ground at all
_FLIGHT = 0.7
_GRIP = 16.0  # leg lengths a second squared, with which a foot is brought to a stand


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


_carriage_at, _treads_at = view(Carriage), view(Tread)
_TREAD_WORDS = Tread.words()


@inline
def _tread_at(s: Call, index: int) -> Tread:
    return _treads_at(s, s.stage.states + s.stage.table_count * LEG_WORDS, index)


@inline
def _rests(s: Call) -> int:
    return s.stage.states + s.stage.table_count * (LEG_WORDS + _TREAD_WORDS)


@inline
def _bed_probes(s: Call) -> int:
    return BODY_PROBES + s.stage.table_count * FOOT_PROBES


@inline
def _firmness(contact: float) -> float:
    return eased((contact - 0.88) / 0.12)


@inline
def _lifted(tread: Tread) -> float:
    return math.sin(math.pi * tread.stepping / _STEP) ** 2


def ask(s: Call) -> None:
    body, carriage, dt = body_of(s), _carriage_at(s, s.stage.state), elapsed(s)
    size = trunk_at(s, s.stage.settings).size
    if s.visit.fresh:
        carriage.x, carriage.z, carriage.lying, carriage.lying_rate = body.x, body.z, lying(s), 0.0
        carriage.grade_x = carriage.grade_z = 0.0
        carriage.way_x, _, carriage.way_z = direction_to_world(s, (body.velocity_x, 0.0, body.velocity_z))
    if dt > 0:
        carriage.moved_x, carriage.moved_z = body.x - carriage.x, body.z - carriage.z
        carriage.x, carriage.z, kept = body.x, body.z, math.exp(-dt / _CARRYING)
        carriage.way_x = carriage.way_x * kept + carriage.moved_x * (1 - kept) / dt
        carriage.way_z = carriage.way_z * kept + carriage.moved_z * (1 - kept) / dt
        carriage.lying, carriage.lying_rate = chase(carriage.lying, carriage.lying_rate, lying(s), _PITCHING, dt)

    pace = math.hypot(carriage.way_x, carriage.way_z) / size
    spread = 1.0 if s.stage.table_count > 2 else clamp(max(pace, carriage.lying), 0.15, 1.0)
    carriage.spacing = 0.19 * size * spread
    for arm in range(2):
        step = times(direction_to_world(s, LEFT if arm else FORWARD), carriage.spacing)
        put_line(s, arm * ARM, ARM, minus(to_world(s, _centre(s)), times(step, ARM // 2 * 1.0)), step)

    # A character whose root motion nobody applies is on a treadmill, where a planted foot has to go backward.
    treadmill = body.anchored and pace < 1e-3 and math.hypot(body.velocity_x, body.velocity_z) > 0.05 * size
    for index in range(s.stage.table_count):
        _carry_foot(s, index, 0.0 if treadmill else number(s, _LOCK) * (1 - eased(2 * carriage.lying)), dt)
    bedding.feel_bed(s, _bed_probes(s), _tip(s), carriage.lying > _UPRIGHT)


@part
def _tip(s: Call) -> Quaternion:
    """A body on four legs pitches with the ground, and one that lies rolls with it too."""
    carriage, posed = _carriage_at(s, s.stage.state), posed_grade(s)
    across, _, along = direction_to_model(s, (carriage.grade_x, 0.0, carriage.grade_z))
    pitched = 1.0 if s.stage.table_count > 2 else carriage.lying
    return arc(normal_of(posed), normal_of((across * carriage.lying, 0.0, posed[2] + (along - posed[2]) * pitched)))


@part
def _centre(s: Call) -> Vector:
    """The point of the ground between the legs, in model space."""
    z = 0.0
    for index in range(s.stage.table_count):
        z += leg_at(s, s.stage.table, index).home_z
    return 0.0, 0.0, z / s.stage.table_count


@part
def _tilted(s: Call, index: int, foot: Foot, grade: Vector) -> Foot:
    """From the ground of the pose to one of that `grade`, in model space, about its footprint."""
    leg, posed, size = leg_at(s, s.stage.table, index), posed_grade(s), trunk_at(s, s.stage.settings).size
    grade = plus(posed, times(minus(grade, posed), number(s, _TILT)))
    tilted = Foot(foot.ankle, product(arc(normal_of(posed), normal_of(grade)), foot.turn))
    x, _, z = minus(footprint(leg, foot, posed, size)[0], footprint(leg, tilted, grade, size)[0])
    return Foot(plus(foot.ankle, (x, 0.0, z)), tilted.turn)


@part
def _carry_foot(s: Call, index: int, lock: float, dt: float) -> None:
    leg, tread, carriage = leg_at(s, s.stage.table, index), _tread_at(s, index), _carriage_at(s, s.stage.state)
    size, fresh, posed = trunk_at(s, s.stage.settings).size, s.visit.fresh, read_foot(s, index)
    if fresh:
        tread.shift_x = tread.shift_z = tread.shift_x_rate = tread.shift_z_rate = 0.0
        tread.grade_x = tread.grade_z = tread.foothold = tread.stood = tread.stepping = tread.firmness = 0.0
    elif dt > 0:
        grade = tread.grade_x + tread.grade_x_rate * dt, tread.grade_z + tread.grade_z_rate * dt
        tread.grade_x, tread.grade_z = clamp(grade[0], -1.0, 1.0), clamp(grade[1], -1.0, 1.0)
    printed, on_ball = footprint(leg, posed, posed_grade(s), size)
    foot = _tilted(s, index, posed, direction_to_model(s, (tread.grade_x, 0.0, tread.grade_z)))
    heel, ball = to_world(s, heel_of(leg, foot)), to_world(s, ball_of(leg, foot))
    ahead = direction_to_world(s, ahead_of(leg, foot))

    if dt > 0 and not fresh:
        _fidget(s, index, dt)
    lifted = _lifted(tread)
    contact = tread.contact = clamp(curve(s, 1 + 2 * index), 0.0, 1.0) * (1 - eased(2 * lifted))
    if fresh or dt > 0:
        hovering = clamp(printed[1], 0.0, _PULL * size) * _firmness(contact)
        tread.pulled += (hovering - tread.pulled) * (1.0 if fresh else 1 - math.exp(-dt / _CARRYING))
    pulled = min(tread.pulled, max(printed[1], 0.0))
    tread.clearance = printed[1] - pulled + lifted * _STEP_HEIGHT * size
    if dt > 0 and not fresh:
        slid_x = (heel[0] - tread.heel_x) * (1 - on_ball) + (ball[0] - tread.ball_x) * on_ball
        slid_z = (heel[2] - tread.heel_z) * (1 - on_ball) + (ball[2] - tread.ball_z) * on_ball
        # At the foot of a riser, it rises before it sets off.
        tread.firmness = max(_firmness(contact), min(tread.firmness * math.exp(-dt / _HEMMED), tread.hemmed))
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
    tread, size = _tread_at(s, index), trunk_at(s, s.stage.settings).size
    tread.stepping = max(tread.stepping - dt, 0.0)
    tread.stood = tread.stood + dt if curve(s, 1 + 2 * index) > 0.6 else 0.0
    ahead = direction_to_world(s, ahead_of(leg_at(s, s.stage.table, index), aimed_foot(s, index)))
    astray = length(minus((tread.shift_x, 0.0, tread.shift_z), times(ahead, tread.foothold)))
    if tread.stood > _PATIENCE and astray > _RESTLESS * size:
        for other in range(s.stage.table_count):
            if _tread_at(s, other).contact < 1 - 1e-3 or _tread_at(s, other).stepping > 0:
                return
        tread.stepping = _STEP


def plant(s: Call) -> None:
    body, carriage, dt = body_of(s), _carriage_at(s, s.stage.state), elapsed(s)
    trunk = trunk_at(s, s.stage.settings)
    level, along = soundings.fit_line(s, 0, carriage.spacing, _HIGHEST_STEP * trunk.size)
    across = soundings.fit_line(s, ARM, carriage.spacing, _HIGHEST_STEP * trunk.size)[1]
    x, _, z = direction_to_world(s, (across, 0.0, along))
    if s.visit.fresh:
        carriage.level, carriage.grade_x, carriage.grade_z = level, x, z
        carriage.level_rate = carriage.grade_x_rate = carriage.grade_z_rate = carriage.drop = carriage.sinking = 0.0
    elif dt > 0:
        carriage.grade_x, carriage.grade_x_rate = chase(carriage.grade_x, carriage.grade_x_rate, x, _PITCHING, dt)
        carriage.grade_z, carriage.grade_z_rate = chase(carriage.grade_z, carriage.grade_z_rate, z, _PITCHING, dt)
        # It rides up the grade, so that the spring has only the bumps to smooth, and doesn't lag on a long climb.
        climbed = carriage.level + carriage.grade_x * carriage.moved_x + carriage.grade_z * carriage.moved_z
        climbed = clamp(climbed, level - trunk.size, level + trunk.size)
        carriage.level, carriage.level_rate = chase(climbed, carriage.level_rate, level, _CARRYING, dt)

    foreseen = 0.0
    for index in range(s.stage.table_count):
        _lift_foot(s, index, dt)
        foreseen = max(foreseen, _step_down(s, index))

    centre, lies = _centre(s), carriage.lying > _UPRIGHT
    x, _, z = to_world(s, centre)
    bed = bedding.Bed((x, carriage.level, z), (carriage.grade_x, 0.0, carriage.grade_z))
    bedding.settle(s, _bed_probes(s), _rests(s), bed, lies)
    tip, centre = _tip(s), (0.0, posed_grade(s)[2] * centre[2], centre[2])
    rise = carriage.level - body.y - centre[1] + carriage.lying * bedding.lift_of(s, _rests(s), bedding.TRUNK)
    for index in range(s.stage.table_count * lies):
        _lay_foot(s, index, tip, centre, rise)
    hips = model_position(s, trunk.hips)
    x, y, z = plus(centre, turned(tip, minus(hips, centre)))
    # Standing, it stays over its feet.
    set_model_position(
        s, trunk.hips, plus(hips, ((x - hips[0]) * carriage.lying, y - hips[1], (z - hips[2]) * carriage.lying))
    )
    turn_in_model_space(s, trunk.hips, tip)
    drop, sinking = stand(s, rise, foreseen, carriage.drop, carriage.sinking, dt)
    if dt > 0:
        carriage.drop, carriage.sinking = drop, sinking
    if lies:
        bedding.rest_arms(s, _rests(s), carriage.lying)


@part
def _lay_foot(s: Call, index: int, tip: Quaternion, centre: Vector, rise: float) -> None:
    """As the body lies down, a foot stops looking for a stair to stand on, and goes with the rest."""
    ankle, foot = leg_at(s, s.stage.table, index).ankle, aimed_foot(s, index)
    aim, share = aim_at(s, s.stage.states, index), _carriage_at(s, s.stage.state).lying ** 2
    lift = rise + bedding.lift_of(s, _rests(s), bedding.LEFT_SHIN + index % 2)
    laid = plus(plus(centre, turned(tip, minus(model_position(s, ankle), centre))), (0.0, lift, 0.0))
    turn = part_of(product(product(tip, model_rotation(s, ankle)), inverse(foot.turn)), share)
    foot = Foot(plus(foot.ankle, times(minus(laid, foot.ankle), share)), product(turn, foot.turn))
    set_aim(s, index, foot, aim.slack + share * trunk_at(s, s.stage.settings).size, aim.clearance * (1 - share))


@part
def _step_down(s: Call, index: int) -> float:
    """How far the hips will have to come down for a foot that is about to land."""
    tread, carriage, size = _tread_at(s, index), _carriage_at(s, s.stage.state), trunk_at(s, s.stage.settings).size
    leg, grade = leg_at(s, s.stage.table, index), (carriage.grade_x, 0.0, carriage.grade_z)
    way = unit((carriage.way_x, 0.0, carriage.way_z), (0.0, 0.0, 0.0))
    level = carriage.level + dot(grade, way) * 0.35 * tread.to_go
    if s.stage.table_count > 2:
        level += dot(grade, direction_to_world(s, FORWARD)) * (leg.home_z - _centre(s)[2])
    spacing = (leg.span + leg.toes + 0.02 * size) / soundings.PER_FOOT
    probe = (
        BODY_PROBES + index * FOOT_PROBES + soundings.LANDING + LANDING_PROBES // 2 + round(tread.foothold / spacing)
    )
    below = level - max(height(s, probe), body_of(s).y - _HIGHEST_STEP * size)
    soon = eased(1.5 - 1.5 * tread.to_go / size) * (1 - _firmness(tread.contact))
    return max(1.15 * below, 0.0) * soon * (1 - carriage.lying)


@part
def _lift_foot(s: Call, index: int, dt: float) -> None:
    leg, tread, body = leg_at(s, s.stage.table, index), _tread_at(s, index), body_of(s)
    carriage = _carriage_at(s, s.stage.state)
    size, first, foot = trunk_at(s, s.stage.settings).size, BODY_PROBES + index * FOOT_PROBES, aimed_foot(s, index)
    half = leg.span / 2 + leg.toes / 2 + 0.01 * size
    under = soundings.grade_under(s, first, direction_to_world(s, ahead_of(leg, foot)), half)
    if s.visit.fresh:
        tread.grade_x, tread.grade_z, tread.grade_x_rate, tread.grade_z_rate = under[0], under[2], 0.0, 0.0
        foot = _tilted(s, index, foot, direction_to_model(s, under))
    elif dt > 0:
        # `ask` applies these on the next tick, so that it knows where the foot's joints will be.
        tread.grade_x_rate = chase(tread.grade_x, tread.grade_x_rate, under[0], _TILTING, dt)[1]
        tread.grade_z_rate = chase(tread.grade_z, tread.grade_z_rate, under[2], _TILTING, dt)[1]
    grade, place = (tread.grade_x, 0.0, tread.grade_z), (tread.x, 0.0, tread.z)
    local = direction_to_model(s, grade)
    printed = footprint(leg, foot, local, size)[0]
    # With this added to a level, it gives the ankle's height in model space.
    over = foot.ankle[1] - printed[1] - dot(local, printed) + tread.clearance - body.y

    lowest, highest = body.y - _HIGHEST_STEP * size, body.y + _HIGHEST_STEP * size
    ahead = height_at(s, first + soundings.TIP, under, place)

    # A planted foot whose heel or toes are against a riser doesn't stand on the stair above.
    borne = max(
        height_at(s, first + soundings.BALL, under, place), height_at(s, first + soundings.MIDDLE, under, place)
    )
    borne = max(borne, height_at(s, first + soundings.ANKLE, under, place))
    for probe in range(PATH_PROBES):
        ahead = max(ahead, height_at(s, first + soundings.PATH + probe, under, place))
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
            tread.foothold = soundings.best_foothold(s, first, 2 * half, tread.foothold, loyalty)
    if dt > 0 or s.visit.fresh:
        tread.level, tread.level_rate = level, rate
        tread.hemmed = eased((height_at(s, first + soundings.PATH + 1, under, place) - level) / (0.15 * size))
        if floor > level + 0.05 * size:
            tread.level, tread.level_rate = floor - 0.05 * size, max(rate, 0.0)
    x, _, z = foot.ankle
    slack, spare = (
        size * (1 - tread.contact) * (0.8 - 0.7 * tread.contact),
        min(tread.clearance - _STEP_HEIGHT * size * _lifted(tread), level - floor),
    )
    set_aim(s, index, Foot((x, max(level, floor) + over, z), foot.turn), slack, spare)
