from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op, Sync
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Range, Value

BlendSync = Annotated[Sync, Help("Keep looping clips in step by their phase or by their markers, or let each run free")]


class Blend(PoseNode, tag="blend", frozen=True, kw_only=True):
    """Mix two poses."""

    family: ClassVar[str] = "Blends"

    a: Annotated[Pose, Help("Shown at weight 0")]
    b: Annotated[Pose, Help("Shown at weight 1")]
    weight: Annotated[Value, Range(0, 1), Help("0 shows a, 1 shows b")] = 0.5
    sync: BlendSync = Sync.PHASE

    def lower(self, program: ProgramBuilder) -> Op:
        weight = program.clamp(self.weight, 0, 1)
        return program.mix([(self.a, 1 - weight), (self.b, weight)], self.sync)
