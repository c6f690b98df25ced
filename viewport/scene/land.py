"""Draws a scene's ground and what lies flat on it: floors, maps and heatmaps."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL

from graph_core.motion.arrays import Floats
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage
from viewport import colors
from viewport.camera import Camera
from viewport.gpu import Geometry, Program
from viewport.scene import extent, palette
from viewport.scene.charts import Chart, shelter
from viewport.scene.gpu import Sprite
from viewport.scene.relief import relief
from viewport.scene.shot import Shot
from viewport.scene.sun import SHADOW_UNIT

_SHELTER_UNIT, _CHART_UNIT = SHADOW_UNIT + 1, SHADOW_UNIT + 2
_CHARTS = 3
_TILE = 1.0  # metres, roughly


class Land:
    def __init__(self, sunlight: Sequence[str]) -> None:
        """`sunlight` names the shaders that light it."""
        self._bare, self._region, self._chart = (
            Program(*sunlight, "land", f"land_{name}") for name in ("bare", "region", "chart")
        )
        self._shelter, self._sprites = Sprite(), [Sprite() for _ in range(_CHARTS)]
        self._charts: list[Chart | None] = [None] * _CHARTS
        self._stage: Stage | None = None
        self._patches: dict[tuple[object, ...], tuple[Geometry, Floats]] = {}
        self._idle: set[tuple[object, ...]] = set()

    def draw(
        self,
        stage: Stage,
        shot: Shot,
        camera: Camera,
        light: dict[str, ArrayLike],
        charts: Sequence[Chart | None],
        grid: bool,
    ) -> None:
        """After the objects, with the depth test on. It leaves blending on and depths unwritten."""
        if stage is not self._stage:
            self._stage, sheltered = stage, shelter(stage)
            self._shelter.fill(sheltered.picture)
            self._sheltered, self._corners = sheltered.window, extent.fixed_corners(stage)[:, ::2]
        self._idle = set(self._patches)
        low, high = self._sheltered - shot.origin[::2]
        for program in (self._bare, self._region, self._chart):
            program.use(camera=shot.matrix, shelter=_SHELTER_UNIT, shelter_window=[*low, *1 / (high - low)], **light)
        self._shelter.bind(_SHELTER_UNIT)
        # It is set back a little, so that what lies on it wins.
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glPolygonOffset(2, 8)
        self._draw_bare(stage, shot, camera, grid)
        GL.glPolygonOffset(0.5, 2)
        GL.glDepthMask(False)
        GL.glEnable(GL.GL_BLEND)
        regions = stage.regions[np.argsort(-stage.regions[:, t.SIZE_X] * stage.regions[:, t.SIZE_Z], kind="stable")]
        for row in regions[shot.shows(regions[:, t.POSITION], regions[:, t.RADIUS] + (np.inf if stage.land else 0))]:
            if color := stage.catalogue.kinds[int(row[t.KIND])].color:
                sides = row[t.SIZE][::2]
                tiles = [*np.maximum(np.rint(sides / _TILE), 1), 0.09 * (grid and sides.min() > 3 * _TILE)]
                self._region.use(albedo=colors.linear(color), tiles=tiles)
                self._lay(self._region, stage, shot, row[t.GROUND_POINT], sides, math.radians(row[t.HEADING]))
        for slot, chart in enumerate(charts):
            if chart:
                if chart is not self._charts[slot]:
                    self._charts[slot] = chart
                    self._sprites[slot].fill(chart.picture)
                self._sprites[slot].bind(_CHART_UNIT)
                self._chart.use(albedo=np.ones(3), chart=_CHART_UNIT)
                self._lay(self._chart, stage, shot, chart.window.mean(axis=0), np.ptp(chart.window, axis=0))
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glDisable(GL.GL_CULL_FACE)
        for key in self._idle:
            self._patches.pop(key)[0].release()

    def release(self) -> None:
        for owned in (self._bare, self._region, self._chart):
            owned.release()
        for sprite in (self._shelter, *self._sprites):
            sprite.release()
        for mesh, _ in self._patches.values():
            mesh.release()

    def _draw_bare(self, stage: Stage, shot: Shot, camera: Camera, grid: bool) -> None:
        """It is clear around everything in the scene, and on level ground around the camera's target too."""
        near = camera.target[::2] + np.array([[-1], [1]]) * camera.radius / 2
        points = self._corners if stage.land else np.concatenate([self._corners, near])
        sides, cell = np.ptp(points, axis=0), 10.0 ** max(math.floor(math.log10(camera.radius / 4)), 0)
        fading = float(sides.max()) * (0.25 if stage.land else 0.9) + 6
        terrain = stage.setup.terrain
        self._bare.use(
            albedo=colors.linear((terrain.color or palette.TERRAIN) if terrain else palette.FLOOR),
            background=colors.srgb(colors.BACKGROUND),
            grid=[*shot.origin[::2] % cell, 1 / cell, 0.06 * grid],
            fading=sides / fading,
        )
        self._lay(self._bare, stage, shot, points.min(axis=0) + sides / 2, sides, margin=fading)

    def _lay(
        self,
        program: Program,
        stage: Stage,
        shot: Shot,
        centre: Floats,
        sides: Floats,
        heading: float = 0.0,
        margin: float = 0.1,
    ) -> None:
        """Draw the ground under a rectangle, and `margin` metres around it."""
        sin, cos = math.sin(heading), math.cos(heading)
        axes = np.array([[cos, -sin], [sin, cos]])
        reach = np.abs(axes.T) @ sides / 2 + margin
        key = stage.land, *centre.tolist(), *reach.tolist()
        if key not in self._patches:
            vertices, triangles = relief(stage.land, centre - reach, centre + reach)
            middle, mesh = np.array([centre[0], 0, centre[1]]), Geometry((3, 3))
            mesh.fill(vertices - np.append(middle, [0, 0, 0]), triangles)
            self._patches[key] = mesh, middle
        self._idle.discard(key)
        mesh, middle = self._patches[key]
        to_patch = np.eye(3)
        to_patch[:2, :2] = axes / sides[:, None]
        to_patch[:2, 2] = to_patch[:2, :2] @ (shot.origin[::2] - centre) + 0.5
        program.use(offset=middle - shot.origin, to_patch=to_patch)
        mesh.draw()
