"""Figures that say how good a motion looks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.quaternions import about_y, rotate

_PLANTED = 0.02  # metres
_LEAST_JOLT = 0.02 / 1.75  # of the body's height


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


def second_differences(positions: Floats) -> Floats:
    """(F - 2, J) lengths in metres, from (F, J, 3) positions. Row i is centred on frame i + 1."""
    return np.linalg.norm(np.diff(positions, 2, axis=0), axis=-1)


def pops(positions: Floats, sources: Floats, playing: Flags, height: float) -> Floats:
    """(F - 2, J) each joint's second difference, over the largest that it has in the clips that are playing.

    `positions` is (F, J, 3) metres at 60 Hz, relative to the character: see `in_own_frame`. `sources` is (C, J), the
    largest of `second_differences` in each clip alone, and `playing` is (F, C). A clip counts if it plays in any of the
    three frames. The divisor is at least 2 cm for a body whose `height` is 1.75 m.
    """
    heard = playing[:-2] | playing[1:-1] | playing[2:]
    allowed = np.full((len(heard), positions.shape[1]), _LEAST_JOLT * height)
    for frames, largest in zip(heard.T, sources, strict=True):
        allowed[frames] = np.maximum(allowed[frames], largest)
    return second_differences(positions) / allowed


def in_own_frame(positions: Floats, places: Floats, headings: Floats) -> Floats:
    """(F, J, 3) world `positions` as seen from a character at (F, 3) `places`, with (F,) `headings` in degrees."""
    return rotate(about_y(-np.radians(headings))[:, None], positions - places[:, None])


def penetration(positions: Floats) -> Floats:
    """(F,) how far the lowest joint is under the ground, y = 0, in metres, from (F, J, 3) world positions."""
    return np.maximum(-positions[..., 1].min(axis=-1), 0)
