"""A coarse quad model of the body's left half, built from loops of vertices."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from graph_core.mannequin.skeleton import ACROSS, INDEX, JOINTS, PARENTS, opposite
from graph_core.motion.arrays import Floats, Indices

Loop = list[int]


class Tone(IntEnum):
    SHELL = 0
    TRIM = 1
    DARK = 2


class Surface(NamedTuple):
    points: Floats  # (V, 3) metres
    weights: Floats  # (V, J)
    quads: Indices  # (Q, 4), anticlockwise from outside
    tones: Indices  # (Q,)


def hinged(joint: str, share: float = 1.0) -> dict[str, float]:
    """Weights that give `share` to a joint and the rest to its parent."""
    return {PARENTS[joint] or joint: 1 - share, joint: share}


def oval(degrees: ArrayLike, squareness: float = 0.0) -> tuple[Floats, Floats]:
    """The cosines and sines round a circle that has been pushed out toward its square, by 0 to 1."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    reach = 1 + squareness * (1 / np.maximum(np.abs(cosine), np.abs(sine)) - 1)
    return reach * cosine, reach * sine


class Cage:
    """Quads may be wound either way; `whole` turns them all outward."""

    def __init__(self) -> None:
        self.points: list[Floats] = []
        self._weights: list[Floats] = []
        self._quads: list[Loop] = []
        self._tones: list[Tone] = []

    def add(self, points: ArrayLike, weights: Mapping[str, float]) -> Loop:
        row = np.zeros(len(JOINTS))
        row[[INDEX[joint] for joint in weights]] = list(weights.values())
        first = len(self.points)
        self.points.extend(np.array(points, dtype=float))
        self._weights.extend([row] * (len(self.points) - first))
        return list(range(first, len(self.points)))

    def move(self, vertices: Loop, points: Floats) -> None:
        for vertex, point in zip(vertices, points, strict=True):
            self.points[vertex] = point

    def bind(self, vertices: Sequence[int], joint: str, shares: ArrayLike) -> None:
        """Hand a share of each vertex over to `joint`."""
        for vertex, share in zip(vertices, np.broadcast_to(shares, len(vertices)), strict=True):
            self._weights[vertex] = self._weights[vertex] * (1 - share)
            self._weights[vertex][INDEX[joint]] += share

    def quad(self, corners: Loop, tone: Tone = Tone.SHELL) -> None:
        self._quads.append(corners)
        self._tones.append(tone)

    def strip(self, a: Loop, b: Loop, tone: Tone = Tone.SHELL) -> None:
        """Join two open rows of vertices."""
        for k in range(len(a) - 1):
            self.quad([a[k], a[k + 1], b[k + 1], b[k]], tone)

    def tube(self, a: Loop, b: Loop, tone: Tone = Tone.SHELL) -> None:
        """Join two closed loops."""
        self.strip([*a, a[0]], [*b, b[0]], tone)

    def whole(self) -> Surface:
        """Both halves as one closed surface. They share the vertices at x = 0."""
        points, weights, quads = np.array(self.points), np.array(self._weights), self._wound_alike()
        a, b, c = (points[quads[:, corner]] for corner in range(3))
        if np.sum(a * np.cross(b, c)) < 0:
            quads = quads[:, ::-1]
        used = np.isin(np.arange(len(points)), quads)
        points, weights, quads = points[used], weights[used], (np.cumsum(used) - 1)[quads]
        aside = np.abs(points[:, 0]) > 1e-9
        twin = np.where(aside, len(points) + np.cumsum(aside) - 1, np.arange(len(points)))
        swapped = weights[:, [INDEX[opposite(joint)] for joint in JOINTS]]
        weights[~aside] = (weights + swapped)[~aside] / 2
        return Surface(
            np.concatenate([points, points[aside] * ACROSS]),
            np.concatenate([weights, swapped[aside]]),
            np.concatenate([quads, twin[quads[:, ::-1]]]),
            np.tile(self._tones, 2),
        )

    def _wound_alike(self) -> Indices:
        def edges(corners: Loop) -> list[tuple[int, int]]:
            return list(zip(corners, corners[1:] + corners[:1], strict=True))

        beside = defaultdict(list)
        for quad, corners in enumerate(self._quads):
            for edge in edges(corners):
                beside[frozenset(edge)].append(quad)
        wound, waiting = {0: self._quads[0]}, [0]
        while waiting:
            for edge in edges(wound[waiting.pop()]):
                for quad in beside[frozenset(edge)]:
                    if quad not in wound:
                        # Neighbours that agree run along their shared edge in opposite directions.
                        corners = self._quads[quad]
                        wound[quad] = corners[::-1] if edge in edges(corners) else corners
                        waiting.append(quad)
        return np.array([wound[quad] for quad in range(len(self._quads))])
