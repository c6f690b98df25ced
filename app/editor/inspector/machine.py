"""The pages of a state machine, of one of its states and of one of its transitions."""

from dataclasses import replace
from typing import Any

from PySide6 import QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.chart import edits
from app.editor.chart.reading import condition_of, ends_of, entries, read_chart
from app.editor.inspector.form import Form, ListEditor, Row
from app.editor.inspector.settings import VariableEditor
from app.editor.inspector.slot import Slot
from app.editor.inspector.views import NodeView, views
from app.editor.nesting import Part
from app.editor.playback import Playback
from app.editor.variables import variables_seen
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import Choice, ShortLabel, column, label, push, row, tip, tool
from graph_core.document.document import node_values, value_at

_VERBS = {"set": "is set to", "go_to": "glides to"}
_MOST_LINES = 60  # a longer list scrolls by itself, within the page that scrolls


@views("state_machine")
class MachineView(NodeView):
    """Its states and transitions are listed here, and edited inside it."""

    covers = ("states", "transitions")

    def build(self) -> None:
        self.enter = push("Go inside", "Or double-click the node", lambda: self.session.enter(self.slot.owner))
        self.lists = {field: QtWidgets.QListWidget() for field in self.covers}
        self.headings = {field: label(role="heading") for field in self.covers}
        layout = column(self)
        layout.addWidget(self.enter)
        for field, listing in self.lists.items():
            listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            listing.itemClicked.connect(lambda item, field=field: self._pick((field, self.lists[field].row(item))))
            layout.addWidget(self.headings[field])
            layout.addWidget(listing)

    def refresh(self) -> None:
        raw = self.slot.entry
        boxes, arrows = read_chart(raw, self.session.problems_of("node", self.slot.owner))
        lines = {
            "states": [
                (f"{box.title}  ← {box.pose}" if box.pose != box.title else box.title, box.severity)
                for box in boxes.values()
                if box.part
            ],
            "transitions": [
                (f"{ends_of(transition)}   {condition_of(transition)}", arrow.severity)
                for transition, arrow in zip(entries(raw, "transitions"), arrows, strict=True)
            ],
        }
        self.enter.setVisible(self.session.machine != self.slot.owner)
        for field, listing in self.lists.items():
            self.headings[field].setText(f"{field.capitalize()}: {len(lines[field]) or 'none'}")
            listing.clear()
            for text, severity in lines[field]:
                item = QtWidgets.QListWidgetItem(text[:200], listing)
                item.setForeground(QtGui.QColor(theme.SEVERITY_COLORS.get(severity, theme.TEXT)))
            listing.setFixedHeight(max(listing.sizeHintForRow(0), 0) * min(listing.count(), _MOST_LINES) + 2)

    def _pick(self, part: Part) -> None:
        session, address = self.session, self.slot.owner
        if session.machine != address:
            session.enter(address)
        session.select_parts([part])


class ActionEntry(QtWidgets.QFrame):
    """An order to a variable, read as a sentence."""

    def __init__(self, owner: ListEditor, index: int) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.slot, fields = owner.slot.inner(index), {item.name: item for item in owner.field.items}
        self.variable = VariableEditor(self.slot.inner("var"), fields["var"])
        self.verb = Choice()
        self.verb.chosen.connect(self._choose)
        self.remove = tool("close", "Remove", lambda: self.slot.set(None))
        self.rows = {name: Row(self.slot.inner(name), replace(fields[name], required=True)) for name in _VERBS}
        self.rows["rate"] = Row(self.slot.inner("rate"), fields["rate"])
        top = row(self.variable, self.verb, self.remove)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        layout = column(self, margin=4, spacing=2)
        layout.addLayout(top)
        for each in self.rows.values():
            layout.addWidget(each)

    def refresh(self) -> None:
        verb = "set" if self.slot.inner("go_to").value is None else "go_to"
        self.variable.refresh()
        self.verb.offer([(words, name) for name, words in _VERBS.items()], verb)
        for name, each in self.rows.items():
            each.refresh()
            each.setVisible(name == verb or (name, verb) == ("rate", "go_to") or each.editor.slot.value is not None)

    def _choose(self, verb: str) -> None:
        values = [value for name in (verb, *_VERBS) if (value := self.slot.inner(name).value) is not None]
        rate = {"rate": rate} if verb == "go_to" and (rate := self.slot.inner("rate").value) else {}
        self.slot.set({"var": self.slot.inner("var").value, verb: (*values, 0)[0], **rate})


