"""Carrying state from one program over to another, by node id, so that an edit doesn't restart the motion."""

from collections.abc import Hashable, Sequence

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime import records
from graph_core.runtime.program import MachineInfo, Program, aligned_floats, column
from graph_core.runtime.records import NONE


def carry(old: Program, rows: Floats, new: Program) -> tuple[Floats, Floats]:
    """Rows and blank poses for `new`. They need a step of no time before they are read."""
    new_rows = np.tile(new.first_row, (len(rows), 1))
    # Most edits leave long stretches of the row as they were, which are copied at once.
    stretches = [[0, 0, 0]]
    for key, part in old.states.items():
        if target := new.states.get(key):
            source_end, target_end, size = stretches[-1]
            if (source_end, target_end) == (part.start, target.start):
                stretches[-1] = [part.stop, target.stop, size + part.stop - part.start]
            else:
                stretches.append([part.stop, target.stop, part.stop - part.start])
    for source_end, target_end, size in stretches:
        new_rows[:, target_end - size : target_end] = rows[:, source_end - size : source_end]

    for key, clock in new.clocks.items():
        before = old.clocks.get(key)
        if before is not None and before.duration != clock.duration:
            column(new_rows, clock.state, records.Clock)["time"] *= clock.duration / (before.duration or np.inf)
    for variable in new.variables.values():
        known = old.variables.get(variable.name)
        if known is None or (known.low, known.high) == (variable.low, variable.high):
            continue
        for first in (records.VariableState.word("x"), records.VariableState.word("goal_x")):
            values = new_rows[:, variable.state + first :][:, : len(variable.low)]
            np.clip(values, variable.low, variable.high, out=values)
    for node in old.machines.keys() & new.machines.keys():
        _carry_machine(old.machines[node], rows, new.machines[node], new_rows)
    return new_rows, aligned_floats(len(rows), new.plan.pose_size)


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
