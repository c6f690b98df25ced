"""A blend space's plot: its points, its cursor and its weights."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6 import QtWidgets
from PySide6.QtCore import QPoint

from app.editor.canvas.search import SearchPopup
from app.editor.chart.reading import entries
from app.editor.inspector.views import NodeView, views
from app.editor.live import storage_of, value_of
from app.editor.offers import Offer, pose_offers, take
from app.editor.plots.plot import Plot
from app.editor.plots.spaces import AXES, dots_of, is_directional, lines_of
from app.editor.widgets.plain import Choice, column, label, tip
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at

_PLANES = {"x and y": (0, 1), "x and z": (0, 2), "z and y": (2, 1)}
_TURNED = "All three (right-drag turns it)"
_HELP = "Drag a point to move it, or elsewhere to move the cursor. Double-click adds a point; right-click removes one."


@views(*AXES)
class SpaceView(NodeView):
    def build(self) -> None:
        self.axes = AXES[self.slot.entry["type"]]
        self.plot = plot = Plot(len(self.axes), 112 if len(self.axes) == 1 else 250)
        plot.setToolTip(tip(_HELP))
        self.menu = QtWidgets.QMenu(self)
        self._search: SearchPopup | None = None
        self.plane = Choice()
        self.plane.chosen.connect(self._look)
        self.note = label(role="hint", wrap=True)
        layout = column(self, spacing=2)
        for widget in (self.plane, plot, self.note):
            layout.addWidget(widget)
        self.plane.setVisible(len(self.axes) == 3)
        if len(self.axes) == 3:
            self._look(_TURNED)
        plot.dot_dragged.connect(self._move_point)
        plot.cursor_dragged.connect(self._move_cursor)
        plot.double_clicked.connect(self._open_search)
        plot.menu_asked.connect(self._open_menu)
        plot.settled.connect(self.refresh)
        self.playback.sampled.connect(self._show_live)

    def refresh(self) -> None:
        raw, plot, compilation = self.slot.entry, self.plot, self.session.graph._compilation()
        plot.dots = dots_of(raw, self.slot.owner, compilation)
        plot.lines = lines_of(raw, compilation.outputs.get(self.slot.owner), plot.dots)
        plot.titles = [self._title(raw, number) for number in range(len(self.axes))]
        places = [dot.place for dot in plot.dots]
        reach = max((math.hypot(*place) for place in places), default=0)
        plot.fit([(-reach, -reach), (reach, reach)] if is_directional(raw) and len(self.axes) == 2 else places)
        planes = [name for name, pair in _PLANES.items() if np.array_equal(plot.basis, np.eye(3)[list(pair)])]
        self.plane.offer([(name, name) for name in (_TURNED, *_PLANES)], (*planes, _TURNED)[0])
        measured = any(any(dot.held) for dot in plot.dots)
        self.note.setText("Squares stand at measured speeds." if measured else _HELP)
        self.note.setVisible(measured or len(plot.dots) < 2)
        self._show_live()

    def _title(self, raw: Any, number: int) -> str:
        axis = self.axes[number]
        name, unit = value_at(raw, (axis.input, "var")), axis.unit(raw)
        title = axis.input if name in (None, axis.input) else f"{axis.input}: {name}"
        return f"{title} ({unit})" if unit else title

    def _look(self, plane: str) -> None:
        if plane == _TURNED:
            self.plot.look_from(-0.5, 0.4)
        else:
            self.plot.basis = np.eye(3)[list(_PLANES[plane])]
            self.plot.update()

    def _show_live(self) -> None:
        raw, plot, probe = self.slot.entry, self.plot, self.playback.probe
        if raw is None:
            return
        shares = {n: probe.shares.get((self.slot.owner, ("points", n, "pose")), 0) for n in range(len(plot.dots))}
        plot.weights = {index: share for index, share in shares.items() if share >= 0.005}
        plot.lit = list(plot.weights) if len(plot.weights) == 3 and not is_directional(raw) else []
        values = [value_of(self.playback, self.slot.scope, value_at(raw, (axis.input,)) or 0) for axis in self.axes]
        if all(is_number(value) or isinstance(value, bool) for value in values):
            plot.cursor_place = np.array(values, float)
        elif (sampled := probe.cursors.get(self.slot.owner)) and len(sampled) == len(self.axes):
            plot.cursor_place = np.array(sampled)
        else:
            plot.cursor_place = None
        plot.update()

    def _written(self, place: np.ndarray) -> Any:
        numbers = [round(number, 6) + 0.0 for number in place.tolist()]
        return numbers if len(numbers) > 1 else numbers[0]

    def _move_point(self, index: int, place: np.ndarray, token: object) -> None:
        # Two points in one place would silence the space in the middle of the drag.
        if not any(np.allclose(dot.place, place) for dot in self.plot.dots):
            self.slot.inner("points", index, "at").set(self._written(place), token)

    def _move_cursor(self, place: np.ndarray, token: object) -> None:
        raw, literals, moved = self.slot.entry, {}, False
        for axis, number in zip(self.axes, place.tolist(), strict=True):
            source = value_at(raw, (axis.input,))
            if variable := storage_of(self.session, self.slot.scope, source):
                if np.ndim(self.playback.value(variable)) == 0:
                    self.playback.drive(variable, number)
                moved = True
            elif not isinstance(source, dict):
                literals[axis.input] = round(number, 6) + 0.0
        if literals:
            with self.session.edit(f"Move the cursor of {self.slot.owner}", token) as graph:
                for field, number in literals.items():
                    graph.set_field(self.slot.owner, field, number)
        elif not moved:
            self.session.refused.emit("the cursor follows a wire or an expression; move the variables behind that")
        self._show_live()

    def _open_menu(self, index: int | None, place: np.ndarray, point: QPoint) -> None:
        self.menu.clear()
        if index is None:
            self.menu.addAction("Add a point here…", partial(self._open_search, place, point))
        else:
            self.menu.addAction("Remove this point", lambda: self.slot.inner("points", index).set(None))
        self.menu.popup(point)

    def _open_search(self, place: np.ndarray, point: QPoint) -> None:
        page = self.parentWidget() or self  # the plot alone is too small to hold the popup
        self._search = self._search or SearchPopup(page, "Choose the new point's pose…", names=False)
        every = pose_offers(self.session.document, self.slot.scope, self.slot.owner)
        self._search.open(page.mapFromGlobal(point), every, lambda offer: self._add_point(offer, place))

    def _add_point(self, offer: Offer, place: np.ndarray) -> None:
        path = "points", len(entries(self.slot.entry, "points"))
        with self.session.edit(f"Add a point to {self.slot.owner}") as graph:
            graph.set_field(self.slot.owner, path, {"at": self._written(place)})
            graph.connect(take(self.session, offer, self.slot.scope), self.slot.owner, (*path, "pose"))
