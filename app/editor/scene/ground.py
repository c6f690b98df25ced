"""Editors for a scene's bounds and terrain."""

from typing import Any

import numpy as np
from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor.inspector.slot import Editor, edits
from app.editor.scene.editors import RecordEditor
from app.editor.widgets.lines import NumberBox
from app.editor.widgets.plain import column, label, row, tip, tool
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.document.fields import Kind

_Index = QtCore.QModelIndex | QtCore.QPersistentModelIndex
_LONGEST_SIDE = 1025
_HOW = "Columns are headed by their x, and rows by their z. Drag over cells, and type a height in metres for them all."
FIRST_VALUES = {
    "bounds": {"min": [-8, -8], "max": [8, 8]},
    "terrain": {"heights": [[0] * 9] * 9, "spacing": 2, "origin": [-8, -8]},
}


class OptionalRecordEditor(RecordEditor):
    """A scene need have neither."""

    add: QtWidgets.QToolButton

    def build(self) -> None:
        super().build()
        self.add = tool("plus", self.field.help, lambda: self.slot.set(FIRST_VALUES[self.field.name]), "Add")

    def display(self, value: Any) -> None:
        super().display(value)
        self.setVisible(value is not None)
        self.add.setVisible(value is None)


class _Heights(QtCore.QAbstractTableModel):
    def __init__(self, editor: "GridEditor") -> None:
        super().__init__(editor)
        self._editor = editor
        self.rows: list[Any] = []

    def show(self, rows: list[Any]) -> None:
        if rows is self.rows or not (rows or self.rows):
            return
        if _shape(rows) == _shape(self.rows):
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1), [])
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return _shape(self.rows)[0]

    def columnCount(self, parent: _Index | None = None) -> int:
        return _shape(self.rows)[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        """Where that column's x or that row's z is, in metres."""
        scene, axis = self._editor.slot.session.scene, int(orientation == Qt.Orientation.Vertical)
        if role == Qt.ItemDataRole.DisplayRole and scene and (terrain := scene.setup.terrain):
            return f"{terrain.origin[axis] + section * terrain.spacing:.4g}"
        return super().headerData(section, orientation, role)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return None
        height = value_at(self.rows, (index.row(), index.column()))
        return f"{height:.6g}" if is_number(height) else "?"

    def setData(self, index: _Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.data(index):
            self._editor.fill(index, value)
        return True


@edits(Kind.GRID)
class GridEditor(Editor):
    """A table, where what is typed goes into every selected cell."""

    wide = True

    def build(self) -> None:
        self.model = _Heights(self)
        self.table = QtWidgets.QTableView()
        self.table.setModel(self.model)
        self.table.setFixedHeight(210)
        self.table.horizontalHeader().setDefaultSectionSize(38)
        self.table.setToolTip(tip(_HOW))
        self.table.verticalHeader().setDefaultSectionSize(20)
        self.counts = [NumberBox(axis, 2, _LONGEST_SIDE) for axis in "zx"]
        for axis, box in enumerate(self.counts):
            box.edited.connect(lambda count, gesture, axis=axis: self._resize(axis, count, gesture))
            box.refused.connect(self.slot.session.refused)
        layout = column(self, spacing=2)
        layout.addLayout(row(label("points along", "hint"), *reversed(self.counts)))
        layout.addWidget(self.table)

    def display(self, value: Any) -> None:
        self.model.show(value if isinstance(value, list) else [])
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.viewport().update()
        for box, count in zip(self.counts, _shape(self.model.rows), strict=True):
            box.show_number(count)

    def fill(self, typed_in: _Index, text: str) -> None:
        try:
            height = float(text.replace("\u2212", "-"))
        except ValueError:
            self.slot.session.refused.emit(f'"{text[:40]}" is not a number')
            return
        heights = self._heights()
        for cell in (typed_in, *self.table.selectedIndexes()):
            heights[cell.row(), cell.column()] = height
        self.slot.set(heights)

    def _resize(self, axis: int, count: float | None, gesture: object) -> None:
        """The edge is carried on, as the ground beyond it is."""
        heights = self._heights()
        if count is not None:
            self.slot.set(heights.take(np.arange(round(count)), axis, mode="clip"), gesture)

    def _heights(self) -> Any:
        """(z, x) metres, with 0 for what is missing or no number."""
        rows, (depth, width) = self.model.rows, _shape(self.model.rows)
        cells = [[value_at(rows, (z, x)) for x in range(max(width, 2))] for z in range(max(depth, 2))]
        return np.array([[each if is_number(each) else 0 for each in line] for line in cells], float)


def _shape(rows: list[Any]) -> tuple[int, int]:
    return len(rows), len(rows[0]) if rows and isinstance(rows[0], list) else 0
