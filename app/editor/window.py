"""The editor's window: it lays the panels out and joins them."""

import traceback
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.assets.panel import AssetsPanel, Sidebar
from app.editor.audit.dock import AuditDock
from app.editor.canvas.canvas import Canvas
from app.editor.commands import Commands
from app.editor.files import FileCommands
from app.editor.inspector.panel import Inspector
from app.editor.nesting import trail_to
from app.editor.panels.problems import ProblemsPanel
from app.editor.panels.stage import Stage
from app.editor.panels.traces import TracesPanel
from app.editor.panels.variables import VariablesPanel
from app.editor.playback import Playback
from app.editor.recording.recorder import Recorder
from app.editor.session import Session
from app.editor.widgets.plain import action_button, bar, column, label
from app.editor.widgets.toast import Toast
from app.editor.workspace import Workspace
from graph_core.document.document import split_address
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError

_SIZE = QtCore.QSize(1600, 900)


class EditorWindow(QtWidgets.QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.playback = Playback(session)
        self.canvas = Canvas(session)
        self.workspace = Workspace(session, self.playback, self.canvas)
        self.files = FileCommands(self, session, self.canvas.drawing)
        self.stage = Stage(self.playback)
        self.inspector = Inspector(session, self.playback, self.files.choose_and_import)
        self.assets = AssetsPanel(session, self.playback, self.files)
        self.sidebar = Sidebar(self.inspector, self.assets)
        self.recorder = Recorder(self.stage.viewport, self.playback, self.files, self.stage.record)
        self.variables = VariablesPanel(session, self.playback)
        self.traces = TracesPanel(self.playback)
        self.problems = ProblemsPanel(session)
        self.commands = Commands(self, session, self.workspace, self.files, self.stage)
        self.commands.file_menu.insertAction(self.commands.after_exports, self.recorder.export)
        self.commands.assets.triggered.connect(self.sidebar.toggle)
        self.audit = AuditDock(self, session, self.playback)
        self.commands.view_menu.addAction(self.audit.switch)
        self.toast = Toast(self)
        self.failure: QtWidgets.QMessageBox | None = None

        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        self.setCentralWidget(
            _split(
                across,
                (_split(down, (self._canvas_panel(), 530), (self.traces, 210)), 650),
                (_split(down, (self.stage, 530), (self.variables, 210)), 406),
                (_split(down, (self.sidebar, 610), (self.problems, 130)), 310),
            )
        )
        self.audit.covers = self.traces.parentWidget()
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("run", theme.ACCENT).pixmap(64))
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))
        self.canvas.viewer.setFocus()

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
        self.problems.picked.connect(self.sidebar.go_to_problem)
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
        box.setText(f"Kinetree ran into a fault of its own. Your graph is intact, and can be saved.\n\n{error!r:.300}")
        box.setDetailedText("".join(traceback.format_exception(error)))
        box.setModal(False)
        box.show()
        self.playback.switched.emit()

    def closeEvent(self, event: QtGui.QCloseEvent) -> None:
        event.ignore()  # so that a fault while asking can't close the window on unsaved work
        if self.recorder.may_discard() and self.files.may_discard():
            self.files.stop()
            self.audit.runner.stop()
            self.playback.stop()
            event.accept()

    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        viewer = self.canvas.viewer
        point = viewer.mapFrom(self, event.position().toPoint())
        spot = viewer.mapToScene(point)
        near = (spot.x(), spot.y()) if viewer.rect().contains(point) else None
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Later, so that a question doesn't hold up the program that the files were dragged from.
        QtCore.QTimer.singleShot(0, self, lambda: self.files.take_drop(paths, near))

    def _canvas_panel(self) -> QtWidgets.QWidget:
        commands, panel = self.commands, QtWidgets.QWidget()
        add = action_button(commands.add, with_text=True)
        importer = action_button(commands.import_, with_text=True)
        audit = action_button(self.audit.switch, with_text=True)
        history = map(action_button, (commands.new, commands.open, commands.save, commands.undo, commands.redo))
        arranging = map(action_button, (commands.tidy, commands.frame))
        layout = column(panel, spacing=0)
        layout.addWidget(bar(label("Graph  ", "heading"), add, importer, audit, None, *history, *arranging))
        layout.addWidget(self.workspace, 1)
        return panel

    def _show_title(self) -> None:
        # Qt reads "[*]" as the place of the modified mark, and a doubled one as itself.
        self.setWindowTitle(f"{self.session.name.replace('[*]', '[*][*]')}[*] \u2013 Kinetree")
        self.setWindowModified(self.session.modified)

    def _show_probe(self) -> None:
        self.canvas.drawing.show_probe(self.playback.probe)

    def _go_to_problem(self, problem: Problem) -> None:
        if problem.node is not None:
            self.workspace.go_to_problem(problem)
            return
        self.session.show_trail(trail_to(split_address(problem.name)[0] if problem.subject == "variable" else ""))
        if problem.subject == "variable" and problem.name in self.variables.rows:
            self.variables.rows[problem.name].unfold.setChecked(True)
            self.variables.reveal(problem.name)
        else:
            self.session.select([])


def _split(direction: Qt.Orientation, *parts: tuple[QtWidgets.QWidget, int]) -> QtWidgets.QSplitter:
    """Each part comes with its share of the room."""
    splitter = QtWidgets.QSplitter(direction, handleWidth=3)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([10 * share for _, share in parts])
    return splitter
