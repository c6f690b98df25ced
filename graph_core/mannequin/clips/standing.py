"""Standing still."""

from graph_core.mannequin.curves import alternating, each_step
from graph_core.mannequin.poses import Pose, pose_at
from graph_core.mannequin.script import Plant, Script

RELAXED_HANDS: Pose = {
    "fingers.curl": 22,
    "fingers.spread": -3,
    "index.curl": -7,
    "ring.curl": 4,
    "little.curl": 8,
    "thumb.oppose": 22,
    "thumb.curl": 20,
}

# Two breaths, while the weight passes from one foot to the other and back.
IDLE = Script(
    seconds=7.0,
    curves={
        "pelvis.left": alternating({0.17: 0.02, 0.33: 0.024}),
        "pelvis.up": each_step({0.0: -0.004, 0.25: -0.006}),
        "pelvis.ahead": {0.1: 0.018, 0.45: 0.024, 0.7: 0.016},
        "pelvis.lean": alternating({0.19: -1.8, 0.35: -2.2}),
        "pelvis.turn": alternating({0.3: 1.5}),
        "back.lean": alternating({0.21: 2.8, 0.37: 3.2}),
        "back.bend": 2.5,
        "chest.bend": each_step({0.0: 1.2, 0.2: -1.2}),
        "head.steady": 0.7,
        "head.turn": {0.05: 0, 0.2: 0, 0.32: 5, 0.5: 4, 0.66: -3, 0.86: -2.5},
        "head.bend": {0.1: 1, 0.4: -0.5, 0.75: 2},
        "eyes.turn": {0.19: 0, 0.205: 6, 0.32: 2, 0.49: 2, 0.505: -7, 0.66: -1, 0.85: -1, 0.865: 2},
        "shoulder.raise": each_step({0.02: -4, 0.22: -2.5}),
        "arm.flex": each_step({0.05: -1, 0.27: -2.5}),
        "arm.abduct": each_step({0.03: 12, 0.23: 11}),
        "arm.twist": 12,
        "elbow.flex": each_step({0.08: 14, 0.3: 16}),
        "left_elbow.flex": 3,
        "forearm.twist": 8,
        "wrist.flex": 5,
        "thigh.twist": -8,
        **RELAXED_HANDS,
    },
    plants=(
        Plant("left_foot", out=0.115, ahead=0.012, turn_out=9),
        Plant("right_foot", out=0.115, ahead=-0.012, turn_out=11),
    ),
)
STAND = pose_at(IDLE, 0)
