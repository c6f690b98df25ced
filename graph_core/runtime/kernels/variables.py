"""Variables that move by themselves: glides, phases, triggers, and those that fall back."""

import math

from graph_core.runtime.kernels.events import send
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    action_at,
    axis_at,
    body_of,
    clamp,
    clip_at,
    clock_at,
    integer_at,
    op_of,
    plan_of,
    read,
    run_of,
    variable_of,
    variable_state_at,
)
from graph_core.runtime.kernels.restart import Reach, restart
from graph_core.runtime.records import INSTANT, NONE, Variable, VariableKind, VariableState


@part
def move_variables(t: Tick) -> None:
    plan, body, dt = plan_of(t), body_of(t), run_of(t).dt
    if body.gliding:
        body.gliding = 0
        for index in range(plan.variable_count):
            variable = variable_of(t, index)
            state = variable_state_at(t, variable.state)
            if state.rate > 0:
                _glide(t, variable, state, dt)
    for index in range(plan.restless_count):
        variable = variable_of(t, index)
        state = variable_state_at(t, variable.state)
        if variable.kind == VariableKind.PHASE:
            state.step = variable.rate * dt
            state.x = _wrapped(state.x + state.step)
        elif variable.kind == VariableKind.TRIGGER:
            state.armed = state.x != 0
        elif variable.fall_back != NONE:
            _fall_back(t, variable, state)


@part
def clear_triggers(t: Tick) -> None:
    """One that an action set during this tick is not armed, and so lasts for the next."""
    for index in range(plan_of(t).restless_count):
        variable = variable_of(t, index)
        state = variable_state_at(t, variable.state)
        if variable.kind == VariableKind.TRIGGER and state.armed:
            state.x, state.armed = 0.0, 0


@part
def perform(t: Tick, actions: int, count: int) -> None:
    """Give variables the orders of a state that is entered or left."""
    for index in range(count):
        action = action_at(t, actions, index)
        variable = variable_of(t, action.variable)
        state = variable_state_at(t, variable.state)
        x = _limited(t, variable, 0, read(t, action.x))
        y = _limited(t, variable, 1, read(t, action.y))
        z = _limited(t, variable, 2, read(t, action.z))
        state.rate = action.rate
        if action.rate > 0:
            state.goal_x, state.goal_y, state.goal_z = x, y, z
            body_of(t).gliding = 1
        else:
            state.x, state.y, state.z = _wrapped(x) if variable.kind == VariableKind.PHASE else x, y, z
            if variable.kind == VariableKind.TRIGGER:
                state.armed = 0


@inline
def _wrapped(phase: float) -> float:
    phase %= 1.0
    return phase if phase < 1 - 1e-12 else 0.0


@inline
def _limited(t: Tick, variable: Variable, axis: int, value: float) -> float:
    limits = axis_at(t, variable.axes, axis)
    return clamp(value, limits.low, limits.high)


@inline
def _glide(t: Tick, variable: Variable, state: VariableState, dt: float) -> None:
    x, y, z = state.goal_x - state.x, state.goal_y - state.y, state.goal_z - state.z
    seconds = math.sqrt(x * x + y * y + z * z) / state.rate
    if seconds <= dt + INSTANT:
        state.x, state.y, state.z, state.rate = state.goal_x, state.goal_y, state.goal_z, 0.0
        send(t, variable.arrived, seconds / dt)
    else:
        state.x += x * dt / seconds
        state.y += y * dt / seconds
        state.z += z * dt / seconds
        body_of(t).gliding = 1


@inline
def _fall_back(t: Tick, variable: Variable, state: VariableState) -> None:
    x, y, z = (
        axis_at(t, variable.axes, 0).default,
        axis_at(t, variable.axes, 1).default,
        axis_at(t, variable.axes, 2).default,
    )
    if state.x == x and state.y == y and state.z == z:
        state.armed = 0
    elif not state.armed:
        state.armed = 1
        restart(t, variable.fall_back, Reach.ONE_OFFS.value, 0.0, 0.0, 0.0, 0.0)
    else:
        playing = ended = 0
        for index in range(variable.fall_back_count):
            clock = clock_at(t, clip_at(t, op_of(t, integer_at(t, variable.fall_back_clips, index).value).data).clock)
            if clock.stamp >= run_of(t).last:
                playing += 1
                ended += clock.ended
        if playing > 0 and ended == playing:
            state.x, state.y, state.z, state.rate, state.armed = x, y, z, 0.0, 0
