"""Where the panels stand around the viewport. Graphs and scenes each have an arrangement, which is remembered."""

from dataclasses import dataclass, fields

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.profile import Profile
from app.editor.widgets.dock import Dock, reveal

_AREA = Qt.DockWidgetArea
_VERSION = 2  # raise it when the docks change so much that remembered places no longer suit them
_RIGHT_WIDTH = 312
_LOWER_HEIGHT = 200
_LEAST_VIEWPORT = 644
_SCRIPT_SHARE = 0.48  # of the width that the sidebar leaves


@dataclass(frozen=True)
class Docks:
    graph: Dock
    start: Dock
    controls: Dock
    script: Dock
    sidebar: Dock
    problems: Dock
    variables: Dock
    past: Dock
    outliner: Dock
    mind: Dock
    audit: QtWidgets.QDockWidget
    timeline: QtWidgets.QDockWidget

    @property
    def all(self) -> list[QtWidgets.QDockWidget]:
        return [getattr(self, field.name) for field in fields(self)]


class Docking(QtCore.QObject):
    def __init__(
        self,
        window: QtWidgets.QMainWindow,
        docks: Docks,
        switches: dict[QtWidgets.QDockWidget, QtGui.QAction],
        profile: Profile,
    ) -> None:
        """A dock that is among `switches` is opened and closed by that action of its own."""
        super().__init__(window)
        self._window, self._docks, self._switches, self._profile = window, docks, switches, profile
        self.is_scene: bool | None = None
        self._was_shown = False
        options = QtWidgets.QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        window.setTabPosition(_AREA.AllDockWidgetAreas, QtWidgets.QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.menu = QtWidgets.QMenu("&Window", window)
        self._entries = {dock: QtGui.QAction(dock.windowTitle(), self) for dock in docks.all}
        for dock, entry in self._entries.items():
            entry.triggered.connect(lambda _=False, dock=dock: self.show(dock))
            self.menu.addAction(entry)
        self.menu.addSeparator()
        self.menu.addAction(theme.icon("fullscreen"), "Full screen", QtGui.QKeySequence("F11"), self._fill_screen)
        self.menu.addAction(theme.icon("view-dashboard-outline"), "Reset the panels", self.reset)

    def show(self, dock: QtWidgets.QDockWidget) -> None:
        if dock in self._switches:
            self._switches[dock].setChecked(True)
        was_hidden = dock.visibleRegion().isEmpty()
        reveal(dock)
        if dock is self._docks.script and was_hidden:
            self._make_room(dock)

    def leave(self) -> None:
        """Call this before the panels change, and `arrange` after. Half changed, they would widen the window."""
        self.remember()
        if layout := self._window.layout():
            layout.setEnabled(False)

    def arrange(self, is_scene: bool) -> None:
        self.is_scene = is_scene
        for dock, entry in self._entries.items():
            entry.setVisible(dock not in self._unused)
        self._restore()

    def settle(self) -> None:
        """Call this as the window is first shown, since the default sizes are shares of its own."""
        if not self._was_shown:
            self._was_shown = True
            self._restore()

    def remember(self) -> None:
        if self._was_shown and self.is_scene is not None:
            self._profile.write(self._key, bytes(self._window.saveState(_VERSION).data()))

    def reset(self) -> None:
        window, docks = self._window, self._docks
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        for switch in self._switches.values():
            switch.setChecked(False)
        for dock in docks.all:
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for area, placed in (
            (_AREA.LeftDockWidgetArea, (docks.outliner, docks.graph, docks.past)),
            (_AREA.BottomDockWidgetArea, (docks.variables, docks.mind)),
            (_AREA.RightDockWidgetArea, (docks.sidebar, docks.problems)),
        ):
            for dock in placed:
                window.addDockWidget(area, dock)
                dock.setVisible(dock not in self._unused)
        for dock in (docks.start, docks.script, docks.audit):
            window.tabifyDockWidget(docks.graph, dock)
        window.tabifyDockWidget(docks.mind if self.is_scene else docks.past, docks.timeline)
        window.tabifyDockWidget(docks.mind if self.is_scene else docks.graph, docks.controls)
        docks.start.setVisible(not self.is_scene)
        docks.graph.raise_()
        # A scene gives the viewport the most room, and a graph the canvas.
        width, height = window.width() - _RIGHT_WIDTH, window.height() - window.menuBar().sizeHint().height()
        left = round(width * (0.37 if self.is_scene else 0.61))
        window.resizeDocks([docks.graph, docks.sidebar], [left, _RIGHT_WIDTH], across)
        heights = {docks.sidebar: height - 120, docks.problems: 120}
        if self.is_scene:
            heights |= {docks.outliner: height * 3 // 8, docks.graph: height * 5 // 8, docks.mind: _LOWER_HEIGHT}
        else:
            heights |= {docks.graph: height - _LOWER_HEIGHT, docks.past: _LOWER_HEIGHT, docks.variables: _LOWER_HEIGHT}
        window.resizeDocks(list(heights), list(heights.values()), down)

    @property
    def _key(self) -> str:
        return "panels/scene" if self.is_scene else "panels/graph"

    @property
    def _unused(self) -> tuple[Dock, ...]:
        docks = self._docks
        return (docks.variables, docks.past) if self.is_scene else (docks.outliner, docks.mind)

    def _restore(self) -> None:
        state, focused = self._profile.read(self._key), self._window.focusWidget()
        if not (state and self._window.restoreState(state, _VERSION)):
            self.reset()
        for dock, switch in self._switches.items():
            switch.setChecked(not dock.isHidden())
        for dock in self._unused:
            dock.hide()
        self._docks.graph.raise_()
        if focused:
            focused.setFocus()  # it was lost as its dock moved
        if layout := self._window.layout():
            layout.setEnabled(True)
            layout.invalidate()
            layout.activate()  # so that the graph is framed in the room that it will have

    def _make_room(self, dock: Dock) -> None:
        """For lines of text over a timeline, where it has its usual place."""
        window, docks = self._window, self._docks
        if self.is_scene and docks.graph in window.tabifiedDockWidgets(dock):
            middle = window.centralWidget()
            least = max(_LEAST_VIEWPORT, *(each.minimumSizeHint().width() for each in (middle, docks.mind)))
            now = max(docks.graph.width(), dock.minimumSizeHint().width())
            wanted = min(round((window.width() - _RIGHT_WIDTH) * _SCRIPT_SHARE), now + middle.width() - least)
            window.resizeDocks([dock], [max(wanted, now)], Qt.Orientation.Horizontal)
            if docks.outliner.isVisible() and window.dockWidgetArea(docks.outliner) == window.dockWidgetArea(dock):
                low = min(docks.outliner.height(), window.height() // 6)
                window.resizeDocks([docks.outliner, dock], [low, window.height() - low], Qt.Orientation.Vertical)

    def _fill_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
