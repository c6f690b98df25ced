"""The wizard's list: each take, what it was found to be, and what became of it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.widgets.plain import tip
from graph_core.takes.making import Outcome

Key = tuple[str, str | None]  # a file, and a clip of it


_PADDING = 6  # pixels


class _Wrapping(QtWidgets.QStyledItemDelegate):
    """A tree wraps its text, but doesn't make its rows taller for that."""

    def sizeHint(self, option: Any, index: QtCore.QModelIndex | QtCore.QPersistentModelIndex) -> QtCore.QSize:
        width = option.widget.columnWidth(index.column())
        room = QtCore.QRect(0, 0, width - 2 * _PADDING, 0)
        height = option.fontMetrics.boundingRect(room, Qt.TextFlag.TextWordWrap, index.data() or "").height()
        return QtCore.QSize(width, height + _PADDING)


class TakeList(QtWidgets.QTreeWidget):
    ticked: Any = QtCore.Signal(object, bool)  # a `Key`, and whether it may be used

    def __init__(self) -> None:
        super().__init__()
        self.hint = ""  # shown while there are no rows
        self._rows: dict[Key, QtWidgets.QTreeWidgetItem] = {}
        self.setHeaderLabels(["Take", "Found to be", "What becomes of it"])
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(True)
        self.setItemDelegateForColumn(2, _Wrapping(self))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setColumnWidth(0, 230)
        self.setColumnWidth(1, 90)
        self.header().sectionResized.connect(lambda: self.scheduleDelayedItemsLayout())
        self.itemChanged.connect(self._tick)

    def show_outcomes(self, outcomes: Sequence[Outcome], unticked: Collection[Key]) -> None:
        """Those that are used come first. For the same takes again, no row moves."""
        with QtCore.QSignalBlocker(self):
            if self._rows.keys() != {(each.file, each.clip) for each in outcomes}:
                self.clear()
                ordered = sorted(outcomes, key=lambda each: not each.nodes)
                self._rows = {(each.file, each.clip): QtWidgets.QTreeWidgetItem(self) for each in ordered}
            for outcome in outcomes:
                key = outcome.file, outcome.clip
                _describe(self._rows[key], outcome, key not in unticked)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._rows:
            painter = QtGui.QPainter(self.viewport())
            painter.setPen(QtGui.QColor(theme.MUTED))
            painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self.hint)

    def _tick(self, changed: QtWidgets.QTreeWidgetItem) -> None:
        """A selected row takes the rest of the selection with it."""
        state = changed.checkState(0)
        for key, row in self._rows.items():
            has_box = row.data(0, Qt.ItemDataRole.CheckStateRole) is not None
            if row is changed or (has_box and changed.isSelected() and row.isSelected()):
                with QtCore.QSignalBlocker(self):
                    row.setCheckState(0, state)
                self.ticked.emit(key, state is Qt.CheckState.Checked)


def _describe(row: QtWidgets.QTreeWidgetItem, outcome: Outcome, ticked: bool) -> None:
    name = Path(outcome.file).name
    texts = name if outcome.clip is None else f"{outcome.clip}  ({name})", outcome.kind or "", outcome.account
    for column, text in enumerate(texts):
        row.setText(column, str(text))
        row.setToolTip(column, tip(str(outcome)))
        row.setForeground(column, QtGui.QColor(theme.TEXT if outcome.nodes else theme.MUTED))
    if outcome.kind is not None:
        row.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
