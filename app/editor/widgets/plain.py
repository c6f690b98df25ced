"""Labels, buttons and boxes that show users' text as text, never as markup."""

import html
from collections.abc import Callable, Sequence
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.widgets.area import FieldArea

_LONGEST_TIP = 1200


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so the only way to keep it plain is to escape it."""
    return f'<p style="white-space:pre-wrap">{html.escape(text[:_LONGEST_TIP])}</p>' if text else ""


def caption(text: str) -> str:
    """Text for a button or a menu, where a lone "&" would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QtWidgets.QLabel:
    made = QtWidgets.QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # or one long path would widen its panel
    return made


def set_role(widget: QtWidgets.QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tool(icon: str, help: str, clicked: Callable[[], object] | None = None, text: str = "") -> QtWidgets.QToolButton:
    button = QtWidgets.QToolButton()
    button.setIcon(theme.icon(icon))
    button.setText(text)
    button.setToolTip(tip(help))
    button.setAccessibleName(text or help)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    else:
        button.setMinimumSize(20, 20)  # squeezed by a layout that is still settling, its icon would have no size
    if clicked:
        button.clicked.connect(lambda: clicked())
    return button


def action_button(action: QtGui.QAction, with_text: bool = False) -> QtWidgets.QToolButton:
    button = QtWidgets.QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QtCore.QSize(18, 18))
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def push(text: str, help: str, clicked: Callable[[], object]) -> QtWidgets.QPushButton:
    button = QtWidgets.QPushButton(text)
    button.setToolTip(tip(help))
    button.setAccessibleName(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


def row(*widgets: QtWidgets.QWidget | None, on: QtWidgets.QWidget | None = None) -> QtWidgets.QHBoxLayout:
    """Widgets side by side. None stands for stretch."""
    layout = QtWidgets.QHBoxLayout(on) if on else QtWidgets.QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for widget in widgets:
        layout.addWidget(widget) if widget else layout.addStretch()
    return layout


def column(on: QtWidgets.QWidget | None = None, margin: int = 0, spacing: int = 4) -> QtWidgets.QVBoxLayout:
    layout = QtWidgets.QVBoxLayout(on) if on else QtWidgets.QVBoxLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    return layout


def frame(role: str) -> QtWidgets.QFrame:
    made = QtWidgets.QFrame()
    made.setProperty("role", role)
    return made


def bar(*widgets: QtWidgets.QWidget | None) -> QtWidgets.QFrame:
    """The strip at the head of a panel."""
    made = frame("bar")
    made.setFixedHeight(30)
    row(*widgets, on=made).setContentsMargins(8, 0, 6, 0)
    return made


def scroller() -> FieldArea:
    return FieldArea()


def discard(widget: QtWidgets.QWidget) -> None:
    """Remove a widget that may be in the middle of sending the signal that led here."""
    widget.hide()
    widget.deleteLater()


def ask(parent: QtWidgets.QWidget, text: str, detail: str, answers: Sequence[str], escape: str = "") -> str:
    """The answer that was chosen. The first is the default, and Escape gives `escape`, or else the last."""
    escape = escape or answers[-1]
    box = QtWidgets.QMessageBox(parent)
    box.setWindowTitle("Kinetree")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}")
    buttons = [box.addButton(answer, QtWidgets.QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[answers.index(escape)])
    box.exec()
    chosen: Any = box.clickedButton()
    box.deleteLater()
    return chosen.text() if chosen else escape


class ShortLabel(QtWidgets.QLabel):
    """One line that gives way with an ellipsis."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QtWidgets.QSizePolicy.Policy.Ignored, QtWidgets.QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        QtGui.QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Choice(QtWidgets.QComboBox):
    """A drop-down of (text, value) options, which the wheel scrolls past."""

    chosen: Any = QtCore.Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._options: list[tuple[str, Any]] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setMaxVisibleItems(20)
        self.setSizePolicy(QtWidgets.QSizePolicy.Policy.Expanding, QtWidgets.QSizePolicy.Policy.Fixed)
        self.activated.connect(self._choose)

    def offer(self, options: Sequence[tuple[str, Any]], current: Any) -> None:
        """A `current` that isn't among the options is shown all the same."""
        offered = list(options)
        if current not in [value for _, value in offered]:
            offered.insert(0, ("" if current is None else str(current)[:80], current))
        if offered != self._options:
            self._options = offered
            self.clear()
            self.addItems([text for text, _ in offered])
        self.setCurrentIndex([value for _, value in offered].index(current))

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        theme.icon("menu-down", theme.MUTED).paint(QtGui.QPainter(self), self.width() - 18, 0, 16, self.height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(400, self.view().sizeHintForColumn(0) + 36))
        super().showPopup()

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        event.ignore()

    def _choose(self, index: int) -> None:
        self.chosen.emit(self._options[index][1])
