"""Limbs of two bones: their joints, and the way that they bend."""

from typing import NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.roles import ARM, LEG, SIDES, sided

_BENT = 0.2  # the sine of a bend that shows its plane


class Limb(NamedTuple):
    upper: int
    middle: int
    tip: int


def limb_of(rig: Rig, tip: int) -> Limb | None:
    """A hand's or a foot's own limb, past any twist bones; else the tip's parent and grandparent, if it has them."""
    lineage = rig.skeleton.lineage(tip)
    for roles in (sided(side, parts) for side in SIDES for parts in (ARM[1:], LEG[:3])):
        upper, middle, end = (rig.roles.get(role, -1) for role in roles)
        if end == tip and upper in lineage and middle in lineage:
            return Limb(upper, middle, tip)
    return Limb(*lineage[-3:]) if len(lineage) > 2 else None


@kept_while_used(recent=64)
def hinge_of(rig: Rig, limb: Limb) -> Floats:
    """(3,) the unit axis, in the upper joint's frame, about which the middle one turns as it bends."""
    skeleton, joints = rig.skeleton.branches_to([limb.tip])
    upper, middle, tip = (joints.index(joint) for joint in limb)
    for pose in rig.samples(joints):
        places, turns = skeleton.positions(pose), skeleton.rotations(pose)[:, upper]
        normals = np.cross(unit(places[:, middle] - places[:, upper]), unit(places[:, tip] - places[:, middle]))
        normals = quaternions.rotate(quaternions.inverse(turns), normals)
        bent = normals[np.linalg.norm(normals, axis=1) > _BENT]
        if len(bent) and np.linalg.norm(bent.mean(axis=0)) > _BENT / 2:
            return unit(bent.sum(axis=0))
    # It is always straight. A knee bends backward, and anything else forward.
    is_leg = any(leg.thigh == limb.upper for leg in rig.anatomy.legs)
    along = unit(places[0, middle] - places[0, upper])
    normal = np.cross(along, [0, 0, -1 if is_leg else 1] if abs(along[2]) < 0.9 else [0, 1, 0])
    return quaternions.rotate(quaternions.inverse(turns[0]), unit(normal))
