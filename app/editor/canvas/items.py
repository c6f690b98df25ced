"""How nodes, ports and wires are drawn."""

import itertools
from typing import Any

from NodeGraphQt.constants import PortTypeEnum
from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from NodeGraphQt.qgraphics.pipe import PipeItem
from NodeGraphQt.qgraphics.port import PortItem
from PySide6 import QtWidgets
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPainterPathStroker, QPen

from app.editor import theme
from app.editor.canvas.cards import HEADER, ROW, WIDTH, Card, Socket, row_top
from app.editor.widgets.plain import tip
from graph_core.document.fields import Signal

_PAD = 11
_PREVIEWED = "#5fd4cb"
_PORT_SIZE = 18
LEGIBLE_ZOOM = 0.5  # under it, a node shows only its name, enlarged
_NAME_PIXELS, _LEAST_PIXELS = 10, 6  # that name's size on the screen, at best and at worst
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def zoom_of(item: QtWidgets.QGraphicsItem) -> float:
    """The view's own: a painter's transform also holds the screen's pixel density."""
    return item.scene().views()[0].transform().m11()


def write(painter: QPainter, box: QRectF, text: str, color: str, align: Qt.AlignmentFlag = _LEFT) -> float:
    """Draw one line within `box`, and return its width."""
    line = painter.fontMetrics().elidedText(
        text[:200].replace("\n", " "), Qt.TextElideMode.ElideRight, int(box.width())
    )
    painter.setPen(QColor(color))
    painter.drawText(box, align, line)
    return painter.fontMetrics().horizontalAdvance(line)


class Port(PortItem):
    def __init__(self, node: "NodeBox", socket: Socket, is_input: bool, row: int) -> None:
        super().__init__(node)
        self.socket, self.is_input, self.node_id = socket, is_input, node.id
        self._box, self._row = node, row
        self.port_type = (PortTypeEnum.IN if is_input else PortTypeEnum.OUT).value
        self.setToolTip(tip("Wire a pose here to add an entry" if socket.spare else f"{socket.label}: {socket.signal}"))
        self.setPos((0 if is_input else WIDTH) - _PORT_SIZE / 2, row_top(row) + (ROW - _PORT_SIZE) / 2)

    @property
    def centre(self) -> QPointF:
        return self.scenePos() + QPointF(_PORT_SIZE / 2, _PORT_SIZE / 2)

    @property
    def row(self) -> QRectF:
        """Its line of the node, on the canvas."""
        return QRectF(self._box.x(), self._box.y() + row_top(self._row), WIDTH, ROW)

    @property
    def is_free(self) -> bool:
        return not (self.connected_pipes or self.socket.bound)

    def fits(self, other: "Port") -> bool:
        return self.socket.signal.feeds(other.socket.signal) and self.node_id != other.node_id

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, _PORT_SIZE, _PORT_SIZE)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        color = QColor(theme.SIGNAL_COLORS[self.socket.signal])
        filled = self.connected_pipes or self.socket.bound or self.hovered
        painter.setPen(QPen(color.darker(150) if self.socket.spare else color, 1.5))
        painter.setBrush(color if filled else QColor(theme.CANVAS))
        radius = 6 if self.hovered else 4.5 if self.socket.signal is Signal.POSE else 3.5
        painter.drawEllipse(self.boundingRect().center(), radius, radius)


class _LiveLine(QtWidgets.QGraphicsSimpleTextItem):
    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        if zoom_of(self) >= LEGIBLE_ZOOM:
            super().paint(painter, option, widget)


