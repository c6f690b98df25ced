"""A socket's kernels: a prop waits, is held, or is loose, and goes from one to another without a jump."""

from graph_core.runtime.kernels.memory import run_of
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import (
    Call,
    clamp,
    elapsed,
    heading_of,
    heard,
    inline,
    number,
    part,
    probe_of,
    to_world,
    vector,
    view,
)
from graph_core.runtime.kit.easing import eased
from graph_core.runtime.kit.joints import model_position, model_rotation
from graph_core.runtime.kit.vectors import Quaternion, Vector
from graph_core.runtime.records import NONE, GroundKind, InProgram, InRow

from .gripping import close_fingers
from .tumbling import Corner, Flight, corner, place_of, tumble

WAITING, HELD, LOOSE = range(3)
_TAKE, _DROP, _STOW, _PLACE, _GRIP = range(5)  # inputs; the first three are events too
_FASTEST, _FASTEST_SPIN = 50.0, 40.0  # m/s and rad/s; more than this was a jump, not a throw
_QUICKEST_GRIP = 0.1  # seconds
_SHORTEST_TICK = 1e-4  # seconds; over less, rounding would pass for speed


class Settings(InProgram):
    joint: int
    grip_x: float
    grip_y: float
    grip_z: float
    grip_turn_x: float
    grip_turn_y: float
    grip_turn_z: float
    grip_turn_w: float
    sheath: int  # NONE where it waits in the world
    home_x: float
    home_y: float
    home_z: float
    home_turn_x: float
    home_turn_y: float
    home_turn_z: float
    home_turn_w: float
    centre_x: float
    centre_y: float
    centre_z: float
    inertia_x: float
    inertia_y: float
    inertia_z: float
    reach: float
    fade: float
    knuckles: int  # how many follow the table
    headroom: float  # metres over the ground, from which a hand closes fully


class State(InRow):
    """Up to `mode`, it is what programs read. No tick depends on that part, so a step of no time may write it."""

    held: int
    anchor: int
    x: float
    y: float
    z: float
    turn_x: float
    turn_y: float
    turn_z: float
    turn_w: float
    mode: int
    closed: float  # the hand, from 0 to 1
    left: float = 0  # of the fade, from 1 to 0
    gap_x: float = 0  # from where it belongs to where it was as the fade began, along the world's axes
    gap_y: float = 0
    gap_z: float = 0
    twist_x: float = 0
    twist_y: float = 0
    twist_z: float = 0


_settings_at, _state_at, _flight_at = view(Settings), view(State), view(Flight)
_CORNER_WORDS = Corner.words()


def ask(s: Call) -> None:
    centre, turn = place_of(_flight_at(s, s.stage.states))
    loose = _state_at(s, s.stage.state).mode == LOOSE
    hand = to_world(s, model_position(s, _settings_at(s, s.stage.settings).joint))
    for index in range(s.stage.table_count):
        x, _, z = v.plus(centre, corner(s, index, turn)) if loose else hand
        probe_of(s, index).x, probe_of(s, index).z = x, z


def carry(s: Call) -> None:
    socket, state, flight = (
        _settings_at(s, s.stage.settings),
        _state_at(s, s.stage.state),
        _flight_at(s, s.stage.states),
    )
    dt, centre = elapsed(s), (socket.centre_x, socket.centre_y, socket.centre_z)
    if state.mode == LOOSE:
        if dt > 0:
            inertia = socket.inertia_x, socket.inertia_y, socket.inertia_z
            tumble(s, flight, inertia, dt, run_of(s).ground != GroundKind.NONE)
        place, turn = place_of(flight)
        place = v.minus(place, v.rotate(turn, centre))
    else:
        if dt > 0:
            state.left = max(state.left - dt / max(socket.fade, v.TINY), 0.0)
        place, turn = _mounted(s, socket, state.mode)
        share = eased(state.left)
        place = v.plus(place, v.times((state.gap_x, state.gap_y, state.gap_z), share))
        turn = v.product(v.from_rotation_vector(v.times((state.twist_x, state.twist_y, state.twist_z), share)), turn)
        if dt > 0:
            _track(flight, v.plus(place, v.rotate(turn, centre)), turn, dt, s.visit.fresh != 0)
    if run_of(s).dt > 0:
        _obey(s, socket, state, place, turn)

    if dt > 0:
        closing = dt / max(socket.fade, _QUICKEST_GRIP)
        # A hand that is put on the ground opens, or its fingers would curl into it.
        wanted = clamp(1.25 * (place[1] - probe_of(s, 0).height) / socket.headroom - 0.25, 0.0, 1.0)
        state.closed += clamp(wanted * (state.mode == HELD) - state.closed, -closing, closing)
    if state.closed > 0:
        close_fingers(s, s.stage.table + s.stage.table_count * _CORNER_WORDS, socket.knuckles, _grip(s, state))

    state.held = state.mode == HELD
    state.anchor = socket.joint if state.mode == HELD else socket.sheath if state.mode == WAITING else NONE
    origin, axes = _frame(s, state.anchor)
    state.x, state.y, state.z = v.rotate(v.inverse(axes), v.minus(place, origin))
    state.turn_x, state.turn_y, state.turn_z, state.turn_w = v.normalised(v.product(v.inverse(axes), turn))


