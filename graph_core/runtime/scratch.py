"""One thread's buffers."""

import numpy as np

from graph_core.motion.ground import Ground, HeightField
from graph_core.runtime import records
from graph_core.runtime.deferring.hooks import Hooks
from graph_core.runtime.program import Program, column
from graph_core.runtime.records import GroundKind

_MOST_LANES = 1024
_MOST_BYTES = 32 << 20


class Scratch:
    """A work buffer and scratch poses. Rows that may have to wait for Python each need their own, in a *lane*."""

    def __init__(self, program: Program, ground: Ground | None, rows: int) -> None:
        field = ground if type(ground) is HeightField else None
        self.apart = program.calls_python or ground is not field
        # A lane's events are taken after every tick, so it needs no room for them to gather in.
        words = program.work_words - self.apart * program.plan.event_limit * records.Event.words()
        lanes = min(rows, _MOST_LANES, _MOST_BYTES // (8 * words + 4 * program.scratch_floats) + 1) if self.apart else 1
        self.works, self.poses = np.zeros((lanes, words)), np.zeros((lanes, program.scratch_floats), np.float32)
        self.works[:, : len(program.first_work)] = program.first_work
        self.runs = column(self.works, 0, records.Run)
        self.runs["apart"] = self.apart
        self.runs["ground"] = GroundKind.NONE if ground is None else GroundKind.FIELD if field else GroundKind.CALLBACK
        self._heights = field and field.heights  # the kernels know them only by their address
        if field:
            self.runs["heights"], self.runs["spacing"] = field.heights.ctypes.data, field.spacing
            self.runs["rows"], self.runs["columns"] = field.heights.shape
            self.runs["origin_x"], self.runs["origin_z"] = field.origin
        self.hooks = Hooks(program, self.works)

    def table(self, record: type[records.Record], offset: int, count: int) -> np.ndarray:
        """(lanes, count) records."""
        dtype = record.dtype()
        strides = self.works.strides[0], dtype.itemsize
        return np.ndarray((len(self.works), count), dtype, self.works, offset * self.works.itemsize, strides)
