"""Checking a scene's document. It always gives a set-up that can play: what is wrong is listed, and left out."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from graph_core.api.graph import Graph, load
from graph_core.assets import cached_asset
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.sources import mannequin_entry
from graph_core.document.conversion import convert
from graph_core.document.document import Document, header_faults, with_value
from graph_core.document.fields import Kind, Record, fields_of
from graph_core.document.problems import FieldError, FieldPath, Problem
from graph_core.errors import KinetreeError
from graph_core.motion.caching import Same
from graph_core.storage import file_version
from graph_core.world.scene.assembly import Assembler, Piece
from graph_core.world.scene.conduct import Conduct, conduct_of, graph_faults
from graph_core.world.scene.entries import (
    SECTIONS,
    SINGLE,
    Bounds,
    CharacterEntry,
    ObjectEntry,
    RegionEntry,
    Shape,
    Terrain,
)
from graph_core.world.scene.files import TOP_KEYS, TYPES
from graph_core.world.scene.fittings import fitting_faults
from graph_core.world.scene.hanging import Hanging, hanging_of
from graph_core.world.sight import forms
from graph_core.world.vague.words import composed

MOST = {"objects": 100_000, "regions": 100_000, "characters": 5_000}
MOST_PIXELS = 100_000_000  # in the images of all the characters together
MOST_HEIGHTS = 1025 * 1025

_MOST_PROBLEMS_SHOWN = 20
_MOST_UNUSED_PARTS = 10_000  # that are checked
_ESSENTIAL = ("shape", "size", "position", "parent")  # without one of these, an entry would stand in the wrong place
_PLAIN_FORMS = {Shape.BOX: forms.box, Shape.CYLINDER: forms.cylinder, Shape.SPHERE: forms.sphere}

Converted = tuple[Any, list[FieldError]]


class Prop(NamedTuple):
    entry: ObjectEntry
    form: forms.Form


class Part(NamedTuple):
    """All that one character is given."""

    entry: CharacterEntry
    graph: Graph
    compilation: Compilation  # of that graph, as it was, at the entry's height
    conduct: Conduct


@dataclass
class Sources:
    """What is kept from one edit to the next."""

    graphs: dict[str, Graph] = field(default_factory=dict)  # by `Document.identify`
    converted: dict[Same[Any], Converted] = field(default_factory=dict)
    stand_in: Graph = field(default_factory=Graph)  # for a graph that can't be read

    def graph(self, document: Document, file: str) -> Graph:
        if (key := document.identify(file)) not in self.graphs:
            self.graphs[key] = load(document.locate(file), strict=False)
        return self.graphs[key]


@dataclass(frozen=True, eq=False)
class Setup:
    document: Document
    name: str  # of its file, for messages
    sources: Sources
    problems: tuple[Problem, ...]
    bounds: Bounds | None
    terrain: Terrain | None
    objects: Mapping[str, Prop]
    regions: Mapping[str, RegionEntry]
    characters: Mapping[str, Part]
    words: frozenset[str]  # every name and tag, as rules spell them
    hanging: Hanging
    part_paths: Mapping[str, FieldPath]  # where the own fields of each part of an object are, or would be
    assembled: Mapping[str, Any]  # the JSON of each object and part, with what its type gives it
    libraries: Mapping[str, object]  # the version of each file that types were taken from

    @property
    def is_current(self) -> bool:
        """Whether no character's graph, and no file of types, has been edited since."""
        if any(file_version(file) != version for file, version in self.libraries.items()):
            return False
        return all(
            part.graph._compilation().at_height(part.entry.height) is part.compilation
            for part in self.characters.values()
        )


def refuse(problems: list[Problem] | tuple[Problem, ...]) -> None:
    """Raise if any is an error."""
    if errors := [str(problem) for problem in problems if problem.severity == "error"]:
        hidden = len(errors) - _MOST_PROBLEMS_SHOWN
        raise KinetreeError("\n".join(errors[:_MOST_PROBLEMS_SHOWN] + [f"and {hidden} more"] * (hidden > 0)))


def set_up(document: Document, name: str, sources: Sources) -> Setup:
    return _Checker(document, name, sources).setup()


