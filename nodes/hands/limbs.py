"""The records of the example reach, and the IK with which it finishes an arm and keeps a foot in place."""

import math

from graph_core.runtime.kit import limbs
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, part, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, model_rotation, set_model_rotation, turn_in_model_space
from graph_core.runtime.records import InProgram

from .fingers import four, three, toward

_EASY_TWIST = 1.25  # radians of the forearm toward palm down, past which the elbow rises to help
_TUCKED, _RAISED = -0.25, 1.2  # radians that the elbow may swing in and out for the wrist's sake
_WIDEST_AIM = 1.3  # radians that the wrist bends to point
_SPLAY = 0.5  # radians that a knee turns out to make way, for each leg length that the chest sinks
_GIRTH = 1.2  # how far an elbow keeps from the spine, in the shoulders' own distance from it


class Limb(InProgram):
    upper: int
    middle: int
    tip: int
    hinge_x: float
    hinge_y: float
    hinge_z: float
    outward: float  # the sign of x on its side
    # From here on, for an arm: where these are, from the start of the table.
    standing: int = 0  # its banks of examples
    seated: int = 0
    axes: int = 0  # what turns the rotations of its three joints into frames like the hand's
    pointing: int = 0  # the index finger's knuckle and direction in the hand frame, then the hand's shape


limb_at = view(Limb)


@part
def bend_to(s: Call, limb: Limb, goal: v.Vector) -> None:
    limbs.reach(
        s, limb.upper, limb.middle, limb.tip, (limb.hinge_x, limb.hinge_y, limb.hinge_z), goal, goal, False, 0.0
    )


@part
def turn_to(s: Call, joint: int, turn: v.Quaternion) -> None:
    set_model_rotation(s, joint, turn)


@part
def length_of(s: Call, limb: Limb) -> float:
    middle = model_position(s, limb.middle)
    return v.length(v.minus(middle, model_position(s, limb.upper))) + v.length(
        v.minus(model_position(s, limb.tip), middle)
    )


@part
def replant(s: Call, leg: Limb, ankle: v.Vector, thigh: v.Quaternion, foot: v.Quaternion, sunk: float) -> None:
    """Put a foot back as it was. `thigh` is how that lay before the hips moved, which keeps the knee over the toes."""
    turn_to(s, leg.upper, v.product(v.about(v.UP, leg.outward * _SPLAY * sunk), thigh))
    bend_to(s, leg, ankle)
    turn_to(s, leg.tip, foot)


@part
def clear_trunk(s: Call, arm: Limb, hips: v.Vector, chest: v.Vector, share: float) -> None:
    """Swing the elbow out of a trunk that runs from the `hips` to the `chest`, between the shoulders."""
    shoulder, spine = model_position(s, arm.upper), v.unit(v.minus(chest, hips), v.UP)
    line = v.unit(v.minus(model_position(s, arm.tip), shoulder), v.FORWARD)
    girth = _GIRTH * v.length(v.minus(shoulder, chest)) + v.TINY
    for _ in range(3):
        elbow = v.minus(model_position(s, arm.middle), chest)
        depth = max(1 - v.length(v.across(elbow, spine)) / girth, 0.0) * eased(-2 * v.dot(elbow, spine) / girth)
        turn_in_model_space(s, arm.upper, v.about(line, arm.outward * min(1.5 * depth, 0.35) * share))


@part
def _frame(s: Call, arm: Limb, bone: int) -> v.Quaternion:
    joint = arm.upper if bone == 0 else arm.middle if bone == 1 else arm.tip
    return v.product(model_rotation(s, joint), four(s.program, s.stage.table + arm.axes + 4 * bone))


@part
def _twist(start: v.Quaternion, end: v.Quaternion) -> float:
    """Radians about the bone from one frame to the next, within half a turn."""
    _, _, z, w = v.product(v.inverse(start), end)
    return 2 * math.atan2(z * math.copysign(1.0, w), abs(w))


