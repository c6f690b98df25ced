"""A box for a script's XML, with colours, line numbers, its problems marked, and completion."""

import re
from collections.abc import Callable, Sequence

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.performing.markup import Spot, indent_at, open_at, spot_at
from app.editor.performing.reading import Fault
from app.editor.performing.sheet import Sheet
from app.editor.performing.snippets import Edit
from app.editor.performing.vocabulary import Setting, words_for
from app.editor.widgets.code import CodeText, Offer, code_offset, qt_offset
from app.editor.widgets.plain import tip

_TEXT, _TAG, _COMMENT = range(3)  # what a line may end in
_ELEMENT, _ATTRIBUTE, _VALUE, _FAINT = "#e884b8", "#62b6f0", "#a5dc96", "#7c8594"
_OPENING = re.compile(r"<!--|<[/?!]?[^\s<>/]*")
_IN_TAG = re.compile(r"""("[^"]*"?|'[^']*'?)|([/?]?>)|([^\s=<>/"']+)|(?=<)""")
_REST_OF_WORD, _REST_OF_VALUE = re.compile(r"[\w:.-]*"), re.compile(r"""[^"'<>\n]*(?=["'])|""")
_COLOURED = 2000  # characters of a line
_STEP = "  "
_HINT = "Write a BML block or an action script here. New has templates, and Record makes a script of what you show."


class _Highlighter(QtGui.QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        def colour(start: int, end: int, color: str) -> None:
            start, end = (start, end) if text.isascii() else (qt_offset(text, start), qt_offset(text, end))
            self.setFormat(start, end - start, QtGui.QColor(color))

        state, at = max(self.previousBlockState(), _TEXT), 0
        while at < min(len(text), _COLOURED):
            if state == _COMMENT:
                end = text.find("-->", at)
                colour(at, at := len(text) if end < 0 else end + 3, _FAINT)
                state = _COMMENT if end < 0 else _TEXT
                continue
            if not (found := (_OPENING if state == _TEXT else _IN_TAG).search(text, at)):
                break
            at = found.end()
            if state == _TEXT:
                state = _COMMENT if found[0] == "<!--" else _TAG
                colour(*found.span(), _FAINT if state == _COMMENT else _ELEMENT)
            else:
                state = _TAG if found[1] or found[3] else _TEXT
                colour(*found.span(), _VALUE if found[1] else _ATTRIBUTE if found[3] else _ELEMENT)
        self.setCurrentBlockState(state)


class _Gutter(QtWidgets.QWidget):
    def __init__(self, text: "ScriptText") -> None:
        super().__init__(text)
        self._text = text

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        text, height = self._text, self._text.fontMetrics().height()
        with QtGui.QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.PANEL)
            painter.setFont(theme.font(11))
            block = text.firstVisibleBlock()
            while block.isValid() and (top := text.cursorRect(QtGui.QTextCursor(block)).top()) < self.height():
                line, box = block.blockNumber() + 1, QtCore.QRect(0, top, self.width() - 4, height)
                if fault := text.faults.get(line):
                    painter.fillRect(box.adjusted(0, 0, 4, 0), theme.SEVERITY_COLORS[fault.severity])
                painter.setPen(theme.SEAM if fault else theme.ACCENT if line in text.playing else "#6f7787")
                painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(line))
                block = block.next()


