"""Grips for what stands on the ground: they slide it, turn it about the up axis, and resize it from its base."""

import math
from dataclasses import replace

import numpy as np

from graph_core.motion.arrays import Floats
from viewport import colors
from viewport.grips import Arrow, Grip, Knob, Placement
from viewport.lens import Lens
from viewport.overlay import Overlay

UP = np.array([0.0, 1.0, 0.0])
SMALLEST = 0.05  # metres, that a drag leaves of a side

# In pixels.
_RADIUS, _REACH, _HANDLE = 46, 7, 10
_CLEAR = 16  # the least from a face's handle to the middle, so that those of a thin wall stay apart
_AROUND = np.linspace(0, 2 * np.pi, 49)[:, None]


def axes_of(heading: float) -> Floats:
    """(3, 3) rows: the x, y and z of a thing with that heading, in degrees."""
    sin, cos = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    return np.array([[cos, 0, -sin], UP, [sin, 0, cos]])


def heading_of(axes: Floats) -> float:
    return math.degrees(math.atan2(axes[2, 0], axes[2, 2]))


class Puck(Knob):
    """Slides on the level."""

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        return _slid_level(start, start.position, lens, pressed, pointer)


class Trunk(Grip):
    """The thing itself, about its upright axis. It slides on the level, and isn't drawn."""

    def __init__(self, reach: float = _HANDLE) -> None:
        self.reach = reach  # pixels

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        away = np.linalg.norm(lens.pixels(self._held(at, lens, pointer)) - pointer)
        return bool(math.isinf(self.reach) or away < self.reach)

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        pass

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        return _slid_level(start, self._held(start, lens, pressed), lens, pressed, pointer)

    def _held(self, at: Placement, lens: Lens, pixel: Floats) -> Floats:
        """(3,) the point of the axis that the pixel's ray passes closest to."""
        ray, toward = lens.ray(pixel), at.position - lens.eye
        height = ray[1] * (ray[::2] @ toward[::2]) / max(ray[::2] @ ray[::2], 1e-9) - toward[1]
        return at.position + UP * np.clip(height, 0, at.size[1])


class Ring(Grip):
    """Turns about the up axis. A spoke shows the way that the thing faces."""

    color = colors.AXES[1]

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        return bool((np.linalg.norm(lens.pixels(self.rim(at, lens)) - pointer, axis=1) < _REACH).any())

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        rim = self.rim(at, lens)
        overlay.path(rim, colors.BACKGROUND, 4.5, 0.5)
        overlay.path(rim, color, 2.4)
        overlay.lines([at.position, rim[0]], color, 1.4)
        overlay.dots(rim[0], color, _HANDLE)

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        first, last = (lens.meet(pixel, start.position, UP) for pixel in (pressed, pointer))
        if first is None or last is None:
            return None
        before, after = (math.degrees(math.atan2(*(point - start.position)[::2])) for point in (first, last))
        return replace(start, axes=axes_of(heading_of(start.axes) + after - before))

    def rim(self, at: Placement, lens: Lens) -> Floats:
        """(n, 3) from the front, round to the front."""
        spokes = np.cos(_AROUND) * at.axes[2] + np.sin(_AROUND) * at.axes[0]
        return at.position + spokes * _RADIUS * lens.pixel_size(at.position)


class Face(Grip):
    """Moves one side of a box, and leaves the opposite side where it is."""

    def __init__(self, axis: int, sign: int) -> None:
        self.axis, self.sign, self.color = axis, sign, colors.AXES[axis]

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        return bool(np.linalg.norm(lens.pixels(self.point(at, lens)) - pointer) < _HANDLE)

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        point = self.point(at, lens)
        overlay.lines([at.position + UP * at.size[1] / 2, point], color, 1.4)
        overlay.dots(point, colors.BACKGROUND, _HANDLE + 3, 0.8)
        overlay.dots(point, color, _HANDLE)

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        handle = replace(start, position=self.point(start, lens))
        if (slid := Arrow(self.axis).dragged(handle, lens, pressed, pointer)) is None:
            return None
        outward, size = self.sign * start.axes[self.axis], start.size.copy()
        size[self.axis] = max(size[self.axis] + (slid.position - handle.position) @ outward, SMALLEST)
        shift = outward * (size - start.size)[self.axis] / 2 * [1, 0, 1]
        return replace(start, position=start.position + shift, size=size)

    def point(self, at: Placement, lens: Lens) -> Floats:
        reach = max(at.size[self.axis] / 2, _CLEAR * lens.pixel_size(at.position))
        return at.position + UP * at.size[1] / 2 + self.sign * at.axes[self.axis] * reach


class WorldArrow(Arrow):
    """Keeps to an axis of the world, however the thing is turned."""

    def touches(self, at: Placement, lens: Lens, pointer: Floats) -> bool:
        return super().touches(Placement(at.position), lens, pointer)

    def draw(self, overlay: Overlay, at: Placement, lens: Lens, color: str) -> None:
        super().draw(overlay, Placement(at.position), lens, color)

    def dragged(self, start: Placement, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
        slid = super().dragged(Placement(start.position), lens, pressed, pointer)
        return slid and replace(start, position=slid.position)


def _slid_level(start: Placement, held: Floats, lens: Lens, pressed: Floats, pointer: Floats) -> Placement | None:
    first, last = (lens.meet(pixel, held, UP) for pixel in (pressed, pointer))
    if first is None or last is None:
        return None
    return replace(start, position=start.position + (last - first) * [1, 0, 1])


PUCK, TRUNK, RING, TOP, LIFT = Puck(), Trunk(), Ring(), Face(1, 1), WorldArrow(1)
SLIDE: tuple[Grip, ...] = (PUCK, WorldArrow(0), WorldArrow(2))
SIDES: tuple[Grip, ...] = tuple(Face(axis, sign) for axis in (0, 2) for sign in (1, -1))
