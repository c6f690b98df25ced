"""How far the mannequin's limbs go into the rest of its skin."""

from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from graph_core.mannequin import mannequin

_NEAR = 0.05  # metres; further than this from any vertex, a normal says nothing of inside and outside
_HAND = ("hand", "thumb", "index", "middle", "ring", "little")


@cache
def _skin():
    """Every mesh as one, and for each limb its own vertices and those that it must keep out of."""
    asset = mannequin()
    fields = ("vertices", "normals", "joints", "weights")
    vertices, normals, joints, weights = (np.concatenate([getattr(m, f) for m in asset.meshes]) for f in fields)
    owners = np.array(asset.skeleton.joints)[joints[np.arange(len(joints)), weights.argmax(axis=1)]]
    # A head has inner surfaces, which face the wrong way.
    outer = (vertices[:, 1] < 1.56) & (np.sum(normals * (vertices - [0, 1.6, 0.02]), axis=1) > 0) | (
        vertices[:, 1] < 1.5
    )

    def of(side, *parts):
        return np.array([owner.startswith(tuple(f"{side}_{part}" for part in parts)) for owner in owners])

    limbs = {}
    for side in ("left", "right"):
        arm, shin = of(side, "lower_arm", *_HAND), of(side, "lower_leg", "foot", "toes")
        limbs[f"{side} arm"] = arm, outer & ~arm & ~of(side, "upper_arm")
        limbs[f"{side} leg"] = shin, outer & ~shin & ~of(side, "upper_leg")
    return vertices, normals, joints, weights, limbs


def overlaps(character):
    """Metres, by limb, and for the ground."""
    vertices, normals, joints, weights, limbs = _skin()
    mixed = np.einsum("vkij,vk->vij", character.skinning_matrices[joints, :3], weights)
    points = np.einsum("vij,vj->vi", mixed[..., :3], vertices) + mixed[..., 3]
    outward = np.einsum("vij,vj->vi", mixed[..., :3], normals)
    found = {"ground": max(-points[:, 1].min(), 0)}
    for name, (own, others) in limbs.items():
        mine, theirs = points[own][::3], points[others]
        distances, nearest = cKDTree(theirs, balanced_tree=False).query(mine, distance_upper_bound=_NEAR)
        near = np.isfinite(distances)
        depths = np.sum((theirs[nearest[near]] - mine[near]) * outward[others][nearest[near]], axis=1)
        found[name] = depths.max(initial=0)
    return found
