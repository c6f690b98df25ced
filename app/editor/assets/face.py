"""The map of which morph targets and joints show each channel of an asset's face."""

from collections.abc import Sequence
from typing import Any, ClassVar

from app.editor.clips import asset_of, face_of
from app.editor.inspector.face import Entries, abilities, channel_title
from app.editor.inspector.settings import ChoiceEditor
from app.editor.widgets.plain import label, tip
from graph_core.motion.face.channels import CHANNELS, EMOTIONS, UNITS
from graph_core.motion.face.shapes import morph_curves

_NAMES = (*UNITS, *EMOTIONS, *CHANNELS)


class _ChannelEditor(ChoiceEditor):
    def display(self, value: Any) -> None:
        self.choice.offer([(channel_title(name), name) for name in _NAMES], value)


class _PartEditor(ChoiceEditor):
    """One of the asset's own morph targets or joints."""

    unset = "none"

    def names(self) -> list[str]:
        asset = asset_of(self.slot.session.graph._document, self.slot.owner)
        return [] if asset is None else asset.joints if self.field.name == "joint" else morph_curves(asset)


class FaceEditor(Entries):
    editors: ClassVar = {"channel": _ChannelEditor, "morph": _PartEditor, "joint": _PartEditor}

    def build(self) -> None:
        super().build()
        self.verdict = label(role="hint", wrap=True)
        self._layout.insertWidget(0, self.verdict)

    def offered(self) -> Sequence[str]:
        """The lids first, which every face needs."""
        return ["au43_left", "au43_right", *_NAMES]

    def display(self, value: Any) -> None:
        super().display(value)
        face = face_of(self.slot.session.graph._document, self.slot.owner)
        parts = {name: [link.morph or link.joint or "nothing" for link in links] for name, links in face.items()}
        self.verdict.setText(f"{abilities(face)} Add an entry to correct a channel.")
        self.verdict.setToolTip(tip("; ".join(f"{name}: {', '.join(each)}" for name, each in parts.items())))
        self.show()
