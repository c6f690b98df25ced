import math
from typing import Annotated, Any, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import ONE, Edge, Feed, Op
from graph_core.compiler.scalars import Stored
from graph_core.compiler.stages import StageOp
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Joint, Pose, Range, Value
from graph_core.document.problems import FieldError
from graph_core.motion.ground import FURTHEST
from graph_core.motion.limbs import hinge_of, limb_of
from graph_core.motion.limits import Sway
from graph_core.motion.retarget.roles import ROLES
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, curve, inline, number, view
from graph_core.runtime.kit.limbs import reach
from graph_core.runtime.records import NONE, InProgram, InRow

from .targets import OptionalTarget, Space, TargetSpace, point

_HOLD, _PIN, _TARGET = range(3)
_EASY = 0.97  # of an arm's length
_SHRUG = 0.45  # radians that a collarbone turns at most


class Constraint(StageNode, tag="constraint", frozen=True, kw_only=True):
    """Put back a hand or a foot that the gaze and breathing just before it have dragged away, or pin it to a point."""

    family: ClassVar[str] = "IK"

    pose: Pose
    tip: Annotated[Joint, Help("The hand or foot; a character that has no limb with that role is left as it is")]
    hold: Annotated[Value, Range(0, 1), Help("How far it goes back to the place and rotation that it had")] = 1.0
    hold_curve: Annotated[str | None, Help("A curve of the pose that holds it too, such as a contact")] = None
    target: Annotated[OptionalTarget, Help("Where it is pinned; it keeps the rotation that it had")] = None
    pin: Annotated[Value, Range(0, 1), Help("How far it goes to the target")] = 1.0
    space: TargetSpace = Space.WORLD

    def lower(self, program: ProgramBuilder) -> Op:
        rig = program.rig
        unplayed = self.tip in ROLES and self.tip not in rig.roles and self.tip not in rig.skeleton.joints
        limb = None if unplayed else limb_of(rig, program.joint("tip", self.tip))
        if limb is None and self.tip in ROLES:
            return program.pose(self.pose).op
        if limb is None:
            raise FieldError("tip", f'"{self.tip}" needs a parent and a grandparent to turn')
        above = rig.skeleton.lineage(limb.upper)
        collars = [rig.roles[role] for role in ("left_shoulder", "right_shoulder") if rig.roles.get(role) in above]
        hold, pin = program.clamp(self.hold, 0, 1), program.clamp(0 if self.target is None else self.pin, 0, 1)
        target = program.values(0 if self.target is None else self.target)
        x, y, z = hinge_of(rig, limb)
        parts: dict[str, Any] = {
            "inputs": [(hold,), (pin,), tuple(value.clamp(-FURTHEST, FURTHEST) for value in target)],
            "settings": _Limb(
                *limb, next(iter(collars), NONE), x, y, z, self.space is Space.WORLD, bool(self.hold_curve)
            ),
            "shared": Stored(("constraint", program.node), _Contact, "hold"),
            "curves": [self.hold_curve] if self.hold_curve else [],
        }
        weight = ONE if self.hold_curve else hold | pin
        op = first = program.stage(self.pose, weight, pose=_restore, details=Sway(limb), **parts)
        while isinstance(earlier := first.edges[0].feed.op, StageOp) and _drags(earlier, limb.tip):
            first = earlier
        # A second stage, which changes nothing, notes the tip on the way into the first of those that may drag it.
        noting = StageOp(node=program.node, edges=first.edges, weight=weight, pose=_note, key="noting", **parts)
        first.edges = [Edge(Feed(noting, first.edges[0].feed.wire), synced=True)]
        return op


def _drags(stage: StageOp, tip: int) -> bool:
    """Whether it moves the tip only in passing, if at all."""
    return isinstance(stage.details, Sway) and tip not in stage.details.joints


class _Limb(InProgram):
    upper: int
    middle: int
    tip: int
    collar: int
    hinge_x: float
    hinge_y: float
    hinge_z: float
    in_world: int
    has_curve: int


class _Contact(InRow):
    """The tip before it was dragged, in model space. It lasts from one stage to the other."""

    hold: float = 0
    x: float = 0
    y: float = 0
    z: float = 0
    turn_x: float = 0
    turn_y: float = 0
    turn_z: float = 0
    turn_w: float = 1


_limb_at, _contact_at = view(_Limb), view(_Contact)


def _note(s: Call) -> None:
    limb, contact = _limb_at(s, s.stage.settings), _contact_at(s, s.stage.state)
    contact.hold = clamp(curve(s, 0), number(s, _HOLD), 1.0) if limb.has_curve else number(s, _HOLD)
    if contact.hold > 0 or number(s, _PIN) > 0:
        contact.x, contact.y, contact.z = joints.model_position(s, limb.tip)
        contact.turn_x, contact.turn_y, contact.turn_z, contact.turn_w = joints.model_rotation(s, limb.tip)


def _restore(s: Call) -> None:
    limb, contact, pin = _limb_at(s, s.stage.settings), _contact_at(s, s.stage.state), number(s, _PIN)
    if contact.hold == 0 and pin == 0:
        return
    goal = _toward(joints.model_position(s, limb.tip), (contact.x, contact.y, contact.z), contact.hold)
    if pin > 0:
        goal = _toward(goal, point(s, _TARGET, limb.in_world), pin)
    if limb.collar != NONE:
        _shrug(s, limb, goal)
    reach(s, limb.upper, limb.middle, limb.tip, (limb.hinge_x, limb.hinge_y, limb.hinge_z), goal, goal, False, 0.0)
    wanted = contact.turn_x, contact.turn_y, contact.turn_z, contact.turn_w
    turn = v.product(wanted, v.inverse(joints.model_rotation(s, limb.tip)))
    joints.turn_in_model_space(s, limb.tip, v.part_of(turn, max(contact.hold, pin)))


@inline
def _toward(start: v.Vector, end: v.Vector, share: float) -> v.Vector:
    return v.plus(start, v.times(v.minus(end, start), share))


@inline
def _shrug(s: Call, limb: _Limb, goal: v.Vector) -> None:
    """Bring the shoulder toward a goal for which the arm would have to be straighter than it is, or than is easy."""
    root, shoulder = joints.model_position(s, limb.collar), joints.model_position(s, limb.upper)
    elbow, wrist = joints.model_position(s, limb.middle), joints.model_position(s, limb.tip)
    longest = v.length(v.minus(elbow, shoulder)) + v.length(v.minus(wrist, elbow))
    span = max(_EASY * longest, v.length(v.minus(wrist, shoulder)))
    collar, aim = v.minus(shoulder, root), v.minus(goal, root)
    sizes = v.length(collar) * v.length(aim)
    if v.length(v.minus(goal, shoulder)) > span and sizes > v.TINY:
        now = math.acos(clamp(v.dot(collar, aim) / sizes, -1.0, 1.0))
        needed = math.acos(clamp((v.dot(collar, collar) + v.dot(aim, aim) - span * span) / (2 * sizes), -1.0, 1.0))
        turn = v.about(v.unit(v.cross(collar, aim), v.UP), clamp(now - needed, 0.0, _SHRUG))
        joints.turn_in_model_space(s, limb.collar, turn)
