"""Grounds to try a graph on. Each is level around the origin, and goes up and down without end."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.easing import smoothstep
from graph_core.motion.ground import Ground

_LANDING = 2.0  # metres of level ground at the foot and at the top of each climb


def slope(degrees: float = 20.0, run: float = 6.0) -> Ground:
    """Ramps across Z, each `run` metres long on the map."""
    grade = math.tan(math.radians(degrees))
    return lambda points: grade * _climbed(points, run)


def stairs(rise: float = 0.15, tread: float = 0.35, steps: int = 12) -> Ground:
    """Flights across Z, in metres."""
    return lambda points: rise * np.minimum(np.ceil(_climbed(points, steps * tread) / tread), steps)


def hills() -> Ground:
    """Rolling ground, at up to about 20°."""

    def heights(points: Floats) -> Floats:
        x, z = np.moveaxis(np.asarray(points, float), -1, 0)
        waves = 0.55 * np.sin(0.45 * z + 0.1 * x) + 0.4 * np.sin(0.4 * x - 0.15 * z) + 0.06 * np.sin(1.1 * z + 0.8 * x)
        return waves * smoothstep((np.hypot(x, z) - _LANDING / 2) / 6)

    return heights


def _climbed(points: Floats, run: float) -> Floats:
    """(n,) how far up the nearest climb each of (n, 2) points is, from 0 to `run` metres on the map."""
    half = run + _LANDING
    from_foot = np.abs((np.asarray(points, float)[..., 1] + half) % (2 * half) - half)
    return np.clip(from_foot - _LANDING / 2, 0, run)


PREVIEW_GROUNDS: Mapping[str, Callable[[], Ground]] = {"slope": slope, "stairs": stairs, "hills": hills}
