"""How a group of joints makes for its goal: gathering speed, cruising at its limit, and slowing as it arrives."""

import math

from graph_core.runtime.kit.call import clamp, inline, part
from graph_core.runtime.records import InRow

from .eyes import Angles

_DAMPING = 0.85  # a little under critical, which arrives sooner and passes the goal by under half a degree
_BRAKING = math.radians(1200)  # a second, each second


class Turn(InRow):
    """Radians that are added to the animation, and radians a second."""

    yaw: float = 0
    pitch: float = 0
    yaw_rate: float = 0
    pitch_rate: float = 0
    goal_yaw: float = 0
    goal_pitch: float = 0
    goal_yaw_rate: float = 0
    goal_pitch_rate: float = 0


@part
def ease(
    turn: Turn, goal: Angles, stops: tuple[float, float], speed: float, lag: float, steady: bool, dt: float
) -> None:
    """Move on by `dt` toward the goal, at up to `speed`, which takes some `lag` seconds to gather.

    Only the gap to the goal is eased, so a goal that moves is followed without trailing. If the orders are `steady`,
    the goal moves because the body sways, and the turn answers that at once, as the inner ear has it do.
    It brakes before the `stops`, which are the least and the most yaw.
    """
    (yaw, pitch), (low, high) = goal, stops
    moved_yaw, moved_pitch = (yaw - turn.goal_yaw) / dt, (pitch - turn.goal_pitch) / dt
    if math.hypot(moved_yaw, moved_pitch) > speed:
        moved_yaw, moved_pitch, steady = 0.0, 0.0, False
    if steady and low + 1e-6 < yaw < high - 1e-6:
        drift_yaw, drift_pitch = moved_yaw, moved_pitch
        own_yaw, own_pitch = turn.yaw_rate - turn.goal_yaw_rate, turn.pitch_rate - turn.goal_pitch_rate
    else:
        drift_yaw, drift_pitch = _lasting(moved_yaw, turn.goal_yaw_rate), _lasting(moved_pitch, turn.goal_pitch_rate)
        own_yaw, own_pitch = turn.yaw_rate - drift_yaw, turn.pitch_rate - drift_pitch
    gap_yaw, gap_pitch = yaw - drift_yaw * dt - turn.yaw, pitch - drift_pitch * dt - turn.pitch

    gap = math.hypot(gap_yaw, gap_pitch) + 1e-12
    urge = speed * math.tanh(gap / (4 * _DAMPING**2 * lag * speed)) / gap
    gained = 1 - math.exp(-dt / lag)
    yaw_rate = drift_yaw + own_yaw + (urge * gap_yaw - own_yaw) * gained
    yaw_rate = clamp(yaw_rate, -_stoppable(turn.yaw - low, dt), _stoppable(high - turn.yaw, dt))
    pitch_rate = drift_pitch + own_pitch + (urge * gap_pitch - own_pitch) * gained
    allowed = speed / max(math.hypot(yaw_rate, pitch_rate), speed)

    turn.yaw_rate, turn.pitch_rate = yaw_rate * allowed, pitch_rate * allowed
    turn.yaw, turn.pitch = turn.yaw + turn.yaw_rate * dt, turn.pitch + turn.pitch_rate * dt
    turn.goal_yaw, turn.goal_pitch, turn.goal_yaw_rate, turn.goal_pitch_rate = yaw, pitch, moved_yaw, moved_pitch


@inline
def _lasting(rate: float, before: float) -> float:
    """As much of a rate as has held for two ticks, which a jump hasn't."""
    return clamp(rate, min(before, 0.0), max(before, 0.0))


@inline
def _stoppable(room: float, dt: float) -> float:
    """The speed from which it can stop within `room`, a tick at a time."""
    return math.sqrt((_BRAKING * dt) ** 2 + 2 * _BRAKING * max(room, 0.0)) - _BRAKING * dt


@part
def settle(turn: Turn, yaw: float, pitch: float) -> None:
    turn.yaw, turn.pitch, turn.goal_yaw, turn.goal_pitch = yaw, pitch, yaw, pitch
    turn.yaw_rate = turn.pitch_rate = turn.goal_yaw_rate = turn.goal_pitch_rate = 0.0
