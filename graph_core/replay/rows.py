"""A character's row in a replay file. The kernels trust a row, so one that is read is looked over first."""

import hashlib
from collections.abc import Hashable

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import FURTHEST
from graph_core.replay.entries import Array, Exact
from graph_core.runtime import records
from graph_core.runtime.program import MachineInfo, Program, column
from graph_core.runtime.records import NONE

_RECORDS = (
    records.Body,
    records.VariableState,
    records.Memory,
    records.Clock,
    records.GroupState,
    records.InertiaState,
    records.MachineState,
    records.StageStatus,
)


def layout_of(program: Program) -> str:
    """A digest of what each word of a row and a pose means, and of how long the tables are that a row points into."""
    parts = [(_spelt(key), part.start, part.stop) for key, part in program.states.items()]
    machines = [(machine.states, len(machine.slots), len(machine.rules)) for machine in program.machines.values()]
    sizes = len(program.first_row), program.plan.pose_size, len(program.words)
    whole = parts, machines, _spelt(_RECORDS), sizes, program.curves
    return hashlib.sha256(ascii(whole).encode()).hexdigest()[:16]


def _spelt(key: Hashable) -> object:
    """Only as much of a key as reads the same in every process."""
    if isinstance(key, tuple):
        return [_spelt(part) for part in key]
    if isinstance(key, type):
        return getattr(key, "__struct_fields__", key.__name__)
    return key if type(key) in (str, int) else type(key).__name__


def exact_entry(program: Program, row: Floats, pose: Floats) -> Exact:
    layout = layout_of(program)
    return Exact(layout, Array.of(row), Array.of(pose), _digest(layout, row, pose))


def _digest(layout: str, row: Floats, pose: Floats) -> str:
    return hashlib.sha256(layout.encode() + row.tobytes() + pose.tobytes()).hexdigest()[:16]


def read_exact(exact: Exact, program: Program) -> tuple[Floats, Floats]:
    """The row and the pose, for a program of that layout."""
    row, pose = exact.row.read(), exact.pose.read()
    if exact.digest != _digest(exact.layout, row, pose):
        raise KinetreeError('its exact state has been changed since it was saved; delete "exact" to start without it')
    fits = (row.shape, row.dtype, pose.shape, pose.dtype) == (
        program.first_row.shape,
        np.float64,
        (program.plan.pose_size,),
        np.float32,
    )
    if not (fits and np.isfinite(pose).all() and _is_sound(program, row[None])):
        raise KinetreeError("its exact state is not one that its graph can be in")
    return row, pose


def _is_sound(program: Program, rows: Floats) -> bool:
    typed: list[tuple[int, type[records.Record]]] = [(0, records.Body)]
    typed += [(variable.state, records.VariableState) for variable in program.variables.values()]
    typed += [(clock.state, records.Clock) for clock in program.clocks.values()]
    inertias = [part.start for key, part in program.states.items() if type(key) is tuple and key[0] == "inertia"]
    entries = [column(rows, start, record)[0].item() for start, record in typed]
    return (
        all(abs(number) <= FURTHEST**2 for entry in entries for number in entry if type(number) is float)
        and all(column(rows, start, records.InertiaState)["newest"][0] in (0, 1) for start in inertias)
        and all(_is_sound_machine(machine, rows) for machine in program.machines.values())
    )


def _is_sound_machine(machine: MachineInfo, rows: Floats) -> bool:
    state, states, slots = column(rows, machine.state, records.MachineState)[0], len(machine.states), len(machine.slots)
    rules = [state["rule"], *rows[0, machine.route : machine.route + states].view(np.int64)]
    return (
        0 <= state["state"] < states
        and 0 <= state["shown"] < slots
        and NONE <= state["fading"] < slots
        and NONE <= state["goal"] < states
        and all(NONE <= rule < len(machine.rules) for rule in rules)
    )
