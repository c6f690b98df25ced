"""Draws a View with OpenGL 3.3 core, into whichever context and framebuffer are current.

The ground smooths its own lines, so only the figure is multisampled, and only in the rectangle that it covers. That
matters on a software rasteriser, where every sample costs.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh
from viewport import colors
from viewport.body import Body
from viewport.camera import Camera
from viewport.gpu import Geometry, Program, Table, Target, TextureTarget
from viewport.light import SHADOW_MAP_SIZE, Light
from viewport.view import Subject, View

_SAMPLES = 4
_JOINTS_UNIT, _SHADOW_UNIT, _LAYER_UNIT = range(3)
_WEIGHT_MAP = np.array([colors.linear(code) for code in colors.WEIGHT_MAP])
_BOX_CORNERS = np.array(list(itertools.product((False, True), repeat=3)))


class _Skin:
    """Meshes on the GPU, with the matrices that pose them."""

    def __init__(self) -> None:
        self._geometry = Geometry((3, 3, 4, 4, 3))
        self._joints = Table()

    def load(self, meshes: Sequence[Mesh]) -> None:
        if not meshes:
            return
        starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
        rows = [np.hstack([mesh.vertices, mesh.normals, mesh.joints, mesh.weights, mesh.colors]) for mesh in meshes]
        triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]
        self._geometry.fill(np.concatenate(rows), np.concatenate(triangles))

    def pose(self, matrices: Floats, origin: Floats, weights: Floats | None) -> None:
        """`matrices` are (J, 4, 4) in world space. Their idle last row carries the joint's weight."""
        rows = np.array(matrices, dtype=float)
        rows[:, :3, 3] -= origin
        rows[:, 3, 0] = 0 if weights is None else weights
        self._joints.fill(rows)

    def draw(self) -> None:
        self._joints.bind(_JOINTS_UNIT)
        self._geometry.draw()

    def release(self) -> None:
        self._geometry.release()
        self._joints.release()


