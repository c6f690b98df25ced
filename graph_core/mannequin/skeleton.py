"""The mannequin's joints, in a T-pose with the palms down: facing +Z, left toward +X, standing on y = 0."""

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, frozen
from graph_core.motion.skeleton import Skeleton, Transforms

# Every length in this package is in metres on a body this tall, and is scaled on the way out.
HEIGHT = 1.75

Point = tuple[float, float, float]

# Each chain hangs from a joint and may end in a tip. Places are in model space; the right side mirrors the left.
_CHAINS: list[tuple[str | None, dict[str, Point], Point | None]] = [
    (
        None,
        {
            "hips": (0, 0.97, 0),
            "spine": (0, 1.06, -0.01),
            "chest": (0, 1.17, -0.015),
            "upper_chest": (0, 1.30, -0.02),
            "neck": (0, 1.48, -0.025),
            "head": (0, 1.59, -0.005),
        },
        (0, HEIGHT, -0.005),
    ),
    ("head", {"jaw": (0, 1.60, 0.015)}, (0, 1.535, 0.09)),
    ("head", {"left_eye": (0.031, 1.641, 0.063)}, (0.031, 1.641, 0.083)),
    (
        "upper_chest",
        {
            "left_shoulder": (0.03, 1.435, 0),
            "left_upper_arm": (0.18, 1.42, -0.015),
            "left_lower_arm": (0.465, 1.42, -0.015),
            "left_hand": (0.715, 1.42, -0.015),
        },
        None,
    ),
    (
        "left_hand",
        {
            "left_thumb_1": (0.738, 1.412, 0.005),
            "left_thumb_2": (0.768, 1.402, 0.040),
            "left_thumb_3": (0.794, 1.396, 0.058),
        },
        (0.819, 1.391, 0.072),
    ),
    *(
        (
            "left_hand",
            {
                f"left_{finger}_{bone}": (knuckle + along * length, 1.42, z + along * splay)
                for bone, along in enumerate((0, 0.46, 0.75), 1)
            },
            (knuckle + length, 1.42, z + splay),
        )
        for finger, knuckle, z, length, splay in (
            ("index", 0.808, 0.016, 0.090, 0.008),
            ("middle", 0.810, -0.005, 0.098, 0.0),
            ("ring", 0.807, -0.026, 0.091, -0.007),
            ("little", 0.801, -0.045, 0.074, -0.013),
        )
    ),
    (
        "hips",
        {
            "left_upper_leg": (0.09, 0.92, 0),
            "left_lower_leg": (0.09, 0.50, 0),
            "left_foot": (0.09, 0.08, 0),
            "left_toes": (0.09, 0.022, 0.13),
        },
        (0.09, 0.012, 0.198),
    ),
]

SIDES = ("left", "right")
FINGERS = ("index", "middle", "ring", "little")
ACROSS = frozen(np.array([-1.0, 1.0, 1.0]))  # mirrors a point


def opposite(name: str) -> str:
    """The same joint or channel on the other side; a central one is its own opposite."""
    side, _, part = name.partition("_")
    return f"{SIDES[1 - SIDES.index(side)]}_{part}" if side in SIDES else name


def _unfold() -> tuple[dict[str, str | None], dict[str, Floats], dict[str, Floats]]:
    parents: dict[str, str | None] = {}
    places: dict[str, Floats] = {}
    tips: dict[str, Floats] = {}
    for root, chain, tip in _CHAINS:
        for name, flip in ((str, np.ones(3)), (opposite, ACROSS)):
            names = [name(joint) for joint in chain]
            parents.update(zip(names, [root and name(root), *names], strict=False))
            places.update(zip(names, frozen(flip * np.array([*chain.values()]) + 0.0), strict=True))
            if tip:
                tips[names[-1]] = frozen(flip * tip + 0.0)
    return parents, places, tips


PARENTS, PLACES, TIPS = _unfold()
JOINTS = tuple(PARENTS)
INDEX = {joint: index for index, joint in enumerate(JOINTS)}


def build_skeleton(height: float = HEIGHT) -> Skeleton:
    scale = height / HEIGHT
    offsets = np.array([PLACES[joint] - (PLACES[parent] if parent else 0) for joint, parent in PARENTS.items()])
    return Skeleton(
        joints=JOINTS,
        parents=np.array([INDEX[parent] if parent else -1 for parent in PARENTS.values()]),
        rest=Transforms(scale * offsets, np.tile(quaternions.IDENTITY, (len(JOINTS), 1)), np.ones_like(offsets)),
        tips={INDEX[joint]: frozen(scale * (tip - PLACES[joint])) for joint, tip in TIPS.items()},
    )
