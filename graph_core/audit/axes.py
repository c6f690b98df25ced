"""What an audit can vary in a graph, over what range, and which variables ask for a speed."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from graph_core.audit.sources import clip_ops, playing_ops
from graph_core.audit.variants import body_json, node_json
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import Op
from graph_core.compiler.scalars import Computed, Constant, Scalar, Stored
from graph_core.compiler.spaces import LineOp, SpaceOp
from graph_core.document.document import split_address
from graph_core.jobs.orders import Value
from graph_core.motion.arrays import Flags, Floats
from graph_core.runtime.records import Code, VariableKind, VariableState

COMPONENTS = ("sideways", "forward", "turn")  # of a velocity
BY_NAME = {"strafe": "sideways", "speed": "forward", "turn": "turn"}
_INPUTS = {1: [("value", "measure")]} | {n: [(axis, f"{axis}_measure") for axis in "xyz"[:n]] for n in (2, 3)}


class Axis(NamedTuple):
    name: str  # the variable's, with ".x", ".y" or ".z" for a vector
    variable: str
    part: int | None  # of a vector
    low: float
    high: float
    flag: bool = False


class Space(NamedTuple):
    """A blend space with P examples in D dimensions."""

    node: str
    variables: list[str | None]  # the one that each axis follows, as it is or eased
    measures: list[str | None]  # the one of `COMPONENTS` that the graph declares each axis to be
    fields: list[tuple[str, str]]  # of each axis's input, and of its measure
    examples: list[str]
    places: Floats  # (P, D)
    clips: Flags  # (C,) which lie under it

    def asks(self, axis: int) -> str | None:
        """The component of velocity that an axis stands for, by its measure or else by its variable's name."""
        return self.measures[axis] or BY_NAME.get(split_address(self.variables[axis] or "")[1])


def defaults(compilation: Compilation) -> dict[str, Value]:
    program, values = compilation.program, {}
    for name, variable in program.variables.items():
        held = program.first_row[variable.state + VariableState.word("x") :][: len(variable.low)].tolist()
        values[name] = tuple(held) if len(held) > 1 else held[0]
    return values


def pulses(compilation: Compilation) -> dict[str, Value]:
    """The variables that start something and then return by themselves, each with a value that does so."""
    found: dict[str, Value] = {}
    resting = defaults(compilation)
    variables, falling = compilation.program.variables, set()
    for scope in {split_address(address)[0] for address in compilation.outputs}:
        for own, raw in (body_json(compilation, scope).get("variables") or {}).items():
            # A sub-graph's variable may stand for its namesake further out.
            steps = scope.split("/") if scope else []
            names = ("/".join([*steps[:depth], own]) for depth in range(len(steps), -1, -1))
            if raw.get("fall_back"):
                falling.add(next((name for name in names if name in variables), None))
    for name, variable in variables.items():
        if not compilation.is_swept(name):
            continue
        if variable.kind is VariableKind.TRIGGER:
            found[name] = True
        elif name in falling and len(variable.low) == 1:
            ends = [end for end in (variable.high[0], variable.low[0], 1.0, 0.0) if math.isfinite(end)]
            found[name] = next(end for end in ends if end != resting[name])
    return found


def find_axes(compilation: Compilation, spaces: Iterable[Space], held: Mapping[str, Value]) -> list[Axis]:
    """A missing limit is taken from the examples that the variable chooses among, or else from 0, 1 and its default.

    A vector with no limits, such as a target, isn't swept.
    """
    axes, resting, passing = [], defaults(compilation), pulses(compilation)
    for name, variable in compilation.program.variables.items():
        if name in held or name in passing or not compilation.is_swept(name):
            continue
        if variable.kind is VariableKind.BOOL:
            axes.append(Axis(name, name, None, 0, 1, flag=True))
        elif variable.kind is VariableKind.VECTOR:
            ends = zip("xyz", variable.low, variable.high, strict=True)
            axes += [Axis(f"{name}.{axis}", name, part, low, high) for part, (axis, low, high) in enumerate(ends)]
        elif variable.kind is VariableKind.FLOAT:
            columns = [s.places[:, n] for s in spaces for n, each in enumerate(s.variables) if each == name]
            known = np.concatenate(columns) if columns else np.array([0, 1, resting[name]])
            low, high = variable.low[0], variable.high[0]
            guesses = np.clip([known.min(), known.max()], low, high).tolist()
            ends_ = [end if math.isfinite(end) else guess for end, guess in zip((low, high), guesses, strict=True)]
            axes.append(Axis(name, name, None, ends_[0], ends_[1]))
    return [axis for axis in axes if 0 < axis.high - axis.low < math.inf]


def find_spaces(compilation: Compilation) -> list[Space]:
    spaces, clips = [], clip_ops(compilation)
    for op in playing_ops(compilation):
        if not isinstance(op, LineOp | SpaceOp) or not is_space(compilation, op):
            continue
        point = (op.value,) if isinstance(op, LineOp) else op.point
        if isinstance(op, SpaceOp) and op.distance is not None:
            # A directional space is sampled by the angle of its two inputs' offsets from its centre.
            point = tuple(offset.operands[0] for offset in point[0].operands)  # type: ignore[attr-defined]
        raw, fields, below = node_json(compilation, op.node), _INPUTS[len(point)], set(op.clips())
        edges = [edge for edge in op.edges if edge.feed.op.node != op.node]
        spaces.append(
            Space(
                op.node,
                [_followed(value) for value in point],
                [raw[field] if raw.get(field) in COMPONENTS else None for _, field in fields],
                fields,
                [edge.feed.op.node for edge in edges],
                np.array([edge.place for edge in edges]),
                np.array([clip in below for clip in clips], bool),
            )
        )
    return spaces


def is_space(compilation: Compilation, op: Op) -> bool:
    """Other nodes may lower to the same ops, but have no points that a designer placed."""
    return isinstance(op, LineOp | SpaceOp) and "points" in node_json(compilation, op.node)


def is_varied(op: Op) -> bool:
    """Whether anything under an op depends on a variable, or may."""
    return any(
        isinstance(each, MachineOp) or not all(isinstance(value, Constant) for value in each.operands())
        for each in op.below()
    )


def variables_in(values: Iterable[Scalar]) -> set[str]:
    """The variables that some values are worked out from."""
    seen, waiting = set(), list(values)
    while waiting:
        if (value := waiting.pop()) not in seen:
            seen.add(value)
            waiting += value.operands if isinstance(value, Computed) else ()
    stored = (value for value in seen if isinstance(value, Stored) and value.record is VariableState)
    return {value.key[1] for value in stored}  # type: ignore[index]


def _followed(value: Scalar) -> str | None:
    """The float variable that a value is, eased or clamped as it may be."""
    while isinstance(value, Computed) and value.code in (Code.SPRING, Code.CLAMP):
        value = value.operands[0]
    if isinstance(value, Stored) and value.record is VariableState:
        _, name, kind = value.key  # type: ignore[misc]
        return name if kind is VariableKind.FLOAT else None  # type: ignore[has-type]
    return None
