"""All that is in a scene, as a tree."""

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.scene.items import GOAL, Item, parts_of, whole_of
from app.editor.session import Session
from app.editor.widgets.plain import column, label, tip
from graph_core.document.document import value_at
from graph_core.world.scene.scene import Scene

ICONS = {
    "box": "cube-outline",
    "cylinder": "cylinder",
    "sphere": "sphere",
    "wall": "wall",
    "mesh": "vector-triangle",
    "region": "selection",
    "character": "human-male",
    "goal": "flag-variant-outline",
    "waypoint": "map-marker-outline",
}
_SECTIONS = ("characters", "regions", "objects")
_MOST_LISTED = 2000  # in a section; the filter finds the rest
_EMPTY = "The scene is empty. Press Add, or right-click the ground, for a character or an object."

_Line = tuple[str, Item, str, str, str]  # section, item, icon, tags, the severity of its worst problem


class Outliner(QtWidgets.QWidget):
    menu_asked = QtCore.Signal(QtCore.QPoint)  # on the screen
    frame_asked = QtCore.Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rows: dict[Item, QtWidgets.QTreeWidgetItem] = {}
        self._items: dict[QtWidgets.QTreeWidgetItem, Item] = {}
        self._lines: list[_Line] = []
        self._character: str | None = None
        self.filter = QtWidgets.QLineEdit(placeholderText="Find a name or tag", clearButtonEnabled=True)
        self.filter.setAcceptDrops(False)
        self.tree = QtWidgets.QTreeWidget(headerHidden=True, columnCount=2, indentation=14, uniformRowHeights=True)
        self.tree.setStyleSheet(f"QTreeWidget {{ border: none; background: {theme.PANEL} }}")
        self.tree.setSelectionMode(QtWidgets.QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.header().setSectionResizeMode(QtWidgets.QHeaderView.ResizeMode.Stretch)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.setExpandsOnDoubleClick(False)
        self.hint = label(role="hint", wrap=True)
        self.hint.setMargin(8)
        layout = column(self, spacing=0)
        layout.addWidget(self.hint)
        layout.addWidget(self.tree, 1)
        self.tree.itemSelectionChanged.connect(self._pick)
        self.tree.itemClicked.connect(self._pick)  # again, to turn the inspector back from a node
        self.tree.itemDoubleClicked.connect(self.frame_asked)
        self.tree.customContextMenuRequested.connect(lambda at: self.menu_asked.emit(self.tree.mapToGlobal(at)))
        self.filter.textChanged.connect(self.refresh)
        session.replaced.connect(self.filter.clear)
        session.changed.connect(self.refresh)
        session.selected.connect(self._show_selection)

    def refresh(self) -> None:
        lines, hidden = self._read(self.session.scene) if self.session.scene else ([], 0)
        if lines != self._lines:
            self._lines = lines
            self._fill()
        nothing = "Nothing has such a name or tag." if self.filter.text() else _EMPTY
        self.hint.setText(f"{hidden:,} more are not listed; find them by name." if hidden else "" if lines else nothing)
        self.hint.setVisible(bool(self.hint.text()))
        self._show_selection()

    def _read(self, scene: Scene) -> tuple[list[_Line], int]:
        problems = sorted(scene.problems, key=lambda each: each.severity, reverse=True)
        worst = {each.name: each.severity for each in problems if f"{each.subject}s" in _SECTIONS}
        wanted, lines, hidden = self.filter.text().strip().casefold(), [], 0
        for section in _SECTIONS:
            raws = {**scene.document.section(section), **(scene.setup.assembled if section == "objects" else {})}
            found = [(name, raw, _tags(raw)) for name, raw in raws.items()]
            found = [each for each in found if wanted in f"{each[0]} {each[2]}".casefold()]
            hidden += len(found[_MOST_LISTED:])
            for name, raw, tags in found[:_MOST_LISTED]:
                kind = str(value_at(raw, ("shape",))) if section == "objects" else section[:-1]
                lines.append((section, Item(name), kind if kind in ICONS else "box", tags, worst.get(name, "")))
                for part in parts_of(scene, name) if section == "characters" else ():
                    lines.append((section, part, "goal" if part.part == GOAL else "waypoint", "", ""))
        return lines, hidden

    def _fill(self) -> None:
        tree, scrolled = self.tree, self.tree.verticalScrollBar().value()
        unfolded = {item for item, row in self.rows.items() if row.isExpanded()}
        heads: dict[str, QtWidgets.QTreeWidgetItem] = {}
        icons: dict[tuple[str, str], QtGui.QIcon] = {}
        with QtCore.QSignalBlocker(tree):
            self.rows, self._items, self._character = {}, {}, None
            tree.clear()
            for section, item, kind, tags, severity in self._lines:
                if section not in heads:
                    head = heads[section] = QtWidgets.QTreeWidgetItem(tree, [section.capitalize()])
                    head.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    head.setForeground(0, QtGui.QColor(theme.MUTED))
                    head.setExpanded(True)
                parent = self.rows[Item(item.name)] if item.part else heads[section]
                title = item.title.removeprefix(f"{item.name}'s ")
                if (
                    self.session.scene
                    and (whole := Item(whole_of(self.session.scene, item.name))) in self.rows
                    and not item.part
                ):
                    parent, title = self.rows[whole], title.removeprefix(f"{whole.name}.")
                row = self.rows[item] = QtWidgets.QTreeWidgetItem(parent, [title[:200], tags[:200]])
                if (kind, severity) not in icons:
                    icons[kind, severity] = theme.icon(ICONS[kind], theme.SEVERITY_COLORS.get(severity, theme.TEXT))
                row.setIcon(0, icons[kind, severity])
                row.setToolTip(0, tip(title))
                row.setForeground(1, QtGui.QColor(theme.MUTED))
                row.setExpanded(item in unfolded)
                self._items[row] = item
        tree.doItemsLayout()
        tree.verticalScrollBar().setValue(scrolled)

    def _show_selection(self) -> None:
        session = self.session
        if session.character != self._character:
            for name, bold in ((self._character, False), (session.character, True)):
                if row := self.rows.get(Item(name or "")):
                    row.setFont(0, theme.font(12, bold))
            self._character = session.character
        rows = [self.rows[item] for item in session.items if item in self.rows]
        if set(rows) != set(self.tree.selectedItems()):
            with QtCore.QSignalBlocker(self.tree):
                self.tree.clearSelection()
                for row in rows:
                    row.setSelected(True)
            if rows:
                self.tree.scrollToItem(rows[-1])

    def _pick(self) -> None:
        self.session.pick([self._items[row] for row in self.tree.selectedItems()])


def _tags(raw: object) -> str:
    tags = value_at(raw, ("tags",))
    return ", ".join(map(str, tags)) if isinstance(tags, list) else ""
