"""The speeds and rates of turn that a path follower may ask of a graph."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graph_core.compiler.compilation import Compilation
from graph_core.compiler.rates import Offer, Rates
from graph_core.motion.arrays import Floats
from graph_core.runtime.program import VariableInfo
from graph_core.runtime.records import MachineState

FASTEST_TURN = 180.0  # degrees a second, for a graph that sets no limit

_STATE = MachineState.word("state")
_LEVEL = 0.02  # m/s; a clip that drifts sideways no faster goes straight, and one that creeps no faster stands

Span = tuple[float, float, float]  # a speed, and the sharpest turns to the right and to the left there


class Limits(NamedTuple):
    slowest: float
    fastest: float
    right: float  # degrees a second, negative
    left: float
    outline: tuple[Span, ...] = ()  # by rising speed; empty where the turn doesn't depend on that

    def turns_at(self, speed: float) -> tuple[float, float]:
        """The sharpest to the right and to the left."""
        for low, high in itertools.pairwise(self.outline):
            if speed <= high[0] or high is self.outline[-1]:
                share = min(max((speed - low[0]) / (high[0] - low[0]), 0.0), 1.0)
                return low[1] + share * (high[1] - low[1]), low[2] + share * (high[2] - low[2])
        return self.right, self.left

    def fastest_round(self, curvature: float) -> float:
        """The top speed on a bend of that many degrees a metre."""
        side, bend = (2, curvature) if curvature > 0 else (1, -curvature)
        for high, low in itertools.pairwise(reversed(self.outline)):
            spare_high, spare_low = (abs(span[side]) - bend * span[0] for span in (high, low))
            if spare_high >= 0:
                return high[0]
            if spare_low >= 0:
                return low[0] + (high[0] - low[0]) * spare_low / (spare_low - spare_high)
        return (self.left if curvature > 0 else self.right) / curvature if curvature else math.inf


class Gaits:
    """The limits of each way of walking that a graph has."""

    def __init__(self, compilation: Compilation) -> None:
        program = compilation.program
        declared = _declared(program.variables["speed"], program.variables["turn"])
        self._choices = [
            (_within(declared, offer.corners), self._conditions(compilation, offer)) for offer in compilation.offers
        ]
        self._otherwise = self._choices[0][0] if self._choices else declared

    def limits(self, row: Floats) -> Limits:
        """Those of the one that is chosen now."""
        for limits, conditions in self._choices:
            if all(row.view(np.int64).item(word) in states for word, states in conditions):
                return limits
        return self._otherwise

    @staticmethod
    def _conditions(compilation: Compilation, offer: Offer) -> list[tuple[int, frozenset[int]]]:
        machines = compilation.program.machines
        telling = {node: states for node, states in offer.states.items() if len(states) < len(machines[node].slots)}
        return [(machines[node].state + _STATE, states) for node, states in telling.items()]


def _declared(speed: VariableInfo, turn: VariableInfo) -> Limits:
    right = max(turn.low[0], min(-FASTEST_TURN, turn.high[0]))
    left = min(turn.high[0], max(FASTEST_TURN, turn.low[0]))
    return Limits(float(speed.low[0]), float(speed.high[0]), float(right), float(left))


@functools.lru_cache(maxsize=256)
def _within(declared: Limits, corners: tuple[Rates, ...]) -> Limits:
    """The part of the hull that has no strafe, and lies inside the variables' bounds. Failing any, those bounds."""
    points = _unstrafed(corners).round(3)
    if not len(points):
        return declared
    least, most = max(points[:, 0].min(), declared.slowest), min(points[:, 0].max(), declared.fastest)
    if least >= most:
        return declared
    right, left = _roof(points * [1, -1]) * [1, -1], _roof(points)
    speeds = np.unique(np.concatenate([right[:, 0], left[:, 0]]).clip(least, most))
    rights, lefts = (np.interp(speeds, *side.T).clip(declared.right, declared.left).tolist() for side in (right, left))
    outline = tuple(zip(speeds.tolist(), rights, lefts, strict=True))
    # It has to be able to stop, whether or not a clip stands.
    return Limits(max(declared.slowest, min(float(least), 0.0)), float(most), min(rights), max(lefts), outline)


def _roof(points: Floats) -> Floats:
    """The upper side of the hull of (n, 2) points, from left to right."""
    roof: list[complex] = []
    for point in itertools.starmap(complex, dict(sorted(points.tolist())).items()):
        while len(roof) > 1 and ((roof[-1] - roof[-2]).conjugate() * (point - roof[-1])).imag >= 0:
            roof.pop()
        roof.append(point)
    return np.array([(point.real, point.imag) for point in roof])


def _unstrafed(corners: Sequence[Rates]) -> Floats:
    """(n, 2) speeds and turns whose hull is where that of `corners` meets a strafe of 0."""
    points = np.array(corners)
    points[:, ::2] *= np.abs(points[:, ::2]) > _LEVEL
    lefts, rights = points[points[:, 2] > 0, None], points[points[:, 2] < 0]
    between = lefts + (rights - lefts) * lefts[..., 2:] / (lefts[..., 2:] - rights[:, 2:])
    return np.vstack([points[points[:, 2] == 0], between.reshape(-1, 3)])[:, :2]
