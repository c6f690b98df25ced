"""Dragging clips and variables out of their panels, for the canvas to take."""

from typing import NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.widgets.plain import tip


class DraggedClip(NamedTuple):
    asset: str
    clip: str


class DraggedVariable(NamedTuple):
    name: str


Dragged = DraggedClip | DraggedVariable


class Cargo(QtCore.QMimeData):
    """Its names mean something only in the open graph, so other programs get nothing from it."""

    def __init__(self, thing: Dragged) -> None:
        super().__init__()
        self.thing = thing
        self.setData("application/x-kinetree", b"1")


def start_drag(source: QtWidgets.QWidget, thing: Dragged) -> None:
    font, text = theme.font(12), thing[-1][:40]
    area = QtCore.QRect(0, 0, QtGui.QFontMetrics(font).horizontalAdvance(text) + 20, 22)
    picture = QtGui.QPixmap(area.size() * source.devicePixelRatioF())
    picture.setDevicePixelRatio(source.devicePixelRatioF())
    picture.fill(QtGui.QColor(theme.family_color("Sources" if isinstance(thing, DraggedClip) else "Values")))
    with QtGui.QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(QtGui.QColor("#ffffff"))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    # The window owns it, as the drop is an edit, which may replace `source`.
    drag = QtGui.QDrag(source.window())
    drag.setMimeData(Cargo(thing))
    drag.setPixmap(picture)
    drag.setHotSpot(QtCore.QPoint(area.width() + 8, 11))
    drag.exec(Qt.DropAction.CopyAction)


def has_left(press: QtCore.QPoint, event: QtGui.QMouseEvent) -> bool:
    """Whether the pointer has been dragged from where it was pressed."""
    distance = (event.position().toPoint() - press).manhattanLength()
    return bool(event.buttons() & Qt.MouseButton.LeftButton) and distance >= QtWidgets.QApplication.startDragDistance()


class Grip(QtWidgets.QLabel):
    """The handle by which a variable is dragged."""

    def __init__(self, name: str, color: str) -> None:
        super().__init__()
        self.thing, self._press = DraggedVariable(name), QtCore.QPoint()
        self.setPixmap(theme.icon("drag-vertical", color).pixmap(18))
        self.setFixedSize(14, 22)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip(tip("Drag onto a node's input, or onto the canvas"))

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._press = event.position().toPoint()

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if has_left(self._press, event):
            start_drag(self, self.thing)
