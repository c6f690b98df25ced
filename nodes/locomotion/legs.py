"""The legs that a locomotion node works on, as its kernels are told of them."""

from typing import Annotated, NamedTuple

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.document.fields import Help, Joints
from graph_core.document.problems import FieldError
from graph_core.motion.anatomy import Leg
from graph_core.motion.limbs import Limb, hinge_of, limb_of
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.soles import Sole, Stance, stance_of
from graph_core.runtime.records import NONE, InProgram

Feet = Annotated[Joints, Help("The ankles, hind ones first; found from the skeleton if left out")]

STEEPNESS = "pose.steepness"  # a curve: the degrees by which the ground that the pose stands on rises ahead
MOST_LEGS = 8


class LegShape(InProgram):
    """A `Sole`, and the limb above it."""

    thigh: int
    knee: int
    end: int  # of the shin: the ankle; or, if that hangs from some other bone, the knee's child or the knee
    ankle: int
    toe: int  # or NONE
    end_x: float  # in the frame of `end`
    end_y: float
    end_z: float
    hinge_x: float
    hinge_y: float
    hinge_z: float
    heel_x: float
    heel_y: float
    heel_z: float
    ball_x: float
    ball_y: float
    ball_z: float
    side_x: float
    side_y: float
    side_z: float
    heel_height: float
    ball_height: float
    ankle_height: float
    span: float
    toes: float
    home_x: float  # where it stands, in model space
    home_z: float


class Trunk(InProgram):
    hips: int  # the joint that carries the legs and the spine
    spine: int  # the first of it, or NONE where it isn't a humanoid's; and likewise
    chest: int
    head: int
    left_arm: int
    left_elbow: int
    left_hand: int
    right_arm: int
    right_elbow: int
    right_hand: int
    size: float  # metres: the length of a leg
    chest_height: float


class Legs(NamedTuple):
    stance: Stance
    trunk: Trunk
    shapes: list[LegShape]


def find_legs(program: ProgramBuilder, feet: tuple[str, ...] | None, needed: bool = True) -> Legs:
    rig = program.rig
    stance = stance_of(rig, _named(program, feet) if feet else None)
    soles = stance.soles
    limbs = [_limb(rig, sole.leg) for sole in soles]
    if not soles or None in limbs:
        if needed:
            raise FieldError("feet", "no legs with knees were found on this character; name its ankles here")
        soles = ()
    shapes = [_shape(rig, sole, limb) for sole, limb in zip(soles, limbs, strict=False) if limb]

    top = rig.anatomy.hips if rig.anatomy.chest is None else rig.anatomy.chest
    shared = set(rig.skeleton.lineage(top)).intersection(*(rig.skeleton.lineage(leg.thigh)[:-1] for leg in shapes))
    if not shared:
        raise FieldError("feet", "these legs don't hang from one joint that carries the body")
    roles = rig.roles if len(soles) == 2 and not rig.lack else {}
    arms = (f"{side}_{part}" for side in ("left", "right") for part in ("upper_arm", "lower_arm", "hand"))
    spine, head, *arm_joints = (roles.get(role, NONE) for role in ("spine", "head", *arms))
    size = max((sole.leg_length for sole in soles), default=1.0)
    trunk = Trunk(max(shared), spine, top, head, *arm_joints, size, stance.chest_height)  # type: ignore[call-arg]
    return Legs(stance, trunk, shapes)


def _named(program: ProgramBuilder, feet: tuple[str, ...]) -> tuple[Leg, ...]:
    rig, legs = program.rig, list[Leg]()
    skeleton, known = rig.skeleton, {leg.ankle: leg for leg in rig.anatomy.legs}
    if len(feet) > MOST_LEGS:
        raise FieldError("feet", f"there can be at most {MOST_LEGS}, not {len(feet)}")
    places = skeleton.positions(skeleton.rest)
    for index, name in enumerate(feet):
        ankle = program.joint(("feet", index), name)
        limb = limb_of(rig, ankle)
        if ankle in known and _limb(rig, known[ankle]):
            leg = known[ankle]
        elif limb is None:
            raise FieldError(("feet", index), f'"{name}" needs a knee and a thigh above it')
        else:
            toe = next((joint for joint, parent in enumerate(skeleton.parents) if parent == ankle), None)
            on_left = places[ankle, 0] >= places[rig.anatomy.hips, 0]
            leg = Leg("left" if on_left else "right", limb.upper, ankle, toe, limb.middle)
        for other, earlier in zip(legs, feet, strict=False):
            if other.thigh in skeleton.lineage(ankle) or leg.thigh in skeleton.lineage(other.ankle):
                raise FieldError(("feet", index), f'"{name}" is on the same leg as "{earlier}"')
        legs.append(leg)
    return tuple(legs)


def _limb(rig: Rig, leg: Leg) -> Limb | None:
    if leg.knee is None:
        return None
    if leg.knee in rig.skeleton.lineage(leg.ankle):
        return Limb(leg.thigh, leg.knee, leg.ankle)
    end = next((joint for joint, parent in enumerate(rig.skeleton.parents) if parent == leg.knee), None)
    if end is None:
        return Limb(leg.thigh, leg.knee, leg.knee) if leg.knee in rig.skeleton.tips else None
    return Limb(leg.thigh, leg.knee, end)


def _shape(rig: Rig, sole: Sole, limb: Limb) -> LegShape:
    bare = limb.tip == limb.middle
    end, hinge = (rig.skeleton.tips[limb.tip], np.zeros(3)) if bare else (np.zeros(3), hinge_of(rig, limb))
    vectors = *end, *hinge, *sole.heel, *sole.ball, *sole.side
    lengths = sole.heel_height, sole.ball_height, sole.ankle_height, sole.span, sole.toes, *sole.place[::2]
    return LegShape(*limb, sole.leg.ankle, NONE if sole.leg.toe is None else sole.leg.toe, *vectors, *lengths)
