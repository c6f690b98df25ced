"""The source motion behind clip nodes, and what the editor proposes from it."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from app.editor.session import Session
from graph_core.assets import cached_asset
from graph_core.compiler.sources import Assets, Sources
from graph_core.document.conversion import is_number
from graph_core.document.document import MANNEQUIN, Document, join_address, node_values, split_address, value_at
from graph_core.document.fields import Kind
from graph_core.document.variables import declarations_seen
from graph_core.document.wiring import downstream, references
from graph_core.errors import KinetreeError
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.motion.cycles import is_still, propose_cut
from graph_core.motion.face.rig import FaceRig, corrected_rig
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.rig import rig_of

TIME_DIGITS = 5


class Excerpt(NamedTuple):
    """The stretch of its source that a clip node plays, in seconds."""

    clip: Clip
    start: float
    end: float

    @property
    def still(self) -> bool:
        """An uncut take of someone standing counts, though they may step into place at its ends."""
        if is_still(*self):
            return True
        proposal = propose_cut(self.clip) if (self.start, self.end) == (0, self.clip.duration) else None
        return proposal is not None and proposal.still

    @property
    def speed(self) -> float:
        """Metres a second over the ground."""
        return ground_speed(prepare_clip(self.clip, Cut(self.start, self.end), self.clip.skeleton))


def ground_speed(prepared: PreparedClip) -> float:
    x, _, z, _ = prepared.path[-1]
    return float(np.hypot(x, z) / prepared.duration) if prepared.duration else 0.0


def asset_of(document: Document, name: Any) -> Asset | None:
    """With its corrected roles. None where it can't be read; the list of problems says why."""
    if not isinstance(name, str):
        return None
    try:
        return _alone(document, name).find(name)
    except KinetreeError:
        return None


def character_of(document: Document) -> Asset | None:
    return asset_of(document, document.at(("character",)))


def character_shown(document: Document) -> Asset | None:
    """A graph with no asset is shown on the mannequin."""
    return character_of(document) if document.section("assets") else cached_asset(MANNEQUIN)


def face_of(document: Document, name: Any = None) -> FaceRig:
    """That of the character, or of the asset of that name, with its corrections. Empty where it can't be read."""
    name = document.at(("character",)) if name is None else name
    asset = asset_of(document, name)
    return corrected_rig(asset, _alone(document, name).faces.get(name, ())) if asset else {}


def _alone(document: Document, name: str) -> Assets:
    alone = {name: document.at(("assets", name))} if name in document.section("assets") else {}
    return Assets(document.holding({"assets": alone}), "", Sources(), [])


def excerpt_of(document: Document, address: str, retargeted: bool = True) -> Excerpt | None:
    """None for all but a clip node whose source can be read. A cut out of range is held within the source.

    Retargeted, it has the character's joints and speed, provided that it fits the character.
    """
    raw = document.at(document.entry_path("nodes", address))
    asset = asset_of(document, value_at(raw, ("asset",))) if value_at(raw, ("type",)) == "clip" else None
    if asset is None:
        return None
    name = next(iter(asset.clips), None) if raw.get("clip") is None else raw["clip"]
    if not isinstance(name, str) or name not in asset.clips:
        return None
    try:
        clip = asset.clips[name]
    except KinetreeError:
        return None
    if retargeted and (character := character_of(document)):
        with suppress(KinetreeError):
            clip = fit_clip(clip, rig_of(asset), rig_of(character))
    raw = raw | {field: _setting(document, address, raw.get(field)) for field in ("start", "end")}
    start = min(max(raw["start"], 0), clip.duration) if is_number(raw.get("start")) else 0
    end = min(max(raw["end"], start), clip.duration) if is_number(raw.get("end")) else clip.duration
    return Excerpt(clip, float(start), float(end))


def _setting(document: Document, address: str, value: Any) -> Any:
    """Itself, or the default of the constant that it follows."""
    if isinstance(name := value_at(value, ("var",)), str):
        return value_at(declarations_seen(document, split_address(address)[0]), (name, "default")) or 0
    return value


def blend_position(document: Document, address: str) -> float | None:
    """Where a clip node belongs along a blend by speed."""
    excerpt, raw = excerpt_of(document, address), document.at(document.entry_path("nodes", address))
    if excerpt is None:
        return None
    return 0.0 if excerpt.still and "velocity" not in raw else round(playing_speed(excerpt, raw), 2)


def may_be_synced(document: Document, address: str) -> bool:
    """False once a clip is wired in, and no node that it feeds could keep it in step with others."""
    scope, clip_id = split_address(address)
    nodes = document.section(*document.body_path(scope), "nodes")
    fed = downstream(nodes, clip_id) - {clip_id}
    if scope or not fed or value_at(nodes, (clip_id, "sync_group")):
        return True
    return any(
        field.kind is Kind.INPUTS or (field.name == "sync" and value != "none")
        for node in fed
        for _, field, value in node_values(nodes[node])
    )


def playing_speed(excerpt: Excerpt, raw: dict[str, Any], compiled: PreparedClip | None = None) -> float:
    """Metres a second, with the node's own `velocity` and `speed` taken into account.

    The node's `compiled` clip saves preparing it a second time, which for a long take would stall the window.
    """
    x, z = (value_at(raw, ("velocity", axis)) for axis in (0, 2))
    if is_number(x) and is_number(z):
        measured = float(np.hypot(x, z))
    else:
        measured = ground_speed(compiled) if compiled and "root_motion" not in raw else excerpt.speed
    return measured * (raw["speed"] if is_number(raw.get("speed")) else 1)


def cut_cycle(session: Session, address: str) -> None:
    with session.edit(f"Cut a cycle of {address}") as graph:
        excerpt = excerpt_of(session.document, address, retargeted=False)
        proposal = propose_cut(excerpt.clip) if excerpt else None
        if proposal is None:
            raise KinetreeError(f'"{address}" has no whole gait cycle or still stretch; set its start and end by hand')
        old_position = blend_position(session.document, address)
        graph.set_field(address, "start", round(proposal.start, TIME_DIGITS))
        graph.set_field(address, "end", round(proposal.end, TIME_DIGITS))
        markers = [{"name": name, "time": round(time, TIME_DIGITS)} for name, time in proposal.markers]
        graph.set_field(address, "markers", markers or None)
        move_points(session, address, old_position)


def move_points(session: Session, address: str, old_position: float | None) -> None:
    """A blend's point that stood at the clip's measured speed stays at it."""
    scope, clip_id = session.scope, split_address(address)[1]
    position = blend_position(session.document, address)
    for node, raw in session.document.section(*session.document.body_path(scope), "nodes").items():
        for path, reference in references(raw, "node"):
            points = value_at(raw, path[:-2])
            if reference["node"] == clip_id and isinstance(points, list) and isinstance(path[-2], int):
                taken = [value_at(point, ("at",)) for point in points]
                if taken[path[-2]] == old_position and position not in taken:
                    session.graph.set_field(join_address(scope, node), (*path[:-1], "at"), position)
