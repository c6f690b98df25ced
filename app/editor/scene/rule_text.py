"""A box for text in the rule language, with highlighting, completion and its errors underlined."""

from collections.abc import Sequence

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.widgets.code import TAKING, CodeText, Offer, code_offset, qt_offset
from graph_core.world import vague
from graph_core.world.scene.conduct import missing
from graph_core.world.vague.grammar import Start

_COLORS = {
    "keyword": "#e884b8",
    "operator": "#a794f5",
    "relation": "#62b6f0",
    "effector": theme.ACCENT,
    "pronoun": "#5fd4cb",
    "name": "#a5dc96",
    "number": theme.MUTED,
    "punctuation": theme.MUTED,
    "comment": "#7c8594",
    "error": theme.ERROR,
}


def rule_errors(text: str, names: frozenset[str] | None) -> list[vague.RuleError]:
    """In order. With no `names`, any name will do."""
    rules = vague.parse_sound_rules(text)
    return sorted([*rules.errors, *(() if names is None else missing(rules, names))], key=lambda error: error.start)


def place_errors(text: str, names: frozenset[str] | None) -> list[vague.RuleError]:
    if not text.strip():
        return []
    try:
        place = vague.parse_place(text)
    except vague.RuleError as error:
        return [error]
    return [] if names is None else list(missing(place, names))


class _Highlighter(QtGui.QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for span in vague.spans(text):
            start, end = (span.start, span.end) if text.isascii() else (qt_offset(text, each) for each in span[:2])
            self.setFormat(start, end - start, QtGui.QColor(_COLORS[span.role]))


class RuleText(CodeText):
    """It holds rules, or one place. Words are offered as letters are typed, and on Ctrl+Space."""

    edited = QtCore.Signal(str)  # by the user

    def __init__(self, start: Start) -> None:
        super().__init__()
        self.start = start
        self.names: frozenset[str] = frozenset()  # the scene's names and tags
        self.errors: Sequence[vague.RuleError] = ()
        self._text = ""
        self.setTabChangesFocus(True)
        self.highlighter = _Highlighter(self.document())
        self.textChanged.connect(self._tell)

    def show_framed(self, lines: int) -> None:
        """As a field among others, that many lines high."""
        self.setStyleSheet(f"QPlainTextEdit {{ border: 1px solid {theme.BORDER}; border-radius: 3px }}")
        self.document().setDocumentMargin(3)
        self.setFixedHeight(24 + (lines - 1) * (self.fontMetrics().lineSpacing() + 1))
        if lines == 1:
            self.setLineWrapMode(self.LineWrapMode.NoWrap)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_text(self, text: str) -> None:
        """The cursor keeps its place as far as it can."""
        if text != self._text:
            cursor, scrolled = self.textCursor().position(), self.verticalScrollBar().value()
            with QtCore.QSignalBlocker(self):
                self.setPlainText(text)
            self._text = self.toPlainText()
            self.setTextCursor(self._cursor_at(min(cursor, self.document().characterCount() - 1)))
            self.verticalScrollBar().setValue(scrolled)

    def show_errors(self, errors: Sequence[vague.RuleError]) -> None:
        self.errors, marks, text = errors, [], self.toPlainText()
        look = QtGui.QTextCharFormat()
        look.setUnderlineStyle(QtGui.QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(QtGui.QColor(theme.ERROR))
        look.setBackground(QtGui.QColor(242, 104, 107, 60))
        for error in errors:
            # What is missing at the end has no width, so the letter before it is marked.
            start = error.start if error.end > error.start else max(error.start - 1, 0)
            mark = QtWidgets.QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_at(qt_offset(text, start), qt_offset(text, error.end))
            mark.format = look
            marks.append(mark)
        self.setExtraSelections(marks)

    def go_to(self, offset: int) -> None:
        self.setTextCursor(self._cursor_at(qt_offset(self.toPlainText(), offset)))
        self.setFocus()

    def _type(self, event: QtGui.QKeyEvent) -> None:
        if self.start == "rules" or event.key() not in TAKING:
            super()._type(event)

    def _completions(self) -> tuple[vague.Completions, str]:
        """With what has been typed of the word."""
        text = self.toPlainText()
        cursor = code_offset(text, self.textCursor().position())
        found = vague.completions(text, cursor, self.names, self.start)
        return found, text[found.start : cursor]

    def _on_offer(self) -> Offer:
        found, typed = self._completions()
        return Offer(found.words, typed, bool(typed))

    def _complete(self, word: str) -> None:
        found, text = self._completions()[0], self.toPlainText()
        cursor = self._cursor_at(qt_offset(text, found.start), qt_offset(text, found.end))
        cursor.insertText(word if text[found.end : found.end + 1] == " " else f"{word} ")
        self.setTextCursor(cursor)

    def _tell(self) -> None:
        # Highlighting counts as a change too.
        if (text := self.toPlainText()) != self._text:
            self._text = text
            self.edited.emit(text)


class DocumentText(RuleText):
    """Undo is the window's. What is typed between two clicks or new lines is one `gesture`, and so one step of it."""

    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self.gesture = object()
        self.setUndoRedoEnabled(False)

    def event(self, event: QtCore.QEvent) -> bool:
        kinds, keys = QtCore.QEvent.Type, QtGui.QKeySequence.StandardKey
        if event.type() == kinds.FocusOut and not self.popup.isVisible():
            self.gesture = object()
        key = event if isinstance(event, QtGui.QKeyEvent) and event.type() == kinds.ShortcutOverride else None
        if key and (key.matches(keys.Undo) or key.matches(keys.Redo)):
            return False
        return super().event(event)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self.gesture = object()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.popup.isVisible():
            self.gesture = object()
        super().keyPressEvent(event)
