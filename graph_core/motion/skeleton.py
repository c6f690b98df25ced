"""A hierarchy of joints, and poses of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices, frozen


class Transforms(NamedTuple):
    """Each joint relative to its parent, for one pose or for any stack of them."""

    translations: Floats  # (..., J, 3), metres
    rotations: Floats  # (..., J, 4)
    scales: Floats  # (..., J, 3)


@dataclass(frozen=True, eq=False)
class Skeleton:
    joints: tuple[str, ...]
    parents: Indices  # (J,), -1 for a root; parents come before their children
    rest: Transforms
    # Where a bone with no child joint ends, as a BVH End Site does: joint index -> (3,) in that joint's frame.
    tips: Mapping[int, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for array in (self.parents, *self.rest):
            frozen(array)

    def matrices(self, pose: Transforms) -> Floats:
        """(..., J, 4, 4) joint to model space, acting on column vectors."""
        placed = np.zeros((*pose.translations.shape[:-1], 4, 4))
        placed[..., :3, :3] = quaternions.matrices(pose.rotations) * pose.scales[..., None, :]
        placed[..., :3, 3] = pose.translations
        placed[..., 3, 3] = 1
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                placed[..., joint, :, :] = placed[..., parent, :, :] @ placed[..., joint, :, :]
        return placed

    def positions(self, pose: Transforms) -> Floats:
        """(..., J, 3) in model space, metres."""
        return self.matrices(pose)[..., :3, 3].copy()

    def rotations(self, pose: Transforms) -> Floats:
        """(..., J, 4) in model space."""
        turned = np.array(pose.rotations, dtype=float)
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                turned[..., joint, :] = quaternions.multiply(turned[..., parent, :], turned[..., joint, :])
        return turned

    def lineage(self, joint: int) -> list[int]:
        """The joints from a root down to `joint`."""
        chain = [joint]
        while self.parents[chain[-1]] >= 0:
            chain.append(int(self.parents[chain[-1]]))
        return chain[::-1]

    def branches_to(self, joints: Iterable[int]) -> tuple["Skeleton", list[int]]:
        """A skeleton of `joints` and their ancestors alone, and the index here of each of its joints."""
        kept = sorted({link for joint in joints for link in self.lineage(joint)})
        parents = np.where(self.parents[kept] < 0, -1, np.searchsorted(kept, self.parents[kept]))
        rest = Transforms(*(track[kept] for track in self.rest))
        return Skeleton(tuple(self.joints[joint] for joint in kept), parents, rest), kept

    def depth_first(self) -> list[int]:
        """The joints in an order in which each is followed at once by its descendants."""
        children: dict[int, list[int]] = {}
        for joint, parent in enumerate(self.parents.tolist()):
            children.setdefault(parent, []).append(joint)
        order, waiting = [], children[-1][::-1]
        while waiting:
            order.append(waiting.pop())
            waiting += reversed(children.get(order[-1], []))
        return order
