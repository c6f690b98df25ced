"""What a graph asks of the world. Each question has an answer in the row, all zeros until a world writes it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from graph_core.compiler.scalars import Stored, Values
from graph_core.runtime.program import Program
from graph_core.runtime.records import InRow

GAZE = "gaze"  # the look_at effector, or else the way ahead


@dataclass(frozen=True)
class AboutThing:
    """The nearest that has a name or a tag."""

    thing: str
    in_view: bool


@dataclass(frozen=True)
class AboutPlace:
    place: str
    subject: str


@dataclass(frozen=True)
class AboutRules:
    rules: str  # empty for those that the scene gives the character
    effector: str


Question = AboutThing | AboutPlace | AboutRules


class Answer(InRow):
    """World space. With nothing `found`, `amount` is 0 and the rest keeps its last value, for a fade to end on."""

    found: float = 0
    amount: float = 0  # pixels, seconds unseen, a membership or a rule's strength
    x: float = 0
    y: float = 0
    z: float = 0
    focus_y: float = 0  # the height at which it is looked at
    distance: float = 0  # along the ground
    bearing: float = 0  # degrees to the character's left


def answer(question: Question, *fields: str) -> Values:
    """Nodes that ask the same share one answer."""
    return tuple(Stored(question, Answer, name) for name in fields)


def questions_of(program: Program) -> list[tuple[Question, slice]]:
    """Those that the output needs, each with its answer's part of the row."""
    return [(key, part) for key, part in program.states.items() if isinstance(key, Question)]


def askers(outputs: Mapping[str, object]) -> Iterator[tuple[str, Question]]:
    """The address of each node that gives an answer, given every node's first output."""
    for address, output in outputs.items():
        values: Iterable[object] = output[:1] if isinstance(output, tuple) else ()
        yield from ((address, v.key) for v in values if isinstance(v, Stored) and isinstance(v.key, Question))
