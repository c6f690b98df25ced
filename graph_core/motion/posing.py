"""Reading and setting joints in model space, under ancestors that may be turned, scaled or mirrored."""

from collections.abc import Mapping

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.skeleton import Skeleton, Transforms


def flips(skeleton: Skeleton) -> Floats:
    """(J, 4) the half turn that is hidden in a scale such as (-1, 1, 1). What is left of such a scale is uniform."""
    negative = skeleton.rest.scales < 0
    odd_one = negative != (negative.sum(axis=1, keepdims=True) > 1)
    return np.column_stack([odd_one, ~odd_one.any(axis=1)]).astype(float)


def model_rotations(skeleton: Skeleton, pose: Transforms) -> Floats:
    """(..., J, 4)"""
    return skeleton.rotations(pose._replace(rotations=quaternions.multiply(pose.rotations, flips(skeleton))))


def repeated(pose: Transforms, count: int) -> Transforms:
    """`count` frames of one pose, which may be written to."""
    return Transforms(*(np.repeat(track[None], count, axis=0).astype(float) for track in pose))


def turned(skeleton: Skeleton, pose: Transforms, rotations: Mapping[int, Floats]) -> Transforms:
    """`pose` with some joints at the given (..., 4) rotations in model space. The others go with their parents."""
    hidden = flips(skeleton)
    local = quaternions.multiply(pose.rotations, hidden)
    model: dict[int, Floats] = {-1: quaternions.IDENTITY}
    for joint in skeleton.branches_to(rotations)[1] if rotations else ():
        above = model[int(skeleton.parents[joint])]
        if joint in rotations:
            local[..., joint, :] = quaternions.multiply(quaternions.inverse(above), rotations[joint])
        model[joint] = quaternions.multiply(above, local[..., joint, :])
    return pose._replace(rotations=quaternions.multiply(local, quaternions.inverse(hidden)))


def placed(skeleton: Skeleton, pose: Transforms, joint: int, place: Floats) -> Transforms:
    """`pose` with `joint` at `place` (..., 3) in model space."""
    if (parent := int(skeleton.parents[joint])) >= 0:
        above = matrix_of(skeleton, pose, parent)
        place = (np.linalg.pinv(above[..., :3, :3]) @ (place - above[..., :3, 3])[..., None])[..., 0]
    translations = np.array(pose.translations, dtype=float)
    translations[..., joint, :] = place
    return pose._replace(translations=translations)


def matrix_of(skeleton: Skeleton, pose: Transforms, joint: int) -> Floats:
    """(..., 4, 4) from the frame of `joint` to model space."""
    part, kept = skeleton.branches_to([joint])
    return part.matrices(Transforms(*(track[..., kept, :] for track in pose)))[..., -1, :, :]


def sizes(skeleton: Skeleton) -> Floats:
    """(J + 1,) metres per unit of each joint's frame at rest, under 0 if mirrored. The last is for a root's parent."""
    return divisor(np.append(np.cbrt(np.linalg.det(skeleton.matrices(skeleton.rest))), 1))


def divisor(scales: Floats) -> Floats:
    """`scales`, with 1 for those that hide a joint by being 0."""
    return np.where(np.abs(scales) > 1e-12, scales, 1)
