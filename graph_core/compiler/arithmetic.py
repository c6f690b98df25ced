"""Lowering a parsed expression to instructions."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from graph_core.compiler.machines import machine_key
from graph_core.compiler.scalars import Constant, Scalar, Stored, Values, compute, dot, length
from graph_core.document.expressions import ExpressionError, is_machine_reading, name_of, parse
from graph_core.errors import KinetreeError, counted, unknown
from graph_core.runtime.records import Code, MachineState

_READINGS = {"state": "index", "progress": "progress", "time_left": "time_left", "transition": "transition"}
_SPELLINGS = {"&&": "and", "||": "or", "!": "not", "≤": "<=", "≥": ">=", "≠": "!="}
_ARITHMETIC = {
    "PLUS": Code.ADD,
    "MINUS": Code.SUBTRACT,
    "TIMES": Code.MULTIPLY,
    "OVER": Code.DIVIDE,
    "MODULO": Code.MODULO,
}
_COMPARISONS: dict[str, Callable[[Scalar, Scalar], Scalar]] = {
    "<": lambda a, b: compute(Code.LESS, a, b),
    ">": lambda a, b: compute(Code.LESS, b, a),
    "<=": lambda a, b: b.at_least(a),
    ">=": Scalar.at_least,
}
# Those that work on each axis of a vector: how many arguments each takes, and what it does with them.
_BY_AXIS: dict[str, tuple[range, Callable[..., Scalar]]] = {
    "min": (range(2, 100), lambda *values: functools.reduce(functools.partial(compute, Code.MIN), values)),
    "max": (range(2, 100), lambda *values: functools.reduce(functools.partial(compute, Code.MAX), values)),
    "clamp": (range(3, 4), Scalar.clamp),
    "abs": (range(1, 2), functools.partial(compute, Code.ABS)),
    "floor": (range(1, 2), functools.partial(compute, Code.FLOOR)),
    "sqrt": (range(1, 2), functools.partial(compute, Code.SQRT)),
    "lerp": (range(3, 4), lambda a, b, weight: a + (b - a) * weight),
    "sin": (range(1, 2), lambda degrees: compute(Code.SINE, degrees * (math.pi / 180))),
    "cos": (range(1, 2), lambda degrees: compute(Code.SINE, (90 - degrees) * (math.pi / 180))),
    "atan2": (range(2, 3), lambda y, x: compute(Code.ANGLE, y, x) * (180 / math.pi)),
}
_WHOLE: dict[str, tuple[range, Callable[..., Values]]] = {
    "length": (range(1, 2), lambda a: (length(a),)),
    "dot": (range(2, 3), lambda a, b: (dot(a, b),)),
    "normalize": (range(1, 2), lambda a: _divided(a, length(a))),
}


class Names(Protocol):
    """What the names in an expression stand for. Each raises KinetreeError for a name that it lacks."""

    def values(self, name: str) -> Values: ...

    def machine(self, name: str) -> tuple[str, Sequence[str]]:
        """Its address, and its states' names."""


class _StateOf(NamedTuple):
    """`gait.state`, which can be compared with a name in quotes."""

    number: Scalar
    states: Sequence[str]


def lower_expression(text: str, names: Names) -> Values:
    """Raises ExpressionError. It works from the leaves up without recursion, so that no nesting can overflow."""
    results: dict[int, Any] = {}
    root = parse(text)
    trees = list(root.iter_subtrees())
    machines = {id(tree.children[0]) for tree in trees if is_machine_reading(tree)}
    places: dict[int, int] = {}
    for tree in trees:
        parts: list[Any] = [child if isinstance(child, str) else results[id(child)] for child in tree.children]
        tokens: list[Any] = [child for child in tree.children if isinstance(child, str)]
        places[id(tree)] = place = tokens[0].start_pos if tokens else places[id(tree.children[0])]
        try:
            if id(tree) in machines:
                results[id(tree)] = names.machine(name_of(parts[0]))
            elif is_machine_reading(tree):
                results[id(tree)] = _read_machine(parts[1].lower(), *parts[0])
            else:
                results[id(tree)] = _lower(tree.data, parts, names)
            if tree is root:
                return _values(results[id(tree)])
        except KinetreeError as error:
            raise ExpressionError(place, str(error)) from None
    raise AssertionError("the root comes last")


