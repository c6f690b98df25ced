"""Any ground as triangles: a square of it around a point, in which each step has a sharp edge and an upright face."""

import itertools
import math

import numpy as np

from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.motion.ground import Ground
from graph_core.runtime.surroundings import Surroundings

_CELLS = 112  # along a side
_STRAY = 10  # cells that the middle of the picture may move before another square is made
_HALVINGS = 7
_LOPSIDED = 0.8  # the share of an edge's rise that one half must have, for the search for a step to go on
_LOWEST_STEP = 0.04  # over a cell's side
_STEEP = 2.0  # rise over run, from which it is a step
_RING = list(range(12))
_TURNS = np.arange(96)
_DISC = np.sqrt((_TURNS[:, None] + 0.5) / len(_TURNS)) * np.stack([np.cos(2.4 * _TURNS), np.sin(2.4 * _TURNS)], axis=1)


def mean_height(ground: Ground, point: Floats, radius: float) -> float:
    """Within `radius` of a (3,) point. It rises evenly along a flight of stairs."""
    return float(Surroundings(ground).heights(point[::2] + radius * _DISC).mean())


class Terrain:
    """`vertices` are (V, 6): a point relative to `origin`, and its normal. `triangles` face the air."""

    def __init__(self, ground: Ground, middle: Floats, reach: float) -> None:
        """It can be seen for about `reach` metres around the (3,) point `middle`, or further."""
        self.ground, self.spacing = ground, _spacing(reach)
        self.origin: Floats = np.round(middle / self.spacing) * self.spacing * [1, 0, 1]
        self.radius = (_CELLS / 2 - _STRAY - 1) * self.spacing  # what is sure to be covered, while it `serves`
        self._surroundings = Surroundings(ground)
        line = (np.arange(_CELLS + 1) - _CELLS // 2) * self.spacing
        grid = self._lifted(np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2))
        numbers = np.arange(len(grid)).reshape(len(line), len(line))
        cells = np.stack([numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]], -1).reshape(-1, 4)
        points, tops, walls = self._cut(grid, cells)

        normals = np.repeat(_normals(points[tops]), 3, axis=0)
        smooth = np.stack([np.bincount(tops.ravel(), each, len(points)) for each in normals.T], axis=1)
        upright = np.hstack([points[walls].reshape(-1, 3), np.repeat(unit(_normals(points[walls])), 3, axis=0)])
        self.vertices: Floats = np.concatenate([np.hstack([points, unit(smooth + np.array([0, 1e-12, 0]))]), upright])
        self.triangles: Indices = np.concatenate([tops, len(points) + np.arange(walls.size).reshape(-1, 3)])
        sides = points[walls[::2, :2]], points[walls[1::2, 1:]]
        upper = [np.where(side[:, :1, 1] > side[:, 1:, 1], side[:, 0], side[:, 1]) for side in sides]
        self.brinks: Floats = np.stack(upper, axis=1)  # (n, 2, 3) the upper edges of the steps
        self._firsts = self.vertices[self.triangles[:, 0], :3]

    def serves(self, ground: Ground, middle: Floats, reach: float) -> bool:
        near = np.abs(middle - self.origin)[::2].max() <= _STRAY * self.spacing
        return ground is self.ground and _spacing(reach) == self.spacing and bool(near)

    def across(self, point: Floats, axes: Floats, radius: float) -> Floats:
        """(3n, 3) corners, in the world, of the triangles within `radius` of `point` along both of (2, 3) `axes`."""
        aside = np.abs(self._firsts @ axes.T - (point - self.origin) @ axes.T) < radius + self.spacing
        return self.vertices[self.triangles[aside[:, 0] & aside[:, 1]].ravel(), :3] + self.origin

    def _lifted(self, places: Floats) -> Floats:
        heights = self._surroundings.heights(places + self.origin[::2])
        return np.column_stack([places[:, 0], heights, places[:, 1]])

    def _cut(self, grid: Floats, cells: Indices) -> tuple[Floats, Indices, Indices]:
        """Points, and triangles of the tops and of the steps' faces. A cell is cut where a step crosses it."""
        following = np.roll(cells, -1, axis=1)
        edges, before, after = self._steps(grid, cells.ravel(), following.ravel())
        # Round each cell: a corner, then the two sides of the step on the edge that follows it, or else its two ends.
        rings = np.stack([cells, cells, following], axis=-1).reshape(-1, 3)
        rings[edges, 1:] = len(grid) + np.arange(2 * len(edges)).reshape(2, -1).T
        stepped = (rings[:, 1] >= len(grid)).reshape(-1, 4)
        rings, count = rings.reshape(-1, 12), stepped.sum(axis=1)
        tops, walls = [cells[count == 0][:, _fan([0, 1, 2, 3])], rings[count % 2 + count // 4 > 0][:, _fan(_RING)]], []
        for first, second in itertools.combinations(range(4), 2):
            cut = rings[(count == 2) & stepped[:, first] & stepped[:, second]]
            a, b = 3 * first, 3 * second
            tops.append(cut[:, _fan([a + 2, *range(a + 3, b + 1, 3), b + 1])])
            tops.append(cut[:, _fan([b + 2, *range(b + 3, 12, 3), *range(0, a + 1, 3), a + 1])])
            walls.append(cut[:, _fan([a + 1, a + 2, b + 1, b + 2])])
        top, wall = (np.concatenate([part.reshape(-1, 3) for part in parts]) for parts in (tops, walls))
        return np.concatenate([grid, before, after]), top, wall

    def _steps(self, grid: Floats, starts: Indices, ends: Indices) -> tuple[Indices, Floats, Floats]:
        """The edges that have a step on them, found by halving, and the points just before and after each."""
        edges = np.flatnonzero(np.abs(grid[ends, 1] - grid[starts, 1]) > _LOWEST_STEP * self.spacing)
        before, after, sought = grid[starts[edges]], grid[ends[edges]], np.arange(len(edges))
        for _ in range(_HALVINGS):
            if not len(sought):
                break
            first, last = before.take(sought, axis=0), after.take(sought, axis=0)
            middle = self._lifted((first + last)[:, ::2] / 2)
            share = (middle[:, 1] - first[:, 1]) / (last[:, 1] - first[:, 1])
            early, late = share > _LOPSIDED, share < 1 - _LOPSIDED
            after[sought[early]], before[sought[late]] = middle[early], middle[late]
            sought = sought[early | late]
        x, rise, z = np.abs(after - before).T
        steep = (rise > _STEEP * (x + z)) & (x + z < 0.9 * self.spacing)
        return edges[steep], before[steep], after[steep]


def _spacing(reach: float) -> float:
    return 2.0 ** math.ceil(math.log2(reach / (_CELLS / 2)))


def _fan(ring: list[int]) -> list[tuple[int, int, int]]:
    return [(ring[0], *pair) for pair in itertools.pairwise(ring[1:])]


def _normals(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
