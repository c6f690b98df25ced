import enum
from typing import Annotated, ClassVar

import numpy as np

from graph_core.behaviour.grasps.hand import Hand, hand_of, has_arms
from graph_core.behaviour.grasps.shapes import ROOM, WIDEST, shape_of
from graph_core.behaviour.grasps.solids import NO_SHAPE, SPHERE
from graph_core.behaviour.grasps.taxonomies import Grasp as GraspType
from graph_core.behaviour.grasps.taxonomies import KnownGrasps, grasp_named, grasp_names
from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Range, Unit, Value, VectorValue
from graph_core.motion.arrays import Floats
from graph_core.motion.caching import kept_while_used
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, heading_of, number, part, to_model, vector, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, model_rotation
from graph_core.runtime.records import InProgram

from . import fingers
from .fingers import BONE, DIGIT, SHAPE, three

_GRASP, _GRIP, _SHAPE, _SIZE, _POSITION, _ROTATION = range(6)
_STRIDE, _HALVINGS = 0.125, 5  # of the search for contact, as a share of the closing
_SINKING = 0.06  # how far flesh gives, in radii


class Side(enum.StrEnum):
    LEFT = "left"
    RIGHT = "right"


class HeldSpace(enum.StrEnum):
    HAND = "hand"
    WORLD = "world"


class Grasp(StageNode, tag="grasp", frozen=True, kw_only=True):
    """Open a hand for a type of grasp, and close each finger until it lies on a box, a cylinder or a sphere."""

    family: ClassVar[str] = "IK"

    pose: Pose
    side: Side = Side.RIGHT
    grasp: Annotated[
        Value,
        Range(0, None),
        Help("0 cylindrical, 1 spherical, 2 palmar, 3 tip, 4 lateral, 5 hook, 6 press, then those you registered"),
    ] = 0.0
    grip: Annotated[Value, Range(0, 1), Help("0 leaves the fingers alone, 0.5 is open and ready, and 1 is closed")] = (
        1.0
    )
    shape: Annotated[Value, Range(0, 3), Help("0 nothing, 1 a box, 2 a cylinder along its Y, 3 a sphere")] = 0.0
    size: Annotated[VectorValue, Unit("m"), Help("The shape's full extent along its own axes")] = (0.06, 0.1, 0.06)
    position: Annotated[VectorValue, Unit("m"), Help("Its centre")] = (0.0, -0.05, 0.1)
    rotation: Annotated[VectorValue, Unit("°"), Help("Its pitch about X, heading about Y and roll about Z")] = (
        0.0,
        0.0,
        90.0,
    )
    space: Annotated[
        HeldSpace, Help("The hand's is from the wrist, with Z along the fingers and Y out of the back of the hand")
    ] = HeldSpace.HAND

    def lower(self, program: ProgramBuilder) -> Op:
        hand = hand_of(program.character, self.side.value) if has_arms(program.rig) else None
        if hand is None or hand.joints.max() < 0:
            return program.stage(self.pose, 0.0)
        types = tuple(grasp_named(name) for name in grasp_names())
        return program.stage(
            self.pose,
            self.grip,
            pose=_close,
            blended=False,
            inputs=[
                (program.clamp(self.grasp, 0, len(types) - 1),),
                (program.clamp(self.grip, 0, 1),),
                (program.clamp(self.shape, NO_SHAPE, SPHERE),),
                *(program.values(each) for each in (self.size, self.position, self.rotation)),
            ],
            settings=_Wrist(hand.wrist, self.space is HeldSpace.WORLD, *hand.axes),
            numbers=_shapes(hand, types),
            details=KnownGrasps(tuple(grasp_names())),
        )


@kept_while_used(recent=8)
def _shapes(hand: Hand, types: tuple[GraspType, ...]) -> Floats:
    return np.concatenate([fingers.shape_numbers(shape_of(hand, each)) for each in types])


