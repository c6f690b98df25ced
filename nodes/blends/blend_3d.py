from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op, Sync
from graph_core.compiler.spaces import Measure, blend_space
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Record, Value, Vector

from .blend import BlendSync
from .blend_1d import Axis


class Point(Record, frozen=True, kw_only=True):
    at: Annotated[Vector, Help("The x, y and z at which it plays alone")]
    pose: Pose


class Blend3D(PoseNode, tag="blend_3d", frozen=True, kw_only=True):
    """Mix the poses around a point in space, such as gaits by forward, sideways and turning speed."""

    family: ClassVar[str] = "Blends"

    x: Annotated[Value, Help("Where to sample on the first axis")] = 0.0
    y: Annotated[Value, Help("Where to sample on the second axis")] = 0.0
    z: Annotated[Value, Help("Where to sample on the third axis")] = 0.0
    points: Annotated[tuple[Point, ...], Help("The poses, each with its place")] = ()
    sync: BlendSync = Sync.PHASE
    x_measure: Axis = Measure.NONE
    y_measure: Axis = Measure.NONE
    z_measure: Axis = Measure.NONE

    def lower(self, program: ProgramBuilder) -> Op:
        return blend_space(
            program.node,
            tuple(map(program.number, (self.x, self.y, self.z))),
            [(point.at, program.pose(point.pose)) for point in self.points],
            self.sync,
            [self.x_measure, self.y_measure, self.z_measure],
        )
