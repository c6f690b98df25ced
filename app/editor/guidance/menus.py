"""The menus, read as a flat list of commands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from PySide6 import QtGui, QtWidgets


class Command(NamedTuple):
    place: str  # the menus that lead to it
    title: str
    action: QtGui.QAction

    @property
    def keys(self) -> list[str]:
        return [key.toString(QtGui.QKeySequence.SequenceFormat.NativeText) for key in self.action.shortcuts()]


def commands_of(window: QtWidgets.QMainWindow, hidden: bool = False) -> list[Command]:
    """In the menus' order. `hidden` takes in those of a scene while a graph is open, and the reverse."""
    menus = {menu.menuAction(): menu for menu in window.findChildren(QtWidgets.QMenu)}

    def walk(actions: list[QtGui.QAction], place: str) -> Iterator[Command]:
        for action in actions:
            title = re.sub("&(.)", r"\1", action.text())
            if action.isSeparator() or not (hidden or action.isVisible()):
                continue
            if menu := menus.get(action):
                menu.aboutToShow.emit()  # some are filled only then
                yield from walk(menu.actions(), f"{place} \u203a {title}" if place else title)
            else:
                yield Command(place, title, action)

    return list(walk(window.menuBar().actions(), ""))
