from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op, Sync
from graph_core.compiler.spaces import Measure, blend_space
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Record, Value

from .blend import BlendSync

Axis = Annotated[
    Measure,
    Help("Makes the axis a speed: each clip sits at its measured one, and the blend delivers the one asked for"),
]


class Point(Record, frozen=True, kw_only=True):
    at: Annotated[float, Help("The value at which it plays alone")]
    pose: Pose


class Blend1D(PoseNode, tag="blend_1d", frozen=True, kw_only=True):
    """Mix the two poses on either side of a value, such as a walk and a run by speed."""

    family: ClassVar[str] = "Blends"

    value: Annotated[Value, Help("Where to sample; past the last point, that one plays alone")] = 0.0
    points: Annotated[tuple[Point, ...], Help("The poses, each with its place")] = ()
    sync: BlendSync = Sync.PHASE
    measure: Axis = Measure.NONE

    def lower(self, program: ProgramBuilder) -> Op:
        examples = [((point.at,), program.pose(point.pose)) for point in self.points]
        return blend_space(program.node, (program.number(self.value),), examples, self.sync, [self.measure])