class Renderer:
    """Belongs to the context that was current when it was made."""

    def __init__(self) -> None:
        version = (GL.glGetString(GL.GL_VERSION) or b"no version").decode()
        if not version[0].isdigit() or tuple(map(int, version.split()[0].split(".")[:2])) < (3, 3):
            raise KinetreeError(f"OpenGL 3.3 is needed, but this machine's driver gives {version}")
        self._ground = Program("screen", "ground")
        self._overlay = Program("screen", "overlay")
        self._depth = Program("skinning", "depth")
        self._surface = Program("skinning", "surface")
        self._shadow = Program("shadow")
        self._ribbon = Program("trail")
        self._screen = Geometry((2,))
        self._screen.fill(np.array([[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]))
        self._footprint = Geometry((3,))
        self._trail = Geometry((3, 2))
        self._meshes, self._bones = _Skin(), _Skin()
        self._body: Body | None = None
        self._shadow_map = TextureTarget(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, depth=True)
        self._samples, self._layer = Target(1, 1, _SAMPLES), TextureTarget(1, 1)

    def release(self) -> None:
        for owned in vars(self).values():
            if isinstance(owned, Program | Geometry | _Skin | Target | TextureTarget):
                owned.release()

    def draw(self, view: View, width: int, height: int, pixel_ratio: float = 1.0) -> None:
        """Fill `width` x `height` pixels of the bound framebuffer. Lines are `pixel_ratio` times as wide."""
        output = GL.glGetIntegerv(GL.GL_DRAW_FRAMEBUFFER_BINDING)
        camera, subject = view.camera, view.subject
        matrix = camera.matrix(width / height)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDisable(GL.GL_SCISSOR_TEST)
        if subject:
            light = Light(camera, subject.bounds)
            area = _screen_area(subject, camera, matrix, width, height)
            skins = self._pose(subject, camera.target, view.show_skeleton)
            self._cast_shadow(skins[-1], light)
            self._draw_layer(skins, subject, camera, matrix, light, area, (width, height))

        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, output)
        GL.glViewport(0, 0, width, height)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)
        self._draw_ground(view, width / height, pixel_ratio)
        if subject:
            GL.glEnable(GL.GL_BLEND)
            if view.show_trail:
                self._trail.fill(view.trail.ribbon(camera.target, max(camera.radius / 40, camera.distance / 300)))
                self._ribbon.use(camera=matrix, color=colors.srgb(colors.ACCENT))
                self._trail.draw()
            if (camera.target + camera.eye)[1] > 0:
                self._footprint.fill(light.footprint(subject.bounds))
                self._shadow.use(camera=matrix, light=light.matrix, shadow_map=_SHADOW_UNIT)
                self._footprint.draw()
            GL.glEnable(GL.GL_SCISSOR_TEST)
            self._layer.bind(_LAYER_UNIT)
            self._overlay.use(layer=_LAYER_UNIT)
            self._screen.draw()
            GL.glDisable(GL.GL_SCISSOR_TEST)
            GL.glDisable(GL.GL_BLEND)

    def _pose(self, subject: Subject, origin: Floats, show_skeleton: bool) -> list[_Skin]:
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
            self._bones.pose(matrices, origin, None if weights is None else weights[body.bones.owners])
            skins.append(self._bones)
        if body.meshes:
            self._meshes.pose(figure.skinning_matrices, origin, weights)
            skins.append(self._meshes)
        return skins

    def _cast_shadow(self, skin: _Skin, light: Light) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._shadow_map.id)
        GL.glViewport(0, 0, *self._shadow_map.size)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        self._depth.use(camera=light.matrix, joint_rows=_JOINTS_UNIT)
        skin.draw()

    def _draw_layer(
        self,
        skins: list[_Skin],
        subject: Subject,
        camera: Camera,
        matrix: Floats,
        light: Light,
        area: tuple[int, int, int, int],
        size: tuple[int, int],
    ) -> None:
        """Draw the figure alone, on a clear background, into `area` of the layer. Leaves the scissor box on `area`."""
        if self._layer.size != size:
            self._samples.release()
            self._layer.release()
            self._samples, self._layer = Target(*size, _SAMPLES), TextureTarget(*size)
        left, bottom, right, top = area
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._samples.id)
        GL.glViewport(0, 0, *size)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(left, bottom, right - left, top - bottom)
        GL.glClearColor(0, 0, 0, 0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        self._shadow_map.bind(_SHADOW_UNIT)
        self._surface.use(
            camera=matrix,
            joint_rows=_JOINTS_UNIT,
            shadow_map=_SHADOW_UNIT,
            light=light.matrix,
            light_radius=light.radius,
            key=light.direction,
            axes=camera.axes.T,
            eye=camera.eye,
            weight_map=_WEIGHT_MAP,
            tinted=float(subject.figure.joint_weights is not None),
            shadowed=float(len(skins) == 1),
            ghost=0,
        )
        skins[0].draw()
        for outer in skins[1:]:
            # Only the nearest surface of a see-through skin is shaded, or its folds would pile up.
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            GL.glColorMask(False, False, False, False)
            self._depth.use(camera=matrix)
            outer.draw()
            GL.glColorMask(True, True, True, True)
            GL.glEnable(GL.GL_BLEND)
            self._surface.use(ghost=1)
            outer.draw()
            GL.glDisable(GL.GL_BLEND)
        GL.glDisable(GL.GL_SCISSOR_TEST)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self._layer.id)
        GL.glBlitFramebuffer(*area, *area, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

    def _draw_ground(self, view: View, aspect: float, pixel_ratio: float) -> None:
        camera = view.camera
        # Metre squares, unless the subject is far smaller or larger than a person.
        cell = 10.0 ** math.trunc(math.log10(camera.radius))
        target = camera.target[[0, 2]]
        self._ground.use(
            rays=camera.axes.T * np.array([*camera.spread(aspect), -1]),
            eye=(camera.eye + np.array([0, camera.target[1], 0])) / cell,
            shift=target / cell % 10,
            origin=-target / cell,
            reach=max(camera.distance, 4 * camera.radius) * 2.2 / cell,
            line_width=pixel_ratio,
            grid=float(view.show_grid),
            background=colors.srgb(colors.BACKGROUND),
        )
        self._screen.draw()


def _screen_area(
    subject: Subject, camera: Camera, matrix: Floats, width: int, height: int
) -> tuple[int, int, int, int]:
    """Left, bottom, right and top of the pixels that the subject may cover."""
    room = 0.07 * max(subject.body.size, 2 * subject.bounds.radius)
    corners = np.where(_BOX_CORNERS, subject.bounds.high + room, subject.bounds.low - room) - camera.target
    clip = corners @ matrix[:, :3].T + matrix[:, 3]
    if not clip[:, 3].min() > 0:
        return 0, 0, width, height
    pixels = np.clip(clip[:, :2] / clip[:, 3:] / 2 + 0.5, 0, 1) * (width, height)
    (left, bottom), (right, top) = np.floor(pixels.min(axis=0)), np.ceil(pixels.max(axis=0))
    return int(left), int(bottom), int(right), int(top)
