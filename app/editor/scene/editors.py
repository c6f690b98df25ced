"""Editors for the kinds of field that scenes bring: records, names, tables and colours."""

import csv
import io
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6 import QtGui, QtWidgets

from app.editor import theme
from app.editor.inspector.form import Form
from app.editor.inspector.settings import FlagEditor, NumberEditor, NumbersEditor, TextEditor
from app.editor.inspector.slot import Editor, edits
from app.editor.scene.slot import SceneSlot
from app.editor.widgets.plain import ShortLabel, caption, column, discard, row, tip, tool
from graph_core.document.fields import Kind
from graph_core.runtime.records import VariableKind

_MOST_OFFERED = 30


@edits(Kind.RECORD)
class RecordEditor(Editor):
    wide = True

    def build(self) -> None:
        self.form = Form(self.slot, self.field.items)
        self.lines = column(self)
        self.lines.setContentsMargins(10, 0, 0, 4)
        self.lines.addWidget(self.form)

    def display(self, value: Any) -> None:
        self.form.refresh()


@edits(Kind.NAMES)
class NamesEditor(TextEditor):
    """With commas between them. One that holds a comma stands in double quotes."""

    def build(self) -> None:
        super().build()
        self.line.setPlaceholderText("none; commas between")

    def display(self, value: Any) -> None:
        self.line.show_text(", ".join(_quoted(str(name)) for name in value) if isinstance(value, list) else "")

    def _enter(self, text: str) -> None:
        names = next(csv.reader([text.replace("\n", ",")], skipinitialspace=True), [])
        self.slot.set(list(dict.fromkeys(filter(None, map(str.strip, names)))) or None)


def _quoted(name: str) -> str:
    written = io.StringIO()
    csv.writer(written, lineterminator="").writerow([name])
    return written.getvalue()


@edits(Kind.COLOR)
class ColorEditor(TextEditor):
    def build(self) -> None:
        super().build()
        self.line.setPlaceholderText("#rrggbb")
        self.swatch = tool("palette-outline", "Choose a colour", self._choose)
        self.parts.addWidget(self.swatch)

    def display(self, value: Any) -> None:
        super().display(value)
        color = QtGui.QColor(self.line.text())
        self.swatch.setIcon(theme.icon("square", color.name()) if color.isValid() else theme.icon("palette-outline"))

    def _enter(self, text: str) -> None:
        """A colour's name, such as "teal", is taken too."""
        color = next(filter(QtGui.QColor.isValid, map(QtGui.QColor, (text, f"#{text}"))), None)
        if text and color is None:
            self.slot.session.refused.emit(f'"{text[:40]}" is not a colour; write one like #8a5a3b')
        else:
            self.slot.set(color and color.name())

    def _choose(self) -> None:
        if (color := QtWidgets.QColorDialog.getColor(QtGui.QColor(self.line.text()), self, "Colour")).isValid():
            self.slot.set(color.name())


@edits(Kind.TABLE)
class TableEditor(Editor):
    """A line for each name. Add offers the scene's tags and names."""

    wide = True
    slot: SceneSlot
    add: QtWidgets.QToolButton

    def build(self) -> None:
        self.editors: dict[str, Editor] = {}
        self._lines: dict[str, QtWidgets.QWidget] = {}
        self.menu = QtWidgets.QMenu(self)
        self.add = tool("plus", "Add an entry", self._offer, "Add")
        self._layout = column(self, spacing=2)
        self._layout.setContentsMargins(10, 0, 0, 0)

    def starters(self) -> dict[str, Any]:
        """The names that may be added, each with its first value."""
        setup = self.slot.scene.setup
        names = [*setup.characters, *setup.objects]
        return dict.fromkeys([*sorted(setup.words - {*names, *setup.regions}), *names], 30)

    def display(self, value: Any) -> None:
        table = value if isinstance(value, dict) else {}
        kinds = {name: _editor_for(each) for name, each in table.items()}
        for name in [name for name, editor in self.editors.items() if type(editor) is not kinds.get(name)]:
            discard(self._lines.pop(name))
            del self.editors[name]
        for name, kind in kinds.items():
            if name not in self.editors:
                self._add_line(name, kind)
            self.editors[name].refresh()
        self.setVisible(bool(table))

    def _add_line(self, name: str, kind: type[Editor]) -> None:
        slot, line, title = self.slot.inner(name), QtWidgets.QWidget(), ShortLabel("hint")
        title.setText(name)
        title.setToolTip(tip(name))
        self.editors[name], self._lines[name] = kind(slot, replace(self.field, name=name, required=True)), line
        layout = row(title, self.editors[name], tool("close", "Remove", lambda: slot.set(None)), on=line)
        layout.setStretch(0, 1)
        layout.setStretch(1, 2)
        self._layout.addWidget(line)

    def _offer(self) -> None:
        self.menu.clear()
        menu = self.menu
        for count, (name, value) in enumerate(each for each in self.starters().items() if each[0] not in self.editors):
            menu = menu.addMenu("More") if count and count % _MOST_OFFERED == 0 else menu
            menu.addAction(caption(name[:60]), partial(self.slot.inner(name).set, value, None))
        if self.menu.isEmpty():
            self.menu.addAction("Nothing is left to add").setEnabled(False)
        self.menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))


@edits(Kind.LITERALS)
class LiteralsEditor(TableEditor):
    """Starting values for the variables of a character's graph."""

    def starters(self) -> dict[str, Any]:
        part = self.slot.scene.setup.characters.get(self.slot.owner)
        variables = part.compilation.program.variables if part else {}
        firsts = {VariableKind.FLOAT: 0, VariableKind.BOOL: True, VariableKind.VECTOR: [0, 0, 0]}
        return {name: firsts[each.kind] for name, each in variables.items() if each.kind in firsts}


def _editor_for(value: Any) -> type[Editor]:
    return FlagEditor if isinstance(value, bool) else NumbersEditor if isinstance(value, list) else NumberEditor
