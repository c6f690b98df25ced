"""The Scene menu, and the menus of the viewport and the outliner."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.assets.jobs import Jobs, Report
from app.editor.assets.reading import reading
from app.editor.scene import edits
from app.editor.scene.ground import FIRST_VALUES
from app.editor.scene.handling import Mode
from app.editor.scene.outliner import ICONS, Outliner
from app.editor.scene.pages import MODEL_FILES
from app.editor.scene.slot import SceneSlot
from app.editor.scene.staging import Staging
from app.editor.widgets.choosing import choose_files
from app.editor.widgets.plain import caption, tip
from graph_core.assets import cached_asset
from graph_core.world.agent import Agent
from graph_core.world.sight.forms import Form, model_form

_MODES = {Mode.MOVE: ("cursor-move", "W"), Mode.TURN: ("rotate-360", "E"), Mode.RESIZE: ("arrow-expand", "R")}


class SceneCommands(QtCore.QObject):
    rename_asked = QtCore.Signal()

    def __init__(self, window: QtWidgets.QWidget, staging: Staging, outliner: Outliner, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._staging, self._jobs, self._playback = window, staging, jobs, staging.playback
        self._keyed = staging.viewport, outliner.tree  # these keys mean something else in the other panels
        session = self._session = staging.session
        self._pixel: QtCore.QPoint | None = None  # at which the viewport's menu was opened

        self.add_menu = QtWidgets.QMenu("Add", window, icon=theme.icon("plus"))
        for kind in edits.STARTERS:
            self.add_menu.addAction(self._action(kind.capitalize(), ICONS[kind], partial(self._add, kind)))
        self.add_menu.addAction(self._action("Mesh from a file…", ICONS["mesh"], self._choose_mesh))
        self.add_menu.addAction(self._action("Terrain", "terrain", self._add_terrain))
        self.add_menu.addSeparator()
        self.goal = self._action("Goal", ICONS["goal"], self._set_goal)
        self.waypoint = self._action("Waypoint", ICONS["waypoint"], self._add_waypoint)
        self.add_menu.addActions([self.goal, self.waypoint])

        self.rename = self._action("Rename", "form-textbox", self.rename_asked.emit, "F2")
        self.duplicate = self._action("Duplicate", "content-duplicate", partial(edits.duplicate, session), "Ctrl+D")
        self.delete = self._action("Delete", "delete-outline", partial(edits.delete, session), "Del", "Backspace")
        self.hold = self._action("Hold the character still", "hand-back-right-outline", self._hold, "H")
        self.hold.setCheckable(True)
        self.frame = self._action("Frame the selection", "image-filter-center-focus", staging.viewport.frame, "F")
        self.frame_all = self._action("Frame the scene", "fit-to-screen-outline", staging.frame_all, "Home")
        self.modes, group = {}, QtGui.QActionGroup(self)
        for mode, (icon, key) in _MODES.items():
            action = self.modes[mode] = self._action(mode.value, icon, partial(staging.handling.set_mode, mode), key)
            action.setCheckable(True)
            action.setChecked(mode is staging.handling.mode)
            group.addAction(action)

        self.menu, self.context_menu = QtWidgets.QMenu("&Scene", window), QtWidgets.QMenu(window)
        self.menu.addMenu(self.add_menu)
        self.context_menu.addActions(self.add_menu.actions())
        editing, viewing = [self.rename, self.duplicate, self.delete], [staging.follow, self.frame, self.frame_all]
        for part in (editing, [*self.modes.values(), self.hold], list(staging.switches.values()), viewing):
            self.menu.addSeparator()
            self.menu.addActions(part)
        self.context_menu.addSeparator()
        self.context_menu.addActions([*editing, self.hold])
        for menu in (self.menu, self.context_menu):
            menu.aboutToShow.connect(self._refresh)
        self.add_menu.aboutToShow.connect(partial(setattr, self, "_pixel", None))
        staging.handling.menu_asked.connect(lambda at: self._open_menu(staging.viewport.mapToGlobal(at), at))
        outliner.menu_asked.connect(self._open_menu)
        outliner.frame_asked.connect(staging.viewport.frame)
        for signal in (session.changed, session.selected, self._playback.switched):
            signal.connect(self._refresh)
        self._playback.sampled.connect(self._show_hold)

    def add_mesh(self, file: Path, pixel: QtCore.QPoint | None = None) -> None:
        scene, at = self._session.scene, self._staging.ground_at(pixel).tolist()

        def read(report: Report) -> tuple[object, Form]:
            asset = cached_asset(str(file), progress=reading(report, file))
            return asset, model_form(asset)

        def add(model: tuple[object, Form]) -> None:
            if self._session.scene is scene:
                edits.add_mesh(self._session, file, at, model[1].size)

        self._jobs.run(read, add, "That file can't be put in the scene.")

    def _action(self, text: str, icon: str, run: Callable[[], object], *keys: str) -> QtGui.QAction:
        action = QtGui.QAction(theme.icon(icon), text, self)
        action.setShortcuts([QtGui.QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setToolTip(text + (f" ({keys[0]})" if keys else ""))
        action.triggered.connect(lambda: run())
        for widget in self._keyed if keys else ():
            widget.addAction(action)
        return action

    def _open_menu(self, on_screen: QtCore.QPoint, pixel: QtCore.QPoint | None = None) -> None:
        self._pixel = pixel
        self.context_menu.popup(on_screen)

    @property
    def _spot(self) -> list[float]:
        pixel, self._pixel = self._pixel, None
        return self._staging.ground_at(pixel).tolist()

    def _add(self, kind: str) -> None:
        edits.add_thing(self._session, kind, self._spot)

    def _add_terrain(self) -> None:
        """Or show the one that there is."""
        if (slot := SceneSlot(self._session, "graph", "", ("terrain",))).value is None:
            slot.set(FIRST_VALUES["terrain"])
        self._session.pick([])

    def _choose_mesh(self) -> None:
        for file in choose_files(self._window, "Add a mesh", edits.folder_of(self._session), MODEL_FILES):
            self.add_mesh(file, self._pixel)

    def _set_goal(self) -> None:
        if agent := self._agent:
            edits.set_goal(self._session, agent.name, self._spot)

    def _add_waypoint(self) -> None:
        if agent := self._agent:
            edits.add_waypoint(self._session, agent.name, self._spot, self._playback.time)

    @property
    def _agent(self) -> Agent | None:
        """The selected character, or else the one on show."""
        characters = self._playback.world.characters if self._playback.world else {}
        names = [item.name for item in reversed(self._session.items)] + [self._session.character or ""]
        return next((characters[name] for name in names if name in characters), None)

    def _hold(self) -> None:
        if agent := self._agent:
            agent._hold(not agent._held)
        self._show_hold()

    def _show_hold(self) -> None:
        self.hold.setChecked(bool(self._agent and self._agent._held))

    def _refresh(self) -> None:
        session, agent = self._session, self._agent
        items, name = session.items if session.inspects_scene else (), caption(agent.name if agent else "a character")
        self.menu.menuAction().setVisible(session.scene is not None)
        for action in (*self.modes.values(), self.frame, self.frame_all):
            action.setEnabled(self._playback.world is not None)
        self.goal.setText(f"Goal for {name:.40}")
        self.waypoint.setText(f"Waypoint for {name:.40}")
        for action in (self.goal, self.waypoint, self.hold):
            action.setEnabled(agent is not None)
        self._show_hold()
        self.hold.setText(f"Hold {name:.40} still")
        self.hold.setToolTip(tip(f"{self.hold.text()} (H)"))
        self.rename.setEnabled(len(items) == 1 and not items[0].part)
        self.duplicate.setEnabled(any(not item.part for item in items))
        self.delete.setEnabled(bool(items))
