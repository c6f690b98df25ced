"""The frames that motion matching chooses among, each as a row of numbers to compare."""

from dataclasses import dataclass

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.caching import kept_while_used
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.skeleton import Transforms

RATE = 30  # frames a second
HORIZONS = (0.3, 0.6, 1.0)  # seconds ahead
# Features of the path: the mean velocity in x and z, and the mean turn, up to each horizon; then how much faster it
# goes than it did, without which a stop or a start, played over and over, would pass for a steady gait.
PATH = 3 * len(HORIZONS) + 1
BLOCK = 16  # frames that share a bounding box
# A frame starts with what isn't compared: its speed in m/s and turn in radians a second, over the next while.
SPEED, TURN, FEATURES = range(3)
_WHILE = 0.6  # seconds: about a step, so that the sway of a gait cancels

# What a difference counts for. Lengths are in legs, so that a fox is matched as a person is.
PLACE_WEIGHT, HEADING_WEIGHT, GAIN_WEIGHT = 2.2, 1.6, 4.0
_FOOT_WEIGHT, _FOOT_VELOCITY_WEIGHT, _HIPS_WEIGHT, _HIPS_VELOCITY_WEIGHT = 2.0, 0.35, 3.0, 0.6


@dataclass(frozen=True, eq=False)
class Features:
    frames: Floats  # (n, FEATURES + PATH + those of the pose), at RATE from the start; n is a multiple of BLOCK
    count: int  # how many of them are real. The rest repeat the last
    boxes: Floats  # (n / BLOCK, 2, as a frame): the least and the most in each block


def leg_length(rig: Rig) -> float:
    return rig.anatomy.leg_length or float(np.linalg.norm(rig.skeleton.rest.translations, axis=1).max()) or 1.0


@kept_while_used(recent=1024)
def features_of(clip: PreparedClip, loop: bool, rig: Rig) -> Features:
    count = max(int(clip.duration * RATE + 1e-6) + (not loop), 1)
    times, size = np.arange(count) / RATE, leg_length(rig)
    here, facing = _path(clip, loop, times)

    def ahead(seconds: float) -> tuple[np.ndarray, Floats]:
        """As z + ix in the frame's own axes, and the turn to there."""
        there, heading = _path(clip, loop, times + seconds)
        return (there - here) * np.exp(-1j * facing), heading - facing

    travel, turn = ahead(_WHILE)
    columns = [np.abs(travel) / _WHILE, turn / _WHILE]
    for seconds in HORIZONS:
        travel, turn = ahead(seconds)
        travel *= PLACE_WEIGHT / size / seconds
        columns += [travel.imag, travel.real, turn * HEADING_WEIGHT / seconds]

    columns += [
        (np.abs(ahead(HORIZONS[-1])[0]) / HORIZONS[-1] - np.abs(ahead(-_WHILE)[0]) / _WHILE) * GAIN_WEIGHT / size
    ]

    # Velocities are over the ground, so that a planted foot matches a planted foot at any speed.
    step = 1 / RATE
    earlier = times - step if loop else np.maximum(times - step, 0)
    places, before = _joints(clip, loop, rig, times), _joints(clip, loop, rig, earlier)
    after = _joints(clip, loop, rig, earlier + step)
    (start, heading), (end, _) = _path(clip, loop, earlier), _path(clip, loop, earlier + step)
    moved = (end - start) * np.exp(-1j * heading)
    velocities = (after - before + np.column_stack([moved.imag, 0 * times, moved.real])[:, None]) / step
    pose = [
        places[:, 0, 1:2] * _HIPS_WEIGHT,
        velocities[:, 0] * _HIPS_VELOCITY_WEIGHT,
        places[:, 1:].reshape(count, -1) * _FOOT_WEIGHT,
        velocities[:, 1:].reshape(count, -1) * _FOOT_VELOCITY_WEIGHT,
    ]
    frames = np.pad(np.column_stack([*columns, np.hstack(pose) / size]), ((0, -count % BLOCK), (0, 0)), mode="edge")
    blocks = frames.reshape(-1, BLOCK, frames.shape[1])
    return Features(frames, count, np.stack([blocks.min(axis=1), blocks.max(axis=1)], axis=1))


def _path(clip: PreparedClip, loop: bool, times: Floats) -> tuple[np.ndarray, Floats]:
    """Places as z + ix, and headings. A loop goes round again, and a take carries straight on past its ends."""
    known = np.linspace(0, clip.duration, len(clip.path))
    places, headings = clip.path[:, 2] + 1j * clip.path[:, 0], clip.path[:, 3]
    if not loop:
        last = min(clip.duration, _WHILE / 2)
        first, final = np.interp([last, clip.duration - last], known, places)
        beyond = (places[-1] - final) * np.maximum(times - clip.duration, 0) + first * np.minimum(times, 0)
        return np.interp(times, known, places) + beyond / last, np.interp(times, known, headings)
    laps, within = np.divmod(times, clip.duration)
    lap = np.exp(1j * headings[-1])
    turned = np.exp(1j * headings[-1] * laps)
    whole = places[-1] * (laps if abs(lap - 1) < 1e-9 else (turned - 1) / (lap - 1))
    return whole + turned * np.interp(within, known, places), laps * headings[-1] + np.interp(within, known, headings)


def _joints(clip: PreparedClip, loop: bool, rig: Rig, times: Floats) -> Floats:
    """(n, 1 + legs, 3) the hips and the ankles, in the character's frame."""
    wanted = [rig.anatomy.hips, *(leg.ankle for leg in rig.anatomy.legs)]
    branch, kept = rig.skeleton.branches_to(wanted)
    frames = np.clip((times % clip.duration if loop else times) / clip.duration, 0, 1) * (len(clip.path) - 1)
    first = np.minimum(frames.astype(int), len(clip.path) - 2)
    a, b = (branch.positions(Transforms(*(track[:, kept][at] for track in clip.frames))) for at in (first, first + 1))
    return (a + (b - a) * (frames - first)[:, None, None])[:, [kept.index(joint) for joint in wanted]]
