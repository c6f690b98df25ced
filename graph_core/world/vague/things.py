"""What an agent knows: things, each with a rectangle on the ground."""

import copy
import math
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graph_core.errors import KinetreeError
from graph_core.world.vague.words import composed

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]

# A thing's columns.
X, Z, HEADING, WIDTH, DEPTH, NEAR_AT, FAR_AT, HEIGHT, KIND, ID = range(10)
COLUMNS = 10

SHORTEST_SIDE = 0.2  # metres


class Kind(IntEnum):
    REGION = 0  # named ground, or anything else that is in nobody's way
    OBSTACLE = 1
    CHARACTER = 2  # its rectangle is 1 x 1, whatever is given


class Thing(NamedTuple):
    id: int
    name: str
    centre: tuple[float, float] = (0.0, 0.0)  # (x, z), metres
    heading: float = 0.0  # degrees
    width: float = 1.0  # metres, along its left
    depth: float = 1.0  # along its forward
    tags: tuple[str, ...] = ()
    kind: Kind = Kind.OBSTACLE
    near: float = 1.0  # N and F, in its own widths and depths
    far: float = 3.0
    height: float = 0.0  # the world y at which it is looked or pointed at

    def columns(self) -> tuple[float, ...]:
        row = (*self.centre, self.heading, self.width, self.depth, self.near, self.far, self.height, self.kind, self.id)
        if not math.isfinite(sum(row)):
            raise KinetreeError(f'"{self.name}": its place, size, near and far must be finite numbers')
        if not 0 <= self.near < self.far:
            raise KinetreeError(f'"{self.name}": near must be 0 or more and under far, not {self.near} and {self.far}')
        return row


class Things:
    """A row for each thing, in the order given. Write into the arrays to keep them up; names and tags are fixed."""

    def __init__(self, things: Iterable[Thing]) -> None:
        listed = list(things)
        self.table: Floats = np.array([thing.columns() for thing in listed], float).reshape(-1, COLUMNS)
        self.known = np.ones(len(listed), bool)  # rules are blind to the rest
        names: dict[str, list[int]] = {}
        tags: dict[str, list[int]] = {}
        for row, thing in sorted(enumerate(listed), key=lambda entry: entry[1].id):
            names.setdefault(composed(thing.name), []).append(row)
            for tag in dict.fromkeys(map(composed, thing.tags)):
                tags.setdefault(tag, []).append(row)
        self._rows = {word: np.array(rows, np.int64) for word, rows in (tags | names).items()}

    def copy(self, known: bool | None = None) -> "Things":
        """The same names, with arrays of its own. `known` makes all of them known, or none."""
        other = copy.copy(self)
        other.table = self.table.copy()
        other.known = self.known.copy() if known is None else np.full(len(self.known), known)
        return other

    def matching(self, name: str) -> Rows:
        """The rows of the known things with that name, else with that tag, by rising id."""
        rows = self._rows.get(name)
        return np.empty(0, np.int64) if rows is None else rows[self.known[rows]]

    @property
    def names(self) -> list[str]:
        """Every name and tag, known or not."""
        return list(self._rows)

    @property
    def centres(self) -> Floats:
        """(n, 2): x and z, in metres."""
        return self.table[:, X : Z + 1]

    @property
    def headings(self) -> Floats:
        """(n,) degrees."""
        return self.table[:, HEADING]

    @property
    def sizes(self) -> Floats:
        """(n, 2): width and depth, in metres."""
        return self.table[:, WIDTH : DEPTH + 1]

    @property
    def heights(self) -> Floats:
        """(n,) world y, in metres."""
        return self.table[:, HEIGHT]
