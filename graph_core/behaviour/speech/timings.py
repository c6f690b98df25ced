"""When a recording's words, phonemes and markers fall: read from JSON, or from a Praat TextGrid."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from graph_core.behaviour.speech.phonemes import Span, is_silence
from graph_core.document.files import parse_json
from graph_core.errors import KinetreeError, listing
from graph_core.formats.typed import typed
from graph_core.storage import MEGABYTE, read_file

_LARGEST = 16 * MEGABYTE
_OVERLAP = 0.02  # seconds, which rounding may account for
# A TextGrid is its strings and free-standing numbers. The rest, such as `xmin =` and `item [1]:`, is for people.
_GRID_TOKEN = re.compile(r'"((?:[^"]|"")*+)"|![^\n]*|(?<![^\s=])(-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)')

_Time = Annotated[float, msgspec.Meta(ge=0)]


class Timings(NamedTuple):
    words: list[Span]
    phonemes: list[Span]
    markers: dict[str, float]

    @property
    def last(self) -> float:
        """When the last of anything begins."""
        return max([0.0, *(span.start for span in (*self.words, *self.phonemes)), *self.markers.values()])


class _Word(msgspec.Struct):
    word: str
    start: _Time
    end: _Time


class _Phoneme(msgspec.Struct):
    phoneme: str
    start: _Time
    end: _Time


class _Segment(msgspec.Struct):
    words: list[_Word] = []


class _File(_Segment):
    phonemes: list[_Phoneme] = []
    markers: dict[str, _Time] = {}
    segments: list[_Segment] = []  # as Whisper groups its words


def read_timings(path: Path) -> Timings:
    content = read_file(path, _LARGEST)
    read = _from_grid(content, path) if path.suffix.lower() == ".textgrid" else _from_json(content, path)
    timings = Timings(_checked(read.words, "word", path), _checked(read.phonemes, "phoneme", path), read.markers)
    if not timings.words and not timings.phonemes:
        raise KinetreeError(f'{path}: it has neither "words" nor "phonemes"')
    for name, time in timings.markers.items():
        if not 0 <= time < math.inf:
            raise KinetreeError(f'{path}: marker "{name:.60}" can\'t be at {time:g} s')
    return timings


def _checked(spans: list[Span], what: str, path: Path) -> list[Span]:
    """In order, with no pauses and no overlaps."""
    kept: list[Span] = []
    for text, start, end in sorted(spans, key=lambda span: span[1:]):
        if is_silence(text):
            continue
        which = f'{path}: {what} "{text.strip():.60}" at {start:g} s'
        if not 0 <= start <= end < math.inf:
            raise KinetreeError(f"{which} can't last from then until {end:g} s")
        reached = kept[-1].end if kept else 0.0
        if start < reached - _OVERLAP:
            raise KinetreeError(f'{which} begins before "{kept[-1].text:.60}" has ended, at {reached:g} s')
        kept.append(Span(text.strip(), max(start, reached), max(end, reached)))
    return kept


def _from_json(content: bytes, path: Path) -> Timings:
    data = parse_json(content, path)
    try:
        file = typed(data, _File, strict=False)
    except KinetreeError as error:
        raise KinetreeError(f"{path}: {error}") from None
    words = file.words or [word for segment in file.segments for word in segment.words]
    phonemes = [Span(each.phoneme, each.start, each.end) for each in file.phonemes]
    return Timings([Span(each.word, each.start, each.end) for each in words], phonemes, file.markers)


def _from_grid(content: bytes, path: Path) -> Timings:
    try:
        grid = _Grid(content.decode(json.detect_encoding(content)), path)
    except UnicodeDecodeError:
        raise KinetreeError(f"{path}: this is neither UTF-8 nor UTF-16 text; save it as one of them") from None
    if not grid.string().startswith("ooTextFile") or grid.string() != "TextGrid":
        raise KinetreeError(f"{path}: this is not a TextGrid in one of Praat's text formats")
    tiers: dict[str, list[Span]] = {}
    markers: dict[str, float] = {}
    for _ in grid.entries():
        kind, name = grid.string(), grid.string()
        if kind == "IntervalTier":
            rows = [(grid.number(), grid.number(), grid.string()) for _ in grid.entries()]
            tiers[name] = [Span(text, start, end) for start, end, text in rows]
        else:
            points = [(grid.number(), grid.string().strip()) for _ in grid.entries()]
            markers |= {mark: time for time, mark in points if mark}
    words, phonemes = ([name for name in tiers if part in name.lower()] for part in ("word", "phon"))
    if not (words or phonemes) or len(words) > 1 or len(phonemes) > 1:
        raise KinetreeError(
            f'{path}: it needs one tier named "words", one named "phones", or both, and has {listing(tiers) or "none"}'
        )
    return Timings(tiers[words[0]] if words else [], tiers[phonemes[0]] if phonemes else [], markers)


class _Grid:
    def __init__(self, text: str, path: Path) -> None:
        self._text, self._path = text, path
        self._tokens = (token for token in _GRID_TOKEN.finditer(text) if token.lastindex)

    def string(self) -> str:
        return self._next(1, "a text in straight quotes").replace('""', '"')

    def number(self) -> float:
        return float(self._next(2, "a number"))

    def entries(self) -> Iterator[int]:
        """Past a start, an end and a count; then once for each that it counts."""
        _, _, count = self.number(), self.number(), self.number()
        return iter(range(int(max(min(count, len(self._text)), 0))))

    def _next(self, group: int, wanted: str) -> str:
        if (token := next(self._tokens, None)) is None:
            raise KinetreeError(f"{self._path}: it ends where {wanted} should follow")
        if token.lastindex != group:
            line = self._text.count("\n", 0, token.start()) + 1
            raise KinetreeError(f"{self._path}: line {line}: expected {wanted}, not {token[0]:.40}")
        return token[group]
