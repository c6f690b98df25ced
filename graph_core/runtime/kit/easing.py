"""What `motion/easing.py` and `motion/angles.py` have, for kernels."""

import math

from graph_core.runtime.kernels.jit import inline
from graph_core.runtime.kernels.memory import clamp


@inline
def eased(share: float) -> float:
    """From 0 to 1 with no slope at either end, as `share` goes from 0 to 1."""
    share = clamp(share, 0.0, 1.0)
    return share * share * (3 - 2 * share)


@inline
def wrapped(radians: float) -> float:
    """The same direction, from -pi up to pi."""
    return (radians + math.pi) % math.tau - math.pi
