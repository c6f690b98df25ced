"""Choosing the clip nodes to export as named animations."""

from PySide6 import QtWidgets
from PySide6.QtCore import Qt

from app.editor.assets.jobs import Report
from app.editor.files import FileCommands
from app.editor.session import Session, draft_of
from app.editor.widgets.choosing import choose_new_file
from app.editor.widgets.plain import column, label, push, row, tip
from graph_core.errors import counted
from graph_core.export.clips import clip_nodes, export_clips, played_duration

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Checklist(QtWidgets.QDialog):
    def __init__(self, parent: QtWidgets.QWidget, durations: dict[str, float], ticked: set[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export clips")
        self.tree = QtWidgets.QTreeWidget(columnCount=2, headerHidden=True, rootIsDecorated=False)
        self.tree.setSelectionMode(self.tree.SelectionMode.NoSelection)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QtWidgets.QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(1, 70)
        self.tree.setStyleSheet("QTreeWidget::item { padding: 3px }")
        self.items = {name: QtWidgets.QTreeWidgetItem(self.tree, [name, f"{s:.2f} s"]) for name, s in durations.items()}
        for name, item in self.items.items():
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            item.setCheckState(0, _CHECKED if name in ticked else _UNCHECKED)
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.in_place = QtWidgets.QCheckBox("In place, without root motion")
        self.in_place.setToolTip(tip("For an engine that moves the character itself"))
        self.all = push("All", "Tick every clip", lambda: self._tick_all(_CHECKED))
        self.none = push("None", "Untick every clip", lambda: self._tick_all(_UNCHECKED))
        self.export = push("Export…", "Choose the file to write", self.accept)

        layout = column(self, margin=12, spacing=8)
        hint = "One GLB with the character, and an animation for each ticked clip node: retargeted, mirrored and cut."
        layout.addWidget(label(hint, "hint", wrap=True))
        layout.addWidget(self.tree)
        layout.addWidget(self.in_place)
        layout.addLayout(row(self.all, self.none, None, self.export, push("Cancel", "", self.reject)))
        self.export.setDefault(True)
        self.tree.itemChanged.connect(lambda: self.export.setEnabled(bool(self.chosen)))
        self.resize(400, min(220 + 22 * len(durations), 560))

    @property
    def chosen(self) -> list[str]:
        return [name for name, item in self.items.items() if item.checkState(0) == _CHECKED]

    def _tick_all(self, state: Qt.CheckState) -> None:
        for item in self.items.values():
            item.setCheckState(0, state)


def choose_and_export_clips(window: QtWidgets.QWidget, session: Session, files: FileCommands) -> None:
    durations = {name: played_duration(op) for name, op in clip_nodes(session.graph).items()}
    if not durations:
        session.refused.emit("The graph has no clip node that can be played, so there is nothing to export.")
        return
    checklist, draft = Checklist(window, durations, set(durations)), draft_of(session.graph._document)
    accepted = checklist.exec()
    chosen, in_place = checklist.chosen, checklist.in_place.isChecked()
    checklist.deleteLater()
    suggested = files.suggest("_clips.glb")
    path = choose_new_file(window, suggested, "glTF binary (*.glb)", "Export clips") if accepted else None
    if path is None:
        return

    def write(report: Report) -> list[str]:
        report(f"Writing {path.name}", None)
        return export_clips(draft, path, chosen, in_place)

    def tell(names: list[str]) -> None:
        session.noted.emit(f"Exported {counted(len(names), 'clip')} to {path.name}")

    files.jobs.run(write, tell, "The clips were not exported.", writes=True)
