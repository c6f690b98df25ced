"""The timeline's buttons for analysis. Each works on a thread, and then makes one undo step."""

from functools import partial

from PySide6 import QtWidgets

from app.editor.assets.jobs import Jobs, Report
from app.editor.clips import blend_position, move_points
from app.editor.session import Session
from app.editor.timeline import findings
from app.editor.timeline.findings import Finder, Finding, Subject
from app.editor.timeline.reading import read_clip
from app.editor.widgets.plain import row, tool
from graph_core.errors import KinetreeError

# By its text: a button's icon, its undo step, what it finds, and its help.
_BUTTONS: dict[str, tuple[str, str, Finder, str]] = {
    "Kind": ("help-rhombus-outline", "Classify", findings.kind, "Idle, gait, turn, start or stop? It loops to suit"),
    "Best cycle": ("content-cut", "Cut", findings.best_cycle, "Cut its best cycle, or its stand, start or stop"),
    "Close seam": ("link-variant", "Change the seam of", findings.seam, "Loop, and ease the end onto the start"),
    "Footfalls": ("shoe-print", "Mark the footfalls of", findings.footfalls, "Put a marker where each foot lands"),
    "Contacts": ("foot-print", "Mark the contacts of", findings.contacts, "Send an event while each foot is down"),
    "Speeds": ("speedometer", "Place", findings.speeds, "Measure the cut, and put it there in its blend spaces"),
}


class AnalysisButtons(QtWidgets.QWidget):
    def __init__(self, session: Session, jobs: Jobs) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._address: str | None = None
        self.buttons = {
            text: tool(icon, help, partial(self._find, step, finder), text)
            for text, (icon, step, finder, help) in _BUTTONS.items()
        }
        self.buttons["Close seam"].setCheckable(True)
        row(*self.buttons.values(), on=self)

    def show_clip(self, address: str | None) -> None:
        self._address, subject = address, self._subject(address)
        self.setEnabled(subject is not None and self._session.linked is None)
        is_closed = subject is not None and subject.reading.loops and subject.raw.get("close_seam") is not False
        self.buttons["Close seam"].setChecked(is_closed)

    def _subject(self, address: str | None) -> Subject | None:
        document = self._session.document
        reading = read_clip(document, address) if address else None
        return Subject(document, address, reading) if address and reading else None

    def _find(self, step: str, finder: Finder) -> None:
        self.show_clip(self._address)  # the seam's button follows the graph, not the click
        self._start(step, finder, self._address)

    def _start(self, step: str, finder: Finder, address: str | None) -> None:
        if (subject := self._subject(address)) is None:
            return
        session, graph = self._session, self._session.graph

        def work(report: Report) -> Finding | KinetreeError:
            report(f"Analysing {address}", None)
            try:
                return finder(subject)
            except KinetreeError as error:
                return error

        def done(found: Finding | KinetreeError) -> None:
            if session.graph is not graph:
                return
            if session.document is not subject.document:
                self._start(step, finder, address)
            elif isinstance(found, KinetreeError):
                session.refused.emit(str(found))
            else:
                self._apply(f"{step} {address}", subject.address, found)

        self._jobs.run(work, done, "It was not analysed.", key=(step, address))

    def _apply(self, step: str, address: str, found: Finding) -> None:
        session = self._session
        with session.edit(step) as graph:
            recuts = (address, ("end",)) in found.changes
            position = blend_position(session.document, address) if recuts else None
            for (node, path), value in found.changes.items():
                graph.set_field(node, path, value)
            if recuts:
                move_points(session, address, position)
            session.noted.emit(found.told)
