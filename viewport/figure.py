"""One posed character, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh
from graph_core.motion.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Figure:
    """All that the viewport needs to draw a character. Everything is in world space, in metres."""

    skeleton: Skeleton
    meshes: Sequence[Mesh]
    positions: Floats  # (J, 3)
    rotations: Floats  # (J, 4)
    skinning_matrices: Floats  # (J, 4, 4) float64, from the bind pose, acting on column vectors
    position: Floats  # (3,) the character's own place, which the trail records
    heading: float  # degrees
    joint_weights: Floats | None = None  # (J,) in 0..1, shown as colours in place of the figure's own

    @classmethod
    def of(cls, character: Any, joint_weights: Floats | None = None) -> "Figure":
        """A `Character` as it stands now."""
        return cls(
            character._skeleton,
            character.meshes,
            character.positions,
            character.rotations,
            character.skinning_matrices,
            character.position,
            character.heading,
            joint_weights,
        )
