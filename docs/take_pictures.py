"""Retake the pictures of the editor in docs/images, by using it with mouse and keys.

From the checkout's root, with the test extras: `python -m docs.take_pictures`, or with no display
`xvfb-run -a -s "-screen 0 1600x1000x24" python -m docs.take_pictures`. A folder after that takes them instead.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtTest import QTest

from app.editor.performing.sheet import Draft
from app.editor.session import Session
from app.editor.theme import apply_theme
from app.editor.window import EditorWindow
from docs.take_animation import film
from graph_core.runtime.warming import warm
from tests.app.editor.performing.author import Author
from tests.app.editor.tutorial import SECTIONS, Reader
from viewport.widget import surface_format

IMAGES = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images"


class Waiter:
    """What a `Designer` needs of pytest-qt."""

    def waitUntil(self, holds, timeout=5000):
        end = time.monotonic() + timeout / 1000
        while not holds():
            if time.monotonic() > end:
                raise TimeoutError(f"the editor kept us waiting for {timeout} ms")
            QtWidgets.QApplication.processEvents()
            time.sleep(0.01)


class Photographer(Reader):
    def play(self, seconds):
        for _ in range(round(seconds * 20)):
            super().play(0.05)  # each ends with a sample for the traces

    def picture(self, name):
        window = self.window
        parts = {
            "tutorial-layer": (window.stage, window.inspector),
            "tutorial-look": (window.stage,),
            "tutorial-rewind": (window.workspace, window.stage),
            "script": (window.docks.script, window.stage),
            "script-block": (window.docks.script,),
            "script-record": (window.docks.script, window.stage),
            "tutorial-blend": (window.workspace, window.stage, window.variables),
        }
        area = QtCore.QRect()
        for part in parts.get(name, [window]):
            area |= QtCore.QRect(part.mapTo(window, QtCore.QPoint()), part.size())
        window.toast.hide()
        window.setUpdatesEnabled(True)
        QTest.qWait(300)
        Image.fromqpixmap(window.grab(area)).convert("RGB").save(IMAGES / f"{name}.png", optimize=True)
        window.setUpdatesEnabled(False)
        print(IMAGES / f"{name}.png")


def the_animation(reader):
    film(reader, IMAGES / "editor.gif")


def the_humanoid(reader):
    window = reader.window
    window.resize(1536, 864)
    QTest.qWait(300)
    dock = next(each for each in window.findChildren(QtWidgets.QDockWidget) if each.isAncestorOf(reader.viewer))
    window.resizeDocks([dock], [800], QtCore.Qt.Orientation.Horizontal)  # for the whole graph to show its ports
    reader.session.open("builtin:humanoid")
    reader.settle()
    reader.select("locomotion")
    reader.play(2)
    reader.playback.preview.go_to("speed", 2.4)
    reader.play(4.2)
    reader.picture("editor")


def the_ninjas_states(reader):
    reader.session.open("builtin:ninja")
    reader.settle()
    reader.window.canvas.go_to("states")
    reader.double_click(reader.header("states"))
    reader.window.stage.gizmos.setChecked(False)
    reader.play(6)
    reader.playback.preview.play("crawl")
    reader.play(0.35)
    reader.picture("states")
    reader.window.stage.gizmos.setChecked(True)


def the_scripts(reader):
    author, window = Author(reader), reader.window
    window.resize(1600, 900)
    QTest.qWait(300)
    author.open("builtin:museum")
    author.checked()
    author.perform(6)
    reader.picture("script-block")
    author.open("builtin:espresso")
    author.checked()
    author.perform(9.25)
    author.text.go_to_line(max(author.text.playing))
    reader.picture("script")
    reader.click(author.button(author.panel.commands.reset))
    author.panel.directing.demonstration.clock = lambda: 0.0
    reader.click(author.panel.record)
    reader.click(author.pixel(author.middle("machine.button")))
    author.drag(author.middle("cup"), author.middle("saucer") + np.array([0, 0.05, 0]))
    QTest.mouseMove(window.windowHandle(), author.pixel(author.middle("portafilter")))
    reader.picture("script-record")
    reader.click(author.panel.record)
    author.sheet.take_up(Draft())


def main():
    QtGui.QSurfaceFormat.setDefaultFormat(surface_format())
    application = QtWidgets.QApplication(["kinetree"])
    application.setAttribute(QtCore.Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    warm()
    apply_theme(application)
    window = EditorWindow(Session())
    window.playback.stop()  # time passes only in `play`, so that each run gives the same poses
    window.resize(1366, 768)
    window.show()
    QTest.qWaitForWindowExposed(window)
    with tempfile.TemporaryDirectory() as folder:
        reader = Photographer(Waiter(), window, Path(folder))
        reader.settle()
        window.setUpdatesEnabled(False)
        for follow in (*SECTIONS, the_ninjas_states, the_animation, the_humanoid, the_scripts):
            follow(reader)
        window.close()
    # These draw through EGL, which can't share a process with the window's OpenGL.
    for script in ("docs.take_faces", "docs.take_espresso"):
        subprocess.run([sys.executable, "-m", script, str(IMAGES)], check=True)


if __name__ == "__main__":
    main()
