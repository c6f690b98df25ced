"""A scene's shadow map. The objects are drawn into it only when they change, and the characters in each picture."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL

from graph_core.motion.arrays import Floats
from graph_core.world.stage import Stage
from viewport.camera import Camera, axes_from
from viewport.gpu import Target
from viewport.scene import extent
from viewport.scene.shot import Shot
from viewport.skin import FIRST_FREE_UNIT

SHADOW_UNIT = FIRST_FREE_UNIT

_AXES = axes_from(-28.0, 50.0)
_SIDE = 2048
_REACH = 3.0  # over the camera's radius: how far from its target there are shadows
_ROOM = 2.0  # metres, so that the map needn't move with each step of a character


class Sun:
    def __init__(self) -> None:
        self._still, self._live = Target(_SIDE, _SIDE, depth=True), Target(_SIDE, _SIDE, depth=True)
        self._stage: Stage | None = None
        self._box: Floats = np.zeros((2, 3))
        self._trodden: list[list[int]] = []  # rectangles in which the two maps differ

    def cast(
        self,
        stage: Stage,
        camera: Camera,
        boxes: Sequence[Floats],
        still: Callable[[Shot], None],
        moving: Callable[[Shot], None],
    ) -> dict[str, ArrayLike]:
        """Have the two functions draw depths, and return the light's uniforms. `boxes` hold what is `moving`."""
        if fresh := stage is not self._stage:
            self._stage, self._fixed = stage, extent.fixed_corners(stage) @ _AXES.T
        seen = np.reshape(boxes, (-1, 8, 3)) @ _AXES.T
        box = self._covering(np.concatenate([self._fixed, *seen, np.zeros((0, 3))]), camera)
        half, matrix = (box[1] - box[0]) / 2, np.eye(4)
        matrix[:3, :3] = _AXES * np.array([[1], [1], [-1]]) / half[:, None]
        shot = Shot(box.mean(axis=0) @ _AXES, matrix, _SIDE, 1.0)
        GL.glViewport(0, 0, _SIDE, _SIDE)
        if fresh or not np.array_equal(box, self._box):
            self._box, self._trodden = box, [[0, 0, _SIDE, _SIDE]]
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._still.id)
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            still(shot)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._live.id)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._still.id)
        for area in self._trodden:
            GL.glBlitFramebuffer(*area, *area, GL.GL_DEPTH_BUFFER_BIT, GL.GL_NEAREST)
        texels = (seen[..., :2] - box[0, :2]) / half[:2] * _SIDE / 2
        areas = np.clip(np.hstack([texels.min(axis=1) - 2, texels.max(axis=1) + 3]), 0, _SIDE).astype(int)
        self._trodden = areas[(areas[:, 2:] > areas[:, :2]).all(axis=1)].tolist()
        moving(shot._replace(coarsest=2.0))
        self._live.bind(SHADOW_UNIT)
        GL.glActiveTexture(GL.GL_TEXTURE0)  # or the next texture to be made would take its place
        light = matrix.copy()
        light[:3, 3] = matrix[:3, :3] @ (camera.target - shot.origin)
        return {"light": light, "sun": _AXES[2], "texel": 2 * half[:2].max() / _SIDE, "shadow_map": SHADOW_UNIT}

    def release(self) -> None:
        self._still.release()
        self._live.release()

    def _covering(self, points: Floats, camera: Camera) -> Floats:
        """(2, 3) along the sun's axes: the part of (n, 3) points' box that is near the camera's target."""
        reach = 2.0 ** math.ceil(math.log2(_REACH * max(camera.distance / 4.5, 1)))
        target = np.rint(_AXES @ camera.target / reach * 4) * reach / 4
        points = points if len(points) else target[None]
        box = np.array([np.floor(points.min(axis=0) / _ROOM - 0.4), np.ceil(points.max(axis=0) / _ROOM + 0.4)]) * _ROOM
        box[:, :2] = np.clip(box[:, :2], target[:2] - reach, target[:2] + reach)
        box[1] = np.maximum(box[1], box[0] + _ROOM)
        return box
