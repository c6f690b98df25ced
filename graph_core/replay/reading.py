"""Opening a replay file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from graph_core.api import slots
from graph_core.api.cast import LONGEST_STEP, whole_number
from graph_core.api.graph import Graph
from graph_core.api.preview import Preview
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.handed import Handed
from graph_core.compiler.sources import Sources
from graph_core.document.document import BUILTIN, Document
from graph_core.document.files import document_of, read_json
from graph_core.document.history import History
from graph_core.errors import KinetreeError
from graph_core.formats.typed import typed
from graph_core.replay import entries, inputs, origins
from graph_core.replay.clips import read_clip
from graph_core.replay.grounds import read_ground
from graph_core.replay.inputs import Input, Recipe, Restore
from graph_core.replay.rows import layout_of, read_exact
from graph_core.replay.timeline import Timeline
from graph_core.storage import MEGABYTE

_Listed = TypeVar("_Listed")


@dataclass(frozen=True, eq=False)
class Replay:
    name: str  # of its file
    start: Restore
    inputs: Sequence[Input]
    last: Recipe  # what it was playing at its end
    document: Document  # the last graph that it played, as that was
    graph_file: str | None  # where that graph is
    changes: list[str]  # how the files differ from what was recorded

    def graph(self) -> Graph:
        """As it was recorded."""
        graph = Graph()
        graph._history = History(self.document)
        return graph

    def timeline(self, at_least: float = 60.0) -> Timeline:
        """A new one, none of which has been played."""
        seconds = sum(given.dt for given in self.inputs if type(given) is inputs.Step)
        timeline = Timeline(self.start, Restore.of, max(seconds, at_least))
        timeline.extend(self.inputs)
        return timeline


def is_replay(file: str) -> bool:
    """What can't be read is no replay."""
    try:
        return not file.startswith(BUILTIN) and file.lower().endswith(".json") and _is_replay(read_json(Path(file)))
    except KinetreeError:
        return False


def _is_replay(data: dict[str, Any]) -> bool:
    return data.get("format") == entries.FORMAT


def read_replay(file: str) -> Replay:
    document = document_of(read_json(Path(file)), Path(file), entries.FORMAT)
    with _at(file):
        if type(version := document.data.get("version")) is int and version > entries.VERSION:
            raise KinetreeError(f"it is of version {version}, newer than this Kinetree's {entries.VERSION}; upgrade")
        whole = typed(document.data, entries.ReplayEntry)
        if sum(array.size for array in whole.arrays()) > entries.MOST_ARRAYS:
            raise KinetreeError(f"its arrays unpack to over the limit of {entries.MOST_ARRAYS // MEGABYTE} MB")
        reader, last = _Reader(whole, document.folder), whole.graphs[-1]
        with _at("start"):
            start = reader.state(whole.start)
        listed = reader.inputs()
    # Earlier versions of the last graph differ from its file, and that is no news.
    latest = {entry.file: entry for entry in whole.graphs}.values()
    changes = dict.fromkeys(change for entry in latest for change in origins.changes(entry, document.folder))
    recorded, named = origins.recorded_document(last, document.folder), origins.named_file(last, document.folder)
    played = next((given for given in reversed(listed) if isinstance(given, Restore | inputs.Use)), start)
    recipe = played.recipe if isinstance(played, inputs.Use) else Recipe.of(played.compilation)
    return Replay(file, start, listed, recipe, recorded, named, [*changes, *reader.doubts])


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except KinetreeError as error:
        raise KinetreeError(f"{place}: {error}") from None


def _numbered(what: str, listed: Sequence[_Listed], number: int) -> _Listed:
    if number >= len(listed):
        raise KinetreeError(f"there is no {what} {number}; the file lists {len(listed)}, counted from 0")
    return listed[number]


