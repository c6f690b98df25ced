"""A world as a viewport shows it. No OpenGL is needed to hold or change this."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats
from graph_core.motion.caching import Same
from graph_core.world.agent import Agent
from graph_core.world.vague.sampling import Window
from graph_core.world.world import World
from viewport.camera import Camera
from viewport.lens import Lens
from viewport.scene import extent, panels, picking
from viewport.scene.heat import Heat, Place, Source, heat_of
from viewport.scene.insights import Insight
from viewport.scene.latest import Latest

__all__ = ["Insight", "SceneView"]

_BEYOND = 6.0  # metres past everything that a place's heatmap covers, in a scene with no bounds


class SceneView:
    """The world is read afresh for each picture, so it may be stepped and edited freely."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.selected: Collection[str] = ()  # names, which are outlined
        self.character: str | None = None  # whose insights are shown
        self.shown = {Insight.GOALS, Insight.NAMES}
        self.heatmap: Source | None = None
        self.pointer: Floats | None = None  # the pixel at which the heatmap's value is written
        self.fine = False  # whether to spend several times as long on smoother edges
        self._aimed = False
        self._heat = Latest[Heat]()

    @property
    def agent(self) -> Agent | None:
        """The chosen character, if the world has it."""
        return self.world._agents.get(self.character or "")

    @property
    def outlined(self) -> list[str]:
        """What is selected, and all that hangs on it."""
        below = self.world._stage.setup.hanging.below
        return list(dict.fromkeys(each for name in self.selected for each in (name, *below(name))))

    @property
    def heat(self) -> Heat | None:
        if (source := self.heatmap) is None:
            return None
        world, agent = self.world, self.agent
        poses = [each._pose() for each in world._agents.values()]
        mind = agent and (agent._mind.evaluation, Same(agent._mind.senses.memory))
        state = source, world._stage, agent, mind, isinstance(source, Place) and poses
        return self._heat.of(state, lambda: heat_of(source, world, agent, self._window()))

    def pick(self, lens: Lens, pixel: ArrayLike) -> str | None:
        """The name of the object or character under a pixel, or else of the smallest region."""
        return picking.thing_at(self.world, lens, pixel)

    def ground_at(self, lens: Lens, pixel: ArrayLike) -> Floats | None:
        """(3,) the point of the ground under a pixel; None in the sky."""
        return picking.ground_at(self.world._stage, lens, pixel)

    def heat_at(self, lens: Lens, pixel: ArrayLike) -> float | None:
        """The heatmap's exact value on the ground under a pixel; None with no heatmap, or in the sky."""
        heat, point = self.heat, self.ground_at(lens, pixel)
        return None if heat is None or heat.fault or point is None else float(heat.membership(point[None, ::2])[0])

    def aim(self, camera: Camera, yaw: float = extent.YAW, pitch: float | None = None) -> None:
        """Look from that direction, in degrees. With no pitch, from high enough to see the characters over walls."""
        self._aimed, camera.yaw = True, yaw
        camera.pitch = extent.clear_pitch(self.world, yaw) if pitch is None else pitch

    def frame(self, camera: Camera, size: tuple[float, float], names: Collection[str] | None = None) -> None:
        """Show the things with those names, or the selection, or else everything, clear of the insets."""
        if not self._aimed:
            self.aim(camera)
        points = extent.corners(self.world, self.selected if names is None else names)
        extent.fit(camera, points, size, self._taken(size), extent.surroundings(points))

    def centre(self, camera: Camera, size: tuple[float, float], name: str, share: float = 1.0) -> None:
        """Move the camera that share of the way to where a thing is in the middle of what the insets leave."""
        aside = self._taken(size) / 2 * Lens(camera, *size).pixel_size(camera.target)
        goal = extent.corners(self.world, [name]).mean(axis=0) - aside * camera.axes[0]
        camera.look_at(camera.target + share * (goal - camera.target), camera.radius)

    def _taken(self, size: tuple[float, float]) -> float:
        return panels.width_taken(self.shown, size) if self.agent else 0

    def _window(self) -> Window:
        if (bounds := self.world._stage.bounds) is None:
            points = extent.corners(self.world)[:, ::2]
            bounds = np.array([np.floor(points.min(axis=0) - _BEYOND), np.ceil(points.max(axis=0) + _BEYOND)])
        west, south, east, north = bounds.ravel().tolist()
        return west, south, east, north
