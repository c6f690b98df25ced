"""The core kernel."""

import math

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime.kernels.angles import sine_and_cosine
from graph_core.runtime.kernels.clocks import move_clocks, turned
from graph_core.runtime.kernels.events import close_silent_windows
from graph_core.runtime.kernels.flatten import flatten
from graph_core.runtime.kernels.ground import sound
from graph_core.runtime.kernels.jit import inline, kernel, spliced
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clip_at,
    op_of,
    plan_of,
    playing_of,
    prefetch,
    probe_of,
    run_of,
    visit_of,
)
from graph_core.runtime.kernels.moving import move_roots
from graph_core.runtime.kernels.posing import finish
from graph_core.runtime.kernels.stages import stop_number
from graph_core.runtime.kernels.variables import clear_triggers, move_variables
from graph_core.runtime.kernels.weights import weigh
from graph_core.runtime.kernels.world import place
from graph_core.runtime.records import NONE, SPARE_POSES, GroundKind, Hook, Stretch

_CACHE_LINE = 8  # words
_FEW = 200  # rows, whose poses stay in the nearer caches from tick to tick


@kernel
def step(
    program: Floats,
    frames: Floats,
    rows: Floats,
    poses: Floats,
    works: Floats,
    scratches: Floats,
    places: Floats,
    chosen: Indices,
    dt: float,
    ticks: int,
    done: int,
) -> int:
    """Run `ticks` ticks of `dt` for each of the `chosen` rows, less the first `done` of them all.

    Unless `places` is empty, it is filled as by `place_joints`, while each pose is still in the cache.

    Returns how many events wait in the work buffer. If they fill it, it stops early and returns that count negated,
    and `Run.done` says where to resume.

    Where rows are `Run.apart`, it takes each that isn't waiting through the tick `done` alone, as far as it can, and
    returns the earliest stop that any then waits at, or 0.
    """
    apart = run_of(Tick(program, program, works[0])).apart
    first, first_tick = divmod(done, ticks)
    result = 0
    for number in range(first, len(chosen)):
        row, lane = chosen[number], number if apart else 0
        t = Tick(program, rows[row], works[lane])
        run, plan = run_of(t), plan_of(t)
        run.row, run.dt = row, dt
        if number + 1 < len(chosen):
            _fetch_ahead(t, rows[chosen[number + 1]])
        if len(chosen) > _FEW:
            _fetch_all(poses[row])
            if len(places):
                _fetch_all(places[row])
        if not apart:
            run.events = result
        for tick in range(first_tick, first_tick + (run.stop == 0) if apart else ticks):
            if not apart:
                run.stretch = Stretch.START.value
                if run.events > plan.event_limit:
                    run.done = number * ticks + tick
                    return -run.events
            _tick(t, frames, scratches[lane], poses[row], tick == 0, tick == ticks - 1 or plan.remembers != 0)
        if len(places):
            place(t, poses[row], scratches[lane], places[row])
        if not apart:
            first_tick, result = 0, run.events
        elif run.stop and not 0 < result < run.stop:
            result = run.stop
    return result


@inline
def _fetch_ahead(t: Tick, row: Floats) -> None:
    """The rows of a large graph lie pages apart. The next will probably play the clips that the last one did."""
    for word in range(0, plan_of(t).head, _CACHE_LINE):
        prefetch(row, word)
    for number in range(run_of(t).clips):
        clock = clip_at(t, op_of(t, playing_of(t, number).op).data).clock
        prefetch(row, clock)
        prefetch(row, clock + _CACHE_LINE)


@inline
def _fetch_all(array: Floats) -> None:
    for item in range(0, array.size, 8 * _CACHE_LINE // array.itemsize):
        prefetch(array, item)


@spliced
def _tick(t: Tick, frames: Floats, scratch: Floats, poses: Floats, first: bool, posing: bool) -> None:
    """Go on from `Run.stretch`, to the end of the tick or until Python is needed."""
    run, plan, body = run_of(t), plan_of(t), body_of(t)
    moving = run.dt > 0
    if run.stretch == Stretch.START:
        run.last, run.first_event = body.tick, run.events
        body.tick += moving
        body.posed += 1
        if first:
            body.moved_x = body.moved_y = body.moved_z = body.turned = 0.0
        if moving and (body.gliding or plan.restless_count):
            move_variables(t)
        weigh(t)
        move_clocks(t)
        flatten(t)
        run.stretch, run.cursor, run.hook = Stretch.MOVE.value, run.active - 1, NONE

    if run.stretch == Stretch.MOVE and move_roots(t, frames, scratch, poses):
        run.stretch = Stretch.LAND.value
        if moving:
            if body.windows_open:
                close_silent_windows(t)
            _move_body(t)
        if run.ground != GroundKind.NONE:
            probe_of(t, 0).x, probe_of(t, 0).z = body.x, body.z
            run.stop = 0 if sound(t, 1) else stop_number(run.stretch, 0, Hook.ASK.value)

    if run.stretch == Stretch.LAND and not run.stop:
        if run.ground != GroundKind.NONE:
            _land(t)
        if plan.staged:
            run.sine, run.cosine = sine_and_cosine(body.heading)
        run.stretch, run.cursor, run.free = Stretch.POSE.value, run.active - 1, SPARE_POSES * plan.pose_size

    if run.stretch == Stretch.POSE and (not posing or finish(t, frames, scratch, poses)):
        run.stretch = Stretch.OVER.value
        if moving and plan.restless_count:
            clear_triggers(t)
        body.time += run.dt


@inline
def _land(t: Tick) -> None:
    """The character rises and falls with the ground, keeping whatever height its clips have given it."""
    body, height = body_of(t), probe_of(t, 0).height
    if not body.anchored:
        body.y += height - body.floor
    body.floor = height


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
