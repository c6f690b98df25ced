"""The state of any number of characters of one program, and stepping it."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices, frozen
from graph_core.runtime import records
from graph_core.runtime.program import Program, aligned_floats, column
from graph_core.runtime.recycling import supply
from graph_core.runtime.relay import relay
from graph_core.runtime.scratch import NO_PLACES, Scratch
from graph_core.runtime.surroundings import Surroundings
from graph_core.runtime.warming import warm

LONGEST_TICK = 1 / 60 + records.INSTANT
_FEWEST_ROWS_A_THREAD = 64  # handing work to a thread costs about as much as stepping this many


class Event(NamedTuple):
    kind: str
    name: str
    node: str | None
    character: int  # its row in a crowd
    time: float  # simulated seconds since the character was made

    @property
    def message(self) -> str:
        """What a behaviour's warning says in words."""
        return getattr(self, "_message", "")

    @property
    def feedback(self) -> str | None:
        """The same as XML, if it is one of BML's feedback messages."""
        return getattr(self, "_feedback", None)


class Simulation:
    """`rows` and `poses` are all that changes: a copy of them is a snapshot."""

    def __init__(self, program: Program, rows: Floats, poses: Floats, threads: int, surroundings: Surroundings) -> None:
        self.program, self.threads, self.surroundings = program, threads, surroundings
        # The kernels take these on trust, and unpickling may give read-only arrays.
        self.rows, self.poses = np.require(rows, float, ["C", "W"]), np.require(poses, np.float32, ["C", "W"])
        self.everyone = np.arange(len(rows), dtype=np.int64)
        self.bodies = column(self.rows, 0, records.Body)
        self.scratches = [self._new_scratch()]
        self.readings: dict[str, Floats] = {}  # what has been worked out from the present poses
        self._new_places = supply(len(rows), program.plan.joints, 3)
        self._watched = False  # whether positions were read after the last step, and so will be after the next
        self._pool: tuple[int, ThreadPoolExecutor] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulation, (self.program, self.rows, self.poses, self.threads, self.surroundings)

    @classmethod
    def unposed(cls, program: Program, count: int, threads: int, surroundings: Surroundings) -> "Simulation":
        poses = aligned_floats(count, program.plan.pose_size)
        return cls(program, np.tile(program.first_row, (count, 1)), poses, threads, surroundings)

    def step(self, dt: float, chosen: Indices) -> list[Event]:
        """For one character, each call made from here adds a fiftieth to the tick."""
        ticks, places, scratch, self.readings = 1, NO_PLACES, self.scratches[0], {}
        if dt > LONGEST_TICK:
            ticks = -int(-dt // LONGEST_TICK)
            dt /= ticks
        if chosen is not self.everyone:
            chosen = np.ascontiguousarray(chosen, np.int64)
        elif self._watched and not scratch.apart:
            places = self._new_places()
        self._watched = False
        if scratch.apart:
            events = self._step_apart(chosen, dt, ticks)
        elif self.threads > 1:
            events = [event for part in self._share(self._step, chosen, dt, ticks, places) for event in part]
        elif (count := scratch.step(places, chosen, dt, ticks, 0)) or scratch.hooks.failures:
            events = self._take_events(scratch, chosen, dt, ticks, places, count)
        else:
            events = []
        if places is not NO_PLACES:
            places.setflags(False)  # type: ignore[call-arg]  # as `frozen` does
            self.readings["place_joints"] = places
        if events:
            events.sort(key=lambda event: (round(event.time, 9), event.character))
        return events

    def positions(self) -> Floats:
        """(N, J, 3)"""
        self._watched = True
        places = self.readings.get("place_joints")
        return self.read("place_joints", 3) if places is None else places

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
        return float(self.rows[0, operand] if operand >= 0 else self.scratches[0].works[0, -operand])

    def _step(self, scratch: Scratch, chosen: Indices, dt: float, ticks: int, places: Floats) -> list[Event]:
        return self._take_events(scratch, chosen, dt, ticks, places, scratch.step(places, chosen, dt, ticks, 0))

    def _take_events(
        self, scratch: Scratch, chosen: Indices, dt: float, ticks: int, places: Floats, count: int
    ) -> list[Event]:
        """The kernel gave this `count`. It is called again for as long as it stops with its buffer full."""
        events = []
        while count or scratch.hooks.failures:
            if scratch.hooks.failures:
                raise scratch.hooks.failures.pop()
            events += self._events(scratch.table(records.Event, self.program.plan.events, abs(count))[0])
            count = scratch.step(places, chosen, dt, ticks, int(scratch.runs["done"][0])) if count < 0 else 0
        return events

    def _step_apart(self, chosen: Indices, dt: float, ticks: int) -> list[Event]:
        """Users' code may raise half-way, and then nothing must have changed."""
        rows, poses = self.rows[chosen], self.poses[chosen]
        try:
            parts = self._share(partial(relay, self), chosen, dt, ticks)
        except BaseException:
            self.rows[chosen], self.poses[chosen] = rows, poses
            raise
        return [event for part in parts for table in part for event in self._events(table)]

    def _events(self, table: np.ndarray) -> list[Event]:
        return [
            Event._make((*self.program.labels[label], row, time + interval * repeat))
            for row, label, time, interval, repeats in table.tolist()
            for repeat in range(repeats)
        ]

    def _read(self, scratch: Scratch, chosen: Indices, kernel: str, out: Floats) -> None:
        warm().reader(kernel)(self.program.words, self.rows, self.poses, scratch.poses, chosen, out)

    def _new_scratch(self) -> Scratch:
        return Scratch(self.program, self.surroundings.ground, self.rows, self.poses)

    def _share(self, job: Callable[..., Any], chosen: Indices, *arguments: Any) -> list[Any]:
        """Run `job` on slices of the rows, one of them on this thread."""
        count = min(self.threads, len(chosen) // _FEWEST_ROWS_A_THREAD)
        if count < 2:
            return [job(self.scratches[0], chosen, *arguments)]
        parts = [chosen[len(chosen) * part // count : len(chosen) * (part + 1) // count] for part in range(count)]
        self.scratches += [self._new_scratch() for _ in parts[len(self.scratches) :]]
        # A pool's threads don't survive a fork.
        if self._pool is None or self._pool[0] != os.getpid():
            self._pool = os.getpid(), ThreadPoolExecutor(self.threads - 1, "kinetree")
        others = [
            self._pool[1].submit(job, *pair, *arguments) for pair in zip(self.scratches[1:], parts[1:], strict=False)
        ]
        try:
            return [job(self.scratches[0], parts[0], *arguments), *(other.result() for other in others)]
        except BaseException:
            wait(others)
            raise
