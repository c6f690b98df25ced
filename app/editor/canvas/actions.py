"""The canvas's commands, with their keys and their places in the menus."""

from collections.abc import Callable
from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.canvas.annotations import COLORS
from app.editor.canvas.canvas import Canvas
from app.editor.nesting import is_subgraph, node_at
from app.editor.playback import Playback
from app.editor.variables import promote_field
from app.editor.widgets.plain import caption
from graph_core.document.problems import field_label
from graph_core.document.promotion import promotable

_MOST_FIELDS = 40
# Its text, icon and keys, then the axis and the share of each node's extent along it that is brought into line.
_ALIGNMENTS = (
    ("Align left", "align-horizontal-left", "Shift+A", 0, 0.0),
    ("Align right", "align-horizontal-right", "Shift+D", 0, 1.0),
    ("Align top", "align-vertical-top", "Shift+W", 1, 0.0),
    ("Align middle", "align-vertical-center", "Shift+M", 1, 0.5),
    ("Align bottom", "align-vertical-bottom", "Shift+S", 1, 1.0),
)


class CanvasActions(QtCore.QObject):
    """Their keys work while the canvas has the focus, as they mean other things elsewhere."""

    def __init__(self, canvas: Canvas, playback: Playback) -> None:
        super().__init__(canvas)
        self.canvas, self.session, self.playback = canvas, canvas.session, playback
        viewer, nodes, arranging, add = canvas.viewer, canvas.restructuring, canvas.arranging, self._add
        self.cut = add("Cut", "content-cut", nodes.cut, "Ctrl+X")
        self.copy = add("Copy", "content-copy", nodes.copy, "Ctrl+C")
        self.paste = add("Paste", "content-paste", lambda: nodes.paste(viewer.mapToScene(canvas.pointer)), "Ctrl+V")
        self.duplicate = add("Duplicate", "content-duplicate", nodes.duplicate, "Ctrl+D")
        self.dissolve = add("Delete and reconnect", "delete-sweep-outline", nodes.dissolve, "Ctrl+Del", "Shift+Del")
        self.sources = add("Select what feeds it", "file-tree-outline", nodes.select_sources, "U")
        self.mute = add("Mute", "volume-off", nodes.toggle_mute, "M")
        self.preview = add("Preview alone", "eye-outline", self._toggle_preview, "P")
        self.collapse = add("Collapse into a sub-graph", "arrow-collapse-all", nodes.collapse, "Ctrl+G")
        self.expand = add("Expand the sub-graph", "arrow-expand-all", nodes.expand, "Ctrl+Shift+G", "Ctrl+Alt+G")
        self.comment = add(
            "Add a comment", "card-text-outline", lambda: arranging.add_comment(viewer.mapToScene(canvas.pointer)), "C"
        )
        self.align = self._menu("Align", "align-horizontal-left")
        for text, icon, keys, axis, share in _ALIGNMENTS:
            self.align.addAction(add(text, icon, partial(arranging.align, axis, share), keys))
        self.align.addSeparator()
        for axis, (way, keys) in enumerate((("horizontal", "Shift+H"), ("vertical", "Shift+V"))):
            run = partial(arranging.distribute, axis)
            self.align.addAction(add(f"Distribute {way}ly", f"distribute-{way}-center", run, keys))
        self.promote = self._menu("Promote to a variable", "tune")
        self.promote.aboutToShow.connect(self._list_fields)
        self.colors = self._menu("Colour", "palette-outline")
        for name, color in COLORS.items():
            self.colors.addAction(theme.icon("square-rounded", color), name, partial(arranging.color, color))
        self.colors.addAction("Other…", self._choose_color)
        for signal in (self.session.changed, self.session.selected, viewer.selection_settled, playback.switched):
            signal.connect(self._refresh)

    @property
    def clipboard(self) -> list[QtGui.QAction]:
        return [self.cut, self.copy, self.paste, self.duplicate]

    @property
    def of_nodes(self) -> list[QtGui.QAction | None]:
        """None stands for a separator."""
        structure = [self.collapse, self.expand, self.comment, self.align.menuAction(), self.sources]
        return [self.preview, self.mute, self.promote.menuAction(), None, *structure]

    def fill_menus(self, top: list[QtGui.QAction], rename: QtGui.QAction, delete: QtGui.QAction) -> None:
        """The context menus, with the commands that the canvas shares with a machine's chart."""
        copying = [None, self.cut, self.copy, self.duplicate, delete]
        fill(self.canvas.node_menu, [*top, rename, None, *self.of_nodes, *copying, self.dissolve])
        fill(self.canvas.comment_menu, [rename, self.colors.menuAction(), self.collapse, *copying])

    def _add(self, text: str, icon: str, run: Callable[[], object], *keys: str) -> QtGui.QAction:
        action = QtGui.QAction(theme.icon(icon), text, self)
        action.setShortcuts([QtGui.QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: run())
        self.canvas.viewer.addAction(action)
        return action

    def _menu(self, title: str, icon: str) -> QtWidgets.QMenu:
        menu = QtWidgets.QMenu(title, self.canvas.viewer)
        menu.setIcon(theme.icon(icon))
        return menu

    def _refresh(self) -> None:
        session, selection = self.session, self.session.selection
        shown = session.machine is None
        editable = shown and session.linked is None
        anything = bool(selection or self.canvas.drawing.selected_comments)
        raw = node_at(session.document, selection[0]) if len(selection) == 1 else None
        wanted = {
            self.copy: shown and anything,
            self.paste: editable,
            self.comment: editable,
            self.sources: bool(selection),
            self.preview: self.playback.solo is not None or raw is not None,
            self.expand: editable and is_subgraph(raw),
            self.promote.menuAction(): editable and bool(promotable(session.document, selection[0]) if raw else ()),
            **dict.fromkeys((self.cut, self.duplicate, self.collapse), editable and anything),
            **dict.fromkeys((self.mute, self.dissolve), editable and bool(selection)),
            **dict.fromkeys(
                (self.align.menuAction(), *self.align.actions()),
                editable and len(self.canvas.viewer.selected_nodes()) > 1,
            ),
        }
        for action, enabled in wanted.items():
            action.setEnabled(enabled)
        self.mute.setText("Unmute" if self.canvas.restructuring.all_muted else "Mute")
        self.preview.setText("Preview alone" if self._to_preview() or not self.playback.solo else "End the preview")

    def _to_preview(self) -> str | None:
        selection = self.session.selection
        return selection[0] if len(selection) == 1 and selection[0] != self.playback.solo else None

    def _toggle_preview(self) -> None:
        self.playback.set_solo(self._to_preview(), pinned=True)

    def _list_fields(self) -> None:
        self.promote.clear()
        for address in self.session.selection[:1]:
            for path, is_setting in list(promotable(self.session.document, address).items())[:_MOST_FIELDS]:
                text = caption(field_label(path)) + "  (as a constant)" * is_setting
                self.promote.addAction(text, partial(promote_field, self.session, address, path))

    def _choose_color(self) -> None:
        color = QtWidgets.QColorDialog.getColor(QtGui.QColor(COLORS["Grey"]), self.canvas.viewer, "Colour")
        if color.isValid():
            self.canvas.arranging.color(color.name())


def fill(menu: QtWidgets.QMenu, actions: list[QtGui.QAction | None]) -> None:
    for action in actions:
        menu.addAction(action) if action else menu.addSeparator()
