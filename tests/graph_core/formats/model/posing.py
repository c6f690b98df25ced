"""Where an asset's triangles are, worked out as `Mesh` says."""

import numpy as np


def drawn(asset, clip=None, time=0):
    """For each mesh, (T, 3, 3) corners."""
    pose = asset.skeleton.rest if clip is None else asset.clips[clip].sample(time)
    curves = {} if clip is None else asset.clips[clip].sample_curves(time)
    matrices = asset.skeleton.matrices(pose)[asset.skin.joints] @ asset.skin.inverse_binds
    corners = []
    for mesh in asset.meshes:
        vertices = mesh.vertices + sum(curves.get(each.curve, each.default) * each.vertices for each in mesh.morphs)
        moves = np.einsum("vk,vkij->vij", mesh.weights, matrices[mesh.joints, :3])
        corners.append((np.einsum("vij,vj->vi", moves[..., :3], vertices) + moves[..., 3])[mesh.triangles])
    return corners


def facings(corners):
    """(T, 3) twice each triangle's area, along the side from which it runs anticlockwise."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
