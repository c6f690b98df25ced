"""The insets and the legend, as pictures to lay over a scene."""

import functools
import textwrap
from collections.abc import Collection

import numpy as np
from PIL import Image, ImageDraw

from graph_core.motion.arrays import Indices
from viewport import colors
from viewport.lettering import Lettering
from viewport.scene import palette
from viewport.scene.heat import Heat
from viewport.scene.insights import Insight

MARGIN = 8  # pixels from the picture's edge; like all sizes here, before they are scaled by the pixel ratio
_LEGEND_HEIGHT = 88
KEYS = {
    Insight.FRUSTUM: [(palette.SIGHT, "ground in view")],
    Insight.GHOSTS: [(palette.UNKNOWN, "not remembered"), (palette.GHOST, "believed to be here")],
    Insight.MAP: [(palette.BLOCKED, "blocked on its map")],
    Insight.PATH: [(palette.PATH, "planned path")],
}

_PAD, _LINE, _TEXT, _DIGIT = 8, 16, 11, 6.6
_LEGEND_WIDTH, _KEY_WIDTH = 212, 140
_PLATE = (18, 20, 25, 242)
_LONGEST = 120  # letters that are tried in a line
_INSETS = (Insight.VISION, Insight.EXPECTED)


class Sheet:
    """A plate to draw on. Its picture has straight alpha."""

    def __init__(self, width: float, height: float, ratio: float, lettering: Lettering) -> None:
        self._ratio, self._lettering = ratio, lettering
        self.picture = Image.new("RGBA", self._pixels(width, height))
        self._pen = ImageDraw.Draw(self.picture)
        self._pen.rounded_rectangle((0, 0, self.picture.width - 1, self.picture.height - 1), 5 * ratio, _PLATE)

    def text(self, x: float, y: float, text: str, room: float, color: str = colors.TEXT, align: float = 0) -> None:
        """One line whose top is at `y`, cut short to `room`. With `align` 1, it ends at `x`."""
        size = round(_TEXT * self._ratio)
        ink = _fitted(self._lettering, " ".join(text[:_LONGEST].split()), size, round(room * self._ratio))
        left, top = self._pixels(x, y)
        margin = round(0.35 * size)
        self.picture.paste(color, (round(left - margin - align * (ink.width - 2 * margin)), top), ink)

    def number(self, x: float, y: float, number: int, color: str) -> None:
        """It ends at `x`. Its digits are set one by one: they line up in columns, and each is lettered only once."""
        pitch = round(_DIGIT * self._ratio) / self._ratio
        for place, digit in enumerate(reversed(str(number)), 1):
            self.text(round(x * self._ratio) / self._ratio - place * pitch, y, digit, _LINE, color)

    def image(self, x: float, y: float, width: float, height: float, pixels: np.ndarray) -> None:
        """(rows, columns, 3) bytes, stretched with no smoothing."""
        stretched = Image.fromarray(pixels).resize(self._pixels(width, height), Image.Resampling.NEAREST)
        self.picture.paste(stretched, self._pixels(x, y))

    def swatch(self, x: float, y: float, color: str, corner: float = 2, hollow: bool = False) -> None:
        box, look = self._pixels(x, y + 4, x + 9, y + 13), {"outline" if hollow else "fill": color}
        self._pen.rounded_rectangle(box, corner * self._ratio, width=round(2 * self._ratio), **look)  # type: ignore[arg-type]

    def _pixels(self, *lengths: float) -> tuple:
        return tuple(max(round(length * self._ratio), 1) for length in lengths)


@functools.lru_cache(maxsize=1024)
def _fitted(lettering: Lettering, text: str, size: int, room: int) -> Image.Image:
    ink, kept = lettering(text, size), len(text)
    while kept and ink.shape[1] > room + 0.7 * size:
        kept = min(kept - 1, int(kept * (room + 0.7 * size) / ink.shape[1]))
        ink = lettering(text[:kept].rstrip() + "\N{HORIZONTAL ELLIPSIS}", size)
    return Image.fromarray(np.ascontiguousarray(ink))


def _side(size: tuple[float, float]) -> int:
    return int(np.clip(min(size[0] / 8.5, size[1] / 3.5), 72, 128))


def width_taken(shown: Collection[Insight], size: tuple[float, float]) -> float:
    """Pixels at the left of a picture of that size."""
    count = sum(each in shown for each in _INSETS)
    return MARGIN + _PAD + max(count * (_side(size) + _PAD), 150) if count else 0


