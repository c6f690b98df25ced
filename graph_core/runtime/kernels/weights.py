"""The first phase of a tick: weights multiply down the tree, and only what carries weight is visited."""

from graph_core.runtime.kernels.flows import add_flow, dequeue, enqueue
from graph_core.runtime.kernels.jit import inline, part, spliced
from graph_core.runtime.kernels.machines import weigh_machine
from graph_core.runtime.kernels.memory import (
    Tick,
    active_of,
    clamp,
    edge_at,
    flow_of,
    inertia_at,
    layer_at,
    op_of,
    plan_of,
    playing_of,
    read,
    retime_at,
    run_of,
    visit_of,
)
from graph_core.runtime.kernels.restart import Reach, restart
from graph_core.runtime.kernels.spaces import weigh_line, weigh_space
from graph_core.runtime.kernels.values import evaluate
from graph_core.runtime.records import CUT, FAINTEST, FASTEST, NONE, Flow, Op, OpKind, Visit

BASE, TOP, REFERENCE = range(3)  # a layer's edges


@part
def weigh(t: Tick) -> None:
    """List the ops that play, consumers first, with the flows out of each."""
    run = run_of(t)
    run.serial += 1
    run.active = run.clips = run.flows = run.pending = 0
    output = _reach(t, 0)
    output.gain, output.dt, output.group, output.keep, output.heard = 1.0, run.dt, NONE, 1, 1
    evaluate(t, 0, plan_of(t).prologue)
    while run.pending:
        index = dequeue(t)
        op, visit = op_of(t, index), visit_of(t, index)
        if (visit.gain < FAINTEST - 1e-12 and not visit.keep) or op.kind == OpKind.NOTHING:
            continue
        visit.live, visit.flows = 1, run.flows
        active_of(t, run.active).op = index
        run.active += 1
        if op.code_count:
            evaluate(t, op.code, op.code_count)
        if op.kind == OpKind.CLIP:
            playing_of(t, run.clips).op = index
            run.clips += 1
        elif op.kind == OpKind.STAGE:
            flow = add_flow(t, op, visit, 0, 1.0)
            flow.keep = 1
            _feed(t, visit, flow)
        else:
            _share_out(t, op, visit)
            _pass_down(t, visit)


@spliced
def _share_out(t: Tick, op: Op, visit: Visit) -> None:
    if op.kind == OpKind.MIX:
        for number in range(op.edge_count):
            weight = read(t, edge_at(t, op.edges, number).weight)
            if weight > 0:
                add_flow(t, op, visit, number, weight)
    elif op.kind == OpKind.LINE:
        weigh_line(t, op, visit)
    elif op.kind == OpKind.LAYER:
        _weigh_layer(t, op, visit)
    elif op.kind == OpKind.SPACE:
        weigh_space(t, op, visit)
    elif op.kind == OpKind.MACHINE:
        weigh_machine(t, op, visit)
    else:
        flow = add_flow(t, op, visit, 0, 1.0)
        flow.keep = op.kind != OpKind.RETIME
        if op.kind == OpKind.RETIME:
            retime, limit = retime_at(t, op.data), FASTEST * run_of(t).dt
            flow.dt = clamp(visit.dt * read(t, retime.rate), -limit, limit)
            visit.alert = retime.fade > 0
            if limit > 0 and read(t, retime.seek) != 0:
                restart(t, flow.child, Reach.ALL.value, 0.0, 0.0, read(t, retime.time), 0.0)
                visit.request = max(retime.fade, CUT)
        elif op.kind == OpKind.INERTIA and read(t, inertia_at(t, op.data).jump) != 0:
            visit.request = inertia_at(t, op.data).duration


@inline
def _weigh_layer(t: Tick, op: Op, visit: Visit) -> None:
    layer = layer_at(t, op.data)
    amount = read(t, layer.weight)
    top = amount * layer.most
    base = 1.0 if layer.additive else 1 - amount * layer.least
    if visit.gain * top < FAINTEST - 1e-12 and not (visit.keep and top >= base):
        amount, top, base = 0.0, 0.0, 1.0
    elif visit.gain * base < FAINTEST - 1e-12 and not layer.additive and top > base:
        amount, top, base = 1.0, 1.0, 0.0
    visit.amount = amount
    if base > 0:
        flow = add_flow(t, op, visit, BASE, 1.0 if layer.additive else 1 - amount)
        flow.influence, flow.keep = base, 1
    if top > 0:
        flow = add_flow(t, op, visit, TOP, amount)
        flow.influence, flow.keep = top, 1
        if op.edge_count > REFERENCE:
            flow = add_flow(t, op, visit, REFERENCE, 0.0)
            flow.influence, flow.keep, flow.heard = top, 1, 0


@inline
def _pass_down(t: Tick, visit: Visit) -> None:
    """The heaviest input of an op that must play must play too, so that no blend is left empty."""
    most = 0.0
    for index in range(visit.flows, visit.flows + visit.flow_count):
        most = max(most, flow_of(t, index).influence)
    # Last first, as the queue is then already in order.
    for index in range(visit.flows + visit.flow_count - 1, visit.flows - 1, -1):
        flow = flow_of(t, index)
        child = _feed(t, visit, flow)
        if visit.keep and flow.influence == most:
            child.keep, most = 1, -1.0


@inline
def _feed(t: Tick, visit: Visit, flow: Flow) -> Visit:
    child, gain = _reach(t, flow.child), visit.gain * flow.influence
    child.gain += gain
    child.heard |= flow.heard
    child.keep |= flow.keep
    if gain > child.heaviest:
        child.heaviest, child.dt, child.group = gain, flow.dt, flow.group
    return child


@inline
def _reach(t: Tick, index: int) -> Visit:
    visit, serial = visit_of(t, index), run_of(t).serial
    if visit.serial != serial:
        visit.serial, visit.live, visit.keep, visit.heard, visit.flow_count = serial, 0, 0, 0, 0
        visit.gain, visit.heaviest, visit.local, visit.share, visit.request = 0.0, -1.0, -1.0, 0.0, 0.0
        visit.mask, visit.alert, visit.readers = plan_of(t).whole, 0, 0
        enqueue(t, index)
    return visit
