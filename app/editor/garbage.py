"""Collecting Python's garbage on the window's thread alone.

Qt wants an object destroyed on the thread that made it. Python frees a cycle on whichever thread is allocating just
then, such as an import's or an audit's, and with it any timer, model or canvas item that only the cycle held.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6 import QtCore

_INTERVAL = 250  # milliseconds
_GROWTH = 1.25  # as in Python's own rule, which spaces out the slow collections of old objects


@contextmanager
def collected_by_the_event_loop() -> Iterator[None]:
    settled = sys.getallocatedblocks()

    def collect() -> None:
        nonlocal settled
        gc.collect(1)
        if sys.getallocatedblocks() > _GROWTH * settled:
            gc.collect()
            settled = sys.getallocatedblocks()

    timer = QtCore.QTimer(interval=_INTERVAL)
    timer.timeout.connect(collect)
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        timer.stop()
