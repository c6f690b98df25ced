"""Reading an element's attributes, each with a message that says what it should have been."""

import math
from collections.abc import Collection, Iterator
from pathlib import Path

from graph_core.behaviour.bml.faults import RefusalError, Trouble
from graph_core.behaviour.xml import Element
from graph_core.errors import unknown

CORE = "http://www.bml-initiative.org/bml/bml-1.0"
EXTENSIONS = "http://www.bml-initiative.org/bml/coreextensions-1.0"
KINETREE = "urn:kinetree:bml"

_ANYONES = ("{http://www.w3.org/2001/XMLSchema-instance}", "xml:")


def malformed(cause: str) -> RefusalError:
    return RefusalError(Trouble.PARSING_FAILURE, cause)


def own(name: str) -> str:
    """The key of an attribute in Kinetree's namespace."""
    return f"{{{KINETREE}}}{name}"


def advice(name: str) -> str:
    """For a name whose prefix was never declared."""
    prefix = name.partition(":")[0]
    if ":" not in name or name.startswith("{"):
        return ""
    address = {"kt": KINETREE, "ext": EXTENSIONS}.get(prefix, "...")
    return f'; its prefix needs xmlns:{prefix}="{address}" on <bml>'


class Attributes:
    """It notes which are asked for, so that the rest can be warned of."""

    def __init__(self, element: Element, folder: Path | None = None) -> None:
        self.element, self.folder = element, folder
        self._asked: list[str] = []
        self._inner: list[Attributes] = []

    def children(self, *names: str) -> list["Attributes"]:
        """All of them, which may have only these names. A <description> is for realizers that know its type."""
        children = [child for child in self.element.children if child.name != "description"]
        for child in children:
            if child.name not in names:
                cause = unknown("element", child.name, names) if names else f"no <{child.name}>"
                raise malformed(f"<{self.element.name}> holds {cause}{advice(child.name)}")
        found = [Attributes(child, self.folder) for child in children]
        self._inner += found
        return found

    def optional(self, name: str) -> str | None:
        self._asked.append(name)
        value = self.element.attributes.get(name)
        return None if value is None else value.strip()

    def text(self, name: str) -> str:
        if not (value := self.optional(name)):
            likely = [key for key in self.element.attributes if key != name and key.casefold() == name.casefold()]
            raise malformed(f'<{self.element.name}> needs "{name}"' + "".join(f', not "{key}"' for key in likely))
        return value

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        """In capitals, however it is written."""
        value = self.text(name) if default is None else self.optional(name) or default
        if value.upper() not in choices and value != default:
            raise malformed(f"there is {unknown(name, value, choices)}")
        return value.upper()

    def number(self, name: str, default: float, low: float, high: float) -> float:
        if (text := self.optional(name)) is None:
            return default
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise malformed(f'{name} is a number from {low:g} to {high:g}, such as {default:g}, not "{text[:40]}"')
        return value

    def whole_number(self, name: str, default: int, low: int, high: int) -> int:
        if (value := self.number(name, default, low, high)) != int(value):
            raise malformed(f"{name} is a whole number, not {value:g}")
        return int(value)

    def path(self, name: str) -> Path | None:
        return (self.folder or Path()) / text.replace("\\", "/") if (text := self.optional(name)) else None

    def unread(self) -> Iterator[tuple[int, str]]:
        """The line and the cause for each that nobody has asked for."""
        for key in self.element.attributes:
            if key not in self._asked and not key.startswith(_ANYONES):
                known = [name.replace(own(""), "kt:") for name in self._asked]
                cause = f'no attribute "{key}"' if ":" in key else unknown("attribute", key, known)
                yield self.element.line, f"<{self.element.name}> has {cause}{advice(key)}"
        for inner in self._inner:
            yield from inner.unread()
