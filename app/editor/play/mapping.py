"""The editor of a graph's controls."""

import json
from functools import partial
from typing import Any

from PySide6 import QtCore, QtWidgets

from app.editor.play.proposal import proposed_controls, state_names
from app.editor.session import Session
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import Choice, caption, column, discard, label, push, row, scroller, tip, tool
from graph_core.document import controls
from graph_core.document.document import CONTROLS, Json, value_at, with_value
from graph_core.document.entries import Control, ControlMode
from graph_core.document.fields import fields_of

_HELPS = {field.name: tip(field.help) for field in fields_of(Control)}
_WIDTHS = {"Inputs": 0, "": 24, "Drives": 150, "Value": 80, "Fast": 50, "Mode": 76, " ": 24}
_GROUPS = {
    "Movement": tuple(controls.MOVES),
    "Mouse": (*controls.MOUSE_BUTTONS, controls.POINTER),
    "Gamepad": (*controls.PAD_BUTTONS, *controls.TRIGGERS, *controls.AXES),
    "Named keys": tuple(key for key in controls.KEYS if len(key) > 1),
}


class ControlRow(QtWidgets.QWidget):
    def __init__(self, mapping: "MappingEditor", index: int) -> None:
        super().__init__()
        self._change = partial(mapping.change, index)
        self.inputs, self.value, self.fast, self.target, self.mode = (
            TextLine(),
            TextLine(),
            TextLine(),
            Choice(),
            Choice(),
        )
        self.more, self.remove = tool("plus", "Add an input"), tool("close", "Remove this control")
        self.fault = label(role="warning", wrap=True)
        self.more.clicked.connect(self._offer_inputs)
        self.remove.clicked.connect(lambda: mapping.remove(index))
        self.inputs.entered.connect(self._set_inputs)
        self.value.entered.connect(lambda text: self._change(value=_literal(text)))
        self.fast.entered.connect(lambda text: self._change(fast=_literal(text)))
        self.target.chosen.connect(lambda target: self._change(**{"var": None, "state": None} | dict([target])))
        self.mode.chosen.connect(lambda mode: self._change(mode=None if mode == ControlMode.HOLD else mode))
        for name in ("inputs", "value", "fast", "mode"):
            getattr(self, name).setToolTip(_HELPS[name])
        layout = column(self, spacing=2)
        layout.addLayout(_columns(self.inputs, self.more, self.target, self.value, self.fast, self.mode, self.remove))
        layout.addWidget(self.fault)

    def display(self, raw: Any, targets: list[tuple[str, Any]], faults: list[str], is_trigger: bool) -> None:
        raw = raw if isinstance(raw, dict) else {}
        inputs = [str(name).lower() for name in raw["inputs"]] if isinstance(raw.get("inputs"), list) else []
        first = inputs[0] if inputs else ""
        self.inputs.show_text(", ".join(inputs))
        self.target.offer(targets, ("state", raw["state"]) if "state" in raw else ("var", raw.get("var")))
        self.mode.offer([(mode.value, mode.value) for mode in ControlMode], raw.get("mode", "hold"))
        has_value = "state" not in raw and not is_trigger and first not in ("move_strafe", "move_direction")
        for name, line, used in (("value", self.value, has_value), ("fast", self.fast, first == "move_speed")):
            line.show_text(json.dumps(raw[name]) if name in raw else "")
            line.setPlaceholderText((controls.MOVES.get(first) or ("m" if first == "pointer" else "most")) * used)
            _show(line, used or name in raw)
        _show(self.mode, has_value and first not in (*controls.MOVES, controls.POINTER))
        self.fault.setText("\n".join(faults))
        self.fault.setVisible(bool(faults))

    def _set_inputs(self, text: str) -> None:
        self._change(inputs=list(dict.fromkeys(text.lower().replace(",", " ").split())))

    def _offer_inputs(self) -> None:
        menu = QtWidgets.QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for title, names in _GROUPS.items():
            group = menu.addMenu(title)
            for name in names:
                group.addAction(caption(name), partial(self._set_inputs, f"{self.inputs.text()} {name}"))
        menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))


