"""Running any command of the menus by typing part of its name."""

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.guidance.menus import Command, commands_of
from app.editor.widgets.plain import column, label

_SIZE = QtCore.QSize(600, 400)
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -12, Qt.Key.Key_PageDown: 12}


def matching(commands: list[Command], query: str) -> list[Command]:
    """Those that hold each word of `query`. What can be run comes first, and then the closest titles."""
    query = " ".join(query.casefold().split())

    def rank(command: Command) -> tuple[bool, ...]:
        title = command.title.casefold().rstrip("…")
        misses = title != query, not title.startswith(query), not all(word in title for word in query.split())
        return not command.action.isEnabled(), *misses

    def holds(command: Command) -> bool:
        return all(word in f"{command.place} {command.title}".casefold() for word in query.split())

    return sorted(filter(holds, commands), key=rank)


class Palette(QtWidgets.QFrame):
    def __init__(self, window: QtWidgets.QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._commands: list[Command] = []
        self.listed: list[Command] = []
        self._used: list[tuple[str, str]] = []  # the latest last
        self._focused: QtWidgets.QWidget | None = None
        self.setProperty("role", "popup")
        self.line = QtWidgets.QLineEdit(placeholderText="Type a command, an example or a recent file…")
        self.list = QtWidgets.QTreeWidget(columnCount=3, rootIsDecorated=False, headerHidden=True)
        self.list.setFocusProxy(self.line)
        self.list.setStyleSheet("QTreeWidget { border: none; background: transparent } ::item { padding: 3px }")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setColumnWidth(0, 310)
        self.list.setColumnWidth(1, 165)
        self._nothing = label("Nothing matches.", "hint")
        layout = column(self, margin=6)
        for widget in (self.line, self._nothing, self.list):
            layout.addWidget(widget)
        self.line.installEventFilter(self)
        self.line.textChanged.connect(self._filter)
        self.list.itemClicked.connect(self._run)
        self.hide()

    def open(self) -> None:
        if self.isVisible():
            return
        recency = {used: index for index, used in enumerate(self._used)}
        self._commands = sorted(commands_of(self._window), key=lambda each: -recency.get(each[:2], -1))
        self._focused = self._window.focusWidget()
        self.line.clear()
        self._filter()
        self.resize(_SIZE.boundedTo(self._window.size()))
        self.move((self._window.width() - self.width()) // 2, 40)
        self.show()
        self.raise_()
        self._window.activateWindow()
        self.line.setFocus()

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() == QtCore.QEvent.Type.FocusOut:
            self.hide()
        if not (isinstance(event, QtGui.QKeyEvent) and event.type() == QtCore.QEvent.Type.KeyPress):
            return False
        key = Qt.Key(event.key())
        if key in _STEPS:
            self._go_to(min(max(self.list.currentIndex().row() + _STEPS[key], 0), len(self.listed) - 1))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run()
        elif key == Qt.Key.Key_Escape:
            self._leave()
        else:
            return False
        return True

    def _go_to(self, index: int) -> None:
        self.list.setCurrentIndex(self.list.model().index(index, 0))

    def _filter(self) -> None:
        self.listed = matching(self._commands, self.line.text())
        self.list.clear()
        for command in self.listed:
            action = command.action
            title = command.title + "  \u2713" * action.isChecked()
            item = QtWidgets.QTreeWidgetItem(self.list, [title, command.place, "".join(command.keys[:1])])
            item.setIcon(0, theme.icon("circle-small", theme.MUTED) if action.icon().isNull() else action.icon())
            item.setDisabled(not action.isEnabled())
            for place in (1, 2):
                item.setForeground(place, QtGui.QColor(theme.MUTED))
        self._nothing.setVisible(not self.listed)
        self._go_to(0)

    def _leave(self) -> None:
        # Some commands act on the panel that has the keys.
        if self._focused in self._window.findChildren(QtWidgets.QWidget) and self._focused:
            self._focused.setFocus()
        self.hide()

    def _run(self) -> None:
        index = self.list.currentIndex().row()
        if 0 <= index < len(self.listed) and (command := self.listed[index]).action.isEnabled():
            self._used = [*(used for used in self._used if used != command[:2]), command[:2]]
            self._leave()
            command.action.trigger()
