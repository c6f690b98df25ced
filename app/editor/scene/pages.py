"""The inspector's pages for a scene: one thing's fields, or with none selected the ground's."""

from pathlib import Path
from typing import Any

from PySide6 import QtCore, QtWidgets

from app.editor.inspector.form import Form, ListEditor, ListEntry, Row
from app.editor.inspector.settings import ChoiceEditor, FileEditor, NumbersEditor
from app.editor.inspector.slot import Editor
from app.editor.scene import edits
from app.editor.scene.ground import OptionalRecordEditor
from app.editor.scene.items import Item, section_of
from app.editor.scene.object_editors import OBJECT_EDITORS
from app.editor.scene.slot import SceneSlot
from app.editor.session import Session
from app.editor.widgets.choosing import choose_files
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import column, discard, label, row, scroller, tip
from graph_core.document.document import value_at
from graph_core.document.fields import Field, Kind, fields_of
from graph_core.runtime.records import VariableKind
from graph_core.world.scene.entries import SECTIONS, SINGLE

MODEL_FILES = "Models (*.glb *.gltf *.fbx *.GLB *.GLTF *.FBX)"
_LINKED = {"file": MODEL_FILES, "graph": "Graphs (*.json)", "perform": "Scripts (*.xml *.bml)"}


def is_model(path: Path) -> bool:
    return f"*{path.suffix.lower()} " in MODEL_FILES


class _LinkEditor(FileEditor):
    slot: SceneSlot

    def _browse(self) -> None:
        document, kinds = self.slot.scene.document, _LINKED[self.field.name]
        for path in choose_files(self, "Link a file", edits.folder_of(self.slot.session), kinds):
            self.slot.set(document.relative(path))


class _ShapeEditor(ChoiceEditor):
    slot: SceneSlot

    def _choose(self, value: Any) -> None:
        with self.slot.session.edit_scene(f"Change shape of {self.slot.owner}") as scene:
            scene.change(self.slot.owner, shape=value, **({} if value == "mesh" else {"file": None, "up": None}))


class _SizeEditor(NumbersEditor):
    """Left out, a size is still something, from which one number can be changed."""

    slot: SceneSlot

    def display(self, value: Any) -> None:
        prop = self.slot.scene.setup.objects.get(self.slot.owner)
        super().display([float(each) for each in prop.form.size] if value is None and prop else value)


class _WaypointsEditor(ListEditor):
    slot: SceneSlot

    def make_entry(self, index: int) -> ListEntry:
        return ListEntry(self, index, editors={})

    def new_value(self) -> dict[str, Any]:
        return edits.next_waypoint(self.slot.scene, self.slot.owner)


class _FireEditor(ChoiceEditor):
    slot: SceneSlot
    unset = "nothing"

    def names(self) -> list[str]:
        return _triggers_of(self.slot)


class _TriggersEditor(ListEditor):
    slot: SceneSlot

    def make_entry(self, index: int) -> ListEntry:
        return ListEntry(self, index, {"fire": _FireEditor, "perform": _LinkEditor, "arrived": _ArrivalEditor})

    def new_value(self) -> dict[str, Any]:
        return {"fire": next(iter(_triggers_of(self.slot)), ""), "when": "nearest near *me"}


class _ArrivalEditor(ChoiceEditor):
    unset = "not set"


def _triggers_of(slot: SceneSlot) -> list[str]:
    part = slot.scene.setup.characters.get(slot.owner)
    variables = part.compilation.program.variables if part else {}
    return [name for name, each in variables.items() if each.kind is VariableKind.TRIGGER]


_EDITORS: dict[str, type[Editor]] = {
    "file": _LinkEditor,
    "graph": _LinkEditor,
    "shape": _ShapeEditor,
    "size": _SizeEditor,
    "waypoints": _WaypointsEditor,
    "triggers": _TriggersEditor,
}
_LAST = ("waypoints", "loop", "triggers")  # long lists would push the rest out of sight


