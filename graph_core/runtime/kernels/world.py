"""From local poses to world space. Joints are placed in float32 around the character, whose own place is float64."""

import math

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime.kernels.angles import sine_and_cosine
from graph_core.runtime.kernels.blending import SCALES, TRANSLATIONS, load_vectors
from graph_core.runtime.kernels.jit import inline, kernel, part
from graph_core.runtime.kernels.lanes import (
    Lanes,
    load4,
    load16,
    multiply_add,
    shuffler,
    splat,
    splat16,
    store,
    store_moved,
)
from graph_core.runtime.kernels.memory import Tick, body_of, integer_at, plan_of
from graph_core.runtime.kernels.rotations import load_rotations, product, rotation_of
from graph_core.runtime.records import BLOCK, LANES, MATRIX

# The scratch holds three rows of one block's local matrices, then the character's own matrix, then each joint's.
# A matrix is one vector of 16, row by row.
_ROWS = 4 * LANES
_CHARACTER = 3 * _ROWS
_JOINTS = _CHARACTER + MATRIX

_joined = shuffler(range(2 * LANES))
_first_joints, _last_joints = (shuffler([at + n // 4 + n % 4 * LANES for n in range(MATRIX)]) for at in (0, 4))
_in_every_row = shuffler([n % 4 for n in range(MATRIX)])
_column_x, _column_y, _column_z = (shuffler([n // 4 * 4 + column for n in range(MATRIX)]) for column in range(3))
_with_origin = shuffler([n + MATRIX * (n % 4 == 3) for n in range(MATRIX)])
_origin = shuffler([3, 7, 11])


@kernel
def place_joints(program: Floats, rows: Floats, poses: Floats, scratches: Floats, chosen: Indices, out: Floats) -> None:
    """Fill the chosen rows of `out`, (N, J, 3), with world positions."""
    for row in chosen:
        place(Tick(program, rows[row], program), poses[row], scratches[0], out[row])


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
        place(t, poses[row], scratch, matrices)
        body = body_of(t)
        for joint in range(plan_of(t).joints):
            matrix = matrices[joint]
            for item in range(MATRIX):
                matrix[item] = scratch[_JOINTS + joint * MATRIX + item]
            matrix[3], matrix[7], matrix[11] = matrix[3] + body.x, matrix[7] + body.y, matrix[11] + body.z


@part
def place(t: Tick, pose: Floats, scratch: Floats, out: Floats) -> None:
    """Leave each joint's matrix in the scratch, and its world position in the first 3 J items of `out`."""
    plan, body, zero = plan_of(t), body_of(t), splat16(0.0)
    position, joints, parents = (body.x, body.y, body.z), plan.joints, plan.parents
    sine, cosine = sine_and_cosine(body.heading)
    store(scratch, _CHARACTER, zero)
    scratch[_CHARACTER], scratch[_CHARACTER + 2], scratch[_CHARACTER + 5] = cosine, sine, 1.0
    scratch[_CHARACTER + 8], scratch[_CHARACTER + 10], scratch[_CHARACTER + 15] = -sine, cosine, 1.0

    for first in range(0, joints, LANES):
        _local_rows(pose, first // LANES * BLOCK, scratch)
        for number in range(min(LANES, joints - first)):
            joint = first + number
            # A root's -1 gives the character's.
            above = load16(scratch, _JOINTS + integer_at(t, parents, joint).value * MATRIX)
            matrix = multiply_add(_column_x(above, above), _row(scratch, 0, number), _with_origin(zero, above))
            matrix = multiply_add(_column_y(above, above), _row(scratch, 1, number), matrix)
            matrix = multiply_add(_column_z(above, above), _row(scratch, 2, number), matrix)
            store(scratch, _JOINTS + joint * MATRIX, matrix)
            store_moved(out, 3 * joint, _origin(matrix, matrix), position)


@inline
def _local_rows(pose: Floats, block: int, scratch: Floats) -> None:
    x, y, z, w = load_rotations(pose, block)
    tx, ty, tz = load_vectors(pose, block + TRANSLATIONS)
    sx, sy, sz = load_vectors(pose, block + SCALES)
    one, two, less = splat(1.0), splat(2.0), splat(-2.0)
    x2, y2, z2, minus_x2, minus_y2, minus_z2 = x * two, y * two, z * two, x * less, y * less, z * less
    xy, xz, yz, past_z = x * y2, x * z2, y * z2, multiply_add(z, minus_z2, one)
    a, b, c = multiply_add(y, minus_y2, past_z), multiply_add(w, minus_z2, xy), multiply_add(w, y2, xz)
    _store_rows(scratch, 0, a * sx, b * sy, c * sz, tx)
    a, b, c = multiply_add(w, z2, xy), multiply_add(x, minus_x2, past_z), multiply_add(w, minus_x2, yz)
    _store_rows(scratch, _ROWS, a * sx, b * sy, c * sz, ty)
    a, b, c = multiply_add(w, minus_y2, xz), multiply_add(w, x2, yz), multiply_add(y, minus_y2, one)
    _store_rows(scratch, 2 * _ROWS, a * sx, b * sy, multiply_add(x, minus_x2, c) * sz, tz)


@inline
def _store_rows(scratch: Floats, at: int, a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> None:
    """Four items of eight joints, as eight rows of four."""
    left, right = _joined(a, b), _joined(c, d)
    store(scratch, at, _first_joints(left, right))
    store(scratch, at + MATRIX, _last_joints(left, right))


@inline
def _row(scratch: Floats, row: int, number: int) -> Lanes:
    items = load4(scratch, row * _ROWS + 4 * number)
    return _in_every_row(items, items)
