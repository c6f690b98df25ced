from typing import Annotated, ClassVar

import numpy as np

from graph_core.behaviour.grasps.hand import INDEX, hand_of, has_arms, is_chain
from graph_core.behaviour.grasps.shapes import shape_of
from graph_core.behaviour.grasps.taxonomies import PRESS, grasp_named
from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Kind, Pose, Range, Record, Seconds, Unit, Value, VectorValue
from graph_core.document.problems import FieldError
from graph_core.errors import KinetreeError
from graph_core.motion import limbs, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.retarget.roles import ARM, LEG, SIDES, sided

from ..ik.targets import Space, Target, TargetSpace
from . import reaching
from .blending import SEARCH_ROOM
from .examples import ROTATIONS, Source, bank_of, joints_of
from .fingers import shape_numbers
from .grasp import Side
from .limbs import Limb

Effort = Annotated[Value, Range(0, 1), Help("How far the wrist has come, from its animated place to the target")]
Goal = Annotated[Target, Help("Where the wrist should be, or what is pointed at")]
Facing = Annotated[
    VectorValue, Unit("°"), Help("Pitch, heading and roll of the hand, from fingers along +Z with the palm down")
]
Turned = Annotated[Value, Range(0, 1), Help("How much the hand takes that rotation, rather than the examples'")]
Pointing = Annotated[Value, Range(0, 1), Help("At 1 it points at the target, however far away that is")]


class Example(Record, frozen=True, kw_only=True):
    asset: Annotated[str, Kind.ASSET]
    clip: Annotated[str | None, Kind.CLIP, Help("It starts at rest; the asset's first if left out")] = None
    time: Annotated[Seconds | None, Help("When the hand arrives. Left out, every reach in the clip is taken")] = None
    hand: Annotated[Side, Help("The one that reaches; it is mirrored for the other")] = Side.RIGHT


class ExampleReach(StageNode, tag="example_reach", frozen=True, kw_only=True):
    """Reach or point with either arm and the whole body, as some examples do, with the feet kept in place."""

    family: ClassVar[str] = "IK"

    pose: Pose
    standing: Annotated[tuple[Example, ...], Help("Clips of reaching; the mannequin's if left out")] = ()
    seated: Annotated[tuple[Example, ...], Help("Those for a pose that sits; the mannequin's if left out")] = ()
    left_weight: Effort = 0.0
    left_target: Goal = (0.2, 1.1, 0.4)
    left_rotation: Facing = (0.0, 0.0, 0.0)
    left_turned: Turned = 0.0
    left_point: Pointing = 0.0
    right_weight: Effort = 0.0
    right_target: Goal = (-0.2, 1.1, 0.4)
    right_rotation: Facing = (0.0, 0.0, 0.0)
    right_turned: Turned = 0.0
    right_point: Pointing = 0.0
    legs: Annotated[Value, Range(0, 1), Help("How much the hips and legs join in. They don't while it walks")] = 1.0
    space: TargetSpace = Space.WORLD

    def lower(self, program: ProgramBuilder) -> Op:
        if not has_arms(program.rig):
            return program.stage(self.pose, 0.0)
        standing = _sources(program, "standing", self.standing, "reaches")
        seated = _sources(program, "seated", self.seated, "reaches_seated")
        try:
            tables = _tables_of(program.character, standing, seated)
        except KinetreeError as error:
            raise FieldError((), str(error)) from None
        inputs = []
        for side in SIDES:
            weight, turned, point = (
                (program.clamp(getattr(self, f"{side}_{name}"), 0, 1),) for name in ("weight", "turned", "point")
            )
            target, rotation = (program.values(getattr(self, f"{side}_{name}")) for name in ("target", "rotation"))
            inputs += [weight, target, rotation, turned, point]
        return program.stage(
            self.pose,
            inputs[0][0] + inputs[reaching.ARM_INPUTS][0],
            pose=reaching.reach,
            blended=False,
            inputs=[*inputs, (program.clamp(self.legs, 0, 1),)],
            settings=reaching.Settings(self.space is Space.WORLD, *tables.settings),
            table=tables.limbs,
            numbers=tables.numbers,
            room=2 * (reaching.BLEND + tables.width) + SEARCH_ROOM,
            curves=[f"{side}_{name}" for side in SIDES for name in ("reach_miss", "reaching")],
        )


def _sources(program: ProgramBuilder, field: str, examples: tuple[Example, ...], usual: str) -> tuple[Source, ...]:
    sources = []
    for index, example in enumerate(examples or [Example(asset="builtin:mannequin", clip=usual)]):
        try:
            asset = program.asset("asset", example.asset)
            clip = program.source_clip(example.asset, example.clip) if asset else None
        except FieldError as fault:
            raise FieldError((field, index, *fault.field), fault.cause) from None
        if asset is None or clip is None:
            raise FieldError((field, index, "asset"), f'"{example.asset}" could not be read')
        if example.time is not None and example.time > clip.duration + clip.frame_time / 2:
            raise FieldError((field, index, "time"), f"{example.time:g} s is after the clip's end, {clip.duration:g} s")
        sources.append(Source(clip, asset, example.hand.value, example.time))
    return tuple(sources)


class _Tables:
    """All that the kernel reads, for one character and one choice of examples."""

    def __init__(self, character: Asset, standing: tuple[Source, ...], seated: tuple[Source, ...]) -> None:
        rig = rig_of(character)
        joints = joints_of(rig)
        self._parts: list[Floats] = []
        self.width = ROTATIONS + 4 * len(joints.all)
        has_legs = all(is_chain(rig, ["hips", *sided(side, LEG[:3])]) for side in SIDES)
        listed = self._add(np.array(joints.all, float))
        sizes = rig.body.leg_length, np.linalg.norm(rig.body.place("left_upper_arm") - rig.body.place("hips"))
        self.settings: tuple = 2 * has_legs, listed, len(joints.all), len(joints.spine), self.width, *sizes
        arms, legs = [], []
        for side, outward in zip(SIDES, (1.0, -1.0), strict=True):
            arm = limbs.Limb(*(rig.roles[role] for role in sided(side, ARM[1:])))
            hip, knee = (rig.roles[role] for role in sided(side, LEG[:2]))
            leg = limbs.Limb(hip, knee, rig.roles.get(f"{side}_foot", knee))
            hand = hand_of(character, side)
            shape = shape_of(hand, grasp_named(PRESS))
            knuckle, tip = hand.bases[INDEX], shape.spheres(np.ones(()))[INDEX, -1]
            places = (
                self._add(bank_of(character, side, standing)),
                self._add(bank_of(character, side, seated)),
                self._add(quaternions.multiply(rig.body.axes[list(arm)], quaternions.about_y(outward * np.pi / 2))),
                self._add(np.concatenate([knuckle, unit(tip - knuckle), shape_numbers(shape)])),
            )
            fields: tuple = *arm, *limbs.hinge_of(rig, arm), outward, *places
            arms.append(Limb(*fields))
            fields = *leg, *(limbs.hinge_of(rig, leg) if has_legs else np.zeros(3)), outward
            legs.append(Limb(*fields))
        self.limbs, self.numbers = [*arms, *legs], np.concatenate(self._parts)

    def _add(self, numbers: Floats) -> int:
        """Gives their place from the start of the table."""
        self._parts.append(numbers.ravel())
        return 4 * Limb.words() + sum(len(part) for part in self._parts[:-1])


_tables_of = kept_while_used(recent=4)(_Tables)
