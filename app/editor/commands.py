"""The window's menus and shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.canvas.actions import fill
from app.editor.examples import fill_examples
from app.editor.files import FileCommands
from app.editor.guidance.palette import Palette
from app.editor.guidance.shortcuts import ShortcutList
from app.editor.nesting import is_clip, is_machine, is_subgraph, node_at
from app.editor.panels.stage import Stage
from app.editor.recording.checklist import choose_and_export_clips
from app.editor.session import Session
from app.editor.widgets.plain import caption, tip
from app.editor.workspace import Workspace


class Commands(QtCore.QObject):
    def __init__(
        self, window: QtWidgets.QMainWindow, session: Session, workspace: Workspace, files: FileCommands, stage: Stage
    ) -> None:
        super().__init__(window)
        self._session, self._workspace, self._files = session, workspace, files
        menus, canvas, chart = window.menuBar(), workspace.canvas, workspace.chart

        menu = self.file_menu = menus.addMenu("&File")
        self.new = _add(menu, "New", "file-outline", files.new, "Ctrl+N")
        self.new_scene = _add(menu, "New scene", "cube-outline", files.new_scene, "Ctrl+Shift+N")
        self.open = _add(menu, "Open…", "folder-open-outline", files.choose_and_open, "Ctrl+O")
        self.recent = menu.addMenu(theme.icon("history"), "Open recent")
        self.recent.setToolTipsVisible(True)
        self.recent.aboutToShow.connect(self._list_recent)
        self._recover = _add(menu, "Recover unsaved work…", "lifebuoy", files.recover)
        self.import_ = _add(menu, "Import…", "import", files.choose_and_import, "Ctrl+I")
        _add(menu, "Import a folder…", "folder-plus-outline", files.choose_and_import_folder)
        menu.addSeparator()
        self.save = _add(menu, "Save", "content-save-outline", files.save, "Ctrl+S")
        self.save_as = _add(menu, "Save as…", "content-save-edit-outline", files.save_as, "Ctrl+Shift+S")
        self._revert = _add(menu, "Revert to the saved file", "file-refresh-outline", files.outside.revert)
        menu.aboutToShow.connect(self._refresh_files)
        menu.addSeparator()
        _add(menu, "Export clips…", "export", lambda: choose_and_export_clips(window, session, files), "Ctrl+E")
        self.after_exports = menu.addSeparator()
        _add(menu, "Quit", "exit-to-app", window.close, "Ctrl+Q")

        menu = menus.addMenu("&Edit")
        self.undo = _add(menu, "Undo", "undo", session.undo, "Ctrl+Z")
        self.redo = _add(menu, "Redo", "redo", session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        menu.addActions(workspace.canvas_actions.clipboard)
        menu.addSeparator()
        self.add = _add(menu, "Add node", "plus", lambda: workspace.front.open_search(), "Tab")
        self.rename = _add(menu, "Rename", "form-textbox", workspace.rename_selection, "F2")
        self.to_output = _add(menu, "Wire to the output", "export", canvas.wire_selection_to_output)
        self.delete = _add(
            menu, "Delete", "delete-outline", lambda: workspace.front.delete_selection(), "Del", "Backspace"
        )
        select_all = _add(menu, "Select all", "select-all", lambda: workspace.front.select_all(), "Ctrl+A")
        self.tidy = _add(menu, "Tidy the layout", "sitemap-outline", lambda: workspace.front.tidy(), "Ctrl+L")
        self.find = _add(menu, "Find…", "magnify", workspace.open_finder, "Ctrl+F")
        fill(menus.addMenu("&Node"), [*workspace.canvas_actions.of_nodes, workspace.canvas_actions.dissolve])

        menu = self.view_menu = menus.addMenu("&View")
        self.frame = _add(menu, "Frame all nodes", "fit-to-screen-outline", lambda: workspace.front.frame_all(), "Home")
        self.frame_selection = _add(menu, "Frame the selection", "fit-to-page-outline", workspace.frame_selection, "F")
        self.enter = _add(menu, "Go inside", "arrow-down-right", workspace.enter_selection, "Return", "Enter")
        self.leave = _add(menu, "Go back out", "arrow-up-left", session.leave, "Alt+Up")
        workspace.canvas_actions.fill_menus([self.enter, self.to_output], self.rename, self.delete)
        chart.state_menu.addActions([self.enter, self.rename, self.delete])
        chart.arrow_menu.addAction(self.delete)
        menu.addSeparator()
        self.assets = menu.addAction(theme.icon("folder-play-outline"), "Assets or inspector")
        self.assets.setShortcut("Ctrl+Shift+A")
        menu.addActions(stage.view_actions)
        menu.addMenu(stage.meshes)
        menu.addAction(stage.as_crowd)
        self.playback_menu = menus.addMenu("&Playback")
        self.playback_menu.addActions(stage.transport_actions)
        self.examples = menus.addMenu("E&xamples")
        fill_examples(self.examples, lambda file: files.open(file, as_copy=True))
        self.palette, self.shortcuts = Palette(window), ShortcutList(window)
        menu = self.help_menu = menus.addMenu("&Help")
        _add(menu, "Command palette…", "console-line", self.palette.open, "Ctrl+Shift+P", "F3")
        _add(menu, "Shortcuts", "keyboard-outline", self.shortcuts.present, "F1")

        # These keys mean something else in the other panels.
        for action in (self.add, self.delete, select_all, self.frame, self.frame_selection, self.enter):
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            for view in workspace.views:
                view.addAction(action)
        session.changed.connect(self._refresh)
        session.selected.connect(self._refresh)
        canvas.viewer.selection_settled.connect(self._refresh)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in (recent := self._files.profile.recent_files):
            title = caption(f"{path.name:.60}  ({path.parent.name:.30})")
            _add(self.recent, title, "file-outline", partial(self._files.open, str(path))).setToolTip(tip(str(path)))
        self.recent.addSeparator()
        _add(self.recent, "Clear the list", "close", self._files.profile.forget_recent).setEnabled(bool(recent))

    def _refresh_files(self) -> None:
        self._recover.setEnabled(self._files.can_recover)
        self._revert.setEnabled(self._session.modified and bool(self._session.work.files))

    def _refresh(self) -> None:
        session = self._session
        for action, verb, step in ((self.undo, "Undo", session.undo_label), (self.redo, "Redo", session.redo_label)):
            text = f"{verb}: {step[:60]}" if step else verb
            action.setEnabled(step is not None)
            action.setText(caption(text))
            action.setToolTip(tip(text))
        editable, node = session.linked is None and session.has_graph, len(session.selection) == 1
        state = [field for field, _ in session.parts] == ["states"]
        raw = node_at(session.document, session.selection[0]) if node else None
        for action in (self.add, self.delete, self.tidy):
            action.setEnabled(editable)
        self.add.setText("Add state" if session.machine else "Add node")
        self.rename.setEnabled(editable and (node or state or self._workspace.has_comment_selected))
        self.to_output.setEnabled(editable and node)
        self.enter.setEnabled(state or is_machine(raw) or is_subgraph(raw) or is_clip(raw))
        self.enter.setText("Go to its pose" if state else "Open its timeline" if is_clip(raw) else "Go inside")
        self.leave.setEnabled(bool(session.trail))


def _add(menu: QtWidgets.QMenu, text: str, icon: str, run: Callable[[], object], *keys: str) -> QtGui.QAction:
    action = menu.addAction(theme.icon(icon), text)
    action.setShortcuts([QtGui.QKeySequence(key) for key in keys])
    action.setToolTip(text.rstrip("…") + (f" ({keys[0]})" if keys else ""))
    action.triggered.connect(lambda: run())
    return action