class ThingPage(QtWidgets.QWidget):
    def __init__(self, slot: SceneSlot) -> None:
        super().__init__()
        self.slot = slot
        self.title = TextLine("name")
        self.title.setToolTip(tip("Its name, which is changed in rules too (F2)"))
        self.title.show_text(slot.owner)
        self.title.entered.connect(lambda name: slot.session.rename_thing(slot.owner, name))
        fields = [field for field in fields_of(SECTIONS[f"{slot.subject}s"]) if field.name != "rules"]
        hidden, editors = ["rules", "parts"], _EDITORS | (OBJECT_EDITORS if slot.subject == "object" else {})
        self._is_part = slot.owner in slot.scene.setup.part_paths
        self.title.setReadOnly(self._is_part)
        self.form = Form(slot, sorted(fields, key=lambda field: field.name in _LAST), hidden, editors)
        layout = column(self, margin=8, spacing=6)
        layout.addLayout(row(self.title, label("Part" if self._is_part else slot.subject.capitalize(), "hint")))
        layout.addWidget(self.form)
        layout.addStretch(1)

    def refresh(self) -> None:
        self.form.refresh()
        for name in self.form.rows.keys() & {"file", "up"} if self.slot.subject == "object" else ():
            has = value_at(self.slot.entry, ("shape",)) == "mesh" or self.slot.inner(name).value is not None
            self.form.rows[name].setVisible(has)
        if self.slot.subject == "object":
            self.form.rows["parent"].setVisible(not self._is_part)
            for line in self.findChildren(Row):
                if isinstance(slot := line.editor.slot, SceneSlot) and slot.is_inherited:
                    line.reset.hide()
        self.form.show_problems([each for each in self.slot.owner_problems if each.field != ("rules",)])


class GroundPage(QtWidgets.QWidget):
    def __init__(self, slot: SceneSlot) -> None:
        super().__init__()
        self.slot = slot
        fields = [
            Field(name, Kind.RECORD, False, None, record.__doc__ or "", items=fields_of(record))
            for name, record in SINGLE.items()
        ]
        self.form = Form(slot, fields, ["format", "version", *SECTIONS], dict.fromkeys(SINGLE, OptionalRecordEditor))
        self.hint = label(role="hint", wrap=True)
        layout = column(self, margin=8, spacing=6)
        for widget in (label("The ground", "heading"), self.hint, self.form):
            layout.addWidget(widget)
        layout.addStretch(1)

    def refresh(self) -> None:
        self.hint.setText("Select something in the viewport or the outliner to see its fields.")
        self.form.refresh()
        self.form.show_problems(self.slot.owner_problems)


class Inspectors(QtWidgets.QStackedWidget):
    """The graph's inspector or the scene's, by what was selected last."""

    def __init__(self, session: Session, of_graph: QtWidgets.QWidget) -> None:
        super().__init__()
        self.session, self._of_graph = session, of_graph
        self.page: ThingPage | GroundPage | None = None
        self.scroller = scroller()
        # A new page grows for a while, as its nested layouts run, and what was scrolled to moves.
        self._wanted: QtWidgets.QWidget | None = None
        self._settling = QtCore.QTimer(self, interval=1500, singleShot=True)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._scroll, QtCore.Qt.ConnectionType.QueuedConnection)
        self.addWidget(of_graph)
        self.addWidget(self.scroller)
        session.changed.connect(self.refresh)
        session.selected.connect(self.refresh)
        session.selected.connect(lambda: self.reveal(session.items[-1].part if session.items else ()))

    def refresh(self) -> None:
        session, slot = self.session, None
        if session.scene and session.inspects_scene:
            name = (session.items or (Item(""),))[-1].name
            subject: Any = (section_of(session.scene, name) or "graphs")[:-1]
            slot = SceneSlot(session, subject, name)
        self._wanted = None
        if slot != (self.page and self.page.slot):
            if old := self.scroller.takeWidget():
                old.setParent(self)  # keeps Python from freeing it in the middle of its own signal
                discard(old)
            self.page = (GroundPage if slot.subject == "graph" else ThingPage)(slot) if slot else None
            if self.page:
                self.scroller.setWidget(self.page)
        self.setCurrentWidget(self.scroller if self.page else self._of_graph)
        if self.page:
            self.page.refresh()

    def reveal(self, field: tuple[str | int, ...]) -> None:
        if self.page and field and (line := self.page.form.rows.get(str(field[0]))):
            entries = line.editor.entries if isinstance(line.editor, ListEditor) else []
            index = field[1] if len(field) > 1 else None
            shown = entries[index] if isinstance(index, int) and index < len(entries) else line
            self._wanted = shown
            self._settling.start()
            QtCore.QTimer.singleShot(0, self, self._scroll)

    def _scroll(self) -> None:
        if self._wanted and self._settling.isActive():
            self.scroller.ensureWidgetVisible(self._wanted, 0, 60)

    def start_renaming(self) -> None:
        if isinstance(self.page, ThingPage):
            self.scroller.ensureWidgetVisible(self.page.title)
            self.page.title.start_typing()
