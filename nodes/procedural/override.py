from dataclasses import dataclass
from typing import Annotated, ClassVar

from graph_core.compiler.assembler import Assembler
from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.compiler.scalars import Stored
from graph_core.compiler.stages import StageOp
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Kind, Pose, Weight
from graph_core.runtime import live
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, curve, set_curve, view
from graph_core.runtime.records import InProgram

from ..blends.layer import JointMask


class Override(StageNode, tag="override", frozen=True, kw_only=True):
    """Show the rotations, translations and curves that a program, such as a tracker, hands it with `override`."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    curves: Annotated[
        tuple[str, ...], Kind.NAMES, Help("Curves that it takes besides the graph's own and the character's morphs")
    ] = ()
    mask: JointMask = None
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        count, taken = len(program.character.skeleton.joints), Stored(("live", program.node), live.Taken, "any")
        op = program.stage(
            self.pose,
            program.clamp(self.weight, 0, 1) * taken,
            self.mask,
            pose=_show,
            settings=_Settings(count),
            shared=taken,
            states=[live.LiveJoint()] * count,
            curves=[*(morph.curve for mesh in program.character.meshes for morph in mesh.morphs), *self.curves],
            details=live.TAKES_LIVE_VALUES,
        )
        return _OverrideOp(**vars(op))


class _Settings(InProgram):
    joints: int


class _Curve(InProgram):
    state: int  # in the row


@dataclass(eq=False, kw_only=True)
class _OverrideOp(StageOp):
    def emit(self, out: Assembler) -> int:
        """Only now are all of the graph's curves known."""
        self.curves = out.curves
        self.table = [_Curve(out.state(live.curve_key(self.node, name), live.LiveCurve())) for name in out.curves]
        return super().emit(out)


_settings_at, _curve_at = view(_Settings), view(_Curve)
_live_joint_at, _live_curve_at = view(live.LiveJoint), view(live.LiveCurve)


def _show(s: Call) -> None:
    for joint in range(_settings_at(s, s.stage.settings).joints):
        given = _live_joint_at(s, s.stage.states, joint)
        if given.turn_weight > 0:
            own, turn = (
                joints.rotation(s, joint),
                v.normalised((given.turn_x, given.turn_y, given.turn_z, given.turn_w)),
            )
            if given.turn_weight < 1:
                turn = v.product(own, v.part_of(v.product(v.inverse(own), turn), given.turn_weight))
            joints.set_rotation(s, joint, turn)
        if given.weight > 0:
            kept = v.times(joints.translation(s, joint), 1 - given.weight)
            joints.set_translation(s, joint, v.plus(kept, v.times((given.x, given.y, given.z), given.weight)))
    for place in range(s.stage.table_count):
        value = _live_curve_at(s, _curve_at(s, s.stage.table, place).state)
        if value.weight > 0:
            set_curve(s, place, curve(s, place) * (1 - value.weight) + value.value * value.weight)
