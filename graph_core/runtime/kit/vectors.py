"""Vectors and unit quaternions as tuples of float64. Angles are radians, and nothing here can give NaN."""

import math

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.rotations import inverse, product

__all__ = ["inverse", "product"]

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

ORIGIN, LEFT, UP, FORWARD = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
IDENTITY = 0.0, 0.0, 0.0, 1.0
TINY = 1e-9


@inline
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def times(v: Vector, by: float) -> Vector:
    return v[0] * by, v[1] * by, v[2] * by


@inline
def stretched(v: Vector, by: Vector) -> Vector:
    return v[0] * by[0], v[1] * by[1], v[2] * by[2]


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def length(v: Vector) -> float:
    return math.sqrt(dot(v, v))


@inline
def unit(v: Vector, otherwise: Vector) -> Vector:
    size = length(v)
    return times(v, 1 / size) if size > TINY else otherwise


@inline
def across(v: Vector, axis: Vector) -> Vector:
    """The part of `v` that is square to the unit `axis`."""
    return minus(v, times(axis, dot(v, axis)))


@inline
def any_across(axis: Vector) -> Vector:
    return unit(across(LEFT if abs(axis[0]) < 0.9 else UP, axis), UP)


@inline
def rotate(q: Quaternion, v: Vector) -> Vector:
    axis = q[0], q[1], q[2]
    twice = times(cross(axis, v), 2.0)
    return plus(plus(v, times(twice, q[3])), cross(axis, twice))


@inline
def normalised(q: Quaternion) -> Quaternion:
    size = math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
    if size <= TINY:
        return IDENTITY
    by = 1 / size
    return q[0] * by, q[1] * by, q[2] * by, q[3] * by


@inline
def about(axis: Vector, angle: float) -> Quaternion:
    x, y, z = times(axis, math.sin(angle / 2))
    return x, y, z, math.cos(angle / 2)


@inline
def arc(a: Vector, b: Vector) -> Quaternion:
    """The shortest turn from the direction of `a` to that of `b`; none if either has no length."""
    size = math.sqrt(dot(a, a) * dot(b, b))
    if size <= TINY * TINY:
        return IDENTITY
    w = 1 + dot(a, b) / size
    x, y, z = times(cross(a, b), 1 / size) if w > 1e-14 else any_across(unit(a, UP))
    return normalised((x, y, z, w))


@part
def from_rotation_vector(v: Vector) -> Quaternion:
    return about(unit(v, UP), length(v))


@part
def rotation_vector(q: Quaternion) -> Vector:
    """The axis times the angle, the short way round."""
    axis = q[0], q[1], q[2]
    return times(unit(axis, ORIGIN), math.copysign(2 * math.atan2(length(axis), abs(q[3])), q[3]))


@inline
def part_of(q: Quaternion, share: float) -> Quaternion:
    return from_rotation_vector(times(rotation_vector(q), share))


@part
def from_degrees(angles: Vector) -> Quaternion:
    """Pitch about X, heading about Y and roll about Z. Roll is applied first, and heading last."""
    x, y, z = times(angles, math.pi / 180)
    return product(about(UP, y), product(about(LEFT, x), about(FORWARD, z)))


@inline
def follow(value: float, velocity: float, goal: float, half_life: float, dt: float) -> tuple[float, float]:
    """A critically damped spring's value and velocity `dt` later. From rest it covers half the way in `half_life`."""
    if half_life <= TINY:
        return goal, 0.0
    rate, gap = 1.6783469900166605 / half_life, value - goal
    push, kept = velocity + gap * rate, math.exp(-rate * dt)
    return goal + (gap + push * dt) * kept, (velocity - push * rate * dt) * kept
