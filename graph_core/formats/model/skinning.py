"""Putting a file's meshes in the skeleton's space, and finding the matrices that skin them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from graph_core.formats.model.contents import MORPH, FaultError, Part, is_tame
from graph_core.formats.model.hierarchy import Rig
from graph_core.motion.arrays import Floats, Indices, frozen, unit
from graph_core.motion.asset import Mesh, Morph, Skin

FLATTENED = 1e8  # the condition number of a matrix that can't be undone
_SAME_BIND = 2e-5


def bind_parts(
    parts: Sequence[Part], rig: Rig, anchor: int, curve_of: Mapping[tuple[int, int], str]
) -> tuple[tuple[Mesh, ...], Skin]:
    """The meshes in metres and Y up. Those that no joint carries go with joint `anchor`, which is at the origin."""
    at_rest = rig.skeleton.matrices(rig.skeleton.rest)
    joints, inverse_binds = list(range(len(at_rest))), list(np.linalg.pinv(at_rest))
    rows_of: dict[int, list[int]] = {}

    def row_for(joint: int, inverse_bind: Floats) -> int:
        rows = rows_of.setdefault(joint, [])
        for row in rows[:8]:
            if np.abs(inverse_binds[row] - inverse_bind).max() <= _SAME_BIND:
                return row
        if rows:
            rows.append(len(joints))
            joints.append(joint)
            inverse_binds.append(inverse_bind)
        else:
            rows.append(joint)
            inverse_binds[joint] = inverse_bind
        return rows[-1]

    meshes = {}
    # Skins go first, so that the skeleton's own rows are theirs.
    for number, part in sorted(enumerate(parts), key=lambda entry: len(entry[1].bones) == 1):
        mesh = part.mesh
        used = np.flatnonzero(np.bincount(mesh.joints[mesh.weights > 0]))
        carriers = np.where(rig.carriers[part.bones] < 0, anchor, rig.carriers[part.bones])
        placement = _placement(part, rig, at_rest)
        binds = rig.offsets[part.bones[used]] @ part.inverse_binds[used] @ np.linalg.inv(placement)
        if not (is_tame(binds) and is_tame(placement)):
            raise FaultError(f'mesh "{mesh.name}" is scaled or moved beyond any real size')
        rows = np.zeros(len(part.bones), np.int32)
        rows[used] = [row_for(int(joint), bind) for joint, bind in zip(carriers[used], binds, strict=True)]
        morphs = tuple(morph._replace(curve=curve_of[part.node, MORPH + int(morph.curve)]) for morph in mesh.morphs)
        meshes[number] = placed(replace(mesh, joints=rows[mesh.joints], morphs=morphs), placement)
    skin = Skin(frozen(np.array(joints)), frozen(np.array(inverse_binds)))
    return tuple(mesh for _, mesh in sorted(meshes.items())), skin


def _placement(part: Part, rig: Rig, at_rest: Floats) -> Floats:
    """(4, 4) from the mesh's space to the model's. Any that can be undone skins alike; this one stands it upright."""
    if part.geometry is None:
        # The topmost bone, used or not, so that all the meshes of one skin agree.
        top = rig.carriers[part.bones].argmin()
        node, inner = part.bones[top], part.inverse_binds[top]
    else:
        node, inner = part.node, part.geometry
    placement = (at_rest[rig.carriers[node]] if rig.carriers[node] >= 0 else np.eye(4)) @ rig.offsets[node] @ inner
    axes = placement[:3, :3]
    return placement if np.linalg.cond(axes) < FLATTENED and is_tame(np.linalg.inv(axes)) else np.eye(4)


def strongest_first(joints: Indices, weights: Floats) -> tuple[Indices, Floats]:
    """(V, any) influences as (V, W): W is the least multiple of 4 that loses none, and each row sums to 1."""
    width = max(-(-int((weights > 0).sum(axis=1).max(initial=0)) // 4) * 4, 4)
    spare = (0, 0), (0, max(width - weights.shape[1], 0))
    joints, weights = np.pad(joints, spare), np.pad(weights.clip(0).astype(float), spare)
    order = np.argsort(-weights, axis=1, kind="stable")[:, :width]
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    weights[weights[:, 0] == 0, 0] = 1
    joints[:, 1:][weights[:, 1:] == 0] = 0
    return joints.astype(np.int32), (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def face_normals(vertices: Floats, triangles: Indices) -> Floats:
    """(T, 3) of length 1, or 0 for a triangle with no area."""
    a, b, c = vertices.astype(float)[triangles.T]
    return unit(np.cross(unit(b - a), unit(c - a)))


def placed(mesh: Mesh, placement: Floats) -> Mesh:
    """Through a (4, 4) matrix that can be undone. Its triangles face out though that mirrors it."""
    axes = placement[:3, :3]
    for_normals = np.linalg.inv(axes)
    normals = mesh.normals @ for_normals
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    lost = lengths < 1e-6 * np.abs(for_normals).max()
    lengths[lost] = np.inf
    morphs = tuple(
        Morph(
            morph.curve,
            (morph.vertices @ axes.T).astype(np.float32),
            None if morph.normals is None else (morph.normals @ for_normals / lengths).astype(np.float32),
            morph.default,
            morph.colors,
        )
        for morph in mesh.morphs
    )
    return replace(
        mesh,
        vertices=(mesh.vertices @ axes.T + placement[:3, 3]).astype(np.float32),
        normals=np.where(lost, [0, 1, 0], normals / lengths).astype(np.float32),
        triangles=np.ascontiguousarray(mesh.triangles[:, :: 1 if np.linalg.det(axes) > 0 else -1], np.uint32),
        morphs=morphs,
    )
