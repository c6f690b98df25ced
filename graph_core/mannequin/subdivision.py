"""One step of Catmull-Clark subdivision on a closed quad surface, skin weights included."""

import numpy as np

from graph_core.mannequin.cage import Surface
from graph_core.motion.arrays import Floats, Indices

# Subdivision shrinks a cage. Swelling it first keeps the modelled sizes; more rounds than this start to ripple.
_SWELLINGS = 1


def subdivide(cage: Surface) -> Surface:
    count, quads = len(cage.points), cage.quads
    following = np.roll(quads, -1, axis=1)
    keys = np.minimum(quads, following) * count + np.maximum(quads, following)
    keys, sides = np.unique(keys.ravel(), return_inverse=True)
    ends = np.stack(np.divmod(keys, count), axis=1)
    faces_at_edge = np.argsort(sides).reshape(-1, 2) // 4
    valence = np.bincount(quads.ravel())[:, None]

    def refine(values: Floats) -> Floats:
        faces = values[quads].mean(axis=1)
        edges = (values[ends].sum(axis=1) + faces[faces_at_edge].sum(axis=1)) / 4
        around = summed(quads, faces[:, None] + values[following]) / valence
        return np.concatenate([(around + (valence - 2) * values) / valence, edges, faces])

    points = cage.points
    for _ in range(_SWELLINGS):
        points = points + cage.points - refine(points)[:count]
    middles = count + sides.reshape(-1, 4)
    centres = np.broadcast_to(count + len(ends) + np.arange(len(quads))[:, None], quads.shape)
    quarters = np.stack([quads, middles, centres, np.roll(middles, 1, axis=1)], axis=-1).reshape(-1, 4)
    return Surface(refine(points), refine(cage.weights), quarters, np.repeat(cage.tones, 4))


def summed(faces: Indices, values: Floats) -> Floats:
    """(V, N) totals at each vertex of the (F, C, N) values at the corners of (F, C) faces, which use every vertex."""
    order = np.argsort(faces.ravel(), kind="stable")
    starts = np.flatnonzero(np.diff(faces.ravel()[order], prepend=-1))
    return np.add.reduceat(values.reshape(faces.size, -1)[order], starts)
