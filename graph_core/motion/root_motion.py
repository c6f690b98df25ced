"""The path that a body follows, and its poses relative to that path."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from graph_core.motion import footing, quaternions
from graph_core.motion.anatomy import Anatomy
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.bearing import Bearing, Ground, follow, in_space, on_ground
from graph_core.motion.clip import Clip
from graph_core.motion.prepared import Cut
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.motion.staging import Staging

# Seconds: the width of the Gaussian that parts the path from the sway of a stride.
_SMOOTHING = 0.4
# What may be left in the pose before the path starts to give way: leg lengths, and radians.
_SWAY = 0.1
_TWIST = np.radians(20)
# A raw straight cycle ends up to this far turned from where it began.
_SEAM_TURN = np.radians(10)
# A take whose facing stays within this range is straight.
_WANDER = np.radians(12)
# Travel this close to straight ahead, back or sideways is taken to be exactly so.
_ALIGNMENT = np.radians(15)
# A loop that ends within this many leg lengths of its start, on the ground or in height, goes nowhere.
_DRIFT = 0.06


class Path(NamedTuple):
    """A frame of reference that moves over the ground. Each is (F,)."""

    ground: Ground  # metres
    height: Floats  # metres
    heading: Floats  # unwrapped radians

    def from_start(self) -> "Path":
        """The same path, begun at the origin with heading 0."""
        ground = (self.ground - self.ground[0]) * np.exp(-1j * self.heading[0])
        return Path(ground, self.height - self.height[0], self.heading - self.heading[0])

    def seen_from(self, other: "Path") -> "Path":
        ground = (self.ground - other.ground) * np.exp(-1j * other.heading)
        return Path(ground, self.height - other.height, self.heading - other.heading)

    def inverse(self) -> "Path":
        return Path(-self.ground * np.exp(-1j * self.heading), -self.height, -self.heading)

    def held(self) -> "Path":
        """A path that stays where this one starts."""
        return Path(
            np.full_like(self.ground, self.ground[0]), 0 * self.height, np.full_like(self.heading, self.heading[0])
        )


def find_path(
    bearing: Bearing, anatomy: Anatomy, cut: Cut, gaps: Floats, take_speed: float, staging: Staging
) -> tuple[Path, Ground | complex]:
    """The path under the body, in model space, and the velocity to add to it if the clip was made on the spot.

    That is one velocity for a gait, and (F - 1,) where the pace changes.
    `gaps` (J,) is how far, in radians, each joint ends from where it began: noise that a turn must exceed.
    `take_speed` is that of the whole source: in a take that travels, a foot that slides is only sliding.
    """
    hips, height = on_ground(bearing.hips), bearing.hips[:, 1] - bearing.hips[0, 1]
    if "height" not in cut.root_motion:
        height = np.zeros_like(height)
    duration, size = cut.end - cut.start, anatomy.leg_length
    staged = None if staging.facing is None else np.full_like(height, staging.facing)
    if not anatomy.legs or duration == 0:
        return Path(hips, height, bearing.heading if staged is None else staged), 0j

    share = np.linspace(0, 1, len(hips))
    rise = 0 if cut.loop and abs(height[-1]) < _DRIFT * size else height[-1]
    height = rise * share + _slow_part(height - height[-1] * share, cut, _SWAY * size).real
    if footing.stands(bearing.feet, size):
        heading = np.full_like(share, bearing.heading.mean()) if staged is None else staged
        return Path(np.full_like(hips, hips[0]), height, heading), 0j

    if staged is not None:
        heading = staged
    elif cut.loop:
        heading = _looped_heading(bearing.heading, anatomy, cut, gaps)
    else:
        heading = _open_heading(bearing.heading, duration)
    travel = hips[-1] - hips[0]
    trend = _arc(heading[-1] - heading[0], share)
    frame = np.exp(1j * (heading[-1] - heading[0]) * share)
    wander = frame * _slow_part((hips - hips[0] - travel * trend) / frame, cut, _SWAY * size)
    drifts = cut.loop and abs(travel) < min(_DRIFT, footing.SLOWEST_GAIT * duration) * size
    ground = hips[0] + (0 if drifts else travel) * trend + wander

    velocity = np.sum(np.diff(ground) * np.exp(-0.5j * (heading[1:] + heading[:-1]))) / duration
    supplied = footing.travel_on_the_spot(bearing.feet, heading, duration / (len(hips) - 1), size)
    if staging.afloat or abs(np.mean(supplied)) < 2 * max(abs(velocity), take_speed):
        supplied = 0j
    velocity += np.mean(supplied)
    skew = _skew(velocity) if abs(velocity) > footing.SLOWEST_GAIT * size else 0.0
    if staged is not None:
        return Path(ground, height, heading), supplied * np.exp(-1j * skew * (abs(skew) < _ALIGNMENT / 3))
    return Path(ground, height, heading + skew), supplied * np.exp(-1j * skew)


@lru_cache(maxsize=128)
def net_speed(clip: Clip, anatomy: Anatomy) -> float:
    """From where the hips start to where they end, in m/s over the ground."""
    ends = follow(clip.skeleton, anatomy, clip.sample([0, clip.duration])).hips
    return float(abs(on_ground(ends[1] - ends[0]))) / max(clip.duration, clip.frame_time)


def integrate(velocity: Ground | complex, heading: Floats, duration: float) -> Ground:
    """(F,) where `velocity` in the character's own frame, steady or (F - 1,), leads from the origin."""
    turns = np.diff(heading)
    chords = np.exp(1j * (heading[:-1] + turns / 2)) * np.sinc(turns / (2 * np.pi))
    return np.concatenate([[0], np.cumsum(chords * velocity)]) * duration / len(turns)


