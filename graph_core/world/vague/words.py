"""Cutting text into words. It never fails, so that half-typed rules can be highlighted and completed."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from graph_core.errors import KinetreeError

EFFECTORS = ("move_to", "look_at", "face", "point_at")

# The grammar's terminals, in the order in which they are offered.
SPELLINGS = {
    "ME": ("*me",),
    "NEAREST": ("nearest",),
    "PLAIN": ("near", "far", "front_of", "behind", "left_of", "right_of"),
    "DEICTIC": ("d_front_of", "d_behind", "d_left_of", "d_right_of"),
    "BETWEEN": ("between",),
    "_IN": ("in",),
    "HEDGE": ("not", "very"),
    "_ASB": ("asb",),
    "_AND": ("and",),
    "_OR": ("or",),
    "_THEN": ("then",),
    "EFFECTOR": EFFECTORS,
    "IF": ("if",),
    "OPEN": ("(",),
    "CLOSE": (")",),
    "_COLON": (":",),
}
_TERMINALS = {spelling: terminal for terminal, spellings in SPELLINGS.items() for spelling in spellings}

_QUOTES = '"\u201c\u201d\u201e'
_BLANK = r"\s\ufeff\u200b\u200e\u200f"
# \w leaves out the vowel signs of Indic scripts, combining accents and joiners, which are all parts of words.
_LETTER = rf"(?:[\w\u200c\u200d]|[^\x00-\xbf{_BLANK}\u2000-\u2bff\u3000-\u303f\uff01-\uff20\ud800-\udfff])"
_WORD = re.compile(
    rf"(?P<BLANK>[{_BLANK}]+)"
    r"|(?P<COMMENT>#[^\r\n\u2028\u2029]*)"
    rf"|(?P<STRING>[{_QUOTES}][^{_QUOTES}\r\n]*[{_QUOTES}])"
    rf"|(?P<UNCLOSED>[{_QUOTES}][^\r\n]*)"
    rf"|(?P<STARRED>\*{_LETTER}*)"
    rf"|(?P<NAME>{_LETTER}+(?:[-.]{_LETTER}+)*)"
    r"|(?P<STRAY>.)",
    re.DOTALL,
)
_LINE_END = re.compile(r"\r\n|[\r\n\u2028\u2029]")


class Word(NamedTuple):
    terminal: str  # one of the grammar's, or COMMENT, UNCLOSED, STARRED or STRAY
    value: str  # a keyword in lower case; a name without its quotes
    start: int
    end: int


class RuleError(KinetreeError):
    """What is wrong at `text[start:end]`. Lines and columns count from 1."""

    def __init__(self, text: str, start: int, end: int, cause: str) -> None:
        lines = _LINE_END.split(text[:start])
        self.line, self.column = len(lines), len(lines[-1].lstrip("\ufeff")) + 1
        self.start, self.end, self.cause = start, end, cause
        super().__init__(f"line {self.line}, column {self.column}: {cause}")


def words(text: str) -> Iterator[Word]:
    for match in _WORD.finditer(text):
        terminal, value = match.lastgroup or "", match.group()
        if terminal == "BLANK":
            continue
        keyword = unicodedata.normalize("NFKC", value).lower()
        if keyword in _TERMINALS:
            terminal, value = _TERMINALS[keyword], keyword
        elif terminal == "STRING":
            terminal, value = "NAME", composed(value[1:-1])
        elif terminal == "NAME":
            terminal, value = ("NUMBER", keyword) if value.isdecimal() else ("NAME", composed(value))
        yield Word(terminal, value, *match.span())


def line_ends(text: str) -> list[int]:
    return [match.end() for match in _LINE_END.finditer(text)]


def composed(name: str) -> str:
    """An accent may be typed with its letter or after it. Both are the same name."""
    return unicodedata.normalize("NFC", name)


def spelled(name: str) -> str | None:
    """`name` as it is written in a rule, in quotes if need be. One that holds a quote or a line end can't be."""
    for spelling in (name, f'"{name}"'):
        if list(words(spelling)) == [Word("NAME", composed(name), 0, len(spelling))]:
            return spelling
    return None
