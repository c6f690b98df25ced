"""The cage of the pelvis, torso, neck and head: rows of nine vertices from the front midline round to the back."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graph_core.mannequin.cage import Cage, Loop, Tone, hinged, oval
from graph_core.mannequin.skeleton import HEIGHT

SHELL, TRIM, DARK = Tone


class Row(NamedTuple):
    front: tuple[float, float]  # y, z
    side: tuple[float, float]  # y, x
    back: tuple[float, float]  # y, z
    squareness: float
    joint: str
    share: float  # the rest goes to the joint's parent
    tone: Tone = SHELL  # of the band below the row


_TORSO = {
    "groin": Row((0.868, 0.066), (0.955, 0.166), (0.865, -0.088), 0.25, "hips", 1),
    "seat": Row((0.935, 0.088), (0.990, 0.158), (0.935, -0.112), 0.25, "hips", 1),
    "belt": Row((1.000, 0.096), (1.035, 0.146), (1.025, -0.092), 0.2, "spine", 0.2),
    "waist": Row((1.085, 0.097), (1.095, 0.131), (1.095, -0.076), 0.2, "spine", 0.8, TRIM),
    "ribs": Row((1.205, 0.106), (1.150, 0.138), (1.165, -0.086), 0.2, "chest", 0.55, TRIM),
    "chest": Row((1.265, 0.117), (1.245, 0.154), (1.250, -0.106), 0.3, "upper_chest", 0.3),
    "armpit": Row((1.315, 0.122), (1.340, 0.166), (1.325, -0.118), 0.4, "upper_chest", 0.8),
    "breast": Row((1.370, 0.109), (1.392, 0.180), (1.385, -0.119), 0.4, "upper_chest", 1),
    "collar": Row((1.420, 0.082), (1.445, 0.180), (1.440, -0.106), 0.35, "upper_chest", 1),
    "yoke": Row((1.445, 0.063), (1.477, 0.160), (1.475, -0.090), 0.15, "upper_chest", 1),
    "nape": Row((1.462, 0.048), (1.503, 0.072), (1.505, -0.075), 0.0, "neck", 0.25),
    "neck": Row((1.495, 0.039), (1.528, 0.053), (1.537, -0.064), 0.0, "neck", 0.9, TRIM),
}
_HEAD = {
    "throat": Row((1.528, 0.044), (1.563, 0.054), (1.575, -0.064), 0.0, "head", 0.6, TRIM),
    "jaw": Row((1.524, 0.088), (1.575, 0.062), (1.588, -0.071), 0.0, "head", 1),
    "chin": Row((1.548, 0.097), (1.588, 0.067), (1.599, -0.078), 0.05, "head", 1),
    "lower_lip": Row((1.570, 0.099), (1.598, 0.069), (1.608, -0.083), 0.1, "head", 1),
    "upper_lip": Row((1.573, 0.100), (1.604, 0.070), (1.615, -0.087), 0.1, "head", 1),
    "nostril": Row((1.592, 0.099), (1.612, 0.072), (1.623, -0.090), 0.1, "head", 1),
    "nose": Row((1.606, 0.098), (1.623, 0.074), (1.632, -0.093), 0.15, "head", 1),
    "eye": Row((1.641, 0.094), (1.643, 0.075), (1.648, -0.097), 0.15, "head", 1),
    "brow": Row((1.662, 0.097), (1.664, 0.076), (1.667, -0.098), 0.2, "head", 1),
    "forehead": Row((1.705, 0.086), (1.705, 0.071), (1.703, -0.088), 0.1, "head", 1),
    "crown": Row((1.738, 0.050), (1.738, 0.044), (1.736, -0.056), 0.0, "head", 1),
}
_TORSO_COLUMNS = np.linspace(0, 180, 9)
_HEAD_COLUMNS = np.array([0, 10, 25, 45, 70, 95, 122, 150, 180])  # closer together on the face

# Relief: how far forward each vertex of a row is pushed, in millimetres, from the front midline round.
_RELIEF = {
    "groin": (0, 0, 0, 0, 0, -4, -14, -18, 4),
    "seat": (0, 0, 0, 0, 0, -2, -6, -10, 6),
    "waist": (0, 0, 0, 0, 0, 0, 0, -3, 5),
    "ribs": (0, 0, 0, 0, 0, 0, 0, -3, 6),
    "chest": (-4, -2, -2, 0, 0, 0, 0, -2, 7),
    "armpit": (-5, 6, 2, 0, 0, 0, 0, -2, 7),
    "breast": (-4, 4, 0, 0, 0, 0, 0, -3, 6),
    "jaw": (0, 0, -3, -5),
    "lower_lip": (2, 1, -2, -2),
    "upper_lip": (3, 2, -2, -2),
    "nostril": (3, 0, -3, -1),
    "nose": (20, 4, -2, 1),
    "eye": (3, -7, -11, -4),
    "brow": (0, 1, 1, 0),
}

# The share of each vertex of a row that follows a joint besides the row's own.
_PULLS = [
    ("groin", "left_upper_leg", (0.1, 0.35, 0.4, 0.35, 0.3, 0.3, 0.3, 0.25, 0.1)),
    ("seat", "left_upper_leg", (0, 0.08, 0.12, 0.12, 0.1, 0.1, 0.1, 0.06, 0)),
    ("armpit", "left_shoulder", (0, 0, 0.1, 0.2, 0.2, 0.2, 0.15, 0, 0)),
    ("breast", "left_shoulder", (0, 0.1, 0.35, 0.7, 0, 0.7, 0.45, 0.15, 0)),
    ("collar", "left_shoulder", (0, 0.2, 0.6, 0.9, 0, 0.9, 0.6, 0.2, 0)),
    ("yoke", "left_shoulder", (0, 0.2, 0.6, 0.9, 1, 0.9, 0.6, 0.2, 0)),
    ("throat", "jaw", (0.4, 0.4, 0.3, 0.2)),
    ("jaw", "jaw", (1, 1, 1, 0.8, 0.4)),
    ("chin", "jaw", (1, 1, 1, 0.7, 0.3)),
    ("lower_lip", "jaw", (1, 1, 0.7, 0.4, 0.1)),
]

_SOCKET_ROWS = ("armpit", "breast", "collar", "yoke")
_SOCKET_FRONT, _SOCKET_SIDE, _SOCKET_BACK = 3, 4, 5
_MOUTH_CORNER = 2
_CROTCH = [(0, 0.838, -0.048), (0, 0.828, -0.008), (0, 0.838, 0.034)]


def add_trunk(cage: Cage) -> tuple[Loop, Loop]:
    """Returns the openings for the arm (from its top, forward) and the leg (from its front, outward)."""
    rows = {name: _add_row(cage, name, row, _TORSO_COLUMNS) for name, row in _TORSO.items()}
    rows |= {name: _add_row(cage, name, row, _HEAD_COLUMNS) for name, row in _HEAD.items()}
    for name, joint, shares in _PULLS:
        cage.bind(rows[name][: len(shares)], joint, shares)

    tones = {name: [row.tone] * 8 for name, row in (_TORSO | _HEAD).items()}
    tones["upper_lip"][:_MOUTH_CORNER] = [TRIM] * _MOUTH_CORNER
    for below, above in pairwise(rows):
        for column, tone in enumerate(tones[above]):
            if not (above in _SOCKET_ROWS[1:] and _SOCKET_FRONT <= column < _SOCKET_BACK):
                cage.strip(rows[below][column : column + 2], rows[above][column : column + 2], tone)
    (top,) = cage.add([(0, HEIGHT, -0.003)], hinged("head"))
    for column in range(0, 8, 2):
        cage.quad([*rows["crown"][column : column + 3], top])

    socket = [rows[name] for name in _SOCKET_ROWS]
    arm = [socket[-1][_SOCKET_SIDE], *(row[_SOCKET_FRONT] for row in reversed(socket))]
    arm += [socket[0][_SOCKET_SIDE], *(row[_SOCKET_BACK] for row in socket)]
    return arm, rows["groin"] + cage.add(_CROTCH, hinged("left_upper_leg", 0.25))


def _add_row(cage: Cage, name: str, row: Row, columns: np.ndarray) -> Loop:
    ahead, aside = oval(columns, row.squareness)
    (front_y, front_z), (side_y, side_x), (back_y, back_z) = row.front, row.side, row.back
    # Rising in step with the angle gives a V at the midline, which subdivision rounds.
    y = np.interp(columns, [0, 75, 105, 180], [front_y, side_y, side_y, back_y])
    z = (front_z + back_z) / 2 + ahead * (front_z - back_z) / 2
    relief = _RELIEF.get(name, ())
    z[: len(relief)] += np.array(relief) / 1000
    return cage.add(np.stack([aside * side_x, y, z], axis=1), hinged(row.joint, row.share))
