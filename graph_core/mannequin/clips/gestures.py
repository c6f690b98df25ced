"""Gestures that go with speech. Each is the right arm's, and starts and ends on the first pose of `idle`.

The hand keeps to its own side of the body, so that a gesture and its mirror image make one of both hands. What the
spine does is then doubled where it bends, and cancels where it turns or leans.
"""

from collections.abc import Mapping
from dataclasses import replace

from graph_core.mannequin.clips.standing import IDLE, RELAXED_HANDS, STAND
from graph_core.mannequin.poses import Pose, between, through, varied
from graph_core.mannequin.script import Script

_MARKERS = ("ready", "strokeStart", "stroke", "strokeEnd", "relax")
_ARM = ("arm.flex", "arm.abduct", "arm.twist", "elbow.flex", "forearm.twist", "wrist.flex", "wrist.abduct")
_TRUNK = ("back", "chest", "head")

_STRAIGHT: Pose = dict.fromkeys(RELAXED_HANDS, 0.0)
_LOOSE: Pose = {**RELAXED_HANDS, "fingers.curl": 14, "fingers.spread": 0, "thumb.oppose": 14, "thumb.curl": 6}
_OPEN: Pose = {**_STRAIGHT, "fingers.curl": 5, "fingers.spread": 3, "little.curl": 4, "thumb.oppose": 6}
_FIST: Pose = {**_STRAIGHT, "fingers.curl": 80, "thumb.oppose": 38, "thumb.curl": 42}
_THUMB_OUT: Pose = {**_FIST, "thumb.oppose": -4, "thumb.curl": -34}


def arm(*angles: float) -> Pose:
    """From the shoulder out: its flex, abduction and twist, the elbow, the forearm, and the wrist's two."""
    return dict(zip(_ARM, angles, strict=True))


def _gesture(seconds: float, marks: tuple[float, ...], keys: Mapping[float, Pose]) -> Script:
    """`marks` and `keys` are in seconds. The trunk's channels in a key are changes to standing."""
    poses = {at: _right_handed(pose) for at, pose in keys.items()}
    (first, raised), *_, (last, held) = sorted(poses.items(), key=lambda key: key[0])
    poses[first * 0.5] = _on_the_way(raised, 0.5, trailing=16)
    poses[last + (seconds - last) * 0.45] = _on_the_way(held, 0.45, trailing=-4)
    timed = {0: STAND, **{at / seconds: pose for at, pose in poses.items()}, 1: STAND}
    markers = {name: at / seconds for name, at in zip(_MARKERS, marks, strict=True)}
    return replace(IDLE, seconds=seconds, curves=through(timed), loop=False, frame_rate=30, markers=markers)


def _right_handed(pose: Pose) -> Pose:
    trunk = {channel: STAND.get(channel, 0) + by for channel, by in pose.items() if channel.startswith(_TRUNK)}
    return varied(STAND, trunk, {f"right_{channel}": to for channel, to in pose.items() if channel not in trunk})


def _on_the_way(pose: Pose, share: float, trailing: float) -> Pose:
    """Between hanging and a pose: the elbow is ahead of the shoulder, and the hand trails the forearm."""
    way, late = dict(between(STAND, pose, share)), between(STAND, pose, share * 0.7)
    way |= {channel: late[channel] for channel in late if channel.startswith(("right_arm.flex", "right_arm.twist"))}
    way["right_wrist.flex"] += trailing
    return way


BEAT = _gesture(
    1.5,
    (0.4, 0.52, 0.68, 0.82, 0.95),
    {
        0.4: {**arm(11, 13, -2, 101, -16, -4, 8), **_LOOSE},
        0.52: {**arm(13, 13, -3, 109, -16, -8, 14), **_LOOSE, "back.bend": -0.5},
        0.68: {**arm(14, 14, -5, 74, -30, -2, -14), **_OPEN, "back.bend": 1.2, "head.bend": 1.5},
        0.82: {**arm(13, 14, -5, 81, -30, 0, -6), **_OPEN, "back.bend": 0.8},
        0.95: {**arm(12, 14, -5, 79, -28, 2, -6), **_LOOSE, "back.bend": 0.5},
    },
)
# The palm turns up as the hand unfolds toward what is offered.
OFFER = _gesture(
    2.2,
    (0.5, 0.58, 0.95, 1.15, 1.5),
    {
        0.5: {**arm(2, 14, 14, 96, -40, 14, 0), **_LOOSE, "back.turn": 1},
        0.95: {**arm(26, 15, -20, 66, -86, -8, 0), **_OPEN, "back.bend": 1.5, "back.turn": -4, "head.lean": -3},
        1.15: {**arm(27, 15, -22, 64, -88, -4, 0), **_OPEN, "back.bend": 1.5, "back.turn": -4, "head.lean": -3},
        1.5: {**arm(24, 15, -20, 66, -82, 0, 0), **_LOOSE, "back.bend": 1, "back.turn": -3, "head.lean": -2},
    },
)


