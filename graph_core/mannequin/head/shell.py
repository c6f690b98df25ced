"""The skin of the head, a grid with openings for the eye and the mouth; and the ear and the hair."""

from itertools import pairwise

import numpy as np

from graph_core.mannequin.head import form
from graph_core.mannequin.head.mouth import jaw_share
from graph_core.mannequin.head.sculpt import Paint, Sculpt, Tag
from graph_core.motion.arrays import Indices

_COLUMNS = np.array([0, 3, 6.5, 11, 16.5, 23, 30, 37, 45, 55, 68, 85, 105, 130, 155, 180])  # degrees round
_ROWS = np.array(
    [
        *(form.CHIN, 1538, 1543, 1550),
        *(1558, 1565, 1572, 1579, 1586, 1592, 1597),  # the mouth's
        *(1601, 1604.5, 1608, 1613),
        *(1619, 1626, 1633, 1641, 1649, 1656, 1663),  # the eye's
        *(1671, 1681, 1694, 1709, 1724, 1738, 1746),
    ]
)
_MOUTH = 4, 10, 0, 7  # its first and last row, and column
_EYE = 15, 21, 2, 8

# The hairline: degrees round, and its height there.
_HAIRLINE = {
    **{0: 1713, 6: 1708, 15: 1702, 26: 1696, 38: 1689, 49: 1680, 58: 1667, 66: 1650, 74: 1631, 82: 1634},
    **{89: 1652, 98: 1655, 107: 1638, 117: 1613, 131: 1597, 147: 1589, 163: 1586, 180: 1585},
}
_HAIR_RINGS = {
    0.0: -3.0,
    0.01: 3.0,
    0.07: 6.0,
    0.25: 7.0,
    0.45: 7.5,
    0.63: 7.5,
    0.78: 7.0,
    0.9: 6.0,
    0.975: 3.5,
    1.0: 0.0,
}

# Each ring: x, half its depth and half its height, from the hollow over the rim and in to the head.
_EAR = [(77, 0, 0), (78, 5, 10), (82, 9, 16), (80.5, 12, 20), (64, 10, 17)]
_EAR_MIDDLE = 1629, -3  # y, z


def add_shell(sculpt: Sculpt) -> tuple[Indices, Indices]:
    """Returns the edges of the openings, anticlockwise: the eye's from its outer side, the mouth's from below."""
    y = _ROWS[:, None] + 0.0 * _COLUMNS
    x, z = form.around(_COLUMNS, y)
    in_front = form.ease(_COLUMNS, 85, 50)
    z = z + in_front * (form.skin(x, y) - form.skull(x, y))
    jaw = jaw_share(x, y) * form.ease(z, -5, 60)
    grid = sculpt.add(
        x,
        y,
        z,
        {
            Tag.SOFT: form.ease(_COLUMNS, 70, 42) * form.ease(y, 1538, 1555),
            Tag.JAW: jaw,
            Tag.SMOOTH: form.ease(_COLUMNS, 55, 37) * form.ease(y, 1545, 1560) * form.ease(y, 1700, 1680),
        },
    )
    grid[0] = grid[0, 0]
    for row in range(len(_ROWS) - 1):
        gaps = [(first, last) for low, high, first, last in (_MOUTH, _EYE) if low <= row < high]
        ends = [0, *(column for gap in gaps for column in gap), len(_COLUMNS) - 1]
        for first, last in zip(ends[::2], ends[1::2], strict=True):
            sculpt.strip(grid[row, first : last + 1], grid[row + 1, first : last + 1], Paint.SKIN)
    _add_ear(sculpt)
    _add_hair(sculpt)
    eye, mouth = _edge(grid, *_EYE), _edge(grid, *_MOUTH)
    bottom, side = _EYE[3] - _EYE[2], _EYE[1] - _EYE[0]
    return np.roll(eye, -bottom - side // 2), mouth[: len(mouth) - (_MOUTH[1] - _MOUTH[0]) + 1]


def _edge(grid: Indices, low: int, high: int, first: int, last: int) -> Indices:
    """From its lower inner corner."""
    block = grid[low : high + 1, first : last + 1]
    return np.concatenate([block[0, :-1], block[:-1, -1], block[-1, :0:-1], block[:0:-1, 0]])


def _add_ear(sculpt: Sculpt) -> None:
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    x, depth, height = np.array(_EAR, float).T[..., None]
    back, up = depth * np.cos(angles), height * np.sin(angles)
    # It stands out further behind and above, and leans back.
    rings = sculpt.add(x + 0.45 * back + 0.1 * up, _EAR_MIDDLE[0] + up, _EAR_MIDDLE[1] - back - 0.2 * up)
    rings[0] = rings[0, 0]
    for inner in range(len(rings) - 1):
        sculpt.tube(
            rings[inner + 1], rings[inner], *(Paint.SKIN if ring > 1 else Paint.LID for ring in (inner + 1, inner))
        )


def _add_hair(sculpt: Sculpt) -> None:
    degrees, line = np.array(list(_HAIRLINE.items()), float).T
    rise, thickness = np.array(list(_HAIR_RINGS.items())).T[..., None]
    y = line + (form.CROWN - line) * rise
    x, z = form.around(degrees, y)
    outward = np.radians(degrees)
    rings = sculpt.add(x + thickness * np.sin(outward).round(12), y, z + thickness * np.cos(outward))
    rings[-1] = rings[-1, 0]
    for below, above in pairwise(rings):
        sculpt.strip(below, above, Paint.HAIR)
