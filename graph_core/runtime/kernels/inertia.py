"""Inertialization: hiding a jump in a pose under an offset that starts with the old motion's speed and dies away.

On the tick of the jump the old motion is carried on, which gives the offset. The next tick gives its velocity.
It then falls to nothing along a cubic, so that position and velocity are both continuous.
"""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.blending import ROTATIONS, SCALES, copy_pose
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.lanes import copysign, load, splat, store
from graph_core.runtime.kernels.memory import Tick, body_of, inertia_state_at, plan_of, run_of
from graph_core.runtime.kernels.rotations import (
    dot,
    identity,
    inverse,
    load_rotations,
    mixed,
    normalised,
    plus,
    product,
    scaled,
    store_rotations,
)
from graph_core.runtime.records import BLOCK, LANES, Inertia, InertiaState, Visit

_OFFSET, _VELOCITY = 2, 3  # its remembered poses, after the last two that it gave
_FURTHEST = 8.0  # times the last interval; a very short tick says too little about the motion to go further
_SHORTEST = 1e-3  # seconds over which float32 poses still give a velocity
_BRAKE = 0.8  # on the velocity carried from one jump straight into another, or a chattering input would coast away


@part
def inertialize(t: Tick, inertia: Inertia, visit: Visit, scratch: Floats, memory: Floats) -> None:
    """Smooth the finished pose and root motion of `visit` in place, and take over its request."""
    run, state, size = run_of(t), inertia_state_at(t, inertia.state), plan_of(t).pose_size
    dt, request, visit.request = run.dt, visit.request, 0.0
    if state.stamp < run.last:
        state.history, state.duration, state.just_asked = 0, 0.0, 0
    state.stamp = body_of(t).tick
    last, older = inertia.memory + state.newest * size, inertia.memory + (1 - state.newest) * size
    offset, velocity = inertia.memory + _OFFSET * size, inertia.memory + _VELOCITY * size

    if dt > 0:
        ahead = min(dt / state.interval, _FURTHEST) if state.history > 1 else 0.0
        older = older if state.history > 1 else last
        if request > 0 and state.history > 0:
            state.duration, state.elapsed = max(request, state.duration - state.elapsed), 0.0
            _measure(t, scratch, visit.pose, memory, last, older, ahead * (_BRAKE if state.just_asked else 1), offset)
            state.elapsed = dt if state.just_asked else 0.0
            state.just_asked = 1
            _note_root_offset(state, visit, dt)
        else:
            if state.just_asked:
                _measure(t, scratch, visit.pose, memory, last, older, ahead, velocity)
                _differentiate(t, memory, offset, velocity, _decay(state)[0], dt)
                state.elapsed = 0.0
            state.just_asked = 0
            state.elapsed += dt
            if state.elapsed >= state.duration:
                state.duration = 0.0

    if state.duration > 0:
        kept, carried = _decay(state)
        _apply(
            t,
            scratch,
            visit.pose,
            memory,
            offset,
            kept,
            offset if state.just_asked else velocity,
            0.0 if state.just_asked else carried,
        )
        visit.x += state.offset_x * kept * dt
        visit.y += state.offset_y * kept * dt
        visit.z += state.offset_z * kept * dt
        visit.turn += state.offset_turn * kept * dt

    if dt > 0:
        state.newest, state.history, state.interval = 1 - state.newest, min(state.history + 1, 2), dt
        state.velocity_x, state.velocity_y, state.velocity_z = visit.x / dt, visit.y / dt, visit.z / dt
        state.velocity_turn = visit.turn / dt
        copy_pose(t, scratch, visit.pose, memory, inertia.memory + state.newest * size)
    elif state.history == 0:
        state.history = 1
        copy_pose(t, scratch, visit.pose, memory, last)


@inline
def _decay(state: InertiaState) -> tuple[float, float]:
    """How much of the first offset is left, and how many seconds of its first velocity."""
    s = min(state.elapsed / state.duration, 1.0)
    return (1 + 2 * s) * (1 - s) * (1 - s), state.duration * s * (1 - s) * (1 - s)


@inline
def _note_root_offset(state: InertiaState, visit: Visit, dt: float) -> None:
    known = state.history > 1
    state.offset_x, state.offset_y = (
        (state.velocity_x - visit.x / dt) * known,
        (state.velocity_y - visit.y / dt) * known,
    )
    state.offset_z = (state.velocity_z - visit.z / dt) * known
    state.offset_turn = (state.velocity_turn - visit.turn / dt) * known


@inline
def _is_rotation(t: Tick, at: int) -> bool:
    return at < plan_of(t).blocks * BLOCK and ROTATIONS <= at % BLOCK < SCALES


@part
def _measure(
    t: Tick, scratch: Floats, pose: int, memory: Floats, last: int, older: int, ahead: float, out: int
) -> None:
    """The offset from `pose` to the old motion carried on. A rotation's is its quaternion less the identity."""
    plan, onward = plan_of(t), splat(ahead)
    for at in range(0, plan.pose_size, LANES):
        value = load(memory, last + at)
        store(memory, out + at, value + (value - load(memory, older + at)) * onward - load(scratch, pose + at))
    for block in range(0, plan.blocks * BLOCK, BLOCK):
        carried = mixed(load_rotations(memory, last + block), load_rotations(memory, older + block), splat(-ahead))
        turn = product(carried, inverse(load_rotations(scratch, pose + block)))
        store_rotations(memory, out + block, plus(scaled(turn, copysign(splat(1.0), turn[3])), identity(), splat(-1.0)))


@inline
def _differentiate(t: Tick, memory: Floats, offset: int, later: int, kept: float, dt: float) -> None:
    """Scale `offset` to the part that was applied, and turn the `later` one into its velocity."""
    plan, one = plan_of(t), splat(1.0)
    for at in range(0, plan.pose_size, LANES):
        store(memory, offset + at, load(memory, offset + at) * splat(kept))
    for block in range(0, plan.blocks * BLOCK, BLOCK):
        first = normalised(plus(identity(), load_rotations(memory, offset + block), one))
        second = plus(identity(), load_rotations(memory, later + block), one)
        second = scaled(second, copysign(one, dot(first, second)))
        store_rotations(memory, offset + block, plus(first, identity(), splat(-1.0)))
        store_rotations(memory, later + block, plus(second, identity(), splat(-1.0)))
    for at in range(0, plan.pose_size, LANES):
        store(
            memory, later + at, (load(memory, later + at) - load(memory, offset + at)) * splat(1 / max(dt, _SHORTEST))
        )


@inline
def _apply(
    t: Tick, scratch: Floats, pose: int, memory: Floats, offset: int, kept: float, velocity: int, carried: float
) -> None:
    plan = plan_of(t)
    for at in range(0, plan.pose_size, LANES):
        if not _is_rotation(t, at):
            change = load(memory, offset + at) * splat(kept) + load(memory, velocity + at) * splat(carried)
            store(scratch, pose + at, load(scratch, pose + at) + change)
    for block in range(0, plan.blocks * BLOCK, BLOCK):
        turn = plus(identity(), load_rotations(memory, offset + block), splat(kept))
        turn = normalised(plus(turn, load_rotations(memory, velocity + block), splat(carried)))
        store_rotations(scratch, pose + block, product(turn, load_rotations(scratch, pose + block)))
