"""A window that shows the open graph as a crowd, and follows its edits."""

import time

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor.playback import Playback
from app.editor.widgets.plain import Choice, bar, column, label
from app.roaming import Roaming
from graph_core.errors import KinetreeError
from viewport.widget import ViewportWidget

_COUNTS = (10, 100, 1000, 5000)
_LONGEST_STEP = 0.1  # seconds; on a slower machine it plays in slow motion
_REST = 15  # milliseconds between frames, in which the rest of the editor is served


class CrowdWindow(QtWidgets.QWidget):
    def __init__(self, playback: Playback, parent: QtWidgets.QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Crowd")
        self.playback, self.viewport = playback, ViewportWidget()
        self.roaming: Roaming | None = None
        self._count, self._stale, self._last = _COUNTS[1], True, time.perf_counter()
        self.counts = Choice()
        self.counts.offer([(f"{count:,} characters", count) for count in _COUNTS], self._count)
        self.counts.setFixedWidth(160)
        self.counts.chosen.connect(self._recount)
        self.readout = label(role="hint")
        self.banner = label(role="banner", wrap=True)
        self.banner.setMargin(6)
        self.banner.hide()
        layout = column(self, spacing=0)
        layout.addWidget(bar(self.counts, None, self.readout))
        layout.addWidget(self.banner)
        layout.addWidget(self.viewport.embeddable(), 1)
        self.resize(900, 580)
        self._timer = QtCore.QTimer(self, interval=_REST, singleShot=True)
        self._timer.timeout.connect(self.advance)
        self.viewport.frameSwapped.connect(self._timer.start)
        self.viewport.escaped.connect(self.close)
        playback.session.changed.connect(lambda: setattr(self, "_stale", True))
        playback.session.opened.connect(self._drop)

    def advance(self) -> None:
        now = time.perf_counter()
        dt, self._last = min(now - self._last, _LONGEST_STEP), now
        if not self.isVisible():
            return
        try:
            self._take_up()
            if self.roaming and self.playback.playing:
                started = time.thread_time()
                self.roaming.step(dt * self.playback.speed)
                self.readout.setText(f"{1000 * (time.thread_time() - started):.1f} ms a step")
        except KinetreeError as error:
            self._tell(str(error).partition("\n")[0])
        self.viewport.update()

    def closeEvent(self, event: QtGui.QCloseEvent) -> None:
        self._drop()
        super().closeEvent(event)

    def _take_up(self) -> None:
        """A graph with an error leaves the crowd as it was."""
        playback = self.playback
        if self.roaming and self.roaming.ground is not playback.ground:
            self._drop()
        if not self._stale or playback.warming:
            return
        self._stale = False
        if playback.session.scene:
            raise KinetreeError("A crowd is made of a graph, and a scene is open.")
        if self.roaming:
            self.roaming.use(playback.session.graph)
        else:
            self.roaming = Roaming(playback.session.graph, self._count, ground=playback.ground)
            self.viewport.view.show_crowd(self.roaming.crowd)
        self._tell("")

    def _recount(self, count: int) -> None:
        self._count = count
        self._drop()

    def _drop(self) -> None:
        self.roaming = self.viewport.view.crowd = None
        self._stale = True

    def _tell(self, text: str) -> None:
        self.banner.setText(text)
        self.banner.setVisible(bool(text))
