"""A spring chain's kernels.

A bob at the end of each bone is drawn toward where the pose has it, in world space. Springs are implicit, and bones and
limits only ever take speed away, so a chain can't gain energy. A tick is split into steps of nearly one length.
"""

import math

from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, elapsed, inline, number, part, probe_of, to_model, to_world, view
from graph_core.runtime.kit.vectors import Quaternion, Vector
from graph_core.runtime.records import NONE, InProgram, InRow

from .tumbling import GRAVITY

_STIFFNESS, _DAMPING, _GRAVITY, _LIMIT = range(4)
_LONGEST_STEP, _MOST_STEPS = 1 / 480, 64
_SHORTEST_TICK = 1e-5  # seconds; over less, rounding would pass for speed
_FASTEST = 100.0  # m/s
_GROUND_DRAG = 20.0  # a second


class Settings(InProgram):
    radius: float


class Link(InProgram):
    joint: int
    above: int  # the link that it hangs from
    x: float  # its bone's end, in the joint's frame
    y: float
    z: float
    quickness: float  # its frequency over that of its chain's tip
    span: float  # metres; the length of its chain
    share: float  # of the link above, among those that hang from it


class Status(InRow):
    moving: int = 0  # whether the bobs' speeds are known


class Point(InRow):
    x: float = 0
    y: float = 0
    z: float = 0


class Bob(InRow):
    """All in world space but `bend`. Each three words are read as a `Point`."""

    x: float = 0
    y: float = 0
    z: float = 0
    speed_x: float = 0
    speed_y: float = 0
    speed_z: float = 0
    last_head_x: float = 0  # the ends of its bone as the pose had them on the last tick
    last_head_y: float = 0
    last_head_z: float = 0
    last_tail_x: float = 0
    last_tail_y: float = 0
    last_tail_z: float = 0
    bend_x: float = 0  # what it adds to the joint's rotation, as a rotation vector in the parent's frame
    bend_y: float = 0
    bend_z: float = 0
    aim_x: float = 0  # the direction of its bone
    aim_y: float = 0
    aim_z: float = 0
    # The rest is worked out afresh on each tick.
    head_x: float = 0
    head_y: float = 0
    head_z: float = 0
    tail_x: float = 0
    tail_y: float = 0
    tail_z: float = 0
    posed_x: float = 0  # where the pose has the bob at this step
    posed_y: float = 0
    posed_z: float = 0
    turn_x: float = 0  # from its bone as posed to its bone as swung
    turn_y: float = 0
    turn_z: float = 0
    turn_w: float = 1
    strain: float = 0  # how fast its bone would stretch, and then the impulse that stops that
    give: float = 1  # the change of strain for each unit of that impulse


_PLACE, _SPEED, _LAST_HEAD, _LAST_TAIL, _BEND, _AIM, _HEAD, _TAIL, _POSED = range(0, Bob.word("turn_x"), 3)
_WORDS = Bob.words()
_settings_at, _link_at, _status_at = view(Settings), view(Link), view(Status)
_bob_at, _point_at = view(Bob), view(Point)


def ask(s: Call) -> None:
    for index in range(s.stage.table_count):
        link = _link_at(s, s.stage.table, index)
        tail = to_world(s, joints.to_model_space(s, link.joint, (link.x, link.y, link.z)))
        _set(s, index, _HEAD, to_world(s, joints.model_position(s, link.joint)))
        _set(s, index, _TAIL, tail)
        if not s.visit.fresh:
            tail = v.plus(_get(s, index, _PLACE), v.times(_get(s, index, _SPEED), elapsed(s)))
        probe_of(s, index).x, probe_of(s, index).z = tail[0], tail[2]


