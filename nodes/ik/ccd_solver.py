"""The kernel of `ccd_ik`.

A few sweeps of cyclic coordinate descent shape the chain. Alone, they would crawl for hundreds more near a limit or at
full stretch, so damped least-squares steps close the rest of the gap. Each joint is held as a swing and a twist, which
are put back within its limit after every change.
"""

import enum
import math

from graph_core.motion.arrays import Floats
from graph_core.motion.limits import Limit
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, inline, part, view
from graph_core.runtime.kit.vectors import Quaternion, Vector
from graph_core.runtime.records import Hook, InProgram, InWork

from .targets import point

_SWEEPS, _SWEEP_SHARE = 3, 0.25  # a whole turn at each joint would curl up the end of the chain
_STEPS = 60
_CLOSE = 2e-5  # metres
_DAMPING = 0.25
_TWIST_EASE = 0.6  # under 1, so that it would rather swing
_URGENT = 0.02  # of a limb's length, by which it overshoots its target
_ROOM = len(Hook)


class Freedom(enum.IntEnum):
    HELD = 0
    FREE = 1
    BALL = 2
    HINGE = 3


class Settings(InProgram):
    in_world: int


class Link(InProgram):
    joint: int
    freedom: int
    bone_x: float
    bone_y: float
    bone_z: float
    hinge_x: float = 0
    hinge_y: float = 0
    hinge_z: float = 0
    centre_x: float = 0
    centre_y: float = 0
    centre_z: float = 0
    centre_w: float = 1
    low: float = 0  # radians of bend, or of swing
    high: float = math.pi
    least_twist: float = -math.pi
    most_twist: float = math.pi

    @classmethod
    def of(cls, joint: int, bone: Floats, limit: Limit | None, free: bool) -> "Link":
        if limit is None:
            return cls(joint, Freedom.FREE if free else Freedom.HELD, *bone)
        freedom, hinge, span = (
            (Freedom.BALL, v.ORIGIN, (0, limit.swing))
            if limit.hinge is None
            else (Freedom.HINGE, limit.hinge, limit.bend)
        )
        return cls(joint, freedom, *limit.bone, *hinge, *limit.centre, *map(math.radians, (*span, *limit.twist)))


class Place(InWork):
    """A joint during the solve: its centre, times `angle` about the axis, times `twist` about the bone."""

    centre_x: float
    centre_y: float
    centre_z: float
    centre_w: float
    axis_x: float
    axis_y: float
    axis_z: float
    angle: float
    twist: float
    x: float  # the target or the tip, in its parent's frame
    y: float
    z: float
    # How the tip moves with more angle, with a swing square to that, and with more twist.
    angle_x: float
    angle_y: float
    angle_z: float
    round_x: float
    round_y: float
    round_z: float
    twist_x: float
    twist_y: float
    twist_z: float


_settings_at, _link_at, _place_at = view(Settings), view(Link), view(Place)


def solve(s: Call) -> None:
    root = _link(s, 0).joint
    target = point(s, 0, _settings_at(s, s.stage.settings).in_world)
    target = joints.from_model_space(s, joints.parent(s, root), target)
    for index in range(s.stage.table_count):
        link, place, posed = _link(s, index), _place(s, index), joints.rotation(s, _link(s, index).joint)
        centre = posed if link.freedom == Freedom.FREE else (link.centre_x, link.centre_y, link.centre_z, link.centre_w)
        place.centre_x, place.centre_y, place.centre_z, place.centre_w = centre
        if link.freedom != Freedom.HELD:
            _take(s, link, place, posed)
    for _ in range(_SWEEPS):
        _sweep(s, target, _SWEEP_SHARE)
    for step in range(_STEPS):
        if step % 6 == 5:
            _sweep(s, target, 0.0)
        if not _close_in(s, target):
            break


@inline
def _link(s: Call, index: int) -> Link:
    return _link_at(s, s.stage.table, index)


@inline
def _place(s: Call, index: int) -> Place:
    return _place_at(s, s.stage.hooks + _ROOM, index)


@inline
def _centre(place: Place) -> Quaternion:
    return place.centre_x, place.centre_y, place.centre_z, place.centre_w


@inline
def _bone(link: Link) -> Vector:
    return link.bone_x, link.bone_y, link.bone_z


