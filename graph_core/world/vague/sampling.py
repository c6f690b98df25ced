"""Places that have been fitted to things, and the cells at which they are sampled."""

import functools
import math
from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from graph_core.errors import KinetreeError
from graph_core.world.vague.syntax import Phrase
from graph_core.world.vague.things import DEPTH, FAR_AT, HEADING, KIND, SHORTEST_SIDE, WIDTH, Floats, Kind, X, Z

CELL = 0.1  # metres
SILENT = 0.001  # a membership or a truth under this is nothing
MOST_CELLS = 20_000  # for a target; cells double in size until they are this few
MOST_GRID_CELLS = 250_000  # for a heatmap

Point = tuple[float, float]
Window = tuple[float, float, float, float]  # least x, least z, greatest x, greatest z

_UNBOUNDED = np.empty((0, 6))


@functools.cache
def kernels() -> ModuleType:
    """Importing them loads numba, which parsing and checking have no need of."""
    from graph_core.world.vague import kernels

    return kernels


class Zone(NamedTuple):
    """An ellipse on the ground, with its semi-axes across and along a heading, in radians."""

    x: float
    z: float
    heading: float
    across: float
    along: float

    def frame(self) -> tuple[float, ...]:
        sin, cos = math.sin(self.heading), math.cos(self.heading)
        return self.x, self.z, cos / self.across, -sin / self.across, sin / self.along, cos / self.along

    def window(self) -> Window:
        sin, cos = math.sin(self.heading), math.cos(self.heading)
        x, z = math.hypot(self.across * cos, self.along * sin), math.hypot(self.across * sin, self.along * cos)
        return self.x - x, self.z - z, self.x + x, self.z + z

    def cells(self, cell: float) -> float:
        """No more cells than this have their centres in it."""
        return (math.pi * self.across * self.along / cell + 4 * max(self.across, self.along)) / cell + 2


class Location:
    """A place with a thing in each of its slots, scaled by a truth."""

    def __init__(self, place: Phrase, shapes: Floats, truth: float, bounded: bool) -> None:
        self.place, self.shapes, self.truth = place, shapes, truth
        supports = [[self._zone(slot, 1) for slot in support] for support in place.supports]
        # Where it is worth sampling. A support lies within the bounds, so a place that has one needs no bounding.
        self.zones = min(supports, key=lambda zones: _count(zones, CELL)) if supports else self._bounds()
        self._mask = _frames(self.zones) if bounded and not supports else _UNBOUNDED

    def compose(self, xs: Floats, zs: Floats, values: Floats) -> None:
        stack = np.empty((self.place.depth, kernels().CHUNK))
        kernels().compose(self.place.code, self.shapes, self._mask, self.truth, xs, zs, stack, values)

    def _bounds(self) -> list[Zone]:
        zones = [self._zone(slot, 2 if self.place.distant else 1) for slot in self.place.references]
        for pair in self.place.pairs:
            (ax, az), (bx, bz) = (self.shapes[slot, X : Z + 1].tolist() for slot in pair)
            radius = max(math.hypot(bx - ax, bz - az) / 2, CELL)
            zones.append(Zone((ax + bx) / 2, (az + bz) / 2, 0.0, radius, radius))
        return zones

    def _zone(self, slot: int, scale: float) -> Zone:
        shape = self.shapes[slot].tolist()
        sides = (1.0, 1.0) if shape[KIND] == Kind.CHARACTER else (shape[WIDTH], shape[DEPTH])
        across, along = (max(side, SHORTEST_SIDE) * shape[FAR_AT] * scale for side in sides)
        return Zone(shape[X], shape[Z], math.radians(shape[HEADING]), across, along)


class Grid(NamedTuple):
    values: Floats  # (rows, columns): z rises with the row and x with the column
    origin: Point  # the corner of values[0, 0] that has the least x and z
    cell: float  # metres
    centroid: Point | None

    @property
    def window(self) -> Window:
        (x, z), (rows, columns) = self.origin, self.values.shape
        return x, z, x + columns * self.cell, z + rows * self.cell


def composed_at(locations: Sequence[Location], xs: Floats, zs: Floats) -> Floats:
    values = np.zeros(len(xs))
    for location in locations:
        location.compose(xs, zs, values)
    return values


def ground_points(points: ArrayLike) -> tuple[Floats, Floats]:
    try:
        array = np.asarray(points, float)
    except (TypeError, ValueError, OverflowError):
        array = np.full(1, np.nan)
    if (array.size and (array.ndim > 2 or array.shape[-1:] != (2,))) or not np.isfinite(array).all():
        raise KinetreeError("points must be a list of (x, z), in finite numbers")
    xs, zs = array.reshape(-1, 2).T
    return xs.copy(), zs.copy()


def cells_in(zones: Sequence[Zone], cell: float) -> tuple[Floats, Floats]:
    """The centres of the cells in any of the zones. Their number goes by area, so a long thin wall costs little."""
    zones = list(dict.fromkeys(zones))
    while MOST_CELLS + 3 * len(zones) < (count := _count(zones, cell)) < math.inf:
        cell *= 2
    xs, zs = np.empty((2, int(count) if count < math.inf else 0))
    found = kernels().list_cells(_frames(zones), cell, xs, zs) if len(xs) else 0
    return xs[:found], zs[:found]


def cells_over(window: Window, cell: float) -> tuple[Floats, Floats, Grid]:
    """The centres of the world-aligned cells that cover a window, and an empty grid of them."""
    if not (math.isfinite(sum(window)) and window[0] <= window[2] and window[1] <= window[3] and cell > 0):
        raise KinetreeError("a window is (least x, least z, greatest x, greatest z), and a cell is larger than 0")
    while True:
        west, south = (math.floor(edge / cell + 1e-6) for edge in window[:2])
        east, north = (math.ceil(edge / cell - 1e-6) for edge in window[2:])
        rows, columns = max(north - south, 1), max(east - west, 1)
        if rows * columns <= MOST_GRID_CELLS:
            break
        cell *= 2
    xs, zs = np.meshgrid((np.arange(columns) + 0.5 + west) * cell, (np.arange(rows) + 0.5 + south) * cell)
    return xs.ravel(), zs.ravel(), Grid(np.zeros((rows, columns)), (west * cell, south * cell), cell, None)


def grid_of(locations: Sequence[Location], window: Window | None, cell: float) -> Grid:
    """With no window, the one that holds the locations' zones."""
    if window is None:
        corners = np.array([zone.window() for location in locations for zone in location.zones] or [(0, 0, 0, 0)])
        window = (*corners[:, :2].min(axis=0).tolist(), *corners[:, 2:].max(axis=0).tolist())
    xs, zs, grid = cells_over(window, cell)
    values = composed_at(locations, xs, zs)
    x, z, peak = kernels().weigh(xs, zs, values)
    return grid._replace(values=values.reshape(grid.values.shape), centroid=(x, z) if peak >= SILENT else None)


def _count(zones: Sequence[Zone], cell: float) -> float:
    return sum(zone.cells(cell) for zone in zones)


def _frames(zones: Sequence[Zone]) -> Floats:
    return np.array([zone.frame() for zone in zones])
