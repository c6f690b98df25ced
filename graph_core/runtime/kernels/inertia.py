"""Inertialization: hiding a jump in a pose under an offset that starts with the old motion's speed and dies away.

On the tick of the jump the old motion is carried on, which gives the offset. The next tick gives its velocity.
It then falls to nothing along a cubic, so that position and velocity are both continuous.
"""

import enum

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.blending import copy_pose
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.lanes import load, splat, store
from graph_core.runtime.kernels.memory import Tick, body_of, inertia_state_at, plan_of, run_of
from graph_core.runtime.kernels.offsets import apply_offset, differentiate, measure, project
from graph_core.runtime.records import CUT, LANES, Inertia, InertiaState, Visit

_OFFSET, _VELOCITY, _MASK = 2, 3, 4  # its remembered poses, after the last two that it gave
_FURTHEST = 8.0  # times the last interval; a very short tick says too little about the motion to go further
_BRAKE = 0.8  # on the velocity carried from one jump straight into another, or a chattering input would coast away


class Smoothing(enum.IntEnum):
    NOTHING = 0
    SHOW = 1  # the offset
    REMEMBER = 2  # that, and keep the result
    OFFSET = 3  # those, once the offset has been measured
    VELOCITY = 4  # or its velocity


@inline
def stand_by(t: Tick, inertia: Inertia, visit: Visit, pose: Floats) -> bool:
    """Whether the output has to be remembered or smoothed on this tick. Call it before the new pose is written.

    Copying poses costs as much as blending them, so it is done only while something below may ask for smoothing.
    """
    run, state = run_of(t), inertia_state_at(t, inertia.state)
    if visit.alert or visit.request > 0 or state.duration > 0:
        if state.history == 0 and state.stamp >= run.last and run.dt > 0:
            state.history = 1
            copy_pose(
                t, pose, plan_of(t).output, t.row.view(np.float32), inertia.memory + state.newest * plan_of(t).pose_size
            )
        return True
    state.stamp, state.history = body_of(t).tick, 0
    return False


@part
def smooth_motion(t: Tick, inertia: Inertia, visit: Visit, frames: Floats) -> None:
    """Take over the request of `visit`, smooth its root motion, and note what `smooth_pose` has to do."""
    run, state, size = run_of(t), inertia_state_at(t, inertia.state), plan_of(t).pose_size
    dt, request, memory = run.dt, visit.request, t.row.view(np.float32)
    visit.request, visit.alert = 0.0, 0
    if state.stamp < run.last or 0 < request <= CUT:
        state.history, state.duration, state.just_asked = 0, 0.0, 0
    state.stamp = body_of(t).tick
    visit.smoothing = Smoothing.REMEMBER.value if dt > 0 or state.history == 0 else Smoothing.SHOW.value

    if dt > 0:
        visit.ahead = min(dt / state.interval, _FURTHEST) if state.history > 1 else 0.0
        if request > 0 and state.history > 0:
            mask = inertia.memory + _MASK * size
            _take_mask(t, state, visit, frames, memory, mask)
            _coast(t, state, memory, inertia.memory + _OFFSET * size, inertia.memory + _VELOCITY * size, dt)
            visit.smoothing = Smoothing.OFFSET.value
            visit.ahead *= _BRAKE if state.just_asked else 1
            _note_root_offset(state, visit, dt, memory[mask] > 0)
            state.duration = max(request, state.duration - state.elapsed)
            state.elapsed, state.just_asked = dt if state.just_asked else 0.0, 1
        else:
            if state.just_asked:
                visit.smoothing, visit.kept = Smoothing.VELOCITY.value, _decay(state, state.elapsed)[0]
                state.elapsed, state.just_asked = 0.0, 0
            state.elapsed += dt
            if state.elapsed >= state.duration:
                state.duration = 0.0

    if state.duration > 0:
        kept = _decay(state, state.elapsed)[0]
        visit.x += state.offset_x * kept * dt
        visit.y += state.offset_y * kept * dt
        visit.z += state.offset_z * kept * dt
        visit.turn += state.offset_turn * kept * dt
    if dt > 0:
        state.newest, state.history, state.interval = 1 - state.newest, min(state.history + 1, 2), dt
        state.velocity_x, state.velocity_y, state.velocity_z = visit.x / dt, visit.y / dt, visit.z / dt
        state.velocity_turn = visit.turn / dt
    state.history = max(state.history, 1)


@part
def smooth_pose(t: Tick, inertia: Inertia, visit: Visit, poses: Floats) -> None:
    """Smooth the finished pose of `visit` in place. It is remembered in place of the older of the last two."""
    state, size, memory = inertia_state_at(t, inertia.state), plan_of(t).pose_size, t.row.view(np.float32)
    last, older = inertia.memory + (1 - state.newest) * size, inertia.memory + state.newest * size
    offset, velocity = inertia.memory + _OFFSET * size, inertia.memory + _VELOCITY * size
    if visit.smoothing >= Smoothing.OFFSET:
        out = offset if visit.smoothing == Smoothing.OFFSET else velocity
        measure(t, poses, visit.pose, memory, last, older, visit.ahead, inertia.memory + _MASK * size, out)
    if visit.smoothing == Smoothing.VELOCITY:
        differentiate(t, memory, offset, velocity, visit.kept, run_of(t).dt)
    if state.duration > 0:
        kept, carried = _decay(state, state.elapsed)
        apply_offset(t, poses, visit.pose, memory, offset, kept, velocity, 0.0 if state.just_asked else carried)
    if visit.smoothing >= Smoothing.REMEMBER:
        copy_pose(t, poses, visit.pose, memory, older)


@inline
def _decay(state: InertiaState, elapsed: float) -> tuple[float, float]:
    """How much of the first offset is left, and how many seconds of its first velocity."""
    s = min(elapsed / state.duration, 1.0) if state.duration > 0 else 1.0
    return (1 + 2 * s) * (1 - s) * (1 - s), state.duration * s * (1 - s) * (1 - s)


@inline
def _take_mask(t: Tick, state: InertiaState, visit: Visit, frames: Floats, memory: Floats, mask: int) -> None:
    """Note which joints can have jumped. Carrying the others on in a straight line would only disturb them."""
    for at in range(0, plan_of(t).mask_size, LANES):
        before = load(memory, mask + at) if state.just_asked else splat(0.0)
        store(memory, mask + at, before + load(frames, visit.mask + at))


@inline
def _coast(t: Tick, state: InertiaState, memory: Floats, offset: int, velocity: int, dt: float) -> None:
    """Put the offsets of this tick and the next, as they would have been, where the new ones will be measured."""
    if not state.just_asked:
        project(t, memory, offset, velocity, _decay(state, state.elapsed + dt), _decay(state, state.elapsed + 2 * dt))


@inline
def _note_root_offset(state: InertiaState, visit: Visit, dt: float, jumped: bool) -> None:
    if jumped and state.history > 1:
        state.offset_x, state.offset_y = state.velocity_x - visit.x / dt, state.velocity_y - visit.y / dt
        state.offset_z, state.offset_turn = state.velocity_z - visit.z / dt, state.velocity_turn - visit.turn / dt
    else:
        kept = _decay(state, state.elapsed + dt)[0]
        state.offset_x, state.offset_y = state.offset_x * kept, state.offset_y * kept
        state.offset_z, state.offset_turn = state.offset_z * kept, state.offset_turn * kept
