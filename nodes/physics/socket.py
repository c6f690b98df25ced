from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import (
    Condition,
    Handle,
    Help,
    Joint,
    Kind,
    OptionalJoint,
    OptionalVectorValue,
    Pose,
    Range,
    Seconds,
    Unit,
    Value,
    Vector,
)
from graph_core.document.problems import FieldError
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.props import solid_of
from graph_core.runtime.props import Carried
from graph_core.runtime.records import NONE

from . import carrying
from .gripping import fist_of
from .tumbling import Corner, Flight

_NOTHING = (0.0, 0.0, 0.0)
_FURTHEST = 1e9  # metres
_HEADROOM = 0.3  # leg lengths

Offset = Annotated[Vector, Unit("m")]
Angles = Annotated[Vector, Unit("°"), Help("Pitch about X, heading about Y and roll about Z")]


class Socket(StageNode, tag="socket", frozen=True, kw_only=True):
    """Hang a prop from a joint. It can wait in a sheath or in the world, be taken up, put back, and dropped.

    A hand closes on it; the rest of the pose passes through. Put it after any node that moves its joint.
    """

    family: ClassVar[str] = "Procedural"

    pose: Pose
    asset: Annotated[
        str | None, Kind.ASSET, Help("The prop, such as builtin:sword; left out, a program draws its own")
    ] = None
    scale: Annotated[float, Range(0.001, 1000), Help("Times the asset's own size")] = 1.0
    joint: Annotated[Joint, Help("What holds it")] = "right_hand"
    offset: Annotated[Offset, Help("From the joint, along the character's axes as they are in a T-pose")] = _NOTHING
    rotation: Angles = _NOTHING
    grip: Annotated[Value, Range(0, 1), Help("How far a hand's fingers close on it; at 0 they keep to the pose")] = 1.0
    place: Annotated[OptionalVectorValue, Unit("m"), Handle(), Help("Where it waits, in the world")] = None
    place_rotation: Angles = _NOTHING
    sheath: Annotated[OptionalJoint, Help("Or a joint that it waits on")] = None
    sheath_offset: Offset = _NOTHING
    sheath_rotation: Angles = _NOTHING
    held: Annotated[bool, Help("Whether it starts in hand, though it has a place or a sheath")] = False
    take: Annotated[Condition, Help("It is taken up as this turns true")] = None
    take_event: Annotated[str | None, Help("Or at any event of this name")] = None
    drop: Annotated[Condition, Help("It falls as this turns true")] = None
    drop_event: Annotated[str | None, Help("Or at any event of this name")] = None
    stow: Annotated[Condition, Help("It goes back to its place or its sheath as this turns true")] = None
    stow_event: Annotated[str | None, Help("Or at any event of this name")] = None
    reach: Annotated[
        float | None, Unit("m"), Range(0, None), Help("It isn't taken from further than this; any distance if left out")
    ] = None
    fade: Annotated[Seconds, Help("How long it takes to settle into the hand, or where it waits")] = 0.2

    def lower(self, program: ProgramBuilder) -> Op:
        waits = self.place is not None or self.sheath is not None
        if self.place is not None and self.sheath is not None:
            raise FieldError("sheath", "it can wait in a sheath or at a place, but not both")
        if not waits and (self.stow is not None or self.stow_event):
            raise FieldError("stow_event" if self.stow is None else "stow", "it has no place or sheath to go back to")
        asset = None if self.asset is None else program.asset("asset", self.asset)
        if asset and not asset.meshes:
            program.warn(("asset",), f'"{self.asset}" has no mesh, so there is nothing to draw')
        solid = solid_of(asset, self.scale)

        grip = _mount(program, program.joint("joint", self.joint), self.offset, self.rotation)
        if self.sheath is not None:
            home = _mount(program, program.joint("sheath", self.sheath), self.sheath_offset, self.sheath_rotation)
        else:
            place = self.place if isinstance(self.place, tuple) else _NOTHING
            home = NONE, *place, *_quaternion(self.place_rotation)
        held, fist = self.held or not waits, fist_of(program.rig, grip[0])
        headroom = _HEADROOM * program.rig.body.leg_length if len(fist) else 1.0
        reach = _FURTHEST if self.reach is None else self.reach
        settings: tuple = *grip, *home, *solid.centre, *solid.inertia, reach, self.fade, len(fist), headroom
        first: tuple = (True, *grip, carrying.HELD, 1.0) if held else (False, *home, carrying.WAITING, 0.0)
        return program.stage(
            self.pose,
            1.0,
            pose=carrying.carry,
            ask=carrying.ask,
            probes=len(solid.corners),
            blended=False,
            inputs=[
                *((program.pulse(order),) for order in (self.take, self.drop, self.stow)),
                program.values(0 if self.place is None else self.place),
                (program.clamp(self.grip, 0, 1),),
            ],
            events=[name or "" for name in (self.take_event, self.drop_event, self.stow_event)],
            settings=carrying.Settings(*settings),
            table=[Corner(*corner) for corner in solid.corners],
            numbers=fist,
            state=carrying.State(*first),
            states=[Flight()],
            key=(held, waits, self.asset, self.scale),
            details=Carried(solid.meshes, carrying.State),
        )


def _mount(program: ProgramBuilder, joint: int, offset: tuple[float, ...], angles: tuple[float, ...]) -> tuple:
    """The joint, then a position and a rotation along its own axes, which differ from rig to rig."""
    rig = program.rig
    axes = quaternions.inverse(rig.skeleton.rotations(rig.skeleton.rest)) if rig.lack else rig.body.axes
    position = quaternions.rotate(axes[joint], np.clip(offset, -_FURTHEST, _FURTHEST))
    return joint, *position, *quaternions.multiply(axes[joint], _quaternion(angles))


def _quaternion(angles: tuple[float, ...]) -> Floats:
    pitch, heading, roll = quaternions.from_vectors(np.diag(np.radians(np.fmod(angles, 360))))
    return quaternions.multiply(heading, quaternions.multiply(pitch, roll))
