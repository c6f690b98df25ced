"""The lines that arrows take: apart from each other, and around the boxes in their way."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from app.editor.canvas.arrangement import Place
from app.editor.chart.placing import HEIGHT, WIDTH
from app.editor.chart.reading import Arrow

_LANE = 24
_DETOURS = (0, 40, -40, 70, -70, 105, -105)
_MOST_AVOIDED = 100  # boxes; with more, arrows run straight
_ALONG = np.linspace(0, 1, 120)


class Route(NamedTuple):
    """Points are complex numbers, x + iy, in canvas units."""

    points: np.ndarray  # (N,) from its tail to its tip
    path: QPainterPath

    def at(self, share: float) -> QPointF:
        return _point(self.points[round(share * (len(self.points) - 1))])

    def distance(self, spot: QPointF) -> float:
        start, step = self.points[:-1], np.diff(self.points)
        offset = complex(spot.x(), spot.y()) - start
        return float(np.abs(offset - step * np.clip((offset / (step + 1e-9)).real, 0, 1)).min())

    def head(self, size: float) -> QPolygonF:
        tip, way = self.points[-1], self.points[-1] - self.points[max(-4, -len(self.points))]
        way = size * way / (abs(way) or 1)
        return QPolygonF([_point(tip + way * corner) for corner in (0.25, -0.85 + 0.45j, -0.85 - 0.45j)])


def box_at(place: Place) -> QRectF:
    return QRectF(*place, WIDTH, HEIGHT)


def routes(arrows: Sequence[Arrow], places: Mapping[str, Place]) -> list[Route]:
    middles = {name: complex(x + WIDTH / 2, y + HEIGHT / 2) for name, (x, y) in places.items()}
    obstacles = np.array(list(middles.values()) if len(middles) <= _MOST_AVOIDED else [], complex)
    pairs = {(arrow.source, arrow.target) for arrow in arrows}
    drawn: Counter[tuple[str, str]] = Counter()
    found = []
    for source, target, *_ in arrows:
        start, end, lane = middles[source], middles[target], drawn[source, target]
        drawn[source, target] += 1
        if source == target:
            points = _loop(start, lane)
        else:
            others = obstacles[(obstacles != start) & (obstacles != end)]
            points = _between(start, end, _LANE * (lane + 0.5 * ((target, source) in pairs)), others)
        outside = points[~_within(points, np.array([start, end]), 3)]
        points = outside if len(outside) > 1 else points
        path = QPainterPath()
        path.addPolygon(QPolygonF([_point(each) for each in (*points[:-1:4], points[-1])]))
        found.append(Route(points, path))
    return found


def straight(start: QPointF, end: QPointF) -> Route:
    path = QPainterPath(start)
    path.lineTo(end)
    return Route(np.array([complex(each.x(), each.y()) for each in (start, end)]), path)


def _between(start: complex, end: complex, aside: float, obstacles: np.ndarray) -> np.ndarray:
    side = 1j * (end - start) / (abs(end - start) or 1)
    line = start + (end - start) * _ALONG + side * min(aside, _LANE / 2)
    bow = 4 * _ALONG * (1 - _ALONG) * side
    # Both ways of a pair would take the same detour if each could bend toward the other.
    detours = [each for each in _DETOURS if each >= 0 or not aside]
    tried = (line + bow * (max(aside - _LANE / 2, 0) + detour) for detour in detours)
    return next((points for points in tried if not _within(points, obstacles, 6).any()), line + bow * aside / 2)


def _loop(middle: complex, lane: int) -> np.ndarray:
    radius = 17 + 12 * lane
    return middle + complex(WIDTH / 4, -HEIGHT / 2 - radius * 0.6) + radius * np.exp(2j * np.pi * (_ALONG + 0.25))


def _within(points: np.ndarray, middles: np.ndarray, margin: float) -> np.ndarray:
    """(N,) whether each point is in any of the boxes."""
    offsets = points[:, None] - middles
    return ((np.abs(offsets.real) < WIDTH / 2 + margin) & (np.abs(offsets.imag) < HEIGHT / 2 + margin)).any(axis=1)


def _point(number: complex) -> QPointF:
    return QPointF(number.real, number.imag)
