"""Where the floor is under a captured body. A capture system's is seldom quite level, or quite at y = 0."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from graph_core.motion.arrays import Flags, Floats, unit
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.roles import SIDES, Roles

_STRIDE = 0.4  # seconds to either side, in which a flat foot is at its lowest
_UNDER_THE_BODY = np.cos(np.radians(20))
# Leg lengths.
_LOWEST = 0.008
_HIGHEST_ANKLE = 0.45
_UNEVEN = 0.02
_STEEPEST = np.tan(np.radians(2))


def flat_feet(clip: Clip, roles: Roles, places: Floats) -> Flags:
    """(F, 2) when the body stands on each foot, with the heel down. `places` (F, J, 3) are the clip's."""
    if any(f"{side}_foot" not in roles for side in SIDES):
        return np.zeros((len(places), 2), dtype=bool)
    hips, ankles = (places[:, [roles[f"{side}_{part}"] for side in SIDES]] for part in ("upper_leg", "foot"))
    size, heights = np.linalg.norm(hips - ankles, axis=-1).max(), ankles[..., 1]
    reach = min(round(_STRIDE / clip.frame_time), len(places))
    around = sliding_window_view(np.pad(heights, ((reach, reach), (0, 0)), "edge"), 2 * reach + 1, axis=0)
    lowest = heights < np.minimum(around.min(axis=-1) + _LOWEST * size, _HIGHEST_ANKLE * size)
    lowest &= heights < around.min(axis=(1, 2))[:, None] + 3 * _UNEVEN * size
    return lowest & (unit(hips - ankles)[..., 1] > _UNDER_THE_BODY)


def flat_ankle_heights(clip: Clip, roles: Roles, places: Floats, leg_length: float) -> Floats | None:
    """(F,) how high the ankle of a flat foot would be under the body; None unless the feet show one level floor."""
    flat = flat_feet(clip, roles, places)
    if not flat.any():
        return None
    ankles = places[:, [roles[f"{side}_foot"] for side in SIDES]][flat]
    middle = ankles.mean(axis=0)
    ground, heights = (ankles - middle)[:, ::2], ankles[:, 1] - middle[1]
    # Feet that are near each other tell nothing of a slope.
    slope = np.linalg.solve(ground.T @ ground + len(ground) * (leg_length / 3) ** 2 * np.eye(2), ground.T @ heights)
    if np.hypot(*slope) > _STEEPEST or np.std(heights - ground @ slope) > _UNEVEN * leg_length:
        return None
    return middle[1] + (places[:, roles["hips"]] - middle)[:, ::2] @ slope