@part
def _take(s: Call, link: Link, place: Place, wanted: Quaternion) -> None:
    """Give the joint the allowed rotation that is nearest to `wanted`."""
    bone, turn = _bone(link), v.product(v.inverse(_centre(place)), wanted)
    pointing = v.rotate(turn, bone)
    if link.freedom == Freedom.HINGE:
        axis = link.hinge_x, link.hinge_y, link.hinge_z
        flat = v.across(bone, axis)
        angle = _angle_about(axis, flat, pointing) if v.dot(flat, flat) > 1e-3 else _twist_about(axis, turn)
        place.angle = _nearest_way_round(angle, link.low, link.high)
    else:
        normal = v.cross(bone, pointing)
        axis, place.angle = v.unit(normal, v.any_across(bone)), math.atan2(v.length(normal), v.dot(bone, pointing))
    place.axis_x, place.axis_y, place.axis_z = axis
    twist = _twist_about(bone, v.product(v.about(axis, -place.angle), turn))
    place.twist = _nearest_way_round(twist, link.least_twist, link.most_twist)
    _write(s, link, place)


@part
def _write(s: Call, link: Link, place: Place) -> None:
    if _binds(link.low, link.high) and link.freedom != Freedom.FREE:
        place.angle = clamp(place.angle, link.low, link.high)
    if _binds(link.least_twist, link.most_twist):
        place.twist = clamp(place.twist, link.least_twist, link.most_twist)
    swing = v.about((place.axis_x, place.axis_y, place.axis_z), place.angle)
    joints.set_rotation(s, link.joint, v.product(_centre(place), v.product(swing, v.about(_bone(link), place.twist))))


@part
def _sweep(s: Call, target: Vector, share: float) -> None:
    """From the tip back, turn each joint by a `share` of what would point the tip at the target."""
    last = s.stage.table_count - 1
    for index in range(last):
        place = _place(s, index)
        place.x, place.y, place.z = target
        target = joints.from_parent(s, _link(s, index).joint, target)
    tip = joints.translation(s, _link(s, last).joint)
    for index in range(last - 1, -1, -1):
        link, place = _link(s, index), _place(s, index)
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
                axis = v.rotate(_centre(place), (link.hinge_x, link.hinge_y, link.hinge_z))
                way = math.copysign(1.0, link.low + link.high)
                fold = way * _fold(origin, arm, target, v.times(axis, way)) if index > 0 else 0.0
                place.angle += v.dot(turn, axis) + fold
                _write(s, link, place)
            else:
                kink = _kink(origin, arm, target) if index > 0 else 0.0
                sideways = v.rotate(posed, v.any_across(_bone(link)))
                _take(s, link, place, v.product(v.from_rotation_vector(v.plus(turn, v.times(sideways, kink))), posed))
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
    return urge * clamp(needed / 2 - _angle_about(axis, v.across(before, axis), after), 0.0, 1.0)


@part
def _close_in(s: Call, target: Vector) -> bool:
    """One step of all the joints together. False once there is no need."""
    last = s.stage.table_count - 1
    tip = joints.translation(s, _link(s, last).joint)
    for index in range(last - 1, -1, -1):
        place = _place(s, index)
        tip = joints.to_parent(s, _link(s, index).joint, tip)
        place.x, place.y, place.z = tip
    gap = v.minus(target, tip)
    if v.length(gap) * _size_of_base(s) < _CLOSE:
        return False
    spread = _measure(s)
    damping = _DAMPING * v.length(gap) * spread + 1e-9 * spread * spread + v.TINY**2
    # A joint at its limit is left out if the gap pulls it further, and then if the step would.
    _leave_out(s, gap)
    _leave_out(s, _pull(s, gap, damping))
    pull = _pull(s, gap, damping)
    for index in range(last):
        link, place = _link(s, index), _place(s, index)
        if link.freedom != Freedom.HELD:
            along, around, twisting = _columns(place)
            place.angle += v.dot(along, pull)
            place.twist += v.dot(twisting, pull) * _TWIST_EASE
            if link.freedom != Freedom.HINGE:
                axis = place.axis_x, place.axis_y, place.axis_z
                swing = v.plus(v.times(axis, place.angle), v.times(v.cross(_bone(link), axis), v.dot(around, pull)))
                place.axis_x, place.axis_y, place.axis_z = v.unit(swing, axis)
                place.angle = v.length(swing)
            _write(s, link, place)
    return True


@part
def _size_of_base(s: Call) -> float:
    """Metres in a unit of the frame that the chain hangs in."""
    size, joint = 1.0, joints.parent(s, _link(s, 0).joint)
    while joint >= 0:
        size, joint = size * abs(joints.scale(s, joint)[0]), joints.parent(s, joint)
    return size


