"""Boxes, cylinders and spheres in the way of a hand, and distances to them."""

import math
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.hands.frames import Frame
from graph_core.motion import quaternions
from graph_core.motion.arrays import Flags, Floats
from graph_core.runtime.kernels.jit import part, standalone

_CENTRE, _HALF, _ROUND = 3, 4, 5  # the rows of a solid, after its axes
_CYLINDER, _SPHERE = 1, 2
_UPRIGHT = 0.99
_HAIR = 1e-12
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
        flat = np.array(points.reshape(-1, 3), float, order="C")
        found = np.empty((len(flat), len(self.names)))
        _measure(flat, self.table, found)
        return found.reshape(*points.shape[:-1], len(self.names))

    @property
    def table(self) -> Floats:
        """(n, 6, 3) as `distance` takes them."""
        table = np.empty((len(self.names), 6, 3))
        table[:, :3], table[:, _CENTRE], table[:, _HALF] = (
            quaternions.matrices(self.rotations),
            self.centres,
            self.halves,
        )
        table[:, _ROUND] = (_CYLINDER * (self.shapes == "cylinder") + _SPHERE * (self.shapes == "sphere"))[:, None]
        return table

    def level_distances(self, points: Floats) -> Floats:
        """(m, n) from (m, 3) points to each outline, as seen from above. What is tipped counts as an upright box."""
        axes = quaternions.matrices(self.rotations)
        upright = np.abs(axes[:, 1, 1]) > _UPRIGHT
        halves = np.where(upright[:, None], self.halves, self.extents)[:, ::2]
        axes = np.where(upright[:, None, None], axes, np.eye(3))[:, ::2, ::2]
        local = np.einsum("mni,nij->mnj", (points[:, None] - self.centres)[..., ::2], axes)
        rounding = (upright & np.isin(self.shapes, ["cylinder", "sphere"])) * halves.min(axis=1)
        beyond = np.abs(local) - halves + rounding[:, None]
        return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0) - rounding

    def crossed(self, starts: Floats, end: Floats) -> Flags:
        """(m,) whether the lines from (m, 3) points to one more go through any of their boxes."""
        axes = quaternions.matrices(self.rotations)
        last = np.einsum("ni,nij->nj", end - self.centres, axes)
        lines = np.einsum("mi,nij->mnj", starts - end, axes)
        lines[lines == 0] = _HAIR
        low, high = (-self.halves - last) / lines, (self.halves - last) / lines
        enters, leaves = np.minimum(low, high).max(axis=-1), np.maximum(low, high).min(axis=-1)
        return ((enters < leaves) & (enters > 0) & (enters < 1)).any(axis=1)

    def skin(self) -> Floats:
        """(m, 3) points spread over all their surfaces."""
        points = [_UNIT_SKINS.get(shape, _BOX) * half for shape, half in zip(self.shapes, self.halves, strict=True)]
        placed = (Frame(*pose).points(each) for *pose, each in zip(self.centres, self.rotations, points, strict=True))
        return np.concatenate([np.zeros((0, 3)), *placed])


@part
def distance(solid: Floats, x: float, y: float, z: float) -> float:
    """From a point to one row of a table. It is too small where a round side is oval."""
    x, y, z = x - solid[_CENTRE, 0], y - solid[_CENTRE, 1], z - solid[_CENTRE, 2]
    u = abs(x * solid[0, 0] + y * solid[1, 0] + z * solid[2, 0])
    v = abs(x * solid[0, 1] + y * solid[1, 1] + z * solid[2, 1])
    w = abs(x * solid[0, 2] + y * solid[1, 2] + z * solid[2, 2])
    wide, high, deep = solid[_HALF, 0], solid[_HALF, 1], solid[_HALF, 2]
    if solid[_ROUND, 0] == _SPHERE:
        return (math.sqrt((u / wide) ** 2 + (v / high) ** 2 + (w / deep) ** 2) - 1) * min(wide, high, deep)
    if solid[_ROUND, 0] == _CYLINDER:
        u, w = (math.sqrt((u / wide) ** 2 + (w / deep) ** 2) - 1) * min(wide, deep), -math.inf
    else:
        u, w = u - wide, w - deep
    v -= high
    return math.sqrt(max(u, 0.0) ** 2 + max(v, 0.0) ** 2 + max(w, 0.0) ** 2) + min(max(u, v, w), 0.0)


@standalone
def _measure(points: Floats, table: Floats, found: Floats) -> None:
    for index in range(len(table)):
        solid = table[index]
        for point in range(len(points)):
            found[point, index] = distance(solid, points[point, 0], points[point, 1], points[point, 2])
