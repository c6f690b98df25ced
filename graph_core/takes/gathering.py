"""Reading takes, analysing each clip, and finding the character that will play them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graph_core.assets import cached_asset, motion_files_in
from graph_core.errors import KinetreeError
from graph_core.motion.analysis.verdict import Analysis, Kind, analyse
from graph_core.motion.asset import Asset, UpAxis
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.rig import rig_of

File = str | os.PathLike[str]
Progress = Callable[[float, str], None]  # the share that is done, and what is being done

MOST_CLIPS = 5000
_GIANT = 10.0  # metres of leg, beyond which a model must have been made in centimetres
_CANDIDATES = 4  # skeletons that are tried as the character


@dataclass(frozen=True, eq=False)
class Source:
    """A file that has been read."""

    file: str
    asset: Asset
    scale: float | None  # what the graph must say of it, and likewise
    up: UpAxis | None
    shrunk: bool = False  # its scale was taken to be centimetres, against what it says


@dataclass(frozen=True, eq=False)
class Take:
    source: Source
    clip: Clip
    analysis: Analysis

    @property
    def name(self) -> str:
        return self.clip.name if len(self.source.asset.clips) > 1 else Path(self.source.file).stem


@dataclass
class Gathered:
    sources: list[Source]
    takes: list[Take]
    unread: dict[str, str]  # files and folders, each with its fault


def read_source(file: File, scale: float | None = None, up: UpAxis | None = None) -> Source:
    name = os.fspath(file)
    asset = cached_asset(name, scale, up)
    if scale is None and rig_of(asset).anatomy.leg_length > _GIANT:
        return Source(name, cached_asset(name, asset.scale / 100, up), asset.scale / 100, up, shrunk=True)
    return Source(name, asset, scale, up)


def gather(paths: Sequence[File], scale: float | None, up: UpAxis | None, strict: bool, progress: Progress) -> Gathered:
    """If `strict`, a file that was named and can't be read raises, with all the others like it. The rest are noted."""
    if not paths:
        raise KinetreeError("no takes were given")
    files, empty = _listed(paths)
    gathered = Gathered([], [], dict.fromkeys(empty, "this folder holds no motion files"))
    faults = [f"{folder}: {fault}" for folder, fault in gathered.unread.items() if strict]
    for done, (file, named) in enumerate(files):
        progress(0.4 * done / len(files), f"Reading {Path(file).name}")
        try:
            gathered.sources.append(read_source(file, scale, up))
        except KinetreeError as error:
            if named and strict:
                faults.append(str(error))
            else:
                gathered.unread[file] = str(error).removeprefix(file).lstrip(":, ")
    if faults:
        raise KinetreeError("\n".join(faults))
    clips = [(source, clip) for source in gathered.sources for clip in source.asset.clips.values()]
    if len(clips) > MOST_CLIPS:
        raise KinetreeError(f"the takes hold {len(clips):,} clips, over the limit of {MOST_CLIPS:,}; name fewer")
    for done, (source, clip) in enumerate(clips):
        progress(0.4 + 0.6 * done / len(clips), f"Analysing {clip.name}")
        gathered.takes.append(Take(source, clip, analyse(clip, source.asset)))
    return gathered


def _listed(paths: Sequence[File]) -> tuple[list[tuple[str, bool]], list[str]]:
    """Each file once, with whether it was named itself; and the folders that hold none."""
    files: dict[str, tuple[str, bool]] = {}
    empty = []
    for path in (os.fspath(each) for each in paths):
        is_folder = os.path.isdir(path)
        found = [str(file) for file in motion_files_in(path)] if is_folder else [path]
        if not found:
            empty.append(path)
        for file in found:
            files.setdefault(os.path.normcase(os.path.abspath(file)), (file, not is_folder))
    return list(files.values()), empty


def misfit(take: Take, character: Source) -> str:
    """Why `character` can't play `take`; "" if it can."""
    theirs, ours = rig_of(take.source.asset), rig_of(character.asset)
    try:
        fit_clip(take.clip, theirs, ours)
    except KinetreeError:
        lack = f"it {theirs.lack}" if theirs.lack else f"the character {ours.lack}"
        name = Path(character.file).name
        return f"its skeleton can't be mapped onto that of {name}: their joints have other names, and {lack}"
    return ""


def choose_character(gathered: Gathered) -> Source | None:
    """The skeleton that can play the gaits of most files. Of equals, one with a skin, then the commonest."""
    gaits = sorted(
        (take for take in gathered.takes if take.analysis.cycle),
        key=lambda take: (take.analysis.kind is not Kind.GAIT, _stoops(take)),
    )
    one_each = list({take.source: take for take in reversed(gaits)}.values())[::-1]
    skinned = [source for source in gathered.sources if source.asset.meshes and rig_of(source.asset).anatomy.legs]
    skeletons = [take.source.asset.joints for take in one_each]
    bare = sorted((take.source for take in one_each), key=lambda source: -skeletons.count(source.asset.joints))
    candidates: dict[tuple[str, ...], Source] = {}
    for source in [*skinned[:_CANDIDATES], *bare]:
        candidates.setdefault(tuple(source.asset.joints), source)
    tried = list(candidates.values())[: 2 * _CANDIDATES]
    if len(tried) < 2 or not gaits:
        return tried[0] if gaits else None
    return min(tried, key=lambda source: sum(bool(misfit(take, source)) for take in one_each))


def _stoops(take: Take) -> tuple[bool, float]:
    """An upright walk shows best how a bare skeleton stands."""
    cycle = take.analysis.cycle
    assert cycle
    return cycle.rates.forward <= abs(cycle.rates.sideways), -cycle.height
