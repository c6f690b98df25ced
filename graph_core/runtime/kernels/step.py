"""The core kernel."""

import math

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime.kernels.clocks import move_clocks, turned
from graph_core.runtime.kernels.events import close_silent_windows
from graph_core.runtime.kernels.flatten import flatten
from graph_core.runtime.kernels.jit import inline, kernel, spliced
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clip_at,
    op_of,
    plan_of,
    playing_of,
    prefetch,
    run_of,
    visit_of,
)
from graph_core.runtime.kernels.posing import finish
from graph_core.runtime.kernels.variables import clear_triggers, move_variables
from graph_core.runtime.kernels.weights import weigh

_CACHE_LINE = 8  # words


@kernel
def step(
    program: Floats,
    frames: Floats,
    rows: Floats,
    poses: Floats,
    work: Floats,
    scratch: Floats,
    chosen: Indices,
    dt: float,
    ticks: int,
    done: int,
) -> int:
    """Run `ticks` ticks of `dt` for each of the `chosen` rows, less the first `done` of them all.

    Returns how many events wait in the work buffer. If they fill it, it stops early and returns that count negated,
    and `Run.done` says where to resume.
    """
    first, first_tick = divmod(done, ticks)
    count = 0
    for number in range(first, len(chosen)):
        row = chosen[number]
        t = Tick(program, rows[row], work)
        run, plan = run_of(t), plan_of(t)
        run.row, run.dt, run.events = row, dt, count
        if number + 1 < len(chosen):
            _fetch_ahead(t, rows[chosen[number + 1]])
        for tick in range(first_tick, ticks):
            if run.events > plan.event_limit:
                run.done = number * ticks + tick
                return -run.events
            _tick(t, frames, scratch, poses[row], tick == 0, tick == ticks - 1 or plan.remembers != 0)
        first_tick, count = 0, run.events
    return count


@inline
def _fetch_ahead(t: Tick, row: Floats) -> None:
    """The rows of a large graph lie pages apart. The next will probably play the clips that the last one did."""
    for word in range(0, plan_of(t).head, _CACHE_LINE):
        prefetch(row, word)
    for number in range(run_of(t).clips):
        clock = clip_at(t, op_of(t, playing_of(t, number).op).data).clock
        prefetch(row, clock)
        prefetch(row, clock + _CACHE_LINE)


@spliced
def _tick(t: Tick, frames: Floats, scratch: Floats, poses: Floats, first: bool, posing: bool) -> None:
    run, plan, body = run_of(t), plan_of(t), body_of(t)
    moving = run.dt > 0
    run.last = body.tick
    body.tick += moving
    body.posed += 1
    if first:
        body.moved_x = body.moved_y = body.moved_z = body.turned = 0.0
    if moving and (body.gliding or plan.restless_count):
        move_variables(t)
    weigh(t)
    move_clocks(t)
    flatten(t)
    finish(t, frames, scratch, poses, posing)
    if moving:
        if body.windows_open:
            close_silent_windows(t)
        if plan.restless_count:
            clear_triggers(t)
        _move_body(t)
        body.time += run.dt


@inline
def _move_body(t: Tick) -> None:
    body, output, dt = body_of(t), visit_of(t, 0), run_of(t).dt
    x, z = turned(output.x, output.z, body.turned)
    body.moved_x, body.moved_y, body.moved_z = body.moved_x + x, body.moved_y + output.y, body.moved_z + z
    body.turned += output.turn
    x, z = turned(output.x, output.z, 0.0 if body.anchored else -output.turn)
    body.velocity_x, body.velocity_y, body.velocity_z = x / dt, output.y / dt, z / dt
    if not body.anchored:
        x, z = turned(output.x, output.z, body.heading)
        body.x, body.y, body.z = body.x + x, body.y + output.y, body.z + z
        body.heading += output.turn
        if abs(body.heading) > math.pi:
            body.heading = (body.heading + math.pi) % math.tau - math.pi
