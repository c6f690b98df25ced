"""The example reach's kernel: blend the examples in, lean for what is still too far, and finish by IK."""

import math

from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import (
    Call,
    body_of,
    clamp,
    curve,
    heading_of,
    inline,
    number,
    part,
    set_curve,
    to_model,
    vector,
    view,
)
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import (
    model_position,
    model_rotation,
    rotation,
    set_model_position,
    set_rotation,
    turn_in_model_space,
)
from graph_core.runtime.records import Hook, InProgram

from . import fingers, limbs
from .blending import add_blend
from .examples import BOW, EFFORT, ROTATIONS, SHIFT
from .fingers import four, three, toward
from .limbs import limb_at

WEIGHT, TARGET, ROTATION, TURNED, POINT, ARM_INPUTS = range(6)
LEGS = 2 * ARM_INPUTS
# In the work buffer, for each arm: the wrist's goal, the arm's easy length, and then its blend of examples.
GOAL, EASY, BLEND = 0, 3, 4
_HOOKS = len(Hook)
_HIPS = 8  # among the joints, after four of each arm
_STRAIGHT = 0.975  # of an arm's length: the body leans rather than stretch it further
_TRUST = 0.3  # arm lengths
_LEANS, _LEAN = 10, 0.07  # how many times it leans further, and how far at the most, in twice its trunk's length
_BALANCE, _SEATED_BALANCE = 0.44, 0.62  # how far the chest may hang over, likewise; backward, a third of that
_LOWEST = 0.42  # leg lengths from the ankles up to the hips
_STILL, _WALKING = 0.2, 0.7  # leg lengths a second


class Settings(InProgram):
    """The table is the left and right arm's `Limb`, those of the legs, and then numbers."""

    in_world: int
    legs: int  # 2, or 0 if they can't keep the feet in place
    joints: int  # where they are listed, as `Joints.all`
    joint_count: int
    spine_count: int
    width: int  # of an example
    leg_length: float
    trunk_length: float  # from the hips to a shoulder


_settings_at = view(Settings)


@inline
def _room(s: Call, side: int) -> int:
    return s.stage.hooks + _HOOKS + side * (BLEND + _settings_at(s, s.stage.settings).width)


@inline
def _joint(s: Call, index: int) -> int:
    return int(s.program[s.stage.table + _settings_at(s, s.stage.settings).joints + index])


@part
def _input(s: Call, side: int, place: int) -> float:
    return number(s, side * ARM_INPUTS + place)


@part
def _target(s: Call, side: int) -> v.Vector:
    target = vector(s, side * ARM_INPUTS + TARGET)
    target = to_model(s, target) if _settings_at(s, s.stage.settings).in_world else target
    return clamp(target[0], -1e9, 1e9), clamp(target[1], -1e9, 1e9), clamp(target[2], -1e9, 1e9)


@part
def _shift(s: Call, joint: int, by: v.Vector) -> None:
    set_model_position(s, joint, v.plus(model_position(s, joint), by))


@part
def _chest(s: Call) -> v.Vector:
    """Midway between the shoulders."""
    left, right = limb_at(s, s.stage.table, 0), limb_at(s, s.stage.table, 1)
    return v.times(v.plus(model_position(s, left.upper), model_position(s, right.upper)), 0.5)


@part
def _look_up(s: Call, side: int, seated: float) -> None:
    """Fill the arm's part of the work buffer."""
    arm, room, width = limb_at(s, s.stage.table, side), _room(s, side), _settings_at(s, s.stage.settings).width
    weight = _input(s, side, WEIGHT)
    for word in range(BLEND + width):
        s.work[room + word] = 0.0
    if weight <= 0:
        return
    shoulder, wrist, size = model_position(s, arm.upper), model_position(s, arm.tip), limbs.length_of(s, arm)
    goal, point = _target(s, side), _input(s, side, POINT)
    if point > 0:
        goal = v.plus(v.times(goal, 1 - point), v.times(limbs.pointing_wrist(s, arm, goal, size), point))
    for posture in range(2):
        share, bank = seated if posture else 1 - seated, s.stage.table + (arm.seated if posture else arm.standing)
        if share > 0:
            line = v.minus(goal, shoulder)
            line = v.times(line, 3 * size / max(v.length(line), 3 * size))
            line = line[0], line[1], max(line[2], -0.5 * size)
            add_blend(s, bank, width, line, _TRUST * size, share, room + BLEND, _room(s, 2))
    chord, bow = v.minus(goal, wrist), v.ORIGIN
    for moment in range(3):
        # The polynomial through the examples' three moments, and through 0 at both ends.
        share = 1.0
        for other in range(5):
            share *= 1.0 if other == moment + 1 else (4 * weight - other) / (moment + 1 - other)
        bow = v.plus(bow, v.times(three(s.work, room + BLEND + BOW + 3 * moment), share))
    goal = v.plus(wrist, v.plus(v.times(chord, weight), v.times(bow, min(v.length(chord), 2.5 * size))))
    s.work[room + GOAL], s.work[room + GOAL + 1], s.work[room + GOAL + 2] = goal
    s.work[room + EASY] = max(
        _STRAIGHT * size, v.length(v.minus(wrist, shoulder)) - 0.1 * v.length(v.minus(goal, wrist))
    )


