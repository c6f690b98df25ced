"""Closing a hand on what it holds."""

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.roles import FINGERS, SIDES, finger_roles
from graph_core.runtime.kit.call import Call, part, view
from graph_core.runtime.kit.joints import rotation, set_rotation
from graph_core.runtime.kit.vectors import inverse, part_of, product
from graph_core.runtime.records import InProgram

# A left hand round a handle, in a T-pose with the palm down.
_CURLS = 60, 145, 200  # degrees from straight, of each bone of a finger
_THUMB = (0.45, -0.75, 0.5), (0.75, -0.65, 0.1), (0.9, -0.1, -0.4)  # which way each of its bones points


class Knuckle(InProgram):
    """A row of `fist_of`."""

    joint: float
    x: float
    y: float
    z: float
    w: float


_knuckle_at = view(Knuckle)


def fist_of(rig: Rig, hand: int) -> Floats:
    """(K, 5): each finger joint of a humanoid's hand, and its local rotation when closed. Any other joint has none."""
    side = next((side for side in SIDES if rig.roles.get(f"{side}_hand") == hand), None)
    if side is None or rig.lack:
        return np.zeros((0, 5))
    body, mirror = rig.body, np.array([1 if side == "left" else -1, 1, 1])
    turns = {}
    for finger in FINGERS:
        for role, curl, way in zip(finger_roles(side, finger), np.radians(_CURLS), _THUMB, strict=True):
            if role in rig.roles:
                curled = quaternions.from_vectors(np.array([0, 0, -curl * mirror[0]]))
                turn = quaternions.between(mirror * [1.0, 0, 0], mirror * way) if finger == "thumb" else curled
                bearing, joint = quaternions.multiply(body.bearings[hand], turn), rig.roles[role]
                turns[joint] = quaternions.multiply(bearing, quaternions.inverse(body.axes[joint]))
    closed = posing.turned(rig.skeleton, body.stance, turns).rotations
    return np.column_stack([list(turns), closed[list(turns)]]).astype(float)


@part
def close_fingers(s: Call, knuckles: int, count: int, share: float) -> None:
    for index in range(count if share > 0 else 0):
        knuckle = _knuckle_at(s, knuckles, index)
        joint, closed = int(knuckle.joint), (knuckle.x, knuckle.y, knuckle.z, knuckle.w)
        posed = rotation(s, joint)
        set_rotation(s, joint, product(posed, part_of(product(inverse(posed), closed), share)))