def swing(s: Call) -> None:
    status, dt, fresh = _status_at(s, s.stage.state), elapsed(s), s.visit.fresh != 0
    if fresh:
        _settle(s, True)
        status.moving, dt = 0, 0.0
    elif dt >= _SHORTEST_TICK and not status.moving:
        for index in range(s.stage.table_count):
            _set(s, index, _SPEED, _capped(v.times(_travel(s, index), 1 / dt)))
        status.moving = 1
    if fresh or dt > 0:
        steps = int(min(max(math.ceil(dt / _LONGEST_STEP - 1e-6), 1), _MOST_STEPS))
        rate, each = 1 / max(dt, _SHORTEST_TICK), min(dt / steps, 2 * _LONGEST_STEP)
        for step in range(steps):
            if dt >= _SHORTEST_TICK:
                for index in range(s.stage.table_count):
                    _push(s, index, step / steps, each, rate)
                _tighten(s)
            for index in range(s.stage.table_count):
                _move(s, index, (step + 1) / steps, each, rate)
        _settle(s, False)
    for index in range(s.stage.table_count):
        link = _link_at(s, s.stage.table, index)
        if fresh or dt > 0:
            # Aimed in the parent's own frame, which may be stretched or mirrored.
            origin = joints.translation(s, link.joint)
            aim = joints.from_model_space(s, joints.parent(s, link.joint), to_model(s, _get(s, index, _PLACE)))
            bone = v.minus(joints.to_parent(s, link.joint, (link.x, link.y, link.z)), origin)
            _set(s, index, _BEND, v.rotation_vector(v.arc(bone, v.minus(aim, origin))))
        bend = v.from_rotation_vector(_get(s, index, _BEND))
        joints.set_rotation(s, link.joint, v.product(bend, joints.rotation(s, link.joint)))


@part
def _settle(s: Call, afresh: bool) -> None:
    for index in range(s.stage.table_count):
        _set(s, index, _LAST_HEAD, _get(s, index, _HEAD))
        _set(s, index, _LAST_TAIL, _get(s, index, _TAIL))
        if afresh:
            _set(s, index, _PLACE, _get(s, index, _TAIL))
            _set(s, index, _SPEED, v.ORIGIN)


@part
def _push(s: Call, index: int, start: float, dt: float, rate: float) -> None:
    """Add a step's spring, drag and gravity to a bob's speed. `start` is how far through the tick it begins."""
    link, bob, travel = _link_at(s, s.stage.table, index), _bob_at(s, s.stage.states, index), _travel(s, index)
    posed_speed = _capped(v.times(travel, rate))
    pull = (math.tau * number(s, _STIFFNESS) * link.quickness) ** 2
    drag = 2 * number(s, _DAMPING) * math.sqrt(pull + GRAVITY / link.span)
    gap = v.minus(v.plus(_get(s, index, _LAST_TAIL), v.times(travel, start)), _get(s, index, _PLACE))
    force = v.plus(v.times(gap, pull), (0.0, -number(s, _GRAVITY), 0.0))
    slip = v.plus(v.minus(_get(s, index, _SPEED), posed_speed), v.times(force, dt))
    speed = v.plus(posed_speed, v.times(slip, 1 / (1 + (drag + pull * dt) * dt)))
    _set(s, index, _SPEED, speed)
    bob.strain = v.dot(v.minus(speed, _head_speed(s, index, rate)), _get(s, index, _AIM))
    bob.give = 1.0 if link.above == NONE else 2.0


@part
def _tighten(s: Call) -> None:
    """Take out all speed that would stretch a bone. The tensions come of one elimination, from the tips up and back."""
    for index in range(s.stage.table_count - 1, -1, -1):
        link, bob = _link_at(s, s.stage.table, index), _bob_at(s, s.stage.states, index)
        if link.above != NONE:
            upper = _bob_at(s, s.stage.states, link.above)
            cosine = v.dot(_get(s, index, _AIM), _get(s, link.above, _AIM))
            upper.give -= link.share * cosine * cosine / bob.give
            upper.strain += link.share * cosine * bob.strain / bob.give
    for index in range(s.stage.table_count):
        link, bob, aim = _link_at(s, s.stage.table, index), _bob_at(s, s.stage.states, index), _get(s, index, _AIM)
        if link.above != NONE:
            bob.strain += v.dot(aim, _get(s, link.above, _AIM)) * _bob_at(s, s.stage.states, link.above).strain
        bob.strain /= bob.give
        _set(s, index, _SPEED, v.minus(_get(s, index, _SPEED), v.times(aim, bob.strain)))
        if link.above != NONE:
            _set(s, link.above, _SPEED, v.plus(_get(s, link.above, _SPEED), v.times(aim, link.share * bob.strain)))


