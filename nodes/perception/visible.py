from collections.abc import Mapping
from typing import ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.percepts import AboutThing, answer
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import Signal

from .asking import FAMILY, WHEREABOUTS, Thing, filled, whereabouts


class Visible(ValueNode, tag="visible", frozen=True, kw_only=True):
    """Whether the character sees something now, and where. Its focus is its middle, or a character's face."""

    family: ClassVar[str] = FAMILY
    outputs: ClassVar[Mapping[str, Signal]] = {"visible": Signal.BOOL, "pixels": Signal.FLOAT, **WHEREABOUTS}

    object: Thing = "nearest"

    def lower(self, program: ProgramBuilder) -> dict[str, Values]:
        question = AboutThing(filled("object", self.object, "a name or a tag"), in_view=True)
        return {"visible": answer(question, "found"), "pixels": answer(question, "amount"), **whereabouts(question)}
