import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Unit, Value, Weight
from graph_core.runtime.kit.call import Call, elapsed, number

_SPEED, _TURN, _STRAFE = range(3)
_FASTEST = 1e4  # metres or degrees a second


class Slide(StageNode, tag="slide", frozen=True, kw_only=True):
    """Move and turn the character at exactly these rates, in place of its clips' root motion. Its feet may skate."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    speed: Annotated[Value, Unit("m/s"), Help("Forward")] = 0.0
    turn: Annotated[Value, Unit("°/s"), Help("To the left")] = 0.0
    strafe: Annotated[Value, Unit("m/s"), Help("To the left")] = 0.0
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        rates = [(program.clamp(rate, -_FASTEST, _FASTEST),) for rate in (self.speed, self.turn, self.strafe)]
        return program.stage(self.pose, self.weight, move=_slide, inputs=rates)


def _slide(s: Call) -> None:
    visit, dt = s.visit, elapsed(s)
    visit.turn = math.radians(number(s, _TURN)) * dt
    # Along the chord of the tick's arc.
    sine, cosine = math.sin(visit.turn / 2), math.cos(visit.turn / 2)
    ahead, left = number(s, _SPEED) * dt, number(s, _STRAFE) * dt
    visit.x, visit.z = left * cosine + ahead * sine, ahead * cosine - left * sine
