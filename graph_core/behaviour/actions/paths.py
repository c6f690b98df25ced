"""The paths that wrists and objects take: eased, or recorded and fitted to new ends."""

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats
from graph_core.motion.easing import least_jerk

ARC = 0.08  # metres by which a placed object is lifted

_SHORTEST_CHORD = 0.01
_STEEPEST = 0.05  # the sine of a chord's angle from the vertical, under which its frame would swing wildly
_UP = np.array([0.0, 1.0, 0.0])


def ease(share: float) -> float:
    """From 0 to 1 with the least jerk."""
    return float(least_jerk(share))


def retarget(points: ArrayLike, start: ArrayLike, end: ArrayLike) -> Floats:
    """(n, 3) a path of the same shape between new ends. Its (n, 3) `points` are evenly spaced in time."""
    path, start, end = (np.asarray(each, float) for each in (points, start, end))
    old, new = _frame(path[-1] - path[0]), _frame(end - start)
    if old is None or new is None:
        shares = np.linspace(0, 1, len(path))[:, None]
        return path + (1 - shares) * (start - path[0]) + shares * (end - path[-1])
    scale = np.linalg.norm(end - start) / np.linalg.norm(path[-1] - path[0])
    return start + scale * (path - path[0]) @ old.T @ new


def point_on(path: Floats, share: float) -> Floats:
    """(3,) where an (n, 3) path is after that share of its time, on a smooth curve through its points."""
    place = min(max(share, 0.0), 1.0) * (len(path) - 1)
    index = min(int(place), len(path) - 2)
    u, a, b = place - index, path[index], path[index + 1]
    # It starts and ends at rest.
    leaving = (b - path[index - 1]) / 2 if index else 0.0
    arriving = (path[index + 2] - a) / 2 if index + 2 < len(path) else 0.0
    return a + u * u * (3 - 2 * u) * (b - a) + u * (1 - u) ** 2 * leaving - u * u * (1 - u) * arriving


def _frame(chord: Floats) -> Floats | None:
    """(3, 3) rows: along the chord, to its side, and up. None for one that is short or vertical."""
    if (length := np.linalg.norm(chord)) < _SHORTEST_CHORD:
        return None
    side = np.cross(_UP, along := chord / length)
    if (sine := np.linalg.norm(side)) < _STEEPEST:
        return None
    return np.array([along, side / sine, np.cross(along, side / sine)])
