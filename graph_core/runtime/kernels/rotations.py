"""Quaternions as (x, y, z, w) tuples: of lanes, for a block of joints at once, or of numbers, for one joint."""

from typing import Any

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.jit import inline
from graph_core.runtime.kernels.lanes import Lanes, copysign, load, splat, sqrt, store
from graph_core.runtime.records import BLOCK, LANES, ROTATION

Quaternion = tuple[Any, Any, Any, Any]

_X, _Y, _Z, _W = ((ROTATION + axis) * LANES for axis in range(4))


@inline
def load_rotations(poses: Floats, block: int) -> Quaternion:
    """`block` is the offset of a block of joints."""
    return load(poses, block + _X), load(poses, block + _Y), load(poses, block + _Z), load(poses, block + _W)


@inline
def store_rotations(poses: Floats, block: int, q: Quaternion) -> None:
    store(poses, block + _X, q[0])
    store(poses, block + _Y, q[1])
    store(poses, block + _Z, q[2])
    store(poses, block + _W, q[3])


@inline
def rotation_of(poses: Floats, pose: int, joint: int) -> Quaternion:
    at = pose + joint // LANES * BLOCK + joint % LANES
    return poses[at + _X], poses[at + _Y], poses[at + _Z], poses[at + _W]


@inline
def set_rotation(poses: Floats, pose: int, joint: int, q: Quaternion) -> None:
    at = pose + joint // LANES * BLOCK + joint % LANES
    poses[at + _X], poses[at + _Y], poses[at + _Z], poses[at + _W] = q


@inline
def dot(a: Quaternion, b: Quaternion) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@inline
def scaled(q: Quaternion, by: Any) -> Quaternion:
    return q[0] * by, q[1] * by, q[2] * by, q[3] * by


@inline
def plus(a: Quaternion, b: Quaternion, by: Any) -> Quaternion:
    """a + b * by"""
    return a[0] + b[0] * by, a[1] + b[1] * by, a[2] + b[2] * by, a[3] + b[3] * by


@inline
def product(a: Quaternion, b: Quaternion) -> Quaternion:
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@inline
def inverse(q: Quaternion) -> Quaternion:
    zero = q[3] - q[3]
    return zero - q[0], zero - q[1], zero - q[2], q[3]


@inline
def identity() -> Quaternion:
    return splat(0.0), splat(0.0), splat(0.0), splat(1.0)


@inline
def normalised(q: Quaternion) -> Quaternion:
    # The tiny term keeps a sum that has cancelled out from becoming NaN.
    w = q[3] + splat(1e-18)
    whole = (q[0], q[1], q[2], w)
    return scaled(whole, splat(1.0) / sqrt(dot(whole, whole)))


@inline
def mixed(a: Quaternion, b: Quaternion, weight: Lanes) -> Quaternion:
    """From `a` toward `b`, the short way round."""
    return normalised(plus(scaled(a, splat(1.0) - weight), b, weight * copysign(splat(1.0), dot(a, b))))
