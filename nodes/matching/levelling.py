"""Captured takes disagree by centimetres about where the floor is, and a jump between two would show it."""

from dataclasses import replace

import numpy as np

from graph_core.motion.arrays import frozen
from graph_core.motion.caching import kept_while_used
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.roles import SIDES
from graph_core.motion.skeleton import Transforms

_STRIDE = 1.2  # seconds in which each foot is sure to come down
_MOST = 0.1  # leg lengths; more than this is a climb, not an error


@kept_while_used(recent=1024)
def levelled(clip: PreparedClip, rig: Rig) -> PreparedClip:
    """A person's take, raised and lowered slowly so that its feet come down on the ground. Others are as they were."""
    if rig.lack or not all(f"{side}_foot" in rig.roles for side in SIDES):
        return clip
    from scipy import ndimage  # a fifth of a second that other graphs need not wait

    frames = max(round(_STRIDE / clip.duration * len(clip.path)), 1)
    floors = []
    for side, foot in zip(SIDES, rig.body.feet, strict=True):
        standing = {f"{side}_foot": rig.ankle_height, f"{side}_toes": rig.ankle_height + foot[1]}
        joints = {rig.roles[role]: height for role, height in standing.items() if role in rig.roles}
        branch, kept = rig.skeleton.branches_to(joints)
        heights = branch.positions(Transforms(*(track[:, kept] for track in clip.frames)))[..., 1]
        lowest = (heights[:, [kept.index(joint) for joint in joints]] - list(joints.values())).min(axis=1)
        floors.append(ndimage.percentile_filter(lowest, 15, frames))
    # One foot may be captured lower than the other. Going by the higher leaves neither in the air.
    floor = ndimage.uniform_filter1d(np.max(floors, axis=0), frames)
    translations, most = clip.frames.translations.copy(), _MOST * rig.body.leg_length
    translations[:, rig.skeleton.parents < 0, 1] -= np.clip(floor, -most, most)[:, None]
    return replace(clip, frames=clip.frames._replace(translations=frozen(translations)))
