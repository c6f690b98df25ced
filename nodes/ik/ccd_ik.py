from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Joint, Kind, Pose, Range, Record, Size, Unit, Vector, Weight
from graph_core.document.problems import FieldError, FieldPath
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.limbs import Limb, hinge_of
from graph_core.motion.limits import Chain, Limit, humanoid_limits

from .ccd_chain import Link, Place
from .ccd_solver import Settings, solve
from .chains import chain_between
from .targets import Space, Target, TargetSpace

_Span = Annotated[tuple[float, ...] | None, Kind.NUMBERS, Size(2), Unit("°")]
_ANY_ANGLE = (-180.0, 180.0)


class JointLimit(Record, frozen=True, kw_only=True):
    swing: Annotated[float | None, Unit("°"), Range(0, 180), Help("How far the bone may lean, any way")] = None
    twist: Annotated[_Span, Help("The least and most that it may turn about the bone; none at all for a hinge")] = None
    bend: Annotated[_Span, Help("Makes it a hinge: the least and most that it may bend")] = None
    hinge: Annotated[Vector | None, Help("The axis that it bends about, in its own frame; found if left out")] = None


class CCDIK(StageNode, tag="ccd_ik", frozen=True, kw_only=True):
    """Bend a chain of any length, such as a spine and an arm or a tail, until its tip reaches a target."""

    family: ClassVar[str] = "IK"

    pose: Pose
    root: Annotated[Joint, Help("The first joint that turns")]
    tip: Annotated[Joint, Help("The joint that should reach the target")]
    target: Annotated[Target, Help("Where the tip should be")]
    limits: Annotated[
        dict[str, JointLimit] | None,
        Kind.LIMITS,
        Help("How far each joint may turn from the rest pose. Left out, a humanoid has a person's; empty, none"),
    ] = None
    space: TargetSpace = Space.WORLD
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        joints = chain_between(program, program.joint("root", self.root), program.joint("tip", self.tip))
        if len(joints) < 2:
            raise FieldError("tip", "it is the root itself; choose a joint under that")
        bones = _bones(program, joints)
        if self.limits is None:
            usual = humanoid_limits(program.rig).limits
            limits = {joint: usual[joint] for joint in joints[:-1] if joint in usual}
            # On a person's body, the hips and any twist bones keep their animation.
            free = set() if limits else set(joints[:-1])
        else:
            limits, free = self._given_limits(program, joints, bones), set(joints[:-1])
        return program.stage(
            self.pose,
            self.weight,
            pose=solve,
            inputs=[program.values(self.target)],
            settings=Settings(self.space is Space.WORLD),
            table=[Link.of(joint, bone, limits.get(joint), joint in free) for joint, bone in bones.items()],
            room=Place.words() * len(joints),
            details=Chain(tuple(joints), limits),
        )

    def _given_limits(self, program: ProgramBuilder, joints: list[int], bones: dict[int, Floats]) -> dict[int, Limit]:
        limits: dict[int, Limit] = {}
        for name, given in (self.limits or {}).items():
            path = "limits", name
            joint = program.joint(path, name)
            if joint in limits:
                raise FieldError(path, "this joint has limits under another name as well")
            twist, bend = _span((*path, "twist"), given.twist), _span((*path, "bend"), given.bend)
            is_hinge = given.bend is not None or given.hinge is not None
            if is_hinge and given.swing is not None:
                raise FieldError((*path, "swing"), "a hinge can't swing; remove this, or its bend and hinge")
            if joint not in bones:
                program.warn(path, "this joint is not in the chain, so its limits do nothing")
                continue
            centre = program.character.skeleton.rest.rotations[joint]
            if is_hinge:
                hinge = _hinge(program, (*path, "hinge"), given.hinge, joint, joints)
                if given.twist and abs(hinge @ bones[joint]) > 0.999:
                    raise FieldError((*path, "twist"), "the hinge lies along the bone, so its bend is its twist")
                limits[joint] = Limit(centre, bones[joint], 0, twist if given.twist else (0, 0), hinge, bend)
            else:
                limits[joint] = Limit(centre, bones[joint], 180 if given.swing is None else given.swing, twist)
        return limits


def _bones(program: ProgramBuilder, joints: list[int]) -> dict[int, Floats]:
    """The direction from each joint to the next, in its own frame. The tip carries on as the chain came."""
    rest, bones = program.character.skeleton.rest, {}
    onward = np.array([0.0, 1.0, 0.0])
    for joint, below in zip(joints[-2::-1], joints[::-1], strict=False):
        step = rest.translations[below] * rest.scales[joint]
        onward = bones[joint] = unit(step) if step @ step > 1e-18 else quaternions.rotate(rest.rotations[below], onward)
    last = quaternions.rotate(quaternions.inverse(rest.rotations[joints[-1]]), bones[joints[-2]])
    return {joint: bones.get(joint, last) for joint in joints}


def _span(path: FieldPath, given: tuple[float, ...] | None) -> tuple[float, float]:
    low, high = given or _ANY_ANGLE
    if low > high:
        raise FieldError(path, f"the least, {low:g}, is more than the most, {high:g}")
    if low < -180 or high > 180:
        raise FieldError(path, f"{low:g} to {high:g} is not within -180 to 180")
    return low, high


def _hinge(
    program: ProgramBuilder, path: FieldPath, given: tuple[float, ...] | None, joint: int, joints: list[int]
) -> Floats:
    skeleton = program.character.skeleton
    if given is not None:
        if np.linalg.norm(given) < 1e-9:
            raise FieldError(path, "an axis can't be all zeros")
        return np.array(given) / np.linalg.norm(given)
    if skeleton.parents[joint] < 0 or joint == joints[-1]:
        raise FieldError(path, "it can be found only for a joint between two bones; give the axis")
    limb = Limb(int(skeleton.parents[joint]), joint, joints[joints.index(joint) + 1])
    return quaternions.rotate(quaternions.inverse(skeleton.rest.rotations[joint]), hinge_of(program.rig, limb))
