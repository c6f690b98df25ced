"""The joints of a `ccd_ik` chain. Each is a swing and a twist, which every change puts back within its limit."""

import enum
import math

from graph_core.motion.arrays import Floats
from graph_core.motion.limits import Limit
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, inline, part, view
from graph_core.runtime.kit.easing import wrapped
from graph_core.runtime.kit.vectors import Quaternion, Vector
from graph_core.runtime.records import Hook, InProgram, InWork

_ROOM = len(Hook)


class Freedom(enum.IntEnum):
    HELD = 0
    FREE = 1
    BALL = 2
    HINGE = 3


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


_link_at, _place_at = view(Link), view(Place)


@inline
def link_of(s: Call, index: int) -> Link:
    return _link_at(s, s.stage.table, index)


@inline
def place_of(s: Call, index: int) -> Place:
    return _place_at(s, s.stage.hooks + _ROOM, index)


@inline
def centre_of(place: Place) -> Quaternion:
    return place.centre_x, place.centre_y, place.centre_z, place.centre_w


@inline
def bone_of(link: Link) -> Vector:
    return link.bone_x, link.bone_y, link.bone_z


@part
def take(s: Call, link: Link, place: Place, wanted: Quaternion) -> None:
    """Give the joint the allowed rotation that is nearest to `wanted`."""
    bone, turn = bone_of(link), v.product(v.inverse(centre_of(place)), wanted)
    pointing = v.rotate(turn, bone)
    if link.freedom == Freedom.HINGE:
        axis = link.hinge_x, link.hinge_y, link.hinge_z
        flat = v.across(bone, axis)
        angle = angle_about(axis, flat, pointing) if v.dot(flat, flat) > 1e-3 else _twist_about(axis, turn)
        place.angle = _nearest_way_round(angle, link.low, link.high)
    else:
        normal = v.cross(bone, pointing)
        axis, place.angle = v.unit(normal, v.any_across(bone)), math.atan2(v.length(normal), v.dot(bone, pointing))
    place.axis_x, place.axis_y, place.axis_z = axis
    twist = _twist_about(bone, v.product(v.about(axis, -place.angle), turn))
    place.twist = _nearest_way_round(twist, link.least_twist, link.most_twist)
    write(s, link, place)


@part
def write(s: Call, link: Link, place: Place) -> None:
    if binds(link.low, link.high) and link.freedom != Freedom.FREE:
        place.angle = clamp(place.angle, link.low, link.high)
    if binds(link.least_twist, link.most_twist):
        place.twist = clamp(place.twist, link.least_twist, link.most_twist)
    swing = v.about((place.axis_x, place.axis_y, place.axis_z), place.angle)
    joints.set_rotation(
        s, link.joint, v.product(centre_of(place), v.product(swing, v.about(bone_of(link), place.twist)))
    )


@inline
def binds(low: float, high: float) -> bool:
    return high - low < math.tau - 1e-9


@inline
def angle_about(axis: Vector, flat: Vector, other: Vector) -> float:
    return math.atan2(v.dot(axis, v.cross(flat, other)), v.dot(flat, other))


@inline
def _twist_about(axis: Vector, q: Quaternion) -> float:
    return 2 * math.atan2(v.dot(axis, (q[0], q[1], q[2])), q[3])


@inline
def _nearest_way_round(angle: float, low: float, high: float) -> float:
    middle = (low + high) / 2
    return middle + wrapped(angle - middle)
