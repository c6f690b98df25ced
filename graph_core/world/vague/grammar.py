"""The grammar, what it allows next, and what is said when something else comes."""

import difflib
import functools
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from graph_core.world.vague.words import SPELLINGS, RuleError, Word, words

if TYPE_CHECKING:
    from lark import Lark
    from lark.parsers.lalr_interactive_parser import InteractiveParser

Start = Literal["rules", "place", "condition"]

LONGEST_TEXT = 100_000  # characters
END = "$END"

_GRAMMAR = r"""
rules: rule*
rule: [NUMBER _COLON] IF condition _THEN EFFECTOR place

?condition: clauses (_OR clauses)+ -> either | clauses
?clauses: clause (_AND clause)+ -> both | clause
?clause: HEDGE clause -> hedged | OPEN condition CLOSE -> bracketed | _thing predicate -> about | relation
?predicate: HEDGE predicate -> hedged | relation

?place: term (_OR term)+ -> either | term
?term: factor (_AND factor)+ -> both | factor
?factor: HEDGE factor -> hedged | OPEN place CLOSE -> bracketed | relation

relation: _IN? (PLAIN _thing | DEICTIC _thing _ASB _thing | BETWEEN _thing _AND _thing)
_thing: ME | NEAREST | NAME

%declare NUMBER NAME
"""
_DESCRIPTIONS = {
    "NAME": "a name",
    "PLAIN": 'a relation such as "near"',
    "NUMBER": "a rule's number",
    END: "the end",
}
_SHOWN = 40  # characters of a word


@functools.cache
def _parser() -> "Lark":
    from lark import Lark  # a tenth of a second that scenes without rules need not wait
    from lark.lexer import Lexer

    class Fed(Lexer):
        """The words are fed to the parser one at a time, so it needs no lexer of its own."""

        def __init__(self, configuration: object) -> None: ...

        def lex(self, *state: Any) -> Any:
            return iter(())

    grammar = f"{_GRAMMAR}%declare {' '.join(SPELLINGS)}\n"
    return Lark(grammar, parser="lalr", lexer=Fed, start=["rules", "place", "condition"])


def _feed(given: Sequence[Word], start: Start) -> tuple["InteractiveParser", int, Any]:
    """The parser, how many of the words it took, and its tree if the last of those was the end."""
    from lark import Token, UnexpectedToken

    parser, tree = _parser().parse_interactive("", start), None
    for count, word in enumerate(given):
        try:
            tree = parser.feed_token(Token(word.terminal, word))
        except UnexpectedToken:
            return parser, count, None
    return parser, len(given), tree


def following(given: Sequence[Word], start: Start) -> set[str]:
    """The terminals that may come after these words. None may, after a mistake."""
    parser, taken, _ = _feed(given, start)
    return parser.accepts() if taken == len(given) else set()


def words_of(text: str) -> list[Word]:
    if len(text) > LONGEST_TEXT:
        raise RuleError(text, LONGEST_TEXT, len(text), f"the text may have at most {LONGEST_TEXT:,} characters")
    return [word for word in words(text) if word.terminal != "COMMENT"]


def split_rules(given: list[Word]) -> list[list[Word]]:
    """The words of each rule, sound or not. One begins at "if", or at the number before it."""
    terminals = [word.terminal for word in given]
    starts = {0}
    for at, terminal in enumerate(terminals):
        numbered = terminal == "NUMBER" and {"_COLON", "IF"} & {*terminals[at + 1 : at + 3]}
        if numbered or (terminal == "IF" and "NUMBER" not in terminals[max(at - 2, 0) : at]):
            starts.add(at)
    return [given[start:end] for start, end in itertools.pairwise(sorted({*starts, len(given)}))]


def tree_of(text: str, given: list[Word], start: Start) -> Any:
    """lark's tree of some of the text's words. Each token's value is a `Word`."""
    end = given[-1].end if given else 0
    given = [*given, Word(END, "", end, end)]
    _, taken, tree = _feed(given, start)
    if taken < len(given):
        word = given[taken]
        raise RuleError(text, word.start, word.end, _complaint(text, given[: taken + 1], start))
    return tree


def _complaint(text: str, given: list[Word], start: Start) -> str:
    word, allowed = given[-1], following(given[:-1], start)
    if word.terminal == "UNCLOSED":
        return "expected a closing quote before the end of the line"
    written = text[word.start : word.end][:_SHOWN]
    written = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in written)
    found = "the end" if word.terminal == END else f'"{word.value[:_SHOWN] if _is_quoted(text, word) else written}"'
    return f"expected {_listed(allowed)}, found {found}{_hint(text, given, allowed)}"


def _is_quoted(text: str, word: Word) -> bool:
    return word.terminal == "NAME" and text[word.start] in '"\u201c\u201d\u201e' and word.value.isprintable()


def _listed(allowed: set[str]) -> str:
    choices: list[str] = []
    for terminal in ("NAME", *SPELLINGS, "NUMBER", END):
        if terminal in allowed and terminal not in ("DEICTIC", "BETWEEN", "_IN"):  # "a relation" covers those
            described = _DESCRIPTIONS.get(terminal)
            choices += [described] if described else [f'"{spelling}"' for spelling in SPELLINGS[terminal]]
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _hint(text: str, given: list[Word], allowed: set[str]) -> str:
    word = given[-1]
    if word.value in ("'", "\u2018", "\u2019", "`"):
        return "; put a name in double quotes"
    if word.terminal in ("NAME", "STARRED"):
        keywords = [spelling for terminal in sorted(allowed) for spelling in SPELLINGS.get(terminal, ())]
        if close := difflib.get_close_matches(word.value[:_SHOWN].lower(), keywords, n=1, cutoff=0.65):
            return f'; did you mean "{close[0]}"?'
    after_name = len(given) > 1 and given[-2].terminal == "NAME" and not _is_quoted(text, given[-2])
    if word.terminal in ("NAME", "NUMBER") and after_name:
        return "; a name of several words needs quotes"
    if "NAME" in allowed and "PLAIN" not in allowed and word.terminal != "NAME" and word.value[:1].isalnum():
        return "; if that is a name, put it in quotes"
    return ""
