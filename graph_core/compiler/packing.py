"""Poses, clips and masks in the kernels' layout: float32, in blocks of eight joints."""

import functools
from dataclasses import dataclass

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.masks import joint_weights
from graph_core.motion.preparation import standing_pose
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.runtime.records import BLOCK, COMPONENTS, LANES

_STILL_JOINT = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], np.float32)
_ROUNDING = 1e-6  # of a translation or a scale; files hold them as float32, or in six digits


def blocks_for(count: int) -> int:
    return -(-count // LANES)


def pose_size(joints: int, curves: int) -> int:
    return blocks_for(joints) * BLOCK + blocks_for(curves) * LANES


@dataclass(frozen=True, eq=False)
class PackedClip:
    frames: Floats  # then, if it is `stepped`, a pose that has 0 for the tracks that are and 1 for the rest
    stepped: bool
    path: bytes  # a Place for each frame; empty if it stays put
    displaced: int  # as `records.Clip` has it


@kept_while_used(recent=8)
def pack_clip(
    clip: PreparedClip, skeleton: Skeleton, curves: tuple[str, ...], resting: tuple[float, ...]
) -> PackedClip:
    """A curve that the clip lacks has its `resting` value."""
    translations, rotations, scales = clip.frames
    flips = np.sum(rotations[1:] * rotations[:-1], axis=-1) < 0
    signs = np.concatenate([np.ones((1, rotations.shape[1])), np.cumprod(1 - 2 * flips, axis=0)])
    joints = np.concatenate([translations, rotations * signs[..., None], scales], axis=-1)
    values = np.zeros((len(joints), len(curves)))
    for index, name in enumerate(curves):
        values[:, index] = clip.curves.get(name, resting[index])
    stepped = np.zeros((joints.shape[1], 3), bool) if clip.stepped is None else clip.stepped
    has_steps = bool(clip.stepped_curves) or bool(stepped.any())
    if has_steps:
        joints = np.concatenate([joints, np.repeat(~stepped, [3, 4, 3], axis=1)[None]])
        values = np.concatenate([values, [[name not in clip.stepped_curves for name in curves]]])
    path = clip.path.astype(float).tobytes() if clip.path.any() else b""
    return PackedClip(_pack(joints, values), has_steps, path, _displaced_blocks(clip.frames, _grounded_rest(skeleton)))


@kept_while_used(recent=8)
def pack_rest_and_stance(character: Asset, resting: tuple[float, ...]) -> Floats:
    poses = _grounded_rest(character.skeleton), standing_pose(character)
    return _pack(np.stack([np.concatenate(pose, axis=-1) for pose in poses]), np.array([resting, resting]))


@kept_while_used(recent=64)
def pack_mask(skeleton: Skeleton, curves: tuple[str, ...], entries: tuple[tuple[str, float], ...] | None) -> Floats:
    """The joints' weights, then the curves'. A curve that the mask doesn't name goes with the root."""
    mask = None if entries is None else dict(entries)
    joints = joint_weights(skeleton, mask)
    values = [(mask or {}).get(name, joints[0]) for name in curves]
    parts = [np.pad(part, (0, -len(part) % LANES), mode="edge") for part in (joints, values) if len(part)]
    return np.concatenate(parts).astype(np.float32)


@functools.lru_cache(maxsize=16)
def parent_words(skeleton: Skeleton) -> bytes:
    return skeleton.parents.astype(np.int64).tobytes()


@functools.lru_cache(maxsize=16)
def lineage_words(skeleton: Skeleton) -> bytes:
    lines: list[list[int]] = []
    for joint, parent in enumerate(skeleton.parents.tolist()):
        lines.append([*(lines[parent] if parent >= 0 else ()), joint])
    bounds = np.cumsum([len(lines) + 1, *map(len, lines)])
    return np.concatenate([bounds, *lines]).astype(np.int64).tobytes()


def _displaced_blocks(frames: Transforms, rest: Transforms) -> int:
    displaced = np.zeros(len(rest.scales), bool)
    for values, resting in ((frames.translations, rest.translations), (frames.scales, rest.scales)):
        gaps = np.maximum(values.max(axis=0) - resting, resting - values.min(axis=0))
        displaced |= gaps.max(axis=1) > _ROUNDING * np.abs(resting).max(axis=1)
    return int(np.bitwise_or.reduce(np.int64(1) << np.flatnonzero(displaced) // LANES % 64))


def _grounded_rest(skeleton: Skeleton) -> Transforms:
    """Like a clip's poses, it stands over the origin, wherever its file puts it."""
    rest, roots = skeleton.rest, skeleton.parents < 0
    return rest._replace(translations=rest.translations - roots[:, None] * rest.translations[0] * [1, 0, 1])


def _pack(joints: Floats, curves: Floats) -> Floats:
    """(F, J, 10) and (F, C) as F poses, flat."""
    count, blocks = len(joints), blocks_for(joints.shape[1])
    padded = np.tile(_STILL_JOINT, (count, blocks * LANES, 1))
    padded[:, : joints.shape[1]] = joints
    poses = np.zeros((count, pose_size(joints.shape[1], curves.shape[1])), np.float32)
    poses[:, : blocks * BLOCK] = padded.reshape(count, blocks, LANES, COMPONENTS).swapaxes(2, 3).reshape(count, -1)
    poses[:, blocks * BLOCK :][:, : curves.shape[1]] = curves
    return poses.ravel()
