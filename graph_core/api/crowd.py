"""Many characters of one graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from graph_core.api import slots
from graph_core.api.cast import Cast, Snapshot, StateInfo, whole_number
from graph_core.api.graph import Graph
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.clip import Clip
from graph_core.runtime import readings, records
from graph_core.runtime.controls import numbers
from graph_core.runtime.props import Prop, props
from graph_core.runtime.simulation import Event

LARGEST_CROWD = 10_000_000
MOST_THREADS = 1024

Rows = Any  # None for all; or an index, indices, a slice, or a flag for each row


class Crowd(Cast):
    """`Character`'s verbs and readings for many at once. Row i moves as `Character(graph, seed + i)` does.

    A value is one for all the chosen rows, or one for each. Readings have a first axis of N.
    """

    def __init__(self, graph: Graph, count: int, seed: int = 0, threads: int = 1) -> None:
        count, threads = (
            whole_number("count", count, 1, LARGEST_CROWD),
            whole_number("threads", threads, 1, MOST_THREADS),
        )
        try:
            super().__init__(graph, count, seed, threads)
        except MemoryError:
            raise KinetreeError(f"there isn't the memory for {count} characters") from None

    def __len__(self) -> int:
        return len(self._simulation.rows)

    def step(self, dt: float, rows: Rows = None) -> list[Event]:
        return self._step(dt, self._chosen(rows))

    def get(self, name: str, rows: Rows = None) -> np.ndarray:
        return self._controls.get(self._simulation, name, self._chosen(rows))

    def set(self, name: str, value: Any, rows: Rows = None) -> None:
        self._set(name, value, self._chosen(rows))

    def go_to(self, name: str, value: Any, rate: Any = None, rows: Rows = None) -> None:
        self._go_to(name, value, rate, self._chosen(rows))

    def bind(self, name: str, owner: Any, attribute: str, rows: Rows = None) -> None:
        """`owner` is a list of one for each row, or one whose attribute holds one value for all or one for each."""
        self._bind(name, owner, attribute, self._chosen(rows))

    def unbind(self, name: str, rows: Rows = None) -> None:
        self._controls.unbind(self._simulation, name, self._chosen(rows))

    def play(self, state: Any, rows: Rows = None) -> None:
        self._play(state, self._chosen(rows))

    def state(self, machine: str | None = None, rows: Rows = None) -> StateInfo:
        return self._state(machine, self._chosen(rows))

    def play_clip(
        self,
        clip: Clip,
        slot: str | None = None,
        *,
        start: float = 0.0,
        end: float | None = None,
        loop: bool = False,
        speed: float = 1.0,
        fade: float | None = None,
        rows: Rows = None,
    ) -> None:
        self._play_clip(slots.request(clip, start, end, loop, speed, fade), slot, self._chosen(rows))

    def stop_clip(self, slot: str | None = None, rows: Rows = None) -> None:
        self._stop_clip(slot, self._chosen(rows))

    def override(
        self,
        rotations: Mapping[str, Any] | None = None,
        translations: Mapping[str, Any] | None = None,
        curves: Mapping[str, Any] | None = None,
        *,
        weight: Any = 1.0,
        rows: Rows = None,
    ) -> None:
        self._override(rotations, translations, curves, weight, self._chosen(rows))

    def place(self, position: Any = None, heading: Any = None, rows: Rows = None) -> None:
        self._place(position, heading, self._chosen(rows))

    def reset(self, rows: Rows = None) -> None:
        self._reset(self._chosen(rows))

    def snapshot(self, rows: Rows = None) -> Snapshot:
        return self._snapshot(self._chosen(rows))

    def restore(self, snapshot: Snapshot, rows: Rows = None) -> None:
        """The snapshot is of as many characters as are chosen, or of one."""
        self._restore(snapshot, self._chosen(rows))

    @property
    def positions(self) -> Floats:
        return self._simulation.positions()

    @property
    def rotations(self) -> Floats:
        return self._simulation.read("turn_joints", 4)

    @property
    def local_translations(self) -> Floats:
        return self._simulation.local(records.TRANSLATION, 3)

    @property
    def local_rotations(self) -> Floats:
        return self._simulation.local(records.ROTATION, 4)

    @property
    def local_scales(self) -> Floats:
        return self._simulation.local(records.SCALE, 3)

    @property
    def skinning_matrices(self) -> Floats:
        return readings.skinning_matrices(self._simulation)

    @property
    def curves(self) -> dict[str, Floats]:
        return readings.curves(self._simulation)

    @property
    def weights(self) -> dict[str, Floats]:
        """Clips that are silent in every row are left out."""
        return readings.weights(self._simulation)

    @property
    def props(self) -> dict[str, Prop]:
        return props(self._simulation)

    @property
    def position(self) -> Floats:
        return readings.places(self._simulation)

    @property
    def heading(self) -> Floats:
        return readings.headings(self._simulation)

    @property
    def velocity(self) -> Floats:
        return readings.velocities(self._simulation)

    @property
    def root_delta(self) -> readings.RootDelta:
        return readings.root_deltas(self._simulation)

    @property
    def apply_root_motion(self) -> Any:
        """A bool, or (N,) of them where the rows differ."""
        applied = self._simulation.bodies["anchored"] == 0
        return bool(applied[0]) if (applied == applied[0]).all() else applied

    @apply_root_motion.setter
    def apply_root_motion(self, value: Any) -> None:
        self._anchor(numbers("apply_root_motion", value, len(self))[:, 0] == 0)

    def _chosen(self, rows: Rows) -> Indices:
        everyone = self._simulation.everyone
        if rows is None:
            return everyone
        try:
            chosen = np.atleast_1d(
                everyone[rows if isinstance(rows, slice) else np.asarray(rows) if np.size(rows) else []]
            )
        except (IndexError, TypeError, ValueError):
            chosen = None
        if chosen is None or chosen.ndim != 1:
            raise KinetreeError(
                f"rows are numbers from 0 to {len(self) - 1}, a slice or a flag for each, not {rows!r:.80}"
            )
        if len(np.unique(chosen)) < len(chosen):
            raise KinetreeError("a row is listed twice")
        return np.ascontiguousarray(chosen)
