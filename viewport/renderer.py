"""Draws a View with OpenGL 3.3 core, into whichever context and framebuffer are current.

The ground and the trail smooth their own edges. Only the figure is supersampled, and only in the rectangle that it
covers: on a software rasteriser that is cheaper than multisampling.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from OpenGL import GL

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from graph_core.runtime.props import Prop
from viewport import colors
from viewport.body import Body, Bounds
from viewport.camera import Camera
from viewport.floor import Floor
from viewport.gpu import Geometry, Program, Target
from viewport.inking import Inker
from viewport.lens import Lens
from viewport.lettering import Lettering, plain_lettering
from viewport.light import SHADOW_MAP_SIZE, Light, key_axes
from viewport.overlay import Overlay
from viewport.skin import FIRST_FREE_UNIT, Shading, Skin
from viewport.view import Subject, View

if TYPE_CHECKING:
    from viewport.crowd.renderer import CrowdRenderer
    from viewport.crowd.view import CrowdView
    from viewport.scene.renderer import SceneRenderer

_SUPERSAMPLING = 2  # a side, so that one bilinear fetch averages a pixel's samples
_SHADOW_UNIT, _LAYER_UNIT = FIRST_FREE_UNIT, FIRST_FREE_UNIT + 1
_CASTS_SHADOW = 0.5  # the least alpha that does
_WEIGHT_MAP = np.array([colors.linear(code) for code in colors.WEIGHT_MAP])


class Renderer:
    """Belongs to the context that was current when it was made."""

    def __init__(self, lettering: Lettering = plain_lettering) -> None:
        version = (GL.glGetString(GL.GL_VERSION) or b"no version").decode()
        if not version[0].isdigit() or tuple(map(int, version.split()[0].split(".")[:2])) < (3, 3):
            raise KinetreeError(f"OpenGL 3.3 is needed, but this machine's driver gives {version}")
        self._overlay = Program("screen", "overlay")
        self._depth = Shading("depth")
        self._surface = Shading("surface")
        self._shadow = Program("shadow")
        self._ribbon = Program("trail")
        self._screen = Geometry((2,))
        self._screen.fill(np.array([[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]))
        self._floor, self._inker = Floor(self._screen), Inker(self._screen, lettering)
        self._lettering = lettering
        self._scenery: SceneRenderer | None = None  # made when it is first needed
        self._crowds: CrowdRenderer | None = None  # and so is this
        self._footprint = Geometry((3,))
        self._trail = Geometry((3, 2))
        self._meshes, self._bones = Skin(), Skin()
        self._body: Body | None = None
        self._props: list[tuple[tuple[Mesh, ...], Skin]] = []
        self._shadow_map = Target(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, depth=True)
        self._layer = Target(1, 1, color=True, depth=True)

    def release(self) -> None:
        for part in (self._scenery, self._crowds):
            if part:
                part.release()
        for owned in (*vars(self).values(), *(skin for _, skin in self._props)):
            if isinstance(owned, Program | Shading | Geometry | Skin | Target | Floor | Inker):
                owned.release()

    def draw(self, view: View, width: int, height: int, pixel_ratio: float = 1.0) -> None:
        """Fill `width` x `height` pixels of the bound framebuffer. Lines are `pixel_ratio` times as wide."""
        lens = Lens(view.camera, width / pixel_ratio, height / pixel_ratio)
        GL.glViewport(0, 0, width, height)
        GL.glDisable(GL.GL_SCISSOR_TEST)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDepthFunc(GL.GL_LEQUAL)
        if view.scene:
            for marks in self._scene_renderer(view.scene.fine).draw(view, view.scene, lens, (width, height)):
                self._inker.draw([marks], lens, pixel_ratio)
        else:
            self._floor.draw(view, width / height, pixel_ratio)
        GL.glEnable(GL.GL_BLEND)
        self._inker.draw((each for each in view.overlays.values() if each.under), lens, pixel_ratio)
        if view.crowd and not view.scene:
            self._draw_crowd(view.crowd, view.camera, width, height)
        elif view.subject and not view.scene:
            self._draw_subject(view, view.subject, width, height)
        handles = Overlay()
        for tool in reversed(view.tools):
            tool.draw(handles, lens)
        self._inker.draw([*(each for each in view.overlays.values() if not each.under), handles], lens, pixel_ratio)
        if view.scene:
            self._scene_renderer(view.scene.fine).plates.draw(view.scene, lens, pixel_ratio)
        GL.glDisable(GL.GL_BLEND)

    def _scene_renderer(self, fine: bool) -> "SceneRenderer":
        if self._scenery is None or self._scenery.fine != fine:
            from viewport.scene.renderer import SceneRenderer

            output = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING)
            if self._scenery:
                self._scenery.release()
            self._scenery = SceneRenderer(self._screen, self._lettering, fine)
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, output)
        return self._scenery

    def _draw_crowd(self, crowd: "CrowdView", camera: Camera, width: int, height: int) -> None:
        from viewport.crowd.renderer import CrowdRenderer

        output, area = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING), np.array([0, 0, width, height])
        self._crowds = self._crowds or CrowdRenderer()
        GL.glDisable(GL.GL_BLEND)
        GL.glEnable(GL.GL_DEPTH_TEST)
        self._clear_layer((width, height), area)
        self._floor.hide_what_is_behind()
        self._crowds.draw(crowd, camera, (width, height))
        self._return_to(output, width, height)
        self._draw_layer(area)

    def _return_to(self, output: int, width: int, height: int) -> None:
        """From a layer or a shadow map to the picture, to blend into it."""
        for switch in (GL.GL_CULL_FACE, GL.GL_DEPTH_TEST, GL.GL_SCISSOR_TEST):
            GL.glDisable(switch)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, output)
        GL.glViewport(0, 0, width, height)
        GL.glEnable(GL.GL_BLEND)

    def _draw_subject(self, view: View, subject: Subject, width: int, height: int) -> None:
        """Leaves blending on."""
        output, camera = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING), view.camera
        matrix = camera.matrix(width / height)
        light = Light(camera, subject.laden)
        area = _screen_area(subject, camera, matrix, (width, height))
        skins = self._pose(subject, camera.target, view.show_skeleton)
        GL.glDisable(GL.GL_BLEND)
        GL.glEnable(GL.GL_DEPTH_TEST)
        props = self._pose_props(subject.figure.props, camera.target)
        apart = [(props[number], bounds) for number, bounds in subject.left_behind.items()]
        near = [skin for number, skin in enumerate(props) if number not in subject.left_behind]
        self._cast_shadow([skins[-1], *near], light)
        self._clear_layer((width, height), area)
        self._floor.hide_what_is_behind()
        self._light_surfaces(camera, matrix, light)
        self._draw_props(near, [skin for skin, _ in apart])
        self._draw_figure(skins, subject, matrix)

        self._return_to(output, width, height)
        if view.show_trail:
            self._draw_trail(view, matrix)
        if view.ground is not None or (camera.target + camera.eye)[1] > 0:
            self._draw_shadow(subject.laden, camera, light, matrix)
            for skin, bounds in apart:
                light = Light(camera, bounds)
                GL.glEnable(GL.GL_DEPTH_TEST)
                self._cast_shadow([skin], light)
                self._return_to(output, width, height)
                self._draw_shadow(bounds, camera, light, matrix)
        self._draw_layer(area)

    def _pose(self, subject: Subject, origin: Floats, show_skeleton: bool) -> list[Skin]:
        """The skins to draw, innermost first."""
        figure, body = subject.figure, subject.body
        if body is not self._body:
            self._body = body
            self._meshes.load(body.meshes)
            self._bones.load([body.bones.mesh])
        weights = figure.joint_weights
        skins = []
        if show_skeleton or not body.meshes:
            matrices = body.bones.matrices(figure.positions, figure.rotations, body.size)
            self._bones.pose(matrices, origin, None if weights is None else weights[body.bones.owners], {})
            skins.append(self._bones)
        if body.meshes:
            by_row = weights if weights is None or figure.skin_joints is None else weights[figure.skin_joints]
            self._meshes.pose(figure.skinning_matrices, origin, by_row, figure.curves)
            skins.append(self._meshes)
        return skins

    def _pose_props(self, props: Sequence[Prop], origin: Floats) -> list[Skin]:
        if [prop.meshes for prop in props] != [meshes for meshes, _ in self._props]:
            for _, skin in self._props:
                skin.release()
            self._props = [(prop.meshes, Skin()) for prop in props]
            for meshes, skin in self._props:
                skin.load(meshes)
        for prop, (_, skin) in zip(props, self._props, strict=True):
            skin.pose(prop.matrix[None], origin, None, {})
        return [skin for _, skin in self._props]

    def _cast_shadow(self, skins: list[Skin], light: Light) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._shadow_map.id)
        GL.glViewport(0, 0, *self._shadow_map.size)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        self._depth.set(camera=light.matrix)
        for skin in skins:
            skin.draw(self._depth, _CASTS_SHADOW)

    def _clear_layer(self, size: tuple[int, int], area: Indices) -> None:
        """Make the figure's own layer the framebuffer, with drawing held to `area`."""
        scale = _SUPERSAMPLING if max(size) * _SUPERSAMPLING <= GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE) else 1
        width, height = size[0] * scale, size[1] * scale
        if self._layer.size != (width, height):
            self._layer.release()
            self._layer = Target(width, height, color=True, depth=True)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._layer.id)
        GL.glViewport(0, 0, width, height)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(*(area * scale).tolist())
        GL.glClearColor(0, 0, 0, 0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def _light_surfaces(self, camera: Camera, matrix: Floats, light: Light) -> None:
        self._shadow_map.bind(_SHADOW_UNIT)
        self._surface.set(
            camera=matrix,
            shadow_map=_SHADOW_UNIT,
            light=light.matrix,
            light_radius=light.radius,
            key=light.direction,
            axes=camera.axes.T,
            eye=camera.eye,
            weight_map=_WEIGHT_MAP,
            ghost=0,
        )

    def _draw_props(self, near: list[Skin], apart: list[Skin]) -> None:
        """Those that are `apart` lie outside the shadow map."""
        for skins, shadowed in ((near, 1), (apart, 0)):
            for skin in skins:
                self._surface.set(tinted=0, shadowed=shadowed)
                skin.draw(self._surface)
                skin.draw_see_through(self._surface)

    def _draw_figure(self, skins: list[Skin], subject: Subject, matrix: Floats) -> None:
        self._surface.set(tinted=float(subject.figure.joint_weights is not None), shadowed=float(len(skins) == 1))
        skins[0].draw(self._surface)
        skins[0].draw_see_through(self._surface)
        for outer in skins[1:]:
            # Only the nearest surface of a see-through skin is shaded, or its folds would pile up.
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            GL.glColorMask(False, False, False, False)
            self._depth.set(camera=matrix)
            outer.draw(self._depth, 0)
            GL.glColorMask(True, True, True, True)
            GL.glEnable(GL.GL_BLEND)
            self._surface.set(ghost=1)
            outer.draw(self._surface, 0)
            GL.glDisable(GL.GL_BLEND)

    def _draw_trail(self, view: View, matrix: Floats) -> None:
        camera = view.camera
        self._trail.fill(view.trail.ribbon(camera.target, max(camera.radius / 30, camera.distance / 250)))
        self._ribbon.use(camera=matrix, color=colors.srgb(colors.ACCENT))
        self._trail.draw()

    def _draw_shadow(self, bounds: Bounds, camera: Camera, light: Light, matrix: Floats) -> None:
        if terrain := self._floor.terrain:
            self._footprint.fill(terrain.across(bounds.centre, key_axes(camera)[:2], bounds.radius) - camera.target)
            GL.glEnable(GL.GL_DEPTH_TEST)
        else:
            self._footprint.fill(light.footprint(bounds))
        self._shadow.use(camera=matrix, light=light.matrix, shadow_map=_SHADOW_UNIT)
        self._footprint.draw()
        GL.glDisable(GL.GL_DEPTH_TEST)

    def _draw_layer(self, area: Indices) -> None:
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(*area.tolist())
        self._layer.bind(_LAYER_UNIT)
        self._overlay.use(layer=_LAYER_UNIT)
        self._screen.draw()
        GL.glDisable(GL.GL_SCISSOR_TEST)


def _screen_area(subject: Subject, camera: Camera, matrix: Floats, size: tuple[int, int]) -> Indices:
    """Left, bottom, width and height of the pixels that the subject may cover."""
    room = subject.bounds.room
    points = np.concatenate([bounds.points for bounds in (subject.laden, *subject.left_behind.values())])
    clip = (points - camera.target) @ matrix[:, :3].T + matrix[:, 3]
    if not clip[:, 3].min() > 2 * room:
        return np.array([0, 0, *size])
    centres = clip[:, :2] / clip[:, 3:]
    halo = room * (np.linalg.norm(matrix[:2, :3], axis=1) + np.abs(centres)) / (clip[:, 3:] - room)
    edges = np.array([(centres - halo).min(axis=0), (centres + halo).max(axis=0)])
    low, high = np.clip(edges / 2 + 0.5, 0, 1) * size
    return np.concatenate([np.floor(low), np.ceil(high) - np.floor(low)]).astype(int)
