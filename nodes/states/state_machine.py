import enum
from collections.abc import Sequence
from typing import Annotated, ClassVar

import msgspec

from graph_core.compiler import machines
from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op, Sync
from graph_core.document.document import ANY_STATE
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Condition, Help, Kind, OptionalAnyValue, Pose, Range, Record, Seconds, Unit
from graph_core.document.problems import FieldError, FieldPath
from graph_core.errors import unknown
from graph_core.runtime.records import NONE, Ease, Gate

from .fading import FadeMode, Mode, check_names


class Curve(enum.StrEnum):
    SMOOTH = "smooth"
    LINEAR = "linear"
    EASE_IN = "ease_in"
    EASE_OUT = "ease_out"


class Action(Record, frozen=True, kw_only=True):
    var: Annotated[str, Kind.VARIABLE, Help("The variable that gets the order")]
    set: Annotated[OptionalAnyValue, Help("A value to jump to")] = None
    go_to: Annotated[OptionalAnyValue, Help("A value to glide to")] = None
    rate: Annotated[
        float | None, Unit("/s"), Range(1e-9, None), Help("Of the glide; the variable's own if left out")
    ] = None


class State(Record, frozen=True, kw_only=True):
    name: str
    pose: Pose
    restart: Annotated[bool, Help("Start afresh on entry, rather than from where it was left")] = True
    on_enter: Annotated[tuple[Action, ...], Help("Orders to variables as it is entered")] = ()
    on_leave: Annotated[tuple[Action, ...], Help("Orders to variables as it is left")] = ()


class Transition(Record, frozen=True, kw_only=True):
    source: Annotated[str, Kind.STATE, Help('The state that it leaves, or "*" for any')] = msgspec.field(name="from")
    to: Annotated[str, Kind.STATE, Help("The state that it enters")]
    when: Annotated[Condition, Help("Taken when this is true; left out, only by play")] = None
    duration: Annotated[Seconds, Help("Of the fade; with a clip, of the fades into it and out of it")] = 0.2
    curve: Annotated[Curve, Help("The shape of a cross-fade")] = Curve.SMOOTH
    mode: FadeMode = Mode.CROSSFADE
    exit_time: Annotated[
        float | None, Range(0, None), Help("Wait until the state has played this many times over: 1 is its end")
    ] = None
    sync: Annotated[Sync, Help("Whether the new state takes up the old one's place in its cycle")] = Sync.NONE
    clip: Annotated[Pose, Help("Played once on the way")] = None
    interruptible: Annotated[bool, Help("Whether another transition may start before this one is over")] = True
    reenter: Annotated[bool, Help("Whether an any-state transition may restart the state that it is in")] = False


class StateMachine(PoseNode, tag="state_machine", frozen=True, kw_only=True):
    """Show one state at a time, and move between them by conditions or by play."""

    family: ClassVar[str] = "States"

    states: Annotated[tuple[State, ...], Help("It starts in the first")] = ()
    transitions: Annotated[tuple[Transition, ...], Help("Of those that could be taken, the first is")] = ()

    def state_names(self) -> Sequence[str]:
        return [state.name for state in self.states]

    def lower(self, program: ProgramBuilder) -> Op:
        check_names("states", self.state_names())
        if len(self.transitions) > machines.MOST_RULES:
            raise FieldError(
                "transitions", f"there are {len(self.transitions)}, over the limit of {machines.MOST_RULES}"
            )
        numbers = {name: number for number, name in enumerate(self.state_names())}
        states = [
            machines.State(
                state.name,
                program.pose(state.pose),
                resumes=not state.restart,
                on_enter=_orders(program, ("states", index, "on_enter"), state.on_enter),
                on_leave=_orders(program, ("states", index, "on_leave"), state.on_leave),
            )
            for index, state in enumerate(self.states)
        ]
        rules = [_rule(program, index, transition, numbers) for index, transition in enumerate(self.transitions)]
        return machines.MachineOp(node=program.node, states=states, rules=rules, public=True)


def _orders(program: ProgramBuilder, path: FieldPath, actions: Sequence[Action]) -> list[machines.Action]:
    orders = []
    for index, action in enumerate(actions):
        glides = action.go_to is not None
        try:
            if glides == (action.set is not None):
                raise FieldError((*path, index), "give it either set or go_to")
            orders.append(
                program.action((*path, index), action.var, action.go_to if glides else action.set, glides, action.rate)
            )
        except FieldError as fault:
            program.report(fault)
    return orders


def _rule(program: ProgramBuilder, index: int, transition: Transition, numbers: dict[str, int]) -> machines.Rule:
    source, target = (numbers | {ANY_STATE: NONE}).get(transition.source), numbers.get(transition.to)
    if source is None or target is None:
        field, name = ("from", transition.source) if source is None else ("to", transition.to)
        program.report(FieldError(("transitions", index, field), unknown("state", name, numbers)))
        return machines.Rule(0, 0)  # never taken; it keeps the numbers of the rest
    return machines.Rule(
        source,
        target,
        program.number(transition.when),
        transition.duration,
        Ease[transition.curve.name],
        Gate.OPEN if transition.exit_time is None else Gate.EXIT_TIME,
        transition.exit_time or 0.0,
        bridge=program.pose(transition.clip),
        sync=transition.sync,
        inertial=transition.mode is Mode.INERTIALIZE,
        interruptible=transition.interruptible,
        reenters=transition.reenter or source == target,
    )
