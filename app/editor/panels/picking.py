"""Choosing a joint for a field by clicking it in the viewport."""

from PySide6 import QtCore
from PySide6.QtCore import Qt

from app.editor.inspector.joints import PickButton
from app.editor.joints import best_names
from app.editor.playback import Playback
from viewport.tools import PointPicker
from viewport.widget import ViewportWidget


class JointPicking(QtCore.QObject):
    switched = QtCore.Signal()

    def __init__(self, playback: Playback, viewport: ViewportWidget) -> None:
        super().__init__(viewport)
        self.playback, self.viewport = playback, viewport
        self.button: PickButton | None = None  # that is waiting for a joint
        self.picker = PointPicker(self._pick)
        self._names: list[str] = []
        session = playback.session
        session.joint_asked.connect(self._begin)
        for signal in (session.selected, session.changed, viewport.escaped):
            signal.connect(self.end)
        playback.stepped.connect(self._follow)

    def end(self) -> None:
        button, self.button = self.button, None
        if button:
            button.setChecked(False)
            self.viewport.view.tools.remove(self.picker)
            self.viewport.unsetCursor()
            self.viewport.update()
            self.switched.emit()

    def _begin(self, button: PickButton) -> None:
        again, preview = button is self.button, self.playback.preview
        self.end()
        button.setChecked(not again and preview is not None)
        if again or preview is None:
            return
        self.button, self._names = button, best_names(preview._simulation.program.character)
        self.picker.names = [
            joint if joint == name else f"{joint} ({name})"
            for joint, name in zip(preview.joints, self._names, strict=True)
        ]
        self.viewport.view.tools.insert(0, self.picker)
        self.viewport.setCursor(Qt.CursorShape.CrossCursor)
        self.viewport.setFocus()
        self._follow()
        self.switched.emit()

    def _follow(self) -> None:
        if self.button and (preview := self.playback.preview):
            self.picker.points = preview.positions[: len(self._names)]
            self.viewport.update()

    def _pick(self, joint: int) -> None:
        if button := self.button:
            self.end()
            button.picked.emit(self._names[joint])
