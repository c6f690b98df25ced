"""From local poses to world space. Joints are placed in float32 around the character, whose own place is float64."""

import math

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime.kernels.blending import SCALES, TRANSLATIONS, load_vectors, store_vectors
from graph_core.runtime.kernels.jit import inline, kernel
from graph_core.runtime.kernels.lanes import item4, lane, load4, splat, store
from graph_core.runtime.kernels.memory import Tick, body_of, integer_at, plan_of
from graph_core.runtime.kernels.rotations import load_rotations, product, rotation_of
from graph_core.runtime.records import BLOCK, LANES, MATRIX

# The scratch holds one block's local axes, then the character's own matrix, then each joint's, by columns of four.
_AXES = 0
_CHARACTER = 9 * LANES
_JOINTS = _CHARACTER + MATRIX


@kernel
def place_joints(program: Floats, rows: Floats, poses: Floats, scratches: Floats, chosen: Indices, out: Floats) -> None:
    """Fill the chosen rows of `out`, (N, J, 3), with world positions."""
    for row in chosen:
        _place(Tick(program, rows[row], program), poses[row], scratches[0], out[row])


@kernel
def turn_joints(program: Floats, rows: Floats, poses: Floats, scratches: Floats, chosen: Indices, out: Floats) -> None:
    """Fill the chosen rows of `out`, (N, J, 4), with world rotations."""
    for row in chosen:
        t, turns = Tick(program, rows[row], program), out[row]
        plan, half = plan_of(t), body_of(t).heading / 2
        heading = 0.0, math.sin(half), 0.0, math.cos(half)
        for joint in range(plan.joints):
            parent = integer_at(t, plan.parents, joint).value
            above = heading if parent < 0 else (turns[parent, 0], turns[parent, 1], turns[parent, 2], turns[parent, 3])
            x, y, z, w = product(above, rotation_of(poses[row], 0, joint))
            scale = 1 / math.sqrt(x * x + y * y + z * z + w * w)
            turns[joint, 0], turns[joint, 1], turns[joint, 2], turns[joint, 3] = (
                x * scale,
                y * scale,
                z * scale,
                w * scale,
            )


@kernel
def frame_joints(program: Floats, rows: Floats, poses: Floats, scratches: Floats, chosen: Indices, out: Floats) -> None:
    """Fill the chosen rows of `out`, (N, J, 16), with world matrices, row by row."""
    scratch = scratches[0]
    for row in chosen:
        t, matrices = Tick(program, rows[row], program), out[row]
        _place(t, poses[row], scratch, matrices)
        for joint in range(plan_of(t).joints):
            matrix = matrices[joint]
            matrix[3], matrix[7], matrix[11], matrix[15] = matrix[0], matrix[1], matrix[2], 1.0
            for column in range(3):
                for line in range(4):
                    matrix[line * 4 + column] = scratch[_JOINTS + joint * MATRIX + column * 4 + line]


@inline
def _place(t: Tick, pose: Floats, scratch: Floats, out: Floats) -> None:
    """Leave each joint's matrix in the scratch, and its world position in the first three columns of `out`."""
    plan, body = plan_of(t), body_of(t)
    x, y, z, joints, parents = body.x, body.y, body.z, plan.joints, plan.parents
    sine, cosine = math.sin(body.heading), math.cos(body.heading)
    store(scratch, _CHARACTER, splat(0.0))
    store(scratch, _CHARACTER + LANES, splat(0.0))
    scratch[_CHARACTER], scratch[_CHARACTER + 2], scratch[_CHARACTER + 5] = cosine, -sine, 1.0
    scratch[_CHARACTER + 8], scratch[_CHARACTER + 10] = sine, cosine

    for first in range(0, joints, LANES):
        block = first // LANES * BLOCK
        _local_axes(pose, block, scratch)
        for number in range(min(LANES, joints - first)):
            joint = first + number
            above = _JOINTS + integer_at(t, parents, joint).value * MATRIX  # a root's -1 gives the character's
            a, b, c = load4(scratch, above), load4(scratch, above + 4), load4(scratch, above + 8)
            here, at = _JOINTS + joint * MATRIX, block + TRANSLATIONS + number
            origin = load4(scratch, above + 12) + (
                a * item4(pose, at) + b * item4(pose, at + LANES) + c * item4(pose, at + 2 * LANES)
            )
            for column in range(3):
                at = _AXES + column * 3 * LANES + number
                axis = a * item4(scratch, at) + b * item4(scratch, at + LANES) + c * item4(scratch, at + 2 * LANES)
                store(scratch, here + column * 4, axis)
            store(scratch, here + 12, origin)
            out[joint, 0], out[joint, 1], out[joint, 2] = x + lane(origin, 0), y + lane(origin, 1), z + lane(origin, 2)


@inline
def _local_axes(pose: Floats, block: int, scratch: Floats) -> None:
    x, y, z, w = load_rotations(pose, block)
    sx, sy, sz = load_vectors(pose, block + SCALES)
    one, x2, y2, z2 = splat(1.0), x + x, y + y, z + z
    xx, yy, zz, xy, xz, yz, wx, wy, wz = x * x2, y * y2, z * z2, x * y2, x * z2, y * z2, w * x2, w * y2, w * z2
    store_vectors(scratch, _AXES, ((one - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx))
    store_vectors(scratch, _AXES + 3 * LANES, ((xy - wz) * sy, (one - xx - zz) * sy, (yz + wx) * sy))
    store_vectors(scratch, _AXES + 6 * LANES, ((xz + wy) * sz, (yz - wx) * sz, (one - xx - yy) * sz))
