"""What the perception nodes share."""

from typing import Annotated

from graph_core.compiler.percepts import Question, answer
from graph_core.compiler.scalars import Values
from graph_core.document.fields import Help, Signal
from graph_core.document.problems import FieldError

FAMILY = "Perception"
WHEREABOUTS = {"position": Signal.VECTOR, "focus": Signal.VECTOR, "distance": Signal.FLOAT, "bearing": Signal.FLOAT}

Thing = Annotated[str, Help("A name, a tag for the nearest that has it, or nearest for any obstacle or character")]


def whereabouts(question: Question) -> dict[str, Values]:
    return {
        "position": answer(question, "x", "y", "z"),
        "focus": answer(question, "x", "focus_y", "z"),
        "distance": answer(question, "distance"),
        "bearing": answer(question, "bearing"),
    }


def filled(field: str, text: str, wanted: str) -> str:
    if not text.strip():
        raise FieldError(field, f"it needs {wanted}", unfinished=True)
    return text
