"""The assets panel, and the tabs through which it shares a column with the inspector."""

from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor.assets.browser import Browser, Listed
from app.editor.assets.details import Details, warnings_of
from app.editor.assets.reading import edit_when_read, read_ahead
from app.editor.casting import cast
from app.editor.clips import asset_of
from app.editor.files import FileCommands
from app.editor.importing import clip_node
from app.editor.playback import Playback
from app.editor.session import Session
from app.editor.widgets.plain import Choice, ShortLabel, bar, column, discard, label, row, scroller, tip, tool
from graph_core.api.graph import Graph
from graph_core.document.problems import Problem

_EMPTY = "No assets yet. Drop BVH, glTF, GLB, VRM or FBX files on the window, or a whole folder of them."
_AUDITIONED = "(preview)"  # the id of a node that exists only in a draft


class AssetsPanel(QtWidgets.QStackedWidget):
    def __init__(self, session: Session, playback: Playback, files: FileCommands) -> None:
        super().__init__()
        self.session, self.playback, self.files = session, playback, files
        self.details: Details | None = None
        self.character = Choice()
        self.character.setToolTip(tip("The asset that gives the skeleton and the mesh. Every clip plays on it."))
        self.character.chosen.connect(self._choose_character)
        self.filter = QtWidgets.QLineEdit(placeholderText="Filter clips", clearButtonEnabled=True, acceptDrops=False)
        self.filter.textChanged.connect(self.refresh)
        self.browser = Browser()
        self.browser.previewed.connect(self._audition)
        self.browser.dragged.connect(self._stop_audition)
        self.browser.added.connect(self._add)
        self.browser.opened.connect(self.show_details)
        self._hint = label(_EMPTY, "hint", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._hint.setMargin(8)
        self._playing = ShortLabel()
        self.stop = tool("stop", "Go back to playing the graph", self._stop_audition, "Stop")
        self._strip = bar(self._playing, self.stop)
        self._strip.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self._strip.hide()

        self._list, self.scroller = QtWidgets.QWidget(), scroller()
        head, layout = column(margin=8, spacing=6), column(self._list, spacing=0)
        head.addLayout(row(label("character "), self.character))
        head.addWidget(self.filter)
        layout.addLayout(head)
        layout.addWidget(self._hint, 1)
        layout.addWidget(self.browser, 1)
        layout.addWidget(self._strip)
        self.addWidget(self._list)
        self.addWidget(self.scroller)
        session.changed.connect(self.refresh)
        session.opened.connect(self._start_over)
        session.renamed.connect(self._follow_rename)

    def refresh(self) -> None:
        document = self.session.graph._document
        names, character = list(document.section("assets")), document.at(("character",))
        if self.browser.playing and self.browser.playing[0] not in names:
            self._stop_audition()
        if self.details and self.details.name not in names:
            self.show_details(None)
        if not self.isVisible():
            return
        if self.details:
            self.details.refresh()
            return
        self.character.offer([(name, name) for name in names], character)
        self.character.setEnabled(bool(names))
        self._hint.setVisible(not names)
        self.browser.setVisible(bool(names))
        self.browser.show_assets([self._listed(name, name == character) for name in names], self.filter.text())

    def show_details(self, name: str | None) -> None:
        """One asset's page, or with None the list."""
        if old := self.scroller.takeWidget():
            old.setParent(self)  # keeps Python from freeing it in the middle of its own signal
            discard(old)
        back = partial(self.show_details, None)
        if name is not None and self.session.linked:
            self.session.show_trail(())
        self.details = None if name is None else Details(self.session, self.files.jobs, name, back)
        if self.details:
            self.scroller.setWidget(self.details)
        self.setCurrentWidget(self.scroller if self.details else self._list)
        if name is None or name in self.session.graph._document.section("assets"):
            self.refresh()

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        self._stop_audition()

    def _listed(self, name: str, is_character: bool) -> Listed:
        problems, asset = self.session.problems_of("asset", name), asset_of(self.session.graph._document, name)
        remarks = [each.cause for each in problems if each.severity == "error"]
        severity = "error" if remarks else "warning" if asset and asset.warnings else ""
        remarks += ["The character"] * is_character + (warnings_of(asset) if asset else [])
        return Listed(name, asset, is_character, severity, "\n".join(remarks))

    def _choose_character(self, name: str) -> None:
        label = f"Make {name} the character"
        edit_when_read(self.files.jobs, self.session, label, lambda graph: cast(graph, name))

    def _add(self, asset: str, clip: str) -> None:
        self._stop_audition()
        self.files.importer.add_clip(asset, clip)

    def _audition(self, asset: str, clip: str) -> None:
        """Play a clip on the character in place of the graph, or stop if it is playing already."""
        if self.browser.playing == (asset, clip):
            self._stop_audition()
            return
        node = {"type": "clip", **clip_node(self.session.graph._document, asset, clip)[1]}

        def play(draft: Graph) -> None:
            if causes := [each.cause for each in draft.problems if each.node == _AUDITIONED]:
                self.session.refused.emit(causes[0])
            elif self.isVisible():
                self._show_audition((asset, clip))
                self.playback.set_audition(node)
                self.playback.set_playing(True)

        draft = self.session.graph._document.setting(("nodes", _AUDITIONED), node)
        self.files.jobs.run(partial(read_ahead, draft), play, "That clip can't be played.", key=_AUDITIONED)

    def _stop_audition(self) -> None:
        if self.browser.playing:
            self._show_audition(None)
            self.playback.set_audition(None)

    def _show_audition(self, playing: tuple[str, str] | None) -> None:
        self.browser.playing = playing
        self.browser.viewport().update()
        self._playing.setText(f"Previewing {playing[1]}" if playing else "")
        self._strip.setVisible(playing is not None)

    def _start_over(self) -> None:
        self._stop_audition()
        self.browser.start_over()
        self.filter.clear()
        self.show_details(None)

    def _follow_rename(self, subject: str, old: str, new: str) -> None:
        if subject == "asset" and self.details and self.details.name == old:
            self.show_details(new)


class Sidebar(QtWidgets.QWidget):
    """Selecting a node turns to the inspector, and importing more clips than get nodes turns to the assets."""

    def __init__(self, inspector: QtWidgets.QWidget, assets: AssetsPanel) -> None:
        super().__init__()
        self.assets, files = assets, assets.files
        self.inspector_tab = self._tab("Inspector", "tune", "The selected node's fields")
        self.assets_tab = self._tab("Assets", "folder-play-outline", "The graph's files and their clips (Ctrl+Shift+A)")
        self.inspector_tab.setChecked(True)
        self._pages = QtWidgets.QStackedLayout()
        self._pages.addWidget(inspector)
        self._pages.addWidget(assets)
        self.assets_tab.toggled.connect(lambda on: self._pages.setCurrentIndex(int(on)))
        importers = [
            tool("file-plus-outline", "Import files (Ctrl+I)", files.choose_and_import),
            tool("folder-plus-outline", "Import a folder", files.choose_and_import_folder),
        ]
        layout = column(self, spacing=0)
        layout.addWidget(bar(self.inspector_tab, self.assets_tab, None, *importers))
        layout.addLayout(self._pages)
        assets.session.selected.connect(self._follow_selection)
        files.importer.browsing_needed.connect(self.show_asset)

    def toggle(self) -> None:
        (self.inspector_tab if self.assets_tab.isChecked() else self.assets_tab).setChecked(True)

    def show_asset(self, name: str) -> None:
        self.assets_tab.setChecked(True)
        self.assets.filter.clear()
        self.assets.show_details(None)
        QtCore.QTimer.singleShot(0, self, partial(self.assets.browser.reveal, name))

    def go_to_problem(self, problem: Problem) -> None:
        if problem.subject == "asset" and problem.name in self.assets.session.graph._document.section("assets"):
            self.assets_tab.setChecked(True)
            self.assets.show_details(problem.name)
        elif problem.subject == "graph" and problem.field == ("character",):
            self.show_asset("")
        elif problem.node is not None:
            self.inspector_tab.setChecked(True)

    def _tab(self, text: str, icon: str, help: str) -> QtWidgets.QToolButton:
        tab = tool(icon, help, text=text)
        tab.setCheckable(True)
        tab.setAutoExclusive(True)
        return tab

    def _follow_selection(self) -> None:
        if self.assets.session.selection or self.assets.session.parts:
            self.inspector_tab.setChecked(True)
