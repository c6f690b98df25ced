"""A clip on a bare skeleton, for callers that have no asset."""

from graph_core.motion.clip import Clip
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Skeleton


def bind_clip(clip: Clip, skeleton: Skeleton) -> Clip:
    """`clip` on `skeleton`, which is known by its rest pose alone. `fit_clip` does better for an asset's."""
    return clip if clip.skeleton is skeleton else fit_clip(clip, rig_of(clip), rig_of(skeleton))
