"""The one exception that users meet, and the wording that its messages share."""

import difflib
from collections.abc import Iterable, Sequence

_LISTED = 8


class KinetreeError(Exception):
    """A bad file or argument. The text names the file, the place in it and the cause."""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no `what` called `name`, and offer the likeliest one or those there are."""
    names = list(known)
    missing = f'no {what} "{str(name)[:200]}"'
    by_folded = {candidate.casefold(): candidate for candidate in names}
    if close := difflib.get_close_matches(str(name)[:200].casefold(), by_folded, n=1):
        return f'{missing}; did you mean "{by_folded[close[0]]}"?'
    if not names:
        return f"{missing}; there are none"
    return f"{missing}; choose from {listing(names)}"


def listing(names: Iterable[str]) -> str:
    """Quote the first few names, and count the rest."""
    quoted = [f'"{name}"' for name in names]
    more = f" and {len(quoted) - _LISTED} more" if len(quoted) > _LISTED else ""
    return ", ".join(quoted[:_LISTED]) + more


def chain(names: Sequence[str]) -> str:
    """A path from one name to the next, without the middle of a long one."""
    half = _LISTED // 2
    return " → ".join(names if len(names) <= _LISTED + 1 else [*names[:half], "…", *names[-half:]])