def _lower(rule: str, parts: list[Any], names: Names) -> Any:
    match rule:
        case "number":
            if not float(parts[0]) <= 1e30:
                raise KinetreeError("this number is too large")
            return (Constant(float(parts[0])),)
        case "flag":
            return (Constant(float(parts[0].type == "TRUE")),)
        case "text":
            return str(parts[0])[1:-1]
        case "name":
            return names.values(name_of(parts[0]))
        case "member":
            axes = dict(zip("xyz", _values(parts[0]), strict=False))
            if len(axes) != 3 or parts[1].lower() not in axes:
                raise KinetreeError(f'"{parts[1]}" is no part of this; a vector has x, y and z')
            return (axes[parts[1].lower()],)
        case "vector":
            if len(parts) != 4:
                raise KinetreeError(f"a vector has 3 numbers, not {len(parts) - 1}")
            return tuple(map(_number, parts[1:]))
        case "unary" if parts[0].type == "NOT":
            return (~_number(parts[1]),)
        case "unary":
            return tuple(0 - value if parts[0].type == "MINUS" else value for value in _values(parts[1]))
        case "binary" if parts[1].type in ("AND", "OR"):
            a, b = _number(parts[0]), _number(parts[2])
            return (a & b if parts[1].type == "AND" else a | b,)
        case "binary":
            return _by_axis(functools.partial(compute, _ARITHMETIC[parts[1].type]), parts[0], parts[2])
        case "compare":
            tests = [_compare(*parts[first : first + 3]) for first in range(0, len(parts) - 2, 2)]
            return (functools.reduce(Scalar.__and__, tests),)
        case "choose":
            return _by_axis(functools.partial(compute, Code.CHOOSE, _number(parts[1])), parts[0], parts[2])
    return _call(parts[0].lower(), parts[1:])


def _call(name: str, arguments: list[Any]) -> Values:
    functions = _BY_AXIS | _WHOLE
    if name not in functions:
        raise KinetreeError(unknown("function", name, functions))
    counts = functions[name][0]
    if len(arguments) not in counts:
        wanted = f"{counts[0]} or more values" if len(counts) > 1 else counted(counts[0], "value")
        raise KinetreeError(f"{name} takes {wanted}, not {len(arguments)}")
    return _by_axis(_BY_AXIS[name][1], *arguments) if name in _BY_AXIS else _WHOLE[name][1](*_widened(arguments))


def _compare(left: Any, symbol: str, right: Any) -> Scalar:
    symbol = _SPELLINGS.get(symbol, str(symbol))
    if symbol in _COMPARISONS:
        return _COMPARISONS[symbol](_number(left), _number(right))
    state, name = (right, left) if isinstance(left, str) else (left, right)
    if isinstance(state, _StateOf) and isinstance(name, str):
        if name not in state.states:
            raise KinetreeError(unknown("state", name, state.states))
        same = state.number.equals(state.states.index(name))
    else:
        same = functools.reduce(Scalar.__and__, _by_axis(Scalar.equals, left, right))
    return same if symbol == "==" else ~same


def _read_machine(reading: str, address: str, states: Sequence[str]) -> Any:
    if reading not in _READINGS:
        raise KinetreeError(unknown("reading", reading, _READINGS))
    stored = Stored(machine_key(address), MachineState, _READINGS[reading])
    return _StateOf(stored, states) if reading == "state" else (stored,)


def _values(part: Any) -> Values:
    if isinstance(part, str):
        raise KinetreeError('text in quotes can only be compared with a state, as in gait.state == "run"')
    return (part.number,) if isinstance(part, _StateOf) else part


def _number(part: Any) -> Scalar:
    if len(values := _values(part)) != 1:
        raise KinetreeError("this needs a number, not a vector; take its length, or its x, y or z")
    return values[0]


def _widened(parts: Sequence[Any]) -> list[Values]:
    """A number beside a vector stands for each of its axes."""
    values = [_values(part) for part in parts]
    return [each * (max(map(len, values)) // len(each)) for each in values]


def _by_axis(function: Callable[..., Scalar], *parts: Any) -> Values:
    return tuple(function(*axis) for axis in zip(*_widened(parts), strict=True))


def _divided(values: Values, by: Scalar) -> Values:
    return tuple(value / by for value in values)
