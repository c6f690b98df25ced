import math
from itertools import accumulate
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import salt_of
from graph_core.compiler.ops import Op
from graph_core.compiler.scalars import Stored
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Range, Value, Weight
from graph_core.runtime.kernels.values import chance
from graph_core.runtime.kit.call import Call, body_of, elapsed, inline, number, part, view
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.records import InProgram, InRow

from .eyes import Angles, angles_of, bearing, eye_curves, eyes_of, link_at, link_of, roll_eye, sight

# The statistics of "Eyes Alive" (Lee, Badler and Badler, 2002), in degrees and seconds.
# By mode: off, listening, talking.
_LARGEST = 0.0, 10.0, 12.0
_MUTUAL = 1.0, 0.75, 0.41  # the chance of looking at the target
_MUTUAL_HOLD = (1.0, 0.0), (7.92, 1.57), (3.13, 3.16)  # mean and deviation
_AWAY_HOLD = (1.0, 0.0), (0.43, 0.24), (0.93, 0.80)
_DIRECTIONS = tuple(accumulate((15.54, 6.46, 17.69, 7.44, 16.80, 7.89, 20.38, 7.79)))  # from the right, through up
_SHARES = 1.0, 0.75, 0.5, 0.75  # of the largest: sideways, slanting, vertical, slanting


class Saccades(StageNode, tag="saccades", frozen=True, kw_only=True):
    """Let the eyes dart away and back as a listener's or a talker's do, as the character's seed decides."""

    family: ClassVar[str] = "Gaze"

    pose: Pose
    mode: Annotated[Value, Range(0, 2), Help("0 off, 1 listening, 2 talking")] = 1.0
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        eyes = eyes_of(program)
        if not eyes:
            return program.pose(self.pose).op
        mode, busy = program.clamp(self.mode, 0, 2), Stored(("saccades", program.node), _Glance, "busy")
        return program.stage(
            self.pose,
            program.clamp(self.weight, 0, 1) * (mode.at_least(0.5) | busy),
            pose=_dart,
            inputs=[(mode,)],
            settings=_Settings(salt_of(program.node)),
            table=[link_of(program, program.rig.roles["head"]), *eyes],
            shared=busy,
            curves=eye_curves(program),
        )


class _Settings(InProgram):
    salt: int


class _Glance(InRow):
    """One saccade, in degrees, and the hold after it."""

    busy: float = 0
    mode: int = 0
    draws: int = 0
    time: float = 0
    duration: float = 0
    hold: float = 0
    from_yaw: float = 0
    from_pitch: float = 0
    yaw: float = 0
    pitch: float = 0


_settings_at, _glance_at = view(_Settings), view(_Glance)


def _dart(s: Call) -> None:
    glance, mode = _glance_at(s, s.stage.state), int(number(s, 0) + 0.5)
    if elapsed(s) > 0:
        if mode != glance.mode:
            _set_off(s, mode)
            glance.time = 0.0
        glance.time += elapsed(s)
        while mode and glance.time >= glance.duration + glance.hold:
            over = glance.time - glance.duration - glance.hold
            _set_off(s, mode)
            glance.time = over
        glance.busy = mode != 0 or glance.time < glance.duration
    yaw, pitch = _offset(glance)
    if yaw != 0 or pitch != 0:
        head = bearing(s, link_at(s, s.stage.table, 0))
        for index in range(1, 3):
            eye = link_at(s, s.stage.table, index)
            now = angles_of(sight(s, eye, head))
            roll_eye(s, eye, head, now, now[0] + math.radians(yaw), now[1] + math.radians(pitch))


@inline
def _offset(glance: _Glance) -> Angles:
    if glance.time >= glance.duration:
        return glance.yaw, glance.pitch
    share = glance.time / glance.duration
    left = 1 - eased(share)
    return glance.yaw + (glance.from_yaw - glance.yaw) * left, glance.pitch + (glance.from_pitch - glance.pitch) * left


@part
def _set_off(s: Call, mode: int) -> None:
    glance = _glance_at(s, s.stage.state)
    glance.from_yaw, glance.from_pitch = _offset(glance)
    glance.mode, glance.yaw, glance.pitch, glance.hold = mode, 0.0, 0.0, 0.0
    mean, deviation = _MUTUAL_HOLD[mode]
    if _draw(s) >= _MUTUAL[mode]:
        way, drawn = 0, _draw(s) * _DIRECTIONS[-1]
        while drawn > _DIRECTIONS[way]:
            way += 1
        size = min(-6.9 * math.log(15 * (1 - _draw(s)) / 15.7), _LARGEST[mode] * _SHARES[way % 4])
        glance.yaw, glance.pitch = -size * math.cos(way * math.pi / 4), size * math.sin(way * math.pi / 4)
        mean, deviation = _AWAY_HOLD[mode]
    while glance.hold <= 0:
        glance.hold = mean + deviation * math.sqrt(-2 * math.log(1 - _draw(s))) * math.cos(math.tau * _draw(s))
    glance.duration = 0.025 + 0.0024 * math.hypot(glance.yaw - glance.from_yaw, glance.pitch - glance.from_pitch)


@inline
def _draw(s: Call) -> float:
    glance = _glance_at(s, s.stage.state)
    glance.draws += 1
    return chance(body_of(s).seed, _settings_at(s, s.stage.settings).salt, glance.draws)
