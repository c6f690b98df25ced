"""Between the world and the pixels of one picture."""

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats, unit
from viewport.camera import Camera


class Lens:
    """A camera as it is at one moment. Pixels count right and down from the top left, as a pointer's do."""

    def __init__(self, camera: Camera, width: float, height: float) -> None:
        self.size: Floats = np.array([width, height], float)
        self.axes = camera.axes
        self.eye: Floats = camera.target + camera.eye  # (3,) in the world
        self.near = camera.distance / 50  # nothing closer than this is drawn
        self._spread = np.array(camera.spread(width / height)) * [1, -1]

    def depths(self, points: ArrayLike) -> Floats:
        """(...) metres in front of the eye, of (..., 3) points."""
        return (self.eye - np.asarray(points, float)) @ self.axes[2]

    def clip(self, points: ArrayLike) -> Floats:
        """(..., 4) in OpenGL's clip space."""
        seen = (np.asarray(points, float) - self.eye) @ self.axes.T
        depths = -seen[..., 2:]
        return np.concatenate([seen[..., :2] / np.abs(self._spread), depths - 2 * self.near, depths], axis=-1)

    def pixels(self, points: ArrayLike) -> Floats:
        """(..., 2) of (..., 3) points. NaN for those behind the eye."""
        clip = self.clip(points)
        depths = np.where(clip[..., 3:] > self.near / 2, clip[..., 3:], np.nan)
        return (clip[..., :2] / depths * [1, -1] + 1) / 2 * self.size

    def ray(self, pixel: ArrayLike) -> Floats:
        """(3,) the unit direction from the eye through a pixel."""
        return unit(np.append((2 * np.asarray(pixel) / self.size - 1) * self._spread, -1) @ self.axes)

    def pixel_size(self, point: ArrayLike) -> float:
        """Metres across one pixel, at that point's depth."""
        return float(2 * self._spread[0] * max(float(self.depths(point)), self.near) / self.size[0])

    def meet(self, pixel: ArrayLike, point: Floats, normal: Floats) -> Floats | None:
        """(3,) where a pixel's ray meets the plane through `point`; None at or beyond the plane's horizon."""
        ray, height = self.ray(pixel), float((point - self.eye) @ normal)
        approach = float(ray @ normal) * np.sign(height)
        return self.eye + ray * abs(height) / approach if approach > 0.01 else None
