"""What a stage's kernel can read from its `Call`."""

import math
from collections.abc import Callable

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    body_of,
    clamp,
    ear_at,
    event_of,
    integer_at,
    probe_of,
    read,
    run_of,
    view,
)
from graph_core.runtime.kernels.stages import Call
from graph_core.runtime.kit.vectors import Quaternion, Vector

__all__ = ["Call", "body_of", "clamp", "inline", "part", "probe_of", "view"]

_read: Callable[..., float] = read  # it is declared for a Tick


@inline
def number(s: Call, place: int) -> float:
    """One of the stage's inputs."""
    return _read(s, integer_at(s, s.stage.inputs, 3 * place).value)


@inline
def vector(s: Call, place: int) -> Vector:
    return (
        number(s, place),
        _read(s, integer_at(s, s.stage.inputs, 3 * place + 1).value),
        _read(s, integer_at(s, s.stage.inputs, 3 * place + 2).value),
    )


@inline
def elapsed(s: Call) -> float:
    """Seconds since the last tick, on the stage's own clock. At 0 it must only pose, and leave its state as it is."""
    return abs(s.visit.dt)


@inline
def curve(s: Call, place: int) -> float:
    """One of the stage's curves."""
    return s.poses[s.visit.pose + integer_at(s, s.stage.curves, place).value] * 1.0


@inline
def set_curve(s: Call, place: int, value: float) -> None:
    s.poses[s.visit.pose + integer_at(s, s.stage.curves, place).value] = value


@part
def heard(s: Call, place: int) -> bool:
    """Whether one of the events that the stage listens for was sent on this tick."""
    run = run_of(s)
    for sent in range(run.first_event, run.events):
        for index in range(s.stage.ear_count):
            ear = ear_at(s, s.stage.ears, index)
            if ear.event == place and ear.label == event_of(s, sent).label:
                return True
    return False


# Model space is the character's own frame, in which poses are. It is known once the MOVE hooks have run.


@inline
def direction_to_model(s: Call, v: Vector) -> Vector:
    run = run_of(s)
    return v[0] * run.cosine - v[2] * run.sine, v[1], v[2] * run.cosine + v[0] * run.sine


@inline
def direction_to_world(s: Call, v: Vector) -> Vector:
    run = run_of(s)
    return v[0] * run.cosine + v[2] * run.sine, v[1], v[2] * run.cosine - v[0] * run.sine


@inline
def to_model(s: Call, point: Vector) -> Vector:
    body = body_of(s)
    return direction_to_model(s, (point[0] - body.x, point[1] - body.y, point[2] - body.z))


@inline
def to_world(s: Call, point: Vector) -> Vector:
    body, (x, y, z) = body_of(s), direction_to_world(s, point)
    return body.x + x, body.y + y, body.z + z


@inline
def heading_of(s: Call) -> Quaternion:
    """The rotation from model space to the world."""
    half = body_of(s).heading / 2
    return 0.0, math.sin(half), 0.0, math.cos(half)
