"""One measure over two variables, or over one as bars."""

import math
from typing import NamedTuple

import numpy as np
import pyqtgraph
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPointF, QRectF, Qt

from app.editor import theme
from graph_core.audit.axes import Axis
from graph_core.audit.report import figure
from graph_core.audit.survey import UNITS, Survey
from graph_core.motion.arrays import Indices

_TRIALS_A_CELL = 4
_MOST_CELLS = 36  # along an axis
_MARGINS = QtCore.QMarginsF(46, 22, 52, 36)
_NONE = -1
_Align = Qt.AlignmentFlag


class Grid(NamedTuple):
    measure: str
    axes: list[Axis]  # one or two
    worst: Indices  # (columns, rows) the trial that each cell shows, or -1 where the measure doesn't apply


def grid_of(survey: Survey, measure: str, axes: list[Axis]) -> Grid:
    """Each cell has its worst trial, whatever the other variables are. One with no trial borrows the nearest's."""
    from scipy.ndimage import distance_transform_edt

    shares = np.column_stack([(survey.along(axis) - axis.low) / (axis.high - axis.low) for axis in axes])
    placed = ~np.isnan(shares).any(axis=1)
    trials, floats = survey.steady[placed], sum(not axis.flag for axis in axes)
    side = int(np.clip((len(trials) / _TRIALS_A_CELL) ** (1 / max(floats, 1)), 2, _MOST_CELLS))
    shape = np.array([2 if axis.flag else side for axis in axes])
    cells = np.clip((shares[placed] * shape).astype(int), 0, shape - 1)
    reading = survey.readings[measure]
    values, over = np.nan_to_num(reading.values[trials], nan=-1), (reading.values > reading.limits)[trials]
    worst = np.full(shape, _NONE)
    for number in np.lexsort((values, over)):
        worst[tuple(cells[number])] = trials[number]
    worst = worst[tuple(distance_transform_edt(worst == _NONE, return_distances=False, return_indices=True))]
    return Grid(measure, axes, np.where(np.isnan(reading.values[worst]), _NONE, worst).reshape(shape[0], -1))


