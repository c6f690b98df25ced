"""Parsed rules: postfix code over numbered slots, each of which holds a thing while the code runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graph_core.world.vague.words import RuleError, Word

# The agent and `nearest` have the first slots. A phrase's names follow.
ME, NEAREST, FIRST_NAME = range(3)
NO_SLOT = -1

# An instruction's columns, and what it can do. The four directions are in the order of the words for them.
OPERATION, SUBJECT, REFERENCE, OBSERVER = range(4)
NEAR, FRONT, BEHIND, LEFT, RIGHT, NOT, VERY, AND, OR = range(9)


@dataclass(frozen=True, eq=False)
class Phrase:
    """A place or a condition."""

    text: str  # all that was parsed with it
    code: NDArray[np.int64]  # (instructions, 4)
    depth: int  # of the stack that the code needs
    names: tuple[str, ...]  # by slot, from FIRST_NAME; a rule's two phrases share them
    mentions: tuple[Word, ...]  # each name, `*me` and `nearest`, as written
    slots: frozenset[int]  # those that it uses
    references: tuple[int, ...]  # the slots that it is near, behind or between: not subjects or observers
    pairs: tuple[tuple[int, int], ...]  # those that it is between
    distant: bool  # it holds `far` or `not near`
    supports: tuple[tuple[int, ...], ...]  # for each of these, it is 0 wherever it is near none of the slots


@dataclass(frozen=True, eq=False)
class Rule:
    label: str  # its number as written, else its place in the text, from 1
    condition: Phrase
    effector: str
    place: Phrase
    line: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Rules:
    text: str
    rules: tuple[Rule, ...]
    errors: tuple[RuleError, ...]  # one for each rule that was left out

    @property
    def mentions(self) -> tuple[Word, ...]:
        return tuple(word for rule in self.rules for word in rule.condition.mentions + rule.place.mentions)