def insets(
    name: str,
    images: dict[Insight, Indices],
    names: list[str],
    size: tuple[float, float],
    room: float,
    ratio: float,
    lettering: Lettering,
) -> Image.Image:
    """A character's (height, width) id images side by side, over each thing's pixels in each. `names` is by id.

    The list is cut short to keep the plate within `room` pixels of height, in a picture of `size`.
    """
    width, first = width_taken(images, size) - MARGIN, next(iter(images.values()))
    cell = (width - _PAD) / len(images) - _PAD
    wide, tall = np.array(first.shape[::-1]) * cell / max(first.shape)
    counts = np.array([np.bincount(image.ravel(), minlength=len(names)) for image in images.values()])
    seen = np.flatnonzero(counts.any(axis=0))
    table = np.zeros((counts.shape[1], 3), np.uint8)
    table[seen] = [list(bytes.fromhex(palette.false_color(number)[1:])) for number in seen.tolist()]
    # What the two images disagree on matters most.
    listed = sorted(seen[seen > 0].tolist(), key=lambda each: (not np.ptp(counts[:, each]), -counts[:, each].max()))
    top = _PAD + _LINE + tall + 4
    lines = int(np.clip((room - top - _PAD) // _LINE, 1, 9))
    rest = listed[lines - 1 :] if len(listed) > lines else []
    sheet = Sheet(width, top + _LINE * int(np.clip(len(listed), 1, lines)) + _PAD - 2, ratio, lettering)
    for column, (kind, image) in enumerate(images.items()):
        left = _PAD + column * (cell + _PAD)
        sheet.text(left, _PAD - 3, f"{name} sees" if kind is Insight.VISION else "from memory", cell)
        sheet.image(left + (cell - wide) / 2, _PAD + _LINE, wide, tall, table[image])
    rows = [(palette.false_color(each), names[each], counts[:, each]) for each in listed[: len(listed) - len(rest)]]
    rows += [("", f"{len(rest)} more", counts[:, rest].sum(axis=1))] if rest else []
    for line, (color, text, pixels) in enumerate(rows):
        y, numbers = top + line * _LINE, 42 * len(pixels)
        if color:
            sheet.swatch(_PAD, y, color)
        sheet.text(_PAD + 15, y, text, width - 2 * _PAD - 15 - numbers, colors.TEXT if color else colors.MUTED)
        for column, count in enumerate(pixels.tolist(), 1):
            ink = palette.GHOST if column == 2 and count != pixels[0] else colors.MUTED
            sheet.number(width - _PAD - numbers + 42 * column, y, count, ink)
    if not rows:
        sheet.text(_PAD, top, "nothing in view", width - 2 * _PAD, colors.MUTED)
    return sheet.picture


def key(shown: Collection[Insight], ratio: float, lettering: Lettering) -> Image.Image:
    """What the colours of the overlays in the scene stand for."""
    rows = [row for kind, rows in KEYS.items() if kind in shown for row in rows]
    sheet = Sheet(_KEY_WIDTH, _LINE * len(rows) + _PAD + 2, ratio, lettering)
    for line, (color, text) in enumerate(rows):
        sheet.swatch(_PAD, 4 + line * _LINE, color)
        sheet.text(_PAD + 15, 4 + line * _LINE, text, _KEY_WIDTH - _PAD - 18)
    return sheet.picture


def legend(heat: Heat, width: float, ratio: float, lettering: Lettering) -> Image.Image:
    """`width` is that of the insets above it, if there are any."""
    width = max(width - MARGIN, _LEGEND_WIDTH)
    sheet, room = Sheet(width, _LEGEND_HEIGHT, ratio, lettering), width - 2 * _PAD
    sheet.text(_PAD, 4, heat.title, room)
    if heat.fault:
        for line, text in enumerate(textwrap.wrap(heat.fault, int(room / 6), max_lines=4)):
            sheet.text(_PAD, 20 + 15 * line, text, room, colors.AXES[0])
        return sheet.picture
    sheet.text(_PAD, 19, heat.note, room, colors.MUTED)
    sheet.image(_PAD, 39, room, 10, np.rint(255 * palette.heat_colors(np.linspace(0, 1, 256)[None])).astype(np.uint8))
    for value in (0, 0.5, 1):
        sheet.text(_PAD + room * value, 50, f"{value:g}", room, colors.MUTED, align=value)
    if heat.grid is None:
        sheet.text(_PAD, 67, "0 everywhere", room, colors.MUTED)
        return sheet.picture
    sheet.swatch(_PAD, 67, palette.CENTROID, corner=5, hollow=True)
    sheet.text(_PAD + 15, 67, "centroid", room)
    if heat.target:
        sheet.swatch(_PAD + 78, 67, palette.TARGET, corner=5)
        sheet.text(_PAD + 93, 67, "repaired target" if heat.repaired else "target", room - 93)
    return sheet.picture
