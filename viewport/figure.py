"""One posed character, as plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from graph_core.motion.ground import Ground
from graph_core.motion.skeleton import Skeleton
from graph_core.runtime.props import Prop


@dataclass(frozen=True, eq=False)
class Figure:
    """All that the viewport needs to draw a character. Everything is in world space, in metres."""

    skeleton: Skeleton
    meshes: Sequence[Mesh]
    positions: Floats  # (J, 3)
    rotations: Floats  # (J, 4)
    skinning_matrices: Floats  # (K, 4, 4) float64, from the bind pose, acting on column vectors
    position: Floats  # (3,) the character's own place, which the trail records
    heading: float  # degrees
    joint_weights: Floats | None = None  # (J,) in 0..1, shown as colours in place of the figure's own
    curves: Mapping[str, float] = field(default_factory=dict)  # among them, the weights of morph targets
    skin_joints: Indices | None = None  # (K,) the joint of each skinning matrix; None if there is one each
    props: Sequence[Prop] = ()
    ground: Ground | None = None  # None for a level one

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
            character.curves,
            character._simulation.program.skin.joints,
            [prop for prop in character.props.values() if prop.meshes],
            character.ground,
        )
