"""Events from the timed poses of objects alone, such as a viewport's drags give."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from graph_core.behaviour.actions.events import EventType, Interaction, JointType, Recording, Sample
from graph_core.behaviour.actions.plan import PRESS, Hand

_REACH = 1.0  # seconds; a pointer tells nothing of how long a hand would take
_SHORTEST_REACH = 0.4
_JITTER = 0.1
_SILENCE = 0.1  # a pointer that says nothing for longer is at rest
_TICK = 1 / 60


class Drag(NamedTuple):
    """From taking hold of an object to letting go of it."""

    object: str
    samples: Sequence[Sample]  # in order of time. With one, or with all alike, it is a touch
    hand: Hand = Hand.RIGHT
    joint: JointType | None = None  # if it is a joint that moved; then each sample has a value


def recording_of(drags: Iterable[Drag]) -> Recording:
    """Each gets a reach before it. What follows is put off where that would leave a hand no time to get there."""
    events: list[Interaction] = []
    delay, free, last = 0.0, 0.0, None
    for drag in sorted((each for each in drags if each.samples), key=lambda each: each.samples[0].time):
        gap = drag.samples[0].time + delay - free
        slipped = last == (drag.object, drag.hand) and 0 <= gap <= _JITTER
        if not slipped:
            delay += max((_SHORTEST_REACH if events else _REACH) - gap, 0)
        samples = [each._replace(time=each.time + delay) for each in _with_rests(drag.samples)]
        start, end = samples[0].time, samples[-1].time
        reach = max(start - _REACH, free)
        found: list[tuple[EventType, float, float, dict[str, Any]]]
        found = [] if slipped else [(EventType.REACH, reach, start - reach, {})]
        found.append((EventType.GRASP, start, 0.0, {"grasp": PRESS if drag.joint is JointType.BUTTON else None}))
        if any(each[1:] != samples[0][1:] for each in samples):
            found.append((EventType.DISPLACE, start, end - start, {"samples": tuple(samples), "joint": drag.joint}))
        for kind, time, duration, more in [*found, (EventType.RELEASE, end, 0.0, {})]:
            events.append(Interaction(f"e{len(events) + 1}", kind, drag.hand, drag.object, time, duration, **more))
        free, last = end, (drag.object, drag.hand)
    return Recording(tuple(events))


def _with_rests(samples: Sequence[Sample]) -> list[Sample]:
    filled = [samples[0]]
    for sample in samples[1:]:
        if sample.time - filled[-1].time > _SILENCE and len(samples) > 2:
            filled.append(filled[-1]._replace(time=sample.time - _TICK))
        filled.append(sample)
    return filled
