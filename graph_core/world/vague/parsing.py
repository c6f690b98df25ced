"""From text to rules, places and conditions."""

import bisect
import functools
from dataclasses import replace
from typing import Any

import numpy as np

from graph_core.world.vague import syntax
from graph_core.world.vague.grammar import split_rules, tree_of, words_of
from graph_core.world.vague.syntax import NO_SLOT, Phrase, Rule, Rules
from graph_core.world.vague.words import RuleError, Word, line_ends

DEEPEST = 50  # brackets and hedges inside one another
MOST_RELATIONS = 200  # in one place or condition
MOST_RULES = 500

_DIRECTIONS = {"front_of": syntax.FRONT, "behind": syntax.BEHIND, "left_of": syntax.LEFT, "right_of": syntax.RIGHT}
_Supports = list[tuple[int, ...]]


def parse_rules(text: str) -> Rules:
    rules = parse_sound_rules(text)
    if rules.errors:
        raise RuleError(text, rules.errors[0].start, rules.errors[0].end, rules.errors[0].cause)
    return rules


@functools.lru_cache(maxsize=256)
def parse_sound_rules(text: str) -> Rules:
    """Never raises: a rule with a mistake is left out, and its error listed, so the others go on working."""
    rules: list[Rule] = []
    errors: list[RuleError] = []
    try:
        pieces = split_rules(words_of(text))
    except RuleError as error:
        return Rules(text, (), (error,))
    ends = line_ends(text)
    for position, piece in enumerate(pieces[:MOST_RULES], 1):
        try:
            rules.append(_rule(text, piece, position, bisect.bisect_right(ends, piece[0].start) + 1))
        except RuleError as error:
            errors.append(error.with_traceback(None))
    if len(pieces) > MOST_RULES:
        word = pieces[MOST_RULES][0]
        errors.append(RuleError(text, word.start, word.end, f"there may be at most {MOST_RULES} rules"))
    return Rules(text, tuple(rules), tuple(errors))


@functools.lru_cache(maxsize=1024)
def parse_place(text: str) -> Phrase:
    return _Writer(text, {}, is_condition=False).phrase(tree_of(text, words_of(text), "place"))


@functools.lru_cache(maxsize=1024)
def parse_condition(text: str) -> Phrase:
    return _Writer(text, {}, is_condition=True).phrase(tree_of(text, words_of(text), "condition"))


def _rule(text: str, piece: list[Word], position: int, line: int) -> Rule:
    number, _, condition_tree, effector, place_tree = tree_of(text, piece, "rules").children[0].children
    slots: dict[str, int] = {}
    condition = _Writer(text, slots, is_condition=True).phrase(condition_tree)
    place = _Writer(text, slots, is_condition=False).phrase(place_tree)
    condition = replace(condition, names=place.names)
    label = str(position) if number is None else number.value.value
    return Rule(label, condition, effector.value.value, place, line, piece[0].start, piece[-1].end)


class _Writer:
    """Writes one phrase's code, in the order of its text, which is the order in which subjects are inherited."""

    def __init__(self, text: str, slots: dict[str, int], is_condition: bool) -> None:
        self.text, self.slots, self.is_condition = text, slots, is_condition
        self.code: list[tuple[int, int, int, int]] = []
        self.mentions: list[Word] = []
        self.used: set[int] = set()
        self.references: list[int] = []
        self.pairs: list[tuple[int, int]] = []
        self.subject = NO_SLOT
        self.distant = False
        self.relations = self.height = self.depth = 0

    def phrase(self, tree: Any) -> Phrase:
        supports = self._write(tree, nesting=0, negated=False)
        return Phrase(
            text=self.text,
            code=np.array(self.code, np.int64),
            depth=self.depth,
            names=tuple(self.slots),
            mentions=tuple(self.mentions),
            slots=frozenset(self.used),
            references=tuple(dict.fromkeys(self.references)),
            pairs=tuple(dict.fromkeys(self.pairs)),
            distant=self.distant,
            supports=tuple(dict.fromkeys(supports)),
        )

    def _write(self, tree: Any, nesting: int, negated: bool) -> _Supports:
        if tree.data in ("both", "either"):
            return self._join(tree, nesting, negated)
        word, inner = tree.children[0].value, tree.children[1]
        if tree.data == "relation":
            return self._relation(word, [self._slot(token.value) for token in tree.children[1:]], negated)
        if tree.data == "about":
            self.subject = self._slot(word)
            return self._write(inner, nesting, negated)
        if nesting == DEEPEST:
            raise self._error(word, f'brackets, "not" and "very" may be nested at most {DEEPEST} deep')
        supports = self._write(inner, nesting + 1, negated or word.value == "not")
        if tree.data == "hedged":
            self._emit(syntax.NOT if word.value == "not" else syntax.VERY)
        return [] if word.value == "not" else supports

    def _join(self, tree: Any, nesting: int, negated: bool) -> _Supports:
        parts: list[_Supports] = []
        for child in tree.children:
            parts.append(self._write(child, nesting, negated))
            if len(parts) > 1:
                self._emit(syntax.AND if tree.data == "both" else syntax.OR)
        if tree.data == "both":
            return [support for part in parts for support in part]
        return [tuple(dict.fromkeys(slot for part in parts for slot in part[0]))] if all(parts) else []

    def _relation(self, word: Word, slots: list[int], negated: bool) -> _Supports:
        self.relations += 1
        if self.relations > MOST_RELATIONS:
            raise self._error(word, f"a place or a condition may have at most {MOST_RELATIONS} relations")
        if self.is_condition and self.subject == NO_SLOT:
            raise self._error(word, f'expected a subject before "{word.value}": a name, "*me" or "nearest"')
        self.references.append(slots[0])
        if word.value == "between":
            first, second = slots
            self.references.append(second)
            self.pairs.append((first, second))
            self._emit(syntax.FRONT, first, second)
            self._emit(syntax.FRONT, second, first)
            self._emit(syntax.AND)
        elif word.value in ("near", "far"):
            self.distant |= negated or word.value == "far"
            self._emit(syntax.NEAR, slots[0])
            if word.value == "near":
                return [(slots[0],)]
            self._emit(syntax.NOT)
        else:
            self._emit(_DIRECTIONS[word.value.removeprefix("d_")], *slots)
        return []

    def _slot(self, word: Word) -> int:
        if word.terminal == "NAME":
            slot = self.slots.setdefault(word.value, syntax.FIRST_NAME + len(self.slots))
        else:
            slot = syntax.ME if word.terminal == "ME" else syntax.NEAREST
        self.mentions.append(word)
        self.used.add(slot)
        return slot

    def _emit(self, operation: int, reference: int = NO_SLOT, observer: int = NO_SLOT) -> None:
        self.code.append((operation, self.subject, reference, observer))
        self.height += (reference != NO_SLOT) - (operation in (syntax.AND, syntax.OR))
        self.depth = max(self.depth, self.height)

    def _error(self, word: Word, cause: str) -> RuleError:
        return RuleError(self.text, word.start, word.end, cause)
