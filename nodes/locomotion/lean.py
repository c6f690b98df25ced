import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Range, Seconds, Unit, Value, Weight
from graph_core.runtime.kit.call import Call, body_of, clamp, elapsed, number, view
from graph_core.runtime.kit.easing import eased, wrapped
from graph_core.runtime.kit.joints import model_position, set_model_position, turn_in_model_space
from graph_core.runtime.kit.vectors import ORIGIN, from_rotation_vector, length, times
from graph_core.runtime.records import NONE, InRow

from .footwork import (
    chase,
    footprint,
    forget_legs,
    leg_at,
    leg_states,
    lying,
    read_foot,
    set_aim,
    trunk_at,
    turned,
)
from .hips import stand
from .legs import Feet, find_legs

_TURNS, _ACCELERATION, _LIMIT, _HALF_LIFE = range(4)
_GRAVITY = 9.81
_HARDEST = 30 * _GRAVITY  # a change of speed in one tick counts as no more than this
_LEVEL_HEAD = 0.6  # of the lean, which the head undoes


class Lean(StageNode, tag="lean", frozen=True, kw_only=True):
    """Tip the body into turns and changes of speed, over feet that stay where they are."""

    family: ClassVar[str] = "Procedural"

    pose: Pose
    turns: Annotated[Value, Range(0, 2), Help("At 1 it leans into a turn as far as balance asks")] = 1.0
    acceleration: Annotated[Value, Range(0, 2), Help("The same, for speeding up and slowing down")] = 0.6
    limit: Annotated[Value, Unit("°"), Range(0, 45), Help("The most that it leans")] = 20.0
    half_life: Annotated[Seconds, Help("In which it takes up half of a change")] = 0.2
    feet: Feet = None
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        _, trunk, legs = find_legs(program, self.feet, needed=False)
        inputs = [
            program.clamp(self.turns, 0, 2),
            program.clamp(self.acceleration, 0, 2),
            program.clamp(self.limit, 0, 45) * (math.pi / 180),
            program.number(self.half_life),
        ]
        return program.stage(
            self.pose,
            self.weight,
            pose=_lean,
            blended=False,
            inputs=[(value,) for value in inputs],
            settings=trunk,
            table=legs,
            state=_Balance(),
            states=leg_states(len(legs)),
            key=self.feet,
        )


class _Balance(InRow):
    """In the character's frame."""

    heading: float = 0  # on the last tick, as is the velocity
    velocity_x: float = 0
    velocity_z: float = 0
    push_x: float = 0  # the acceleration that it leans for, smoothed once
    push_z: float = 0
    x: float = 0  # and again
    z: float = 0
    x_rate: float = 0
    z_rate: float = 0
    drop: float = 0
    sinking: float = 0


_balance_at = view(_Balance)


def _lean(s: Call) -> None:
    balance, body, trunk, dt = _balance_at(s, s.stage.state), body_of(s), trunk_at(s, s.stage.settings), elapsed(s)
    if s.visit.fresh:
        balance.push_x = balance.push_z = balance.x = balance.z = balance.x_rate = balance.z_rate = 0.0
        balance.drop = balance.sinking = 0.0
    elif dt > 0:
        turn = wrapped(body.heading - balance.heading) * number(s, _TURNS)
        x = (body.velocity_x - balance.velocity_x) * number(s, _ACCELERATION) + turn * body.velocity_z
        z = (body.velocity_z - balance.velocity_z) * number(s, _ACCELERATION) - turn * body.velocity_x
        half_life, upright = number(s, _HALF_LIFE), 1 - lying(s)
        share = 1 - 0.5 ** (dt / max(half_life / 4, 1e-9))
        balance.push_x += (clamp(x / dt, -_HARDEST, _HARDEST) * upright - balance.push_x) * share
        balance.push_z += (clamp(z / dt, -_HARDEST, _HARDEST) * upright - balance.push_z) * share
        balance.x, balance.x_rate = chase(balance.x, balance.x_rate, balance.push_x, 0.65 * half_life, dt)
        balance.z, balance.z_rate = chase(balance.z, balance.z_rate, balance.push_z, 0.65 * half_life, dt)
    if dt > 0:
        balance.heading, balance.velocity_x, balance.velocity_z = body.heading, body.velocity_x, body.velocity_z

    axis, limit = (balance.z, 0.0, -balance.x), number(s, _LIMIT)
    push = length(axis)
    if push < 1e-6 or limit <= 0:
        forget_legs(s)
        return
    # It nears its limit gently, and is within a few percent of true balance up to two thirds of it.
    angle = math.atan(push / _GRAVITY)
    axis = times(axis, angle / (1 + (angle / limit) ** 6) ** (1 / 6) / push * s.visit.amount)
    for index in range(s.stage.table_count):
        foot = read_foot(s, index)
        clearance = footprint(leg_at(s, s.stage.table, index), foot, ORIGIN, trunk.size)[0][1]
        set_aim(s, index, foot, 0.5 * trunk.size * eased(4 * clearance / trunk.size), clearance)
    tip = from_rotation_vector(axis)
    set_model_position(s, trunk.hips, turned(tip, model_position(s, trunk.hips)))
    turn_in_model_space(s, trunk.hips, tip)
    if trunk.head != NONE:
        turn_in_model_space(s, trunk.head, from_rotation_vector(times(axis, -_LEVEL_HEAD)))
    drop, sinking = stand(s, 0.0, 0.0, balance.drop, balance.sinking, dt)
    if dt > 0:
        balance.drop, balance.sinking = drop, sinking
