from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Edge, Op
from graph_core.compiler.rates import Rates, RatesOp
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Record, Unit
from graph_core.document.problems import FieldError
from graph_core.runtime.records import OpKind

_MOST_CORNERS = 1024


class Corner(Record, frozen=True, kw_only=True):
    speed: Annotated[float, Unit("m/s"), Help("Forward")] = 0.0
    turn: Annotated[float, Unit("°/s"), Help("To the left")] = 0.0
    strafe: Annotated[float, Unit("m/s"), Help("To the left")] = 0.0


class FeasibleRates(StageNode, tag="feasible_rates", frozen=True, kw_only=True):
    """Tell a scene's path follower what this gait can deliver, so that it asks for no more while the gait is chosen."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    corners: Annotated[
        tuple[Corner, ...], Help("All that lies between them is feasible; left out, the loops under it, as measured")
    ] = ()

    def lower(self, program: ProgramBuilder) -> Op:
        if len(self.corners) > _MOST_CORNERS:
            raise FieldError("corners", f"there can be at most {_MOST_CORNERS}, not {len(self.corners)}")
        feed = program.pose(self.pose)
        if feed.op.kind is OpKind.NOTHING:
            return feed.op
        corners = tuple(Rates(corner.speed, corner.turn, corner.strafe) for corner in self.corners)
        return RatesOp(node=program.node, edges=[Edge(feed, synced=True)], corners=corners)
