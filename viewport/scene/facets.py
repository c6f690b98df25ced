"""Normals for forms, which come without any."""

import numpy as np

from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.world.sight import forms
from graph_core.world.sight.forms import Form, Level


def faceted(form: Form, level: Level) -> tuple[Indices, Floats, Indices]:
    """Vertices split along sharp edges: which of the level's each is, its (V, 3) normal, and the triangles of them."""
    corners = level.vertices[level.triangles]
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    # A model's file has split its own sharp edges already.
    sides = {forms.box(): [1, 3, 9], forms.cylinder(): [0, 1, 0]}.get(form)
    groups = np.rint(unit(faces) @ sides).astype(int) + 13 if sides else np.zeros(len(faces), int)
    keys, triangles = np.unique((level.triangles * 27 + groups[:, None]).ravel(), return_inverse=True)
    weights = np.repeat(faces, 3, axis=0)
    if form is forms.cylinder():
        weights = level.vertices[level.triangles].reshape(-1, 3) * [1, 0, 1] * (np.repeat(groups, 3) == 13)[:, None]
        weights[:, 1] = np.repeat(groups, 3) - 13
    normals = np.stack([np.bincount(triangles, axis) for axis in weights.T], axis=1)
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    return keys // 27, np.where(lengths > 0, normals / np.maximum(lengths, 1e-300), [0, 1, 0]), triangles.reshape(-1, 3)
