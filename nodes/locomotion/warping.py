"""The kernels of gait warping.

The hips turn toward the direction of travel, or away from it for going backwards. What is left of the direction, and
the stride, is one linear map of the ground, applied alike to each footprint and to the root's travel.
"""

import math

from graph_core.runtime.kernels.memory import run_of
from graph_core.runtime.kit.call import (
    Call,
    body_of,
    clamp,
    curve,
    direction_to_world,
    elapsed,
    inline,
    number,
    part,
    set_curve,
    to_world,
    view,
)
from graph_core.runtime.kit.easing import eased, wrapped
from graph_core.runtime.kit.joints import model_position, parent, set_model_position, turn_in_model_space
from graph_core.runtime.kit.vectors import (
    FORWARD,
    LEFT,
    ORIGIN,
    UP,
    Vector,
    about,
    cross,
    dot,
    length,
    minus,
    plus,
    product,
    times,
)
from graph_core.runtime.records import NONE, GroundKind, InRow

from .footwork import (
    Foot,
    ahead_of,
    ball_of,
    chase,
    footprint,
    forget_legs,
    heel_of,
    leg_at,
    lying,
    read_foot,
    set_aim,
    trunk_at,
    turned,
)
from .hips import stand
from .soundings import ARM, fit_line, put_line

_STRIDE, _STEEPNESS, _DIRECTION, _ARMS, _HALF_LIFE, _USE_GROUND = range(6)

# Radians.
_TURN_ABOUT, _TURN_BACK = math.radians(100), math.radians(80)  # directions at which it changes to and from backwards
_HIPS, _HAUNCHES = math.radians(72), math.radians(50)  # the most that the hips turn, on two legs and on more
_SQUARE = math.radians(25)  # steps further than this off the hips' line are shortened, lest the legs cross
_WIDEST_GAP = 0.5  # that an angle's spring is pulled by, which bounds its acceleration

_SIDE_STEP = 0.35  # of a stride
_STRADDLE = 0.22  # leg lengths that each foot moves outward, for the sine of the steps' angle to the hips
_INTO_THE_SLOPE = 0.35  # of the steepness, by which the trunk leans uphill
_SLOWEST = 0.15  # leg lengths a second, under which it is standing
_WALK, _SPRINT = 1.7, 5.0  # likewise
_BACKPEDAL = 0.55  # of a sprint's stride, which it loses going backwards
_SWING = 0.25  # leg lengths over the ground at which a foot no longer pulls the hips down
_PROBED = 0.25  # leg lengths between the probes of the ground
_SETTLING = 0.2  # seconds: the half-life of what follows the pose rather than an input


class Warp(InRow):
    """Each value is followed by its rate of change. Angles are radians."""

    stride: float = 1
    stride_rate: float = 0
    steepness: float = 0
    steepness_rate: float = 0
    direction: float = 0
    direction_rate: float = 0
    hips: float = 0  # their turn
    hips_rate: float = 0
    moving: float = 0
    moving_rate: float = 0
    haste: float = 0  # from 0 at a walk to 1 at a sprint
    haste_rate: float = 0
    sideways: float = 0  # how far its steps are shortened, lest the legs cross
    sideways_rate: float = 0
    straddle: float = 0
    straddle_rate: float = 0
    lying: float = 0
    lying_rate: float = 0
    drop: float = 0
    sinking: float = 0
    backwards: int = 0
    ground: float = 0  # its steepness, as last felt


_warp_at = view(Warp)


@inline
def _on_ground(s: Call) -> bool:
    return number(s, _USE_GROUND) != 0 and run_of(s).ground != GroundKind.NONE


@part
def _steer(angle: float, rate: float, goal: float, half_life: float, dt: float) -> tuple[float, float]:
    """A spring that goes the short way round."""
    gap = wrapped(goal - angle)
    angle, rate = chase(
        angle, rate, angle + (clamp(gap, -_WIDEST_GAP, _WIDEST_GAP) if half_life else gap), half_life, dt
    )
    return wrapped(angle), rate


