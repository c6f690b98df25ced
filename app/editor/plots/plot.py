"""A plot of one, two or three axes, seen from any side, with points that can be dragged."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.editor import theme
from app.editor.canvas.items import write

_REACH = 9  # pixels
_SLACK = 3
_GRID = "#2a2e36"
_CURSOR = "#62b6f0"
_MOST_LABELS = 40
_CENTRE = Qt.AlignmentFlag.AlignCenter


class Dot(NamedTuple):
    place: tuple[float, ...]
    label: str = ""
    held: tuple[bool, ...] = ()  # for each axis, whether it can't be dragged along it
    color: str = theme.TEXT


def tick_step(span: float, most: int = 6) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10 ** math.floor(math.log10(span / most))
    return next(power * each for each in (1, 2, 5, 10) if span / (power * each) <= most)


class Plot(QtWidgets.QWidget):
    """Places are in the axes' own units. It changes nothing itself."""

    dot_dragged: Any = QtCore.Signal(int, object, object)  # its number, its new place, and the drag's token
    cursor_dragged: Any = QtCore.Signal(object, object)
    menu_asked: Any = QtCore.Signal(object, object, QPoint)  # a dot's number or None, and the place
    double_clicked: Any = QtCore.Signal(object, QPoint)
    settled = QtCore.Signal()  # the view was turned, or a drag is over

    def __init__(self, axes: int, height: int) -> None:
        super().__init__()
        self.dots: list[Dot] = []
        self.lines: list[np.ndarray] = []  # each (N, axes)
        self.line_color = "#566074"
        self.lit: list[int] = []  # the dots around the area to fill
        self.weights: dict[int, float] = {}
        self.cursor_place: np.ndarray | None = None
        self.titles = [""] * axes
        self.low, self.high = np.zeros(axes), np.ones(axes)
        self.basis = np.eye(2, axes)  # from the unit box around the middle to across and up
        self._drag: tuple[int | None, QPointF, np.ndarray, object] | None = None
        self._turning: QPointF | None = None
        self._moved = self._fitted = False
        self._angles = 0.0, 0.0
        self.setFixedHeight(height)
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(34 if len(self.low) > 1 else 4, 16 if len(self.low) > 1 else 4, -4, -30)

    @property
    def square_on(self) -> bool:
        return bool(np.isin(self.basis, (0, 1)).all())

    def fit(self, places: Sequence[Sequence[float]]) -> None:
        """Take in these places, with a margin. The axes stand still under a drag, and while they still suit."""
        if self._drag is None:
            spots = np.array(places if len(places) else [[0] * len(self.low)], float)
            low, high, spans = spots.min(axis=0), spots.max(axis=0), self.high - self.low
            margin = np.where(high - low > 1e-3, 0.15 * (high - low), 1)
            inside = (low >= self.low + 0.03 * spans) & (high <= self.high - 0.03 * spans)
            kept = self._fitted & inside & ((high - low > 0.25 * spans) | (len(places) <= len(spans) + 1))
            self.low, self.high = np.where(kept, self.low, low - margin), np.where(kept, self.high, high + margin)
            self._fitted = True

    def to_widget(self, place: Any) -> QPointF:
        area = self.area
        across, up = self.basis @ ((np.asarray(place) - self.low) / (self.high - self.low) - 0.5)
        return area.center() + QPointF(across * area.width(), -up * area.height())

    def place_at(self, point: QPointF, beside: np.ndarray | None = None) -> np.ndarray:
        """The place under a pixel, as deep into the picture as `beside`. It is rounded, and clings to the grid."""
        beside = self._anchor() if beside is None else beside
        shift, area, spans = point - self.to_widget(beside), self.area, self.high - self.low
        change = np.linalg.pinv(self.basis) @ [shift.x() / area.width(), -shift.y() / area.height()] * spans
        place = beside + change
        fine, ticks = (np.array([tick_step(span, most) for span in spans]) for most in (120, 6))
        steps = np.where(np.abs(place - np.round(place / ticks) * ticks) < 0.012 * spans, ticks, fine)
        return np.where(np.abs(self.basis).any(axis=0), np.round(np.round(place / steps) * steps, 9), beside)

    def dot_at(self, point: QPointF) -> int | None:
        gaps = [QLineF(point, self.to_widget(dot.place)).length() for dot in self.dots]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= _REACH else None

    def look_from(self, yaw: float, pitch: float) -> None:
        """For three axes, in radians."""
        self._angles = yaw, pitch = yaw, min(max(pitch, -1.5), 1.5)
        (sy, sp), (cy, cp) = np.sin(self._angles), np.cos(self._angles)
        self.basis = 0.64 * np.array([[cy, 0, -sy], [-sy * sp, cp, -cy * sp]])
        self.update()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        point, self._moved = event.position(), False
        if event.button() != Qt.MouseButton.LeftButton:
            self._turning = point
        elif (index := self._loose_dot_at(point)) is not None:
            self._drag = index, point, np.array(self.dots[index].place, float), object()
        else:
            self._drag = None, point, self._anchor(), object()

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        point = event.position()
        start = self._drag[1] if self._drag else self._turning
        if start is None:
            loose = self._loose_dot_at(point) is not None
            self.setCursor(Qt.CursorShape.SizeAllCursor if loose else Qt.CursorShape.CrossCursor)
            return
        self._moved |= (point - start).manhattanLength() > _SLACK
        if self._moved and self._drag:
            index, _, was, token = self._drag
            if index is None:
                self.cursor_dragged.emit(self.place_at(point, was), token)
            else:
                place = self.place_at(self.to_widget(was) + point - start, was)
                self.dot_dragged.emit(index, np.where(self.dots[index].held or False, was, place), token)
        elif self._moved and len(self.low) == 3:
            yaw, pitch = (0.0, 0.0) if self.square_on else self._angles
            self.look_from(yaw - (point - start).x() / 90, pitch + (point - start).y() / 90)
            self._turning = point
            self.settled.emit()

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        drag, point, self._drag, self._turning = self._drag, event.position(), None, None
        index = self.dot_at(point)
        if event.button() == Qt.MouseButton.RightButton and not self._moved:
            self.menu_asked.emit(index, self.place_at(point), event.globalPosition().toPoint())
        elif drag and not self._moved:
            self.cursor_dragged.emit(self.place_at(point) if index is None else np.array(self.dots[index].place), None)
        self.settled.emit()

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self._drag = None
        if event.button() == Qt.MouseButton.LeftButton and self.dot_at(event.position()) is None:
            self.double_clicked.emit(self.place_at(event.position()), event.globalPosition().toPoint())
        else:
            self.mousePressEvent(event)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setFont(theme.font(10))
        painter.fillRect(self.area, QColor(theme.CANVAS))
        self._paint_ticks(painter) if self.square_on else self._paint_cage(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.area)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(240, 164, 60, 38))
        painter.drawPolygon([self.to_widget(self.dots[index].place) for index in self.lit])
        painter.setPen(QPen(QColor(self.line_color), 1.2))
        for line in self.lines:
            painter.drawPolyline([self.to_widget(place) for place in line])
        self._paint_dots(painter)
        if self.cursor_place is not None:
            spot = self.to_widget(np.clip(self.cursor_place, self.low, self.high))
            painter.setPen(QPen(QColor(_CURSOR), 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(spot, 6, 6)
            for way in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
                painter.drawLine(spot + 3 * way, spot + 11 * way)

    def _anchor(self) -> np.ndarray:
        return np.zeros(len(self.low)) if self.cursor_place is None else self.cursor_place

    def _loose_dot_at(self, point: QPointF) -> int | None:
        index = self.dot_at(point)
        return None if index is None or all(self.dots[index].held or [False]) else index

    def _paint_ticks(self, painter: QPainter) -> None:
        area = self.area
        for upright, way in enumerate(self.basis[: len(self.low)]):
            axis = int(way.argmax())
            step = tick_step(self.high[axis] - self.low[axis])
            for count in range(math.ceil(self.low[axis] / step), math.floor(self.high[axis] / step) + 1):
                spot = self.to_widget(np.where(way, count * step, self.low))
                painter.setPen(QColor(_GRID if count else theme.BORDER))
                if upright:
                    painter.drawLine(QLineF(area.left(), spot.y(), area.right(), spot.y()))
                    box, align = QRectF(0, spot.y() - 7, 31, 14), Qt.AlignmentFlag.AlignRight
                else:
                    painter.drawLine(QLineF(spot.x(), area.top(), spot.x(), area.bottom()))
                    box, align = QRectF(spot.x() - 20, area.bottom() + 2, 40, 14), _CENTRE
                write(painter, box, f"{count * step:.4g}", theme.MUTED, align)
            if upright:
                write(painter, QRectF(area.left(), 0, area.width(), 14), f"↑ {self.titles[axis]}", theme.MUTED)
            else:
                box = QRectF(area.left(), area.bottom() + 15, area.width(), 14)
                write(painter, box, f"{self.titles[axis]} →", theme.MUTED, Qt.AlignmentFlag.AlignRight)

    def _paint_cage(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for corner in np.ndindex(2, 2, 2):
            for axis in np.flatnonzero(np.equal(corner, 0)):
                start = np.where(corner, self.high, self.low)
                end = self.to_widget(np.where(np.arange(3) == axis, self.high, start))
                painter.setPen(QColor(_GRID if any(corner) else theme.MUTED))
                painter.drawLine(self.to_widget(start), end)
                if not any(corner):
                    write(painter, QRectF(end.x() - 14, end.y() - 14, 12, 14), "xyz"[axis], theme.TEXT)
        write(
            painter, QRectF(0, self.area.bottom() + 4, self.width(), 14), "   ".join(self.titles), theme.MUTED, _CENTRE
        )

    def _paint_dots(self, painter: QPainter) -> None:
        spots = [self.to_widget(dot.place) for dot in self.dots]
        for index, (dot, spot) in enumerate(zip(self.dots, spots, strict=True)):
            weight = self.weights.get(index, 0)
            painter.setPen(Qt.PenStyle.NoPen)
            if weight:
                painter.setBrush(QColor(240, 164, 60, 110))
                painter.drawEllipse(spot, *[4 + 11 * weight**0.5] * 2)
            painter.setBrush(QColor(theme.ACCENT if weight else dot.color))
            if any(dot.held):
                painter.drawRect(QRectF(spot.x() - 3.5, spot.y() - 3.5, 7, 7))
            else:
                painter.drawEllipse(spot, 4, 4)
        taken = [QRectF(spot.x() - 4, spot.y() - 4, 8, 8) for spot in spots]
        if self.cursor_place is not None:
            taken.append(QRectF(-8, -8, 16, 16).translated(self.to_widget(self.cursor_place)))
        for index in sorted(range(len(spots)), key=lambda index: -self.weights.get(index, 0))[:_MOST_LABELS]:
            dot, weight, (x, y) = self.dots[index], self.weights.get(index, 0), (spots[index].x(), spots[index].y())
            text = f"{dot.label} {weight:.0%}" if weight else dot.label
            width = min(painter.fontMetrics().horizontalAdvance(text[:100]) + 2, 110)
            left = min(max(x - width / 2, self.area.left() + 1), self.area.right() - width - 1)
            corners = (left, y - 24), (left, y + 11), (x + 9, y - 7), (x - 9 - width, y - 7), (left, y - 35)
            boxes = (QRectF(*corner, width, 13) for corner in corners)
            if box := next((b for b in boxes if self.area.contains(b) and not any(map(b.intersects, taken))), None):
                write(painter, box, text, theme.ACCENT if weight else dot.color, _CENTRE)
                taken.append(box.adjusted(-8, 0, 8, 0))
