"""The Script menu, whose actions are the panel's buttons too."""

from collections.abc import Callable
from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets

from app.editor import theme
from app.editor.examples import example_scripts
from app.editor.performing import snippets
from app.editor.performing.directing import Directing
from app.editor.performing.text import ScriptText
from app.editor.widgets.plain import caption, tip
from graph_core.errors import KinetreeError

_NO_PLAN = "Only an action script has a plan; a BML block has a schedule."


class ScriptCommands(QtCore.QObject):
    used = QtCore.Signal()  # one is about to be carried out, which the panel should be on show for

    def __init__(self, window: QtWidgets.QWidget, directing: Directing, text: ScriptText) -> None:
        super().__init__(window)
        self._directing, self._text, files = directing, text, directing.files
        menu = self.menu = QtWidgets.QMenu("Sc&ript", window)

        self.new = menu.addMenu(theme.icon("file-plus-outline"), "New script")
        self.new.menuAction().setToolTip("New script, from a template")
        for title, icon, make in (
            ("BML block", "account-voice", snippets.greeting),
            ("Action script", "hand-back-right-outline", snippets.first_script),
            ("Empty BML block", "file-outline", lambda _: snippets.EMPTY_BLOCK),
            ("Empty action script", "file-outline", lambda _: snippets.EMPTY_SCRIPT),
        ):
            self._add(self.new, title, icon, lambda make=make: files.new(make(directing.setting)))  # type: ignore[misc]
        self.new.addSeparator()
        for path in example_scripts():
            title = caption(path.stem.replace("_", " ").capitalize())
            self._add(self.new, title, "content-copy", partial(files.open, path, as_copy=True))
        self.open = self._add(menu, "Open a script…", "folder-open-outline", files.choose_and_open)
        self.derive = self._add(menu, "Derive a script from events…", "import", self._derive)
        menu.addSeparator()
        self.save = self._add(menu, "Save the script", "content-save-outline", files.save)
        self.save_as = self._add(menu, "Save the script as…", "content-save-edit-outline", files.save_as)
        self.save_plan = self._add(menu, "Save its plan…", "export", self._save_plan)
        menu.addSeparator()
        self.insert = menu.addMenu(theme.icon("plus"), "Insert")
        self.insert.menuAction().setToolTip("Insert a behaviour or an action. Ctrl+Space completes a word")
        self.insert.aboutToShow.connect(self._list_snippets)
        menu.addSeparator()
        self.play = self._add(
            menu, "Perform", "play", directing.play, "Perform the script", "Ctrl+Return", "Ctrl+Enter"
        )
        self.play.setIcon(theme.icon("play", theme.SERIES_COLORS[2]))
        self.stop = self._add(menu, "Stop performing", "stop", directing.take.stop)
        self.reset = self._add(menu, "Put everything back", "restore", directing.reset)
        self.walk = self._add(menu, "May walk", "walk", self._set_walk, "Whether the character may move its feet")
        self.record = self._add(menu, "Record a demonstration", "record-circle-outline", self._record)
        self.record.setIcon(theme.icon("record-circle-outline", theme.ERROR))
        self.record.setToolTip(tip("Record a demonstration: move things in the viewport, and get a script"))
        self.take_back = self._add(menu, "Take back the last move", "undo", directing.demonstration.take_back)
        self.set_scene = self._add(menu, "Put the graph in a scene", "cube-outline", directing.set_scene)
        for action in (self.walk, self.record):
            action.setCheckable(True)
        self.walk.setChecked(True)
        menu.aboutToShow.connect(self.refresh)
        self.more = QtWidgets.QMenu(window)
        self.more.addActions([self.save_as, self.save_plan, self.derive])
        text.own_keys = [self._key("Ctrl+S", self.save), self._key("Ctrl+Shift+S", self.save_as)]
        self.save.setToolTip("Save the script (Ctrl+S, while typing in it)")

    def refresh(self) -> None:
        directing = self._directing
        recording, agent = directing.demonstration.recording, directing.take.agent
        for action in (self.new.menuAction(), self.insert.menuAction(), self.open, self.derive, self.play):
            action.setEnabled(not recording)
        self.stop.setEnabled(not recording and bool(agent and agent.performing))
        self.reset.setEnabled(not recording and directing.take.can_reset)
        self.take_back.setEnabled(recording and bool(directing.demonstration.shown))
        self.set_scene.setEnabled(directing.session.scene is None)
        self.record.setChecked(recording)
        self.record.setIconText("Stop" if recording else "Record")

    def _add(
        self, menu: QtWidgets.QMenu, text: str, icon: str, run: Callable[[], object], help: str = "", *keys: str
    ) -> QtGui.QAction:
        action = menu.addAction(theme.icon(icon), text)
        action.setShortcuts([QtGui.QKeySequence(key) for key in keys])
        action.setToolTip((help or text.rstrip("…")) + (f" ({keys[0]})" if keys else ""))
        action.triggered.connect(lambda: self._run(run))
        return action

    def _key(self, keys: str, action: QtGui.QAction) -> QtGui.QAction:
        """In no menu, where it would clash with the window's own."""
        keyed = QtGui.QAction(self)
        keyed.setShortcut(keys)
        keyed.triggered.connect(action.trigger)
        return keyed

    def _run(self, run: Callable[[], object]) -> None:
        self.used.emit()
        try:
            run()
        except KinetreeError as error:
            self._directing.session.refused.emit(str(error))
        self.refresh()

    def _set_walk(self) -> None:
        self._directing.set_walk(self.walk.isChecked())

    def _record(self) -> None:
        directing = self._directing
        if directing.demonstration.recording:
            directing.demonstration.end()
            self._text.setFocus()
        else:
            directing.record()
            directing.staging.viewport.setFocus()

    def _derive(self) -> None:
        self._directing.files.choose_and_derive(self._directing.setting.objects)

    def _save_plan(self) -> None:
        plan = self._directing.check().plan
        self._directing.require(plan, _NO_PLAN)
        assert plan
        self._directing.files.save_plan(plan)

    def _list_snippets(self) -> None:
        for old in self.insert.findChildren(QtWidgets.QMenu):
            old.deleteLater()
        self.insert.clear()
        places = {"": self.insert}
        for snippet in snippets.snippets(self._written, self._directing.setting):
            if snippet.group not in places:
                places[snippet.group] = self.insert.addMenu(snippet.group)
            places[snippet.group].addAction(
                caption(snippet.title[:60]), partial(self._run, partial(self._put, snippet))
            )
        if self.insert.isEmpty():
            self.insert.addAction("Only into a <bml> or an <ActionScript>").setEnabled(False)

    @property
    def _written(self) -> str:
        """With nothing written yet, a block is begun."""
        text = self._directing.sheet.text
        return text if text.strip() else snippets.EMPTY_BLOCK

    def _put(self, snippet: snippets.Snippet) -> None:
        if (text := self._written) != self._directing.sheet.text:
            self._directing.sheet.rewrite(text)
        self._text.insert(snippets.edits_for(snippet, text, self._text.offset))
