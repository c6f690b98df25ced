"""From a variable's declaration to what the nodes read."""

import math
from typing import NamedTuple

from graph_core.compiler.scalars import Values, VariableSpec
from graph_core.document.entries import Variable, VariableType
from graph_core.document.problems import FieldError
from graph_core.runtime.records import VariableKind


class Binding(NamedTuple):
    """What a variable's name stands for in one graph."""

    values: Values
    variable: VariableSpec | None = None  # None where a sub-graph's variable is fed by a wire or a literal

    @classmethod
    def of(cls, variable: VariableSpec) -> "Binding":
        return cls(tuple(map(variable.stored, "xyz"[: len(variable.default)])), variable)


def specify(name: str, declared: Variable) -> VariableSpec:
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
