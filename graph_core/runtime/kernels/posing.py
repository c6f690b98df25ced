"""The second phase of a tick: finishing poses and root motion, from the leaves up."""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.blending import blend, copy_pose
from graph_core.runtime.kernels.clocks import Move
from graph_core.runtime.kernels.inertia import inertialize, stand_by
from graph_core.runtime.kernels.jit import inline, part, spliced
from graph_core.runtime.kernels.layers import lay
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
    term_of,
    visit_of,
)
from graph_core.runtime.records import NONE, SPARE_POSES, Flow, Op, OpKind, Visit

_TOP, _REFERENCE, _SPARE = range(SPARE_POSES)


@part
def finish(t: Tick, frames: Floats, scratch: Floats, poses: Floats, posing: bool) -> None:
    """Leave the root motion in the output's visit and, if `posing`, the pose at the start of `poses`."""
    plan, run = plan_of(t), run_of(t)
    free = SPARE_POSES * plan.pose_size
    for number in range(run.active - 1, -1, -1):
        index = active_of(t, number).op
        op, visit = op_of(t, index), visit_of(t, index)
        if plan.remembers and op.kind != OpKind.CLIP:
            _report_up(t, op, visit)
        if op.kind < OpKind.OUTPUT:
            continue
        first = flow_of(t, visit.flows)
        visit.x, visit.y, visit.z, visit.turn = _root_motion(t, first)
        layered = visit.flow_count > 1
        if layered and not layer_at(t, op.data).additive:
            _lay_root_motion(t, visit, visit.amount * layer_at(t, op.data).root_weight)
        if not posing:
            continue
        if op.kind == OpKind.OUTPUT:
            smoothing = op.data != NONE and stand_by(t, inertia_at(t, op.data), visit, poses)
            visit.pose = plan.output
            blend(t, first, frames, scratch, poses, visit.pose)
            if smoothing:
                inertialize(t, inertia_at(t, op.data), visit, frames, poses)
        elif op.kind == OpKind.LAYER and not layered and first.term_count == 1 and term_of(t, first.terms).finished:
            visit.pose = visit_of(t, term_of(t, first.terms).op).pose
        else:
            visit.pose = free
            free += plan.pose_size
            blend(t, first, frames, scratch, scratch, visit.pose)
            if layered:
                _lay_pose(t, op, visit, frames, scratch)
            elif op.kind == OpKind.INERTIA:
                inertialize(t, inertia_at(t, op.data), visit, frames, scratch)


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
def _lay_root_motion(t: Tick, visit: Visit, weight: float) -> None:
    x, y, z, turn = _root_motion(t, flow_of(t, visit.flows + 1))
    visit.x += (x - visit.x) * weight
    visit.y += (y - visit.y) * weight
    visit.z += (z - visit.z) * weight
    visit.turn += (turn - visit.turn) * weight


@spliced
def _lay_pose(t: Tick, op: Op, visit: Visit, frames: Floats, scratch: Floats) -> None:
    plan, layer = plan_of(t), layer_at(t, op.data)
    top, reference, spare = _TOP * plan.pose_size, _REFERENCE * plan.pose_size, _SPARE * plan.pose_size
    blend(t, flow_of(t, visit.flows + 1), frames, scratch, scratch, top)
    if visit.flow_count > 2:
        blend(t, flow_of(t, visit.flows + 2), frames, scratch, scratch, reference)
    elif layer.additive:
        copy_pose(t, frames, plan.rest, scratch, reference)
    lay(t, layer, visit.amount, frames, scratch, visit.pose, top, reference, spare)
