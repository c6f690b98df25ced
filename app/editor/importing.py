"""Bringing motion files into a graph."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.editor.canvas.arrangement import Place
from app.editor.canvas.drawing import Drawing
from app.editor.clips import character_of
from app.editor.session import Session
from graph_core.document.edits import free_name
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import unit
from graph_core.motion.asset import Asset
from graph_core.motion.binding import bind_clip


def fits(take: Asset, character: Asset | None) -> bool:
    """Whether the take would move that character as it moves its own skeleton."""
    if character is None or not take.clips:
        return True
    try:
        bind_clip(next(iter(take.clips.values())), character.skeleton)
    except KinetreeError:
        return False
    theirs = dict(zip(take.joints, take.skeleton.rest.translations, strict=True))
    ours = dict(zip(character.joints, character.skeleton.rest.translations, strict=True))
    shared = theirs.keys() & ours.keys()
    # Two rigs may share names by convention alone. Their bones then point along other axes.
    askew = sum(np.dot(unit(theirs[name]), unit(ours[name])) < 0.7 for name in shared if theirs[name] @ theirs[name])
    return len(shared) - askew > min(len(theirs), len(ours)) / 2


def add_takes(
    session: Session, drawing: Drawing, takes: Sequence[tuple[Path, Asset]], near: Place | None
) -> list[Path]:
    """Add an asset and a clip node for each, as one undo step, and return those left out for not fitting."""
    misfits: list[Path] = []
    nodes: list[str] = []
    with session.edit(f"Import {takes[0][0].name}" if len(takes) == 1 else f"Import {len(takes)} files") as graph:
        was_empty = len(drawing.boxes) == 1
        for path, take in takes:
            if not fits(take, character_of(session.document)):
                misfits.append(path)
                continue
            asset = _linked_as(session, path) or graph.add_asset(path)
            if take.clips:
                nodes.append(free_name(asset, {*drawing.boxes, *nodes}))
                graph.add_node("clip", drawing.address(nodes[-1]), asset=asset)
        if nodes:
            drawing.place_new(nodes, near)
            if was_empty:
                graph.connect(drawing.address(nodes[0]))
    if nodes and nodes[0] in drawing.boxes:
        session.select([drawing.address(nodes[0])])
        drawing.reveal(nodes)
    return misfits


def _linked_as(session: Session, path: Path) -> str | None:
    document = session.document
    file = document.relative(path)
    return next((name for name in document.section("assets") if document.at(("assets", name, "file")) == file), None)
