"""Working out what to do with dropped files. Nothing here touches a widget, so it can run on a job's thread."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from app.editor.assets.jobs import Report
from app.editor.assets.reading import reading
from app.editor.casting import cast
from app.editor.clips import asset_of, character_of
from app.editor.session import draft_of
from graph_core.api.graph import Graph
from graph_core.assets import cached_asset, motion_files_in
from graph_core.document.document import Document
from graph_core.errors import KinetreeError
from graph_core.motion.asset import Asset
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.rig import rig_of

_FEW_CLIPS = 4  # a file with more is a library, to be picked from in the assets panel
_MOST_NODES = 12
_SHORTEST_MOTION = 0.1  # seconds; a character file's bind pose comes as a clip of a frame or two


class Take(NamedTuple):
    path: Path
    asset: Asset
    clips: list[str]  # those that deserve a node


@dataclass
class Survey:
    """What was dropped, and how it goes with the graph in `document`."""

    document: Document
    takes: list[Take]  # first, the one that would make the best character
    faults: list[str]  # of the files that can't be read
    from_folder: bool
    is_new_body: bool  # whether the first take has a mesh that is not the character's
    suits_graph: bool  # whether the graph's own clips would play on that
    misfits: dict[Path, str]  # the takes that wouldn't play on the graph's character, each with the cause
    misfits_of_first: dict[Path, str]  # the same, were the first take the character


def survey(document: Document, paths: Sequence[Path], report: Report) -> Survey:
    takes, faults = _read(paths, report)
    report("Fitting the clips to the character", None)
    takes.sort(key=lambda take: (not _is_skinned(take.asset), not take.asset.meshes))
    character, first = character_of(document), takes[0].asset if takes else None
    is_new_body = bool(first and first.meshes and not (character and _same_body(first, character)))
    return Survey(
        document,
        takes,
        faults,
        any(path.is_dir() for path in paths),
        is_new_body,
        is_new_body and _suits(document, takes[0]),
        _misfits(takes, character),
        _misfits(takes, first),
    )


def linked_as(document: Document, path: Path) -> str | None:
    file = document.relative(path)
    return next((name for name in document.section("assets") if document.at(("assets", name, "file")) == file), None)


def link(graph: Graph, takes: Sequence[Take], scales: Mapping[Path, float], as_character: bool) -> dict[Path, str]:
    """Give each take an asset unless it has one, and return their names."""
    names = {}
    for path, *_ in takes:
        names[path] = linked_as(graph._document, path) or graph.add_asset(path, scale=scales.get(path))
    if as_character:
        cast(graph, names[takes[0].path])
    return names


def first_clips(takes: Sequence[Take], misfits: Collection[Path], needs_one: bool) -> list[tuple[Path, str]]:
    """The clips that get nodes: all if they are few, or else only one for a graph that has nothing to play."""
    takes = [take for take in takes if take.path not in misfits]
    clips = [(take.path, clip) for take in takes for clip in take.clips]
    if 0 < len(clips) <= _MOST_NODES:
        return clips
    every = clips or [(take.path, clip) for take in takes for clip in take.asset.clips]
    return [min(every, key=lambda each: _unlike_idle(each[1]))] if every and needs_one else []


def clip_node(document: Document, asset: str, clip: str) -> tuple[str, dict[str, Any]]:
    """The id that a node for this clip would like, and its fields."""
    source = asset_of(document, asset)
    if source and len(source.clips) == 1:
        return asset, {"asset": asset}
    return clip.replace("/", "_").strip() or asset, {"asset": asset, "clip": clip}


def _read(paths: Sequence[Path], report: Report) -> tuple[list[Take], list[str]]:
    files: list[Path] = []
    takes, faults = [], []
    for path in paths:
        try:
            found = motion_files_in(path, progress=reading(report, path)) if path.is_dir() else [path]
        except KinetreeError as error:
            faults.append(str(error))
        else:
            files += found
            faults += [f"{path}: this folder holds no BVH, glTF, GLB, VRM or FBX file"] * (not found)
    files = list(dict.fromkeys(files))
    for done, file in enumerate(files):
        try:
            asset = cached_asset(file, progress=reading(report, file, done, len(files)))
            names = list(asset.clips) if len(asset.clips) <= _FEW_CLIPS else []
            takes.append(Take(file, asset, [name for name in names if asset.clips[name].duration >= _SHORTEST_MOTION]))
        except KinetreeError as error:
            faults.append(str(error))
    return takes, faults


def _misfits(takes: Sequence[Take], character: Asset | None) -> dict[Path, str]:
    causes = {}
    for path, asset, _ in takes:
        try:
            if character and asset.clips and asset.skeleton is not character.skeleton:
                fit_clip(next(iter(asset.clips.values())), rig_of(asset), rig_of(character))
        except KinetreeError as error:
            causes[path] = str(error)
    return causes


def _suits(document: Document, model: Take) -> bool:
    """A mask that names a joint which the model lacks is the designer's to mend, and no reason to turn it away."""

    def broken(graph: Graph) -> set[str | None]:
        errors = (problem for problem in graph.problems if problem.severity == "error")
        return {problem.node for problem in errors if problem.field[:1] != ("mask",)}

    before, after = draft_of(document), draft_of(document)
    link(after, [model], {}, as_character=True)
    return broken(after) - {None} <= broken(before)


def _is_skinned(asset: Asset) -> bool:
    return any(np.ptp(mesh.joints[mesh.weights > 0]) for mesh in asset.meshes)


def _same_body(one: Asset, other: Asset) -> bool:
    """Mixamo can put the character's skin in each of its clips' files."""
    sizes = ([len(mesh.vertices) for mesh in asset.meshes] for asset in (one, other))
    return one.joints == other.joints and next(sizes) == next(sizes)


def _unlike_idle(name: str) -> float:
    return len(name) if "idle" in name.casefold() else np.inf
