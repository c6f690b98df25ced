"""The shape of the head, as functions of position."""

import numpy as np

from graph_core.mannequin.skeleton import HEIGHT, PLACES, TIPS
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.easing import smoothstep

MILLIMETRES = 1000
EYE_X, EYE_Y, EYE_Z = PLACES["left_eye"] * MILLIMETRES
EYE_RADIUS = TIPS["left_eye"][2] * MILLIMETRES - EYE_Z
CROWN, CHIN = HEIGHT * MILLIMETRES, 1536.0
MOUTH_Y, MOUTH_WIDTH = 1579.0, 20.0  # from the middle to a corner

_WIDEST, _WIDTH = 1662.0, 75.0
_FRONT, _BACK, _UNDER_CHIN = 90.0, -94.0, 58.0
_SQUARENESS = 2.25  # of a level section: 2 is an ellipse
_LID = 2.4  # over the eyeball


def ease(value: Floats, start: float, end: float) -> Floats:
    """A smoothstep from 0 at `start` to 1 at `end`."""
    return smoothstep((value - start) / (end - start))


def bump(x: Floats, y: Floats, at: tuple[float, float], spread: tuple[float, float]) -> Floats:
    return np.exp(-(((x - at[0]) / spread[0]) ** 2) - ((y - at[1]) / spread[1]) ** 2)


def around(degrees: Floats, y: Floats) -> tuple[Floats, Floats]:
    """x and z on the bare skull, that far round from the front."""
    width, middle, depth = _section(y)
    aside, ahead = np.sin(np.radians(degrees)).round(12), np.cos(np.radians(degrees))
    reach = (aside**_SQUARENESS + np.abs(ahead) ** _SQUARENESS) ** (-1 / _SQUARENESS)
    return width * aside * reach, middle + depth * ahead * reach


def skull(x: Floats, y: Floats) -> Floats:
    """z on the front of the bare skull."""
    width, middle, depth = _section(y)
    across = np.minimum(np.abs(x) / np.maximum(width, 1e-9), 1)
    return middle + depth * (1 - across**_SQUARENESS) ** (1 / _SQUARENESS)


def face(x: Floats, y: Floats) -> Floats:
    """z of what the skin slides over: the skull, with the eyes set into it."""
    aside, above = x - EYE_X, y - EYE_Y
    lids = EYE_Z + EYE_RADIUS + _LID - aside**2 / np.where(aside < 0, 150, 44) - above**2 / 62
    socket = ease(np.hypot(aside / np.where(aside < 0, 1.3, 1.5), above), 23, 7)
    return skull(x, y) * (1 - socket) + lids * socket


def relief(x: Floats, y: Floats) -> Floats:
    """How far the nose, cheeks and chin stand out from the `face`."""
    tip = 1608
    nose = 13 * bump(x, y, (0, tip), (8.5, np.where(y < tip, 7.0, 14.0)))  # type: ignore[arg-type]
    wings = 2.0 * bump(x, y, (10, 1605), (5, 5))
    cheeks = 2.5 * bump(x, y, (42, 1605), (20, 19))
    return nose + wings + cheeks + 3 * bump(x, y, (0, MOUTH_Y + 3), (24, 17)) + 2 * bump(x, y, (0, 1551), (15, 8))


def skin(x: Floats, y: Floats) -> Floats:
    return face(x, y) + relief(x, y)


def skin_normals(x: Floats, y: Floats) -> Floats:
    """(N, 3) of a softer face than the triangles make, since true shading would show every one of them."""

    def soft(x: Floats, y: Floats) -> Floats:
        socket = 3.2 * bump(x, y, (EYE_X - 3, EYE_Y + 3), (19, 15)) - 2.2 * bump(x, y, (EYE_X, EYE_Y), (13, 11))
        return skull(x, y) + 0.7 * relief(x, y) - socket + 2 * bump(x, y, (0, 1630), (8, 18))

    step = 2.5
    slopes = soft(x - step, y) - soft(x + step, y), soft(x, y - step) - soft(x, y + step)
    return unit(np.stack([*slopes, np.full_like(x, 2 * step)], axis=1))


def _section(y: Floats) -> tuple[Floats, Floats, Floats]:
    """Half the width, the middle's z and half the depth, at a height."""
    up, down = np.clip((y - _WIDEST) / (CROWN - _WIDEST), 0, 1), np.clip((_WIDEST - y) / (_WIDEST - CHIN), 0, 1)
    dome = (1 - up**2.2) ** (1 / 2.2)
    front = _UNDER_CHIN + (_FRONT - _UNDER_CHIN) * np.sqrt(1 - down**7)
    back = _UNDER_CHIN + (_BACK - _UNDER_CHIN) * (1 - down**3) ** 0.7
    return _WIDTH * dome * (1 - down**2.8) ** 0.5, (front + back) / 2, (front - back) / 2 * dome
