from collections.abc import Mapping
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.percepts import AboutPlace, answer
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import Help, Signal
from graph_core.document.problems import FieldError

from .asking import FAMILY, filled


class Membership(ValueNode, tag="membership", frozen=True, kw_only=True):
    """How far the character, or something that it remembers, is in a vague place: from 0 to 1."""

    family: ClassVar[str] = FAMILY
    outputs: ClassVar[Mapping[str, Signal]] = {"value": Signal.FLOAT}

    place: Annotated[str, Help("In the rule language, such as: near guard and not behind guard")] = "near nearest"
    subject: Annotated[str, Help("Who is tested: *me, a name, a tag for the nearest that has it, or nearest")] = "*me"

    def lower(self, program: ProgramBuilder) -> Values:
        from graph_core.world import vague  # graphs that name no place need not load the language

        try:
            vague.parse_place(filled("place", self.place, "a place, such as: near guard"))
        except vague.RuleError as error:
            raise FieldError("place", str(error)) from None
        return answer(AboutPlace(self.place, filled("subject", self.subject, "*me, a name or a tag")), "amount")
