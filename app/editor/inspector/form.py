"""A record's fields as rows of editors. A list's entries are forms in their turn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6 import QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor.inspector import inputs, joints, mask  # noqa: F401 (importing them registers their editors)
from app.editor.inspector.settings import JsonEditor
from app.editor.inspector.slot import EDITORS, Editor, Slot, edits
from app.editor.list_entries import new_entry
from app.editor.variables import promote_field
from app.editor.widgets.area import area_around
from app.editor.widgets.plain import ShortLabel, column, discard, frame, label, row, set_role, tip, tool
from graph_core.document.document import value_at
from graph_core.document.fields import Field, Kind
from graph_core.document.problems import Problem, field_label
from graph_core.document.promotion import SETTINGS, promotable

_LABEL_WIDTHS = 76, 100  # pixels; a form's longest name widens its labels
_ONE_LINE_KINDS = {Kind.NUMBER, Kind.NUMBERS, Kind.TEXT, Kind.POSE}
_ENTRIES_AT_ONCE = 40


def field_help(field: Field) -> str:
    bounds = {"at least": field.low, "at most": field.high}
    facts = [f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None]
    facts += [f"in {field.unit}"] * bool(field.unit) + [f"default {field.default}"] * (field.default not in (None, []))
    return "\n".join(filter(None, [field.name, field.help, ", ".join(facts)]))


class Faults(QtWidgets.QLabel):
    """Problems, in their colour. It takes no room while there are none."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText, minimumWidth=1)
        self.hide()

    def show_problems(self, problems: Sequence[Problem], depth: int = 0) -> None:
        """The first `depth` steps of each one's field go without saying."""
        lines = [": ".join(filter(None, [field_label(each.field[depth:]), each.cause])) for each in problems[:5]]
        self.setText("\n".join(lines))
        set_role(self, "error" if any(each.severity == "error" for each in problems) else "warning")
        self.setVisible(bool(problems))


class Row(QtWidgets.QWidget):
    def __init__(
        self, slot: Slot, field: Field, editor: type[Editor] | None = None, width: int = _LABEL_WIDTHS[0]
    ) -> None:
        super().__init__()
        self.editor = (editor or EDITORS.get(field.kind, JsonEditor))(slot, field)
        self.faults = Faults()
        name = ShortLabel()
        name.setText(field.name.replace("_", " "))
        name.setFixedSize(width, 24)
        name.setSizePolicy(QtWidgets.QSizePolicy.Policy.Fixed, QtWidgets.QSizePolicy.Policy.Fixed)
        self.reset = tool("restore", "Unwire" if field.kind is Kind.POSE else "Reset", lambda: slot.set(None))
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.setToolTip(tip(field_help(field)))

        layout, top = column(self, spacing=2), row()
        layout.addLayout(top)
        top.addWidget(name, 0, Qt.AlignmentFlag.AlignTop)
        if self.editor.add:
            top.addWidget(self.editor.add)
        if self.editor.wide:
            top.addStretch()
            layout.addWidget(self.editor)
        else:
            top.addWidget(self.editor, 1)
        self.followed = ShortLabel()  # the constant that a setting follows
        top.addWidget(self.followed, 1)
        self.followed.hide()
        self.mixed = None
        if slot.fellows:
            self.mixed = tool("not-equal-variant", "They differ. Give all this value", lambda: slot.set(slot.value))
            top.addWidget(self.mixed, 0, Qt.AlignmentFlag.AlignTop)
        top.addWidget(self.reset, 0, Qt.AlignmentFlag.AlignTop)
        self.editor.below = row()
        layout.addLayout(self.editor.below)
        layout.addWidget(self.faults)

    def refresh(self) -> None:
        field, value = self.editor.field, self.editor.slot.value
        self.editor.refresh()
        if self.mixed:
            self.mixed.setVisible(self.editor.slot.is_mixed(field.default))
        if field.kind in SETTINGS:
            constant = value_at(value, ("var",))
            self.followed.setText(f"← {constant}")
            self.followed.setVisible(constant is not None)
            self.editor.setVisible(constant is None)
        self.reset.setVisible(value not in (None, field.default) and (not field.required or field.kind is Kind.POSE))

    def contextMenuEvent(self, event: QtGui.QContextMenuEvent) -> None:
        slot = self.editor.slot
        if slot.subject != "node" or slot.fellows or slot.path not in promotable(slot.session.document, slot.owner):
            return event.ignore()
        menu = QtWidgets.QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Promote to a variable", lambda: promote_field(slot.session, slot.owner, slot.path))
        menu.popup(event.globalPos())


