from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Edge, InertiaOp, Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Condition, Help, OptionalAnyValue, Pose, Range, Seconds
from graph_core.runtime.records import Code


class Inertialize(PoseNode, tag="inertialize", frozen=True, kw_only=True):
    """Hide a jump in a pose: the old motion carries on, and the difference dies away.

    It also smooths for the machines that feed it, which otherwise ask the output.
    """

    family: ClassVar[str] = "Time"

    pose: Pose
    watch: Annotated[OptionalAnyValue, Help("A value whose jumps make the pose jump, such as a blend's weight")] = None
    jump: Annotated[float, Range(0, None), Help("How far that value must move in one tick to count as a jump")] = 0.1
    trigger: Annotated[Condition, Help("Says that the pose jumps now: a trigger, or anything that turns true")] = None
    duration: Annotated[Seconds, Help("How long the difference takes to die away")] = 0.25

    def lower(self, program: ProgramBuilder) -> Op:
        jumps = program.pulse(self.trigger)
        for value in () if self.watch is None else program.values(self.watch):
            jumps = jumps | program.remember(Code.CHANGED, value, self.jump)
        edges = [Edge(program.pose(self.pose), synced=True)]
        return InertiaOp(node=program.node, edges=edges, jump=jumps, duration=self.duration)
