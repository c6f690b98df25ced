"""See-through figures, for a pose at another time or from another graph."""

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.skeleton import Skeleton
from viewport.bones import Bones
from viewport.overlay import Overlay


class Ghost:
    """Draws poses of one skeleton as solid bones. Keep one for as long as the skeleton stays."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self._bones = skeleton, Bones(skeleton)
        self._size = float(np.ptp(skeleton.positions(skeleton.rest), axis=0).max()) or 1.0

    def draw(self, overlay: Overlay, positions: Floats, rotations: Floats, color: str, alpha: float = 0.16) -> None:
        """`positions`, (J, 3) in metres, and `rotations`, (J, 4), are in the world."""
        mesh = self._bones.mesh
        matrices = self._bones.matrices(positions, rotations, 1.6 * self._size)[mesh.joints[:, 0]]
        vertices = np.einsum("vij,vj->vi", matrices[:, :3, :3], mesh.vertices) + matrices[:, :3, 3]
        overlay.triangles(vertices[mesh.triangles], color, alpha)


def placed(positions: Floats, rotations: Floats, at: Floats, heading: float) -> tuple[Floats, Floats]:
    """A pose in model space, as it is in the world for a character `at` (3,) with that heading in degrees."""
    half = np.radians(heading) / 2
    turn = np.array([0, np.sin(half), 0, np.cos(half)])
    return quaternions.rotate(turn, positions) + at, quaternions.multiply(turn, rotations)