class Form(QtWidgets.QWidget):
    """Keys that no field declares get rows too, so that they can be mended or removed."""

    def __init__(
        self,
        slot: Slot,
        fields: Sequence[Field],
        hidden: Sequence[str] = (),
        editors: Mapping[str, type[Editor]] | None = None,
    ) -> None:
        """`editors` are by field name, for those that their kind's doesn't suit."""
        super().__init__()
        self.slot, self._editors = slot, editors or {}
        self._known = {*hidden, *(field.name for field in fields)}
        self._layout = column(self, spacing=3)
        self.faults = Faults()
        self._layout.addWidget(self.faults)
        self.rows: dict[str, Row] = {}
        widths = (self.fontMetrics().horizontalAdvance(field.name.replace("_", " ")) + 2 for field in fields)
        self._label_width = min(max([_LABEL_WIDTHS[0], *widths]), _LABEL_WIDTHS[1])
        for field in fields:
            self._add(field)

    def refresh(self) -> None:
        raw = self.slot.value
        strays = [key for key in raw if key not in self._known] if isinstance(raw, dict) else []
        for key in self.rows.keys() - self._known - set(strays):
            discard(self.rows.pop(key))
        for key in strays[:_ENTRIES_AT_ONCE]:
            if key not in self.rows:
                self._add(Field(key, Kind.GRAPH, required=False, default=None, help="Kept as the file has it"))
        for each in self.rows.values():
            each.refresh()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        """Each under its row, or at the top where it has none."""
        for name, each in self.rows.items():
            each.faults.show_problems([problem for problem in problems if problem.field[:1] == (name,)], 1)
        shown = {name for name, each in self.rows.items() if not each.isHidden()}
        self.faults.show_problems([each for each in problems if not each.field or each.field[0] not in shown])

    def _add(self, field: Field) -> None:
        self.rows[field.name] = Row(
            self.slot.inner(field.name), field, self._editors.get(field.name), self._label_width
        )
        self._layout.addWidget(self.rows[field.name])


class ListEntry(QtWidgets.QFrame):
    """A short entry takes one line, and a longer one a form."""

    def __init__(self, owner: "ListEditor", index: int, editors: Mapping[str, type[Editor]] | None = None) -> None:
        """With `editors`, which are as a form's, it is always a form."""
        super().__init__()
        slot, items = owner.slot.inner(index), owner.field.items
        if owner.field.default:
            slot = replace(slot, default_list=(owner.slot.path, owner.field.default))
        self.up = tool("chevron-up", "Move up", lambda: owner.swap(index, index - 1))
        self.down = tool("chevron-down", "Move down", lambda: owner.swap(index, index + 1))
        self.remove = tool("close", "Remove", lambda: slot.set(None))
        self._owner, self._index = owner, index
        has_order = all(item.name != "at" for item in items)  # entries with a place are sorted by that
        buttons = row(*(self.up, self.down) * has_order, self.remove)
        buttons.setSpacing(0)
        self.parts: Sequence[Editor | Form]
        if editors is None and len(items) <= 3 and all(item.kind in _ONE_LINE_KINDS for item in items):
            self.parts = [EDITORS[item.kind](slot.inner(item.name), item) for item in items]
            line = row(on=self)
            line.setContentsMargins(8, 0, 0, 0)
            for item, part in zip(items, self.parts, strict=True):
                part.setToolTip(tip(field_help(item)))
                if item.kind is Kind.NUMBER and not item.unit:
                    line.addWidget(label(item.name, "hint"))
                line.addWidget(part, 2 if item.kind is Kind.POSE else max(item.size, 1))
            line.addLayout(buttons)
        else:
            self.parts = [Form(slot, items, editors=editors)]
            card = frame("card")
            row(card, on=self)
            layout, head = column(card, margin=4, spacing=0), row(label(f"{index + 1}", "hint"), None)
            head.addLayout(buttons)
            layout.addLayout(head)
            layout.addWidget(self.parts[0])

    def refresh(self) -> None:
        self.up.setEnabled(self._index > 0)
        self.down.setEnabled(self._index < len(self._owner.values) - 1)
        for part in self.parts:
            part.refresh()


@edits(Kind.LIST)
class ListEditor(Editor):
    wide = True

    def build(self) -> None:
        self.entries: list[ListEntry] = []
        self.values: list[Any] = []
        self._limit = _ENTRIES_AT_ONCE
        self.add = tool("plus", "Add an entry", self._append, "Add")
        self.add.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._more = tool("dots-horizontal", "Show more entries", self._show_more, "More")
        self._layout = column(self, spacing=2)
        self._layout.addWidget(self._more)

    def display(self, value: Any) -> None:
        self.values = value if isinstance(value, list) else []
        count = min(len(self.values), self._limit)
        while len(self.entries) > count:
            discard(self.entries.pop())
        while len(self.entries) < count:
            self.entries.append(self.make_entry(len(self.entries)))
            self._layout.insertWidget(self._layout.count() - 1, self.entries[-1])
        for entry in self.entries:
            entry.refresh()
        self._more.setVisible(count < len(self.values))
        self.setVisible(count > 0)

    def make_entry(self, index: int) -> ListEntry:
        return ListEntry(self, index)

    def new_value(self) -> dict[str, Any]:
        return new_entry(self.slot.session.document, self.slot.owner, self.field, self.values)

    def swap(self, index: int, other: int) -> None:
        values = list(self.values)
        values[index], values[other] = values[other], values[index]
        self.slot.set(values)

    def _append(self) -> None:
        self._limit += 1
        count = len(self.values)
        self.slot.set([*self.values, self.new_value()])
        if count < len(self.entries) and (area := area_around(self)):
            area.start_in(self.entries[count])

    def _show_more(self) -> None:
        self._limit += _ENTRIES_AT_ONCE
        self.refresh()
