"""Quaternion arithmetic on (..., 4) arrays in x, y, z, w order, broadcast over the leading axes."""

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats, frozen, unit

IDENTITY = frozen(np.array([0.0, 0.0, 0.0, 1.0]))


def _components(rotation: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    return rotation[..., 0], rotation[..., 1], rotation[..., 2], rotation[..., 3]


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation that does `b`, then `a`."""
    ax, ay, az, aw = _components(a)
    bx, by, bz, bw = _components(b)
    return np.stack(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ],
        axis=-1,
    )


def inverse(rotation: Floats) -> Floats:
    return rotation * np.array([-1.0, -1.0, -1.0, 1.0])


def rotate(rotation: Floats, vectors: Floats) -> Floats:
    """Turn (..., 3) vectors."""
    twice = 2 * np.cross(rotation[..., :3], vectors)
    return vectors + rotation[..., 3:] * twice + np.cross(rotation[..., :3], twice)


def about_y(radians: ArrayLike) -> Floats:
    """Turns about the up axis, positive from +Z toward +X."""
    half = np.asarray(radians, dtype=float) / 2
    zero = np.zeros_like(half)
    return np.stack([zero, np.sin(half), zero, np.cos(half)], axis=-1)


def slerp(a: Floats, b: Floats, fraction: Floats) -> Floats:
    """Go the short way from `a` to `b` at a steady rate. `fraction` is (..., 1)."""
    cosine = np.sum(a * b, axis=-1, keepdims=True)
    angle = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    # sinc keeps both weights finite where the two rotations coincide.
    mixed = (1 - fraction) * np.sinc((1 - fraction) * angle) * a
    mixed = mixed + np.copysign(fraction * np.sinc(fraction * angle), cosine) * b
    return mixed / np.linalg.norm(mixed, axis=-1, keepdims=True)


def matrices(rotation: Floats) -> Floats:
    """(..., 3, 3) matrices that act on column vectors."""
    x, y, z, w = _components(rotation)
    halves = [
        *(0.5 - y * y - z * z, x * y - z * w, x * z + y * w),
        *(x * y + z * w, 0.5 - x * x - z * z, y * z - x * w),
        *(x * z - y * w, y * z + x * w, 0.5 - x * x - y * y),
    ]
    return 2 * np.stack(halves, axis=-1).reshape(*x.shape, 3, 3)


def to_vectors(rotation: Floats) -> Floats:
    """(..., 3) axis times radians, the short way round."""
    rotation = np.where(rotation[..., 3:] < 0, -rotation, rotation)
    half = np.arctan2(np.linalg.norm(rotation[..., :3], axis=-1, keepdims=True), rotation[..., 3:])
    return 2 * rotation[..., :3] / np.sinc(half / np.pi)


def from_vectors(vectors: Floats) -> Floats:
    """Rotations from (..., 3) axis times radians."""
    half = np.linalg.norm(vectors, axis=-1, keepdims=True) / 2
    return np.concatenate([vectors * np.sinc(half / np.pi) / 2, np.cos(half)], axis=-1)


def between(start: Floats, end: Floats) -> Floats:
    """The least turn that takes the direction of `start` to that of `end`; none if either has no length."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    axis, cosine = np.cross(start, end), np.sum(start * end, axis=-1, keepdims=True)
    sideways = np.cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
    axis = np.where(cosine < 1e-12 - 1, sideways, axis)
    return unit(np.concatenate([axis, 1 + cosine], axis=-1))


def nearest(linear: Floats) -> Floats:
    """The rotations nearest to (..., 3, 3) matrices. That of a sum of rotation matrices is their mean."""
    trace = np.trace(linear, axis1=-2, axis2=-1)
    form = np.empty((*trace.shape, 4, 4))
    form[..., :3, :3] = linear + linear.swapaxes(-1, -2) - trace[..., None, None] * np.eye(3)
    form[..., 3, :3] = form[..., :3, 3] = linear[..., [2, 0, 1], [1, 2, 0]] - linear[..., [1, 2, 0], [2, 0, 1]]
    form[..., 3, 3] = trace
    return np.linalg.eigh(form)[1][..., -1]


def angle(a: Floats, b: Floats) -> Floats:
    """Radians from one rotation to the other."""
    return np.linalg.norm(to_vectors(multiply(a, inverse(b))), axis=-1)
