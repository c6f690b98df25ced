"""A character's rules: they act as they are typed, and each shows how strongly it fires."""

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.playback import Playback
from app.editor.scene.items import Item, raw_of
from app.editor.scene.rule_text import DocumentText, rule_errors
from app.editor.scene.slot import SceneSlot
from app.editor.widgets.code import qt_offset
from app.editor.widgets.plain import column, label, tip
from graph_core.world import insight, vague
from graph_core.world.agent import Agent

_GUTTER, _NUMBERS = 78, 24  # pixels
_EXAMPLE = "No rules yet. Type one, such as:  if table near *me then look_at very near table"


class _Gutter(QtWidgets.QWidget):
    """Line numbers, and a bar beside the first line of each rule."""

    def __init__(self, text: "_Rules") -> None:
        super().__init__(text)
        self._text = text
        self.setToolTip(tip("How true each rule's condition is now. Click a bar for that rule's heatmap."))

    def bars(self) -> dict[int, QtCore.QRectF]:
        """By the index of the rule."""
        text, bars = self._text, {}
        for index, rule in enumerate(text.rules.rules):
            top = text.cursorRect(text._cursor_at(qt_offset(text.rules.text, rule.start))).top()
            bars[index] = QtCore.QRectF(_NUMBERS + 4, top, _GUTTER - _NUMBERS - 8, text.fontMetrics().height())
        return bars

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        text, painter = self._text, QtGui.QPainter(self)
        painter.fillRect(self.rect(), QtGui.QColor(theme.PANEL))
        painter.setFont(theme.font(11))
        block, wrong = text.firstVisibleBlock(), {error.line for error in text.errors}
        while block.isValid() and (top := text.cursorRect(QtGui.QTextCursor(block)).top()) < self.height():
            line = block.blockNumber() + 1
            painter.setPen(QtGui.QColor(theme.ERROR if line in wrong else "#6f7787"))
            painter.drawText(QtCore.QRect(0, top, _NUMBERS - 2, 15), Qt.AlignmentFlag.AlignRight, str(line))
            block = block.next()
        for (index, bar), truth in zip(self.bars().items(), text.truths, strict=False):
            painter.fillRect(bar, QtGui.QColor(theme.SEAM))
            painter.fillRect(bar.adjusted(0, 0, (truth - 1) * bar.width(), 0), QtGui.QColor("#a56d1d"))
            painter.setPen(QtGui.QColor(theme.TEXT if truth > 0 else theme.MUTED))
            painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, f"{truth:.2f}")
            if index == text.mapped:
                painter.setPen(QtGui.QColor(theme.ACCENT))
                painter.drawRect(bar.adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        for index, bar in self.bars().items():
            if bar.contains(event.position()):
                self._text.rule_clicked.emit(index)


class _Rules(DocumentText):
    rule_clicked = QtCore.Signal(int)

    def __init__(self) -> None:
        super().__init__("rules")
        self.rules = vague.parse_sound_rules("")
        self.truths: list[float] = []
        self.mapped: int | None = None  # the rule whose heatmap is on show
        self.gutter = _Gutter(self)
        self.setViewportMargins(_GUTTER, 0, 0, 0)
        self.updateRequest.connect(lambda *_: self.gutter.update())

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        super().resizeEvent(event)
        self.gutter.setGeometry(0, 0, _GUTTER, self.height())


class RulesPanel(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback, self.session = playback, playback.session
        self.text = _Rules()
        self.faults = label(role="error", wrap=True)
        self.faults.setMargin(4)
        self.faults.setCursor(Qt.CursorShape.PointingHandCursor)
        self.faults.installEventFilter(self)
        layout = column(self, spacing=0)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.faults)
        self.text.edited.connect(self._write)
        self.session.changed.connect(self.refresh)
        playback.sampled.connect(self._show_truths)

    def refresh(self) -> None:
        scene, name, text = self.session.scene, self.session.character, self.text
        written = raw_of(scene, Item(name, ("rules",))) if scene and name else None
        text.setEnabled(name is not None)
        text.setPlaceholderText(_EXAMPLE if name else "Add a character, and it can be given rules here.")
        text.show_text(written if isinstance(written, str) else "")
        text.names = scene.setup.words if scene else frozenset()
        text.rules = vague.parse_sound_rules(text.toPlainText())
        errors = rule_errors(text.toPlainText(), text.names)
        text.show_errors(errors)
        more = f" (and {len(errors) - 1} more)" * (len(errors) > 1)
        self.faults.setText(f"{errors[0]!s:.300}{more}" if errors else "")
        self.faults.setVisible(bool(errors))
        self._show_truths()

    def go_to_error(self, message: str = "") -> None:
        errors = self.text.errors
        if error := next((each for each in errors if str(each) == message), errors[0] if errors else None):
            self.text.go_to(error.start)

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() == QtCore.QEvent.Type.MouseButtonPress:
            self.go_to_error()
        return False

    def _write(self, text: str) -> None:
        if name := self.session.character:
            SceneSlot(self.session, "character", name, ("rules",)).set(text or None, self.text.gesture)

    def _show_truths(self) -> None:
        agent, count = self.playback.preview, len(self.text.rules.rules)
        evaluation = insight.evaluation(agent) if isinstance(agent, Agent) else None
        truths = evaluation.truths if evaluation and len(evaluation.truths) == count else [0.0] * count
        if truths != self.text.truths:
            self.text.truths = truths
            self.text.gutter.update()
