"""The one exception that users meet, and the wording that its messages share."""

import difflib
import traceback
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

_LISTED = 8
_NOT_THE_USERS = {"app", "graph_core", "numpy", "runpy", "scipy"}


class KinetreeError(Exception):
    """A bad file or argument. The text names the file, the place in it and the cause."""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no `what` called `name`, and offer the likeliest one or those there are."""
    names = list(known)
    missing = f'no {what} "{str(name)[:200]}"'
    looks = _looks(str(name)[:200])
    if twin := next((each for each in names if each != name and _looks(each) == looks), None):
        return f'{missing}; did you mean "{twin}"? They are typed differently: {str(name)!a:.200} and {twin!a:.200}'
    by_folded = {candidate.casefold(): candidate for candidate in names}
    if close := difflib.get_close_matches(str(name)[:200].casefold(), by_folded, n=1):
        return f'{missing}; did you mean "{by_folded[close[0]]}"?'
    if not names:
        return f"{missing}; there are none"
    return f"{missing}; choose from {listing(names)}"


def _looks(name: str) -> str:
    """The same for an accent typed as one character or two, for any kind of space, and with hidden characters."""
    return name if name.isascii() else "".join(filter(str.isprintable, unicodedata.normalize("NFKC", name)))


def listing(names: Iterable[str]) -> str:
    """Quote the first few names, and count the rest."""
    quoted = [f'"{name}"' for name in names]
    more = f" and {len(quoted) - _LISTED} more" if len(quoted) > _LISTED else ""
    return ", ".join(quoted[:_LISTED]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def chain(names: Sequence[str]) -> str:
    """A path from one name to the next, without the middle of a long one."""
    half = _LISTED // 2
    return " → ".join(names if len(names) <= _LISTED + 1 else [*names[:half], "…", *names[-half:]])


def explain(error: Exception) -> str:
    """What a user's own code raised, with the last line of theirs that led to it."""
    if isinstance(error, KinetreeError):
        return str(error)
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_THE_USERS
    ]
    place = f"{Path(frames[-1][0]).name}, line {frames[-1][1]}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"
