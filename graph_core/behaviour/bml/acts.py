"""One behaviour on its way through its sync points."""

from typing import TYPE_CHECKING

import numpy as np

from graph_core.behaviour.bml.timing import Shape
from graph_core.motion.easing import eased

if TYPE_CHECKING:
    from graph_core.behaviour.bml.behaviours.base import Behaviour

INSTANT = 1e-6  # seconds; far more than a sum of ticks drifts by

_FADE = 0.4  # seconds, of one that is cut short


class Act:
    """Its progress is counted in phases, and so never jumps when the syncs that are still to come are moved."""

    def __init__(
        self, block: str, name: str, behaviour: "Behaviour | None", shape: Shape, pins: frozenset[str]
    ) -> None:
        self.name, self.address, self.shape, self._pins = name, f"{block}:{name}", shape, pins
        self.behaviour = behaviour  # None if it isn't played, and only keeps the place of those tied to it
        self.times: list[float] = []  # of each sync, in the world's seconds
        self.passed = 0  # how many of them
        self.playing = self.over = False
        self.expected: dict[int, float] = {}  # the behaviour's own forecasts
        self._progress, self._at = 0.0, 0.0
        self._left: float | None = None  # seconds of its fade

    @property
    def cancelled(self) -> bool:
        return self._left is not None

    @property
    def gain(self) -> float:
        return 1.0 if self._left is None else eased(self._left / _FADE)

    @property
    def natural_time(self) -> float:
        """Where it is, in seconds of its natural timing."""
        return self._within(self.shape.natural)

    @property
    def clock(self) -> float:
        """Where it is, in seconds of `times`: the time now, unless they have been moved."""
        return self._within(self.times)

    def time_of(self, sync: str) -> float:
        return self.times[self.shape.syncs.index(sync)]

    def is_pinned(self, sync: str) -> bool:
        return sync in self._pins

    def has_passed(self, sync: str) -> bool:
        return self.shape.syncs.index(sync) < self.passed

    def share(self, first: str, last: str) -> float:
        """How far it has come from one sync to the next, from 0 to 1."""
        low, high = self.shape.syncs.index(first), self.shape.syncs.index(last)
        return (
            0.0 if self._progress <= low else 1.0 if self._progress >= high else (self._progress - low) / (high - low)
        )

    def overlaps(self, other: "Act", first: str, last: str) -> bool:
        return max(self.time_of(first), other.time_of(first)) < min(self.time_of(last), other.time_of(last)) - INSTANT

    def pass_sync(self) -> None:
        self._progress, self._at = float(self.passed), self.times[self.passed]
        self.passed += 1
        self.over = self.passed == len(self.times)
        self.playing = not self.over

    def move_on(self, now: float) -> None:
        """To a time before its next sync."""
        if now > self._at:
            self._progress += (self.passed - self._progress) * (now - self._at) / (self.times[self.passed] - self._at)
            self._at = now

    def cut(self) -> None:
        self._left = _FADE

    def fade(self, dt: float) -> bool:
        """Whether anything is left of one that was cut. It coasts to a stop, as a limb can't halt at once."""
        self._left = (self._left or 0.0) - dt
        clock = self.clock + dt * max(self._left / _FADE, 0.0) ** 3
        self._progress = max(float(np.interp(clock, self.times, range(len(self.times)))), self._progress)
        return self._left > 0

    def _within(self, times: tuple[float, ...] | list[float]) -> float:
        phase = min(int(self._progress), len(times) - 2)
        return times[phase] + (times[phase + 1] - times[phase]) * (self._progress - phase)
