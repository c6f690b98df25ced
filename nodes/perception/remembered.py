from collections.abc import Mapping
from typing import ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.percepts import AboutThing, answer
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import Signal

from .asking import FAMILY, WHEREABOUTS, Thing, filled, whereabouts


class Remembered(ValueNode, tag="remembered", frozen=True, kw_only=True):
    """Where the character believes something to be, whether it knows of it at all, and the seconds since it saw it."""

    family: ClassVar[str] = FAMILY
    outputs: ClassVar[Mapping[str, Signal]] = {**WHEREABOUTS, "known": Signal.BOOL, "age": Signal.FLOAT}

    object: Thing = "nearest"

    def lower(self, program: ProgramBuilder) -> dict[str, Values]:
        question = AboutThing(filled("object", self.object, "a name or a tag"), in_view=False)
        return {**whereabouts(question), "known": answer(question, "found"), "age": answer(question, "amount")}
