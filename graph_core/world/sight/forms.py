"""The triangles of everything that can be seen, each at a few levels of detail."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.motion.asset import Asset, Mesh, Skin
from graph_core.motion.caching import kept_while_used

LEVELS = 4
INFLUENCES = 4
MOST_TRIANGLES = 2_000_000
FIRST_VERTEX, VERTEX_COUNT, FIRST_TRIANGLE, TRIANGLE_COUNT, ERROR, CLOSED = range(6)

_ROUND_SIDES = (40, 20, 12, 8)
_CLUSTERS = (1 / 72, 1 / 36, 1 / 18)  # the sides of the cells in which vertices are merged, as shares of the whole
_CLUSTER_ERROR = 0.15  # how far merging moves an outline, in cells
_SKINS_KEPT = 1 << 20  # vertices
_BONE_RADIUS = 0.02  # as a share of the skeleton's extent


class Level(NamedTuple):
    vertices: Floats  # (V, 3)
    triangles: Indices  # (T, 3), anticlockwise from outside
    error: float = 0.0  # how far its outline may be from the finest level's, as a share of its largest side
    joints: Indices | None = None  # (V, INFLUENCES) rows of the skinning matrices
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class Form:
    """An object's form fills x and z from -0.5 to 0.5, and y from 0 to 1. A body's is in metres, in its bind pose."""

    levels: tuple[Level, ...]  # the finest first
    closed: bool = False  # whether its back faces can be left out
    size: tuple[float, ...] = (1.0, 1.0, 1.0)  # metres, as it was modelled
    colors: Floats | None = None  # (V, 3) linear RGB, for the finest level of an imported mesh


class Packed(NamedTuple):
    """Every form of a bank, as the rasteriser takes them."""

    levels: Floats  # (forms, LEVELS, 6)
    vertices: Floats
    triangles: Indices
    joints: Indices
    weights: Floats
    placed: Floats  # this and the rest are room to work in: for any one form's vertices,
    cells: Indices
    sifted: Indices  # for its triangles,
    skins: Floats  # and for many posed bodies


class FormBank:
    def __init__(self) -> None:
        self.forms: list[Form] = []
        self._numbers: dict[Form, int] = {}
        self._own = threading.local()  # worlds that share a snapshot share this bank, but not its room to work in

    def __getstate__(self) -> dict[str, Any]:
        return {"forms": self.forms, "_numbers": self._numbers}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _own=threading.local())

    def number_of(self, form: Form) -> int:
        if form not in self._numbers:
            self._numbers[form] = len(self.forms)
            self.forms.append(form)
        return self._numbers[form]

    @property
    def packed(self) -> Packed:
        own, count = self._own, len(self.forms)
        if getattr(own, "count", None) != count:
            own.count, own.packed = count, _pack(self.forms or [box()])
        return own.packed


def _pack(forms: Sequence[Form]) -> Packed:
    table, vertices, triangles = np.zeros((len(forms), LEVELS, 6)), 0, 0
    for number, form in enumerate(forms):
        for index, level in enumerate(form.levels):
            counts = len(level.vertices), len(level.triangles)
            table[number, index:] = vertices, counts[0], triangles, counts[1], level.error, form.closed
            vertices, triangles = vertices + counts[0], triangles + counts[1]
    levels = [level for form in forms for level in form.levels]
    joints, weights = np.zeros((vertices, INFLUENCES), np.int32), np.zeros((vertices, INFLUENCES), np.float32)
    for level, end in zip(levels, np.cumsum([len(level.vertices) for level in levels]), strict=True):
        if level.joints is not None:
            joints[end - len(level.joints) : end], weights[end - len(level.joints) : end] = level.joints, level.weights
    most = max(len(level.vertices) for level in levels)
    return Packed(
        table,
        np.concatenate([level.vertices for level in levels]).astype(np.float32),
        np.concatenate([level.triangles for level in levels]).astype(np.int32),
        joints,
        weights,
        np.empty((most, 6)),
        np.empty(most, np.int32),
        np.empty(max(len(level.triangles) for level in levels) + 1, np.int32),
        np.empty((most + _SKINS_KEPT, 3), np.float32),
    )


def grid_triangles(rows: int, columns: int) -> Indices:
    """(T, 3) over a grid of vertices that are numbered row by row."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1, 1)
    return (corner + np.array([[0, columns, 1], [1, columns, columns + 1]])).reshape(-1, 3)


