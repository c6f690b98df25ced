"""The strip that stands for the recorded seconds."""

from collections.abc import Sequence

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from graph_core.replay.timeline import Happening

GHOST_COLOR = "#7fe3ff"
KIND_COLORS = {"entered": "#e884b8", "finished": "#7fd18a", "arrived": "#62b6f0"}
KIND_COLORS |= dict.fromkeys(("warning", "skipped", "differs"), theme.ERROR)

_MARGIN = 6  # pixels
_SHORTEST = 5.0  # seconds that the strip spans
_FINE = 0.1  # of the pointer's move, with Shift


class Scrubber(QtWidgets.QWidget):
    sought = QtCore.Signal(float)
    wheeled = QtCore.Signal(int)  # frames

    def __init__(self) -> None:
        super().__init__()
        self.start = self.end = self.time = 0.0
        self.live = True
        self.revised_from: float | None = None
        self.happenings: Sequence[Happening] = ()
        self._pointer = self._dragged_to = 0.0
        self.setMinimumSize(80, 24)
        self.setSizePolicy(QtWidgets.QSizePolicy.Policy.Expanding, QtWidgets.QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setAccessibleName("Scrub bar")
        self.setToolTip("Drag to rewind, with Shift finely. The wheel goes a frame at a time.")

    @property
    def _scale(self) -> float:
        """Pixels a second."""
        return (self.width() - 2 * _MARGIN) / max(self.end - self.start, _SHORTEST)

    def x_of(self, time: float) -> float:
        return self.width() - _MARGIN - (self.end - time) * self._scale

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer = event.position().x()
            under = self.end - (self.width() - _MARGIN - self._pointer) / self._scale
            self._dragged_to = self.time if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else under
            self.sought.emit(self._dragged_to)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            moved, self._pointer = event.position().x() - self._pointer, event.position().x()
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._dragged_to += moved / self._scale * (_FINE if fine else 1)
            self.sought.emit(self._dragged_to)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        if turned := event.angleDelta().y():
            self.wheeled.emit(1 if turned < 0 else -1)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter, middle = QtGui.QPainter(self), self.height() // 2

        def band(start: float, end: float, color: str, top: int, height: int) -> None:
            painter.fillRect(QtCore.QRectF(start, middle + top, end - start, height), QtGui.QColor(color))

        band(_MARGIN, self.x_of(self.end), theme.CANVAS, -7, 14)
        band(self.x_of(self.start), self.x_of(self.end), theme.BORDER, -7, 14)
        if self.revised_from is not None:
            band(self.x_of(self.revised_from), self.x_of(self.end), GHOST_COLOR, 7, 2)
        marked = (each for each in self.happenings if each.event.kind in KIND_COLORS)
        for x, kind in {round(self.x_of(each.time)): each.event.kind for each in marked}.items():
            band(x - 1, x + 1, KIND_COLORS[kind], -4, 8)
        x = round(self.x_of(self.time))
        band(x - 2, x + 2, theme.MUTED if self.live else theme.ACCENT, -10, 20)
