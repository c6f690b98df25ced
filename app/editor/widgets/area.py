"""A scrolling panel of fields that can be worked through with the keyboard alone."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt


def tab_stops(parent: QtWidgets.QWidget) -> Iterator[QtWidgets.QWidget]:
    """In reading order. Qt's own order is that of their making, and panels make their fields as they need them."""

    def compare(one: QtWidgets.QWidget, other: QtWidgets.QWidget) -> int:
        beside = one.y() < other.y() + other.height() and other.y() < one.y() + one.height()
        return one.x() - other.x() if beside else one.y() - other.y()

    children = [each for each in parent.children() if isinstance(each, QtWidgets.QWidget) and not each.isWindow()]
    for child in sorted((each for each in children if each.isVisible() and each.isEnabled()), key=cmp_to_key(compare)):
        yield from [child] if child.focusPolicy() & Qt.FocusPolicy.TabFocus else tab_stops(child)


def area_around(widget: QtWidgets.QWidget) -> "FieldArea | None":
    parent = widget.parentWidget()
    return parent if parent is None or isinstance(parent, FieldArea) else area_around(parent)


class FieldArea(QtWidgets.QScrollArea):
    """Tab goes round its fields, and Esc gives the keys to `home`."""

    def __init__(self) -> None:
        super().__init__()
        self.home: QtWidgets.QWidget | None = None
        self._reached: QtWidgets.QWidget | None = None  # by the keyboard, so that Space is its own
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def lay_out(self) -> None:
        """At once. Each pass takes a change of size up by one level."""
        for _ in range(6):
            QtCore.QCoreApplication.sendPostedEvents(None, QtCore.QEvent.Type.LayoutRequest)

    def start_in(self, part: QtWidgets.QWidget) -> None:
        """Give the keys to the first field of a part that was just added, and scroll to it."""
        part.show()
        self.show_from_top(part)
        self.go_to(next(tab_stops(part), None))

    def show_from_top(self, part: QtWidgets.QWidget) -> None:
        """Scroll no more than it takes to show all of it, or as much as fits."""
        self.lay_out()
        top = part.mapTo(self.viewport(), QtCore.QPoint()).y()
        bar, hidden = self.verticalScrollBar(), top + part.height() - self.viewport().height()
        bar.setValue(bar.value() + min(top, max(hidden, 0)))

    def go_to(self, field: QtWidgets.QWidget | None) -> None:
        self._reached = field
        if field:
            field.setFocus(Qt.FocusReason.TabFocusReason)
            self.ensureWidgetVisible(field, 0, 30)

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops, focused = list(tab_stops(self.viewport())), self.window().focusWidget()
        if focused not in stops:
            return super().focusNextPrevChild(forward)
        place = stops.index(focused)
        focused.clearFocus()  # so that what was typed is taken, which may add fields or replace the page
        self.lay_out()
        if stops := list(tab_stops(self.viewport())):
            place = stops.index(focused) if focused in stops else place
            self.go_to(stops[(place + (1 if forward else -1)) % len(stops)])
        return True

    def event(self, event: QtCore.QEvent) -> bool:
        is_space = isinstance(event, QtGui.QKeyEvent) and event.key() == Qt.Key.Key_Space
        is_offered = is_space and event.type() == QtCore.QEvent.Type.ShortcutOverride
        if is_offered and self._reached is self.window().focusWidget():
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
        else:
            super().keyPressEvent(event)

    def leave(self) -> None:
        self._reached = None
        if self.home and self.home.isVisible():
            self.home.setFocus()
