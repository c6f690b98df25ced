"""The widget that shows a machine. It reports gestures, and changes nothing itself."""

from typing import Any, NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt

from app.editor import theme
from app.editor.canvas.arrangement import Place
from app.editor.canvas.viewer import CLICK_SLACK, held_zoom, paint_grid
from app.editor.chart import painting
from app.editor.chart.reading import Arrow, Box
from app.editor.chart.routing import Route, box_at, routes, straight
from app.editor.nesting import Part
from app.editor.widgets.lines import is_typing
from app.editor.widgets.plain import tip
from graph_core.api.preview import MachineProbe

_ARROW_REACH = 7  # pixels
_CURSORS = {"edge": Qt.CursorShape.CrossCursor, "play": Qt.CursorShape.PointingHandCursor}


class Hit(NamedTuple):
    """What lies under the pointer."""

    what: str = ""  # "box", "edge", "play", "arrow", or nothing
    name: str = ""  # the box's
    part: Part | None = None
    help: str = ""


class ChartView(QtWidgets.QWidget):
    picked: Any = QtCore.Signal(object)  # the parts to select
    moved: Any = QtCore.Signal(object)  # new places, by name
    joined: Any = QtCore.Signal(str, object, bool)  # a box's name; another's, or where the drag ended; both ways
    play_asked = QtCore.Signal(str)
    double_clicked: Any = QtCore.Signal(object, QPoint)  # a Hit
    menu_asked: Any = QtCore.Signal(object, QPoint)
    escaped = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, Box] = {}
        self.arrows: list[Arrow] = []
        self.places: dict[str, Place] = {}
        self.routes: list[Route] = []
        self.selection: tuple[Part, ...] = ()
        self.live: MachineProbe | None = None
        self.editable, self.hint = True, ""
        self.centre, self.zoom = QPointF(), 1.0
        self._labels: list[QRectF] = []
        self._framed = True  # all is kept in view through resizes, until the user pans or zooms
        self._hover, self._pointer = Hit(), QPointF()
        self._press: tuple[QPointF, Hit, dict[str, Place]] | None = None  # where, on what, and the places then
        self._gesture = ""  # once a press has become a drag: "pan", "move", "join" or "band"
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def show_chart(self, boxes: dict[str, Box], arrows: list[Arrow], places: dict[str, Place]) -> None:
        self._press, self._gesture, self._hover = None, "", Hit()
        if (boxes, arrows, places) != (self.boxes, self.arrows, self.places):
            self.boxes, self.arrows = boxes, arrows
            self._place(places)
        self.update()

    def frame_all(self) -> None:
        area = QRectF()
        for rect in (*map(box_at, self.places.values()), *(route.path.boundingRect() for route in self.routes)):
            area |= rect
        if len(self.boxes) == 1:
            area.adjust(0, -330, 430, 0)  # room for the states to come
        self._frame(area, lasting=True)

    def frame_states(self, names: list[str]) -> None:
        area = QRectF()
        for name in names:
            area |= box_at(self.places[name])
        self._frame(area, lasting=False)

    def _frame(self, area: QRectF, lasting: bool) -> None:
        area.adjust(-24, -30, 24, 44)
        self.centre, self._framed = area.center(), lasting
        self.zoom = held_zoom(min(self.width() / area.width(), self.height() / area.height(), 1))
        self.update()

    def to_chart(self, point: QPoint | QPointF) -> QPointF:
        return self.centre + (QPointF(point) - QRectF(self.rect()).center()) / self.zoom

    def to_widget(self, spot: QPointF) -> QPoint:
        return ((spot - self.centre) * self.zoom + QRectF(self.rect()).center()).toPoint()

    def hit(self, point: QPoint | QPointF) -> Hit:
        spot, edge = self.to_chart(point), painting.EDGE
        for name, box in reversed(self.boxes.items()):
            rect = box_at(self.places[name])
            if box.part and painting.play_button(rect).contains(spot):
                return Hit("play", name, box.part, f'Travel to "{box.title}" by the fewest transitions')
            if rect.adjusted(edge, edge, -edge, -edge).contains(spot):
                return Hit("box", name, box.part, box.help)
            if rect.adjusted(-edge, -edge, edge, edge).contains(spot):
                return Hit("edge" if self.editable else "box", name, box.part, box.help)
        gaps = [
            0 if label.contains(spot) else route.distance(spot) * self.zoom
            for route, label in zip(self.routes, self._labels, strict=True)
        ]
        if gaps and min(gaps) <= _ARROW_REACH:
            arrow = self.arrows[gaps.index(min(gaps))]
            return Hit("arrow", "", arrow.part, arrow.help)
        return Hit()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._press is None:
            self._pointer = event.position()
            self._press = event.position(), self.hit(event.position()), self.places

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        last, self._pointer = self._pointer, event.position()
        self._hover = self.hit(self._pointer)
        self.update()
        if self._press is None:
            self.setCursor(_CURSORS.get(self._hover.what, Qt.CursorShape.ArrowCursor))
            self.setToolTip(tip(self._hover.help))
            return
        start, hit, places = self._press
        if not self._gesture and (self._pointer - start).manhattanLength() > CLICK_SLACK:
            self._gesture = self._gesture_of(event, hit)
        if self._gesture == "pan":
            self.centre, self._framed = self.centre - (self._pointer - last) / self.zoom, False
        elif self._gesture == "move":
            shift = (self._pointer - start) / self.zoom
            carried = [name for name, box in self.boxes.items() if box.part in self.selection]
            names = carried if hit.name in carried else [hit.name]
            self._place(places | {name: (places[name][0] + shift.x(), places[name][1] + shift.y()) for name in names})

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._press is None:
            return
        (start, hit, places), gesture, point = self._press, self._gesture, event.position().toPoint()
        self._press, self._gesture = None, ""
        self.update()
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        kept = self.selection if shifted else ()
        if gesture == "move":
            self.moved.emit({name: place for name, place in self.places.items() if place != places[name]})
        elif gesture == "join":
            end = self.hit(point)
            self.joined.emit(hit.name, end.name if end.what in ("box", "edge", "play") else point, shifted)
        elif gesture == "band":
            band = QRectF(self.to_chart(start), self.to_chart(point)).normalized()
            within = [box.part for name, box in self.boxes.items() if band.intersects(box_at(self.places[name]))]
            self.picked.emit(sorted({*kept, *filter(None, within)}))
        elif not gesture and event.button() == Qt.MouseButton.RightButton:
            self.menu_asked.emit(hit, point)
        elif not gesture and event.button() == Qt.MouseButton.LeftButton:
            if hit.what == "play":
                self.play_asked.emit(self.boxes[hit.name].title)
            else:
                self.picked.emit(sorted(set(kept) ^ ({hit.part} if hit.part else set())))

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        hit = self.hit(event.position())
        if event.button() == Qt.MouseButton.LeftButton and hit.what in ("box", ""):
            self._press = None
            self.double_clicked.emit(hit, event.position().toPoint())
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        zoom, pivot = held_zoom(self.zoom * 1.0012 ** event.angleDelta().y()), self.to_chart(event.position())
        self.centre, self.zoom, self._framed = pivot + (self.centre - pivot) * (self.zoom / zoom), zoom, False
        self.update()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            event.ignore()
        elif self._press:
            self.show_chart(self.boxes, self.arrows, self._press[2])
        else:
            self.escaped.emit()

    def enterEvent(self, event: QtGui.QEnterEvent) -> None:
        if not is_typing(self.window()):
            self.setFocus()

    def leaveEvent(self, event: QtCore.QEvent) -> None:
        self._hover = Hit()
        self.update()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        if self._framed:
            self.frame_all()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter, seen = QtGui.QPainter(self), QRectF(self.to_chart(QPoint()), self.to_chart(self.rect().bottomRight()))
        painter.scale(self.zoom, self.zoom)
        painter.translate(-seen.topLeft())
        paint_grid(painter, seen.adjusted(-4, -4, 4 / self.zoom, 4 / self.zoom), self.zoom)
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        self._paint_arrows(painter)
        for name, box in self.boxes.items():
            if seen.intersects(rect := box_at(self.places[name])):
                painting.paint_box(painter, box, rect, box.part in self.selection, self.live)
                if (
                    self.editable
                    and self._hover.name == name
                    and (self._hover.what == "edge" or self._gesture == "join")
                ):
                    painting.paint_halo(painter, rect)
        if self._press and self._gesture in ("join", "band"):
            start, end = self.to_chart(self._press[0]), self.to_chart(self._pointer)
            if self._gesture == "join":
                painting.paint_line(painter, straight(start, end), "#ffffff", 2)
            else:
                painter.fillRect(QRectF(start, end).normalized(), QtGui.QColor(255, 255, 255, 24))
        painter.resetTransform()
        painter.setFont(theme.font(11))
        painter.setPen(QtGui.QColor(theme.MUTED))
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect().adjusted(12, 0, -12, -6), flags, self.hint)

    def _paint_arrows(self, painter: QtGui.QPainter) -> None:
        colors = [
            painting.arrow_color(arrow, arrow.part in self.selection, arrow.part == self._hover.part)
            for arrow in self.arrows
        ]
        for arrow, route, color in zip(self.arrows, self.routes, colors, strict=True):
            painting.paint_line(
                painter, route, color, 2.5 if arrow.part in self.selection else 1.5, not arrow.condition
            )
        for arrow, spot, color in zip(self.arrows, self._labels, colors, strict=True):
            if not spot.isEmpty() and self.zoom >= 0.45:
                painting.paint_label(painter, arrow, spot, color)
        if self.live and self.live.rule is not None and self.live.rule < len(self.routes):
            painting.paint_progress(painter, self.routes[self.live.rule], min(max(self.live.transition, 0), 1))

    def _gesture_of(self, event: QtGui.QMouseEvent, hit: Hit) -> str:
        if event.buttons() != Qt.MouseButton.LeftButton or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            return "pan"
        if not self.editable or hit.what in ("", "arrow"):
            return "band"
        return "join" if hit.what == "edge" else "move"

    def _place(self, places: dict[str, Place]) -> None:
        self.places, self.routes = places, routes(self.arrows, places)
        self._labels = painting.label_boxes(self.arrows, self.routes, list(map(box_at, places.values())))
