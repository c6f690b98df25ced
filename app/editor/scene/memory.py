"""What the character on show remembers, as a table."""

import math
from typing import Any, NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.playback import Playback
from app.editor.scene.items import Item, exists
from app.editor.widgets.plain import column, label, tip
from graph_core.world.agent import Agent
from graph_core.world.sight import things as t

_Index = QtCore.QModelIndex | QtCore.QPersistentModelIndex
_COLUMNS = {
    "Remembers": "",
    "Age": "Seconds since it was last seen",
    "Pixels": "In the last look",
    "x": "Where it is believed to be",
    "z": "Where it is believed to be",
    "Wrong by": "From there to where it really is",
}
_MISTAKEN = 0.05  # metres


class Memo(NamedTuple):
    name: str
    age: float
    pixels: int
    x: float
    z: float
    error: float  # infinite for what is gone

    def cells(self) -> tuple[str, ...]:
        error = "gone" if math.isinf(self.error) else f"{self.error:.2f} m" if self.error >= _MISTAKEN else ""
        age = "in view" if self.pixels else f"{self.age:.1f} s"
        return self.name, age, str(self.pixels or ""), f"{self.x:z.2f}", f"{self.z:z.2f}", error


def memos_of(agent: Agent) -> list[Memo]:
    world, stage, pixels = agent._world, agent._stage, agent.vision.visible
    memos = []
    for row in agent._mind.senses.memory.rows.tolist():
        name = stage.catalogue.names[int(row[t.ID])]
        truth = next((each[name] for each in (world.objects, world.characters) if name in each), None)
        error = math.dist(truth.position, row[t.POSITION]) if truth else math.inf
        seen = pixels.get(name, 0)
        # One who walks in plain view is always a fraction of a look ahead of the record.
        memos.append(Memo(name, world.time - row[t.TIME], seen, row[t.X], row[t.Z], 0.0 if seen else error))
    return memos


class _Memos(QtCore.QAbstractTableModel):
    def __init__(self, parent: QtCore.QObject) -> None:
        super().__init__(parent)
        self.memos: list[Memo] = []
        self._order: tuple[int, Qt.SortOrder] = (-1, Qt.SortOrder.AscendingOrder)

    def show(self, memos: list[Memo]) -> None:
        key, order = self._order
        if key >= 0:
            memos = sorted(memos, key=lambda memo: memo[key], reverse=order == Qt.SortOrder.DescendingOrder)
        self.layoutAboutToBeChanged.emit()
        self.memos = memos
        self.layoutChanged.emit()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order
        self.show(self.memos)

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.memos)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        title, help = list(_COLUMNS.items())[section]
        roles = Qt.ItemDataRole
        shown = {roles.DisplayRole: title, roles.ToolTipRole: tip(help), roles.TextAlignmentRole: _side(section)}
        return shown.get(role)  # type: ignore[call-overload]

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.row() >= len(self.memos):
            return None
        memo = self.memos[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return memo.cells()[index.column()]
        if role == Qt.ItemDataRole.ForegroundRole:
            return QtGui.QColor(
                theme.WARNING if memo.error >= _MISTAKEN else theme.TEXT if memo.pixels else theme.MUTED
            )
        return _side(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None


def _side(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


class MemoryPanel(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback = playback
        self.model = _Memos(self)
        self.table = QtWidgets.QTableView(showGrid=False, wordWrap=False)
        self.table.setModel(self.model)
        self.table.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        self.table.setSelectionMode(QtWidgets.QAbstractItemView.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(19)
        header = self.table.horizontalHeader()
        header.setDefaultSectionSize(78)
        header.setSectionResizeMode(0, QtWidgets.QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.table.clicked.connect(self._pick)
        self.hint = label("It remembers nothing yet. What it sees will be listed here.", "hint", wrap=True)
        self.hint.setMargin(8)
        layout = column(self, spacing=0)
        layout.addWidget(self.hint)
        layout.addWidget(self.table, 1)
        playback.sampled.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            agent = self.playback.preview
            self.model.show(memos_of(agent) if isinstance(agent, Agent) else [])
            self.hint.setVisible(not self.model.memos)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self.refresh()

    def _pick(self, index: QtCore.QModelIndex) -> None:
        session, item = self.playback.session, Item(self.model.memos[index.row()].name)
        if session.scene and exists(session.scene, item):
            session.pick([item])
