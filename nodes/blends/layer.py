import enum
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Mask, Pose, Range, Value

JointMask = Annotated[Mask, Help("A weight for each joint, which its descendants inherit; all joints if left out")]


class Mode(enum.StrEnum):
    OVERRIDE = "override"
    ADDITIVE = "additive"


class Space(enum.StrEnum):
    LOCAL = "local"
    MODEL = "model"


class Layer(PoseNode, tag="layer", frozen=True, kw_only=True):
    """Lay one pose over another on some of the joints, such as a wave over a walk."""

    family: ClassVar[str] = "Blends"

    base: Annotated[Pose, Help("What lies underneath")]
    over: Annotated[Pose, Help("What is laid on top")]
    weight: Annotated[Value, Range(0, 1), Help("How much of the top shows")] = 1.0
    mask: JointMask = None
    mode: Annotated[Mode, Help("Replace the base, or add the top's difference from the reference to it")] = (
        Mode.OVERRIDE
    )
    reference: Annotated[Pose, Help("What an additive top is measured from; the rest pose if left out")] = None
    space: Annotated[
        Space, Help("In model space, joints face as they do in the top, however the base turns their parents")
    ] = Space.LOCAL

    def lower(self, program: ProgramBuilder) -> Op:
        additive = self.mode is Mode.ADDITIVE
        return program.layer(
            program.pose(self.base),
            program.pose(self.over),
            program.clamp(self.weight, 0, 1),
            self.mask,
            additive,
            model_space=self.space is Space.MODEL,
            reference=program.pose(self.reference) if additive else None,
        )
