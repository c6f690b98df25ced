"""Lines, see-through faces, dots and labels, placed in the world and drawn over the picture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from graph_core.motion.arrays import Floats
from viewport import colors
from viewport.lens import Lens

_CORNERS = [0, 1, 2, 2, 1, 3]


class Label(NamedTuple):
    point: Floats
    text: str
    color: str
    offset: tuple[float, float]  # pixels right and down, to the middle of its left edge


class Overlay:
    """Points are in metres, in the world; widths in pixels; colours like "#f0a43c". Faces lie under all lines."""

    def __init__(self, under: bool = False) -> None:
        self.under = under  # whether the figure hides it, as it should a path on the ground
        self.labels: list[Label] = []
        self._faces: list[Floats] = []  # (n, 3, 7): a point and its colour
        self._lines: list[Floats] = []  # (n, 2, 8): the same, and the width

    def __bool__(self) -> bool:
        return bool(self._faces or self._lines or self.labels)

    def triangles(self, corners: ArrayLike, color: str, alpha: float = 0.2) -> None:
        """(n, 3, 3), seen from both sides."""
        self._faces.append(_with(np.reshape(corners, (-1, 3, 3)), *colors.srgb(color), alpha))

    def fan(self, apex: ArrayLike, rim: Floats, color: str, alpha: float = 0.2) -> None:
        """Triangles from `apex` to the path `rim`, (n, 3): a cone, a sector or a polygon."""
        self.triangles(np.stack(np.broadcast_arrays(np.asarray(apex), rim[:-1], rim[1:]), axis=1), color, alpha)

    def lines(self, ends: ArrayLike, color: str, width: float = 1.5, alpha: float = 1.0) -> None:
        """(n, 2, 3). Their ends are round."""
        self._lines.append(_with(np.reshape(ends, (-1, 2, 3)), *colors.srgb(color), alpha, width))

    def path(self, points: ArrayLike, color: str, width: float = 1.5, alpha: float = 1.0) -> None:
        """(n, 3), each joined to the next."""
        along = np.asarray(points, float)
        self.lines(np.stack([along[:-1], along[1:]], axis=1), color, width, alpha)

    def dots(self, points: ArrayLike, color: str, width: float = 6.0, alpha: float = 1.0) -> None:
        self.lines(np.repeat(np.reshape(points, (-1, 1, 3)), 2, axis=1), color, width, alpha)

    def label(
        self, point: ArrayLike, text: str, color: str = colors.TEXT, offset: tuple[float, float] = (10, -12)
    ) -> None:
        self.labels.append(Label(np.asarray(point, float), text, color, offset))

    def vertices(self, lens: Lens) -> Floats:
        """(3n, 12) of triangles: clip space, colour, then pixels along and across a line, its length and half-width."""
        faces = np.concatenate([np.empty((0, 3, 7)), *self._faces]).reshape(-1, 7)
        filled = _with(np.concatenate([lens.clip(faces[:, :3]), faces[:, 3:]], axis=1), 0, 0, 0, 1e3)
        return np.concatenate([filled, _strokes(np.concatenate([np.empty((0, 2, 8)), *self._lines]), lens)])


def _with(rows: Floats, *values: float) -> Floats:
    joined = np.empty((*rows.shape[:-1], rows.shape[-1] + len(values)))
    joined[..., : rows.shape[-1]], joined[..., rows.shape[-1] :] = rows, values
    return joined


def _strokes(lines: Floats, lens: Lens) -> Floats:
    """Each line as a rectangle on the screen, since OpenGL's core profile has no wide lines."""
    lines = lines[lens.depths(lines[..., :3]).max(axis=1) > lens.near]
    ends, depths = lines[..., :3], lens.depths(lines[..., :3])
    cut = np.maximum(lens.near - depths, 0) / np.maximum(depths[:, ::-1] - depths, 1e-12)
    pixels = lens.pixels(ends + cut[..., None] * (ends[:, ::-1] - ends))
    step = pixels[:, 1] - pixels[:, 0]
    length = np.linalg.norm(step, axis=1, keepdims=True)
    along = np.where(length > 1e-6, step / np.maximum(length, 1e-6), [1.0, 0.0])
    half = lines[:, 0, 7:] / 2
    room = half + 1
    quads = np.zeros((len(lines), 4, 12))
    quads[..., 8] = np.hstack([-room, -room, length + room, length + room])
    quads[..., 9] = room * [-1, 1, -1, 1]
    corners = pixels[:, :1] + quads[..., 8:9] * along[:, None] + quads[..., 9:10] * (along[:, None, ::-1] * [-1, 1])
    quads[..., :2], quads[..., 3] = (2 * corners / lens.size - 1) * [1, -1], 1
    quads[..., 4:8], quads[..., 10], quads[..., 11] = lines[:, :1, 3:7], length, half
    return quads[:, _CORNERS].reshape(-1, 12)
