"""Stepping rows that need Python in the middle of a tick.

The core takes a chunk of them each as far as it can. Those that wait at the earliest stop are served together, and so
each stage is called once a tick for a whole chunk.
"""

import threading
from typing import TYPE_CHECKING

import numpy as np

from graph_core.errors import KinetreeError, explain
from graph_core.motion.arrays import Indices
from graph_core.runtime import records
from graph_core.runtime.batch import Batch
from graph_core.runtime.program import InPython
from graph_core.runtime.records import Hook, Stretch
from graph_core.runtime.scratch import NO_PLACES, Scratch

if TYPE_CHECKING:
    from graph_core.runtime.simulation import Simulation

_ONE_AT_A_TIME = threading.RLock()  # users' code need not be safe on threads


def relay(simulation: "Simulation", scratch: Scratch, chosen: Indices, dt: float, ticks: int) -> list[np.ndarray]:
    """Returns tables of `records.Event`."""
    program, sent = simulation.program, []
    # A node that no longer runs has no fault. A step of no time tries all but the MOVE hooks again.
    faults = simulation.surroundings.faults
    for stale in [key for key in faults if dt > 0 or key[1] != Hook.MOVE]:
        del faults[stale]
    for first in range(0, len(chosen), len(scratch.works)):
        chunk = chosen[first : first + len(scratch.works)]
        runs = scratch.runs[: len(chunk)]
        for tick in range(ticks):
            runs["stretch"], runs["stop"], runs["events"] = Stretch.START, 0, 0
            while stop := scratch.step(NO_PLACES, chunk, dt, ticks, tick):
                lanes = (runs["stop"] == stop).nonzero()[0]
                with _ONE_AT_A_TIME:
                    _serve(simulation, scratch, lanes, *records.stop_place(stop))
                runs["stop"][lanes] = 0
            if scratch.hooks.failures:
                raise scratch.hooks.failures.pop()
            if most := runs["events"].max():
                events = scratch.table(records.Event, program.plan.events, most)[: len(chunk)]
                sent.append(events[np.arange(most) < runs["events"][:, None]])
    return sent


def _serve(simulation: "Simulation", scratch: Scratch, lanes: Indices, op: int, hook: int) -> None:
    program, surroundings = simulation.program, simulation.surroundings
    if hook == Hook.ASK:
        probes = scratch.table(records.Probe, program.plan.probes, scratch.runs["probes"][lanes[0]])
        points = np.stack([probes["x"][lanes], probes["z"][lanes]], axis=-1)
        probes["height"][lanes] = surroundings.heights(points.reshape(-1, 2)).reshape(len(lanes), -1)
        return
    batch = Batch(program, simulation.rows, surroundings, scratch, op, lanes)
    called, node = batch.stage.hooks[hook], batch.stage.node
    assert isinstance(called, InPython)
    try:
        called.function(batch)
        batch.commit()
    except Exception as error:
        if not surroundings.forgiving:
            raise KinetreeError(f'{program.name}: node "{node}": {explain(error)}'.removeprefix(": ")) from error
        surroundings.faults[node, hook] = explain(error)
    else:
        surroundings.faults.pop((node, hook), None)
