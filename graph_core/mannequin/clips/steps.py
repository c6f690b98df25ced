"""Slow, backward, sideways, turning and lame gaits. Each starts as the left foot lands."""

from collections.abc import Mapping
from dataclasses import replace

from graph_core.mannequin.clips.gaits import WALK
from graph_core.mannequin.clips.standing import RELAXED_HANDS
from graph_core.mannequin.curves import Curve, alternating, each_step
from graph_core.mannequin.script import Plant, Script

# What the gentle gaits share. Their legs step by IK, so these keys only point the knees ahead.
_EASY: dict[str, Curve] = {
    "pelvis.bend": 1,
    "back.bend": 2.5,
    "head.steady": 0.9,
    "head.bend": 2,
    "thigh.flex": 12,
    "thigh.twist": -7,
    "knee.flex": 24,
    "shoulder.raise": -4.5,
    "arm.abduct": 13,
    "arm.twist": 8,
    "elbow.flex": 16,
    "forearm.twist": 8,
    "wrist.flex": 4,
    **RELAXED_HANDS,
}

STROLL = Script(
    seconds=1.2,
    lag=0.5,
    step_height=0.035,
    curves={
        **_EASY,
        "travel.ahead": 0.5,
        "pelvis.up": each_step({0.05: -0.021, 0.3: -0.009}),
        "pelvis.left": alternating({0.3: 0.026}),
        "pelvis.turn": alternating({0.02: -3}),
        "pelvis.lean": alternating({0.2: -2}),
        "back.turn": alternating({0.02: 4.5}),
        "back.lean": alternating({0.21: 2.8}),
        "arm.flex": {0.02: -7, 0.52: 6},
        "elbow.flex": {0.07: 12, 0.56: 20},
    },
    plants=(Plant("foot", 0, 0.62, 0.09, 0.16, 8, roll={0: 10, 0.2: 0, 0.7: 0, 1: -18}),),
)

WALK_BACKWARDS = Script(
    seconds=1.1,
    lag=0.5,
    step_height=0.045,
    curves={
        **_EASY,
        "travel.ahead": -0.8,
        "pelvis.up": each_step({0.06: -0.042, 0.31: -0.014}),
        "pelvis.left": alternating({0.3: 0.022}),
        "pelvis.turn": alternating({0.03: 4}),
        "pelvis.bend": 4,
        "back.turn": alternating({0.03: -6}),
        "arm.flex": {0.03: 12, 0.53: -7},
        "elbow.flex": {0.08: 28, 0.58: 15},
    },
    plants=(Plant("foot", 0, 0.6, 0.09, -0.3, 7, roll={0: -28, 0.35: 0, 0.8: 0, 1: 10}),),
)


def _side_step(left: float, seconds: float = 0.85, width: float = 0.19) -> Script:
    """At `left` m/s. The feet never cross: each keeps to its side of a wide stance."""
    stance = 0.6
    lead, side = left * seconds * stance / 2, 1 if left > 0 else -1
    roll = {0: -14, 0.25: 0, 0.7: 0, 1: -16}
    widest = 0.05 if left > 0 else 0.55
    return Script(
        seconds=seconds,
        lag=0.5,
        step_height=0.045,
        curves={
            **_EASY,
            "travel.left": left,
            "pelvis.up": {widest: -0.075, widest + 0.5: -0.03},
            "pelvis.left": alternating({0.3: 0.03}),
            "pelvis.bend": 4,
            "pelvis.lean": alternating({0.25: -2}),
            "back.lean": alternating({0.28: 3}),
            "head.turn": 14 * side,
            "arm.abduct": 16,
            "left_arm.abduct": {widest + 0.08: 4, widest + 0.58: -2},
            "right_arm.abduct": {widest + 0.08: 4, widest + 0.58: -2},
            "elbow.flex": 26,
        },
        plants=(
            Plant("left_foot", 0, stance, width + lead, 0, 8, roll),
            Plant("right_foot", 0.5, 0.5 + stance, width - lead, 0, 8, roll),
        ),
    )


def _turning(rate: float) -> Script:
    """The walk on a circle, at `rate` degrees a second to the left: banked into it, and led by the head."""
    (step,) = WALK.plants
    # Each foot lands where the path will be, and pointing as it will point, when the body passes over it.
    inward, turned = rate * 0.0007, rate * 0.26
    return replace(
        WALK,
        curves={
            **WALK.curves,
            "travel.turn": rate,
            "pelvis.left": {0.28: 0.016 + inward, 0.78: -0.016 + inward},
            "chest.lean": rate * 0.07,
            "chest.turn": rate * 0.1,
            "head.turn": rate * 0.4,
        },
        plants=(
            replace(step, limb="left_foot", out=step.out + inward, turn_out=step.turn_out + turned),
            replace(
                step,
                limb="right_foot",
                down=0.5,
                up=step.up + 0.5,
                out=step.out - inward,
                turn_out=step.turn_out - turned,
            ),
        ),
    )


def limping(posture: Mapping[str, Curve], drop: float) -> Script:
    """The right leg is hurt: the body hurries over it, dipping and lurching, with a hand pressed to the hip."""
    return Script(
        seconds=1.25,
        lag=0.5,
        step_height=0.035,
        curves={
            **_EASY,
            "travel.ahead": 0.65,
            "pelvis.up": {0.05: -0.05 - drop, 0.33: -0.018 - drop, 0.62: -0.06 - drop, 0.82: -0.085 - drop},
            "pelvis.ahead": {0.1: 0.03, 0.55: -0.035},
            "pelvis.left": {0.3: 0.045, 0.8: 0.0},
            "pelvis.turn": {0.0: -10, 0.55: -1},
            "pelvis.lean": {0.35: 4, 0.8: -3},
            "pelvis.bend": {0.35: 5, 0.85: 11},
            "back.bend": {0.4: 7, 0.88: 17},
            "back.lean": {0.35: 1, 0.82: -11},
            "back.turn": {0.0: 9, 0.55: 0},
            "head.steady": 0.55,
            "head.bend": {0.45: 3, 0.93: 9},
            "right_thigh.twist": -14,
            "left_arm.flex": {0.0: -6, 0.55: 20},
            "left_arm.abduct": {0.35: 1, 0.85: 12},
            "left_elbow.flex": {0.05: 4, 0.6: 20},
            "right_shoulder.raise": {0.35: 3, 0.82: 9},
            "right_arm.flex": 2,
            "right_arm.abduct": 11,
            "right_arm.twist": 52,
            "right_elbow.flex": 58,
            "right_wrist.flex": 12,
            **posture,
        },
        plants=(
            Plant("left_foot", 0, 0.72, 0.09, 0.23, 6, roll={0: 10, 0.16: 0, 0.7: 0, 1: -26}),
            Plant("right_foot", 0.58, 1.1, 0.13, 0.13, 24, roll={0: -8, 0.35: -4, 1: -24}),
        ),
    )


SIDE_STEP_LEFT, SIDE_STEP_RIGHT = _side_step(0.55), _side_step(-0.55)
# It keeps the stroll's time, so that a blend of the two goes sideways in proportion to its weight.
SIDLE_LEFT = _side_step(0.5, STROLL.seconds, 0.225)
WALK_TURN_LEFT, WALK_TURN_RIGHT = _turning(50), _turning(-50)
LIMP = limping({}, 0)
