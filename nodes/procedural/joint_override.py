import enum
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Handle, Help, Joint, OptionalVectorValue, Pose, Unit, Weight
from graph_core.motion.ground import FURTHEST
from graph_core.motion.limits import Chain
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, direction_to_model, heading_of, to_model, vector, view
from graph_core.runtime.records import InProgram

_ROTATION, _POSITION, _SCALE = range(3)
_LARGEST_SCALE = 1000.0


class Mode(enum.StrEnum):
    OVERRIDE = "override"
    ADDITIVE = "additive"


class Space(enum.StrEnum):
    LOCAL = "local"
    CHARACTER = "character"
    WORLD = "world"


class JointOverride(StageNode, tag="joint_override", frozen=True, kw_only=True):
    """Turn, move or scale one joint directly. What is left out keeps its animation."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    joint: Annotated[Joint, Help("What hangs from it goes along")]
    rotation: Annotated[
        OptionalVectorValue, Unit("°"), Help("Pitch about X, heading about Y, roll about Z; a local one is from rest")
    ] = None
    position: Annotated[OptionalVectorValue, Unit("m"), Handle(), Help("A local one is from the joint's parent")] = None
    scale: Annotated[OptionalVectorValue, Help("Along the joint's own axes")] = None
    mode: Annotated[Mode, Help("Replace the animation, or add to it")] = Mode.OVERRIDE
    space: Annotated[Space, Help("Whose axes the rotation and position are in")] = Space.LOCAL
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        joint, given = program.joint("joint", self.joint), (self.rotation, self.position, self.scale)
        bounds = FURTHEST, FURTHEST, _LARGEST_SCALE
        return program.stage(
            self.pose,
            self.weight,
            pose=_override,
            inputs=[
                tuple(value.clamp(-most, most) for value in program.values(each)) if each is not None else ()
                for each, most in zip(given, bounds, strict=True)
            ],
            settings=_Settings(
                joint,
                self.mode is Mode.ADDITIVE,
                self.space is Space.LOCAL,
                self.space is Space.WORLD,
                *(each is not None for each in given),
                *program.character.skeleton.rest.rotations[joint],
            ),
            details=Chain((joint,)),
        )


class _Settings(InProgram):
    joint: int
    adds: int
    local: int
    in_world: int
    turns: int
    moves: int
    scales: int
    rest_x: float
    rest_y: float
    rest_z: float
    rest_w: float


_settings_at = view(_Settings)


def _override(s: Call) -> None:
    settings = _settings_at(s, s.stage.settings)
    joint, adds = settings.joint, settings.adds
    if settings.turns:
        turn = v.from_degrees(vector(s, _ROTATION))
        if settings.in_world:
            turn = v.product(v.inverse(heading_of(s)), v.product(turn, heading_of(s)) if adds else turn)
        if settings.local:
            rest = settings.rest_x, settings.rest_y, settings.rest_z, settings.rest_w
            joints.set_rotation(s, joint, v.product(joints.rotation(s, joint) if adds else rest, turn))
        else:
            joints.set_model_rotation(s, joint, v.product(turn, joints.model_rotation(s, joint)) if adds else turn)
    if settings.moves:
        place = vector(s, _POSITION)
        if settings.in_world:
            place = direction_to_model(s, place) if adds else to_model(s, place)
        if settings.local:
            joints.set_translation(s, joint, v.plus(joints.translation(s, joint), place) if adds else place)
        else:
            joints.set_model_position(s, joint, v.plus(joints.model_position(s, joint), place) if adds else place)
    if settings.scales:
        joints.set_scale(
            s, joint, v.stretched(joints.scale(s, joint), vector(s, _SCALE)) if adds else vector(s, _SCALE)
        )
