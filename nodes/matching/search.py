"""The kernels of `motion_matching`. They choose a frame, and the core plays it from the next tick on."""

import math

from graph_core.runtime.kernels.memory import integer_at
from graph_core.runtime.kit.call import Call, body_of, clamp, elapsed, inline, number, part, view
from graph_core.runtime.records import Hook, InProgram, InRow

from .features import BLOCK, FEATURES, GAIN_WEIGHT, HEADING_WEIGHT, HORIZONS, PATH, PLACE_WEIGHT, RATE, SPEED, TURN

WANTED_SPEED, WANTED_TURN, WANTED_STRAFE, CURSOR = range(4)  # its inputs
LAST_SECONDS = 0.25  # of a take, in which it must be left
LEAST_RUN = 0.2  # seconds that a frame must have before those, to be jumped to

_QUERY = len(Hook)
_SEARCH_INTERVAL, _HOLD = 0.1, 0.2  # seconds between searches, and after a jump
_STEPS_A_SECOND = 20  # of the predicted path
_BETTER, _MARGIN = 0.75, 0.15  # a jump must bring the cost under this share of staying's, less the margin
_NEAR = 0.5  # seconds; a jump this short within a take would only stutter
_WALKING = 0.4  # leg lengths a second, under which steering would make standing feet slide
_MOST_OWED = 0.3  # seconds of travel, and radians
_STEERING_RATE = 6.0  # a second


class Settings(InProgram):
    width: int  # of a frame
    leg: float
    half_life: float
    stretch: float
    steering: float  # radians a second


class Take(InProgram):
    frames: int  # in words from the end of this table, as are its boxes
    boxes: int
    count: int
    choices: int  # how many frames, from the first, may be jumped to
    duration: float
    loop: int


class Cursor(InRow):
    """What the ops under the stage read."""

    take: float = 0
    time: float = 0
    jump: float = 0
    haste: float = 0  # its playing speed, less 1


class State(InRow):
    wait: float = 0  # seconds until the next search
    steer: float = 0  # radians a second
    speed: float = 0  # what it has been asked for, smoothed
    strafe: float = 0
    was: float = 0  # how fast that was, a while ago
    lag: float = 0  # metres and radians that it has fallen behind by, to be made up in a second
    angle: float = 0


_settings_at, _take_at, _cursor_at, _state_at = view(Settings), view(Take), view(Cursor), view(State)
_TAKE_WORDS = Take.words()


def match(s: Call) -> None:
    settings, state, dt = _settings_at(s, s.stage.settings), _state_at(s, s.stage.state), elapsed(s)
    cursor = _cursor_at(s, integer_at(s, s.stage.inputs, 3 * CURSOR).value)
    # A replay's file can set any word of the row, and NaN must not pass.
    if not (0 <= cursor.take < s.stage.table_count and abs(cursor.time + cursor.haste) < math.inf):
        cursor.take = cursor.time = cursor.haste = 0.0
    take = _take_at(s, s.stage.table, min(max(int(cursor.take), 0), s.stage.table_count - 1))
    time = cursor.time + s.visit.dt * (1 + cursor.haste)
    cursor.time = time % take.duration if take.loop else clamp(time, 0.0, take.duration)
    # A state above may have restarted its clips while it was silent.
    cursor.jump = s.visit.fresh
    s.visit.turn += state.steer * s.visit.dt

    follows = 1 - 0.5 ** (dt / settings.half_life)
    if s.visit.fresh:
        body = body_of(s)
        state.speed, state.strafe = body.velocity_z, body.velocity_x
        state.was = math.hypot(state.speed, state.strafe)
    state.speed += (number(s, WANTED_SPEED) - state.speed) * follows
    state.strafe += (number(s, WANTED_STRAFE) - state.strafe) * follows
    state.was += (math.hypot(state.speed, state.strafe) - state.was) * follows

    frame = _frame(s, settings, take, cursor.time)
    ending = not take.loop and cursor.time > take.duration - LAST_SECONDS
    state.wait -= dt
    if state.wait <= 1e-9 or ending or s.visit.fresh:
        state.wait = _SEARCH_INTERVAL
        _ask(s, settings, state, frame)
        staying = math.inf if ending else _BETTER * _cost(s, settings, frame, math.inf) - _MARGIN
        found, index = _search(s, settings, staying, int(cursor.take), -1.0 if ending else cursor.time)
        if found >= 0:
            cursor.take, cursor.time, cursor.jump, state.wait = found, index / RATE, 1.0, _HOLD
            frame = _frame(s, settings, _take_at(s, s.stage.table, found), cursor.time)
    _steer(s, settings, state, cursor, frame)


