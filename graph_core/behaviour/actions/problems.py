"""What is wrong with a script or a plan, each thing with its line."""

from collections.abc import Collection
from typing import NamedTuple

from graph_core.errors import unknown

MOST = 1000

_MOST_HINTS = 50  # finding the likeliest name among many takes a while


class Problem(NamedTuple):
    line: int
    cause: str
    file: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.file, f"line {self.line}", self.cause]))


class TooMany(Exception):
    """Looking further would help nobody."""


class Problems:
    """One that is met again, as in a reused element, is kept once."""

    def __init__(self, file: str = "") -> None:
        self._file = file
        self._found: dict[Problem, None] = {}
        self._hints: dict[tuple[int, str, str], str] = {}
        self.errors = 0  # counts repeats too

    def error(self, line: int, cause: str) -> None:
        self._found[Problem(line, cause, self._file)] = None
        self.errors += 1
        if len(self._found) >= MOST:
            raise TooMany

    def unknown(self, line: int, what: str, name: str, known: Collection[str], where: str = "") -> None:
        if (key := (line, what, name)) not in self._hints:
            self._hints[key] = unknown(what, name, known) if len(self._hints) < _MOST_HINTS else f'no {what} "{name}"'
        self.error(line, where + self._hints[key])

    def listed(self) -> list[Problem]:
        return sorted(self._found, key=lambda problem: problem.line)


def seconds(time: float) -> str:
    return f"{round(time, 6):.12g} s"
