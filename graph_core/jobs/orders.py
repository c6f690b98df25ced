"""Runs: where a character starts, and what it is told when. The same run always gives the same motion."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from graph_core.api.cast import Cast
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Indices
from graph_core.runtime import records
from graph_core.runtime.program import MachineInfo, column
from graph_core.runtime.simulation import Event

Value = bool | float | tuple[float, ...]


class Order(NamedTuple):
    tick: int  # how many have passed when it is given
    verb: Literal["set", "go_to", "play", "take"]
    name: str  # a variable; a state for `play`; a machine for `take`
    value: Value = 0.0  # for `take`, the number of the transition, which is taken whatever its condition
    rate: float | None = None


class Run(NamedTuple):
    setting: Mapping[str, Value]  # the variables at time 0
    orders: tuple[Order, ...] = ()
    seed: int = 0
    heading: float = 0.0  # degrees


def perform(cast: Cast, runs: Sequence[Run], ticks: int, dt: float) -> Iterator[list[Event]]:
    """Play one run in each row. Yields the events at time 0, and then those of each tick.

    A `play` that has no route is passed over, with a warning event.
    """
    due: dict[int, list[tuple[Indices, Order]]] = {}
    for row, run in enumerate(runs):
        for order in run.orders:
            due.setdefault(order.tick, []).append((np.array([row]), order))
    yield _start(cast, runs)
    for tick in range(ticks):
        refused = []
        for rows, order in due.pop(tick, ()):
            if not _give(cast, rows, order):
                refused.append(Event("warning", "no_route", None, int(rows[0]), tick * dt))
        yield refused + cast._step(dt, cast._simulation.everyone)


def _start(cast: Cast, runs: Sequence[Run]) -> list[Event]:
    """As `reset`, but springs and transitions begin at the setting, rather than on their way to it."""
    simulation, program = cast._simulation, cast._simulation.program
    simulation.rows[:], simulation.poses[:] = program.first_row, 0
    simulation.bodies["seed"] = [run.seed for run in runs]
    simulation.bodies["heading"] = np.radians([run.heading for run in runs])
    columns: dict[str, dict[int, Any]] = {}
    for row, run in enumerate(runs):
        for name, value in run.setting.items():
            columns.setdefault(name, {})[row] = value
    events = []
    # Twice, as a first state's own orders would otherwise undo the setting.
    for _ in range(2):
        for name, values in columns.items():
            cast._controls.set(simulation, name, list(values.values()), np.array(list(values)))
        for memory in program.followers:
            column(simulation.rows, memory, records.Memory)["started"] = 0
        events += simulation.step(0.0, simulation.everyone)
    return events


def _give(cast: Cast, rows: Indices, order: Order) -> bool:
    simulation = cast._simulation
    match order.verb:
        case "set":
            cast._controls.set(simulation, order.name, order.value, rows)
        case "go_to":
            cast._controls.go_to(simulation, order.name, order.value, order.rate, rows)
        case "take":
            _take(cast, simulation.program.machines[order.name], int(order.value), rows)  # type: ignore[arg-type]
        case "play":
            try:
                cast._play(order.name, rows)
            except KinetreeError:
                return False
    return True


def _take(cast: Cast, machine: MachineInfo, number: int, rows: Indices) -> None:
    """A route of one transition. `play` would only ever take the first of several between two states."""
    rule, states = machine.rules[number], range(len(machine.states))
    state = column(cast._simulation.rows, machine.state, records.MachineState)
    state["goal"][rows], state["ordered"][rows] = rule.target, 1
    route = [number if rule.source in (source, records.NONE) else records.NONE for source in states]
    cast._simulation.rows[:, machine.route : machine.route + len(route)].view(np.int64)[rows] = route
