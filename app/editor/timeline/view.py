"""The timeline's lanes as a widget: it reports gestures, and changes nothing itself."""

from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPointF, QRectF, Qt

from app.editor import theme
from app.editor.clips import TIME_DIGITS
from app.editor.timeline.lanes import Lanes
from app.editor.timeline.reading import Pin, Reading, Study

_REACH = 8  # pixels
_MOST_FEET = 4
_PINNED = ("markers", "events")

Grip = str | tuple[Pin, str]  # "start", "end", "cut", "head" or "view"; or a pin, and its "time" or its "end"


class TimelineView(QtWidgets.QWidget):
    scrubbed = QtCore.Signal(float)
    trimmed: Any = QtCore.Signal(object, float, object)  # {field: seconds}, the time to show, and the drag's token
    pin_moved: Any = QtCore.Signal(object, object, object)  # the pin, {field: seconds}, and the token
    pin_added = QtCore.Signal(str, float)
    pin_opened: Any = QtCore.Signal(object)
    pin_removed: Any = QtCore.Signal(object)
    released = QtCore.Signal()
    escaped: Any = QtCore.Signal(object)  # the token of the drag that it calls off, or None

    def __init__(self) -> None:
        super().__init__()
        self.clip: Reading | None = None
        self.study: Study | None = None
        self.head: float | None = None
        self.chosen: Pin | None = None
        self.span = 0.0, 1.0
        self._drag: tuple[Grip, QPointF, Reading, object] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumHeight(140)

    @property
    def lanes(self) -> Lanes:
        return Lanes(QRectF(self.rect()), self.span, list(self.study.contacts)[:_MOST_FEET] if self.study else [])

    def frame(self, cut_only: bool = False) -> None:
        if self.clip:
            source, start, end = self.clip.excerpt
            room = max((end - start) / 3, 2 * source.frame_time)
            self._show(start - room, end + room) if cut_only else self._show(0, source.duration)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        with QtGui.QPainter(self) as painter:
            if self.clip:
                self.lanes.paint(painter, self.clip, self.study, self.head, self.chosen)
            else:
                painter.setPen(QtGui.QColor(theme.MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Select a clip node to see it here.")

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if not self.clip:
            return
        grip = self._grip_at(event.position())
        self.chosen = grip[0] if isinstance(grip, tuple) else None
        if event.button() == Qt.MouseButton.RightButton and self.chosen:
            return self.pin_removed.emit(self.chosen)
        grip = grip if event.button() == Qt.MouseButton.LeftButton else "view"
        self._drag = grip, event.position(), self.clip, object()
        if grip == "head":
            self.mouseMoveEvent(event)
        self.update()

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        grip, lane = self._grip_at(event.position()), self.lanes.lane_at(event.position())
        if not self.clip or event.button() != Qt.MouseButton.LeftButton or lane not in _PINNED:
            self.mousePressEvent(event)
        elif isinstance(grip, tuple):
            self.pin_opened.emit(grip[0])
        else:
            self.pin_added.emit(lane, self._snapped(self.lanes.time(event.position().x())))

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        point, lanes = event.position(), self.lanes
        if self._drag is None:
            shapes = {"head": Qt.CursorShape.ArrowCursor, "cut": Qt.CursorShape.OpenHandCursor}
            return self.setCursor(shapes.get(str(self._grip_at(point)), Qt.CursorShape.SizeHorCursor))
        grip, pressed, before, token = self._drag
        (source, start, end), by = before.excerpt, (point.x() - pressed.x()) / lanes.pixels_a_second
        if grip == "view":
            self._drag = grip, point, before, token
            self._show(self.span[0] - by, self.span[1] - by)
        elif grip == "head":
            self.scrubbed.emit(self._snapped(lanes.time(point.x())))
        elif isinstance(grip, tuple):
            self._move_pin(*grip, by, token)
        elif grip == "cut":
            time = self._snapped(min(start + by, source.duration - (end - start)))
            last = min(round(time + end - start, TIME_DIGITS), source.duration)
            self.trimmed.emit({"start": time, "end": last}, time, token)
        else:
            step = source.frame_time
            time = self._snapped(min(start + by, end - step) if grip == "start" else max(end + by, start + step))
            self.trimmed.emit({grip: time}, time, token)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        self._drag = None
        self.released.emit()

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        pivot, factor = self.lanes.time(event.position().x()), 0.9985 ** event.angleDelta().y()
        self._show(*(pivot + (time - pivot) * factor for time in self.span))

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if not self.clip:
            return event.ignore()
        (source, start, end), key = self.clip.excerpt, event.key()
        head = start if self.head is None else self.head
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.scrubbed.emit(self._snapped(head + source.frame_time * (1 if key == Qt.Key.Key_Right else -1)))
        elif key in (Qt.Key.Key_I, Qt.Key.Key_O):
            if (time := self._snapped(head)) < end if key == Qt.Key.Key_I else (time := self._snapped(head)) > start:
                self.trimmed.emit({"start" if key == Qt.Key.Key_I else "end": time}, time, None)
        elif key in (Qt.Key.Key_F, Qt.Key.Key_Home):
            self.frame(cut_only=key == Qt.Key.Key_F)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.chosen:
            self.pin_removed.emit(self.chosen)
        elif key == Qt.Key.Key_Escape:
            drag, self._drag = self._drag, None
            self.escaped.emit(drag[3] if drag else None)
        else:
            event.ignore()

    def _move_pin(self, pin: Pin, field: str, by: float, token: object) -> None:
        """An event that lasts keeps its length, unless its end is what is dragged."""
        if field == "end":
            times = {"end": self._snapped(max((pin.end or 0) + by, pin.time))}
        else:
            times = {"time": self._snapped(pin.time + by)}
            times |= {} if pin.end is None else {"end": round(pin.end + times["time"] - pin.time, TIME_DIGITS)}
        self.pin_moved.emit(pin, times, token)

    def _grip_at(self, point: QPointF) -> Grip:
        lanes, x = self.lanes, point.x()
        lane = lanes.lane_at(point)
        if not self.clip:
            return "head"
        _, start, end = self.clip.excerpt
        grips: list[tuple[float, Grip]] = []
        if lane in _PINNED:
            pins = self.clip.pins(lane)
            grips += [(lanes.x(pin.time), (pin, "time")) for pin in pins]
            grips += [(lanes.x(pin.end), (pin, "end")) for pin in pins if pin.end is not None]
        elif lane == "cut":
            grips += [(lanes.x(start) - 3, "start"), (lanes.x(end) + 3, "end")]
        at, grip = min(grips, key=lambda each: abs(each[0] - x), default=(x, "head"))
        if abs(at - x) <= _REACH:
            return grip
        return "cut" if lane == "cut" and lanes.x(start) < x < lanes.x(end) else "head"

    def _snapped(self, time: float) -> float:
        """To a frame of the source."""
        assert self.clip
        source = self.clip.excerpt.clip
        frame = min(max(round(time / source.frame_time), 0), source.frame_count - 1)
        return min(round(frame * source.frame_time, TIME_DIGITS), source.duration)

    def _show(self, first: float, last: float) -> None:
        if self.clip:
            source = self.clip.excerpt.clip
            whole = max(source.duration, source.frame_time)
            length = min(max(last - first, 4 * source.frame_time), whole)
            first = min(max(first, 0), whole - length)
            self.span = first, first + length
            self.update()
