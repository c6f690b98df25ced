"""Lines of text and numbers that follow a value without disturbing the user who is typing in them."""

import math
from collections.abc import Callable
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.widgets.area import area_around
from graph_core.document.conversion import LARGEST_NUMBER

_DRAG_THRESHOLD = 4  # pixels


class TextLine(QtWidgets.QLineEdit):
    """Sends what was typed on Enter or on leaving. Escape takes it back.

    Escape also leaves the panel, and so does Enter in a name.
    """

    entered = QtCore.Signal(str)
    stopped = QtCore.Signal()  # the typing, whether or not it was taken

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self._shown = ""
        self.marked: int | None = None  # the place in the text of a fault
        self.is_long = False  # a click then places the cursor, rather than taking the whole text
        self.is_done = False  # Enter was the last key
        self._just_focused = False
        self.setProperty("role", role)
        self.setAcceptDrops(False)  # a dropped file is the window's to open
        self.setMinimumWidth(36)
        self.editingFinished.connect(self.commit)
        self.editingFinished.connect(self.stopped)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def mark(self, place: int | None) -> None:
        if place != self.marked:
            self.marked = place
            if place is not None and not self.isModified():
                self.setCursorPosition(place)
            self.update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if self.marked is not None and not self.isModified():
            metrics, text, cursor = self.fontMetrics(), self.text(), self.cursorPosition()
            # Measured from the cursor, which is the one place in a scrolled line that Qt tells of.
            origin = self.cursorRect().center().x() + 1 - metrics.horizontalAdvance(text[:cursor])
            width = max(metrics.horizontalAdvance(text[self.marked : self.marked + 1]), 7)
            box = QtCore.QRect(origin + metrics.horizontalAdvance(text[: self.marked]), 3, width, self.height() - 6)
            painter = QtGui.QPainter(self)
            painter.fillRect(box, QtGui.QColor(242, 104, 107, 90))
            painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0), QtGui.QColor(theme.ERROR))

    def start_typing(self) -> None:
        self.setFocus()
        self.selectAll()

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())
            self.show_text(self._shown)  # the new value, or the old one if that was refused

    def event(self, event: QtCore.QEvent) -> bool:
        if isinstance(event, QtGui.QKeyEvent) and event.type() == QtCore.QEvent.Type.ShortcutOverride:
            # With nothing typed, undo and redo belong to the graph.
            keys = QtGui.QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        area, escapes = area_around(self), event.key() == Qt.Key.Key_Escape
        self.is_done = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if escapes:
            self.setText(self._shown)
            self.stopped.emit()
            self.clearFocus()
        else:
            super().keyPressEvent(event)
        if area and (escapes or (self.is_done and self.property("role") == "name")):
            area.leave()

    def focusInEvent(self, event: QtGui.QFocusEvent) -> None:
        super().focusInEvent(event)
        self.is_done, self._just_focused = False, event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._just_focused and not (self.is_long or self.hasSelectedText()):
            self.selectAll()
        self.is_done = self._just_focused = False


def is_typing(window: QtWidgets.QWidget) -> bool:
    line = window.focusWidget()
    return isinstance(line, QtWidgets.QLineEdit) and not (isinstance(line, TextLine) and line.is_done)


def commit_typing() -> None:
    """Take what is half typed into the document, before a command that doesn't move the focus."""
    if isinstance(line := QtWidgets.QApplication.focusWidget(), TextLine):
        line.commit()


class NumberBox(TextLine):
    """Click to type a number, or drag sideways to change it. An emptied box sends None."""

    # The number, and a token that the moves of one drag share.
    edited: Any = QtCore.Signal(object, object)
    refused = QtCore.Signal(str)

    def __init__(self, unit: str = "", low: float | None = None, high: float | None = None) -> None:
        super().__init__()
        self.unit, self.low, self.high = unit, low, high
        self.value: float | None = None
        self.resting = 0.0  # where a drag starts when there is no value
        self.takes_words: Callable[[str], bool] = lambda text: False  # is offered what is no number
        self._press: tuple[float, float] | None = None  # x and value
        self._gesture: object = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setTextMargins(0, 0, self.fontMetrics().horizontalAdvance(unit), 0)
        self.entered.connect(self._parse)

    def sizeHint(self) -> QtCore.QSize:
        return QtCore.QSize(60, super().sizeHint().height())

    def show_number(self, value: float | None) -> None:
        self.value = value
        self.show_text("" if value is None else f"{value + 0.0:.6g}")

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.hasFocus() or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self._press = event.position().x(), self.resting if self.value is None else self.value

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            return
        x, start = self._press
        moved = event.position().x() - x
        if self._gesture is None and abs(moved) < _DRAG_THRESHOLD:
            return
        self._gesture = self._gesture or object()
        step = self._step(start) * (0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        value = round(start + moved * step, max(0, -math.floor(math.log10(step))))
        low, high = self._bounds()
        self.edited.emit(min(max(value, low), high), self._gesture)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._press is None:
            super().mouseReleaseEvent(event)
        elif self._gesture is None:
            self.start_typing()
        self._press = self._gesture = None

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        painter = QtGui.QPainter(self)
        painter.setPen(QtGui.QColor(theme.MUTED))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(self.rect().adjusted(0, 0, -5, 0), right, self.unit)
        if self.value is not None and (span := self._span()):
            share = min(max((self.value - self._bounds()[0]) / span, 0), 1)
            filled = QtCore.QRectF(2, self.height() - 3, share * (self.width() - 4), 2)
            painter.fillRect(filled, QtGui.QColor(theme.ACCENT))

    def _bounds(self) -> tuple[float, float]:
        return -LARGEST_NUMBER if self.low is None else self.low, LARGEST_NUMBER if self.high is None else self.high

    def _span(self) -> float | None:
        """The width of a range that is narrow enough to be dragged across."""
        low, high = self._bounds()
        return high - low if 0 < high - low <= 1000 else None

    def _step(self, start: float) -> float:
        span = self._span()
        return span / 100 if span else max(abs(start) / 200, 0.01)

    def _parse(self, text: str) -> None:
        if not text:
            self.edited.emit(None, None)
            return
        try:
            value = float(text.removesuffix(self.unit).replace("\u2212", "-"))
        except ValueError:
            if self.takes_words(text):
                return
            value = math.nan
        low, high = self._bounds()
        if math.isnan(value):
            advice = "; write it with a point, not a comma" if "," in text else ""
            self.refused.emit(f'"{text[:40]}" is not a number{advice}')
        elif value < low:
            self.refused.emit(f"{value:g} is under the least allowed, {low:g}")
        elif value > high:
            self.refused.emit(f"{value:g} is over the most allowed, {high:g}")
        else:
            self.edited.emit(value, None)
