"""Clicking a joint, to see what made its pose."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.nesting import trail_to
from app.editor.playback import Playback
from app.editor.widgets.plain import Choice, column, label, row, scroller, tip
from graph_core.api.credits import Change, Share, credits
from graph_core.document.document import split_address
from viewport.lens import Lens
from viewport.overlay import Overlay
from viewport.tools import PointPicker
from viewport.widget import ViewportWidget

_LINE = 19  # pixels
_LONGEST_TURN = 45.0  # degrees that fill a bar


class Line(NamedTuple):
    node: str
    name: str
    amount: str
    fill: float  # of its bar, 0 to 1


class Bars(QtWidgets.QWidget):
    picked = QtCore.Signal(str)

    def __init__(self, color: str, empty: str) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self._color, self._empty = QtGui.QColor(color), empty
        self._color.setAlpha(90)
        self.setMouseTracking(True)

    def show_lines(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.setMinimumHeight(_LINE * len(lines))
            self.update()

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        line = self._under(event)
        self.setToolTip(tip(f"{line.name}\nClick to select it") if line else "")

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if line := self._under(event):
            self.picked.emit(line.node)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter, centred = QtGui.QPainter(self), Qt.AlignmentFlag.AlignVCenter
        painter.setPen(QtGui.QColor(theme.TEXT if self.lines else theme.MUTED))
        metrics = painter.fontMetrics()
        for place, line in enumerate(self.lines or [Line("", self._empty, "", 0)]):
            box = QtCore.QRect(0, place * _LINE, self.width(), _LINE - 2)
            painter.fillRect(box.adjusted(0, 0, round((line.fill - 1) * box.width()), 0), self._color)
            box.adjust(4, 0, -4, 0)
            room = box.width() - metrics.horizontalAdvance(line.amount) - 6
            painter.drawText(box, centred, metrics.elidedText(line.name, Qt.TextElideMode.ElideLeft, room))
            painter.drawText(box, centred | Qt.AlignmentFlag.AlignRight, line.amount)

    def _under(self, event: QtGui.QMouseEvent) -> Line | None:
        place = int(event.position().y() // _LINE)
        return self.lines[place] if 0 <= place < len(self.lines) else None


class _Picker(PointPicker):
    chosen: int | None = None

    def draw(self, overlay: Overlay, lens: Lens) -> None:
        super().draw(overlay, lens)
        if self.chosen is not None and self.chosen < len(self.points):
            overlay.dots(self.points[self.chosen], theme.ACCENT, 12)


class JointPanel(QtWidgets.QWidget):
    """While it is on show, the viewport's joints can be clicked."""

    def __init__(self, playback: Playback, viewport: ViewportWidget) -> None:
        super().__init__()
        self.playback, self.viewport = playback, viewport
        self.joint: str | None = None
        self.picker = _Picker(lambda number: self._choose(self.picker.names[number]))
        self.joints = Choice()
        self.joints.setFixedWidth(170)
        self.clips = Bars(theme.ACCENT, "none: the rest pose")
        self.nodes = Bars(theme.SERIES_COLORS[1], "none is mixing")
        self.changes = Bars(theme.SERIES_COLORS[2], "nothing")
        lists = self.lists = QtWidgets.QWidget()
        across = row(on=lists)
        across.setSpacing(10)
        for title, help, bars in (
            ("Clips", "Each clip's share of this joint. + marks what an additive layer lays on top.", self.clips),
            (
                "Blends and layers",
                "How much of it comes through each blend, and how much each layer lays on.",
                self.nodes,
            ),
            ("Then turned, moved by", "How far each IK, procedural or physics node turns and moves it.", self.changes),
        ):
            heading, area, part = label(title, "hint"), scroller(), column(spacing=2)
            heading.setToolTip(tip(help))
            area.setWidget(bars)
            area.setMinimumSize(60, _LINE)
            part.addWidget(heading)
            part.addWidget(area, 1)
            across.addLayout(part, 1)
            bars.picked.connect(self._select)
        self.hint = label("Click a joint in the viewport to see what made its pose.", "hint", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self, margin=3, spacing=3)
        layout.addLayout(row(self.joints, None))
        layout.addWidget(lists, 1)
        layout.addWidget(self.hint, 1)
        self.joints.chosen.connect(self._choose)
        playback.stepped.connect(self._follow)
        playback.sampled.connect(self.refresh)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        if self.picker not in (tools := self.viewport.view.tools):
            tools.insert(tools.index(self.viewport.view.gizmos) + 1, self.picker)
        self.refresh()

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        if self.picker in (tools := self.viewport.view.tools):
            tools.remove(self.picker)
            self.viewport.update()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        preview = self.playback.preview
        names = self.picker.names = preview.joints if preview else []
        self.picker.chosen = number = names.index(self.joint) if self.joint in names else None
        if not self.joints.view().isVisible():
            options = [("Choose a joint", None), *((name, name) for name in names)]
            self.joints.offer(options, None if number is None else self.joint)
        self.hint.setVisible(number is None)
        self.lists.setVisible(number is not None)
        if preview and number is not None:
            made = credits(preview, number)
            self.clips.show_lines([_share_line(each) for each in made.clips])
            self.nodes.show_lines([_share_line(each) for each in made.nodes])
            self.changes.show_lines([_change_line(each) for each in made.changes])
        self._follow()

    def _follow(self) -> None:
        if self.isVisible():
            preview = self.playback.preview
            self.picker.points = preview.positions[: len(self.picker.names)] if preview else self.picker.points[:0]
            self.viewport.update()

    def _choose(self, joint: str | None) -> None:
        self.joint = joint
        self.refresh()

    def _select(self, node: str) -> None:
        if node:
            session = self.playback.session
            session.show_trail(trail_to(split_address(node)[0]))
            session.select([node] if session.has_node(node) else [])


def _share_line(share: Share) -> Line:
    name = f"{share.node}: {share.clip}" if share.clip else share.node
    percent = "<1%" if 0 < share.share < 0.005 else f"{share.share:.0%}"
    return Line(share.node, name, "+" * share.added + percent, min(share.share, 1))


def _change_line(change: Change) -> Line:
    amount = f"{change.turned:.1f}\u00b0, {100 * change.moved:.1f} cm"
    return Line(change.node, change.node or "smoothing", amount, min(change.turned / _LONGEST_TURN, 1))
