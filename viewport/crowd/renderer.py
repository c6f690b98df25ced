"""Draws a crowd and its shadows, with one call for each level of detail of each kind of mesh, however many they are.

Shadows are the meshes again, flattened onto the ground: a shadow map over a whole field would be too coarse for limbs.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from OpenGL import GL

from graph_core.world.sight.forms import Form
from viewport.camera import Camera
from viewport.coarse import coarse_mesh
from viewport.crowd.view import CrowdView, Troop
from viewport.light import key_axes
from viewport.scene.shot import Shot
from viewport.skin import Shading, Skin

_ROUGHER = 5  # how many times as far a shadow's outline may be out as a body's
_SHADOW_REACH = 2.5  # radii from a body's centre
_CASTS_SHADOW = 0.5  # the least alpha that does


def most_copies(joints: int) -> int:
    """How many one call can draw, which is as many as the driver has room for in a table."""
    return max(int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_BUFFER_SIZE)) // (4 * joints), 1)


class CrowdRenderer:
    def __init__(self) -> None:
        self._bodies, self._shadows = Shading("member"), Shading("flattened")
        self._skins: dict[tuple[Form, int], Skin] = {}

    def draw(self, crowd: CrowdView, camera: Camera, size: tuple[int, int]) -> None:
        """Into a clear framebuffer, with the depth test on and no blending."""
        troops, key = crowd.troops(), key_axes(camera)[2]
        shot = Shot(camera.target, camera.matrix(size[0] / size[1]), size[1], crowd.coarsest)
        self._keep_only({troop.form for troop in troops})
        if camera.target[1] + camera.eye[1] > camera.floor:
            # They overwrite each other, so that two are no darker than one.
            GL.glDepthMask(False)
            self._shadows.set(camera=shot.matrix, key=key, eye=camera.eye)
            for skin in self._posed(troops, shot._replace(coarsest=_ROUGHER * shot.coarsest), _SHADOW_REACH):
                skin.draw(self._shadows, _CASTS_SHADOW)
            GL.glDepthMask(True)
        self._bodies.set(camera=shot.matrix, key=key, eye=camera.eye, axes=camera.axes.T)
        for skin in self._posed(troops, shot, 1):
            skin.draw(self._bodies)
            skin.draw_see_through(self._bodies)

    def release(self) -> None:
        self._keep_only(set())
        self._bodies.release()
        self._shadows.release()

    def _posed(self, troops: Sequence[Troop], shot: Shot, reach: float) -> Iterator[Skin]:
        for troop in troops:
            most = most_copies(troop.matrices.shape[1])
            notes = np.full((len(troop.matrices), 4), -1.0)
            notes[:, 3] = troop.floors - shot.origin[1]
            if troop.dyes is not None:
                notes[:, :3] = troop.dyes
            for level, members in troop.by_level(shot, reach):
                skin = self._skin(troop, level)
                for start in range(0, len(members), most):
                    some = members[start : start + most]
                    skin.pose_copies(troop.matrices[some], shot.origin, notes[some])
                    yield skin

    def _skin(self, troop: Troop, level: int) -> Skin:
        if (troop.form, level) not in self._skins:
            skin = self._skins[troop.form, level] = Skin()
            skin.load([coarse_mesh(troop.form, level, troop.meshes)] if level or not troop.meshes else troop.meshes)
        return self._skins[troop.form, level]

    def _keep_only(self, forms: set[Form]) -> None:
        for look in [look for look in self._skins if look[0] not in forms]:
            self._skins.pop(look).release()
