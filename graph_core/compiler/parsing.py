"""Nodes as the compiler takes them: typed, with their inputs listed, and in an order that puts sources first."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from graph_core.document.conversion import convert_node
from graph_core.document.document import node_values, value_at, with_value
from graph_core.document.entries import Node
from graph_core.document.fields import Field, Kind, Record, Ref, Signal, fields_of
from graph_core.document.library import node_type_of
from graph_core.document.problems import FieldError, FieldPath
from graph_core.document.promotion import SETTINGS
from graph_core.document.wiring import references

_MOST_REMEMBERED = 50_000
_MOST_CYCLES = 20  # that are spelled out, since each may be as long as the graph


class Parsed(NamedTuple):
    raw: Any
    node: Node | None
    faults: list[FieldError]
    inputs: list[tuple[FieldPath, Field, Any]]  # those that need resolving, each with its Ref, its literal or None
    sources: list[tuple[FieldPath, str]]  # the nodes that are wired into it
    constants: list[tuple[FieldPath, str]]  # the settings that follow one; `node` has stand-ins for them


# By the identity of the raw JSON, which an edit shares for all that it didn't touch. Each entry keeps its own alive.
_parsed: dict[int, Parsed] = {}


def parse_node(raw: Any) -> Parsed:
    parsed = _parsed.get(id(raw))
    # A plug-in may have given its type since.
    if parsed is None or (parsed.node is None and node_type_of(raw)):
        if len(_parsed) > _MOST_REMEMBERED:
            _parsed.clear()
        constants, plain = [], raw
        for path, field, value in node_values(raw):
            if field.kind in SETTINGS and isinstance(name := value_at(value, ("var",)), str) and len(value) == 1:
                constants.append((path, name))
                plain = with_value(plain, path, False if field.kind is Kind.FLAG else field.low or 0)
        node, faults = convert_node(plain)
        sources = [(path, wire["node"]) for path, wire in references(raw, "node")]
        inputs = list(_inputs(node, ())) if node else []
        parsed = _parsed[id(raw)] = Parsed(raw, node, faults, inputs, sources, constants)
    return parsed


def sources_first(nodes: Mapping[str, Parsed]) -> tuple[list[str], list[tuple[FieldPath, list[str]]]]:
    """An order to lower in; and for each wire that closes a cycle, its field and the cycle from its consumer on."""
    order: list[str] = []
    cycles: list[tuple[FieldPath, list[str]]] = []
    done: dict[str, bool] = {}
    for start in nodes:
        if start in done:
            continue
        done[start] = False
        trail = [(start, iter(nodes[start].sources))]
        while trail:
            node_id, wires = trail[-1]
            for path, source in wires:
                if source in nodes and source not in done:
                    done[source] = False
                    trail.append((source, iter(nodes[source].sources)))
                    break
                if done.get(source) is False and len(cycles) < _MOST_CYCLES:
                    ids = [step for step, _ in trail]
                    cycles.append((path, [*reversed(ids[ids.index(source) :]), node_id]))
            else:
                done[node_id] = True
                order.append(trail.pop()[0])
    return order, cycles


def _is_plain(field: Field, value: Any) -> bool:
    """Whether it is a number where a number will do, or is left out."""
    if value is None:
        return not field.required
    return not isinstance(value, Ref | tuple) and field.signal is not Signal.VECTOR


def _inputs(record: Record, path: FieldPath) -> Iterator[tuple[FieldPath, Field, Any]]:
    for field, attribute in zip(fields_of(type(record)), record.__struct_fields__, strict=True):
        value = getattr(record, attribute)
        if field.kind in (Kind.POSE, Kind.VALUE) and not _is_plain(field, value):
            yield (*path, field.name), field, value
        elif field.kind is Kind.INPUTS:
            yield from (((*path, field.name, name), field, source) for name, source in (value or {}).items())
        elif field.kind is Kind.LIST:
            for index, item in enumerate(value or ()):
                yield from _inputs(item, (*path, field.name, index))
