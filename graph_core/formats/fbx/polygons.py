"""Cutting polygons into triangles."""

import numpy as np

from graph_core.motion.arrays import Floats, Indices

# Cutting ears takes a time that grows with the square of the corners; a larger concave polygon is drawn as a fan.
_MOST_CORNERS = 2000


def triangulate(places: Floats, faces: Indices) -> tuple[Indices, Indices]:
    """(T, 3) corners and (T,) the face of each. `faces` is (F, 2), a first corner and a count; `places` is (C, 3)."""
    triangles, owners = [np.empty((0, 3), int)], [np.empty(0, int)]
    for count in np.unique(faces[faces[:, 1] >= 3, 1]).tolist():
        chosen = np.flatnonzero(faces[:, 1] == count)
        corners = faces[chosen, :1] + np.arange(count)
        points = places[corners] - places[corners[:, :1]]
        ahead = np.roll(points, -1, axis=1)
        normals = np.cross(points, ahead).sum(axis=1)
        inward = np.einsum("fci,fi->fc", np.cross(points - np.roll(points, 1, axis=1), ahead - points), normals) < 0
        # A polygon with one inward corner is all in sight from that corner.
        steps = np.arange(1, count - 1)
        cuts = (inward.argmax(axis=1)[:, None, None] + np.column_stack([0 * steps, steps, steps + 1])) % count
        for face in np.flatnonzero((inward.sum(axis=1) > 1) & (4 < count <= _MOST_CORNERS)):
            cuts[face] = _ears(points[face], normals[face])
        triangles.append((corners[:, :1, None] + cuts).reshape(-1, 3))
        owners.append(np.repeat(chosen, count - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def _ears(points: Floats, normal: Floats) -> list[list[int]]:
    axis = int(np.abs(normal).argmax())
    flat = points[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * points[:, (axis + 2) % 3]
    left, cuts = list(range(len(points))), []
    at, patience = 0, 20 * len(points)  # An outline that crosses itself may have no ear.
    while len(left) > 3:
        ear = [left[(at + step) % len(left)] for step in (-1, 0, 1)]
        a, b, c = flat[ear]
        sides = [((flat[left] - start) * np.conj(end - start)).imag for start, end in ((a, b), (b, c), (c, a))]
        blocked = (np.min(sides, axis=0) >= 0) & ~np.isin(flat[left], (a, b, c))
        if patience <= 0 or (((c - b) * np.conj(b - a)).imag >= 0 and not blocked.any()):
            cuts.append(ear)
            left.remove(ear[1])
        at, patience = (at + 1) % len(left), patience - 1
    return [*cuts, left]