@part
def _advance(s: Call, speed: float, dt: float) -> None:
    """`speed` is the input's, in m/s. A fresh state goes straight to its goals."""
    warp, amount, fresh = _warp_at(s, s.stage.state), s.visit.amount, s.visit.fresh
    half_life, settling = (0.0, 0.0) if fresh else (number(s, _HALF_LIFE), _SETTLING)
    stride = 1 + (number(s, _STRIDE) - 1) * amount
    steepness = (warp.ground if _on_ground(s) else number(s, _STEEPNESS)) * amount
    direction = wrapped(number(s, _DIRECTION)) * amount
    pace = speed / trunk_at(s, s.stage.settings).size
    moving, haste = min(pace / _SLOWEST, 1.0), clamp((pace - _WALK) / (_SPRINT - _WALK), 0.0, 1.0)
    warp.haste, warp.haste_rate = chase(warp.haste, warp.haste_rate, haste, settling, dt)
    warp.stride, warp.stride_rate = chase(warp.stride, warp.stride_rate, stride, half_life, dt)
    warp.steepness, warp.steepness_rate = chase(warp.steepness, warp.steepness_rate, steepness, half_life, dt)
    warp.direction, warp.direction_rate = _steer(warp.direction, warp.direction_rate, direction, half_life, dt)
    warp.moving, warp.moving_rate = chase(warp.moving, warp.moving_rate, moving, settling, dt)

    warp.backwards = abs(warp.direction) > (_TURN_BACK if warp.backwards and not fresh else _TURN_ABOUT)
    most = _HIPS if s.stage.table_count <= 2 else _HAUNCHES
    hips = clamp(0.85 * wrapped(warp.direction - math.pi * warp.backwards), -most, most) * moving
    if warp.lying > 0.5:
        # Its hands are on the ground too, so all of it turns, and then lies as it stopped.
        hips = warp.direction if moving > 0.5 else 0.0 if fresh else warp.hips
    half_life = 0.0 if fresh else max(half_life, 0.05) * (1 + warp.lying)
    warp.hips, warp.hips_rate = _steer(warp.hips, warp.hips_rate, hips, half_life, dt)

    # These two look ahead, to make up for their springs.
    angle = warp.direction - warp.hips
    aside = max(abs(math.sin(angle)), abs(math.sin(angle + _SETTLING * (warp.direction_rate - warp.hips_rate))))
    sideways = eased((aside - math.sin(_SQUARE)) / 0.4) * (1 - warp.lying)
    warp.sideways, warp.sideways_rate = chase(warp.sideways, warp.sideways_rate, sideways, 0.7 * settling, dt)
    warp.straddle, warp.straddle_rate = chase(warp.straddle, warp.straddle_rate, min(aside, 0.5), 0.7 * settling, dt)


@part
def _step_map(s: Call) -> tuple[float, Vector]:
    """What lengths on the ground are multiplied by; and what the hips' forward then becomes, in their frame."""
    warp = _warp_at(s, s.stage.state)
    angle = warp.direction - warp.hips

    # Going up or down, a step is as long on the slope as it was on the level, less a little for the effort.
    climb = math.tan(warp.steepness) * math.cos(warp.direction)
    scale = warp.stride / (1 + climb * climb * (1.5 - warp.lying))
    # Nobody sprints backwards.
    scale *= 1 - _BACKPEDAL * warp.haste * eased(0.5 - math.cos(angle) / 1.6)
    return scale, times((math.sin(angle), 0.0, math.cos(angle)), 1 + (_SIDE_STEP - 1) * warp.sideways)


