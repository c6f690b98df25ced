import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import salt_of
from graph_core.compiler.ops import Op
from graph_core.compiler.scalars import Stored
from graph_core.document.entries import StageNode
from graph_core.document.fields import Condition, Help, Pose, Range, Unit, Value, Weight
from graph_core.motion.limits import Chain
from graph_core.runtime.kernels.values import chance
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, body_of, clamp, elapsed, inline, number, part, vector, view
from graph_core.runtime.records import InProgram, InRow

from .eyes import (
    NEAREST,
    angles_of,
    bearing,
    eye_curves,
    eyes_of,
    has_head,
    link_at,
    link_of,
    neck_of,
    roll_eye,
    seen_from,
    sight,
    socket_of,
)

_DRIVEN, _STARTS, _STYLE, _LISTENING = range(4)
_NOD, _SHAKE, _TILT, _ASSENT = range(4)  # the last is a listener's nod
_PEAKS = 15.0, 22.5, -15.0  # degrees about the head's left, up and ahead, at an amount of 1
# A listener's nods: the least and the most.
_PAUSE, _ASSENT_AMOUNT, _ASSENT_PERIOD = (2.0, 6.0), (0.15, 0.35), (0.5, 0.8)

Signed = Annotated[Value, Range(-1, 1)]


class HeadMotion(StageNode, tag="head_motion", frozen=True, kw_only=True):
    """Nod, shake or tilt the head, on top of where it looks. The eyes turn the other way, and stay on their target."""

    family: ClassVar[str] = "Gaze"

    pose: Pose
    nod: Annotated[Value, Range(-2, 2), Help("1 is 15° down")] = 0.0
    shake: Annotated[Value, Range(-2, 2), Help("1 is 22.5° to its left")] = 0.0
    tilt: Annotated[Value, Range(-2, 2), Help("1 is 15° toward its left shoulder")] = 0.0
    start_nod: Annotated[Condition, Help("Plays a whole nod")] = None
    start_shake: Annotated[Condition, Help("Plays a whole shake")] = None
    start_tilt: Annotated[Condition, Help("Plays a tilt to each side")] = None
    amount: Annotated[Signed, Help("Of what is started: 1 is 30°, or for a shake 45°, from peak to peak")] = 0.5
    repetitions: Annotated[Value, Range(1, 100), Help("Of what is started")] = 1.0
    period: Annotated[Value, Unit("s"), Range(0.1, 60), Help("How long each repetition takes")] = 1.0
    listening: Annotated[Condition, Help("Nods a little now and then, as the character's seed decides")] = None
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        if not has_head(program):
            return program.pose(self.pose).op
        neck, busy = neck_of(program), Stored(("head motion", program.node), _Listener, "busy")
        x, y, z = driven = tuple(program.clamp(each, -2, 2) for each in (self.nod, self.shake, self.tilt))
        a, b, c = starts = tuple(map(program.pulse, (self.start_nod, self.start_shake, self.start_tilt)))
        style = (
            program.clamp(self.amount, -1, 1),
            program.clamp(self.repetitions, 1, 100),
            program.clamp(self.period, 0.1, 60),
        )
        listening = program.number(self.listening)
        return program.stage(
            self.pose,
            program.clamp(self.weight, 0, 1) * ((x * x + y * y + z * z + a + b + c + busy) | listening),
            pose=_move_head,
            inputs=[driven, starts, style, (listening,)],
            settings=_Settings(len(neck), salt_of(program.node)),
            table=[*(link_of(program, joint, share=share) for joint, share in neck), *eyes_of(program)],
            shared=busy,
            curves=eye_curves(program),
            states=[_Wave()] * (_ASSENT + 1),
            details=Chain(tuple(joint for joint, _ in neck)),
        )


class _Settings(InProgram):
    links: int  # up to the head; the eyes follow them in the table
    salt: int


class _Listener(InRow):
    busy: float = 0
    draws: int = 0
    listens: int = 0
    wait: float = 0  # seconds until it nods


class _Wave(InRow):
    cycles: float = 0  # that it has played
    repetitions: float = 0
    period: float = 1
    amount: float = 0
    next_amount: float = 0  # from the next cycle on


_settings_at, _listener_at, _wave_at = view(_Settings), view(_Listener), view(_Wave)


