"""What the timeline shows of a clip node. Times are seconds of its source."""

from typing import Any, NamedTuple

import numpy as np

from app.editor.clips import Excerpt, asset_of, character_of, excerpt_of
from graph_core.compiler.sources import Sources
from graph_core.document.conversion import is_number
from graph_core.document.document import Document, value_at
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.motion.contacts import find_contacts
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Transforms
from graph_core.motion.soles import stance_of


class Source(NamedTuple):
    clip: Clip
    owner: Asset
    character: Asset
    mirror: bool

    def prepared(self, start: float, end: float) -> PreparedClip:
        cut = Cut(start, end, loop=False, close_seam=False)
        return Sources().prepare(self.clip, cut, self.character, self.owner, self.mirror)

    def pose(self, time: float) -> tuple[Floats, Floats]:
        """(J, 3) positions in metres and (J, 4) rotations, in the character's frame."""
        frame, skeleton = Transforms(*(track[0] for track in self.prepared(time, time).frames)), self.character.skeleton
        return skeleton.positions(frame), skeleton.rotations(frame)


class Study:
    """A whole source as the character plays it. It is worked out once, as trimming doesn't change it."""

    def __init__(self, source: Source) -> None:
        self.source, skeleton = source, source.character.skeleton
        whole = source.prepared(0, source.clip.duration)
        self.times: Floats = np.linspace(0, whole.duration, len(whole.path))
        found = find_contacts(whole, skeleton, stance_of(rig_of(source.character)))
        self.contacts: dict[str, Flags] = {foot: contacts.down for foot, contacts in found.items()}
        self._positions = skeleton.positions(whole.frames).astype(np.float32)

    def planted(self, foot: str) -> Floats:
        """(n, 2) when it comes down and when it lifts."""
        changes = np.flatnonzero(np.diff(self.contacts[foot], prepend=False, append=False)).reshape(-1, 2)
        return self.times[changes - np.arange(2)]

    def gaps(self, start: float) -> Floats:
        """(F,) metres: how far the joint that is furthest off would jump, if a loop from `start` ended there."""
        return np.linalg.norm(self._positions - self._positions[self._frame(start)], axis=2).max(axis=1)

    def seam(self, start: float, end: float) -> tuple[float, str]:
        """That distance for one end, and the joint."""
        apart = np.linalg.norm(self._positions[self._frame(end)] - self._positions[self._frame(start)], axis=1)
        return float(apart.max()), self.source.character.skeleton.joints[int(apart.argmax())]

    def _frame(self, time: float) -> int:
        return int(np.abs(self.times - time).argmin())


class Pin(NamedTuple):
    """A marker or an event."""

    field: str
    number: int  # its place in that list
    name: str
    time: float
    end: float | None


class Reading(NamedTuple):
    source: Source
    excerpt: Excerpt
    loops: bool
    lists: dict[str, list[Any]]  # the JSON of its markers, which may still be its source's own, and of its events

    def pins(self, field: str) -> list[Pin]:
        return [
            Pin(field, number, str(raw.get("name", "")), raw["time"], raw["end"] if is_number(raw.get("end")) else None)
            for number, raw in enumerate(self.lists[field])
            if is_number(value_at(raw, ("time",)))
        ]


def read_clip(document: Document, address: str) -> Reading | None:
    """None for all but a clip node whose source can be read."""
    try:
        excerpt, character = excerpt_of(document, address, retargeted=False), character_of(document)
    except KinetreeError:
        return None
    raw = document.section(*document.entry_path("nodes", address))
    if excerpt is None or (owner := asset_of(document, raw.get("asset"))) is None:
        return None
    own = {"markers": [{"name": name, "time": round(time, 5)} for name, time in excerpt.clip.markers], "events": []}
    lists = {field: raw[field] if isinstance(raw.get(field), list) else own[field] for field in own}
    source = Source(excerpt.clip, owner, character or owner, raw.get("mirror") is True)
    return Reading(source, excerpt, raw.get("loop") is not False, lists)
