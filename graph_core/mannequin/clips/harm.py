"""Being hit, and dying. Each kind lasts as long in every size and posture, so that they can be blended."""

from collections.abc import Mapping
from dataclasses import replace

from graph_core.mannequin.clips.actions import lying, standing
from graph_core.mannequin.clips.crouching import CROUCHED, CROUCHED_FEET
from graph_core.mannequin.clips.lying import PRONE, PRONE_FEET, PRONE_HANDS
from graph_core.mannequin.clips.standing import IDLE, STAND
from graph_core.mannequin.poses import Pose, between, first_roll, through, varied
from graph_core.mannequin.script import Plant, Script

_HIT_SECONDS, _DEATH_SECONDS = 1.1, 2.2

# The chest is knocked back and the head and arms are left behind. Then they whip after it, and the body folds.
_STRUCK: Pose = {
    **{"pelvis.ahead": -0.03, "pelvis.up": -0.025, "pelvis.bend": -4, "back.bend": -14, "back.turn": 12},
    **{"head.bend": 6, "shoulder.raise": 6, "arm.flex": 2, "arm.abduct": 17, "elbow.flex": 22, "jaw.open": 8},
}
_REELING: Pose = {
    **_STRUCK,
    **{"pelvis.ahead": -0.07, "pelvis.up": -0.05, "back.bend": -17, "back.turn": 17, "back.lean": 6},
    **{"head.bend": -24, "arm.flex": 6, "arm.abduct": 26, "elbow.flex": 38},
}
_FOLDED: Pose = {
    **{"pelvis.ahead": -0.06, "pelvis.up": -0.06, "pelvis.bend": 7, "back.bend": 19, "back.turn": -4},
    **{"head.bend": 18, "shoulder.raise": 3, "arm.flex": 16, "arm.twist": 32, "elbow.flex": 55},
}
HIT_BIG = standing(_HIT_SECONDS, {0.15: _STRUCK, 0.28: _REELING, 0.62: _FOLDED})
HIT_SMALL = standing(
    _HIT_SECONDS,
    {
        at: between(STAND, varied(STAND, pose), share)
        for at, pose, share in [(0.1, _STRUCK, 0.45), (0.2, _REELING, 0.36), (0.46, _FOLDED, 0.2), (0.75, {}, 0)]
    },
)

_ARCHED: Pose = {"back.bend": -42, "back.turn": 10, "pelvis.roll": -6, "head.bend": -42, "jaw.open": 10}
_SLUMPED: Pose = {"back.bend": -21, "back.lean": -9, "head.bend": 4, "arm.abduct": 42}
HIT_BIG_LYING = lying(_HIT_SECONDS, {0.21: _ARCHED, 0.6: _SLUMPED})
HIT_SMALL_LYING = lying(
    _HIT_SECONDS,
    {
        at: between(PRONE, varied(PRONE, pose), share)
        for at, pose, share in [(0.19, _ARCHED, 0.4), (0.52, _SLUMPED, 0.3), (0.85, {}, 0)]
    },
)

_DEAD = varied(
    PRONE,
    {"pelvis.up": -0.85, "pelvis.bend": 86, "back.bend": 3, "head.bend": 0, "head.turn": 72, "jaw.open": 5},
    {"shoulder.forward": 4, "arm.flex": 0, "arm.abduct": 75, "arm.twist": -65, "elbow.flex": 95},
    {"thigh.twist": -72, "ankle.flex": -35, "left_thigh.abduct": 20, "left_knee.flex": 35},
)
_FALL = 0.97  # metres that the hips go forward in falling from the feet
_KNEELING = varied(
    STAND,
    {"pelvis.up": -0.43, "pelvis.ahead": 0.45, "pelvis.bend": 4, "back.bend": 14, "head.steady": 0, "head.bend": 10},
    {"thigh.flex": 18, "thigh.abduct": 6, "thigh.twist": -8, "knee.flex": 115, "arm.flex": 12, "arm.abduct": 15},
)
_TOPPLING = varied(
    _KNEELING,
    {"pelvis.up": -0.56, "pelvis.ahead": 0.79, "pelvis.bend": 46, "back.bend": 10, "head.bend": -6, "head.turn": 25},
    {"thigh.flex": 8, "thigh.twist": -20, "knee.flex": 68, "forearm.twist": 60},
    {"arm.flex": 45, "arm.abduct": 42, "arm.twist": -10, "elbow.flex": 60},
)
_FALLEN = varied(_DEAD, {"pelvis.ahead": _FALL})


def _sprawled(ahead: float, hands: float, feet: float) -> tuple[Plant, ...]:
    """Where the limbs end, with the hips `ahead`, and when they get there."""
    return (
        Plant("left_hand", hands, out=0.42, ahead=ahead + 0.62, turn_out=-5),
        Plant("right_hand", hands, out=0.44, ahead=ahead + 0.5, turn_out=10),
        Plant("left_foot", feet, out=0.2, ahead=ahead - 0.8, loose=True),
        Plant("right_foot", feet, out=0.16, ahead=ahead - 0.87, loose=True),
    )


def _falling(first: Mapping[float, Pose], feet: tuple[Plant, ...]) -> Script:
    """Onto the knees, a moment's sway there, and then onto the face, with a small bounce."""
    poses = {
        **first,
        0.36: _KNEELING,
        0.47: varied(_KNEELING, {"pelvis.ahead": 0.56, "pelvis.bend": 12, "back.bend": 20, "head.bend": 24}),
        0.62: _TOPPLING,
        0.68: varied(between(_TOPPLING, _FALLEN, 0.55), {"pelvis.ahead": 0.91}),
        0.73: varied(_FALLEN, {"back.bend": -3, "head.bend": -14, "head.turn": 55, "thigh.twist": -50}),
        0.8: varied(_FALLEN, {"back.bend": -5, "pelvis.up": -0.84, "head.turn": 66, "thigh.twist": -70}),
        0.92: _FALLEN,
    }
    buckling = [replace(foot, up=0.7, roll={0.22: first_roll(foot), 0.52: -72, 1: -72}) for foot in feet]
    plants = (*buckling, *_sprawled(_FALL, 0.71, 0.92))
    return Script(_DEATH_SECONDS, through(poses), plants, loop=False, release=0.3, step_height=0.07)


_SAGGING = varied(between(STAND, _KNEELING, 0.4), {"pelvis.up": -0.14, "back.bend": -4, "head.bend": -16})
DIE = _falling({0: STAND, 0.1: varied(STAND, _STRUCK, {"pelvis.ahead": 0}), 0.23: _SAGGING}, IDLE.plants)
DIE_CROUCHED = _falling(
    {0: CROUCHED, 0.13: varied(CROUCHED, {"pelvis.up": -0.32, "back.bend": -4, "head.bend": -14})}, CROUCHED_FEET
)
DIE_LYING = Script(
    _DEATH_SECONDS,
    through(
        {
            0: PRONE,
            0.14: varied(PRONE, _ARCHED),
            0.34: varied(PRONE, {"back.bend": -33, "head.bend": -8}),
            0.62: varied(_DEAD, {"head.turn": 58, "head.bend": -8}),
            0.7: varied(_DEAD, {"back.bend": 0, "head.turn": 66}),
            0.88: _DEAD,
        }
    ),
    (replace(PRONE_HANDS, up=0.32), replace(PRONE_FEET, up=0.5), *_sprawled(0, 0.64, 0.88)),
    loop=False,
    step_height=0.035,
)
