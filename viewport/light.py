"""The key light, and the box that its shadow map covers."""

import numpy as np

from graph_core.motion.arrays import Floats
from viewport.body import Bounds
from viewport.camera import Camera, axes_from

SHADOW_MAP_SIZE = 512
_ASIDE = -58.0  # degrees from the camera, so that the side one looks at is always lit
_ELEVATION = 52.0
_ROOM = 1.15  # the bounds are those of a few vertices, and a soft shadow spreads


def key_axes(camera: Camera) -> Floats:
    """(3, 3) rows: two across the key light's beam, and one toward it."""
    return axes_from(camera.yaw + _ASIDE, _ELEVATION)


class Light:
    """All places are relative to the camera's target."""

    def __init__(self, camera: Camera, bounds: Bounds) -> None:
        self._axes = key_axes(camera)
        self._floor = -camera.target[1]
        self._centre = bounds.centre - camera.target
        # The camera's radius is the steadier, and a box that keeps its size keeps the shadow's edge still.
        self.radius = max(bounds.radius * _ROOM, camera.radius * 1.35)
        self.direction: Floats = self._axes[2]  # (3,) toward the light
        self.matrix: Floats = np.eye(4)  # to the shadow map's clip space
        self.matrix[:3, :3] = self._axes * np.array([[1], [1], [-1]]) / self.radius
        self.matrix[:3, 3] = -self.matrix[:3, :3] @ self._centre

    def footprint(self, bounds: Bounds) -> Floats:
        """(6, 3) two triangles on the ground that hold the shadow of `bounds`."""
        half = (bounds.high - bounds.low) / 2
        reach = np.minimum(np.abs(self._axes[:2]) @ half + 0.15 * self.radius, self.radius)
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]])
        corners = self._centre + (square * reach) @ self._axes[:2]
        return corners - (corners[:, 1:2] - self._floor) / self.direction[1] * self.direction
