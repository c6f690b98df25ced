"""The line above the canvas that says whose graph it shows, and who else plays it."""

from pathlib import Path

from PySide6 import QtWidgets

from app.editor.scene.edits import folder_of
from app.editor.scene.saving import graph_name, graphs_of
from app.editor.session import Session
from app.editor.widgets.choosing import choose_new_file
from app.editor.widgets.plain import ShortLabel, row, tip, tool
from graph_core.document.document import BUILTIN
from graph_core.errors import KinetreeError

_HELP = "An edit acts on all who share the graph. Saving the scene saves it too; a built-in one, beside the scene."


class Ownership(QtWidgets.QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.text = ShortLabel("hint")
        self.copy = tool("content-copy", "Save a copy of the graph for this character alone", self._copy, "Own copy…")
        layout = row(self.text, self.copy, on=self)
        layout.setContentsMargins(8, 0, 6, 0)
        layout.setStretch(0, 1)
        self.setFixedHeight(24)
        self.hide()
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        session, scene = self.session, self.session.scene
        self.setVisible(scene is not None)
        if scene is None:
            return
        key = next((key for key, graph in graphs_of(scene).items() if graph is session.graph), None)
        parts = scene.setup.characters
        others = [name for name, part in parts.items() if part.graph is session.graph and name != session.character]
        if key is None:
            self.text.setText(f"{session.character}'s graph can't be read" if parts else "The scene has no character")
        else:
            shared = f", as does {others[0]}" if len(others) == 1 else f", as do {len(others)} more" * bool(others)
            edited = "*" * (key in session.work.edited_graphs)
            self.text.setText(f"{session.character} plays {graph_name(key).removeprefix(BUILTIN)}{edited}{shared}")
        self.text.setToolTip(tip(f"{self.text.text()}\n{_HELP}"))
        self.copy.setVisible(key is not None and bool(others))

    def _copy(self) -> None:
        session, name = self.session, self.session.character or ""
        path = choose_new_file(self, folder_of(session) / f"{Path(name).name}.json", "Graphs (*.json)", "Save a copy")
        if path is None:
            return
        with session.edit_scene(f"Give {name} its own graph") as scene:
            key = scene.document.identify(str(path))
            if key in graphs_of(scene) or (session.path and key == scene.document.identify(str(session.path))):
                raise KinetreeError(f"{path.name} is in use in this scene; choose another name")
            session.graph.save(path)
            scene.link_graph(path, None)
            scene.change(name, graph=path)
