"""Where the timeline's lanes lie, and how they are drawn."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from app.editor import theme
from app.editor.canvas.items import write
from app.editor.timeline.reading import Pin, Reading, Study

GUTTER, EDGE = 92, 14  # pixels left and right of the time axis
START_COLOR, END_COLOR = "#7fd18a", "#f08a6c"

_PIN_COLORS = {"markers": theme.SERIES_COLORS[1], "events": theme.SERIES_COLORS[3]}
_HEIGHTS = {"time": 20, "cut": 20, "markers": 20, "events": 20}
_FOOT, _LEAST_SEAM = 14, 20


class Lanes:
    """For one size of widget and one span of time."""

    def __init__(self, area: QRectF, span: tuple[float, float], feet: list[str]) -> None:
        self.area, self.span, self.feet = area, span, feet
        self.rows: dict[str, QRectF] = {}
        heights, top = _HEIGHTS | dict.fromkeys(feet, _FOOT), 0.0
        for name, height in (heights | {"seam": max(area.height() - sum(heights.values()), _LEAST_SEAM)}).items():
            self.rows[name] = QRectF(GUTTER, top, area.width() - GUTTER, height)
            top += height
        self.pixels_a_second = (area.width() - GUTTER - 2 * EDGE) / max(span[1] - span[0], 1e-6)

    def x(self, time: float) -> float:
        return GUTTER + EDGE + min(max((time - self.span[0]) * self.pixels_a_second, -1e5), 1e5)

    def time(self, x: float) -> float:
        return self.span[0] + (x - GUTTER - EDGE) / self.pixels_a_second

    def lane_at(self, point: QPointF) -> str:
        return next((name for name, row in self.rows.items() if row.contains(point)), "")

    def paint(self, painter: QPainter, clip: Reading, study: Study | None, head: float | None, pin: Pin | None) -> None:
        painter.setFont(theme.font(11))
        for index, (name, row) in enumerate(self.rows.items()):
            painter.fillRect(row, QColor(theme.CANVAS if index % 2 else "#202329"))
            write(painter, QRectF(8, row.y(), GUTTER - 12, row.height()), name.replace("_", " "), theme.MUTED)
        painter.setClipRect(self.area.adjusted(GUTTER, 0, 0, 0))
        self._paint_ruler(painter)
        _, start, end = clip.excerpt
        if study:
            self._paint_study(painter, study, start)
        below = self.area.adjusted(0, self.rows["time"].height(), 0, 0)
        for left, right in ((GUTTER, self.x(start)), (self.x(end), below.right())):
            painter.fillRect(QRectF(left, below.y(), max(right - left, 0), below.height()), QColor(12, 13, 16, 130))
        bar = self._stretch("cut", start, end, 3)
        painter.fillRect(bar, QColor("#6b4f24"))
        seen = bar.intersected(self.rows["cut"])
        write(painter, seen, f"{end - start:.2f} s", theme.TEXT, Qt.AlignmentFlag.AlignCenter)
        for time, color, side in ((start, START_COLOR, -7), (end, END_COLOR, 0)):
            painter.fillRect(QRectF(self.x(time) + side, bar.y() - 2, 7, bar.height() + 4), QColor(color))
            self._rule(painter, time, color, below.y())
        for field, color in _PIN_COLORS.items():
            self._paint_pins(painter, clip.pins(field), color, pin)
        if head is not None:
            self._rule(painter, head, "#ffffff", 0)

    def _stretch(self, lane: str, start: float, end: float, inset: float) -> QRectF:
        row = self.rows[lane]
        return QRectF(self.x(start), row.y() + inset, max(self.x(end) - self.x(start), 1), row.height() - 2 * inset)

    def _rule(self, painter: QPainter, time: float, color: str, top: float) -> None:
        painter.setPen(QPen(QColor(color), 1))
        painter.drawLine(QLineF(self.x(time), top, self.x(time), self.area.bottom()))

    def _paint_ruler(self, painter: QPainter) -> None:
        least = 70 / self.pixels_a_second
        step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10 ** math.floor(math.log10(least))) >= least)
        for tick in range(math.ceil(self.span[0] / step), math.floor(self.span[1] / step) + 1):
            self._rule(painter, tick * step, "#2c3038", 4)
            write(painter, QRectF(self.x(tick * step) + 4, 0, 64, 20), f"{round(tick * step, 4):g} s", theme.MUTED)

    def _paint_study(self, painter: QPainter, study: Study, start: float) -> None:
        for foot in self.feet:
            for down, up in study.planted(foot).tolist():
                painter.fillRect(self._stretch(foot, down, up, 3), QColor("#4f9c92"))
        row, gaps = self.rows["seam"].adjusted(0, 3, 0, -2), study.gaps(start)
        first, last = np.searchsorted(study.times, self.span)
        frames = np.arange(max(first - 1, 0), min(last + 1, len(gaps)))
        frames = frames[:: max(1, len(frames) // 1500)]
        heights = row.bottom() - row.height() * gaps[frames] / max(float(gaps.max()), 0.05)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.SERIES_COLORS[4]), 1.3))
        points = zip(study.times[frames].tolist(), heights.tolist(), strict=True)
        painter.drawPolyline(QPolygonF([QPointF(self.x(time), y) for time, y in points]))

    def _paint_pins(self, painter: QPainter, pins: list[Pin], color: str, chosen: Pin | None) -> None:
        ordered = sorted(pins, key=lambda pin: pin.time)
        for pin, after in zip(ordered, [*ordered[1:], None], strict=False):
            row, x = self.rows[pin.field], self.x(pin.time)
            if pin.end is not None:
                painter.fillRect(self._stretch(pin.field, pin.time, pin.end, 3), QColor(color).darker(220))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("#ffffff" if chosen and chosen[:2] == pin[:2] else color))
            corners = ((-6, 0), (0, -6), (6, 0), (0, 6))
            painter.drawPolygon(QPolygonF([QPointF(x + dx, row.center().y() + dy) for dx, dy in corners]))
            room = (self.x(after.time) if after else row.right()) - x - 17
            write(painter, QRectF(x + 9, row.y(), max(room, 0), row.height()), pin.name, color)
