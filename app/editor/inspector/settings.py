"""Editors for fields that hold one plain setting."""

import json
import re
from typing import Any

from PySide6 import QtWidgets

from app.editor.clips import asset_of
from app.editor.inspector.slot import Editor, edits
from app.editor.list_entries import state_names
from app.editor.variables import variables_seen
from app.editor.widgets.choosing import MOTION_FILES, choose_files
from app.editor.widgets.lines import NumberBox, TextLine
from app.editor.widgets.plain import Choice, caption, row, tip, tool
from graph_core.assets import BUILTIN_ASSETS
from graph_core.document.conversion import is_number
from graph_core.document.document import MANNEQUIN, value_at
from graph_core.document.fields import Kind


@edits(Kind.NUMBER)
class NumberEditor(Editor):
    def build(self) -> None:
        self.box = NumberBox(self.field.unit, self.field.low, self.field.high)
        self.box.setPlaceholderText("" if self.field.required else "not set")
        self.box.edited.connect(self.slot.set)
        self.box.refused.connect(self.slot.session.refused)
        row(self.box, on=self)

    def display(self, value: Any) -> None:
        self.box.show_number(value if is_number(value) else None)


@edits(Kind.NUMBERS)
class NumbersEditor(Editor):
    def build(self) -> None:
        self.boxes = [NumberBox("", self.field.low, self.field.high) for _ in range(self.field.size or 3)]
        for index, box in enumerate(self.boxes):
            is_range = self.field.size == 2 and self.field.unit == "°"
            box.setPlaceholderText(("least", "most")[index] if is_range else "xyzw"[index : index + 1])
            box.edited.connect(lambda number, gesture, index=index: self._set(index, number, gesture))
            box.refused.connect(self.slot.session.refused)
        row(*self.boxes, on=self).setSpacing(2)

    def display(self, value: Any) -> None:
        for index, box in enumerate(self.boxes):
            number = value_at(value, (index,)) if isinstance(value, list) else value
            box.show_number(number if is_number(number) else None)

    def _set(self, index: int, number: float | None, gesture: object) -> None:
        numbers = [box.value or 0 for box in self.boxes]
        numbers[index] = number or 0
        self.slot.set(numbers, gesture)


@edits(Kind.FLAG)
class FlagEditor(Editor):
    def build(self) -> None:
        self.box = QtWidgets.QCheckBox()
        self.box.clicked.connect(lambda: self.slot.set(self.box.isChecked()))
        row(self.box, None, on=self)

    def display(self, value: Any) -> None:
        self.box.setChecked(value is True or (is_number(value) and value != 0))


@edits(Kind.TEXT)
class TextEditor(Editor):
    def build(self) -> None:
        self.line = TextLine()
        self.line.is_long = self.field.name == "expr"
        self.line.entered.connect(self._enter)
        self.parts = row(self.line, on=self)

    def display(self, value: Any) -> None:
        self.line.show_text(value if isinstance(value, str) else "")
        columns = [found[1] for each in self.slot.problems if (found := re.match(r"column (\d+):", each.cause))]
        self.line.mark(int(columns[0]) - 1 if columns else None)

    def _enter(self, text: str) -> None:
        self.slot.set(text or None)


@edits(Kind.FILE)
class FileEditor(TextEditor):
    def build(self) -> None:
        super().build()
        self.line.is_long = True
        self.browse = tool("folder-open-outline", "Link another file", self._browse)
        self.parts.addWidget(self.browse)

    def display(self, value: Any) -> None:
        super().display(value)
        self.line.setToolTip(tip(self.line.text()))
        if not self.line.hasFocus():
            self.line.end(False)  # a path's end says more than its start

    def _browse(self) -> None:
        document = self.slot.session.document
        kinds = MOTION_FILES if self.slot.subject == "asset" else ""
        for path in choose_files(self, "Link a file", document.folder, kinds):
            self.slot.set(document.relative(path))


class JsonEditor(TextEditor):
    """For what has no editor of its own: the text as the file has it."""

    def display(self, value: Any) -> None:
        text = "" if value is None else json.dumps(value, ensure_ascii=False)
        self.line.is_long = True
        self.line.setReadOnly(len(text) > self.line.maxLength())
        self.line.show_text(text)

    def _enter(self, text: str) -> None:
        try:
            value = json.loads(text or "null")
        except (ValueError, RecursionError) as error:
            self.slot.session.refused.emit(f"that is not JSON: {error}")
        else:
            self.slot.set(value)


@edits(Kind.CHOICE)
class ChoiceEditor(Editor):
    unset = "auto"  # what leaving the field out is called, where that has a meaning of its own

    def build(self) -> None:
        self.choice = Choice()
        self.choice.chosen.connect(self._choose)
        row(self.choice, on=self)

    def names(self) -> list[str]:
        return list(self.field.choices)

    def display(self, value: Any) -> None:
        optional = not self.field.required and self.field.default is None
        options: list[tuple[str, Any]] = [(self.unset, None)] if optional else []
        self.choice.offer(options + [(name, name) for name in self.names()], value)

    def _choose(self, value: Any) -> None:
        if value != self.slot.value or self.slot.fellows:
            self.slot.set(value)


@edits(Kind.ASSET)
class AssetEditor(ChoiceEditor):
    unset = "none"

    def names(self) -> list[str]:
        props = [name for name in BUILTIN_ASSETS if name != MANNEQUIN and not self.field.required]
        return [*self.slot.session.document.section("assets"), *props]


@edits(Kind.CLIP)
class ClipEditor(ChoiceEditor):
    unset = "the first"

    def names(self) -> list[str]:
        asset = asset_of(self.slot.session.document, value_at(self.slot.siblings, ("asset",)))
        return list(asset.clips) if asset else []


@edits(Kind.VARIABLE)
class VariableEditor(ChoiceEditor):
    unset = "none"

    def names(self) -> list[str]:
        return list(variables_seen(self.slot.session.document, self.slot.scope))


@edits(Kind.STATE)
class StateEditor(ChoiceEditor):
    unset = "none"

    def names(self) -> list[str]:
        return [*state_names(self.slot.entry), *self.field.choices, *["*"] * (self.field.name == "from")]


@edits(Kind.CHOICES)
class ChoicesEditor(Editor):
    def build(self) -> None:
        self.boxes = {choice: QtWidgets.QCheckBox(caption(choice)) for choice in self.field.choices}
        grid = QtWidgets.QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 2)
        grid.setSpacing(2)
        for index, box in enumerate(self.boxes.values()):
            box.clicked.connect(lambda: self.slot.set([name for name, box in self.boxes.items() if box.isChecked()]))
            grid.addWidget(box, *divmod(index, 3))

    def display(self, value: Any) -> None:
        for choice, box in self.boxes.items():
            box.setChecked(isinstance(value, list) and choice in value)
