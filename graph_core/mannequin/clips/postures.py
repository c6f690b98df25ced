"""Sitting, squatting and lying on the back, and ways to hold the arms and legs.

In every stance the feet stay where `idle` has them. Each clip that leads into a stance or a pose ends on it.
"""

from collections.abc import Mapping
from dataclasses import replace

from graph_core.mannequin.clips.gestures import arm
from graph_core.mannequin.clips.standing import IDLE, STAND
from graph_core.mannequin.poses import Pose, backwards, between, through, varied
from graph_core.mannequin.script import Plant, Script

_LEFT, _RIGHT = IDLE.plants
# Metres that `idle` moves back when its root motion is taken out. These clips keep theirs, and must meet it there.
_OFF_CENTRE = 0.017
_FLAT_HANDS: Pose = {"fingers.curl": 12, "fingers.spread": 2, "thumb.oppose": 4, "thumb.curl": 8}


def _centred(pose: Pose) -> Pose:
    return {**pose, "pelvis.ahead": pose["pelvis.ahead"] - _OFF_CENTRE}


def _under(plants: tuple[Plant, ...]) -> tuple[Plant, ...]:
    return tuple(replace(plant, ahead=plant.ahead - _OFF_CENTRE) for plant in plants)


def _once(seconds: float, keys: Mapping[float, Pose], plants: tuple[Plant, ...] = IDLE.plants) -> Script:
    curves = through({at: _centred(pose) for at, pose in keys.items()})
    return Script(seconds, curves, _under(plants), loop=False, frame_rate=30, release=0.3)


def _resting(pose: Pose, plants: tuple[Plant, ...] = IDLE.plants) -> Script:
    """Hardly moving: the head drifts a little."""
    drift = {"head.turn": {0: 0, 0.3: 3, 0.5: 2, 0.8: -2}, "neck.bend": {0: 0, 0.4: -1, 0.75: 1}}
    return Script(6.0, {**_centred(pose), **drift}, _under(plants), frame_rate=10)


def _trunk(up: float, ahead: float, pelvis: float, back: float, head: float = 0.0) -> Pose:
    hips = {"pelvis.up": up, "pelvis.ahead": ahead, "pelvis.bend": pelvis}
    return varied(STAND, hips, {"back.bend": back, "head.bend": head})


def _legs(thigh: float, knee: float, apart: float = 4) -> Pose:
    return {"thigh.flex": thigh, "knee.flex": knee, "thigh.abduct": apart, "thigh.twist": -3}


def _on(side: str, *poses: Pose) -> Pose:
    return {f"{side}_{channel}": value for pose in poses for channel, value in pose.items()}


# On a seat 0.45 m high, with the hands on the thighs.
_SEATED = varied(_trunk(-0.385, -0.33, -8, 14), _legs(76, 95), arm(6, 9, 11, 70, 80, -6, -1), _FLAT_HANDS)
SIT = _resting(_SEATED)
# The trunk leans over the feet until the seat has the weight.
SIT_DOWN = _once(
    1.7,
    {
        0: STAND,
        0.25: varied(_trunk(-0.07, -0.11, 17, 11, 8), _legs(42, 36), arm(22, 14, 10, 28, 35, 4, 0)),
        0.52: varied(_trunk(-0.31, -0.27, 28, 18, 2), _legs(98, 84), arm(36, 14, 12, 66, 72, -10, 0), _FLAT_HANDS),
        0.68: varied(_trunk(-0.387, -0.325, 13, 19), _legs(98, 95), arm(20, 13, 12, 87, 78, -12, 0), _FLAT_HANDS),
        1: _SEATED,
    },
)
STAND_UP = replace(backwards(SIT_DOWN), seconds=1.5)

# On the balls of the feet, with the forearms over the knees.
_SQUATTING = varied(
    _trunk(-0.5, -0.1, 14, 22, -4), _legs(112, 135, 14), arm(52, 13, 30, 58, 62, 20, -3), {"shoulder.forward": 10}
)
_HEELS_UP = -24.0
SQUAT = _resting(_SQUATTING, tuple(replace(foot, roll=_HEELS_UP) for foot in IDLE.plants))
SQUAT_DOWN = _once(
    1.3,
    {
        0: STAND,
        0.42: varied(_trunk(-0.22, -0.13, 22, 15), _legs(72, 78, 9), arm(40, 15, 16, 40, 40, 6, 0)),
        0.82: varied(_SQUATTING, {"pelvis.up": -0.51, "pelvis.bend": 17, "arm.flex": 57}),
        1: _SQUATTING,
    },
    tuple(replace(foot, roll={0.35: 0, 0.85: _HEELS_UP}) for foot in IDLE.plants),
)
SQUAT_UP = backwards(SQUAT_DOWN)

