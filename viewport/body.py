"""What stays the same about a figure from pose to pose, and the room that a pose takes up."""

import itertools
from collections.abc import Sequence

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh, Morph
from viewport.bones import Bones
from viewport.figure import Figure

_SMALLEST = 1e-6  # metres; a body with no extent is shown as if it were a metre across
_ROOM = 0.06  # over the body's size
_DIRECTIONS = np.concatenate([np.eye(3), -np.eye(3), list(itertools.product((-1, 1), repeat=3))])


class Bounds:
    """Where a posed body is, in world space."""

    def __init__(self, points: Floats, room: float) -> None:
        self.points = points  # (N, 3)
        self.room = room  # metres; nothing that is drawn is farther than this outside the points
        self.low: Floats = points.min(axis=0)
        self.high: Floats = points.max(axis=0)
        self.middle: Floats = points.mean(axis=0)  # limbs that swing against each other leave it still

    @property
    def centre(self) -> Floats:
        return (self.low + self.high) / 2

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.high - self.low)) / 2


class Body:
    def __init__(self, figure: Figure) -> None:
        self.skeleton = skeleton = figure.skeleton
        self.meshes = tuple(figure.meshes)
        self.bones = Bones(skeleton)
        self._outline = _Outline(self.meshes)
        positions, rotations = skeleton.positions(skeleton.rest), skeleton.rotations(skeleton.rest)
        rest = np.ptp(np.concatenate([self._bone_ends(positions, rotations), self._outline.vertices]), axis=0)
        posed = np.ptp(self._points(figure), axis=0)
        # Some files' rest poses are folded up or flat, and some takes start curled up, so both have a say.
        extent = np.maximum(rest, posed)
        self.size = float(extent.max()) if extent.max() > _SMALLEST else 1.0  # metres along the longest side
        self.height = float(extent[1])

    def fits(self, figure: Figure) -> bool:
        return figure.skeleton is self.skeleton and tuple(figure.meshes) == self.meshes

    def resembles(self, other: "Body") -> bool:
        """Whether `other` is the same character, perhaps loaded afresh."""
        ours, theirs = self.skeleton, other.skeleton
        return ours.joints == theirs.joints and np.allclose(ours.rest.translations, theirs.rest.translations)

    def bounds(self, figure: Figure) -> Bounds:
        return Bounds(self._points(figure), _ROOM * self.size)

    def _points(self, figure: Figure) -> Floats:
        return np.concatenate([self._bone_ends(figure.positions, figure.rotations), self._outline.posed(figure)])

    def _bone_ends(self, positions: Floats, rotations: Floats) -> Floats:
        return np.concatenate([positions[self.bones.body], self.bones.tails(positions, rotations)])


class _Outline:
    """The outermost vertices of each joint's share of the skin, and of each morph target."""

    def __init__(self, meshes: Sequence[Mesh]) -> None:
        chosen = [(mesh, _outermost(mesh)) for mesh in meshes]
        count, width = sum(len(rows) for _, rows in chosen), max((mesh.joints.shape[1] for mesh in meshes), default=4)
        self.vertices = np.zeros((count, 3))  # in the bind pose
        self._joints, self._weights = np.zeros((count, width), int), np.zeros((count, width))
        self._morphs: list[tuple[slice, Morph]] = []
        start = 0
        for mesh, rows in chosen:
            own, used = slice(start, start + len(rows)), slice(mesh.joints.shape[1])
            self.vertices[own] = mesh.vertices[rows]
            self._joints[own, used], self._weights[own, used] = mesh.joints[rows], mesh.weights[rows]
            self._morphs += [(own, morph._replace(vertices=morph.vertices[rows])) for morph in mesh.morphs]
            start = own.stop
        # Weights that sum to 1 only in float32 would be metres out, a long way from the origin.
        self._weights /= self._weights.sum(axis=1, keepdims=True)

    def posed(self, figure: Figure) -> Floats:
        """(N, 3) in world space."""
        vertices = self.vertices.copy()
        for own, morph in self._morphs:
            if weight := figure.curves.get(morph.curve, morph.default):
                vertices[own] += weight * morph.vertices
        moves = np.einsum("nk,nkij->nij", self._weights, figure.skinning_matrices[self._joints, :3])
        return np.einsum("nij,nj->ni", moves[..., :3], vertices) + moves[..., 3]


def _outermost(mesh: Mesh) -> Indices:
    strongest = mesh.joints[np.arange(len(mesh.joints)), mesh.weights.argmax(axis=1)]
    chosen = [((mesh.vertices + morph.vertices) @ _DIRECTIONS.T).argmax(axis=0) for morph in mesh.morphs]
    for direction in _DIRECTIONS:
        order = np.argsort(mesh.vertices @ direction)
        chosen.append(order[np.unique(strongest[order], return_index=True)[1]])
    return np.unique(np.concatenate(chosen))
