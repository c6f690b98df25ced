"""The shapes of a ragdoll's parts: fitted to the skin where there is one, else guessed from the bones."""

from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.motion.asset import Asset

_FEWEST_POINTS = 12
_THINNEST = 0.012  # of the body's size
# A person's radius and half width, over their height.
_TRUNK, _TRUNK_WIDTH = 0.06, 0.03
_RADII = {"neck": 0.03, "head": 0.055, "upper_arm": 0.026, "lower_arm": 0.021, "hand": 0.018}
_RADII |= {"upper_leg": 0.042, "lower_leg": 0.03, "foot": 0.022}


class Capsule(NamedTuple):
    ends: Floats  # (2, 3) metres
    radius: float

    @property
    def volume(self) -> float:
        return np.pi * self.radius**2 * (float(np.linalg.norm(self.ends[1] - self.ends[0])) + 4 / 3 * self.radius)


def skin_points(character: Asset, frames: Floats) -> tuple[Floats, Indices]:
    """(V, 3) in model space for joints at `frames` (J, 4, 4), and (V,) the joint that moves each most."""
    skeleton = character.skeleton
    joints, unbind = character.skin or (np.arange(len(frames)), np.linalg.pinv(skeleton.matrices(skeleton.rest)))
    moves, points, owners = (frames[joints] @ unbind)[:, :3], [np.empty((0, 3))], [np.empty(0, int)]
    for mesh in character.meshes:
        rows = mesh.joints[np.arange(len(mesh.joints)), mesh.weights.argmax(axis=1)]
        points.append(np.einsum("vij,vj->vi", moves[rows, :, :3], mesh.vertices) + moves[rows, :, 3])
        owners.append(joints[rows])
    return np.concatenate(points), np.concatenate(owners)


def around_skin(points: Floats, size: float) -> Capsule | None:
    """Along the longest side of the points' own box."""
    if len(points) < _FEWEST_POINTS:
        return None
    axes = np.linalg.eigh(np.cov(points.T))[1].T
    low, high = np.percentile(points @ axes.T, [1, 99], axis=0)
    halves, middle = (high - low) / 2, (high + low) / 2 @ axes
    *short, long = np.argsort(halves)
    radius = max(float(halves[short].mean()), _THINNEST * size)
    return Capsule(middle + np.outer([-1, 1], axes[long]) * max(halves[long] - radius, radius / 100), radius)


def around_bones(ends: Floats, size: float, role: str) -> Capsule:
    """`ends` (n, 3) are where the bones from its joint lead. A `role` of "" is any bone of any creature."""
    end = ends[np.linalg.norm(ends, axis=1).argmax()] if role else ends.mean(axis=0)
    length, part = float(np.linalg.norm(end)), role.removeprefix("left_").removeprefix("right_")
    if role and part not in _RADII:
        return Capsule(ends.mean(axis=0) / 2 + np.outer([-1, 1], [_TRUNK_WIDTH * size, 0, 0]), _TRUNK * size)
    radius = _RADII[part] * size if role else float(np.clip(length / 5, _THINNEST * size, _TRUNK * size))
    along = (unit(end) if length > 1e-9 else np.array([0, 1.0, 0])) * max(length / 2 - radius / 2, radius / 100)
    return Capsule(end / 2 + np.outer([-1, 1], along), radius)
