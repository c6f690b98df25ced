"""The ways into the wizard, and the opening of what it made."""

from collections.abc import Sequence
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets

from app.editor import theme
from app.editor.files import FileCommands
from app.editor.playback import Playback
from app.editor.widgets.plain import label, push, row, tool
from app.editor.wizard.dialog import Wizard
from app.editor.work import Work
from graph_core.api.graph import Graph

_MARGIN = 12  # pixels under the offer


class NewFromTakes(QtCore.QObject):
    def __init__(self, canvas: QtWidgets.QWidget, files: FileCommands, playback: Playback) -> None:
        super().__init__(canvas)
        self._canvas, self._files, self._playback, self._session = canvas, files, playback, playback.session
        self._dropped: Sequence[Path] = ()
        self.wizard: Wizard | None = None
        self.action = QtGui.QAction(theme.icon("auto-fix"), "New from takes…", self)
        self.action.setToolTip("Make a locomotion graph from raw takes")
        self.action.triggered.connect(lambda: self.show())

        # The drop is imported meanwhile, so an offer that is ignored costs nothing.
        self.offer = QtWidgets.QFrame(canvas)
        self.offer.setProperty("role", "popup")
        self.accept = push("Make a graph…", "Cut, sync and wire them by speed, turn and strafe", self._take_offer)
        dismiss = tool("close", "No, keep the clips as they are", self.offer.hide)
        row(label("Walks and runs? "), self.accept, dismiss, on=self.offer).setContentsMargins(10, 6, 6, 6)
        self.offer.hide()
        canvas.installEventFilter(self)
        files.takes_dropped.connect(self._make_offer)
        self._session.replaced.connect(self._withdraw)
        self._session.changed.connect(self._withdraw_if_edited)

    def show(self, takes: Sequence[Path] = ()) -> None:
        if self.wizard is None:
            self.wizard = Wizard(self._canvas.window())
            self.wizard.chosen.connect(self._open)
        self.wizard.add(takes)
        self.wizard.show()
        self.wizard.raise_()
        self.wizard.activateWindow()

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() is QtCore.QEvent.Type.Resize:
            self._place_offer()
        return False

    def _make_offer(self, paths: Sequence[Path]) -> None:
        if self._session.scene is None and self._session.is_blank and (len(paths) > 1 or paths[0].is_dir()):
            self._dropped = paths
            self._place_offer()
            self.offer.show()
            self.offer.raise_()

    def _place_offer(self) -> None:
        self.offer.adjustSize()
        room = self._canvas.size() - self.offer.size()
        self.offer.move(room.width() // 2, room.height() - _MARGIN)

    def _take_offer(self) -> None:
        self.offer.hide()
        self.show(self._dropped)

    def _withdraw(self) -> None:
        self._dropped = ()
        self.offer.hide()

    def _withdraw_if_edited(self) -> None:
        steps = [step.label.partition(" ")[0] for step in self._session.work.journal.undoable]
        if steps not in ([], ["Import"]) or self._session.path:
            self._withdraw()

    def _open(self, graph: Graph) -> None:
        assert self.wizard
        # A graph that holds only the drop is no work of the user's.
        if self._dropped or self._files.may_discard():
            work = Work(Graph())
            work.holder.document = graph._document  # after it was noted as blank, so that it counts as unsaved
            self._session.take_up(work)
            self._playback.set_playing(True)
            self.wizard.accept()
