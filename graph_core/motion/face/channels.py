"""A face's channels: the two sides of each action unit, the visemes, and emotions. Each is a curve of that name."""

from graph_core.motion.retarget.roles import SIDES

# As the Facial Action Coding System numbers them.
UNITS = {
    "au1": "inner brow raiser",
    "au2": "outer brow raiser",
    "au4": "brow lowerer",
    "au5": "upper lid raiser",
    "au6": "cheek raiser",
    "au7": "lid tightener",
    "au8": "lips toward each other",
    "au9": "nose wrinkler",
    "au10": "upper lip raiser",
    "au12": "lip corner puller",
    "au14": "dimpler",
    "au15": "lip corner depressor",
    "au16": "lower lip depressor",
    "au17": "chin raiser",
    "au18": "lip pucker",
    "au19": "tongue show",
    "au20": "lip stretcher",
    "au22": "lip funneler",
    "au23": "lip tightener",
    "au24": "lip pressor",
    "au25": "lips part",
    "au26": "jaw drop",
    "au28": "lip suck",
    "au29": "jaw thrust",
    "au30": "jaw sideways",
    "au34": "cheek puff",
    "au43": "eyes closed",
    "au61": "eyes left",
    "au62": "eyes right",
    "au63": "eyes up",
    "au64": "eyes down",
}
VISEMES = tuple(f"viseme_{name}" for name in ("PBM", "FV", "ShCh", "W", "wide", "open", "tTeeth"))
EMOTIONS: dict[str, dict[str, float]] = {
    "happiness": {"au6": 0.8, "au12": 1, "au25": 0.8},
    "sadness": {"au1": 1, "au4": 0.3, "au15": 0.9, "au17": 0.4, "au43": 0.2},
    "anger": {"au4": 1, "au5": 0.3, "au7": 0.8, "au15": 0.5, "au23": 0.6, "au24": 0.3},
    "fear": {"au1": 1, "au2": 0.3, "au4": 0.3, "au5": 1, "au20": 0.9, "au25": 0.7, "au26": 0.3},
    "surprise": {"au1": 1, "au2": 1, "au5": 0.9, "au25": 0.5, "au26": 0.8},
    "disgust": {"au4": 0.4, "au7": 0.4, "au9": 1, "au10": 0.6, "au15": 0.6, "au17": 0.4},
}


def sides_of(name: str) -> tuple[str, ...]:
    """A unit stands for both of its sides, and any other channel for itself."""
    return tuple(f"{name}_{side}" for side in SIDES) if name in UNITS else (name,)


CHANNELS = (*(channel for unit in UNITS for channel in sides_of(unit)), *VISEMES)

_PARTING = ("au10", "au16", "au22", "au25", "au26", *VISEMES[2:])
# The first of each pair is held to 1 less the second: shut eyes aren't wide, nor shut lips apart.
RIVALS = (
    *((f"{unit}_{side}", f"au43_{side}") for unit in ("au5", "au7") for side in SIDES),
    *((channel, "viseme_PBM") for name in _PARTING for channel in sides_of(name)),
    *((channel, "viseme_FV") for name in ("au16", "au26", "viseme_open") for channel in sides_of(name)),
    *((channel, "viseme_W") for name in ("au18", "au22") for channel in sides_of(name)),
)
