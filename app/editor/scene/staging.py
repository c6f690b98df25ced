"""The running scene in the viewport, with the switches of its overlays."""

import copy
import math
from functools import partial

import numpy as np
from PySide6 import QtCore, QtGui

from app.editor import theme
from app.editor.panels.stage import Stage
from app.editor.scene.handling import Handling
from app.editor.scene.heatmaps import HeatmapBar
from graph_core.motion.arrays import Floats
from graph_core.world.agent import Agent
from viewport.body import Body
from viewport.camera import Camera
from viewport.figure import Figure
from viewport.scene import extent
from viewport.scene.insights import Insight
from viewport.scene.view import SceneView
from viewport.view import Subject

_SWITCHES = {
    Insight.VISION: ("What it sees", "eye-outline"),
    Insight.EXPECTED: ("What it expects to see, from memory", "head-lightbulb-outline"),
    Insight.FRUSTUM: ("Its field of view", "angle-acute"),
    Insight.GHOSTS: ("Ghosts of what it remembers", "ghost-outline"),
    Insight.MAP: ("Its map", "map-outline"),
    Insight.PATH: ("Its planned path", "map-marker-path"),
    Insight.GOALS: ("Goals and waypoints", "flag-variant-outline"),
    Insight.NAMES: ("Names", "label-outline"),
}
_AT_FIRST = {Insight.VISION, Insight.GHOSTS, Insight.PATH, Insight.GOALS, Insight.NAMES}
_ROOM = 4.0  # metres
_CATCH_UP = 0.4  # seconds, for the camera to close most of the way to a character that it follows


class Staging(QtCore.QObject):
    """The scene and a lone character each keep a camera of their own."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.viewport, self.playback, self.session = stage.viewport, stage.playback, stage.playback.session
        self.handling, self.heatmaps = Handling(self.playback, self.viewport), HeatmapBar(self.session)
        self.switches = {each: self._switch(*look, each in _AT_FIRST) for each, look in _SWITCHES.items()}
        self.follow = self._switch("Follow the character", "video-outline", False)
        self._view: SceneView | None = None
        self._camera, self._lone_camera = Camera(), self.viewport.view.camera
        self._body: Body | None = None
        self.session.replaced.connect(self._forget)
        self.playback.stepped.connect(self.refresh)
        for signal in (self.session.selected, self.heatmaps.changed, self.playback.switched):
            signal.connect(partial(self.refresh, 0.0))

    def refresh(self, dt: float) -> None:
        view, world = self.viewport.view, self.playback.world
        if world is None:
            if view.scene:
                view.scene, view.camera = None, self._lone_camera
                self.handling.refresh()
            return
        if self._view is None:
            self._view, self._camera = SceneView(world), Camera()
            # Later, as the panels have yet to be laid out for a scene.
            QtCore.QTimer.singleShot(0, self, self.frame_all)
        scene = view.scene = self._view
        scene.world, scene.character, scene.heatmap = world, self.session.character, self.heatmaps.source
        scene.selected = [item.name for item in self.session.items if not item.part]
        scene.shown = {insight for insight, switch in self.switches.items() if switch.isChecked()}
        view.camera = self._camera
        # The handles of a selected node, such as an IK target, are drawn on the subject.
        view.subject = self._subject(scene.agent) if scene.agent and self.session.selection else None
        if scene.agent and self.follow.isChecked() and not any(tool.holds_camera for tool in view.tools):
            size, moved = (self.viewport.width(), self.viewport.height()), copy.copy(self._camera)
            scene.centre(moved, size, scene.agent.name, -math.expm1(-dt / _CATCH_UP))
            self._camera.hold(moved.target, self._camera.radius)  # which leaves the user's zoom alone
        self.handling.refresh()

    def frame_all(self) -> None:
        """With the bounds, or some ground around a scene that has none, so that there is room to put things."""
        if scene := self.viewport.view.scene:
            size, stage = (self.viewport.width(), self.viewport.height()), scene.world._stage
            scene.frame(self._camera, size, ())
            points = extent.corners(scene.world)
            middle = (points.min(axis=0) + points.max(axis=0))[::2] / 2
            low, high = (middle - _ROOM, middle + _ROOM) if stage.bounds is None else stage.bounds
            ground = extent.on_ground(stage, np.array([low, high, [low[0], high[1]], [high[0], low[1]]]))
            extent.fit(self._camera, np.vstack([points, ground]), size, scene._taken(size))
            self.viewport.update()

    def ground_at(self, pixel: QtCore.QPoint | None = None) -> Floats:
        """(3,) under a pixel, by default the middle one; for the sky, under the camera's target."""
        scene, lens = self.viewport.view.scene, self.viewport.lens
        point = scene.ground_at(lens, lens.size / 2 if pixel is None else pixel.toTuple()) if scene else None
        return self._camera.target * [1, 0, 1] if point is None else point

    def _switch(self, text: str, icon: str, on: bool) -> QtGui.QAction:
        action = QtGui.QAction(theme.icon(icon), text, self, checkable=True, checked=on)
        action.toggled.connect(lambda: self.refresh(0.0))
        return action

    def _subject(self, agent: Agent) -> Subject:
        figure = Figure.of(agent)
        self._body = self._body if self._body and self._body.fits(figure) else Body(figure)
        return Subject(figure, self._body)

    def _forget(self) -> None:
        self._view = None
        self.follow.setChecked(False)
        self.refresh(0.0)
