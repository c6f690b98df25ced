"""On the ground, face down and head first: lying, crawling, and getting down and up."""

from dataclasses import replace

from graph_core.mannequin.clips.crouching import CROUCHED, CROUCHED_FEET
from graph_core.mannequin.curves import Curve, alternating, each_step
from graph_core.mannequin.poses import Pose, backwards, through, varied
from graph_core.mannequin.script import Plant, Script

_PROPPED: Pose = {
    "pelvis.up": -0.845,
    "pelvis.bend": 82,
    "back.bend": -30,
    "head.bend": -32,
    "shoulder.forward": 8,
    "arm.flex": 62,
    "arm.abduct": 28,
    "arm.twist": 22,
    "elbow.flex": 85,
    "forearm.twist": 75,
    "fingers.curl": 6,
    "fingers.spread": 4,
    "thumb.oppose": -16,
}
# Up on the forearms, with the toes tucked under, ready to push.
PRONE = varied(_PROPPED, {"thigh.abduct": 7, "thigh.twist": -35, "knee.flex": 14})
PRONE_HANDS = Plant("hand", out=0.16, ahead=0.64, turn_out=-14)
PRONE_FEET = Plant("foot", out=0.17, ahead=-0.995, turn_out=12, roll=-72)

_BREATH_IN = varied(PRONE, {"back.bend": -31.5, "pelvis.up": -0.842})
LIE = Script(
    seconds=5.0,
    frame_rate=30,
    curves={
        **through({0: PRONE, 0.22: _BREATH_IN, 0.5: PRONE, 0.72: _BREATH_IN}),
        "head.turn": {0.08: 0, 0.25: 16, 0.42: 14, 0.62: -14, 0.8: -12, 0.95: 0},
    },
    plants=(PRONE_HANDS, PRONE_FEET),
)

# Each knee is drawn up beside the body as the opposite hand reaches, and the spine bends toward it.
CRAWL = Script(
    seconds=1.4,
    lag=0.5,
    step_height=0.025,
    curves={
        **_PROPPED,
        "travel.ahead": 0.4,
        "pelvis.up": each_step({0.0: -0.835, 0.25: -0.825}),
        "pelvis.lean": alternating({0.0: -9}),
        "pelvis.roll": alternating({0.0: 9}),
        "back.lean": alternating({0.0: 20}),
        "back.turn": alternating({0.0: -12}),
        "back.bend": each_step({0.05: -25, 0.3: -28}),
        "head.lean": alternating({0.02: -9}),
        "shoulder.raise": {0.5: 14, 0.05: -4},
        "arm.flex": {0.5: 90, 0.08: 38},
        "arm.abduct": 34,
        "thigh.abduct": {0.0: 55, 0.58: 14},
        "thigh.twist": -72,
        "knee.flex": {0.0: 95, 0.58: 25},
        "ankle.flex": {0.05: 5, 0.6: -30},
    },
    plants=(
        Plant("foot", 0, 0.56, out=0.21, ahead=-0.53, loose=True),
        Plant("hand", 0.5, 1.1, out=0.18, ahead=0.8, turn_out=-12),
    ),
)

_LIFELESS_LEGS: dict[str, Curve] = {
    "thigh.flex": -4,
    "thigh.abduct": 7,
    "thigh.twist": -72,
    "knee.flex": 10,
    "ankle.flex": -38,
}
# The arms do it all, in two heaves with a sag after each, and the legs trail.
DRAG = Script(
    seconds=1.8,
    lag=0.5,
    step_height=0.025,
    curves={
        **_PROPPED,
        **_LIFELESS_LEGS,
        "travel.ahead": 0.26,
        "pelvis.ahead": each_step({0.1: -0.025, 0.38: 0.025}),
        "pelvis.lean": alternating({0.05: -3}),
        "back.lean": alternating({0.0: 13}),
        "back.turn": alternating({0.0: -7}),
        "back.bend": each_step({0.03: -17, 0.28: -27}),
        "head.bend": each_step({0.08: -6, 0.33: -24}),
        "shoulder.raise": {0.5: 16, 0.1: -3},
        "arm.flex": {0.5: 98, 0.12: 42},
        "arm.abduct": 38,
        "left_knee.flex": {0.0: 20, 0.5: 8},
        "left_thigh.abduct": {0.0: 9, 0.5: 3},
    },
    plants=(Plant("hand", 0.5, 1.16, out=0.19, ahead=0.81, turn_out=-10),),
)

_REACHING = varied(
    PRONE,
    {"pelvis.up": -0.45, "pelvis.ahead": 0.1, "pelvis.bend": 80, "back.bend": 20, "head.bend": -38},
    {"arm.flex": 92, "arm.abduct": 14, "elbow.flex": 22},
    {"thigh.flex": 115, "thigh.abduct": 14, "thigh.twist": -8, "knee.flex": 125},
)
_PLANK = varied(
    _REACHING,
    {"pelvis.up": -0.6, "pelvis.ahead": -0.02, "pelvis.bend": 80, "back.bend": 2, "head.bend": -34},
    {"arm.flex": 78, "arm.abduct": 20, "elbow.flex": 50},
    {"thigh.flex": 18, "thigh.abduct": 7, "thigh.twist": -20, "knee.flex": 30},
)
_LEFT, _RIGHT = CROUCHED_FEET
# The hands go down, the legs step back one after the other, and the arms lower the body.
CROUCH_TO_LIE = Script(
    seconds=1.9,
    loop=False,
    step_height=0.05,
    release=0.3,
    curves=through(
        {
            0: CROUCHED,
            0.28: _REACHING,
            0.46: varied(
                _REACHING,
                {"pelvis.up": -0.43, "pelvis.ahead": 0.08, "pelvis.bend": 90, "back.bend": 14},
                {"right_thigh.flex": 30, "right_knee.flex": 45},
            ),
            0.6: varied(
                _PLANK,
                {
                    "pelvis.up": -0.45,
                    "pelvis.ahead": 0.02,
                    "pelvis.bend": 90,
                    "back.bend": 10,
                    "left_thigh.flex": 70,
                    "left_knee.flex": 90,
                },
            ),
            0.76: _PLANK,
            0.92: varied(PRONE, {"back.bend": -26, "head.bend": -26}),
            1: PRONE,
        }
    ),
    plants=(
        replace(_RIGHT, up=0.28, roll={0: -22, 1: -48}),
        replace(_LEFT, up=0.42, roll={0.2: 0, 1: -35}),
        replace(PRONE_FEET, limb="right_foot", down=0.54, up=0.76, ahead=-0.76),
        replace(PRONE_FEET, limb="right_foot", down=0.92),
        replace(PRONE_FEET, limb="left_foot", down=0.8),
        replace(PRONE_HANDS, down=0.28),
    ),
)
# The exact reverse, so that a change of mind half-way finds the same pose in the other clip.
LIE_TO_CROUCH = replace(backwards(CROUCH_TO_LIE), seconds=1.7)