def _waving(swing: float) -> Pose:
    hand = arm(42, 46, -29 - swing, 112 - swing / 2, 36, -8, -swing)
    return {**hand, **_OPEN, "shoulder.raise": 6, "back.lean": 2.5, "head.lean": -4}


WAVE = _gesture(
    2.5,
    (0.55, 0.6, 0.82, 1.6, 1.75),
    {0.55: _waving(-9), 0.82: _waving(15), 1.06: _waving(-11), 1.3: _waving(15), 1.54: _waving(-9), 1.75: _waving(3)},
)
_SHRUGGED: Pose = {**_OPEN, "shoulder.raise": 17, "shoulder.forward": 3, "back.bend": -1.5, "head.lean": -6}
SHRUG = _gesture(
    2.0,
    (0.42, 0.48, 0.78, 1.05, 1.35),
    {
        0.42: {**arm(2, 12, -4, 72, -40, 8, 0), **_LOOSE},
        0.78: {**arm(0, -3, -33, 92, -90, -14, 2), **_SHRUGGED},
        1.05: {**arm(0, -2, -36, 90, -90, -16, 2), **_SHRUGGED, "shoulder.raise": 16},
        1.35: {**arm(0, 10, -24, 76, -72, -2, 0), **_LOOSE, "head.lean": -2},
    },
)
# A flat hand, palm down, sweeps the matter aside.
NEGATE = _gesture(
    1.8,
    (0.45, 0.56, 0.82, 0.98, 1.2),
    {
        0.45: {**arm(12, 16, 14, 98, 74, -6, 6), **_LOOSE, "back.turn": 2},
        0.56: {**arm(12, 17, 17, 100, 78, -12, 10), **_OPEN, "back.turn": 2.5},
        0.82: {**arm(13, 22, -42, 68, 74, -24, -12), **_OPEN, "back.turn": -4, "back.bend": -0.7},
        0.98: {**arm(12, 22, -45, 66, 72, -20, -8), **_OPEN, "back.turn": -4, "back.bend": -0.7},
        1.2: {**arm(11, 20, -38, 64, 64, -10, -2), **_LOOSE, "back.turn": -3},
    },
)
_ON_CHEST: Pose = {**arm(-1, 33, 19, 128, -42, 50, 4), **_LOOSE, "back.bend": -1, "head.bend": 2}
SELF = _gesture(
    2.1,
    (0.5, 0.56, 0.82, 1.05, 1.4),
    {0.5: {**arm(8, 26, 8, 108, -36, 26, 5), **_LOOSE}, 0.82: _ON_CHEST, 1.4: {**_ON_CHEST, "elbow.flex": 126}},
)


def _counting(fingers: int, dip: float) -> Pose:
    raised = {f"{finger}.curl": -77.0 for finger in ("index", "middle", "ring")[:fingers]}
    hand = arm(27 + dip / 3, 19, -11, 118 - dip, 56, -24 + dip / 2, 4)
    return {**hand, **_FIST, **raised, "fingers.spread": 3.0 * fingers, "head.bend": dip / 8}