@part
def _blend_in(s: Call, trunk: float, legs: float) -> None:
    """Where both arms reach, the trunk goes mostly with the one that needs it more."""
    left, right = _room(s, 0) + BLEND, _room(s, 1) + BLEND
    needs = 1e-3 + s.work[left + EFFORT] ** 2, 1e-3 + s.work[right + EFFORT] ** 2
    weights, total = (_input(s, 0, WEIGHT), _input(s, 1, WEIGHT)), needs[0] + needs[1]
    shares = weights[0] * (1 - weights[1] * needs[1] / total), weights[1] * (1 - weights[0] * needs[0] / total)
    for index in range(_settings_at(s, s.stage.settings).joint_count):
        joint, owner = _joint(s, index), index // 4
        if joint < 0:
            continue
        turn = rotation(s, joint)
        for side in range(2):
            if side != owner and shares[side] > 0:
                change = four(s.work, (right if side else left) + ROTATIONS + 4 * index)
                turn = v.product(turn, v.part_of(change, shares[side] * (legs if index == _HIPS else trunk)))
        if owner < 2 and weights[owner] > 0:
            own = v.normalised(four(s.work, (right if owner else left) + ROTATIONS + 4 * index))
            turn = toward(turn, own, weights[owner])
        set_rotation(s, joint, turn)
    shift = v.plus(v.times(three(s.work, left + SHIFT), shares[0]), v.times(three(s.work, right + SHIFT), shares[1]))
    _shift(s, _joint(s, _HIPS), v.times(shift, legs))


@part
def _lean(s: Call, side: int, poise: v.Vector, trunk: float, legs: float, seated: float, shrugging: float) -> bool:
    """One damped step of the spine, the collarbone and the hips' height toward a goal that the arm is short of.

    `poise` is where the chest was. It goes only so far from over there, or the body would fall.
    """
    settings, arm, room = _settings_at(s, s.stage.settings), limb_at(s, s.stage.table, side), _room(s, side)
    shoulder, weight, size = model_position(s, arm.upper), _input(s, side, WEIGHT), 2 * settings.trunk_length
    line = v.minus(three(s.work, room + GOAL), shoulder)
    short = min((v.length(line) - s.work[room + EASY]) / size, _LEAN) * weight
    if short <= 1e-5:
        return False
    way, (x, _, z) = v.unit(line, v.UP), v.times(v.minus(_chest(s), poise), 1 / size)
    overhang = math.hypot(x, z if z > 0 else 3 * z) * eased(0.5 + 10 * (x * way[0] + z * way[2]))
    freedom = eased((_BALANCE + seated * (_SEATED_BALANCE - _BALANCE) - overhang) / 0.12)
    way, hips = (way[0] * freedom, way[1], way[2] * freedom), 0.4 * legs
    sinking = 0.25 * legs * (1 - seated) * min(way[1], 0.0) ** 2
    stiffness = 0.02 + sinking * way[1] ** 2
    for applying in range(2):
        for link in range(settings.spine_count, -1, -1):
            is_collarbone = link == settings.spine_count
            joint = _joint(s, 4 * side if is_collarbone else _HIPS + link)
            if joint >= 0:
                give = shrugging if is_collarbone else hips if link == 0 else 2 * trunk / settings.spine_count
                lever = v.times(v.cross(v.minus(shoulder, model_position(s, joint)), way), 1 / size)
                if applying:
                    turn_in_model_space(s, joint, v.from_rotation_vector(v.times(lever, give * short / stiffness)))
                else:
                    stiffness += give * v.dot(lever, lever)
    _shift(s, _joint(s, _HIPS), (0.0, way[1] * sinking * short / stiffness * size, 0.0))
    return True


