"""The ergonomics check: the script, tried on bodies of several heights while the window stays in use."""

from collections.abc import Iterator
from functools import partial

from PySide6 import QtCore, QtWidgets

from app.editor.assets.jobs import Job, Report
from app.editor.performing.notes import Note, Notes, of_message
from app.editor.session import draft_of
from app.editor.widgets.plain import ShortLabel, column, label, push, row, tip
from graph_core.behaviour.scripts import Script
from graph_core.errors import KinetreeError
from graph_core.world.ergonomics import Trial, heights_in, trial
from graph_core.world.scene.scene import Scene
from graph_core.world.scene.setup import Sources

_OUTDATED = "Edited since this check"


class Heights(QtWidgets.QWidget):
    asked = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.trials: list[Trial] = []
        self._job: Job | None = None
        self._file, self._outdated = "", False
        self.range = QtWidgets.QLineEdit("1.45:2.05:0.15")
        self.range.setFixedWidth(110)
        self.range.setToolTip(tip("Heights in metres: a list such as 1.55, 1.75, or FROM:TO:STEP"))
        self.range.returnPressed.connect(self.asked)
        self.button = push("Check", "Perform the script at each height, from the scene's start", self._press)
        self.status = ShortLabel("hint")
        self.notes = Notes("Check who can't reach what, and by how much, over a range of body heights.")
        head = row(label("Metres"), self.range, self.button, self.status)
        head.setContentsMargins(8, 4, 6, 4)
        head.setStretch(3, 1)
        layout = column(self, spacing=0)
        layout.addLayout(head)
        layout.addWidget(self.notes, 1)
        self._timer = QtCore.QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, scene: Scene, character: str, script: Script, walk: bool) -> None:
        heights = heights_in(self.range.text())
        self.cancel()
        graphs = {key: draft_of(graph._document) for key, graph in scene.sources.graphs.items()}
        copy = Scene(scene.document, scene.name, Sources(graphs))
        self.trials, self._file, self._outdated = [], script.name, False
        self._job = Job(partial(_try, copy, character, heights, script, walk, self.trials, self._job))
        self.button.setText("Cancel")
        self._timer.start()
        self._poll()

    def cancel(self) -> None:
        """The height that is being tried runs to its end, unheeded."""
        if self._job:
            self._job.cancelled = True
        if self.busy:
            self._end("Cancelled")

    def clear(self) -> None:
        self.cancel()
        self.trials = []
        self.status.clear()
        self.notes.show_notes([])

    def outdate(self) -> None:
        self._outdated = True
        if self.trials and not self.busy:
            self.status.setText(_OUTDATED)

    def _press(self) -> None:
        self.cancel() if self.busy else self.asked.emit()

    def _poll(self) -> None:
        assert self._job
        is_over = self._job.wait()
        notes = [note for each in list(self.trials) for note in self._notes_of(each)]
        self.notes.show_notes(notes)
        self.status.setText(self._job.text)
        if is_over:
            able = sum(each.seconds is not None for each in self.trials)
            self._end(_OUTDATED if self._outdated else f"{able} of {len(self.trials)} can do all of it")
            try:
                self._job.result()
            except KinetreeError as error:
                self.status.clear()
                self.notes.show_notes([*notes, Note(str(error), "error")])

    def _notes_of(self, tried: Trial) -> Iterator[Note]:
        lead = f"{tried.height:.2f} m"
        if tried.seconds is not None:
            yield Note(f"{lead}  done in {tried.seconds:.1f} s", "good")
        for failure in tried.failures:
            yield of_message(lead, failure.message, self._file, "error" if tried.seconds is None else "warning")

    def _end(self, status: str) -> None:
        self._timer.stop()
        self.button.setText("Check")
        self.status.setText(status)


def _try(
    scene: Scene,
    character: str,
    heights: list[float],
    script: Script,
    walk: bool,
    trials: list[Trial],
    earlier: Job | None,
    report: Report,
) -> None:
    if earlier:
        earlier.wait(None)
    for done, height in enumerate(heights):
        report(f"Trying {height:.2f} m, {done + 1} of {len(heights)}…", None)
        trials.append(trial(scene, character, height, script, walk))
