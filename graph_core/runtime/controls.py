"""Setting, gliding and binding the variables of a simulation's rows."""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.runtime.program import Program, VariableInfo
from graph_core.runtime.records import VariableKind, VariableState
from graph_core.runtime.simulation import Simulation

LARGEST = 1e15  # far past any length or speed, and far from overflowing
GOAL, RATE = VariableState.word("goal_x"), VariableState.word("rate")
_FLAGS = (VariableKind.BOOL, VariableKind.TRIGGER)


def find_variable(program: Program, name: str) -> VariableInfo:
    if not isinstance(name, str) or name not in program.variables:
        raise KinetreeError(unknown("variable", name, program.variables))
    return program.variables[name]


def numbers(what: str, value: Any, count: int, width: int = 1, bounded: bool = False) -> Floats:
    """(count, width) from a value that is one for all or one each. Infinity passes only if it is to be `bounded`."""
    one = "a number" if width == 1 else f"{width} numbers"
    wanted = one if count == 1 else f"{one}, or that for each of {count} characters"
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise KinetreeError(f"{what} takes {wanted}, not {value!r:.80}")
    if array.shape not in (((), (count,)) if width == 1 else ((width,), (count, width))):
        raise KinetreeError(f"{what} takes {wanted}, not values of shape {array.shape}")
    array = array.astype(float).reshape(-1, width)
    if np.isnan(array).any():
        raise KinetreeError(f"{what} can't be NaN")
    if not bounded:
        _check_size(what, array)
    return np.broadcast_to(array, (count, width))


def values_for(variable: VariableInfo, value: Any, count: int) -> Floats:
    """(count, axes) as the variable will hold them."""
    what = f'variable "{variable.name}"'
    values = np.clip(numbers(what, value, count, len(variable.low), bounded=True), variable.low, variable.high)
    _check_size(what, values)
    if variable.kind in _FLAGS:
        return (values != 0).astype(float)
    # Twice, since a tiny negative phase wraps to exactly 1.
    return values % 1 % 1 if variable.kind is VariableKind.PHASE else values


def as_given(variable: VariableInfo, values: Floats) -> np.ndarray:
    """(n, axes) as a program sees them: (n,) floats or bools, or (n, 3)."""
    if variable.kind is VariableKind.VECTOR:
        return values.copy()
    return values[:, 0] != 0 if variable.kind in _FLAGS else values[:, 0].copy()


def _check_size(what: str, values: Floats) -> None:
    if (np.abs(values) > LARGEST).any():
        raise KinetreeError(f"{what} must be finite, and within {LARGEST:g} of zero")


@dataclass
class _Binding:
    """One owner's attribute, which holds one value for all of `rows` or one for each."""

    owner: Any
    attribute: str
    rows: Indices  # ascending
    order: Indices  # where each of `rows` is in the owner's values
    held: Flags  # which of `rows` it still has, after later bindings

    def read(self, variable: VariableInfo) -> Floats:
        try:
            return values_for(variable, self._get(), len(self.rows))[self.order]
        except KinetreeError as error:
            raise KinetreeError(
                f'{error}; it is bound to "{self.attribute}" of a {type(self.owner).__name__}'
            ) from None

    def write(self, variable: VariableInfo, places: Indices, values: Floats) -> None:
        """Write `values` for the `places` of `rows`, keeping the kind of container that the owner has."""
        present, given = self._get(), as_given(variable, values)
        if np.ndim(present) == given.ndim:
            new = np.array(present, given.dtype)
            new[self.order[places]] = given
        elif len(places) == self.held.sum() and (values == values[0]).all():
            new = given[0]
        else:
            raise KinetreeError(
                f'variable "{variable.name}" is bound to one value, "{self.attribute}", for {self.held.sum()} rows, '
                "so they can't differ; bind it to an array, or to an owner for each"
            )
        try:
            new = new if isinstance(present, np.ndarray) else new.tolist()
            if isinstance(self.owner, MutableMapping):
                self.owner[self.attribute] = new
            else:
                setattr(self.owner, self.attribute, new)
        except (AttributeError, TypeError):
            raise KinetreeError(
                f'variable "{variable.name}" is bound to "{self.attribute}", which is read-only'
            ) from None

    def _get(self) -> Any:
        try:
            return (
                self.owner[self.attribute]
                if isinstance(self.owner, MutableMapping)
                else getattr(self.owner, self.attribute)
            )
        except (AttributeError, KeyError):
            raise KinetreeError(f'the {type(self.owner).__name__} has no "{self.attribute}"') from None