class _Reader:
    def __init__(self, whole: entries.ReplayEntry, folder: Path) -> None:
        self._whole, self._folder, self._sources = whole, folder, Sources()
        self._documents = [origins.recorded_document(entry, folder) for entry in whole.graphs]
        self._recipes: dict[str, Recipe] = {}
        self._clips, self._grounds = [], []
        for number, clip in enumerate(whole.clips):
            with _at(f"clips[{number}]"):
                self._clips.append(read_clip(clip))
        for number, ground in enumerate(whole.grounds):
            with _at(f"grounds[{number}]"):
                self._grounds.append(read_ground(ground))
        self.doubts: dict[str, None] = {}

    def inputs(self) -> list[Input]:
        steps = [given for given in self._whole.inputs if type(given) is entries.Steps]
        if sum(step.count for step in steps) + len(self._whole.inputs) - len(steps) > entries.MOST_INPUTS:
            raise KinetreeError(f"it has over the limit of {entries.MOST_INPUTS:,} inputs")
        if not sum(step.dt * step.count for step in steps) <= 2 * LONGEST_STEP or any(
            step.dt > LONGEST_STEP for step in steps
        ):
            raise KinetreeError("it lasts over the limit of two days, or has a step of over one")
        listed: list[Input] = []
        for number, given in enumerate(self._whole.inputs):
            if type(given) is entries.Steps:
                listed += [inputs.Step(given.dt)] * given.count
            elif isinstance(given, entries.PlainInput):
                listed.append(given)
            else:
                with _at(f"inputs[{number}]"):
                    listed.append(self._input(given))
        return listed

    def _input(self, given: Any) -> Input:
        match given:
            case entries.PlayClipEntry():
                return inputs.PlayClip(given.slot, self._handed(given.handed)._replace(state=""))
            case entries.GroundChange():
                return inputs.SetGround(self._ground(given.ground))
            case entries.UseEntry():
                return inputs.Use(self._recipe(given.playing))
        return self.state(given.state)

    def state(self, entry: entries.StateEntry) -> Restore:
        compilation, ground = self._recipe(entry).compiled(), self._ground(entry.ground)
        seed = whole_number("seed", entry.seed, -(2**62), 2**62 + 2**32)
        if entry.exact and entry.exact.layout == layout_of(compilation.program):
            return Restore(compilation, *read_exact(entry.exact, compilation.program), seed, ground)
        if entry.exact:
            self.doubts["its exact state no longer fits, so it starts from its place, variables and states alone"] = (
                None
            )
        return self._rebuilt(entry, compilation, seed)

    def _rebuilt(self, entry: entries.StateEntry, compilation: Compilation, seed: int) -> Restore:
        character = Preview(Graph())
        character._adopt(compilation)
        character._seed, character.apply_root_motion = seed, entry.apply_root_motion
        character.reset()
        character.ground = self._ground(entry.ground)
        character.place(entry.position, entry.heading)
        for given in (
            *(inputs.Set(name, value) for name, value in entry.variables.items()),
            *(inputs.GoTo(name, *glide) for name, glide in entry.glides.items()),
        ):
            inputs.give(character, given)
        for machine, state in entry.states.items():
            with suppress(KinetreeError):
                if character.state(machine).name != state:
                    character.play(f"{machine}/{state}")
        character.step(0)
        return Restore.of(character)

    def _recipe(self, playing: entries.Playing) -> Recipe:
        key = repr((playing.graph, playing.slots, playing.in_scene))
        if key not in self._recipes:
            document = _numbered("graph", self._documents, playing.graph)
            handed = {slot: [self._handed(each) for each in listed] for slot, listed in playing.slots.items()}
            name = origins.named_file(self._whole.graphs[playing.graph], self._folder) or ""
            self._recipes[key] = Recipe(document, name, self._sources, handed, playing.in_scene)
        return self._recipes[key]

    def _handed(self, entry: entries.HandedEntry) -> Handed:
        clip = _numbered("clip", self._clips, entry.clip)
        wanted = slots.request(clip, entry.start, entry.end, entry.loop, entry.speed, entry.fade)
        return wanted._replace(state=entry.state)

    def _ground(self, number: int | None) -> Any:
        return None if number is None else _numbered("ground", self._grounds, number)