class ScriptText(CodeText):
    def __init__(self, sheet: Sheet, setting: Callable[[], Setting]) -> None:
        super().__init__()
        self._sheet, self._setting = sheet, setting
        self.faults: dict[int, Fault] = {}  # by line
        self.playing: set[int] = set()  # lines
        self.own_keys: list[QtGui.QAction] = []  # whose shortcuts go before the window's while this has the focus
        sheet.document.setDefaultFont(self.font())
        self.setDocument(sheet.document)
        self.setPlaceholderText(_HINT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_STEP))
        self.setMinimumHeight(48)
        self.highlighter, self.gutter = _Highlighter(sheet.document), _Gutter(self)
        self.updateRequest.connect(lambda *_: self.gutter.update())
        self.blockCountChanged.connect(self._fit_gutter)
        self._fit_gutter()

    @property
    def line(self) -> int:
        return self.textCursor().blockNumber() + 1

    @property
    def offset(self) -> int:
        return code_offset(self._sheet.text, self.textCursor().position())

    def show_faults(self, faults: Sequence[Fault]) -> None:
        self.faults = {min(fault.line, self.blockCount()): fault for fault in reversed(faults)}
        self._mark()

    def show_playing(self, lines: set[int]) -> None:
        if lines != self.playing:
            self.playing = lines
            self._mark()

    def go_to_line(self, line: int) -> None:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        self.setTextCursor(self._cursor_at(block.position() + len(indent_at(block.text(), block.length()))))
        self.centerCursor()
        self.setFocus()

    def insert(self, edits: Sequence[Edit]) -> None:
        """As one undo step. The cursor ends after the first."""
        text, cursors = self._sheet.text, []
        whole = self.textCursor()
        whole.beginEditBlock()
        for offset, inserted in edits:
            cursors.append(self._cursor_at(qt_offset(text, offset)))
            cursors[-1].insertText(inserted)
        whole.endEditBlock()
        self.setTextCursor(cursors[0])
        self.setFocus()

    def event(self, event: QtCore.QEvent) -> bool:
        if isinstance(event, QtGui.QKeyEvent) and event.type() != QtCore.QEvent.Type.KeyRelease:
            keys = QtGui.QKeySequence(event.keyCombination())
            for action in (each for each in self.own_keys if keys in each.shortcuts()):
                if event.type() == QtCore.QEvent.Type.KeyPress:
                    action.trigger()
                event.accept()
                return True
        return super().event(event)

    def viewportEvent(self, event: QtCore.QEvent) -> bool:
        if isinstance(event, QtGui.QHelpEvent):
            fault = self.faults.get(self.cursorForPosition(event.pos()).blockNumber() + 1)
            QtWidgets.QToolTip.showText(event.globalPos(), tip(fault.cause if fault else ""), self)
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def _fit_gutter(self) -> None:
        width = 10 + 7 * max(len(str(self.blockCount())), 2)
        if width != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        self.gutter.setGeometry(0, 0, width, self.height())

    def _mark(self) -> None:
        marks, tints = [], dict.fromkeys(self.playing, theme.ACCENT)
        for line, tint in (
            tints | {line: theme.SEVERITY_COLORS[each.severity] for line, each in self.faults.items()}
        ).items():
            color, look, mark = QtGui.QColor(tint), QtGui.QTextCharFormat(), QtWidgets.QTextEdit.ExtraSelection()
            color.setAlpha(45)
            look.setBackground(color)
            look.setProperty(QtGui.QTextFormat.Property.FullWidthSelection, True)
            block = self.document().findBlockByNumber(line - 1)
            last = min(block.position() + block.length(), self.document().characterCount() - 1)
            mark.cursor, mark.format = self._cursor_at(block.position(), last), look
            marks.append(mark)
        self.setExtraSelections(marks)
        self.gutter.update()

    def _type(self, event: QtGui.QKeyEvent) -> None:
        text, offset, plain = self._sheet.text, self.offset, not (event.modifiers() or self.isReadOnly())
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.isReadOnly():
            opens = any(tag.end == offset for tag in open_at(text, offset)[-1:])
            self.insertPlainText("\n" + indent_at(text, offset) + _STEP * opens)
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and not self.isReadOnly():
            self._indent(outward=not plain)
        elif event.text() == '"' == text[offset : offset + 1] and self._spot.wanted == "value":
            self.moveCursor(QtGui.QTextCursor.MoveOperation.Right)
        else:
            super()._type(event)

    def _indent(self, outward: bool) -> None:
        cursor, document = self.textCursor(), self.document()
        if not (outward or cursor.hasSelection()):
            cursor.insertText(_STEP)
            return
        ends = cursor.selectionStart(), max(cursor.selectionEnd() - 1, cursor.selectionStart())
        first, last = (document.findBlock(end).blockNumber() for end in ends)
        cursor.beginEditBlock()
        for block in map(document.findBlockByNumber, range(first, last + 1)):
            taken = len(indent_at(block.text(), len(_STEP))) * outward
            self._cursor_at(block.position(), block.position() + taken).insertText("" if outward else _STEP)
        cursor.endEditBlock()

    @property
    def _spot(self) -> Spot:
        return spot_at(self._sheet.text, self.offset)

    def _on_offer(self) -> Offer:
        spot = self._spot
        words = [] if self.isReadOnly() else words_for(spot, self._sheet.text, self._setting())
        is_number = spot.wanted == "value" and not spot.typed.strip("0123456789.+- ") and bool(spot.typed)
        return Offer(words, spot.typed, not is_number and (spot.wanted != "attribute" or bool(spot.typed)))

    def _complete(self, word: str) -> None:
        spot, text, offset = self._spot, self._sheet.text, self.offset
        rest = (_REST_OF_VALUE if spot.wanted == "value" else _REST_OF_WORD).match(text, offset)
        end = rest.end() if rest else offset
        after = text[end : end + 1]
        cursor = self._cursor_at(qt_offset(text, offset - len(spot.typed)), qt_offset(text, end))
        ending = {"closing": ">" * (after != ">"), "attribute": '=""' * (after != "=")}.get(spot.wanted, "")
        cursor.insertText(word + ending)
        if spot.wanted == "value" and after in ('"', "'"):
            cursor.movePosition(cursor.MoveOperation.Right)
        elif spot.wanted == "value":
            cursor.insertText(text[offset - len(spot.typed) - 1])
        elif ending == '=""':
            cursor.movePosition(cursor.MoveOperation.Left)
            QtCore.QTimer.singleShot(0, self, lambda: self._offer(asked=False))
        self.setTextCursor(cursor)
