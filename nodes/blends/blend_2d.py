import enum
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op, Sync
from graph_core.compiler.spaces import Measure, blend_space
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Kind, Pose, Record, Size, Value

from .blend import BlendSync
from .blend_1d import Axis


class Mode(enum.StrEnum):
    FREE = "free"
    DIRECTIONAL = "directional"


class Point(Record, frozen=True, kw_only=True):
    at: Annotated[tuple[float, ...], Kind.NUMBERS, Size(2), Help("The x and y at which it plays alone")]
    pose: Pose


class Blend2D(PoseNode, tag="blend_2d", frozen=True, kw_only=True):
    """Mix the poses around a point on a plane, such as gaits by sideways and forward speed."""

    family: ClassVar[str] = "Blends"

    x: Annotated[Value, Help("Where to sample on the first axis")] = 0.0
    y: Annotated[Value, Help("Where to sample on the second axis")] = 0.0
    points: Annotated[tuple[Point, ...], Help("The poses, each with its place")] = ()
    mode: Annotated[
        Mode, Help("Free mixes within triangles. Directional mixes by angle and distance from (0, 0), for strafing")
    ] = Mode.FREE
    sync: BlendSync = Sync.PHASE
    x_measure: Axis = Measure.NONE
    y_measure: Axis = Measure.NONE

    def lower(self, program: ProgramBuilder) -> Op:
        return blend_space(
            program.node,
            (program.number(self.x), program.number(self.y)),
            [(point.at, program.pose(point.pose)) for point in self.points],
            self.sync,
            [self.x_measure, self.y_measure],
            directional=self.mode is Mode.DIRECTIONAL,
        )
