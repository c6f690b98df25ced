"""The audit's dock. It opens over the canvas, so that the preview, the sliders and the inspector stay in view."""

from PySide6 import QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.audit.replay import show_moment
from app.editor.audit.running import Runner
from app.editor.audit.views import ExamplesView, FindingsView, MapView, Tiles
from app.editor.nesting import trail_to
from app.editor.playback import Playback
from app.editor.session import Session, draft_of
from app.editor.widgets.plain import Choice, ShortLabel, bar, column, label, set_role, tip, tool
from graph_core.audit.auditing import Audit, Options
from graph_core.audit.findings import Finding
from graph_core.audit.gauging import Trial
from graph_core.document.document import Document, split_address
from graph_core.errors import KinetreeError

_EFFORTS = (200, 1000, 10_000)  # settings


class AuditDock(QtWidgets.QDockWidget):
    def __init__(self, window: QtWidgets.QMainWindow, session: Session, playback: Playback) -> None:
        super().__init__("Audit", window)
        self._session, self._playback = session, playback
        self.setObjectName("audit")
        self.audit: Audit | None = None
        self.settings = _EFFORTS[1]
        self._audited: Document | None = None
        self._starting: Document | None = None
        self.runner = Runner(self)
        self.switch = QtGui.QAction(theme.icon("clipboard-pulse-outline"), "Audit", self)
        self.switch.setCheckable(True)
        self.switch.setShortcut("Ctrl+Shift+U")
        self.switch.setToolTip("Find where the graph moves badly (Ctrl+Shift+U)")
        self.switch.toggled.connect(self._open)

        self.run = tool("play", "Sweep the variables and the transitions", self._run_or_cancel, "Run")
        self.effort, self.status, self.progress = Choice(), ShortLabel("hint"), QtWidgets.QProgressBar()
        self.effort.offer([(f"{count:,} settings", count) for count in _EFFORTS], self.settings)
        self.effort.setFixedWidth(128)
        self.effort.setToolTip(tip("How many settings of the variables to try, for 3 s each"))
        self.effort.chosen.connect(lambda count: setattr(self, "settings", count))
        self.progress.setTextVisible(False)
        self.progress.setFixedHeight(3)
        self.progress.setStyleSheet(
            f"QProgressBar {{ border: none; background: {theme.PANEL}; }} ::chunk {{ background: {theme.ACCENT}; }}"
        )
        self.back = tool("close", "Back to the graph", self.switch.toggle)
        head = bar(label("Audit  ", "heading"), self.run, self.effort, label(" "), self.status, self.back)
        head.layout().setStretch(4, 1)  # type: ignore[union-attr]
        self.setTitleBarWidget(QtWidgets.QWidget())
        column(self.titleBarWidget()).addWidget(head)

        self.tiles, self.findings = Tiles(), FindingsView()
        self.map, self.examples = MapView(playback), ExamplesView(playback)
        plots, parts = QtWidgets.QSplitter(handleWidth=3), QtWidgets.QSplitter(Qt.Orientation.Vertical, handleWidth=3)
        for splitter, widgets, sizes in (
            (plots, (self.map, self.examples), [3600, 2900]),
            (parts, (plots, self.findings), [3500, 2900]),
        ):
            for widget in widgets:
                splitter.addWidget(widget)
            splitter.setSizes(sizes)
        self.setWidget(QtWidgets.QWidget())
        self.widget().setMinimumWidth(380)  # or beside a scene it would widen the window
        layout = column(self.widget(), spacing=0)
        for part in (self.progress, self.tiles):
            layout.addWidget(part)
        layout.addWidget(parts, 1)
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self)
        window.addAction(self.switch)
        self.hide()

        self.runner.progressed.connect(self._show_progress)
        self.runner.ended.connect(self._end)
        self.tiles.chosen.connect(self.map.show_measure)
        self.map.heatmap.picked.connect(self._show_spot)
        self.examples.view.picked.connect(self._select)
        self.findings.picked.connect(self._show_finding)
        session.opened.connect(self._forget)
        session.changed.connect(self._refresh)
        playback.sampled.connect(self._follow)
        self._show(None)

    def _open(self, on: bool) -> None:
        self.setVisible(on)
        self._refresh()

    def _run_or_cancel(self) -> None:
        if self.runner.busy:
            self.runner.cancel()
            self.status.setText("Stopping…")
            return
        graph = self._session.graph
        if self._playback.warming:
            self._session.refused.emit("the kernels are still being compiled; try again in a moment")
        elif any(problem.severity == "error" for problem in graph.problems):
            self._session.refused.emit("a graph can be audited once it has an output and no errors; see Problems")
        else:
            draft, self._starting = draft_of(graph._document), graph._document
            draft._name, draft._compiled = graph._name, graph._compiled
            self.runner.start(draft, Options(self.settings))
            self._refresh()
            self._show_progress("Starting", 0)

    def _show_progress(self, doing: str, share: float) -> None:
        set_role(self.status, "hint")
        self.status.setText(f"{doing}…")
        self.progress.setValue(max(round(100 * share), 2))

    def _end(self, outcome: object) -> None:
        self.progress.setValue(0)
        if isinstance(outcome, Audit):
            self._audited = self._starting
            self._show(outcome)
        self._refresh()
        if isinstance(outcome, KinetreeError):
            self._session.refused.emit(str(outcome))
        elif isinstance(outcome, Exception):
            raise outcome

    def _forget(self) -> None:
        self.runner.cancel()
        self._show(None)

    def _show(self, audit: Audit | None) -> None:
        self.audit = audit
        self.tiles.show_audit(audit)
        self.findings.show_audit(audit)
        self.map.show_survey(audit.survey if audit else None)
        if audit and audit.findings:
            self.tiles.buttons[audit.findings[0].measure].click()

    def _refresh(self) -> None:
        busy, audit = self.runner.busy, self.audit
        self.run.setText("Cancel" if busy else "Run")
        self.run.setIcon(theme.icon("stop" if busy else "play", theme.ACCENT))
        self.effort.setEnabled(not busy)
        if not self.switch.isChecked():
            return
        self.examples.show_graph(self._session.graph._compilation())
        if busy:
            return
        now = self._session.graph._document.setting(("layout",), None)
        stale = audit and self._audited and not now.same_as(self._audited.setting(("layout",), None))
        set_role(self.status, "warning" if stale else "hint")
        if stale or audit is None:
            self.status.setText("The graph has changed since; run it again" if stale else "")
        else:
            tried, count = sum(each.tried for each in audit.transitions), len(audit.transitions)
            self.status.setText(
                f"{len(audit.survey.trials):,} trials" + f", {tried} of {count} transitions" * bool(count)
            )

    def _follow(self) -> None:
        if self.switch.isChecked():
            self.map.follow()
            self.examples.follow()

    def _show_spot(self, trial: int) -> None:
        if self.audit:
            survey = self.audit.survey
            self._replay(survey.trials[trial], int(survey.readings[self.map.measure].ticks[trial]))

    def _show_finding(self, finding: Finding) -> None:
        self.tiles.buttons[finding.measure].click()
        self._select(finding.node)
        self._replay(finding.trial, finding.tick)

    def _select(self, node: str) -> None:
        self._session.show_trail(trail_to(split_address(node)[0]))
        self._session.select([node] if self._session.has_node(node) else [])

    def _replay(self, trial: Trial, tick: int) -> None:
        try:
            show_moment(self._playback, trial, tick)
        except KinetreeError as error:
            self._session.refused.emit(str(error))
