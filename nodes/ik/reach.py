import math
from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Joint, Pose, Seconds, Weight
from graph_core.document.problems import FieldError
from graph_core.motion import quaternions
from graph_core.motion.facing import facing_axes
from graph_core.motion.limbs import hinge_of, limb_of
from graph_core.runtime.kit import limbs
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, body_of, clamp, elapsed, heard, number, part, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, model_rotation
from graph_core.runtime.records import InProgram, InRow

from .targets import Space, Target, TargetSpace, point

_OPENS, _CLOSES = range(2)
_NEAREST, _FURTHEST = 0.5, 0.96  # arm lengths from the shoulder
_QUICKEST = 40.0  # arm lengths a second squared, with which its aim moves
_FASTEST = 2.5  # arm lengths a second, beyond the character's own speed
_WIDE = 2.0  # radians of swing, past which it takes longer than its fade
_RETURN = 1.5  # times as long as it took to get there
_LAG = 0.07  # seconds by which that aim follows the target, and so how far ahead it looks
_INTEREST = 0.24  # seconds: the half-life in which it gives up a target that is behind it


class Reach(StageNode, tag="reach", frozen=True, kw_only=True):
    """Steer an arm's action to a target, as far as a person could: never behind the back, and never with a jerk."""

    family: ClassVar[str] = "IK"

    pose: Pose
    tip: Annotated[Joint, Help("The hand")] = "right_hand"
    target: Annotated[Target, Help("Where it should get to")]
    during: Annotated[str | None, Help("A clip's event window in which it reaches; all the time if left out")] = None
    fade: Annotated[Seconds, Help("How long it takes to get there once the window opens; it goes back more slowly")] = (
        0.3
    )
    space: TargetSpace = Space.WORLD
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        limb = limb_of(program.rig, program.joint("tip", self.tip))
        if limb is None:
            raise FieldError("tip", f'"{self.tip}" needs a parent and a grandparent to turn')
        x, y, z = hinge_of(program.rig, limb)
        chest = int(program.rig.skeleton.parents[limb.upper]) if program.rig.lack else program.rig.anatomy.chest or 0
        axes = facing_axes(program.character)[chest] if chest >= 0 else quaternions.IDENTITY
        left = quaternions.rotate(axes, np.array(v.LEFT))

        inward = 1.0 if program.rig.roles.get("right_hand") == limb.tip else -1.0
        settings: tuple = *limb, x, y, z, chest, *left, inward, self.space is Space.WORLD, not self.during, self.fade
        return program.stage(
            self.pose,
            # It has to hear a window open even while its weight is 0.
            1.0,
            pose=_reach,
            blended=False,
            inputs=[program.values(self.target), (program.clamp(self.weight, 0, 1),)],
            settings=_Arm(*settings),
            state=_Effort(),
            events=[self.during, f"{self.during}:end"] if self.during else [],
        )


class _Arm(InProgram):
    upper: int
    middle: int
    tip: int
    hinge_x: float
    hinge_y: float
    hinge_z: float
    chest: int
    left_x: float  # in its axes
    left_y: float
    left_z: float
    inward: float  # the sign of x across the chest
    in_world: int
    always: int
    fade: float


class _Effort(InRow):
    open: int = 0
    progress: float = 0
    pace: float = 0  # of that, from -1 to 1
    swing: float = 0  # radians from the animated hand to its aim
    interest: float = 0
    interest_rate: float = 0
    x: float = 0  # its aim, from the shoulder, in model space
    y: float = 0
    z: float = 0
    x_rate: float = 0
    y_rate: float = 0
    z_rate: float = 0


_arm_at, _effort_at = view(_Arm), view(_Effort)


@part
def _within_reach(line: v.Vector, size: float, front: v.Vector, inward: float) -> v.Vector:
    """The nearest to `line` that an arm of that `size` gets, keeping in front of its shoulder and its chest."""
    left, line = v.cross(v.UP, front), v.times(line, 1 / max(v.length(line) / _FURTHEST, size))
    x, y, z = v.dot(line, left), line[1], v.dot(line, front)
    z = max(z, _NEAREST - 0.6 * (x * x + y * y), 0.6 * x * inward, 0.1)
    line = v.plus(v.plus(v.times(left, x), v.times(front, z)), (0.0, y, 0.0))
    return v.times(line, size / max(v.length(line) / _FURTHEST, 1.0))


