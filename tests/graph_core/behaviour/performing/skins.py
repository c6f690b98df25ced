"""How deep a character's skin goes into a world's objects, worked out from its meshes and the public views alone."""

import numpy as np
from scipy.spatial.transform import Rotation


class Skin:
    """That of the forearms, the hands and the fingers."""

    def __init__(self, agent):
        self._agent, below = agent, {agent.joints.index(agent.roles[f"{side}_lower_arm"]) for side in ("left", "right")}
        for joint, parent in enumerate(agent.parents):
            if parent in below:
                below.add(joint)
        self._parts = []
        for mesh in agent.meshes:
            own = (mesh.weights * np.isin(mesh.joints, list(below))).sum(axis=1) > 0.5
            self._parts.append(
                (np.pad(mesh.vertices[own], ((0, 0), (0, 1)), constant_values=1), mesh.joints[own], mesh.weights[own])
            )

    @property
    def points(self):
        matrices = self._agent.skinning_matrices[:, :3]
        return np.concatenate(
            [np.einsum("vw,vwij,vj->vi", w, matrices[j], v, optimize=True) for v, j, w in self._parts]
        )


def distances(thing, points):
    """Signed, from the surface of a box, a round cylinder or a ball."""
    half = thing.size / 2
    local = Rotation.from_quat(thing.rotation).apply(points - thing.position, inverse=True) - (0, half[1], 0)
    if thing.shape == "sphere":
        return (np.linalg.norm(local / half, axis=1) - 1) * half.min()
    beyond = np.abs(local) - half
    if thing.shape == "cylinder":
        beyond = np.column_stack([np.hypot(local[:, 0], local[:, 2]) - half[0], beyond[:, 1]])
    return np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)


def depths(world, points):
    """Metres, for each object that any of the points is in."""
    found, low, high = {}, points.min(axis=0), points.max(axis=0)
    for name, thing in world.objects.items():
        reach = np.linalg.norm(thing.size)
        if (thing.position + reach > low).all() and (thing.position - reach < high).all():
            found[name] = -distances(thing, points).min()
    return {name: depth for name, depth in found.items() if depth > 0}
