"""A BVH file states neither its unit nor its up axis. Both are found from the body."""

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import UpAxis
from graph_core.motion.skeleton import Skeleton, Transforms

# Metres per unit, and its name.
UNITS = {
    1.0: "metres",
    0.0254 / 0.45: "CMU units",
    0.0254: "inches",
    0.01: "centimetres",
    0.001: "millimetres",
}
# The longest reach, in file units, that is taken for each of UNITS. A person's is about 2.2 m.
_BODY_REACHES = (8, 55, 115, 800, np.inf)
# A prop can be any size, so only the metric units are worth a guess.
_PROP_REACHES = (8, 0, 0, 800, np.inf)
_FEWEST_BODY_JOINTS = 9
_SAMPLED_FRAMES = 32
# Shares of the reach.
_USUAL_CLEARANCE = 0.004
_NO_FLOOR = 0.09
_STANDING_BONUS = 0.025
_Y, _Z = 1, 2


def find_scale(parents: Indices, translations: Floats) -> float:
    """Metres per file unit, from the bones alone, so that a skeleton's takes agree. `translations` is (F, J, 3)."""
    reach = _reach(parents, translations)
    limits = _BODY_REACHES if _is_body(parents) else _PROP_REACHES
    return next(scale for scale, limit in zip(UNITS, limits, strict=True) if reach <= limit)


def find_up(skeleton: Skeleton, frames: Transforms) -> UpAxis:
    """The axis whose zero is the floor, or else the one that the body stands along. Y wins any doubt."""
    reach = _reach(skeleton.parents, frames.translations)
    if not _is_body(skeleton.parents) or reach == 0:
        return "y"
    poses = Transforms(*(_sampled(track) for track in frames))
    hips = _first_fork(skeleton.parents)
    positions = skeleton.positions(poses)[:, hips:] / reach
    extent = np.median(np.ptp(positions, axis=1), axis=0)
    tallest = int(np.argmax(extent))

    # A body that stands at the origin with no floor under it has its back near z = 0, as one that lies there does.
    at_rest = np.ptp(skeleton.positions(skeleton.rest)[hips:], axis=0)
    upright = quaternions.rotate(skeleton.rotations(poses)[:, hips], np.eye(3)[_Y])[:, _Y]
    if tallest == _Y and at_rest[_Y] > 2 * at_rest[_Z] and np.median(upright) > 0.97:
        return "y"

    # The lowest joint is a little above a floor most of the time, and seldom under it.
    clearance = positions.min(axis=1) - _USUAL_CLEARANCE
    misfit = np.minimum(np.percentile(np.maximum(clearance, -2 * clearance), 70, axis=0), _NO_FLOOR)
    misfit[tallest] -= _STANDING_BONUS
    return "z" if misfit[_Z] < misfit[_Y] else "y"


def _sampled(track: Floats) -> Floats:
    return track[:: -(-len(track) // _SAMPLED_FRAMES)]


def _child_counts(parents: Indices) -> Indices:
    return np.bincount(parents[parents >= 0], minlength=len(parents))


def _is_body(parents: Indices) -> bool:
    return len(parents) >= _FEWEST_BODY_JOINTS and _child_counts(parents).max() > 1


def _first_fork(parents: Indices) -> int:
    return int(np.argmax(_child_counts(parents) > 1))


def _reach(parents: Indices, translations: Floats) -> float:
    """The longest way along the bones between two joints. End Sites don't count: some files fill them with junk."""
    lengths = np.linalg.norm(_sampled(translations), axis=-1)
    bones = np.median(lengths, axis=0)
    # What stretches, or leads from a root bone to the hips, is the body's place and not its size.
    bones[np.ptp(lengths, axis=0) > 0.1 * bones] = 0
    bones[: _first_fork(parents) + 1] = 0
    below = np.zeros(len(parents))
    reach = 0.0
    for joint in reversed(range(len(parents))):
        if (parent := parents[joint]) >= 0:
            branch = below[joint] + bones[joint]
            reach = max(reach, below[parent] + branch)
            below[parent] = max(below[parent], branch)
    return reach
