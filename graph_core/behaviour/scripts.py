"""Handing a script to what performs its kind, which its root element tells."""

from pathlib import Path
from typing import NamedTuple

from graph_core.behaviour import performing, xml
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.behaviours.speech import Speech
from graph_core.behaviour.bml.reading import ROOT, Block, block_of, unreadable
from graph_core.behaviour.bml.realizer import Realizer
from graph_core.behaviour.bml.schedules import Schedule, schedule_alone, schedule_of
from graph_core.errors import KinetreeError, unknown

SUFFIXES = (".xml", ".bml")

_ACTION_ROOTS = ("ActionScript", "ActionPlan")
_HEAD = 4096  # characters in which the root of a broken script is looked for
_BUILTIN = "builtin:"
_BUILTINS = Path(__file__).parent.parent / "scenes"


class Script(NamedTuple):
    source: str | bytes
    name: str = ""  # of its file, for messages
    folder: Path | None = None  # what its paths are relative to

    @classmethod
    def of(cls, given: object) -> "Script":
        """From XML, a `Path`, or the name of a built-in script."""
        if isinstance(given, Path):
            return cls(xml.read(given), str(given), given.resolve().parent)
        if isinstance(given, str) and given.startswith(_BUILTIN):
            paths = {_BUILTIN + path.stem: path for path in sorted(_BUILTINS.glob("*.xml"))}
            if given not in paths:
                raise KinetreeError(unknown("built-in script", given, paths))
            return cls(xml.read(paths[given]), given, _BUILTINS)
        if not isinstance(given, str | bytes):
            raise KinetreeError(
                f"perform takes the text of a BML block or an action script, or a Path, not {given!r:.80}"
            )
        return cls(given)


def block_in(script: Script) -> Block | None:
    """None for an action script. What is too broken to tell is taken for BML, which warns of it."""
    try:
        root = xml.parse(script.source)
    except xml.XmlError as error:
        head = script.source[:_HEAD]
        text = head if isinstance(head, str) else head.replace(b"\0", b"").decode("latin-1")
        if error.root.name in _ACTION_ROOTS if error.root else any(f"<{name}" in text for name in _ACTION_ROOTS):
            return None
        if isinstance(head, str) and "<" not in head and head.lower().endswith(SUFFIXES):
            error.cause = f'this is the name of a file; to perform that, give Path("{head}")'
        return unreadable(error)
    if root.name in _ACTION_ROOTS:
        return None
    if root.name.rpartition(":")[2].lower() != ROOT:
        place = f"{script.name}: line {root.line}" if script.name else f"line {root.line}"
        raise KinetreeError(f"{place}: a script is a <bml>, an <ActionScript> or an <ActionPlan>, not a <{root.name}>")
    return block_of(root, script.folder)


def companions(script: Script) -> list[Path]:
    """The recordings and timings that it names."""
    block = block_in(script)
    behaviours = [request.behaviour for request in block.requests.values()] if block else []
    return [path for each in behaviours if isinstance(each, Speech) for path in (each.audio, each.timings) if path]


def perform(actor: Actor, script: Script, walk: bool, cued: bool = False) -> None:
    """One that raises has changed nothing. What a trigger has `cued` gives way to what a program asks for."""
    if block := block_in(script):
        actor.activity(Realizer).request(actor, block, script.name, walk, cued)
    else:
        performing.perform(actor, script, walk)


def check(script: Script) -> Schedule | None:
    """With no character and no scene. None for an action script."""
    block = block_in(script)
    return schedule_alone(block, script.name) if block else None


def schedule(actor: Actor, script: Script, walk: bool) -> Schedule:
    if (block := block_in(script)) is None:
        raise KinetreeError(f"{script.name or 'this'} is an action script, and only a BML block has a schedule")
    return schedule_of(actor.activity(Realizer).plan(actor, block, script.name, walk))
