"""Inlining an instance of a sub-graph."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from graph_core.compiler.ops import Feed
from graph_core.compiler.sources import Assets
from graph_core.compiler.unit import TooLargeError
from graph_core.compiler.variables import Binding
from graph_core.document.document import BODY_KEYS, Document, Json, header_faults, join_address
from graph_core.document.files import STAGES
from graph_core.document.problems import FieldError, field_label
from graph_core.errors import KinetreeError, chain, unknown

if TYPE_CHECKING:
    from graph_core.compiler.scope import Scope

DEEPEST_SUBGRAPH = 32


def include(outer: "Scope", node_id: str, source: str | Json, given: Mapping[str, Binding | Feed]) -> Feed:
    """Lower the graph of a file, or one kept in the node. Raises FieldError."""
    address = join_address(outer.address, node_id)
    if address.count("/") >= DEEPEST_SUBGRAPH:
        raise TooLargeError(f"its sub-graphs are nested more than {DEEPEST_SUBGRAPH} deep")
    if isinstance(source, str):
        file = outer.assets.document.identify(source)
        document = _read(outer, file)
        if file.startswith(STAGES):
            outer.unit.stages.append(address)
        assets = Assets(document, address, outer.unit.sources, outer.unit.problems)
        inner = outer.inner(node_id, document.data, assets, (*outer.files, file), given)
    else:
        inner = outer.inner(node_id, source, outer.assets, outer.files, given)
        for key in source:
            if key not in BODY_KEYS:
                inner.report("graph", "", (key,), unknown("field", key, BODY_KEYS))
    for name, value in inner.given.items():
        what, names = ("node", inner.nodes) if isinstance(value, Feed) else ("variable", inner.section("variables"))
        goes_deeper = "/" in name and name.partition("/")[0] in inner.nodes
        if name not in names and not goes_deeper:
            outer.report("node", node_id, ("inputs", name), f"its graph has {unknown(what, name, names)}")
    return inner.lower()


def _read(outer: "Scope", file: str) -> Document:
    if file in outer.files:
        ring = [*outer.files[outer.files.index(file) :], file]
        raise FieldError("file", f"this graph includes itself: {chain(ring)}")
    try:
        document = outer.unit.sources.document(file)
    except KinetreeError as error:
        raise FieldError("file", str(error)) from None
    for fault in header_faults(document):
        raise FieldError("file", f"{file}: {field_label(fault.field)}: {fault.cause}")
    return document
