import enum
from collections.abc import Mapping
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.percepts import GAZE, AboutRules, answer
from graph_core.compiler.scalars import Values
from graph_core.document.entries import ValueNode
from graph_core.document.fields import Help, Signal
from graph_core.document.problems import FieldError
from graph_core.runtime.records import Code

from .asking import FAMILY

_CHANGE_OF_SIDE = 15.0  # degrees past straight ahead


class Effector(enum.StrEnum):
    LOOK_AT = "look_at"
    POINT_AT = "point_at"
    FACE = "face"
    MOVE_TO = "move_to"
    GAZE = "gaze"


class Rules(ValueNode, tag="rules", frozen=True, kw_only=True):
    """The target that fuzzy rules give an effector, and how strongly. on_left changes 15° past straight ahead."""

    family: ClassVar[str] = FAMILY
    outputs: ClassVar[Mapping[str, Signal]] = {
        "target": Signal.VECTOR,
        "firing": Signal.BOOL,
        "strength": Signal.FLOAT,
        "distance": Signal.FLOAT,
        "bearing": Signal.FLOAT,
        "on_left": Signal.BOOL,
    }

    effector: Annotated[Effector, Help("gaze is look_at, or else the ground ahead while walking")] = Effector.LOOK_AT
    rules: Annotated[str, Help("Rules of its own, which move nobody; left out, the character's in the scene")] = ""

    def lower(self, program: ProgramBuilder) -> dict[str, Values]:
        if self.rules.strip():
            self._check(program)
        question = AboutRules(self.rules if self.rules.strip() else "", self.effector.value)
        found, strength, distance, bearing = answer(question, "found", "amount", "distance", "bearing")
        # The threshold would start on at a bearing of exactly 0, which is that of no target.
        on_left = program.remember(Code.THRESHOLD, bearing - 1e-9, -_CHANGE_OF_SIDE, _CHANGE_OF_SIDE)
        return {
            "target": answer(question, "x", "focus_y", "z"),
            "firing": (found,),
            "strength": (strength,),
            "distance": (distance,),
            "bearing": (bearing,),
            "on_left": (on_left,),
        }

    def _check(self, program: ProgramBuilder) -> None:
        from graph_core.world import vague  # graphs with no rules of their own need not load the language

        parsed, effector = vague.parse_sound_rules(self.rules), self.effector.replace(GAZE, Effector.LOOK_AT)
        for error in parsed.errors:
            program.report(FieldError("rules", str(error)))
        if not parsed.errors and all(rule.effector != effector for rule in parsed.rules):
            program.warn(("effector",), f"none of its rules says {effector}")
