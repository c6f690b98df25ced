import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Range, Unit, Value, Weight
from graph_core.motion.contacts import contact_curve, to_go_curve, with_contacts
from graph_core.motion.prepared import PreparedClip

from .bedding import BED_PROBES, RESTS, Rest
from .footwork import leg_states
from .legs import STEEPNESS, Feet, find_legs
from .placing import ask
from .planting import plant
from .soundings import BODY_PROBES, FOOT_PROBES
from .treads import Carriage, Tread


class FootIK(StageNode, tag="foot_ik", frozen=True, kw_only=True):
    """Stand the feet on the character's ground, and hold each still while it is down."""

    family: ClassVar[str] = "IK"

    pose: Pose
    feet: Feet = None
    lock: Annotated[Value, Range(0, 1), Help("How firmly a planted foot is held against sliding")] = 1.0
    tilt: Annotated[Value, Range(0, 1), Help("How far each foot takes the slope of the ground")] = 1.0
    steepest: Annotated[float, Unit("°"), Range(0, 60), Help("The most that a foot is tilted")] = 60.0
    skim: Annotated[bool, Help("A swinging foot gives up some of its height where its leg is cramped")] = True
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        stance, trunk, legs = find_legs(program, self.feet)
        skeleton = program.character.skeleton

        def analyse(clip: PreparedClip) -> PreparedClip:
            return with_contacts(clip, skeleton, stance)

        return program.stage(
            self.pose,
            self.weight,
            ask=ask,
            pose=plant,
            probes=BODY_PROBES + FOOT_PROBES * len(legs) + BED_PROBES,
            inputs=[
                *((program.clamp(value, 0, 1),) for value in (self.lock, self.tilt)),
                (program.number(math.tan(math.radians(self.steepest))),),
                (program.number(self.skim),),
            ],
            settings=trunk,
            table=legs,
            state=Carriage(),
            states=[*leg_states(len(legs)), *(Tread() for _ in legs), *[Rest()] * RESTS],
            key=self.feet,
            curves=[STEEPNESS, *(name(sole) for sole in stance.soles for name in (contact_curve, to_go_curve))],
            analyse=analyse,
        )
