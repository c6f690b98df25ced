"""The last stretch of a tick: finishing poses, from the leaves up."""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.blending import blend, copy_pose
from graph_core.runtime.kernels.inertia import Smoothing, smooth_pose
from graph_core.runtime.kernels.jit import inline, spliced
from graph_core.runtime.kernels.layers import lay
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
from graph_core.runtime.kernels.stages import call_hooks
from graph_core.runtime.records import NONE, SPARE_POSES, Hook, Op, OpKind, Stage, Visit

_TOP, _REFERENCE, _SPARE = range(SPARE_POSES)


@spliced
def finish(t: Tick, frames: Floats, scratch: Floats, poses: Floats) -> bool:
    """Leave the pose at the start of `poses`. False if the row has to wait for Python."""
    run = run_of(t)
    for number in range(run.cursor, -1, -1):
        index = active_of(t, number).op
        op, visit = op_of(t, index), visit_of(t, index)
        if op.kind < OpKind.OUTPUT:
            continue
        target = poses if op.kind == OpKind.OUTPUT else scratch
        if run.hook == NONE:
            _take_input(t, op, visit, frames, scratch, target)
        if op.kind == OpKind.LAYER:
            if visit.flow_count > 1:
                _lay_pose(t, op, visit, frames, scratch)
        elif op.kind == OpKind.STAGE:
            if visit.amount > 0 and not _run_stage(t, index, stage_at(t, op.data), visit, frames, scratch):
                run.cursor = number
                return False
        elif visit.smoothing != Smoothing.NOTHING:
            smooth_pose(t, inertia_at(t, op.data), visit, target)
    return True


@inline
def _take_input(t: Tick, op: Op, visit: Visit, frames: Floats, scratch: Floats, target: Floats) -> None:
    """Give the op the pose of its first input to change. One that nothing else reads needn't be copied."""
    run, first = run_of(t), flow_of(t, visit.flows)
    if op.kind == OpKind.OUTPUT:
        visit.pose = plan_of(t).output
    else:
        if first.term_count == 1 and term_of(t, first.terms).finished:
            source = visit_of(t, term_of(t, first.terms).op)
            if source.readers == 1:
                visit.pose = source.pose
                return
        visit.pose = run.free
        run.free += plan_of(t).pose_size
    blend(t, first, frames, scratch, target, visit.pose)


@spliced
def _run_stage(t: Tick, index: int, stage: Stage, visit: Visit, frames: Floats, scratch: Floats) -> bool:
    run, layer, size = run_of(t), layer_at(t, stage.layer), plan_of(t).pose_size
    partly, pose = stage.blended and visit.amount * layer.least < 1, visit.pose
    if run.hook == NONE:
        run.hook = Hook.MOVE.value
        if partly:
            copy_pose(t, scratch, pose, scratch, _REFERENCE * size)
    if not call_hooks(t, scratch, index, stage, Hook.POSE.value):
        return False
    run.hook = NONE
    if partly:
        lay(t, layer, visit.amount, frames, scratch, _REFERENCE * size, pose, pose, _SPARE * size)
        copy_pose(t, scratch, _REFERENCE * size, scratch, pose)
    return True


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
