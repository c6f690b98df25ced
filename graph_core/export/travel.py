"""Putting root motion back into poses."""

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.skeleton import Skeleton, Transforms


def carried(skeleton: Skeleton, frames: Transforms, path: Floats) -> Transforms:
    """`frames` with the root joints in world space. `path` is (F, 4): x, y, z in metres and heading in radians."""
    roots, turns = skeleton.parents < 0, quaternions.about_y(path[:, 3:])
    # Only translations need float64, to hold far from the origin.
    translations, rotations = frames.translations.astype(float), frames.rotations.copy()
    translations[:, roots] = path[:, None, :3] + quaternions.rotate(turns, translations[:, roots])
    rotations[:, roots] = quaternions.multiply(turns, rotations[:, roots])
    return Transforms(translations, rotations, np.array(frames.scales))


def backwards(path: Floats) -> Floats:
    """`path` from its end to its start, as seen from its end."""
    from_end = path[::-1] - path[-1]
    from_end[:, :3] = quaternions.rotate(quaternions.about_y(-path[-1, 3]), from_end[:, :3])
    return from_end
