"""The editor's window: it lays the panels out and joins them."""

import traceback
from functools import partial
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.assets.panel import AssetsPanel, Sidebar
from app.editor.audit.dock import AuditDock
from app.editor.canvas.canvas import Canvas
from app.editor.commands import Commands
from app.editor.docking import Docking, Docks
from app.editor.files import FileCommands
from app.editor.guidance.start import StartPage
from app.editor.inspector.panel import Inspector
from app.editor.nesting import trail_to
from app.editor.panels.problems import ProblemsPanel
from app.editor.panels.stage import Stage
from app.editor.panels.traces import TracesPanel
from app.editor.panels.variables import VariablesPanel
from app.editor.performing.panel import ScriptPanel
from app.editor.play.mapping import MappingEditor
from app.editor.play.mode import PlayMode
from app.editor.playback import Playback
from app.editor.profile import Profile
from app.editor.recording.recorder import Recorder
from app.editor.rewind.panels import WhyPanels
from app.editor.scene.ownership import Ownership
from app.editor.scene.pages import is_model
from app.editor.scene.panels import ScenePanels
from app.editor.session import Session
from app.editor.sound import Loudspeaker
from app.editor.timeline.dock import TimelineDock
from app.editor.widgets.dock import Dock, reveal
from app.editor.widgets.plain import action_button, bar, column, label
from app.editor.widgets.toast import Toast
from app.editor.wizard.command import NewFromTakes
from app.editor.workspace import Workspace
from graph_core.document.document import CONTROLS, split_address
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError

_SIZE = QtCore.QSize(1600, 900)


