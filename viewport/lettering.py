"""Text as pixels, with no display."""

import functools
import itertools
import subprocess
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

# From text and its size in pixels to (height, width) coverage, with a margin.
Lettering = Callable[[str, int], NDArray[np.uint8]]

_FINER = 3  # at a label's own size, letters are moved onto whole pixels and their spacing suffers
_BASELINE = 1.1  # sizes from the top
_BUILT_IN = frozenset([*map(chr, range(32, 127)), "\N{HORIZONTAL ELLIPSIS}"])


def plain_lettering(text: str, size: int) -> NDArray[np.uint8]:
    """In Pillow's own font, and where that lacks letters, in the installed fonts that have them."""
    large = size * _FINER
    runs = [(text, _font(_font_file(frozenset(text)), large))]
    if not set(text) <= _BUILT_IN and not _font_file(frozenset(text)):
        # No one font has every script in it.
        parts = itertools.groupby(text, lambda letter: _font_file(frozenset(letter)))
        runs = [("".join(letters), _font(file, large)) for file, letters in parts]
    starts = np.cumsum([0.35 * large, *(font.getlength(run) for run, font in runs)])
    picture = Image.new("L", (round(starts[-1] / _FINER + 0.35 * size) * _FINER, round(1.5 * size) * _FINER))
    for (run, font), start in zip(runs, starts.tolist(), strict=False):
        ImageDraw.Draw(picture).text((start, _BASELINE * large), run, 255, font, "ls")
    return np.asarray(picture.reduce(_FINER).point(lambda cover: round(255 * (cover / 255) ** 0.8)))


@functools.lru_cache(maxsize=4096)
def _font_file(letters: frozenset[str]) -> str:
    """An installed font that has all the letters; none if Pillow's has them, or if there is no such font."""
    if letters <= _BUILT_IN:
        return ""
    pattern = ":scalable=true:color=false:charset=" + " ".join(f"{ord(letter):x}" for letter in sorted(letters))
    try:
        best, able = (
            subprocess.run([*command, "-f", "%{file}\n", family + pattern], capture_output=True, text=True, check=False)
            for command, family in ((["fc-match"], "sans\\-serif"), (["fc-list"], ""))
        )
    except OSError:
        return ""
    files = sorted(able.stdout.splitlines())
    return best.stdout.strip() if best.stdout.strip() in files else next(iter(files), "")


@functools.lru_cache(maxsize=32)
def _font(file: str, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)
