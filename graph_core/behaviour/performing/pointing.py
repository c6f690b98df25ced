"""Pointing at something for a while, standing or walking."""

from collections.abc import Set

import numpy as np

from graph_core.behaviour.actions.paths import ease
from graph_core.behaviour.actor import Actor, Feet
from graph_core.behaviour.hands.arms import Arms
from graph_core.behaviour.hands.frames import bearing
from graph_core.behaviour.performing.jobs import missing
from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Floats

_RAISING = 0.6  # seconds, and as long to lower the arm
_WIDEST = 100.0  # degrees aside that one who stands points without turning


class Pointing:
    def __init__(self, target: str | Floats, sides: Set[str], seconds: float, walk: bool) -> None:
        self._target, self.sides, self._seconds, self._walk = target, sides, seconds, walk
        self.over = self.touched = self.searching = False
        self.focus: Floats | None = None
        self._elapsed, self._turned, self._weight = 0.0, False, 0.0

    def tick(self, actor: Actor, arms: Arms, dt: float) -> None:
        if isinstance(self._target, str):
            if (thing := actor.thing(self._target)) is None:
                raise missing(self._target)
            self.focus = thing.focus
        else:
            self.focus = self._target
        if not self._elapsed:
            arms.tuck(actor)
            if any(arms[side].move for side in self.sides) or (self._turned and actor.feet is not Feet.STILL):
                return
            heading = float(bearing(self.focus - actor.body.position))
            may_turn = self._walk and not self._turned and actor.can_walk and actor.feet is Feet.STILL
            if may_turn and abs(wrapped(heading - actor.body.heading)) > _WIDEST:
                actor.walk(None, heading)
                self._turned = True
                return
        self._elapsed += dt
        left = self._seconds + 2 * _RAISING - self._elapsed
        self._weight, self.touched, self.over = (
            ease(min(self._elapsed, left) / _RAISING),
            self._elapsed >= _RAISING,
            left <= 0,
        )
        for side in self.sides:
            actor.set(f"{side}_reach_target", np.array(self.focus))
            actor.set(f"{side}_point", float(not self.over))
            actor.set(f"{side}_reach", self._weight)

    def settle(self, actor: Actor, arms: Arms) -> None:
        """Nothing comes of the pose."""

    def halt(self, actor: Actor) -> None:
        self._seconds, self.over = min(self._seconds, self._elapsed - _RAISING), not self._elapsed
        if self._elapsed < _RAISING:
            self._seconds = 2 * (self._elapsed - _RAISING)
        self._target = self._target if self.focus is None else self.focus
