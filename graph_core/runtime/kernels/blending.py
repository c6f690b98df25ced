"""The flat blend: sampling and summing in one pass, eight joints at a time."""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.lanes import Lanes, if_less, load, splat, sqrt, store
from graph_core.runtime.kernels.memory import Tick, plan_of, term_of, visit_of
from graph_core.runtime.kernels.rotations import dot, load_rotations, normalised, plus, scaled, store_rotations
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

    zero, curves = splat(0.0), plan.blocks * BLOCK
    for block in range(0, curves, BLOCK):
        translations, scales, rotations = (zero, zero, zero), (zero, zero, zero), (zero, zero, zero, zero)
        for index in range(first, end):
            term = term_of(t, index)
            weight = splat(term.weight)
            if term.finished:
                at = visit_of(t, term.op).pose + block
                translation, scale = load_vectors(scratch, at + TRANSLATIONS), load_vectors(scratch, at + SCALES)
                rotation, pull = load_rotations(scratch, at), weight
            else:
                a, b = term.before + block, term.after + block
                moving = turning = scaling = splat(term.fraction)
                if term.smooth != NONE:
                    moving = moving * load(frames, term.smooth + block + TRANSLATIONS)
                    turning = turning * load(frames, term.smooth + block + ROTATIONS)
                    scaling = scaling * load(frames, term.smooth + block + SCALES)
                translation = mix_vectors(
                    load_vectors(frames, a + TRANSLATIONS), load_vectors(frames, b + TRANSLATIONS), moving
                )
                scale = mix_vectors(load_vectors(frames, a + SCALES), load_vectors(frames, b + SCALES), scaling)
                # Neighbouring frames were given the same sign when they were packed.
                rotation = plus(
                    scaled(load_rotations(frames, a), splat(1.0) - turning), load_rotations(frames, b), turning
                )
                pull = weight / sqrt(dot(rotation, rotation))
            translations, scales = add_vectors(translations, translation, weight), add_vectors(scales, scale, weight)
            rotations = plus(rotations, rotation, if_less(dot(rotations, rotation), zero, zero - pull, pull))
        store_vectors(target, out + block + TRANSLATIONS, translations)
        store_vectors(target, out + block + SCALES, scales)
        store_rotations(target, out + block, normalised(rotations))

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
