"""What the stages that turn eyes share: the eye joints, their range, and directions as yaw and pitch."""

import math

from graph_core.compiler.builder import ProgramBuilder
from graph_core.motion.facing import facing_axes
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, inline, part, view
from graph_core.runtime.records import InProgram

EYE_YAW, EYE_PITCH = math.radians(40), math.radians(35)
NEAREST = 0.15  # metres; the eyes converge no closer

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


link_at = view(Link)


def link_of(program: ProgramBuilder, joint: int, group: int = 0, share: float = 1.0) -> Link:
    x, y, z, w = facing_axes(program.character)[joint]
    return Link(joint, x, y, z, w, group, share)


def has_head(program: ProgramBuilder) -> bool:
    return not program.rig.lack and "head" in program.rig.roles


def eyes_of(program: ProgramBuilder) -> list[Link]:
    """The left and the right, if both hang from the head; else none."""
    roles, skeleton = program.rig.roles, program.character.skeleton
    eyes = [roles[role] for role in ("left_eye", "right_eye") if role in roles] if has_head(program) else []
    if len(eyes) < 2 or not all(roles["head"] in skeleton.lineage(eye) for eye in eyes):
        return []
    return [link_of(program, eye) for eye in eyes]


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


@inline
def sight(s: Call, eye: Link, head: v.Quaternion) -> v.Vector:
    """Where an eye looks, in the frame of the head's bearing."""
    return v.rotate(v.product(v.inverse(head), bearing(s, eye)), v.FORWARD)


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
    joints.turn_in_model_space(s, eye.joint, seen_from(head, swivel(now[0], by_yaw, by_pitch)))
