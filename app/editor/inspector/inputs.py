"""Editors for inputs: a pose's wire, and a value's literal, variable, expression or wire."""

from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor.canvas.inline import typed_source
from app.editor.inspector.settings import FlagEditor, NumberEditor, NumbersEditor, TextEditor
from app.editor.inspector.slot import Editor, edits
from app.editor.live import storage_of
from app.editor.offers import Offer, pose_offers, take
from app.editor.points import is_point, starting_point
from app.editor.variables import declare, type_of, variables_seen
from app.editor.widgets.plain import Choice, column, row, tip
from graph_core.document.conversion import is_number
from graph_core.document.document import split_address, value_at
from graph_core.document.entries import VariableType
from graph_core.document.fields import Kind, Signal
from graph_core.document.promotion import variable_for
from graph_core.errors import KinetreeError

_Editor = TypeVar("_Editor", bound=Editor)
_ROOMY = 7  # letters; typing more into a number's box gives it the drop-down's room
_ZEROS: dict[Signal, Any] = {Signal.FLOAT: 0, Signal.BOOL: False, Signal.VECTOR: [0, 0, 0]}
_SHAPE_NAMES = {Signal.FLOAT: "Number", Signal.BOOL: "Flag", Signal.VECTOR: "Vector"}


def _shape_of(value: Any, otherwise: Signal | None) -> Signal:
    if isinstance(value, bool | list) or is_number(value):
        return Signal.BOOL if isinstance(value, bool) else Signal.VECTOR if isinstance(value, list) else Signal.FLOAT
    return otherwise if otherwise in _ZEROS else Signal.FLOAT


class _PoseChoice(Choice):
    """A graph has many nodes and a node many poses, so each is filled only as it opens."""

    opening = QtCore.Signal()

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()


@edits(Kind.POSE)
class PoseEditor(Editor):
    """Chooses a node of this graph, or a clip that then becomes one."""

    def build(self) -> None:
        self.choice = _PoseChoice()
        self.choice.opening.connect(self._fill)
        self.choice.chosen.connect(self._choose)
        row(self.choice, on=self)

    def display(self, value: Any) -> None:
        self._node = value_at(value, ("node",))
        self.choice.offer([("not wired" if self._node is None else f"← {self._node}", self._node)], self._node)

    def _fill(self) -> None:
        slot = self.slot
        every = pose_offers(slot.session.document, slot.scope, slot.owner if slot.subject == "node" else "")
        options = [(each.title, each if each.type else each.name) for each in every]
        self.choice.offer([("not wired", None), *options], self._node)

    def _choose(self, choice: Offer | str | None) -> None:
        slot = self.slot
        if choice != self._node:
            with slot.session.edit(f"Wire {slot.owner}"):
                node = split_address(take(slot.session, choice, slot.scope))[1] if isinstance(choice, Offer) else choice
                slot.set(None if node is None else {"node": node})


class ExpressionEditor(TextEditor):
    def display(self, value: Any) -> None:
        super().display(value_at(value, ("expr",)))
        self.line.setToolTip(tip(self.line.text()))

    def _enter(self, text: str) -> None:
        self.slot.set({"expr": text} if text else None)


class _Shaped(Editor):
    """A drop-down, and beside or under it the editor that suits what the field now holds."""

    def build(self) -> None:
        self.choice = Choice()
        self.choice.chosen.connect(self._choose)
        self._made: list[Editor] = []
        self._beside, self._under = row(), column(self, spacing=2)
        self._beside.addWidget(self.choice, 1)
        self._under.addLayout(self._beside)

    # Each is made when it is first needed. Most never are, and they would be half the cost of a page.
    @cached_property
    def number(self) -> NumberEditor:
        return self._make(NumberEditor, self._beside)

    @cached_property
    def flag(self) -> FlagEditor:
        return self._make(FlagEditor, self._beside)

    @cached_property
    def vector(self) -> NumbersEditor:
        return self._make(NumbersEditor, self._under)

    @cached_property
    def expression(self) -> ExpressionEditor:
        editor = self._make(ExpressionEditor, self.below or self._under)
        editor.line.is_long = True
        editor.line.setPlaceholderText("speed > 0.1 and not hurt")
        return editor

    def _make(self, kind: type[_Editor], place: QtWidgets.QBoxLayout) -> _Editor:
        editor = kind(self.slot, self.field)
        place.insertWidget(0, editor, 1) if place is self._beside else place.addWidget(editor)
        editor.hide()
        self._made.append(editor)
        return editor

    def _literal(self, shape: Signal) -> Editor:
        return self.flag if shape is Signal.BOOL else self.vector if shape is Signal.VECTOR else self.number

    def _display_in(self, shown: Editor | None, value: Any) -> None:
        for editor in self._made:
            editor.setVisible(editor is shown)
        if shown:
            shown.display(value)

    def _choose(self, choice: Any) -> None:
        raise NotImplementedError


