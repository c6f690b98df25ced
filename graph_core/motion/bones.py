"""Where each joint's bone ends."""

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.skeleton import Skeleton


def bone_ends(skeleton: Skeleton) -> Floats:
    """(J, 3) in each joint's own frame: amid its children, or at its tip, or else as far on as its parent's bone."""
    parents, (translations, rotations, scales) = skeleton.parents, skeleton.rest
    sums, counts = np.zeros((len(parents) + 1, 3)), np.bincount(parents + 1, minlength=len(parents) + 1)[1:, None]
    np.add.at(sums, parents + 1, translations)
    onward = quaternions.rotate(quaternions.inverse(rotations), translations) / posing.divisor(scales)
    ends = np.where(counts > 0, sums[1:] / np.maximum(counts, 1), onward * (parents >= 0)[:, None])
    for joint, tip in skeleton.tips.items():
        if not counts[joint]:
            ends[joint] = tip
    return ends
