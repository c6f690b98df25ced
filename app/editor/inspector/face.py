"""The face's nodes: action units by name, an emotion's recipe, and what the character is able to show."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from PySide6 import QtCore, QtWidgets

from app.editor.clips import character_shown, face_of
from app.editor.inspector.form import ListEditor, ListEntry
from app.editor.inspector.settings import ChoiceEditor, TextEditor
from app.editor.inspector.slot import Editor
from app.editor.inspector.views import NodeView, views
from app.editor.widgets.lines import NumberBox
from app.editor.widgets.plain import Choice, ShortLabel, column, discard, label, push, row, tool
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.errors import counted
from graph_core.motion.face.channels import CHANNELS, EMOTIONS, UNITS, VISEMES, sides_of
from graph_core.motion.face.rig import FaceRig
from graph_core.motion.face.shapes import morph_curves


def channel_title(name: str) -> str:
    """Such as "12 lip corner puller, left"."""
    unit, _, side = name.partition("_")
    return ", ".join(filter(None, [f"{unit[2:]} {UNITS[unit]}", side])) if unit in UNITS else name


def abilities(face: FaceRig) -> str:
    units = sum(any(channel in face for channel in sides_of(unit)) for unit in UNITS)
    counts = {"action unit": units, "viseme": len(face.keys() & VISEMES), "whole emotion": len(face.keys() - CHANNELS)}
    said = [counted(count, what) for what, count in counts.items() if count]
    return f"This character shows {', '.join(said)}." if said else "No face was found on this character."


class _UnitEditor(ChoiceEditor):
    def display(self, value: Any) -> None:
        face = face_of(self.slot.session.document)
        lacking = {unit for unit in UNITS if not any(channel in face for channel in sides_of(unit))}
        self.choice.offer([(channel_title(unit) + " (not shown)" * (unit in lacking), unit) for unit in UNITS], value)


class _Share(QtWidgets.QWidget):
    def __init__(self, recipe: "RecipeEditor", name: str) -> None:
        super().__init__()
        title, self.box = ShortLabel(), NumberBox("", recipe.field.low, recipe.field.high)
        title.setText(channel_title(name))
        self.box.setFixedWidth(56)
        self.box.edited.connect(lambda share, gesture: recipe.change(name, share or 0, gesture))
        self.box.refused.connect(recipe.slot.session.refused)
        self.remove = tool("close", "Take this unit out", lambda: recipe.change(name, None))
        row(title, self.box, self.remove, on=self).setStretch(0, 1)


class RecipeEditor(Editor):
    """Folded away until it is wanted, as a page has six. A basic emotion's own is written out when it is changed."""

    wide = True

    def build(self) -> None:
        self.shares: dict[str, _Share] = {}
        self._recipe: dict[str, Any] = {}
        self.add = self.unfold = tool("tune-variant", "Show what it is made of", self.refresh, "Edit")
        self.unfold.setCheckable(True)
        self.adder = Choice()
        self.adder.chosen.connect(lambda name: self.change(name, 1) if name else None)
        self._layout = column(self, spacing=2)
        self._layout.addWidget(self.adder)

    def display(self, value: Any) -> None:
        usual = EMOTIONS.get(str(value_at(self.slot.siblings, ("name",))), {})
        self._recipe = value if isinstance(value, dict) else dict(usual)
        self.unfold.setText(counted(len(self._recipe), "unit"))
        self.setVisible(self.unfold.isChecked())
        if not self.unfold.isChecked():
            return
        for name in self.shares.keys() - self._recipe.keys():
            discard(self.shares.pop(name))
        for name, share in list(self._recipe.items())[: len(CHANNELS)]:
            if name not in self.shares:
                self.shares[name] = _Share(self, name)
                self._layout.insertWidget(self._layout.count() - 1, self.shares[name])
            self.shares[name].box.show_number(share if is_number(share) else None)
        others = [(channel_title(name), name) for name in (*UNITS, *CHANNELS) if name not in self._recipe]
        self.adder.offer([("Add a unit", None), *others], None)

    def change(self, name: str, share: float | None, gesture: object = None) -> None:
        changed = self._recipe | {name: share}
        self.slot.set({unit: each for unit, each in changed.items() if each is not None}, gesture)


class _CurveNameEditor(TextEditor):
    def build(self) -> None:
        super().build()
        self._offered = QtCore.QStringListModel(self)
        completer = QtWidgets.QCompleter(self._offered, self)
        completer.setCaseSensitivity(QtCore.Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(QtCore.Qt.MatchFlag.MatchContains)
        completer.activated.connect(self._enter)
        self.line.setCompleter(completer)

    def display(self, value: Any) -> None:
        super().display(value)
        character = character_shown(self.slot.session.document)
        if (names := morph_curves(character) if character else []) != self._offered.stringList():
            self._offered.setStringList(names)


class Entries(ListEditor):
    """Entries whose order makes no difference. A new one takes the first name on offer that is free."""

    editors: ClassVar[Mapping[str, type[Editor]]] = {}

    def offered(self) -> Sequence[str]:
        return self.field.items[0].choices

    def make_entry(self, index: int) -> ListEntry:
        entry = ListEntry(self, index, self.editors)
        entry.up.hide()
        entry.down.hide()
        return entry

    def new_value(self) -> dict[str, Any]:
        key = self.field.items[0].name
        taken = [value_at(entry, (key,)) for entry in self.values]
        return next(({key: name} for name in self.offered() if name not in taken), None) or super().new_value()


class _Units(Entries):
    editors: ClassVar = {"unit": _UnitEditor}


class _Emotions(Entries):
    editors: ClassVar = {"units": RecipeEditor}

    def offered(self) -> Sequence[str]:
        return list(EMOTIONS)


class _Curves(Entries):
    editors: ClassVar = {"name": _CurveNameEditor}

    def offered(self) -> Sequence[str]:
        character = character_shown(self.slot.session.document)
        return [name for name in morph_curves(character) if name not in CHANNELS] if character else []


@views("face", "blink", "curves")
class FaceView(NodeView):
    editors: ClassVar = {"units": _Units, "emotions": _Emotions, "visemes": Entries, "curves": _Curves}

    def build(self) -> None:
        self.facts = label(role="hint", wrap=True)
        self.close_up = push("Close-up", "Bring the camera to the face. F goes back", self.session.face_asked.emit)
        row(self.facts, self.close_up, on=self).setStretch(0, 1)

    def refresh(self) -> None:
        face = face_of(self.session.document)
        self.facts.setText(abilities(face) + " Map one in its asset's settings." * (not face))
