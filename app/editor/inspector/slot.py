"""One field of one entry, as the thing that an editor reads and writes; and the registry of editors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from PySide6 import QtWidgets

from app.editor.points import keep_points_fitting
from app.editor.session import Session
from app.editor.variables import retype
from graph_core.document.document import split_address, value_at
from graph_core.document.entries import VariableType
from graph_core.document.fields import Field, Kind
from graph_core.document.problems import FieldPath, Problem, Subject, field_label
from graph_core.errors import KinetreeError


@dataclass(frozen=True)
class Slot:
    session: Session
    subject: Subject
    owner: str  # a node's address, or a variable's or an asset's name
    path: FieldPath = ()  # empty for the whole entry
    # The list that this lies in, with its default: the entries that are on show while the file has none.
    default_list: tuple[FieldPath, Any] | None = None
    fellows: tuple["Slot", ...] = ()  # the same field of the others that are selected, which is set along with this

    def inner(self, *steps: str | int) -> "Slot":
        return replace(self, path=(*self.path, *steps), fellows=tuple(each.inner(*steps) for each in self.fellows))

    def is_mixed(self, default: Any) -> bool:
        values = (default if (value := each.value) is None else value for each in (self, *self.fellows))
        first = next(values)
        return any(value != first for value in values)

    @property
    def scope(self) -> str:
        return split_address(self.owner)[0] if self.session.scope and self.subject != "asset" else ""

    @property
    def problems(self) -> list[Problem]:
        return [each for each in self.session.problems_of(self.subject, self.owner) if each.field == self.path]

    @property
    def entry(self) -> Any:
        """The owner's raw JSON, or None once it is gone."""
        document = self.session.document
        try:
            return document.at(document.entry_path(f"{self.subject}s", self.owner))
        except KinetreeError:
            return None

    @property
    def value(self) -> Any:
        if unwritten := self._unwritten_list:
            return value_at(unwritten[1], self.path[len(unwritten[0]) :])
        return value_at(self.entry, self.path)

    @property
    def _unwritten_list(self) -> tuple[FieldPath, Any] | None:
        return self.default_list if self.default_list and value_at(self.entry, self.default_list[0]) is None else None

    @property
    def siblings(self) -> Any:
        """The record that this field is in."""
        return value_at(self.entry, self.path[:-1])

    def set(self, value: Any, gesture: object = None) -> None:
        """None resets the field, or removes the entry of a list."""
        others = f" and {len(self.fellows)} more" * bool(self.fellows)
        with self.session.edit(f"Change {field_label(self.path)} of {self.owner}{others}", gesture) as graph:
            name = str(self.path[0])
            if self.subject == "node":
                if unwritten := self._unwritten_list:
                    graph.set_field(self.owner, *unwritten)
                for each in (self, *self.fellows):
                    before = each.entry
                    graph.set_field(each.owner, each.path, value)
                    keep_points_fitting(self.session, each.owner, before, each.entry)
            elif self.subject == "asset":
                is_path = name == "file" and value
                graph.set_asset(self.owner, **{name: self.session.document.locate(value) if is_path else value})
            elif name == "type" and value != self.value:
                retype(self.session, self.owner, VariableType(value))
            else:
                graph.set_variable(self.owner, **{name: value})


class Editor(QtWidgets.QWidget):
    """Edits one kind of field. It is built once, and `display` then changes it in place, so it keeps the focus."""

    wide = False  # needs the panel's whole width, under its label
    add: QtWidgets.QToolButton | None = None  # stands beside the label
    below: QtWidgets.QBoxLayout | None = None  # the panel's whole width under it, where its row has that to lend

    def __init__(self, slot: Slot, field: Field) -> None:
        super().__init__()
        self.slot, self.field = slot, field
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def display(self, value: Any) -> None:
        """`value` is raw JSON, or the field's default. It may be of any type."""
        raise NotImplementedError

    def refresh(self) -> None:
        value = self.slot.value
        self.display(self.field.default if value is None else value)


EDITORS: dict[Kind, type[Editor]] = {}

_Editor = TypeVar("_Editor", bound=type[Editor])


def edits(kind: Kind) -> Callable[[_Editor], _Editor]:
    def register(editor: _Editor) -> _Editor:
        EDITORS[kind] = editor
        return editor

    return register
