import math
from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Range, Unit, Value, Weight
from graph_core.motion import quaternions
from graph_core.motion.facing import facing_axes
from graph_core.motion.limits import Sway
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, body_of, elapsed, number, set_curve, view
from graph_core.runtime.records import NONE, InProgram, InRow

_RATE, _DEPTH = range(2)
_DEPTH_HALF_LIFE = 0.4  # seconds


class Breathing(StageNode, tag="breathing", frozen=True, kw_only=True):
    """Raise and lower the chest, while the head keeps facing the same way. The curve `breath` is the air it holds."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    rate: Annotated[Value, Unit("/min"), Range(0, 120), Help("Breaths a minute; 0 holds the breath")] = 15.0
    depth: Annotated[Value, Unit("°"), Range(0, 5), Help("How far the chest pitches each way")] = 1.0
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        roles = {} if program.rig.lack else program.rig.roles
        chest, neck = roles.get("chest", roles.get("spine", NONE)), roles.get("neck", roles.get("head", NONE))
        if neck == NONE or chest not in program.character.skeleton.lineage(neck):
            neck = NONE
        x, y, z = quaternions.rotate(facing_axes(program.character)[chest], np.array(v.LEFT))
        return program.stage(
            self.pose,
            self.weight,
            pose=_breathe,
            inputs=[(program.clamp(self.rate, 0, 120),), (program.clamp(self.depth, 0, 5),)],
            settings=_Chest(chest, neck, x, y, z),
            state=_Lungs(),
            curves=["breath"],
            details=Sway(tuple(joint for joint in (chest, neck) if joint != NONE)) if chest != NONE else None,
        )


class _Chest(InProgram):
    joint: int
    neck: int
    left_x: float  # in its own frame
    left_y: float
    left_z: float


class _Lungs(InRow):
    phase: float = 0
    depth: float = 0
    depth_rate: float = 0


_chest_at, _lungs_at = view(_Chest), view(_Lungs)


def _breathe(s: Call) -> None:
    chest, lungs, dt = _chest_at(s, s.stage.settings), _lungs_at(s, s.stage.state), elapsed(s)
    if body_of(s).posed == 1:
        lungs.depth = number(s, _DEPTH)
    if dt > 0:
        lungs.phase = (lungs.phase + dt * number(s, _RATE) / 60) % 1
        lungs.depth, lungs.depth_rate = v.follow(lungs.depth, lungs.depth_rate, number(s, _DEPTH), _DEPTH_HALF_LIFE, dt)
    swell = math.sin(math.tau * lungs.phase)
    set_curve(s, 0, lungs.depth * (1 + swell) / 2)
    if chest.joint == NONE:
        return
    x, y, z, w = turn = v.about((chest.left_x, chest.left_y, chest.left_z), -math.radians(lungs.depth) * swell)
    joints.set_rotation(s, chest.joint, v.product(joints.rotation(s, chest.joint), turn))
    if chest.neck != NONE:
        between, joint = v.IDENTITY, joints.parent(s, chest.neck)
        while joint != chest.joint:
            between, joint = v.product(joints.rotation(s, joint), between), joints.parent(s, joint)
        x, y, z = v.rotate(v.inverse(between), (-x, -y, -z))
        joints.set_rotation(s, chest.neck, v.product((x, y, z, w), joints.rotation(s, chest.neck)))
