"""Noticing that another program has changed the open graph or scene."""

import os
from pathlib import Path

from PySide6 import QtCore, QtWidgets

from app.editor.keeping.stamps import stamp_of
from app.editor.session import Session
from app.editor.widgets.plain import label, row, tool
from graph_core.document.files import read_document
from graph_core.errors import KinetreeError, listing
from graph_core.storage import file_version
from graph_core.world.scene.files import read_scene

_Version = tuple[int, ...] | None


class OutsideChanges(QtWidgets.QWidget):
    """A file with no unsaved edits is read again. For any other, this notice shows until the two are reconciled."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._seen: dict[Path, _Version] = {}  # at the last look
        self._judged: dict[Path, _Version] = {}
        self._clashes: list[Path] = []
        self.text = label(role="warning")
        self.load = tool(
            "file-refresh-outline", "Undo brings your version back", self._load_clashes, "Load that version"
        )
        row(self.text, self.load, on=self).setContentsMargins(0, 0, 8, 0)
        self.timer = QtCore.QTimer(self, interval=500)
        self.timer.timeout.connect(self.look)
        self.timer.start()
        session.replaced.connect(self._judged.clear)
        session.changed.connect(self._refresh)
        self._files: list[Path] = []
        self.hide()

    def look(self) -> None:
        application = QtWidgets.QApplication
        if application.activeModalWidget() or application.mouseButtons() != QtCore.Qt.MouseButton.NoButton:
            return
        before, self._seen = self._seen, {path: file_version(path) for path in self._files}
        for path, version in self._seen.items():
            # A file that is still being written is left until it has held still.
            if before.get(path, ()) == version != self._judged.get(path, ()):
                self._judged[path] = version
                self._judge(path)

    def revert(self) -> None:
        """Go back to what the files hold."""
        for path in self._files:
            self._reload(path, "Revert")

    def _judge(self, path: Path) -> None:
        session, work = self._session, self._session.work
        holder = work.files.get(path)
        if holder is None or stamp_of(path) == work.stamps[path]:
            work.lost.discard(path)
        elif not work.differs(holder) and os.path.exists(path) and self._reload(path, "Reload"):
            session.noted.emit(f"Reloaded {listing([path.name])}, which changed on disk")
        else:
            work.lost.add(path)
        if sorted(work.lost) != self._clashes:
            session.changed.emit()

    def _reload(self, path: Path, verb: str) -> bool:
        session, stamp = self._session, stamp_of(path)
        if (holder := session.work.files.get(path)) is None:
            return False
        try:
            document = read_scene(str(path)) if session.scene and holder is session.work.holder else read_document(path)
        except KinetreeError as error:
            session.refused.emit(str(error))
            return False
        session.reload(f"{verb} {path.name}", path, document, stamp)
        return True

    def _load_clashes(self) -> None:
        for path in self._clashes:
            self._reload(path, "Reload")

    def _refresh(self) -> None:
        work = self._session.work
        self._files = list(work.files)
        self._clashes = sorted(work.lost)
        if self._clashes:
            exists = any(os.path.exists(path) for path in self._clashes)
            names = listing(path.name for path in self._clashes)
            self.text.setText(f"{names:.60} {'changed on' if exists else 'is gone from the'} disk")
            self.load.setVisible(exists)
        self.setVisible(bool(self._clashes))
