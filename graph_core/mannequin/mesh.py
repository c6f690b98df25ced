"""The mannequin's body, up to the neck: one closed surface from the cage."""

import numpy as np

from graph_core.mannequin.cage import Cage, Tone
from graph_core.mannequin.limbs import add_arm, add_leg
from graph_core.mannequin.skeleton import HEIGHT
from graph_core.mannequin.subdivision import subdivide, summed
from graph_core.mannequin.trunk import add_trunk
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh

_COLORS = np.array([(0.74, 0.71, 0.66), (0.045, 0.26, 0.33), (0.008, 0.018, 0.025)])  # linear RGB, by Tone
_INFLUENCES = 4


def build_mesh(height: float = HEIGHT) -> Mesh:
    cage = Cage()
    shoulder, hip = add_trunk(cage)
    add_arm(cage, shoulder)
    add_leg(cage, hip)
    skin = subdivide(cage.whole())
    # Smoothing rounds the soles; this sets them flat on the ground.
    skin.points[:, 1] = np.maximum(skin.points[:, 1], 0)
    points, weights, quads, tones = skin

    triangles = quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :_INFLUENCES]
    shares = np.take_along_axis(weights, joints, axis=1)
    # A vertex where two tones meet is doubled, so that the border is crisp.
    keys, corners = np.unique((triangles * len(Tone) + np.repeat(tones, 2)[:, None]).ravel(), return_inverse=True)
    source, tone = np.divmod(keys, len(Tone))
    return Mesh(
        name="mannequin",
        vertices=(points[source] * height / HEIGHT).astype(np.float32),
        normals=_normals(points, quads)[source].astype(np.float32),
        triangles=corners.reshape(-1, 3).astype(np.uint32),
        joints=joints[source].astype(np.int32),
        weights=(shares / shares.sum(axis=1, keepdims=True))[source].astype(np.float32),
        colors=_COLORS[tone].astype(np.float32),
    )


def _normals(points: Floats, quads: Indices) -> Floats:
    a, b, c, d = (points[corner] for corner in quads.T)
    faces = np.cross(c - a, d - b)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    normals = summed(quads, np.repeat(faces[:, None], 4, axis=1))
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)
