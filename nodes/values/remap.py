import itertools
from typing import Annotated

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.scalars import Computed, Constant, Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import AnyValue, Help, Record
from graph_core.document.problems import FieldError
from graph_core.runtime.records import Code


class Key(Record, frozen=True, kw_only=True):
    at: Annotated[float, Help("An input")]
    to: Annotated[float, Help("What it becomes")]


class Remap(ValueNode, tag="remap", frozen=True, kw_only=True):
    """Pass a value through a curve, which is level past its first and last keys."""

    value: AnyValue = 0.0
    keys: Annotated[tuple[Key, ...], Help("The points that the curve goes through")] = (
        Key(at=0, to=0),
        Key(at=1, to=1),
    )
    smooth: Annotated[bool, Help("Ease in and out of each key, rather than go straight between them")] = False

    def lower(self, program: ProgramBuilder) -> Values:
        keys = tuple(sorted((key.at, key.to) for key in self.keys))
        if not keys:
            raise FieldError("keys", "it needs a key", unfinished=True)
        for (at, _), (next_at, _) in itertools.pairwise(keys):
            if at == next_at:
                raise FieldError("keys", f"two keys are at {at:g}; move one")
        eased = Constant(float(self.smooth))
        return tuple(Computed(Code.CURVE, (value, eased), keys=keys) for value in program.values(self.value))
