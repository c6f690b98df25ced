"""Editors for what only an object has: its type, its parent, its joint and its grasp sites."""

from functools import partial
from typing import Any

from PySide6 import QtWidgets

from app.editor.inspector.form import Form, ListEditor, ListEntry
from app.editor.inspector.settings import ChoiceEditor, FlagEditor, NumberEditor, NumbersEditor, TextEditor
from app.editor.inspector.slot import Editor
from app.editor.scene.editors import TableEditor
from app.editor.scene.edits import rounded
from app.editor.scene.slot import SceneSlot
from app.editor.widgets.plain import caption, column, tool
from graph_core.document.edits import free_name
from graph_core.world.scene.files import TYPES
from graph_core.world.scene.fittings import Fittings, first_value, fittings_of

_MOST_OFFERED = 40


def _size_of(slot: SceneSlot) -> tuple[float, ...]:
    prop = slot.scene.setup.objects.get(slot.owner)
    return (prop.entry.size or prop.form.size) if prop else (1.0, 1.0, 1.0)


def _fittings_of(slot: SceneSlot) -> Fittings:
    prop = slot.scene.setup.objects.get(slot.owner)
    return fittings_of(prop.entry, _size_of(slot)) if prop else Fittings()


class _NameEditor(TextEditor):
    """A name that is typed, or taken from a menu."""

    slot: SceneSlot

    def build(self) -> None:
        super().build()
        self.line.setPlaceholderText("none")
        self.menu, self.offer = QtWidgets.QMenu(self), tool("menu-down", "Choose", self._offer)
        self.parts.addWidget(self.offer)

    def names(self) -> list[str]:
        raise NotImplementedError

    def _offer(self) -> None:
        self.menu.clear()
        for name in self.names()[:_MOST_OFFERED]:
            self.menu.addAction(caption(name[:60]), partial(self._enter, name))
        if self.menu.isEmpty():
            self.menu.addAction("The scene has none").setEnabled(False)
        self.menu.popup(self.offer.mapToGlobal(self.offer.rect().bottomLeft()))


class _TypeEditor(_NameEditor):
    def names(self) -> list[str]:
        return list(self.slot.scene.document.section(TYPES))


class _ParentEditor(_NameEditor):
    def names(self) -> list[str]:
        setup, name = self.slot.scene.setup, self.slot.owner
        barred = {name, *setup.hanging.below(name)}
        return [each for each in setup.objects if each not in barred]


class _MovableEditor(FlagEditor):
    slot: SceneSlot

    def display(self, value: Any) -> None:
        super().display(_fittings_of(self.slot).movable if value is None else value)


class _AxisEditor(NumbersEditor):
    slot: SceneSlot

    def display(self, value: Any) -> None:
        joint = _fittings_of(self.slot).joint
        super().display(list(joint.axis) if value is None and joint else value)


class _LimitEditor(NumberEditor):
    """Left out, the greatest value and the first are still something."""

    slot: SceneSlot

    def display(self, value: Any) -> None:
        if value is None and (joint := _fittings_of(self.slot).joint):
            value = (
                joint.max
                if self.field.name == "max"
                else first_value(self.slot.scene.setup.objects[self.slot.owner].entry)
            )
        super().display(value)


class _StatesEditor(TableEditor):
    def starters(self) -> dict[str, Any]:
        if (joint := _fittings_of(self.slot).joint) is None:
            return {}
        ends = dict.fromkeys(("off", "closed", "low"), joint.min) | dict.fromkeys(("on", "open", "high"), joint.max)
        written = self.slot.value if isinstance(self.slot.value, dict) else {}
        free = {name: value for name, value in ends.items() if value not in written.values()}
        return free | {free_name("halfway", written): (joint.min + joint.max) / 2}


class _JointEditor(Editor):
    wide = True
    add: QtWidgets.QToolButton

    def build(self) -> None:
        editors = {"axis": _AxisEditor, "max": _LimitEditor, "value": _LimitEditor, "states": _StatesEditor}
        self.form = Form(self.slot, self.field.items, editors=editors)
        self.add = tool("plus", self.field.help, self._start, "Add")
        lines = column(self)
        lines.setContentsMargins(10, 0, 0, 4)
        lines.addWidget(self.form)

    def display(self, value: Any) -> None:
        self.form.refresh()
        is_hinge = isinstance(value, dict) and (value.get("type", "hinged") == "hinged" or "pivot" in value)
        self.form.rows["pivot"].setVisible(is_hinge)
        self.setVisible(value is not None)
        self.add.setVisible(value is None)

    def _start(self) -> None:
        with self.slot.session.edit_scene(f"Give {self.slot.owner} a joint") as scene:
            scene.change(self.slot.owner, joint={"type": "hinged"}, movable=None)


class _GraspTypeEditor(ChoiceEditor):
    def names(self) -> list[str]:
        from graph_core.behaviour.grasps import grasp_names

        return grasp_names()


class _HandEditor(ChoiceEditor):
    unset = "either"


class _GraspsEditor(ListEditor):
    slot: SceneSlot

    def make_entry(self, index: int) -> ListEntry:
        return ListEntry(self, index, {"type": _GraspTypeEditor, "hand": _HandEditor})

    def new_value(self) -> dict[str, Any]:
        name = free_name("grip", [site.name for site in _fittings_of(self.slot).grasps])
        return {"name": name, "position": rounded([0, _size_of(self.slot)[1] / 2, 0])}


OBJECT_EDITORS: dict[str, type[Editor]] = {
    "type": _TypeEditor,
    "parent": _ParentEditor,
    "movable": _MovableEditor,
    "joint": _JointEditor,
    "grasps": _GraspsEditor,
}
