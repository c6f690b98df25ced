"""NodeGraphQt's viewer, reporting gestures and changing nothing itself."""

from collections.abc import Callable
from typing import Any

from NodeGraphQt.constants import ViewerEnum
from NodeGraphQt.widgets.viewer import NodeViewer
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt

from app.editor import theme
from app.editor.canvas import gestures
from app.editor.canvas.annotations import CommentBox, Dot
from app.editor.canvas.dragging import Cargo, Dragged
from app.editor.canvas.gestures import Gesture, Movable
from app.editor.canvas.items import NodeBox, Port, Wire
from app.editor.widgets.lines import is_typing
from graph_core.document.fields import Signal

_LEAST_ZOOM, _MOST_ZOOM = 0.02, 2.5
_PORT_REACH = 10  # pixels
_EDGE_REACH = 6  # pixels
CLICK_SLACK = 4  # pixels
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}

Viewpoint = tuple[QPointF, float] | None  # the middle and the zoom; None while everything is framed


def held_zoom(zoom: float) -> float:
    return min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM)


def paint_grid(painter: QtGui.QPainter, rect: QRectF, zoom: float) -> None:
    painter.fillRect(rect, QtGui.QColor(theme.CANVAS))
    pitch = 40
    while pitch * zoom < 20:
        pitch *= 4
    painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QtGui.QPen(QtGui.QColor("#212429"), 0))
    for x in range(int(rect.left() // pitch), int(rect.right() // pitch) + 1):
        painter.drawLine(QtCore.QLineF(x * pitch, rect.top(), x * pitch, rect.bottom()))
    for y in range(int(rect.top() // pitch), int(rect.bottom() // pitch) + 1):
        painter.drawLine(QtCore.QLineF(rect.left(), y * pitch, rect.right(), y * pitch))


class Viewer(NodeViewer):
    # The port that it was drawn from; the port, node or canvas point where it ended; the input it was lifted off;
    # and the reroute points that it runs through.
    wire_dropped: Any = QtCore.Signal(object, object, object, object)
    wires_cut: Any = QtCore.Signal(object)
    items_moved: Any = QtCore.Signal(object, object)  # and the wire that they were dropped on, if any
    thing_dropped: Any = QtCore.Signal(object, object)  # from a panel; and the port, node or canvas point
    nudged = QtCore.Signal(QPointF)
    double_clicked = QtCore.Signal(QPoint)
    menu_asked = QtCore.Signal(QPoint)
    selection_settled = QtCore.Signal()
    escaped = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hint, self.editable = "", True
        self._framed: QRectF | None = None  # kept in view through resizes, until the user pans or zooms
        self.signal_of: Callable[[Dragged], Signal] = lambda thing: Signal.ANY
        self.comments: dict[str, CommentBox] = {}
        self.gesture: Gesture | None = None
        self._pressed: QPoint | None = None  # until the pointer has left that place
        self._pointer = QPoint()
        self._faded: list[Port] = []
        self._scrolling = QtCore.QTimer(self, interval=20)
        self._scrolling.timeout.connect(self._scroll)
        self.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QtWidgets.QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(300, 160)
        self.scene().grid_mode = ViewerEnum.GRID_DISPLAY_NONE.value
        # Qt's index of items goes stale when Python overrides their bounds, and then crashes on a removed item.
        self.scene().setItemIndexMethod(QtWidgets.QGraphicsScene.ItemIndexMethod.NoIndex)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def visible_area(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    @property
    def viewpoint(self) -> Viewpoint:
        return None if self._framed else (self._scene_range.center(), self.zoom)

    def zoom_to_fit(self, area: QRectF) -> float:
        padded = area.adjusted(-24, -24, 24, 24)
        return min(self.width() / padded.width(), self.height() / padded.height(), 1)

    def frame(self, area: QRectF) -> None:
        self.look_at(area.center(), self.zoom_to_fit(area))
        self._framed = area

    def look_at(self, centre: QPointF, zoom: float) -> None:
        zoom = held_zoom(zoom)
        self._framed = None
        self._scene_range = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
        self._scene_range.moveCenter(centre)
        self._update_scene()

    def pan(self, by: QPointF) -> None:
        self.look_at(self._scene_range.center() + by, self.zoom)

    def item_at(self, point: QPoint) -> Movable | Wire | None:
        """A comment counts only by its title, so that a box can be dragged within it."""
        spot = self.mapToScene(point)
        for item in self.items(QtCore.QRect(point - QPoint(1, 1), QtCore.QSize(3, 3))):
            if isinstance(item, NodeBox | Dot | Wire) or (
                isinstance(item, CommentBox) and item.title_bar.contains(spot)
            ):
                return item
        return None

    def held_by(self, comment: CommentBox) -> list[Movable]:
        """The nodes and points whose middles are in it, and the comments that are wholly so."""
        area = comment.area
        return [
            item
            for item in self.scene().items(area, Qt.ItemSelectionMode.IntersectsItemBoundingRect)
            if (isinstance(item, NodeBox | Dot) and area.contains(item.sceneBoundingRect().center()))
            or (isinstance(item, CommentBox) and item is not comment and area.contains(item.area))
        ]

    def carried(self) -> list[Movable]:
        """The selection, what its comments hold, and the points of the wires that run within it."""
        items = [item for item in self.scene().selectedItems() if isinstance(item, Movable)]
        items += [held for item in items if isinstance(item, CommentBox) for held in self.held_by(item)]
        boxes = {item for item in items if isinstance(item, NodeBox)}
        wires = [wire for box in boxes for port in box.inputs for wire in port.connected_pipes]
        return list(
            dict.fromkeys(items + [dot for wire in wires if wire.output_port.node in boxes for dot in wire.route])
        )

    def row_at(self, point: QPoint, fitting: Port | None = None) -> Port | None:
        """The input on whose line of a node the pointer is, provided that the output `fitting` can feed it."""
        box, spot = self.node_at(point), self.mapToScene(point)
        port = next((port for port in box.inputs if port.row.contains(spot)), None) if box else None
        return port if port and (fitting is None or (not fitting.is_input and fitting.fits(port))) else None

    def fade_ports(self, fits: Callable[[Port], bool] | None) -> None:
        """Those in view that don't fit what is being dragged. None brings them back."""
        for port in self._faded:
            port.setOpacity(1)
        near = self.scene().items(self.visible_area, Qt.ItemSelectionMode.IntersectsItemBoundingRect) if fits else []
        self._faded = [item for item in near if isinstance(item, Port) and fits and not fits(item)]
        for port in self._faded:
            port.setOpacity(0.2)

    def node_at(self, point: QPoint) -> NodeBox | None:
        return next((item for item in self.items(point) if isinstance(item, NodeBox)), None)

    def port_at(self, point: QPoint) -> Port | None:
        reach = round(_PORT_REACH * min(self.zoom, 1) / 2) + 1
        near = self.items(QtCore.QRect(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach))
        spot = self.mapToScene(point)
        ports = [item for item in near if isinstance(item, Port)]
        return min(ports, key=lambda port: (port.centre - spot).manhattanLength(), default=None)

    def cancel_gesture(self) -> None:
        if gesture := self._end_gesture():
            gesture.cancel()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.gesture:  # a second button calls the drag off
            return self.cancel_gesture()
        self._pressed = self._pointer = event.position().toPoint()
        self.gesture = self._gesture_for(event)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and not (event.modifiers() or self.port_at(point)):
            self.cancel_gesture()
            self.double_clicked.emit(point)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        point = self._pointer = event.position().toPoint()
        if self.gesture is None:
            self.viewport().setCursor(gestures.cursor_for(self._comment_edges(point)[1]))
            QtWidgets.QGraphicsView.mouseMoveEvent(self, event)
        elif self._pressed is None or (point - self._pressed).manhattanLength() > CLICK_SLACK:
            self._pressed = None
            self.gesture.move(self.mapToScene(point))
            if self.gesture.scrolls and not self._scrolling.isActive():
                self._scrolling.start()

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.gesture:
            self.mouseMoveEvent(event)
        gesture = self._end_gesture()
        if gesture and self._pressed is None:
            self.selection_settled.emit()  # first, as an edit redraws the selection
            gesture.finish(self.mapToScene(self._pointer))
        elif gesture:
            gesture.click()
            self.selection_settled.emit()

    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        """Files are the window's to open."""
        cargo = event.mimeData()
        event.setAccepted(isinstance(cargo, Cargo) and self.editable)
        if isinstance(cargo, Cargo) and self.editable:
            signal = self.signal_of(cargo.thing)
            self.fade_ports(lambda port: port.is_input and signal.feeds(port.socket.signal))

    def dragMoveEvent(self, event: QtGui.QDragMoveEvent) -> None:
        event.setAccepted(isinstance(event.mimeData(), Cargo))

    def dragLeaveEvent(self, event: QtGui.QDragLeaveEvent) -> None:
        self.fade_ports(None)

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        self.fade_ports(None)
        cargo, point = event.mimeData(), event.position().toPoint()
        event.setAccepted(isinstance(cargo, Cargo))
        if isinstance(cargo, Cargo):
            self.setFocus()
            target = self.port_at(point) or self.row_at(point) or self.node_at(point) or self.mapToScene(point)
            self.thing_dropped.emit(cargo.thing, target)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        zoom = held_zoom(self.zoom * 1.0012 ** event.angleDelta().y())
        pivot = self.mapToScene(event.position().toPoint())
        self.look_at(pivot + (self._scene_range.center() - pivot) * (self.zoom / zoom), zoom)

    def enterEvent(self, event: QtGui.QEnterEvent) -> None:
        """Keys go to the canvas while the pointer is over it, unless the user is typing."""
        if not is_typing(self.window()):
            self.setFocus()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancel_gesture() if self.gesture else self.escaped.emit()
        elif event.key() in _ARROWS and self.editable and not self.gesture:
            step = gestures.SNAP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 4
            self.nudged.emit(QPointF(*_ARROWS[Qt.Key(event.key())]) * step)
        event.ignore()

    def keyReleaseEvent(self, event: QtGui.QKeyEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        """The top left corner stays, so that nothing jumps when a bar or a dock appears."""
        middle = self._scene_range.topLeft() + QPointF(self.width(), self.height()) / (2 * self.zoom)
        self.frame(self._framed) if self._framed else self.look_at(middle, self.zoom)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        # Painting makes Qt forget where a moved item was, so its old place must be marked for repainting first.
        QtCore.QCoreApplication.sendPostedEvents(self.scene(), QtCore.QEvent.Type.MetaCall)
        super().paintEvent(event)

    def drawBackground(self, painter: QtGui.QPainter, rect: QRectF) -> None:
        paint_grid(painter, rect, self.zoom)

    def drawForeground(self, painter: QtGui.QPainter, rect: QRectF) -> None:
        if self.hint:
            painter.resetTransform()
            painter.setPen(QtGui.QColor(theme.MUTED))
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            painter.drawText(self.viewport().rect().adjusted(20, 20, -20, -40), flags, self.hint)

    def _update_scene(self) -> None:
        """As the base class's, without `fitInView`'s margin, which would shrink the zoom at each pan."""
        zoom = self.width() / self._scene_range.width()
        self.setSceneRect(self._scene_range)
        self.setTransform(QtGui.QTransform.fromScale(zoom, zoom))
        self.centerOn(self._scene_range.center())

    def _gesture_for(self, event: QtGui.QMouseEvent) -> Gesture | None:
        point, keys, key = event.position().toPoint(), event.modifiers(), Qt.KeyboardModifier
        spot, toggles = self.mapToScene(point), bool(keys & (key.ShiftModifier | key.ControlModifier))
        if event.button() == Qt.MouseButton.RightButton:
            return gestures.PanOrMenu(self, spot)
        if event.button() != Qt.MouseButton.LeftButton or keys & key.AltModifier:
            return (gestures.Slice if keys & key.ShiftModifier and self.editable else gestures.Pan)(self, spot)
        item, (comment, edges) = self.item_at(point), self._comment_edges(point)
        if self.editable and (port := self.port_at(point)):
            return gestures.DrawWire(self, spot, port)
        if self.editable and isinstance(item, Dot) and keys & key.ControlModifier:
            route = item.wires[0].route
            return gestures.DrawWire(self, spot, item.source, route[: route.index(item) + 1])
        if comment and not isinstance(item, NodeBox | Dot):
            return gestures.Resize(self, spot, comment, edges)
        if isinstance(item, Movable):
            return gestures.Move(self, spot, item, toggles)
        return gestures.BoxSelect(self, spot, keys, item)

    def _comment_edges(self, point: QPoint) -> tuple[CommentBox | None, Qt.Edge]:
        spot = self.mapToScene(point)
        for box in self.comments.values() if self.editable else ():
            if edges := gestures.edges_near(box.area, spot, _EDGE_REACH / max(self.zoom, 0.4)):
                return box, edges
        return None, Qt.Edge(0)

    def _end_gesture(self) -> Gesture | None:
        gesture, self.gesture = self.gesture, None
        self._scrolling.stop()
        return gesture

    def _scroll(self) -> None:
        """Toward a pointer that has dragged something past the edge, and faster the further it is."""
        x, y = self._pointer.x(), self._pointer.y()
        beyond = QPointF(x - min(max(x, 3), self.width() - 3), y - min(max(y, 3), self.height() - 3))
        if self.gesture and not beyond.isNull():
            self.pan(beyond * min(0.5, 20 / beyond.manhattanLength()) / self.zoom)
            self.gesture.move(self.mapToScene(self._pointer))
