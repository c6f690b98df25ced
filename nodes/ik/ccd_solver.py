"""The kernel of `ccd_ik`.

A few sweeps of cyclic coordinate descent shape the chain. Alone, they would crawl for hundreds more near a limit or at
full stretch, so damped least-squares steps close the rest of the gap.
"""

import math

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, inline, part, view
from graph_core.runtime.kit.vectors import Vector
from graph_core.runtime.records import InProgram

from .ccd_chain import Freedom, angle_about, bone_of, centre_of, link_of, place_of, take, write
from .ccd_steps import close_in
from .targets import point

_SWEEPS, _SWEEP_SHARE = 3, 0.25  # a whole turn at each joint would curl up the end of the chain
_STEPS = 60
_URGENT = 0.02  # of a limb's length, by which it overshoots its target


class Settings(InProgram):
    in_world: int


_settings_at = view(Settings)


def solve(s: Call) -> None:
    root = link_of(s, 0).joint
    target = point(s, 0, _settings_at(s, s.stage.settings).in_world)
    target = joints.from_model_space(s, joints.parent(s, root), target)
    for index in range(s.stage.table_count):
        link, place, posed = link_of(s, index), place_of(s, index), joints.rotation(s, link_of(s, index).joint)
        centre = posed if link.freedom == Freedom.FREE else (link.centre_x, link.centre_y, link.centre_z, link.centre_w)
        place.centre_x, place.centre_y, place.centre_z, place.centre_w = centre
        if link.freedom != Freedom.HELD:
            take(s, link, place, posed)
    for _ in range(_SWEEPS):
        _sweep(s, target, _SWEEP_SHARE)
    for step in range(_STEPS):
        if step % 6 == 5:
            _sweep(s, target, 0.0)
        if not close_in(s, target):
            break


@part
def _sweep(s: Call, target: Vector, share: float) -> None:
    """From the tip back, turn each joint by a `share` of what would point the tip at the target."""
    last = s.stage.table_count - 1
    for index in range(last):
        place = place_of(s, index)
        place.x, place.y, place.z = target
        target = joints.from_parent(s, link_of(s, index).joint, target)
    tip = joints.translation(s, link_of(s, last).joint)
    for index in range(last - 1, -1, -1):
        link, place = link_of(s, index), place_of(s, index)
        if link.freedom != Freedom.HELD:
            target, origin, posed = (
                (place.x, place.y, place.z),
                joints.translation(s, link.joint),
                joints.rotation(s, link.joint),
            )
            arm, aim = v.minus(joints.to_parent(s, link.joint, tip), origin), v.minus(target, origin)
            # The sine, not the angle: it fades out for a target straight behind, where the way round would flip.
            turn = v.times(
                v.cross(v.unit(arm, v.ORIGIN), v.times(aim, 1 / max(v.length(aim), v.length(arm), v.TINY))), share
            )
            if link.freedom == Freedom.HINGE:
                axis = v.rotate(centre_of(place), (link.hinge_x, link.hinge_y, link.hinge_z))
                way = math.copysign(1.0, link.low + link.high)
                fold = way * _fold(origin, arm, target, v.times(axis, way)) if index > 0 else 0.0
                place.angle += v.dot(turn, axis) + fold
                write(s, link, place)
            else:
                kink = _kink(origin, arm, target) if index > 0 else 0.0
                sideways = v.rotate(posed, v.any_across(bone_of(link)))
                take(s, link, place, v.product(v.from_rotation_vector(v.plus(turn, v.times(sideways, kink))), posed))
        tip = joints.to_parent(s, link.joint, tip)


@inline
def _kink(before: Vector, after: Vector, target: Vector) -> float:
    """Radians to bend a joint that is too straight: no turn of it could then bring the tip any nearer."""
    longest = v.length(before) + v.length(after)
    slack, needed = longest - v.length(v.plus(before, after)), longest - v.length(target)
    wanted = min(needed / 4, 0.005 * longest)
    return (
        math.sqrt(8 / longest) * (math.sqrt(wanted) - math.sqrt(max(slack, 0.0)))
        if wanted > max(slack, v.TINY)
        else 0.0
    )


@inline
def _fold(before: Vector, after: Vector, target: Vector, axis: Vector) -> float:
    """The same for a hinge, which may lie past straight: with the toes for a tip, a knee lengthens a leg at first."""
    a, b, distance = v.length(before), v.length(after), v.length(target)
    if a * b <= v.TINY:
        return 0.0
    needed = math.acos(clamp((distance * distance - a * a - b * b) / (2 * a * b), -1.0, 1.0))
    urge = clamp((v.length(v.plus(before, after)) - distance) / (_URGENT * (a + b)), 0.0, 1.0)
    return urge * clamp(needed / 2 - angle_about(axis, v.across(before, axis), after), 0.0, 1.0)
