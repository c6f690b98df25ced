"""From a variable's declaration to what the nodes read."""

import math
from typing import TYPE_CHECKING, NamedTuple

from graph_core.compiler.scalars import Constant, Values, VariableSpec
from graph_core.document.conversion import convert
from graph_core.document.document import join_address
from graph_core.document.entries import Variable, VariableType
from graph_core.document.fields import Ref
from graph_core.document.problems import FieldError
from graph_core.runtime.records import VariableKind

if TYPE_CHECKING:
    from graph_core.compiler.scope import Scope


class Binding(NamedTuple):
    """What a variable's name stands for in one graph."""

    values: Values
    variable: VariableSpec | None = None  # None where a sub-graph's variable is fed by a wire or a literal

    @classmethod
    def of(cls, variable: VariableSpec) -> "Binding":
        return cls(tuple(map(variable.stored, "xyz"[: len(variable.default)])), variable)


def declare_variables(scope: "Scope") -> dict[str, tuple[VariableSpec, Ref]]:
    """Fill in the scope's variables, and return those that fall back, with the wire that each waits for."""
    falling = {}
    for name, raw in scope.section("variables").items():
        declared, faults = convert(Variable, raw)
        scope.variables[name] = None
        try:
            if declared is not None:
                variable = _specify(join_address(scope.address, name), declared)
                binding = scope.variables[name] = _bind(scope, name, variable, declared.constant)
                if declared.fall_back and binding.variable:
                    falling[name] = binding.variable, declared.fall_back
        except FieldError as fault:
            faults.append(fault)
        for each in faults:
            scope.report("variable", name, each.field, each.cause)
    return falling


def _bind(scope: "Scope", name: str, variable: VariableSpec, constant: bool) -> Binding:
    """A sub-graph's variable takes what its node gives it, else its namesake outside, else storage of its own."""
    given = scope.given.get(name)
    if isinstance(given, Binding):
        if len(given.values) != len(variable.default):
            raise FieldError("type", f"it is a {variable.kind.name.lower()}, and its node's input is not")
        return given
    namesake = scope.outer.variables.get(name) if scope.outer else None
    if namesake and len(namesake.values) == len(variable.default):
        return namesake
    if constant:
        return Binding(tuple(map(Constant, variable.default)))
    scope.unit.variables[variable] = None
    return Binding.of(variable)


def _specify(name: str, declared: Variable) -> VariableSpec:
    """Raises FieldError."""
    ranged = declared.type in (VariableType.FLOAT, VariableType.VECTOR)
    width = 3 if declared.type is VariableType.VECTOR else 1

    def axes(field: str, otherwise: float) -> tuple[float, ...]:
        value = getattr(declared, field)
        if isinstance(value, tuple) and width == 1:
            raise FieldError(field, f"a {declared.type} takes one value, not three")
        return value if isinstance(value, tuple) else (otherwise if value is None else float(value),) * width

    low, high, default = axes("min", -math.inf), axes("max", math.inf), axes("default", 0.0)
    if any(a > b for a, b in zip(low, high, strict=True)):
        raise FieldError("min", "it is over the max")
    if declared.rate <= 0 and declared.type is not VariableType.PHASE:
        raise FieldError("rate", f"it must be over 0, and is {declared.rate:g}")
    if declared.fall_back and declared.type in (VariableType.PHASE, VariableType.TRIGGER):
        raise FieldError("fall_back", f"a {declared.type} can't fall back")
    if ranged:
        default = tuple(min(max(value, a), b) for value, a, b in zip(default, low, high, strict=True))
    else:
        low, high = (-math.inf,), (math.inf,)
        default = (default[0] % 1 % 1 if declared.type is VariableType.PHASE else float(default[0] != 0),)
    return VariableSpec(name, VariableKind[declared.type.name], default, low, high, declared.rate)
