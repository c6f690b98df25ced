"""Between a character's local pose and where a ragdoll's parts are. Everything has a first axis of n."""

from typing import NamedTuple

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.physics.ragdoll import Ragdoll


class Placed(NamedTuple):
    """In model space."""

    positions: Floats  # (n, P, 3) of the parts
    rotations: Floats  # (n, P, 4)
    joint_frames: Floats  # (n, K + 1, 4, 4) of the parts' joints and their ancestors, and last of model space itself
    joint_turns: Floats  # (n, K + 1, 4)


class Frames:
    def __init__(self, skeleton: Skeleton, ragdoll: Ragdoll, simulated: Flags) -> None:
        self._ragdoll, self._simulated = ragdoll, simulated
        self._branch, self._kept = skeleton.branches_to(ragdoll.joints.tolist())
        self._own = np.searchsorted(self._kept, ragdoll.joints)
        self._flips = posing.flips(self._branch)
        above = skeleton.parents[ragdoll.joints]
        self._carriers = np.where(above < 0, -1, ragdoll.owners[above])
        # A part that the skeleton doesn't hang from its own parent, as with feet on a root bone, has to be moved too.
        hung = np.array([0 <= part.parent == each for part, each in zip(ragdoll.parts, self._carriers, strict=True)])
        self._loose = np.flatnonzero(simulated & ~hung)

    def place(self, pose: Transforms) -> Placed:
        local = Transforms(*(track[:, self._kept] for track in pose))
        frames = _and(self._branch.matrices(local), np.eye(4))
        turns = _and(quaternions.multiply(local.rotations, self._flips), quaternions.IDENTITY)
        # Each round doubles the run of ancestors that a joint has taken in, so there are few NumPy calls.
        above = np.append(self._branch.parents, -1)
        while above.max() >= 0:
            turns, above = quaternions.multiply(turns[:, above], turns), above[above]
        rotations = quaternions.multiply(turns[:, self._own], self._ragdoll.axes)
        return Placed(frames[:, self._own][..., :3, 3], rotations, frames, turns)

    def put(self, pose: Transforms, placed: Placed, positions: Floats, rotations: Floats) -> None:
        """Change `pose`, whose parts are `placed`, so that they are at `positions` and `rotations`."""
        joints, above, own = self._ragdoll.joints, self._branch.parents[self._own], self._simulated
        moves = quaternions.multiply(rotations, quaternions.inverse(placed.rotations))
        moves[:, ~own] = quaternions.IDENTITY
        undo = quaternions.inverse(_and(moves, quaternions.IDENTITY)[:, self._carriers])
        frame = placed.joint_turns[:, above]
        turns = quaternions.multiply(undo, quaternions.multiply(moves, frame))
        turns = quaternions.multiply(quaternions.multiply(quaternions.inverse(frame), turns), pose.rotations[:, joints])
        pose.rotations[:, joints[own]] = turns[:, own]
        if len(loose := self._loose):
            carriers, positions = self._carriers[loose], np.where(own[:, None], positions, placed.positions)
            was, now = (_and(each, np.zeros(3))[:, carriers] for each in (placed.positions, positions))
            points = was + quaternions.rotate(undo[:, loose], positions[:, loose] - now)
            frames = placed.joint_frames[:, above[loose]]
            local = np.linalg.pinv(frames[..., :3, :3]) @ (points - frames[..., :3, 3])[..., None]
            pose.translations[:, joints[loose]] = local[..., 0]


def _and(stack: Floats, last: Floats) -> Floats:
    """With one more item, which an index of -1 finds."""
    return np.concatenate([stack, np.broadcast_to(last, (len(stack), 1, *last.shape))], axis=1)
