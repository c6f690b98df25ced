import enum
from collections.abc import Sequence
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.machines import MachineOp, Rule, State
from graph_core.compiler.ops import Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Range, Record, Value
from graph_core.document.problems import FieldError
from graph_core.errors import unknown
from graph_core.runtime.records import Code, Gate

from .fading import Fade, FadeMode, Mode


class Side(enum.StrEnum):
    A = "a"
    B = "b"


class Exit(Record, frozen=True, kw_only=True):
    side: Annotated[Side, Help("The side that waits to be left")] = Side.B
    marker: Annotated[str | None, Help("Leave at a marker of this name")] = None
    phase: Annotated[float | None, Range(0, 1), Help("Leave at this phase")] = None


class Transition(PoseNode, tag="transition", frozen=True, kw_only=True):
    """Show one of two poses, and go between them through an artist's clips, such as standing up and lying down."""

    family: ClassVar[str] = "States"

    value: Annotated[Value, Help("Under the threshold shows a; otherwise b")] = 0.0
    a: Annotated[Pose, Help("Shown under the threshold")]
    b: Annotated[Pose, Help("Shown at the threshold and over")]
    a_to_b: Annotated[Pose, Help("Played once on the way from a to b; a cross-fade if left out")] = None
    b_to_a: Annotated[Pose, Help("Played once on the way from b to a; a cross-fade if left out")] = None
    fade: Fade = 0.15
    threshold: Annotated[float, Help("The value at which it changes sides")] = 0.5
    hysteresis: Annotated[
        float, Range(0, None), Help("The width of a band around the threshold in which it stays on its side")
    ] = 0.0
    mode: FadeMode = Mode.CROSSFADE
    exits: Annotated[tuple[Exit, ...], Help("Places in a side's cycle that it waits for before leaving")] = ()

    def state_names(self) -> Sequence[str]:
        return tuple(Side)

    def lower(self, program: ProgramBuilder) -> Op:
        value, band = program.number(self.value), self.hysteresis / 2
        if band:
            on_b = program.remember(Code.THRESHOLD, value, self.threshold - band, self.threshold + band)
        else:
            on_b = value.at_least(self.threshold)
        states = [State(Side.A.value, program.pose(self.a)), State(Side.B.value, program.pose(self.b))]
        rules = []
        for source, condition, bridge in [(0, on_b, self.a_to_b), (1, ~on_b, self.b_to_a)]:
            marks = self._marks(states[source])
            rules.append(
                Rule(
                    source,
                    1 - source,
                    condition,
                    self.fade,
                    gate=Gate.MARKS if marks else Gate.OPEN,
                    marks=marks,
                    bridge=program.pose(bridge),
                    inertial=self.mode is Mode.INERTIALIZE,
                )
            )
        return MachineOp(node=program.node, states=states, rules=rules, start=on_b, snaps=True)

    def _marks(self, state: State) -> list[str | float]:
        marks: list[str | float] = []
        for index, place in enumerate(self.exits):
            if place.side != state.name:
                continue
            if (place.marker is None) == (place.phase is None):
                raise FieldError(("exits", index), "give it either a marker or a phase")
            clips = state.pose.op.clips()
            names = {marker.name for clip in clips for marker in clip.markers}
            if clips and place.marker is not None and place.marker not in names:
                raise FieldError(
                    ("exits", index, "marker"), f"{state.name} has {unknown('marker', place.marker, sorted(names))}"
                )
            marks.append(place.phase or 0.0 if place.marker is None else place.marker)
        return marks
