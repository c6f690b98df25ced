"""A hand does one thing at a time, and an object is in one action at a time."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graph_core.behaviour.actions.problems import seconds

INSTANT = 1e-6  # seconds


class Use(NamedTuple):
    what: str  # a hand or an object
    start: float
    end: float
    line: int


def clashes(uses: Iterable[Use]) -> Iterator[tuple[Use, str]]:
    """Each use that begins before another of the same thing has ended, with the words for when and where."""
    latest: dict[str, Use] = {}
    told = set()
    for use in sorted(uses, key=lambda use: (use.start, use.end)):
        other = latest.setdefault(use.what, use)
        if (
            other is not use
            and use.start < other.end - INSTANT
            and (key := (use.what, use.line, other.line)) not in told
        ):
            told.add(key)
            yield use, f"from {seconds(use.start)}, while the one at line {other.line} lasts until {seconds(other.end)}"
        if use.end > other.end:
            latest[use.what] = use
