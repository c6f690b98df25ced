"""Handing a script to what performs its kind, which its root element tells."""

from pathlib import Path
from typing import NamedTuple

from graph_core.behaviour import xml
from graph_core.behaviour.actor import Actor
from graph_core.errors import KinetreeError, unknown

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


def perform(actor: Actor, script: Script, walk: bool) -> None:
    """One that raises has changed nothing."""
    root = xml.parse(script.source)
    raise KinetreeError(f"<{root.name}> can't be performed")
