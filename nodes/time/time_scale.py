from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Edge, Op, RetimeOp
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Value


class TimeScale(PoseNode, tag="time_scale", frozen=True, kw_only=True):
    """Speed up or slow down everything that feeds it, fades and root motion included."""

    family: ClassVar[str] = "Time"

    pose: Pose
    scale: Annotated[Value, Help("1 leaves time alone, 0 stops it, and under 0 plays clips backwards")] = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        return RetimeOp(
            node=program.node, edges=[Edge(program.pose(self.pose), synced=True)], rate=program.number(self.scale)
        )
