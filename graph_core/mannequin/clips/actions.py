"""Actions of the upper body, made to be layered. Each starts and ends on the first pose of `idle`, or of `lie`.

The attack is the right arm's, the grab the left's and the dodge the spine's, so that all three can play at once.
"""

from collections.abc import Mapping
from dataclasses import replace

from graph_core.mannequin.clips.lying import PRONE, PRONE_FEET, PRONE_HANDS
from graph_core.mannequin.clips.standing import IDLE, STAND
from graph_core.mannequin.poses import Pose, through, varied
from graph_core.mannequin.script import Script

_FIST: Pose = {"fingers.curl": 78, "thumb.oppose": 38, "thumb.curl": 42}
_OPEN: Pose = {"fingers.curl": 2, "fingers.spread": 9, "thumb.oppose": 8, "thumb.curl": 0}


def standing(seconds: float, keys: Mapping[float, Pose]) -> Script:
    """From standing, through these changes to it, and back."""
    poses = {0: STAND, **{at: varied(STAND, change) for at, change in keys.items()}, 1: STAND}
    return Script(seconds, through(poses), IDLE.plants, loop=False)


def lying(seconds: float, keys: Mapping[float, Pose], free: str = "") -> Script:
    """The same from lying. The hand on the `free` side leaves the ground."""
    poses = {0: PRONE, **{at: varied(PRONE, change) for at, change in keys.items()}, 1: PRONE}
    hands = [
        replace(PRONE_HANDS, limb=f"{side}_hand", down=down, up=up)
        for side in ("left", "right")
        for down, up in ([(0, 0.03), (0.97, 1)] if side == free else [(0, 1)])
    ]
    return Script(seconds, through(poses), (PRONE_FEET, *hands), loop=False, release=0.25)


def _arm(side: str, flex: float, abduct: float, twist: float, elbow: float, *more: Pose) -> Pose:
    arm = {"arm.flex": flex, "arm.abduct": abduct, "arm.twist": twist, "elbow.flex": elbow}
    return {f"{side}_{channel}": value for pose in (arm, *more) for channel, value in pose.items()}


def _trunk(turn: float, bend: float, drop: float = 0.0) -> Pose:
    """The hips take a third of a turn, and the knees give."""
    return {"pelvis.turn": turn / 3, "back.turn": turn, "back.bend": bend, "pelvis.up": -0.006 - drop}


# A sword cut: wound up over the right shoulder, and brought down across the body.
ATTACK = standing(
    1.1,
    {
        0.3: {**_trunk(-26, -4, 0.01), **_arm("right", 112, 42, -22, 100, _FIST, {"shoulder.raise": 14})},
        0.38: {**_trunk(-24, -3, 0.015), **_arm("right", 120, 38, -22, 104, _FIST, {"shoulder.raise": 16})},
        0.55: {**_trunk(10, 10, 0.04), **_arm("right", 88, 10, 12, 22, _FIST, {"shoulder.forward": 14})},
        0.66: {**_trunk(27, 17, 0.055), **_arm("right", 48, -12, 35, 16, _FIST, {"shoulder.forward": 16})},
        0.76: {**_trunk(23, 14, 0.045), **_arm("right", 38, -9, 38, 28, _FIST, {"shoulder.forward": 10})},
    },
)
# The left hand opens as it reaches, closes, and draws what it has taken to the chest.
GRAB = standing(
    1.4,
    {
        0.2: {**_trunk(4, 3), **_arm("left", 20, 18, 8, 56, _OPEN), "head.turn": 12},
        0.42: {**_trunk(-17, 11, 0.02), **_arm("left", 80, 24, 5, 12, _OPEN, {"shoulder.forward": 15})},
        0.51: {**_trunk(-18, 12, 0.02), **_arm("left", 82, 22, 5, 10, _FIST, {"shoulder.forward": 16})},
        0.75: {**_trunk(6, 1), **_arm("left", 14, 16, 28, 98, _FIST), "head.bend": 8},
    },
)
_DUCKED: Pose = {
    **_trunk(-14, 42, 0.09),
    **{"back.lean": 32, "pelvis.left": 0.05, "pelvis.ahead": -0.03, "pelvis.bend": 8, "head.lean": 8},
    **{"shoulder.raise": 8, "arm.flex": 32, "elbow.flex": 85},
}
# A duck down and to the left, with the eyes kept on the danger.
DODGE = standing(
    1.15,
    {
        0.1: {"back.lean": -2, "back.bend": 0, "elbow.flex": 25},
        0.39: _DUCKED,
        0.55: {**_DUCKED, "back.bend": 45, "back.lean": 27},
        0.9: {"back.lean": -2.5, "back.bend": 3, "elbow.flex": 24},
    },
)

_RAISED: Pose = {"shoulder.raise": 14, "forearm.twist": 15}
ATTACK_LYING = lying(
    ATTACK.seconds,
    {
        0.34: {"back.turn": -20, "back.bend": -36, **_arm("right", 128, 50, -15, 100, _FIST, _RAISED)},
        0.55: {"back.turn": 2, "back.bend": -31, **_arm("right", 135, 14, 0, 15, _FIST, _RAISED)},
        0.7: {"back.turn": 4, **_arm("right", 120, 4, 15, 24, _FIST, _RAISED)},
        0.86: _arm("right", 88, 22, 15, 72),
    },
    free="right",
)
GRAB_LYING = lying(
    GRAB.seconds,
    {
        0.42: {"back.lean": -8, **_arm("left", 132, 16, 0, 14, _OPEN, _RAISED)},
        0.51: {"back.lean": -9, **_arm("left", 132, 14, 0, 12, _FIST, _RAISED)},
        0.75: {"back.turn": 8, **_arm("left", 72, 32, 15, 100, _FIST)},
    },
    free="left",
)
_FLATTENED: Pose = {"back.bend": -16, "back.lean": 14, "head.bend": -2, "head.turn": 20, "arm.abduct": 50}
DODGE_LYING = lying(DODGE.seconds, {0.37: _FLATTENED, 0.58: _FLATTENED})


def _waving(swing: float) -> Pose:
    hand = {"shoulder.raise": 10, "wrist.abduct": swing / 3, "forearm.twist": 70}
    return {**_arm("right", 22, 72, -68, 88 + swing, _OPEN, hand), "back.lean": 3, "head.lean": -4}


WAVE = standing(2.4, {0.2 + 0.1 * beat: _waving(20 if beat % 2 else -16) for beat in range(7)})

_INDEX_OUT: Pose = {**_FIST, "index.curl": -74, "thumb.oppose": 30, "thumb.curl": 30, "wrist.flex": 0}
_POINTING = _arm("right", 78, 14, 0, 10, _INDEX_OUT, {"forearm.twist": 35, "shoulder.forward": 6})
POINT = standing(2.0, {0.3: _POINTING, 0.7: _POINTING})