# One, two, three fingers, each with a small beat.
COUNT = _gesture(
    2.9,
    (0.55, 0.6, 0.8, 1.9, 2.15),
    {
        0.55: _counting(0, -3),
        0.8: _counting(1, 9),
        1.08: _counting(1, -2),
        1.3: _counting(2, 9),
        1.58: _counting(2, -2),
        1.8: _counting(3, 10),
        2.15: _counting(3, 5),
    },
)
# The palm faces inward and draws away from the middle: this big.
SIZE = _gesture(
    2.2,
    (0.5, 0.6, 0.95, 1.15, 1.5),
    {
        0.5: {**arm(12, 8, 14, 92, 0, -10, 1), **_LOOSE, "back.bend": 1},
        0.6: {**arm(13, 8, 15, 92, 0, -10, 1), **_OPEN, "back.bend": 1},
        0.95: {**arm(12, 30, -30, 82, -24, 16, 1), **_OPEN, "back.bend": -1.2, "shoulder.raise": 1},
        1.15: {**arm(12, 29, -28, 81, -24, 12, 0), **_OPEN, "back.bend": -1, "shoulder.raise": 0},
        1.5: {**arm(11, 27, -27, 79, -22, 12, 0), **_LOOSE, "back.bend": -0.6},
    },
)
THUMBS_UP = _gesture(
    2.1,
    (0.48, 0.55, 0.78, 0.95, 1.4),
    {
        0.48: {**arm(5, 14, -4, 114, -12, -2, 4), **_FIST, "fingers.curl": 66, "thumb.oppose": 14, "thumb.curl": 0},
        0.78: {**arm(30, 18, 4, 82, -18, -8, -10), **_THUMB_OUT, "back.bend": 1, "back.turn": 3, "head.lean": -3},
        0.95: {**arm(28, 18, 4, 87, -18, -6, -8), **_THUMB_OUT, "back.bend": 0.7, "back.turn": 3, "head.lean": -3},
        1.4: {**arm(26, 18, 4, 87, -18, -6, -8), **_THUMB_OUT, "back.turn": 2, "head.lean": -2},
    },
)
_HELD_OUT: Pose = {**arm(29, 15, 0, 76, -88, -8, 0), **_OPEN, "back.bend": 1, "back.turn": 3}
_DRAWN_IN: Pose = {**arm(21, 12, -4, 114, -88, 36, 0), **_LOOSE, "fingers.curl": 42, "back.bend": -0.7}
COME_HERE = _gesture(
    2.3,
    (0.5, 0.55, 0.82, 1.42, 1.6),
    {
        0.5: _HELD_OUT,
        0.82: _DRAWN_IN,
        1.1: {**_HELD_OUT, "elbow.flex": 84, "fingers.curl": 10},
        1.38: _DRAWN_IN,
        1.6: {**_DRAWN_IN, "elbow.flex": 104, "wrist.flex": 24, "fingers.curl": 30},
    },
)
_AT_CHIN: Pose = {
    **{**arm(32, 5, 33, 143, -24, 6, 2), **_FIST, "fingers.curl": 62, "index.curl": -20, "thumb.curl": 8},
    **{"shoulder.forward": 7, "back.bend": 1, "head.bend": 2, "head.lean": -4},
}
THINK = _gesture(
    3.1,
    (0.6, 0.65, 0.95, 1.9, 2.25),
    {
        0.6: {**arm(24, 11, 14, 120, -18, 10, 2), **_LOOSE, "fingers.curl": 42, "shoulder.forward": 4},
        0.95: _AT_CHIN,
        1.3: {**_AT_CHIN, "index.curl": -8, "head.lean": -5},
        1.6: {**_AT_CHIN, "index.curl": -22, "head.lean": -5},
        2.25: {**_AT_CHIN, "index.curl": -12},
    },
)
STOP = _gesture(
    2.0,
    (0.45, 0.5, 0.72, 0.9, 1.3),
    {
        0.45: {**arm(10, 15, -9, 120, 62, -16, 2), **_LOOSE},
        0.72: {**arm(43, 15, -4, 88, 78, -46, 1), **_OPEN, "back.bend": -1.5, "back.turn": 4, "head.bend": 2},
        0.9: {**arm(41, 15, -4, 93, 78, -40, 1), **_OPEN, "back.bend": -1.3, "back.turn": 4, "head.bend": 2},
        1.3: {**arm(38, 15, -4, 94, 76, -36, 1), **_OPEN, "back.bend": -1, "back.turn": 3, "head.bend": 1},
    },
)

SCRIPTS = {
    "gesture_beat": BEAT,
    "gesture_offer": OFFER,
    "gesture_wave": WAVE,
    "gesture_shrug": SHRUG,
    "gesture_negate": NEGATE,
    "gesture_self": SELF,
    "gesture_count": COUNT,
    "gesture_size": SIZE,
    "gesture_thumbs_up": THUMBS_UP,
    "gesture_come_here": COME_HERE,
    "gesture_think": THINK,
    "gesture_stop": STOP,
}