def find_carriers(skeleton: Skeleton, anatomy: Anatomy, frames: Transforms) -> list[int]:
    """The joints to move in order to move the body. Root bones that never move stay with the character instead."""
    fixed = []
    for joint in skeleton.lineage(anatomy.hips)[:-1]:
        if any(np.ptp(track[:, joint], axis=0).max() > 1e-7 for track in frames):
            break
        if np.abs(frames.scales[0, joint]).min() < 1e-9:
            break
        fixed.append(joint)
    return [int(joint) for joint in np.flatnonzero(np.isin(skeleton.parents, [-1, *fixed])) if joint not in fixed]


def moved(skeleton: Skeleton, frames: Transforms, carriers: list[int], move: Path) -> Transforms:
    """`frames` with the body turned about the origin and then shifted, as `move` says."""
    translations, rotations = frames.translations.copy(), frames.rotations.copy()
    for joint in carriers:
        above: Floats = np.eye(4)
        if (parent := int(skeleton.parents[joint])) >= 0:
            ancestors, kept = skeleton.branches_to([parent])
            above = ancestors.matrices(Transforms(*(track[0, kept] for track in frames)))[-1]
        to_model, origin = above[:3, :3], above[:3, 3]
        to_parent = np.linalg.pinv(to_model)
        place: Floats = translations[:, joint] @ to_model.T + origin
        place = in_space(on_ground(place) * np.exp(1j * move.heading) + move.ground, place[:, 1] + move.height)
        translations[:, joint] = (place - origin) @ to_parent.T
        # Under a mirrored parent, a turn in the parent's frame is the opposite turn in the world.
        up = unit(to_parent[:, 1]) * np.sign(np.linalg.det(to_model))
        turn = quaternions.from_vectors(move.heading[:, None] * up)
        rotations[:, joint] = quaternions.multiply(turn, rotations[:, joint])
    return Transforms(translations, rotations, frames.scales)


