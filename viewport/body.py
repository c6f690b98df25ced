"""What stays the same about a figure from pose to pose, and the room that a pose takes up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from viewport.bones import Bones
from viewport.figure import Figure

_SMALLEST = 1e-6  # metres; a body with no extent is shown as if it were a metre across


class Bounds(NamedTuple):
    """Where a posed body is, in world space."""

    low: Floats  # (3,) corners of its box
    high: Floats
    middle: Floats  # (3,) the mean of its points, which swinging limbs hardly move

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
        self._outline, self._outline_joints = _outline(self.meshes)
        positions, rotations = skeleton.positions(skeleton.rest), skeleton.rotations(skeleton.rest)
        rest = np.ptp(np.concatenate([self._bone_ends(positions, rotations), self._outline]), axis=0)
        posed = self.bounds(figure)
        # Some files' rest poses are folded up or flat, and some takes start curled up, so both have a say.
        extent = np.maximum(rest, posed.high - posed.low)
        self.size = float(extent.max()) if extent.max() > _SMALLEST else 1.0  # metres along the longest side
        self.height = float(extent[1])

    def fits(self, figure: Figure) -> bool:
        return figure.skeleton is self.skeleton and tuple(figure.meshes) == self.meshes

    def resembles(self, other: "Body") -> bool:
        """Whether `other` is the same character, perhaps loaded afresh."""
        ours, theirs = self.skeleton, other.skeleton
        return ours.joints == theirs.joints and np.allclose(ours.rest.translations, theirs.rest.translations)

    def bounds(self, figure: Figure) -> Bounds:
        moves = figure.skinning_matrices[self._outline_joints]
        skin = np.einsum("nij,nj->ni", moves[:, :3, :3], self._outline) + moves[:, :3, 3]
        points = np.concatenate([self._bone_ends(figure.positions, figure.rotations), skin])
        return Bounds(points.min(axis=0), points.max(axis=0), points.mean(axis=0))

    def _bone_ends(self, positions: Floats, rotations: Floats) -> Floats:
        return np.concatenate([positions[self.bones.body], self.bones.tails(positions, rotations)])


def _outline(meshes: Sequence[Mesh]) -> tuple[Floats, Indices]:
    """The outermost vertices of each joint's share of the skin, (N, 3) in the bind pose, and their (N,) joints."""
    vertices = np.concatenate([np.empty((0, 3)), *(mesh.vertices for mesh in meshes)])
    strongest = (mesh.joints[np.arange(len(mesh.joints)), mesh.weights.argmax(axis=1)] for mesh in meshes)
    joints = np.concatenate([np.empty(0, dtype=int), *strongest])
    chosen = []
    for coordinate in (*vertices.T, *-vertices.T):
        order = np.argsort(coordinate)
        chosen.append(order[np.unique(joints[order], return_index=True)[1]])
    outermost = np.unique(np.concatenate(chosen))
    return vertices[outermost], joints[outermost]
