"""Playing a clip on another skeleton, joint by joint of the same name."""

import numpy as np

from graph_core.errors import listing
from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.skeleton import Skeleton, Transforms

_SAME_LENGTH = 1e-4  # metres
_SAME_AXIS = np.cos(np.radians(30))


class Binding:
    """The joints that two skeletons share."""

    def __init__(self, source: Skeleton, target: Skeleton) -> None:
        self.source, self.target = source, target
        numbers = {name: joint for joint, name in enumerate(source.joints)}
        self.shared = {joint: numbers[name] for joint, name in enumerate(target.joints) if name in numbers}
        names = {target.joints[joint] for joint in self.shared}
        theirs, ours = _attachments(source, names), _attachments(target, names)
        self.misplaced = [name for name in ours if ours[name] != theirs[name]]
        self.tops = [joint for joint in self.shared if ours[target.joints[joint]] is None]
        self._sizes = posing.sizes(source), posing.sizes(target)

    def fault(self) -> str:
        """Why the names are not those of one rig; "" if they are."""
        if not self.shared:
            return "no joint has the same name"
        if self.misplaced:
            first = self.misplaced[0]
            return (
                f'the parents of {listing(self.misplaced)} differ; "{first}" is {_placed(self.source, first)} in the '
                f"clip, but {_placed(self.target, first)} in the character"
            )
        if 2 * len(self.shared) < min(len(self.source.joints), len(self.target.joints)):
            return f"only {listing(self.target.joints[joint] for joint in self.shared)} is in both"
        return ""

    def is_exact(self, hips: int) -> bool:
        """Whether the shared bones are the very same. Where the hips and their ancestors rest is no part of that."""
        ours = self._bones(hips)
        offsets = self._offsets(ours)
        return bool(np.abs(offsets[0] - offsets[1]).max(initial=0) < _SAME_LENGTH)

    def has_same_axes(self, hips: int) -> bool:
        """Whether the bones run along the same axes of their joints, so that a rotation means the same to both."""
        theirs, ours = self._offsets(self._bones(hips))
        weights = np.linalg.norm(theirs, axis=-1) * np.linalg.norm(ours, axis=-1)
        astray = np.sum(unit(theirs) * unit(ours), axis=-1) < _SAME_AXIS
        return bool(weights[astray].sum() <= 0.2 * weights.sum())

    def play(self, frames: Transforms, rig: Rig) -> Transforms:
        """The target keeps its bones' lengths, and whatever slides does so in proportion to the target's size."""
        source, target, hips = self.source, self.target, rig.anatomy.hips
        ours, theirs = list(self.shared), list(self.shared.values())
        pose = posing.repeated(target.rest, len(frames.rotations))
        for track, played in zip(pose, frames, strict=True):
            track[:, ours] = played[:, theirs]
        scale, axes = self._scale(rig), np.tile(quaternions.IDENTITY, (len(target.joints) + 1, 1))
        if not self.has_same_axes(hips):
            rests = (
                posing.model_rotations(source, source.rest)[theirs],
                posing.model_rotations(target, target.rest)[ours],
            )
            axes[ours] = quaternions.multiply(quaternions.inverse(rests[0]), rests[1])
        into_parent = quaternions.inverse(axes[target.parents[ours]])
        pose.rotations[:, ours] = quaternions.multiply(
            into_parent, quaternions.multiply(pose.rotations[:, ours], axes[ours])
        )
        units = self._sizes[0][source.parents[theirs]] / self._sizes[1][target.parents[ours]]
        slides = quaternions.rotate(into_parent, frames.translations[:, theirs] - source.rest.translations[theirs])
        pose.translations[:, ours] = target.rest.translations[ours] + slides * scale * units[:, None]
        pose.scales[:, ours] *= target.rest.scales[ours] / posing.divisor(source.rest.scales[theirs])

        # The body is placed in model space, since the two may hang from other ancestors, or rest in other places.
        for joint in [joint for joint in target.lineage(hips) if joint in self.shared]:
            part, kept = source.branches_to([self.shared[joint]])
            above = Transforms(*(track[:, kept] for track in frames))
            if joint in self.tops:
                rotation = quaternions.multiply(posing.model_rotations(part, above)[:, -1], axes[joint])
                pose = posing.turned(target, pose, {joint: rotation})
            pose = posing.placed(target, pose, joint, scale * part.positions(above)[:, -1])
        return pose

    def _bones(self, hips: int) -> list[int]:
        placed = {*self.tops, *self.target.lineage(hips)}
        return [joint for joint in self.shared if joint not in placed]

    def _offsets(self, ours: list[int]) -> tuple[Floats, Floats]:
        """(N, 3) metres from each joint's parent, along that parent's axes: in the source, and in the target."""
        theirs = [self.shared[joint] for joint in ours]
        source, target = self.source, self.target
        return (
            source.rest.translations[theirs] * self._sizes[0][source.parents[theirs], None],
            target.rest.translations[ours] * self._sizes[1][target.parents[ours], None],
        )

    def _scale(self, rig: Rig) -> float:
        """By the legs, or by all the bones of a thing that has none."""
        bones = self._bones(rig.anatomy.hips)
        legs = {joint for leg in rig.anatomy.legs for joint in self.target.lineage(leg.ankle) if joint > leg.thigh}
        lengths = np.linalg.norm(self._offsets([joint for joint in bones if joint in legs] or bones), axis=-1).sum(
            axis=1
        )
        return float(lengths[1] / lengths[0]) if lengths.min() > _SAME_LENGTH else 1.0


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
