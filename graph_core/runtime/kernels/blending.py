"""The flat blend: sampling and summing in one pass, eight joints at a time."""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.lanes import Lanes, if_less, load, splat, sqrt, store
from graph_core.runtime.kernels.memory import Tick, plan_of, term_of, visit_of
from graph_core.runtime.kernels.rotations import (
    Quaternion,
    dot,
    load_rotations,
    normalised,
    plus,
    scaled,
    store_rotations,
)
from graph_core.runtime.records import BLOCK, LANES, NONE, ROTATION, SCALE, TRANSLATION, Flow

Vector = tuple[Lanes, Lanes, Lanes]

TRANSLATIONS, ROTATIONS, SCALES = TRANSLATION * LANES, ROTATION * LANES, SCALE * LANES


@part
def copy_pose(t: Tick, source: Floats, start: int, target: Floats, out: int) -> None:
    for at in range(0, plan_of(t).pose_size, LANES):
        store(target, out + at, load(source, start + at))


@inline
def load_vectors(poses: Floats, at: int) -> Vector:
    return load(poses, at), load(poses, at + LANES), load(poses, at + 2 * LANES)


@inline
def store_vectors(poses: Floats, at: int, vectors: Vector) -> None:
    store(poses, at, vectors[0])
    store(poses, at + LANES, vectors[1])
    store(poses, at + 2 * LANES, vectors[2])


@inline
def add_vectors(a: Vector, b: Vector, by: Lanes) -> Vector:
    """a + b * by"""
    return a[0] + b[0] * by, a[1] + b[1] * by, a[2] + b[2] * by


@inline
def mix_vectors(a: Vector, b: Vector, weight: Lanes) -> Vector:
    return a[0] + (b[0] - a[0]) * weight, a[1] + (b[1] - a[1]) * weight, a[2] + (b[2] - a[2]) * weight


@part
def blend(t: Tick, flow: Flow, frames: Floats, scratch: Floats, target: Floats, out: int) -> None:
    """Write the pose of one input to `target` at `out`."""
    plan, first, end = plan_of(t), flow.terms, flow.terms + flow.term_count
    if flow.term_count == 0:
        copy_pose(t, frames, plan.stance, target, out)
        return
    if flow.term_count == 1 and term_of(t, first).finished:
        copy_pose(t, scratch, visit_of(t, term_of(t, first).op).pose, target, out)
        return

    displaced = 0
    for index in range(first, end):
        displaced |= -1 if term_of(t, index).finished else term_of(t, index).displaced
    zero, rest, curves = splat(0.0), plan.rest, plan.blocks * BLOCK
    for number in range(plan.blocks):
        block = number * BLOCK
        store_rotations(target, out + block, _sum_rotations(t, first, end, frames, scratch, block))
        # Most joints only turn, and their translations and scales are most of a frame.
        if displaced >> (number & 63) & 1:
            translations = _sum_vectors(t, first, end, frames, scratch, block + TRANSLATIONS)
            scales = _sum_vectors(t, first, end, frames, scratch, block + SCALES)
        else:
            translations = load_vectors(frames, rest + block + TRANSLATIONS)
            scales = load_vectors(frames, rest + block + SCALES)
        store_vectors(target, out + block + TRANSLATIONS, translations)
        store_vectors(target, out + block + SCALES, scales)

    for at in range(curves, plan.pose_size, LANES):
        total = zero
        for index in range(first, end):
            term = term_of(t, index)
            if term.finished:
                value = load(scratch, visit_of(t, term.op).pose + at)
            else:
                value, fraction = load(frames, term.before + at), splat(term.fraction)
                if term.smooth != NONE:
                    fraction = fraction * load(frames, term.smooth + at)
                value = value + (load(frames, term.after + at) - value) * fraction
            total = total + value * splat(term.weight)
        store(target, out + at, total)


@inline
def _sum_rotations(t: Tick, first: int, end: int, frames: Floats, scratch: Floats, block: int) -> Quaternion:
    zero = splat(0.0)
    total = zero, zero, zero, zero
    for index in range(first, end):
        term = term_of(t, index)
        pull = splat(term.weight)
        if term.finished:
            rotation = load_rotations(scratch, visit_of(t, term.op).pose + block)
        else:
            fraction = splat(term.fraction)
            if term.smooth != NONE:
                fraction = fraction * load(frames, term.smooth + block + ROTATIONS)
            # Neighbouring frames were given the same sign when they were packed.
            before, after = load_rotations(frames, term.before + block), load_rotations(frames, term.after + block)
            rotation = plus(scaled(before, splat(1.0) - fraction), after, fraction)
            if end - first == 1:
                return normalised(rotation)
            pull = pull / sqrt(dot(rotation, rotation))
        total = plus(total, rotation, if_less(dot(total, rotation), zero, zero - pull, pull))
    return normalised(total)


@inline
def _sum_vectors(t: Tick, first: int, end: int, frames: Floats, scratch: Floats, at: int) -> Vector:
    total = splat(0.0), splat(0.0), splat(0.0)
    for index in range(first, end):
        term = term_of(t, index)
        if term.finished:
            vectors = load_vectors(scratch, visit_of(t, term.op).pose + at)
        else:
            fraction = splat(term.fraction)
            if term.smooth != NONE:
                fraction = fraction * load(frames, term.smooth + at)
            before, after = load_vectors(frames, term.before + at), load_vectors(frames, term.after + at)
            vectors = mix_vectors(before, after, fraction)
        total = add_vectors(total, vectors, splat(term.weight))
    return total
