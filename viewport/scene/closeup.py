"""A camera that fills its picture with chosen things and joints, and keeps them in it."""

import math
from collections.abc import Sequence

import numpy as np

from graph_core.motion.arrays import Floats
from viewport.camera import Camera
from viewport.scene import extent
from viewport.scene.view import SceneView

_EASING = 0.35  # seconds, of each of two lags in a row, which hide the sway of a body
_LEAST_RADIUS = 0.1  # metres
# Both over the character's height. They don't follow the pose, or the picture would swell with every gesture.
_BODY = np.array([0.4, 1.06, 0.4])
_AROUND_A_JOINT = 0.2


class Closeup:
    def __init__(self, scene: SceneView, subjects: Sequence[tuple[str, str | None]], zoom: float = 1.0) -> None:
        """Each subject is the name of a thing, and for a character perhaps that of a joint."""
        self._scene, self._subjects, self._zoom = scene, subjects, zoom
        self._lags = np.zeros((2, 4))  # each a target and a radius

    def follow(self, camera: Camera, size: tuple[float, float], dt: float | None = None) -> None:
        """Move on by `dt` seconds, or with None jump there."""
        points = np.concatenate([self._corners(name, joint) for name, joint in self._subjects])
        extent.fit(camera, points, size, self._scene._taken(size), _LEAST_RADIUS)
        share = 1.0 if dt is None else 1 - math.exp(-dt / _EASING)
        self._lags[0] += share * (np.append(camera.target, camera.radius / self._zoom) - self._lags[0])
        self._lags[1] += share * (self._lags[0] - self._lags[1])
        # The first is as far behind a walker as the second is behind the first, and that is made up.
        *target, radius = 2 * self._lags[0] - self._lags[1]
        camera.look_at(np.array(target), max(radius, self._lags[1, 3] / 2))

    def _corners(self, name: str, joint: str | None) -> Floats:
        world = self._scene.world
        if (agent := world._agents.get(name)) is None:
            return extent.corners(world, [name])
        height = agent._head.height
        if joint is None:
            return agent.position + extent.UNIT_BOX * _BODY * height
        return agent.positions[agent.joints.index(joint)] + (extent.UNIT_BOX - [0, 0.5, 0]) * _AROUND_A_JOINT * height
