"""Finding one's way in XML that is half typed, and that no parser would take."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Literal, NamedTuple

_TAG = re.compile(r"""<!--.*?(?:-->|\Z)|<(/?)([^\s<>/!?"'=]+)((?:[^<>"']|"[^"<]*"|'[^'<]*')*+)>""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_TYPING = re.compile(r"""<(/?)([^\s<>/!?"'=]*+)((?:[^<>"']|"[^"<]*"|'[^'<]*')*+)(["'][^<]*)?""")
_LAST_WORD = re.compile(r"(?<![\w:.-])([\w:.-]*+)\s*=?\s*\Z")


class Tag(NamedTuple):
    name: str
    start: int
    end: int
    kind: Literal["open", "close", "whole"]
    inner: str

    @property
    def attributes(self) -> dict[str, str]:
        return attributes_in(self.inner)


class Spot(NamedTuple):
    """What is being typed at a place."""

    wanted: Literal["element", "closing", "attribute", "value", "text"]
    typed: str
    parents: list[Tag]  # that are open there, from the root down
    element: str = ""
    attribute: str = ""
    given: dict[str, str] = {}  # noqa: RUF012  # the element's attributes so far


def attributes_in(inner: str) -> dict[str, str]:
    return {each[1]: unescape(each[2] or each[3] or "") for each in _ATTRIBUTE.finditer(inner)}


def tags(text: str) -> Iterator[Tag]:
    for each in _TAG.finditer(text):
        if each[2]:
            kind: Literal["open", "close", "whole"] = "close" if each[1] else "whole" if each[3][-1:] == "/" else "open"
            yield Tag(each[2], each.start(), each.end(), kind, each[3])


def root_of(text: str) -> str:
    return next((tag.name for tag in tags(text)), "")


def open_at(text: str, offset: int) -> list[Tag]:
    parents: list[Tag] = []
    for tag in tags(text[:offset]):
        if tag.kind == "open":
            parents.append(tag)
        elif tag.kind == "close" and parents:
            parents.pop()
    return parents


def spot_at(text: str, offset: int) -> Spot:
    parents = open_at(text, offset)
    in_comment = text.rfind("<!--", 0, offset) > text.rfind("-->", 0, offset)
    if in_comment or not (found := _TYPING.fullmatch(text, max(text.rfind("<", 0, offset), 0), offset)):
        return Spot("text", "", parents)
    closes, name, inner, value = found.groups()
    if not inner and not value:
        return Spot("closing" if closes else "element", name, parents)
    word = last[1] if (last := _LAST_WORD.search(inner)) else ""
    if value:
        return Spot("value", value[1:], parents, name, word, attributes_in(inner))
    if closes or not inner.endswith(word) or not inner[: len(inner) - len(word)][-1:].isspace():
        return Spot("text", "", parents)
    return Spot("attribute", word, parents, name, given=attributes_in(inner))


def indent_at(text: str, offset: int) -> str:
    """Of the line that holds that place."""
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]
