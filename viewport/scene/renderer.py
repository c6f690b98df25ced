"""Draws a SceneView with OpenGL, into whichever context and framebuffer are current."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL

from graph_core.motion.arrays import Floats
from graph_core.motion.caching import Same
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage
from viewport import colors
from viewport.gpu import Geometry, Program, Target
from viewport.lens import Lens
from viewport.lettering import Lettering
from viewport.overlay import Overlay
from viewport.scene import charts, extent, palette
from viewport.scene.actors import Actor, actors_of
from viewport.scene.ids import Silhouettes
from viewport.scene.land import Land
from viewport.scene.latest import Latest
from viewport.scene.marks import marks, ribbon
from viewport.scene.models import textured_models
from viewport.scene.plates import Plates
from viewport.scene.recall import Recall, recall, vividness
from viewport.scene.shot import Shot
from viewport.scene.sun import Sun
from viewport.scene.view import Insight, SceneView
from viewport.skin import Shading
from viewport.view import View

_COARSEST = 0.3  # pixels by which a level of detail may move an outline
_OUTLINE, _PATH_WIDTH = 2.0, 6.0  # pixels


class SceneRenderer:
    """Belongs to the context that was current when it was made."""

    def __init__(self, screen: Geometry, lettering: Lettering, fine: bool) -> None:
        self.fine, sunlight = fine, ("soft", "sunlight") if fine else ("sunlight",)
        self._screen, self._flat, self._sun, self._land = screen, Silhouettes(), Sun(), Land(sunlight)
        self.plates = Plates(screen, lettering)
        self._solid, self._ghost = Program(*sunlight, "instance", "solid"), Program("instance", "solid_ghost")
        self._actor = Shading(*sunlight, "actor")
        self._resolve, self._smooth = Program("screen", "overlay"), Program("screen", "smoothing")
        self._outline = Program("screen", "outline")
        self._layer = Target(1, 1, color=True, depth=True)
        self._ribbon, self._path = Program("trail"), Geometry((3, 2))
        self._tints, self._models = Latest[Floats](), Latest[dict[int, Actor]]()
        self._sight, self._heat, self._map = (Latest[charts.Chart]() for _ in range(3))

    def draw(self, view: View, scene: SceneView, lens: Lens, size: tuple[int, int]) -> list[Overlay]:
        """Fill `size` pixels, and return the marks that belong over them. It leaves blending on."""
        output, camera, stage = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING), view.camera, scene.world._stage
        bank, agent = stage.catalogue.bank, scene.agent
        remembered = recall(agent) if agent and Insight.GHOSTS in scene.shown else None
        objects, actors = stage.rows[stage.rows[:, t.ROLE] == t.Role.OBJECT], actors_of(scene.world._agents.values())
        self._flat.solids.keep_only(bank)
        models = self._models.of(stage, lambda: textured_models(stage))
        self._flat.actors.keep_only([*actors, *models.values()])
        GL.glEnable(GL.GL_DEPTH_TEST)
        light = self._sun.cast(
            stage,
            camera,
            [actor.box for actor in actors],
            lambda shot: self._flat.draw(shot, objects, bank),
            lambda shot: self._flat.draw_actors(shot, actors),
        )
        scale = 2 if self.fine and 2 * max(size) <= GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE) else 1
        shot = Shot(camera.target, camera.matrix(size[0] / size[1]), size[1] * scale, _COARSEST)
        self._clear_layer((size[0] * scale, size[1] * scale), (*colors.srgb(colors.BACKGROUND), 1))
        tints, plain = self._tinted(stage, objects, remembered), ~np.isin(objects[:, t.ID], list(models))
        dyes = {int(number): tint for number, tint in zip(objects[~plain, t.ID], tints[~plain], strict=True)}
        self._solid.use(camera=shot.matrix, eye=camera.eye, **light)
        self._flat.solids.draw(objects[plain], tints[plain], bank, shot, self._solid)
        self._land.draw(stage, shot, camera, light, self._charts(scene), view.show_grid)
        self._draw_actors([*actors, *models.values()], dyes, shot, eye=camera.eye, **light)
        if agent and Insight.PATH in scene.shown:
            self._path.fill(
                ribbon(agent, _PATH_WIDTH * lens.pixel_size(camera.target)) - np.append(shot.origin, [0, 0])
            )
            self._ribbon.use(camera=shot.matrix, color=colors.srgb(palette.PATH))
            self._path.draw()
        if remembered:
            self._draw_ghosts(stage, remembered, shot, camera.eye)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)
        self._show_layer(self._resolve if scale > 1 else self._smooth, output, size)

        chosen = [stage.catalogue.ids.get(name, 0) for name in scene.outlined]
        objects, actors = objects[np.isin(objects[:, t.ID], chosen)], [each for each in actors if each.id in chosen]
        if len(objects) or actors:
            points = np.concatenate([*extent.placed(objects, extent.UNIT_BOX), *(actor.box for actor in actors)])
            area = (extent.screen_box(points, lens) + np.array([[-4], [4]]) * _OUTLINE) / lens.size
            self._clear_layer(self._layer.size, (0, 0, 0, 0))
            self._flat.draw(shot, objects, bank)
            self._flat.draw_actors(shot, actors)
            self._draw_outline(np.clip(area, 0, 1) * size, lens, output, size)
        GL.glEnable(GL.GL_BLEND)
        return marks(scene, lens, remembered)

    def release(self) -> None:
        for owned in vars(self).values():
            if isinstance(owned, Program | Shading | Target | Silhouettes | Sun | Land | Plates):
                owned.release()
        self._path.release()

    def _clear_layer(self, size: tuple[int, int], color: tuple[float, ...]) -> None:
        if self._layer.size != size:
            self._layer.release()
            self._layer = Target(*size, color=True, depth=True)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._layer.id)
        GL.glViewport(0, 0, *size)
        GL.glClearColor(*color)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def _show_layer(self, program: Program, output: int, size: tuple[int, int]) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, output)
        GL.glViewport(0, 0, *size)
        self._layer.bind(0)
        program.use(layer=0)
        self._screen.draw()

    def _tinted(self, stage: Stage, objects: Floats, remembered: Recall | None) -> Floats:
        """(objects, 4) linear colours, and how far each replaces a model's own. What isn't remembered is grey."""
        tints = self._tints.of(stage, lambda: _tints(stage, objects))
        if remembered is None:
            return tints
        clarity = remembered.clarity[objects[:, t.ID].astype(int) - 1, None]
        return tints * clarity + np.append(colors.linear(palette.UNKNOWN), 1) * (1 - clarity)

    def _charts(self, scene: SceneView) -> list[charts.Chart | None]:
        agent, heat = scene.agent, scene.heat
        shown: list[charts.Chart | None] = [None] * 3
        if agent and Insight.FRUSTUM in scene.shown:
            shown[0] = self._sight.of((Same(agent._mind.senses.image), agent._stage), lambda: charts.sight_chart(agent))
        if heat and (grid := heat.grid):
            shown[1] = self._heat.of(heat, lambda: charts.heat_chart(grid))
        if agent and Insight.MAP in scene.shown:
            shown[2] = self._map.of((Same(agent._mind.senses.memory), agent._stage), lambda: charts.map_chart(agent))
        return shown

    def _draw_actors(self, actors: Sequence[Actor], dyes: dict[int, Floats], shot: Shot, **light: ArrayLike) -> None:
        """After the ground, which shows through what is clear. `dyes` are by id, for those with no colour."""

        last = Latest[None]()

        def dye(actor: Actor) -> None:
            tint = (*colors.linear(actor.color), 1) if actor.color else tuple(dyes.get(actor.id, (0, 0, 0, 0)))
            last.of(tint, lambda: self._actor.set(dye=tint))

        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)
        self._actor.set(camera=shot.matrix, **light)
        self._flat.actors.draw(actors, self._actor, shot, dye, lit=True)
        GL.glEnable(GL.GL_BLEND)

    def _draw_ghosts(self, stage: Stage, remembered: Recall, shot: Shot, eye: Floats) -> None:
        # Only the nearest surface is shaded, or a model's folds would pile up.
        rows, bank = remembered.ghosts, stage.catalogue.bank
        GL.glColorMask(False, False, False, False)
        self._flat.draw(shot, rows, bank)
        GL.glColorMask(True, True, True, True)
        tints = np.column_stack([np.tile(colors.srgb(palette.GHOST), (len(rows), 1)), vividness(remembered.ages)])
        self._ghost.use(camera=shot.matrix, eye=eye)
        self._flat.solids.draw(rows, tints, bank, shot)

    def _draw_outline(self, area: Floats, lens: Lens, output: int, size: tuple[int, int]) -> None:
        """Around what the layer covers, within (2, 2) pixels from the top left."""
        (left, top), (right, bottom) = area.astype(int).tolist()
        GL.glEnable(GL.GL_BLEND)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(left, size[1] - bottom, right - left, bottom - top)
        self._outline.use(reach=_OUTLINE / lens.size, color=colors.srgb(palette.SELECTED))
        self._show_layer(self._outline, output, size)
        GL.glDisable(GL.GL_SCISSOR_TEST)


def _tints(stage: Stage, objects: Floats) -> Floats:
    kinds = [stage.catalogue.kinds[int(number)] for number in objects[:, t.KIND]]
    linear = {color: colors.linear(color or palette.OBJECT) for color in {kind.color for kind in kinds}}
    return np.reshape([(*linear[kind.color], bool(kind.color) or kind.shape != "mesh") for kind in kinds], (-1, 4))
