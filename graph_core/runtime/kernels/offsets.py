"""The arithmetic of inertialization's offsets, which are laid out as poses are.

A rotation's offset is the quaternion that turns the pose, less the identity, so that no offset is all zeros.
"""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.blending import ROTATIONS, SCALES
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.lanes import Lanes, copysign, if_less, load, splat, store
from graph_core.runtime.kernels.memory import Tick, plan_of, run_of
from graph_core.runtime.kernels.rotations import (
    dot,
    identity,
    inverse,
    load_rotations,
    normalised,
    plus,
    product,
    scaled,
    store_rotations,
)
from graph_core.runtime.records import BLOCK, LANES

_SHORTEST = 1e-3  # seconds over which float32 poses still give a velocity
_FASTEST = 15.0  # metres or quaternion components a second. No limb is faster, so more than that was a jump


@part
def measure(
    t: Tick, poses: Floats, pose: int, memory: Floats, last: int, older: int, ahead: float, mask: int, out: int
) -> None:
    """For the joints in `mask`, the offset from `pose` to the old motion carried on `ahead` times its last step."""
    plan, onward, most = plan_of(t), splat(ahead), splat(_FASTEST * run_of(t).dt)
    zero, one, curves = splat(0.0), splat(1.0), plan.blocks * BLOCK
    for at in range(0, plan.pose_size, LANES):
        if not _is_rotation(t, at):
            weight = load(memory, mask + (at // BLOCK * LANES if at < curves else plan.blocks * LANES + at - curves))
            value = load(memory, last + at)
            gap = value + _within((value - load(memory, older + at)) * onward, most) - load(poses, pose + at)
            store(memory, out + at, if_less(zero, weight, gap, load(memory, out + at)))
    for block in range(0, curves, BLOCK):
        now, before = load_rotations(memory, last + block), load_rotations(memory, older + block)
        x, y, z, w = scaled(plus(now, before, copysign(one, zero - dot(now, before))), onward)
        carried = normalised(plus(now, (_within(x, most), _within(y, most), _within(z, most), _within(w, most)), one))
        turn = product(carried, inverse(load_rotations(poses, pose + block)))
        gaps = plus(scaled(turn, copysign(one, turn[3])), identity(), zero - one)
        chosen = if_less(zero, load(memory, mask + block // BLOCK * LANES), one, zero)
        store_rotations(
            memory, out + block, plus(scaled(gaps, chosen), load_rotations(memory, out + block), one - chosen)
        )


@part
def differentiate(t: Tick, memory: Floats, offset: int, later: int, kept: float, dt: float) -> None:
    """Scale `offset` to the part that was applied, and turn the `later` one into its velocity."""
    plan, one = plan_of(t), splat(1.0)
    for at in range(0, plan.pose_size, LANES):
        store(memory, offset + at, load(memory, offset + at) * splat(kept))
    for block in range(0, plan.blocks * BLOCK, BLOCK):
        first = normalised(plus(identity(), load_rotations(memory, offset + block), one))
        second = normalised(plus(identity(), load_rotations(memory, later + block), one))
        second = scaled(second, copysign(one, dot(first, second)))
        store_rotations(memory, offset + block, plus(first, identity(), splat(-1.0)))
        store_rotations(memory, later + block, plus(second, identity(), splat(-1.0)))
    for at in range(0, plan.pose_size, LANES):
        rate = (load(memory, later + at) - load(memory, offset + at)) * splat(1 / max(dt, _SHORTEST))
        store(memory, later + at, _within(rate, splat(_FASTEST)))


@inline
def project(
    t: Tick, memory: Floats, offset: int, velocity: int, soon: tuple[float, float], later: tuple[float, float]
) -> None:
    """Replace an offset and its velocity with what they come to at two times, each given as a share of both."""
    for at in range(0, plan_of(t).pose_size, LANES):
        first, rate = load(memory, offset + at), load(memory, velocity + at)
        store(memory, offset + at, first * splat(soon[0]) + rate * splat(soon[1]))
        store(memory, velocity + at, first * splat(later[0]) + rate * splat(later[1]))


@part
def apply_offset(
    t: Tick, poses: Floats, pose: int, memory: Floats, offset: int, kept: float, velocity: int, carried: float
) -> None:
    plan = plan_of(t)
    for at in range(0, plan.pose_size, LANES):
        if not _is_rotation(t, at):
            change = load(memory, offset + at) * splat(kept) + load(memory, velocity + at) * splat(carried)
            store(poses, pose + at, load(poses, pose + at) + change)
    for block in range(0, plan.blocks * BLOCK, BLOCK):
        turn = plus(identity(), load_rotations(memory, offset + block), splat(kept))
        turn = normalised(plus(turn, load_rotations(memory, velocity + block), splat(carried)))
        store_rotations(poses, pose + block, product(turn, load_rotations(poses, pose + block)))


@inline
def _within(value: Lanes, most: Lanes) -> Lanes:
    return if_less(copysign(value, most), most, value, copysign(most, value))


@inline
def _is_rotation(t: Tick, at: int) -> bool:
    return at < plan_of(t).blocks * BLOCK and ROTATIONS <= at % BLOCK < SCALES