@part
def _move(s: Call, index: int, end: float, dt: float, rate: float) -> None:
    """Move a bob on, to `end` of the way through the tick, within its bone's length, its limit and the ground."""
    link, speed, head = _link_at(s, s.stage.table, index), _get(s, index, _SPEED), _get(s, index, _LAST_HEAD)
    head = v.plus(head, v.times(v.minus(_get(s, index, _HEAD), head), end))
    tail = v.plus(_get(s, index, _LAST_TAIL), v.times(_travel(s, index), end))
    bone, carried = v.minus(tail, head), v.IDENTITY
    if link.above != NONE:
        upper = _bob_at(s, s.stage.states, link.above)
        carried = upper.turn_x, upper.turn_y, upper.turn_z, upper.turn_w
        head = v.plus(_get(s, link.above, _PLACE), v.rotate(carried, v.minus(head, _get(s, link.above, _POSED))))
    size, rest = v.length(bone), v.unit(v.rotate(carried, bone), v.UP)
    wanted = v.unit(v.minus(v.plus(_get(s, index, _PLACE), v.times(speed, dt)), head), rest)
    aim = _within(wanted, rest, math.radians(number(s, _LIMIT)))
    back = v.unit(v.minus(aim, wanted), v.ORIGIN)
    speed = v.minus(speed, v.times(back, min(v.dot(v.minus(speed, _head_speed(s, index, rate)), back), 0.0)))
    lowest = (probe_of(s, index).height + _settings_at(s, s.stage.settings).radius - head[1]) / max(size, v.TINY)
    if aim[1] < lowest:
        rise, kept = min(lowest, 1.0), math.exp(-_GROUND_DRAG * dt)
        aim = v.plus(v.times(v.unit(v.across(aim, v.UP), v.FORWARD), math.sqrt(1 - rise * rise)), (0.0, rise, 0.0))
        speed = speed[0] * kept, max(speed[1], 0.0), speed[2] * kept
    _set(s, index, _PLACE, v.plus(head, v.times(aim, size)))
    _set(s, index, _SPEED, _capped(speed))
    _set(s, index, _AIM, aim)
    _set(s, index, _POSED, tail)
    _set_turn(_bob_at(s, s.stage.states, index), v.product(v.arc(rest, aim), carried))


@part
def _head_speed(s: Call, index: int, rate: float) -> Vector:
    above, travel = _link_at(s, s.stage.table, index).above, v.minus(_get(s, index, _HEAD), _get(s, index, _LAST_HEAD))
    if above == NONE:
        return _capped(v.times(travel, rate))
    return v.plus(_get(s, above, _SPEED), _capped(v.times(v.minus(travel, _travel(s, above)), rate)))


@part
def _within(aim: Vector, rest: Vector, limit: float) -> Vector:
    if v.dot(aim, rest) >= math.cos(limit):
        return aim
    aside = v.unit(v.across(aim, rest), v.any_across(rest))
    return v.plus(v.times(rest, math.cos(limit)), v.times(aside, math.sin(limit)))


@part
def _capped(speed: Vector) -> Vector:
    return v.times(speed, _FASTEST / max(v.length(speed), _FASTEST))


@inline
def _travel(s: Call, index: int) -> Vector:
    return v.minus(_get(s, index, _TAIL), _get(s, index, _LAST_TAIL))


@inline
def _get(s: Call, index: int, word: int) -> Vector:
    point = _point_at(s, s.stage.states + index * _WORDS + word)
    return point.x, point.y, point.z


@inline
def _set(s: Call, index: int, word: int, value: Vector) -> None:
    point = _point_at(s, s.stage.states + index * _WORDS + word)
    point.x, point.y, point.z = value


@inline
def _set_turn(bob: Bob, turn: Quaternion) -> None:
    bob.turn_x, bob.turn_y, bob.turn_z, bob.turn_w = turn
