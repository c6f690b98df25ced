"""Figures that say how good a motion looks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats

_PLANTED = 0.02  # metres


def foot_skate(positions: Floats, frame_time: float, feet: Sequence[int], standing_heights: ArrayLike) -> float:
    """Mean horizontal speed, in cm/s, of the slowest planted joint, over the frames that have one; NaN if none has.

    `positions` is (F, J, 3) in world space and metres, and `feet` lists the ankles and toes. One is planted while it is
    no more than 2 cm above its height when standing. Its speed in a frame is that of its move to the next.
    """
    points = positions[:, list(feet)]
    speeds = np.linalg.norm(np.diff(points[..., ::2], axis=0), axis=-1) / frame_time
    planted = points[:-1, :, 1] <= np.asarray(standing_heights) + _PLANTED
    slowest = np.where(planted, speeds, np.inf).min(axis=1, initial=np.inf)[planted.any(axis=1)]
    return float(100 * slowest.mean()) if len(slowest) else float("nan")
