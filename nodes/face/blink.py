import math
from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import salt_of
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Condition, Help, Pose, Range, Seconds, Value, Weight
from graph_core.document.problems import FieldError
from graph_core.motion import quaternions
from graph_core.motion.facing import facing_axes
from graph_core.motion.retarget.roles import SIDES
from graph_core.runtime.kernels.values import chance
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, body_of, clamp, elapsed, inline, number, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.records import InProgram, InRow

from ..gaze.eyes import EYE_PITCH, eye_curves
from .showing import Showing, add, begin, own_curve, own_table, show

_BLINKING, _TRIGGER, _FOLLOW = range(3)
_SHUT_AT = 1 / 3  # of a blink
_FULL_PITCH = math.sin(EYE_PITCH)
_DROOP = 0.6  # how far the lids close when the eyes are that far down; that far up, they are wide
_NO_EYE, _BY_CURVES = -1, -2  # in place of a joint
_LEVEL = 1e-4
_MOST_AT_ONCE = 10_000  # blinks that one step counts through, however fast its clock runs


class Blink(StageNode, tag="blink", frozen=True, kw_only=True):
    """Blink at random times, and let the lids follow the eyes up and down. It adds to the action units 43 and 5."""

    family: ClassVar[str] = "Face"

    pose: Pose
    blinking: Annotated[Condition, Help("Whether it blinks of its own accord")] = True
    trigger: Annotated[Condition, Help("Blink now")] = None
    shortest: Annotated[Seconds, Range(0.05, None), Help("The least time from one blink to the next")] = 4.0
    longest: Annotated[Seconds, Range(0.05, None), Help("The most time from one blink to the next")] = 8.0
    duration: Annotated[Seconds, Range(0.01, None), Help("The eyes are shut a third of the way through it")] = 0.25
    follow: Annotated[Value, Range(0, 1), Help("How far the lids follow the eyes")] = 1.0
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        if self.longest < self.shortest:
            raise FieldError("longest", f"{self.longest:g} s is less than the shortest, {self.shortest:g} s")
        if self.shortest < self.duration:
            raise FieldError("duration", f"{self.duration:g} s is more than the shortest wait, {self.shortest:g} s")
        showing = Showing(program, (f"{unit}_{side}" for unit in ("au43", "au5") for side in SIDES))
        timing = _Timing(self.shortest, self.longest, self.duration, salt_of(program.node))
        eyes = [_eye(program, side, showing) for side in SIDES]
        return program.stage(
            self.pose,
            self.weight,
            pose=_blink,
            inputs=[(program.number(self.blinking),), (program.pulse(self.trigger),), program.values(self.follow)],
            state=_State(),
            **showing.parts([timing, *eyes], eye_curves(program)),
        )


class _Timing(InProgram):
    shortest: float
    longest: float
    duration: float
    salt: int


class _Eye(InProgram):
    closed: int  # channels
    wide: int
    joint: int
    ahead_x: float  # in its frame
    ahead_y: float
    ahead_z: float
    up_x: float  # in its parent's
    up_y: float
    up_z: float


class _State(InRow):
    since: float = 0  # seconds since the last blink was due
    count: int = 0
    shown: int = 0  # whether that one was made


def _eye(program: ProgramBuilder, side: str, showing: Showing) -> _Eye:
    closed, wide = showing.places[f"au43_{side}"], showing.places[f"au5_{side}"]
    if eye_curves(program):
        return _Eye(closed, wide, _BY_CURVES, *v.FORWARD, *v.UP)
    if (joint := program.rig.roles.get(f"{side}_eye")) is None:
        return _Eye(closed, wide, _NO_EYE, *v.FORWARD, *v.UP)
    ahead, up = quaternions.rotate(facing_axes(program.character)[joint], np.array([v.FORWARD, v.UP]))
    return _Eye(closed, wide, joint, *ahead, *quaternions.rotate(program.character.skeleton.rest.rotations[joint], up))


_timing_at, _eye_at, _state_at, _TIMING_WORDS = view(_Timing), view(_Eye), view(_State), _Timing.words()


def _blink(s: Call) -> None:
    shut, begun = _closure(s), False
    for side in range(2):
        eye, pitch = _eye_at(s, own_table(s) + _TIMING_WORDS, side), 0.0
        if eye.joint >= 0:
            ahead = v.rotate(joints.rotation(s, eye.joint), (eye.ahead_x, eye.ahead_y, eye.ahead_z))
            pitch = v.dot(ahead, (eye.up_x, eye.up_y, eye.up_z))
        elif eye.joint == _BY_CURVES:
            pitch = math.sin(math.radians(own_curve(s, 2 * side + 1)))
        pitch = clamp(pitch / _FULL_PITCH, -1.0, 1.0) * clamp(number(s, _FOLLOW), 0.0, 1.0)
        if shut > 0 or abs(pitch) > _LEVEL:
            if not begun:
                begin(s)
                begun = True
            droop = max(-pitch, 0.0) * _DROOP
            add(s, eye.closed, droop + (1 - droop) * shut)
            add(s, eye.wide, max(pitch, 0.0) * (1 - shut))
    if begun:
        show(s)


@inline
def _closure(s: Call) -> float:
    """Move the clock on, and say how far a blink has shut the eyes."""
    timing, state, dt = _timing_at(s, own_table(s)), _state_at(s, s.stage.state), elapsed(s)
    if dt > 0:
        state.since = min(state.since + dt, timing.longest + _MOST_AT_ONCE * timing.shortest)
        while True:
            # The first may come early, so that a crowd doesn't start with a stare.
            least = timing.shortest if state.count else timing.shortest / 4
            wait = least + (timing.longest - least) * chance(body_of(s).seed, timing.salt, state.count)
            if state.since < wait:
                break
            state.since, state.count, state.shown = state.since - wait, state.count + 1, number(s, _BLINKING) != 0
        if number(s, _TRIGGER) != 0 and not (state.shown and state.since < timing.duration):
            state.since, state.count, state.shown = dt, state.count + 1, True
    through = state.since / timing.duration
    if not state.shown or through >= 1:
        return 0.0
    share = through / _SHUT_AT if through < _SHUT_AT else (1 - through) / (1 - _SHUT_AT)
    return eased(share)
