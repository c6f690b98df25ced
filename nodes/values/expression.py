from typing import Annotated

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import AnyValue, Help, Record


class Input(Record, frozen=True, kw_only=True):
    name: Annotated[str, Help("What the expression calls it")]
    value: AnyValue = 0.0


class Expression(ValueNode, tag="expression", frozen=True, kw_only=True):
    """Work out a number, a bool or a vector from variables, states and other value nodes."""

    expr: Annotated[str, Help("Such as clamp(speed / 5, 0, 1), or speed > 0.1 and not hurt")] = "0"
    inputs: Annotated[tuple[Input, ...], Help("Wires that it can use by name")] = ()

    def lower(self, program: ProgramBuilder) -> Values:
        return program.expression("expr", self.expr, {each.name: program.values(each.value) for each in self.inputs})
