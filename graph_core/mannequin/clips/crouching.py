"""Crouching and sneaking, and the poses half-way to them, without which a blend with standing would sink its feet."""

from graph_core.mannequin.clips.standing import RELAXED_HANDS, STAND
from graph_core.mannequin.clips.steps import limping
from graph_core.mannequin.curves import alternating, each_step
from graph_core.mannequin.poses import Pose, between, through, varied
from graph_core.mannequin.script import Plant, Script

CROUCHED = varied(
    RELAXED_HANDS,
    {"pelvis.up": -0.36, "pelvis.ahead": -0.09, "pelvis.bend": 26, "pelvis.turn": -6},
    {"back.bend": 16, "back.turn": 4, "head.steady": 0.8, "head.bend": -2},
    {"thigh.flex": 88, "thigh.abduct": 12, "thigh.twist": -6, "knee.flex": 108},
    {"shoulder.forward": 6, "arm.abduct": 20, "arm.twist": 16, "forearm.twist": 35, "wrist.flex": -6},
    {"left_arm.flex": 48, "left_elbow.flex": 72, "right_arm.flex": 24, "right_elbow.flex": 84},
)
STOOPED = varied(between(STAND, CROUCHED, 0.5), {"pelvis.up": -0.115})
CROUCHED_FEET = (
    Plant("left_foot", out=0.14, ahead=0.07, turn_out=12),
    Plant("right_foot", out=0.14, ahead=-0.17, turn_out=16, roll=-22),
)
_STOOPED_FEET = (
    Plant("left_foot", out=0.128, ahead=0.04, turn_out=10),
    Plant("right_foot", out=0.128, ahead=-0.09, turn_out=13, roll=-6),
)


def _watching(pose: Pose, feet: tuple[Plant, ...]) -> Script:
    """Two breaths, and a look to each side."""
    breath = {"pelvis.up": pose["pelvis.up"] + 0.006, "chest.bend": -2.5, "shoulder.raise": 1.5}
    return Script(
        seconds=5.0,
        frame_rate=30,
        curves={
            **through({0: pose, 0.22: varied(pose, breath), 0.5: pose, 0.72: varied(pose, breath)}),
            "pelvis.left": alternating({0.25: 0.012}),
            "chest.turn": {0.05: 0, 0.3: 3, 0.45: 3, 0.7: -3, 0.82: -3, 0.98: 0},
            "head.turn": {0.08: 0, 0.22: 20, 0.42: 18, 0.6: -18, 0.8: -16, 0.95: 0},
        },
        plants=feet,
    )


def _sneaking(depth: float, drop: float, speed: float, seconds: float) -> Script:
    """Long, level steps on bent knees, with the hands carried ready. `depth` is 1 for a full crouch."""
    stance = 0.6 + 0.02 * depth
    return Script(
        seconds=seconds,
        lag=0.5,
        step_height=0.06,
        curves={
            "travel.ahead": speed,
            "pelvis.up": each_step({0.06: -drop - 0.014, 0.31: -drop + 0.014}),
            "pelvis.ahead": -0.05 * depth,
            "pelvis.left": alternating({0.3: 0.025}),
            "pelvis.turn": alternating({0.02: -7}),
            "pelvis.lean": alternating({0.2: -2}),
            "pelvis.bend": 25 * depth,
            "back.bend": each_step({0.12: 16 * depth + 1, 0.37: 16 * depth - 1}),
            "back.turn": alternating({0.03: 11}),
            "head.steady": 0.85,
            "thigh.flex": 70 * depth,
            "thigh.abduct": 6 * depth,
            "thigh.twist": -6,
            "knee.flex": 90 * depth,
            "shoulder.forward": 6 * depth,
            "arm.flex": {0.03: 32 * depth - 15, 0.53: 32 * depth + 15},
            "arm.abduct": 13 + 8 * depth,
            "arm.twist": 15 * depth,
            "elbow.flex": {0.08: 8 + 62 * depth, 0.58: 22 + 62 * depth},
            "forearm.twist": 35 * depth,
            "wrist.flex": {0.15: 4, 0.65: -8},
            **RELAXED_HANDS,
        },
        plants=(
            Plant(
                "foot",
                up=stance,
                out=0.07 + 0.04 * depth,
                ahead=speed * seconds * stance * 0.42,
                turn_out=8,
                roll={0: 13, 0.2: 0, 0.52: 0, 0.8: -16, 1: -44},
            ),
        ),
    )


CROUCH, STOOP = _watching(CROUCHED, CROUCHED_FEET), _watching(STOOPED, _STOOPED_FEET)
SNEAK, PROWL = _sneaking(1, 0.28, 0.8, 1.15), _sneaking(0.5, 0.115, 1.05, 1.1)
LIMP_CROUCHED = limping(
    {
        "pelvis.bend": {0.35: 23, 0.85: 28},
        "pelvis.ahead": {0.1: -0.03, 0.55: -0.09},
        "head.steady": 0.75,
        "thigh.flex": 70,
        "knee.flex": 90,
        "left_arm.flex": {0.0: 22, 0.55: 46},
        "left_elbow.flex": {0.05: 40, 0.6: 56},
    },
    0.22,
)
