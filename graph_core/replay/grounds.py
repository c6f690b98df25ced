"""A ground in a replay file. A function can't be saved, so its answers are."""

from contextlib import suppress

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import FURTHEST, Ground, HeightField
from graph_core.motion.terrains import PREVIEW_GROUNDS
from graph_core.replay.entries import Array, GroundEntry
from graph_core.runtime.surroundings import Surroundings

_MARGIN = 6.0  # metres around the path, for the picture and for another graph's feet
_FINEST = 0.05  # metres
_MOST_CELLS = 250_000


class Sounded:
    """A ground that keeps every height that it gives."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.heights: dict[tuple[float, float], float] = {}

    def __call__(self, points: Floats) -> Floats:
        heights = Surroundings(self.ground).heights(points)
        self.heights.update(zip(map(tuple, points.tolist()), heights.tolist(), strict=True))
        return heights


class Sampled:
    """The recorded height wherever there is one, and a height field elsewhere."""

    def __init__(self, field: HeightField, samples: Floats) -> None:
        self._field = field
        self._heights: dict[tuple[float, ...], float] = {(x, z): height for x, z, height in samples.tolist()}

    def __call__(self, points: Floats) -> Floats:
        heights = self._field(points)
        pairs = zip(map(tuple, np.reshape(points, (-1, 2)).tolist()), heights.ravel().tolist(), strict=True)
        return np.reshape([self._heights.get(point, height) for point, height in pairs], heights.shape)


def ground_entry(ground: HeightField | Sounded) -> GroundEntry:
    if isinstance(ground, HeightField):
        return GroundEntry(None, Array.of(ground.heights), ground.spacing, tuple(ground.origin.tolist()))
    samples = np.array([(*point, height) for point, height in ground.heights.items()]).reshape(-1, 3)
    points = samples[:, :2] if len(samples) else np.zeros((1, 2))
    low, size = points.min(axis=0) - _MARGIN, np.ptp(points, axis=0) + 2 * _MARGIN
    spacing = max(_FINEST, float(np.sqrt(size.prod() / _MOST_CELLS)), float(size.max()) / _MOST_CELLS)
    grid = np.stack(np.meshgrid(*(low[n] + spacing * np.arange(size[n] // spacing + 2) for n in range(2))), axis=-1)
    around = grid.reshape(-1, 2)
    heights = np.full(len(around), samples[:, 2].mean() if len(samples) else 0.0)
    with suppress(KinetreeError):  # a game's ground may end before the margin does
        heights = Surroundings(ground.ground).heights(around)
    for name, make in PREVIEW_GROUNDS.items():
        if np.array_equal(make()(samples[:, :2]), samples[:, 2]) and np.array_equal(make()(around), heights):
            return GroundEntry(name)
    field = Array.of(heights.reshape(grid.shape[:2]).astype(np.float32))
    return GroundEntry(None, field, spacing, tuple(low.tolist()), Array.of(samples))


def read_ground(entry: GroundEntry) -> Ground:
    if entry.heights is None:
        if entry.name is None or entry.name not in PREVIEW_GROUNDS:
            raise KinetreeError(unknown("ground", entry.name, PREVIEW_GROUNDS))
        return PREVIEW_GROUNDS[entry.name]()
    field = HeightField(entry.heights.read(), entry.spacing, entry.origin)
    if entry.samples is None:
        return field
    samples = entry.samples.read()
    if samples.shape[1:] != (3,) or not (np.abs(samples[:, 2]) <= FURTHEST).all():
        raise KinetreeError("each of its samples should be x, z and a height")
    return Sampled(field, samples)
