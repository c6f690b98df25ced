from collections.abc import Sequence
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import MachineOp, Rule, State
from graph_core.compiler.ops import ONE, ClipOp, Feed, Op
from graph_core.compiler.scalars import Constant
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose
from graph_core.runtime.records import NONE, Gate

from ..blends.layer import JointMask
from .fading import Fade


class Slot(PoseNode, tag="slot", frozen=True, kw_only=True):
    """Play, over a base, any clip that a program hands it with play_clip."""

    family: ClassVar[str] = "States"

    base: Annotated[Pose, Help("What plays otherwise")]
    fade: Fade = 0.15
    mask: JointMask = None

    def state_names(self) -> Sequence[str]:
        return ("base",)

    def lower(self, program: ProgramBuilder) -> Op:
        base = program.pose(self.base)
        program.layer(base, base, ONE, self.mask)  # so that a wrong mask is reported before any clip comes
        states, rules = [State("base", base, resumes=True)], []
        for number, handed in enumerate(program.handed(), 1):
            clip = ClipOp(
                node=program.node,
                key=(program.node, handed.state),
                clip=program.prepare(handed.clip, handed.cut),
                loop=handed.cut.loop,
                speed=Constant(handed.speed),
                syncs=False,
                announces_end=False,
            )
            states.append(
                State(handed.state, Feed(program.layer(base, Feed(clip), ONE, self.mask)), own=clip, once=not clip.loop)
            )
            fade = self.fade if handed.fade is None else handed.fade
            rules += [Rule(NONE, number, duration=fade, reenters=True), Rule(number, 0, duration=fade, finishes=True)]
            if not handed.cut.loop:
                rules.append(Rule(number, 0, ONE, fade, gate=Gate.ENDING, finishes=True))
        return MachineOp(node=program.node, states=states, rules=rules, overlays=True, mask=self.mask)
