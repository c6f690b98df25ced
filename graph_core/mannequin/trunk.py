"""The cage of the pelvis, torso and neck: rows of nine vertices from the front midline round to the back."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graph_core.mannequin.cage import Cage, Loop, Tone, hinged, oval

SHELL, TRIM = Tone.SHELL, Tone.TRIM


class Row(NamedTuple):
    front: tuple[float, float]  # y, z
    side: tuple[float, float]  # y, x
    back: tuple[float, float]  # y, z
    squareness: float
    joint: str
    share: float  # the rest goes to the joint's parent
    tone: Tone = SHELL  # of the band below the row


_TORSO = {
    "groin": Row((0.862, 0.064), (0.965, 0.163), (0.862, -0.088), 0.25, "hips", 1),
    "seat": Row((0.930, 0.084), (1.000, 0.155), (0.935, -0.110), 0.25, "hips", 1),
    "belt": Row((0.995, 0.091), (1.040, 0.143), (1.025, -0.090), 0.2, "spine", 0.2),
    "waist": Row((1.085, 0.093), (1.095, 0.128), (1.095, -0.075), 0.2, "spine", 0.8, TRIM),
    "ribs": Row((1.215, 0.104), (1.145, 0.135), (1.175, -0.088), 0.2, "chest", 0.55, TRIM),
    "chest": Row((1.270, 0.113), (1.250, 0.153), (1.255, -0.106), 0.3, "upper_chest", 0.3),
    "armpit": Row((1.308, 0.123), (1.345, 0.162), (1.325, -0.118), 0.3, "upper_chest", 0.8),
    "breast": Row((1.368, 0.112), (1.395, 0.172), (1.385, -0.119), 0.3, "upper_chest", 1),
    "collar": Row((1.420, 0.083), (1.445, 0.170), (1.440, -0.106), 0.3, "upper_chest", 1),
    "yoke": Row((1.442, 0.065), (1.480, 0.128), (1.475, -0.090), 0.15, "upper_chest", 1),
    "nape": Row((1.458, 0.050), (1.500, 0.070), (1.503, -0.075), 0.0, "neck", 0.25),
    "neck": Row((1.495, 0.039), (1.526, 0.052), (1.535, -0.063), 0.0, "neck", 0.9, TRIM),
    # These are inside the head, but for the back of the first.
    "throat": Row((1.545, 0.036), (1.572, 0.047), (1.585, -0.060), 0.0, "head", 0.7, TRIM),
    "stump": Row((1.580, 0.030), (1.610, 0.045), (1.625, -0.060), 0.0, "head", 1, TRIM),
}


class Columns(NamedTuple):
    degrees: tuple[float, ...]  # round from the front
    # Each column's height: 0 is that of the row's front, 1 of its side and 2 of its back.
    levels: tuple[float, ...]


_TORSO_COLUMNS = Columns((0, 22.5, 45, 67.5, 90, 112.5, 135, 157.5, 180), (0, 0.22, 0.58, 0.9, 1, 1.12, 1.5, 1.88, 2))

# Relief: how far forward each vertex of a row is pushed, in millimetres, from the front midline round.
_RELIEF = {
    "groin": (0, 2, 6, 4, 0, -4, -12, -16, 4),
    "seat": (0, 0, 0, 0, 0, -2, -6, -10, 6),
    "waist": (0, 0, 0, 0, 0, 0, 0, -3, 5),
    "ribs": (0, 0, 0, 0, 0, 0, 0, -3, 6),
    "chest": (-2, -3, -2, 0, 0, 0, 0, -2, 7),
    "armpit": (-6, 6, 2, 0, 0, 0, 0, -2, 7),
    "breast": (-5, 4, 0, 0, 0, 0, 0, -3, 6),
}

# The share of each vertex of a row that follows a joint besides the row's own.
_PULLS = [
    ("groin", "left_upper_leg", (0.1, 0.35, 0.4, 0.35, 0.3, 0.3, 0.3, 0.25, 0.1)),
    ("seat", "left_upper_leg", (0, 0.08, 0.12, 0.12, 0.1, 0.1, 0.1, 0.06, 0)),
    ("armpit", "left_shoulder", (0, 0, 0.1, 0.2, 0.2, 0.2, 0.15, 0, 0)),
    ("breast", "left_shoulder", (0, 0.1, 0.35, 0.7, 0, 0.7, 0.45, 0.15, 0)),
    ("collar", "left_shoulder", (0, 0.2, 0.6, 0.9, 0, 0.9, 0.6, 0.2, 0)),
    ("yoke", "left_shoulder", (0, 0.2, 0.6, 0.9, 1, 0.9, 0.6, 0.2, 0)),
]

_SOCKET_ROWS = ("armpit", "breast", "collar", "yoke")
_SOCKET_FRONT, _SOCKET_SIDE, _SOCKET_BACK = 3, 4, 5
_CROTCH = [(0, 0.836, -0.048), (0, 0.826, -0.008), (0, 0.834, 0.034)]


def add_trunk(cage: Cage) -> tuple[Loop, Loop]:
    """Returns the openings for the arm (from its top, forward) and the leg (from its front, outward)."""
    rows = {name: _add_row(cage, name, row, _TORSO_COLUMNS) for name, row in _TORSO.items()}
    for name, joint, shares in _PULLS:
        cage.bind(rows[name][: len(shares)], joint, shares)

    for below, above in pairwise(rows):
        for column in range(8):
            if not (above in _SOCKET_ROWS[1:] and _SOCKET_FRONT <= column < _SOCKET_BACK):
                cage.strip(rows[below][column : column + 2], rows[above][column : column + 2], _TORSO[above].tone)
    (top,) = cage.add([(0, 1.63, -0.015)], hinged("head"))
    for column in range(0, 8, 2):
        cage.quad([*rows["stump"][column : column + 3], top], TRIM)

    socket = [rows[name] for name in _SOCKET_ROWS]
    arm = [socket[-1][_SOCKET_SIDE], *(row[_SOCKET_FRONT] for row in reversed(socket))]
    arm += [socket[0][_SOCKET_SIDE], *(row[_SOCKET_BACK] for row in socket)]
    return arm, rows["groin"] + cage.add(_CROTCH, hinged("left_upper_leg", 0.25))


def _add_row(cage: Cage, name: str, row: Row, columns: Columns) -> Loop:
    ahead, aside = oval(columns.degrees, row.squareness)
    (front_y, front_z), (side_y, side_x), (back_y, back_z) = row.front, row.side, row.back
    y = np.interp(columns.levels, range(3), [front_y, side_y, back_y])
    z = (front_z + back_z) / 2 + ahead * (front_z - back_z) / 2
    relief = _RELIEF.get(name, ())
    z[: len(relief)] += np.array(relief) / 1000
    return cage.add(np.stack([aside * side_x, y, z], axis=1), hinged(row.joint, row.share))
