"""Reading and changing single joints of a stage's pose. A parent of -1 stands for model space."""

import numpy as np

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import integer_at, plan_of
from graph_core.runtime.kernels.stages import Call
from graph_core.runtime.kit.vectors import (
    IDENTITY,
    ORIGIN,
    TINY,
    Quaternion,
    Vector,
    inverse,
    minus,
    normalised,
    plus,
    product,
    rotate,
    stretched,
)
from graph_core.runtime.records import BLOCK, LANES, ROTATION, SCALE, TRANSLATION

_SHIFT = LANES.bit_length() - 1


@inline
def parent(s: Call, joint: int) -> int:
    return integer_at(s, plan_of(s).parents, joint).value


@inline
def translation(s: Call, joint: int) -> Vector:
    """In its parent's frame, as are `rotation` and `scale`."""
    return _three(s, _first(s, joint, TRANSLATION))


@inline
def rotation(s: Call, joint: int) -> Quaternion:
    at = _first(s, joint, ROTATION)
    x, y, z = _three(s, at)
    return x, y, z, _item(s, at + 3 * LANES)


@inline
def scale(s: Call, joint: int) -> Vector:
    return _three(s, _first(s, joint, SCALE))


@inline
def set_translation(s: Call, joint: int, v: Vector) -> None:
    _set_three(s, _first(s, joint, TRANSLATION), v)


@inline
def set_rotation(s: Call, joint: int, q: Quaternion) -> None:
    at, (x, y, z, w) = _first(s, joint, ROTATION), normalised(q)
    _set_three(s, at, (x, y, z))
    s.poses[at + 3 * LANES] = w


@inline
def set_scale(s: Call, joint: int, v: Vector) -> None:
    _set_three(s, _first(s, joint, SCALE), v)


@inline
def to_parent(s: Call, joint: int, point: Vector) -> Vector:
    """A point of the joint's frame in its parent's."""
    return plus(translation(s, joint), rotate(rotation(s, joint), stretched(point, scale(s, joint))))


@inline
def from_parent(s: Call, joint: int, point: Vector) -> Vector:
    x, y, z = scale(s, joint)
    turned = rotate(inverse(rotation(s, joint)), minus(point, translation(s, joint)))
    return stretched(turned, (_reciprocal(x), _reciprocal(y), _reciprocal(z)))


@part
def to_model_space(s: Call, joint: int, point: Vector) -> Vector:
    while joint >= 0:
        point, joint = to_parent(s, joint, point), parent(s, joint)
    return point


@inline
def from_model_space(s: Call, joint: int, point: Vector) -> Vector:
    if joint >= 0:
        lineages = plan_of(s).lineages
        for place in range(integer_at(s, lineages, joint).value, integer_at(s, lineages, joint + 1).value):
            point = from_parent(s, integer_at(s, lineages, place).value, point)
    return point


@inline
def model_position(s: Call, joint: int) -> Vector:
    return to_model_space(s, joint, ORIGIN)


@part
def model_rotation(s: Call, joint: int) -> Quaternion:
    turned = IDENTITY
    while joint >= 0:
        turned, joint = product(rotation(s, joint), turned), parent(s, joint)
    return turned


@inline
def set_model_position(s: Call, joint: int, point: Vector) -> None:
    set_translation(s, joint, from_model_space(s, parent(s, joint), point))


@inline
def set_model_rotation(s: Call, joint: int, q: Quaternion) -> None:
    set_rotation(s, joint, product(inverse(model_rotation(s, parent(s, joint))), q))


@part
def turn_in_model_space(s: Call, joint: int, turn: Quaternion) -> None:
    """About the joint's own position, carrying what hangs from it."""
    above = model_rotation(s, parent(s, joint))
    set_rotation(s, joint, product(product(inverse(above), product(turn, above)), rotation(s, joint)))


@inline
def _first(s: Call, joint: int, component: int) -> int:
    return s.visit.pose + (joint >> _SHIFT) * BLOCK + (joint & LANES - 1) + component * LANES


@inline
def _item(s: Call, at: int) -> float:
    # An unsigned index saves numba's test for a negative one.
    return np.float64(s.poses[np.uintp(at)])


@inline
def _three(s: Call, at: int) -> Vector:
    return _item(s, at), _item(s, at + LANES), _item(s, at + 2 * LANES)


@inline
def _set_three(s: Call, at: int, v: Vector) -> None:
    s.poses[at], s.poses[at + LANES], s.poses[at + 2 * LANES] = v


@inline
def _reciprocal(size: float) -> float:
    return 1.0 if size == 1 else 1 / size if abs(size) > TINY else 0.0
