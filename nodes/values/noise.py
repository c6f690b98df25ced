from collections.abc import Mapping
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import Help, Signal, Unit, Value
from graph_core.runtime.records import Code


class Noise(ValueNode, tag="noise", frozen=True, kw_only=True):
    """Wander smoothly between two values, as the character's seed decides."""

    outputs: ClassVar[Mapping[str, Signal]] = {"value": Signal.FLOAT}

    frequency: Annotated[Value, Unit("Hz"), Help("How often it sets off for a new value")] = 1.0
    low: Annotated[Value, Help("The least that it gives")] = 0.0
    high: Annotated[Value, Help("The most that it gives")] = 1.0

    def lower(self, program: ProgramBuilder) -> Values:
        low, high = program.number(self.low), program.number(self.high)
        return (low + (high - low) * program.remember(Code.NOISE, program.number(self.frequency)),)
