import math
from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Joint, OptionalJoint, Pose, Range, Seconds, Unit, Vector, Weight
from graph_core.document.problems import FieldError
from graph_core.motion import quaternions
from graph_core.motion.arrays import unit
from graph_core.motion.facing import Gaze, eye_offset, facing_axes
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, elapsed, inline, view
from graph_core.runtime.records import Hook, InProgram, InRow, InWork

from .chains import chain_between
from .targets import Space, Target, TargetSpace, point

_ROOM = len(Hook)
_PAST_BEHIND = math.sin(math.radians(15))  # how far a target passes behind before the head swings to the other side


class LookAt(StageNode, tag="look_at", frozen=True, kw_only=True):
    """Turn a head, or any joint, to face a target. The joints above it share the turn, and the last takes the most."""

    family: ClassVar[str] = "IK"

    pose: Pose
    target: Annotated[Target, Help("What it looks at")]
    tip: Annotated[Joint, Help("The joint that faces the target")] = "head"
    root: Annotated[OptionalJoint, Help("The first joint that turns; for a head, the neck; else the tip")] = None
    yaw: Annotated[float, Unit("°"), Range(0, 120), Help("How far it turns to each side of the root's parent")] = 80.0
    pitch: Annotated[float, Unit("°"), Range(0, 89), Help("How far it turns up and down")] = 50.0
    half_life: Annotated[Seconds, Help("How long it takes to turn half-way to a new target")] = 0.15
    forward: Annotated[
        Vector | None, Help("The tip's own axis that does the facing; left out, what points ahead when it stands")
    ] = None
    space: TargetSpace = Space.WORLD
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        skeleton, roles, tip = program.character.skeleton, program.rig.roles, program.joint("tip", self.tip)
        usual = roles["neck"] if roles.get("head") == tip and roles.get("neck") in skeleton.lineage(tip) else tip
        chain = chain_between(program, usual if self.root is None else program.joint("root", self.root), tip)
        if self.forward is not None and np.linalg.norm(self.forward) < 1e-9:
            raise FieldError("forward", "an axis can't be all zeros")
        axes, base = facing_axes(program.character), int(skeleton.parents[chain[0]])
        forward = unit(np.array(self.forward)) if self.forward else quaternions.rotate(axes[tip], np.array(v.FORWARD))
        eyes, frame = eye_offset(program.rig, tip), axes[base] if base >= 0 else quaternions.IDENTITY
        # Sight runs along a line, so only the eyes' distance from that line matters.
        eyes = eyes - forward * (eyes @ forward)
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        shares = np.cumsum(np.arange(len(chain)) + 1.0)
        limits = math.sin(yaw), math.cos(yaw), math.sin(pitch)
        return program.stage(
            self.pose,
            self.weight,
            pose=_look,
            inputs=[program.values(self.target)],
            settings=_Settings(
                base, self.space is Space.WORLD, self.half_life, *np.hstack([frame, forward, eyes, limits])
            ),
            table=[_Link(joint, share) for joint, share in zip(chain, shares / shares[-1], strict=True)],
            state=_State() if self.half_life > 0 else None,
            room=_Bone.words() * len(chain),
            details=Gaze(tuple(chain), frame=frame, forward=forward, eyes=eyes, yaw=self.yaw, pitch=self.pitch),
        )


class _Settings(InProgram):
    """The solve is in the frame of the `base`, the chain's parent, turned so that +Z is ahead and +Y up."""

    base: int
    in_world: int
    half_life: float
    frame_x: float
    frame_y: float
    frame_z: float
    frame_w: float
    forward_x: float
    forward_y: float
    forward_z: float
    eyes_x: float
    eyes_y: float
    eyes_z: float
    yaw_sine: float
    yaw_cosine: float
    pitch_sine: float


class _Link(InProgram):
    joint: int
    share: float  # of the turn, with those above it


class _Bone(InWork):
    """From a joint to the next, or to the eyes; and the rotation of that joint's parent."""

    x: float
    y: float
    z: float
    above_x: float
    above_y: float
    above_z: float
    above_w: float


class _State(InRow):
    """Where it looks, in model space, so that a swaying trunk doesn't carry the gaze along.

    The direction is projected from straight behind onto a plane, where any straight path goes round the front.
    """

    x: float = 0
    y: float = 0
    velocity_x: float = 0
    velocity_y: float = 0
    side: float = 0
    moved_x: float = 0  # the eyes, by its turn
    moved_y: float = 0
    moved_z: float = 0


_settings_at, _link_at, _bone_at, _state_at = view(_Settings), view(_Link), view(_Bone), view(_State)


