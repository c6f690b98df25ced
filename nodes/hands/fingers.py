"""A hand's shapes as a table, and the kernels that put fingers in them."""

import math

import numpy as np

from graph_core.behaviour.grasps.shapes import Shape, spans
from graph_core.behaviour.grasps.solids import BOX, CYLINDER
from graph_core.motion.arrays import Floats
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, inline, part
from graph_core.runtime.kit.joints import rotation, set_rotation

# The numbers of one bone, of one digit, and of a whole shape.
JOINT, SPAN, RADIUS, OPEN, CLOSING, BEFORE, AFTER, BONE = 0, 1, 2, 3, 6, 9, 13, 17
BASE, DIGIT = 3 * BONE, 3 * BONE + 3
SHAPE = 5 * DIGIT


def shape_numbers(shape: Shape) -> Floats:
    """(SHAPE,)"""
    hand = shape.hand
    bones = [np.dstack([hand.joints, spans(hand), hand.girths]), shape.open, shape.closed - shape.open]
    digits = np.concatenate([*bones, hand.before, hand.after], axis=-1).reshape(5, -1)
    return np.column_stack([digits, hand.bases]).ravel()


@inline
def three(numbers: Floats, at: int) -> v.Vector:
    return numbers[at], numbers[at + 1], numbers[at + 2]


@inline
def four(numbers: Floats, at: int) -> v.Quaternion:
    return numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]


@part
def toward(start: v.Quaternion, end: v.Quaternion, share: float) -> v.Quaternion:
    return v.product(start, v.part_of(v.product(v.inverse(start), end), share))


@part
def bone_turn(s: Call, bone: int, closing: float) -> v.Quaternion:
    return v.from_rotation_vector(
        v.plus(three(s.program, bone + OPEN), v.times(three(s.program, bone + CLOSING), closing))
    )


@part
def shape_digit(s: Call, digit: int, closings: v.Vector, share: float) -> None:
    """Take a digit a `share` of the way from its pose to the one in which each bone has closed that far."""
    for index in range(3):
        bone = digit + index * BONE
        joint = int(s.program[bone + JOINT])
        if joint >= 0:
            turn = v.product(bone_turn(s, bone, closings[index]), four(s.program, bone + AFTER))
            set_rotation(s, joint, toward(rotation(s, joint), v.product(four(s.program, bone + BEFORE), turn), share))


@part
def distance(kind: int, half: v.Vector, point: v.Vector) -> float:
    """As `solids.distances`."""
    x, y, z = abs(point[0]), abs(point[1]), abs(point[2])
    if kind == BOX:
        x, y, z = x - half[0], y - half[1], z - half[2]
    else:
        scaled = x / half[0] + v.TINY, 0.0 if kind == CYLINDER else y / half[1], z / half[2]
        level = v.length(scaled)
        x = level * (level - 1) / v.length((scaled[0] / half[0], scaled[1] / half[1], scaled[2] / half[2]))
        y, z = y - half[1] if kind == CYLINDER else -math.inf, -math.inf
    return v.length((max(x, 0.0), max(y, 0.0), max(z, 0.0))) + min(max(x, y, z), 0.0)
