"""What the stages that turn eyes share: the eye joints, their range, and directions as yaw and pitch."""

import math

from graph_core.compiler.builder import ProgramBuilder
from graph_core.motion.facing import facing_axes, viewpoint
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, curve, inline, part, set_curve, view
from graph_core.runtime.records import NONE, InProgram

EYE_YAW, EYE_PITCH = math.radians(40), math.radians(35)
EYE_CURVES = ("left_eye_yaw", "left_eye_pitch", "right_eye_yaw", "right_eye_pitch")  # in degrees
NEAREST = 0.15  # metres; the eyes converge no closer
_TURNING_UNITS = "au61_left", "au61_right"

Angles = tuple[float, float]  # radians of yaw, to the left, and of pitch, up


class Link(InProgram):
    """A joint, and the turn that takes the standing body's left, up and ahead into its own frame."""

    joint: int
    axes_x: float
    axes_y: float
    axes_z: float
    axes_w: float
    group: int = 0
    share: float = 1  # of its group's turn
    # An eye with no joint has the head's, and a place from there. Its yaw and pitch are two of the stage's curves.
    curves: int = NONE
    left: float = 0
    up: float = 0
    ahead: float = 0


link_at = view(Link)


def link_of(program: ProgramBuilder, joint: int, group: int = 0, share: float = 1.0) -> Link:
    x, y, z, w = facing_axes(program.character)[joint]
    return Link(joint, x, y, z, w, group, share)


def has_head(program: ProgramBuilder) -> bool:
    return not program.rig.lack and "head" in program.rig.roles


def eye_curves(program: ProgramBuilder) -> tuple[str, ...]:
    """Those that stand in for the joints, on a face whose eyes turn by action units alone."""
    by_units = has_head(program) and not _eye_joints(program) and any(map(program.face.get, _TURNING_UNITS))
    return EYE_CURVES if by_units else ()


def eyes_of(program: ProgramBuilder, first_curve: int = 0) -> list[Link]:
    """The left and the right, or none. The stage lists `eye_curves` among its own, from `first_curve` on."""
    if not eye_curves(program):
        return [link_of(program, eye) for eye in _eye_joints(program)]
    head = program.rig.roles["head"]
    (x, y, z, w), (left, up, ahead) = facing_axes(program.character)[head], viewpoint(program.rig)
    return [Link(head, x, y, z, w, 0, 1.0, first_curve + 2 * side, left, up, ahead) for side in range(2)]


def _eye_joints(program: ProgramBuilder) -> list[int]:
    """Both, if they hang from the head."""
    roles, skeleton = program.rig.roles, program.character.skeleton
    eyes = [roles[role] for role in ("left_eye", "right_eye") if role in roles] if has_head(program) else []
    return eyes if len(eyes) == 2 and all(roles["head"] in skeleton.lineage(eye) for eye in eyes) else []


def neck_of(program: ProgramBuilder) -> list[tuple[int, float]]:
    """The joints that turn the head and leave the shoulders, each with its share. The head's own is the largest."""
    roles, skeleton = program.rig.roles, program.character.skeleton
    lineage = skeleton.lineage(roles["head"])
    arms = [roles[role] for role in ("left_upper_arm", "right_upper_arm") if role in roles]
    trunk = {joint for arm in arms for joint in skeleton.lineage(arm)}
    first = lineage.index(roles["neck"]) if roles.get("neck") in lineage else -1
    neck = [joint for joint in lineage[first:-1] if joint not in trunk]
    return [*((joint, 0.4 / len(neck)) for joint in neck), (roles["head"], 0.6 if neck else 1.0)]


@inline
def bearing(s: Call, link: Link) -> v.Quaternion:
    """A joint's rotation in model space, such that it looks along +Z."""
    return v.product(joints.model_rotation(s, link.joint), (link.axes_x, link.axes_y, link.axes_z, link.axes_w))


@part
def socket_of(s: Call, eye: Link) -> v.Vector:
    """Where an eye is, in model space."""
    place = joints.model_position(s, eye.joint)
    return place if eye.curves == NONE else v.plus(place, v.rotate(bearing(s, eye), (eye.left, eye.up, eye.ahead)))


@part
def sight(s: Call, eye: Link, head: v.Quaternion) -> v.Vector:
    """Where an eye looks, in the frame of the head's bearing."""
    line = v.FORWARD
    if eye.curves != NONE:
        line = direction_of(math.radians(curve(s, eye.curves)), math.radians(curve(s, eye.curves + 1)))
    return v.rotate(v.product(v.inverse(head), bearing(s, eye)), line)


@part
def angles_of(direction: v.Vector) -> Angles:
    x, y, z = direction
    return math.atan2(x, z), math.atan2(y, math.sqrt(x * x + z * z))


@part
def direction_of(yaw: float, pitch: float) -> v.Vector:
    return math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)


@part
def swivel(yaw: float, by_yaw: float, by_pitch: float) -> v.Quaternion:
    """Turns what looks along `yaw` up and then sideways, so that it doesn't roll."""
    return v.product(v.about(v.UP, by_yaw), v.about((-math.cos(yaw), 0.0, math.sin(yaw)), by_pitch))


@inline
def seen_from(frame: v.Quaternion, turn: v.Quaternion) -> v.Quaternion:
    """A turn about the axes of `frame`, in the space that `frame` is in."""
    x, y, z = v.rotate(frame, (turn[0], turn[1], turn[2]))
    return x, y, z, turn[3]


@part
def roll_eye(s: Call, eye: Link, head: v.Quaternion, now: Angles, yaw: float, pitch: float) -> None:
    """Turn an eye from where it looks `now` to `yaw` and `pitch` in the head, as far as its socket allows."""
    by_yaw = clamp(yaw, min(-EYE_YAW, now[0]), max(EYE_YAW, now[0])) - now[0]
    by_pitch = clamp(pitch, min(-EYE_PITCH, now[1]), max(EYE_PITCH, now[1])) - now[1]
    if eye.curves == NONE:
        joints.turn_in_model_space(s, eye.joint, seen_from(head, swivel(now[0], by_yaw, by_pitch)))
    else:
        set_curve(s, eye.curves, math.degrees(now[0] + by_yaw))
        set_curve(s, eye.curves + 1, math.degrees(now[1] + by_pitch))
