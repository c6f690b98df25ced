"""The one array that holds the frames of a graph's clips, shared by the programs that its edits give."""

import threading

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.caching import Same
from graph_core.runtime.program import aligned_floats

_MOST_WASTE = 1 << 22  # floats that are always allowed to lie unused


class FrameStore:
    """It only ever grows at its end, so an edit copies just the clips that are new, and older programs stay valid."""

    def __init__(self) -> None:
        self._places: dict[Same[Floats], int] = {}
        self._waiting: list[Floats] = []
        self._size = self._written = 0
        self._array: Floats = np.empty(0, np.float32)
        self._lock = threading.Lock()  # characters of one graph may be handed clips on several threads

    def place(self, packed: Floats) -> int:
        key = Same(packed)
        with self._lock:
            place = self._places.setdefault(key, self._size)
            if place == self._size:
                self._waiting.append(packed)
                self._size += packed.size
        return place

    def array(self) -> Floats:
        """All that has been placed, starting on a cache line."""
        with self._lock:
            if self._size > len(self._array):
                room = aligned_floats(self._size * 3 // 2)
                room[: self._written] = self._array[: self._written]
                self._array = room
            if self._waiting:
                np.concatenate(self._waiting, out=self._array[self._written : self._size])
            self._waiting, self._written = [], self._size
            return self._array[: self._size]

    def for_next(self, used: int) -> "FrameStore":
        """This store, or a new one if too much of it is no longer among the `used` floats."""
        return self if self._size - used < max(used // 2, _MOST_WASTE) else FrameStore()
