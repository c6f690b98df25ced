"""Trying any clip in a slot, as a program would."""

from PySide6 import QtWidgets

from app.editor.clips import asset_of
from app.editor.inspector.views import NodeView, views
from app.editor.offers import Offer, clip_offers
from app.editor.widgets.plain import Choice, column, frame, label, push, row


@views("slot")
class TrialView(NodeView):
    def build(self) -> None:
        self._offer: Offer | None = None
        self.clip = Choice()
        self.clip.chosen.connect(self._choose)
        self.loop = QtWidgets.QCheckBox("loop")
        self.play = push("Play", "Hand the clip to this slot", self._play)
        self.stop = push("Stop", "Fade back to the base", lambda: self.playback.try_clip(self.slot.owner, None))
        card = frame("card")
        row(card, on=self)
        layout = column(card, margin=6)
        layout.addWidget(label("Try a clip here. The graph doesn't change.", "hint", wrap=True))
        layout.addWidget(self.clip)
        layout.addLayout(row(self.play, self.stop, self.loop))

    def refresh(self) -> None:
        every = list(clip_offers(self.session.document))
        self._offer = self._offer if self._offer in every else next(iter(every), None)
        self.clip.offer([(offer.title, offer) for offer in every], self._offer)

    def _choose(self, offer: Offer | None) -> None:
        self._offer = offer
        self._play()

    def _play(self) -> None:
        if self._offer and (asset := asset_of(self.session.document, self._offer.fields["asset"])):
            clip = asset.clips[self._offer.fields.get("clip", next(iter(asset.clips)))]
            self.playback.try_clip(self.slot.owner, clip, self.loop.isChecked())