@part
def _settle(s: Call, ankles: tuple[v.Vector, v.Vector], spans: tuple[float, float], lowest: float) -> None:
    """Keep the hips above `lowest`, and low enough that both legs reach their feet."""
    rise = max(lowest - model_position(s, _joint(s, _HIPS))[1], 0.0)
    for side in range(_settings_at(s, s.stage.settings).legs):
        x, y, z = v.minus(model_position(s, limb_at(s, s.stage.table, 2 + side).upper), ankles[side])
        rise = min(rise, math.sqrt(max(spans[side] ** 2 - x * x - z * z, 0.0)) - y + 1e-7)
    _shift(s, _joint(s, _HIPS), (0.0, rise, 0.0))


@part
def _finish(s: Call, side: int) -> None:
    arm, weight, goal = limb_at(s, s.stage.table, side), _input(s, side, WEIGHT), three(s.work, _room(s, side) + GOAL)
    # An arm at rest goes where the other one takes the trunk, so one that has hardly set out must too.
    borne, others = model_position(s, arm.tip), _input(s, 1 - side, WEIGHT)
    goal = v.plus(goal, v.times(v.minus(borne, goal), others * (1 - eased(weight / 0.9))))
    limbs.bend_to(s, arm, goal)
    limbs.clear_trunk(s, arm, model_position(s, _joint(s, _HIPS)), _chest(s), weight)
    miss = v.length(v.minus(model_position(s, arm.tip), goal))
    turned, point = weight * _input(s, side, TURNED), _input(s, side, POINT)
    if turned > 0:
        wanted = v.from_degrees(vector(s, side * ARM_INPUTS + ROTATION))
        in_world = _settings_at(s, s.stage.settings).in_world
        limbs.turn_hand(s, arm, v.product(v.inverse(heading_of(s)), wanted) if in_world else wanted, turned)
    if point > 0:
        aside = limbs.aim_finger(s, arm, _target(s, side), weight * weight * point)
        miss += (aside * (weight == 1) - miss) * point
        for digit in range(5):
            shape = s.stage.table + arm.pointing + 6
            fingers.shape_digit(s, shape + digit * fingers.DIGIT, (1.0, 1.0, 1.0), eased(1.3 * weight) * point)
    set_curve(s, 2 * side, miss)
    set_curve(s, 2 * side + 1, max(curve(s, 2 * side + 1), weight))


@part
def _footing(s: Call, side: int) -> tuple[v.Vector, v.Quaternion, v.Quaternion, float]:
    """A leg's ankle, the rotations of its thigh and its foot, and how long it may get."""
    leg = limb_at(s, s.stage.table, 2 + side)
    ankle = model_position(s, leg.tip)
    span = max(v.length(v.minus(ankle, model_position(s, leg.upper))), 0.998 * limbs.length_of(s, leg))
    return ankle, model_rotation(s, leg.upper), model_rotation(s, leg.tip), span


def reach(s: Call) -> None:
    settings, body = _settings_at(s, s.stage.settings), body_of(s)
    size, hips = settings.leg_length, model_position(s, _joint(s, _HIPS))
    feet = _footing(s, 0), _footing(s, 1)
    ankles, spans = (feet[0][0], feet[1][0]), (feet[0][3], feet[1][3])
    _, height, ahead = v.times(v.minus(hips, v.times(v.plus(ankles[0], ankles[1]), 0.5)), 1 / size)
    chest = _chest(s)
    # Someone sits if their hips are low and behind their feet, and lies if their trunk is far from upright.
    seated = eased((0.85 - height) / 0.15) * eased((-ahead - 0.15) / 0.15)
    trunk = eased((v.unit(v.minus(chest, hips), v.UP)[1] - 0.3) / 0.3)
    walking = eased((math.hypot(body.velocity_x, body.velocity_z) / size - _STILL) / (_WALKING - _STILL))
    legs = trunk * (1 - walking) * number(s, LEGS) * settings.legs / 2
    lowest = hips[1] - max(height - _LOWEST, 0.0) * size

    for side in range(2):
        _look_up(s, side, seated)
    _blend_in(s, trunk, legs)
    for attempt in range(_LEANS + 1):
        if legs > 0:
            _settle(s, ankles, spans, lowest)
        leant = False
        for side in range(2 if attempt < _LEANS else 0):
            leant |= _lean(s, side, chest, trunk, legs, seated, 1.0 if attempt < 2 else 0.0)
        if not leant:
            break
    sunk = max(chest[1] - _chest(s)[1], 0.0) / size * (1 + 0.6 * seated) * legs
    for side in range(2):
        if legs > 0:
            ankle, thigh, foot, _ = feet[side]
            limbs.replant(s, limb_at(s, s.stage.table, 2 + side), ankle, thigh, foot, sunk)
        if _input(s, side, WEIGHT) > 0:
            _finish(s, side)
