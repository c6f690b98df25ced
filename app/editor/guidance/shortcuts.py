"""The list of shortcuts. It is read from the menus, so it can't fall behind them."""

from PySide6 import QtGui, QtWidgets

from app.editor import theme
from app.editor.guidance.menus import commands_of
from app.editor.widgets.plain import column

_GESTURES = {
    "In the viewport": [
        ("Orbit", "Drag"),
        ("Pan", "Right-, middle- or Shift-drag"),
        ("Zoom", "Wheel"),
        ("Frame", "F, or double-click"),
        ("Take back a drag", "Esc"),
    ],
    "On a number": [("Change it", "Drag sideways"), ("Change it finely", "Shift-drag"), ("Type it", "Click")],
    "In play mode": [
        ("Move", "W A S D, the arrows, or the left stick"),
        ("Run", "Shift, or the right trigger"),
        ("Look around", "Drag, or the right stick"),
        ("Face where the camera looks", "Right mouse button, or the left trigger"),
        ("Leave", "Esc"),
    ],
}


class ShortcutList(QtWidgets.QDialog):
    def __init__(self, window: QtWidgets.QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle("Shortcuts")
        self.resize(560, 620)
        self.filter = QtWidgets.QLineEdit(placeholderText="Find a command or a key…", clearButtonEnabled=True)
        self.list = QtWidgets.QTreeWidget(columnCount=2, headerHidden=True, rootIsDecorated=False)
        self.list.setStyleSheet("::item { padding: 2px }")
        self.list.setColumnWidth(0, 280)
        layout = column(self, margin=8, spacing=6)
        layout.addWidget(self.filter)
        layout.addWidget(self.list)
        self.filter.textChanged.connect(self._fill)

    def present(self) -> None:
        self._fill()
        self.show()
        self.activateWindow()

    def _fill(self) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for command in commands_of(self._window, hidden=True):
            if command.keys:
                title = command.title.partition(":")[0].rstrip("…")
                groups.setdefault(command.place, []).append((title, ", ".join(command.keys)))
        self.list.clear()
        words = self.filter.text().casefold().split()
        for place, rows in (groups | _GESTURES).items():
            if found := [row for row in rows if all(word in " ".join((place, *row)).casefold() for word in words)]:
                head = QtWidgets.QTreeWidgetItem(self.list, [place])
                head.setFont(0, theme.font(12, bold=True))
                head.setForeground(0, QtGui.QColor(theme.ACCENT))
                head.addChildren([QtWidgets.QTreeWidgetItem(list(row)) for row in found])
        self.list.expandAll()
