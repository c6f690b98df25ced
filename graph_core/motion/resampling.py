"""A stretch of a clip as evenly spaced frames that can be played with plain linear blends."""

import math

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Transforms

# Frames. A cut this close to the source's grid keeps that spacing.
_NEAR_GRID = 0.02
# Off the grid the source's corners fall between frames, and closer frames round them off less.
_OFF_GRID_RATE = 240
# A normalised blend of two rotations this far apart strays from a steady turn by 0.03 degrees.
_LARGEST_TURN = math.radians(30)
# Frames x joints. Past this a long cut is not sampled more finely than its source.
_REFINEMENT_BUDGET = 400_000


def resample(clip: Clip, start: float, end: float, fewest_intervals: int) -> tuple[Transforms, dict[str, Floats]]:
    """Poses and curves at two or more times, from `start` to `end` seconds."""
    first, last = start / clip.frame_time, end / clip.frame_time
    on_grid = round(last) > round(first) and max(abs(first - round(first)), abs(last - round(last))) <= _NEAR_GRID
    intervals = round(last) - round(first) if on_grid else max(math.ceil(last - first), 1)

    rotations = clip.frames.rotations[int(first) : math.ceil(last) + 1]
    largest_turn = 2 * math.acos(np.abs(np.sum(rotations[1:] * rotations[:-1], axis=-1)).min(initial=1))
    wanted = max(largest_turn / _LARGEST_TURN, 1 if on_grid else (end - start) * _OFF_GRID_RATE / intervals)
    affordable = _REFINEMENT_BUDGET // (intervals * len(clip.skeleton.joints))
    intervals *= max(min(math.ceil(wanted - 1e-3), affordable), math.ceil(fewest_intervals / intervals))

    times = np.linspace(start, end, intervals + 1)
    frames, curves = clip.sample(times), clip.sample_curves(times)
    if on_grid and (clip.stepped is not None or clip.stepped_curves):
        # A time just short of a source frame would put off its step by a whole frame.
        snapped = np.linspace(round(first), round(last), intervals + 1) * clip.frame_time
        curves |= {name: values for name, values in clip.sample_curves(snapped).items() if name in clip.stepped_curves}
        if clip.stepped is not None:
            for track, held, flags in zip(frames, clip.sample(snapped), clip.stepped.T, strict=True):
                track[:, flags] = held[:, flags]
    return frames, curves
