"""Carrying state from one program over to another, by node id, so that an edit doesn't restart the motion."""

from collections.abc import Hashable, Sequence

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime import records
from graph_core.runtime.program import MachineInfo, Program, column
from graph_core.runtime.records import NONE


def carry(old: Program, rows: Floats, poses: Floats, new: Program) -> tuple[Floats, Floats]:
    """Rows and poses for `new`. They need a step of no time before they are read."""
    new_rows = np.tile(new.first_row, (len(rows), 1))
    new_poses = np.zeros((len(rows), new.pose_floats), np.float32)
    shared = [(new.states[key], part) for key, part in old.states.items() if key in new.states]
    targets = [word for target, _ in shared for word in range(target.start, target.stop)]
    new_rows[:, targets] = rows[:, [word for _, source in shared for word in range(source.start, source.stop)]]
    for key in old.memories.keys() & new.memories.keys():
        new_poses[:, new.memories[key]] = poses[:, old.memories[key]]

    for key, clock in new.clocks.items():
        before = old.clocks.get(key)
        if before is not None and before.duration != clock.duration:
            column(new_rows, clock.state, records.Clock)["time"] *= clock.duration / (before.duration or np.inf)
    for variable in new.variables.values():
        for first in (records.VariableState.word("x"), records.VariableState.word("goal_x")):
            values = new_rows[:, variable.state + first :][:, : len(variable.low)]
            np.clip(values, variable.low, variable.high, out=values)
    for node in old.machines.keys() & new.machines.keys():
        _carry_machine(old.machines[node], rows, new.machines[node], new_rows)
    return new_rows, new_poses


def _carry_machine(old: MachineInfo, rows: Floats, new: MachineInfo, new_rows: Floats) -> None:
    """States and rules are stored by number, and an edit may have renumbered them."""
    state = column(new_rows, new.state, records.MachineState)
    slots = _renumbering(old.slots, new.slots)
    rules = _renumbering([rule.key for rule in old.rules], [rule.key for rule in new.rules])
    for field in ("state", "shown", "fading", "goal"):
        state[field] = slots[state[field]]
    state["rule"] = rules[state["rule"]]
    state["lead"] = NONE

    cut_short = (state["rule"] == NONE) | (state["shown"] == NONE)
    state["shown"][cut_short], state["fading"][cut_short] = state["state"][cut_short], NONE
    state["index"] = state["state"]
    state[state["state"] == NONE] = np.frombuffer(records.MachineState().pack(), state.dtype)[0]

    route, new_route = rows[:, old.route :].view(np.int64), new_rows[:, new.route :].view(np.int64)
    for number, new_number in enumerate(slots[: len(old.states)]):
        if new_number != NONE:
            new_route[:, new_number] = rules[route[:, number]]


def _renumbering(old: Sequence[Hashable], new: Sequence[Hashable]) -> Indices:
    """The new number of each old one. Its last entry takes NONE to NONE."""
    numbers = {key: number for number, key in enumerate(new)}
    return np.array([*(numbers.get(key, NONE) for key in old), NONE])
