"""A model file's contents as its reader hands them over, in the file's own units and axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from graph_core.motion.skeleton import Transforms

Progress = Callable[[float], None]  # told the share of the work that is done, from 0 to 1
Interpolation = Literal["step", "linear", "cubic"]

TRANSLATION, ROTATION, SCALE, MORPH = range(4)

MOST_NODES = 100_000
MOST_JOINTS = 10_000
LONGEST_TAKE = 24 * 3600  # seconds
LARGEST_NUMBER = 1e12  # keeps every product that a pose needs finite


class FaultError(Exception):
    """A place in a file and what is wrong there. The reader adds the file's name."""


class Track(NamedTuple):
    node: int
    channel: int  # TRANSLATION, ROTATION, SCALE, or MORPH plus the number of one of the node's targets
    times: Floats  # (K,) seconds, never decreasing
    values: Floats  # (K, width); for cubic, (3K, width): each key's in-tangent, value and out-tangent
    interpolation: Interpolation = "linear"


class Take(NamedTuple):
    name: str
    tracks: Sequence[Track]


class Target(NamedTuple):
    name: str
    default: float


class Part(NamedTuple):
    """A mesh at a node. Its `joints` count along `bones`, and its morphs' `curve` is their target's number."""

    mesh: Mesh
    node: int
    bones: Indices  # (B,) nodes; a rigid part has only its own
    inverse_binds: Floats  # (B, 4, 4) from the mesh's space to each bone's
    # (4, 4) from the mesh's space to its node's. None where the node doesn't say where the mesh was bound.
    geometry: Floats | None = None


class Bind(NamedTuple):
    """One morph target's part in an expression."""

    node: int
    target: int
    weight: float


@dataclass
class Model:
    names: list[str]  # of the nodes, in the file's order
    parents: Indices  # (N,), -1 for a root
    rest: Transforms  # (N, ...)
    bones: set[int]  # nodes that are joints even if nothing moves them
    parts: list[Part]
    takes: list[Take]
    targets: dict[int, list[Target]]  # the morph targets of each node that has some
    unit: float = 1.0  # metres
    axes: Floats = field(default_factory=lambda: np.eye(3))  # (3, 3) from the file's axes to Y up
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # those that the file refers to
    expressions: dict[str, list[Bind]] = field(default_factory=dict)


def is_tame(numbers: np.ndarray) -> bool:
    """Whether all are finite and of a size that a model can have."""
    return not numbers.size or bool(numbers.min() >= -LARGEST_NUMBER and numbers.max() <= LARGEST_NUMBER)
