from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose


class Input(PoseNode, tag="input", frozen=True, kw_only=True):
    """A pose that comes from outside a sub-graph, through a port with this node's name."""

    family: ClassVar[str] = "Structure"
    is_port: ClassVar[bool] = True

    default: Annotated[Pose, Help("What plays when nothing is wired to that port")] = None

    def lower(self, program: ProgramBuilder) -> Op:
        return program.pose(self.default).op
