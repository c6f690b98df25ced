"""The ways that a wrist, or what it holds, goes from one placement to another, and detours that keep them clear."""

from dataclasses import dataclass, field, replace

import numpy as np

from graph_core.behaviour.actions.paths import point_on
from graph_core.behaviour.hands.frames import NOWHERE, Frame
from graph_core.behaviour.hands.obstacles import Obstacles, distance
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.easing import least_jerk
from graph_core.runtime.kernels.jit import standalone

MARGIN = 0.015  # metres that a way keeps from things, where its ends do

# Backing off, crossing and closing in overlap, as the parts of a person's reach do. These are shares of the time.
_BACKED_OFF, _CROSS_FROM, _CROSS_TO, _CLOSE_FROM = 0.38, 0.12, 0.8, 0.55
_SAMPLES = np.linspace(0, 1, 34)[1:-1]
_STRIDES = (0.12, 0.12, 0.12, 0.06, 0.06, 0.06, 0.06, 0.03, 0.03, 0.03, 0.015, 0.015)  # metres, of the search
_WIDEST_BEND = 0.3
_SLACK = 0.002  # metres of a margin that may be lost with no search
_STIFFNESS = 2e-3  # what a square metre of bend costs, against one of overlap
_AXES = np.concatenate([np.eye(3), -np.eye(3)])
_PROBES = np.concatenate([_AXES[:, None] * np.array(pair)[:, None] for pair in ((1, 0), (0, 1), (1, 1))])


def eased(shares: Floats, start: float = 0.0, end: float = 1.0) -> Floats:
    """From 0 to 1 with the least jerk, between two shares of the time."""
    return np.asarray(least_jerk((shares - start) / (end - start)))


@dataclass(frozen=True, eq=False)
class Way:
    """Straight, but for its bends. It starts and ends at rest."""

    start: Frame
    end: Frame
    out: Floats = field(default_factory=NOWHERE.copy)  # (3,) how it first backs off
    into: Floats = field(default_factory=NOWHERE.copy)  # (3,) its last, straight stretch
    bends: Floats = field(default_factory=lambda: np.zeros((2, 3)))  # early and late; two alike move its middle so far
    recorded: Floats | None = None  # (n, 3) from start to end, evenly spaced in time, in place of the straight line

    def at(self, shares: Floats) -> Frame:
        """A frame for each share of the time."""
        crossed = self._crossed(shares)[..., None]
        if self.recorded is None:
            first, last = self.start.position + self.out, self.end.position - self.into
            position = (
                self.start.position + (last - first) * crossed + self.out * eased(shares, 0, _BACKED_OFF)[..., None]
            )
            position = position + self.into * eased(shares, _CLOSE_FROM, 1)[..., None]
        else:
            points = [point_on(self.recorded, share) for share in np.ravel(shares).tolist()]
            position = np.reshape(points, (*np.shape(shares), 3))
        rotation = quaternions.slerp(self.start.rotation, self.end.rotation, crossed)
        return Frame(position + self.pulls(shares) @ self.bends, rotation)

    def pulls(self, shares: Floats) -> Floats:
        """(..., 2) how much of each bend there is."""
        crossed = self._crossed(shares)[..., None]
        return 4 * crossed * (1 - crossed) * np.concatenate([1 - crossed, crossed], axis=-1)

    def _crossed(self, shares: Floats) -> Floats:
        return eased(shares, _CROSS_FROM if self.out.any() else 0.0, _CROSS_TO if self.into.any() else 1.0)


@dataclass(frozen=True, eq=False)
class Swing:
    """About an axis, by any angle."""

    start: Frame
    turn: Floats  # (3,) the axis times radians
    pivot: Floats

    def at(self, shares: Floats) -> Frame:
        return self.start.turned(self.turn * eased(shares)[..., None], self.pivot)


def cleared(way: Way, balls: Floats, obstacles: Obstacles, margin: float = MARGIN) -> Way:
    """`way`, bent as little as keeps (n, 4) balls, as x, y, z and radius in its moving frame, out of the obstacles.

    A ball need be no clearer of a thing than it is at either end. Where no bend does it, this is the best found.
    """
    points, radii = way.at(_SAMPLES).points(balls[:, :3]), balls[:, 3:]
    obstacles = obstacles.around(points, _WIDEST_BEND)
    ends = obstacles.distances(way.at(np.array([0.0, 1.0])).points(balls[:, :3]))
    wanted = np.minimum(ends.min(axis=0), radii + margin)
    if (wanted - obstacles.distances(points)).max(initial=0) < _SLACK:
        return way
    pulls, bends, table = way.pulls(_SAMPLES), np.zeros((2, 3)), obstacles.table
    for stride in _STRIDES:
        probes = np.concatenate([np.zeros((1, 2, 3)), stride * _PROBES])
        costs = _STIFFNESS * np.square(bends + probes).sum(axis=(1, 2))
        shifts = np.ascontiguousarray((pulls @ probes).swapaxes(0, 1))
        _add_overlaps(points + (pulls @ bends)[:, None], shifts, stride, wanted, table, costs)
        bends = bends + probes[costs.argmin()]
    return replace(way, bends=way.bends + bends)


@standalone
def _add_overlaps(points: Floats, shifts: Floats, stride: float, wanted: Floats, table: Floats, costs: Floats) -> None:
    """For each trial, the squares of what (moments, balls, 3) points lack, with its (moments, trials, 3) shifts."""
    for index in range(len(table)):
        solid = table[index]
        for moment in range(len(points)):
            for ball in range(len(wanted)):
                x, y, z = points[moment, ball, 0], points[moment, ball, 1], points[moment, ball, 2]
                if distance(solid, x, y, z) < wanted[ball, index] + stride:
                    for trial in range(len(costs)):
                        shift = shifts[moment, trial]
                        lack = wanted[ball, index] - distance(solid, x + shift[0], y + shift[1], z + shift[2])
                        costs[trial] += max(lack, 0.0) ** 2
