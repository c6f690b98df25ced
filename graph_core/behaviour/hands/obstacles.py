"""Boxes, cylinders and spheres in the way of a hand, and distances to them."""

from typing import NamedTuple

import numpy as np

from graph_core.behaviour.grasps import solids
from graph_core.behaviour.hands.frames import Frame
from graph_core.motion import quaternions
from graph_core.motion.arrays import Flags, Floats

_KINDS = {"cylinder": solids.CYLINDER, "sphere": solids.SPHERE}
_UPRIGHT = 0.99
_BOX = np.array([point for point in np.ndindex(3, 3, 3) if point != (1, 1, 1)]) - 1.0
_RING = np.linspace(0, 2 * np.pi, 8, endpoint=False)
_UNIT_SKINS = {
    "sphere": _BOX / np.linalg.norm(_BOX, axis=1, keepdims=True),
    "cylinder": np.array([(np.sin(angle), y, np.cos(angle)) for y in (-1, 1) for angle in _RING]),
}


class Obstacles(NamedTuple):
    """A row for each. A mesh counts as its box."""

    names: np.ndarray  # (n,) text
    shapes: np.ndarray  # (n,) text
    centres: Floats  # (n, 3) metres, world space
    rotations: Floats  # (n, 4)
    halves: Floats  # (n, 3) along their own axes

    @classmethod
    def one(cls, name: str, shape: str, middle: Frame, size: Floats) -> "Obstacles":
        return cls(np.array([name]), np.array([shape]), middle.position[None], middle.rotation[None], size[None] / 2)

    def only(self, chosen: Flags) -> "Obstacles":
        return Obstacles(*(column[chosen] for column in self))

    def without(self, *names: str) -> "Obstacles":
        return self.only(~np.isin(self.names, names))

    def joined(self, other: "Obstacles") -> "Obstacles":
        return Obstacles(*(np.concatenate(pair) for pair in zip(self, other, strict=True)))

    @property
    def extents(self) -> Floats:
        """(n, 3) half the sides of the upright boxes that hold them."""
        return np.einsum("nij,nj->ni", np.abs(quaternions.matrices(self.rotations)), self.halves)

    @property
    def tops(self) -> Floats:
        return self.centres[:, 1] + self.extents[:, 1]

    def around(self, points: Floats, margin: float) -> "Obstacles":
        """Those that may come within `margin` of the box that holds (..., 3) points."""
        points, extents = points.reshape(-1, 3), self.extents + margin
        low, high = points.min(axis=0), points.max(axis=0)
        return self.only(((self.centres + extents >= low) & (self.centres - extents <= high)).all(axis=1))

    def distances(self, points: Floats) -> Floats:
        """(..., n) from (..., 3) points to each surface; negative inside."""
        found = np.empty((*points.shape[:-1], len(self.names)))
        for index, axes in enumerate(quaternions.matrices(self.rotations)):
            kind = _KINDS.get(self.shapes[index], solids.BOX)
            found[..., index] = solids.distances(kind, self.halves[index], (points - self.centres[index]) @ axes)
        return found

    def level_distances(self, points: Floats) -> Floats:
        """(m, n) from (m, 3) points to each outline, as seen from above. What is tipped counts as an upright box."""
        axes = quaternions.matrices(self.rotations)
        upright = np.abs(axes[:, 1, 1]) > _UPRIGHT
        halves = np.where(upright[:, None], self.halves, self.extents)[:, ::2]
        axes = np.where(upright[:, None, None], axes, np.eye(3))[:, ::2, ::2]
        local = np.einsum("mni,nij->mnj", (points[:, None] - self.centres)[..., ::2], axes)
        rounding = (upright & np.isin(self.shapes, list(_KINDS))) * halves.min(axis=1)
        beyond = np.abs(local) - halves + rounding[:, None]
        return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0) - rounding

    def skin(self) -> Floats:
        """(m, 3) points spread over all their surfaces."""
        points = [_UNIT_SKINS.get(shape, _BOX) * half for shape, half in zip(self.shapes, self.halves, strict=True)]
        placed = (Frame(*pose).points(each) for *pose, each in zip(self.centres, self.rotations, points, strict=True))
        return np.concatenate([np.zeros((0, 3)), *placed])
