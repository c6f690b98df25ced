from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Joint, OptionalVectorValue, Pose, Range, Unit, Value, Weight
from graph_core.document.problems import FieldError
from graph_core.motion.limbs import hinge_of, limb_of
from graph_core.motion.limits import Chain
from graph_core.runtime.kit.call import Call, heading_of, number, vector, view
from graph_core.runtime.kit.joints import set_model_rotation
from graph_core.runtime.kit.limbs import reach
from graph_core.runtime.kit.vectors import from_degrees, inverse, product
from graph_core.runtime.records import InProgram

from .targets import OptionalTarget, Space, Target, TargetSpace, point

_TARGET, _SOFTNESS, _POLE, _ROTATION = range(4)


class TwoBoneIK(StageNode, tag="two_bone_ik", frozen=True, kw_only=True):
    """Bend an arm or a leg so that its tip reaches a target, or points straight at one that is too far."""

    family: ClassVar[str] = "IK"

    pose: Pose
    tip: Annotated[Joint, Help("Its parent and grandparent turn; for a hand or a foot, twist bones aren't counted")]
    target: Annotated[Target, Help("Where the tip should be")]
    pole: Annotated[OptionalTarget, Help("What the elbow or knee points at; as in the pose if left out")] = None
    rotation: Annotated[
        OptionalVectorValue,
        Unit("°"),
        Help("How the tip should face, as `rotations` would give it: pitch about X, heading about Y, roll about Z"),
    ] = None
    softness: Annotated[
        Value, Range(0, 0.5), Help("The last part of its reach, in which it falls short rather than snap straight")
    ] = 0.0
    space: TargetSpace = Space.WORLD
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        limb = limb_of(program.rig, program.joint("tip", self.tip))
        if limb is None:
            raise FieldError("tip", f'"{self.tip}" needs a parent and a grandparent to turn')
        aims = [program.values(0 if aim is None else aim) for aim in (self.pole, self.rotation)]
        x, y, z = hinge_of(program.rig, limb)
        return program.stage(
            self.pose,
            self.weight,
            pose=_solve,
            details=Chain(limb),
            inputs=[program.values(self.target), (program.clamp(self.softness, 0, 0.5),), *aims],
            settings=_Limb(*limb, x, y, z, self.space is Space.WORLD, self.pole is not None, self.rotation is not None),
        )


class _Limb(InProgram):
    upper: int
    middle: int
    tip: int
    hinge_x: float
    hinge_y: float
    hinge_z: float
    in_world: int
    has_pole: int
    has_rotation: int


_limb_at = view(_Limb)


def _solve(s: Call) -> None:
    limb = _limb_at(s, s.stage.settings)
    hinge, target = (limb.hinge_x, limb.hinge_y, limb.hinge_z), point(s, _TARGET, limb.in_world)
    pole = point(s, _POLE, limb.in_world) if limb.has_pole else target
    reach(s, limb.upper, limb.middle, limb.tip, hinge, target, pole, limb.has_pole != 0, number(s, _SOFTNESS))
    if limb.has_rotation:
        turn = from_degrees(vector(s, _ROTATION))
        set_model_rotation(s, limb.tip, product(inverse(heading_of(s)), turn) if limb.in_world else turn)
