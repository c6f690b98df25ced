"""The left half of the head as it is put together: vertices that know what they belong to, and painted quads.

Lengths in this package are millimetres, in model space.
"""

import enum
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats, Indices


class Paint(enum.IntEnum):
    SKIN = 0
    HAIR = enum.auto()
    LID = enum.auto()
    LASH = enum.auto()
    WHITE = enum.auto()
    SHADED_WHITE = enum.auto()
    IRIS = enum.auto()
    IRIS_RIM = enum.auto()
    PUPIL = enum.auto()
    GLINT = enum.auto()
    LIP = enum.auto()
    LIP_EDGE = enum.auto()
    MOUTH = enum.auto()
    TONGUE = enum.auto()
    TEAR = enum.auto()


class Tag(enum.Enum):
    """A vertex has each of these to some degree."""

    SOFT = enum.auto()  # expressions slide it over the face
    SMOOTH = enum.auto()  # it is shaded by the form of the face, rather than by its own triangles
    JAW = enum.auto()  # its weights on joints; the rest is the head's
    EYE = enum.auto()
    BROW = enum.auto()
    UPPER_LID = enum.auto()
    LOWER_LID = enum.auto()
    UPPER_LIP = enum.auto()
    LOWER_LIP = enum.auto()
    FULLNESS = enum.auto()  # how far above the line of the mouth a lip's vertex is
    WET = enum.auto()  # how far aside a tear's vertex goes as it wells


class Sculpt:
    def __init__(self) -> None:
        self._points: list[Floats] = []
        self._tags: dict[Tag, list[tuple[Indices, Floats]]] = defaultdict(list)
        self._quads: list[Indices] = []
        self._paints: list[Indices] = []
        self._count = 0

    def add(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, tags: Mapping[Tag, Any] | None = None) -> Indices:
        """The new vertices, in the shape that the coordinates have."""
        points = np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float)
        made = self._count + np.arange(points.size // 3).reshape(points.shape[:-1])
        self._points.append(points.reshape(-1, 3))
        self._count += made.size
        for tag, values in (tags or {}).items():
            self._tags[tag].append((made.ravel(), np.broadcast_to(values, made.shape).ravel()))
        return made

    def twins(self, vertices: Indices) -> Indices:
        """Vertices that move with those, for a crease to be shaded sharply."""
        x, y, z = self.points[vertices].T
        return self.add(x, y, z, {tag: self.tag(tag)[vertices] for tag in Tag})

    def strip(self, a: Indices, b: Indices, paint: ArrayLike, fading_to: ArrayLike | None = None) -> None:
        """Join two rows. Seen from outside, `b` is to the left of one who walks along `a`."""
        near, far = (np.broadcast_to(each, len(a)) for each in (paint, paint if fading_to is None else fading_to))
        self._quads.append(np.stack([a[:-1], a[1:], b[1:], b[:-1]], axis=1))
        self._paints.append(np.stack([near[:-1], near[1:], far[1:], far[:-1]], axis=1))

    def tube(self, outer: Indices, inner: Indices, paint: ArrayLike, fading_to: ArrayLike | None = None) -> None:
        """Join two rings that run anticlockwise."""
        rows = outer, inner, paint, paint if fading_to is None else fading_to
        self.strip(*(np.resize(row, len(outer) + 1) for row in rows))

    @property
    def points(self) -> Floats:
        return np.concatenate(self._points)

    @property
    def quads(self) -> Indices:
        return np.concatenate(self._quads)

    @property
    def paints(self) -> Indices:
        """(Q, 4) at the corners of the quads."""
        return np.concatenate(self._paints)

    def tag(self, tag: Tag) -> Floats:
        values = np.zeros(self._count)
        for vertices, given in self._tags[tag]:
            values[vertices] = given
        return values
