"""The eyeball, its lids, the brow, and a tear."""

import numpy as np

from graph_core.mannequin.head import form
from graph_core.mannequin.head.form import EYE_RADIUS, EYE_X, EYE_Y, EYE_Z
from graph_core.mannequin.head.sculpt import Paint, Sculpt, Tag
from graph_core.motion.arrays import Indices

ABOVE, BELOW = 8.5, 8.0  # how far the lids are from the line between the corners
_DRAGGED = 0.2  # how far the lower lid turns with the eye, so that a lowered pupil is still seen
_HALF_WIDTH = 14.5
_SLANT = 0.9  # how much higher the outer corner is than the middle

# Each ring of the lids: how far outside the opening it is at the side, above and below; how far it stands out; how
# much of a lid's movement it has; and the paint outside it.
_LIDS = [
    (5.0, 8.0, 7.0, 0.0, 0.12, Paint.SKIN),
    (2.8, 4.8, 3.2, 0.2, 0.58, Paint.SKIN),
    (1.1, 2.3, 0.45, 0.6, 1.0, Paint.LID),
    (0.0, 0.0, 0.0, 0.3, 1.0, Paint.LASH),
    (0.0, 0.0, 0.0, -9.0, 1.0, Paint.SHADED_WHITE),
]
# Each ring of the eyeball: degrees from the line of sight, and the paint from there to the next.
_EYEBALL = [
    (100, Paint.SHADED_WHITE, Paint.SHADED_WHITE),
    (76, Paint.SHADED_WHITE, Paint.WHITE),
    (57, Paint.WHITE, Paint.WHITE),
    (40, Paint.WHITE, Paint.WHITE),
    (28, Paint.IRIS_RIM, Paint.IRIS),
    (23, Paint.IRIS, Paint.IRIS),
    (15, Paint.PUPIL, Paint.PUPIL),
]
# Along the brow: x, y and half its thickness.
_BROW = [
    (13.5, 1664.2, 0.8),
    (15, 1664.6, 2),
    (20, 1665.8, 2.3),
    (27, 1666.8, 2.3),
    (34, 1666.8, 2.1),
    (41, 1665.6, 1.8),
    (46.5, 1663.4, 1.2),
    (51, 1660.5, 0.2),
]
# Down the track of a tear: x, y and half its width.
_TEAR = [
    (38, 1632.5, 3.2),
    (39, 1629.5, 1.3),
    (40.3, 1624, 0.8),
    (41.5, 1618, 0.8),
    (42.3, 1612, 1.0),
    (42.6, 1608, 2.2),
    (42.7, 1605, 3.0),
    (42.7, 1602.6, 2.3),
    (42.7, 1601.5, 0.4),
]


def add_eye(sculpt: Sculpt, opening: Indices) -> None:
    _add_lids(sculpt, opening)
    _add_eyeball(sculpt)
    _add_brow(sculpt)
    _add_tear(sculpt)


def _add_lids(sculpt: Sculpt, outer: Indices) -> None:
    angles = np.linspace(0, 2 * np.pi, len(outer), endpoint=False)
    aside, up = np.cos(angles), np.sin(angles).round(9)
    arch, last = np.abs(up) ** 1.15, Paint.SKIN
    for side, above, below, lift, follows, paint in _LIDS:
        x = EYE_X + 0.5 + (_HALF_WIDTH + side) * aside
        y = EYE_Y - 0.8 + _SLANT * aside + np.where(up > 0, ABOVE * arch + above * up, below * up - BELOW * arch)
        upper, lower = arch * (up > 0) * follows, arch * (up < 0) * follows
        # The upper lid stands out further, so that it closes over the lower one.
        z = form.skin(x, y) + lift - 0.9 * lower * (lift > 0)
        tags = {Tag.SOFT: 1, Tag.SMOOTH: 1, Tag.UPPER_LID: upper, Tag.LOWER_LID: lower, Tag.EYE: _DRAGGED * lower}
        ring = sculpt.add(x, y, z, tags)
        if lift < 0:
            outer = sculpt.twins(outer)
        sculpt.tube(outer, ring, Paint.LASH if paint is Paint.LASH else last, paint)
        outer, last = ring, paint


def _add_eyeball(sculpt: Sculpt) -> None:
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    away = np.radians([*(ring[0] for ring in _EYEBALL), 0])[:, None]
    x, y, z = np.sin(away) * np.cos(angles), np.sin(away) * np.sin(angles), np.cos(away)
    rings = sculpt.add(EYE_X + EYE_RADIUS * x, EYE_Y + EYE_RADIUS * y, EYE_Z + EYE_RADIUS * z, {Tag.EYE: 1})
    rings[-1] = rings[-1, 0]
    for outer, inner, (_, *paints) in zip(rings, rings[1:], _EYEBALL, strict=False):
        sculpt.tube(outer, inner, *paints)
    x, y = 3 + 1.8 * np.cos(angles[::2]) * [[1], [0]], 3.4 + 1.8 * np.sin(angles[::2]) * [[1], [0]]
    rim, middle = sculpt.add(EYE_X + x, EYE_Y + y, EYE_Z + np.sqrt(EYE_RADIUS**2 - x * x - y * y) + 0.2, {Tag.EYE: 1})
    sculpt.tube(rim, np.full_like(rim, middle[0]), Paint.GLINT)


def _add_brow(sculpt: Sculpt) -> None:
    x, y, half = np.array(_BROW).T
    y = y + half * np.array([[-1], [0], [1]])
    rows = sculpt.add(x, y, form.skin(x, y) + np.array([[1.2], [2.0], [1.2]]), {Tag.SOFT: 1, Tag.BROW: 1})
    sculpt.strip(rows[0], rows[1], Paint.HAIR)
    sculpt.strip(rows[1], rows[2], Paint.HAIR)


def _add_tear(sculpt: Sculpt) -> None:
    """It has no width, and so can't be seen, until it wells."""
    x, y, half = np.array(_TEAR).T
    aside = 1.25 * half * np.array([[-1], [0], [1]])
    tags = {Tag.SOFT: 1, Tag.WET: aside, Tag.LOWER_LID: 0.8 * form.ease(y, 1623, 1633)}
    rows = sculpt.add(x + 0 * aside, y, form.skin(x, y) + 0.7, tags)
    sculpt.strip(rows[0], rows[1], Paint.TEAR, Paint.GLINT)
    sculpt.strip(rows[1], rows[2], Paint.GLINT, Paint.TEAR)
