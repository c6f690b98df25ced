"""Numbers that are worked out at run time, as nodes build them up with ordinary operators."""

import itertools
import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from graph_core.runtime import records
from graph_core.runtime.records import Code

_serials = itertools.count()
_LARGEST = 1e30  # as in the kernel
_FOLDS: dict[Code, Callable[..., float]] = {
    Code.ADD: operator.add,
    Code.SUBTRACT: operator.sub,
    Code.MULTIPLY: operator.mul,
    Code.DIVIDE: lambda a, b: a / b if b else 0.0,
    Code.MIN: min,
    Code.MAX: max,
}


class Scalar:
    """A bool is 0 or 1, and any number but 0 is true."""

    __slots__ = ()

    def __add__(self, other: "Operand") -> "Scalar":
        return compute(Code.ADD, self, other)

    def __sub__(self, other: "Operand") -> "Scalar":
        return compute(Code.SUBTRACT, self, other)

    def __rsub__(self, other: "Operand") -> "Scalar":
        return compute(Code.SUBTRACT, other, self)

    def __mul__(self, other: "Operand") -> "Scalar":
        return compute(Code.MULTIPLY, self, other)

    def __truediv__(self, other: "Operand") -> "Scalar":
        return compute(Code.DIVIDE, self, other)

    def __invert__(self) -> "Scalar":
        return self.equals(0)

    def __and__(self, other: "Scalar") -> "Scalar":
        return compute(Code.CHOOSE, self, other.truth(), 0)

    def __or__(self, other: "Scalar") -> "Scalar":
        return compute(Code.CHOOSE, self, 1, other.truth())

    def truth(self) -> "Scalar":
        return compute(Code.CHOOSE, self, 1, 0)

    def equals(self, other: "Operand") -> "Scalar":
        return compute(Code.EQUAL, self, other)

    def at_least(self, other: "Operand") -> "Scalar":
        return compute(Code.LESS_OR_EQUAL, other, self)

    def clamp(self, low: "Operand", high: "Operand") -> "Scalar":
        return compute(Code.CLAMP, self, low, high)


Operand = Scalar | float
Values = tuple[Scalar, ...]  # one number, or the three of a vector


@dataclass(eq=False, slots=True)
class Constant(Scalar):
    value: float


@dataclass(eq=False, slots=True)
class Stored(Scalar):
    """A field of a record in the row, such as a variable's value."""

    key: Hashable
    record: type[records.InRow]
    field: str


@dataclass(eq=False, slots=True)
class Computed(Scalar):
    code: Code
    operands: Values
    key: Hashable = None  # of its memory, for a code that keeps one
    keys: tuple[tuple[float, float], ...] = ()  # of a curve
    salt: int = 0
    serial: int = field(default_factory=_serials.__next__)  # larger than those of its operands


def scalar(operand: Operand) -> Scalar:
    return operand if isinstance(operand, Scalar) else Constant(float(operand))


def compute(code: Code, *operands: Operand) -> Scalar:
    """Plain arithmetic on constants is done now, so that what depends on it can be measured when compiling."""
    values = tuple(map(scalar, operands))
    if code in _FOLDS and len(numbers := [each.value for each in values if type(each) is Constant]) == len(values):
        return Constant(min(max(_FOLDS[code](*numbers), -_LARGEST), _LARGEST))
    return Computed(code, values)


def length(values: Values) -> Scalar:
    return compute(Code.SQRT, dot(values, values))


def dot(a: Values, b: Values) -> Scalar:
    first, *rest = (x * y for x, y in zip(a, b, strict=True))
    return sum(rest, first)


@dataclass(eq=False)
class VariableSpec:
    """A variable with storage of its own."""

    name: str
    kind: records.VariableKind
    default: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    rate: float

    @property
    def key(self) -> Hashable:
        return "variable", self.name, self.kind

    def stored(self, name: str) -> Stored:
        return Stored(self.key, records.VariableState, name)
