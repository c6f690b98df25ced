"""The ground that a character stands on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats, frozen

Ground = Callable[[Floats], Any]  # from (n, 2) points (x, z) to their (n,) heights, in metres

FURTHEST = 1e9  # metres


class HeightField:
    """Heights in metres on a square grid, as `heights[z][x]`, with the first at the ground point `origin`.

    It is bilinear between them, and level beyond its edges. Call it with (n, 2) points (x, z) for their heights.
    """

    def __init__(self, heights: ArrayLike, spacing: float = 1.0, origin: ArrayLike = (0.0, 0.0)) -> None:
        self._heights = frozen(_metres("heights", "rows of numbers, all of one length", heights, (0, 0)))
        self._spacing = float(_metres("spacing", "a number", spacing, ()))
        self._origin = frozen(_metres("origin", "a point (x, z)", origin, (2,)))
        if self._spacing < 1 / FURTHEST:
            raise KinetreeError(f"a height field's spacing must be above 0, not {self._spacing:g}")

    @property
    def heights(self) -> Floats:
        return self._heights

    @property
    def spacing(self) -> float:
        return self._spacing

    @property
    def origin(self) -> Floats:
        return self._origin

    def __call__(self, points: ArrayLike) -> Floats:
        last = np.array(self._heights.shape[::-1]) - 1
        places = np.clip((np.asarray(points, float) - self._origin) / self._spacing, 0, last)
        cells = places.astype(int)
        (x, z), (next_x, next_z) = np.moveaxis(cells, -1, 0), np.moveaxis(np.minimum(cells + 1, last), -1, 0)
        across, along = np.moveaxis(places - cells, -1, 0)
        near, far = (self._heights[row, x] * (1 - across) + self._heights[row, next_x] * across for row in (z, next_z))
        return near * (1 - along) + far * along


def _metres(name: str, wanted: str, value: Any, shape: tuple[int, ...]) -> Floats:
    """A 0 in `shape` stands for any length."""
    try:
        array = np.array(value, float, order="C")
    except (TypeError, ValueError):
        array = np.empty(0)
    if (
        array.ndim != len(shape)
        or not array.size
        or any(n not in (0, m) for n, m in zip(shape, array.shape, strict=True))
    ):
        raise KinetreeError(f"a height field's {name} should be {wanted}, not {value!r:.80}")
    if not (np.abs(array) <= FURTHEST).all():
        raise KinetreeError(f"a height field's {name} must be within {FURTHEST:g} m of zero, and not NaN")
    return array
