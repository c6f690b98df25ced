"""Cutting a clip by eye: its source as a bar with two handles, and the editor's proposals."""

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.clips import TIME_DIGITS, Excerpt, cut_cycle, excerpt_of, may_be_synced, playing_speed
from app.editor.inspector.slot import Slot
from app.editor.playback import Playback
from app.editor.widgets.plain import column, label, push, row, tip
from graph_core.compiler.ops import ClipOp
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at

_MARGIN = 5  # pixels, for half a handle


class RangeBar(QtWidgets.QWidget):
    """A range slider over a source clip that snaps to its frames, with its markers and a playhead."""

    dragged = QtCore.Signal(str, float, object)  # "start" or "end", seconds, and the drag's token
    released = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.excerpt: Excerpt | None = None
        self.markers: list[float] = []
        self.phase: float | None = None
        self._drag: tuple[str, object] | None = None
        self.setFixedHeight(26)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setToolTip(
            tip("Drag the start or the end. The viewport shows the frame under the handle. Ctrl+T opens the timeline.")
        )

    def x_of(self, time: float) -> float:
        duration = self.excerpt.clip.duration if self.excerpt else 0
        return _MARGIN + (self.width() - 2 * _MARGIN) * (min(max(time / duration, 0), 1) if duration else 0)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.excerpt and event.button() == Qt.MouseButton.LeftButton:
            middle = self.x_of((self.excerpt.start + self.excerpt.end) / 2)
            self._drag = "start" if event.position().x() < middle else "end", object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if not self._drag or not self.excerpt:
            return
        (handle, token), (clip, start, end) = self._drag, self.excerpt
        share = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
        time = round(share * (clip.frame_count - 1)) * clip.frame_time
        time = min(time, end - clip.frame_time) if handle == "start" else max(time, start + clip.frame_time)
        self.dragged.emit(handle, round(min(max(time, 0), clip.duration), TIME_DIGITS), token)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        self._let_go()

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        self._let_go()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        if self.excerpt is None:
            return
        _, start, end = self.excerpt
        left, right = self.x_of(start), self.x_of(end)
        painter = QtGui.QPainter(self)
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)

        def box(x: float, width: float, inset: float, color: str) -> None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QtGui.QColor(color))
            painter.drawRoundedRect(QtCore.QRectF(x, inset, width, self.height() - 2 * inset), 2, 2)

        box(_MARGIN, self.width() - 2 * _MARGIN, 5, theme.SEAM)
        box(left, right - left, 5, "#6b4f24")
        for time in self.markers:
            box(self.x_of(time) - 1, 2, 5, theme.SERIES_COLORS[1])
        if self.phase is not None and not self._drag:
            box(left + self.phase * (right - left) - 1, 2, 2, "#ffffff")
        box(left - _MARGIN, _MARGIN, 1, theme.ACCENT)
        box(right, _MARGIN, 1, theme.ACCENT)

    def _let_go(self) -> None:
        if self._drag:
            self._drag = None
            self.released.emit()


class Cutter(QtWidgets.QFrame):
    """Shown above the fields of a clip node whose source can be read."""

    def __init__(self, slot: Slot, playback: Playback) -> None:
        super().__init__()
        self.slot, self.playback = slot, playback
        self.setProperty("role", "card")
        self.facts = label(role="hint", wrap=True)
        self.bar = RangeBar()
        self.cut = push("Cut a cycle", "Find the stretch that loops best, and mark its footfalls", self._cut)
        self.solo = push("Preview alone", "Play only the selected clip", self._toggle_solo)
        self.solo.setCheckable(True)
        self.advice = label(
            "This clip stands still. Synced, its length would slow the gaits beside it.", "warning", True
        )
        self.unsync = push("Keep its own clock", "Turn sync off", lambda: slot.inner("sync").set(False))
        layout = column(self, margin=6)
        layout.addWidget(self.facts)
        layout.addWidget(self.bar)
        layout.addLayout(row(self.cut, self.solo))
        layout.addWidget(self.advice)
        layout.addWidget(self.unsync)
        self.bar.dragged.connect(self._drag)
        self.bar.released.connect(lambda: playback.hold(slot.owner, None))
        playback.sampled.connect(self._show_playback)

    def refresh(self) -> None:
        excerpt = self.bar.excerpt = excerpt_of(self.slot.session.document, self.slot.owner)
        self.setVisible(excerpt is not None)
        if excerpt is None:
            return
        raw, clip = self.slot.entry, excerpt.clip
        markers = raw.get("markers")
        times = [value_at(each, ("time",)) for each in markers] if isinstance(markers, list) else []
        self.bar.markers = list(filter(is_number, times)) or [marker.time for marker in clip.markers]
        op = self.slot.session.graph._compilation().outputs.get(self.slot.owner)
        speed = playing_speed(excerpt, raw, op.clip if isinstance(op, ClipOp) and op.node == self.slot.owner else None)
        self.facts.setText(
            f"Source {clip.duration:.2f} s, {clip.frame_count} frames\n"
            f"Plays {excerpt.end - excerpt.start:.2f} s at {speed:.2f} m/s"
        )
        slows_gaits = excerpt.still and raw.get("sync") is not False and raw.get("loop") is not False
        slows_gaits = slows_gaits and may_be_synced(self.slot.session.document, self.slot.owner)
        self.advice.setVisible(slows_gaits)
        self.unsync.setVisible(slows_gaits)
        self._show_playback()

    def _show_playback(self) -> None:
        self.solo.setChecked(self.playback.solo == self.slot.owner)
        self.bar.phase = self.playback.probe.phases.get(self.slot.owner)
        self.bar.update()

    def _drag(self, handle: str, time: float, token: object) -> None:
        self.slot.inner(handle).set(time, token)
        self.playback.hold(self.slot.owner, time)

    def _cut(self) -> None:
        cut_cycle(self.slot.session, self.slot.owner)

    def _toggle_solo(self) -> None:
        self.playback.set_solo(self.slot.owner if self.solo.isChecked() else None)