class NodeBox(AbstractNodeItem):
    def __init__(self, node_id: str, card: Card) -> None:
        super().__init__()
        self.id = node_id
        self.inputs: list[Port] = []
        self.outputs: list[Port] = []
        # A child of its own, so that the running phase doesn't redraw the node's cached picture.
        self.phase_bar = QtWidgets.QGraphicsRectItem(self)
        self.phase_bar.setPen(Qt.PenStyle.NoPen)
        self.phase_bar.setBrush(QColor(theme.ACCENT))
        self.live_line = _LiveLine(self)
        self.live_line.setFont(theme.font(11))
        self.live_line.setBrush(QColor(theme.ACCENT))
        self.live_line.setPos(_PAD, row_top(1) + 2)
        self._phase: float | None = None
        self.previewed = False
        self.show_card(card)

    def has_ports_of(self, card: Card) -> bool:
        def shape(each: Card) -> list[object]:
            return [each.first_input_row, each.outputs, [(socket.path, socket.signal) for socket in each.inputs]]

        return card is self.card or shape(card) == shape(self.card)

    def show_card(self, card: Card) -> None:
        """A card with other ports than the last needs a new box."""
        self.prepareGeometryChange()
        self.card = card
        self.width, self.height = WIDTH, card.height
        if not self.inputs and not self.outputs:
            first_output = int(len(card.outputs) > 1)
            self.inputs = [Port(self, each, True, row) for row, each in enumerate(card.inputs, card.first_input_row)]
            self.outputs = [Port(self, each, False, row) for row, each in enumerate(card.outputs, first_output)]
        for port, socket in zip(self.inputs, card.inputs, strict=True):
            port.socket = socket
            port.update()
        self.live_line.setVisible(card.live)
        self.setToolTip(tip(f"{card.title}\n{card.help}".strip()))
        self.update()

    def way_through(self, wire: "Wire") -> Port | None:
        """The input that a wire would enter by, if this node were put into it."""
        if not (self.outputs and self.outputs[0].fits(wire.input_port)):
            return None
        return next((port for port in self.inputs if port.is_free and port.fits(wire.output_port)), None)

    def show_previewed(self, previewed: bool) -> None:
        if previewed != self.previewed:
            self.previewed = previewed
            self.update()

    def show_phase(self, phase: float | None) -> None:
        if phase != self._phase:
            self._phase = phase
            if scene := self.scene():  # Qt forgets where the bar was, if it paints anything else first
                scene.update(self.phase_bar.sceneBoundingRect())
            self.phase_bar.setRect(1, HEADER, round((WIDTH - 2) * (phase or 0)), 3)

    def show_live(self, text: str) -> None:
        metrics = QFontMetrics(self.live_line.font())
        line = metrics.elidedText(
            text[:200].replace("\n", " ") or "not in use", Qt.TextElideMode.ElideRight, WIDTH - 2 * _PAD
        )
        if line != self.live_line.text():
            self.live_line.setText(line)
            self.live_line.setBrush(QColor(theme.ACCENT if text else "#666d7a"))

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        card = self.card
        outline = QPainterPath()
        outline.addRoundedRect(self.boundingRect().adjusted(1, 1, -1, -1), 5, 5)
        painter.fillPath(outline, QColor(theme.PANEL if card.muted else theme.RAISED))
        painter.save()
        painter.setClipRect(QRectF(0, 0, WIDTH, HEADER))
        painter.fillPath(outline, QColor(theme.BORDER if card.muted else theme.family_color(card.family)))
        painter.restore()
        edge = "#ffffff" if self.isSelected() else theme.SEVERITY_COLORS.get(card.severity)
        edge = _PREVIEWED if self.previewed else edge or (theme.MUTED if card.muted else None)
        style = Qt.PenStyle.DashLine if card.muted else Qt.PenStyle.SolidLine
        painter.strokePath(outline, QPen(QColor(edge or theme.SEAM), 2 if edge else 1, style))
        painter.setOpacity(0.55 if card.muted else 1)
        if (zoom := zoom_of(self)) < LEGIBLE_ZOOM:
            self._paint_name(painter, zoom)
            return

        badge_icon = "eye" if self.previewed else "volume-off" if card.muted else "arrow-down-right" * card.opens
        painter.setFont(theme.font(12, bold=True))
        write(
            painter,
            QRectF(_PAD, 1, WIDTH - 2 * _PAD - 14 * bool(card.severity or badge_icon), HEADER),
            card.title,
            "#ffffff",
        )
        if card.severity:
            badge = QRectF(WIDTH - 21, 5, 15, 15)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.SEVERITY_COLORS[card.severity]))
            painter.drawEllipse(badge)
            write(painter, badge, "!", theme.SEAM, Qt.AlignmentFlag.AlignCenter)
        elif badge_icon:
            theme.icon(badge_icon, "#ffffff").paint(painter, WIDTH - 21, 5, 15, 15)
        painter.setFont(theme.font(11))
        write(painter, self._row_box(0), card.subtitle, theme.MUTED)
        for row, socket in enumerate(card.outputs if len(card.outputs) > 1 else (), 1):
            write(painter, self._row_box(row), socket.label, theme.TEXT, _RIGHT)
        for row, socket in enumerate(card.inputs, card.first_input_row):
            box = self._row_box(row)
            used = write(painter, box, socket.label, theme.MUTED if socket.spare else theme.TEXT)
            color = theme.SIGNAL_COLORS[socket.signal] if socket.bound else theme.MUTED
            write(painter, box.adjusted(used + 8, 0, 0, 0), socket.note, color, _RIGHT)

    def _paint_name(self, painter: QPainter, zoom: float) -> None:
        """Across the body, wrapped between words, and as large as fits."""
        body, name = QRectF(5, HEADER, WIDTH - 10, self.height - HEADER), self.card.title[:60].replace("_", " ")
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        for pixels in range(_NAME_PIXELS, _LEAST_PIXELS - 1, -1):
            painter.setFont(theme.font(round(pixels / zoom)))
            if body.contains(painter.boundingRect(body, flags, name)):
                painter.setPen(QColor(theme.TEXT))
                painter.drawText(body, flags, name)
                return
        if painter.fontMetrics().height() <= body.height():
            write(painter, body, name, theme.TEXT)

    @staticmethod
    def _row_box(row: int) -> QRectF:
        return QRectF(_PAD, row_top(row), WIDTH - 2 * _PAD, ROW)


