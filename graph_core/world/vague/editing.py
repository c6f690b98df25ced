"""What an editor's rule box needs: highlighting, completion, and names that mean nothing. Offsets count code points."""

from collections.abc import Iterable
from typing import NamedTuple

from graph_core.errors import unknown
from graph_core.world.vague.grammar import LONGEST_TEXT, Start, following, split_rules
from graph_core.world.vague.syntax import Phrase, Rules
from graph_core.world.vague.words import SPELLINGS, RuleError, Word, composed, spelled, words

_ROLES = {
    "keyword": ("IF", "_THEN"),
    "operator": ("_AND", "_OR", "HEDGE"),
    "relation": ("PLAIN", "DEICTIC", "BETWEEN", "_IN", "_ASB"),
    "effector": ("EFFECTOR",),
    "pronoun": ("ME", "NEAREST"),
    "name": ("NAME",),
    "number": ("NUMBER",),
    "punctuation": ("OPEN", "CLOSE", "_COLON"),
    "comment": ("COMMENT",),
    "error": ("UNCLOSED", "STARRED", "STRAY"),
}
_ROLE_OF = {terminal: role for role, terminals in _ROLES.items() for terminal in terminals}
_MOST_MISSING = 20  # each compares a name with every one in the scene


class Span(NamedTuple):
    start: int
    end: int
    role: str  # keyword, operator, relation, effector, pronoun, name, number, punctuation, comment or error


class Completions(NamedTuple):
    """Any of `words` may replace `text[start:end]`."""

    start: int
    end: int
    words: list[str]


def spans(text: str) -> list[Span]:
    """No word crosses a line, so `text` may be one line of many."""
    return [Span(word.start, word.end, _ROLE_OF[word.terminal]) for word in words(text)]


def completions(text: str, cursor: int, names: Iterable[str] = (), start: Start = "rules") -> Completions:
    """The keywords and `names` that may stand at the cursor, and begin with what has been typed of the word there."""
    before = [word for word in words(text[:LONGEST_TEXT]) if word.start < cursor]
    current = Word("", "", cursor, cursor)
    if before and before[-1].end >= cursor and _ROLE_OF[before[-1].terminal] != "punctuation":
        current = before.pop()
    if current.terminal == "COMMENT" or cursor > LONGEST_TEXT:
        return Completions(cursor, cursor, [])
    before = [word for word in before if word.terminal != "COMMENT"]
    if start == "rules" and before:
        before = split_rules(before)[-1]  # a mistake in an earlier rule is no reason to offer nothing
    allowed = following(before, start)
    if not _has_subject(before, start):
        allowed -= {"PLAIN", "DEICTIC", "BETWEEN", "_IN"}
    typed = composed(text[current.start : cursor]).casefold()
    bare = typed.strip('"\u201c\u201d\u201e')
    offered = [
        spelling
        for terminal, spellings in SPELLINGS.items()
        for spelling in spellings
        if terminal in allowed and (spelling.startswith(typed) or spelling.startswith(f"*{typed}"))
    ]
    if "NAME" in allowed:
        fitting = sorted({name for name in names if composed(name).casefold().startswith(bare)})
        offered += filter(None, map(spelled, fitting))
    # An unclosed quote runs to the end of the line, and what follows the cursor there is not part of the name.
    return Completions(current.start, cursor if current.terminal == "UNCLOSED" else current.end, offered)


def _has_subject(before: list[Word], start: Start) -> bool:
    for word in reversed(before):
        if word.terminal in ("NAME", "ME", "NEAREST", "IF"):
            return word.terminal != "IF"
    return start == "place"


def missing_names(parsed: Rules | Phrase, names: Iterable[str]) -> list[RuleError]:
    """An error where each name that is not among `names`, the scene's names and tags, is first used; up to 20."""
    known = dict.fromkeys(map(composed, names))
    errors: dict[str, RuleError] = {}
    for word in parsed.mentions:
        if word.terminal == "NAME" and word.value not in known and word.value not in errors:
            if len(errors) == _MOST_MISSING:
                break
            errors[word.value] = RuleError(parsed.text, word.start, word.end, unknown("object", word.value, known))
    return list(errors.values())
