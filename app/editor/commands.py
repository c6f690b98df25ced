"""The window's menus and shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.canvas.canvas import Canvas
from app.editor.files import FileCommands
from app.editor.panels.stage import Stage
from app.editor.session import Session
from app.editor.widgets.plain import caption, tip
from graph_core.document.files import builtin_graphs


class Commands(QtCore.QObject):
    def __init__(
        self, window: QtWidgets.QMainWindow, session: Session, canvas: Canvas, files: FileCommands, stage: Stage
    ) -> None:
        super().__init__(window)
        self._session = session
        menus = window.menuBar()

        menu = menus.addMenu("&File")
        self.new = _add(menu, "New", "file-outline", files.new, "Ctrl+N")
        self.open = _add(menu, "Open…", "folder-open-outline", files.choose_and_open, "Ctrl+O")
        builtins = menu.addMenu("Open a built-in graph")
        for name in builtin_graphs():
            builtins.addAction(name, partial(files.open, name))
        self.import_ = _add(menu, "Import…", "import", files.choose_and_import, "Ctrl+I")
        menu.addSeparator()
        self.save = _add(menu, "Save", "content-save-outline", files.save, "Ctrl+S")
        self.save_as = _add(menu, "Save as…", "content-save-edit-outline", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        _add(menu, "Quit", "exit-to-app", window.close, "Ctrl+Q")

        menu = menus.addMenu("&Edit")
        self.undo = _add(menu, "Undo", "undo", session.undo, "Ctrl+Z")
        self.redo = _add(menu, "Redo", "redo", session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        self.add = _add(menu, "Add node", "plus", canvas.open_search, "Tab")
        self.rename = _add(menu, "Rename", "form-textbox", canvas.rename_asked.emit, "F2")
        self.to_output = _add(menu, "Wire to the output", "export", canvas.wire_selection_to_output)
        self.delete = _add(menu, "Delete", "delete-outline", canvas.delete_selection, "Del", "Backspace")
        select_all = _add(menu, "Select all", "select-all", canvas.select_all, "Ctrl+A")
        self.tidy = _add(menu, "Tidy the layout", "sitemap-outline", canvas.tidy, "Ctrl+L")
        canvas.node_menu.addActions([self.rename, self.to_output, self.delete])

        menu = menus.addMenu("&View")
        self.frame = _add(menu, "Frame all nodes", "fit-to-screen-outline", canvas.drawing.frame_all, "F", "Home")
        menu.addSeparator()
        menu.addActions(stage.view_actions)
        menus.addMenu("&Playback").addActions(stage.transport_actions)

        # These keys mean something else in the other panels.
        for action in (self.add, self.delete, select_all, self.frame):
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            canvas.viewer.addAction(action)
        session.changed.connect(self._refresh)
        session.selected.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        for action, verb, step in ((self.undo, "Undo", session.undo_label), (self.redo, "Redo", session.redo_label)):
            text = f"{verb}: {step[:60]}" if step else verb
            action.setEnabled(step is not None)
            action.setText(caption(text))
            action.setToolTip(tip(text))
        for action in (self.rename, self.to_output):
            action.setEnabled(len(session.selection) == 1)


def _add(menu: QtWidgets.QMenu, text: str, icon: str, run: Callable[[], object], *keys: str) -> QtGui.QAction:
    action = menu.addAction(theme.icon(icon), text)
    action.setShortcuts([QtGui.QKeySequence(key) for key in keys])
    action.setToolTip(text.rstrip("…") + (f" ({keys[0]})" if keys else ""))
    action.triggered.connect(lambda: run())
    return action
