"""How comments and reroute points are drawn."""

from typing import Any

from NodeGraphQt.constants import Z_VAL_BACKDROP, Z_VAL_PIPE
from PySide6 import QtWidgets
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.editor import theme
from app.editor.canvas.arrangement import TITLE
from app.editor.canvas.cards import Link
from app.editor.canvas.items import Port, Wire, write, zoom_of
from app.editor.widgets.plain import tip
from graph_core.document.document import value_at
from graph_core.document.entries import Comment
from graph_core.document.layout import OUTPUT, Place, Reroute, route_of

COLORS = {
    "Grey": "#6b7280",
    "Red": "#b0504f",
    "Orange": "#b57a35",
    "Green": "#4a8f5c",
    "Teal": "#3a8f96",
    "Blue": "#4a76b8",
    "Violet": "#8462b5",
}
_DOT = 9  # the radius that the pointer can take hold of


class CommentBox(QtWidgets.QGraphicsRectItem):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.comment: Comment | None = None
        self.setFlag(self.GraphicsItemFlag.ItemIsSelectable)

    @property
    def area(self) -> QRectF:
        return self.rect().translated(self.pos())

    @property
    def title_bar(self) -> QRectF:
        return QRectF(self.x(), self.y(), self.rect().width(), TITLE)

    def cover(self, area: QRectF) -> None:
        self.setPos(area.topLeft())
        self.setRect(0, 0, area.width(), area.height())
        # A small one lies on a large one, so that both can be taken hold of.
        self.setZValue(Z_VAL_BACKDROP - area.width() * area.height())

    def show_comment(self, comment: Comment) -> None:
        self.cover(QRectF(*comment.at, *comment.size))
        if comment != self.comment:
            self.comment = comment
            self.setToolTip(tip(comment.title if len(comment.title) > comment.size[0] / 10 else ""))
            self.update()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        assert self.comment is not None
        color, area = QColor(self.comment.color or COLORS["Grey"]), self.rect().adjusted(1, 1, -1, -1)
        painter.fillRect(area, QColor(color.red(), color.green(), color.blue(), 36))
        bar = QRectF(1, 1, area.width(), min(TITLE, area.height()))
        painter.fillRect(bar, QColor(color.red(), color.green(), color.blue(), 150))
        painter.setPen(QPen(QColor("#ffffff") if self.isSelected() else color, 2 if self.isSelected() else 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)
        for reach in (7, 13):
            painter.drawLine(area.bottomRight() - QPointF(reach, 2), area.bottomRight() - QPointF(2, reach))
        painter.setFont(theme.font(round(min(max(14, 11 / zoom_of(self)), TITLE - 5)), bold=True))
        write(painter, bar.adjusted(10, 0, -8, 0), self.comment.title, "#ffffff")


class Dot(QtWidgets.QGraphicsEllipseItem):
    """A reroute point of one or more wires from one output."""

    def __init__(self, source: Port) -> None:
        super().__init__(-_DOT, -_DOT, 2 * _DOT, 2 * _DOT)
        self.source = source
        self.wires: list[Wire] = []
        self.stored: Reroute = source.node_id, (0, 0)
        self.setFlag(self.GraphicsItemFlag.ItemIsSelectable)
        self.setZValue(Z_VAL_PIPE + 0.5)
        self.setToolTip(tip(f"From {source.node_id}. Ctrl+drag for another wire from here."))

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setPen(QPen(QColor("#ffffff" if self.isSelected() else theme.SEAM), 2))
        painter.setBrush(QColor(theme.SIGNAL_COLORS[self.source.socket.signal]))
        painter.drawEllipse(QPointF(), 6, 6)


def show_comments(scene: QtWidgets.QGraphicsScene, boxes: dict[str, CommentBox], comments: dict[str, Comment]) -> None:
    """Make `boxes` equal to `comments`."""
    for name in boxes.keys() - comments.keys():
        scene.removeItem(boxes.pop(name))
    for name, comment in comments.items():
        if name not in boxes:
            boxes[name] = CommentBox(name)
            scene.addItem(boxes[name])
        boxes[name].show_comment(comment)


def show_routes(
    scene: QtWidgets.QGraphicsScene, before: dict[Reroute, Dot], wires: dict[Link, Wire], body: Any
) -> dict[Reroute, Dot]:
    """Lead the wires through the points that the graph `body` gives them, and return those."""
    # By where they stand now, so that one which was dragged is kept, and stays selected.
    old: dict[tuple[Port, Place], Dot] = {
        (dot.source, (round(dot.x()), round(dot.y()))): dot for dot in before.values()
    }
    dots: dict[Reroute, Dot] = {}
    for link, wire in wires.items():
        route = []
        for place in route_of(
            value_at(body, ("output",) if link.target == OUTPUT else ("nodes", link.target, *link.field))
        ):
            if (point := (link.source, place)) not in dots:
                dot = dots[point] = old.get((wire.output_port, place)) or Dot(wire.output_port)
                dot.stored, dot.wires = point, []
                dot.setPos(*place)
            route.append(dots[point])
            route[-1].wires.append(wire)
        if route or wire.route:
            wire.route = route
            wire.redraw()
    had = set(before.values())
    for dot in had.symmetric_difference(dots.values()):
        scene.removeItem(dot) if dot in had else scene.addItem(dot)
    return dots
