"""A passing message, shown where the user is looking."""

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor.widgets.plain import set_role

_WIDEST = 380
_LONGEST_TEXT = 900


class Toast(QtWidgets.QLabel):
    def __init__(self, window: QtWidgets.QWidget) -> None:
        super().__init__(window)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMargin(7)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QtCore.QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def refuse(self, reason: str) -> None:
        self._show(reason, "refusal")

    def note(self, text: str) -> None:
        self._show(text, "banner")

    def _show(self, text: str, role: str) -> None:
        set_role(self, role)
        self.setText(text[:_LONGEST_TEXT])
        width = min(_WIDEST, self.fontMetrics().horizontalAdvance(self.text()) + 36)
        self.resize(width, self.heightForWidth(width))
        room, spot = self.window().rect(), self._attention()
        self.move(
            max(4, min(spot.x(), room.width() - self.width() - 4)),
            max(4, min(spot.y(), room.height() - self.height() - 4)),
        )
        self.show()
        self.raise_()
        self._timer.start(2500 + 50 * len(self.text()))

    def _attention(self) -> QtCore.QPoint:
        """Under the line that is being typed in, or else beside the pointer."""
        window, focus = self.window(), self.window().focusWidget()
        if isinstance(focus, QtWidgets.QLineEdit) and focus.isVisible():
            return focus.mapTo(window, QtCore.QPoint(0, focus.height() + 4))
        pointer = window.mapFromGlobal(QtGui.QCursor.pos())
        if window.rect().contains(pointer):
            return pointer + QtCore.QPoint(14, 18)
        return QtCore.QPoint((window.width() - self.width()) // 2, 70)
