"""Examples of the right arm's reach: four heights, each near, far ahead, out to the side and across the body."""

from collections.abc import Sequence

from graph_core.mannequin.clips.postures import SIT
from graph_core.mannequin.clips.standing import IDLE, STAND
from graph_core.mannequin.poses import Pose, between, pose_at, through, varied
from graph_core.mannequin.script import Script

_SECONDS = 2.0  # for each, there and back
_CHANNELS = (
    *("pelvis.up", "pelvis.ahead", "pelvis.left", "pelvis.bend", "pelvis.turn", "back.bend", "back.turn", "back.lean"),
    *("right_shoulder.raise", "right_shoulder.forward"),
    *("right_arm.flex", "right_arm.abduct", "right_arm.twist", "right_elbow.flex"),
)
# The trunk's channels are changes to the resting pose, and the arm's are as they stand.
_TRUNK = 8

# fmt: off
_STANDING = (
    # pelvis                           back           shoulder  arm
    (-0.50, -0.20,  0.00, 44,   0,     38,  10,   0,   -4, 16,   84,   2,  10, 32),  # the floor
    (-0.46, -0.17,  0.00, 54,   4,     34,  18,   0,    8, 18,  132,  20,   8, 28),
    (-0.48, -0.19, -0.02, 38, -12,     30,  -2, -30,   -2,  8,   74,  48,  10, 26),
    (-0.48, -0.19,  0.02, 46,  14,     36,  34,  14,    0, 20,  102,   8,  20, 30),
    ( 0.00,  0.00,  0.00,  1,   0,      2,   3,   0,   -4,  4,   16,  10,  10, 46),  # the hips
    (-0.07, -0.08,  0.00, 30,   6,     20,  16,   0,    2, 15,   92,  20,   8, 26),
    (-0.05, -0.01,  0.02,  6, -12,      8, -14, -26,   -3,  0,    6,  66,  -8, 24),
    (-0.05, -0.04, -0.01, 16,  22,     16,  36,  10,   -2, 18,   70,  -6,  22, 30),
    ( 0.00,  0.00,  0.00,  0,   0,      0,   4,   0,    0,  6,   52,  14,  10, 62),  # the shoulders
    (-0.01, -0.02,  0.00, 14,   8,      8,  18,   0,   10, 15,  108,  28,  14, 26),
    (-0.01,  0.00, -0.04,  1, -12,      0, -20, -14,    8, -2,   70,  74,   8, 26),
    (-0.01,  0.00,  0.01,  5,  22,      4,  38,   8,    6, 18,   96, -14,  24, 30),
    ( 0.00,  0.01,  0.00, -2,   0,     -8,   4,   6,   24,  4,  150,  -8,   4, 26),  # overhead
    ( 0.00,  0.02,  0.00,  6,   6,     -1,  14,   4,   22, 12,  134,   6,  10, 24),
    ( 0.00,  0.00, -0.03, -1, -10,     -6, -16,  -3,   22,  0,  140,  30,   8, 24),
    ( 0.00,  0.00,  0.00,  0,  18,     -3,  32,  12,   20, 14,  134, -22,  18, 26),
)
_SITTING = (
    (0, 0, 0, 46,  0,    44,  12,   0,   -4, 18,   92,  12,  10, 24),  # the floor
    (0, 0, 0, 50,  0,    38,  18,   0,    8, 18,  132,  22,   8, 24),
    (0, 0, 0, 24, -3,    26,   6, -48,   -8,  6,   52,  58,  10, 22),
    (0, 0, 0, 46,  4,    40,  36,  16,    2, 20,  112,  10,  20, 24),
    (0, 0, 0,  1,  0,     2,   3,   0,   -3,  4,   24,  12,  10, 66),  # a table
    (0, 0, 0, 26,  2,    14,  18,   0,    6, 15,  112,  22,   8, 26),
    (0, 0, 0,  4, -4,     6, -18, -26,   -2,  0,    8,  72,  -8, 24),
    (0, 0, 0, 14,  5,    12,  44,  12,    0, 18,   84, -12,  22, 30),
    (0, 0, 0,  0,  0,     0,   4,   0,    2,  6,   66,  14,  10, 58),  # the head
    (0, 0, 0, 20,  2,     2,  20,   0,   14, 15,  124,  24,  14, 26),
    (0, 0, 0,  2, -4,    -2, -24, -16,   12, -2,  110,  64,   8, 26),
    (0, 0, 0,  8,  5,     0,  46,  10,    8, 18,  108, -20,  24, 30),
    (0, 0, 0,  0,  0,   -10,   4,   6,   24,  4,  150,  -8,   4, 26),  # overhead
    (0, 0, 0, 10,  2,    -5,  16,   4,   22, 12,  140,   6,  10, 24),
    (0, 0, 0,  0, -3,    -8, -20,  -3,   22,  0,  144,  26,   8, 24),
    (0, 0, 0,  3,  4,    -6,  40,  14,   20, 14,  140, -24,  18, 26),
)
# fmt: on


def _example(rest: Pose, row: Sequence[float], seated: bool) -> Pose:
    changes = dict(zip(_CHANNELS, row, strict=True))
    trunk = {name: rest.get(name, 0) + changes[name] for name in _CHANNELS[:_TRUNK]}
    bend, low = changes["pelvis.bend"] + changes["back.bend"], -changes["pelvis.up"]
    # The free arm hangs as the body leans, until it can rest on the knee.
    free = {"left_arm.flex": rest["left_arm.flex"] + bend * (0.3 if seated else 0.5) - 45 * low}
    free["left_arm.abduct"] = rest["left_arm.abduct"] + 24 * low + max(-changes["back.lean"], bend * seated) / 7
    free["left_elbow.flex"] = rest["left_elbow.flex"] + bend * (0.5 if seated else 0.15) + 140 * low
    head = {"head.steady": 0.7, "head.bend": bend * 0.3 - max(changes["right_shoulder.raise"] - 8, 0) * 1.5}
    head["head.turn"] = (changes["pelvis.turn"] + changes["back.turn"]) * 0.6
    legs = {"thigh.flex": rest.get("left_thigh.flex", 0) + changes["pelvis.bend"] + 170 * low}
    hand = {"right_forearm.twist": 42, "right_wrist.flex": -8}
    return varied(rest, changes, trunk, free, head, legs, hand)


def _reaches(rest: Pose, rows: Sequence[Sequence[float]], seated: bool) -> Script:
    keys = {1.0: rest}
    for number, row in enumerate(rows):
        goal = _example(rest, row, seated)
        # On its way the elbow bends, which brings the hand up close to the body rather than round in a wide swing.
        midway = dict(between(rest, goal, 0.45))
        swing = max(abs(goal["right_arm.flex"] - goal["pelvis.bend"] - goal["back.bend"]), goal["right_arm.abduct"])
        midway["right_elbow.flex"] += 0.45 * swing
        # Going down, it keeps ahead of the knee.
        midway["right_arm.flex"] += 50 * (rest["pelvis.up"] - goal["pelvis.up"]) - 0.15 * swing
        for at, pose in ((0, rest), (0.25, midway), (0.5, goal), (0.75, midway)):
            keys[(number + at) / len(rows)] = pose
    return Script(_SECONDS * len(rows), through(dict(sorted(keys.items()))), IDLE.plants, loop=False, frame_rate=8)


REACHES = _reaches(STAND, _STANDING, False)
REACHES_SEATED = _reaches(pose_at(SIT, 0), _SITTING, True)
