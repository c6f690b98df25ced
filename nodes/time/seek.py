from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Edge, Op, RetimeOp
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Condition, Help, Pose, Seconds, Unit, Value


class Seek(PoseNode, tag="seek", frozen=True, kw_only=True):
    """Jump the clips that feed it to a time. The jump makes no root motion and sends no events."""

    family: ClassVar[str] = "Time"

    pose: Pose
    trigger: Annotated[Condition, Help("Makes the jump: a trigger, or anything that turns true")] = None
    time: Annotated[Value, Unit("s"), Help("From the start of each clip's cut")] = 0.0
    fade: Annotated[Seconds, Help("How long inertialization hides the jump for; 0 is a cut")] = 0.0

    def lower(self, program: ProgramBuilder) -> Op:
        return RetimeOp(
            node=program.node,
            edges=[Edge(program.pose(self.pose), synced=True)],
            seek=program.pulse(self.trigger),
            time=program.number(self.time),
            fade=self.fade,
        )
