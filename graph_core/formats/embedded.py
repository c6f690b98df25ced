"""A clip kept in a graph file itself, as plain lists: how one that was made from arrays is saved."""

from typing import Any

import msgspec
import numpy as np

from graph_core.errors import KinetreeError
from graph_core.formats.typed import typed
from graph_core.motion.asset import Asset
from graph_core.motion.building import bare_skeleton, build_clip
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms

MOST_JOINT_FRAMES = 20_000_000  # joints times frames, since a small file can ask for many that don't move

_Tracks = dict[str, list[float]]  # by joint, each frame after the last


class _Motion(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    fps: float
    parents: dict[str, str | None]
    rest: _Tracks  # translation, rotation and scale
    translations: _Tracks = {}
    rotations: _Tracks = {}
    scales: _Tracks = {}
    curves: dict[str, list[float]] = {}
    markers: list[tuple[str, float]] = []


def embed(clip: Clip) -> dict[str, Any]:
    """Tracks that stay at the rest pose are left out."""
    skeleton, joints = clip.skeleton, clip.skeleton.joints
    moving = [
        {joint: track[:, n].ravel().tolist() for n, joint in enumerate(joints) if (track[:, n] != rest[n]).any()}
        for track, rest in zip(clip.frames, skeleton.rest, strict=True)
    ]
    # One track is always whole, for the clip's length.
    moving[1][joints[0]] = clip.frames.rotations[:, 0].ravel().tolist()
    motion = _Motion(
        clip.name,
        1 / clip.frame_time,
        {
            joint: joints[parent] if parent >= 0 else None
            for joint, parent in zip(joints, skeleton.parents, strict=True)
        },
        dict(zip(joints, np.concatenate(skeleton.rest, axis=1).tolist(), strict=True)),
        moving[0],
        moving[1],
        moving[2],
        {name: values.tolist() for name, values in clip.curves.items()},
        [tuple(marker) for marker in clip.markers],  # type: ignore[misc]
    )
    return msgspec.to_builtins(motion)


def read_embedded(raw: Any) -> Asset:
    """Errors give only the cause."""
    motion = typed(raw, _Motion)
    if motion.rest.keys() != motion.parents.keys() or any(len(pose) != 10 for pose in motion.rest.values()):
        raise KinetreeError("rest needs ten numbers for each joint in parents")
    tracks = [_frames(motion.translations, 3), _frames(motion.rotations, 4), _frames(motion.scales, 3)]
    longest = max(map(len, [*(column for track in tracks for column in track.values()), *motion.curves.values(), ()]))
    if longest * len(motion.parents) > MOST_JOINT_FRAMES:
        raise KinetreeError(f"its joints times its frames are over the limit of {MOST_JOINT_FRAMES}")
    bare = bare_skeleton(_parents_first(motion.parents), None)
    rest = np.split(np.array([motion.rest[joint] for joint in bare.joints]), [3, 7], axis=1)
    checked = build_clip("rest", bare, rest, 1, {}, ()).frames
    skeleton = Skeleton(bare.joints, bare.parents, Transforms(*(track[0] for track in checked)))
    clip = build_clip(motion.name, skeleton, tracks, motion.fps, motion.curves, motion.markers)
    return Asset(skeleton, {clip.name: clip})


def _parents_first(parents: dict[str, str | None]) -> dict[str, str | None]:
    """In the same order where that will do. A tool that tidies JSON may have sorted them by name."""
    ordered: dict[str, str | None] = {}
    for name in parents:
        line: dict[str, str | None] = {}
        joint: str | None = name
        while joint in parents and joint not in ordered and joint not in line:
            line[joint] = parents[joint]
            joint = parents[joint]
        ordered.update(reversed(line.items()))
    return ordered


def _frames(tracks: _Tracks, width: int) -> dict[str, Any]:
    for joint, values in tracks.items():
        if len(values) % width:
            raise KinetreeError(f'a track of "{joint}" has {len(values)} numbers, which is not {width} for each frame')
    return {joint: np.reshape(values, (-1, width)) for joint, values in tracks.items()}
