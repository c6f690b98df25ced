"""The log of the recorded events, and the choice of those to pause on."""

from bisect import bisect_right
from functools import partial
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.playback import Playback
from app.editor.rewind.scrubber import KIND_COLORS
from app.editor.widgets.plain import Choice, caption, column, label, row, tip, tool
from graph_core.replay.timeline import INSTANT, Happening

_COLUMNS = ("Time", "Kind", "Name", "Node", "Character")
_HEADINGS = {"entered": "Entering a state", "left": "Leaving a state", "clip": "A clip's event"}
_HEADINGS |= {"finished": "The end of a clip", "arrived": "An arrival"}
_MOST_CHOICES = 200
_Index = QtCore.QModelIndex | QtCore.QPersistentModelIndex


class Log(QtCore.QAbstractTableModel):
    """The newest first. Those after `now` are grey."""

    def __init__(self, stops: set[tuple[str, str]]) -> None:
        super().__init__()
        self.entries: list[Happening] = []  # the oldest first
        self.now = self.lag = 0.0  # on the timeline, and how far the clock on show is behind it
        self._stops, self._stop_icon = stops, theme.icon("pause-circle", theme.ACCENT)

    def at(self, place: int) -> Happening:
        return self.entries[-1 - place]

    def rowCount(self, parent: _Index = QtCore.QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: _Index = QtCore.QModelIndex()) -> int:  # noqa: B008
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return _COLUMNS[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: _Index, role: int = 0) -> Any:
        time, _, event = self.at(index.row())
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            text = (f"{time - self.lag:.2f}", event.kind, event.name, event.node or "", str(event.character))
            return text[index.column()] if role == Qt.ItemDataRole.DisplayRole else tip(text[index.column()])
        if role == Qt.ItemDataRole.ForegroundRole:
            color = KIND_COLORS.get(event.kind, theme.TEXT) if index.column() == 1 else theme.TEXT
            return QtGui.QColor(color) if time <= self.now + INSTANT else QtGui.QColor(theme.MUTED).darker(125)
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 2 and event[:2] in self._stops:
            return self._stop_icon
        return None


