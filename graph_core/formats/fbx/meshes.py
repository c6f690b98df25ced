"""An FBX mesh as parts: one for each of its materials."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graph_core.formats.fbx.polygons import triangulate
from graph_core.formats.model.contents import FaultError, Part, is_tame
from graph_core.formats.model.skinning import face_normals, strongest_first
from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.motion.asset import Mesh, Morph, Texture

_PLAIN = {"color": (0.8, 0.8, 0.8), "opacity": 1.0, "cut_out": False, "texture": None}
_STRAY_SHARE = 0.05  # of the triangles; if more have their normals behind them, the normals are not this shape's
_MOST_NUMBERS = 200_000_000  # in one mesh's weights, or in its morph targets


def parts_of(
    number: int,
    node: Mapping[str, Any],
    mesh: Mapping[str, Any],
    materials: Sequence[Mapping[str, Any]],
    textures: Mapping[int, Texture | None],
) -> Iterator[Part]:
    if mesh["positions"] is None or mesh["normals"] is None:
        return
    layers = [mesh[name] for name in ("positions", "normals", "uvs") if mesh[name] is not None]
    _check(node, mesh, layers)
    points, point_of = mesh["positions"]
    triangles, faces = triangulate(points[point_of], mesh["faces"])
    layers[1] = _sound_normals(mesh["normals"], points, point_of, triangles)
    bones, binds, joints, weights = _influences(number, node, mesh["clusters"], len(points))
    slots = mesh["face_materials"][faces] if len(mesh["face_materials"]) else np.zeros(len(faces), int)

    for slot in np.unique(slots).tolist():
        corners = triangles[slots == slot].ravel()
        # Corners that agree in everything are one vertex.
        keys = np.column_stack([point_of[corners], *(values[at[corners]] for values, at in layers[1:])])
        _, first, order = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_index=True, return_inverse=True)
        vertices, normals, *uvs = (values[at[corners[first]]] for values, at in layers)
        own = point_of[corners[first]]
        material = materials[node["materials"][slot]] if slot < len(node["materials"]) else _PLAIN
        look = _look(material, textures, uvs[0] if uvs else None, len(own))
        morphs = tuple(_morphs(mesh["shapes"], len(points), own))
        made = Mesh(
            node["name"], vertices, normals, order.reshape(-1, 3), joints[own], weights[own], morphs=morphs, **look
        )
        yield Part(made, number, bones, binds, node["geometry"])


def _check(node: Mapping[str, Any], mesh: Mapping[str, Any], layers: list[tuple[Floats, Indices]]) -> None:
    numbers = [node["geometry"], *(values for values, _ in layers)]
    numbers += [shape[name] for shape in mesh["shapes"] for name in ("offsets", "shares")]
    numbers += [array for _, bind, _, weights in mesh["clusters"] for array in (bind, weights)]
    numbers.append(np.array([shape["default"] for shape in mesh["shapes"]]))
    if not all(map(is_tame, numbers)):
        raise FaultError(f'mesh "{node["name"]}" holds a number that is not finite, or is absurdly large')
    if any(at.max(initial=-1) >= len(values) for values, at in layers):
        raise FaultError(f'mesh "{node["name"]}" has a corner with no position, normal or UV')
    if len(layers[0][0]) * max(len(mesh["clusters"]), 3 * len(mesh["shapes"])) > _MOST_NUMBERS:
        raise FaultError(
            f'mesh "{node["name"]}": its weights or shapes are over the limit of {_MOST_NUMBERS:,} numbers'
        )


def _sound_normals(
    normals: tuple[Floats, Indices], points: Floats, point_of: Indices, triangles: Indices
) -> tuple[Floats, Indices]:
    """The file's normals, or smooth ones where a file's don't fit the points that it stores beside them."""
    values, at = normals
    facings = face_normals(points, point_of[triangles])
    if np.sum(np.sum(facings * values[at[triangles]].sum(axis=1), axis=1) < 0) <= _STRAY_SHARE * len(triangles):
        return normals
    smooth = np.zeros_like(points)
    np.add.at(smooth, point_of[triangles], facings[:, None])
    return unit(smooth), point_of


def _influences(
    number: int, node: Mapping[str, Any], clusters: Sequence[tuple[int, Floats, Indices, Floats]], count: int
) -> tuple[Indices, Floats, Indices, Floats]:
    """The bones, their inverse binds, and each point's joints and weights. One with no weight goes with the node."""
    bones, binds = [cluster[0] for cluster in clusters], [cluster[1] for cluster in clusters]
    pulls = [(at[keep], shares[keep]) for _, _, at, shares in clusters for keep in [(at < count) & (shares > 0)]]
    loose = np.setdiff1d(np.arange(count), np.concatenate([np.empty(0, int), *(at for at, _ in pulls)]))
    if len(loose) or not bones:
        bones, binds, pulls = [*bones, number], [*binds, node["geometry"]], [*pulls, (loose, np.ones(len(loose)))]
    width = np.bincount(np.concatenate([np.unique(at) for at, _ in pulls])).max(initial=1)
    joints, weights, filled = np.zeros((count, width), int), np.zeros((count, width)), np.zeros(count, int)
    for bone, (at, shares) in enumerate(pulls):
        joints[at, filled[at]], weights[at, filled[at]] = bone, shares
        filled[at] += 1
    return np.array(bones), np.array(binds), *strongest_first(joints, weights)


def _morphs(shapes: Sequence[Mapping[str, Any]], count: int, own: Indices) -> Iterator[Morph]:
    for number, shape in enumerate(shapes):
        offsets, known = np.zeros((count, 3), np.float32), shape["vertices"] < count
        # Blender can limit a shape to a vertex group.
        shares = shape["shares"][known, None] if len(shape["shares"]) == len(known) else 1
        offsets[shape["vertices"][known]] = shape["offsets"][known] * shares
        if offsets[own].any():
            yield Morph(str(number), offsets[own], None, shape["default"])


def _look(
    material: Mapping[str, Any], textures: Mapping[int, Texture | None], uvs: Floats | None, count: int
) -> dict[str, Any]:
    texture = None if uvs is None else textures.get(material["texture"])
    if uvs is not None:
        if texture and is_tame(placing := material["uv_transform"]):
            uvs = uvs @ placing[:2, :2].T + placing[:2, 3]
        # FBX counts v from the bottom of the picture.
        uvs = (uvs * [1, -1] + [0, 1]).astype(np.float32)
    if texture and any(clamped := material["clamped"]):
        texture = replace(texture, wrap=("clamp" if clamped[0] else "repeat", "clamp" if clamped[1] else "repeat"))
    # A texture takes the colour's place.
    paint = np.nan_to_num([*((1, 1, 1) if texture else material["color"]), material["opacity"]], nan=1).clip(0, 1)
    return {
        "colors": np.tile(paint[:3].astype(np.float32), (count, 1)),
        "uvs": uvs,
        "texture": texture,
        "opacities": np.full(count, paint[3], np.float32) if paint[3] < 1 else None,
        "alpha_mode": "blend" if paint[3] < 1 else "mask" if material["cut_out"] else "opaque",
        "double_sided": True,
    }