class _Checker:
    def __init__(self, document: Document, name: str, sources: Sources) -> None:
        self.document, self.name, self.sources = document, name, sources
        self.problems: list[Problem] = []
        self._converted: dict[Same[Any], Converted] = {}
        self._sections: dict[str, str] = {}  # that each name was first met in
        self._tags: set[str] = set()  # those of faulty entries too, or one mistake would fault every rule about it
        self._assembler = Assembler(document)
        self._part_paths: dict[str, FieldPath] = {}
        self._assembled: dict[str, Any] = {}

    def setup(self) -> Setup:
        self._tell("graph", "", list(header_faults(self.document, TOP_KEYS, (TYPES, *SECTIONS))))
        bounds, terrain = map(self._single, SINGLE)
        objects, regions, characters = [self._section(section) for section in SECTIONS]
        if (pixels := sum(math.prod(entry.vision.resolution) for entry in characters.values())) > MOST_PIXELS:
            cause = f"their images have {pixels:,.0f} pixels in all, over the limit of {MOST_PIXELS:,}"
            self._tell("graph", "", [FieldError("characters", cause)])
            characters = {}
        words = frozenset(map(composed, [*self._sections, *self._tags]))
        props = {name: Prop(entry, form) for name, entry in objects.items() if (form := self._form(name, entry))}
        hanging = self._hang(props)
        self._check_unused_types()
        parts = {name: self._part(name, entry, words, bounds) for name, entry in characters.items()}
        players: dict[Compilation, str] = {}  # the first of each graph
        for name, part in parts.items():
            if part.graph is not self.sources.stand_in:
                players.setdefault(part.compilation.for_scene, name)
        for compilation, name in players.items():
            self._tell("character", name, list(graph_faults(compilation, words)))
        self.problems += [problem for compilation in players for problem in compilation.problems]
        self.sources.converted = self._converted
        contents = bounds, terrain, props, regions, parts, words, hanging
        origins = self._part_paths, self._assembled, self._assembler.libraries
        return Setup(self.document, self.name, self.sources, tuple(self.problems), *contents, *origins)

    def _hang(self, props: dict[str, Prop]) -> Hanging:
        """Leave out those that have nothing to hang on."""
        parents = {name: prop.entry.parent for name, prop in props.items() if prop.entry.parent}
        named = {name: None for name, section in self._sections.items() if section == "objects"} if parents else {}
        hanging = hanging_of(parents, props, named)
        for name, cause in hanging.faults.items():
            del props[name]
            self._tell("object", name, [FieldError("parent", cause)] if cause else [])
        return hanging

    def _check_unused_types(self) -> None:
        """The faults of the others have been told of the objects that have them."""
        unused = [name for name in self.document.section(TYPES) if name not in self._assembler.used]
        pieces = (each for name in unused for _, each in self._assembler.pieces(name, {"type": name}, (TYPES, name)))
        for piece in itertools.islice(pieces, _MOST_UNUSED_PARTS):
            faults = self._convert_piece(ObjectEntry, piece)[1]
            self._tell("graph", "", [FieldError((*piece.path, *fault.field), fault.cause) for fault in faults])

    def _convert_piece(self, record: type[Record], piece: Piece) -> Converted:
        if not piece.faults:
            return self._convert(record, piece.raw)
        entry, faults = (None, []) if piece.raw is None else self._convert(record, piece.raw)
        return entry, [*piece.faults, *faults]

    def _pieces(self, section: str) -> Iterator[tuple[str, Piece]]:
        for name, raw in self.document.section(section).items():
            if section == "objects":
                yield from self._assembler.pieces(name, raw, (section, name))
            else:
                yield name, Piece(raw, (section, name))

    def _tell(self, subject: Any, name: str, faults: list[FieldError]) -> None:
        self.problems += [
            Problem(fault.cause, subject, name, fault.field, "warning" if fault.unfinished else "error", self.name)
            for fault in faults
        ]

    def _convert(self, record: type[Record], raw: Any) -> Converted:
        if not isinstance(raw, dict):
            return convert(record, raw)
        key = Same(raw)
        self._converted[key] = self.sources.converted.get(key) or _sound_part(record, raw)
        return self._converted[key]

    def _single(self, key: str) -> Any:
        if (raw := self.document.at((key,))) is None:
            return None
        entry, faults = self._convert(SINGLE[key], raw)
        self._tell("graph", "", [FieldError((key, *fault.field), fault.cause) for fault in faults])
        return entry

    def _section(self, section: str) -> dict[str, Any]:
        raws, entries = self.document.section(section), {}
        if len(raws) > MOST[section]:
            cause = f"there are {len(raws):,}, over the limit of {MOST[section]:,}"
            self._tell("graph", "", [FieldError(section, cause)])
            return {}
        if len(pieces := list(itertools.islice(self._pieces(section), MOST[section] + 1))) > MOST[section]:
            self._tell(
                "graph", "", [FieldError(section, f"with their parts, they are over the limit of {MOST[section]:,}")]
            )
            return {}
        for name, piece in pieces:
            (entry, faults), raw = self._convert_piece(SECTIONS[section], piece), piece.raw
            if first := self._sections.get(name):
                entry, faults = None, [FieldError((), f"one of the {first} has this name too; rename one")]
            elif not name.strip():
                entry, faults = None, [FieldError((), "it needs a name")]
            elif len(piece.path) > 2:
                self._part_paths[name] = piece.path
            self._sections.setdefault(name, section)
            if section == "objects" and raw is not None:
                self._assembled.setdefault(name, raw)
            if faults:
                self._tell(section[:-1], name, faults)
            if entry is not None:
                entries[name] = entry
                self._tags.update(entry.tags)
            elif isinstance(raw, dict) and isinstance(raw.get("tags"), list):
                self._tags.update(tag for tag in raw["tags"] if isinstance(tag, str))
        return entries

    def _form(self, name: str, entry: ObjectEntry) -> forms.Form | None:
        if entry.shape is not Shape.MESH:
            return _PLAIN_FORMS[entry.shape]()
        try:
            if not entry.file:
                raise KinetreeError("a mesh needs the path of a glTF or FBX file")
            return forms.model_form(cached_asset(self.document.locate(entry.file), None, entry.up and entry.up.value))  # type: ignore[arg-type]
        except KinetreeError as error:
            self._tell("object", name, [FieldError("file", str(error))])
            return None

    def _part(self, name: str, entry: CharacterEntry, words: frozenset[str], bounds: Bounds | None) -> Part:
        try:
            graph = self.sources.graph(self.document, entry.graph)
        except KinetreeError as error:
            graph = self.sources.stand_in
            self._tell("character", name, [FieldError("graph", str(error))])
        if entry.height and graph is not self.sources.stand_in and not mannequin_entry(graph._document):
            cause = "its graph's character is not the mannequin; resize that with its asset's \"scale\""
            self._tell("character", name, [FieldError("height", cause)])
            entry = replace(entry, height=None)
        compilation = graph._compilation().at_height(entry.height)
        variables = None if graph is self.sources.stand_in else compilation.program.variables
        conduct, faults = conduct_of(entry, variables, words, bounds, self.document)
        self._tell("character", name, faults)
        return Part(entry, graph, compilation, conduct)


