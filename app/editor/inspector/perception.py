"""The perception nodes' fields, edited with the rule editor and with the scene's names on offer."""

from typing import Any, ClassVar

from PySide6 import QtCore, QtWidgets

from app.editor.inspector.settings import TextEditor
from app.editor.inspector.slot import Editor, Slot
from app.editor.inspector.views import NodeView, views
from app.editor.scene.rule_text import DocumentText, place_errors, rule_errors
from app.editor.widgets.plain import column
from graph_core.world.vague.grammar import Start


def _words(slot: Slot) -> frozenset[str] | None:
    """None outside a scene, where any name may be right."""
    return slot.session.scene.setup.words if slot.session.scene else None


class RulesEditor(Editor):
    wide = True
    start: ClassVar[Start] = "rules"
    example = "The character's own, from the scene; or type some here"
    lines = 7

    def build(self) -> None:
        self.text = DocumentText(self.start)
        self.text.show_framed(self.lines)
        self.text.setPlaceholderText(self.example)
        self.text.edited.connect(self._write)
        column(self).addWidget(self.text)

    def display(self, value: Any) -> None:
        words, find_errors = _words(self.slot), rule_errors if self.start == "rules" else place_errors
        self.text.names = words or frozenset()
        self.text.show_text(value if isinstance(value, str) else "")
        self.text.show_errors(find_errors(self.text.toPlainText(), words))

    def _write(self, text: str) -> None:
        # An emptied field is reset only if that leaves it empty: a default mustn't jump in under the cursor.
        self.slot.set(text if text or self.field.default else None, self.text.gesture)


class PlaceEditor(RulesEditor):
    start = "place"
    example = "A place, such as: near guard"
    lines = 3


class ThingEditor(TextEditor):
    def build(self) -> None:
        super().build()
        self._offered = QtCore.QStringListModel(self)
        completer = QtWidgets.QCompleter(self._offered, self)
        completer.setCaseSensitivity(QtCore.Qt.CaseSensitivity.CaseInsensitive)
        completer.activated.connect(self._enter)
        self.line.setCompleter(completer)
        self.line.setPlaceholderText("a name or a tag")

    def display(self, value: Any) -> None:
        super().display(value)
        words = [*["*me"] * (self.field.name == "subject"), "nearest", *sorted(_words(self.slot) or ())]
        if words != self._offered.stringList():
            self._offered.setStringList(words)


@views("rules", "membership", "visible", "remembered")
class PerceptionView(NodeView):
    editors: ClassVar = {"rules": RulesEditor, "place": PlaceEditor, "object": ThingEditor, "subject": ThingEditor}
