"""NodeGraphQt's viewer, reporting gestures and changing nothing itself."""

from typing import Any

from NodeGraphQt.constants import Z_VAL_NODE_WIDGET, ViewerEnum
from NodeGraphQt.widgets.viewer import NodeViewer
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt

from app.editor import theme
from app.editor.canvas.items import NodeBox, Port, Wire

_LEAST_ZOOM, _MOST_ZOOM = 0.02, 2.5
_PORT_REACH = 10  # pixels
CLICK_SLACK = 4  # pixels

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
    # The port that it was drawn from; the port, node or canvas point where it ended; the input it was lifted off.
    wire_dropped: Any = QtCore.Signal(object, object, object)
    menu_asked = QtCore.Signal(QPoint)
    selection_settled = QtCore.Signal()
    escaped = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hint, self.editable = "", True
        self._framed: QRectF | None = None  # kept in view through resizes, until the user pans or zooms
        self._drawing: tuple[Port, Wire, Port | None] | None = None
        self._right_press: QPoint | None = None
        self.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QtWidgets.QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)  # files are the window's to open
        self.viewport().setAcceptDrops(False)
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

    def frame(self, area: QRectF) -> None:
        padded = area.adjusted(-24, -24, 24, 24)
        self.look_at(area.center(), min(self.width() / padded.width(), self.height() / padded.height(), 1))
        self._framed = area

    def look_at(self, centre: QPointF, zoom: float) -> None:
        zoom = held_zoom(zoom)
        self._framed = None
        self._scene_range = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
        self._scene_range.moveCenter(centre)
        self._update_scene()

    def node_at(self, point: QPoint) -> NodeBox | None:
        return next((item for item in self.items(point) if isinstance(item, NodeBox)), None)

    def port_at(self, point: QPoint) -> Port | None:
        reach = round(_PORT_REACH * min(self.zoom, 1) / 2) + 1
        near = self.items(QtCore.QRect(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach))
        spot = self.mapToScene(point)
        ports = [item for item in near if isinstance(item, Port)]
        return min(ports, key=lambda port: (port.centre - spot).manhattanLength(), default=None)

    def cancel_wire(self) -> None:
        if self._drawing:
            _, wire, lifted = self._drawing
            self._drawing = None
            wire.delete()
            for old in lifted.connected_pipes if lifted else ():
                old.show()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        # The base class tracks these by key events, and misses a release that goes to a dialog.
        keys, held = Qt.KeyboardModifier, event.modifiers()
        self.ALT_state, self.SHIFT_state = bool(held & keys.AltModifier), bool(held & keys.ShiftModifier)
        self.CTRL_state = False
        point = self._origin_pos = self._previous_pos = event.position().toPoint()
        self.cancel_wire()
        if event.button() == Qt.MouseButton.RightButton:
            self._right_press = point
        elif event.button() == Qt.MouseButton.LeftButton:
            port = None if self.ALT_state or not self.editable else self.port_at(point)
            if port:
                self._start_wire(port)
            else:
                super().mousePressEvent(event)
                self._node_positions = {box: box.xy_pos for box in self.selected_nodes()}

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        node = self.node_at(event.position().toPoint())
        if node and event.button() == Qt.MouseButton.LeftButton and not self.port_at(event.position().toPoint()):
            self.node_double_clicked.emit(node.id)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._drawing:
            start, wire, _ = self._drawing
            port = self.port_at(point)
            wire.draw_path(start, cursor_pos=port.centre if port else self.mapToScene(point))
        elif event.buttons() & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton):
            shift = self.mapToScene(self._previous_pos) - self.mapToScene(point)
            self._set_viewer_pan(shift.x(), shift.y())
        else:
            super().mouseMoveEvent(event)
        self._previous_pos = point

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        point = event.position().toPoint()
        clicked = self._origin_pos is None or (point - self._origin_pos).manhattanLength() <= CLICK_SLACK
        if self._drawing:
            start, _, lifted = self._drawing
            self.cancel_wire()
            if not clicked:
                self.wire_dropped.emit(
                    start, self.port_at(point) or self.node_at(point) or self.mapToScene(point), lifted
                )
        elif event.button() == Qt.MouseButton.LeftButton:
            if clicked:  # a shaky click is no move
                for box, place in self._node_positions.items():
                    box.xy_pos = place
            # A move is an edit, which redraws the selection. A click may change it once more as it ends.
            self.selection_settled.emit()
            super().mouseReleaseEvent(event)
            self.selection_settled.emit()
        elif event.button() == Qt.MouseButton.RightButton and clicked:
            self.menu_asked.emit(point)

    def sceneMousePressEvent(self, event: QtWidgets.QGraphicsSceneMouseEvent) -> None:
        """Wires are drawn above; the base class would delete one before the document had agreed."""

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        zoom = held_zoom(self.zoom * 1.0012 ** event.angleDelta().y())
        pivot = self.mapToScene(event.position().toPoint())
        self.look_at(pivot + (self._scene_range.center() - pivot) * (self.zoom / zoom), zoom)

    def enterEvent(self, event: QtGui.QEnterEvent) -> None:
        """Keys go to the canvas while the pointer is over it, unless the user is typing."""
        if not isinstance(self.window().focusWidget(), QtWidgets.QLineEdit):
            self.setFocus()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancel_wire() if self._drawing else self.escaped.emit()
        event.ignore()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self.frame(self._framed) if self._framed else self.look_at(self._scene_range.center(), self.zoom)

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

    def _set_viewer_pan(self, pos_x: float, pos_y: float) -> None:
        self._framed = None
        super()._set_viewer_pan(pos_x, pos_y)

    def _start_wire(self, port: Port) -> None:
        """Pressing on a wired input picks up that end of its wire."""
        lifted = port if port.is_input and port.connected_pipes else None
        if lifted:
            lifted.connected_pipes[0].hide()
            port = lifted.connected_pipes[0].output_port
        wire = Wire(port.socket.signal)
        wire.show_flow(0.5, "")
        wire.setZValue(Z_VAL_NODE_WIDGET)
        self.scene().addItem(wire)
        wire.draw_path(port, lifted)
        self._drawing = port, wire, lifted
