"""A box for text in a formal language, which offers words as they are typed."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

TAKING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)

_MOST_OFFERED = 200


class Offer(NamedTuple):
    words: Sequence[str]
    typed: str  # of the word, before the cursor
    unasked: bool  # whether to show them without Ctrl+Space


def qt_offset(text: str, offset: int) -> int:
    """Qt counts UTF-16 units, and Python code points."""
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def code_offset(text: str, position: int) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * position].decode("utf-16-le", "surrogatepass"))


class CodeText(QtWidgets.QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        font = QtGui.QFontDatabase.systemFont(QtGui.QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(12)
        self.setFont(font)
        self.setAcceptDrops(False)
        self.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        self._offered = QtCore.QStringListModel(self)
        self.completer = QtWidgets.QCompleter(self._offered, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QtWidgets.QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)

    @property
    def popup(self) -> QtWidgets.QAbstractItemView:
        popup = self.completer.popup()
        assert popup
        return popup

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if self.popup.isVisible() and event.key() in (*TAKING, Qt.Key.Key_Escape):
            event.ignore()  # the completer acts on it
        elif event.key() == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._offer(asked=True)
        else:
            self._type(event)
            if (event.text() and event.text().isprintable()) or self.popup.isVisible():
                self._offer(asked=False)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab takes the word on offer, if there is one."""
        return not self.popup.isVisible() and super().focusNextPrevChild(next)

    def _type(self, event: QtGui.QKeyEvent) -> None:
        super().keyPressEvent(event)

    def _on_offer(self) -> Offer:
        raise NotImplementedError

    def _complete(self, word: str) -> None:
        raise NotImplementedError

    def _offer(self, asked: bool) -> None:
        words, typed, unasked = self._on_offer()
        # After a whole word, Enter must start a new line rather than take a longer word.
        if not words or not (asked or (unasked and typed not in words)):
            self.popup.hide()
            return
        self._offered.setStringList(words[:_MOST_OFFERED])
        self.popup.setFont(self.font())
        place = self.cursorRect().translated(self.viewport().pos())
        place.translate(-self.fontMetrics().horizontalAdvance(typed), 2)
        place.setWidth(min(self.popup.sizeHintForColumn(0) + 28, 400))
        self.completer.complete(place)
        self.popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _cursor_at(self, start: int, end: int | None = None) -> QtGui.QTextCursor:
        cursor = QtGui.QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(start if end is None else end, QtGui.QTextCursor.MoveMode.KeepAnchor)
        return cursor
