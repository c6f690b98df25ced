import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.compiler.scalars import Stored, dot
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Unit, Value, VectorValue
from graph_core.motion.ground import FURTHEST
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, body_of, inline, number, vector, view
from graph_core.runtime.records import InRow

_POSITION, _YAW = range(2)
_NUDGE, _NUDGE_TURN = 0.5, math.radians(45)  # as for `place`: any further is a jump, which frees locked feet


class WorldOffset(StageNode, tag="world_offset", frozen=True, kw_only=True):
    """Move and turn the character itself, on top of where it is placed and where it walks. No velocity comes of it."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    position: Annotated[VectorValue, Unit("m"), Help("Added to its place in the world")] = (0.0, 0.0, 0.0)
    yaw: Annotated[Value, Unit("°"), Help("Added to its heading")] = 0.0

    def lower(self, program: ProgramBuilder) -> Op:
        position = tuple(value.clamp(-FURTHEST, FURTHEST) for value in program.values(self.position))
        yaw, busy = program.number(self.yaw), Stored(("world offset", program.node), _Applied, "busy")
        given = *position, yaw
        return program.stage(
            self.pose, dot(given, given) | busy, move=_displace, inputs=[position, (yaw,)], shared=busy, blended=False
        )


class _Applied(InRow):
    busy: float = 0
    x: float = 0
    y: float = 0
    z: float = 0
    yaw: float = 0  # degrees


_applied_at = view(_Applied)


def _displace(s: Call) -> None:
    applied, body = _applied_at(s, s.stage.state), body_of(s)
    position, yaw = vector(s, _POSITION), number(s, _YAW)
    if body.anchored:
        return
    shift, turn = v.minus(position, (applied.x, applied.y, applied.z)), _wrapped(math.radians(yaw - applied.yaw))
    body.x, body.y, body.z = v.plus((body.x, body.y, body.z), shift)
    if turn != 0:
        body.heading = _wrapped(body.heading + turn)
    body.jumps += v.length(shift) > _NUDGE or abs(turn) > _NUDGE_TURN
    applied.x, applied.y, applied.z = position
    applied.yaw, applied.busy = yaw, yaw != 0 or v.length(position) > 0


@inline
def _wrapped(angle: float) -> float:
    return math.pi - (math.pi - angle) % math.tau
