"""The buffers of a program while they are being filled."""

import struct
from collections.abc import Hashable, Iterable, Mapping, Sequence

from graph_core.compiler.frames import FrameStore
from graph_core.compiler.packing import blocks_for, pack_mask, pose_size
from graph_core.compiler.scalars import Computed, Constant, Scalar, Stored, VariableSpec
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.runtime import records
from graph_core.runtime.program import ClockInfo, Label, MachineInfo, StageInfo

WORD, FLOAT = 8, 4  # bytes


class Assembler:
    """Each method adds something, and returns where the kernels will find it."""

    def __init__(
        self, character: Asset, curves: tuple[str, ...], variables: Sequence[VariableSpec], store: FrameStore
    ) -> None:
        self.skeleton, self.curves = character.skeleton, curves
        morphs = {morph.curve: morph.default for mesh in character.meshes for morph in mesh.morphs}
        self.resting = tuple(morphs.get(name, 0.0) for name in curves)
        self.pose_size = pose_size(len(self.skeleton.joints), len(curves))
        self.blocks = blocks_for(len(self.skeleton.joints))
        self.words = bytearray(records.Plan().pack())
        self.row = bytearray()
        self.work = [0.0] * records.Run.words()
        self.states: dict[Hashable, slice] = {}
        self.store = store
        self.frame_sizes: dict[int, int] = {}
        self.kept: list[object] = []  # what the caches should keep for as long as the program lives
        self.labels: dict[Label, int] = {}
        self.clocks: dict[Hashable, ClockInfo] = {}
        self.machines: dict[str, MachineInfo] = {}
        self.stages: dict[int, StageInfo] = {}
        self.windows: list[int] = []
        self.events_a_tick = len(variables)
        self.variable_numbers = {variable: number for number, variable in enumerate(variables)}
        self.op_numbers: dict[object, int] = {}
        self.code: dict[object, tuple[int, int]] = {}  # each op's or rule's first instruction, and how many
        self._operands: dict[object, int] = {}
        self.state("body", records.Body())

    def add(self, *entries: records.InProgram) -> int:
        offset = len(self.words) // WORD
        for entry in entries:
            self.words += entry.pack()
        return offset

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
        return (self.states.get(key) or self.block(key, (initial,))).start

    def block(self, key: Hashable, initial: Iterable[records.InRow]) -> slice:
        """Several records that are carried over together."""
        part = self.states[key] = slice(self.passing(initial), len(self.row) // WORD)
        return part

    def room(self, words: int) -> int:
        """Zeros in the work buffer."""
        self.work += [0.0] * words
        return len(self.work) - words

    def passing(self, initial: Iterable[records.InRow]) -> int:
        """Records in the row that are not carried over."""
        offset = len(self.row) // WORD
        for entry in initial:
            self.row += entry.pack()
        return offset

    def memory(self, key: Hashable, floats: int) -> int:
        """Room in the row for poses, which an edit carries over. The offset is in float32s."""
        start = len(self.row)
        self.row += bytes(floats * FLOAT)
        self.states[key] = slice(start // WORD, len(self.row) // WORD)
        return start // FLOAT

    def frames(self, packed: Floats) -> int:
        place = self.store.place(packed)
        self.frame_sizes[place] = packed.size
        return place

    def mask(self, weights: Mapping[str, float] | None) -> Floats:
        return pack_mask(self.skeleton, self.curves, None if weights is None else tuple(weights.items()))

    def label(self, kind: str, name: str, node: str | None) -> int:
        return self.labels.setdefault(Label(kind, name, node), len(self.labels))

    def operand(self, value: Scalar) -> int:
        key = value.value if isinstance(value, Constant) else value
        operand = self._operands.get(key)
        if operand is None:
            operand = self._operands[key] = self._place(value)
        return operand

    def _place(self, value: Scalar) -> int:
        if isinstance(value, Constant):
            return self._result(value.value)
        if isinstance(value, Stored):
            return self.state(value.key, value.record()) + value.record.word(value.field)
        assert isinstance(value, Computed)
        return self._result(0.0) if value.key is None else self.state(value.key, records.Memory())

    def _result(self, initial: float) -> int:
        self.work.append(initial)
        return 1 - len(self.work)
