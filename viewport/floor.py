"""Draws the backdrop and the ground: a level one without end, or a terrain."""

import math

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL

from viewport import colors
from viewport.gpu import Geometry, Program
from viewport.light import key_axes
from viewport.terrain import Terrain
from viewport.view import View


class Floor:
    def __init__(self, screen: Geometry) -> None:
        self.terrain: Terrain | None = None  # as last drawn
        self._screen, self._mesh, self._brinks = screen, Geometry((3, 3)), Geometry((3,))
        self._level, self._uneven = Program("screen", "grid", "ground"), Program("grid", "terrain")

    def draw(self, view: View, aspect: float, pixel_ratio: float) -> None:
        """Fills the picture. A terrain leaves its depth there too."""
        camera = view.camera
        # Metre squares, unless the subject is far smaller or larger than a person.
        cell = 10.0 ** math.trunc(math.log10(camera.radius))
        target, reach = camera.target[[0, 2]], max(camera.distance, 4 * camera.radius) * 2.2
        ruling: dict[str, ArrayLike] = {
            "shift": target / cell % 10,
            "origin": -target / cell,
            "reach": reach / cell,
            "line_width": pixel_ratio,
            "grid": float(view.show_grid),
            "background": colors.srgb(colors.BACKGROUND),
        }
        self._level.use(
            rays=camera.axes.T * np.array([*camera.spread(aspect), -1]),
            eye=(camera.eye + np.array([0, camera.target[1], 0])) / cell,
            level=float(view.ground is None),
            **ruling,
        )
        self._screen.draw()
        if view.ground is None:
            self.terrain = None
            return
        if self.terrain is None or not self.terrain.serves(view.ground, camera.target, reach):
            self.terrain = Terrain(view.ground, camera.target, reach)
            self._mesh.fill(self.terrain.vertices, self.terrain.triangles)
            self._brinks.fill(self.terrain.brinks.reshape(-1, 3))
        self._uneven.use(
            camera=camera.matrix(aspect),
            offset=self.terrain.origin - camera.target,
            key=key_axes(camera)[2],
            cell=cell,
            rim=self.terrain.radius,
            rise=camera.eye[1],
            underfoot=camera.floor - camera.target[1],
            **ruling,
        )
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_DEPTH_TEST)
        self._draw_terrain()
        # From the top of a flight no step's face can be seen, and only these lines tell its treads apart.
        self._uneven.use(brink=1)
        for switch in (GL.GL_BLEND, GL.GL_LINE_SMOOTH):
            GL.glEnable(switch)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        self._brinks.draw(as_lines=True)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        for switch in (GL.GL_BLEND, GL.GL_LINE_SMOOTH, GL.GL_DEPTH_TEST):
            GL.glDisable(switch)

    def hide_what_is_behind(self) -> None:
        """Put a terrain's depth into another framebuffer of the same picture."""
        if self.terrain:
            GL.glColorMask(False, False, False, False)
            self._draw_terrain()
            GL.glColorMask(True, True, True, True)

    def release(self) -> None:
        for owned in (self._mesh, self._brinks, self._level, self._uneven):
            owned.release()

    def _draw_terrain(self) -> None:
        # It is set back a little, so that a shadow or a sole that lies on it wins. From below it isn't seen.
        self._uneven.use(brink=0)
        GL.glPolygonOffset(1.5, 4)
        for switch in (GL.GL_CULL_FACE, GL.GL_POLYGON_OFFSET_FILL):
            GL.glEnable(switch)
        self._mesh.draw()
        for switch in (GL.GL_CULL_FACE, GL.GL_POLYGON_OFFSET_FILL):
            GL.glDisable(switch)
