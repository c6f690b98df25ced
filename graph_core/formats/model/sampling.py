"""From keyed tracks to a clip of evenly spaced frames, as few as follow the keys closely."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.formats.model.contents import MORPH, ROTATION, Track, is_tame
from graph_core.formats.model.hierarchy import Folding
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms

MOST_JOINT_FRAMES = 20_000_000
# Joints x frames. Past this a clip gets no more frames than it has keys.
_REFINEMENT_BUDGET = 2_000_000
_POSE_FRAME_TIME = 1 / 30
_FINEST_GRID = 1200  # frames a second
_STEP_RATE = 2000  # frames a second, for steps that lie on no grid
_FINEST_RATE = 16_000
_KEY_SLACK = 1e-5  # seconds; some exporters write six digits
_FLOAT32 = 2.0**-23
_CURVE_TOLERANCE = 0.002
_STILL = 1e-6
_PROBED_AT_ONCE = 100_000  # joints x times


@dataclass(frozen=True, eq=False)
class Sampler:
    """What all the takes of one file share."""

    file: str
    skeleton: Skeleton
    folding: Folding
    joint_of: Mapping[int, int]  # by node
    curve_of: Mapping[tuple[int, int], str]  # by node and channel
    defaults: Mapping[str, float]  # curves that are not 0 where a take leaves them alone
    reaches: Floats  # (J,) metres from each joint to the farthest skin that it moves
    tolerance: float  # metres

    def clip(self, name: str, tracks: Sequence[Track]) -> Clip:
        try:
            return self._fitted(name, tracks)
        except MemoryError:
            raise KinetreeError(f'{self.file}: there isn\'t the memory for clip "{name}"') from None

    def _fitted(self, name: str, tracks: Sequence[Track]) -> Clip:
        duration = max(0.0, *(float(track.times[-1]) for track in tracks))
        tracks = [track if moves(track) else _held(track) for track in tracks]
        if duration < _KEY_SLACK:
            return self._sampled(name, tracks, 0, _POSE_FRAME_TIME)

        keys = np.unique(np.concatenate([[0, duration], *(track.times for track in tracks)]).clip(0))
        width = len(self.skeleton.joints) + len(self.curve_of) // 10
        if len(keys) * width > MOST_JOINT_FRAMES:
            raise KinetreeError(
                f'{self.file}: clip "{name}": its joints times its keys are over the limit of {MOST_JOINT_FRAMES:,}'
            )
        most = max(min(max(_REFINEMENT_BUDGET // width, len(keys)), math.ceil(duration * _FINEST_RATE)), 1)
        kinds = {track.interpolation for track in tracks}
        if intervals := _grid(keys, most):
            # A float32 key can't hold a thirtieth of a second, though that is what it means.
            rate = round(intervals / duration)
            if abs(rate * duration - intervals) <= _FLOAT32 * intervals:
                duration = intervals / rate
            tracks = [_snapped(track, duration / intervals) for track in tracks]
            if "cubic" not in kinds:
                intervals *= max(min(math.ceil(duration / intervals / _POSE_FRAME_TIME / 1.5), most // intervals), 1)
                return self._sampled(name, tracks, intervals, duration / intervals)
        else:
            intervals = min(math.ceil(duration * (_STEP_RATE if "step" in kinds else 60)), most)
            tracks = [_snapped(t, duration / intervals) if t.interpolation == "step" else t for t in tracks]

        while True:
            clip = self._sampled(name, tracks, intervals, duration / intervals)
            if 2 * intervals > most or (misfit := self._misfit(clip, tracks)) <= 1:
                return clip
            # A smooth curve's misfit falls with the square of the rate; a corner's takes another round.
            intervals *= min(max(math.ceil(math.sqrt(misfit)), 2), 8, most // intervals)

    def _sampled(self, name: str, tracks: Sequence[Track], intervals: int, frame_time: float) -> Clip:
        frames, curves = self._evaluate(tracks, np.arange(intervals + 1) * frame_time)
        growth = np.abs(frames.scales).max(axis=(0, 2), initial=1)
        with np.errstate(over="ignore"):
            for joint, parent in enumerate(self.skeleton.parents):
                growth[joint] *= growth[parent] if parent >= 0 else 1
        if not (is_tame(growth) and is_tame(frames.translations)):
            raise KinetreeError(f'{self.file}: clip "{name}" scales or moves its joints beyond any real size')

        stepped, stepped_curves = np.zeros((len(self.skeleton.joints), 3), bool), set()
        for track in tracks:
            if track.interpolation == "step" and track.channel < MORPH:
                stepped[self.joint_of[track.node], track.channel] = True
            elif track.interpolation == "step":
                stepped_curves.add(self.curve_of[track.node, track.channel])
        flags = stepped if stepped.any() else None
        return Clip(name, self.skeleton, frame_time, frames, curves, (), flags, frozenset(stepped_curves))

    def _evaluate(self, tracks: Sequence[Track], times: Floats) -> tuple[Transforms, dict[str, Floats]]:
        pose = Transforms(*(np.repeat(track[None], len(times), axis=0) for track in self.folding.rest))
        curves = {name: np.full(len(times), value) for name, value in self.defaults.items()}
        for track in tracks:
            if track.channel < MORPH:
                pose[track.channel][:, self.joint_of[track.node]] = evaluate(track, times)
            else:
                curves[self.curve_of[track.node, track.channel]] = evaluate(track, times)[:, 0]
        return self.folding.apply(pose), curves

    def _misfit(self, clip: Clip, tracks: Sequence[Track]) -> float:
        """The farthest that `clip` strays from the tracks, in tolerances, at their keys and between its frames."""
        between = (np.arange(clip.frame_count - 1)[:, None] + [0.25, 0.75]).ravel() * clip.frame_time
        keys = [track.times for track in tracks if track.interpolation != "step"]
        times = np.unique(np.concatenate([between, between[::2] + clip.frame_time / 4, *keys]).clip(0, clip.duration))
        worst = 0.0
        for some in np.array_split(times, min(len(times) * len(self.reaches) // _PROBED_AT_ONCE + 1, len(times))):
            pose, curves = self._evaluate(tracks, some)
            gaps = self.skeleton.matrices(pose)[..., :3, :] - self.skeleton.matrices(clip.sample(some))[..., :3, :]
            lengths = np.linalg.norm(gaps, axis=-2)
            worst = max(worst, (lengths[..., 3] + lengths[..., :3].max(axis=-1) * self.reaches).max() / self.tolerance)
            for name, values in clip.sample_curves(some).items():
                worst = max(worst, np.abs(values - curves[name]).max() / _CURVE_TOLERANCE)
        return worst


def moves(track: Track) -> bool:
    """Whether its keys differ by more than rounding."""
    values = track.values
    if track.interpolation == "cubic":
        if values[0::3].any() or values[2::3].any():
            return True
        values = values[1::3]
    return bool(np.abs(values - values[0]).max() > _STILL * np.abs(values[0]).max())


def evaluate(track: Track, times: Floats) -> Floats:
    """(T, width) values, held before the first key and after the last."""
    keys, values = track.times.astype(float), track.values.astype(float)
    before = (np.searchsorted(keys, times + 1e-9, side="right") - 1).clip(0)
    turns = track.channel == ROTATION
    if track.interpolation == "step" or len(values) == 1:
        return unit_rotations(values)[before] if turns else values[before]
    after = np.minimum(before + 1, len(keys) - 1)
    span = (keys[after] - keys[before])[:, None]
    share = ((times - keys[before])[:, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
    if track.interpolation == "cubic":
        start, leaving = values[3 * before + 1], values[3 * before + 2] * span
        arriving, end = values[3 * after] * span, values[3 * after + 1]
        bend = (1 - share) * leaving - share * arriving
        mixed = start + share * share * (3 - 2 * share) * (end - start) + share * (1 - share) * bend
        return unit_rotations(mixed) if turns else mixed
    if turns:
        values = unit_rotations(values)
        return quaternions.slerp(values[before], values[after], share)
    return values[before] + share * (values[after] - values[before])


def unit_rotations(rotations: Floats) -> Floats:
    """(..., 4) at length 1. One of no length is no turn."""
    lengths = np.linalg.norm(rotations, axis=-1, keepdims=True)
    return np.where(lengths > 1e-12, rotations / np.maximum(lengths, 1e-12), quaternions.IDENTITY)


def _held(track: Track) -> Track:
    first = int(track.interpolation == "cubic")
    return Track(track.node, track.channel, np.zeros(1), track.values[first : first + 1])


def _snapped(track: Track, frame_time: float) -> Track:
    return track._replace(times=np.round(track.times.astype(float) / frame_time) * frame_time)


def _grid(keys: Floats, most: int) -> int | None:
    """The fewest equal intervals, up to `most`, that put a frame on every key. `keys` runs from 0 to the end."""
    duration = keys[-1]
    shares, slack = keys / duration, _KEY_SLACK / duration + 2 * _FLOAT32
    counts = np.arange(1, min(max(math.ceil(duration * _FINEST_GRID), len(keys)), most) + 1)
    while len(counts):
        misses = np.abs(shares - np.round(shares * counts[0]) / counts[0])
        if misses.max() <= slack:
            return int(counts[0])
        # The key that rules out this count rules out most others.
        worst = shares[misses.argmax()]
        counts = counts[np.abs(worst - np.round(worst * counts) / counts) <= slack]
    return None
