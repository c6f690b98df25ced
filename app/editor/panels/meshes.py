"""The menu that hides some of a character's meshes, such as its spare weapons."""

from collections.abc import Sequence
from functools import partial

from PySide6 import QtCore, QtWidgets

from app.editor.widgets.plain import caption
from graph_core.motion.asset import Mesh


class MeshMenu(QtWidgets.QMenu):
    switched = QtCore.Signal()

    def __init__(self, parent: QtWidgets.QWidget) -> None:
        super().__init__("Meshes", parent)
        self._names: list[str] = []
        self._hidden: set[int] = set()

    def shown_of(self, meshes: Sequence[Mesh]) -> list[Mesh]:
        """Another character's are all shown."""
        if (names := [mesh.name for mesh in meshes]) != self._names:
            self._names, self._hidden = names, set()
            self.clear()
            for number, name in enumerate(names):
                action = self.addAction(caption(name[:60]) or f"Mesh {number + 1}")
                action.setCheckable(True)
                action.setChecked(True)
                action.toggled.connect(partial(self._switch, number))
            self.menuAction().setEnabled(bool(names))
        return [mesh for number, mesh in enumerate(meshes) if number not in self._hidden]

    def _switch(self, number: int, shown: bool) -> None:
        (self._hidden.discard if shown else self._hidden.add)(number)
        self.switched.emit()
