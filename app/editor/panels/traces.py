"""The last few seconds of the variables, the clips' weights and their phases."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.playback import Playback
from app.editor.widgets.plain import column, row
from graph_core.api.preview import Preview, Probe

SECONDS = 6.0
SAMPLES = 240
MOST_SERIES = len(theme.SERIES_COLORS)

_LINE = 14  # pixels, in a legend


class Series:
    """A fixed number of named rows of the newest samples. A row is reused once its name has scrolled out of sight."""

    def __init__(self) -> None:
        self.times = np.full(SAMPLES, -np.inf)
        self.values = np.full((MOST_SERIES, SAMPLES), np.nan)
        self.rows: dict[str, int] = {}

    def record(self, time: float, sample: Mapping[str, float], rows: Mapping[str, int] | None = None) -> None:
        """`rows` are another series', to share its colours. A sample that is too near the last replaces it."""
        if np.isinf(self.times[-2]) or time - self.times[-2] >= 2 * SECONDS / (SAMPLES - 2):
            self.times, self.values = np.roll(self.times, -1), np.roll(self.values, -1, axis=1)
        self.times[-1], self.values[:, -1] = time, np.nan
        self.values[:, self.times < time - SECONDS] = np.nan
        self.rows = self._rows_for(sample) if rows is None else dict(rows)
        for name in sample.keys() & self.rows.keys():
            self.values[self.rows[name], -1] = sample[name]

    def _rows_for(self, sample: Mapping[str, float]) -> dict[str, int]:
        rows = {name: at for name, at in self.rows.items() if name in sample or np.isfinite(self.values[at]).any()}
        free = [at for at in range(MOST_SERIES) if at not in rows.values()]
        return rows | dict(zip([name for name in sample if name not in rows], free, strict=False))


class Legend(QtWidgets.QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.entries: list[tuple[str, str, str]] = []  # name, colour, value
        self.setFixedWidth(210)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter = QtGui.QPainter(self)
        painter.setFont(theme.font(11))
        painter.setPen(QtGui.QColor(theme.MUTED))
        painter.drawText(QtCore.QRect(4, 0, 200, _LINE), self.title if self.entries else f"{self.title}: none running")
        lines, half = max(1, self.height() // _LINE - 1), self.width() // 2
        for index, (name, color, value) in enumerate(self.entries[: 2 * lines]):
            side, line = divmod(index, lines)
            width = half if len(self.entries) > lines else 140
            box = QtCore.QRect(4 + side * half, (line + 1) * _LINE, width - 10, _LINE)
            room = box.width() - painter.fontMetrics().horizontalAdvance(value) - 4
            painter.setPen(QtGui.QColor(color))
            if painter.fontMetrics().horizontalAdvance(name) > room:
                name = name.rpartition("/")[2]  # a node's own name says more than the ends of its address
            painter.drawText(box, painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room))
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, value)


class Lane(QtWidgets.QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.legend = Legend(title)
        self.plot = pyqtgraph.PlotWidget(background=theme.CANVAS, enableMenu=False)
        # Left to itself, each plot has the whole window put on the screen again, which is slow in software.
        self.plot.setViewportUpdateMode(QtWidgets.QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.plot.setMinimumHeight(24)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setAcceptDrops(False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.hideAxis("bottom")
        self.plot.setXRange(-SECONDS, 0, padding=0)
        self._axis = self.plot.getAxis("left")
        self._axis.setWidth(32)
        self._axis.setStyle(tickFont=theme.font(10), tickLength=3)
        self._axis.setPen(theme.BORDER)
        self._axis.setTextPen(theme.MUTED)
        self._range: tuple[float, float] | None = None
        pens = [pyqtgraph.mkPen(color, width=self.devicePixelRatioF()) for color in theme.SERIES_COLORS]
        self.curves = [pyqtgraph.PlotCurveItem(pen=pen, antialias=True) for pen in pens]
        for curve in self.curves:
            self.plot.addItem(curve, ignoreBounds=True)
        row(self.plot, self.legend, on=self)

    def draw(self, series: Series, wraps: bool = False) -> None:
        ago = np.maximum(series.times - max(series.times[-1], 0), -SECONDS)
        finite, rows = np.isfinite(series.values), set(series.rows.values())
        heights, known = np.where(finite, series.values, 0), series.values[finite]
        joined = np.abs(np.diff(series.values, append=np.nan)) < (0.5 if wraps else np.inf)
        for at, curve in enumerate(self.curves):
            curve.setVisible(at in rows)
            if at in rows:
                curve.setData(ago, heights[at], connect=joined[at])
        low, high = float(np.floor(known.min(initial=0))), float(np.ceil(known.max(initial=1) - 1e-4))
        if (low, high) != self._range:
            self._range = low, high
            self.plot.setYRange(low, high, padding=0.17)
            self._axis.setTicks([[(low, f"{low:g}"), (high, f"{high:g}")]])
        self.legend.entries = [
            (name, theme.SERIES_COLORS[at], f"{series.values[at, -1]:.2f}".replace("nan", "\u2013"))
            for name, at in series.rows.items()
        ]
        self.plot.viewport().update()
        self.legend.update()


class TracesPanel(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback = playback
        self.lanes = {title: Lane(title) for title in ("Variables", "Weights", "Phase")}
        self.series: dict[str, Series] = {}
        self.frozen = False  # between a jump in time and being given the seconds before it
        self.clear()
        layout = column(self, spacing=2)
        for lane in self.lanes.values():
            layout.addWidget(lane, 1)
            lane.draw(Series())
        playback.restarted.connect(self.clear)
        playback.session.opened.connect(self.clear)
        playback.sampled.connect(self._sample)

    def clear(self) -> None:
        self.series = {title: Series() for title in self.lanes}

    def record(self, time: float, character: Preview, probe: Probe) -> None:
        variables: dict[str, float] = {}
        for name in list(self.playback.session.document.section("variables"))[:MOST_SERIES]:
            if name in character._compilation.program.variables:
                value = character.get(name)
                names = [f"{name}.{axis}" for axis in "xyz"] if np.ndim(value) else [name]
                variables |= zip(names, map(float, np.atleast_1d(value)), strict=True)
        # `weights` leaves out the legs' clip under a layer that takes only the arms. The probe has it, as on the wires.
        ops = character._compilation.outputs
        clips = [node for node in probe.phases if getattr(ops.get(node), "node", None) == node]
        heard = character.weights | {clip: probe.nodes[clip] for clip in clips}
        weights = dict(sorted(heard.items(), key=lambda item: -item[1]))
        self.series["Variables"].record(time, variables)
        self.series["Weights"].record(time, weights)
        self.series["Phase"].record(time, probe.phases, self.series["Weights"].rows)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self._draw()

    def _sample(self) -> None:
        playback = self.playback
        if playback.preview is None or self.frozen:
            return
        if playback.time < self.series["Variables"].times[-1]:
            self.clear()
        self.record(playback.time, playback.preview, playback.probe)
        if not self.visibleRegion().isEmpty():
            self._draw()

    def _draw(self) -> None:
        for title, lane in self.lanes.items():
            lane.draw(self.series[title], wraps=title == "Phase")
