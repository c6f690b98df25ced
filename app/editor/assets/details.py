"""One asset's page: its file, import settings, warnings, roles and face."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6 import QtWidgets

from app.editor.assets import roles  # noqa: F401 (importing it registers its editor)
from app.editor.assets.face import FaceEditor
from app.editor.assets.jobs import Jobs
from app.editor.assets.reading import edit_when_read
from app.editor.assets.relinking import moved_along
from app.editor.clips import asset_of
from app.editor.inspector.form import Form
from app.editor.inspector.settings import FileEditor, NumberEditor
from app.editor.inspector.slot import Slot
from app.editor.session import Session
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import column, label, push, row, tool
from graph_core.api.graph import Graph
from graph_core.document.document import EMBEDDED, with_value
from graph_core.document.entries import AssetEntry
from graph_core.document.fields import fields_of
from graph_core.errors import counted, listing
from graph_core.motion.asset import Asset

_MOST_WARNINGS = 6


@dataclass(frozen=True)
class _Setting(Slot):
    """A change to one means reading the file again, which is done before the edit is made."""

    jobs: Jobs = field(kw_only=True)

    def set(self, value: Any, gesture: object = None) -> None:
        name, document = str(self.path[0]), self.session.graph._document
        others = {}
        if self.path[1:]:
            value = with_value(self.entry, self.path, value).get(name) or None
        if name == "file" and value:
            value = document.locate(value)
            others = moved_along(document, self.owner, value)

        def change(graph: Graph) -> None:
            graph.set_asset(self.owner, **{name: value})
            for other, file in others.items():
                graph.set_asset(other, file=file)

        edit_when_read(self.jobs, self.session, f"Change {name} of {self.owner}", change, gesture)
        if others:
            self.session.noted.emit(f"Found {listing(others)} there too")


def warnings_of(asset: Asset) -> list[str]:
    """Without the file's path, which the panel shows anyway."""
    return [warning.removeprefix(f"{asset.files[0]}: ") if asset.files else warning for warning in asset.warnings]


class Details(QtWidgets.QWidget):
    def __init__(self, session: Session, jobs: Jobs, name: str, go_back: Callable[[], None]) -> None:
        super().__init__()
        self.session, self.name = session, name
        self._slot = _Setting(session, "asset", name, jobs=jobs)
        self.back = tool("arrow-left", "Back to the list", go_back)
        self.title = TextLine("name")
        self.title.show_text(name)
        self.title.entered.connect(lambda new_name: session.rename("asset", name, new_name))
        self.remove = tool("delete-outline", "Remove this asset from the graph; its file stays", self._remove)
        self.facts, self.warnings = label(role="hint", wrap=True), label(role="warning", wrap=True)
        self.rescale = push("Rescale", "Set the scale that would make its size plausible", self._rescale)
        self.locate = push("Locate the file…", "Other missing files in the same place are found too", self._locate)
        embedded = EMBEDDED in session.graph._document.section("assets", name)
        self.form = Form(
            self._slot, [] if embedded else fields_of(AssetEntry), hidden=[EMBEDDED], editors={"face": FaceEditor}
        )
        layout = column(self, margin=8, spacing=6)
        layout.addLayout(row(self.back, self.title, self.remove))
        for widget in (self.facts, self.warnings, self.rescale, self.locate, self.form):
            layout.addWidget(widget)
        layout.addStretch()

    def refresh(self) -> None:
        asset = asset_of(self.session.graph._document, self.name)
        self.form.refresh()
        problems = self.session.problems_of("asset", self.name)
        self.form.show_problems([each for each in problems if not (asset and each.cause in asset.warnings)])
        warnings, scale = (warnings_of(asset), asset.likely_scale) if asset else ([], None)
        more = [f"and {len(warnings) - _MOST_WARNINGS} more"] * (len(warnings) > _MOST_WARNINGS)
        self.warnings.setText("\n".join(warnings[:_MOST_WARNINGS] + more))
        self.warnings.setVisible(bool(warnings))
        self.rescale.setText(f"Use scale {scale or 1:g}")
        self.rescale.setVisible(scale is not None)
        self.locate.setVisible(asset is None and "file" in self.form.rows)
        self.facts.setVisible(asset is not None)
        if asset:
            counts = {"joint": len(asset.joints), "clip": len(asset.clips)}
            counts["triangle"] = sum(len(mesh.triangles) for mesh in asset.meshes)
            facts = [counted(count, what) for what, count in counts.items() if count]
            self.facts.setText(", ".join([*facts, f"{asset.up.upper()} up"]))
            if "scale" in self.form.rows and isinstance(editor := self.form.rows["scale"].editor, NumberEditor):
                editor.box.resting = asset.scale
                editor.box.setPlaceholderText(f"auto: {asset.scale:g}")

    def _rescale(self) -> None:
        if asset := asset_of(self.session.graph._document, self.name):
            self._slot.inner("scale").set(asset.likely_scale)

    def _locate(self) -> None:
        if isinstance(editor := self.form.rows["file"].editor, FileEditor):
            editor.browse.click()

    def _remove(self) -> None:
        with self.session.edit(f"Remove {self.name}") as graph:
            graph.remove_asset(self.name)