class ActionsEditor(ListEditor):
    def make_entry(self, index: int) -> Any:
        return ActionEntry(self, index)

    def new_value(self) -> dict[str, Any]:
        """For the first variable that has no order here yet, and a glide if the last order is one."""
        ordered = [value_at(each, ("var",)) for each in self.values]
        free = [name for name in variables_seen(self.slot.session.document, self.slot.scope) if name not in ordered]
        glides = bool(self.values) and value_at(self.values[-1], ("go_to",)) is not None
        return super().new_value() | ({"var": free[0]} if free else {}) | {"go_to" if glides else "set": 0}


class PartPage(QtWidgets.QWidget):
    """Its slot's path is the part."""

    hidden: tuple[str, ...] = ()

    def __init__(self, slot: Slot, playback: Playback) -> None:
        super().__init__()
        self.slot, self.session, self.playback, self.index = slot, slot.session, playback, int(slot.path[1])
        items = next(field.items for path, field, _ in node_values(slot.entry) if path == slot.path[:1])
        fields = [item for item in items if item.name not in self.hidden]
        self.form = Form(slot, fields, self.hidden, dict.fromkeys(("on_enter", "on_leave"), ActionsEditor))
        self.remove = tool("delete-outline", "Delete", lambda: edits.remove_parts(self.session, self.session.parts))
        layout = column(self, margin=8, spacing=6)
        self.build(layout)
        layout.addWidget(self.form)
        layout.addStretch()

    def build(self, layout: QtWidgets.QVBoxLayout) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        own = [each for each in self.session.problems_of("node", self.slot.owner) if each.field[:2] == self.slot.path]
        self.form.refresh()
        self.form.show_problems([replace(problem, field=problem.field[2:]) for problem in own])
        for widget in (self.form, self.remove):
            widget.setEnabled(self.session.linked is None)


class StatePage(PartPage):
    hidden = ("name",)

    def build(self, layout: QtWidgets.QVBoxLayout) -> None:
        self.title = TextLine("name")
        self.title.setToolTip(tip("The state's name (F2)"))
        self.title.entered.connect(self._rename)
        self.play = push("Play", "Travel here by the fewest transitions", self._play)
        self.start = push("Make it the start", "A machine starts in its first state", self._make_start)
        layout.addLayout(row(self.title, label("State", "hint"), self.remove))
        layout.addLayout(row(self.play, self.start))

    def refresh(self) -> None:
        super().refresh()
        self.title.show_text(str(self.slot.inner("name").value or ""))
        self.title.setReadOnly(self.session.linked is not None)
        self.start.setEnabled(self.index > 0 and self.session.linked is None)
        self.start.setText("Make it the start" if self.index else "It is the start")

    def _play(self) -> None:
        self.playback.play_state(self.slot.owner, str(self.slot.inner("name").value))

    def _make_start(self) -> None:
        edits.make_start(self.session, self.index)

    def _rename(self, new_name: str) -> None:
        name = self.slot.inner("name").value
        names = [value_at(state, ("name",)) for state in entries(self.slot.entry, "states")]
        if not isinstance(name, str) or names.index(name) != self.index:
            self.slot.inner("name").set(new_name)  # nothing refers to it
            return
        with self.session.edit(f"Rename {name}") as graph:
            graph.rename_state(self.slot.owner, name, new_name)


class TransitionPage(PartPage):
    def build(self, layout: QtWidgets.QVBoxLayout) -> None:
        self.ends, self.priority = ShortLabel("heading"), label(role="hint")
        self.priority.setToolTip(tip("Of the transitions that could be taken in a state, the first is"))
        self.up = tool("chevron-up", "Try it sooner", lambda: edits.shift_priority(self.session, self.index, -1))
        self.down = tool("chevron-down", "Try it later", lambda: edits.shift_priority(self.session, self.index, 1))
        self.advice = label("With no condition, only play takes it.", "hint", wrap=True)
        head = row(self.ends, label("Transition", "hint"), self.remove)
        head.setStretch(0, 1)
        layout.addLayout(head)
        layout.addLayout(row(self.priority, self.up, self.down, None))
        layout.addWidget(self.advice)

    def refresh(self) -> None:
        super().refresh()
        rivals, editable = edits.rivals(self.session, self.index), self.session.linked is None
        self.ends.setText(ends_of(self.slot.value))
        self.priority.setText(f"Priority {rivals.index(self.index) + 1} of {len(rivals)}")
        self.up.setEnabled(editable and rivals[0] != self.index)
        self.down.setEnabled(editable and rivals[-1] != self.index)
        self.advice.setVisible(not condition_of(self.slot.value))


PART_PAGES: dict[str, type[PartPage]] = {"states": StatePage, "transitions": TransitionPage}
