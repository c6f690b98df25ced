"""The geometry of blend spaces: the cells among which a point looks for its weights."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from graph_core.document.problems import FieldError
from graph_core.motion.arrays import Floats
from graph_core.runtime import records

Place = tuple[float, ...]

_FLAT = 1e-7  # points thinner than this, relative to their extent, lie on one line or plane
_MOST_SIMPLICES = 40_000
_SAME_WAY = math.radians(20)


@dataclass(frozen=True, eq=False)
class Geometry:
    corners: Floats  # (n, 3)
    owners: tuple[int, ...]  # the point that each corner stands for
    simplices: tuple[tuple[int, ...], ...]  # of corners

    @functools.cached_property
    def cells(self) -> list[tuple[bytes, int]]:
        """The simplices, then the faces, edges and corners of their hull: each one's packed corners, and how many."""
        sides: dict[tuple[int, ...], int] = {}
        for simplex in self.simplices:
            for side in itertools.combinations(simplex, len(simplex) - 1):
                sides[side] = sides.get(side, 0) + 1
        hull = [side for side, count in sides.items() if count == 1]
        parts = {part for side in hull for size in range(len(side)) for part in itertools.combinations(side, size + 1)}
        return [self._cell(cell) for cell in (*self.simplices, *sorted(parts, key=lambda part: (-len(part), part)))]

    def _cell(self, cell: tuple[int, ...]) -> tuple[bytes, int]:
        corners = self.corners[list(cell)]
        slopes = np.linalg.pinv((corners[1:] - corners[0]).T).reshape(-1, 3)
        slopes = np.vstack([-slopes.sum(axis=0), slopes])
        levels = np.eye(len(cell))[0] - slopes @ corners[0]
        rows = np.column_stack([corners, slopes, levels]).tolist()
        packed = (records.Corner(self.owners[corner], *row).pack() for corner, row in zip(cell, rows, strict=True))
        return b"".join(packed), len(cell)


@functools.lru_cache(maxsize=256)
def free_geometry(places: tuple[Place, ...]) -> Geometry:
    return _triangulate(places, tuple(range(len(places))))


@functools.lru_cache(maxsize=256)
def polar_geometry(places: tuple[Place, ...]) -> tuple[Geometry, list[int]]:
    """Places around (0, 0), unrolled to (direction in radians, distance over the greatest); and the innermost.

    Each direction's innermost and outermost points are repeated at distances 0 and 1, so that the hull is a band.
    """
    polar = [(math.atan2(x, y), math.hypot(x, y)) for x, y in places]
    reach = max(distance for _, distance in polar)
    corners: dict[Place, int] = {}
    innermost = []
    for point, (angle, distance) in enumerate(polar):
        same_way = [far for other, far in polar if abs(math.remainder(other - angle, math.tau)) < _SAME_WAY]
        angle = round(angle % math.tau, 9) % round(math.tau, 9)
        corners[angle, distance / reach] = point
        if distance == max(same_way) and distance < reach * (1 - 1e-6):
            corners[angle, 1.0] = point
        if distance == min(same_way):
            corners[angle, 0.0] = point
            innermost.append(point)
    laps = [(angle + lap * math.tau, distance) for lap in (-2, -1, 0, 1) for angle, distance in corners]
    return _triangulate(tuple(laps), tuple(corners.values()) * 4, len(corners)), innermost


def _triangulate(places: tuple[Place, ...], owners: tuple[int, ...], period: int | None = None) -> Geometry:
    """Delaunay's simplices, in as many dimensions as the places span."""
    corners = np.zeros((len(places), 3))
    corners[:, : len(places[0])] = places
    centred = corners - corners.mean(axis=0)
    _, spreads, axes = np.linalg.svd(centred, full_matrices=False)
    flat = centred @ axes[spreads > _FLAT * spreads[0]].T
    flat /= np.abs(flat).max(initial=0) or 1
    if flat.shape[1] + 1 == len(places) or flat.shape[1] == 0:
        simplices = [list(range(flat.shape[1] + 1))]
    elif flat.shape[1] == 1:
        simplices = [list(pair) for pair in itertools.pairwise(np.argsort(flat[:, 0]).tolist())]
    else:
        from scipy.spatial import ConvexHull  # a third of a second that graphs without a blend space need not wait

        # The underside of the places lifted onto a paraboloid. On a grid, where Delaunay has ties, scipy's own
        # leaves flat tetrahedra and faces that don't match, so the heights are nudged to break the ties.
        nudges = np.resize(np.random.default_rng(0).random(period or len(places)), len(places))
        heights = np.square(flat).sum(axis=1) + 1e-10 * nudges
        lid = [*np.zeros(flat.shape[1]), 2 * heights.max() + 1]
        hull = ConvexHull(np.vstack([np.column_stack([flat, heights]), lid]), qhull_options="Qt Q12")
        if len(hull.simplices) > _MOST_SIMPLICES:
            raise FieldError("points", f"they make over {_MOST_SIMPLICES} cells, as points along a curve do; use fewer")
        simplices = [
            simplex
            for simplex, plane in zip(hull.simplices.tolist(), hull.equations, strict=True)
            if plane[-2] < 0 and len(places) not in simplex and _has_volume(flat[simplex])
        ]
    return Geometry(corners, owners, tuple(sorted(tuple(sorted(simplex)) for simplex in simplices)))


def _has_volume(corners: Floats) -> bool:
    spreads = np.linalg.svd(corners[1:] - corners[0], compute_uv=False)
    return bool(spreads[-1] > 1e-11 * spreads[0])
