"""Moving the clocks of the clips that play, which gives their root motion and their events."""

import math

from graph_core.runtime.kernels.angles import sine_and_cosine
from graph_core.runtime.kernels.events import fire_cues, send
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clamp,
    clip_at,
    clock_at,
    op_of,
    place_at,
    playing_of,
    read,
    run_of,
    visit_of,
)
from graph_core.runtime.kernels.sync import follow_group, join_group
from graph_core.runtime.records import FASTEST, INSTANT, NONE, Clip, Clock, Visit

Move = tuple[float, float, float, float]  # x, y, z in metres, and a turn in radians


@part
def move_clocks(t: Tick) -> None:
    run = run_of(t)
    limit, tick = FASTEST * run.dt, body_of(t).tick
    for number in range(run.clips):
        index = playing_of(t, number).op
        op, visit = op_of(t, index), visit_of(t, index)
        clip = clip_at(t, op.data)
        visit.speed = read(t, clip.speed)
        visit.advance = clamp(visit.speed * visit.dt, -limit, limit)
        clock = clock_at(t, clip.clock)
        if clock.entered == tick:
            visit.advance *= 1 - clock.late
        join_group(t, index, op, clip, visit)
    # A group reads what each of its clips asked for as the first of them moves, before any `advance` is overwritten.
    for number in range(run.clips):
        index = playing_of(t, number).op
        _move_clock(t, index, clip_at(t, op_of(t, index).data), visit_of(t, index))


@part
def turned(x: float, z: float, heading: float) -> tuple[float, float]:
    if heading == 0:
        return x, z
    sine, cosine = sine_and_cosine(heading)
    return x * cosine + z * sine, z * cosine - x * sine


@inline
def _move_clock(t: Tick, index: int, clip: Clip, visit: Visit) -> None:
    run, clock = run_of(t), clock_at(t, clip.clock)
    fresh, leads = not clock.started, True
    if visit.member != NONE:
        start, advance, fresh, leads = follow_group(t, index, clip, visit)
    elif clip.wired:
        start, advance = _follow_phase(t, clip, clock)
    else:
        if not clock.placed and not clip.loop:
            backwards = visit.advance < 0 if visit.advance != 0 else visit.speed < 0
            clock.time = clip.duration if backwards else 0.0
        start, advance = clock.time, visit.advance

    asked, loops = advance, 0
    if clip.loop and clip.duration > 0:
        time = start + advance
        if not 0 <= time < clip.duration - INSTANT:
            loops = math.floor((time + INSTANT) / clip.duration)
            time -= loops * clip.duration
    else:
        start = clamp(start, 0.0, clip.duration)
        time = clamp(start + advance, 0.0, clip.duration)
        advance = time - start
    visit.time, visit.advance, visit.lead = time, advance, index
    visit.x, visit.y, visit.z, visit.turn = _travel(t, clip, start, time, loops)

    if run.dt > 0 or not clip.wired or clock.stamp < run.last:
        clock.time = time
    clock.stamp = body_of(t).tick
    if run.dt > 0:
        clock.started, clock.placed = 1, clock.placed or asked != 0
        run.late = clock.late if clock.entered == clock.stamp else 0.0
        if clip.cue_count:
            # What was asked for, not what was left to play, so that the events' times come out right.
            fire_cues(t, clip, start, asked, fresh, leads and visit.heard != 0)
        if not clip.loop and asked != 0:
            ended = (clip.duration - time if asked > 0 else time) <= INSTANT
            if ended and not clock.ended and visit.heard:
                send(t, clip.finished, advance / asked)
            clock.ended = ended
        run.late = 0.0


@part
def _follow_phase(t: Tick, clip: Clip, clock: Clock) -> tuple[float, float]:
    """The time before this tick, and the advance, of a clip whose phase is wired."""
    run, phase = run_of(t), read(t, clip.phase)
    time = (phase % 1.0 if clip.loop else clamp(phase, 0.0, 1.0)) * clip.duration
    if run.dt == 0 or clip.duration == 0:
        return time, 0.0
    if clip.stepping:
        advance = clamp(read(t, clip.phase_step) * clip.duration, -FASTEST * run.dt, FASTEST * run.dt)
    elif clock.stamp < run.last:
        advance = 0.0
    elif clip.loop:
        advance = (time - clock.time + clip.duration / 2) % clip.duration - clip.duration / 2
    else:
        advance = time - clock.time
    if clip.loop:
        return (time - advance) % clip.duration, advance
    start = clamp(time - advance, 0.0, clip.duration)
    return start, time - start


@inline
def _travel(t: Tick, clip: Clip, start: float, end: float, loops: int) -> Move:
    """The root's move from `start`, through whole `loops`, to `end`, in its own frame at `start`."""
    if clip.path == NONE:
        return 0.0, 0.0, 0.0, 0.0
    x, y, z, heading = _place(t, clip, end)
    lap = place_at(t, clip.path, clip.frame_count - 1)
    for _ in range(loops):
        x, z = turned(x, z, lap.heading)
        x, y, z, heading = x + lap.x, y + lap.y, z + lap.z, heading + lap.heading
    for _ in range(-loops):
        x, z = turned(x - lap.x, z - lap.z, -lap.heading)
        y, heading = y - lap.y, heading - lap.heading
    from_x, from_y, from_z, from_heading = _place(t, clip, start)
    x, z = turned(x - from_x, z - from_z, -from_heading)
    return x, y - from_y, z, heading - from_heading


@inline
def _place(t: Tick, clip: Clip, time: float) -> Move:
    position = time * ((clip.frame_count - 1) / clip.duration)
    frame = min(max(int(position), 0), clip.frame_count - 2)
    a, b, s = place_at(t, clip.path, frame), place_at(t, clip.path, frame + 1), position - frame
    return a.x + (b.x - a.x) * s, a.y + (b.y - a.y) * s, a.z + (b.z - a.z) * s, a.heading + (b.heading - a.heading) * s
