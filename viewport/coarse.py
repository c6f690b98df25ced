"""Meshes for the coarser levels of a skin."""

from collections.abc import Sequence

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh
from graph_core.world.sight.forms import Form
from viewport.scene.facets import faceted

_UNPAINTED = 0.62
_STAND_OFF = 10  # times the level's error
_GAMMA = 2.2


def coarse_mesh(form: Form, number: int, meshes: Sequence[Mesh]) -> Mesh:
    """One of a skin's levels, in the colours of the nearest vertices of its `meshes`."""
    level = form.levels[number]
    assert level.joints is not None
    assert level.weights is not None
    chosen, normals, triangles = faceted(form, level)
    vertices, paint, undyed = level.vertices[chosen], np.full(normals.shape, _UNPAINTED), None
    if meshes:
        from scipy.spatial import KDTree

        # Looking from outside finds the hair, and not the scalp under it.
        finest = form.levels[0].vertices
        outside = vertices + normals * (_STAND_OFF * level.error * np.ptp(finest, axis=0).max())
        nearest = KDTree(finest).query(outside)[1]
        paint = np.concatenate([_colors(mesh) for mesh in meshes])[nearest]
        spared = [np.zeros(len(mesh.vertices), bool) if mesh.undyed is None else mesh.undyed for mesh in meshes]
        undyed = np.concatenate(spared)[nearest]
    skin = level.joints[chosen], level.weights[chosen]
    return Mesh("body", vertices, normals, triangles, *skin, paint, double_sided=not form.closed, undyed=undyed)


def _colors(mesh: Mesh) -> Floats:
    """(V, 3) linear RGB, with the texture's."""
    if mesh.texture is None or mesh.uvs is None:
        return mesh.colors
    pixels = mesh.texture.pixels()
    across, down = (mesh.uvs % 1 * (np.array(pixels.shape[1::-1]) - 1)).round().astype(int).T
    return mesh.colors * (pixels[down, across, :3] / 255) ** _GAMMA
