"""A remap's curve, with keys to drag."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPoint

from app.editor import theme
from app.editor.inspector.views import NodeView, views
from app.editor.live import value_of
from app.editor.plots.plot import Dot, Plot
from app.editor.widgets.plain import column, tip
from graph_core.document.conversion import is_number
from graph_core.document.document import node_values, value_at
from graph_core.document.fields import Signal
from graph_core.motion.easing import smoothstep


@views("remap")
class CurveView(NodeView):
    def build(self) -> None:
        self.plot = plot = Plot(2, 170)
        plot.titles, plot.line_color = ["at", "to"], theme.SIGNAL_COLORS[Signal.FLOAT]
        plot.setToolTip(tip("Drag a key. Double-click adds one, and right-click removes one."))
        column(self).addWidget(plot)
        plot.dot_dragged.connect(self._move)
        plot.double_clicked.connect(self._add)
        plot.menu_asked.connect(self._remove)
        plot.settled.connect(self.refresh)
        self.playback.sampled.connect(self._show_live)

    def refresh(self) -> None:
        plot = self.plot
        pairs = ([value_at(key, (name,)) for name in ("at", "to")] for key in self._keys())
        plot.dots = [Dot(tuple(float(each) if is_number(each) else 0.0 for each in pair)) for pair in pairs]
        keys = np.array(sorted(dot.place for dot in plot.dots)).reshape(-1, 2)
        plot.fit(keys.tolist())
        share = np.linspace(0, 1, 17)
        eased = smoothstep(share) if value_at(self.slot.entry, ("smooth",)) else share
        ends = [np.array([[min(plot.low[0], at), to]]) for at, to in keys[:1]]
        ends += [np.array([[max(plot.high[0], at), to]]) for at, to in keys[-1:]]
        spans = [
            start + step * np.column_stack([share, eased])
            for start, step in zip(keys, np.diff(keys, axis=0), strict=False)
        ]
        plot.lines = [np.vstack([ends[0], *spans, ends[1]])] if ends else []
        self._show_live()

    def _keys(self) -> list[Any]:
        field, keys = next((field, value) for path, field, value in node_values(self.slot.entry) if path == ("keys",))
        return list(keys if isinstance(keys, list) else field.default)

    def _show_live(self) -> None:
        given = value_of(self.playback, self.slot.scope, self.slot.inner("value").value or 0)
        result = self.playback.probe.values.get(self.slot.owner)
        self.plot.cursor_place = np.array([given, result]) if is_number(given) and is_number(result) else None
        self.plot.update()

    def _move(self, index: int, place: np.ndarray, token: object) -> None:
        at, to = place.tolist()
        if all(other == index or dot.place[0] != at for other, dot in enumerate(self.plot.dots)):
            keys = self._keys()
            keys[index : index + 1] = [{"at": at + 0.0, "to": to + 0.0}]
            self.slot.inner("keys").set(keys, token)

    def _add(self, place: np.ndarray, point: QPoint) -> None:
        self._move(len(self.plot.dots), place, None)

    def _remove(self, index: int | None, place: np.ndarray, point: QPoint) -> None:
        if index is not None:
            self.slot.inner("keys").set([key for number, key in enumerate(self._keys()) if number != index])
