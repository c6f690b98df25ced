"""Typing on the canvas itself: a comment's title, or what an input holds."""

import re
from collections.abc import Callable, Container
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from graph_core.document import expressions
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at

_NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"


def source_text(source: Any) -> str:
    """An input's JSON as it would be typed."""
    if isinstance(source, dict):
        return str(value_at(source, ("var",)) or value_at(source, ("expr",)) or "")
    if isinstance(source, bool):
        return str(source).lower()
    return ", ".join(f"{each:.10g}" for each in (source if isinstance(source, list) else [source]) if is_number(each))


def typed_source(text: str, variables: Container[str]) -> Any:
    """A literal, a variable or an expression, as JSON. Nothing resets the input. Raises for a broken expression."""
    text = text.strip().removeprefix("=").strip()
    parts = text.removeprefix("[").removesuffix("]").split(",")
    if text in variables:
        return {"var": text}
    if text.lower() in ("", "true", "false"):
        return text.lower() == "true" if text else None
    if len(parts) in (1, 3) and all(re.fullmatch(_NUMBER, part) for part in parts):
        numbers = [int(number) if number.is_integer() else number for number in map(float, parts)]
        return numbers if len(parts) == 3 else numbers[0]
    expressions.parse(text)
    return {"expr": text}


class InlineLine(QtWidgets.QLineEdit):
    """Enter or a click elsewhere takes the text, and Esc drops it."""

    def __init__(self, canvas: QtWidgets.QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._take: Callable[[str], None] | None = None
        self.hide()

    def open(self, area: QtCore.QRect, text: str, take: Callable[[str], None], hint: str = "") -> None:
        self._take = take
        self.setText(text)
        self.setPlaceholderText(hint)
        self.resize(min(max(area.width(), 170), self._canvas.width()), 24)
        self.move(max(0, min(area.x(), self._canvas.width() - self.width())), max(0, area.center().y() - 12))
        self.show()
        self.selectAll()
        self.setFocus()

    def abandon(self) -> None:
        self._take = None
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.abandon()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._commit()

    def _commit(self) -> None:
        take, changed = self._take, self.isModified()
        self.abandon()
        if take and changed:
            take(self.text())
