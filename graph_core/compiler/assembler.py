"""The buffers of a program while they are being filled."""

import struct
from collections.abc import Hashable, Iterable, Sequence

from graph_core.compiler.packing import pose_size
from graph_core.compiler.scalars import Computed, Constant, Scalar, Stored, VariableSpec
from graph_core.motion.arrays import Floats
from graph_core.motion.caching import Same
from graph_core.motion.skeleton import Skeleton
from graph_core.runtime import records
from graph_core.runtime.program import ClockInfo, Label, MachineInfo

WORD = 8


class Assembler:
    """Each method adds something, and returns where the kernels will find it."""

    def __init__(self, skeleton: Skeleton, curves: tuple[str, ...], variables: Sequence[VariableSpec]) -> None:
        self.skeleton, self.curves = skeleton, curves
        self.pose_size = pose_size(len(skeleton.joints), len(curves))
        self.words = bytearray(records.Plan().pack())
        self.row = bytearray()
        self.states: dict[Hashable, slice] = {}
        self.memories: dict[Hashable, slice] = {}
        self.pose_floats = self.pose_size
        self.chunks: dict[Same[Floats], int] = {}
        self.labels: dict[Label, int] = {}
        self.clocks: dict[Hashable, ClockInfo] = {}
        self.machines: dict[str, MachineInfo] = {}
        self.windows: list[int] = []
        self.events_a_tick = len(variables)
        self.variable_numbers = {variable: number for number, variable in enumerate(variables)}
        self.op_numbers: dict[object, int] = {}
        self.code: dict[object, tuple[int, int]] = {}  # each op's or rule's first instruction, and how many
        self._operands: dict[object, int] = {}
        self._frame_floats = 0
        self.state("body", records.Body())

    def add(self, *entries: records.InProgram) -> int:
        return self.raw(b"".join([entry.pack() for entry in entries]))

    def raw(self, content: bytes) -> int:
        offset = len(self.words) // WORD
        self.words += content
        return offset

    def integers(self, values: Sequence[int]) -> int:
        return self.raw(struct.pack(f"={len(values)}q", *values))

    def numbers(self, values: Sequence[float]) -> int:
        return self.raw(struct.pack(f"={len(values)}d", *values))

    def state(self, key: Hashable, initial: records.InRow) -> int:
        """A record in the row, which an edit carries over to the record with the same key."""
        if key not in self.states:
            offset = self.passing([initial])
            self.states[key] = slice(offset, offset + initial.words())
        return self.states[key].start

    def passing(self, initial: Iterable[records.InRow]) -> int:
        """Records in the row that are not carried over."""
        offset = len(self.row) // WORD
        self.row += b"".join([entry.pack() for entry in initial])
        return offset

    def memory(self, key: Hashable, poses: int) -> int:
        self.memories[key] = slice(self.pose_floats, self.pose_floats + poses * self.pose_size)
        self.pose_floats = self.memories[key].stop
        return self.memories[key].start

    def frames(self, packed: Floats) -> int:
        chunk = Same(packed)
        if chunk not in self.chunks:
            self.chunks[chunk] = self._frame_floats
            self._frame_floats += packed.size
        return self.chunks[chunk]

    def label(self, kind: str, name: str, node: str | None) -> int:
        return self.labels.setdefault(Label(kind, name, node), len(self.labels))

    def operand(self, value: Scalar) -> int:
        key = value.value if isinstance(value, Constant) else value
        if key not in self._operands:
            self._operands[key] = self._place(value)
        return self._operands[key]

    def _place(self, value: Scalar) -> int:
        if isinstance(value, Constant):
            return -self.numbers([value.value])
        if isinstance(value, Stored):
            return self.state(value.key, value.record()) + value.record.word(value.field)
        assert isinstance(value, Computed)
        return self.passing([records.Value()]) if value.key is None else self.state(value.key, records.Memory())
