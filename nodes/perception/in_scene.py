from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose

from .asking import FAMILY


class InScene(PoseNode, tag="in_scene", frozen=True, kw_only=True):
    """Play one pose for a character in a scene, and another anywhere else. The one that isn't played costs nothing."""

    family: ClassVar[str] = FAMILY

    otherwise: Annotated[Pose, Help("What plays where there is no scene")]
    pose: Annotated[Pose, Help("What plays in a scene")]

    def lower(self, program: ProgramBuilder) -> Op:
        return program.pose(self.pose if program.in_scene() else self.otherwise).op
