"""A node's primitives as parts, in the file's own space."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from graph_core.formats.gltf import schema
from graph_core.formats.gltf.accessors import Accessors
from graph_core.formats.gltf.materials import Textures, transformed_uvs, uv_attribute
from graph_core.formats.gltf.schema import pick
from graph_core.formats.model.contents import FaultError, Part, Target
from graph_core.formats.model.skinning import face_normals, strongest_first
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import AlphaMode, Mesh, Morph

_TRIANGLES, _FAN = 4, 6  # between them is the strip; below, points and lines
_ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
# What each primitive and morph target costs before its first vertex, in numbers, so that a host of tiny ones counts.
_PRIMITIVE_COST, _TARGET_COST = 5000, 200


def morph_targets(node: schema.Node, mesh: schema.Mesh, data: Accessors, place: str) -> list[Target]:
    count = max((len(primitive.targets) for primitive in mesh.primitives), default=0)
    data.spend(count * _TARGET_COST + len(mesh.primitives), place)
    # Names are a custom, not part of the format: most exporters put them on the mesh, VRM's on its primitives.
    extras = mesh.extras, *(primitive.extras for primitive in mesh.primitives)
    offered = (extra.get("targetNames") for extra in extras if isinstance(extra, dict))
    names: list[object] = next((each for each in offered if isinstance(each, list)), [])
    weights = mesh.weights if node.weights is None else node.weights
    return [
        Target(name if name and isinstance(name, str) else f"morph_{number}", weight or 0.0)
        for number, name, weight in itertools.zip_longest(range(count), names[:count], weights[:count])
    ]


class Primitives:
    def __init__(self, document: schema.Document, data: Accessors, textures: Textures, warnings: list[str]) -> None:
        self._document, self._data, self._textures, self._warnings = document, data, textures, warnings

    def parts(self, number: int, index: int, name: str, targets: list[Target]) -> Iterator[Part]:
        """Those of mesh `index` at node `number`."""
        node, mesh = self._document.nodes[number], self._document.meshes[index]
        for count, primitive in enumerate(mesh.primitives):
            place = f"mesh {index}, primitive {count}"
            self._data.spend(_PRIMITIVE_COST, place)
            if primitive.mode < _TRIANGLES or "POSITION" not in primitive.attributes:
                what = "points or lines" if primitive.mode < _TRIANGLES else "triangles with no POSITION"
                self._warnings.append(f"mesh {index} has {what}, which are left out")
                continue
            skin = node.skin if "JOINTS_0" in primitive.attributes else None
            bones, binds = (np.array([number]), np.eye(4)[None]) if skin is None else self._skin(skin, number)
            corners = _Corners(primitive, self._data, place)
            if len(corners.triangles):
                influences = corners.rigid() if skin is None else corners.influences(len(bones))
                shape = corners.vertices, corners.normals, corners.triangles, *influences
                morphs = corners.morphs(targets, self._material(primitive, place)[1].color[:3])
                made = Mesh(name, *shape, morphs=morphs, **self._look(primitive, corners, place))
                yield Part(made, number, bones, binds)

    def _skin(self, index: int, node: int) -> tuple[Indices, Floats]:
        skin, place = pick(self._document.skins, index, "skin", f"node {node}"), f"skin {index}"
        count = len(skin.joints)
        self._data.spend(16 * count, place)
        if skin.inverse_bind_matrices is None:
            return np.array(skin.joints), np.tile(np.eye(4), (count, 1, 1))
        columns = self._data.floats(skin.inverse_bind_matrices, place, "MAT4")
        if len(columns) < count:
            raise FaultError(f"{place} has {count} joints, but only {len(columns)} inverse bind matrices")
        binds = columns[:count].reshape(-1, 4, 4).transpose(0, 2, 1).astype(float)
        binds[:, 3] = 0, 0, 0, 1
        return np.array(skin.joints), binds

    def _material(self, primitive: schema.Primitive, place: str) -> tuple[schema.Material, Any]:
        """With the part of it that holds its colour and texture."""
        material = schema.Material()
        if primitive.material is not None and primitive.material >= 0:
            material = pick(self._document.materials, primitive.material, "material", place)
        return material, material.extensions.glossy or material.pbr_metallic_roughness

    def _look(self, primitive: schema.Primitive, corners: "_Corners", place: str) -> dict[str, Any]:
        material, paint = self._material(primitive, place)
        colors = np.tile(np.clip(paint.color, 0, 1).astype(np.float32), (len(corners.vertices), 1))
        if (own := corners.attribute(primitive.attributes, "COLOR_0", "VEC3", "VEC4")) is not None:
            colors[:, : own.shape[1]] *= own.clip(0, 1)
        texture = paint.texture and self._textures.get(paint.texture.index, f"material {primitive.material}")
        uvs = corners.attribute(primitive.attributes, uv_attribute(paint.texture), "VEC2")
        if texture and uvs is None:
            self._warnings.append(f"{place} has no {uv_attribute(paint.texture)}, so its texture is left out")
        return {
            "colors": colors[:, :3].copy(),
            "uvs": None if uvs is None else transformed_uvs(uvs, paint.texture),
            "texture": None if uvs is None else texture,
            "opacities": colors[:, 3].copy() if colors[:, 3].min() < 1 else None,
            "alpha_mode": _ALPHA_MODES[material.alpha_mode],
            "alpha_cutoff": material.alpha_cutoff,
            "double_sided": material.double_sided,
        }


class _Corners:
    """The vertices that a primitive's triangles use. With no normals in the file, no two triangles share one."""

    def __init__(self, primitive: schema.Primitive, data: Accessors, place: str) -> None:
        self._primitive, self._data, self._place = primitive, data, place
        positions = data.floats(primitive.attributes["POSITION"], f"{place}, POSITION", "VEC3")
        self._count = len(positions)
        triangles = self._triangles()
        self._flat = "NORMAL" not in primitive.attributes
        if self._flat:
            self._rows, order = triangles.ravel(), np.arange(triangles.size)
        else:
            self._rows, order = np.unique(triangles, return_inverse=True)
        data.spend(4 * len(self._rows), place)
        self.triangles, self.vertices = order.reshape(-1, 3), positions[self._rows]
        normals = self.attribute(primitive.attributes, "NORMAL", "VEC3")
        self.normals = self._flat_normals(self.vertices) if normals is None else normals

    def attribute(self, attributes: dict[str, Any], name: str, *kinds: str) -> Floats | None:
        index = attributes.get(name, -1)
        if not isinstance(index, int | float) or index < 0 or index % 1:
            return None
        return self._chosen(self._data.floats(int(index), f"{self._place}, {name}", *kinds), name)

    def rigid(self) -> tuple[Indices, Floats]:
        return strongest_first(np.zeros((len(self._rows), 1), int), np.ones((len(self._rows), 1)))

    def influences(self, bones: int) -> tuple[Indices, Floats]:
        attributes = self._primitive.attributes
        joint_sets, weight_sets = [], []
        for number in itertools.takewhile(lambda number: f"JOINTS_{number}" in attributes, itertools.count()):
            name = f"JOINTS_{number}"
            joint_sets.append(
                self._chosen(self._data.integers(attributes[name], f"{self._place}, {name}", "VEC4"), name)
            )
            if (shares := self.attribute(attributes, f"WEIGHTS_{number}", "VEC4")) is None:
                raise FaultError(f"{self._place} has {name} but no WEIGHTS_{number}")
            weight_sets.append(shares)
        joints, weights = strongest_first(np.hstack(joint_sets), np.hstack(weight_sets))
        if joints.min() < 0 or joints.max() >= bones:
            raise FaultError(f"{self._place}: a vertex is weighted to joint {joints.max()} of a skin that has {bones}")
        return joints, weights

    def morphs(self, targets: list[Target], tint: tuple[float, ...]) -> tuple[Morph, ...]:
        """Those that change this primitive. `tint` is its material's colour."""
        morphs = []
        for number, attributes in enumerate(self._primitive.targets):
            self._data.spend(_TARGET_COST, self._place)
            vertices, normals = (self.attribute(attributes, name, "VEC3") for name in ("POSITION", "NORMAL"))
            if (colors := self.attribute(attributes, "COLOR_0", "VEC3", "VEC4")) is not None:
                colors = (colors[:, :3] * np.clip(tint, 0, 1)).astype(np.float32)
            if any(offsets is not None and offsets.any() for offsets in (vertices, normals, colors)):
                vertices = np.zeros_like(self.vertices) if vertices is None else vertices
                if self._flat:
                    normals = self._flat_normals(self.vertices + vertices) - self.normals
                morphs.append(Morph(str(number), vertices, normals, targets[number].default, colors))
        return tuple(morphs)

    def _chosen(self, values: np.ndarray, name: str) -> np.ndarray:
        if len(values) != self._count:
            raise FaultError(f"{self._place}: {name} has {len(values):,} elements for {self._count:,} vertices")
        self._data.spend(max(len(self._rows) - self._count, 0) * values.shape[1], self._place)
        return values[self._rows]

    def _flat_normals(self, vertices: Floats) -> Floats:
        return np.repeat(face_normals(vertices, self.triangles), 3, axis=0)

    def _triangles(self) -> Indices:
        if self._primitive.indices is None:
            order: Indices = np.arange(self._count)
        else:
            order = self._data.integers(self._primitive.indices, f"{self._place}, indices", "SCALAR")[:, 0]
            if order.max(initial=-1) >= self._count:
                raise FaultError(f"{self._place}: index {order.max():,} is past its {self._count:,} vertices")
        if self._primitive.mode == _TRIANGLES:
            if len(order) % 3:
                raise FaultError(f"{self._place}: {len(order):,} corners don't make whole triangles")
            return order.reshape(-1, 3)
        n = np.arange(len(order) - 2)
        return order[
            np.transpose([n + 1, n + 2, 0 * n] if self._primitive.mode == _FAN else [n, n + 1 + n % 2, n + 2 - n % 2])
        ]
