"""What the feet tell about a clip: whether it stands, when a leg swings, and how fast the ground passes under it.

`feet` is (F, legs, 2, 3) in metres, as in a Bearing. Lengths are shares of the leg's length, so any size of body works.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from graph_core.motion.arrays import Floats
from graph_core.motion.bearing import Ground, on_ground
from graph_core.motion.easing import smoothstep

# Seconds. A loop up to this long is one cycle, and goes at one velocity.
LONGEST_CYCLE = 3.0
STANDING_RANGE = 0.08
SLOWEST_GAIT = 0.08  # leg lengths a second
_CONTACT_HEIGHT = 0.025
# How far, as a share of the speed, a planted foot's velocity strays from the mean within a stride.
_STRAY = 0.35
# Of the frames with a low foot, the share that must bear the velocity out.
_LEAST_SUPPORT = 0.4
# A body that has no foot down for this many seconds, and lifts none this high meanwhile, is not in a leap. It floats.
_LONGEST_HOP = 1.0
_LEAP = 0.25
# Steps from rest: how much lower a foot is that bears the weight alone, the least way that they go, and the share of
# the ground's passing that must be in that direction.
_LOWER_FOOT = 0.005
_SHORTEST_STEP = 0.25
_ONE_WAY = 0.7
_STEP = 0.3  # seconds to either side, in which some foot is on the ground
# A cut of this many seconds or more has no steady pace if one quarter of it goes this many times as fast as another.
_SHORTEST_CHANGE = 1.5
_CHANGE_OF_PACE = 1.8


def stands(feet: Floats, leg_length: float) -> bool:
    """Whether each foot keeps its heel or its toe in one place."""
    ranges = np.linalg.norm(np.ptp(feet, axis=0), axis=-1)
    return bool(ranges.min(axis=-1).max() < STANDING_RANGE * leg_length)


def swinging(feet: Floats, ground_travel: Ground) -> Floats:
    """(F - 1, legs): how far each foot moves over the ground in each frame, which moves by `ground_travel` (F,)."""
    return np.abs(np.diff(on_ground(feet) + ground_travel[:, None, None], axis=0)).min(axis=-1)


def velocity_on_the_spot(feet: Floats, heading: Floats, frame_time: float, leg_length: float) -> complex:
    """The velocity, in m/s in the character's frame, at which planted feet would stop sliding; 0 if they don't."""
    velocities, heights = _passing(feet, heading, frame_time, leg_length)
    if np.ptp(feet[..., 1], axis=0).max() < _CONTACT_HEIGHT * leg_length:
        return 0j
    # A heel that is lowest in the air, just before it lands, tells against the toes.
    return _steady(velocities, heights, leg_length) or _steady(velocities[:, 1::2], heights[:, 1::2], leg_length)


def _steady(velocities: Ground, heights: Floats, leg_length: float) -> complex:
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


def travel_on_the_spot(feet: Floats, heading: Floats, frame_time: float, leg_length: float) -> Ground | complex:
    """As `velocity_on_the_spot` for a steady gait; (F - 1,) velocities for a start, a stop or a single step."""
    steady = velocity_on_the_spot(feet, heading, frame_time, leg_length)
    closes = np.abs(feet[-1] - feet[0]).max() < _CONTACT_HEIGHT * leg_length
    if steady and (len(feet) - 1) * frame_time <= (LONGEST_CYCLE if closes else _SHORTEST_CHANGE):
        return steady
    borne = _steps(*_passing(feet, heading, frame_time, leg_length), frame_time, leg_length)
    if borne is None:
        return steady
    paces = [abs(part.mean()) for part in np.array_split(borne, min(len(borne), 4))]
    return steady if steady and max(paces) < _CHANGE_OF_PACE * min(paces) else borne


def _steps(velocities: Ground, heights: Floats, frame_time: float, leg_length: float) -> Ground | None:
    """(F - 1,) the body goes as its lowest foot says, and carries on through a leap. None if that takes it nowhere."""
    lowest, reach = heights.min(axis=1), max(round(_STEP / frame_time), 1)
    floor = sliding_window_view(np.pad(lowest, reach, "edge"), 2 * reach + 1).min(axis=1)
    down = np.flatnonzero((lowest < floor + _CONTACT_HEIGHT) & (lowest < _LEAP))
    lifts = heights.reshape(len(heights), -1, 2).min(axis=-1).max(axis=0)
    if lifts.min() < _CONTACT_HEIGHT or len(down) < _LEAST_SUPPORT * len(lowest):
        return None
    weights = np.exp((lowest[:, None] - heights) / _LOWER_FOOT)
    borne = np.sum(weights * velocities, axis=1) / weights.sum(axis=1)
    borne = np.interp(np.arange(len(borne)), down, borne[down])
    # Feet that end as far from their places under the body as it has gone have only changed their stance.
    shift = np.abs(velocities.sum(axis=0)).max()
    least = max(_SHORTEST_STEP * leg_length / frame_time, _ONE_WAY * np.abs(borne).sum(), 3 * shift)
    return borne if abs(borne.sum()) > least else None


def _passing(feet: Floats, heading: Floats, frame_time: float, leg_length: float) -> tuple[Ground, Floats]:
    """(F - 1, 2 legs) for each point: the travel that would hold it still, and how far it is above its usual low."""
    points = feet.reshape(len(feet), -1, 3)
    turned_back = np.exp(-0.5j * (heading[1:] + heading[:-1]))[:, None]
    heights = points[..., 1] - np.percentile(points[..., 1], 10, axis=0)
    return -np.diff(on_ground(points), axis=0) * turned_back / frame_time, (heights[1:] + heights[:-1]) / (
        2 * leg_length
    )


def floats(feet: Floats, frame_time: float, leg_length: float) -> bool:
    """Whether the feet only pedal, as in treading water. The ground must be level."""
    if len(feet) < 2:
        return False
    lowest = _passing(feet, np.zeros(len(feet)), frame_time, leg_length)[1].min(axis=1)
    down = np.flatnonzero(lowest < _CONTACT_HEIGHT)
    longest = np.diff(down, append=down[:1] + len(lowest)).max(initial=0)
    return bool(longest * frame_time > _LONGEST_HOP and lowest.max() < _LEAP)