def _sound_part(record: type[Record], raw: Any) -> Converted:
    """The entry without its faulty fields, if it can do without them, and all of its faults."""
    entry, faults = convert(record, raw)
    if entry is None and not any(fault.field[0] in _ESSENTIAL for fault in faults):
        nested = {each.name for each in fields_of(record) if each.kind in (Kind.RECORD, Kind.LIST)}
        faulty = {fault.field[: 2 if fault.field[0] in nested else 1] for fault in faults}
        # The last first, so that removing one entry of a list doesn't shift the others.
        for path in sorted(faulty, key=lambda path: (len(path), isinstance(path[-1], int) and path[-1]), reverse=True):
            raw = with_value(raw, path, None)
        entry = convert(record, raw)[0]
    if entry is not None and (clashes := list(_clashes(entry))):
        rest = {key: value for key, value in raw.items() if key not in {"near", "far", clashes[0].field[0]}}
        return _sound_part(record, rest)[0] if len(rest) < len(raw) else None, faults + clashes
    return entry, faults


def _clashes(entry: Record) -> Iterator[FieldError]:
    """What is wrong between fields that are each right alone."""
    if isinstance(entry, ObjectEntry | RegionEntry | CharacterEntry) and entry.near >= entry.far:
        yield FieldError("far", f"it must be over near, which is {entry.near:g}")
    if isinstance(entry, ObjectEntry) and entry.file and entry.shape is not Shape.MESH:
        yield FieldError("file", 'only an object with "shape": "mesh" has a file')
    if isinstance(entry, ObjectEntry) and (entry.joint or entry.grasps):
        yield from fitting_faults(entry)
    if isinstance(entry, Bounds) and not (entry.min[0] < entry.max[0] and entry.min[1] < entry.max[1]):
        yield FieldError("max", "it must be over min in both x and z")
    if isinstance(entry, Terrain) and (count := len(entry.heights) * len(entry.heights[0])) > MOST_HEIGHTS:
        yield FieldError("heights", f"there are {count:,}, over the limit of {MOST_HEIGHTS:,}")
