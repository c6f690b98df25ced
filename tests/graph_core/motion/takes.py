"""Clips to test on, ways to alter them, and a plain player of prepared ones."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from graph_core.assets import cached_asset
from graph_core.motion.clip import Clip
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut
from graph_core.motion.skeleton import Skeleton, Transforms

# One cycle of each of the ACCAD gaits: first frame, last frame, and the hips' speed in m/s.
GAITS = {"walk": (82, 116, 1.30), "run": (17, 36, 4.95)}


def take(data, name):
    return next(iter(cached_asset(data / "bvh" / f"{name}.bvh").clips.values()))


def built_in(name):
    return cached_asset("builtin:mannequin").clips[name]


def chain(frames, frame_time=0.1, names=("base", "middle", "end")):
    """Joints one metre above each other, at rest throughout."""
    count = len(names)
    rest = Transforms(np.tile([0.0, 1, 0], (count, 1)), np.tile([0.0, 0, 0, 1], (count, 1)), np.ones((count, 3)))
    skeleton = Skeleton(tuple(names), np.arange(count) - 1, rest)
    return Clip("chain", skeleton, frame_time, Transforms(*(np.repeat(track[None], frames, 0) for track in rest)))


def with_track(clip, joint, **tracks):
    frames = Transforms(*(np.array(track, dtype=float) for track in clip.frames))
    for kind, values in tracks.items():
        getattr(frames, kind)[:, joint] = values
    return replace(clip, frames=frames)


def yaw(radians):
    return Rotation.from_rotvec(np.multiply.outer(radians, [0, 1, 0]))


def moved_rigidly(clip, turn=None, shift=0):
    turn = Rotation.identity() if turn is None else turn
    translations, rotations, _ = (np.array(track[:, 0]) for track in clip.frames)
    turned = (turn * Rotation.from_quat(rotations)).as_quat()
    return with_track(clip, 0, translations=turn.apply(translations) + shift, rotations=turned)


def bent(clip, degrees_a_second):
    """The same steps along a circle."""
    turn = yaw(np.radians(degrees_a_second) * clip.frame_time * np.arange(clip.frame_count))
    places = np.array(clip.frames.translations[:, 0])
    places = places[0] + np.cumsum(turn.apply(np.diff(places, axis=0, prepend=places[:1])), axis=0)
    return with_track(moved_rigidly(clip, turn), 0, translations=places)


def on_the_spot(clip):
    return with_track(clip, 0, translations=clip.frames.translations[:, 0] * [0, 1, 0])


def under_root_bone(clip, turn=None, scale=1.0):
    """The same motion under a root bone that never moves."""
    turn = Rotation.identity() if turn is None else turn
    bone = Transforms(np.zeros((1, 3)), turn.as_quat()[None], np.full((1, 3), scale))
    local = moved_rigidly(clip, turn.inv())
    local = with_track(local, 0, translations=local.frames.translations[:, 0] / scale, scales=1 / scale).frames
    old = clip.skeleton
    still = moved_rigidly(replace(clip, frames=Transforms(*(track[None] for track in old.rest))), turn.inv())
    still = with_track(still, 0, translations=still.frames.translations[:, 0] / scale, scales=1 / scale).frames
    rest = Transforms(*(np.vstack([a, b[0]]) for a, b in zip(bone, still, strict=True)))
    skeleton = Skeleton(("ground", *old.joints), np.append(-1, old.parents + 1), rest)
    tracks = (np.hstack([np.tile(a, (clip.frame_count, 1, 1)), b]) for a, b in zip(bone, local, strict=True))
    return replace(clip, skeleton=skeleton, frames=Transforms(*tracks), stepped=None)


def prepare(clip, first=0, last=None, **choices):
    """Cut at frames."""
    last = clip.frame_count - 1 if last is None else last
    return prepare_clip(clip, Cut(first * clip.frame_time, last * clip.frame_time, **choices), clip.skeleton)


def velocity(prepared):
    return prepared.path[-1, :3] / prepared.duration


def play(prepared, skeleton, loops=1):
    """(F, J, 3) world positions at each prepared frame."""
    poses = skeleton.positions(prepared.frames)
    once = np.stack([yaw(step[3]).apply(pose) + step[:3] for step, pose in zip(prepared.path, poses, strict=True)])
    played = [once]
    for _ in range(loops - 1):
        carried = yaw(prepared.path[-1, 3]).apply(played[-1].reshape(-1, 3)) + prepared.path[-1, :3]
        played.append(carried.reshape(once.shape))
    return np.concatenate([*(each[:-1] for each in played), played[-1][-1:]])


def rigid_misfit(played, source):
    """The largest distance left between two motions after the best turn about Y and shift on the ground."""
    a, b = ((points[..., 2] + 1j * points[..., 0]).ravel() for points in (played, source))
    a, b = a - a.mean(), b - b.mean()
    ground = np.abs(a * np.exp(1j * np.angle(np.vdot(a, b))) - b).max()
    return max(ground, np.abs(played[..., 1] - source[..., 1]).max())
