from collections.abc import Sequence
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import MachineOp, Rule, State
from graph_core.compiler.ops import Op, Sync
from graph_core.compiler.scalars import compute
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Record, Value
from graph_core.runtime.records import NONE, Code

from .fading import Fade, FadeMode, Mode, check_names


class Option(Record, frozen=True, kw_only=True):
    name: Annotated[str | None, Help("What play calls it; its index if left out")] = None
    pose: Pose


def option_names(options: Sequence[Option]) -> list[str]:
    return [str(index) if option.name is None else option.name for index, option in enumerate(options)]


class Select(PoseNode, tag="select", frozen=True, kw_only=True):
    """Show one of several poses, chosen by index, or by name with play. The later of the two choices holds."""

    family: ClassVar[str] = "States"

    index: Annotated[Value, Help("Counts from 0, and is rounded to the nearest option")] = 0.0
    options: Annotated[tuple[Option, ...], Help("The poses to choose from")] = ()
    fade: Fade = 0.15
    mode: FadeMode = Mode.CROSSFADE
    sync: Annotated[Sync, Help("Whether a new option takes up the old one's place in its cycle")] = Sync.NONE
    restart: Annotated[bool, Help("Start an option afresh, rather than from where it was left")] = True

    def state_names(self) -> Sequence[str]:
        return option_names(self.options)

    def lower(self, program: ProgramBuilder) -> Op:
        names = self.state_names()
        check_names("options", names)
        index = compute(Code.FLOOR, program.number(self.index) + 0.5).clamp(0, len(names) - 1)
        changed, inertial = program.remember(Code.CHANGED, index, 0), self.mode is Mode.INERTIALIZE
        return MachineOp(
            node=program.node,
            states=[
                State(name, program.pose(option.pose), resumes=not self.restart)
                for name, option in zip(names, self.options, strict=True)
            ],
            rules=[
                Rule(NONE, number, changed * index.equals(number), self.fade, sync=self.sync, inertial=inertial)
                for number in range(len(names))
            ],
            start=index,
            snaps=True,
            public=True,
        )
