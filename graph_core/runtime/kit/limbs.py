"""The two-bone solve, which arms and legs share."""

import math

from graph_core.runtime.kernels.jit import inline
from graph_core.runtime.kernels.memory import clamp
from graph_core.runtime.kernels.stages import Call
from graph_core.runtime.kit.joints import from_model_space, parent, rotation, scale, set_rotation, translation
from graph_core.runtime.kit.vectors import (
    IDENTITY,
    ORIGIN,
    TINY,
    Quaternion,
    Vector,
    across,
    any_across,
    cross,
    dot,
    inverse,
    length,
    minus,
    normalised,
    plus,
    product,
    rotate,
    stretched,
    times,
    unit,
)

_LEAST_AREA = TINY * TINY
_STRAIGHT = 0.1  # the sine of a bend under which the pose says less about its plane than the hinge does


@inline
def reach(
    s: Call,
    upper: int,
    middle: int,
    tip: int,
    hinge: Vector,
    target: Vector,
    pole: Vector,
    pointed: bool,
    softness: float,
) -> None:
    """Turn `upper` and `middle` to bring `tip` to `target`. Joints between them, such as twist bones, ride along.

    `target` is in model space, as is the `pole` that `middle` points at if it is `pointed`. `hinge` is the unit axis
    that `middle` bends about, in the frame of `upper`.
    Within the last `softness` of its length, the limb straightens ever more slowly and falls short.
    """
    above, root, turned = parent(s, upper), translation(s, upper), rotation(s, upper)
    aim = minus(from_model_space(s, above, target), root)
    # The bend is worked out in the upper bone's axes, in its parent's units.
    size = scale(s, upper)
    knee, carried = _within(s, upper, middle, ORIGIN)
    end = _within(s, upper, tip, ORIGIN)[0]
    knee, end = stretched(knee, size), stretched(end, size)
    shin = minus(end, knee)
    a, b = length(knee), length(shin)
    if a > TINY and b > TINY:
        along = times(knee, 1 / a)
        axis = _bend_axis(along, times(shin, 1 / b), hinge)
        span = _softened(length(aim), a + b, softness)
        cosine = clamp((span * span - a * a - b * b) / (2 * a * b), -1.0, 1.0)
        bent = times(plus(times(along, cosine), times(cross(axis, along), math.sqrt(1 - cosine * cosine))), b)
        bend = _mirrored(_turn_about(axis, shin, bent, b * b), size)
        own = rotation(s, middle)
        set_rotation(s, middle, product(product(own, inverse(carried)), product(bend, carried)))
        end = plus(knee, bent)
    else:
        axis = hinge
    end = rotate(turned, end)
    turned = product(_turn_about(rotate(turned, axis), end, aim, math.sqrt(dot(end, end) * dot(aim, aim))), turned)
    if pointed:
        line, turned = unit(aim, ORIGIN), normalised(turned)
        outward = cross(line, rotate(turned, axis))
        wanted = across(minus(from_model_space(s, above, pole), root), line)
        turned = product(_turn_about(line, outward, wanted, length(outward) * length(wanted)), turned)
    set_rotation(s, upper, turned)


@inline
def _within(s: Call, top: int, joint: int, point: Vector) -> tuple[Vector, Quaternion]:
    """A point of the joint's frame, and that frame's rotation, in the frame of its ancestor `top`."""
    turned = rotation(s, joint)
    point = plus(point, translation(s, joint))
    joint = parent(s, joint)
    while joint != top:
        own = rotation(s, joint)
        point = plus(translation(s, joint), rotate(own, stretched(point, scale(s, joint))))
        turned, joint = product(own, turned), parent(s, joint)
    return point, turned


@inline
def _bend_axis(upper: Vector, lower: Vector, hinge: Vector) -> Vector:
    """The pose's own, giving way to the hinge as the limb straightens, so that it doesn't flip there."""
    posed, hinge = cross(upper, lower), unit(across(hinge, upper), any_across(upper))
    sine = length(posed)
    if sine >= 2 * _STRAIGHT and dot(posed, hinge) >= 0:
        return times(posed, 1 / sine)
    trust = clamp(sine / _STRAIGHT - 1, 0.0, 1.0)
    return unit(plus(times(unit(posed, hinge), trust), times(hinge, 1 - trust)), hinge)


@inline
def _mirrored(q: Quaternion, size: Vector) -> Quaternion:
    """The same turn as seen through a scale, which may be negative."""
    x, y, z = size
    return q[0] * math.copysign(1, y * z), q[1] * math.copysign(1, x * z), q[2] * math.copysign(1, x * y), q[3]


@inline
def _softened(distance: float, longest: float, softness: float) -> float:
    soft = softness * longest
    if distance <= longest - soft or soft <= TINY:
        return min(distance, longest)
    return longest - soft * math.exp((longest - soft - distance) / soft)


@inline
def _turn_about(axis: Vector, a: Vector, b: Vector, sizes: float) -> Quaternion:
    """As `arc`, but not of unit length, and a half turn goes about `axis`. `sizes` is the product of their lengths."""
    x, y, z = cross(a, b)
    w = sizes + dot(a, b)
    if sizes <= _LEAST_AREA:
        return IDENTITY
    if w <= 1e-14 * sizes:
        return axis[0], axis[1], axis[2], 0.0
    by = 1 / sizes
    return x * by, y * by, z * by, w * by
