"""Finding the stretch of a raw take that loops best."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from graph_core.motion import footing, seams
from graph_core.motion.anatomy import Anatomy, find_anatomy
from graph_core.motion.arrays import Floats
from graph_core.motion.bearing import Bearing, follow, on_ground
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.skeleton import Transforms

# Seconds.
_CYCLE_DURATIONS = (0.2, 4.0)
_SHORTEST_STILL = 1.0
_GOOD_STILL = 2.0
_END_SEARCH = 0.07
# Leg lengths: the least that a foot swings in a step, and the most that the hips shift in a body that stands.
_SHORTEST_SWING = 0.15
_STILL_HIPS = 0.25
# Leg lengths: the root mean square gap between a cycle's ends, beyond which it is no cycle.
_WORST_SEAM = 0.125
# Seconds over which a difference in velocity counts as a gap.
_VELOCITY_WEIGHT = 0.05
_STILL_SAMPLES = 300
# A foot is furthest ahead up to this share of a cycle before it lands.
_LANDING = 0.12
_MADE_TO_LOOP = np.radians(5)  # between any joint's first and last rotation


@dataclass(frozen=True)
class Proposal:
    """Times are seconds of the source clip."""

    start: float
    end: float
    markers: tuple[Moment, ...]
    still: bool


@lru_cache(maxsize=32)
def propose_cut(clip: Clip) -> Proposal | None:
    """The best still stretch of a take that mostly stands, else its best gait cycle."""
    anatomy = find_anatomy(clip)
    if not anatomy.legs or clip.frame_count < 3:
        return None
    bearing = follow(clip.skeleton, anatomy, clip.frames)
    first, last = longest_stand(bearing, anatomy)
    standing = (last - first) * clip.frame_time
    mostly_stands = standing > clip.duration / 2
    if not mostly_stands and (cycle := gait_cycle(clip, anatomy, bearing)):
        return cycle
    return best_still(clip, anatomy, first, last) if mostly_stands or standing >= _SHORTEST_STILL else None


def is_still(clip: Clip, start: float, end: float) -> bool:
    """Whether the body stays where it is from `start` to `end` seconds: it takes no step, and doesn't sit or rise."""
    anatomy = find_anatomy(clip)
    count = int(np.clip(abs(end - start) / clip.frame_time + 2, 2, _STILL_SAMPLES))
    frames = clip.sample(np.linspace(start, end, count))
    if not anatomy.legs:
        positions = clip.skeleton.positions(frames)
        return bool(np.ptp(positions, axis=0).max() <= 0.02 * np.ptp(positions[0], axis=0).max() + 1e-9)
    return still_frames(follow(clip.skeleton, anatomy, frames), anatomy, slice(None)) == count


def still_frames(bearing: Bearing, anatomy: Anatomy, frames: slice) -> int:
    """For how many of `frames` the body stays where it is in the first."""

    def ranges(points: Floats) -> Floats:
        extent = np.maximum.accumulate(points) - np.minimum.accumulate(points)
        return np.linalg.norm(extent, axis=-1) / anatomy.leg_length

    planted = ranges(bearing.feet[frames]).min(axis=-1).max(axis=-1) < footing.STANDING_RANGE
    return int(np.sum(planted & (ranges(bearing.hips[frames]) < _STILL_HIPS)))


