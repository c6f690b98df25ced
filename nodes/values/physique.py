from collections.abc import Mapping
from typing import ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.scalars import Constant, Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import Signal


class Physique(ValueNode, tag="physique", frozen=True, kw_only=True):
    """The character's measures in metres, for a graph that has to suit any. A leg runs from the hips to the toe."""

    outputs: ClassVar[Mapping[str, Signal]] = {"leg_length": Signal.FLOAT}

    def lower(self, program: ProgramBuilder) -> dict[str, Values]:
        return {"leg_length": (Constant(float(program.rig.anatomy.leg_length)),)}
