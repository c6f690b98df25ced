import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Range, Seconds, Unit, Value, Weight
from graph_core.motion.contacts import to_go_curve

from .footwork import leg_states
from .legs import STEEPNESS, Feet, find_legs
from .soundings import ARM
from .warping import Warp, feel_ground, warp_motion, warp_pose


class GaitWarp(StageNode, tag="gait_warp", frozen=True, kw_only=True):
    """Make one gait serve any stride, slope and direction. Root motion changes with the steps, so no foot slides."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    stride: Annotated[Value, Range(0, 2), Help("Multiplies the length of each step, and so the speed")] = 1.0
    steepness: Annotated[
        Value, Unit("°"), Range(-45, 45), Help("How the ground rises ahead of the character; under 0 it falls")
    ] = 0.0
    use_ground: Annotated[bool, Help("A character that has a ground takes its steepness from that instead")] = True
    direction: Annotated[
        Value, Unit("°"), Help("Where it goes while it keeps its heading: 90 is to its left, and 180 backwards")
    ] = 0.0
    arms: Annotated[
        Value, Range(0, 1), Help("How far the arms' swing is reversed with the legs' when it goes backwards")
    ] = 1.0
    half_life: Annotated[Seconds, Help("In which it takes up half of a change to its inputs")] = 0.15
    feet: Feet = None
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        stance, trunk, legs = find_legs(program, self.feet)
        inputs = [
            program.clamp(self.stride, 0, 2),
            program.clamp(self.steepness, -45, 45) * (math.pi / 180),
            program.number(self.direction) * (math.pi / 180),
            program.clamp(self.arms, 0, 1),
            program.number(self.half_life),
            program.number(self.use_ground),
        ]
        return program.stage(
            self.pose,
            self.weight,
            move=warp_motion,
            ask=feel_ground if self.use_ground else None,
            probes=ARM if self.use_ground else 0,
            pose=warp_pose,
            blended=False,
            inputs=[(value,) for value in inputs],
            settings=trunk,
            table=legs,
            state=Warp(),
            states=leg_states(len(legs)),
            key=self.feet,
            curves=[STEEPNESS, *map(to_go_curve, stance.soles)],
        )