class Wire(PipeItem):
    """Thick and bright as its weight. One with no ports follows the pointer."""

    def __init__(self, signal: Signal) -> None:
        self.signal = signal
        self.weight = 0.0
        self.figure = ""
        self.route: list[Any] = []  # the reroute points that it runs through, from its output on
        self._stretches: list[QPainterPath] = []
        self._outline: QPainterPath | None = None  # made when the pointer first comes near
        self._bounds, self._middle = QRectF(), QPointF()
        super().__init__()
        self.setCacheMode(QtWidgets.QGraphicsItem.CacheMode.NoCache)
        self._dir_pointer.hide()

    def show_flow(self, weight: float, figure: str) -> None:
        if (weight, figure) != (self.weight, self.figure):
            self.weight, self.figure = weight, figure
            self.update()

    def draw_path(self, start_port: Port, end_port: Port | None = None, cursor_pos: QPointF | None = None) -> None:
        here, there = start_port.centre, end_port.centre if end_port else cursor_pos or start_port.centre
        start, end = (there, here) if start_port.is_input else (here, there)
        path, self._stretches = QPainterPath(start), []
        for a, b in itertools.pairwise([start, *(dot.pos() for dot in self.route), end]):
            reach = QPointF(min(max(abs(b.x() - a.x()) / 2, 30), 150), 0)
            self._stretches.append(QPainterPath(a))
            for each in (path, self._stretches[-1]):
                each.cubicTo(a + reach, b - reach, b)
        if path != self.path():
            self.prepareGeometryChange()
            self._outline, self._middle = None, self._stretches[-1].pointAtPercent(0.5)
            self._bounds = path.boundingRect().adjusted(-30, -10, 30, 10)
            self.setPath(path)

    def redraw(self) -> None:
        self.draw_path(self.output_port, self.input_port)

    def nearest(self, point: QPointF) -> tuple[float, int]:
        """Its distance from a point, and how many of its reroute points come before that place."""
        return min(
            (QLineF(stretch.pointAtPercent(step / 24), point).length(), index)
            for index, stretch in enumerate(self._stretches)
            for step in range(25)
        )

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        if self._outline is None:
            stroker = QPainterPathStroker()
            stroker.setWidth(10)
            self._outline = stroker.createStroke(self.path())
        return self._outline

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        color = QColor("#ffffff" if self.isSelected() or self.active() else theme.SIGNAL_COLORS[self.signal])
        ink = QColor(color)
        ink.setAlphaF(1 if self.isSelected() or self.active() else 0.3 + 0.7 * self.weight)
        painter.strokePath(self.path(), QPen(ink, 1.5 + 4 * self.weight))
        if self.figure and zoom_of(self) >= LEGIBLE_ZOOM:
            painter.setFont(theme.font(10))
            pill = QRectF(0, 0, min(56, painter.fontMetrics().horizontalAdvance(self.figure) + 10), 15)
            pill.moveCenter(self._middle)
            painter.setPen(QPen(ink, 1))
            painter.setBrush(QColor(theme.SEAM))
            painter.drawRoundedRect(pill, 7, 7)
            write(painter, pill, self.figure, color.name(), Qt.AlignmentFlag.AlignCenter)

    def _draw_direction_pointer(self) -> None:
        """Wires always run from an output on the left, so they need no arrow."""
