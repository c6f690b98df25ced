"""What the feet tell about a clip: whether it stands, when a leg swings, and how fast the ground passes under it.

`feet` is (F, legs, 2, 3) in metres, as in a Bearing. Lengths are shares of the leg's length, so any size of body works.
"""

import numpy as np

from graph_core.motion.arrays import Floats, smoothstep
from graph_core.motion.bearing import Ground, on_ground

STANDING_RANGE = 0.08
SLOWEST_GAIT = 0.08  # leg lengths a second
_CONTACT_HEIGHT = 0.025
# How far, as a share of the speed, a planted foot's velocity strays from the mean within a stride.
_STRAY = 0.35
# Of the frames with a low foot, the share that must bear the velocity out.
_LEAST_SUPPORT = 0.4


def stands(feet: Floats, leg_length: float) -> bool:
    """Whether each foot keeps its heel or its toe in one place."""
    ranges = np.linalg.norm(np.ptp(feet, axis=0), axis=-1)
    return bool(ranges.min(axis=-1).max() < STANDING_RANGE * leg_length)


def swinging(feet: Floats, ground_travel: Ground) -> Floats:
    """(F - 1, legs): how far each foot moves over the ground in each frame, which moves by `ground_travel` (F,)."""
    return np.abs(np.diff(on_ground(feet) + ground_travel[:, None, None], axis=0)).min(axis=-1)


def velocity_on_the_spot(feet: Floats, heading: Floats, frame_time: float, leg_length: float) -> complex:
    """The velocity, in m/s in the character's frame, at which planted feet would stop sliding; 0 if they don't."""
    points = feet.reshape(len(feet), -1, 3)
    turned_back = np.exp(-0.5j * (heading[1:] + heading[:-1]))[:, None]
    velocities = -np.diff(on_ground(points), axis=0) * turned_back / frame_time
    heights = points[..., 1] - np.percentile(points[..., 1], 10, axis=0)
    heights = (heights[1:] + heights[:-1]) / (2 * leg_length)
    if np.ptp(points[..., 1], axis=0).max() < _CONTACT_HEIGHT * leg_length:
        return 0j

    # Legs that only swing to and fro are as low going one way as the other, and cancel out here.
    weights = 1 - smoothstep(heights / _CONTACT_HEIGHT)
    rough = complex(np.sum(weights * velocities) / max(weights.sum(), 1e-9))
    if abs(rough) < SLOWEST_GAIT * leg_length:
        return 0j

    # A toe that skims the ground is low too, but goes the wrong way. A heel that lifts creeps forward over the ground,
    # so of the low points that go the right way, the planted one slides back fastest.
    low = heights < _CONTACT_HEIGHT
    candidates, low = velocities[low.any(axis=1)], low[low.any(axis=1)]
    velocity = complex(np.median(candidates[low].real), np.median(candidates[low].imag))
    for _ in range(3):
        agreeing = low & (np.abs(candidates - velocity) < _STRAY * abs(velocity))
        supported = agreeing.any(axis=1)
        if supported.mean() < _LEAST_SUPPORT:
            return 0j
        fastest = np.where(agreeing, (candidates * velocity.conjugate()).real, -np.inf).argmax(axis=1)
        planted = candidates[np.arange(len(candidates)), fastest][supported]
        velocity = complex(np.median(planted.real), np.median(planted.imag))
    return velocity if abs(velocity) >= SLOWEST_GAIT * leg_length else 0j
