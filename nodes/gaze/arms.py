"""The arms under a turning trunk: those that hang go on hanging, and those that are held keep it within reach."""

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, part
from graph_core.runtime.kit.easing import eased

_TRAILING = 0.5  # how much of the shoulder's travel the hand makes
_OUTWARD = 0.25  # and how much of it away from the side, which keeps the fingers clear of the thigh
_RAISED, _HANGING = 0.7, 0.9  # how far the hand is below the shoulder, in arm lengths
_SHRUG = 0.05  # arm lengths that a collarbone can add to the reach

Arm = tuple[int, int, int]  # its upper arm, lower arm and hand; all NONE where there is none
Held = tuple[v.Vector, v.Vector, float]  # the shoulder and the hand in model space, and how much the arm hangs


@part
def held(s: Call, arm: Arm) -> Held:
    shoulder, hand, span = tether(s, arm)
    drop = (shoulder[1] - hand[1]) * (1 + _SHRUG) / (span + v.TINY)
    return shoulder, hand, eased((drop - _RAISED) / (_HANGING - _RAISED))


@part
def let_hang(s: Call, arm: Arm, before: Held, other: Held) -> None:
    """`other` is the other arm, as it was `before`."""
    if before[2] > 0:
        shoulder = joints.model_position(s, arm[0])
        travel, outward = v.minus(shoulder, before[0]), v.unit(v.minus(before[0], other[0]), v.ORIGIN)
        goal = v.plus(before[1], v.plus(v.times(travel, _TRAILING), v.times(outward, _OUTWARD * v.length(travel))))
        swing = v.arc(v.minus(joints.model_position(s, arm[2]), shoulder), v.minus(goal, shoulder))
        joints.turn_in_model_space(s, arm[0], v.part_of(swing, before[2]))


@part
def tether(s: Call, arm: Arm) -> tuple[v.Vector, v.Vector, float]:
    """The shoulder and the hand in model space, and how far apart they can be."""
    shoulder, elbow = joints.model_position(s, arm[0]), joints.model_position(s, arm[1])
    hand = joints.model_position(s, arm[2])
    return shoulder, hand, (v.length(v.minus(elbow, shoulder)) + v.length(v.minus(hand, elbow))) * (1 + _SHRUG)
