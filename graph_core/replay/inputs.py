"""All that a character can be told. Those that hold only plain data are written to a file just as they are."""

import functools
import weakref
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import msgspec

from graph_core.api.cast import Cast
from graph_core.compiler.compilation import Compilation, compile_document
from graph_core.compiler.handed import Handed
from graph_core.compiler.percepts import Question, questions_of
from graph_core.compiler.sources import Sources
from graph_core.document.document import Document
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import Ground
from graph_core.runtime import live
from graph_core.runtime.controls import find_variable, numbers, values_for
from graph_core.runtime.simulation import Event, Simulation

Value = float | tuple[float, float, float]


class Input(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    def apply(self, subject: Any) -> Sequence[Event] | None:
        raise NotImplementedError


class Step(Input, tag="step"):
    dt: float

    def apply(self, subject: Any) -> list[Event]:
        return subject.step(self.dt)


class Set(Input, tag="set"):
    name: str
    value: Value | bool

    def apply(self, subject: Any) -> None:
        subject.set(self.name, self.value)


class GoTo(Input, tag="go_to"):
    name: str
    value: Value
    rate: float | None = None

    def apply(self, subject: Any) -> None:
        subject.go_to(self.name, self.value, self.rate)


class Bound(Input, tag="bound"):
    """What a bound variable read from its owner. Unlike `Set`, it leaves a glide going."""

    name: str
    value: Value | bool

    def apply(self, subject: Any) -> None:
        variable = find_variable(subject._simulation.program, self.name)
        values = values_for(variable, self.value, 1)[0]
        subject._simulation.rows[0, variable.state : variable.state + len(values)] = values
        subject._tell("bound", subject._simulation.everyone, {self.name: values[None]})


class Sense(Input, tag="sense"):
    """A world's answers to a graph's perception nodes, by question."""

    answers: dict[str, list[float]]

    def apply(self, subject: Any) -> None:
        for question, part in questions_of(subject._simulation.program):
            if answer := self.answers.get(question_name(question)):
                subject._simulation.rows[0, part] = numbers("an answer", answer, 1, part.stop - part.start)[0]


class Play(Input, tag="play"):
    state: str

    def apply(self, subject: Any) -> None:
        subject.play(self.state)


class PlayClip(Input):
    slot: str
    handed: Handed

    def apply(self, subject: Any) -> None:
        subject._play_clip(self.handed, self.slot, subject._simulation.everyone)


class StopClip(Input, tag="stop_clip"):
    slot: str | None = None

    def apply(self, subject: Any) -> None:
        subject.stop_clip(self.slot)


class Override(Input, tag="override"):
    """By joint or curve: its value, and then its weight."""

    rotations: dict[str, tuple[float, float, float, float, float]] = {}
    translations: dict[str, tuple[float, float, float, float]] = {}
    curves: dict[str, tuple[float, float]] = {}

    def apply(self, subject: Any) -> None:
        tables = self.rotations, self.translations, self.curves
        subject._hand_live(live.rechecked(subject._simulation.program, tables), subject._simulation.everyone)


class Place(Input, tag="place"):
    position: tuple[float, float, float] | None = None
    heading: float | None = None

    def apply(self, subject: Any) -> None:
        subject.place(self.position, self.heading)


class Reset(Input, tag="reset"):
    def apply(self, subject: Any) -> None:
        subject.reset()


class ApplyRootMotion(Input, tag="apply_root_motion"):
    value: bool

    def apply(self, subject: Any) -> None:
        subject.apply_root_motion = self.value


class SetGround(Input):
    ground: Ground | None

    def apply(self, subject: Any) -> None:
        subject.ground = self.ground


@dataclass(eq=False)
class Recipe:
    """What a compilation is made from. A minute of edits can be kept as these, where their programs would not fit."""

    document: Document
    name: str
    sources: Sources
    handed: Mapping[str, Sequence[Handed]]
    in_scene: bool
    _made: "weakref.ref[Compilation] | None" = None

    @classmethod
    def of(cls, made: Compilation) -> "Recipe":
        return cls(made.document, made.name, made.sources, made.handed, bool(made.in_scene), weakref.ref(made))

    def compiled(self) -> Compilation:
        made = self._made() if self._made else None
        if made is None:
            made = compile_document(self.document, self.name, self.sources, self.handed, None, self.in_scene)
            self._made = weakref.ref(made)
        return made


class Use(Input):
    recipe: Recipe

    def apply(self, subject: Any) -> None:
        subject._adopt(self.recipe.compiled())


class Restore(Input):
    """All the state of one character, with the graph, seed and ground that it had then."""

    compilation: Compilation
    row: Floats
    pose: Floats
    seed: int
    ground: Ground | None

    @classmethod
    def of(cls, cast: Cast, row: int = 0) -> "Restore":
        now = cast._simulation
        seed, ground = cast._seed + row, now.surroundings.ground
        return cls(cast._compilation, now.rows[row].copy(), now.poses[row].copy(), seed, ground)

    def apply(self, subject: Any) -> None:
        now, program = subject._simulation, self.compilation.program
        if now.program is program and now.surroundings.ground is self.ground:
            now.rows[0], now.poses[0], now.readings = self.row, self.pose, {}
        else:
            surroundings = replace(now.surroundings, ground=self.ground, faults={})
            subject._simulation = Simulation(program, self.row[None].copy(), self.pose[None].copy(), 1, surroundings)
        subject._compilation, subject._seed = self.compilation, self.seed
        subject._tell("restore", subject._simulation.everyone)


class Check(Input, tag="check"):
    """What the pose was here when it was recorded."""

    digest: str

    def apply(self, subject: Any) -> list[Event]:
        return [] if digest_of(subject) == self.digest else [Event(DIFFERS, "from the recorded motion", None, 0, 0.0)]


DIFFERS, SKIPPED = "differs", "skipped"  # the kinds of event by which a replay tells of trouble


def give(subject: Any, given: Input) -> Sequence[Event]:
    """Another graph may lack a variable, a state or a slot, and the rest still plays."""
    try:
        return given.apply(subject) or ()
    except KinetreeError as error:
        if type(given) is Step:
            raise
        return [Event(SKIPPED, str(error), None, 0, 0.0)]


@functools.lru_cache(maxsize=1024)
def question_name(question: Question) -> str:
    return "|".join([type(question).__name__.removeprefix("About").lower(), *map(str, astuple(question))])


def digest_of(character: Any) -> str:
    return f"{zlib.crc32(character.rotations.tobytes(), zlib.crc32(character.positions.tobytes())):08x}"