# On the back with the knees up, and the hands on the belly.
_SUPINE = varied(
    _trunk(-0.855, -0.56, -92, 3, 8), _legs(50, 100), arm(2, 30, 46, 89, -4, 37, -1), _FLAT_HANDS, {"head.steady": 0}
)
RECLINE = _resting(_SUPINE)
_PROPPING: Pose = {**arm(-42, 22, -10, 24, 40, -40, 0), **_FLAT_HANDS, "thumb.oppose": -16, "shoulder.forward": -8}
# The hands go down behind and take the weight, the hips follow, and the back unrolls.
LIE_DOWN = _once(
    2.8,
    {
        0: _SQUATTING,
        0.14: varied(_trunk(-0.59, -0.18, 4, 24), _legs(118, 140, 12), arm(10, 44, -8, 40, 50, -10, 0)),
        0.3: varied(_trunk(-0.76, -0.38, -34, 26, 4), _legs(100, 130, 9), _PROPPING),
        0.44: varied(_trunk(-0.845, -0.52, -46, 30, 6), _legs(90, 112, 7), _PROPPING, {"elbow.flex": 50}),
        0.64: varied(_trunk(-0.853, -0.55, -72, 30, 10), _legs(68, 102), arm(-10, 28, 0, 76, 50, 0, 0)),
        0.84: varied(_SUPINE, {"back.bend": 7, "head.bend": 14}, arm(0, 30, 24, 86, 14, 18, 0)),
        1: _SUPINE,
    },
    (
        *(replace(foot, roll={0: _HEELS_UP, 0.2: 0}) for foot in IDLE.plants),
        Plant("hand", 0.3, 0.5, out=0.31, ahead=-0.6, turn_out=35),
    ),
)
GET_UP = backwards(LIE_DOWN)

_HUGGING: Pose = {"shoulder.forward": 12, "fingers.curl": 20, "thumb.oppose": 0, "thumb.curl": 24}
_CROSSED = varied(
    STAND, _HUGGING, _on("right", arm(39, 4, 71, 96, -30, 20, -2)), _on("left", arm(21, 8, 69, 83, -22, 28, -2))
)
# The left forearm lies down first, and the right closes over it.
CROSS_ARMS = _once(
    1.2,
    {
        0: STAND,
        0.45: varied(STAND, _on("right", arm(27, 16, 18, 92, -10, 8, 0)), _on("left", arm(20, 12, 36, 72, -12, 8, 0))),
        0.72: varied(_CROSSED, _on("right", arm(42, 9, 52, 98, -26, 10, 0)), {"left_arm.twist": 65}),
        1: _CROSSED,
    },
)
_AKIMBO = varied(STAND, arm(-30, 44, 47, 100, -24, -30, 5), _FLAT_HANDS, {"shoulder.raise": 1})
HANDS_ON_HIPS = _once(1.0, {0: STAND, 0.55: varied(STAND, arm(-8, 46, 12, 84, 10, -8, 2)), 1: _AKIMBO})
_BEHIND = varied(
    STAND,
    {"shoulder.forward": -10, "fingers.curl": 28},
    _on("left", arm(-24, 21, 80, 60, 30, -4, 2)),
    _on("right", arm(-33, 20, 80, 58, 30, -4, 2)),
)
HANDS_BEHIND = _once(
    1.2,
    {
        0: STAND,
        0.45: varied(STAND, arm(-24, 38, -8, 58, 30, 6, 0), {"shoulder.forward": -5}),
        0.72: varied(_BEHIND, {"arm.flex": -40, "arm.abduct": 23, "arm.twist": 52, "elbow.flex": 46}),
        1: _BEHIND,
    },
)
_WELCOMING = varied(STAND, arm(10, 20, -32, 54, -66, -8, 0), _FLAT_HANDS, {"fingers.spread": 6})
OPEN_ARMS = _once(0.9, {0: STAND, 0.5: varied(between(STAND, _WELCOMING, 0.5), {"elbow.flex": 44}), 1: _WELCOMING})


