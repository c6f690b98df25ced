"""Inputs in order, with a keyframe now and then to start from, and moving about in them."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from graph_core.replay.inputs import Check, Input, Step, give
from graph_core.runtime.simulation import Event

INSTANT = 1e-7  # seconds; two sums of steps that are as near as this are the same moment

_KEYFRAMES = 60  # over the seconds that are kept, but never more than one a second
_INPUTS_A_SECOND = 2000  # as many bring on a keyframe, so that a timeline stays bounded while no time passes
_MOST_KEYFRAMES = 2 * _KEYFRAMES
_MOST_EVENTS = 20_000
_SHORT_STEP = 0.25  # seconds


class Keyframe(NamedTuple):
    count: int  # type: ignore[assignment]  # of the inputs before it
    state: Input  # which puts the subject back as it was then


class Happening(NamedTuple):
    time: float  # when the step that sent it ended
    count: int  # type: ignore[assignment]  # of the inputs up to that one
    event: Event


class Timeline:
    """It keeps at least the `last` seconds. `capture` makes a keyframe of a subject."""

    def __init__(self, start: Input, capture: Callable[[Any], Input], last: float, time: float = 0.0) -> None:
        self.capture, self.last = capture, last
        self.inputs: list[Input] = []
        self.times = [time]  # after each count of inputs
        self.keyframes = [Keyframe(0, start)]
        self.happenings: list[Happening] = []
        self.known = 0  # how many inputs have been played, and so have their keyframes and happenings
        self._spacing = max(last / _KEYFRAMES, 1.0)

    @property
    def start(self) -> float:
        return self.times[0]

    @property
    def end(self) -> float:
        return self.times[-1]

    def extend(self, inputs: Iterable[Input]) -> None:
        """Add inputs that are yet to be played."""
        for given in inputs:
            self.inputs.append(given)
            self.times.append(self.times[-1] + given.dt if type(given) is Step else self.times[-1])

    def record(self, given: Input, events: Sequence[Event], subject: Any) -> None:
        """Add an input that `subject` has just taken, and forget what is too old."""
        self.extend((given,))
        if self.learn(events, subject):
            keyframes = self.keyframes
            old = bisect_right(keyframes, self.end - self.last, key=lambda keyframe: self.times[keyframe.count]) - 1
            if (old := max(old, len(keyframes) - _MOST_KEYFRAMES)) > 0:
                self._forget(old)

    def learn(self, events: Sequence[Event], subject: Any) -> bool:
        """Note what came of the first input that was not known. True if that gave a keyframe."""
        count = self.known = self.known + 1
        if events:
            self.happenings += [Happening(self.times[count], count, event) for event in events]
            del self.happenings[:-_MOST_EVENTS]
        before = self.keyframes[-1].count
        # One verb may be heard as several inputs, all of which have taken effect. A step is always the last.
        due = type(self.inputs[count - 1]) is Step and self.times[count] - self.times[before] > self._spacing - INSTANT
        due |= count - before >= _INPUTS_A_SECOND * self._spacing
        if due and subject is not None:
            self.keyframes.append(Keyframe(count, self.capture(subject)))
        return due and subject is not None

    def until(self, count: int) -> "Timeline":
        """A copy without the inputs after the first `count`, which must be known."""
        cut = Timeline(self.keyframes[0].state, self.capture, self.last)
        cut.inputs, cut.times, cut.known, cut._spacing = (
            self.inputs[:count],
            self.times[: count + 1],
            count,
            self._spacing,
        )
        cut.keyframes = [keyframe for keyframe in self.keyframes if keyframe.count <= count]
        cut.happenings = [happening for happening in self.happenings if happening.count <= count]
        return cut

    def count_at(self, time: float) -> int:
        """How many inputs make the pose of a moment: those up to its last step, and none that is for the next."""
        count = max(bisect_right(self.times, time + INSTANT) - 1, 0)
        if count < len(self.inputs) and time - self.times[count] <= INSTANT and self.times[count] > self.start:
            while not isinstance(self.inputs[count - 1], Step | Check):
                count -= 1
        return count

    def keyframe_before(self, count: int) -> Keyframe:
        return self.keyframes[bisect_right(self.keyframes, count, key=lambda keyframe: keyframe.count) - 1]

    def _forget(self, keyframes: int) -> None:
        gone = self.keyframes[keyframes].count
        del self.inputs[:gone], self.times[:gone]
        self.keyframes = [Keyframe(count - gone, state) for count, state in self.keyframes[keyframes:]]
        self.happenings = [each._replace(count=each.count - gone) for each in self.happenings if each.count > gone]
        self.known -= gone


class Playhead:
    """Brings a subject to any moment of a timeline. Within a step, the step is cut short and later done again whole."""

    def __init__(self, timeline: Timeline, subject: Any, count: int | None = None) -> None:
        """`count` says how many inputs the subject has already taken, if it is known."""
        self.timeline, self.subject = timeline, subject
        self.count = count or 0
        self.parts: list[float] = []  # the seconds by which it has gone on into the next step
        self._before_parts: Input | None = None
        if count is None:
            timeline.keyframes[0].state.apply(subject)

    @property
    def time(self) -> float:
        return self.timeline.times[self.count] + math.fsum(self.parts)

    def seek(self, time: float) -> None:
        timeline = self.timeline
        time = min(max(time, timeline.start), timeline.end)
        count = timeline.count_at(time)
        within = count == self.count and self.parts and time >= self.time
        if not within or timeline.times[count + 1] - timeline.times[count] <= _SHORT_STEP:
            self.go(count)
        if (rest := time - self.time) > INSTANT:
            if not self.parts:
                self._before_parts = timeline.capture(self.subject)
            self.subject.step(rest)
            self.parts.append(rest)

    def go(self, count: int) -> None:
        """To just after that many inputs."""
        timeline, subject = self.timeline, self.subject
        keyframe = timeline.keyframe_before(count)
        if count < self.count or keyframe.count > self.count:
            keyframe.state.apply(subject)
            self.count = keyframe.count
        elif self.parts and self._before_parts is not None:
            self._before_parts.apply(subject)
        self.parts = []
        while self.count < count:
            events = give(subject, timeline.inputs[self.count])
            self.count += 1
            if self.count > timeline.known:
                timeline.learn(events, subject)
