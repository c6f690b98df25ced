"""A text as it is to be said: its words, and the times of the markers among them."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graph_core.behaviour.speech.phonemes import Span
from graph_core.errors import KinetreeError

MOST_CHARACTERS = 10_000  # about ten minutes of English

_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_UNSEEN = dict.fromkeys(map(ord, "\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\N{WORD JOINER}\N{ZERO WIDTH NO-BREAK SPACE}"))
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")  # a synthesiser takes control characters as commands


class Word(NamedTuple):
    text: str
    first: int  # characters into the text

    @property
    def last(self) -> int:
        """One past its end."""
        return self.first + len(self.text)


def tidied(text: str, marks: Mapping[str, int]) -> tuple[str, dict[str, int]]:
    """On one line with single spaces, and the marks, which count characters, moved to match."""
    whole = _tidy(text).rstrip()
    if len(whole) > MOST_CHARACTERS:
        raise KinetreeError(f"the text has {len(whole):,} characters, over the limit of {MOST_CHARACTERS:,}; split it")
    places, so_far, taken = {}, "", 0
    for offset in sorted(set(marks.values())):
        so_far, taken = _tidy(so_far + text[taken:offset]), offset
        places[offset] = min(len(so_far), len(whole))
    return whole, {name: places[offset] for name, offset in marks.items()}


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _BLANKS.sub(" ", text.translate(_UNSEEN))).lstrip()


def words_of(text: str) -> list[Word]:
    """In scripts that are written with no spaces, each sign is a word."""
    kinds = "".join(map(_kind, text))
    return [Word(text[found.start() : found.end()], found.start()) for found in re.finditer(r"S|w+(?:'w+)*", kinds)]


def _kind(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return "'" if character in _APOSTROPHES else " "
    return "S" if unicodedata.east_asian_width(character) == "W" and script_of(character) != "HANGUL" else "w"


def script_of(character: str) -> str:
    """LATIN, CYRILLIC, CJK and so on."""
    return unicodedata.name(character, "").partition(" ")[0]


def marker_times(marks: Mapping[str, int], words: Sequence[Word], said: Sequence[Span]) -> dict[str, float]:
    """`said` has the times of each word. A mark falls on the start of the next word, unless it touches the last."""
    ends, times = [word.last for word in words], {}
    for name, offset in marks.items():
        index = bisect_left(ends, offset)
        if index + 1 < len(words) and words[index + 1].first == offset:
            index += 1
        if index == len(words):
            times[name] = said[-1].end if said else 0.0
        else:
            word, (_, start, end) = words[index], said[index]
            times[name] = start + (end - start) * max(offset - word.first, 0) / len(word.text)
    return times