def _stepping(script: Script, height: float = 0.04) -> Script:
    return replace(script, step_height=height)


def _weight_on(left: float, drop: float = 0.0) -> Pose:
    """Standing with the hips that far to the left."""
    sway = {"pelvis.left": left, "pelvis.lean": -40 * left, "back.lean": 55 * left}
    return varied(STAND, sway, {"pelvis.up": STAND["pelvis.up"] - drop, "arm.abduct": 17})


PART_LEGS = _stepping(
    _once(
        1.4,
        {0: STAND, 0.2: _weight_on(-0.05, 0.008), 0.62: _weight_on(0.07, 0.025), 1: _weight_on(0, 0.014)},
        (
            replace(_LEFT, up=0.14),
            replace(_LEFT, down=0.42, out=0.22, turn_out=14),
            replace(_RIGHT, up=0.56),
            replace(_RIGHT, down=0.84, out=0.22, turn_out=15),
        ),
    )
)
_ON_LEFT_LEG = varied(_weight_on(0.085, 0.008), {"right_thigh.flex": 20, "right_knee.flex": 30})
# The right foot goes round the front of the left, and rests on its toes.
CROSS_LEGS = _stepping(
    _once(
        1.3,
        {0: STAND, 0.3: _ON_LEFT_LEG, 1: varied(_ON_LEFT_LEG, {"pelvis.turn": 9, "back.turn": -7})},
        (
            _LEFT,
            replace(_RIGHT, up=0.2, roll={0.3: 0, 1: -12}),
            replace(_RIGHT, down=0.85, out=-0.2, ahead=0.27, turn_out=4, roll=-30),
        ),
    )
)
_KNEES_APART = varied(_SEATED, {"thigh.abduct": 20, "arm.twist": -2, "arm.abduct": 13})
PART_LEGS_SEATED = _stepping(
    _once(
        1.1,
        {0: _SEATED, 1: _KNEES_APART},
        (
            replace(_LEFT, up=0.08),
            replace(_LEFT, down=0.5, out=0.25, turn_out=20),
            replace(_RIGHT, up=0.5),
            replace(_RIGHT, down=0.92, out=0.25, turn_out=21),
        ),
    ),
    0.025,
)
_KNEE_OVER_KNEE = varied(
    _SEATED,
    {"pelvis.bend": -13, "back.bend": 17, "left_thigh.abduct": -9},
    _on("right", {"thigh.flex": 101, "thigh.abduct": -21, "thigh.twist": -24, "knee.flex": 88, "ankle.flex": -22}),
    _on("right", arm(12, 10, 16, 84, 80, -4, 0)),
    _on("left", arm(8, 16, 4, 74, 76, -4, 0)),
)
_KNEE_LIFTED = varied(
    _KNEE_OVER_KNEE,
    {"pelvis.bend": -16},
    _on("right", {"thigh.flex": 104, "thigh.abduct": -4, "knee.flex": 70, "elbow.flex": 100}),
)
CROSS_LEGS_SEATED = _stepping(
    _once(
        1.4,
        {0: _SEATED, 0.12: _SEATED, 0.58: _KNEE_LIFTED, 1: _KNEE_OVER_KNEE},
        (replace(_LEFT, up=0.04), replace(_LEFT, down=0.26, out=0.03, turn_out=4), replace(_RIGHT, up=0.26)),
    ),
    0.015,
)

SCRIPTS = {
    "sit": SIT,
    "sit_down": SIT_DOWN,
    "stand_up": STAND_UP,
    "squat": SQUAT,
    "squat_down": SQUAT_DOWN,
    "squat_up": SQUAT_UP,
    "recline": RECLINE,
    "lie_down": LIE_DOWN,
    "get_up": GET_UP,
    "cross_arms": CROSS_ARMS,
    "hands_on_hips": HANDS_ON_HIPS,
    "hands_behind": HANDS_BEHIND,
    "open_arms": OPEN_ARMS,
    "cross_legs": CROSS_LEGS,
    "part_legs": PART_LEGS,
    "cross_legs_seated": CROSS_LEGS_SEATED,
    "part_legs_seated": PART_LEGS_SEATED,
}
