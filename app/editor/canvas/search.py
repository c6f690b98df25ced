"""The popup that adds a node by name."""

import math
from collections.abc import Callable

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.offers import Offer
from app.editor.widgets.plain import ShortLabel, column, label, tip

_MOST_LISTED = 300


def matching(every: list[Offer], query: str) -> list[Offer]:
    """Those that hold each word of `query`: an exact name first, then those that start with it, the shortest first."""
    query = query.casefold().strip()

    def distance(offer: Offer) -> float:
        names = offer.title.casefold(), offer.name.casefold(), offer.name.rpartition("/")[2].casefold()
        return min((len(name) for name in names if name.startswith(query)), default=math.inf) if query else 0

    def holds(offer: Offer) -> bool:
        return all(
            word in f"{offer.title} {offer.type or ''} {offer.family} {offer.keywords}".casefold()
            for word in query.split()
        )

    return sorted(filter(holds, every), key=distance)[:_MOST_LISTED]


class SearchPopup(QtWidgets.QFrame):
    """It lies on the canvas and blocks nothing; a click elsewhere closes it."""

    def __init__(self, canvas: QtWidgets.QWidget, prompt: str = "Add a node or a clip…", names: bool = True) -> None:
        """If it `names`, "eased = spring" looks for a spring, which is to be called "eased"."""
        super().__init__(canvas)
        self._canvas, self._prompt, self._names = canvas, prompt, names
        self.name = ""  # that was typed for the new thing
        self._offers: list[Offer] = []
        self._listed: list[Offer] = []
        self._take: Callable[[Offer], None] | None = None
        self.setProperty("role", "popup")
        self.line = QtWidgets.QLineEdit()
        self.list = QtWidgets.QListWidget()
        self.list.setFocusProxy(self.line)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._help = label(role="hint", wrap=True)
        layout = column(self, margin=6)
        self._naming = ShortLabel("hint")
        for widget in (self.line, self._naming, self.list, self._help):
            layout.addWidget(widget)
        self._naming.setVisible(names)
        self.line.installEventFilter(self)
        self.line.textChanged.connect(self._filter)
        self.list.itemClicked.connect(self._choose)
        self.list.currentRowChanged.connect(self._explain)
        self.hide()

    def open(self, point: QtCore.QPoint, every: list[Offer], take: Callable[[Offer], None], prompt: str = "") -> None:
        self.line.setPlaceholderText(prompt or self._prompt)
        self._offers, self._take = every, take
        self.line.clear()
        self._filter()
        room = self._canvas.size()
        self.list.setStyleSheet("QListView::item { padding: 0 4px; }")
        self.resize(280, min(340, room.height()))
        self.move(
            max(0, min(point.x(), room.width() - self.width())), max(0, min(point.y(), room.height() - self.height()))
        )
        self.show()
        self.raise_()
        self.line.setFocus()

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() == QtCore.QEvent.Type.FocusOut:
            self.hide()
        elif isinstance(event, QtGui.QKeyEvent) and event.type() == QtCore.QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._listed:
                step = 1 if event.key() == Qt.Key.Key_Down else -1
                self.list.setCurrentRow((self.list.currentRow() + step) % len(self._listed))
            elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose()
            elif event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Tab):
                self._canvas.setFocus()
            else:
                return False
            return True
        return False

    def _filter(self) -> None:
        name, _, query = self.line.text().rpartition("=") if self._names else ("", "", self.line.text())
        self.name, self._listed = name.strip(), matching(self._offers, query)
        self._naming.setText(f'It will be called "{self.name}".' if self.name else "To name it too, type: name = what")
        self.list.clear()
        for offer in self._listed:
            swatch = theme.icon("square-rounded", QtGui.QColor(theme.family_color(offer.family)).lighter(140).name())
            item = QtWidgets.QListWidgetItem(swatch, offer.title, self.list)
            item.setToolTip(tip(offer.help))
            item.setSizeHint(QtCore.QSize(0, 23))
        self.list.setCurrentRow(0)
        self._explain(0)

    def _explain(self, index: int) -> None:
        found = 0 <= index < len(self._listed)
        self._help.setText(self._listed[index].help.partition("\n\n")[0] if found else "Nothing matches.")

    def _choose(self) -> None:
        if self._listed and self._take:
            self._canvas.setFocus()
            self.hide()
            self._take(self._listed[self.list.currentRow()])
