"""Damped least-squares steps of a whole `ccd_ik` chain toward its target."""

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, inline, part
from graph_core.runtime.kit.vectors import Vector

from .ccd_chain import Freedom, Place, binds, bone_of, centre_of, link_of, place_of, write

_CLOSE = 2e-5  # metres
_DAMPING = 0.25
_TWIST_EASE = 0.6  # under 1, so that it would rather swing


@part
def close_in(s: Call, target: Vector) -> bool:
    """One step of all the joints together. False once there is no need."""
    last = s.stage.table_count - 1
    tip = joints.translation(s, link_of(s, last).joint)
    for index in range(last - 1, -1, -1):
        place = place_of(s, index)
        tip = joints.to_parent(s, link_of(s, index).joint, tip)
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
        link, place = link_of(s, index), place_of(s, index)
        if link.freedom != Freedom.HELD:
            along, around, twisting = _columns(place)
            place.angle += v.dot(along, pull)
            place.twist += v.dot(twisting, pull) * _TWIST_EASE
            if link.freedom != Freedom.HINGE:
                axis = place.axis_x, place.axis_y, place.axis_z
                swing = v.plus(v.times(axis, place.angle), v.times(v.cross(bone_of(link), axis), v.dot(around, pull)))
                place.axis_x, place.axis_y, place.axis_z = v.unit(swing, axis)
                place.angle = v.length(swing)
            write(s, link, place)
    return True


@part
def _size_of_base(s: Call) -> float:
    """Metres in a unit of the frame that the chain hangs in."""
    size, joint = 1.0, joints.parent(s, link_of(s, 0).joint)
    while joint >= 0:
        size, joint = size * abs(joints.scale(s, joint)[0]), joints.parent(s, joint)
    return size


@part
def _measure(s: Call) -> float:
    """Note how each joint moves the tip. Returns the sum of their distances from it."""
    frame, spread = (v.LEFT, v.UP, v.FORWARD), 0.0
    for index in range(s.stage.table_count - 1):
        link, place = link_of(s, index), place_of(s, index)
        centre, bone, axis = centre_of(place), bone_of(link), (place.axis_x, place.axis_y, place.axis_z)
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
        link, place = link_of(s, index), place_of(s, index)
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
        for column in _columns(place_of(s, index)):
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
def _blocked(angle: float, push: float, low: float, high: float) -> bool:
    return binds(low, high) and ((push > 0 and angle >= high - 1e-6) or (push < 0 and angle <= low + 1e-6))
