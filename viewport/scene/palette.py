"""The colours of a scene's drawing."""

import colorsys
import functools

import numpy as np

from graph_core.motion.arrays import Floats
from viewport import colors

OBJECT = "#b4b8c0"  # of one that has no colour of its own
FLOOR = "#383c46"
TERRAIN = "#6f7f68"
GHOST = "#7fe3ff"
UNKNOWN = "#737a8a"
BLOCKED = "#e2445c"
PATH = "#1f6fff"
CENTROID = "#ffffff"
SIGHT = "#fff3c4"
TARGET = "#ff5d8f"
GRASP = "#5fe39a"
JOINT = "#6cc4ff"
SELECTED = colors.ACCENT

_GOLDEN = 0.6180339887
_STOPS = np.array([colors.srgb(code) for code in colors.WEIGHT_MAP])


@functools.cache
def false_color(number: int) -> str:
    """An id's colour in a character's view. Close ids get distant hues."""
    if not number:
        return "#0c0d11"
    shade = colorsys.hsv_to_rgb(number * _GOLDEN % 1, (0.75, 0.5, 0.62)[number % 3], (0.95, 0.74)[number % 2])
    return "#" + bytes(round(255 * part) for part in shade).hex()


def heat_colors(values: Floats) -> Floats:
    """(..., 3) sRGB in 0..1, for memberships from 0 to 1."""
    return np.stack([np.interp(values, np.linspace(0, 1, len(_STOPS)), part) for part in _STOPS.T], axis=-1)
