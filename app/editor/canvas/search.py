"""The popup that adds a node by name."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.clips import asset_of
from app.editor.widgets.plain import column, label, tip
from graph_core.document.document import Document
from graph_core.document.fields import Kind, fields_of
from graph_core.document.library import node_types


class Offer(NamedTuple):
    title: str
    family: str
    help: str
    type: str
    name: str  # the id that the node would like
    fields: dict[str, Any]


def offers(document: Document) -> Iterator[Offer]:
    """Every type of node, then every clip of every asset."""
    for name, node_type in node_types().items():
        needs = [field.name for field in fields_of(node_type) if field.kind is Kind.ASSET and field.required]
        fields = dict.fromkeys(needs, document.at(("character",)))
        yield Offer(node_type.title(), node_type.family, node_type.help(), name, name, fields)
    for name in document.section("assets"):
        clips = list(asset.clips) if (asset := asset_of(document, name)) else []
        for clip in clips:
            fields = {"asset": name, "clip": clip} if len(clips) > 1 else {"asset": name}
            node = (clip if len(clips) > 1 else name).replace("/", "_")
            help = f'Play the clip "{clip}" of "{name}".'
            title = f"{clip}  (clip)" if clip == name else f"{clip}  (clip of {name})"
            yield Offer(title, node_types()["clip"].family, help, "clip", node, fields)


def matching(every: list[Offer], query: str) -> list[Offer]:
    """Those that hold each word of `query`: an exact name first, then those that start with it."""
    query = query.casefold().strip()

    def distance(offer: Offer) -> int:
        names = offer.title.casefold(), offer.name.casefold()
        return 0 if query in names else 1 if any(name.startswith(query) for name in names) else 2

    def holds(offer: Offer) -> bool:
        return all(word in f"{offer.title} {offer.type} {offer.family}".casefold() for word in query.split())

    return sorted(filter(holds, every), key=distance)


class SearchPopup(QtWidgets.QFrame):
    """It lies on the canvas and blocks nothing; a click elsewhere closes it."""

    def __init__(self, canvas: QtWidgets.QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._offers: list[Offer] = []
        self._listed: list[Offer] = []
        self._take: Callable[[Offer], None] | None = None
        self.setProperty("role", "popup")
        self.line = QtWidgets.QLineEdit(placeholderText="Add a node or a clip…")
        self.list = QtWidgets.QListWidget()
        self.list.setFocusProxy(self.line)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._help = label(role="hint", wrap=True)
        layout = column(self, margin=6)
        for widget in (self.line, self.list, self._help):
            layout.addWidget(widget)
        self.line.installEventFilter(self)
        self.line.textChanged.connect(self._filter)
        self.list.itemClicked.connect(self._choose)
        self.list.currentRowChanged.connect(self._explain)
        self.hide()

    def open(self, point: QtCore.QPoint, every: list[Offer], take: Callable[[Offer], None]) -> None:
        self._offers, self._take = every, take
        self.line.clear()
        self._filter()
        room = self._canvas.size()
        self.resize(260, min(290, room.height()))
        self.move(
            max(0, min(point.x(), room.width() - self.width())), max(0, min(point.y(), room.height() - self.height()))
        )
        self.show()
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
        self._listed = matching(self._offers, self.line.text())
        self.list.clear()
        for offer in self._listed:
            swatch = theme.icon("square-rounded", QtGui.QColor(theme.family_color(offer.family)).lighter(140).name())
            QtWidgets.QListWidgetItem(swatch, offer.title, self.list).setToolTip(tip(offer.help))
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
