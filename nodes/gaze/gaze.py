from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import ZERO, Op
from graph_core.compiler.scalars import Stored
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Kind, Pose, Range, Unit, Value
from graph_core.document.problems import FieldError
from graph_core.motion.facing import viewpoint
from graph_core.motion.ground import FURTHEST
from graph_core.motion.limits import Sway
from graph_core.motion.retarget.roles import ARM, SIDES, sided
from graph_core.runtime.records import NONE

from ..ik.targets import OptionalTarget, Space, Target, TargetSpace
from . import layout
from .easing import Turn
from .eyes import Link, eye_curves, eyes_of, has_head, link_of, neck_of
from .looking import look


class Gaze(StageNode, tag="gaze", frozen=True, kw_only=True):
    """Look at a target as a person does. The eyes get there first, and the head, chest and lower back follow."""

    family: ClassVar[str] = "Gaze"

    pose: Pose
    target: Annotated[Target, Help("What it looks at")]
    influence: Annotated[
        Value, Range(0, 3), Help("What turns: 0 the eyes, 1 the head too, 2 the chest too, 3 the lower back too")
    ] = 1.0
    offset_angle: Annotated[Value, Unit("°"), Range(-90, 90), Help("How far beside the target it looks")] = 0.0
    offset_direction: Annotated[Value, Unit("°"), Help("To which side: 0 its right, 90 up, 180 its left")] = 0.0
    head_target: Annotated[OptionalTarget, Help("What the head faces while the gaze doesn't need it")] = None
    head_weight: Annotated[Value, Range(0, 1), Help("How far the head turns to its own target")] = 1.0
    speed: Annotated[Value, Range(0.1, 3), Help("Times a person's usual speeds")] = 1.0
    hold_curves: Annotated[
        tuple[str, ...],
        Kind.NAMES,
        Help("Two curves that say when the left and the right hand are held; the trunk then keeps them within reach"),
    ] = ()
    space: TargetSpace = Space.WORLD
    weight: Annotated[Value, Range(0, 1), Help("How far it turns to the target; a sudden change is eased")] = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        if len(self.hold_curves) not in (0, 2):
            raise FieldError("hold_curves", "name two curves, the left hand's and the right's, or none")
        if not has_head(program):
            return program.pose(self.pose).op
        body, eyes = _body(program), eyes_of(program, len(self.hold_curves))
        left, up, _ = viewpoint(program.rig)
        weight = program.clamp(self.weight, 0, 1)
        head_weight = ZERO if self.head_target is None else program.clamp(self.head_weight, 0, 1)
        busy = Stored(("gaze", program.node, program.character.skeleton.joints), layout.Attention, "busy")
        trunk = program.character.skeleton.parents[neck_of(program)[0][0]]
        points = [program.values(0 if each is None else each) for each in (self.target, self.head_target)]
        numbers = (
            weight,
            head_weight,
            program.clamp(self.influence, 0, 3),
            program.clamp(self.offset_angle, -90, 90),
            program.number(self.offset_direction),
            program.clamp(self.speed, 0.1, 3),
        )
        return program.stage(
            self.pose,
            weight | head_weight | busy,
            pose=look,
            inputs=[*(tuple(x.clamp(-FURTHEST, FURTHEST) for x in each) for each in points), *zip(numbers)],
            settings=layout.Settings(
                len(body), self.space is Space.WORLD, bool(self.hold_curves), left, up, *_arms(program)
            ),
            table=[link_of(program, max(trunk, 0)), *body, *eyes],
            shared=busy,
            curves=(*self.hold_curves, *eye_curves(program)),
            states=[Turn()] * (layout.EYES + 2),
            room=layout.Bone.words() * len(body),
            details=Sway(tuple(link.joint for link in body)),
        )


def _body(program: ProgramBuilder) -> list[Link]:
    """From the lower back to the head. A joint that a leg hangs from stays still."""
    roles, skeleton, neck = program.rig.roles, program.character.skeleton, neck_of(program)
    legs = {joint for side in SIDES for joint in skeleton.lineage(roles[f"{side}_upper_leg"])}
    trunk = [joint for joint in skeleton.lineage(neck[0][0])[:-1] if joint not in legs]
    trunk = trunk[trunk.index(roles["spine"]) :] if roles.get("spine") in trunk else trunk
    chest = trunk.index(roles["chest"]) if roles.get("chest") in trunk else 1
    groups = {layout.BACK: trunk[:chest], layout.CHEST: trunk[chest:]}
    return [
        *(link_of(program, joint, group, 1 / len(joints)) for group, joints in groups.items() for joint in joints),
        *(link_of(program, joint, layout.HEAD, share) for joint, share in neck),
    ]


def _arms(program: ProgramBuilder) -> list[int]:
    arms = [[program.rig.roles.get(role, NONE) for role in sided(side, ARM[1:])] for side in SIDES]
    return [NONE if NONE in arm else joint for arm in arms for joint in arm]
