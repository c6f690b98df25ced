"""What lies under a pixel. No OpenGL is needed."""

import math

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats, unit
from graph_core.world.scene.entries import FARTHEST
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import NO_MATRICES, Camera, Picture
from graph_core.world.stage import Stage
from graph_core.world.world import World
from viewport.lens import Lens

_AROUND = 4  # pixels by which a click may miss a character, whose limbs are thin
_STEPS = 2048


def thing_at(world: World, lens: Lens, pixel: ArrayLike) -> str | None:
    """The object or character there, or else the smallest region."""
    stage, picture = world._stage, _backdrop(world._stage, lens, pixel)
    matrices = world._describe_characters()
    picture.draw(stage.rows, stage.catalogue.bank, matrices)
    names = [stage.catalogue.names[number] for number in (picture.image[_AROUND, _AROUND], *np.unique(picture.image))]
    if name := next((each for each in names if each in world._agents), names[0]):
        return name
    if (point := ground_at(stage, lens, pixel)) is None:
        return None
    regions = stage.regions
    (x, z), turn = (point[::2] - regions[:, t.GROUND_POINT]).T, np.radians(regions[:, t.HEADING])
    across, along = x * np.cos(turn) - z * np.sin(turn), x * np.sin(turn) + z * np.cos(turn)
    inside = regions[(2 * np.abs(across) <= regions[:, t.SIZE_X]) & (2 * np.abs(along) <= regions[:, t.SIZE_Z])]
    if not len(inside):
        return None
    return stage.catalogue.names[int(inside[(inside[:, t.SIZE_X] * inside[:, t.SIZE_Z]).argmin(), t.ID])]


def object_at(world: World, lens: Lens, pixel: ArrayLike) -> str | None:
    """Through any character that stands in the way."""
    stage, picture = world._stage, _backdrop(world._stage, lens, pixel)
    picture.draw(stage.rows[stage.rows[:, t.ROLE] == t.Role.OBJECT], stage.catalogue.bank, NO_MATRICES)
    name = stage.catalogue.names[picture.image[_AROUND, _AROUND]]
    return name if name in stage.setup.objects else None


def _backdrop(stage: Stage, lens: Lens, pixel: ArrayLike) -> Picture:
    """Of the few pixels around one."""
    ray, side = lens.ray(pixel), 2 * _AROUND + 1
    right = unit(np.cross(ray, lens.axes[1]))
    fov = math.degrees(side * lens.pixel_size(lens.eye - lens.axes[2] * 2 * lens.near) / (2 * lens.near))
    return stage.backdrop(Camera(lens.eye, np.array([right, np.cross(right, ray), ray]), fov, side, side, FARTHEST))


def ground_at(stage: Stage, lens: Lens, pixel: ArrayLike) -> Floats | None:
    """(3,) where a pixel's ray first meets the ground, whatever stands in the way; None in the sky."""
    if stage.land is None:
        return lens.meet(pixel, np.zeros(3), np.array([0.0, 1, 0]))
    ray, heights = lens.ray(pixel), stage.land.vertices[..., 1]
    if ray[1] < -0.01:
        first, last = (max((level - lens.eye[1]) / ray[1], 0) for level in (heights.max() + 0.01, heights.min() - 0.01))
    else:
        first, last = 0, float(np.linalg.norm(stage.land.vertices[[0, -1]][:, [0, -1]] - lens.eye, axis=-1).max())
    for _ in range(2):
        reach = np.linspace(first, last, _STEPS)
        points = lens.eye + reach[:, None] * ray
        if not (under := int((points[:, 1] <= stage.heights(points[:, ::2])).argmax())):
            return None
        first, last = reach[under - 1], reach[under]
    return points[under]
