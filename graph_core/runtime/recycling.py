"""Large arrays whose memory is used again once nobody holds them.

The system clears each page of a fresh one, which for a large crowd's positions adds a fifth to the tick.
"""

import math
import weakref
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from graph_core.motion.arrays import Floats

_LARGE = 1 << 19  # numbers; the C library recycles smaller arrays by itself


def supply(*shape: int) -> Callable[[], Floats]:
    """A function that gives unfilled arrays of this shape."""
    size = math.prod(shape)
    if size < _LARGE:
        return partial(np.empty, shape)
    spare: deque[memoryview] = deque(maxlen=1)

    def take() -> Floats:
        memory = spare.pop() if spare else np.empty(size).data
        # Every view of it, and of those views, holds this array.
        whole = np.frombuffer(memory)
        weakref.finalize(whole, spare.append, memory).atexit = False
        return whole.reshape(shape)

    return take
