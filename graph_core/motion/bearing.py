"""Where a body is, which way it faces and where its feet are, frame by frame.

A point or a vector on the ground is the complex number z + ix, so a heading is an argument and a turn is a product.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graph_core.motion import quaternions
from graph_core.motion.anatomy import Anatomy
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.skeleton import Skeleton, Transforms

Ground = NDArray[np.complexfloating]

# The facing has length 2 upright and 0 upside down. Under this it is too unsteady to follow.
_TRUSTED_FACING = 0.5


class Bearing(NamedTuple):
    """In model space and metres."""

    hips: Floats  # (F, 3)
    heading: Floats  # (F,) of the pelvis, in unwrapped radians
    feet: Floats  # (F, legs, 2, 3): each ankle, and the front of that foot


def on_ground(vectors: Floats) -> Ground:
    return vectors[..., 2] + 1j * vectors[..., 0]


def in_space(ground: Ground, height: Floats) -> Floats:
    return np.stack([ground.imag, height, ground.real], axis=-1)


def follow(skeleton: Skeleton, anatomy: Anatomy, frames: Transforms) -> Bearing:
    if not anatomy.legs:
        root = anatomy.hips
        turn = quaternions.multiply(frames.rotations[:, root], quaternions.inverse(skeleton.rest.rotations[root]))
        axes = quaternions.matrices(turn)
        heading = _heading(axes[..., 0], axes[..., 2])
        return Bearing(frames.translations[:, root], heading, np.zeros((len(turn), 0, 2, 3)))

    left, right = anatomy.legs[:2]
    chest = anatomy.hips if anatomy.chest is None else anatomy.chest
    wanted = [anatomy.hips, chest, left.thigh, right.thigh, *anatomy.foot_joints]
    part, kept = skeleton.branches_to(wanted)
    matrices = dict(
        zip(kept, part.matrices(Transforms(*(track[:, kept] for track in frames))).swapaxes(0, 1), strict=True)
    )
    place = {joint: matrices[joint][:, :3, 3] for joint in wanted}

    feet = np.empty((len(frames.rotations), len(anatomy.legs), 2, 3))
    for index, leg in enumerate(anatomy.legs):
        tip = matrices[leg.ankle][:, :3, :3] @ skeleton.tips.get(leg.ankle, np.zeros(3))
        feet[:, index, 0] = place[leg.ankle]
        feet[:, index, 1] = place[leg.ankle] + tip if leg.toe is None else place[leg.toe]

    leftward = unit(place[left.thigh] - place[right.thigh])
    upward = np.array([0.0, 1.0, 0.0]) if anatomy.chest is None else place[chest] - place[anatomy.hips]
    return Bearing(place[anatomy.hips], _heading(leftward, unit(np.cross(leftward, upward))), feet)


def _heading(leftward: Floats, forward: Floats) -> Floats:
    """The twist about the vertical. Both axes vote, so it holds for a body on its front, back or side."""
    facing = on_ground(forward) - 1j * on_ground(leftward)
    strength = np.abs(facing)
    trusted = np.flatnonzero(strength > max(min(_TRUSTED_FACING, strength.max() / 2), 1e-9))
    if not len(trusted):
        return np.zeros(len(facing))
    return np.interp(np.arange(len(facing)), trusted, np.unwrap(np.angle(facing[trusted])))