def warp_motion(s: Call) -> None:
    visit, warp, dt = s.visit, _warp_at(s, s.stage.state), elapsed(s)
    if dt > 0:
        _advance(s, math.hypot(visit.x, visit.z) / dt, dt)
    scale, forward = _step_map(s)
    travel = times(plus((visit.x, 0.0, 0.0), times(forward, visit.z)), scale)
    visit.x, _, visit.z = turned(about(UP, warp.hips), travel)
    # A ground carries the character up by itself.
    if run_of(s).ground == GroundKind.NONE or body_of(s).anchored:
        visit.y += visit.z * math.tan(warp.steepness)


def feel_ground(s: Call) -> None:
    spacing = _PROBED * trunk_at(s, s.stage.settings).size
    put_line(
        s, 0, ARM, to_world(s, times(FORWARD, -(ARM // 2) * spacing)), direction_to_world(s, times(FORWARD, spacing))
    )


def warp_pose(s: Call) -> None:
    warp, trunk, dt = _warp_at(s, s.stage.state), trunk_at(s, s.stage.settings), elapsed(s)
    if _on_ground(s) and (dt > 0 or s.visit.fresh):
        warp.ground = math.atan(fit_line(s, 0, _PROBED * trunk.size, trunk.size)[1])
    if s.visit.fresh:
        warp.lying, warp.lying_rate, warp.drop, warp.sinking = lying(s), 0.0, 0.0, 0.0
        if _on_ground(s):
            warp.steepness = warp.ground * s.visit.amount
        if dt == 0:
            _advance(s, math.hypot(body_of(s).velocity_x, body_of(s).velocity_z), 0.0)
    elif dt > 0:
        warp.lying, warp.lying_rate = chase(warp.lying, warp.lying_rate, lying(s), _SETTLING, dt)
    asked = abs(warp.stride - 1) + abs(warp.steepness) + abs(warp.direction)
    if asked + abs(warp.hips) + abs(warp.drop) + abs(warp.straddle) < 1e-6:
        forget_legs(s)
        return

    scale, forward = _step_map(s)
    for index in range(s.stage.table_count):
        _warp_foot(s, index, scale, forward)
        set_curve(s, 1 + index, curve(s, 1 + index) * scale * length(forward))
    set_curve(s, 0, curve(s, 0) + math.degrees(warp.steepness))

    upright, hips = 1 - warp.lying, model_position(s, trunk.hips)
    if trunk.left_elbow != NONE and trunk.right_elbow != NONE and trunk.left_arm != NONE and trunk.right_arm != NONE:
        _swing_arms(s, (1 - forward[2]) * warp.moving * upright * number(s, _ARMS))
    yaw = about(UP, warp.hips)
    pitch = about(LEFT, -warp.steepness * (1.0 if s.stage.table_count > 2 else warp.lying))
    # Standing, it stays over its feet.
    over = turned(yaw, hips)
    over = over[0], over[1] + over[2] * math.tan(warp.steepness), over[2]
    set_model_position(s, trunk.hips, plus(times(over, upright), times(turned(product(pitch, yaw), hips), warp.lying)))
    turn_in_model_space(s, trunk.hips, product(pitch, yaw))
    if trunk.spine != NONE:
        climbing = warp.steepness * (_INTO_THE_SLOPE if warp.steepness > 0 else _INTO_THE_SLOPE / 3)
        # Hips that are still the wrong way round, after crawling backwards, are followed rather than undone.
        twist = -warp.hips * eased((math.pi - abs(warp.hips)) / (math.pi - _HIPS))
        _face_ahead(s, twist * upright, climbing * upright * warp.moving)
    drop, sinking = stand(s, 0.0, 0.0, warp.drop, warp.sinking, dt)
    if dt > 0:
        warp.drop, warp.sinking = drop, sinking


@part
def _warp_foot(s: Call, index: int, scale: float, forward: Vector) -> None:
    warp, leg, size = _warp_at(s, s.stage.state), leg_at(s, s.stage.table, index), trunk_at(s, s.stage.settings).size
    posed, stepping = read_foot(s, index), warp.moving * (1 - warp.lying)
    foot = posed
    printed = footprint(leg, foot, ORIGIN, size)[0]
    x, z = printed[0] - leg.home_x, printed[2] - leg.home_z
    mapped = times(plus((x, 0.0, 0.0), times(forward, z)), scale)
    straddle = math.copysign(_STRADDLE * size * warp.straddle, leg.home_x)
    # A heel that is kicked up behind would be a leg thrown out in front, going backwards. It is tucked in instead.
    tuck = eased(printed[1] / (2 * _SWING * size)) * (1 - forward[2]) / 2
    moved = times((mapped[0] * (1 - 0.55 * tuck) - x + straddle, 0.0, mapped[2] * (1 - 0.55 * tuck) - z), stepping)

    # Short steps are low, and roll the foot less. Backward ones land on the toes, and leave from the heel.
    vigour = 1 + (min(scale * (0.8 + 0.2 * forward[2] - 0.15 * tuck), 1.0) - 1) * stepping
    ahead = ahead_of(leg, foot)
    sole = minus(ball_of(leg, foot), heel_of(leg, foot))
    roll = math.atan2(-sole[1], dot(sole, ahead)) + math.atan2(leg.ball_height - leg.heel_height, leg.span)
    kept = 1 + (min(scale, 1.0) * (0.3 + 0.7 * forward[2]) - 1) * stepping
    rolled = about(
        cross(UP, ahead), wrapped(roll) * (kept - 1) * eased((2.8 - abs(roll)) / 0.8) if leg.span > 0 else 0.0
    )

    yaw, grade = about(UP, warp.hips), (0.0, 0.0, math.tan(warp.steepness))
    foot = Foot(foot.ankle, product(product(about(LEFT, -warp.steepness), yaw), product(rolled, foot.turn)))
    goal = turned(yaw, plus(printed, moved))
    clearance = printed[1] * (vigour if printed[1] > 0 else 1.0)

    now = footprint(leg, foot, grade, size)[0]
    x, z = goal[0] - now[0], goal[2] - now[2]
    ankle = plus(foot.ankle, (x, clearance - now[1] + grade[2] * z, z))
    # A body that lies is turned and tipped whole.
    carried = turned(product(about(LEFT, -warp.steepness), yaw), posed.ankle)
    ankle = plus(ankle, times(minus(carried, ankle), warp.lying))
    set_aim(
        s, index, Foot(ankle, foot.turn), size * (eased(printed[1] / (_SWING * size)) * 0.5 + warp.lying), clearance
    )


@part
def _swing_arms(s: Call, amount: float) -> None:
    """At an `amount` of 2, each upper arm is as far forward as the other was."""
    trunk = trunk_at(s, s.stage.settings)
    left = minus(model_position(s, trunk.left_elbow), model_position(s, trunk.left_arm))
    right = minus(model_position(s, trunk.right_elbow), model_position(s, trunk.right_arm))
    # By sines, which stay smooth for an arm that is raised.
    apart = dot(left, FORWARD) / max(length(left), 1e-9) - dot(right, FORWARD) / max(length(right), 1e-9)
    turn_in_model_space(s, trunk.left_arm, about(LEFT, apart * amount / 2))
    turn_in_model_space(s, trunk.right_arm, about(LEFT, -apart * amount / 2))


@part
def _face_ahead(s: Call, twist: float, lean: float) -> None:
    """Undo the hips' turn: most of it up the spine, and the rest in the neck."""
    trunk, count = trunk_at(s, s.stage.settings), 1
    joint = trunk.chest
    while joint > trunk.spine:
        joint, count = parent(s, joint), count + 1
    joint = trunk.chest
    for _ in range(count if trunk.chest >= trunk.spine else 0):
        if joint > trunk.hips:
            turn_in_model_space(s, joint, about(UP, 0.65 * twist / count))
            joint = parent(s, joint)
    turn_in_model_space(s, trunk.spine, about(LEFT, lean))
    if trunk.head != NONE:
        turn_in_model_space(s, trunk.head, product(about(LEFT, -lean), about(UP, 0.35 * twist)))