class Controls:
    """Variables are named afresh on each call, so that bindings outlive a change of program."""

    def __init__(self) -> None:
        self.bindings: dict[str, list[_Binding]] = {}

    def get(self, simulation: Simulation, name: str, chosen: Indices) -> np.ndarray:
        variable = find_variable(simulation.program, name)
        values = _held(simulation, variable)
        if name in self.bindings:
            values = values.copy()
            for binding in self.bindings[name]:
                values[binding.rows[binding.held]] = binding.read(variable)[binding.held]
        return as_given(variable, values[chosen])

    def set(self, simulation: Simulation, name: str, value: Any, chosen: Indices) -> None:
        variable = find_variable(simulation.program, name)
        values = values_for(variable, value, len(chosen))
        self._write_owners(simulation, variable, chosen, values)
        _held(simulation, variable)[chosen] = values
        simulation.rows[chosen, variable.state + RATE] = 0

    def go_to(self, simulation: Simulation, name: str, value: Any, rate: Any, chosen: Indices) -> None:
        variable = find_variable(simulation.program, name)
        if variable.kind not in (VariableKind.FLOAT, VariableKind.VECTOR):
            raise KinetreeError(
                f'variable "{name}" is a {variable.kind.name.lower()}, which can be set but can\'t glide'
            )
        goals = values_for(variable, value, len(chosen))
        rates = numbers(f'the rate of variable "{name}"', variable.rate if rate is None else rate, len(chosen))
        if (rates <= 0).any():
            raise KinetreeError(f'the rate of variable "{name}" must be over 0')
        if name in self.bindings:
            # An owner that can't be written is better found now than in the middle of a step.
            self._write_owners(simulation, variable, chosen, self.get(simulation, name, chosen).reshape(goals.shape))
        _held(simulation, variable, GOAL)[chosen] = goals
        simulation.rows[chosen, variable.state + RATE] = rates[:, 0]
        simulation.bodies["gliding"][chosen] = 1

    def bind(self, simulation: Simulation, name: str, owner: Any, attribute: str, chosen: Indices) -> None:
        variable = find_variable(simulation.program, name)
        if not isinstance(attribute, str):
            raise KinetreeError(f'variable "{name}" binds to an attribute by its name, not to {attribute!r:.80}')
        if type(owner) not in (list, tuple):
            parts: Sequence[tuple[Any, Indices]] = [(owner, chosen)]
        elif len(owner) == len(chosen):
            parts = list(zip(owner, chosen[:, None], strict=True))
        else:
            raise KinetreeError(f'variable "{name}" takes one owner or {len(chosen)}, not {len(owner)}')
        added = [
            _Binding(one, attribute, np.sort(rows), np.argsort(rows), np.ones(len(rows), bool)) for one, rows in parts
        ]
        for binding in added:
            values = binding.read(variable)
            if variable.kind in (VariableKind.TRIGGER, VariableKind.PHASE):
                binding.write(variable, np.arange(len(values)), values)
        self.unbind(simulation, name, chosen)
        self.bindings[name] = self.bindings.get(name, []) + added
        simulation.rows[chosen, variable.state + RATE] = 0

    def unbind(self, simulation: Simulation, name: str, chosen: Indices) -> None:
        """The rows keep the value that they last read."""
        find_variable(simulation.program, name)
        leaving = _flags(simulation, chosen)
        for binding in self.bindings.get(name, []):
            binding.held &= ~leaving[binding.rows]
        if left := [binding for binding in self.bindings.pop(name, []) if binding.held.any()]:
            self.bindings[name] = left

    def forget_missing(self, program: Program) -> None:
        self.bindings = {name: bindings for name, bindings in self.bindings.items() if name in program.variables}

    def pull(self, simulation: Simulation) -> dict[str, Floats]:
        """Read every owner, before a step. Returns what was read, for `push`."""
        values = {name: self.get(simulation, name, simulation.everyone).astype(float) for name in self.bindings}
        for name, read in values.items():
            held = _held(simulation, simulation.program.variables[name])
            held[:] = values[name] = read.reshape(held.shape)
        return values

    def push(self, simulation: Simulation, pulled: dict[str, Floats]) -> None:
        """Write back what a step has changed."""
        for name, before in pulled.items():
            variable = simulation.program.variables[name]
            held = _held(simulation, variable)
            if len(changed := np.flatnonzero((held != before).any(axis=1))):
                self._write_owners(simulation, variable, changed, held[changed])

    def _write_owners(self, simulation: Simulation, variable: VariableInfo, chosen: Indices, values: Floats) -> None:
        if variable.name not in self.bindings:
            return
        wanted, by_row = _flags(simulation, chosen), np.empty((len(simulation.rows), values.shape[1]))
        by_row[chosen] = values
        for binding in self.bindings[variable.name]:
            if len(places := np.flatnonzero(wanted[binding.rows] & binding.held)):
                binding.write(variable, places, by_row[binding.rows[places]])


def _held(simulation: Simulation, variable: VariableInfo, word: int = 0) -> Floats:
    """(N, axes) view of a variable's values in the rows, or of its goals."""
    return simulation.rows[:, variable.state + word : variable.state + word + len(variable.low)]


def _flags(simulation: Simulation, chosen: Indices) -> Flags:
    flags = np.zeros(len(simulation.rows), bool)
    flags[chosen] = True
    return flags
