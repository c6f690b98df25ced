"""Lanes of bars along a ruler, with a playhead."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPointF, QRectF, Qt

from app.editor import theme
from app.editor.performing.reading import Bar, Lane
from app.editor.widgets.plain import tip

_RULER, _MARGIN = 18, 10  # pixels
_LANE_HEIGHTS = 19, 44
_NAME_WIDTHS = 40, 90
_TICK_ROOM = 44  # pixels from one number of the ruler to the next, at least
_MOST_PIXELS = 600  # to a second
_ZOOM = 1.25  # for each notch of the wheel
_NEAR = 4  # pixels
_MOST_SYNCS = 12  # in a tooltip
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Timeline(QtWidgets.QAbstractScrollArea):
    """A click on a bar tells its line, and a drag along the ruler a time. Ctrl and the wheel zoom."""

    line_picked = QtCore.Signal(int)
    scrubbed = QtCore.Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.lanes: Sequence[Lane] = ()
        self.hint = ""  # shown when there are none
        self.playhead: float | None = None
        self.line = 0  # whose bars are outlined
        self.duration = 0.0
        self.faded = False
        self._zoom, self._names, self._scrubbing = 1.0, 0, False
        self.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        self.setFont(theme.font(11))
        self.setMinimumHeight(_RULER + 2 * _LANE_HEIGHTS[0])
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_lanes(self, lanes: Sequence[Lane], hint: str = "") -> None:
        self.lanes, self.hint, self.faded = lanes, hint, False
        self.duration = max((bar.end for lane in lanes for bar in lane.bars), default=0.0)
        widest = max((self.fontMetrics().horizontalAdvance(lane.name) for lane in lanes), default=0)
        self._names = min(max(widest + 16, _NAME_WIDTHS[0]), _NAME_WIDTHS[1])
        self._lay_out()

    def fade(self) -> None:
        """What is on show is out of date, but better than nothing while a line is half typed."""
        self.faded = True
        self.viewport().update()

    def show_playhead(self, time: float | None) -> None:
        if time != self.playhead:
            self.playhead, across = time, self.horizontalScrollBar()
            if time is not None and not self._names <= self.x_of(time) <= self.viewport().width() - _MARGIN:
                across.setValue(round(time * self._scale) - _MARGIN)
            self.viewport().update()

    def show_line(self, line: int) -> None:
        self.line = line
        self.viewport().update()

    def fit(self) -> None:
        self._zoom = 1.0
        self._lay_out()

    def x_of(self, time: float) -> float:
        return self._names + time * self._scale - self.horizontalScrollBar().value()

    def box_of(self, lane: int, bar: Bar) -> QRectF:
        top = _RULER + lane * self._lane_height - self.verticalScrollBar().value()
        return QRectF(self.x_of(bar.start), top + 2, (bar.end - bar.start) * self._scale, self._lane_height - 3)

    def bar_at(self, point: QPointF) -> Bar | None:
        """One that takes no time comes before its neighbours."""
        lane = int((point.y() - _RULER + self.verticalScrollBar().value()) // self._lane_height)
        if point.y() < _RULER or not 0 <= lane < len(self.lanes):
            return None
        bars = self.lanes[lane].bars
        if point.x() < self._names:
            return bars[0] if bars else None
        time, slack = self._time_at(point.x()), _NEAR / self._scale
        near = [bar for bar in bars if bar.start - slack <= time <= bar.end + slack]
        return min(near, key=lambda bar: (bar.end > bar.start, not bar.start <= time <= bar.end), default=None)

    @property
    def _room(self) -> int:
        return max(self.viewport().width() - self._names - _MARGIN, 1)

    @property
    def _scale(self) -> float:
        return self._zoom * self._room / max(self.duration, 1.0)

    @property
    def _lane_height(self) -> int:
        share = (self.viewport().height() - _RULER) // max(len(self.lanes), 1)
        return min(max(share, _LANE_HEIGHTS[0]), _LANE_HEIGHTS[1])

    def _time_at(self, x: float) -> float:
        return (x - self.x_of(0)) / self._scale

    def _lay_out(self) -> None:
        down, across, height = self.verticalScrollBar(), self.horizontalScrollBar(), self.viewport().height() - _RULER
        down.setRange(0, max(len(self.lanes) * self._lane_height - height, 0))
        down.setPageStep(height)
        down.setSingleStep(_LANE_HEIGHTS[0])
        across.setRange(0, round((self._zoom - 1) * self._room))
        across.setPageStep(self._room)
        across.setSingleStep(_TICK_ROOM)
        self.viewport().update()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._lay_out()

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        x, most = event.position().x(), max(self._zoom * _MOST_PIXELS / self._scale, 1)
        time = self._time_at(x)
        self._zoom = min(max(self._zoom * _ZOOM ** (event.angleDelta().y() / 120), 1), most)
        self._lay_out()
        self.horizontalScrollBar().setValue(round(time * self._scale + self._names - x))

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._scrubbing = event.position().y() < _RULER and bool(self.lanes)
        if bar := self.bar_at(event.position()):
            self.line_picked.emit(bar.line)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._scrubbing and event.buttons():
            self.scrubbed.emit(min(max(self._time_at(event.position().x()), 0), self.duration))

    def viewportEvent(self, event: QtCore.QEvent) -> bool:
        if isinstance(event, QtGui.QHelpEvent):
            QtWidgets.QToolTip.showText(event.globalPos(), tip(self.help_at(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def help_at(self, point: QPointF) -> str:
        if (bar := self.bar_at(point)) is None:
            return "Drag along the ruler to rewind what was played. Ctrl and the wheel zoom." * bool(self.lanes)
        lines = [bar.text[:200], f"line {bar.line}, from {bar.start:.2f} to {bar.end:.2f} s"]
        return "\n".join(lines + [f"{sync.start:.2f} s  {sync.text}" for sync in bar.syncs[:_MOST_SYNCS]])

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        area = QRectF(self.viewport().rect())
        with QtGui.QPainter(self.viewport()) as painter:
            painter.fillRect(area, theme.CANVAS)
            painter.setFont(self.font())
            if not self.lanes:
                painter.setFont(theme.font(12))
                painter.setPen(theme.MUTED)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(16, 0, -16, 0), flags, self.hint)
                return
            painter.fillRect(QRectF(0, 0, self._names - 1, area.height()), theme.PANEL)
            self._paint_ruler(painter, area)
            painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.35 if self.faded else 1)
            first = self.verticalScrollBar().value() // self._lane_height
            for index in range(first, min(first + int(area.height()) // self._lane_height + 2, len(self.lanes))):
                self._paint_lane(painter, area, index)
            painter.setClipRect(area.adjusted(self._names - 1, 0, 0, 0))
            if self.playhead is not None:
                x = self.x_of(min(self.playhead, self.duration))
                painter.setPen(QtGui.QPen(QtGui.QColor("white"), 1.5))
                painter.setBrush(QtGui.QColor("white"))
                painter.drawLine(QPointF(x, _RULER), QPointF(x, area.height()))
                painter.drawPolygon([QPointF(x - 3, _RULER - 5), QPointF(x + 3, _RULER - 5), QPointF(x, _RULER)])

    def _paint_ruler(self, painter: QtGui.QPainter, area: QRectF) -> None:
        painter.fillRect(QRectF(0, 0, area.width(), _RULER), theme.PANEL)
        least = _TICK_ROOM / self._scale
        step = next(each for share in (1, 2, 5, 10) if (each := share * 10 ** math.floor(math.log10(least))) >= least)
        first, last = math.ceil(self._time_at(self._names) / step), math.floor(self._time_at(area.width()) / step)
        for count in range(first, last + 1):
            x, text = round(self.x_of(count * step)), f"{count * step:g} s"
            painter.setPen(theme.RAISED)
            painter.drawLine(QPointF(x, 4), QPointF(x, area.height()))
            painter.setPen(theme.MUTED)
            if x + 4 + self.fontMetrics().horizontalAdvance(text) < area.width():
                painter.drawText(QRectF(x + 4, 0, area.width(), _RULER), _LEFT, text)

    def _paint_lane(self, painter: QtGui.QPainter, area: QRectF, index: int) -> None:
        lane = self.lanes[index]
        top = _RULER + index * self._lane_height - self.verticalScrollBar().value()
        painter.setClipRect(area.adjusted(0, _RULER, 0, 0))
        painter.setPen(lane.color)
        name = self.fontMetrics().elidedText(lane.name, Qt.TextElideMode.ElideRight, self._names - 12)
        painter.drawText(QRectF(8, top, self._names, self._lane_height), _LEFT, name)
        painter.setClipRect(area.adjusted(self._names - 1, _RULER, 0, 0))
        since, until = self._time_at(0), self._time_at(area.width())
        seen = [bar for bar in lane.bars if bar.end >= since and bar.start <= until]
        # Of the bars that start in one pixel, the last is the one that reaches farthest.
        scale = self._scale
        shown = {(round(bar.start * scale), bar.end == bar.start): bar for bar in seen}
        for bar in sorted(shown.values(), key=lambda bar: bar.end == bar.start):
            self._paint_bar(painter, self.box_of(index, bar), bar)

    def _paint_bar(self, painter: QtGui.QPainter, box: QRectF, bar: Bar) -> None:
        color, chosen = QtGui.QColor(bar.color), bar.line == self.line
        painter.setPen(QtGui.QPen(QtGui.QColor("white"), 1.5) if chosen else QtGui.QPen(color.darker(150), 1))
        painter.setBrush(color.darker(290) if bar.end > bar.start else color)
        painter.drawRoundedRect(box.adjusted(0.5, 0, -0.5, 0) if box.width() > 3 else box.adjusted(-1, 0, 1, 0), 2, 2)
        metrics, inner = self.fontMetrics(), box.adjusted(3, 0, 0, 0)
        inner.setLeft(max(inner.left(), self._names + 2))
        slots = [box.adjusted(self.x_of(word.start) - box.left(), 0, 0, 0) for word in bar.words]
        for slot, after in pairwise(slots):
            slot.setRight(after.left())
        fitting = [
            metrics.horizontalAdvance(word.text) < slot.width() for word, slot in zip(bar.words, slots, strict=True)
        ]
        for slot in slots[1:]:
            painter.fillRect(QRectF(slot.left(), box.bottom() - 3, 1, 3), color)
        painter.setPen(Qt.PenStyle.NoPen)
        for sync in bar.syncs:
            is_main = bool(bar.words) or sync.text in ("stroke", "attackPeak")
            x, y, size = self.x_of(sync.start), box.top(), 4 if is_main else 2.5
            painter.setBrush(QtGui.QColor("white") if is_main else color)
            painter.drawPolygon([QPointF(x - size, y - 1), QPointF(x + size, y - 1), QPointF(x, y + size + 1)])
        painter.setPen(theme.TEXT)
        if slots and sum(fitting) >= 0.7 * len(slots):
            for word, slot in zip(bar.words, slots, strict=True):
                self._write(painter, slot.adjusted(1, 0, 0, 0), word.text)
        elif not bar.words and " " in bar.text and box.height() >= 2 * metrics.height():
            for row, part in enumerate(bar.text.split(" ", 1)):
                top = box.center().y() + (row - 1) * metrics.height()
                painter.setPen(color if row else theme.TEXT)
                self._write(painter, QRectF(inner.left(), top, inner.width(), metrics.height()), part)
        elif bar.syncs and not bar.words and metrics.horizontalAdvance(bar.text) > inner.width():
            self._write(painter, inner, bar.text.split(" ", 1)[-1])  # its colour tells its element
        else:
            self._write(painter, inner, bar.text)

    def _write(self, painter: QtGui.QPainter, box: QRectF, text: str) -> None:
        """Nothing, where there is no room for a few letters."""
        short = self.fontMetrics().elidedText(text[:400], Qt.TextElideMode.ElideRight, max(int(box.width()), 0))
        if short == text or len(short) > 2:
            painter.drawText(box, _LEFT, short)
