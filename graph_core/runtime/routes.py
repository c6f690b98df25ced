"""`play`: finding a state by name, and the shortest legal way to it."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from graph_core.errors import KinetreeError, listing, unknown
from graph_core.motion.arrays import Indices
from graph_core.runtime.program import MachineInfo, Program, column
from graph_core.runtime.records import NONE, MachineState
from graph_core.runtime.simulation import Simulation


class _Order(NamedTuple):
    machine: MachineInfo
    rows: Indices
    goal: int
    route: list[int]  # the rule to take from each state


def shallowest(addresses: Collection[str]) -> list[str]:
    """Those that lie in the fewest sub-graphs."""
    depth = min((address.count("/") for address in addresses), default=0)
    return [address for address in addresses if address.count("/") == depth]


def find_machine(program: Program, node: str | None) -> MachineInfo:
    """The machine with that address. With none given, the outermost, if there is just one such."""
    machines = {name: machine for name, machine in program.machines.items() if machine.public}
    if node is not None:
        if not isinstance(node, str) or node not in machines:
            raise KinetreeError(unknown("state machine", node, machines))
        return machines[node]
    outermost = shallowest([name for name, machine in machines.items() if not machine.inside])
    if len(outermost) != 1:
        raise KinetreeError(
            f"name one of the machines {listing(outermost)}" if machines else "there is no state machine"
        )
    return machines[outermost[0]]


def find_state(program: Program, name: str) -> tuple[MachineInfo, int]:
    """`name` is a state's, or `machine/state`. A nested machine may also be named by the state that holds it."""
    public = [machine for machine in program.machines.values() if machine.public]
    states = {
        f"{machine.node}/{state}": (machine, number)
        for machine in public
        for number, state in enumerate(machine.states)
    }
    if not isinstance(name, str):
        raise KinetreeError(f"a state is named by text, not {name!r:.80}")
    found = [name] if name in states else [full for full in states if full.endswith("/" + name)]
    if not found and "/" in name:
        holder, _, state = name.rpartition("/")
        found = [
            f"{machine.node}/{state}"
            for machine in public
            for outer, numbers in machine.inside.items()
            for number in numbers
            if state in machine.states and f"/{outer}/{program.machines[outer].states[number]}".endswith("/" + holder)
        ]
    if len(set(found)) > 1:
        raise KinetreeError(f'"{name}" is ambiguous: it could be {listing(found)}')
    if not found:
        raise KinetreeError(unknown("state", name, states if "/" in name else {s: 0 for m in public for s in m.states}))
    return states[found[0]]


def play(simulation: Simulation, goals: Collection[tuple[MachineInfo, int, Indices]]) -> None:
    """Send each group of rows toward its state, and the machines around that one toward a state that holds it."""
    orders = [order for machine, goal, rows in goals for order in _plan(simulation, machine, goal, rows)]
    for machine, rows, goal, route in orders:
        state = column(simulation.rows, machine.state, MachineState)
        state["goal"][rows] = goal
        state["ordered"][rows] = np.array(route)[state["state"][rows]] != NONE
        simulation.rows[:, machine.route : machine.route + len(route)].view(np.int64)[rows] = route


def _plan(simulation: Simulation, machine: MachineInfo, goal: int, rows: Indices) -> list[_Order]:
    state = column(simulation.rows, machine.state, MachineState)[rows]
    starts = np.where(state["started"], state["state"], 0)
    orders = []
    if machine.inside:
        outers = [(simulation.program.machines[node], holders) for node, holders in machine.inside.items()]
        outer_states = [column(simulation.rows, outer.state, MachineState)["state"][rows] for outer, _ in outers]
        within = [np.isin(now, list(holders)) for now, (_, holders) in zip(outer_states, outers, strict=True)]
        which = np.argmax(within, axis=0)
        for number, (outer, holders) in enumerate(outers):
            away = {holder: distances(outer, holder) for holder in sorted(holders)}
            for now in np.unique(outer_states[number][which == number]).tolist():
                holder = min(away, key=lambda holder: away[holder].get(now, np.inf))
                these = (which == number) & (outer_states[number] == now)
                orders += _plan(simulation, outer, holder, rows[these])
                if holder != now and not outer.resumes[holder]:
                    starts[these] = 0

    distance = distances(machine, goal)
    for start in np.unique(starts).tolist():
        if start not in distance:
            names = machine.states
            raise KinetreeError(f'node "{machine.node}": no transitions lead from "{names[start]}" to "{names[goal]}"')
    return [*orders, _Order(machine, rows, goal, _route(machine, goal, distance))]


def distances(machine: MachineInfo, goal: int) -> dict[int, int]:
    """How many transitions each state is from `goal`, for those that can reach it."""
    sources: dict[int, set[int]] = {}
    for rule in machine.rules:
        sources.setdefault(rule.target, set()).add(rule.source)
    distance, waiting = {goal: 0}, [goal]
    for state in waiting:
        before = sources.get(state, set())
        for source in range(len(machine.states)) if NONE in before else before:
            if source not in distance:
                distance[source] = distance[state] + 1
                waiting.append(source)
    return distance


def _route(machine: MachineInfo, goal: int, distance: dict[int, int]) -> list[int]:
    """From each state, the first rule in the list that leads one nearer. A slot's clip may also be played afresh."""
    route = [NONE] * len(machine.states)
    for number, rule in reversed(list(enumerate(machine.rules))):
        if rule.target in distance:
            for source in range(len(route)) if rule.source == NONE else [rule.source]:
                again = source == rule.target == goal and rule.reenters and not machine.public
                if again or distance.get(source) == distance[rule.target] + 1:
                    route[source] = number
    return route
