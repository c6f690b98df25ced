"""What the editor costs while the ninja plays, and while it is paused: `xvfb-run python -m benchmarks.playing`.

Times are CPU times. Own work is a frame's step, all that it signals, and layout. Drawing is the events after that.
The hour is simulated, in steps of 1/20 s with the variables changing, and is painted twice a minute.
"""

import argparse
import gc
import os
import statistics
import time

import psutil
from PySide6 import QtCore, QtWidgets
from PySide6.QtTest import QTest

from app.editor.playback import FRAME
from app.editor.session import Session
from app.editor.theme import apply_theme
from app.editor.window import EditorWindow
from graph_core.runtime.warming import warm

MOST_OF_A_FRAME = 0.25
MOST_WHILE_PAUSED = 0.01  # of one core
MOST_GROWTH = 5.0  # MB
SETTLING = 5  # minutes, in which the recorded minute and the caches fill


def direct(window: EditorWindow, frame: int) -> None:
    """Another gait and an action, now and then."""
    if frame % 90 == 0:
        turn = frame // 90
        window.playback.drive("speed", (0.0, 1.3, 5.0, 0.8)[turn % 4], glide=True)
        window.playback.drive(("attack", "dodge", "grab")[turn % 3], True)


def frame_cost(window: EditorWindow, frames: int = 180) -> tuple[list[float], list[float]]:
    """The seconds of own work and of drawing in each frame. Slow frames mustn't make the panels' updates denser."""
    application, playback = QtWidgets.QApplication, window.playback
    own, drawing = [], []
    for frame in range(frames):
        playback._last_sample = float("-inf" if frame % 3 == 0 else "inf")
        start = time.thread_time()
        direct(window, frame)
        playback.advance(FRAME)
        application.sendPostedEvents(None, QtCore.QEvent.Type.LayoutRequest)
        worked = time.thread_time()
        application.processEvents()
        own.append(worked - start)
        drawing.append(time.thread_time() - worked)
    playback._last_sample = 0.0
    return own, drawing


def paused_cost(window: EditorWindow, seconds: float = 10) -> float:
    window.playback.set_playing(False)
    for length in (2, seconds):
        start, loop = time.process_time(), QtCore.QEventLoop()
        QtCore.QTimer.singleShot(round(1000 * length), loop.quit)
        loop.exec()
    window.playback.set_playing(True)
    return (time.process_time() - start) / seconds


def growth(window: EditorWindow, minutes: int) -> list[tuple[float, int]]:
    """Resident megabytes and Python's objects, after settling and then after each quarter."""
    marks = []
    for frame in range((SETTLING + minutes) * 1200 + 1):
        direct(window, frame)
        window.playback.advance(0.05)
        if frame % 600 == 0:
            QtWidgets.QApplication.processEvents()
        if (since := frame - SETTLING * 1200) >= 0 and since % (minutes * 300) == 0:
            gc.collect()
            marks.append((psutil.Process().memory_info().rss / 2**20, len(gc.get_objects())))
    return marks


def open_window() -> EditorWindow:
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    warm()
    apply_theme(QtWidgets.QApplication([]))
    window = EditorWindow(Session())
    window.resize(1366, 768)
    window.show()
    window.session.open("builtin:ninja")
    while window.playback.warming or not window.playback.preview:
        QTest.qWait(100)
    return window


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60, help="of simulated play; 0 leaves that out")
    minutes, window = parser.parse_args().minutes, open_window()

    def verdict(met: bool) -> str:
        return "met" if met else "MISSED"

    paused = paused_cost(window)
    print(f"paused: {paused:.2%} of a core; under {MOST_WHILE_PAUSED:.0%} {verdict(paused < MOST_WHILE_PAUSED)}")
    window.playback.stop()
    own, drawing = frame_cost(window)
    mean, high = statistics.mean(own), statistics.quantiles(own, n=20)[-1]
    print(
        f"playing: {1000 * mean:.2f} ms a frame ({1000 * high:.2f} at the 95th centile), {mean / FRAME:.0%} of 1/60 s;"
        f" under {MOST_OF_A_FRAME:.0%} {verdict(mean < MOST_OF_A_FRAME * FRAME)}."
        f" Drawing takes {1000 * statistics.mean(drawing):.1f} ms more on this thread",
        flush=True,
    )
    if minutes:
        marks = growth(window, minutes)
        grown = marks[-1][0] - marks[0][0]
        print(f"{minutes} minutes: " + ", ".join(f"{size:.1f} MB ({count} objects)" for size, count in marks))
        print(f"it grew by {grown:.1f} MB; under {MOST_GROWTH:g} {verdict(grown < MOST_GROWTH)}")


if __name__ == "__main__":
    main()
