"""What a drag on the canvas does while it lasts. Each reports its result to the viewer, and edits nothing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from NodeGraphQt.constants import Z_VAL_NODE_WIDGET
from PySide6 import QtGui
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from app.editor import theme
from app.editor.canvas.annotations import CommentBox, Dot
from app.editor.canvas.items import NodeBox, Port, Wire

if TYPE_CHECKING:
    from app.editor.canvas.viewer import Viewer

Movable = NodeBox | CommentBox | Dot

SNAP = 20
_LEAST_COMMENT = 120, 60


class Gesture:
    """Points are on the canvas. `move` isn't called until the pointer has gone further than in a shaky click."""

    scrolls = True  # the canvas, while the pointer is past its edge

    def __init__(self, viewer: "Viewer", start: QPointF) -> None:
        self.viewer, self.start = viewer, start

    def move(self, point: QPointF) -> None:
        """Show what letting go here would do."""

    def finish(self, point: QPointF) -> None:
        """After a drag."""

    def click(self) -> None:
        """In place of `finish`, if the pointer stayed where it was."""

    def cancel(self) -> None:
        """Take back what `move` showed."""


class Pan(Gesture):
    scrolls = False

    def move(self, point: QPointF) -> None:
        self.viewer.pan(self.start - point)


class PanOrMenu(Pan):
    def click(self) -> None:
        self.viewer.menu_asked.emit(self.viewer.mapFromScene(self.start))


