"""The op of every node whose work is done outside the core: IK, procedural and physics nodes, and users' own."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from graph_core.compiler.assembler import Assembler
from graph_core.compiler.ops import ONE, ZERO, Op
from graph_core.compiler.scalars import Scalar, Stored, Values
from graph_core.document.problems import Problem
from graph_core.errors import unknown
from graph_core.motion.arrays import Floats
from graph_core.motion.prepared import PreparedClip
from graph_core.runtime import records
from graph_core.runtime.program import InPython, StageHook, StageInfo
from graph_core.runtime.records import BLOCK, OpKind


@dataclass(eq=False, kw_only=True)
class StageOp(Op):
    """Its one edge gives the pose and the root motion that its hooks change in place. At weight 0 none is called."""

    kind = OpKind.STAGE

    pose: StageHook | None = None
    move: StageHook | None = None  # not called in a step of no time
    ask: Callable[[Any], None] | None = None  # a kernel that sets x and z of `probes` probes, for `pose` to read
    probes: int = 0
    weight: Scalar = ONE
    mask: Mapping[str, float] | None = None
    hips: int = 0  # the joint whose weight in the mask is also root motion's
    blended: bool = True  # false if the hooks apply the weight themselves
    inputs: Sequence[Values] = ()
    settings: records.InProgram | None = None
    table: Sequence[records.InProgram] = ()
    numbers: Floats | None = None  # float64, in the program straight after the table
    state: records.InRow | None = None
    shared: Stored | None = None  # in place of `state`: a record that its weight or another stage reads too
    states: Sequence[records.InRow] = ()
    room: int = 0  # words of the work buffer for its kernels, after the addresses of its hooks
    key: Hashable = None  # an edit that changes it starts the state afresh
    curves: Sequence[str] = ()  # that it reads or writes
    events: Sequence[str] = ()  # the names that it listens for
    analyse: Callable[[PreparedClip], PreparedClip] | None = None  # adds curves to each clip under it; cache it
    details: Any = None

    @property
    def remembers(self) -> bool:
        """Whether it has to see every tick."""
        return bool(self.state or self.shared or self.states) or isinstance(self.pose, InPython)

    def operands(self) -> Values:
        return self.weight, *(value for values in self.inputs for value in values)

    def unheard(self, out: Assembler) -> list[Problem]:
        """A warning for each event that it listens for in vain, as for a misspelt one."""
        sent = dict.fromkeys(label.name for label in out.labels) if self.events else {}
        causes = [
            f"this graph sends {unknown('event', name, sent)}" for name in self.events if name and name not in sent
        ]
        return [Problem(cause, "node", self.node, severity="warning") for cause in causes]

    def _numbers(self) -> bytes:
        return b"" if self.numbers is None else self.numbers.tobytes()

    def emit(self, out: Assembler) -> int:
        """After every other op, so that all the labels are known."""
        mask, hooks = out.mask(self.mask), (self.move, self.ask, self.pose)
        layer = records.Layer(
            out.operand(self.weight), out.frames(mask), mask.min(), mask.max(), mask[self.hips], False, False
        )
        own = [*filter(None, [self.state]), *self.states]
        shape = tuple(type(entry) for entry in own)
        # The status is kept with the state, so that a state that starts afresh is known to be fresh.
        part = out.block(("stage", self.node, shape, self.key, out.skeleton.joints), [records.StageStatus(), *own])
        state = part.start + records.StageStatus.words()
        inputs = tuple(tuple(map(out.operand, values)) for values in self.inputs)
        ears = [
            records.Ear(place, number)
            for place, name in enumerate(self.events)
            for label, number in out.labels.items()
            if label.name == name
        ]
        stage = records.Stage(
            layer=out.add(layer),
            blended=self.blended,
            moves=self.move is not None,
            hooks=out.room(1 + len(hooks) + self.room) + 1,  # after a word for `runtime.deferring`
            status=part.start,
            inputs=out.integers([at for each in inputs for at in (*each, *[out.operand(ZERO)] * (3 - len(each)))]),
            settings=out.add(*filter(None, [self.settings])),
            table=out.raw(b"".join([*(entry.pack() for entry in self.table), self._numbers()])),
            table_count=len(self.table),
            state=out.state(self.shared.key, self.shared.record()) if self.shared else state,
            states=state + (self.state.words() if self.state else 0),
            curves=out.integers([out.blocks * BLOCK + out.curves.index(name) for name in self.curves]),
            ears=out.add(*ears),
            ear_count=len(ears),
            probe_count=self.probes,
        )
        out.stages[out.op_numbers[self]] = StageInfo(
            self.node, stage, hooks, inputs, slice(state, part.stop), self.details
        )
        return out.add(stage)
