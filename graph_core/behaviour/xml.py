"""XML from users, with line numbers. A DTD is refused, so no entity is ever expanded and nothing is fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from graph_core.errors import KinetreeError
from graph_core.storage import MEGABYTE

MOST_CHARACTERS = 16 * MEGABYTE
MOST_ELEMENTS = 200_000
DEEPEST = 100

_CURLY_QUOTES = "\u201c\u201d\u2018\u2019\u201e"
_BLANK_LINES = re.compile(rb"\A(?:\xef\xbb\xbf)?\s+(?=<\?xml)")


class XmlError(KinetreeError):
    def __init__(self, line: int, cause: str, root: "Element | None" = None) -> None:
        super().__init__(line, cause, root)
        self.line, self.cause = line, cause
        self.root = root  # as far as it was read

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


@dataclass(eq=False)
class Element:
    name: str
    namespace: str  # "" for none
    # One in a namespace is called "{namespace}name". A name whose prefix was never declared keeps that prefix.
    attributes: dict[str, str]
    line: int
    content: list["Element | str"] = field(default_factory=list)

    @property
    def children(self) -> list["Element"]:
        return [each for each in self.content if isinstance(each, Element)]

    @property
    def text(self) -> str:
        """Its own, without that of its children."""
        return "".join(each for each in self.content if isinstance(each, str))

    def walk(self) -> Iterator["Element"]:
        """Itself and all below it, in the order of the file."""
        yield self
        for child in self.children:
            yield from child.walk()


def parse(source: str | bytes) -> Element:
    """The root. Bytes are decoded as XML says: by their byte order mark or declaration, and else as UTF-8."""
    if len(source) > MOST_CHARACTERS:
        raise XmlError(1, f"it is longer than {MOST_CHARACTERS // MEGABYTE} MB")
    return _Reader(source).read()


def read(path: Path) -> bytes:
    """A file's bytes for `parse`, which is left to refuse one that is too long."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_CHARACTERS + 1)
    except OSError as error:
        raise KinetreeError(f"{path}: {error.strerror or error}") from None


class _Reader:
    def __init__(self, source: str | bytes) -> None:
        # Text that is pasted, or in triple quotes, starts with a blank line, which XML forbids before a declaration.
        self._source = source.lstrip("\ufeff \t\r\n") if isinstance(source, str) else _BLANK_LINES.sub(b"", source)
        skipped = source[: len(source) - len(self._source)]
        self._skipped = skipped.count("\n") if isinstance(skipped, str) else skipped.count(b"\n")
        self._open = [Element("", "", {}, 0)]
        self._prefixes: list[dict[str, str]] = [{}]  # of each open element
        self._count = 0
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._open[-1].content.append(text)
        parser.StartDoctypeDeclHandler = self._doctype

    def read(self) -> Element:
        try:
            self._parser.Parse(self._source, True)
        except expat.ExpatError as error:
            raise XmlError(error.lineno + self._skipped, self._explained(error), self._root) from None
        except (ValueError, LookupError) as error:
            raise self._refusal(f"its text can't be decoded ({error}); save it as UTF-8") from None
        return self._open[0].children[0]

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MOST_ELEMENTS or len(self._open) > DEEPEST:
            raise self._refusal(f"it may hold {MOST_ELEMENTS:,} elements, nested up to {DEEPEST} deep")
        declared = {key[6:]: value for key, value in attributes.items() if key.partition(":")[0] == "xmlns"}
        self._prefixes.append(declared)
        element = Element(*self._resolved(name), {}, self._parser.CurrentLineNumber + self._skipped)
        for key, value in attributes.items():
            if key.partition(":")[0] != "xmlns":
                key, namespace = self._resolved(key) if ":" in key else (key, "")
                element.attributes[f"{{{namespace}}}{key}" if namespace else key] = value
        self._open[-1].content.append(element)
        self._open.append(element)

    def _end(self, _: str) -> None:
        del self._open[-1], self._prefixes[-1]

    def _resolved(self, name: str) -> tuple[str, str]:
        """Expat would refuse a prefix that is not declared, which other realizers' requests have."""
        prefix, _, local = name.rpartition(":")
        return next(((local, each[prefix]) for each in reversed(self._prefixes) if prefix in each), (name, ""))

    @property
    def _root(self) -> Element | None:
        return next(iter(self._open[0].children), None)

    def _doctype(self, *_: object) -> None:
        raise self._refusal("a DOCTYPE is not allowed, and entities are never expanded")

    def _refusal(self, cause: str) -> XmlError:
        return XmlError(self._parser.CurrentLineNumber + self._skipped, cause, self._root)

    def _explained(self, error: expat.ExpatError) -> str:
        cause = f"{expat.ErrorString(error.code)}, at column {error.offset + 1}"
        text = self._source if isinstance(self._source, str) else self._source.decode(errors="replace")
        line = "".join(text.splitlines()[error.lineno - 1 : error.lineno])
        if any(quote in line[max(error.offset - 1, 0) : error.offset + 2] for quote in _CURLY_QUOTES):
            return f'{cause}; put straight quotes (") round a value'
        if error.code == _CODES[expat.errors.XML_ERROR_INCORRECT_ENCODING]:
            return f"{cause}; delete the encoding from the first line, as the file is saved in another"
        if "\ufffd" in line:
            return f"{cause}; save the file as UTF-8"
        if (found := line[error.offset : error.offset + 1]).isspace() and not found.isascii():
            return f"{cause}; there is a special space (U+{ord(found):04X}) here; use a plain one"
        if line.startswith("```"):
            return f"{cause}; this line is a fence from Markdown; delete it"
        if line[: error.offset].endswith("--"):
            return f'{cause}; a comment can\'t hold "--"'
        if error.code == _CODES[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT] and self._root:
            return f"{cause}; there may be only one <{self._root.name}>, and nothing after it"
        if "&" in line[: error.offset + 1] and error.code in _AMPERSAND_ERRORS:
            return f'{cause}; write "&" as "&amp;"'
        if len(self._open) > 1 and error.code in _UNCLOSED_ERRORS:
            return f"{cause}; <{self._open[-1].name}> of line {self._open[-1].line} is still open"
        return cause


_CODES = expat.errors.codes
_AMPERSAND_ERRORS = _CODES[expat.errors.XML_ERROR_INVALID_TOKEN], _CODES[expat.errors.XML_ERROR_UNDEFINED_ENTITY]
_UNCLOSED_ERRORS = _CODES[expat.errors.XML_ERROR_TAG_MISMATCH], _CODES[expat.errors.XML_ERROR_NO_ELEMENTS]
