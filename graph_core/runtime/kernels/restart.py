"""Putting a sub-tree back to its start, or to a chosen place in its clips."""

import enum

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clamp,
    clip_at,
    clock_at,
    edge_at,
    group_state_at,
    integer_at,
    machine_at,
    machine_state_at,
    mark_at,
    member_at,
    op_of,
    plan_of,
    run_of,
    visit_of,
)
from graph_core.runtime.records import NONE, Clip, OpKind


class Reach(enum.IntEnum):
    """What a restart touches. A sub-tree may share nodes with what is still playing."""

    NOTHING = 0
    SILENT = 1  # only what didn't play on the last tick
    ONE_OFFS = 2  # that, and clips that don't loop
    ALL = 3


@part
def restart(t: Tick, root: int, reach: int, phase: float, progress: float, seconds: float, late: float) -> int:
    """Put loops at `phase` and other clips at `progress`, each `seconds` further on, to start `late` into this tick.

    Returns the first of the clips that it moved, which are linked by `next_member`.
    """
    run = run_of(t)
    run.search += 1
    visit_of(t, root).next_found = NONE
    index, moved = root, NONE
    while index != NONE:
        op, found = op_of(t, index), visit_of(t, index).next_found
        for number in range(op.edge_count):
            child = edge_at(t, op.edges, number).child
            visit = visit_of(t, child)
            if visit.search != run.search:
                visit.search, visit.next_found, found = run.search, found, child
        if op.kind == OpKind.MACHINE:
            state = machine_state_at(t, machine_at(t, op.data).state)
            redraws = reach == Reach.ONE_OFFS and machine_at(t, op.data).draws_start
            if reach == Reach.ALL or redraws or (reach != Reach.NOTHING and state.stamp < run.last):
                state.started = 0
        elif op.kind == OpKind.CLIP:
            clip = clip_at(t, op.data)
            clock = clock_at(t, clip.clock)
            if clock.stamp < run.last or reach == Reach.ALL or (reach == Reach.ONE_OFFS and not clip.loop):
                clock.late, clock.entered = late, body_of(t).tick
                if reach != Reach.NOTHING:
                    _rewind(t, clip, (phase if clip.loop else progress) * clip.duration + seconds, reach)
                    visit_of(t, index).next_member, moved = moved, index
        index = found
    return moved


@part
def match(t: Tick, moved: int, marks: int, count: int, lead: int, early: float) -> None:
    """Put each of the clips that a restart moved `early` seconds before its mark for the clip `lead`."""
    while moved != NONE:
        for index in range(count):
            mark = mark_at(t, marks, index)
            if mark.lead == lead and mark.op == moved:
                _rewind(t, clip_at(t, op_of(t, moved).data), mark.time - early, Reach.SILENT.value)
        moved = visit_of(t, moved).next_member


@inline
def _rewind(t: Tick, clip: Clip, time: float, reach: int) -> None:
    clock = clock_at(t, clip.clock)
    looping = clip.loop and clip.duration > 0
    clock.time = time % clip.duration if looping else clamp(time, 0.0, clip.duration)
    clock.placed, clock.started, clock.ended = time != 0, 0, 0
    for index in range(clip.member_count):
        group = member_at(t, clip.members, index).group
        state = group_state_at(t, integer_at(t, plan_of(t).groups, group).value)
        if reach == Reach.ALL or state.led < run_of(t).last:
            state.placed, state.started = 0, 0