@part
def _whole_twist(s: Call, arm: Limb, hand: v.Quaternion) -> tuple[float, float]:
    """From the elbow to a `hand` frame, and how much of that the forearm's joint has now."""
    forearm = _frame(s, arm, 1)
    own = _twist(_frame(s, arm, 0), forearm)
    return _twist(v.product(forearm, v.about(v.FORWARD, -own)), hand), own


@part
def turn_hand(s: Call, arm: Limb, wanted: v.Quaternion, share: float) -> None:
    """Bring the hand frame a `share` of the way to `wanted`, with the elbow and the forearm doing their part."""
    hand = toward(_frame(s, arm, 2), wanted, share)
    shoulder, elbow, wrist = model_position(s, arm.upper), model_position(s, arm.middle), model_position(s, arm.tip)
    line = v.unit(v.minus(wrist, shoulder), v.FORWARD)
    # The elbow swings toward where the wrist would be straight, and rises when the palm is turned past facing down.
    spoke = v.across(v.unit(v.minus(elbow, wrist), v.ORIGIN), line)
    straightening = v.dot(v.cross(v.rotate(hand, v.FORWARD), spoke), line) / (v.length(spoke) + 0.3)
    twist = -arm.outward * _whole_twist(s, arm, hand)[0]
    helping = 0.7 * max(-twist - _EASY_TWIST, 0.0) * eased((math.pi - abs(twist)) / 0.7)
    swing = clamp(arm.outward * straightening + helping, _TUCKED, _RAISED)
    turn_in_model_space(s, arm.upper, v.about(line, arm.outward * swing * share))

    twist, own = _whole_twist(s, arm, hand)
    # The forearm takes half. Near half a turn, which could be either way round, it gives its part up rather than flip.
    change = (twist / 2 * eased((math.pi - abs(twist)) / 0.7) - own) * share
    turn_in_model_space(s, arm.middle, v.about(v.unit(v.minus(wrist, model_position(s, arm.middle)), line), change))
    turn_to(s, arm.tip, v.product(hand, v.inverse(four(s.program, s.stage.table + arm.axes + 8))))


@part
def pointing_wrist(s: Call, arm: Limb, target: v.Vector, size: float) -> v.Vector:
    """Where the wrist goes to point: toward the target but short of it, with the elbow a little bent."""
    shoulder = model_position(s, arm.upper)
    line = v.minus(target, shoulder)
    x, y, z = v.unit(line, v.FORWARD)
    behind, across = max(-z, 0.0), max(-x * arm.outward, 0.0)
    way = v.unit((x + arm.outward * 1.2 * behind, y - 0.1, z + 0.5 * behind + 0.45 * across * across), v.FORWARD)
    finger = v.length(three(s.program, s.stage.table + arm.pointing))
    return v.plus(shoulder, v.times(way, clamp(v.length(line) - 2.6 * finger, 0.45 * size, 0.93 * size)))


@part
def aim_finger(s: Call, arm: Limb, target: v.Vector, share: float) -> float:
    """Turn the hand until the index finger's line passes through the target. Gives the metres by which it misses."""
    at, hand = s.stage.table + arm.pointing, _frame(s, arm, 2)
    knuckle, along = v.rotate(hand, three(s.program, at)), v.rotate(hand, three(s.program, at + 3))
    line, ahead = v.minus(target, model_position(s, arm.tip)), v.dot(knuckle, along)
    beyond = math.sqrt(max(v.dot(line, line) - v.dot(knuckle, knuckle) + ahead * ahead, 0.0)) - ahead
    point = v.plus(knuckle, v.times(along, max(beyond, 0.0)))
    aim = v.rotation_vector(v.arc(point, line))
    turn = v.from_rotation_vector(v.times(aim, share * _WIDEST_AIM / max(v.length(aim), _WIDEST_AIM)))
    turn_in_model_space(s, arm.tip, turn)
    return v.length(v.minus(v.rotate(turn, point), line))
