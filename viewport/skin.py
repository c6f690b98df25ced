"""Meshes on the GPU, with the matrices and morph weights that pose them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh, Texture
from viewport.gpu import Geometry, Image, Program, Table

_JOINTS_UNIT, _INFLUENCES_UNIT, _PAINT_UNIT = range(3)
FIRST_FREE_UNIT = 3
_SOLID = 0.99  # alpha from which a see-through surface hides what is behind it
_ANY = 2.0
_COLOR = slice(14, 17)  # of a vertex's row


class Shading:
    """A shader of skins, twice over: meshes with no texture and no alpha get one that is cheaper to run."""

    def __init__(self, *names: str) -> None:
        self.plain, self.painted = Program("skinning", "plain", *names), Program("skinning", "painted", *names)
        self.set(joint_rows=_JOINTS_UNIT, influences=_INFLUENCES_UNIT)
        self.painted.use(picture=_PAINT_UNIT)

    def set(self, **uniforms: ArrayLike) -> None:
        self.plain.use(**uniforms)
        self.painted.use(**uniforms)

    def release(self) -> None:
        self.plain.release()
        self.painted.release()


class _Batch:
    """Meshes that are drawn in one call, since they differ only in their vertices."""

    def __init__(self, meshes: Sequence[Mesh], image: Image) -> None:
        self.look, self._image = meshes[0], image
        self._rows = np.concatenate([_rows(mesh) for mesh in meshes])
        starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
        self._triangles = np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)])
        self._morphs = [(start, morph) for mesh, start in zip(meshes, starts, strict=True) for morph in mesh.morphs]
        self._weights: list[float] | None = None
        self._geometry, self._influences = Geometry((3, 3, 4, 4, 4, 2, 1)), Table()
        self._further_sets = self.look.joints.shape[1] // 4 - 1
        self._influences.fill(np.concatenate([np.zeros((1, 4)), *map(_further_influences, meshes)]))

    def morph(self, curves: Mapping[str, float]) -> None:
        weights = [curves.get(morph.curve, morph.default) for _, morph in self._morphs]
        if weights == self._weights:
            return
        self._weights, rows = weights, self._rows.copy()
        for (start, morph), weight in zip(self._morphs, weights, strict=True):
            if weight:
                own = rows[start : start + len(morph.vertices)]
                own[:, :3] += weight * morph.vertices
                if morph.normals is not None:
                    own[:, 3:6] += weight * morph.normals
                if morph.colors is not None:
                    own[:, _COLOR] = (own[:, _COLOR] + weight * morph.colors).clip(0, 1)
        self._geometry.fill(rows, self._triangles)

    def draw(self, shading: Shading, alphas: tuple[float, float], clear: bool, copies: tuple[int, int]) -> None:
        """Draw where alpha is within `alphas`. If `clear`, alpha is how much it covers.

        `copies` is how many there are, and how many joints each has.
        """
        look, layout = self.look, {"further_sets": self._further_sets, "rows_each": 4 * copies[1]}
        if look.texture is None and look.alpha_mode == "opaque":
            shading.plain.use(**layout)
        else:
            self._image.bind(_PAINT_UNIT)
            shading.painted.use(**layout, alphas=(*alphas, clear))
        self._influences.bind(_INFLUENCES_UNIT)
        (GL.glDisable if look.double_sided else GL.glEnable)(GL.GL_CULL_FACE)
        self._geometry.draw(copies=copies[0])

    def release(self) -> None:
        self._geometry.release()
        self._influences.release()


class Skin:
    def __init__(self) -> None:
        self._joints, self._copies = Table(), (1, 0)
        self._batches: list[_Batch] = []
        self._images: dict[Texture | None, Image] = {}

    def load(self, meshes: Sequence[Mesh]) -> None:
        self._unload()
        groups: dict[tuple[object, ...], list[Mesh]] = {}
        for mesh in meshes:
            if mesh.texture not in self._images:
                self._images[mesh.texture] = Image(mesh.texture)
            look = mesh.texture, mesh.alpha_mode, mesh.alpha_cutoff, mesh.double_sided
            # Meshes that morph are sent again as they change, so they are kept apart from those that don't.
            groups.setdefault((*look, mesh.joints.shape[1], bool(mesh.morphs)), []).append(mesh)
        self._batches = [_Batch(group, self._images[group[0].texture]) for group in groups.values()]

    def pose(self, matrices: Floats, origin: Floats, weights: Floats | None, curves: Mapping[str, float]) -> None:
        """`matrices` are (K, 4, 4) in world space. Their idle last row carries the joint's weight."""
        rows = _relative(matrices[None], origin)
        rows[0, :, 3, 0] = 0 if weights is None else weights
        self._fill(rows, curves)

    def pose_copies(self, matrices: Floats, origin: Floats, notes: Floats) -> None:
        """(n, K, 4, 4) for n copies, each with four numbers for its shader. They share the morphs' default weights."""
        rows = _relative(matrices, origin)
        rows[:, 0, 3] = notes
        self._fill(rows, {})

    def _fill(self, rows: Floats, curves: Mapping[str, float]) -> None:
        self._joints.fill(rows)
        self._copies = len(rows), rows.shape[1]
        for batch in self._batches:
            batch.morph(curves)

    def draw(self, shading: Shading, solid: float = _SOLID) -> None:
        """All but the see-through parts: those whose alpha blends, and is under `solid`."""
        self._joints.bind(_JOINTS_UNIT)
        for batch in self._batches:
            least = {"opaque": 0, "mask": batch.look.alpha_cutoff, "blend": solid}[batch.look.alpha_mode]
            batch.draw(shading, (least, _ANY), False, self._copies)

    def draw_see_through(self, shading: Shading) -> None:
        """The rest, over what has been drawn."""
        self._joints.bind(_JOINTS_UNIT)
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        for batch in self._batches:
            if batch.look.alpha_mode == "blend":
                batch.draw(shading, (0, _SOLID), True, self._copies)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)

    def release(self) -> None:
        self._unload()
        self._joints.release()

    def _unload(self) -> None:
        for batch in self._batches:
            batch.release()
        for image in self._images.values():
            image.release()
        self._batches, self._images = [], {}


def _relative(matrices: Floats, origin: Floats) -> Floats:
    """In float32, which is enough only once `origin` has been taken away."""
    rows = matrices.astype(np.float32)
    rows[..., :3, 3] = matrices[..., :3, 3] - origin
    return rows


def _rows(mesh: Mesh) -> Floats:
    count = len(mesh.vertices)
    alphas = np.ones(count) if mesh.opacities is None else mesh.opacities
    uvs = np.zeros((count, 2)) if mesh.uvs is None else mesh.uvs
    undyed = np.zeros(count) if mesh.undyed is None else mesh.undyed
    columns = mesh.vertices, mesh.normals, mesh.joints[:, :4], mesh.weights[:, :4], mesh.colors, alphas, uvs, undyed
    return np.column_stack(columns).astype(np.float32)


def _further_influences(mesh: Mesh) -> Floats:
    """Beyond each vertex's first four: a row of four joints, then a row of their weights, and so on."""
    shape = len(mesh.vertices), mesh.joints.shape[1] // 4 - 1, 4
    return np.stack([mesh.joints[:, 4:].reshape(shape), mesh.weights[:, 4:].reshape(shape)], axis=2).reshape(-1, 4)
