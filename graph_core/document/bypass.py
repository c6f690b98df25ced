"""Taking a node out of the flow: for now, by muting it, or for good."""

from collections.abc import Collection
from typing import Any

from graph_core.document.addresses import gives_pose, scopes_around
from graph_core.document.conversion import LARGEST_NUMBER
from graph_core.document.document import Document, Json
from graph_core.document.edits import free_name, remove_nodes, rewrite_references
from graph_core.document.entries import MUTED
from graph_core.document.fields import Signal
from graph_core.document.wiring import Input, inputs_of


def is_muted(raw: Any) -> bool:
    return isinstance(raw, dict) and raw.get(MUTED) is True


def set_muted(document: Document, addresses: Collection[str], muted: bool) -> Document:
    for address in addresses:
        document = document.setting((*document.entry_path("nodes", address), MUTED), muted or None)
    return document


def played_alone(document: Document, address: str) -> Document:
    """With a node as the output of its graph, and that graph as the output of each around it.

    A value node leaves its graph's pose as it is, but is worked out whether that needs it or not.
    """
    for each in scopes_around(address)[:-1]:
        *body, _, node = path = document.entry_path("nodes", each)
        output: Json = {"node": node}
        if not gives_pose(document.at(path)):
            watcher = {"type": "inertialize", "pose": document.at((*body, "output")), "watch": output}
            output = {"node": free_name("preview", document.section(*body, "nodes"))}
            document = document.setting((*body, "nodes", output["node"]), watcher | {"jump": LARGEST_NUMBER})
        document = document.setting((*body, "output"), output).setting((*path, MUTED), None)
    return document


def passed_input(document: Document, address: str) -> Input | None:
    """What a node hands on when it is bypassed: its first wired pose, or for a value node its first `value`."""
    inputs = [port for port in inputs_of(document, address) if port.source is not None]
    if gives_pose(document.at(document.entry_path("nodes", address))):
        return next((port for port in inputs if port.signal is Signal.POSE), None)
    return next((port for port in inputs if port.path[-1] == "value"), None)


def detach(document: Document, address: str) -> Document:
    """Join what a node feeds to the input that it would hand on, and leave it with no wire out."""
    path, passed = document.entry_path("nodes", address), passed_input(document, address)
    source: Json | None = passed.source if passed else None
    body = rewrite_references(document.at(path[:-2]), "node", lambda wire: source if wire["node"] == path[-1] else wire)
    return document.setting(path[:-2], body)


def dissolve(document: Document, addresses: Collection[str]) -> Document:
    """Remove nodes and close the gaps that they leave."""
    for address in addresses:
        document = detach(document, address)
    return remove_nodes(document, addresses)
