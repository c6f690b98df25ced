"""Small pictures of clips. The figure is a cloud of points, which needs no OpenGL context and suits any thread."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Asset, Mesh, Skin
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip
from viewport.bones import Bones
from viewport.camera import axes_from

SIDE = 96  # pixels
_POINTS = 12_000
_EYE = axes_from(40, 10)
_LIGHT = np.array([-0.35, 0.55, 0.76]) @ _EYE
_OVERLAP = 2.2
_FRAMING_POSES = 6
_BONE_GIRTH = 2.0  # bones as slender as the viewport's would vanish


class _Cloud(NamedTuple):
    points: Floats  # (N, 3) in the bind pose
    normals: Floats  # (N, 3)
    colors: Floats  # (N, 3) linear RGB
    joints: Indices  # (N,) the one skinning matrix that moves each most


class _Figure:
    """An asset's meshes, or else its bones."""

    def __init__(self, asset: Asset) -> None:
        self._skeleton = skeleton = asset.skeleton
        self._bones = None if asset.meshes else Bones(skeleton)
        at_rest = skeleton.matrices(skeleton.rest)
        self._skin = asset.skin or Skin(np.arange(len(at_rest)), np.linalg.pinv(at_rest))
        self.cloud, area = _scattered([self._bones.mesh] if self._bones else asset.meshes)
        self.spacing = 0.0 if self._bones else float(np.sqrt(area / _POINTS))  # metres between points

    def posed(self, clip: Clip, time: float) -> tuple[Floats, Floats]:
        """(N, 3) points as the eye sees them, from above the ground under their middle, and their normals."""
        pose = clip.sample(time)
        matrices = self._skeleton.matrices(pose)
        if self._bones:
            positions = matrices[:, :3, 3]
            size = float(np.ptp(positions[self._bones.body], axis=0).max()) or 1.0
            matrices = self._bones.matrices(positions, self._skeleton.rotations(pose), _BONE_GIRTH * size)
        else:
            matrices = matrices[self._skin.joints] @ self._skin.inverse_binds
        moves = matrices[self.cloud.joints, :3]
        points = np.einsum("nij,nj->ni", moves[..., :3], self.cloud.points) + moves[..., 3]
        normals = np.einsum("nij,nj->ni", moves[..., :3], self.cloud.normals)
        return (points - points.mean(axis=0) * [1, 0, 1]) @ _EYE.T, normals


_figure_of = kept_while_used(recent=1)(_Figure)


class Portrait:
    def __init__(self, asset: Asset, clip: Clip) -> None:
        self.clip, self._figure = clip, _figure_of(asset)
        seen = [self._figure.posed(clip, time)[0] for time in np.linspace(0, clip.duration, _FRAMING_POSES)]
        low, high = np.quantile(np.concatenate(seen)[:, :2], [0.002, 0.998], axis=0)
        self._middle, self._span = (low + high) / 2, 1.08 * float((high - low).max()) or 1.0
        # Each point is a square of pixels, wide enough that what lies behind doesn't show through.
        self._dot = int(np.clip(np.ceil(_OVERLAP * self._figure.spacing / self._span * SIDE), 2, 5))
        self.still = self.at(0.4 * clip.duration)

    def at(self, time: float) -> np.ndarray:
        """(SIDE, SIDE, 4) uint8 RGBA, top row first."""
        points, normals = self._figure.posed(self.clip, time)
        lit = np.abs(normals @ _LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
        shades = np.full((len(points), 4), 255, np.uint8)
        shades[:, :3] = 255 * (self._figure.cloud.colors * (0.35 + 0.65 * lit[:, None])).clip(0, 1) ** (1 / 2.2)
        places = (0.5 + (points[:, :2] - self._middle) * [1, -1] / self._span) * SIDE - (self._dot - 1) / 2
        order = np.argsort(points[:, 2])
        order = order[((places[order] >= 0) & (places[order] < SIDE - self._dot + 1)).all(axis=1)]
        square = np.add.outer(np.arange(self._dot) * SIDE, np.arange(self._dot)).ravel()
        pixels = (places[order].astype(int) @ [1, SIDE])[:, None] + square
        picture = np.zeros(SIDE * SIDE, np.uint32)
        picture[pixels.ravel()] = np.repeat(shades[order].view(np.uint32), len(square))
        return picture.view(np.uint8).reshape(SIDE, SIDE, 4)


def _scattered(meshes: Sequence[Mesh]) -> tuple[_Cloud, float]:
    """Points spread evenly over the surfaces, and their area."""
    dice = np.random.default_rng(0)
    sides = (np.diff(mesh.vertices[mesh.triangles].astype(float), axis=1) for mesh in meshes)
    areas = [np.linalg.norm(np.cross(pair[:, 0], pair[:, 1]), axis=1) + 1e-20 for pair in sides]
    total = sum(area.sum() for area in areas)
    pictures = {texture: texture.pixels() for texture in {mesh.texture for mesh in meshes} if texture}
    clouds = []
    for mesh, area in zip(meshes, areas, strict=True):
        corners = mesh.triangles[dice.choice(len(area), int(_POINTS * area.sum() / total) + 1, p=area / area.sum())]
        shares = dice.dirichlet([1, 1, 1], len(corners))[..., None]
        points, normals, colors = (
            (each[corners] * shares).sum(1) for each in (mesh.vertices, mesh.normals, mesh.colors)
        )
        if mesh.texture and mesh.uvs is not None:
            pixels = pictures[mesh.texture]
            u, v = ((mesh.uvs[corners] * shares).sum(1) % 1 * (np.array(pixels.shape[1::-1]) - 1)).astype(int).T
            colors = colors * (pixels[v, u, :3] / 255) ** 2.2
        first = corners[:, 0]
        clouds.append(_Cloud(points, normals, colors, mesh.joints[first, mesh.weights[first].argmax(axis=1)]))
    return _Cloud(*(np.concatenate(parts) for parts in zip(*clouds, strict=True))), total / 2
