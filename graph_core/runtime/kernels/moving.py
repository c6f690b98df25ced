"""Root motion, from the leaves up. It is settled before any pose is, so that stages know where the character is."""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.clocks import Move
from graph_core.runtime.kernels.inertia import Smoothing, smooth_motion, stand_by
from graph_core.runtime.kernels.jit import inline, spliced
from graph_core.runtime.kernels.machines import time_machine
from graph_core.runtime.kernels.memory import (
    Tick,
    active_of,
    flow_of,
    inertia_at,
    layer_at,
    op_of,
    plan_of,
    run_of,
    stage_at,
    term_of,
    visit_of,
)
from graph_core.runtime.kernels.stages import call_hooks, wake
from graph_core.runtime.records import NONE, Flow, Hook, Op, OpKind, Visit


@spliced
def move_roots(t: Tick, frames: Floats, scratch: Floats, poses: Floats) -> bool:
    """Leave the root motion in the output's visit. False if the row has to wait for Python."""
    plan, run = plan_of(t), run_of(t)
    for number in range(run.cursor, -1, -1):
        index = active_of(t, number).op
        op, visit = op_of(t, index), visit_of(t, index)
        if plan.reports and op.kind != OpKind.CLIP and run.hook == NONE:
            _report_up(t, op, visit)
        if op.kind < OpKind.OUTPUT:
            continue
        first = flow_of(t, visit.flows)
        if run.hook == NONE:
            visit.x, visit.y, visit.z, visit.turn = _root_motion(t, first)
        if op.kind == OpKind.LAYER:
            layer = layer_at(t, op.data)
            if visit.flow_count > 1 and not layer.additive:
                _lay_root_motion(t, visit, flow_of(t, visit.flows + 1), visit.amount * layer.root_weight)
        elif op.kind == OpKind.STAGE:
            stage = stage_at(t, op.data)
            if run.hook == NONE:
                wake(t, stage, visit)
            if stage.moves and visit.amount > 0 and run.dt > 0:
                if not call_hooks(t, scratch, index, stage, Hook.MOVE.value):
                    run.cursor = number
                    return False
                run.hook = NONE
                if stage.blended:
                    _lay_root_motion(t, visit, first, 1 - visit.amount * layer_at(t, stage.layer).root_weight)
        elif op.kind == OpKind.INERTIA or (op.data != NONE and stand_by(t, inertia_at(t, op.data), visit, poses)):
            smooth_motion(t, inertia_at(t, op.data), visit, frames)
        else:
            visit.smoothing = Smoothing.NOTHING.value
    return True


@inline
def _report_up(t: Tick, op: Op, visit: Visit) -> None:
    """Pass on the inputs' requests for inertialization, and the leading clip of the heaviest."""
    visit.lead, most = NONE, -1.0
    for place in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, place)
        child = visit_of(t, flow.child)
        if child.live:
            visit.alert |= child.alert
            if child.request > 0:
                _take_request(t, op, visit, flow, child)
            if flow.influence > most and child.lead != NONE:
                visit.lead, most = child.lead, flow.influence
    if op.kind == OpKind.MACHINE:
        time_machine(t, op, visit)


@inline
def _take_request(t: Tick, op: Op, visit: Visit, flow: Flow, child: Visit) -> None:
    """What jumps in a layer's top can show only within its mask. Two different masks count as none."""
    whole, mask = plan_of(t).whole, child.mask
    if mask == whole and op.kind == OpKind.LAYER and flow.edge != op.edges:
        mask = layer_at(t, op.data).mask
    visit.mask = mask if visit.request == 0 or mask == visit.mask else whole
    visit.request = max(visit.request, child.request)


@inline
def _root_motion(t: Tick, flow: Flow) -> Move:
    x = y = z = turn = 0.0
    for place in range(flow.terms, flow.terms + flow.term_count):
        term = term_of(t, place)
        source = visit_of(t, term.op)
        x, y, z = x + term.weight * source.x, y + term.weight * source.y, z + term.weight * source.z
        turn += term.weight * source.turn
    return x, y, z, turn


@inline
def _lay_root_motion(t: Tick, visit: Visit, flow: Flow, weight: float) -> None:
    x, y, z, turn = _root_motion(t, flow)
    visit.x += (x - visit.x) * weight
    visit.y += (y - visit.y) * weight
    visit.z += (z - visit.z) * weight
    visit.turn += (turn - visit.turn) * weight
