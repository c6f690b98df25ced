"""The parts of a gizmo that can be taken hold of. Each keeps its size on the screen."""

from dataclasses import dataclass, field, replace

import numpy as np

from graph_core.motion.arrays import Floats, unit
from viewport import colors
from viewport.lens import Lens
from viewport.overlay import Overlay

# In pixels.
_LENGTH, _HEAD, _HEAD_RADIUS = 62, 13, 4.5
_SQUARE = (17, 31)
_KNOB = 6.5
_REACH = 6

_END_ON = 0.97  # the cosine, to the line of sight, past which an arrow can't be dragged well
_EDGE_ON = 0.18
_CIRCLE = np.linspace(0, 2 * np.pi, 13)[:, None]


@dataclass(frozen=True, eq=False)
class Placement:
    """What a gizmo changes. In the world."""

    position: Floats  # (3,)
    axes: Floats = field(default_factory=lambda: np.eye(3))  # (3, 3) unit rows
    size: Floats = field(default_factory=lambda: np.ones(3))  # (3,) along those


class Grip:
    """One that turns or resizes gives other `axes` or another `size` from `dragged`."""

    color = colors.ACCENT

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        raise NotImplementedError

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        raise NotImplementedError

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        """None where the pointer means nothing, as above the horizon."""
        raise NotImplementedError


class Knob(Grip):
    """Slides freely, across the line of sight."""

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        return bool(np.linalg.norm(lens.pixels(at.position) - pointer) < _KNOB + _REACH)

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        overlay.dots(at.position, colors.BACKGROUND, 2 * _KNOB + 3, 0.8)
        overlay.dots(at.position, color, 2 * _KNOB)

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        return _slid(start, lens, pressed, pointer, lens.axes[2], np.eye(3))


class Arrow(Grip):
    """Slides along one axis."""

    def __init__(self, axis: int) -> None:
        self.axis, self.color = axis, colors.AXES[axis]

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        if _facing(at, lens, self.axis) > _END_ON:
            return False
        start, end = lens.pixels([at.position, self._point(at, lens, _LENGTH)])
        share = np.clip((pointer - start) @ (end - start) / ((end - start) @ (end - start)), 0, 1)
        return bool(np.linalg.norm(start + share * (end - start) - pointer) < _REACH)

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        if _facing(at, lens, self.axis) <= _END_ON:
            neck, tip = self._point(at, lens, _LENGTH - _HEAD), self._point(at, lens, _LENGTH)
            first, second = np.delete(at.axes, self.axis, axis=0) * _HEAD_RADIUS * lens.pixel_size(at.position)
            rim = neck + np.cos(_CIRCLE) * first + np.sin(_CIRCLE) * second
            overlay.lines([at.position, neck], color, 2.4)
            overlay.fan(tip, rim, color, 1)
            overlay.lines(np.stack(np.broadcast_arrays(tip, rim), axis=1), color, 1)

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        axis, sight = start.axes[self.axis], start.position - lens.eye
        return _slid(start, lens, pressed, pointer, unit(sight - axis * (sight @ axis)), axis[None])

    def _point(self, at: Placement, lens: Lens, pixels: float) -> Floats:
        return at.position + at.axes[self.axis] * pixels * lens.pixel_size(at.position)


class Square(Grip):
    """Slides in the plane across one axis."""

    def __init__(self, axis: int) -> None:
        self.axis, self.color = axis, colors.AXES[axis]

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        met = lens.meet(pointer, at.position, at.axes[self.axis])
        if met is None or _facing(at, lens, self.axis) < _EDGE_ON:
            return False
        place = self._sides(at) @ (met - at.position) / lens.pixel_size(at.position)
        return bool(((place > _SQUARE[0] - 2) & (place < _SQUARE[1] + 2)).all())

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        if _facing(at, lens, self.axis) >= _EDGE_ON:
            corners = np.take(_SQUARE, [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
            rim = at.position + corners @ self._sides(at) * lens.pixel_size(at.position)
            overlay.fan(rim[0], rim[1:-1], color, 0.45)
            overlay.path(rim, color, 1.2)

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        return _slid(start, lens, pressed, pointer, start.axes[self.axis], self._sides(start))

    def _sides(self, at: Placement) -> Floats:
        return np.delete(at.axes, self.axis, axis=0)


# Where grips overlap, the first is taken.
MOVE: tuple[Grip, ...] = (Knob(), *map(Square, range(3)), *map(Arrow, range(3)))


def _facing(at: Placement, lens: Lens, axis: int) -> float:
    return abs(float(unit(at.position - lens.eye) @ at.axes[axis]))


def _slid(
    start: Placement, lens: Lens, pressed: Floats, pointer: Floats, normal: Floats, free: Floats
) -> Placement | None:
    """As the pointer has moved on the plane with that `normal`, but only along the rows of `free`."""
    first, last = (lens.meet(pixel, start.position, normal) for pixel in (pressed, pointer))
    if first is None or last is None:
        return None
    return replace(start, position=start.position + free @ (last - first) @ free)