@part
def _follow(effort: _Effort, goal: v.Vector, size: float, fastest: float, dt: float) -> None:
    aim, rate = (effort.x, effort.y, effort.z), (effort.x_rate, effort.y_rate, effort.z_rate)
    gap = v.minus(goal, aim)
    # No faster than it could stop from.
    speed = min(v.length(gap) / _LAG, math.sqrt(_QUICKEST * size * v.length(gap)), fastest)
    change = v.times(v.minus(v.times(v.unit(gap, v.ORIGIN), speed), rate), 1 - math.exp(-4 * dt / _LAG))
    rate = v.plus(rate, v.times(change, min(_QUICKEST * size * dt / max(v.length(change), v.TINY), 1.0)))
    effort.x_rate, effort.y_rate, effort.z_rate = rate
    effort.x, effort.y, effort.z = v.plus(aim, v.times(rate, min(dt, _LAG)))


def _reach(s: Call) -> None:
    arm, effort, dt = _arm_at(s, s.stage.settings), _effort_at(s, s.stage.state), elapsed(s)
    resting = s.visit.fresh or effort.progress == 0
    if s.visit.fresh:
        effort.progress = 1.0 if arm.always or effort.open else 0.0
    if dt > 0 and not arm.always:
        effort.open = (effort.open or heard(s, _OPENS)) and not heard(s, _CLOSES)
        # Called off half-way, it slows before it turns back.
        fade, midway = (
            max(arm.fade, v.TINY) * (1.0 if effort.pace > 0 or effort.open else _RETURN),
            0 < effort.progress < 1,
        )
        effort.pace += (2 * effort.open - 1 - effort.pace) * (1 - math.exp(-2.5 * dt / fade) if midway else 1.0)
        effort.progress = clamp(effort.progress + effort.pace * dt / fade / max(effort.swing / _WIDE, 1.0), 0.0, 1.0)
    if effort.progress == 0:
        return

    shoulder, elbow, hand = model_position(s, arm.upper), model_position(s, arm.middle), model_position(s, arm.tip)
    size = max(v.length(v.minus(elbow, shoulder)) + v.length(v.minus(hand, elbow)), v.TINY)
    body, line = body_of(s), v.minus(point(s, 0, arm.in_world), shoulder)
    if arm.in_world:
        line = v.minus(line, v.times((body.velocity_x, body.velocity_y, body.velocity_z), _LAG))
    left = v.rotate(model_rotation(s, arm.chest), (arm.left_x, arm.left_y, arm.left_z))
    front = v.unit(v.cross(left, v.UP), v.FORWARD)
    goal = _within_reach(line, size, front, arm.inward)
    interest = eased(2 + 2 * v.dot(line, front) / size) * number(s, 1)
    if resting:
        effort.x, effort.y, effort.z = goal
        effort.x_rate = effort.y_rate = effort.z_rate = effort.interest_rate = 0.0
        effort.interest = interest
    elif dt > 0:
        _follow(effort, goal, size, _FASTEST * size + math.hypot(body.velocity_x, body.velocity_z), dt)
        effort.interest, effort.interest_rate = v.follow(effort.interest, effort.interest_rate, interest, _INTEREST, dt)

    share = eased(effort.progress) * effort.interest
    if share <= 1e-6:
        return
    # The hand swings about the shoulder and by the front, since a straight line might pass through the body.
    posed, aim = v.minus(hand, shoulder), _within_reach((effort.x, effort.y, effort.z), size, front, arm.inward)
    start, end = v.unit(posed, v.FORWARD), v.unit(aim, v.FORWARD)
    if dt > 0:
        swing = math.acos(clamp(v.dot(start, end), -1.0, 1.0))
        effort.swing = swing if resting else max(effort.swing, swing)
    between = v.unit(v.plus(v.plus(start, end), v.times(front, (1 - v.dot(start, end)) ** 2 / 3)), front)
    hinge = arm.hinge_x, arm.hinge_y, arm.hinge_z
    bend, last_bend = math.acos(min(v.length(posed) / size, 1.0)), math.acos(min(v.length(aim) / size, 1.0))
    # In two goes, as one half turn could be about any axis.
    for half in range(1, 3):
        t = share * half / 2
        way = v.plus(v.times(start, (1 - t) ** 2), v.plus(v.times(between, 2 * t * (1 - t)), v.times(end, t * t)))
        span = size * math.cos(bend + (last_bend - bend) * t)
        target = v.plus(shoulder, v.times(v.unit(way, v.FORWARD), span))
        limbs.reach(s, arm.upper, arm.middle, arm.tip, hinge, target, target, False, 0.0)
