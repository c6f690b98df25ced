import enum
from collections.abc import Sequence
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import MachineOp, Rule, State
from graph_core.compiler.ops import ONE, Feed, Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Condition, Help, Pose
from graph_core.runtime.records import Gate

from ..blends.layer import JointMask
from .fading import Fade

_IDLE, _PLAYING = range(2)


class Retrigger(enum.StrEnum):
    RESTART = "restart"
    QUEUE = "queue"
    NOTHING = "nothing"


class OneShot(PoseNode, tag="one_shot", frozen=True, kw_only=True):
    """Play an action once over a base, each time it is triggered."""

    family: ClassVar[str] = "States"

    base: Annotated[Pose, Help("What plays otherwise")]
    action: Annotated[Pose, Help("Played once, from its start")]
    trigger: Annotated[Condition, Help("Starts the action: a trigger, or anything that turns true")] = None
    abort: Annotated[Condition, Help("Fades the action out at once, and forgets those that are queued")] = None
    fade: Fade = 0.15
    mask: JointMask = None
    retrigger: Annotated[Retrigger, Help("What a trigger does while the action plays")] = Retrigger.RESTART

    def state_names(self) -> Sequence[str]:
        return "base", "action"

    def lower(self, program: ProgramBuilder) -> Op:
        base, action, trigger = program.pose(self.base), program.pose(self.action), program.pulse(self.trigger)
        abort, patient = program.number(self.abort), self.retrigger is Retrigger.NOTHING
        rules = [
            Rule(_IDLE, _PLAYING, trigger, self.fade),
            Rule(_PLAYING, _IDLE, abort, self.fade, finishes=True),
            Rule(_PLAYING, _IDLE, ONE, self.fade, gate=Gate.ENDING, interruptible=not patient, finishes=True),
        ]
        if self.retrigger is Retrigger.RESTART:
            rules.insert(2, Rule(_PLAYING, _PLAYING, trigger, self.fade, reenters=True))
        elif self.retrigger is Retrigger.QUEUE:
            rules.insert(
                2,
                Rule(
                    _PLAYING, _PLAYING, trigger, self.fade, gate=Gate.ENDED, reenters=True, queues=True, finishes=True
                ),
            )
        layered = program.layer(base, action, ONE, self.mask)
        layered.edges[1].once = True
        states = [
            State("base", base, resumes=True),
            State("action", Feed(layered), own=action.op, once=True),
        ]
        return MachineOp(node=program.node, states=states, rules=rules, overlays=True, mask=self.mask)
