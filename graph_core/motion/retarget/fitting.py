"""A clip of any skeleton as a clip of the character's."""

from dataclasses import replace

import numpy as np

from graph_core.errors import KinetreeError, listing
from graph_core.motion.arrays import Flags
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.binding import Binding
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.transfer import transfer


def fit_clip(clip: Clip, source: Rig, target: Rig) -> Clip:
    """`clip`, which is of `source`, on the skeleton of `target`. Its curves and markers carry over."""
    return clip if clip.skeleton is target.skeleton else _fitted(clip, source, target)


@kept_while_used(recent=32)
def _fitted(clip: Clip, source: Rig, target: Rig) -> Clip:
    skeleton, binding = target.skeleton, Binding(clip.skeleton, target.skeleton)
    fault, hips = binding.fault(), target.anatomy.hips
    if not fault and binding.is_exact(hips) and clip.skeleton.joints == skeleton.joints:
        return replace(clip, skeleton=skeleton)
    if (fault or not binding.is_exact(hips)) and not source.lack and not target.lack:
        frames = transfer(clip, source, target)
        if not fault and binding.has_same_axes(hips):
            extras = _extras(binding, target)
            for track, named in zip(frames, binding.play(clip.frames, target), strict=True):
                track[:, extras] = named[:, extras]
        return replace(clip, skeleton=skeleton, frames=frames, stepped=_stepped_throughout(clip, len(skeleton.joints)))
    if fault:
        lack = f"the clip's skeleton {source.lack}" if source.lack else f"the character {target.lack}"
        raise KinetreeError(
            f'clip "{clip.name}" fits the character neither by name ({fault}) nor by roles ({lack}). '
            f"It has {listing(clip.skeleton.joints)}, and the character has {listing(skeleton.joints)}. "
            'If both are humanoids, give the asset its "roles"'
        )
    stepped = None
    if clip.stepped is not None:
        stepped = np.zeros((len(skeleton.joints), 3), dtype=bool)
        stepped[list(binding.shared)] = clip.stepped[list(binding.shared.values())]
    return replace(clip, skeleton=skeleton, frames=binding.play(clip.frames, target), stepped=stepped)


def _extras(binding: Binding, target: Rig) -> list[int]:
    """Shared joints that hang from the body and carry no role: a tail, a cape, a twist bone."""
    skeleton = target.skeleton
    holders = set(skeleton.branches_to(target.roles.values())[1])
    barred = {skeleton.joints[target.found_roles[role]] for role in target.corrections if role in target.found_roles}
    extras = [joint for joint in binding.shared if joint not in holders and skeleton.joints[joint] not in barred]
    return [joint for joint in extras if target.roles["hips"] in skeleton.lineage(joint)]


def _stepped_throughout(clip: Clip, joint_count: int) -> Flags | None:
    """Each new track is made of several old ones, so it holds its frames only if all that move do."""
    if clip.stepped is None:
        return None
    moves = np.column_stack([np.ptp(track, axis=0).max(axis=-1) > 1e-6 for track in clip.frames])
    return np.ones((joint_count, 3), dtype=bool) if clip.stepped[moves].all() else None