def longest_stand(bearing: Bearing, anatomy: Anatomy) -> tuple[int, int]:
    step = -(-len(bearing.hips) // _STILL_SAMPLES)
    starts = range(0, len(bearing.hips), step)
    lengths = [still_frames(bearing, anatomy, slice(start, None, step)) for start in starts]
    first = starts[int(np.argmax(lengths))]
    return first, first + (max(lengths) - 1) * step


def pose_states(clip: Clip, anatomy: Anatomy, frames: np.ndarray) -> Floats:
    """(N, D) pose and velocity at `frames`, wherever the body is and faces. Distances are rms gaps in leg lengths."""
    before = np.clip(frames - 1, 0, clip.frame_count - 3)
    poses = [Transforms(*(track[each] for track in clip.frames)) for each in (frames, before, before + 2)]
    now, earlier, later = (clip.skeleton.positions(pose)[:, anatomy.hips :] for pose in poses)
    turned_back = np.exp(-1j * follow(clip.skeleton, anatomy, poses[0]).heading)[:, None]
    vectors = np.concatenate([now - now[:, :1], (later - earlier) * _VELOCITY_WEIGHT / (2 * clip.frame_time)], axis=1)
    ground = on_ground(vectors) * turned_back
    return np.hstack([ground.real, ground.imag, vectors[..., 1]]) / (anatomy.leg_length * np.sqrt(now.shape[1]))


def best_still(clip: Clip, anatomy: Anatomy, first: int, last: int) -> Proposal:
    """The ends that match best, with the least motion between them."""
    frames = np.unique(np.linspace(first, last, min(last - first + 1, _STILL_SAMPLES // 2)).round().astype(int))
    states, times = pose_states(clip, anatomy, frames), frames * clip.frame_time
    squares = np.sum(states * states, axis=1)
    gaps = np.sqrt(np.maximum(squares[:, None] + squares - 2 * states @ states.T, 0))
    moved = np.concatenate([[0], np.cumsum(np.diagonal(gaps, 1))])
    lengths = times - times[:, None]
    long_enough = lengths >= min(_GOOD_STILL, 0.6 * lengths.max())
    # The small reward for length keeps the whole of a clip that was made to loop.
    costs = (gaps + 0.1 * (moved - moved[:, None]) + 1e-4) / np.where(long_enough, lengths, 1)
    start, end = np.unravel_index(np.argmin(np.where(long_enough, costs, np.inf)), costs.shape)
    return Proposal(float(times[start]), float(times[end]), (), still=True)


def gait_cycle(clip: Clip, anatomy: Anatomy, bearing: Bearing) -> Proposal | None:
    leads = foot_leads(clip, anatomy, bearing)[:, :2]
    whole = _whole_cycle(clip, leads, anatomy)
    if whole and seams.gaps(clip.frames)[anatomy.hips + 1 :].max() < _MADE_TO_LOOP:
        return whole
    ends = pose_states(clip, anatomy, np.array([0, clip.frame_count - 1]))
    closes = np.linalg.norm(ends[1] - ends[0]) < _WORST_SEAM
    return _best_cycle(clip, anatomy, bearing, leads) or (whole if closes else None)


def _whole_cycle(clip: Clip, leads: Floats, anatomy: Anatomy) -> Proposal | None:
    """All of a clip that is one cycle long, wherever in the stride it starts."""
    last = clip.frame_count - 1
    if not _CYCLE_DURATIONS[0] <= clip.duration <= _CYCLE_DURATIONS[1]:
        return None
    laps = (strike_frames(np.tile(lead[:-1], 3), anatomy) for lead in leads.T)
    left, right = ([frame - last for frame in strikes if last <= frame < 2 * last] for strikes in laps)
    if len(left) != 1 or len(right) != 1 or left == right:
        return None
    # A clip that starts as the left foot lands has that strike just before its end.
    early = last - left[0] if left[0] >= (1 - _LANDING) * last else 0
    frames = sorted([((left[0] + early) % last, "left_down"), ((right[0] + early) % last, "right_down")])
    return Proposal(0.0, clip.duration, tuple(Moment(name, at * clip.frame_time) for at, name in frames), still=False)


def _best_cycle(clip: Clip, anatomy: Anatomy, bearing: Bearing, leads: Floats) -> Proposal | None:
    left, right = (strike_frames(lead, anatomy) for lead in leads.T)
    reach = round(_END_SEARCH / clip.frame_time)
    best: tuple[float, int, int, int] | None = None
    for start, strike in pairwise(left):
        between = [frame for frame in right if start < frame < strike]
        if len(between) != 1 or not _CYCLE_DURATIONS[0] <= (strike - start) * clip.frame_time <= _CYCLE_DURATIONS[1]:
            continue
        ends = np.arange(max(strike - reach, between[0] + 1), min(strike + reach + 1, clip.frame_count))
        states = pose_states(clip, anatomy, np.concatenate([[start], ends]))
        gaps = np.linalg.norm(states[1:] - states[0], axis=1)
        # Of two cycles that close equally well, the straighter serves more graphs.
        costs = gaps + 0.2 * np.abs(bearing.heading[ends] - bearing.heading[start])
        choice = int(np.argmin(costs))
        if gaps[choice] < _WORST_SEAM and (best is None or costs[choice] < best[0]):
            best = (costs[choice], start, between[0], int(ends[choice]))
    if best is None:
        return None
    left_down, right_down, end = (frame * clip.frame_time for frame in best[1:])
    return Proposal(left_down, end, (Moment("left_down", left_down), Moment("right_down", right_down)), still=False)


def foot_leads(clip: Clip, anatomy: Anatomy, bearing: Bearing) -> Floats:
    """(F, legs) metres by which each ankle is ahead of the hips, in the direction that the body mostly goes."""
    turned_back = np.exp(-1j * bearing.heading)
    velocity = np.sum(np.diff(on_ground(bearing.hips)) * turned_back[1:]) / clip.duration
    velocity += footing.velocity_on_the_spot(bearing.feet, bearing.heading, clip.frame_time, anatomy.leg_length)
    direction = np.angle(velocity) if abs(velocity) > footing.SLOWEST_GAIT * anatomy.leg_length else 0.0
    ankles = on_ground(bearing.feet[:, :, 0] - bearing.hips[:, None])
    return (ankles * turned_back[:, None] * np.exp(-1j * direction)).real


def strike_frames(leads: Floats, anatomy: Anatomy) -> list[int]:
    """The frames at which a foot is furthest ahead: peaks with a real swing between one and the next."""
    swing = _SHORTEST_SWING * anatomy.leg_length
    values = leads.tolist()
    strikes, peak, trough, rising = [], 0, 0, True
    for frame, value in enumerate(values):
        if rising and value > values[peak]:
            peak = frame
        elif rising and value < values[peak] - swing:
            strikes.append(peak)
            trough, rising = frame, False
        elif not rising and value < values[trough]:
            trough = frame
        elif not rising and value > values[trough] + swing:
            peak, rising = frame, True
    if rising:
        strikes.append(peak)
    # A take may begin or end in mid-swing. Such a peak is a strike only if it is about as far ahead as the others.
    least = np.median(leads[strikes]) - swing / 4
    return [
        frame for frame in strikes if 0 < frame < len(values) - 1 or values[frame] >= max(least, leads.max() - swing)
    ]
