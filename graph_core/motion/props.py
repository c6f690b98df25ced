"""An asset as a rigid thing that a character can hold."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset, Mesh
from graph_core.motion.caching import kept_while_used

_SMALLEST = 0.02  # metres; half the side of the box that stands for a prop with no mesh
_CORNERS = np.array(list(product((-1, 1), repeat=3)), float)
_DIRECTIONS = np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)], float)


@dataclass(frozen=True, eq=False)
class Solid:
    """All in the prop's own frame, in metres."""

    meshes: tuple[Mesh, ...]  # each vertex is bound to row 0 alone
    centre: Floats  # (3,) of its mass
    inertia: Floats  # (3,) about its axes there, for each kilogram
    corners: Floats  # (n, 3) from the centre: the outermost points, which it can lie on


@kept_while_used(recent=8)
def solid_of(asset: Asset | None, scale: float) -> Solid:
    """Its meshes as they are in its rest pose. Its mass is taken to be spread over their surface."""
    meshes = tuple(_at_rest(asset, mesh, scale) for mesh in asset.meshes if len(mesh.triangles)) if asset else ()
    if not meshes:
        return Solid((), np.zeros(3), np.full(3, _SMALLEST**2), _SMALLEST * _CORNERS)
    faces = np.concatenate([mesh.vertices[mesh.triangles] for mesh in meshes]).astype(float)
    areas = np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1) + 1e-30
    centre = np.average(faces.mean(axis=1), axis=0, weights=areas)
    faces -= centre
    spread = np.average((faces**2).sum(axis=1) + faces.sum(axis=1) ** 2, axis=0, weights=areas) / 12
    # A needle would spin about its length faster than any step could follow.
    inertia = np.maximum(spread.sum() - spread, 0.05 * spread.sum() + 1e-12)
    points = np.concatenate([mesh.vertices for mesh in meshes]) - centre
    outermost = (points / (np.ptp(points, axis=0) + 1e-12) @ _DIRECTIONS.T).argmax(axis=0)
    return Solid(meshes, centre, inertia, np.unique(points[outermost], axis=0))


def _at_rest(asset: Asset, mesh: Mesh, scale: float) -> Mesh:
    vertices, normals = mesh.vertices, mesh.normals
    for morph in mesh.morphs:
        vertices = vertices + morph.default * morph.vertices
    if asset.skin:
        skinning = asset.skeleton.matrices(asset.skeleton.rest)[asset.skin.joints] @ asset.skin.inverse_binds
        moves = np.einsum("vk,vkij->vij", mesh.weights, skinning[mesh.joints, :3])
        vertices = np.einsum("vij,vj->vi", moves[..., :3], vertices) + moves[..., 3]
        x, y, z = np.moveaxis(moves[..., :3], -1, 0)
        normals = unit(np.einsum("vi,ivj->vj", normals, np.cross([y, z, x], [z, x, y])))
    return replace(
        mesh,
        vertices=(vertices * scale).astype(np.float32),
        normals=normals.astype(np.float32),
        joints=np.zeros((len(vertices), 4), np.int32),
        weights=np.tile(np.array([1, 0, 0, 0], np.float32), (len(vertices), 1)),
        morphs=(),
    )
