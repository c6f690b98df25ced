"""Wrapping long lines under their own indent, so that nesting can still be read in a narrow panel."""

from PySide6 import QtCore, QtGui, QtWidgets

_FURTHER = "    "
_LONGEST = 2000  # characters of a line; one longer is data, and wraps as it may


class HangingLayout(QtWidgets.QPlainTextDocumentLayout):
    def blockBoundingRect(self, block: QtGui.QTextBlock) -> QtCore.QRectF:
        """Qt lays a block out when it first asks for this, and gives all its lines the same margin."""
        box, layout = super().blockBoundingRect(block), block.layout()
        if not block.isValid() or block.length() > _LONGEST or layout.lineCount() < 2:
            return box
        first, text = layout.lineAt(0), block.text()
        left, width, top = first.x(), first.width(), 0.0
        if layout.lineAt(1).x() != left:
            return box
        lead = text[: len(text) - len(text.lstrip())].replace("\t", "  ") + _FURTHER
        hang = min(QtGui.QFontMetricsF(self.document().defaultFont()).horizontalAdvance(lead), width / 2)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            inset = hang if top else 0
            line.setLeadingIncluded(True)
            line.setLineWidth(width - inset)
            line.setPosition(QtCore.QPointF(left + inset, top))
            top += line.height()
        layout.endLayout()
        if block.lineCount() != layout.lineCount():
            block.setLineCount(layout.lineCount())
            self.documentSizeChanged.emit(self.documentSize())
        return super().blockBoundingRect(block)
