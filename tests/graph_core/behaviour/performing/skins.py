"""How deep a character's skin goes into a world's objects, worked out from its meshes and the public views alone."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.transform import Rotation


class Skin:
    """That of the forearms, the hands and the fingers."""

    def __init__(self, agent):
        self._agent, below = agent, {agent.joints.index(agent.roles[f"{side}_lower_arm"]) for side in ("left", "right")}
        for joint, parent in enumerate(agent.parents):
            if parent in below:
                below.add(joint)
        self._shares = []  # for each vertex, its four coordinates times its weight for each joint
        for mesh in agent.meshes:
            own = (mesh.weights * np.isin(mesh.joints, list(below))).sum(axis=1) > 0.5
            weights = np.zeros((own.sum(), len(agent.skinning_matrices)))
            np.add.at(weights, (np.arange(own.sum())[:, None], mesh.joints[own]), mesh.weights[own])
            vertices = np.pad(mesh.vertices[own], ((0, 0), (0, 1)), constant_values=1)
            self._shares.append(csr_array((weights[:, :, None] * vertices[:, None]).reshape(-1, 4 * weights.shape[1])))

    @property
    def points(self):
        columns = self._agent.skinning_matrices[:, :3].swapaxes(1, 2).reshape(-1, 3)
        return np.concatenate([shares @ columns for shares in self._shares])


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
        (x, y, z), (width, height, depth) = thing.position.tolist(), thing.size.tolist()
        reach = math.hypot(width / 2, height, depth / 2)
        if low[0] - reach < x < high[0] + reach and low[1] - reach < y < high[1] + reach:
            near = points[np.abs(points[:, 2] - z) < reach]
            near = near[np.square(near - (x, y, z)).sum(axis=1) < reach**2]
            found[name] = -distances(thing, near).min() if len(near) else 0.0
    return {name: depth for name, depth in found.items() if depth > 0}
