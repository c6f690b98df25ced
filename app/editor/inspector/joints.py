"""Editors for a joint and for a list of joints."""

from typing import Any

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.clips import character_shown
from app.editor.inspector.slot import Editor, Slot, edits
from app.editor.joints import joint_numbers
from app.editor.session import Session
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import column, discard, row, tip, tool
from graph_core.document.fields import Kind

MOST_SHOWN = 100  # entries of one field


class PickButton(QtWidgets.QToolButton):
    """It stays down while the viewport waits for a click."""

    picked = QtCore.Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setIcon(theme.icon("crosshairs-gps"))
        self.setToolTip(tip("Pick a joint in the viewport"))
        self.setAccessibleName("Pick a joint")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(20, 20)
        self.clicked.connect(lambda: session.joint_asked.emit(self))


class JointLine(QtWidgets.QWidget):
    """A name that is completed from the character's joints and roles as it is typed, or picked in the viewport."""

    chosen = QtCore.Signal(str)

    def __init__(self, session: Session, placeholder: str = "") -> None:
        super().__init__()
        self._session, self._names = session, QtCore.QStringListModel(self)
        self.line, self.pick = TextLine(), PickButton(session)
        self.line.setPlaceholderText(placeholder)
        self.completer = QtWidgets.QCompleter(self._names, self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completer.setMaxVisibleItems(14)
        self.line.setCompleter(self.completer)
        # Queued, as the line takes the completion only after this signal.
        self.completer.activated.connect(self._complete, Qt.ConnectionType.QueuedConnection)
        self.completer.highlighted.connect(self._try, Qt.ConnectionType.QueuedConnection)
        self.line.entered.connect(self._enter)
        self.pick.picked.connect(self.chosen)
        row(self.line, self.pick, on=self).setSpacing(2)

    def display(self, name: Any) -> None:
        names = list(joint_numbers(character_shown(self._session.document)))
        if names != self._names.stringList():
            self._names.setStringList(names)
        self.line.show_text(name if isinstance(name, str) else "")

    def _try(self) -> None:
        """A name that the list has put into the line counts as typed, so that Tab takes it."""
        self.line.setModified(True)

    def _complete(self) -> None:
        self.line.setModified(True)
        self.line.commit()

    def _enter(self, text: str) -> None:
        names = self._names.stringList()
        alike = [name for name in names if name.casefold() == text.casefold()]
        self.chosen.emit(alike[0] if len(alike) == 1 else text)


@edits(Kind.JOINT)
class JointEditor(Editor):
    def build(self) -> None:
        self.joint = JointLine(self.slot.session, "a joint or a role" if self.field.required else "not set")
        self.joint.chosen.connect(lambda name: self.slot.set(name or None))
        row(self.joint, on=self)

    def display(self, value: Any) -> None:
        self.joint.display(value)


class _ListedJoint(QtWidgets.QWidget):
    def __init__(self, slot: Slot) -> None:
        super().__init__()
        self.joint, self.remove = JointLine(slot.session), tool("close", "Remove", lambda: slot.set(None))
        self.joint.chosen.connect(lambda name: slot.set(name or None))
        row(self.joint, self.remove, on=self).setSpacing(0)


@edits(Kind.JOINTS)
class JointsEditor(Editor):
    def build(self) -> None:
        self.entries: list[_ListedJoint] = []
        self._values: list[Any] = []
        self.adder = JointLine(self.slot.session, "add a joint")
        self.adder.chosen.connect(self._add)
        self._layout = column(self, spacing=2)
        self._layout.addWidget(self.adder)

    def display(self, value: Any) -> None:
        self._values = value if isinstance(value, list) else []
        shown = self._values[:MOST_SHOWN]
        while len(self.entries) > len(shown):
            discard(self.entries.pop())
        while len(self.entries) < len(shown):
            self.entries.append(_ListedJoint(self.slot.inner(len(self.entries))))
            self._layout.insertWidget(self._layout.count() - 1, self.entries[-1])
        for entry, name in zip(self.entries, shown, strict=True):
            entry.joint.display(name)
        self.adder.display("")

    def _add(self, name: str) -> None:
        if name and name not in self._values:
            self.slot.set([*self._values, name])