def _look(s: Call) -> None:
    settings, count = _settings_at(s, s.stage.settings), s.stage.table_count
    frame = settings.frame_x, settings.frame_y, settings.frame_z, settings.frame_w
    turned, size, joint = v.inverse(frame), 1.0, _link_at(s, s.stage.table, 0).joint
    target = joints.from_model_space(s, settings.base, point(s, 0, settings.in_world))
    aim = v.rotate(turned, v.minus(target, joints.translation(s, joint)))

    for index in range(count):
        bone = _bone_at(s, s.stage.hooks + _ROOM, index)
        bone.above_x, bone.above_y, bone.above_z, bone.above_w = turned
        turned, size = v.product(turned, joints.rotation(s, joint)), size * joints.scale(s, joint)[1]
        step = settings.eyes_x, settings.eyes_y, settings.eyes_z
        if index + 1 < count:
            joint = _link_at(s, s.stage.table, index + 1).joint
            step = joints.translation(s, joint)
        bone.x, bone.y, bone.z = step = v.times(v.rotate(turned, step), size)
        aim = v.minus(aim, step)
    facing = v.rotate(turned, (settings.forward_x, settings.forward_y, settings.forward_z))

    # Turning moves the eyes, so it aims from where the last tick's turn left them, or from where a first try would.
    smooths = settings.half_life > 0
    if smooths and not s.visit.fresh:
        state = _state_at(s, s.stage.state)
        moved, side = (state.moved_x, state.moved_y, state.moved_z), state.side
    else:
        moved, side = _move_of_eyes(s, _turn(facing, _allowed(settings, aim, facing, 0.0))), 0.0
    aim = _allowed(settings, v.minus(aim, moved), facing, side)
    if smooths:
        aim = _smoothed(s, settings, v.product(joints.model_rotation(s, settings.base), frame), aim)

    turn, before = _turn(facing, aim), v.IDENTITY
    for index in range(count):
        link, bone = _link_at(s, s.stage.table, index), _bone_at(s, s.stage.hooks + _ROOM, index)
        above, now = (bone.above_x, bone.above_y, bone.above_z, bone.above_w), _part(turn, link.share)
        x, y, z, w = v.product(v.inverse(before), now)
        x, y, z = v.rotate(v.inverse(above), (x, y, z))
        joints.set_rotation(s, link.joint, v.product((x, y, z, w), joints.rotation(s, link.joint)))
        before = now
    if smooths and elapsed(s) > 0:
        state = _state_at(s, s.stage.state)
        state.moved_x, state.moved_y, state.moved_z = _move_of_eyes(s, turn)


@inline
def _move_of_eyes(s: Call, turn: v.Quaternion) -> v.Vector:
    moved = v.ORIGIN
    for index in range(s.stage.table_count):
        bone = _bone_at(s, s.stage.hooks + _ROOM, index)
        step = bone.x, bone.y, bone.z
        moved = v.plus(
            moved, v.minus(v.rotate(v.normalised(_part(turn, _link_at(s, s.stage.table, index).share)), step), step)
        )
    return moved


@inline
def _allowed(settings: _Settings, aim: v.Vector, facing: v.Vector, side: float) -> v.Vector:
    """The unit direction within the limits that is nearest to `aim`."""
    x, y, z = v.unit(aim, facing)
    level = math.sqrt(x * x + z * z)
    if z >= settings.yaw_cosine * level and abs(y) <= settings.pitch_sine:
        return x, y, z
    x, z = (x / level, z / level) if level > v.TINY else (0.0, 1.0)
    if z < settings.yaw_cosine:
        stays = side != 0 and z < 0 and abs(x) < _PAST_BEHIND
        x, z = math.copysign(settings.yaw_sine, side if stays else x), settings.yaw_cosine
    y = clamp(y, -settings.pitch_sine, settings.pitch_sine)
    level = math.sqrt(1 - y * y)
    return x * level, y, z * level


@inline
def _smoothed(s: Call, settings: _Settings, base: v.Quaternion, aim: v.Vector) -> v.Vector:
    state, dt, (x, y, z) = _state_at(s, s.stage.state), elapsed(s), v.rotate(base, aim)
    by = 1 / max(1 + z, 1e-3)
    x, y, velocity_x, velocity_y = x * by, y * by, 0.0, 0.0
    if not s.visit.fresh:
        x, velocity_x = v.follow(state.x, state.velocity_x, x, settings.half_life, dt)
        y, velocity_y = v.follow(state.y, state.velocity_y, y, settings.half_life, dt)
    if dt > 0:
        state.x, state.y, state.velocity_x, state.velocity_y, state.side = x, y, velocity_x, velocity_y, aim[0]
    return _allowed(settings, v.rotate(v.inverse(base), (2 * x, 2 * y, 1 - x * x - y * y)), aim, 0.0)


@inline
def _turn(facing: v.Vector, aim: v.Vector) -> v.Quaternion:
    """Sideways and then up or down, so that the head doesn't roll."""
    was, now = math.sqrt(facing[0] ** 2 + facing[2] ** 2), math.sqrt(aim[0] ** 2 + aim[2] ** 2)
    if was < 1e-6:
        return v.arc(facing, aim)
    yaw = 0.0, facing[2] * aim[0] - facing[0] * aim[2], 0.0, facing[0] * aim[0] + facing[2] * aim[2] + was * now
    dip = facing[1] * now - aim[1] * was
    pitch = aim[2] * dip, 0.0, -aim[0] * dip, now * (1 + was * now + facing[1] * aim[1])
    return v.normalised(v.product(pitch, yaw))


@inline
def _part(q: v.Quaternion, share: float) -> v.Quaternion:
    """Not of unit length."""
    return q[0] * share, q[1] * share, q[2] * share, q[3] * share + 1 - share