class _Stroke(Gesture):
    """One that draws a shape of its own."""

    def __init__(self, viewer: "Viewer", start: QPointF, color: str) -> None:
        super().__init__(viewer, start)
        tint = QtGui.QColor(color)
        tint.setAlpha(28)
        self.shape = viewer.scene().addPath(QtGui.QPainterPath(), QtGui.QPen(QtGui.QColor(color), 0), tint)
        self.shape.setZValue(Z_VAL_NODE_WIDGET)

    def click(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.viewer.scene().removeItem(self.shape)


class BoxSelect(_Stroke):
    """It takes the nodes and points that it touches and the comments that it holds. Shift adds, and Ctrl removes."""

    def __init__(self, viewer: "Viewer", start: QPointF, keys: Qt.KeyboardModifier, wire: Wire | None) -> None:
        """A click selects the `wire` that it starts on."""
        self.wire = wire
        self.removes = bool(keys & Qt.KeyboardModifier.ControlModifier)
        if not keys:
            viewer.scene().clearSelection()
        self.before = set(viewer.scene().selectedItems())
        super().__init__(viewer, start, theme.ACCENT)

    def move(self, point: QPointF) -> None:
        area, outline = QRectF(self.start, point).normalized().adjusted(0, 0, 1, 1), QtGui.QPainterPath()
        outline.addRect(area)
        self.shape.setPath(outline)
        boxed = {
            item
            for item in self.viewer.scene().items(area, Qt.ItemSelectionMode.IntersectsItemBoundingRect)
            if isinstance(item, NodeBox | Dot) or (isinstance(item, CommentBox) and area.contains(item.area))
        }
        wanted = self.before - boxed if self.removes else self.before | boxed
        for item in wanted.symmetric_difference(self.viewer.scene().selectedItems()):
            item.setSelected(item in wanted)

    def finish(self, point: QPointF) -> None:
        self.cancel()

    def click(self) -> None:
        self.cancel()
        if self.wire:
            self.wire.setSelected(self.wire not in self.before)


class Slice(_Stroke):
    def __init__(self, viewer: "Viewer", start: QPointF) -> None:
        super().__init__(viewer, start, theme.ERROR)

    def move(self, point: QPointF) -> None:
        line = QtGui.QPainterPath(self.start)
        line.lineTo(point)
        self.shape.setPath(line)

    def finish(self, point: QPointF) -> None:
        wires = [item for item in self.viewer.scene().items(self.shape.path()) if isinstance(item, Wire)]
        self.cancel()
        self.viewer.wires_cut.emit(wires)


class Move(Gesture):
    """Of the selection, and of what its comments hold. A lone node that feeds nothing can be dropped on a wire."""

    def __init__(self, viewer: "Viewer", start: QPointF, held: Movable, toggles: bool) -> None:
        super().__init__(viewer, start)
        self.held, self._drops, self._narrows = held, toggles and held.isSelected(), not toggles
        if not toggles and not held.isSelected():
            viewer.scene().clearSelection()
        held.setSelected(True)
        self.origins = {item: item.pos() for item in viewer.carried()} if viewer.editable else {}
        self.target: Wire | None = None

    def move(self, point: QPointF) -> None:
        shift = point - self.start
        if self.origins and QtGui.QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            corner = self.origins[self.held] + shift
            shift += QPointF(round(corner.x() / SNAP), round(corner.y() / SNAP)) * SNAP - corner
        self._place(shift)
        self._aim(self._wire_under() if len(self.origins) == 1 else None)

    def finish(self, point: QPointF) -> None:
        wire = self.target
        self._aim(None)
        if self.origins:
            self.viewer.items_moved.emit(list(self.origins), wire)

    def click(self) -> None:
        if self._narrows:
            self.viewer.scene().clearSelection()
        self.held.setSelected(not self._drops)

    def cancel(self) -> None:
        self._aim(None)
        self._place(QPointF())

    def _place(self, shift: QPointF) -> None:
        for item, origin in self.origins.items():
            item.setPos(origin + shift)
        for wire in {wire for item in self.origins if isinstance(item, Dot) for wire in item.wires}:
            wire.redraw()

    def _aim(self, wire: Wire | None) -> None:
        if self.target:
            self.target.reset()
        self.target = wire
        if wire:
            wire.activate()

    def _wire_under(self) -> Wire | None:
        box = self.held
        if not isinstance(box, NodeBox) or any(port.connected_pipes for port in box.outputs):
            return None
        area = box.sceneBoundingRect()
        wires = [item for item in self.viewer.scene().items(area) if isinstance(item, Wire) and box.way_through(item)]
        return min(wires, key=lambda wire: wire.nearest(area.center())[0], default=None)


class Resize(Gesture):
    def __init__(self, viewer: "Viewer", start: QPointF, box: CommentBox, edges: Qt.Edge) -> None:
        super().__init__(viewer, start)
        self.box, self.edges, self.area = box, edges, box.area

    def move(self, point: QPointF) -> None:
        area, shift, (width, height) = QRectF(self.area), point - self.start, _LEAST_COMMENT
        if self.edges & Qt.Edge.LeftEdge:
            area.setLeft(min(area.left() + shift.x(), area.right() - width))
        if self.edges & Qt.Edge.RightEdge:
            area.setRight(max(area.right() + shift.x(), area.left() + width))
        if self.edges & Qt.Edge.TopEdge:
            area.setTop(min(area.top() + shift.y(), area.bottom() - height))
        if self.edges & Qt.Edge.BottomEdge:
            area.setBottom(max(area.bottom() + shift.y(), area.top() + height))
        self.box.cover(area)

    def finish(self, point: QPointF) -> None:
        self.viewer.items_moved.emit([self.box], None)

    def cancel(self) -> None:
        self.box.cover(self.area)


class DrawWire(Gesture):
    """Pressing on a wired input picks up that end of its wire. Ports that don't fit the wire fade meanwhile."""

    def __init__(self, viewer: "Viewer", start: QPointF, port: Port, route: Sequence[Dot] = ()) -> None:
        super().__init__(viewer, start)
        self.lifted = port if port.is_input and port.connected_pipes else None
        if self.lifted:
            old = port.connected_pipes[0]
            old.hide()
            port, route = old.output_port, old.route
        self.port, self.wire = port, Wire(port.socket.signal)
        self.wire.route = list(route)
        self.wire.show_flow(0.5, "")
        self.wire.setZValue(Z_VAL_NODE_WIDGET)
        viewer.scene().addItem(self.wire)
        self.wire.draw_path(port, self.lifted)
        viewer.fade_ports(lambda other: other is port or (other.is_input != port.is_input and other.fits(port)))

    def move(self, point: QPointF) -> None:
        port = self.viewer.port_at(self.viewer.mapFromScene(point))
        self.wire.draw_path(self.port, cursor_pos=port.centre if port else point)

    def finish(self, point: QPointF) -> None:
        self.cancel()
        viewer, spot = self.viewer, self.viewer.mapFromScene(point)
        end = viewer.port_at(spot) or viewer.row_at(spot, self.port) or viewer.node_at(spot) or point
        viewer.wire_dropped.emit(self.port, end, self.lifted, [dot.stored[1] for dot in self.wire.route])

    def click(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.wire.delete()
        self.viewer.fade_ports(None)
        for old in self.lifted.connected_pipes if self.lifted else ():
            old.show()


def edges_near(area: QRectF, point: QPointF, reach: float) -> Qt.Edge:
    """Those of a comment that a drag from `point` would move. The corner with the grip is larger."""
    edges = Qt.Edge(0)
    if QLineF(point, area.bottomRight()).length() < 3 * reach:
        return Qt.Edge.RightEdge | Qt.Edge.BottomEdge
    if area.adjusted(-reach, -reach, reach, reach).contains(point):
        for edge, distance in (
            (Qt.Edge.LeftEdge, point.x() - area.left()),
            (Qt.Edge.RightEdge, area.right() - point.x()),
            (Qt.Edge.TopEdge, 2 * (point.y() - area.top())),  # thin, to leave the title for moving
            (Qt.Edge.BottomEdge, area.bottom() - point.y()),
        ):
            edges |= edge if distance < reach else Qt.Edge(0)
    return edges


def cursor_for(edges: Qt.Edge) -> Qt.CursorShape:
    left, right, top, bottom = (
        bool(edges & getattr(Qt.Edge, f"{side}Edge")) for side in ("Left", "Right", "Top", "Bottom")
    )
    if (left or right) and (top or bottom):
        return Qt.CursorShape.SizeFDiagCursor if left == top else Qt.CursorShape.SizeBDiagCursor
    if left or right:
        return Qt.CursorShape.SizeHorCursor
    return Qt.CursorShape.SizeVerCursor if top or bottom else Qt.CursorShape.ArrowCursor