@part
def _measure(s: Call) -> float:
    """Note how each joint moves the tip. Returns the sum of their distances from it."""
    frame, spread = (v.LEFT, v.UP, v.FORWARD), 0.0
    for index in range(s.stage.table_count - 1):
        link, place = _link(s, index), _place(s, index)
        centre, bone, axis = _centre(place), _bone(link), (place.axis_x, place.axis_y, place.axis_z)
        arm, posed = (
            v.minus((place.x, place.y, place.z), joints.translation(s, link.joint)),
            joints.rotation(s, link.joint),
        )
        along = around = twisting = v.ORIGIN
        if link.freedom != Freedom.HELD:
            spread += v.length(_through(frame, arm))
            along = _through(frame, v.cross(v.rotate(centre, axis), arm))
            twisting = v.times(_through(frame, v.cross(v.rotate(posed, bone), arm)), _TWIST_EASE)
        if link.freedom == Freedom.FREE or link.freedom == Freedom.BALL:
            turn = v.rotate(centre, v.cross(bone, axis))
            if place.angle > 1e-3:
                turn = v.times(v.minus(v.rotate(centre, bone), v.rotate(posed, bone)), 1 / place.angle)
            around = _through(frame, v.cross(turn, arm))
        place.angle_x, place.angle_y, place.angle_z = along
        place.round_x, place.round_y, place.round_z = around
        place.twist_x, place.twist_y, place.twist_z = twisting
        x, y, z = joints.scale(s, link.joint)
        frame = (
            _through(frame, v.rotate(posed, (x, 0.0, 0.0))),
            _through(frame, v.rotate(posed, (0.0, y, 0.0))),
            _through(frame, v.rotate(posed, (0.0, 0.0, z))),
        )
    return spread


@part
def _leave_out(s: Call, pull: Vector) -> None:
    for index in range(s.stage.table_count - 1):
        link, place = _link(s, index), _place(s, index)
        along, _, twisting = _columns(place)
        low = link.low if link.freedom == Freedom.HINGE else -link.high
        if link.freedom != Freedom.FREE and _blocked(place.angle, v.dot(along, pull), low, link.high):
            place.angle_x = place.angle_y = place.angle_z = 0.0
        if link.high == 0 and link.freedom == Freedom.BALL:
            place.round_x = place.round_y = place.round_z = 0.0
        if _blocked(place.twist, v.dot(twisting, pull), link.least_twist, link.most_twist):
            place.twist_x = place.twist_y = place.twist_z = 0.0


@part
def _pull(s: Call, gap: Vector, damping: float) -> Vector:
    """Solve (J Jᵀ + damping) pull = gap. Each angle's step is then its column of J, dotted with that."""
    a, b, c = (damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping)
    for index in range(s.stage.table_count - 1):
        for column in _columns(_place(s, index)):
            a = v.plus(a, v.times(column, column[0]))
            b = v.plus(b, v.times(column, column[1]))
            c = v.plus(c, v.times(column, column[2]))
    volume = v.dot(a, v.cross(b, c))
    return (
        v.times(_through((v.cross(b, c), v.cross(c, a), v.cross(a, b)), gap), 1 / volume)
        if volume > 1e-200
        else v.ORIGIN
    )


@inline
def _columns(place: Place) -> tuple[Vector, Vector, Vector]:
    return (
        (place.angle_x, place.angle_y, place.angle_z),
        (place.round_x, place.round_y, place.round_z),
        (place.twist_x, place.twist_y, place.twist_z),
    )


@inline
def _through(frame: tuple[Vector, Vector, Vector], u: Vector) -> Vector:
    return v.plus(v.plus(v.times(frame[0], u[0]), v.times(frame[1], u[1])), v.times(frame[2], u[2]))


@inline
def _binds(low: float, high: float) -> bool:
    return high - low < math.tau - 1e-9


@inline
def _blocked(angle: float, push: float, low: float, high: float) -> bool:
    return _binds(low, high) and ((push > 0 and angle >= high - 1e-6) or (push < 0 and angle <= low + 1e-6))


@inline
def _angle_about(axis: Vector, flat: Vector, other: Vector) -> float:
    return math.atan2(v.dot(axis, v.cross(flat, other)), v.dot(flat, other))


@inline
def _twist_about(axis: Vector, q: Quaternion) -> float:
    return 2 * math.atan2(v.dot(axis, (q[0], q[1], q[2])), q[3])


@inline
def _nearest_way_round(angle: float, low: float, high: float) -> float:
    middle = (low + high) / 2
    return middle + (angle - middle + math.pi) % math.tau - math.pi
