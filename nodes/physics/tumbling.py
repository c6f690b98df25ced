"""A rigid thing that falls, bounces and comes to rest on the ground."""

import math

from graph_core.runtime.kit.call import Call, inline, part, probe_of, view
from graph_core.runtime.kit.vectors import (
    ORIGIN,
    UP,
    Quaternion,
    Vector,
    cross,
    dot,
    from_rotation_vector,
    inverse,
    length,
    normalised,
    plus,
    product,
    rotate,
    stretched,
    times,
    unit,
)
from graph_core.runtime.records import InProgram, InRow

GRAVITY = 9.81
_LONGEST_STEP, _MOST_STEPS, _SWEEPS = 1 / 240, 64, 6
_FRICTION, _BOUNCE = 0.7, 0.25
_BOUNCES_FROM = 1.0  # m/s
_ROLLING = 5.0  # how fast it loses spin on the ground, a second
_STILL, _STILL_FOR = 0.02, 0.25  # m/s, and seconds
_MOVED = 0.005  # metres by which the ground must change to wake it


class Corner(InProgram):
    """From the centre of mass. The stage's table has these, and a probe lies under each."""

    x: float
    y: float
    z: float


class Flight(InRow):
    """The centre of mass, in world space."""

    x: float = 0
    y: float = 0
    z: float = 0
    turn_x: float = 0
    turn_y: float = 0
    turn_z: float = 0
    turn_w: float = 1
    speed_x: float = 0
    speed_y: float = 0
    speed_z: float = 0
    spin_x: float = 0
    spin_y: float = 0
    spin_z: float = 0
    still: float = 0  # seconds for which it has hardly moved


_corner_at = view(Corner)


@inline
def place_of(flight: Flight) -> tuple[Vector, Quaternion]:
    return (flight.x, flight.y, flight.z), (flight.turn_x, flight.turn_y, flight.turn_z, flight.turn_w)


@part
def corner(s: Call, index: int, turn: Quaternion) -> Vector:
    at = _corner_at(s, s.stage.table, index)
    return rotate(turn, (at.x, at.y, at.z))


@part
def tumble(s: Call, flight: Flight, inertia: Vector, dt: float, ground_may_move: bool) -> None:
    place, turn = place_of(flight)
    if flight.still > _STILL_FOR and not (ground_may_move and abs(_clearance(s, place, turn)) > _MOVED):
        return
    speed, spin = (flight.speed_x, flight.speed_y, flight.speed_z), (flight.spin_x, flight.spin_y, flight.spin_z)
    ease = 1 / inertia[0], 1 / inertia[1], 1 / inertia[2]
    steps = int(min(math.ceil(dt / _LONGEST_STEP - 1e-6) + (dt < 1e-6), _MOST_STEPS))
    step, touched = min(dt / steps, 4 * _LONGEST_STEP), False
    for _ in range(steps):
        speed = speed[0], speed[1] - GRAVITY * step, speed[2]
        speed, spin, touches = _collide(s, place, turn, speed, spin, ease, step)
        if touches:
            spin, touched = times(spin, math.exp(-_ROLLING * step)), True
        place = plus(place, times(speed, step))
        turn = normalised(product(from_rotation_vector(times(spin, step)), turn))
        place = place[0], place[1] - min(_clearance(s, place, turn), 0.0), place[2]
    slow = length(speed) + length(spin) * math.sqrt(inertia[0] + inertia[1] + inertia[2]) < _STILL
    flight.still = flight.still + dt if touched and slow else 0.0
    if flight.still > _STILL_FOR:
        speed = spin = ORIGIN
    flight.x, flight.y, flight.z = place
    flight.turn_x, flight.turn_y, flight.turn_z, flight.turn_w = turn
    flight.speed_x, flight.speed_y, flight.speed_z = speed
    flight.spin_x, flight.spin_y, flight.spin_z = spin


@part
def _clearance(s: Call, place: Vector, turn: Quaternion) -> float:
    least = math.inf
    for index in range(s.stage.table_count):
        least = min(least, place[1] + corner(s, index, turn)[1] - probe_of(s, index).height)
    return least


@part
def _collide(
    s: Call, place: Vector, turn: Quaternion, speed: Vector, spin: Vector, ease: Vector, step: float
) -> tuple[Vector, Vector, bool]:
    """Stop each corner that would pass through the ground in this step, by impulses on a mass of 1."""
    touches = False
    for sweep in range(_SWEEPS):
        for index in range(s.stage.table_count):
            arm = corner(s, index, turn)
            gap = max(place[1] + arm[1] - probe_of(s, index).height, 0.0)
            sinking = -(speed[1] + cross(spin, arm)[1])
            if sinking * step <= gap:
                continue
            touches = True
            change = sinking * (1 + _BOUNCE) if sweep == 0 and sinking > _BOUNCES_FROM else sinking - gap / step
            lever, response = _lever(turn, ease, arm, UP)
            push = change / response
            speed, spin = plus(speed, times(UP, push)), plus(spin, times(lever, push))
            x, _, z = plus(speed, cross(spin, arm))
            against = unit((-x, 0.0, -z), ORIGIN)
            lever, response = _lever(turn, ease, arm, against)
            drag = min(math.hypot(x, z) / response, _FRICTION * push)
            speed, spin = plus(speed, times(against, drag)), plus(spin, times(lever, drag))
        if not touches:
            break
    return speed, spin, touches


@part
def _lever(turn: Quaternion, ease: Vector, arm: Vector, direction: Vector) -> tuple[Vector, float]:
    """For a unit impulse at `arm`: the spin that it adds, and the speed that it gives that point."""
    torque = cross(arm, direction)
    spin = rotate(turn, stretched(rotate(inverse(turn), torque), ease))
    return spin, 1 + dot(spin, torque)
