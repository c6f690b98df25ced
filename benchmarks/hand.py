"""A hand on the editor's window. It reaches only what shows, and counts its gestures."""

from collections import Counter
from collections.abc import Callable

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.editor.widgets.area import area_around

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_MOST_NOTCHES = 100


class Hand:
    """A run of typed text is one gesture, and so is a run of the wheel. Moving the pointer is none.

    Points are in the window's coordinates, and events enter at the window, as the desktop's do.
    """

    def __init__(self, window: QtWidgets.QWidget) -> None:
        self.window, self.handle = window, window.windowHandle()
        self.counts: Counter[str] = Counter()

    def reach(self, widget: QtWidgets.QWidget, point: QPoint | None = None) -> QPoint:
        """A point of a widget, by default its middle, once the wheel has brought it into view."""
        assert widget.isVisible(), f"{widget} is not on show"
        spot = widget.rect().center() if point is None else point
        if area := area_around(widget):
            self._wheel(area, lambda: widget.mapTo(area, spot).y())
        return widget.mapTo(self.window, spot)

    def hover(self, point: QPoint) -> None:
        QTest.mouseMove(self.handle, point)
        self._settle()

    def click(self, where: QPoint | QtWidgets.QWidget) -> None:
        self.hover(point := where if isinstance(where, QPoint) else self.reach(where))
        QTest.mouseClick(self.handle, LEFT, NO_KEYS, point)
        self._count("clicks")

    def double_click(self, point: QPoint) -> None:
        self.hover(point)
        QTest.mouseDClick(self.handle, LEFT, NO_KEYS, point)
        self._count("clicks")

    def drag(self, start: QPoint, end: QPoint, keys: Qt.KeyboardModifier = NO_KEYS) -> None:
        self.hover(start)
        QTest.mousePress(self.handle, LEFT, keys, start)
        for share in (0.5, 1):
            QTest.mouseMove(self.handle, start + (end - start) * share)
        QTest.mouseRelease(self.handle, LEFT, keys, end)
        self._count("drags")

    def press(self, keys: str) -> None:
        combination = QtGui.QKeySequence(keys)[0]  # type: ignore[index]
        QTest.keyClick(self.handle, combination.key(), combination.keyboardModifiers())
        self._count("keys")

    def write(self, text: str) -> None:
        """Type it where the keys now go, and press Enter."""
        for letter in text:
            QTest.keyClick(self.handle, letter)
        self._count("texts")
        self.press("Return")

    def enter(self, line: QtWidgets.QLineEdit, text: str) -> None:
        if not line.hasFocus():
            self.click(line)
        if line.selectedText() != line.text():
            self.press("Ctrl+A")
        self.write(text)

    def choose(self, combo: QtWidgets.QComboBox, text: str) -> None:
        if combo.currentText() == text:
            return
        self.click(combo)
        view = combo.view()
        spot = view.visualRect(view.model().index(combo.findText(text), 0)).center()
        if view.viewport().rect().contains(spot):
            self._click_popup(view.viewport(), spot)
        else:
            self.write(text)
        assert combo.currentText().endswith(text), f"{text} is not on offer"

    def pick(self, menu: QtWidgets.QMenu, text: str) -> None:
        action = next(action for action in menu.actions() if action.text() == text)
        self._click_popup(menu, menu.actionGeometry(action).center())

    def save_as(self, path: str) -> None:
        def answer() -> None:
            dialog = QtWidgets.QApplication.activeModalWidget()
            if dialog and (line := dialog.findChild(QtWidgets.QLineEdit, "fileNameEdit")):
                watch.stop()
                QTest.keyClicks(line, path)
                QTest.keyClick(line, Qt.Key.Key_Return)
                self.counts.update(("texts", "keys"))

        watch = QtCore.QTimer(interval=200)
        watch.timeout.connect(answer)
        watch.start()
        self.press("Ctrl+S")

    def _click_popup(self, popup: QtWidgets.QWidget, spot: QPoint) -> None:
        point = self.window.mapFromGlobal(popup.mapToGlobal(spot))
        self.hover(point + QPoint(12, 0))  # a popup ignores a click until the pointer has moved
        self.click(point)

    def _wheel(self, area: QtWidgets.QAbstractScrollArea, level: Callable[[], int]) -> None:
        bar = area.verticalScrollBar()
        for notches in range(_MOST_NOTCHES):
            if 0 < level() < area.height():
                self.counts["scrolls"] += notches > 0
                return
            notch = QPoint(0, 120 if level() <= 0 else -120)
            QTest.wheelEvent(self.handle, bar.mapTo(self.window, bar.rect().center()), notch)
            self._settle()
        raise AssertionError("the wheel can't bring it into view")

    def _count(self, gesture: str) -> None:
        self.counts[gesture] += 1
        self._settle()

    def _settle(self) -> None:
        for _ in range(4):
            QtWidgets.QApplication.processEvents()
        QtCore.QCoreApplication.sendPostedEvents(None, QtCore.QEvent.Type.DeferredDelete)
