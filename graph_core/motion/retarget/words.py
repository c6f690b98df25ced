"""The words in a name, and the side that they speak of."""

import re

from graph_core.motion.shape import Side

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_OPPOSITES = {"left": "right", "right": "left", "l": "r", "r": "l"}
# Names such as "lfemur" and "LEFTARM" have no mark between the side and the part.
_PARTS = (
    "hip|femur|tibia|thigh|shin|calf|knee|leg|upleg|ankle|foot|toe|clavicle|collar|shoulder|humerus|radius|"
    "upper|lower|forearm|arm|elbow|wrist|hand|finger|thumb|eye"
)
_JOINED = re.compile(rf"(left|right|l|r)((?:{_PARTS}).*)", re.IGNORECASE)


def _pieces(name: str) -> list[tuple[int, str]]:
    """Each word and where it starts."""
    pieces = []
    for word in _WORD.finditer(name):
        if joined := _JOINED.fullmatch(word[0]):
            pieces += [(word.start(), joined[1]), (word.start() + len(joined[1]), joined[2])]
        else:
            pieces.append((word.start(), word[0]))
    return pieces


def split(name: str) -> tuple[Side | None, list[str]]:
    """The side, and the other words in lower case. A namespace is left out."""
    words = [word.lower() for _, word in _pieces(re.split(r"[:|]", name)[-1])]
    sides = sorted((word for word in words if word in _OPPOSITES), key=len)
    side: Side | None = None if not sides else "left" if sides[-1].startswith("l") else "right"
    return side, [word for word in words if word not in _OPPOSITES]


def other_side(name: str) -> str:
    """`name` with left for right and L for R, in the same letter case."""
    for start, word in reversed(_pieces(name)):
        if opposite := _OPPOSITES.get(word.lower()):
            cased = opposite.upper() if word.isupper() else opposite.capitalize() if word.istitle() else opposite
            name = name[:start] + cased + name[start + len(word) :]
    return name