@edits(Kind.LITERAL)
class LiteralEditor(_Shaped):
    """Its shape is that of the variable which it belongs to, or else the user's to choose."""

    def display(self, value: Any) -> None:
        variable = type_of(self.slot.entry) if self.slot.subject == "variable" else None
        shape = variable.signal if variable else _shape_of(value, None)
        self.choice.setVisible(variable is None)
        self.choice.offer([(name, each) for each, name in _SHAPE_NAMES.items()], shape)
        self.number.box.setPlaceholderText("none")
        self._display_in(self._literal(shape), value)

    def _choose(self, shape: Signal) -> None:
        if self.slot.value is None or shape != _shape_of(self.slot.value, None):
            self.slot.set(_ZEROS[shape])


@edits(Kind.VALUE)
class ValueEditor(_Shaped):
    """Its options are (source, detail) pairs, such as ("var", "speed")."""

    def build(self) -> None:
        super().build()
        self.choice.setToolTip(tip("Where this value comes from"))
        self.choice.view().setTextElideMode(Qt.TextElideMode.ElideRight)

    @cached_property
    def number(self) -> NumberEditor:
        editor = self._make(NumberEditor, self._beside)
        editor.box.takes_words = self._take_words
        editor.box.textEdited.connect(lambda text: self.choice.setVisible(len(text) < _ROOMY))
        editor.box.stopped.connect(self.choice.show)
        return editor

    def _take_words(self, text: str) -> bool:
        """A variable's name or an expression, typed over a number. A lone word that names nothing is a slip."""
        session = self.slot.session
        try:
            source = typed_source(text, variables_seen(session.document, self.slot.scope))
        except KinetreeError as error:
            session.refused.emit(str(error))
            return True
        if not isinstance(source, dict) or source.get("expr", "").isidentifier():
            return False
        had_focus = self.number.box.hasFocus()
        self.choice.show()
        self.slot.set(source)
        if had_focus:
            (self.expression.line if "expr" in source else self.choice).setFocus()
            self.expression.line.is_done = True
        return True

    def display(self, value: Any) -> None:
        signal = self.field.signal or Signal.ANY
        shapes = list(_ZEROS) if signal is Signal.ANY else [signal]
        variables = variables_seen(self.slot.session.document, self.slot.scope)
        may_be_unset = self.field.default is None and not self.field.required
        options: dict[tuple[str, Any], str] = {("unset", None): "Not set"} if may_be_unset else {}
        options |= {("literal", shape): _SHAPE_NAMES[shape] for shape in shapes}
        options |= {("var", name): name for name, type in variables.items() if type and type.signal.feeds(signal)}
        options |= {("new", None): "New variable", ("expr", None): "Expression"}

        shown: Editor | None = None
        self._current: tuple[str, Any]
        if value is None and may_be_unset:
            self._current = "unset", None
        elif isinstance(value, dict) and "var" in value:
            self._current = "var", str(value["var"])
            options.setdefault(self._current, f"{value['var']} (?)")
        elif isinstance(value, dict) and "node" in value:
            self._current = "node", None
            options[self._current] = f"← {value['node']}"
        elif isinstance(value, dict) and "expr" in value:
            self._current, shown = ("expr", None), self.expression
        else:
            shape = _shape_of(value, signal) if signal is Signal.ANY else signal
            self._current, shown = ("literal", shape), self._literal(shape)
        self.choice.offer([(text, key) for key, text in options.items()], self._current)
        self._display_in(shown, value)

    def _choose(self, choice: tuple[str, Any]) -> None:
        source, detail = choice
        if choice == self._current:
            return
        if source == "unset":
            self.slot.set(None)
        elif source == "literal" and self.field.signal is Signal.VECTOR and self.field.default is None:
            self.slot.set(self._present_vector())
        elif source == "literal":
            self.slot.set(None if self.field.default is not None and detail is self.field.signal else _ZEROS[detail])
        elif source == "var":
            self.slot.set({"var": detail})
        elif source == "expr":
            was = self._current[1] if self._current[0] == "var" else f"{self.number.box.value or 0:g}"
            if self.field.signal is Signal.VECTOR and self._current[0] != "var":
                was = "[{:g}, {:g}, {:g}]".format(*self._present_vector())
            self.slot.set({"expr": was})
            self.expression.line.start_typing()
        elif source == "new":
            self._bind_new_variable()

    def _present_vector(self) -> list[float]:
        """What to start from, so that a change of source moves nothing."""
        slot = self.slot
        value = self.field.default if slot.value is None else slot.value
        if slot.session.posed and (name := storage_of(slot.session, slot.scope, value)):
            with suppress(KinetreeError):
                value = np.round(slot.session.posed.get(name), 3).tolist()
        return value if is_point(value) else starting_point(slot.session, slot.entry, self.field)

    def _bind_new_variable(self) -> None:
        """One that starts at the input's present value and covers its range, so that nothing moves."""
        field, session = self.field, self.slot.session
        value = field.default if self.slot.value is None else self.slot.value
        value = self._present_vector() if field.signal is Signal.VECTOR else value
        name, fields = variable_for(field, value, self.slot.siblings)
        with session.edit("Bind a new variable"):
            self.slot.set({"var": declare(session, VariableType(fields.pop("type")), name, **fields)})
