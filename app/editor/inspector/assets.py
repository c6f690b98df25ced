"""The inspector's page for the graph as a whole: its assets and its character."""

from collections.abc import Callable

from PySide6 import QtWidgets

from app.editor.clips import asset_of
from app.editor.inspector.form import Form
from app.editor.inspector.settings import NumberEditor
from app.editor.inspector.slot import Slot
from app.editor.session import Session
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import Choice, column, discard, label, push, row, tip, tool
from graph_core.document.entries import AssetEntry
from graph_core.document.fields import fields_of


class AssetCard(QtWidgets.QFrame):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session, self.name = session, name
        self.setProperty("role", "card")
        self.title = TextLine("name")
        self.title.show_text(name)
        self.title.entered.connect(lambda new_name: session.rename("asset", name, new_name))
        self.remove = tool("delete-outline", "Remove this asset from the graph; its file stays", self._remove)
        self.facts = label(role="hint", wrap=True)
        self.form = Form(Slot(session, "asset", name), fields_of(AssetEntry))
        layout = column(self, margin=6, spacing=3)
        layout.addLayout(row(self.title, self.remove))
        layout.addWidget(self.facts)
        layout.addWidget(self.form)

    def refresh(self) -> None:
        self.form.refresh()
        self.form.show_problems(self.session.problems_of("asset", self.name))
        asset = asset_of(self.session.document, self.name)
        self.facts.setVisible(asset is not None)
        if asset:
            clips = f"{len(asset.clips)} clip{'s' * (len(asset.clips) != 1)}"
            self.facts.setText(f"{len(asset.joints)} joints, {clips}, {asset.up.upper()} up")
            if isinstance(scale := self.form.rows["scale"].editor, NumberEditor):
                scale.box.resting = asset.scale
                scale.box.setPlaceholderText(f"auto: {asset.scale:g}")

    def _remove(self) -> None:
        with self.session.edit(f"Remove {self.name}") as graph:
            graph.remove_asset(self.name)


class AssetsPage(QtWidgets.QWidget):
    def __init__(self, session: Session, import_files: Callable[[], None]) -> None:
        super().__init__()
        self.session = session
        self.cards: dict[str, AssetCard] = {}
        self.character = Choice()
        self.character.setToolTip(tip("The asset that gives the skeleton and the mesh"))
        self.character.chosen.connect(self._choose_character)
        self._hint = label(role="hint", wrap=True)
        self._cards = column(spacing=6)
        layout = column(self, margin=8, spacing=8)
        layout.addWidget(self._hint)
        layout.addLayout(row(label("Assets", "heading"), None, push("Import…", "Import motion files", import_files)))
        layout.addLayout(row(label("character"), self.character))
        layout.addLayout(self._cards)
        layout.addStretch()

    def refresh(self) -> None:
        names, selected = list(self.session.document.section("assets")), len(self.session.selection)
        if selected:
            self._hint.setText(f"{selected} nodes are selected. Select one to edit it.")
        else:
            self._hint.setText("Select a node to edit it. Tab adds one, and a BVH file dropped here becomes a clip.")
        self.character.offer([(name, name) for name in names], self.session.document.at(("character",)))
        self.character.setEnabled(bool(names))
        for name in self.cards.keys() - set(names):
            discard(self.cards.pop(name))
        for index, name in enumerate(names):
            if name not in self.cards:
                self.cards[name] = AssetCard(self.session, name)
                self._cards.insertWidget(index, self.cards[name])
            self.cards[name].refresh()

    def _choose_character(self, name: str) -> None:
        with self.session.edit(f"Make {name} the character") as graph:
            graph.set_character(name)
