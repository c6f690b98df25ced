"""The channels that a clip may key, and the joint rotations that they stand for.

Angles are in degrees from standing straight with the arms hanging, palms to the thighs.
"""

from collections.abc import Mapping

import numpy as np

from graph_core.mannequin.skeleton import ACROSS, FINGERS, INDEX, JOINTS, SIDES, opposite
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats

X, Y, Z = np.eye(3)

# A channel turns each of its joints about an axis, by as many degrees a unit as the axis is long.
Action = dict[str, Floats]


def _spinal(part: str, shares: Mapping[str, float]) -> dict[str, Action]:
    """`turn` and `lean` are to the left, and `bend` is forward."""
    motions = {"turn": Y, "bend": X, "lean": -Z}
    return {
        f"{part}.{motion}": {joint: share * axis for joint, share in shares.items()} for motion, axis in motions.items()
    }


def _curl(finger: str, gain: float) -> Action:
    return {f"left_{finger}_{bone}": -gain * share * Z for bone, share in ((1, 0.9), (2, 1.1), (3, 0.7))}


_CENTRAL: dict[str, Action] = {
    **_spinal("pelvis", {"hips": 1}),
    "pelvis.roll": {"hips": Y},  # about the spine, which `turn` is only while upright
    **_spinal("back", {"spine": 0.3, "chest": 0.35, "upper_chest": 0.35}),
    **_spinal("chest", {"upper_chest": 1}),
    **_spinal("neck", {"neck": 1}),
    **_spinal("head", {"neck": 0.4, "head": 0.6}),
    "jaw.open": {"jaw": X},
    "eyes.turn": {"left_eye": Y, "right_eye": Y},
    "eyes.bend": {"left_eye": X, "right_eye": X},
}
# `flex` is forward or closing, `abduct` is away from the body, and `twist` is inward.
_LEFT: dict[str, Action] = {
    "shoulder.forward": {"left_shoulder": -Y},
    "shoulder.raise": {"left_shoulder": Z},
    "arm.flex": {"left_upper_arm": -X},
    "arm.abduct": {"left_upper_arm": Z},
    "arm.twist": {"left_upper_arm": X},
    "elbow.flex": {"left_lower_arm": -Y},
    "forearm.twist": {"left_lower_arm": X / 2, "left_hand": X / 2},
    "wrist.flex": {"left_hand": -Z},
    "wrist.abduct": {"left_hand": -Y},
    "fingers.spread": {f"left_{name}_1": gain * Y for name, gain in zip(FINGERS, (-1, 0, 0.8, 1.8), strict=True)},
    "fingers.curl": {joint: axis for finger in FINGERS for joint, axis in _curl(finger, 1).items()},
    **{f"{finger}.curl": _curl(finger, 1) for finger in FINGERS},
    "thumb.oppose": {"left_thumb_1": X},
    "thumb.curl": {f"left_thumb_{bone}": share * (0.8 * Y - 0.6 * Z) for bone, share in ((1, 0.4), (2, 0.8), (3, 1))},
    "thigh.flex": {"left_upper_leg": -X},
    "thigh.abduct": {"left_upper_leg": Z},
    "thigh.twist": {"left_upper_leg": -Y},
    "knee.flex": {"left_lower_leg": X},
    "ankle.twist": {"left_foot": -Y},
    "ankle.flex": {"left_foot": -X},
    "ankle.abduct": {"left_foot": Z},
    "toes.flex": {"left_toes": -X},
}
PAIRED = tuple(_LEFT)

# On each joint, a channel listed later turns about axes that the earlier ones have carried along.
ACTIONS: dict[str, Action] = {
    **_CENTRAL,
    **{f"left_{name}": action for name, action in _LEFT.items()},
    **{
        f"right_{name}": {opposite(joint): -ACROSS * axis for joint, axis in action.items()}
        for name, action in _LEFT.items()
    },
}
# What each channel reads in the skeleton's rest pose, where that isn't 0.
_AT_REST = {f"{side}_arm.abduct": 90.0 for side in SIDES}


def local_rotations(angles: Mapping[str, Floats], frames: int) -> Floats:
    """(F, J, 4) from (F,) degrees by channel. A channel that is left out is 0."""
    rotations = np.tile(quaternions.IDENTITY, (frames, len(JOINTS), 1))
    for name, action in ACTIONS.items():
        if name in angles or name in _AT_REST:
            radians = np.radians(angles.get(name, np.zeros(frames)) - _AT_REST.get(name, 0))
            joints = [INDEX[joint] for joint in action]
            turns = quaternions.from_vectors(radians[:, None, None] * np.array([*action.values()]))
            rotations[:, joints] = quaternions.multiply(rotations[:, joints], turns)
    return rotations