class EditorWindow(QtWidgets.QMainWindow):
    def __init__(self, session: Session, profile: Profile | None = None) -> None:
        super().__init__()
        self.profile = profile or Profile.temporary()
        self.session = session
        self.playback = Playback(session)
        self.canvas = Canvas(session)
        self.workspace = Workspace(session, self.playback, self.canvas)
        self.files = FileCommands(self, session, self.canvas.drawing, self.profile)
        self.stage = Stage(self.playback)
        self.inspector = Inspector(session, self.playback, self.files.choose_and_import)
        self.assets = AssetsPanel(session, self.playback, self.files)
        self.scene = ScenePanels(self, self.stage, self.inspector, self.files.jobs)
        self.ownership = Ownership(session)
        self.sidebar = Sidebar(self.scene.inspectors, self.assets)
        self.recorder = Recorder(self.stage.viewport, self.playback, self.files, self.stage.record)
        self.variables = VariablesPanel(session, self.playback)
        self.inspector.scroller.home = self.variables.scroller.home = self.workspace
        self.traces = TracesPanel(self.playback)
        self.problems = ProblemsPanel(session)
        self.commands = Commands(self, session, self.workspace, self.files, self.stage)
        self.commands.file_menu.insertActions(self.commands.after_exports, self.recorder.exports)
        self.why = WhyPanels(self.stage, self.traces, self.scene.mind, self.commands.playback_menu)
        self.menuBar().insertMenu(self.commands.examples.menuAction(), self.scene.commands.menu)
        self.script = ScriptPanel(self, self.scene.staging, self.files.scripts)
        self.menuBar().insertMenu(self.commands.examples.menuAction(), self.script.commands.menu)
        self.from_takes = NewFromTakes(self.workspace, self.files, self.playback)
        self.commands.file_menu.insertAction(self.commands.new_scene, self.from_takes.action)
        self.commands.assets.triggered.connect(self.sidebar.toggle)
        self.audit = AuditDock(self, session, self.playback)
        self.commands.view_menu.addAction(self.audit.switch)
        self.timeline = TimelineDock(self, self.playback, self.stage.viewport, self.files.jobs)
        self.commands.view_menu.addAction(self.timeline.switch)
        self.workspace.clip_opened.connect(lambda: self.timeline.switch.setChecked(True))
        self.play = PlayMode(self.stage, self.scene.staging.follow)
        self.commands.playback_menu.addSeparator()
        self.commands.playback_menu.addAction(self.play.switch)
        self.loudspeaker = Loudspeaker(self.playback, self.profile)
        self.commands.playback_menu.addAction(self.loudspeaker.mute)
        self.menuBar().setCornerWidget(self.files.outside)
        self.files.outside.hide()
        self.toast = Toast(self)
        self.failure: QtWidgets.QMessageBox | None = None

        self.start, self.mapping = StartPage(self.files), MappingEditor(session)
        docks = self.docks = Docks(
            graph=Dock(self, "Graph", self._canvas_panel()),
            start=Dock(self, "Start", self.start),
            controls=Dock(self, "Controls", self.mapping),
            script=Dock(self, "Script", self.script),
            sidebar=Dock(self, "Inspector", self.sidebar),
            problems=Dock(self, "Problems", self.problems),
            variables=Dock(self, "Variables"),
            past=Dock(self, "Traces", self.why.tabs),
            outliner=Dock(self, "Outliner", self.scene.contents),
            mind=Dock(self, "Character", self.scene.mind),
            audit=self.audit,
            timeline=self.timeline,
        )
        switches = {docks.audit: self.audit.switch, docks.timeline: self.timeline.switch}
        self.docking = Docking(self, docks, switches, self.profile)
        self.menuBar().insertMenu(self.commands.help_menu.menuAction(), self.docking.menu)
        self.commands.playback_menu.addAction(
            theme.icon("controller-classic-outline"), "Controls", partial(reveal, docks.controls)
        )
        self.setCentralWidget(self.stage)
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("run", theme.ACCENT).pixmap(64))
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))
        self.restoreGeometry(self.profile.read("window"))
        self._arrange()

        session.replaced.connect(self._arrange)
        session.replaced.connect(self._leave_start)
        session.replaced.connect(self.script.directing.accompany)
        docks.script.visibilityChanged.connect(self.script.watch)
        self.script.wanted.connect(partial(self.docking.show, docks.script))
        docks.start.visibilityChanged.connect(lambda seen: self.start.refresh() if seen else None)
        for dock, switch in switches.items():
            switch.toggled.connect(lambda on, dock=dock: (dock if on else docks.graph).raise_())
        self.workspace.clip_opened.connect(docks.timeline.raise_)
        for asked in (self.commands.assets.triggered, self.workspace.rename_asked, self.scene.commands.rename_asked):
            asked.connect(lambda: reveal(docks.sidebar))
        for asked in (self.commands.find.triggered, self.commands.add.triggered):
            asked.connect(lambda: reveal(docks.graph))
        self.why.asked.connect(lambda: reveal(docks.mind if session.scene else docks.past))
        session.opened.connect(self._enable_graph_panels)
        session.selected.connect(self._follow_selection)
        session.changed.connect(self._show_title)
        session.refused.connect(self.toast.refuse)
        session.noted.connect(self.toast.note)
        for refresh in (self.canvas.drawing.update, self.inspector.refresh, self.problems.refresh):
            session.faulted.connect(refresh)
        self.playback.sampled.connect(self._show_probe)
        self.workspace.rename_asked.connect(self.sidebar.inspector_tab.click)
        self.workspace.rename_asked.connect(self.inspector.start_renaming)
        self.workspace.breadcrumbs.open_file.clicked.connect(lambda: self.files.open(session.linked or ""))
        self.problems.picked.connect(self._go_to_problem)
        self.scene.commands.rename_asked.connect(self.sidebar.inspector_tab.click)
        session.changed.emit()

    def report(self, error: BaseException) -> None:
        """Tell the user of an error that nothing caught. Playback pauses, as it may raise again at each frame."""
        if isinstance(error, KinetreeError):
            self.toast.refuse(str(error))
            return
        self.playback.playing = False
        if self.failure and self.failure.isVisible():
            return
        self.failure = box = QtWidgets.QMessageBox(self)
        box.setWindowTitle("Kinetree")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Kinetree ran into a fault of its own. Your work is intact, and can be saved.\n\n{error!r:.300}")
        box.setDetailedText("".join(traceback.format_exception(error)))
        box.setModal(False)
        box.show()
        self.files.autosave.keep_now()
        self.files.scripts.autosave.keep_now()
        self.playback.switched.emit()

    def event(self, event: QtCore.QEvent) -> bool:
        if event.type() == QtCore.QEvent.Type.UpdateRequest:
            # Layouts, new widgets and the canvas would each ask for a frame of their own after this one, and a window
            # that holds OpenGL is composed whole for every frame.
            for kind in (QtCore.QEvent.Type.LayoutRequest, QtCore.QEvent.Type.UpdateLater):
                QtCore.QCoreApplication.sendPostedEvents(None, kind)
            QtCore.QCoreApplication.sendPostedEvents(self.canvas.viewer.scene(), QtCore.QEvent.Type.MetaCall)
        return super().event(event)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self.docking.settle()

    def closeEvent(self, event: QtGui.QCloseEvent) -> None:
        event.ignore()  # so that a fault while asking can't close the window on unsaved work
        if self.recorder.may_discard() and self.files.scripts.may_discard() and self.files.may_discard():
            self.docking.remember()
            self.profile.write("window", bytes(self.saveGeometry().data()))
            self.play.stop()
            self.files.stop()
            self.audit.runner.stop()
            self.script.stop()
            self.playback.stop()
            self.loudspeaker.stop()
            event.accept()

    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        viewer = self.canvas.viewer
        point = viewer.mapFromGlobal(self.mapToGlobal(event.position().toPoint()))
        spot = viewer.mapToScene(point)
        near = (spot.x(), spot.y()) if viewer.rect().contains(point) else None
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Later, so that a question doesn't hold up the program that the files were dragged from.
        viewport = self.stage.viewport
        pixel = viewport.mapFromGlobal(self.mapToGlobal(event.position().toPoint()))
        if self.session.scene and viewport.rect().contains(pixel) and all(map(is_model, paths)):
            for path in paths:
                self.scene.commands.add_mesh(path, pixel)
        else:
            QtCore.QTimer.singleShot(0, self, lambda: self.files.take_drop(paths, near))

    def _arrange(self) -> None:
        is_scene = self.session.scene is not None
        if is_scene == self.docking.is_scene:
            return
        self.docking.leave()
        if is_scene:
            self.docks.variables.release()
            self.scene.mind.holders["Variables"].addWidget(self.variables)
        else:
            self.docks.variables.hold(self.variables)
        self.variables.show()
        self.scene.set_shown(is_scene)
        styles = Qt.ToolButtonStyle
        for button in self._worded:
            button.setToolButtonStyle(styles.ToolButtonIconOnly if is_scene else styles.ToolButtonTextBesideIcon)
        self.why.arrange(is_scene)
        for panel in (self._worded[0].parentWidget(), self.docks.graph.titleBarWidget(), self.stage):
            if panel and (layout := panel.layout()):
                layout.activate()  # or its least size would still be that of the other arrangement
        self.docking.arrange(is_scene)
        (self.stage.viewport if is_scene else self.canvas.viewer).setFocus()

    def _leave_start(self) -> None:
        if not self.start.visibleRegion().isEmpty():
            reveal(self.docks.graph)

    def _enable_graph_panels(self) -> None:
        self.workspace.setVisible(self.session.has_graph)
        for panel in (self.variables, self.assets):
            panel.setEnabled(self.session.has_graph)

    def _follow_selection(self) -> None:
        if self.session.items and self.session.inspects_scene:
            self.sidebar.inspector_tab.setChecked(True)

    def _canvas_panel(self) -> QtWidgets.QWidget:
        commands, panel = self.commands, QtWidgets.QWidget()
        add = action_button(commands.add, with_text=True)
        importer = action_button(commands.import_, with_text=True)
        audit = action_button(self.audit.switch, with_text=True)
        history = map(action_button, (commands.new, commands.open, commands.save, commands.undo, commands.redo))
        arranging = map(action_button, (commands.tidy, commands.frame))
        self._worded = add, importer, audit
        layout = column(panel, spacing=0)
        layout.addWidget(bar(label("Graph  ", "heading"), add, importer, audit, None, *history, *arranging))
        layout.addWidget(self.ownership)
        layout.addWidget(self.workspace, 1)
        layout.addStretch()  # for while a scene has no graph to show
        return panel

    def _show_title(self) -> None:
        # Qt reads "[*]" as the place of the modified mark, and a doubled one as itself.
        self.setWindowTitle(f"{self.session.name.replace('[*]', '[*][*]')}[*] \u2013 Kinetree")
        self.setWindowModified(self.session.modified)

    def _show_probe(self) -> None:
        self.canvas.drawing.show_probe(self.playback.probe)

    def _go_to_problem(self, problem: Problem) -> None:
        if problem.subject == "graph" and problem.field[:1] == (CONTROLS,):
            self.session.show_character(self.session.player_of(problem) or self.session.character)
            reveal(self.docks.controls)
            return
        if problem.node is not None:
            reveal(self.docks.graph)
        if self.scene.go_to_problem(problem):
            self.sidebar.inspector_tab.setChecked(True)
            return
        self.sidebar.go_to_problem(problem)
        if problem.node is not None:
            self.workspace.go_to_problem(problem)
            return
        self.session.show_trail(trail_to(split_address(problem.name)[0] if problem.subject == "variable" else ""))
        if problem.subject == "variable" and problem.name in self.variables.rows:
            self.variables.rows[problem.name].unfold.setChecked(True)
            self.variables.reveal(problem.name)
        else:
            self.session.select([])
