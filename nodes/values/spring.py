from typing import Annotated

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import AnyValue, Help, Range, Unit, Value
from graph_core.runtime.records import Code


class Spring(ValueNode, tag="spring", frozen=True, kw_only=True):
    """Follow a value smoothly, on a critically damped spring. From rest it never overshoots."""

    value: Annotated[AnyValue, Help("The number or vector to follow")] = 0.0
    half_life: Annotated[Value, Unit("s"), Range(0, None), Help("How long it takes to go half-way, from rest")] = 0.15

    def lower(self, program: ProgramBuilder) -> Values:
        half_life = program.number(self.half_life)
        return tuple(program.remember(Code.SPRING, value, half_life) for value in program.values(self.value))
