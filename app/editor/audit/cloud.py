"""A graph's examples as points in a box that can be turned."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPointF, QRectF, Qt

from app.editor import theme
from graph_core.audit.axes import find_spaces
from graph_core.audit.sources import clip_ops
from graph_core.compiler.compilation import Compilation
from graph_core.document.document import split_address
from graph_core.motion.arrays import Floats
from graph_core.motion.matching import mean_velocity

_REACH = 9  # pixels within which the mouse is on a point
_RADIANS_A_PIXEL = 0.01
_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_AXIS_COLORS = theme.SERIES_COLORS[1:4]


class Cloud(NamedTuple):
    """The first axis runs across, the second into the depth, and the third up."""

    space: str | None  # a blend space, or None for all their clips by velocity
    titles: list[str]  # of its one to three axes
    nodes: list[str]
    places: Floats  # (P, axes)
    least: Floats  # (axes,) the smallest extent that is shown, so that noise isn't magnified


def clouds_of(compilation: Compilation) -> list[Cloud]:
    spaces, clips = find_spaces(compilation), clip_ops(compilation)
    used = [clip for number, clip in enumerate(clips) if not spaces or any(space.clips[number] for space in spaces)]
    velocities = np.array([mean_velocity(clip.clip) for clip in used]).reshape(-1, 3)[:, [1, 2, 0]]
    titles = ["forward, m/s", "turn, °/s", "sideways, m/s"]
    clouds = [Cloud(None, titles, [clip.node for clip in used], velocities, np.array([1.0, 60.0, 1.0]))] * bool(used)
    for space in sorted(spaces, key=lambda space: (-len(space.fields), space.node)):
        titles = [name or field for name, (field, _) in zip(space.variables, space.fields, strict=True)]
        clouds.append(Cloud(space.node, titles, space.examples, space.places, np.full(len(titles), 1e-3)))
    return clouds


class CloudView(QtWidgets.QWidget):
    picked = QtCore.Signal(str)  # a node

    def __init__(self) -> None:
        super().__init__()
        self.cloud: Cloud | None = None
        self.weights: dict[str, float] = {}
        self.present: tuple[float, ...] | None = None
        self.yaw, self.pitch = -0.5, 0.5
        self._pressed = self._last = QPointF()
        self._hovered: int | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(180, 170)

    def show_cloud(self, cloud: Cloud | None) -> None:
        self.cloud, self._hovered = cloud, None
        self.update()

    def pixels(self, places: Floats) -> Floats:
        """(P, 3) x and y on the widget, and nearness, for (P, axes) places."""
        low, high = self._bounds()
        return self._project(self._padded(2 * (places - low) / (high - low) - 1))

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        with QtGui.QPainter(self) as painter:
            painter.fillRect(self.rect(), QtGui.QColor(theme.CANVAS))
            painter.setPen(QtGui.QColor(theme.MUTED))
            if self.cloud is None:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No clip feeds the output.")
                return
            painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(11))
            words = "Drag to turn it"
            if self._hovered is not None:
                at = ", ".join(f"{round(value, 2) + 0:g}" for value in self.cloud.places[self._hovered])
                words = f"{self.cloud.nodes[self._hovered]}: {at}"
                painter.setPen(QtGui.QColor(theme.TEXT))
            words = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideLeft, self.width() - 16)
            painter.drawText(QRectF(8, 2, self.width(), 18), Qt.AlignmentFlag.AlignVCenter, words)
            self._paint_box(painter, self.cloud)
            self._paint_points(painter, self.cloud)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._pressed = self._last = event.position()

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.buttons():
            move, self._last = (event.position() - self._last) * _RADIANS_A_PIXEL, event.position()
            self.yaw, self.pitch = self.yaw + move.x(), min(max(self.pitch + move.y(), 0), math.pi / 2)
        self._hovered = None if event.buttons() else self._point_at(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        point = self._point_at(event.position())
        if self.cloud and point is not None and (event.position() - self._pressed).manhattanLength() < 4:
            self.picked.emit(self.cloud.nodes[point])

    def _point_at(self, point: QPointF) -> int | None:
        if self.cloud is None:
            return None
        distances = np.linalg.norm(self.pixels(self.cloud.places)[:, :2] - [point.x(), point.y()], axis=1)
        return int(distances.argmin()) if distances.min() <= _REACH else None

    def _bounds(self) -> tuple[Floats, Floats]:
        assert self.cloud is not None
        low, high = self.cloud.places.min(axis=0), self.cloud.places.max(axis=0)
        slack = np.maximum(self.cloud.least - (high - low), 0) / 2
        return low - slack, high + slack

    def _padded(self, units: Floats) -> Floats:
        return np.pad(units, ((0, 0), (0, 3 - units.shape[1])))

    def _project(self, units: Floats) -> Floats:
        """From a box that runs from -1 to 1. Its scale holds as it turns."""
        assert self.cloud is not None
        across, deep, up = (units * [1, 1, 0.7]).T
        x = across * math.cos(self.yaw) - deep * math.sin(self.yaw)
        away = across * math.sin(self.yaw) + deep * math.cos(self.yaw)
        y = up * math.cos(self.pitch) + away * math.sin(self.pitch)
        room = self.height() - 22 - 15 * len(self.cloud.titles)
        scale = min((self.width() - 16) / 2.85, room / 3.1)
        nearness = up * math.sin(self.pitch) - away * math.cos(self.pitch)
        return np.column_stack([self.width() / 2 + scale * x, 18 + room / 2 - scale * y, nearness])

    def _line(self, painter: QtGui.QPainter, ends: Floats) -> None:
        painter.drawLine(*(QPointF(x, y) for x, y, _ in self._project(ends)))

    def _paint_box(self, painter: QtGui.QPainter, cloud: Cloud) -> None:
        count = len(cloud.titles)
        corners = np.unique(_CORNERS * (np.arange(3) < count), axis=0)
        painter.setPen(QtGui.QColor(theme.BORDER))
        for ends in itertools.combinations(corners, 2):
            if np.count_nonzero(ends[0] != ends[1]) == 1:
                self._line(painter, np.array(ends))
        for axis, (title, low, high) in enumerate(zip(cloud.titles, *self._bounds(), strict=True)):
            painter.setPen(QtGui.QPen(QtGui.QColor(_AXIS_COLORS[axis]), 1.5))
            self._line(painter, np.array([corners[0], corners[0] + 2 * np.eye(3)[axis]]))
            words = f"{title}: {round(low, 1) + 0:g} to {round(high, 1) + 0:g}"
            painter.drawText(QPointF(8, self.height() - 6 - 15 * (count - 1 - axis)), words)

    def _paint_points(self, painter: QtGui.QPainter, cloud: Cloud) -> None:
        pixels, (low, high) = self.pixels(cloud.places), self._bounds()
        weights = [self.weights.get(node, 0.0) for node in cloud.nodes]
        if len(cloud.titles) == 3:
            # A stalk to the floor tells height from depth.
            painter.setPen(QtGui.QPen(QtGui.QColor(theme.BORDER).lighter(130), 1, Qt.PenStyle.DotLine))
            feet = self.pixels(np.where(np.arange(3) == 2, low, cloud.places))
            for top, foot in zip(pixels, feet, strict=True):
                painter.drawLine(QPointF(*top[:2]), QPointF(*foot[:2]))
        painter.setPen(QtGui.QPen(QtGui.QColor(theme.SEAM), 1))
        for number in np.lexsort((pixels[:, 2], np.array(weights) > 0)):
            painter.setBrush(QtGui.QColor(theme.ACCENT if weights[number] else theme.TEXT))
            radius = 3.5 + 0.6 * pixels[number, 2] + 5 * math.sqrt(weights[number])
            painter.drawEllipse(QPointF(*pixels[number, :2]), radius, radius)
        if self.present is not None and len(self.present) == len(low):
            painter.setPen(QtGui.QPen(QtGui.QColor("white"), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*self.pixels(np.clip([self.present], low, high))[0, :2]), 6, 6)

        # The heaviest are named first, and a name that would cover a point or another name is left to the mouse.
        taken = [QRectF(x - 3, y - 3, 6, 6) for x, y, _ in pixels]
        for number in sorted(range(len(weights)), key=lambda number: -weights[number])[:40]:
            name, (x, y, _) = split_address(cloud.nodes[number])[1][:24], pixels[number]
            width, gap = painter.fontMetrics().horizontalAdvance(name) + 4, 5 + 4 * math.sqrt(weights[number])
            left = min(max(x - width / 2, 0), self.width() - width)
            spots = (QRectF(left, top, width, 13) for top in (y - gap - 13, y + gap))
            if spot := next((spot for spot in spots if not any(map(spot.intersects, taken))), None):
                taken.append(spot)
                painter.setPen(QtGui.QColor(theme.ACCENT if weights[number] else theme.MUTED))
                painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, name)