def round_steps(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers from `low` to `high`, for the marks on an axis."""
    decade = 10 ** math.floor(math.log10((high - low) / most))
    step = next(size * decade for size in (1, 2, 5, 10) if (high - low) / (size * decade) <= most)
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


class Heatmap(QtWidgets.QWidget):
    picked = QtCore.Signal(int)  # a trial

    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid | None = None
        self.hint = ""
        self.present: list[float | None] = []  # the variables now, on the grid's axes
        self._survey: Survey | None = None
        self._hovered: tuple[int, int] | None = None
        self._top = 1.0
        self._colors = [
            QtGui.QColor(*rgb) for rgb in pyqtgraph.colormap.get("viridis").getLookupTable(nPts=256).tolist()
        ]
        self.setMouseTracking(True)
        self.setMinimumSize(220, 170)

    def show_grid(self, survey: Survey | None, grid: Grid | None, hint: str = "") -> None:
        self._survey, self.grid, self.hint, self._hovered = survey, grid, hint, None
        if survey and grid:
            # The scale reaches the limit at least, so that a graph with nothing wrong doesn't glow.
            reading, shown = survey.readings[grid.measure], grid.worst[grid.worst != _NONE]
            limit = reading.limits.min()
            self._top = max(reading.values[shown].max(initial=0), limit if np.isfinite(limit) else 0, 1e-3)
        self.update()

    def cell_rect(self, column: int, row: int) -> QRectF:
        assert self.grid is not None
        plot, (columns, rows) = self._plot(), self.grid.worst.shape
        width, height = plot.width() / columns, plot.height() / rows
        return QRectF(plot.left() + column * width, plot.bottom() - (row + 1) * height, width, height)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        with QtGui.QPainter(self) as painter:
            painter.fillRect(self.rect(), QtGui.QColor(theme.CANVAS))
            painter.setPen(QtGui.QColor(theme.MUTED))
            if self.grid is None or self._survey is None:
                flags = _Align.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), flags, self.hint)
                return
            painter.setFont(theme.font(11))
            self._paint_axes(painter, self.grid)
            self._paint_cells(painter, self._survey, self.grid)
            self._paint_cursor(painter, self.grid)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        self._hovered = self._cell_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._hovered else Qt.CursorShape.ArrowCursor)
        self.update()

    def leaveEvent(self, event: QtCore.QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.grid and event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self.picked.emit(int(self.grid.worst[cell]))

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).marginsRemoved(_MARGINS)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        plot = self._plot()
        if self.grid is None or not plot.contains(point):
            return None
        shares = (point.x() - plot.left()) / plot.width(), (plot.bottom() - point.y()) / plot.height()
        column, row = (min(int(share * n), n - 1) for share, n in zip(shares, self.grid.worst.shape, strict=True))
        return (column, row) if self.grid.worst[column, row] != _NONE else None

    def _color(self, share: float) -> QtGui.QColor:
        return self._colors[round(min(max(share, 0), 1) * 255)]

    def _paint_cells(self, painter: QtGui.QPainter, survey: Survey, grid: Grid) -> None:
        reading, marks = survey.readings[grid.measure], []
        for (column, row), trial in np.ndenumerate(grid.worst):
            cell = self.cell_rect(column, row)
            if trial == _NONE:
                painter.fillRect(cell, QtGui.QBrush(QtGui.QColor(theme.BORDER), Qt.BrushStyle.BDiagPattern))
                continue
            share = reading.values[trial] / self._top
            if len(grid.axes) == 1:
                cell.setTop(cell.bottom() - max(share * cell.height(), 2))
            painter.fillRect(cell.toAlignedRect(), self._color(share))
            if reading.values[trial] > reading.limits[trial]:
                marks.append(QPointF(cell.center().x(), cell.top() + 5) if len(grid.axes) == 1 else cell.center())
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        head = QRectF(self._plot().left(), 2, self.width() - self._plot().left() - 40, 18)
        if self._hovered:
            value, source, limit = reading.of(grid.worst[self._hovered])
            own = f", clips {source:.1f}" if grid.measure in ("skate", "penetration") else ""
            painter.setPen(QtGui.QColor(theme.TEXT))
            painter.drawText(head, _Align.AlignVCenter, f"{figure(value, grid.measure)}{own}, limit {limit:.1f}")
            painter.drawRect(self.cell_rect(*self._hovered))
        else:
            words = "over the limit" if marks else "Click a spot to see it"
            painter.drawText(head.adjusted(12 * bool(marks), 0, 0, 0), _Align.AlignVCenter, words)
            marks += [QPointF(head.left() + 4, head.center().y())] * bool(marks)
        painter.setPen(QtGui.QPen(QtGui.QColor(theme.SEAM), 0.8))
        painter.setBrush(QtGui.QColor(theme.ERROR))
        for mark in marks:
            painter.drawEllipse(mark, 2.6, 2.6)

    def _paint_axes(self, painter: QtGui.QPainter, grid: Grid) -> None:
        plot = self._plot()
        levels = [(value / self._top, f"{value:g}") for value in round_steps(0, self._top)]
        for share, text in _marks(grid.axes[0]):
            painter.drawText(
                QRectF(plot.left() + share * plot.width() - 30, plot.bottom() + 2, 60, 14), _Align.AlignCenter, text
            )
        for share, text in _marks(grid.axes[1]) if len(grid.axes) > 1 else levels:
            at = QRectF(0, plot.bottom() - share * plot.height() - 7, plot.left() - 4, 14)
            painter.drawText(at, _Align.AlignRight | _Align.AlignVCenter, text)
        bar = QRectF(plot.right() + 8, plot.top(), 10, plot.height())
        ramp = QtGui.QLinearGradient(bar.bottomLeft(), bar.topLeft())
        ramp.setStops([(share, self._color(share)) for share in np.linspace(0, 1, 16).tolist()])
        painter.fillRect(bar, ramp)
        for share, text in levels:
            at = QRectF(bar.right() + 4, bar.bottom() - share * bar.height() - 7, 34, 14)
            painter.drawText(at, _Align.AlignVCenter, text)
        painter.drawText(QRectF(bar.left(), 0, 44, 16), _Align.AlignVCenter, UNITS[grid.measure].strip() or "ratio")

        painter.save()
        painter.setPen(QtGui.QColor(theme.TEXT))
        painter.drawText(
            QRectF(plot.left(), plot.bottom() + 17, plot.width(), 16), _Align.AlignCenter, grid.axes[0].name
        )
        painter.rotate(-90)
        if len(grid.axes) > 1:
            painter.drawText(QRectF(-plot.bottom(), 2, plot.height(), 16), _Align.AlignCenter, grid.axes[1].name)
        painter.restore()

    def _paint_cursor(self, painter: QtGui.QPainter, grid: Grid) -> None:
        known = [value for value in self.present if value is not None]
        if len(known) != len(grid.axes):
            return
        plot, shares = self._plot(), [_share(axis, value) for axis, value in zip(grid.axes, known, strict=True)]
        x = plot.left() + shares[0] * plot.width()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for color, width in ((theme.SEAM, 3.5), ("white", 1.5)):
            painter.setPen(QtGui.QPen(QtGui.QColor(color), width))
            if len(shares) == 1:
                painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
            else:
                painter.drawEllipse(QPointF(x, plot.bottom() - shares[1] * plot.height()), 6, 6)


def _share(axis: Axis, value: float) -> float:
    return 0.25 + 0.5 * value if axis.flag else min(max((value - axis.low) / (axis.high - axis.low), 0), 1)


def _marks(axis: Axis) -> list[tuple[float, str]]:
    if axis.flag:
        return [(0.25, "off"), (0.75, "on")]
    return [(_share(axis, value), f"{value:g}") for value in round_steps(axis.low, axis.high)]
