"""From XML to a block. What is wrong becomes a fault, and the rest is kept."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from graph_core.behaviour import xml
from graph_core.behaviour.bml.attributes import CORE, EXTENSIONS, KINETREE, Attributes, advice, malformed
from graph_core.behaviour.bml.behaviours import CORE_BEHAVIOURS, OWN_BEHAVIOURS
from graph_core.behaviour.bml.behaviours.base import Behaviour
from graph_core.behaviour.bml.faults import Fault, RefusalError, Trouble
from graph_core.behaviour.bml.timing import LONGEST, Ref, Tie
from graph_core.errors import unknown

ROOT = "bml"
COMPOSITIONS = ("MERGE", "APPEND", "REPLACE")
MOST_BEHAVIOURS = 500
MOST_SYNCS = 5000  # <sync> elements, in speech and in constraints

_STANDARD = ("", CORE, EXTENSIONS)
_SYNCS = ("start", "ready", "attackPeak", "strokeStart", "stroke", "strokeEnd", "relax", "end")
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_TIME, _OFFSET = re.compile(rf"[-+]?{_NUMBER}"), re.compile(rf"([-+])\s*([-+]?{_NUMBER})$")
_NAME = re.compile(r"[^\W\d][\w.-]*")
_LONGEST_REF = 500


@dataclass
class Request:
    """One behaviour of a block."""

    id: str
    element: str
    line: int
    required: bool
    behaviour: Behaviour | None = None  # None for one that can't be played
    pins: dict[str, Ref] = field(default_factory=dict)  # by its own sync


class Constraint(NamedTuple):
    id: str
    line: int
    required: bool
    ties: tuple[Tie, ...]


@dataclass
class Block:
    id: str = ""
    character: str | None = None
    composition: str = "MERGE"
    requests: dict[str, Request] = field(default_factory=dict)
    constraints: list[Constraint] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @property
    def refused(self) -> bool:
        return any(fault.fatal for fault in self.faults)

    def drop(self, request: Request, refusal: RefusalError) -> None:
        self.faults.append(Fault(refusal.trouble, request.id, request.line, refusal.cause, request.required))
        request.behaviour = None


def block_of(root: xml.Element, folder: Path | None) -> Block:
    return _Reader(root, folder).block


def unreadable(error: xml.XmlError) -> Block:
    name = error.root.attributes.get("id", "") if error.root else ""
    return Block(name, faults=[Fault(Trouble.PARSING_FAILURE, "", error.line, error.cause, True)])


class _Reader:
    def __init__(self, root: xml.Element, folder: Path | None) -> None:
        self.block, self._folder = Block(), folder
        self._ids = {each.attributes.get("id", "").strip() for each in root.walk()} - {""}
        try:
            self._header(root)
        except RefusalError as refusal:
            self.block.faults.append(Fault(refusal.trouble, "", root.line, refusal.cause, True))
            return
        self._contents(root, required=False)

    def _header(self, root: xml.Element) -> None:
        block, given = self.block, Attributes(root)
        if root.name != ROOT or root.namespace not in ("", CORE):
            raise malformed(f'a block is a <bml> in the namespace "{CORE}"')
        block.id, block.character = _id_of(given), given.optional("characterId")
        block.composition = given.choice("composition", COMPOSITIONS, "MERGE")
        count = sum(len(each.children) if each.name == "required" else 1 for each in root.children)
        if count > MOST_BEHAVIOURS or sum(each.name == "sync" for each in root.walk()) > MOST_SYNCS:
            raise malformed(f"a block holds at most {MOST_BEHAVIOURS:,} behaviours and {MOST_SYNCS:,} <sync> elements")
        self._warn_unread(given, "")

    def _contents(self, parent: xml.Element, required: bool) -> None:
        if words := parent.text.split():
            cause = f'"{" ".join(words)[:40]}" is outside any behaviour; words to say go in <speech><text>'
            self.block.faults.append(Fault(Trouble.PARSING_FAILURE, "", parent.line, cause))
        for element in parent.children:
            is_standard, given = element.namespace in _STANDARD, Attributes(element, self._folder)
            subject = given.optional("id") or ""
            try:
                if is_standard and element.name == "required" and not required:
                    self._contents(element, required=True)
                elif is_standard and element.name == "constraint":
                    ties = tuple(tie for part in given.children(*_RELATIONS) for tie in self._ties(part))
                    self.block.constraints.append(Constraint(subject, element.line, required, ties))
                else:
                    self._request(given, required)
                self._warn_unread(given, subject)
            except RefusalError as refusal:
                self.block.faults.append(Fault(refusal.trouble, subject, element.line, refusal.cause, required))

    def _request(self, given: Attributes, required: bool) -> None:
        element, requests = given.element, self.block.requests
        request = Request(given.optional("id") or "", element.name, element.line, required)
        if request.id in requests:
            raise malformed(f"the behaviour of line {requests[request.id].line} has this id too")
        try:
            kind = _kind_of(element)
            _id_of(given)
            behaviour = kind(given)
            request.pins = {sync: self._ref(text) for sync in kind.syncs if (text := given.optional(sync)) is not None}
            request.pins |= {sync: self._ref(text) for sync, text in behaviour.marker_refs.items()}
            request.behaviour = behaviour
        except RefusalError:
            request.pins = self._sound_pins(element)
            raise
        finally:
            if request.id:
                requests[request.id] = request

    def _sound_pins(self, element: xml.Element) -> dict[str, Ref]:
        pins = {}
        for sync in _SYNCS:
            try:
                pins[sync] = self._ref(element.attributes.get(sync, "").strip())
            except RefusalError:
                continue
        return pins

    def _ties(self, part: Attributes) -> list[Tie]:
        refs, relation = [self._ref(each.text("ref")) for each in part.children("sync")], part.element.name
        if len(refs) < (least := _RELATIONS[relation]):
            raise malformed(f"<{relation}> needs at least {least} <sync ref>")
        if relation == "synchronize":
            return [Tie(refs[0], ref, "at") for ref in refs[1:]]
        point = self._ref(part.text("ref"))
        return [Tie(point, ref, "after") if relation == "after" else Tie(ref, point, "after") for ref in refs]

    def _ref(self, text: str) -> Ref:
        wrong = malformed(f'"{text[:80]}" is neither seconds, such as 1.5, nor a sync point, such as nod:stroke + 0.2')
        if len(text) > _LONGEST_REF:
            raise wrong
        names, offset = [], 0.0
        if _TIME.fullmatch(text):
            offset = float(text)
        else:
            # An id may itself end like an offset, as "word-2" does.
            found = None if text.rpartition(":")[2] in self._ids else _OFFSET.search(text)
            offset = float(found[2]) * (-1 if found[1] == "-" else 1) if found else 0.0
            names = [name.strip() for name in text[: found.start() if found else None].split(":")]
            if len(names) not in (2, 3) or not all(_NAME.fullmatch(name) or name in self._ids for name in names):
                raise wrong
        if abs(offset) > LONGEST:
            raise malformed(f'"{text[:80]}" is past the limit of {LONGEST:,.0f} seconds')
        block, behaviour, sync = [None] * (3 - len(names)) + names
        return Ref(None if block == self.block.id else block, behaviour, sync, offset, text)

    def _warn_unread(self, given: Attributes, subject: str) -> None:
        self.block.faults += [
            Fault(Trouble.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, subject, line, cause) for line, cause in given.unread()
        ]


_RELATIONS = {"synchronize": 2, "before": 1, "after": 1}  # and how many points each needs


def _id_of(given: Attributes) -> str:
    if ":" in (name := given.text("id")):
        raise malformed(f'an id can\'t hold ":", as "{name[:80]}" does')
    return name


def _kind_of(element: xml.Element) -> type[Behaviour]:
    name, is_standard = element.name, element.namespace in _STANDARD and ":" not in element.name
    known = CORE_BEHAVIOURS if is_standard else OWN_BEHAVIOURS if element.namespace == KINETREE else {}
    if name in known:
        return known[name]
    cause = f"there is {unknown('behaviour', name, known)}" if known else f"<{name}> is not known{advice(name)}"
    if name in OWN_BEHAVIOURS:
        cause = f'<{name}> is Kinetree\'s own; write <kt:{name}>, with xmlns:kt="{KINETREE}" on <bml>'
    raise RefusalError(
        Trouble.BEHAVIOR_TYPE_NOT_SUPPORTED if is_standard else Trouble.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, cause
    )
