"""Starting the editor."""

import signal
import sys
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6 import QtCore, QtGui, QtWidgets

from app.editor.assets.jobs import Job
from app.editor.assets.reading import read_graph
from app.editor.garbage import collected_by_the_event_loop
from app.editor.overrides import guard_overrides
from app.editor.performing.sheet import is_script, read_draft
from app.editor.profile import Profile
from app.editor.session import Session
from app.editor.theme import apply_theme
from app.editor.window import EditorWindow
from graph_core.errors import KinetreeError
from graph_core.storage import replacing
from viewport.widget import surface_format

FIRST_GRAPH = "builtin:humanoid"
_PATIENCE = 1.0  # seconds
_SETTLING = 1.5  # simulated seconds before a screenshot


def run_editor(file: str | None, screenshot: Path | None) -> int:
    """Show the window until it is closed, or until its picture is saved. Returns the exit status."""
    if screenshot and screenshot.suffix.lower() != ".png":
        raise KinetreeError(f'{screenshot}: a screenshot\'s name must end in ".png"')
    script = read_draft(Path(file)) if file and is_script(file) else None
    session, file = Session(), FIRST_GRAPH if file is None or script else file
    # A file that fails at once is the command line's to report. A slow one is finished in the window, with progress.
    reading = Job(partial(read_graph, file))
    if reading.wait(None if screenshot else _PATIENCE):
        reading.result()

    application = QtWidgets.QApplication.instance()
    if not isinstance(application, QtWidgets.QApplication):
        QtGui.QSurfaceFormat.setDefaultFormat(surface_format())
        application = QtWidgets.QApplication(["kinetree"])
    apply_theme(application)
    guard_overrides()
    window = EditorWindow(session, Profile.temporary() if screenshot else Profile.of_user())
    # A window as large as the screen would have its title bar push its foot off the edge.
    fills_screen = window.height() == window.screen().availableSize().height()
    window.showMaximized() if fills_screen or window.isMaximized() else window.show()
    if script:
        window.files.scripts.sheet.take_up(script)
    if screenshot:
        session.open(file)
        _photograph(window, screenshot)
        return 0

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.report(error)

    # Ctrl+C in the terminal closes the window, with the usual question about unsaved work.
    old_handler = signal.signal(signal.SIGINT, lambda *_: QtCore.QTimer.singleShot(0, window, window.close))
    old_hook, sys.excepthook = sys.excepthook, report
    try:
        with collected_by_the_event_loop():
            window.files.open(file, begun=reading)
            window.files.jobs.run(lambda _: None, lambda _: window.files.recover(), "Nothing was recovered.")
            return application.exec()
    finally:
        sys.excepthook = old_hook
        signal.signal(signal.SIGINT, old_handler)


def _photograph(window: EditorWindow, path: Path) -> None:
    playback = window.playback
    try:
        while playback.warming:
            _wait(50)
        _wait(100)  # for the window to be laid out
        # Stepped by hand, so that a slow machine shows as much as a fast one.
        playback.stop()
        while playback.preview and playback.time < _SETTLING:
            playback.advance(0.05)
            playback.advance(0)
        window.script.directing.check()
        _wait(50)
        picture = QtCore.QBuffer()
        window.grab().save(picture, "PNG")
        with replacing(path) as scratch:
            scratch.write_bytes(picture.data().data())
    finally:
        window.close()


def _wait(milliseconds: int) -> None:
    loop = QtCore.QEventLoop()
    QtCore.QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
