"""Laying one finished pose over another. All poses here are offsets into the scratch poses."""

from graph_core.motion.arrays import Floats
from graph_core.runtime.kernels.blending import (
    SCALES,
    TRANSLATIONS,
    add_vectors,
    copy_pose,
    load_vectors,
    mix_vectors,
    store_vectors,
)
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.lanes import if_less, load, splat, store
from graph_core.runtime.kernels.memory import Tick, integer_at, plan_of
from graph_core.runtime.kernels.rotations import (
    identity,
    inverse,
    load_rotations,
    mixed,
    product,
    rotation_of,
    set_rotation,
    store_rotations,
)
from graph_core.runtime.records import BLOCK, LANES, Layer


@part
def lay(
    t: Tick, layer: Layer, amount: float, frames: Floats, poses: Floats, base: int, top: int, reference: int, spare: int
) -> None:
    """Change `base` in place. `top`, `reference` and `spare` may be spoiled."""
    plan, strength = plan_of(t), splat(amount)
    if layer.model_space:
        copy_pose(t, poses, base, poses, spare)
        _to_model_space(t, poses, base)
        _to_model_space(t, poses, top)
        if layer.additive:
            _to_model_space(t, poses, reference)

    for number in range(plan.blocks):
        weight, block = load(frames, layer.mask + number * LANES) * strength, number * BLOCK
        a, b = base + block, top + block
        under, over = load_rotations(poses, a), load_rotations(poses, b)
        translation, top_translation = load_vectors(poses, a + TRANSLATIONS), load_vectors(poses, b + TRANSLATIONS)
        if layer.additive:
            undo = inverse(load_rotations(poses, reference + block))
            if layer.model_space:
                rotation = product(mixed(identity(), product(over, undo), weight), under)
            else:
                rotation = product(under, mixed(identity(), product(undo, over), weight))
            change = add_vectors(top_translation, load_vectors(poses, reference + block + TRANSLATIONS), splat(-1.0))
            store_vectors(poses, a + TRANSLATIONS, add_vectors(translation, change, weight))
            for at in range(block + SCALES, block + BLOCK, LANES):
                unit, one = load(poses, reference + at), splat(1.0)
                ratio = if_less(unit * unit, splat(1e-12), one, load(poses, top + at) / unit)
                store(poses, base + at, load(poses, base + at) * (one + (ratio - one) * weight))
        else:
            rotation = mixed(under, over, weight)
            store_vectors(poses, a + TRANSLATIONS, mix_vectors(translation, top_translation, weight))
            scale = mix_vectors(load_vectors(poses, a + SCALES), load_vectors(poses, b + SCALES), weight)
            store_vectors(poses, a + SCALES, scale)
        store_rotations(poses, a, rotation)

    curves = plan.blocks * BLOCK
    for at in range(curves, plan.pose_size, LANES):
        weight = load(frames, layer.mask + plan.blocks * LANES + at - curves) * strength
        change = load(poses, top + at) - load(poses, (reference if layer.additive else base) + at)
        store(poses, base + at, load(poses, base + at) + change * weight)

    if layer.model_space:
        _to_local_space(t, frames, layer.mask, poses, base, spare, top)


@part
def _to_model_space(t: Tick, poses: Floats, pose: int) -> None:
    plan = plan_of(t)
    for joint in range(plan.joints):
        parent = integer_at(t, plan.parents, joint).value
        if parent >= 0:
            set_rotation(poses, pose, joint, product(rotation_of(poses, pose, parent), rotation_of(poses, pose, joint)))


@inline
def _to_local_space(t: Tick, frames: Floats, mask: int, poses: Floats, pose: int, original: int, model: int) -> None:
    """A joint outside the mask keeps its `original` local rotation, and so rides on its parent."""
    plan = plan_of(t)
    for joint in range(plan.joints):
        parent, turned = integer_at(t, plan.parents, joint).value, rotation_of(poses, pose, joint)
        if parent >= 0:
            above = rotation_of(poses, model, parent)
            local = product(inverse(above), turned) if frames[mask + joint] > 0 else rotation_of(poses, original, joint)
            set_rotation(poses, pose, joint, local)
            turned = product(above, local)
        set_rotation(poses, model, joint, turned)
