"""A list of messages, each of which may lead to a line of the script."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.performing.reading import Fault
from app.editor.widgets.plain import tip
from graph_core.runtime.simulation import Event

_ICONS = {"error": "close-circle", "warning": "alert", "good": "check-circle", "": "circle-small"}
_COLORS = theme.SEVERITY_COLORS | {"good": theme.SERIES_COLORS[2], "": theme.MUTED}
_LINE = re.compile(r"(?:^|: )line (\d{1,9})[:,] ")
_LONGEST = 400


class Note(NamedTuple):
    text: str
    severity: str = ""  # or "good", "warning" or "error"
    line: int = 0


def of_fault(fault: Fault) -> Note:
    return Note(f"line {fault.line}: {fault.cause}", fault.severity, fault.line)


def of_message(lead: str, message: str, file: str, severity: str) -> Note:
    message = message.removeprefix(f"{file}: ")
    found = _LINE.search(message)
    return Note(f"{lead}  {message}", severity, int(found[1]) if found else 0)


def of_event(event: Event, started: float, file: str, lines: Mapping[str, int]) -> Note:
    lead = f"{max(event.time - started, 0):.2f} s"
    if event.kind == "warning":
        return of_message(f"{lead}  {event.name}", event.message, file, "warning")
    named = [lines[part] for part in event.name.split(":")[:-1] if part in lines and event.kind != "state"]
    words = f"predicted {event.message}" if event.kind == "prediction" else event.name
    return Note(f"{lead}  {words}", line=named[-1] if named else 0)


class Notes(QtWidgets.QListWidget):
    line_picked = QtCore.Signal(int)

    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self.notes: Sequence[Note] = ()
        self.hint = hint
        self._icons = {severity: theme.icon(name, _COLORS[severity]) for severity, name in _ICONS.items()}
        self.setWordWrap(True)
        self.setStyleSheet("::item { padding: 1px 6px }")
        self.setIconSize(QtCore.QSize(15, 15))
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(24)
        self.itemClicked.connect(self._pick)

    def show_notes(self, notes: Sequence[Note]) -> None:
        """Those that stay are left alone, so that the list can be read while it grows."""
        pairs = enumerate(zip(self.notes, notes, strict=False))
        same = next((index for index, (old, new) in pairs if old != new), min(len(self.notes), len(notes)))
        if same == len(notes) == len(self.notes):
            return
        follows = same and self.verticalScrollBar().value() == self.verticalScrollBar().maximum()
        self.model().removeRows(same, self.count() - same)
        for note in notes[same:]:
            QtWidgets.QListWidgetItem(self._icons[note.severity], note.text[:_LONGEST], self).setToolTip(tip(note.text))
        self.notes = notes
        if follows:
            self.scrollToBottom()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.notes:
            with QtGui.QPainter(self.viewport()) as painter:
                painter.setPen(theme.MUTED)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(16, 0, -16, 0), flags, self.hint)

    def _pick(self, item: QtWidgets.QListWidgetItem) -> None:
        if line := self.notes[self.row(item)].line:
            self.line_picked.emit(line)
