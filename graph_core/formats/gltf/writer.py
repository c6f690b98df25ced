"""A character and clips of its skeleton as one GLB file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graph_core.formats.gltf.writing_buffer import Glb
from graph_core.formats.gltf.writing_meshes import add_child, add_meshes
from graph_core.formats.names import distinct
from graph_core.motion.arrays import Flags, Floats, unit
from graph_core.motion.asset import Asset, Mesh, Morph
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton

_PATHS = ("translation", "rotation", "scale")
_STILL = 5e-7  # a few steps of float32, which is how far blending two equal poses strays
_STEP_SHARE = 0.01  # of a frame; how long a step takes on a channel that has to be linear


class _Channel(NamedTuple):
    node: int
    path: str
    times: Floats  # (K,) seconds
    values: Floats  # (K, width), or for morph weights (K x targets,)
    stepped: bool


def write_glb(path: Path, character: Asset, clips: Sequence[Clip]) -> None:
    """Each clip becomes an animation of its name. For an atomic save, take `path` from `storage.replacing`."""
    glb = Glb()
    _add_joints(glb, character.skeleton)
    meshes = add_meshes(glb, character)
    _add_scene(glb, character.skeleton, meshes)
    # Most engines leave a joint as the last animation had it, so what any clip moves is keyed in all of them.
    keyed = np.logical_or.reduce([_off_rest(clip) for clip in clips])
    keyed[0, 0] = True  # an animation can't be empty
    curves = {name for clip in clips for name in clip.curves}
    morphed = {node: mesh.morphs for node, mesh in meshes.items() if curves & {each.curve for each in mesh.morphs}}
    for clip in clips:
        channels = [*_joint_channels(clip, keyed), *(_morph_channel(clip, *entry) for entry in morphed.items())]
        _add_animation(glb, clip.name, channels)
    glb.write(path)


def _add_joints(glb: Glb, skeleton: Skeleton) -> None:
    rest = skeleton.rest._replace(rotations=unit(skeleton.rest.rotations))
    for joint, (name, parent) in enumerate(zip(skeleton.joints, skeleton.parents.tolist(), strict=True)):
        node = {"name": name} | {path: track[joint].tolist() for path, track in zip(_PATHS, rest, strict=True)}
        add_child(glb, parent, node) if parent >= 0 else glb.add("nodes", node)
    for joint, tip in skeleton.tips.items():
        add_child(glb, joint, {"name": f"{skeleton.joints[joint]}_end", "translation": np.asarray(tip).tolist()})


def _add_scene(glb: Glb, skeleton: Skeleton, meshes: Mapping[int, Mesh]) -> None:
    nodes, roots = glb.document["nodes"], np.flatnonzero(skeleton.parents < 0).tolist()
    if len(roots) > 1:  # a skin's joints must have one root
        roots = [glb.add("nodes", {"name": "Armature", "children": roots})]
    glb.document["scene"] = glb.add("scenes", {"nodes": roots + [node for node in meshes if "skin" in nodes[node]]})
    # Engines find what a track moves by name. The joints come first, and so keep theirs.
    for node, name in zip(nodes, distinct([node["name"] for node in nodes], range(len(nodes))), strict=True):
        node["name"] = name


def _off_rest(clip: Clip) -> Flags:
    """(J, 3) whether each joint's translation, rotation and scale ever leaves the rest pose."""
    ranges = ((track.min(axis=0), track.max(axis=0)) for track in clip.frames)
    gaps = [np.abs(np.subtract(ends, rest)) for ends, rest in zip(ranges, clip.skeleton.rest, strict=True)]
    return np.stack([gap.max(axis=(0, 2)) > _STILL for gap in gaps], axis=-1)


def _joint_channels(clip: Clip, keyed: Flags) -> Iterator[_Channel]:
    times = np.arange(clip.frame_count) * clip.frame_time
    for joint, part in np.argwhere(keyed).tolist():
        values = clip.frames[part][:, joint]
        if _PATHS[part] == "rotation":
            values = unit(_without_flips(values))
        if len(values) > 2 and np.ptp(values, axis=0).max() <= _STILL:
            yield _Channel(joint, _PATHS[part], times[[0, -1]], values[[0, 0]], False)
        else:
            yield _Channel(joint, _PATHS[part], times, values, clip.stepped is not None and clip.stepped[joint, part])


def _morph_channel(clip: Clip, node: int, morphs: Sequence[Morph]) -> _Channel:
    """One channel holds all of a node's weights, so steps among smooth curves are written as steep ramps."""
    times = np.arange(clip.frame_count) * clip.frame_time
    steps = [morph.curve in clip.stepped_curves for morph in morphs if morph.curve in clip.curves]
    if any(steps) and not all(steps):
        times = np.sort(np.concatenate([times, times[1:] - _STEP_SHARE * clip.frame_time]))
        times = times[np.unique(times.astype(np.float32), return_index=True)[1]]
    curves = clip.sample_curves(times)
    weights = np.column_stack([curves.get(morph.curve, np.full(len(times), morph.default)) for morph in morphs])
    return _Channel(node, "weights", times, weights.ravel(), any(steps) and all(steps))


def _add_animation(glb: Glb, name: str, channels: Sequence[_Channel]) -> None:
    samplers = [
        {
            "input": glb.accessor(channel.times, bounded=True),
            "output": glb.accessor(channel.values),
            "interpolation": "STEP" if channel.stepped else "LINEAR",
        }
        for channel in channels
    ]
    targets = [{"sampler": n, "target": {"node": each.node, "path": each.path}} for n, each in enumerate(channels)]
    glb.add("animations", {"name": name, "samplers": samplers, "channels": targets})


def _without_flips(rotations: Floats) -> Floats:
    """(F, 4) with each on the same side as the last, for programs that interpolate them a component at a time."""
    flips = np.sum(rotations[1:] * rotations[:-1], axis=-1) < 0
    return rotations * np.cumprod([1, *np.where(flips, -1, 1)])[:, None]
