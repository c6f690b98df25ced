"""How states and transitions are drawn."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPen, QPolygonF

from app.editor import theme
from app.editor.canvas.items import write
from app.editor.chart.reading import Arrow, Box
from app.editor.chart.routing import Route
from graph_core.api.preview import MachineProbe

EDGE = 7  # how far to each side of a box's outline a drag starts a transition
START = "#7fd18a"
GOAL = "#62b6f0"
_ARROW = "#8f98a8"
_WIDEST_LABEL = 118
_CENTRE = Qt.AlignmentFlag.AlignCenter


def play_button(box: QRectF) -> QRectF:
    return QRectF(box.right() - 30, box.center().y() - 11, 22, 22)


def arrow_label(arrow: Arrow) -> str:
    return " ".join(filter(None, ["!" * bool(arrow.severity), arrow.condition, arrow.clip and f"▸{arrow.clip}"]))


def label_boxes(arrows: Sequence[Arrow], routes: Sequence[Route], boxes: Sequence[QRectF]) -> list[QRectF]:
    """Where each arrow's label goes: on its line, as near the middle as is free. It is empty where there is none."""
    metrics, taken, placed = QFontMetrics(theme.font(11)), list(boxes), []
    for arrow, route in zip(arrows, routes, strict=True):
        text = arrow_label(arrow)[:200]
        span = route.path.boundingRect()
        room = span.width() - 20 if span.height() < 20 else _WIDEST_LABEL  # clear of a level arrow's head
        size = QRectF(0, 0, min(metrics.horizontalAdvance(text) + 12, max(room, 40), _WIDEST_LABEL), 17)
        shares = (0.5, 0.36, 0.64, 0.24, 0.76) if len(taken) < 300 else ()
        spots = (size.translated(route.at(share) - size.center()) for share in shares)
        free = (spot for spot in spots if not any(map(spot.intersects, taken)))
        placed.append(next(free, size.translated(route.at(0.5) - size.center())) if text else QRectF())
        taken.append(placed[-1])
    return placed


def paint_line(painter: QPainter, route: Route, color: str, width: float, dashed: bool = False) -> None:
    painter.strokePath(
        route.path, QPen(QColor(color), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawPolygon(route.head(8 + width))


def arrow_color(arrow: Arrow, selected: bool, hovered: bool) -> str:
    return "#ffffff" if selected else theme.SEVERITY_COLORS.get(arrow.severity, theme.TEXT if hovered else _ARROW)


def paint_progress(painter: QPainter, route: Route, progress: float) -> None:
    paint_line(painter, route, theme.ACCENT, 2)
    done = QPainterPath()
    done.addPolygon(QPolygonF([route.at(progress * step / 20) for step in range(21)]))
    painter.strokePath(done, QPen(QColor(theme.ACCENT), 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.setBrush(QColor("#ffffff"))
    painter.drawEllipse(route.at(progress), 4.5, 4.5)


def paint_label(painter: QPainter, arrow: Arrow, spot: QRectF, color: str) -> None:
    painter.setPen(QPen(QColor(color).darker(140), 1))
    painter.setBrush(QColor(theme.SEAM))
    painter.drawRoundedRect(spot, 8, 8)
    painter.setFont(theme.font(11))
    write(painter, spot.adjusted(4, 0, -4, 0), arrow_label(arrow), theme.TEXT if color == _ARROW else color, _CENTRE)


def paint_halo(painter: QPainter, rect: QRectF) -> None:
    """The band that a transition is drawn from."""
    painter.setPen(QPen(QColor(255, 255, 255, 50), 2 * EDGE - 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect, 8, 8)


def paint_box(painter: QPainter, box: Box, rect: QRectF, selected: bool, live: MachineProbe | None) -> None:
    is_state = box.part is not None
    now = live if is_state and live and live.state == box.title else None
    fading = is_state and live is not None and live.fading == box.title
    outline = QPainterPath()
    radius = 8 if is_state else rect.height() / 2
    outline.addRoundedRect(rect, radius, radius)
    painter.fillPath(outline, QColor("#5a4322" if now else "#40382e" if fading else theme.RAISED))
    if now:
        painter.save()
        painter.setClipRect(QRectF(rect.left(), rect.bottom() - 5, rect.width() * min(now.progress, 1), 5))
        painter.fillPath(outline, QColor(theme.ACCENT))
        painter.restore()
    edge = "#ffffff" if selected else theme.SEVERITY_COLORS.get(box.severity) or (now and theme.ACCENT)
    style = Qt.PenStyle.SolidLine if is_state else Qt.PenStyle.DashLine
    painter.strokePath(outline, QPen(QColor(edge or "#5b6270"), 2 if edge else 1.2, style))
    painter.setFont(theme.font(12, bold=True))
    if not is_state:
        write(painter, rect.adjusted(8, 0, -8, 0), box.title, theme.ERROR if box.severity else theme.MUTED, _CENTRE)
        return
    text = QRectF(rect.left() + 10, rect.top() + 5, rect.width() - 40, 18)
    write(painter, text, box.title, "#ffffff")
    painter.setFont(theme.font(11))
    write(painter, text.translated(0, 16), f"← {box.pose}" if box.pose else "no pose", "#b0b7c3")
    middle = play_button(rect).center()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.ACCENT if now else theme.MUTED))
    painter.drawPolygon(QPolygonF([middle + QPointF(*corner) for corner in ((-4, -6), (6, 0), (-4, 6))]))

    tags = [("start", START)] * (box.part == ("states", 0))
    tags += [("goal", GOAL)] * (live is not None and live.goal == box.title)
    tags += [("!", theme.SEVERITY_COLORS[box.severity])] if box.severity else []
    painter.setFont(theme.font(10, bold=True))
    left = rect.left() + 8
    for word, color in tags:
        tag = QRectF(left, rect.top() - 8, painter.fontMetrics().horizontalAdvance(word) + 10, 13)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(tag, 6, 6)
        write(painter, tag, word, theme.SEAM, _CENTRE)
        left = tag.right() + 3
