"""A running character's poses, kept at an even rate. Its inputs are `replay`'s to keep."""

import math
from typing import NamedTuple

import numpy as np

from graph_core.api.character import Character
from graph_core.export.travel import carried
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.motion.clip import ON_FRAME, Clip
from graph_core.motion.skeleton import Transforms


class _Pose(NamedTuple):
    joints: Transforms
    place: Floats  # (4,) x, y, z in metres and heading in radians
    curves: dict[str, float]

    @classmethod
    def of(cls, character: Character) -> "_Pose":
        joints = Transforms(character.local_translations, character.local_rotations, character.local_scales)
        return cls(joints, np.append(character.position, math.radians(character.heading)), character.curves)

    def toward(self, other: "_Pose", share: float) -> "_Pose":
        (shifts, turns, scales), theirs = self.joints, other.joints
        joints = Transforms(
            shifts + share * (theirs.translations - shifts),
            quaternions.slerp(turns, theirs.rotations, np.array([share])),
            scales + share * (theirs.scales - scales),
        )
        move = other.place - self.place
        move[3] = math.remainder(move[3], math.tau)
        curves = {name: end + (1 - share) * (self.curves.get(name, end) - end) for name, end in other.curves.items()}
        return _Pose(joints, self.place + share * move, curves)


def body_of(character: Character) -> Asset:
    """The asset that gives a running character its skeleton and meshes."""
    return character._simulation.program.character


class Recording:
    """Starts with the character's present pose, and holds up to `capacity` frames."""

    def __init__(self, character: Character, fps: float, capacity: int) -> None:
        self.body, self.fps, self.capacity = body_of(character), fps, capacity
        self.count = 0
        # The system gives these their memory only as they fill.
        joints = len(self.body.skeleton.joints)
        self._joints = Transforms(*(np.empty((capacity, joints, width), np.float32) for width in (3, 4, 3)))
        self._path = np.empty((capacity, 4))
        self._curves: dict[str, Floats] = {}
        self._defaults = {morph.curve: morph.default for mesh in self.body.meshes for morph in mesh.morphs}
        self._last = _Pose.of(character)
        self._ahead = 0.0  # how far `_last` is past the newest frame, in frames
        self._keep(self._last)

    @property
    def seconds(self) -> float:
        return (self.count - 1) / self.fps

    @property
    def full(self) -> bool:
        return self.count == self.capacity

    def fits(self, character: Character) -> bool:
        """Whether it still has the skeleton that the recording began with, perhaps read afresh."""
        ours, theirs = self.body.skeleton, body_of(character).skeleton
        return ours is theirs or (
            ours.joints == theirs.joints
            and np.array_equal(ours.parents, theirs.parents)
            and all(map(np.allclose, ours.rest, theirs.rest))
        )

    def follow(self, character: Character, dt: float) -> None:
        """Take the pose `dt` seconds after the last. Frames that fall between the two are interpolated."""
        pose, frames = _Pose.of(character), dt * self.fps
        self._ahead += frames
        while self._ahead > 1 - ON_FRAME and not self.full:
            self._ahead -= 1
            self._keep(pose if self._ahead < ON_FRAME else self._last.toward(pose, 1 - self._ahead / frames))
        self._last = pose

    def clip(self, name: str) -> Clip:
        """The frames so far, with root motion on the root joints."""
        skeleton, count = self.body.skeleton, self.count
        frames = carried(skeleton, Transforms(*(track[:count] for track in self._joints)), self._path[:count])
        curves = {curve: values[:count].copy() for curve, values in self._curves.items()}
        return Clip(name, skeleton, 1 / self.fps, frames, curves)

    def _keep(self, pose: _Pose) -> None:
        for track, values in zip(self._joints, pose.joints, strict=True):
            track[self.count] = values
        self._path[self.count] = pose.place
        # An edit may bring a curve in or take it out at any time. Only those that drive morph targets are exported.
        for name in pose.curves.keys() & self._defaults.keys():
            if name not in self._curves:
                self._curves[name] = np.full(self.capacity, self._defaults[name], np.float32)
            self._curves[name][self.count] = pose.curves[name]
        self.count += 1
