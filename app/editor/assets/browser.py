"""The list of a graph's assets, each with its clips."""

import time
from functools import partial
from typing import Any, NamedTuple

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QRect, Qt

from app.editor import theme
from app.editor.assets.jobs import Job, Report
from app.editor.assets.portraits import SIDE, Portrait
from app.editor.canvas.dragging import DraggedClip, has_left, start_drag
from app.editor.widgets.plain import tip
from graph_core.errors import KinetreeError, counted
from graph_core.motion.asset import Asset

_ASSET_HEIGHT, _CLIP_HEIGHT, _BUTTON_WIDTH = 28, 52, 30
_SHORT_LIST = 8
_MOST_ROWS = 2000  # of one asset; the filter finds the others

_Key = tuple[Asset, str]


class Listed(NamedTuple):
    name: str
    asset: Asset | None  # None if it can't be read
    is_character: bool
    severity: str  # of the worst that is wrong with it, or ""
    remark: str


class Row(QtWidgets.QListWidgetItem):
    def __init__(self, listed: Listed, clip: str | None) -> None:
        super().__init__(listed.name if clip is None else clip)
        self.listed, self.clip = listed, clip
        self.setSizeHint(QtCore.QSize(0, _ASSET_HEIGHT if clip is None else _CLIP_HEIGHT))
        hint = "Click to play it on the character. Drag it, double-click or press + to add it to the graph."
        self.setToolTip(tip(f"{self.text()}\n{listed.remark if clip is None else hint}".strip()))