def _looped_heading(pelvis: Floats, anatomy: Anatomy, cut: Cut, gaps: Floats) -> Floats:
    """The angle between a loop's ends is its turn, unless it is small enough to be an error of the cut."""
    # Ends that are cut at different points of the stride differ by the pelvis's twist as well.
    is_twist = abs(pelvis[-1] - pelvis[0]) < 0.75 * max(gaps[leg.thigh] for leg in anatomy.legs)
    if cut.close_seam and is_twist and np.ptp(heading := _open_heading(pelvis, cut.end - cut.start)) == 0:
        return heading
    share = np.linspace(0, 1, len(pelvis))
    turn = pelvis[-1] - pelvis[0]
    heading = _slow_part(pelvis - pelvis[0] - turn * share, cut, 2 * _TWIST).real
    if not cut.close_seam or abs(turn) >= min(_SEAM_TURN, 3 * gaps[anatomy.hips + 1 :].max() + 1e-6):
        heading += turn * share
    elif np.ptp(heading) < _WANDER:
        heading[:] = 0
    return heading + np.mean(pelvis - heading)


def _open_heading(pelvis: Floats, duration: float) -> Floats:
    """A clip that plays once may start and end in mid-twist, so its ends count for no more than its other frames."""
    share = np.linspace(0, 1, len(pelvis))
    third = max(len(pelvis) // 3, 2)
    rates = [np.polyfit(share[part], pelvis[part], 1)[0] for part in (slice(third), slice(None), slice(-third, None))]
    # Smoothing flattens the ends, so a turn that goes on throughout is set aside first.
    steady = share * np.clip(0, min(rates), max(rates))
    rest = pelvis - steady
    heading = steady + _smoothed(np.concatenate([rest[:-1], rest[:0:-1]]), duration, len(pelvis)).real
    heading += _excess(pelvis - heading, _TWIST).real
    return np.full_like(share, pelvis.mean()) if np.ptp(heading) < _WANDER else heading


def _arc(turn: float, share: Floats) -> Ground:
    """From 0 to 1 steadily, on a circle that turns by `turn`. A full circle's ends can't tell its size."""
    if not 1e-6 < abs(turn) < 1.5 * np.pi:
        return share + 0j
    return np.expm1(1j * turn * share) / np.expm1(1j * turn)


def _slow_part(signal: np.ndarray, cut: Cut, allowance: float) -> Ground:
    """What of `signal` (F,), which is 0 at both ends, belongs to the path. The rest is under twice `allowance`."""
    duration = cut.end - cut.start
    slow = np.zeros(len(signal), dtype=complex)
    if not cut.loop or duration > footing.LONGEST_CYCLE:
        # A closed loop repeats. Anything else is taken to carry on as it ended, which a point reflection gives.
        period = signal[:-1] if cut.loop and cut.close_seam else np.concatenate([signal[:-1], -signal[:0:-1]])
        slow = _smoothed(period, duration, len(signal))
        slow -= slow[0]
    return slow + _excess(signal - slow, allowance)


def _smoothed(period: np.ndarray, duration: float, count: int) -> Ground:
    """The first `count` frames, which span `duration`, of a repeating signal with the stride filtered out."""
    frequencies = np.fft.fftfreq(len(period), duration / (count - 1))
    return np.resize(np.fft.ifft(np.fft.fft(period) * np.exp(-2 * (np.pi * _SMOOTHING * frequencies) ** 2)), count)


def _excess(offsets: np.ndarray, allowance: float) -> Ground:
    """Nothing of an offset within `allowance`, and smoothly more, so that less than twice that is ever left."""
    beyond = np.maximum(np.abs(offsets) / allowance - 1, 0)
    return offsets * (beyond - np.tanh(beyond)) / (beyond + 1)


def _skew(velocity: complex) -> float:
    """The turn that brings the nearest of the four main directions onto `velocity`, if it is a small one."""
    angle = float((np.angle(velocity) + np.pi / 4) % (np.pi / 2) - np.pi / 4)
    return angle if abs(angle) < _ALIGNMENT else 0.0
