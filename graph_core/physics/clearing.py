"""Keeping a body out of the ground while it fades from a ragdoll to a pose, though both ends are clear of it."""

from collections.abc import Sequence

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.physics.frames import Placed
from graph_core.physics.moments import Moment
from graph_core.physics.ragdoll import Ragdoll

_UP = np.array([0.0, 1.0, 0.0])
_SOFT = 0.9  # an exact elbow would snap where it is straight, and where it is folded
_AROUND = np.mgrid[-1:1:9j, -1:1:9j].reshape(2, -1).T @ [[0.8, 0.6], [-0.6, 0.8]]  # askew, so as not to match a stair
_FIT = np.linalg.pinv(np.column_stack([_AROUND, np.ones(len(_AROUND))]))


def clearances(ragdoll: Ragdoll, poses: Sequence[Placed], moment: Moment) -> Floats:
    """(poses, n, P) metres up to each part from a plane through the ground nearby. Steps would jolt the body."""
    reach = max(sum(float(np.linalg.norm(part.offset)) for part in ragdoll.parts) / 6, 1e-3)
    middles = moment.origin[:, ::2]
    planes = np.array([_FIT @ moment.ground(row)(middle + reach * _AROUND) for row, middle in enumerate(middles)])
    parts = np.array([moment.to_world(pose) for pose in poses])[..., None, :]
    ends = parts[..., :3] + quaternions.rotate(parts[..., 3:], np.array([part.ends for part in ragdoll.parts]))
    planes, aside = planes[:, None, None], (ends[..., ::2] - middles[:, None, None]) / reach
    heights = (aside * planes[..., :2]).sum(axis=-1) + planes[..., 2]
    return (ends[..., 1] - heights).min(axis=-1) - [part.radius for part in ragdoll.parts]


def raised(ragdoll: Ragdoll, placed: Placed, sunk: Floats) -> tuple[Floats, Floats]:
    """The parts' positions and rotations, with those that are `sunk` (n, P) metres brought up.

    An arm bends, as in a press-up. Were the body lifted for it, it would float on one straight arm.
    """
    bearing = np.delete(sunk, [part for arm in ragdoll.arms for part in arm], axis=1)
    lift = np.maximum(bearing.max(axis=1), 0)
    positions, rotations = placed.positions + lift[:, None, None] * _UP, placed.rotations.copy()
    for upper, lower, hand in ragdoll.arms:
        shoulder, elbow, wrist = positions[:, upper], positions[:, lower], positions[:, hand]
        arm, forearm = (np.linalg.norm(bone, axis=1) for bone in (elbow - shoulder, wrist - elbow))
        # It starts to give gradually.
        depth = np.maximum(sunk[:, hand] - lift, 0)
        goal = wrist + (depth**2 / (depth + forearm / 10 + 1e-12))[:, None] * _UP
        spans = ((np.array([wrist, goal]) - shoulder) ** 2).sum(axis=-1)
        was, wanted = np.arccos(_SOFT * np.clip((spans - arm**2 - forearm**2) / (2 * arm * forearm + 1e-12), -1, 1))
        hinge = quaternions.rotate(rotations[:, upper], ragdoll.parts[lower].axes[0])
        bend = quaternions.from_vectors(hinge * (wanted - was)[:, None])
        aim = quaternions.between(elbow + quaternions.rotate(bend, wrist - elbow) - shoulder, goal - shoulder)
        rotations[:, upper] = quaternions.multiply(aim, rotations[:, upper])
        rotations[:, lower] = quaternions.multiply(aim, quaternions.multiply(bend, rotations[:, lower]))
    return positions, rotations
