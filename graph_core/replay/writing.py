"""A character's timeline, as a replay file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from graph_core.api.graph import Graph
from graph_core.api.preview import Preview
from graph_core.compiler.handed import Handed
from graph_core.document.document import Document
from graph_core.document.files import read_json, write_json
from graph_core.errors import KinetreeError
from graph_core.motion.clip import Clip
from graph_core.motion.ground import Ground, HeightField
from graph_core.replay import entries, inputs
from graph_core.replay.clips import clip_entry
from graph_core.replay.grounds import Sounded, ground_entry
from graph_core.replay.inputs import Input, Recipe, Restore
from graph_core.replay.origins import graph_entry
from graph_core.replay.rows import exact_entry
from graph_core.replay.timeline import Timeline
from graph_core.runtime import records
from graph_core.runtime.program import column

_FIRST_KEYS = ("format", "version", "graphs", "start", "inputs")


def write_replay(timeline: Timeline, end: Restore, path: Path, graph_file: str | None = None) -> None:
    """`end` is the state after the last input. `graph_file` is where the graph is, if not where it was read from."""
    if path.suffix.lower() != ".json":
        raise KinetreeError(f"{path}: the name of a replay file ends in .json")
    _refuse_overwriting(path)
    writer = _Writer(path.resolve().parent, graph_file)
    start = timeline.keyframes[0].state
    assert isinstance(start, Restore)
    state, listed = writer.state(start), list(_runs(writer.inputs(timeline, end)))
    if len(timeline.inputs) > entries.MOST_INPUTS or len(writer.graphs) > entries.MOST_GRAPHS:
        limits = f"{entries.MOST_INPUTS:,} inputs and {entries.MOST_GRAPHS:,} graphs"
        raise KinetreeError(f"{path}: a replay holds at most {limits}; keep fewer seconds")
    grounds = writer.grounds(timeline)
    clips = [clip_entry(clip) for clip in writer.clips]
    whole = entries.ReplayEntry(entries.FORMAT, entries.VERSION, writer.graphs, state, listed, clips, grounds)
    write_json(msgspec.json.decode(msgspec.json.encode(whole)), _FIRST_KEYS, path)


def _refuse_overwriting(path: Path) -> None:
    try:
        found = read_json(path).get("format")
    except KinetreeError:
        return
    if found in ("kinetree.graph", "kinetree.scene"):
        raise KinetreeError(f"{path}: this is a {found.partition('.')[2]}, which would be lost; choose another name")


def _runs(listed: Iterator[Any]) -> Iterator[Any]:
    """Equal steps in a row, as one."""
    dt, count = 0.0, 0
    for given in listed:
        if count and not (type(given) is inputs.Step and given.dt == dt):
            yield entries.Steps(dt, count) if count > 1 else inputs.Step(dt)
            count = 0
        if type(given) is inputs.Step:
            dt, count = given.dt, count + 1
        else:
            yield given
    if count:
        yield entries.Steps(dt, count)


class _Writer:
    def __init__(self, folder: Path, graph_file: str | None) -> None:
        self._folder, self._graph_file = folder, graph_file
        self.graphs: list[entries.GraphEntry] = []
        self.clips: dict[Clip, int] = {}
        self._documents: dict[int, tuple[Document, int]] = {}  # by identity
        self._grounds: dict[int, tuple[Ground, int]] = {}
        self._stand_in = Preview(Graph())

    def inputs(self, timeline: Timeline, end: Restore) -> Iterator[Any]:
        keyframes = dict(timeline.keyframes[1:]) | {len(timeline.inputs): end}
        for count, given in enumerate(timeline.inputs, 1):
            yield self._entry(given)
            # A keyframe that is not after a step may be in the middle of a verb.
            if count in keyframes and (type(given) is inputs.Step or count == len(timeline.inputs)):
                keyframes[count].apply(self._stand_in)
                yield inputs.Check(inputs.digest_of(self._stand_in))

    def _entry(self, given: Input) -> Any:
        match given:
            case inputs.PlayClip():
                return entries.PlayClipEntry(given.slot, self._handed(given.handed))
            case inputs.SetGround():
                return entries.GroundChange(self._ground(given.ground))
            case inputs.Use():
                return entries.UseEntry(entries.Playing(*self._playing(given.recipe)))
            case Restore():
                return entries.RestoreEntry(self.state(given))
        return given

    def state(self, state: Restore) -> entries.StateEntry:
        character, program = self._stand_in, state.compilation.program
        state.apply(character)
        variables, glides = {}, {}
        for name, variable in program.variables.items():
            held = column(state.row[None], variable.state, records.VariableState)[0]
            value, goal = (held[[f"{kind}{axis}" for axis in "xyz"]].item() for kind in ("", "goal_"))
            variables[name] = value if len(variable.low) > 1 else value[0]
            if held["rate"] > 0 and variable.kind in (records.VariableKind.FLOAT, records.VariableKind.VECTOR):
                glides[name] = goal if len(variable.low) > 1 else goal[0], float(held["rate"])
        return entries.StateEntry(
            *self._playing(Recipe.of(state.compilation)),
            state.seed,
            self._ground(state.ground),
            tuple(character.position.tolist()),
            character.heading,
            character.apply_root_motion,
            variables,
            glides,
            {node: character.state(node).name for node, machine in program.machines.items() if machine.public},
            exact_entry(program, state.row, state.pose),
        )

    def grounds(self, timeline: Timeline) -> list[entries.GroundEntry]:
        """Playing it all again shows which heights a function is asked for."""
        found = {key: each if type(each) is HeightField else Sounded(each) for key, (each, _) in self._grounds.items()}
        if any(isinstance(ground, Sounded) for ground in found.values()):
            for given in (timeline.keyframes[0].state, *timeline.inputs):
                if isinstance(given, Restore | inputs.SetGround):
                    given = msgspec.structs.replace(given, ground=found.get(id(given.ground)))
                inputs.give(self._stand_in, given)
        return [ground_entry(ground) for ground in found.values()]

    def _playing(self, recipe: Recipe) -> tuple[int, dict[str, list[entries.HandedEntry]], bool]:
        document = recipe.document
        if id(document) not in self._documents:
            file = recipe.name if recipe.name.startswith("builtin:") else document.file or recipe.name
            entry = graph_entry(document, file if self._graph_file is None else self._graph_file, self._folder)
            if self.graphs[-1:] != [entry]:
                self.graphs.append(entry)
            self._documents[id(document)] = document, len(self.graphs) - 1
        slots = {slot: [self._handed(each) for each in handed] for slot, handed in recipe.handed.items()}
        return self._documents[id(document)][1], slots, recipe.in_scene

    def _handed(self, handed: Handed) -> entries.HandedEntry:
        clip, cut = self.clips.setdefault(handed.clip, len(self.clips)), handed.cut
        return entries.HandedEntry(clip, cut.start, cut.end, cut.loop, handed.speed, handed.fade, handed.state)

    def _ground(self, ground: Ground | None) -> int | None:
        return None if ground is None else self._grounds.setdefault(id(ground), (ground, len(self._grounds)))[1]