class Browser(QtWidgets.QListWidget):
    previewed = QtCore.Signal(str, str)  # an asset and a clip
    added = QtCore.Signal(str, str)
    dragged = QtCore.Signal()
    opened = QtCore.Signal(str)  # an asset, for its settings

    def __init__(self) -> None:
        super().__init__()
        self.folded: set[str] = set()
        self.playing: tuple[str, str] | None = None
        # Made only for the rows that are painted, so that a library's other clips are never sampled.
        self.portraits: dict[_Key, Portrait | str] = {}
        self.wanted: dict[_Key, None] = {}
        self.hovered: Row | None = None
        self.hovered_since = 0.0
        self._listed: list[Listed] = []
        self._query = ""
        self._pressed = QtCore.QPoint()
        self._job: Job | None = None
        self.setItemDelegate(_Painter(self))
        self.setMouseTracking(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(_CLIP_HEIGHT // 3)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._timer = QtCore.QTimer(self, interval=40)
        self._timer.timeout.connect(self._tick)

    @property
    def rows(self) -> list[Row]:
        return [row for row in map(self.item, range(self.count())) if isinstance(row, Row)]

    def show_assets(self, listed: list[Listed], query: str) -> None:
        if (listed, query) != (self._listed, self._query):
            self._make_room(listed)
            self._listed, self._query = listed, query
            assets = {each.asset for each in listed}
            self.portraits = {key: portrait for key, portrait in self.portraits.items() if key[0] in assets}
            self._fill()

    def start_over(self) -> None:
        self.folded.clear()
        self.show_assets([], "")

    def reveal(self, name: str) -> None:
        self.folded.discard(name)
        self._fill()
        if row := next((row for row in self.rows if row.listed.name == name), None):
            self.scrollToItem(row, self.ScrollHint.PositionAtTop)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        self._timer.stop()

    def leaveEvent(self, event: QtCore.QEvent) -> None:
        self._hover(None)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        self._hover(self._row_at(event))
        row = self.itemAt(self._pressed)
        if isinstance(row, Row) and row.clip is not None and has_left(self._pressed, event):
            self.dragged.emit()
            start_drag(self, DraggedClip(row.listed.name, row.clip))

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        if (row := self._row_at(event)) and event.button() == Qt.MouseButton.LeftButton:
            self.setCurrentItem(row)
            self._use(row, self._on_button(event))

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        row = self._row_at(event)
        if row and row.clip is not None and not self._on_button(event):
            self._use(row, True)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        before = self.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(before, Row):
            self._use(before, True)
            return
        super().keyPressEvent(event)
        if (row := self.currentItem()) is not before and isinstance(row, Row) and row.clip is not None:
            self._use(row, False)

    def _row_at(self, event: QtGui.QMouseEvent) -> Row | None:
        row = self.itemAt(event.position().toPoint())
        return row if isinstance(row, Row) else None

    def _on_button(self, event: QtGui.QMouseEvent) -> bool:
        return event.position().x() > self.viewport().width() - _BUTTON_WIDTH

    def _use(self, row: Row, by_button: bool) -> None:
        name, asset = row.listed[:2]
        if row.clip is not None:
            (self.added if by_button else self.previewed).emit(name, row.clip)
        elif by_button or not (asset and asset.clips):
            self.opened.emit(name)
        else:
            self.folded ^= {name}
            self._fill()

    def _make_room(self, listed: list[Listed]) -> None:
        """When assets are added, the long lists above the last one are folded, or they would hide it."""
        if len(listed) > len(self._listed):
            self.folded |= {each.name for each in listed[:-1] if each.asset and len(each.asset.clips) > _SHORT_LIST}

    def _fill(self) -> None:
        scrolled, words, self.hovered = self.verticalScrollBar().value(), self._query.casefold().split(), None
        self.clear()
        for each in self._listed:
            clips = list(each.asset.clips) if each.asset else []
            found = [clip for clip in ["", *clips] if all(word in f"{each.name} {clip}".casefold() for word in words)]
            if found:
                self.addItem(Row(each, None))
            for clip in filter(None, found[:_MOST_ROWS]) if words or each.name not in self.folded else ():
                self.addItem(Row(each, clip))
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _hover(self, row: Row | None) -> None:
        if row is not self.hovered:
            self.hovered, self.hovered_since = row, time.perf_counter()
            self.viewport().update()

    def _tick(self) -> None:
        if self._job and self._job.wait():
            job, self._job = self._job, None
            self.portraits |= job.result()
            self.viewport().update()
        wanted, self.wanted = [key for key in self.wanted if key not in self.portraits], {}
        if wanted and not self._job:
            self.portraits |= dict.fromkeys(wanted[:3], "")
            self._job = Job(partial(_portray, wanted[:3]))
        if self.hovered and self.hovered.clip is not None:
            self.viewport().update(self.visualItemRect(self.hovered))


def _portray(keys: list[_Key], _: Report) -> dict[_Key, Portrait | str]:
    """In place of a portrait, why its clip can't be read."""
    portraits: dict[_Key, Portrait | str] = {}
    for asset, name in keys:
        try:
            portraits[asset, name] = Portrait(asset, asset.clips[name])
        except KinetreeError as error:
            portraits[asset, name] = str(error)
    return portraits


class _Painter(QtWidgets.QStyledItemDelegate):
    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self._browser = browser

    def paint(self, painter: QtGui.QPainter, option: Any, index: Any) -> None:
        row, area = self._browser.item(index.row()), option.rect
        assert isinstance(row, Row)
        painter.save()
        button = QRect(area.right() - _BUTTON_WIDTH + 7, area.center().y() - 8, 18, 18)
        inside = area.adjusted(0, 0, -_BUTTON_WIDTH, 0)
        hovered = row is self._browser.hovered
        if row.clip is None:
            painter.fillRect(area.adjusted(0, 1, 0, 0), QtGui.QColor(theme.BORDER if hovered else theme.RAISED))
            self._paint_asset(painter, inside, row.listed)
        else:
            playing = self._browser.playing == (row.listed.name, row.clip)
            painter.fillRect(area, QtGui.QColor("#55442a" if playing else theme.RAISED if hovered else theme.PANEL))
            self._paint_clip(painter, inside, row, hovered)
        theme.icon("tune-variant" if row.clip is None else "plus", None if hovered else theme.MUTED).paint(
            painter, button
        )
        painter.restore()

    def _paint_asset(self, painter: QtGui.QPainter, area: QRect, listed: Listed) -> None:
        count = len(listed.asset.clips) if listed.asset else 0
        if count:
            chevron = "chevron-right" if listed.name in self._browser.folded else "chevron-down"
            theme.icon(chevron, theme.MUTED).paint(painter, QRect(area.x() + 4, area.y() + 6, 16, 16))
        marks = [("account", theme.ACCENT)] * listed.is_character
        marks += [("alert", theme.SEVERITY_COLORS[listed.severity])] if listed.severity else []
        for icon, color in marks:
            area.adjust(0, 0, -20, 0)
            theme.icon(icon, color).paint(painter, QRect(area.right() + 4, area.y() + 6, 16, 16))
        note = counted(count, "clip") if listed.asset else "can't be read"
        width = painter.fontMetrics().horizontalAdvance(note) + 4
        _write(
            painter, area.adjusted(area.width() - width, 0, 0, 0), note, theme.MUTED if listed.asset else theme.ERROR
        )
        painter.setFont(theme.font(12, bold=True))
        _write(painter, area.adjusted(24, 0, -width - 4, 0), listed.name, theme.TEXT)

    def _paint_clip(self, painter: QtGui.QPainter, area: QRect, row: Row, hovered: bool) -> None:
        assert row.listed.asset and row.clip is not None
        key, frame = (row.listed.asset, row.clip), QRect(area.x() + 8, area.y() + 2, 48, 48)
        painter.fillRect(frame, QtGui.QColor(theme.CANVAS))
        if key not in self._browser.portraits:
            self._browser.wanted[key] = None
        portrait = self._browser.portraits.get(key, "")
        if isinstance(portrait, str):
            note, color = portrait, theme.ERROR
        else:
            duration, since = portrait.clip.duration, time.perf_counter() - self._browser.hovered_since
            note, color = f"{duration:.2f} s" if duration else "a pose", theme.MUTED
            pixels = portrait.at((0.4 * duration + since) % duration) if hovered and duration else portrait.still
            painter.setRenderHint(QtGui.QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame, QtGui.QImage(pixels.data, SIDE, SIDE, QtGui.QImage.Format.Format_RGBA8888))
        _write(painter, area.adjusted(64, 8, 0, -26), row.clip, theme.TEXT)
        _write(painter, area.adjusted(64, 26, 0, -8), note, color)


def _write(painter: QtGui.QPainter, area: QRect, text: str, color: str) -> None:
    painter.setPen(QtGui.QColor(color))
    shortened = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shortened)
