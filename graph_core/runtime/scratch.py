"""One thread's buffers."""

from functools import partial

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.ground import Ground, HeightField
from graph_core.runtime import records
from graph_core.runtime.deferring.hooks import Hooks
from graph_core.runtime.program import Program, aligned_floats, column
from graph_core.runtime.records import GroundKind
from graph_core.runtime.warming import warm

NO_PLACES: Floats = np.empty((0, 0, 3))  # for a step that is not to place the joints

_MOST_LANES = 1024
_MOST_BYTES = 32 << 20


class Scratch:
    """A work buffer and scratch poses. Rows that may have to wait for Python each need their own, in a *lane*."""

    def __init__(self, program: Program, ground: Ground | None, rows: Floats, poses: Floats) -> None:
        field = ground if type(ground) is HeightField else None
        self.apart = program.calls_python or ground is not field
        # A lane's events are taken after every tick, so it needs no room for them to gather in.
        words = program.work_words - self.apart * program.plan.event_limit * records.Event.words()
        affordable = _MOST_BYTES // (8 * words + 4 * program.scratch_floats) + 1
        lanes = min(len(rows), _MOST_LANES, affordable) if self.apart else 1
        self.works, self.poses = np.zeros((lanes, words)), aligned_floats(lanes, program.scratch_floats)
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
        # The core kernel, which then takes `places`, `chosen`, `dt`, `ticks` and `done`.
        self.step = partial(warm().stepper(), program.words, program.frames, rows, poses, self.works, self.poses)

    def table(self, record: type[records.Record], offset: int, count: int) -> np.ndarray:
        """(lanes, count) records."""
        dtype = record.dtype()
        strides = self.works.strides[0], dtype.itemsize
        return np.ndarray((len(self.works), count), dtype, self.works, offset * self.works.itemsize, strides)
