from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import ONE, Op
from graph_core.compiler.stages import StageOp
from graph_core.document.entries import StageNode
from graph_core.document.fields import (
    Condition,
    Help,
    Mask,
    OptionalJoint,
    Pose,
    Range,
    Seconds,
    Unit,
    Value,
    VectorValue,
    Weight,
)
from graph_core.document.problems import FieldError
from graph_core.errors import KinetreeError
from graph_core.motion.masks import joint_weights
from graph_core.physics.driving import Driver, Settings
from graph_core.physics.engines import NotInstalled, find_engine
from graph_core.physics.ragdoll import Ragdoll, ragdoll_of, set_up
from graph_core.runtime import records
from graph_core.runtime.program import InPython

from ..ik.targets import Space

_SLOWEST = 5  # times slower than real time that it may be played, and still finish its fade


class Physics(StageNode, tag="physics", frozen=True, kw_only=True):
    """Hand the body to a physics engine: all of it to fall as a ragdoll, or a masked part to reel from a hit."""

    family: ClassVar[str] = "Physics"

    pose: Pose
    engine: Annotated[str, Help('"mujoco", or a name that a program or a package has registered')] = "mujoco"
    active: Annotated[Condition, Help("It runs while this is true; always, if this and `hit` are left out")] = None
    strength: Annotated[Value, Range(0, 1), Help("0 is limp; at 1 its muscles hold the pose")] = 0.0
    hit: Annotated[Condition, Help("As this turns true it is struck, and runs for `hit_time`")] = None
    hit_joint: Annotated[OptionalJoint, Help("Where it is struck; the chest if left out")] = None
    impulse: Annotated[VectorValue, Unit("N·s"), Help("How hard it is struck, and which way")] = (0.0, 0.0, -60.0)
    space: Annotated[Space, Help("Whose axes the impulse is along")] = Space.CHARACTER
    hit_time: Annotated[Seconds, Help("How long it runs after a hit, before it fades")] = 0.6
    fade: Annotated[Seconds, Help("How long it takes to blend back into the pose")] = 0.5
    mass: Annotated[float, Unit("kg"), Range(0.01, 1e5), Help("Of the whole body")] = 70.0
    mask: Annotated[Mask, Help("What is simulated; the rest follows the pose. With the hips in it, it falls")] = None
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        op = program.stage(self.pose, self.weight, self.mask, blended=False)
        assert isinstance(op, StageOp)
        skeleton = program.character.skeleton
        mask = joint_weights(skeleton, op.mask)
        try:
            ragdoll = ragdoll_of(program.character)
        except KinetreeError as error:
            raise FieldError((), str(error)) from None
        pinned: list[bool] = []
        for part, joint in zip(ragdoll.parts, ragdoll.joints, strict=True):
            pinned.append(not mask[joint] and (part.parent < 0 or pinned[part.parent]))
        if all(pinned):
            raise FieldError("mask", "it leaves out every part of the ragdoll")
        hit_part = self._hit_part(program, ragdoll, pinned)
        try:
            engine = find_engine(self.engine)
            rigged = set_up(ragdoll, tuple(pinned), self.mass, engine)
        except NotInstalled as error:
            program.warn(("engine",), f"{error}. Until then this passes its pose on")
            return program.pose(self.pose).op
        except KinetreeError as error:
            raise FieldError("engine", str(error)) from None
        driver = Driver(skeleton, rigged, Settings(mask, hit_part, self.hit_time, self.fade, self.space is Space.WORLD))

        hit = program.pulse(self.hit)
        active = ONE if self.active is None and self.hit is None else program.number(self.active).truth()
        # A spring with no half-life jumps, so this one is a timer: 1 while it is wanted, and a half when it has surely
        # faded out. From then on the core skips the stage, and a sleeping ragdoll costs no call of Python.
        wanted = active | hit
        longest = _SLOWEST * (self.fade + (0 if self.hit is None else self.hit_time) + 0.1)
        allowed = ((program.remember(records.Code.SPRING, wanted, ~wanted * longest) - 0.5) * 10).clamp(0, 1)
        op.weight = op.weight * allowed.truth()
        op.inputs = (active,), (hit,), program.values(self.impulse), (program.clamp(self.strength, 0, 1),), (allowed,)
        op.pose, op.move = InPython(driver.pose), InPython(driver.move) if driver.falls else None
        op.states, op.key = [records.Value()] * driver.words, (engine, tuple(pinned), tuple(ragdoll.joints))
        return op

    def _hit_part(self, program: ProgramBuilder, ragdoll: Ragdoll, pinned: list[bool]) -> int:
        if self.hit_joint is None:
            rig = program.rig
            chest = rig.roles.get("upper_chest", rig.roles.get("chest", rig.roles.get("spine", rig.anatomy.hips)))
            part = max(int(ragdoll.owners[chest]), 0)
            return pinned.index(False) if pinned[part] else part
        part = max(int(ragdoll.owners[program.joint("hit_joint", self.hit_joint)]), 0)
        if pinned[part]:
            raise FieldError("hit_joint", f'"{self.hit_joint}" is outside the mask, so a hit there would do nothing')
        return part
