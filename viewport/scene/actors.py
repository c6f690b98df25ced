"""Draws a world's characters and their props. Those that look alike share their meshes on the GPU."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from OpenGL import GL

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh
from graph_core.world.agent import Agent
from graph_core.world.sight.forms import Form
from viewport.coarse import coarse_mesh
from viewport.props import prop_box
from viewport.scene import extent
from viewport.scene.shot import Shot
from viewport.skin import Shading, Skin

_Look = tuple[Mesh, ...] | tuple[Form, int]


class Actor(NamedTuple):
    """Meshes, posed."""

    id: int
    meshes: tuple[Mesh, ...]
    matrices: Floats  # (K, 4, 4) world space
    box: Floats  # (8, 3) corners around it
    color: str | None = None
    curves: dict[str, float] = {}  # noqa: RUF012
    form: Form | None = None  # a body's, with its coarser levels


def actors_of(agents: Iterable[Agent], props: bool = True) -> list[Actor]:
    actors = []
    for agent in agents:
        meshes, color = tuple(agent.meshes), agent._mind.part.entry.color
        box, curves = extent.body_box(agent), dict(agent.curves)
        actors.append(Actor(agent.id, meshes, agent.skinning_matrices, box, color, curves, agent._form))
        for prop in agent.props.values() if props else ():
            if prop.meshes:
                matrix = prop.matrix
                box = prop_box(prop.meshes) @ matrix[:3, :3].T + matrix[:3, 3]
                actors.append(Actor(agent.id, prop.meshes, matrix[None], box))
    return actors


class Actors:
    def __init__(self) -> None:
        self._skins: dict[_Look, Skin] = {}

    def draw(
        self,
        actors: Sequence[Actor],
        shading: Shading,
        shot: Shot,
        prepare: Callable[[Actor], None] | None = None,
        lit: bool = False,
    ) -> None:
        """`prepare` sets each one's own uniforms. If they are `lit`, their paint matters as well as their shape."""
        if not actors:
            return
        boxes = np.array([actor.box for actor in actors])
        centres, sides = boxes.mean(axis=1), np.ptp(boxes, axis=1)
        for index in np.flatnonzero(shot.shows(centres, np.linalg.norm(sides, axis=1) / 2)).tolist():
            actor, level = actors[index], 0
            if actor.form and not (lit and any(mesh.texture for mesh in actor.meshes)):
                level = int(shot.levels(actor.form, centres[index, None], sides[index, None].max(axis=1))[0])
            if prepare:
                prepare(actor)
            skin = self._skin(actor, level)
            skin.pose(actor.matrices, shot.origin, None, actor.curves)
            skin.draw(shading, *(() if lit else (0.5,)))
            if lit:
                skin.draw_see_through(shading)
        GL.glDisable(GL.GL_CULL_FACE)

    def keep_only(self, actors: Sequence[Actor]) -> None:
        used = {part for actor in actors for part in (actor.form, *actor.meshes[:1])}
        for look in [look for look in self._skins if look[0] not in used]:
            self._skins.pop(look).release()

    def release(self) -> None:
        self.keep_only(())

    def _skin(self, actor: Actor, level: int) -> Skin:
        form = actor.form if level or not actor.meshes else None
        look: _Look = (form, level) if form else actor.meshes
        if look not in self._skins:
            self._skins[look] = Skin()
            self._skins[look].load([coarse_mesh(form, level, actor.meshes)] if form else actor.meshes)
        return self._skins[look]