def _lathed(radii: Floats, heights: Floats, sides: int, start: float = 0.0) -> Level:
    """A profile, from the top down, turned about the y axis."""
    angles = start + 2 * np.pi * (np.arange(sides + 1) % sides) / sides
    x, y, z = np.broadcast_arrays(radii[:, None] * np.sin(angles), heights[:, None], radii[:, None] * np.cos(angles))
    vertices, welded = np.unique(np.stack([x, y, z], -1).reshape(-1, 3).round(9) + 0.0, axis=0, return_inverse=True)
    triangles = _proper(welded.ravel()[grid_triangles(len(radii), sides + 1)])
    return Level(vertices, triangles, (1 - np.cos(np.pi / sides)) / 2)


def _proper(triangles: Indices) -> Indices:
    return triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]


def _prism(radius: float, sides: int, start: float = 0.0) -> Level:
    return _lathed(np.array([0, radius, radius, 0]), np.array([1.0, 1, 0, 0]), sides, start)


@functools.cache
def box() -> Form:
    return Form((_prism(np.sqrt(0.5), 4, np.pi / 4),), closed=True)


@functools.cache
def cylinder() -> Form:
    return Form(tuple(_prism(0.5, sides) for sides in _ROUND_SIDES), closed=True)


@functools.cache
def sphere() -> Form:
    slopes = [np.linspace(0, np.pi, sides // 2 + 1) for sides in _ROUND_SIDES]
    levels = [_lathed(np.sin(each) / 2, (1 + np.cos(each)) / 2, 2 * (len(each) - 1)) for each in slopes]
    return Form(tuple(levels), closed=True)


@kept_while_used(recent=64)
def model_form(asset: Asset) -> Form:
    """A model's meshes in its rest pose, as one object."""
    if not any(len(mesh.triangles) for mesh in asset.meshes):
        raise KinetreeError("the file holds no mesh")
    if (count := sum(len(mesh.triangles) for mesh in asset.meshes)) > MOST_TRIANGLES:
        raise KinetreeError(f"it has {count:,} triangles, over the limit of {MOST_TRIANGLES:,}")
    parts = [mesh.vertices.astype(float) for mesh in asset.meshes]
    if asset.skin is not None:
        matrices = asset.skeleton.matrices(asset.skeleton.rest)[asset.skin.joints] @ asset.skin.inverse_binds
        parts = [_skinned(mesh, matrices) for mesh in asset.meshes]
    vertices = np.concatenate(parts)
    low, size = vertices.min(axis=0), np.maximum(np.ptp(vertices, axis=0), 0.001)
    finest = Level((vertices - low) / size - [0.5, 0, 0.5], _all_triangles(asset.meshes))
    colors = np.concatenate([mesh.colors for mesh in asset.meshes])
    return Form(_with_coarser(finest), size=tuple(size.tolist()), colors=colors)


def _skinned(mesh: Mesh, matrices: Floats) -> Floats:
    placed = np.zeros(mesh.vertices.shape)
    for joints, weights in zip(mesh.joints.T, mesh.weights.T, strict=True):
        moved = np.einsum("vij,vj->vi", matrices[joints, :3, :3], mesh.vertices) + matrices[joints, :3, 3]
        placed += weights[:, None] * moved
    return placed


def _all_triangles(meshes: Sequence[Mesh]) -> Indices:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    return np.concatenate([mesh.triangles.astype(int) + start for mesh, start in zip(meshes, starts, strict=False)])


@kept_while_used(recent=64)
def body_form(asset: Asset) -> Form:
    """A character's skin, or a rod for each bone where it has none."""
    if not any(len(mesh.triangles) for mesh in asset.meshes):
        return Form((_rods(asset),))
    return _skin_form(asset.meshes)


@functools.lru_cache(maxsize=64)
def rigid_form(meshes: tuple[Mesh, ...]) -> Form:
    """A prop's meshes in their own frame, as a skin of one joint."""
    return _skin_form(meshes)


def _skin_form(meshes: Sequence[Mesh]) -> Form:
    joints, weights = [], []
    for mesh in meshes:
        heaviest = np.argsort(-mesh.weights, axis=1, kind="stable")[:, :INFLUENCES]
        joints.append(np.take_along_axis(mesh.joints, heaviest, axis=1))
        weights.append(np.take_along_axis(mesh.weights, heaviest, axis=1))
    shares = np.concatenate(weights)
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
    finest = Level(vertices, _all_triangles(meshes), 0.0, np.concatenate(joints), shares)
    return Form(_with_coarser(finest), closed=not any(mesh.double_sided for mesh in meshes))


def _rods(asset: Asset) -> Level:
    skeleton, rod = asset.skeleton, _prism(1.0, 6)
    at_rest = skeleton.matrices(skeleton.rest)
    places = at_rest[:, :3, 3]
    ends = [(parent, places[joint]) for joint, parent in enumerate(skeleton.parents) if parent >= 0]
    ends += [(joint, at_rest[joint, :3] @ [*tip, 1]) for joint, tip in skeleton.tips.items()]
    skin = asset.skin or Skin(np.arange(len(places)), np.linalg.pinv(at_rest))
    thickest, parts, owners = _BONE_RADIUS * np.ptp(places, axis=0).max(), [], []
    for joint, end in ends or [(0, places[0])]:
        along = end - places[joint]
        side = unit(np.cross(along, np.eye(3)[np.abs(along).argmin()])) * min(thickest, np.linalg.norm(along) / 3)
        posed = places[joint] + rod.vertices @ np.stack([side, along, np.cross(side, unit(along))])
        to_bind = np.linalg.pinv(at_rest[joint] @ skin.inverse_binds[joint])
        parts.append(posed @ to_bind[:3, :3].T + to_bind[:3, 3])
        owners.append(joint)
    joints = np.repeat(owners, len(rod.vertices) * INFLUENCES).reshape(-1, INFLUENCES)
    triangles = np.concatenate([rod.triangles + index * len(rod.vertices) for index in range(len(parts))])
    return Level(np.concatenate(parts), triangles, 0.0, joints, np.full(joints.shape, 1 / INFLUENCES))


def _with_coarser(finest: Level) -> tuple[Level, ...]:
    """Merge the vertices that share a cell and a joint, for ever larger cells."""
    levels, extent = [finest], max(float(np.ptp(finest.vertices, axis=0).max()), 1e-9)
    for share in _CLUSTERS:
        cells = ((finest.vertices - finest.vertices.min(axis=0)) / (share * extent)).astype(np.int64)
        keys = cells @ [1, 1 << 8, 1 << 16] + (0 if finest.joints is None else finest.joints[:, 0].astype(int) << 24)
        _, first, merged, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        vertices = np.stack([np.bincount(merged, axis) / counts for axis in finest.vertices.T], axis=1)
        triangles = _proper(merged[finest.triangles])
        # Small parts and thin plates can vanish altogether, which is no saving worth having.
        if len(finest.triangles) // 100 < len(triangles) < 0.8 * len(levels[-1].triangles):
            skin = [None if part is None else part[first] for part in (finest.joints, finest.weights)]
            levels.append(Level(vertices, triangles, share * _CLUSTER_ERROR, *skin))  # type: ignore[arg-type]
    return tuple(levels)