class _Wrist(InProgram):
    joint: int
    in_world: int
    x: float  # as `Hand.axes`
    y: float
    z: float
    w: float


_wrist_at = view(_Wrist)


@part
def _touching(
    s: Call, digit: int, first: int, closing: float, kind: int, half: v.Vector, point: v.Vector, turn: v.Quaternion
) -> int:
    """The last bone from `first` on that is in the shape when all of them have closed that far, or -1.

    `point` and `turn` are where bone `first` starts, in the shape's frame.
    """
    last = -1
    for index in range(first, 3):
        bone = digit + index * BONE
        span, radius = s.program[bone + fingers.SPAN], s.program[bone + fingers.RADIUS] * (1 - _SINKING)
        if span > 0:
            turn = v.product(turn, fingers.bone_turn(s, bone, closing))
            line = v.rotate(turn, (0.0, 0.0, span))
            for quarter in range(1 + (index == 0), 5):
                if fingers.distance(kind, half, v.plus(point, v.times(line, quarter / 4))) < radius:
                    last = index
            point = v.plus(point, line)
    return last


@part
def _stops(s: Call, digit: int, kind: int, half: v.Vector, point: v.Vector, turn: v.Quaternion) -> v.Vector:
    """How far each bone closes. They go together; one that touches stops those before it, and the rest wrap on."""
    first, free, stops = 0, WIDEST, (1.0, 1.0, 1.0)
    while first < 3:
        touched, blocked = -1, free
        while touched < 0 and blocked < 1:
            free, blocked = blocked, min(blocked + _STRIDE, 1.0)
            touched = _touching(s, digit, first, blocked, kind, half, point, turn)
        if touched < 0:
            break
        for _ in range(_HALVINGS):
            middle = (free + blocked) / 2
            last = _touching(s, digit, first, middle, kind, half, point, turn)
            if last < 0:
                free = middle
            else:
                blocked, touched = middle, last
        for index in range(first, touched + 1):
            stops = free if index == 0 else stops[0], free if index == 1 else stops[1], free if index == 2 else stops[2]
            turn = v.product(turn, fingers.bone_turn(s, digit + index * BONE, free))
            point = v.plus(point, v.rotate(turn, (0.0, 0.0, s.program[digit + index * BONE + fingers.SPAN])))
        first = touched + 1
    return stops


def _close(s: Call) -> None:
    wrist, grip, kind = _wrist_at(s, s.stage.settings), number(s, _GRIP), int(number(s, _SHAPE) + 0.5)
    x, y, z = vector(s, _SIZE)
    half = max(abs(x) / 2, 1e-5), max(abs(y) / 2, 1e-5), max(abs(z) / 2, 1e-5)
    # The hand frame, as the shape sees it.
    turn, origin, centre = v.inverse(v.from_degrees(vector(s, _ROTATION))), v.ORIGIN, vector(s, _POSITION)
    if wrist.in_world:
        turn, origin, centre = v.product(turn, heading_of(s)), model_position(s, wrist.joint), to_model(s, centre)
    origin = v.rotate(turn, v.minus(origin, centre))
    if wrist.in_world:
        turn = v.product(turn, v.product(model_rotation(s, wrist.joint), (wrist.x, wrist.y, wrist.z, wrist.w)))

    opening, closing = eased(2 * grip), eased(2 * grip - 1)
    for index in range(5):
        digit, stops = s.stage.table + int(number(s, _GRASP) + 0.5) * SHAPE + index * DIGIT, (1.0, 1.0, 1.0)
        if kind != NO_SHAPE:
            stops = _stops(
                s, digit, kind, half, v.plus(origin, v.rotate(turn, three(s.program, digit + fingers.BASE))), turn
            )
        ready = clamp(stops[0] - ROOM, WIDEST, 0.0)
        # It follows the way that the search took, which is known to be clear.
        now = ready + (stops[2] - ready) * closing
        fingers.shape_digit(s, digit, (min(now, stops[0]), min(now, stops[1]), now), opening)
