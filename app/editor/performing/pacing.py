"""From a pointer's timing to a hand's.

A pointer flicks, dithers, and lets go to turn the camera. So the time between strokes is dropped, strokes in a row on
one object are one hold of it, and each movement is made even, and no faster than a hand is.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from app.editor.performing.strokes import Way
from graph_core.behaviour.actions.deriving.drags import Drag
from graph_core.behaviour.actions.events import JointType, Sample
from graph_core.behaviour.actions.plan import Hand
from graph_core.motion import quaternions

HOLD = 1.0  # seconds of keeping still in the middle of a stroke that are meant as a pause

_SPEED, _SPIN = 0.4, 120.0  # metres and degrees a second, at most
_SHORTEST, _LONGEST, _PRESS = 0.8, 3.0, 0.3  # seconds, of a movement, unless it has far to go
_REST = 0.3  # seconds between two movements of one hold, by which they are told apart
_REACH = 1.0
_RATE = 30
_CARRYING = (Way.CARRY, Way.SLIDE, Way.LIFT)


class Shown(NamedTuple):
    """A finished stroke."""

    object: str
    hand: Hand
    way: Way
    joint: JointType | None
    samples: list[Sample]

    @property
    def moves(self) -> bool:
        return any(each[1:] != self.samples[0][1:] for each in self.samples)

    @property
    def movement(self) -> Hashable:
        """The same for strokes that add up to one movement."""
        if self.joint:
            return object() if self.joint is JointType.BUTTON else self.joint
        return _CARRYING if self.way in _CARRYING else self.way


def paced(shown: Sequence[Shown]) -> list[Drag]:
    drags, time = [], 0.0
    for _, strokes in groupby(shown, _hold_of):
        first, *rest = strokes
        samples = [first.samples[0]._replace(time=time + _REACH)]
        for _, alike in groupby([each for each in (first, *rest) if each.moves], lambda each: each.movement):
            for path, seconds, rest_before in _movements(list(alike)):
                start = samples[-1].time + (rest_before if len(samples) > 1 else 0)
                samples += _evenly(path, start, seconds, first.joint)
        drags.append(Drag(first.object, samples, first.hand, first.joint))
        time = samples[-1].time
    return drags


def _hold_of(stroke: Shown) -> object:
    is_alone = stroke.joint is JointType.BUTTON or not stroke.moves
    return object() if is_alone else (stroke.object, stroke.hand)


def _movements(strokes: list[Shown]) -> Iterator[tuple[list[Sample], float, float]]:
    """The path of each, the seconds that it was shown in, and the rest before it."""
    path, seconds, rest = [strokes[0].samples[0]], 0.0, _REST
    for stroke in strokes:
        # Its first and last waits are for taking hold and for aiming.
        for index, (before, after) in enumerate(pairwise(stroke.samples)):
            wait = after.time - before.time
            if wait >= HOLD and 0 < index < len(stroke.samples) - 3:
                yield path, seconds, rest
                path, seconds, rest = [before], 0.0, round(wait, 1)
            path.append(after)
            seconds += wait if wait < HOLD else 0
    yield path, seconds, rest


def _evenly(path: list[Sample], start: float, seconds: float, joint: JointType | None) -> list[Sample]:
    positions, rotations = np.array([each.position for each in path]), np.array([each.rotation for each in path])
    values = np.array([each.value or 0.0 for each in path])
    if joint:
        efforts = np.abs(np.diff(values)) / (_SPIN if joint is JointType.HINGED else _SPEED)
        least = abs(values[-1] - values[0]) / (_SPIN if joint is JointType.HINGED else _SPEED)
    else:
        turns = np.degrees(quaternions.angle(rotations[:-1], rotations[1:])) / _SPIN
        efforts = np.linalg.norm(np.diff(positions, axis=0), axis=1) / _SPEED + turns
        least = max(min(float(np.linalg.norm(positions[-1] - positions[0])) / _SPEED, _LONGEST), turns.sum())
    seconds = _PRESS if joint is JointType.BUTTON else round(max(min(seconds, _LONGEST), least, _SHORTEST), 1)
    along, times = np.append(0, efforts.cumsum()), np.linspace(0, seconds, round(seconds * _RATE) + 1)
    samples = []
    for time, place in zip(times, np.interp(times / seconds * along[-1], along, np.arange(len(path))), strict=True):
        index = min(int(place), len(path) - 2)
        share = place - index
        position = positions[index] + share * (positions[index + 1] - positions[index])
        rotation = quaternions.slerp(rotations[index], rotations[index + 1], np.array(share))
        value = values[index] + share * (values[index + 1] - values[index]) if joint else None
        state = path[index + round(share)].state
        samples.append(Sample(start + time, tuple(position.tolist()), tuple(rotation.tolist()), value, state))
    return [path[0]._replace(time=start), *samples[1:-1], path[-1]._replace(time=start + seconds)]
