"""Putting things into a phrase's slots."""

import math
from collections.abc import Collection

import numpy as np

from graph_core.world.vague.sampling import kernels
from graph_core.world.vague.syntax import FIRST_NAME, ME, NEAREST, Phrase
from graph_core.world.vague.things import COLUMNS, Floats, Rows, Thing, Things, X, Z
from graph_core.world.vague.words import RuleError, composed

MOST_CHOICES = 50_000  # of a thing for each tag in a condition


class Binder:
    """What one agent knows at one moment."""

    def __init__(self, things: Things, agent: Thing | None, dead_ahead: bool = True) -> None:
        self.things, self.agent, self.dead_ahead = things, agent, dead_ahead
        self.me = np.array(agent.columns(), float) if agent else np.zeros(COLUMNS)
        self.table = things.table
        self._own_name = composed(agent.name) if agent else None
        self._matches: dict[str, Rows] = {}

    def matches(self, phrase: Phrase, most: int) -> list[Rows] | None:
        """The rows of `table` that each name may stand for, or None if one is unknown."""
        found = [self._matching(name) for name in phrase.names]
        counts = [len(rows) for rows in found]
        if 0 in counts:
            return None
        # A name that the phrase doesn't use can't change its truth, and ties go to the lowest id.
        found = [rows if FIRST_NAME + name in phrase.slots else rows[:1] for name, rows in enumerate(found)]
        while math.prod(counts := [len(rows) for rows in found]) > most:
            longest = counts.index(max(counts))
            found[longest] = self._closer_half(found[longest])
        return found

    def slots(self, phrase: Phrase, nearest: bool, skipped: Collection[float] = ()) -> tuple[Floats, Floats] | None:
        """Each slot's shape and the point at which it is tested, filled in for the agent and for `nearest`."""
        if self.agent is None:
            for word in phrase.mentions:
                if word.terminal != "NAME":
                    cause = f'"{word.value}" has a meaning only for a character; expected a name'
                    raise RuleError(phrase.text, word.start, word.end, cause)
        shapes = np.zeros((FIRST_NAME + len(phrase.names), COLUMNS))
        shapes[ME] = self.me
        subjects = shapes.copy()
        if nearest:
            ids = np.array(list(skipped), float)
            if not kernels().find_nearest(self.things.table, self.things.known, ids, self.dead_ahead, shapes, subjects):
                return None
        return shapes, subjects

    def test(
        self, condition: Phrase, nearest: bool = False, skipped: Collection[float] = ()
    ) -> tuple[float, Floats] | None:
        """A condition's truth with its best matches, and the shapes of those; None if anything in it is unknown."""
        found = self.matches(condition, MOST_CHOICES)
        slots = self.slots(condition, nearest or NEAREST in condition.slots, skipped)
        if found is None or slots is None:
            return None
        rows = np.concatenate(found) if found else np.empty(0, np.int64)
        counts = np.array([len(each) for each in found], np.int64)
        stack = np.empty((condition.depth + 2, 1))
        truth = kernels().best_match(condition.code, self.table, rows, counts, *slots, stack)
        return (truth, slots[0]) if math.isfinite(slots[0].sum()) else None

    def _matching(self, name: str) -> Rows:
        if name not in self._matches:
            if name == self._own_name:  # nobody sees themselves, yet several characters may share one text of rules
                self.table = np.vstack([self.things.table, self.me])
                self._matches[name] = np.array([len(self.things.table)], np.int64)
            else:
                self._matches[name] = self.things.matching(name)
        return self._matches[name]

    def _closer_half(self, rows: Rows) -> Rows:
        distances = np.hypot(self.table[rows, X] - self.me[X], self.table[rows, Z] - self.me[Z])
        return rows[np.sort(np.argsort(distances, kind="stable")[: len(rows) // 2])]
