"""The plain shapes that fingers close on."""

from dataclasses import dataclass, field

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats

NO_SHAPE, BOX, CYLINDER, SPHERE = range(4)  # as the grasp node numbers them
_KINDS = {"box": BOX, "cylinder": CYLINDER, "sphere": SPHERE, "mesh": BOX}
_THINNEST = 1e-4


@dataclass(frozen=True, eq=False)
class Solid:
    """An object, or the part of one that is grasped. A cylinder stands along its own Y, and a mesh is its box."""

    shape: str
    size: Floats  # (3,) metres, the full extent along its own axes
    centre: Floats = field(default_factory=lambda: np.zeros(3))
    rotation: Floats = field(default_factory=lambda: quaternions.IDENTITY)

    def __post_init__(self) -> None:
        if self.shape not in _KINDS:
            raise KinetreeError(unknown("shape", self.shape, _KINDS))
        for name, count in (("size", 3), ("centre", 3), ("rotation", 4)):
            values = np.array(getattr(self, name), float)
            if values.shape != (count,) or not np.isfinite(values).all():
                raise KinetreeError(f"a solid's {name} is {count} finite numbers, not {getattr(self, name)!r:.80}")
            object.__setattr__(self, name, np.maximum(np.abs(values), _THINNEST) if name == "size" else values)

    @property
    def kind(self) -> int:
        return _KINDS[self.shape]

    def distances(self, points: Floats) -> Floats:
        """From (..., 3) points to its surface; under 0 inside."""
        return distances(self.kind, self.size / 2, (points - self.centre) @ quaternions.matrices(self.rotation))


def distances(kind: int, half: Floats, points: Floats) -> Floats:
    """From (..., 3) points in a shape's own frame. Near the surface it holds for an oval one too."""
    if kind == BOX:
        beyond = np.abs(points) - half
    elif kind == CYLINDER:
        beyond = np.stack([_from_oval(points[..., ::2], half[::2]), np.abs(points[..., 1]) - half[1]], axis=-1)
    else:
        return _from_oval(points, half)
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


def extents(kind: int, half: Floats, directions: Floats) -> Floats:
    """How far a shape reaches from its centre along (..., 3) unit directions of its own frame."""
    reach = np.abs(directions) * half
    if kind == CYLINDER:
        return np.hypot(reach[..., 0], reach[..., 2]) + reach[..., 1]
    return reach.sum(axis=-1) if kind == BOX else np.linalg.norm(reach, axis=-1)


def _from_oval(points: Floats, half: Floats) -> Floats:
    scaled = np.abs(points) / half + 1e-9
    level = np.linalg.norm(scaled, axis=-1)
    return level * (level - 1) / np.linalg.norm(scaled / half, axis=-1)
