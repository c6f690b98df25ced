"""The viewport's colours. The editor can draw a legend from `WEIGHT_MAP`."""

import numpy as np

from graph_core.motion.arrays import Floats

ACCENT = "#f0a43c"
BACKGROUND = "#1b1d22"
CENTRE_BONE = "#cfd2d8"
LEFT_BONE = "#62a8ec"
RIGHT_BONE = "#ec7f68"
TEXT = "#dde1e8"
MUTED = "#a6adba"
HOVERED = "#fff27a"
AXES = ("#ee5d66", "#84d15a", "#559cf5")  # X, Y and Z
# Viridis at even steps from 0 to 1.
WEIGHT_MAP = ("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725")


def srgb(code: str) -> Floats:
    """(3,) in 0..1, as the screen shows it."""
    return np.array(list(bytes.fromhex(code.removeprefix("#")))) / 255


def linear(code: str) -> Floats:
    """(3,) in 0..1, in proportion to light."""
    shown = srgb(code)
    return np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
