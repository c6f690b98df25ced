"""A mask as colour on the character, and the key to those colours."""

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.nesting import node_at
from app.editor.session import Session
from graph_core.document.conversion import is_number
from graph_core.document.document import node_values
from graph_core.document.fields import Kind
from viewport.colors import WEIGHT_MAP


def selected_mask(session: Session) -> dict[str, float] | None:
    raw = node_at(session.document, session.selection[0]) if len(session.selection) == 1 else None
    mask = next((value for _, field, value in node_values(raw) if field.kind is Kind.MASK), None)
    if not isinstance(mask, dict):
        return None
    return {joint: min(max(weight, 0), 1) for joint, weight in mask.items() if is_number(weight)}


class WeightLegend(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(132, 44)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        painter, strip = QtGui.QPainter(self), QtCore.QRect(10, 26, 112, 8)
        ramp = QtGui.QLinearGradient(strip.topLeft(), strip.topRight())
        for index, color in enumerate(WEIGHT_MAP):
            ramp.setColorAt(index / (len(WEIGHT_MAP) - 1), QtGui.QColor(color))
        painter.fillRect(strip, ramp)
        painter.setFont(theme.font(11))
        painter.setPen(QtGui.QColor(theme.TEXT))
        sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
        for text, side in zip(("0", "mask", "1"), sides, strict=True):
            painter.drawText(QtCore.QRect(10, 10, 112, 16), side, text)