class MappingEditor(QtWidgets.QWidget):
    """A graph with no controls of its own shows the proposed ones, and the first edit writes them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: list[ControlRow] = []
        self.hint = label(role="hint", wrap=True)
        self.add = push("Add a control", "A new row, for a key, a button or a stick", self._add)
        self.propose = push("Propose", "Replace these with controls made from the graph's names", self._propose)
        page = QtWidgets.QWidget()
        self._list = column(page)
        self._list.addLayout(_columns(*(label(title, "hint") for title in _WIDTHS)))
        self._list.addStretch(1)
        self.scroller = scroller()
        self.scroller.setWidget(page)
        self.scroller.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        foot = row(self.add, self.propose, self.hint)
        foot.setStretch(2, 1)
        layout = column(self, margin=8)
        layout.addWidget(self.scroller, 1)
        layout.addLayout(foot)
        session.changed.connect(self.refresh)

    def showEvent(self, event: Any) -> None:
        self.refresh()

    def change(self, index: int, **fields: Any) -> None:
        listed = self._listed
        for name, value in fields.items():
            listed = with_value(listed, (index, name), value)
        self._write("Change a control", listed)

    def remove(self, index: int) -> None:
        self._write("Remove a control", with_value(self._listed, (index,), None))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        graph, listed = self._session.graph, self._listed[: controls.MOST_CONTROLS]
        while len(self.rows) > len(listed):
            discard(self.rows.pop())
        while len(self.rows) < len(listed):
            self.rows.append(ControlRow(self, len(self.rows)))
            self._list.insertWidget(self._list.count() - 1, self.rows[-1])
        targets, problems = self._targets, [each for each in graph.problems if each.field[:1] == (CONTROLS,)]
        for index, (made, raw) in enumerate(zip(self.rows, listed, strict=True)):
            kind = graph._document.at(("variables", str(value_at(raw, ("var",))), "type"))
            faults = [each.cause for each in problems if each.field[1:2] == (index,)]
            made.display(raw, targets, faults, kind == "trigger")
        is_proposal = graph._document.at((CONTROLS,)) is None
        self.add.setEnabled(bool(targets))
        self.hint.setText(
            "Add a variable or a state machine first."
            if not targets
            else "These are proposed. Any change saves them with the graph."
            if is_proposal
            else "F5 plays. Type a letter or a digit for its key."
        )

    @property
    def _listed(self) -> list[Any]:
        listed = self._session.graph._document.at((CONTROLS,))
        return listed if isinstance(listed, list) else proposed_controls(self._session.graph)

    @property
    def _targets(self) -> list[tuple[str, Any]]:
        graph = self._session.graph
        variables = [(name[:60], ("var", name)) for name in graph._document.section("variables")]
        return variables + [(f"state {name:.60}", ("state", name)) for name in state_names(graph)]

    def _add(self) -> None:
        taken = str([value_at(raw, ("inputs",)) for raw in self._listed])
        key = next((key for key in "qerfzxcvbtgyhujk" if repr(key) not in taken), "k")
        self._write("Add a control", [*self._listed, {"inputs": [key]} | dict([self._targets[0][1]])])
        QtCore.QTimer.singleShot(0, self, lambda: self.scroller.ensureVisible(0, self._list.sizeHint().height()))

    def _propose(self) -> None:
        self._write("Propose controls", proposed_controls(self._session.graph))

    def _write(self, label: str, listed: list[Json]) -> None:
        with self._session.edit(label) as graph:
            graph._set((CONTROLS,), listed)
        self.refresh()  # a refused edit changes nothing, and its line must show that


def _literal(text: str) -> Any:
    """What isn't JSON is kept as typed, and is then pointed out as a problem."""
    try:
        return json.loads(text.lower()) if text.strip() else None
    except (ValueError, RecursionError):
        return text


def _show(widget: QtWidgets.QWidget, shown: bool) -> None:
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    widget.setVisible(shown)


def _columns(*widgets: QtWidgets.QWidget) -> QtWidgets.QHBoxLayout:
    for widget, width in zip(widgets, _WIDTHS.values(), strict=True):
        widget.setFixedWidth(width) if width else widget.setMinimumWidth(120)
    return row(*widgets)
