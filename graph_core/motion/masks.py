"""Masks: a weight for each joint, written as the places where it changes."""

from collections.abc import Iterable, Mapping

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.skeleton import Skeleton

_STILL_TURN = np.cos(np.radians(2) / 2)  # of quaternions two degrees apart
_STILL_MOVE = 0.005  # metres, or of a scale


def joint_weights(skeleton: Skeleton, mask: Mapping[str, float] | None) -> Floats:
    """(J,) a joint with no entry has its parent's weight, and a root 0. No mask is 1 everywhere."""
    weights: list[float] = []
    for joint, parent in zip(skeleton.joints, skeleton.parents.tolist(), strict=True):
        weights.append(1 if mask is None else mask.get(joint, weights[parent] if parent >= 0 else 0))
    return np.array(weights, float)


def propose_mask(skeleton: Skeleton, clips: Iterable[PreparedClip]) -> dict[str, float]:
    """1 for the joints that move in any of `clips`, and 0 for those that stay still."""
    moves = np.zeros(len(skeleton.joints), bool)
    for clip in clips:
        translations, rotations, scales = clip.frames
        moves |= np.abs(np.sum(rotations * rotations[0], axis=-1)).min(axis=0) < _STILL_TURN
        moves |= np.maximum(np.ptp(translations, axis=0), np.ptp(scales, axis=0)).max(axis=-1) > _STILL_MOVE
    inherited = np.where(skeleton.parents >= 0, moves[skeleton.parents], False)
    return {skeleton.joints[joint]: float(moves[joint]) for joint in np.flatnonzero(moves != inherited)}