@inline
def _start(s: Call) -> int:
    return s.stage.table + s.stage.table_count * _TAKE_WORDS


@inline
def _frame(s: Call, settings: Settings, take: Take, time: float) -> int:
    index = int(time * RATE + 0.5)
    return _start(s) + take.frames + (index % take.count if take.loop else min(index, take.count - 1)) * settings.width


@part
def _ask(s: Call, settings: Settings, state: State, frame: int) -> None:
    """The query is the pose that is playing, and the path of a body that comes round to what is wanted."""
    query, dt = s.stage.hooks + _QUERY, 1 / _STEPS_A_SECOND
    for column in range(FEATURES + PATH, settings.width):
        s.work[query + column] = s.program[frame + column]
    turn, follows = math.radians(number(s, WANTED_TURN)), 1 - 0.5 ** (dt / settings.half_life)
    x = z = heading = 0.0
    speed, strafe, done, scale = state.speed, state.strafe, 0, PLACE_WEIGHT / settings.leg
    for index in range(len(HORIZONS)):
        while done < HORIZONS[index] * _STEPS_A_SECOND - 0.5:
            speed += (number(s, WANTED_SPEED) - speed) * follows
            strafe += (number(s, WANTED_STRAFE) - strafe) * follows
            sine, cosine = math.sin(heading + turn * dt / 2), math.cos(heading + turn * dt / 2)
            x, z = x + (strafe * cosine + speed * sine) * dt, z + (speed * cosine - strafe * sine) * dt
            heading, done = heading + turn * dt, done + 1
        at, by = query + FEATURES + 3 * index, 1 / HORIZONS[index]
        s.work[at], s.work[at + 1], s.work[at + 2] = x * scale * by, z * scale * by, heading * HEADING_WEIGHT * by
    s.work[query + FEATURES + PATH - 1] = (math.hypot(x, z) / HORIZONS[-1] - state.was) * GAIN_WEIGHT / settings.leg


@inline
def _cost(s: Call, settings: Settings, frame: int, most: float) -> float:
    """It stops adding once past `most`."""
    total = 0.0
    for column in range(FEATURES, settings.width):
        total += (s.program[frame + column] - s.work[s.stage.hooks + _QUERY + column]) ** 2
        if total >= most:
            break
    return total


@part
def _search(s: Call, settings: Settings, best: float, playing: int, time: float) -> tuple[int, int]:
    """The take and frame that cost least, if under `best`; else -1. Those near `time` of `playing` are passed over."""
    found, chosen, width = -1, 0, settings.width
    for number_of_take in range(s.stage.table_count):
        take = _take_at(s, s.stage.table, number_of_take)
        for first in range(0, take.choices, BLOCK):
            box, least = _start(s) + take.boxes + first // BLOCK * 2 * width, 0.0
            for column in range(FEATURES, width):
                wanted = s.work[s.stage.hooks + _QUERY + column]
                least += (wanted - clamp(wanted, s.program[box + column], s.program[box + width + column])) ** 2
                if least >= best:
                    break
            for index in range(first, min(first + BLOCK, take.choices) if least < best else first):
                if number_of_take != playing or time < 0 or not (take.loop or abs(index / RATE - time) < _NEAR):
                    cost = _cost(s, settings, _start(s) + take.frames + index * width, best)
                    if cost < best:
                        best, found, chosen = cost, number_of_take, index
    return found, chosen


@inline
def _steer(s: Call, settings: Settings, state: State, cursor: Cursor, frame: int) -> None:
    """No take goes at just the speed and turn that are wanted, so it is hurried and bent to make up what it owes."""
    dt, speed, wanted = elapsed(s), s.program[frame + SPEED], math.hypot(state.speed, state.strafe)
    turn, share = math.radians(number(s, WANTED_TURN)), min(dt * _STEERING_RATE, 1.0)
    moving = clamp(min(speed, wanted) / (_WALKING * settings.leg), 0.0, 1.0)
    travel, turned = math.hypot(s.visit.x, s.visit.z), math.copysign(1.0, s.visit.dt) * s.visit.turn
    state.lag = clamp(state.lag + wanted * dt - travel, -_MOST_OWED * wanted, _MOST_OWED * wanted)
    state.angle = clamp(state.angle + turn * dt - turned, -_MOST_OWED, _MOST_OWED) if moving > 0 else 0.0
    haste = clamp((wanted + state.lag) / max(speed, 1e-6) - 1, -settings.stretch, settings.stretch)
    cursor.haste += (haste * moving - cursor.haste) * share
    lacking = turn + state.angle - s.program[frame + TURN] * (1 + cursor.haste)
    state.steer += (clamp(lacking, -settings.steering, settings.steering) * moving - state.steer) * share
