"""The expression language: its grammar, and the names that a piece of it uses."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from graph_core.errors import KinetreeError

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

LONGEST_EXPRESSION = 4000  # characters

_GRAMMAR = r"""
?start: choice
?choice: either | either _IF either _ELSE choice -> choose
?either: both | either OR both -> binary
?both: negation | both AND negation -> binary
?negation: comparison | NOT negation -> unary
?comparison: sum | sum (COMPARE sum)+ -> compare
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product (TIMES | OVER | MODULO) signed -> binary
?signed: atom | (MINUS | PLUS) signed -> unary
?atom: NUMBER -> number
     | (TRUE | FALSE) -> flag
     | TEXT -> text
     | (NAME | QUOTED) -> name
     | NAME "(" (choice ("," choice)*)? ")" -> call
     | atom "." NAME -> member
     | OPEN choice ("," choice)* "]" -> vector
     | "(" choice ")"

_IF.2: /if\b/i
_ELSE.2: /else\b/i
OR.2: /or\b/i | "||"
AND.2: /and\b/i | "&&"
NOT.2: /not\b/i | /!(?!=)/
TRUE.2: /true\b/i
FALSE.2: /false\b/i
COMPARE: "<=" | ">=" | "==" | "!=" | "<" | ">" | "≤" | "≥" | "≠"
PLUS: "+"
MINUS: "-" | "\u2212" | "\u2013"
TIMES: "*" | "\u00d7"
OVER: "/"
MODULO: "%"
OPEN: "["
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /(?:[^\W\d]|[^\x00-\x7f\s\u00d7\u2000-\u2bff])(?:\w|[^\x00-\x7f\s\u00d7\u2000-\u2bff])*/
QUOTED: /`[^`]+`/
TEXT: /["\u201c\u201d][^"\u201c\u201d]*["\u201c\u201d]/ | /['\u2018\u2019][^'\u2018\u2019]*['\u2018\u2019]/
%ignore /\s+/
"""
_KEYWORDS = {"if", "else", "or", "and", "not", "true", "false"}
_AXES = {"x", "y", "z"}


class ExpressionError(KinetreeError):
    def __init__(self, position: int | None, cause: str) -> None:
        super().__init__(f"column {(position or 0) + 1}: {cause}")


@functools.cache
def _parser() -> "Lark":
    from lark import Lark  # a tenth of a second that graphs without expressions need not wait

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


@functools.lru_cache(maxsize=4096)
def parse(text: str) -> "Tree[Token]":
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(text) > LONGEST_EXPRESSION:
        raise ExpressionError(LONGEST_EXPRESSION, f"an expression has at most {LONGEST_EXPRESSION} characters")
    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        hint = "; compare with ==" if error.char == "=" else "; close the quotes" if error.char in "\"'`" else ""
        raise ExpressionError(error.pos_in_stream, f'"{error.char}" has no meaning here{hint}') from None
    except UnexpectedToken as error:
        wanted = "a value" if "NUMBER" in error.expected else "a name" if "NAME" in error.expected else "an operator"
        if error.token.type == "$END":
            unclosed = text.count("(") > text.count(")") or text.count("[") > text.count("]")
            wanted = "a closing bracket" if unclosed and wanted == "an operator" else wanted
            wanted = '"else"' if wanted == "an operator" else wanted
            raise ExpressionError(len(text.rstrip()), f"the expression ends where {wanted} should follow") from None
        hint = "; write decimals with a point" if error.token == "," else ""
        raise ExpressionError(error.token.start_pos, f'expected {wanted}, found "{error.token}"{hint}') from None


def name_of(token: str) -> str:
    return token.strip("`")


def is_machine_reading(tree: "Tree[Token]") -> bool:
    """`gait.state` reads a node. Every other name is a variable or an input, as in `target.x`."""
    return tree.data == "member" and tree.children[0].data == "name" and tree.children[1].lower() not in _AXES  # type: ignore[union-attr]


def names(text: str, node: bool) -> list[str]:
    """The variables that `text` uses, or the machines that it reads. One that can't be parsed has none."""
    return [name_of(token) for token in _names(text, node)]


def rename(text: str, new_names: Mapping[str, str], node: bool) -> str:
    """`text` with variables renamed, or nodes. One that can't be parsed is left as it is."""
    for token in sorted(_names(text, node), key=lambda token: token.start_pos or 0, reverse=True):
        if (new := new_names.get(name_of(token), name_of(token))) != name_of(token):
            is_word = re.fullmatch(r"[^\W\d]\w*", new) and new.lower() not in _KEYWORDS
            text = _replace(text, [token], new if is_word else f"`{new}`")
    return text


def rename_state(text: str, machine: str, old: str, new: str) -> str:
    """`text` with the state renamed wherever it is compared with `machine.state`."""
    tokens = []
    for tree in _trees(text):
        sides: list[Tree[Token]] = tree.children[::2] if tree.data == "compare" else []  # type: ignore[assignment]
        if any(is_machine_reading(side) and name_of(side.children[0].children[0]) == machine for side in sides):  # type: ignore[union-attr,arg-type]
            tokens += [side.children[0] for side in sides if side.data == "text" and side.children[0][1:-1] == old]  # type: ignore[index]
    return _replace(text, tokens, f"'{new}'" if '"' in new else f'"{new}"')  # type: ignore[arg-type]


def _replace(text: str, tokens: list["Token"], new: str) -> str:
    for token in sorted(tokens, key=lambda token: token.start_pos or 0, reverse=True):
        text = text[: token.start_pos] + new + text[token.end_pos :]
    return text


def _trees(text: str) -> list["Tree[Token]"]:
    try:
        return list(parse(text).iter_subtrees())
    except ExpressionError:
        return []


def _names(text: str, node: bool) -> Iterator["Token"]:
    trees = _trees(text)
    nodes = {id(tree.children[0]) for tree in trees if is_machine_reading(tree)}
    return (tree.children[0] for tree in trees if tree.data == "name" and (id(tree) in nodes) == node)  # type: ignore[misc]
