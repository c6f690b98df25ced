"""The lips, and the teeth and tongue behind them."""

import numpy as np

from graph_core.mannequin.head import form
from graph_core.mannequin.head.form import MOUTH_WIDTH, MOUTH_Y
from graph_core.mannequin.head.sculpt import Paint, Sculpt, Tag
from graph_core.motion.arrays import Floats, Indices

_CORNER_SHARE = 0.4  # of the jaw's movement
_SMILE = 2.0  # how much higher the corners rest than the middle

# Each ring, going in: how far it is from where the lips meet at the side, above and below; how far it stands out in
# the middle and at the corner; how much of a lip's movement it has; and the paint on the way to it.
_RINGS = [
    (7.5, 11.0, 13.0, 0.0, 0.0, 0.5, Paint.SKIN, Paint.SKIN),
    (1.4, 5.2, 6.8, 1.2, -0.4, 0.95, Paint.SKIN, Paint.SKIN),
    (1.0, 3.4, 4.4, 2.6, -0.6, 1.0, Paint.LIP, Paint.LIP),
    (0.6, 0.6, 0.6, 1.6, -0.9, 1.0, Paint.LIP, Paint.LIP),
    (0.0, -0.1, -0.1, -0.8, -1.6, 1.0, Paint.LIP_EDGE, Paint.LIP_EDGE),
    (1.5, 8.0, 9.0, -8.0, -9.0, 0.7, Paint.MOUTH, Paint.MOUTH),
    (-3.0, 8.0, 8.0, -34.0, -28.0, 0.0, Paint.MOUTH, Paint.MOUTH),
    (-MOUTH_WIDTH, 0.0, 0.0, -40.0, -40.0, 0.0, Paint.MOUTH, Paint.MOUTH),
]
_ON_THE_LIPS = range(1, 5)


def jaw_share(x: Floats, y: Floats) -> Floats:
    """How far the skin about the mouth follows the jaw."""
    above = 1.8 * (y - MOUTH_Y)
    return _following(above / np.maximum(np.hypot(x, above), 1e-9))


def _following(up: Floats) -> Floats:
    """By the sine of the angle round the mouth."""
    return np.where(up > 0, _CORNER_SHARE * (1 - up) ** 2.5, 1 - (1 - _CORNER_SHARE) * (1 + up) ** 1.6)


def add_mouth(sculpt: Sculpt, outer: Indices) -> None:
    angles = np.linspace(-np.pi / 2, np.pi / 2, len(outer))
    aside, up = np.cos(angles).round(12), np.sin(angles)
    for number, (side, above, below, middle, corner, follows, *paints) in enumerate(_RINGS):
        x, on_lips = (MOUTH_WIDTH + side) * aside, number in _ON_THE_LIPS
        arch = np.abs(up) ** (1.3 if on_lips and above > 1 else 0.4 if on_lips else 1)
        bow = 1 - 0.2 * np.exp(-((x / 2.5) ** 2)) * (number == 1)
        height = np.where(up > 0, above * bow, -below) * arch
        y = MOUTH_Y + _SMILE * aside**3 + height
        lip = follows * np.abs(up) ** 1.2
        tags = {Tag.UPPER_LIP: lip * (up > 0), Tag.LOWER_LIP: lip * (up < 0), Tag.FULLNESS: height * on_lips}
        tags |= {Tag.SOFT: np.array(float(follows > 0)), Tag.JAW: _following(up)}
        tags[Tag.SMOOTH] = np.array({0: 1.0, 1: 0.6}.get(number, 0.0))
        ring = sculpt.add(x, y, form.skin(x, y) + corner + (middle - corner) * up**2, tags)
        if number == _ON_THE_LIPS.stop:
            outer = sculpt.twins(outer)
        if side == -MOUTH_WIDTH:
            ring[:] = ring[len(ring) // 2]
        sculpt.strip(outer, ring, *paints)
        outer = ring
    _add_teeth(sculpt, MOUTH_Y - 2.2, MOUTH_Y + 10, 4.2, jaw=0)
    _add_teeth(sculpt, MOUTH_Y - 11, MOUTH_Y - 3.4, 6.5, jaw=1)
    _add_tongue(sculpt)


def _add_teeth(sculpt: Sculpt, low: float, high: float, behind: float, jaw: float) -> None:
    x = np.linspace(0, 25, 7)
    across = (x / x[-1]) ** 2
    z = form.skin(x, np.array(MOUTH_Y)) - behind - 7 * across**2
    rows = sculpt.add(x, np.array([[low], [high]]) + 2.2 * across * (1 - jaw), z, {Tag.JAW: jaw})
    sculpt.strip(rows[0], rows[1], np.where(across < 0.5, Paint.WHITE, Paint.SHADED_WHITE))


def _add_tongue(sculpt: Sculpt) -> None:
    x = np.linspace(0, 18, 5)
    across = (x / x[-1]) ** 2
    height, behind = np.array([(-8, 9), (-2.5, 13), (0, 28)], float).T[..., None]
    z = form.skin(x, np.array(MOUTH_Y)) - behind - 3 * across
    rows = sculpt.add(x, MOUTH_Y + height - 8 * across, z, {Tag.JAW: 1})
    paint = np.where(across < 1, Paint.TONGUE, Paint.MOUTH)
    sculpt.strip(rows[0], rows[1], paint)
    sculpt.strip(rows[1], rows[2], paint, Paint.MOUTH)
