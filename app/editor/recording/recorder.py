"""Recording what the preview plays, and saving that or the last minute, as poses or as a replay."""

from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets

from app.editor import theme
from app.editor.assets.jobs import Report
from app.editor.files import FileCommands
from app.editor.playback import FRAME, Playback
from app.editor.session import draft_of
from app.editor.widgets.choosing import choose_new_file
from app.editor.widgets.plain import ask, label
from graph_core.errors import KinetreeError
from graph_core.export.baking import bake, write_recording
from graph_core.export.recording import Recording
from graph_core.export.sources import refuse_overwriting
from graph_core.replay import recorder as replays
from graph_core.replay.player import Player

_FPS = round(1 / FRAME)
_MOST_JOINT_FRAMES = 5_000_000  # 200 MB
_LONGEST = 3600  # seconds
_FORMATS = "Character and motion (*.glb);;Skeleton and motion (*.bvh);;NumPy arrays (*.npz)"
_REPLAYS = "Replay of the inputs (*.json)"


def _is_replay(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _write_poses(inputs: replays.Recorder, path: Path) -> None:
    player = Player(inputs._timeline, one_skeleton=True)
    bake(player, path, round(player.seconds * _FPS) + 1, _FPS)


class Recorder(QtCore.QObject):
    """It keeps both poses and inputs, and the graph may be edited as it runs. Its time is the simulation's."""

    def __init__(
        self, viewport: QtWidgets.QWidget, playback: Playback, files: FileCommands, button: QtGui.QAction
    ) -> None:
        super().__init__(viewport)
        self.playback, self.files, self.button = playback, files, button
        self.take: Recording | None = None  # the last one, until the next starts
        self._inputs: replays.Recorder | None = None  # those of `take`
        self._graph_file: str | None = None
        self.running = False
        self._unasked = False  # whether there is a take that the user has had no chance to export
        self._viewport = viewport
        self.export = QtGui.QAction(theme.icon("record-rec"), "Export the recording…", self, enabled=False)
        self.export.triggered.connect(self.choose_and_export)
        self.last_minute = QtGui.QAction(theme.icon("history"), "Save the last minute…", self)
        self.last_minute.triggered.connect(self.save_last_minute)
        self.exports = [self.export, self.last_minute]
        self.clock = label(role="refusal")
        self.clock.setParent(viewport)
        self.clock.setMargin(4)
        self.clock.hide()
        button.setCheckable(True)
        button.triggered.connect(self._toggle)
        playback.stepped.connect(self._follow)
        playback.rewind.switched.connect(self._leave_live)
        playback.session.opened.connect(self._leave_graph)
        self._show_state()

    def may_discard(self) -> bool:
        """False if the user would rather keep a take that they haven't exported."""
        if not self._unasked or not self.take or not self.take.seconds:
            return True
        text = f"Export the recording of {self.take.seconds:.1f} s?"
        answer = ask(self._viewport.window(), text, "Otherwise it will be lost.", ["Export…", "Discard", "Cancel"])
        return self.choose_and_export() if answer == "Export…" else answer == "Discard"

    def choose_and_export(self) -> bool:
        self._stop()
        take, session = self.take, self.playback.session
        suggested = self.files.suggest("_recording.glb")
        path = choose_new_file(self._viewport.window(), suggested, f"{_FORMATS};;{_REPLAYS}", "Export the recording")
        if take is None or self._inputs is None or path is None:
            return False
        graph, inputs, graph_file = draft_of(session.graph._document), self._inputs, self._graph_file
        self._unasked = False

        def write(report: Report) -> None:
            report(f"Writing {path.name}", None)
            refuse_overwriting(graph, path)
            inputs._save(path, graph_file) if _is_replay(path) else write_recording(take, path)

        def tell(_: None) -> None:
            session.noted.emit(f"Exported {take.seconds:.1f} s to {path.name}")

        self.files.jobs.run(write, tell, "The recording was not exported; it is kept in the File menu.", writes=True)
        return True

    def save_last_minute(self) -> None:
        """What the scrub bar holds, of the character on show."""
        session, window = self.playback.session, self._viewport.window()
        path = choose_new_file(
            window, self.files.suggest("_replay.json"), f"{_REPLAYS};;{_FORMATS}", "Save the last minute"
        )
        if path is None or (reel := self.playback.rewind.reel) is None:
            return
        try:
            inputs = reel.recorded(session.character)
        except KinetreeError as error:
            session.refused.emit(str(error))
            return
        graph, graph_file = draft_of(session.graph._document), self._file_of_graph()

        def write(report: Report) -> None:
            report(f"Writing {path.name}", None)
            refuse_overwriting(graph, path)
            inputs._save(path, graph_file) if _is_replay(path) else _write_poses(inputs, path)

        def tell(_: None) -> None:
            session.noted.emit(f"Saved {inputs.seconds:.1f} s to {path.name}")

        self.files.jobs.run(write, tell, "The last minute was not saved.", writes=True)

    def _file_of_graph(self) -> str | None:
        """Where a lone graph was last saved. With None, a replay names the file that it was read from."""
        session = self.playback.session
        return str(session.path) if session.path and not session.scene else None

    def _toggle(self) -> None:
        if not self.running and self.playback.rewind.rewound:
            self.playback.go_live()
        preview = self.playback.preview
        if self.running:
            self._stop()
            if self.take and self.take.seconds:
                self._unasked = False
                self.choose_and_export()
        elif preview and self.may_discard():
            capacity = min(_MOST_JOINT_FRAMES // len(preview.joints), _LONGEST * _FPS + 1)
            self.take, self.running, self._unasked = Recording(preview, _FPS, capacity), True, True
            self._inputs, self._graph_file = replays.Recorder(preview, _LONGEST), self._file_of_graph()
            self.playback.set_playing(True)
        self._show_state()

    def _follow(self, dt: float) -> None:
        take, preview = self.take, self.playback.preview
        if not (self.running and take and preview):
            return
        if not take.fits(preview) or (self._inputs and self._inputs._ear.cast is not preview):
            self._stop("the character changed")
            return
        take.follow(preview, max(dt, 0))
        self._show_clock()
        if take.full:
            self._stop("it is as long as one can be")

    def _leave_graph(self) -> None:
        self._stop("another graph was opened")

    def _leave_live(self) -> None:
        if self.playback.rewind.rewound:
            self._stop("playback was rewound")

    def _stop(self, reason: str = "") -> None:
        if self.running and reason:
            self.playback.session.noted.emit(f"The recording stopped, as {reason}. Export it from the File menu.")
        if self._inputs:
            self._inputs.stop()
        self.running = False
        self._show_state()

    def _show_state(self) -> None:
        self.button.setChecked(self.running)
        self.button.setText("Stop recording" if self.running else "Record")
        self.button.setIcon(theme.icon("stop" if self.running else "circle", theme.ERROR))
        self.export.setEnabled(self.take is not None)
        self.clock.setVisible(self.running)
        self._show_clock()

    def _show_clock(self) -> None:
        self.clock.setText(f"Recording  {self.take.seconds if self.take else 0:.1f} s")
        self.clock.adjustSize()
        self.clock.move(
            self._viewport.width() - self.clock.width() - 8, self._viewport.height() - self.clock.height() - 8
        )
