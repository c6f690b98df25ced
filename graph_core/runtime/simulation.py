"""The state of any number of characters of one program, and stepping it."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices, frozen
from graph_core.runtime import records
from graph_core.runtime.program import Program, column
from graph_core.runtime.warming import warm

LONGEST_TICK = 1 / 60 + records.INSTANT
_FEWEST_ROWS_A_THREAD = 64  # handing work to a thread costs about as much as stepping this many


class Event(NamedTuple):
    kind: str
    name: str
    node: str | None
    character: int  # its row in a crowd
    time: float  # simulated seconds since the character was made


class Scratch(NamedTuple):
    """One thread's buffers."""

    work: Floats
    poses: Floats

    @classmethod
    def of(cls, program: Program) -> "Scratch":
        work = np.zeros(program.work_words)
        work[: len(program.first_work)] = program.first_work
        return cls(work, np.zeros(program.scratch_floats, np.float32))

    def table(self, record: type[records.Record], offset: int, count: int) -> np.ndarray:
        return np.ndarray(count, record.dtype(), self.work, offset * self.work.itemsize)


class Simulation:
    """`rows` and `poses` are all that changes: a copy of them is a snapshot."""

    def __init__(self, program: Program, rows: Floats, poses: Floats, threads: int) -> None:
        self.program, self.rows, self.poses, self.threads = program, rows, poses, threads
        self.everyone = np.arange(len(rows), dtype=np.int64)
        self.bodies = column(rows, 0, records.Body)
        self.scratches = [Scratch.of(program)]
        self.readings: dict[str, Floats] = {}  # what has been worked out from the present poses
        self._kernels = warm()
        self._pool: tuple[int, ThreadPoolExecutor] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulation, (self.program, self.rows, self.poses, self.threads)

    @classmethod
    def unposed(cls, program: Program, count: int, threads: int) -> "Simulation":
        poses = np.zeros((count, program.plan.pose_size), np.float32)
        return cls(program, np.tile(program.first_row, (count, 1)), poses, threads)

    def step(self, dt: float, chosen: Indices) -> list[Event]:
        ticks = 1 if dt <= LONGEST_TICK else -int(-dt // LONGEST_TICK)
        self.readings = {}
        if self.threads == 1:
            events = self._step(self.scratches[0], chosen, dt / ticks, ticks)
        else:
            events = [event for part in self._share(self._step, chosen, dt / ticks, ticks) for event in part]
        if len(events) > 1:
            events.sort(key=lambda event: (round(event.time, 9), event.character))
        return events

    def read(self, kernel: str, width: int) -> Floats:
        """(N, J, width) from one of the kernels that work in world space."""
        out = self.readings.get(kernel)
        if out is None:
            out = np.empty((len(self.rows), self.program.plan.joints, width))
            if self.threads == 1:
                self._read(self.scratches[0], self.everyone, kernel, out)
            else:
                self._share(self._read, self.everyone, kernel, out)
            self.readings[kernel] = frozen(out)
        return out

    def local(self, first: int, count: int) -> Floats:
        """(N, J, count) components of the local poses."""
        key, plan = f"local {first}", self.program.plan
        if key not in self.readings:
            shape = (len(self.rows), plan.blocks, records.COMPONENTS, records.LANES)
            blocks = self.poses[:, : plan.blocks * records.BLOCK].reshape(shape)[:, :, first : first + count]
            joints = blocks.swapaxes(2, 3).reshape(len(self.rows), plan.blocks * records.LANES, count)
            self.readings[key] = frozen(joints[:, : plan.joints].astype(float))
        return self.readings[key]

    def operand(self, operand: int) -> float:
        """A number as the last step of a simulation of one left it."""
        return float(self.rows[0, operand] if operand >= 0 else self.scratches[0].work[-operand])

    def _step(self, scratch: Scratch, chosen: Indices, dt: float, ticks: int) -> list[Event]:
        program, events, done = self.program, [], 0
        while True:
            count = self._kernels.step(
                program.words, program.frames, self.rows, self.poses, *scratch, chosen, dt, ticks, done
            )
            if count:
                events += [
                    Event._make((*program.labels[label], row, time + interval * repeat))
                    for row, label, time, interval, repeats in scratch.table(
                        records.Event, program.plan.events, abs(count)
                    ).tolist()
                    for repeat in range(repeats)
                ]
            if count >= 0:
                return events
            done = int(scratch.table(records.Run, 0, 1)["done"][0])

    def _read(self, scratch: Scratch, chosen: Indices, kernel: str, out: Floats) -> None:
        getattr(self._kernels, kernel)(self.program.words, self.rows, self.poses, scratch.poses, chosen, out)

    def _share(self, job: Callable[..., Any], chosen: Indices, *arguments: Any) -> list[Any]:
        """Run `job` on slices of the rows, one of them on this thread."""
        parts = np.array_split(chosen, max(1, min(self.threads, len(chosen) // _FEWEST_ROWS_A_THREAD)))
        self.scratches += [Scratch.of(self.program) for _ in parts[len(self.scratches) :]]
        # A pool's threads don't survive a fork.
        if self._pool is None or self._pool[0] != os.getpid():
            self._pool = os.getpid(), ThreadPoolExecutor(self.threads - 1, "kinetree")
        others = [
            self._pool[1].submit(job, *pair, *arguments) for pair in zip(self.scratches[1:], parts[1:], strict=False)
        ]
        return [job(self.scratches[0], parts[0], *arguments), *(other.result() for other in others)]
