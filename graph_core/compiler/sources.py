"""The files that a graph draws on: its assets, and the graphs that it includes."""

import msgspec
import numpy as np

from graph_core.assets import cached_asset, mannequin_of
from graph_core.document.conversion import convert
from graph_core.document.document import BUILTIN, EMBEDDED, MANNEQUIN, Document, join_address
from graph_core.document.entries import AssetEntry
from graph_core.document.files import cached_document
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError, unknown
from graph_core.formats.embedded import read_embedded
from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.asset import Asset
from graph_core.motion.caching import Same, kept_while_used
from graph_core.motion.clip import Clip
from graph_core.motion.face.rig import Link, link_faults
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.mirroring import mirror_clip, mirror_staging
from graph_core.motion.retarget.rig import CorrectedAsset, correct_roles, rig_of
from graph_core.motion.shelf import shelved
from graph_core.motion.staging import find_staging


@kept_while_used(recent=8)
def _embedded(raw: Same[object]) -> Asset:
    return read_embedded(raw.thing)


@kept_while_used(recent=32)
@shelved
def _prepare(clip: Clip, cut: Cut, character: Asset, owner: Asset | Clip, mirror: bool) -> PreparedClip:
    source, rig = rig_of(owner), rig_of(character)
    staging = find_staging(clip, source.anatomy if source.corrections else find_anatomy(clip))
    clip = fit_clip(clip, source, rig)
    if mirror:
        clip, staging = mirror_clip(clip, rig), mirror_staging(staging, rig)
    return prepare_clip(clip, cut, rig.skeleton, rig.anatomy if rig.corrections else None, staging)


class Sources:
    """Each file as it was first read, so that compiling the same document again gives the same result."""

    def __init__(self, height: float | None = None) -> None:
        self.height = height  # of every mannequin, where the character is one: its clips then need no retargeting
        self._assets: dict[tuple[object, ...], Asset] = {}
        self._documents: dict[str, Document] = {}
        self._corrected: dict[CorrectedAsset, None] = {}

    def asset(self, file: str, entry: AssetEntry) -> Asset:
        if entry.height is not None and file != MANNEQUIN:
            raise KinetreeError(f'only {MANNEQUIN} takes a "height"; a file is resized by its "scale"')
        key = file, entry.scale, entry.up, entry.height
        if key not in self._assets:
            self._assets[key] = cached_asset(file, entry.scale, entry.up and entry.up.value)  # type: ignore[arg-type]
            if file == MANNEQUIN and (height := self.height or entry.height):
                self._assets[key] = mannequin_of(height)
        return self._assets[key]

    def with_roles(self, asset: Asset, roles: dict[str, str] | None) -> tuple[Asset, dict[str, str]]:
        """`asset` with the corrections that can stand, and {role: cause} for those that can't."""
        corrected, faults = correct_roles(asset, roles)
        if isinstance(corrected, CorrectedAsset):
            self._corrected[corrected] = None
        return corrected, faults

    def prepare(
        self, clip: Clip, cut: Cut, character: Asset, owner: Asset | None = None, mirror: bool = False
    ) -> PreparedClip:
        """`clip` as `character` plays it. `owner` is the asset that it is from, where that is known."""
        return _prepare(clip, cut, character, owner or self._likely_owner(clip), mirror)

    def _likely_owner(self, clip: Clip) -> Asset | Clip:
        """A clip that a program read for itself takes the roles that the graph gives to the same skeleton."""
        for asset in (*self._corrected, *self._assets.values()):
            ours, theirs = asset.skeleton, clip.skeleton
            same = ours.joints == theirs.joints and np.array_equal(ours.parents, theirs.parents)
            if same and all(np.allclose(a[1:], b[1:]) for a, b in zip(ours.rest, theirs.rest, strict=True)):
                return asset
        return clip

    def document(self, file: str) -> Document:
        if file not in self._documents:
            self._documents[file] = cached_document(file)
        return self._documents[file]


def mannequin_entry(document: Document) -> AssetEntry | None:
    """That of a graph's character, if that is the mannequin."""
    name = document.at(("character",))
    raw = document.section("assets").get(name, {"file": name}) if isinstance(name, str) else None
    entry = convert(AssetEntry, raw)[0]
    return entry if entry and entry.file == MANNEQUIN else None


def _sound_links(asset: Asset, entry: AssetEntry, address: str, problems: list[Problem]) -> list[Link]:
    sound = []
    for index, given in enumerate(entry.face):
        faults = dict(link_faults(asset, link := Link(**msgspec.structs.asdict(given))))
        problems += [Problem(cause, "asset", address, ("face", index, field)) for field, cause in faults.items()]
        sound += [] if faults else [link]
    return sound


class Assets:
    """One document's assets by name. One that can't be read is None, and is listed as a problem."""

    def __init__(self, document: Document, scope: str, sources: Sources, problems: list[Problem]) -> None:
        self.document, self._sources = document, sources
        self.by_name: dict[str, Asset | None] = {}
        self.faces: dict[str, list[Link]] = {}  # the corrections that can stand
        for name, raw in document.section("assets").items():
            self.by_name[name] = None
            try:
                if isinstance(raw, dict) and raw.keys() == {EMBEDDED}:
                    self.by_name[name] = _embedded(Same(raw[EMBEDDED]))
                    continue
                entry, faults = convert(AssetEntry, raw)
                problems += [Problem(fault.cause, "asset", join_address(scope, name), fault.field) for fault in faults]
                if entry:
                    asset = sources.asset(document.locate(entry.file), entry)
                    self.by_name[name], causes = sources.with_roles(asset, entry.roles)
                    address = join_address(scope, name)
                    problems += [Problem(cause, "asset", address, ("roles", role)) for role, cause in causes.items()]
                    problems += [Problem(cause, "asset", address, severity="warning") for cause in asset.warnings]
                    self.faces[name] = _sound_links(self.by_name[name] or asset, entry, address, problems)
            except KinetreeError as error:
                problems.append(Problem(str(error), "asset", join_address(scope, name)))

    def find(self, name: str) -> Asset | None:
        if name in self.by_name:
            return self.by_name[name]
        if name.startswith(BUILTIN):
            return self._sources.asset(name, AssetEntry(file=name))
        raise KinetreeError(unknown("asset", name, self.by_name))
