"""Edits of what a sub-graph node plays."""

from app.editor.nesting import inlined
from app.editor.offers import adopt_character
from app.editor.session import Session
from graph_core.document.document import INNER_GRAPH


def start_empty(session: Session, address: str) -> None:
    with session.edit(f"Start a graph in {address}") as graph:
        graph.set_field(address, INNER_GRAPH, {"nodes": {}})


def link_file(session: Session, address: str, file: str) -> None:
    """`file` is as the document would write it."""
    with session.edit(f"Link {file}") as graph:
        graph.set_field(address, "file", file)
        adopt_character(session, file)


def take_in(session: Session, address: str) -> None:
    with session.edit("Make inline") as graph:
        graph._apply("Make inline", inlined(session.document, address))


def take_in_visited(session: Session) -> None:
    """Make inline every linked graph on the way to the one on show."""
    with session.edit("Make inline") as graph:
        graph._apply("Make inline", session.document)
