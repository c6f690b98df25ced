"""Calling a stage: straight through a pointer if it is a kernel, else by stopping until Python has."""

from typing import Any, NamedTuple

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.ground import sound
from graph_core.runtime.kernels.jit import inline
from graph_core.runtime.kernels.memory import (
    Tick,
    address_at,
    body_of,
    layer_at,
    read,
    run_of,
    stage_status_at,
    visit_of,
)
from graph_core.runtime.records import IN_PYTHON, NO_HOOK, Hook, Stage, Visit
from graph_core.runtime.records import stop_number as _stop_number

stop_number = inline(_stop_number)


class Call(NamedTuple):
    """All that a stage's kernel is given. It starts as a `Tick` does, so that every view works on it."""

    program: Floats
    row: Floats
    work: Floats
    poses: Floats  # the scratch poses
    stage: Stage
    visit: Visit


_WORDS = types.float64[::1]
CALL = types.NamedTuple(
    (_WORDS, _WORDS, _WORDS, types.float32[::1], numba.from_dtype(Stage.dtype()), numba.from_dtype(Visit.dtype())), Call
)


@inline
def wake(t: Tick, stage: Stage, visit: Visit) -> None:
    """Note the stage's weight, and whether its state can be trusted."""
    visit.amount = read(t, layer_at(t, stage.layer).weight)
    if visit.amount > 0:
        run, body, status = run_of(t), body_of(t), stage_status_at(t, stage.status)
        visit.fresh = status.stamp < run.last or status.jumps != body.jumps
        if run.dt > 0:
            status.stamp, status.jumps = body.tick, body.jumps


@inline
def call_hooks(t: Tick, scratch: Floats, index: int, stage: Stage, last: int) -> bool:
    """Call the hooks after `Run.hook`, up to `last`. False if the row has to wait for Python."""
    run = run_of(t)
    while run.hook < last:
        run.hook += 1
        address = address_at(t, stage.hooks, run.hook).value
        if address == NO_HOOK:
            continue
        if address != IN_PYTHON:
            _call(address, Call(t.program, t.row, t.work, scratch, stage, visit_of(t, index)))
        if address == IN_PYTHON or (run.hook == Hook.ASK and not sound(t, stage.probe_count)):
            run.stop = stop_number(run.stretch, index, run.hook)
            return False
    return True


@intrinsic
def _call(typing_context: Any, address: Any, call: Any) -> Any:
    """By numba's own convention, so that an error from a bounds check comes through."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.call_conv.get_function_type(types.none, (CALL,))
        function = builder.inttoptr(arguments[0], kind.as_pointer())
        status, _ = context.call_conv.call_function(builder, function, types.none, (CALL,), [arguments[1]])
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, CALL), generate
