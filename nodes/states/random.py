from collections.abc import Sequence
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import MachineOp, Rule, State
from graph_core.compiler.ops import ONE, Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Condition, Help, Range
from graph_core.document.problems import FieldError
from graph_core.runtime.records import NONE, Gate

from .fading import Fade, check_names
from .select import Option, option_names


class Chance(Option, frozen=True, kw_only=True):
    chance: Annotated[float, Range(0, None), Help("How likely it is, against the others")] = 1.0


class Random(PoseNode, tag="random", frozen=True, kw_only=True):
    """Show one of several poses, drawn by the character's seed each time this node starts."""

    family: ClassVar[str] = "States"

    options: Annotated[tuple[Chance, ...], Help("The poses to draw from")] = ()
    trigger: Annotated[Condition, Help("Draws again: a trigger, or anything that turns true")] = None
    fade: Fade = 0.15
    continuous: Annotated[
        bool, Help("Draw again each time one has played through. Turn it off for a one-shot's action")
    ] = True
    repeats: Annotated[bool, Help("Allow the same option twice running")] = False

    def state_names(self) -> Sequence[str]:
        return option_names(self.options)

    def lower(self, program: ProgramBuilder) -> Op:
        names = self.state_names()
        check_names("options", names)
        if not any(option.chance for option in self.options):
            raise FieldError("options", "every chance is 0")
        rules = [Rule(NONE, NONE, program.pulse(self.trigger), self.fade)]
        if self.continuous:
            rules.append(Rule(NONE, NONE, ONE, self.fade, gate=Gate.ENDING))
        return MachineOp(
            node=program.node,
            states=[
                State(name, program.pose(option.pose), chance=option.chance)
                for name, option in zip(names, self.options, strict=True)
            ],
            rules=rules + [Rule(NONE, number, duration=self.fade) for number in range(len(names))],
            draws_start=True,
            repeats=self.repeats,
            public=True,
        )
