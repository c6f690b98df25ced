"""Things in flat colours: for depths, for masks, and for ids."""

from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from graph_core.motion.arrays import Floats, Indices
from graph_core.world.agent import Agent
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import NEAR_PLANE, Camera
from graph_core.world.sight.forms import FormBank, box
from graph_core.world.stage import Stage
from viewport.gpu import Program, Target
from viewport.scene.actors import Actor, Actors, actors_of
from viewport.scene.shot import Shot
from viewport.scene.solids import Solids
from viewport.skin import Shading


class Silhouettes:
    """An id's colour is 65536 R + 256 G + B. It belongs to the context that was current when it was made."""

    def __init__(self) -> None:
        self.solids, self.actors = Solids(), Actors()
        self._solid, self._actor = Program("instance", "solid_id"), Shading("actor_id")
        self._film: Target | None = None

    def draw(self, shot: Shot, rows: Floats, bank: FormBank) -> None:
        self._solid.use(camera=shot.matrix)
        self.solids.draw(rows, _codes(rows[:, t.ID]), bank, shot)

    def draw_actors(self, shot: Shot, actors: Sequence[Actor], told_apart: bool = False) -> None:
        """All are white, unless they are to be `told_apart` by their ids."""

        def encode(actor: Actor) -> None:
            self._actor.set(code=_codes(np.array([actor.id])))

        self._actor.set(camera=shot.matrix, code=np.ones(4))
        self.actors.draw(actors, self._actor, shot, encode if told_apart else None)

    def seen_by(self, agent: Agent) -> Indices:
        """(height, width) ids from its head as that is now, with every triangle of every shape and skin."""
        stage, camera = agent._stage, agent._camera()
        others = actors_of((each for each in agent._world._agents.values() if each is not agent), props=False)
        return self.image(camera, [_ground(stage, camera), (stage.rows, stage.catalogue.bank)], others)

    def image(self, camera: Camera, tables: Sequence[tuple[Floats, FormBank]], actors: Sequence[Actor] = ()) -> Indices:
        """(height, width) ids, top row first, of `actors` and of the objects among each table's rows."""
        size = camera.width, camera.height
        if self._film is None or self._film.size != size:
            if self._film:
                self._film.release()
            self._film = Target(*size, color=True, depth=True)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._film.id)
        GL.glViewport(0, 0, *size)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glClearColor(0, 0, 0, 0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        shot = Shot(camera.eye, _projection(camera), camera.height)
        for rows, bank in tables:
            self.draw(shot, rows[rows[:, t.ROLE] == t.Role.OBJECT], bank)
        self.draw_actors(shot, actors, told_apart=True)
        GL.glDisable(GL.GL_DEPTH_TEST)
        pixels = np.empty((*size[::-1], 4), np.uint8)
        GL.glReadPixels(0, 0, *size, GL.GL_BGRA, GL.GL_UNSIGNED_BYTE, pixels)
        return pixels.view("<i4")[::-1, :, 0] & 0xFFFFFF

    def release(self) -> None:
        for owned in (self.solids, self.actors, self._solid, self._actor, self._film):
            if owned:
                owned.release()


def _codes(ids: Floats) -> Floats:
    return np.column_stack([ids.astype(int)[:, None] >> [16, 8, 0] & 255, np.full(len(ids), 255)]) / 255


def _projection(camera: Camera) -> Floats:
    near, far, matrix = NEAR_PLANE, camera.range, np.zeros((4, 4))
    matrix[:2, :3] = camera.axes[:2] * 2 * camera.focal / np.array([[camera.width], [camera.height]])
    matrix[2] = *camera.axes[2] * (far + near) / (far - near), -2 * far * near / (far - near)
    matrix[3, :3] = camera.axes[2]
    return matrix


def _ground(stage: Stage, camera: Camera) -> tuple[Floats, FormBank]:
    """It has the id 0. A level one is the top of a slab."""
    if stage.land:
        return stage.land.rows, stage.land.bank
    bank, row = FormBank(), np.zeros(t.COLUMNS)
    reach = float(np.linalg.norm(camera.frustum()[0] - camera.eye))
    row[t.ROLE], row[t.FORM], row[t.RADIUS] = t.Role.OBJECT, bank.number_of(box()), np.inf
    row[t.POSITION], row[t.SIZE] = (camera.eye[0], -1, camera.eye[2]), (2 * reach, 1, 2 * reach)
    return row[None], bank