def _move_head(s: Call) -> None:
    if elapsed(s) > 0:
        _play(s, elapsed(s))
    nod, shake, tilt = vector(s, _DRIVEN)
    amounts = nod + _height(s, _NOD) + _height(s, _ASSENT), shake + _height(s, _SHAKE), tilt + _height(s, _TILT)
    if v.dot(amounts, amounts) == 0:
        return
    links = _settings_at(s, s.stage.settings).links
    head_link, has_eyes = link_at(s, s.stage.table, links - 1), s.stage.table_count > links
    head = bearing(s, head_link)
    places = lines = v.ORIGIN, v.ORIGIN
    if has_eyes:
        left, right = link_at(s, s.stage.table, links), link_at(s, s.stage.table, links + 1)
        places = socket_of(s, left), socket_of(s, right)
        lines = sight(s, left, v.IDENTITY), sight(s, right, v.IDENTITY)

    turn = v.rotation_vector(seen_from(head, v.from_degrees(v.stretched(amounts, _PEAKS))))
    for index in range(links):
        link = link_at(s, s.stage.table, index)
        joints.turn_in_model_space(s, link.joint, v.from_rotation_vector(v.times(turn, link.share)))

    if has_eyes:
        # How far the eyes converge tells how near their target is, which matters since the head carries them along.
        apart = v.across(v.minus(places[0], places[1]), lines[0])
        nearness = clamp(v.dot(v.minus(lines[1], lines[0]), apart) / (v.dot(apart, apart) + v.TINY), 0.0, 1 / NEAREST)
        head = bearing(s, head_link)
        for index in range(2):
            eye = link_at(s, s.stage.table, links + index)
            line = v.plus(lines[index], v.times(v.minus(places[index], socket_of(s, eye)), nearness))
            yaw, pitch = angles_of(v.rotate(v.inverse(head), line))
            roll_eye(s, eye, head, angles_of(sight(s, eye, head)), yaw, pitch)


@inline
def _play(s: Call, dt: float) -> None:
    listener, (amount, repetitions, period) = _listener_at(s, s.stage.state), vector(s, _STYLE)
    listener.busy = listening = number(s, _LISTENING) != 0
    for index in range(_ASSENT + 1):
        wave = _wave_at(s, s.stage.states, index)
        if index < _ASSENT and vector(s, _STARTS)[index] != 0:
            if wave.cycles >= wave.repetitions:
                wave.cycles, wave.repetitions, wave.amount = 0.0, 0.0, amount
            # One that is under way finishes its cycle first, so that nothing jumps.
            wave.repetitions = (math.floor(wave.cycles) + 1 if wave.repetitions else 0) + round(repetitions)
            wave.period, wave.next_amount = period, amount
        before, wave.cycles = wave.cycles, min(wave.cycles + dt / wave.period, wave.repetitions)
        if math.floor(wave.cycles) > before:
            wave.amount = wave.next_amount
        listener.busy += wave.cycles < wave.repetitions

    wave = _wave_at(s, s.stage.states, _ASSENT)
    if listening:
        if not listener.listens:
            listener.wait = _draw(s, _PAUSE) / 2 + (wave.repetitions - wave.cycles) * wave.period
        listener.wait -= dt
        while listener.wait <= 0:
            wave.amount = wave.next_amount = _draw(s, _ASSENT_AMOUNT)
            wave.period, wave.repetitions = _draw(s, _ASSENT_PERIOD), math.floor(_draw(s, (1.0, 3.0)))
            wave.cycles = min(-listener.wait / wave.period, wave.repetitions)
            listener.wait += wave.period * wave.repetitions + _draw(s, _PAUSE)
    listener.listens = listening


@part
def _height(s: Call, index: int) -> float:
    """A sine, eased in up to its first peak and out from its last, so that the head starts and stops gently."""
    wave = _wave_at(s, s.stage.states, index)
    edge = min(4 * min(wave.cycles, wave.repetitions - wave.cycles), 1.0)
    return wave.amount * math.sin(math.tau * wave.cycles) * edge * (2 - edge)


@part
def _draw(s: Call, between: tuple[float, float]) -> float:
    listener = _listener_at(s, s.stage.state)
    listener.draws += 1
    share = chance(body_of(s).seed, _settings_at(s, s.stage.settings).salt, listener.draws)
    return between[0] + (between[1] - between[0]) * share
