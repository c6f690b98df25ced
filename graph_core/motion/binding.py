"""Playing one asset's clip on another's skeleton, joint by joint of the same name."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from graph_core.errors import KinetreeError, listing
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms


@lru_cache(maxsize=128)
def bind_clip(clip: Clip, skeleton: Skeleton) -> Clip:
    """`clip` on `skeleton`. Joints that the clip lacks keep their rest pose, and those that only it has are dropped."""
    source = clip.skeleton
    if source is skeleton:
        return clip
    if source.joints == skeleton.joints and np.array_equal(source.parents, skeleton.parents):
        return replace(clip, skeleton=skeleton)

    in_source = {name: joint for joint, name in enumerate(source.joints)}
    shared = {joint: in_source[name] for joint, name in enumerate(skeleton.joints) if name in in_source}
    if not shared:
        raise KinetreeError(
            f'clip "{clip.name}" moves none of the character\'s joints: it has {listing(source.joints)}, '
            f"and the character has {listing(skeleton.joints)}"
        )
    names = {skeleton.joints[joint] for joint in shared}
    theirs, ours = _attachments(source, names), _attachments(skeleton, names)
    if misplaced := [name for name in ours if ours[name] != theirs[name]]:
        first = misplaced[0]
        raise KinetreeError(
            f'clip "{clip.name}" is for another hierarchy: the parents of {listing(misplaced)} differ; "{first}" is '
            f"{_placed(source, first)} in the clip, but {_placed(skeleton, first)} in the character"
        )

    targets, sources = list(shared), list(shared.values())
    frames = Transforms(*(np.repeat(track[None], clip.frame_count, axis=0).astype(float) for track in skeleton.rest))
    for track, played in zip(frames, clip.frames, strict=True):
        track[:, targets] = played[:, sources]
    for target, joint in shared.items():
        if ours[skeleton.joints[target]] is None and source.parents[joint] >= 0:
            frames.translations[:, target], frames.rotations[:, target], frames.scales[:, target] = _rooted(clip, joint)

    stepped = None
    if clip.stepped is not None:
        stepped = np.zeros((len(skeleton.joints), 3), dtype=bool)
        stepped[targets] = clip.stepped[sources]
    return replace(clip, skeleton=skeleton, frames=frames, stepped=stepped)


def _attachments(skeleton: Skeleton, names: set[str]) -> dict[str, str | None]:
    """The parent of each joint in `names`, or None where no ancestor is among them."""
    attachments: dict[str, str | None] = {}
    below_shared = [False] * len(skeleton.joints)
    for joint, (name, parent) in enumerate(zip(skeleton.joints, skeleton.parents, strict=True)):
        below_shared[joint] = parent >= 0 and (below_shared[parent] or skeleton.joints[parent] in names)
        if name in names:
            attachments[name] = skeleton.joints[parent] if below_shared[joint] else None
    return attachments


def _placed(skeleton: Skeleton, name: str) -> str:
    parent = skeleton.parents[skeleton.joints.index(name)]
    return f'under "{skeleton.joints[parent]}"' if parent >= 0 else "a root"


def _rooted(clip: Clip, joint: int) -> Transforms:
    """The track of `joint` with those of its ancestors folded into it."""
    part, kept = clip.skeleton.branches_to([joint])
    frames = Transforms(*(track[:, kept] for track in clip.frames))
    return Transforms(part.positions(frames)[:, -1], part.rotations(frames)[:, -1], frames.scales.prod(axis=1))
