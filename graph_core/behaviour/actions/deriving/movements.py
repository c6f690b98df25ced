"""Cutting what happened to a held object into movements and rests, and telling what each movement was."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.actions.events import Interaction, JointType, Sample
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit

REST = 0.2  # seconds
TURN_TRAVEL, TURN_DEGREES, SHIFT_HEIGHT = 0.05, 15.0, 0.01

_LEVER = 0.1  # metres from the axis at which a turn is measured, to weigh it against travel
_FINEST, _COARSEST = 5e-5, 0.005  # metres that count as no movement, in clean data and in the noisiest
_DENSE = 0.1  # seconds between samples, under which their roughness is taken for noise
_INSTANT = 1e-6


class Track:
    """An object's samples while it was held."""

    def __init__(self, moves: Sequence[Interaction]) -> None:
        self.joint = moves[0].joint
        self.samples: list[Sample] = []
        for move in moves:
            if self.samples and move.samples[0].time > self.samples[-1].time:
                self.samples.append(self.samples[-1]._replace(time=move.samples[0].time))
            self.samples += move.samples
        self.times = np.maximum.accumulate([each.time for each in self.samples])
        self.positions = np.array([each.position for each in self.samples], float)
        self.rotations = unit(np.array([each.rotation for each in self.samples], float))
        flips = (self.rotations[1:] * self.rotations[:-1]).sum(axis=1) < 0
        self.rotations[1:] *= np.where(flips.cumsum() % 2, -1, 1)[:, None]
        if self.joint:
            scale = np.radians(_LEVER) if self.joint is JointType.HINGED else 1.0
            self._places = np.array([[(each.value or 0.0) * scale] for each in self.samples])
        else:
            self._places = np.hstack([self.positions, 2 * _LEVER * self.rotations])
        self._slack = _FINEST
        if len(self.times) > 12 and np.median(np.diff(self.times)) < _DENSE:
            # A third difference takes out smooth motion. The median size of that of unit noise is about 3.
            noise = np.median(np.abs(np.diff(self._places, 3, axis=0)), axis=0).max() / 3
            self._slack = float(np.clip(6 * noise, _FINEST, _COARSEST))

    def spans(self) -> list[tuple[int, int]]:
        """The first and last sample of each movement. Between them it rested."""
        ends = [0, *(end for rest in self._rests() for end in rest), len(self.times) - 1]
        moving = [(a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if self._extent(a, b) > 2 * self._slack]
        return [part for first, last in moving for part in self._one_way(first, last)]

    def _extent(self, first: int, last: int) -> float:
        return float(np.ptp(self._places[first : last + 1], axis=0).max())

    def _rests(self) -> list[tuple[int, int]]:
        places, rests, first = self._places.tolist(), list[tuple[int, int]](), 0
        while first < len(places) - 1:
            last, here = first, places[first]
            while (
                last + 1 < len(places)
                and max(abs(a - b) for a, b in zip(places[last + 1], here, strict=True)) <= self._slack
            ):
                last += 1
            if self.times[last] - self.times[first] <= REST + _INSTANT:
                first += max((last - first) // 4, 1)
                continue
            if (
                rests
                and self.times[first] - self.times[rests[-1][1]] <= _DENSE
                and self._extent(rests[-1][1], first) <= 2 * self._slack
            ):
                first = rests.pop()[0]
            rests.append((first, last))
            first = last + 1
        # A row of rests that gets somewhere is a slow movement.
        return [(first, last) for first, last in rests if self._extent(first, last) <= 4 * self._slack]

    def _one_way(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """A joint that goes and comes back, or an object that is tipped and righted, makes two movements."""
        if self.joint:
            away = np.abs(self._places[first : last + 1, 0] - self._places[first, 0])
            returns = away.max() - away[-1] > max(away.max() / 3, 4 * self._slack)
        else:
            axis = turn_of(self.rotations[first : last + 1], peak=True).axis
            away = np.abs(np.append(0, np.cumsum(_increments(self.rotations[first : last + 1]) @ axis)))
            returns = self.travel(first, last) < TURN_TRAVEL and away.max() - away[-1] > TURN_DEGREES
        peak = first + int(away.argmax())
        yield from ((first, peak), (peak, last)) if returns else ((first, last),)

    def travel(self, first: int, last: int) -> float:
        return float(np.linalg.norm(self.positions[first : last + 1] - self.positions[first], axis=1).max())


class Turn(NamedTuple):
    axis: Floats  # (3,) of unit length, in the object's own frame; its largest part is positive
    angle: float  # degrees, which may be over a half turn


def turn_of(rotations: Floats, peak: bool = False) -> Turn:
    """From the first of (n, 4) rotations to the last, or to where it had turned farthest."""
    swept = np.vstack([np.zeros(3), _increments(rotations).cumsum(axis=0)])
    last = int(np.linalg.norm(swept, axis=1).argmax()) if peak else -1
    net = np.degrees(quaternions.to_vectors(quaternions.multiply(quaternions.inverse(rotations[0]), rotations[last])))
    # The ends say just where it got to, but not how often it went round, nor about what if that was whole turns.
    axis = unit(net if np.linalg.norm(net) > TURN_DEGREES else swept[last])
    axis = axis * np.sign(axis[np.abs(axis).argmax()]) if axis.any() else np.array([0.0, 1.0, 0.0])
    return Turn(axis, float(net @ axis + 360 * round((swept[last] - net) @ axis / 360)))


def _increments(rotations: Floats) -> Floats:
    """(n - 1, 3) axis times degrees from each to the next, in the object's own frame."""
    return np.degrees(quaternions.to_vectors(quaternions.multiply(quaternions.inverse(rotations[:-1]), rotations[1:])))
