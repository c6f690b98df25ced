"""Going to a standpoint more exactly, and nearer to a counter, than a path leads."""

import enum
import math

import numpy as np

from graph_core.behaviour.actor import Actor, Feet
from graph_core.behaviour.hands.build import stand_of
from graph_core.behaviour.hands.standpoints import Standpoint
from graph_core.behaviour.postures import STANCES, change_seconds
from graph_core.motion.angles import wrapped

_SHUFFLE = 0.45  # metres that are stepped forward or sideways, with no turning to walk
_THERE = 0.012
_BEHIND = 0.06  # a graph may not be able to back up, so it makes do with this
_PACE, _SLOWEST, _GAIN, _ACCELERATION = 0.35, 0.06, 3.0, 1.5
_LONGEST_SHUFFLE, _LONGEST_TURN = 2.5, 8.0  # seconds
_SETTLING, _STANDING = 0.3, 0.1  # seconds, and the last of them, in which it is still
_PATIENCE, _PER_METRE = 60.0, 10.0  # seconds for a walk


class Phase(enum.Enum):
    RISING = enum.auto()
    WALKING = enum.auto()
    TURNING = enum.auto()
    SHUFFLING = enum.auto()
    SETTLING = enum.auto()
    THERE = enum.auto()
    BLOCKED = enum.auto()


class Approach:
    def __init__(self, standpoint: Standpoint, exact: bool = True) -> None:
        self.standpoint, self._exact = standpoint, exact
        self.phase: Phase | None = None
        self._until = 0.0

    @property
    def over(self) -> bool:
        return self.phase in (Phase.THERE, Phase.BLOCKED)

    def tick(self, actor: Actor, dt: float) -> None:
        x, z, heading = self.standpoint
        left, _, ahead = stand_of(actor).inverse().point([x, 0, z]).tolist()
        away, is_late = math.hypot(left, ahead), actor.time >= self._until
        match self.phase:
            case None:
                stance = round(actor.get("stance"))
                actor.set("stance", STANCES["STANDING"])
                self._enter(actor, Phase.RISING, change_seconds(stance, STANCES["STANDING"]))
            case Phase.RISING if is_late:
                turn = math.radians(wrapped(heading - actor.body.heading))
                is_near = away < _SHUFFLE and ahead * math.cos(turn) + left * math.sin(turn) > -_BEHIND
                actor.walk(None if is_near else (x, z), heading, tentative=True)
                self._enter(actor, Phase.WALKING, _PATIENCE + _PER_METRE * away)
            case Phase.WALKING if is_late or actor.feet is Feet.BLOCKED:
                self.halt(actor)
                self.phase = Phase.BLOCKED
            case Phase.WALKING if actor.feet is not Feet.WALKING:
                self._enter(actor, Phase.TURNING, _LONGEST_TURN)
            case Phase.TURNING if is_late or actor.feet is Feet.STILL:
                actor.walk(None)
                self._enter(actor, Phase.SHUFFLING if self._exact else Phase.THERE, _LONGEST_SHUFFLE)
            case Phase.SHUFFLING:
                way = np.array([max(ahead, 0.0), left * actor.has("strafe")])
                if is_late or np.hypot(*way) < _THERE:
                    self._enter(actor, Phase.SETTLING, _SETTLING)
                    return
                wanted = way / np.hypot(*way) * min(_SLOWEST + _GAIN * np.hypot(*way), _PACE)
                for name, rate in zip(("speed", "strafe"), wanted, strict=True):
                    now = actor.get(name)
                    actor.set(name, now + np.clip(rate - now, -_ACCELERATION * dt, _ACCELERATION * dt))
            case Phase.SETTLING:
                # The last step dies away, for a gait that is cut off jerks the arms.
                seconds = max(self._until - _STANDING - actor.time, 0.0)
                for name in ("speed", "strafe"):
                    actor.set(name, actor.get(name) * seconds / (seconds + dt) if seconds else 0.0)
                self.phase = Phase.THERE if is_late else self.phase

    def halt(self, actor: Actor) -> None:
        actor.walk(None)
        if self.phase in (Phase.SHUFFLING, Phase.SETTLING):
            actor.set("speed", 0.0)
            actor.set("strafe", 0.0)

    def _enter(self, actor: Actor, phase: Phase, seconds: float) -> None:
        self.phase, self._until = phase, actor.time + seconds
