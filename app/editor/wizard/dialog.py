"""The wizard's window. The graph is made again, on a thread, whenever a choice changes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.assets.jobs import Job, Report
from app.editor.widgets.choosing import MOTION_FILES, choose_files, choose_folder
from app.editor.widgets.plain import Choice, ShortLabel, column, label, push, row, set_role
from app.editor.wizard.listing import Key, TakeList
from graph_core.errors import KinetreeError
from graph_core.formats.bvh.conventions import UNITS
from graph_core.motion.asset import UpAxis
from graph_core.takes.making import Made, make_graph, ranges_of

_BROWSE = object()
_AS_FOUND = "As found", None
_OPTIONS: dict[str, tuple[str, list[tuple[str, Any]]]] = {
    "character": (
        "Character",
        [("From the takes", None), ("The mannequin", "builtin:mannequin"), ("Choose a model…", _BROWSE)],
    ),
    "scale": ("Units", [_AS_FOUND, *((name[0].upper() + name[1:], scale) for scale, name in UNITS.items())]),
    "up": ("Up", [_AS_FOUND, *((axis.upper(), axis) for axis in get_args(UpAxis))]),
}
_EMPTY = "Add takes, or drop files and folders here.\nOne cycle of one forward gait is enough."
_WAITING = "Each take will be listed here, with what becomes of it."
_MOST_NOTES = 8


class Wizard(QtWidgets.QDialog):
    """It isn't modal, so the editor plays on."""

    chosen: Any = QtCore.Signal(object)  # a graph, to be opened

    def __init__(self, window: QtWidgets.QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("New graph from takes")
        self.setAcceptDrops(True)
        self.folder = Path.cwd()  # where files were last chosen
        self.made: Made | None = None  # None while it is out of date
        self._paths: list[Path] = []
        self._unticked: set[Key] = set()
        self._options: dict[str, Any] = dict.fromkeys(_OPTIONS)
        self._job: Job | None = None
        self._wanted = False  # whether a job is to start when the last has ended
        self._timer = QtCore.QTimer(self, interval=50)
        self._timer.timeout.connect(self._poll)

        self.add_files = push("Add takes…", "BVH, glTF or FBX files, of one clip or many", self._choose_files)
        self.add_folder = push("Add a folder…", "Every motion file in it, and in its folders", self._choose_folder)
        self.clear = push("Clear", "Take all the takes off the list", self.start_over)
        self.choices = {name: Choice() for name in _OPTIONS}
        head = row(self.add_files, self.add_folder, self.clear, None)
        for name, choice in self.choices.items():
            choice.setFixedWidth({"character": 160, "scale": 110, "up": 90}[name])
            choice.setAccessibleName(_OPTIONS[name][0])
            choice.chosen.connect(partial(self._set_option, name))
            head.addSpacing(8)
            head.addWidget(label(_OPTIONS[name][0]))
            head.addWidget(choice)
        self.takes = TakeList()
        self.takes.ticked.connect(self._tick)
        self.summary, self.notes = label(wrap=True), label(role="hint", wrap=True)
        self.doing = ShortLabel("hint")
        self.meter = QtWidgets.QProgressBar(textVisible=False, maximum=100)
        self.meter.setFixedSize(220, 6)
        self.meter.setStyleSheet(
            f"QProgressBar {{ background: {theme.SEAM}; border: none }}"
            f"QProgressBar::chunk {{ background: {theme.ACCENT} }}"
        )
        self.stop = push("Stop", "Stop working on the takes, and keep the list", self._stop)
        self.resume = push("Go on", "Work on the takes again", self._remake)
        self.open_graph = push("Open the graph", "It opens unsaved", self._open)
        self.cancel = push("Cancel", "Close this, and leave the editor as it is", self.reject)
        for button in self.findChildren(QtWidgets.QPushButton):
            button.setAutoDefault(False)
        self.open_graph.setDefault(True)
        foot = row(self.meter, self.stop, self.resume, self.doing, self.open_graph, self.cancel)
        foot.setSpacing(8)
        foot.setStretchFactor(self.doing, 1)
        layout = column(self, margin=12, spacing=8)
        layout.addLayout(head)
        layout.addWidget(self.takes, 1)
        layout.addWidget(self.summary)
        layout.addWidget(self.notes)
        layout.addLayout(foot)
        self.resize(QtCore.QSize(980, 620).boundedTo(self.screen().availableSize()))
        self.finished.connect(self.start_over)
        self.start_over()

    @property
    def busy(self) -> bool:
        return self._wanted or not (self._job is None or self._job.cancelled)

    def add(self, paths: Sequence[Path]) -> None:
        if paths:
            self.folder, self._paths = paths[0].parent, list(dict.fromkeys([*self._paths, *paths]))
            self._remake()

    def start_over(self) -> None:
        self._paths, self._unticked = [], set()
        self.takes.show_outcomes([], ())
        self._remake()

    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _choose_files(self) -> None:
        self.add(choose_files(self, "Add takes", self.folder, MOTION_FILES, many=True))

    def _choose_folder(self) -> None:
        self.add(choose_folder(self, "Add a folder of takes", self.folder))

    def _set_option(self, name: str, value: Any) -> None:
        if value is _BROWSE:
            value = next(map(str, choose_files(self, "Character", self.folder, MOTION_FILES)), self._options[name])
        self._options[name] = value
        self._remake()

    def _tick(self, key: Key, ticked: bool) -> None:
        (self._unticked.discard if ticked else self._unticked.add)(key)
        self._remake()

    def _remake(self) -> None:
        self._stop()
        self.made, self._wanted = None, bool(self._paths)
        self._timer.start()
        self.takes.hint = _WAITING if self._paths else _EMPTY
        self.takes.viewport().update()
        if not self._paths:
            self._sum_up("")
        self._show_state()

    def _stop(self) -> None:
        self._wanted = False
        if self._job:
            self._job.cancelled = True
        self._show_state()

    def _poll(self) -> None:
        if (job := self._job) and job.wait():
            self._job = None
            if not job.cancelled:
                self._take(job)
        if self._job is None and self._wanted:
            self._wanted = False
            self._job = Job(partial(_make, list(self._paths), set(self._unticked), dict(self._options)))
        if self._job is None:
            self._timer.stop()
        self._show_state()

    def _take(self, job: Job) -> None:
        try:
            self.made = made = job.result()
        except KinetreeError as error:
            self._sum_up(str(error), "error")
            return
        self.takes.show_outcomes(made.outcomes, self._unticked)
        if made.graph is None:
            self._sum_up("No take gives a forward gait, so there is no graph yet. Add a walk or a run.", "warning")
            return
        used, nodes = sum(bool(each.nodes) for each in made.outcomes), len(made.graph.to_dict()["nodes"])
        text = f"{nodes} nodes from {used} of {len(made.outcomes)} takes, played by {Path(made.character).name}."
        self._sum_up(f"{text}    {';  '.join(ranges_of(made.graph))}", notes=made.notes)

    def _sum_up(self, text: str, role: str = "", notes: Sequence[str] = ()) -> None:
        more = [f"And {len(notes) - _MOST_NOTES} more."] * (len(notes) > _MOST_NOTES)
        set_role(self.summary, role)
        for line, words in ((self.summary, text), (self.notes, "\n".join([*notes[:_MOST_NOTES], *more]))):
            line.setText(words)
            line.setVisible(bool(words))

    def _show_state(self) -> None:
        for name, choice in self.choices.items():
            value, options = self._options[name], _OPTIONS[name][1]
            known = value in [each for _, each in options]
            choice.offer(options if known else [(Path(value).name, value), *options], value)
        job, busy = None if self._wanted else self._job, self.busy
        self.meter.setValue(round(100 * (job.share or 0)) if job else 0)
        self.doing.setText(job.text if job and busy else "")
        self.meter.setVisible(busy)
        self.stop.setVisible(busy)
        self.resume.setVisible(bool(self._paths) and not busy and self.made is None)
        self.summary.setEnabled(not busy)
        self.clear.setEnabled(bool(self._paths))
        self.open_graph.setEnabled(self.made is not None and self.made.graph is not None)

    def _open(self) -> None:
        if self.made and self.made.graph:
            self.chosen.emit(self.made.graph)


def _make(paths: list[Path], unticked: set[Key], options: dict[str, Any], report: Report) -> Made:
    return make_graph(paths, **options, leave_out=unticked, strict=False, progress=lambda at, doing: report(doing, at))