@part
def _grip(s: Call, state: State) -> float:
    return number(s, _GRIP) * eased(state.closed)


@part
def _obey(s: Call, socket: Settings, state: State, place: Vector, turn: Quaternion) -> None:
    """One order a tick, of those that would change something. So one event can both draw and sheathe."""
    if state.mode != HELD and _told(s, _TAKE):
        mode = HELD
    elif state.mode != WAITING and _told(s, _STOW):
        mode = WAITING
    else:
        if (state.mode == HELD or socket.sheath != NONE) and _told(s, _DROP):
            state.mode = LOOSE
        return
    goal, facing = _mounted(s, socket, mode)
    if mode == WAITING or v.length(v.minus(place, goal)) <= socket.reach:
        state.mode, state.left = mode, 1.0
        state.gap_x, state.gap_y, state.gap_z = v.minus(place, goal)
        state.twist_x, state.twist_y, state.twist_z = v.rotation_vector(v.product(turn, v.inverse(facing)))


@inline
def _told(s: Call, order: int) -> bool:
    return number(s, order) != 0 or heard(s, order)


@part
def _mounted(s: Call, socket: Settings, mode: int) -> tuple[Vector, Quaternion]:
    """Where it belongs when held or waiting, in the world."""
    if mode == HELD:
        joint, place = socket.joint, (socket.grip_x, socket.grip_y, socket.grip_z)
        turn = socket.grip_turn_x, socket.grip_turn_y, socket.grip_turn_z, socket.grip_turn_w
    else:
        joint = socket.sheath
        place = vector(s, _PLACE) if joint == NONE else (socket.home_x, socket.home_y, socket.home_z)
        turn = socket.home_turn_x, socket.home_turn_y, socket.home_turn_z, socket.home_turn_w
    origin, axes = _frame(s, joint)
    return v.plus(origin, v.rotate(axes, place)), v.product(axes, turn)


@part
def _frame(s: Call, joint: int) -> tuple[Vector, Quaternion]:
    if joint == NONE:
        return v.ORIGIN, v.IDENTITY
    return to_world(s, model_position(s, joint)), v.normalised(v.product(heading_of(s), model_rotation(s, joint)))


@part
def _track(flight: Flight, centre: Vector, turn: Quaternion, dt: float, fresh: bool) -> None:
    """Keep its speed and spin, for when it is let go."""
    last, last_turn = place_of(flight)
    if fresh or dt >= _SHORTEST_TICK:
        rate = 0.0 if fresh else 1 / dt
        speed = v.times(v.minus(centre, last), rate)
        spin = v.times(v.rotation_vector(v.product(turn, v.inverse(last_turn))), rate)
        flight.speed_x, flight.speed_y, flight.speed_z = speed if v.length(speed) < _FASTEST else v.ORIGIN
        flight.spin_x, flight.spin_y, flight.spin_z = v.times(spin, _FASTEST_SPIN / max(v.length(spin), _FASTEST_SPIN))
    flight.x, flight.y, flight.z = centre
    flight.turn_x, flight.turn_y, flight.turn_z, flight.turn_w = turn
    flight.still = 0.0
