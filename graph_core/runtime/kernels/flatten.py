"""Reducing the tree to flat blends: one list of weighted terms for each pose that has to be finished."""

from graph_core.motion.clip import ON_FRAME
from graph_core.runtime.kernels.flows import dequeue, enqueue
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    active_of,
    body_of,
    clamp,
    clip_at,
    clock_at,
    flow_of,
    op_of,
    plan_of,
    run_of,
    term_of,
    visit_of,
)
from graph_core.runtime.records import Clip, Flow, OpKind, Term


@part
def flatten(t: Tick) -> None:
    """List the terms of each input of the ops that need finished poses, and note each clip's share."""
    run = run_of(t)
    run.terms = 0
    visit_of(t, 0).share = 1.0
    for number in range(run.active):
        index = active_of(t, number).op
        op, visit = op_of(t, index), visit_of(t, index)
        if op.kind >= OpKind.OUTPUT:
            for place in range(visit.flows, visit.flows + visit.flow_count):
                _list_terms(t, flow_of(t, place), visit.share)
        elif op.kind == OpKind.CLIP:
            clock = clock_at(t, clip_at(t, op.data).clock)
            clock.share, clock.posed = visit.share, body_of(t).posed


@inline
def _list_terms(t: Tick, flow: Flow, share: float) -> None:
    run = run_of(t)
    flow.terms = run.terms
    child = visit_of(t, flow.child)
    if child.live and op_of(t, flow.child).kind >= OpKind.OUTPUT:
        # The usual case in a row of stages or layers, and much quicker without the queue.
        term = term_of(t, run.terms)
        term.op, term.weight, term.finished = flow.child, 1.0, 1
        run.terms, flow.term_count = run.terms + 1, 1
        child.readers, child.share = child.readers + 1, child.share + share * flow.weight
        return
    total = 0.0
    _add(t, flow.child, 1.0)
    while run.pending:
        index = dequeue(t)
        op, visit = op_of(t, index), visit_of(t, index)
        weight, visit.local = visit.local, -1.0
        if OpKind.CLIP < op.kind < OpKind.OUTPUT:
            for place in range(visit.flows + visit.flow_count - 1, visit.flows - 1, -1):
                _add(t, flow_of(t, place).child, weight * flow_of(t, place).weight)
        else:
            term = term_of(t, run.terms)
            run.terms += 1
            term.op, term.weight, term.finished = index, weight, op.kind != OpKind.CLIP
            total += weight
            visit.readers += 1
            if op.kind == OpKind.CLIP:
                _find_frames(t, term, clip_at(t, op.data), visit.time)
    flow.term_count = run.terms - flow.terms
    for place in range(flow.terms, run.terms):
        term = term_of(t, place)
        term.weight /= total
        visit_of(t, term.op).share += share * flow.weight * term.weight


@inline
def _add(t: Tick, index: int, weight: float) -> None:
    visit = visit_of(t, index)
    if visit.live and weight > 0:
        if visit.local < 0:
            visit.local = 0.0
            enqueue(t, index)
        visit.local += weight


@inline
def _find_frames(t: Tick, term: Term, clip: Clip, time: float) -> None:
    last, size = clip.frame_count - 1, plan_of(t).pose_size
    position = clamp(time / clip.duration, 0.0, 1.0) * last if clip.duration > 0 else 0.0
    frame = int(position + ON_FRAME)
    term.before, term.after = clip.frames + frame * size, clip.frames + min(frame + 1, last) * size
    term.fraction, term.smooth, term.displaced = position - frame, clip.smooth, clip.displaced
