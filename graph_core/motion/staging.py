"""What an animator's set-up says of a clip, which a captured take leaves to be measured."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from graph_core.motion import footing, posing, quaternions
from graph_core.motion.anatomy import Anatomy
from graph_core.motion.bearing import follow, on_ground
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Transforms

_SAMPLED_FRAMES = 120
# Leg lengths: from the ground to a foot that is on it, and from the root to hips that stay with it.
_ON_THE_GROUND = 0.25
_OVER_THE_ROOT = 0.8
# How far the pelvis may face away from the rest pose's, and turn from start to end, in a clip that faces as that does.
# A root bone is itself a sign of the facing, so with one a clip is given more room.
_WITH_A_ROOT = np.radians([100, 100])
_WITH_NO_ROOT = np.radians([60, 10])


class Staging(NamedTuple):
    facing: float | None = None  # the heading throughout, in radians, where the pelvis is not to be asked
    afloat: bool = False  # its feet never bear its weight, so they tell nothing of its travel


@lru_cache(maxsize=128)
def find_staging(clip: Clip, anatomy: Anatomy) -> Staging:
    """A model stands at the origin, and its clips face as it does there, though it may stand side on or strafe."""
    skeleton, size = clip.skeleton, anatomy.leg_length
    if not anatomy.legs:
        return Staging()
    rest = follow(skeleton, anatomy, posing.repeated(skeleton.rest, 1))
    if max(abs(rest.feet[..., 1].min()) / _ON_THE_GROUND, abs(on_ground(rest.hips[0])) / _OVER_THE_ROOT) > size:
        return Staging()
    toes = np.sum(on_ground(rest.feet[0, :, 1] - rest.feet[0, :, 0])) * np.exp(-1j * rest.heading[0])
    if abs(toes.imag) > abs(toes.real) + 1e-6:
        # Feet that point sideways: this rest pose is no stance.
        return Staging()
    frames = clip.sample(np.linspace(0, clip.duration, min(clip.frame_count, _SAMPLED_FRAMES)))
    bearing = follow(skeleton, anatomy, frames)
    afloat = bool(np.abs(bearing.feet[..., 1]).min() > _ON_THE_GROUND * size)
    afloat = afloat or footing.floats(bearing.feet, clip.duration / max(len(bearing.feet) - 1, 1), size)

    ancestors = skeleton.lineage(anatomy.hips)[:-1]
    root_turn = quaternions.angle(frames.rotations[:, ancestors], frames.rotations[0, ancestors]).max(initial=0)
    root = _root_travel(clip, anatomy, frames)
    strays = np.abs(on_ground(bearing.hips - rest.hips) - root).max() > _OVER_THE_ROOT * size
    aside = abs(np.angle(np.exp(1j * (bearing.heading[0] - rest.heading[0]))))
    turn = abs(bearing.heading[-1] - bearing.heading[0])
    if strays or root_turn > 1e-3 or ([aside, turn] > (_WITH_A_ROOT if ancestors else _WITH_NO_ROOT)).any():
        return Staging(None, afloat)
    square = np.round(rest.heading[0] / (np.pi / 2)) * np.pi / 2
    return Staging(float(square if abs(square - rest.heading[0]) < np.radians(5) else rest.heading[0]), afloat)


def _root_travel(clip: Clip, anatomy: Anatomy, frames: Transforms) -> np.ndarray:
    """(F,) on the ground, of the last of the hips' ancestors that rests there."""
    skeleton = clip.skeleton
    lineage = skeleton.lineage(anatomy.hips)[:-1]
    heights = skeleton.positions(skeleton.rest)[lineage, 1]
    roots = [
        joint for joint, height in zip(lineage, heights, strict=True) if height < _ON_THE_GROUND * anatomy.leg_length
    ]
    if not roots:
        return np.zeros(len(frames.rotations))
    now, at_rest = (posing.matrix_of(skeleton, pose, roots[-1])[..., :3, 3] for pose in (frames, skeleton.rest))
    return on_ground(now - at_rest)
