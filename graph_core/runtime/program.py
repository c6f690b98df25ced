"""A compiled graph: flat tables for the kernels, and the names by which Python finds its way in them."""

import functools
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset, Skin
from graph_core.runtime import records

CACHE_LINE = 64  # bytes


class Label(NamedTuple):
    """What an event says."""

    kind: str
    name: str
    node: str | None


@dataclass(frozen=True)
class VariableInfo:
    name: str
    kind: records.VariableKind
    state: int  # in the row
    rate: float
    low: tuple[float, ...]  # one for each axis
    high: tuple[float, ...]


class ClockInfo(NamedTuple):
    node: str
    state: int  # in the row
    duration: float


class RuleInfo(NamedTuple):
    source: int  # NONE for any state
    target: int  # NONE for a random one
    reenters: bool
    key: Hashable  # the same across edits


@dataclass(frozen=True)
class MachineInfo:
    node: str
    state: int  # in the row
    route: int
    states: tuple[str, ...]
    slots: tuple[Hashable, ...]  # the states' names, then the keys of the transition clips
    rules: tuple[RuleInfo, ...]
    public: bool  # whether programs see its states
    inside: Mapping[str, frozenset[int]]  # the states that hold it, by machine; empty if it plays whatever the state
    resumes: tuple[bool, ...]


class InPython(NamedTuple):
    """A stage's hook that is plain Python, and takes a `Batch`."""

    function: Callable[[Any], None]


StageHook = Callable[[Any], None] | InPython  # a kernel takes a `Call`


@dataclass(frozen=True, eq=False)
class StageInfo:
    node: str
    record: records.Stage
    hooks: tuple[StageHook | None, ...]  # by `records.Hook`
    inputs: tuple[tuple[int, ...], ...]  # the operands of each
    state: slice  # of the row
    details: Any  # what its node wants readings and the editor to know


@dataclass(frozen=True, eq=False)
class Program:
    name: str  # of its graph's file, for messages
    character: Asset
    curves: tuple[str, ...]
    plan: records.Plan
    words: Floats  # float64; see `records`
    frames: Floats  # float32 poses and masks
    first_row: Floats  # a new character's row
    first_work: Floats  # the start of a new work buffer
    work_words: int
    scratch_floats: int
    labels: tuple[Label, ...]
    variables: Mapping[str, VariableInfo]
    clocks: Mapping[Hashable, ClockInfo]
    machines: Mapping[str, MachineInfo]
    stages: Mapping[int, StageInfo]  # by the number of the op
    followers: tuple[int, ...]  # in the row: the memories of springs and the like
    # The parts of the row that an edit carries over, by keys that are made from node ids.
    states: Mapping[Hashable, slice]

    @functools.cached_property
    def calls_python(self) -> bool:
        return any(isinstance(hook, InPython) for stage in self.stages.values() for hook in stage.hooks)

    @functools.cached_property
    def skin(self) -> Skin:
        skeleton = self.character.skeleton
        at_rest = np.linalg.pinv(skeleton.matrices(skeleton.rest))
        return self.character.skin or Skin(np.arange(len(at_rest)), at_rest)


def column(rows: Floats, offset: int, record: type[records.Record]) -> np.ndarray:
    """One record of every row, as an (N,) structured view."""
    return np.ndarray(len(rows), record.dtype(), rows, offset * rows.itemsize, rows.strides[:1])


def aligned_floats(*shape: int) -> Floats:
    """Zeros of float32 that start on a cache line. A vector that lies across two takes twice as long to move."""
    size = math.prod(shape)
    room = np.zeros(size + CACHE_LINE // 4, np.float32)
    return room[-room.ctypes.data % CACHE_LINE // 4 :][:size].reshape(shape)
