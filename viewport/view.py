"""What a viewport shows and from where. No OpenGL is needed to hold or change it."""

from typing import TYPE_CHECKING

import numpy as np

from graph_core.motion.ground import Ground
from viewport.body import Body, Bounds
from viewport.camera import Camera
from viewport.figure import Figure
from viewport.gizmos import Gizmos
from viewport.overlay import Overlay
from viewport.props import with_props
from viewport.terrain import mean_height
from viewport.tools import Tool
from viewport.trail import Trail

if TYPE_CHECKING:
    from graph_core.api.crowd import Crowd
    from viewport.crowd.view import CrowdView
    from viewport.scene.view import SceneView

# A move is a teleport when it is longer than a stride plus what the top speed covers, both per metre of body.
_STRIDE = 0.15
_TOP_SPEED = 12.0
_HUMAN = 1.8  # metres; smaller bodies may still be moved at a human's pace
_TRAIL_SPACING = 0.04  # over the body's size


class Subject:
    """A figure with its measurements."""

    def __init__(self, figure: Figure, body: Body) -> None:
        self.figure = figure
        self.body = body
        self.bounds: Bounds = body.bounds(figure)  # of the body alone, which the camera follows
        self.laden, self.left_behind = with_props(self.bounds, figure.props)


class View:
    def __init__(self) -> None:
        self.camera = Camera()
        self.trail = Trail()
        self.subject: Subject | None = None
        self.scene: SceneView | None = None  # a world, which is shown in place of the subject
        self.crowd: CrowdView | None = None  # and so is a crowd
        self.ground: Ground | None = None  # that of the last figure shown
        self.overlays: dict[str, Overlay] = {}  # each under a name of its owner's choosing
        self.gizmos = Gizmos()
        self.tools: list[Tool] = [self.gizmos]  # the first has the first claim on the pointer, and is drawn on top
        self.follow = True
        self.show_skeleton = False  # through the meshes; a figure with none always shows its bones
        self.show_trail = True
        self.show_grid = True
        self._last: Subject | None = None  # outlives a spell with nothing to show, as while a graph is being rewired

    def show(self, figure: Figure | None, dt: float) -> None:
        """Take the next pose, `dt` simulated seconds after the last."""
        if figure is None:
            self.subject = None
            return
        last = self._last
        body = last.body if last and last.body.fits(figure) else Body(figure)
        self.subject = self._last = now = Subject(figure, body)
        self.ground = ground = figure.ground
        self.camera.floor = 0.0 if ground is None else mean_height(ground, now.bounds.middle, 0.4 * body.size)
        if last is None or not (body is last.body or body.resembles(last.body)):
            self.trail.clear()
            self.frame()
        else:
            self._move(last, now, max(dt, 0))
        self.trail.extend(figure.position, _TRAIL_SPACING * body.size)

    def show_crowd(self, crowd: "Crowd") -> None:
        """It is drawn as it stands at each painting. The camera takes it all in, and doesn't follow."""
        from viewport.crowd.view import CrowdView

        self.crowd = CrowdView(crowd)
        self.ground = self.crowd.ground
        self.crowd.aim(self.camera)
        self.frame()

    def frame(self, size: tuple[float, float] = (960, 540)) -> None:
        """A scene is fitted to a picture of that `size`."""
        if self.scene:
            self.scene.frame(self.camera, size)
        elif self.crowd:
            self.crowd.frame(self.camera)
        elif self.subject:
            self.camera.frame(self.subject.body, self.subject.bounds)

    def _move(self, last: Subject, now: Subject, dt: float) -> None:
        reach = max(now.body.size, _HUMAN) * (_STRIDE + _TOP_SPEED * dt)
        if np.linalg.norm(now.figure.position - last.figure.position) > reach:
            self.trail.lift()
        if not self.follow:
            return
        before = self.camera.target, self.camera.radius
        if np.linalg.norm(now.bounds.middle - last.bounds.middle) > reach:
            self.camera.jump_to(now.body, now.bounds)
        else:
            self.camera.follow(now.body, now.bounds, dt)
        if any(tool.holds_camera for tool in self.tools):
            self.camera.hold(*before)
