"""The gamepad, as the process that reads it reports it."""

import json
import sys

from PySide6 import QtCore

from app.editor.play import pad_reader


class Gamepad(QtCore.QObject):
    changed = QtCore.Signal()

    def __init__(self, parent: QtCore.QObject) -> None:
        super().__init__(parent)
        self.status = ""  # its name, or why there is none
        self.held: dict[str, float] = {}
        self._process = QtCore.QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._end)

    def start(self) -> None:
        self.status = "Looking for a gamepad"
        self._process.start(sys.executable, ["-P", pad_reader.__file__])

    def stop(self) -> None:
        self._process.kill()
        self._process.waitForFinished()
        self.held = {}

    def _read(self) -> None:
        while self._process.canReadLine():
            state = json.loads(bytes(self._process.readLine().data()))
            status = state["name"] or "No gamepad"
            if (status, state["held"]) != (self.status, self.held):
                self.status, self.held = status, state["held"]
                self.changed.emit()

    def _end(self) -> None:
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
        self.status, self.held = "Gamepads can't be read: " + said.rpartition("\n")[2][:120], {}
        self.changed.emit()
