"""A clip that a program handed to a slot, in a replay file. Unlike one in a graph file, it keeps every bit."""

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion.building import bare_skeleton, build_clip
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.replay.entries import Array, ClipEntry


def clip_entry(clip: Clip) -> ClipEntry:
    skeleton, joints = clip.skeleton, clip.skeleton.joints
    return ClipEntry(
        clip.name,
        [(joint, joints[up] if up >= 0 else None) for joint, up in zip(joints, skeleton.parents, strict=True)],
        _arrays(skeleton.rest),
        float(clip.frame_time),
        _arrays(clip.frames),
        {joints[joint]: tuple(tip.tolist()) for joint, tip in skeleton.tips.items()},
        {name: Array.of(values) for name, values in clip.curves.items()},
        [(name, float(time)) for name, time in clip.markers],
        None if clip.stepped is None else clip.stepped.tolist(),
        sorted(clip.stepped_curves),
    )


def read_clip(entry: ClipEntry) -> Clip:
    bare = bare_skeleton(dict(entry.parents), None)
    rest, frames = (Transforms(*(array.read() for array in arrays)) for arrays in (entry.rest, entry.frames))
    curves = {name: array.read() for name, array in entry.curves.items()}
    # Building checks it all, but normalises the rotations, so the arrays themselves are kept.
    build_clip("rest", bare, rest, 1, {}, ())
    built = build_clip(entry.name, bare, frames, 1 / entry.frame_time, curves, entry.markers)
    ours, theirs = (*rest, *frames, *curves.values()), (*bare.rest, *built.frames, *built.curves.values())
    stepped = None if entry.stepped is None else np.array(entry.stepped, bool)
    if [each.shape for each in ours] != [each.shape for each in theirs] or (
        stepped is not None and len(stepped) != len(bare.joints)
    ):
        raise KinetreeError("its tracks don't all have its joints and its frames")
    tips = {number: np.array(entry.tips[joint]) for number, joint in enumerate(bare.joints) if joint in entry.tips}
    skeleton = Skeleton(bare.joints, bare.parents, rest, tips)
    held = frozenset(entry.stepped_curves) & frozenset(curves)
    return Clip(entry.name, skeleton, entry.frame_time, frames, curves, built.markers, stepped, held)


def _arrays(transforms: Transforms) -> tuple[Array, Array, Array]:
    return Array.of(transforms.translations), Array.of(transforms.rotations), Array.of(transforms.scales)
