"""What an input or a variable holds in the running preview, inside sub-graphs too."""

from typing import Any

from app.editor.nesting import node_at
from app.editor.playback import Playback
from app.editor.session import Session
from graph_core.document.document import join_address, split_address, value_at


def origin(session: Session, scope: str, source: Any) -> tuple[str, Any]:
    """Follow a variable out of the sub-graphs that are given it, to the scope and the source that really hold it."""
    stored = session.graph._compilation().program.variables
    while scope and isinstance(name := value_at(source, ("var",)), str) and join_address(scope, name) not in stored:
        given = value_at(node_at(session.document, scope), ("inputs", name))
        scope, source = split_address(scope)[0], source if given is None else given
    return scope, source


def storage_of(session: Session, scope: str, source: Any) -> str | None:
    """The run-time name of the variable behind an input, if it is a variable that can be set."""
    scope, source = origin(session, scope, source)
    name = value_at(source, ("var",))
    return join_address(scope, name) if isinstance(name, str) else None


def value_of(playback: Playback, scope: str, source: Any) -> Any:
    """None for an expression, and for what isn't running."""
    scope, source = origin(playback.session, scope, source)
    if not isinstance(source, dict):
        return source
    if isinstance(source.get("var"), str):
        return playback.value(join_address(scope, source["var"]))
    return playback.probe.value(join_address(scope, str(source.get("node"))), str(source.get("port")))