class EventsPanel(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback, self.rewind = playback, playback.rewind
        self._kind = ""
        self._listed: tuple[object, ...] = ()  # what the list was made from
        self.filter = QtWidgets.QLineEdit(placeholderText="Filter; -word leaves out", clearButtonEnabled=True)
        self.kinds = Choice()
        self.kinds.setFixedWidth(110)
        self.pause = tool("pause-circle-outline", "Pause when a state is entered, or an event is sent", text="Pause on")
        self.menu = QtWidgets.QMenu(self)
        self.log = Log(self.rewind.stops)
        table = self.table = QtWidgets.QTreeView(rootIsDecorated=False, uniformRowHeights=True)
        table.setModel(self.log)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.header().setStretchLastSection(False)
        for place, width in enumerate((58, 84, 0, 0, 100)):
            table.setColumnWidth(place, width)
            if not width:
                table.header().setSectionResizeMode(place, QtWidgets.QHeaderView.ResizeMode.Stretch)
        self.hint = label(role="hint", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self, margin=3, spacing=3)
        layout.addLayout(row(self.filter, self.kinds, self.pause))
        layout.addWidget(table, 1)
        layout.addWidget(self.hint, 1)

        self.filter.textChanged.connect(self.refresh)
        self.kinds.chosen.connect(self._choose_kind)
        self.pause.clicked.connect(self._offer_stops)
        table.clicked.connect(lambda index: playback.seek(self.log.at(index.row()).time))
        table.customContextMenuRequested.connect(self._offer_entry)
        for signal in (playback.sampled, self.rewind.switched, self.rewind.learned):
            signal.connect(self.refresh)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        reel, log, happenings = self.rewind.reel, self.log, self.rewind.happenings()
        listed = len(happenings), *happenings[:1], *happenings[-1:], self.filter.text(), self._kind
        if relisted := listed != self._listed:
            self._listed = listed
            self._list(happenings)
        if reel and (relisted or log.now != reel.time or not self.rewind.rewound):
            log.now, log.lag = reel.time, reel.time - self.rewind.clock
            self._point_at_now()
        self.table.setColumnHidden(_COLUMNS.index("Character"), self.playback.world is None)
        self.pause.setText("Pause on" + f" {len(self.rewind.stops)}" * bool(self.rewind.stops))
        self.table.viewport().update()

    def _list(self, happenings: list[Happening]) -> None:
        words, kinds = self.filter.text().casefold().split(), {each.event.kind for each in happenings}
        self.log.beginResetModel()
        self.log.entries = [each for each in happenings if self._kind in ("", each.event.kind) and _fits(each, words)]
        self.log.endResetModel()
        if not self.kinds.view().isVisible():
            self.kinds.offer([("All kinds", ""), *((kind, kind) for kind in sorted(kinds))], self._kind)
        self.hint.setText(
            "No event fits." if happenings else "Events are listed as they happen. Click one to go there."
        )
        self.hint.setVisible(not self.log.entries)
        self.table.setVisible(bool(self.log.entries))

    def _point_at_now(self) -> None:
        log, table = self.log, self.table
        passed = bisect_right(log.entries, log.now + INSTANT, key=lambda each: each.time)
        if not (self.rewind.rewound and passed):
            table.clearSelection()
        elif not any(log.at(each.row()).time == log.entries[passed - 1].time for each in table.selectedIndexes()):
            table.setCurrentIndex(log.index(len(log.entries) - passed, 0))

    def _choose_kind(self, kind: str) -> None:
        self._kind = kind
        self.refresh()

    def _offer_stops(self) -> None:
        preview, stops = self.playback.preview, self.rewind.stops
        sent = [*(preview._simulation.program.labels if preview else ()), *(e.event for e in self.rewind.happenings())]
        choices = sorted({(str(each[0]), str(each[1])) for each in sent} | stops)
        self._clear_menu()
        for kind in dict.fromkeys([*_HEADINGS, *(kind for kind, _ in choices)]):
            if names := [name for its_kind, name in choices if its_kind == kind][:_MOST_CHOICES]:
                menu = self.menu.addMenu(_HEADINGS.get(kind, kind.capitalize()))
                for name in names:
                    self._add_stop(menu, name, (kind, name))
        self.menu.addSeparator()
        nothing = self.menu.addAction("Pause on nothing")
        nothing.triggered.connect(self._clear_stops)
        nothing.setEnabled(bool(stops))
        self.menu.popup(self.pause.mapToGlobal(self.pause.rect().bottomLeft()))

    def _offer_entry(self, point: QtCore.QPoint) -> None:
        if (index := self.table.indexAt(point)).isValid():
            event = self.log.at(index.row()).event
            self._clear_menu()
            self._add_stop(self.menu, f'Pause on {event.kind} "{event.name}"', (event.kind, event.name))
            self.menu.popup(self.table.viewport().mapToGlobal(point))

    def _clear_menu(self) -> None:
        for menu in self.menu.findChildren(QtWidgets.QMenu):
            menu.deleteLater()
        self.menu.clear()

    def _add_stop(self, menu: QtWidgets.QMenu, text: str, stop: tuple[str, str]) -> None:
        action = menu.addAction(caption(text[:80]))
        action.setCheckable(True)
        action.setChecked(stop in self.rewind.stops)
        action.toggled.connect(partial(self._set_stop, stop))

    def _set_stop(self, stop: tuple[str, str], on: bool) -> None:
        (self.rewind.stops.add if on else self.rewind.stops.discard)(stop)
        self.refresh()

    def _clear_stops(self) -> None:
        self.rewind.stops.clear()
        self.refresh()


def _fits(happening: Happening, words: list[str]) -> bool:
    if not words:
        return True
    kind, name, node, character, _ = happening.event
    text = f"{kind} {name} {node or ''} {character if isinstance(character, str) else ''}".casefold()
    return all(word[1:] not in text if word.startswith("-") and word[1:] else word in text for word in words)
