"""The ports of nodes and the wires between them, read from raw JSON so that broken nodes have them too."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from graph_core.document.document import INNER_GRAPH, Document, node_values, value_at
from graph_core.document.fields import Kind, Signal
from graph_core.document.instances import possible_inputs
from graph_core.document.library import node_type_of
from graph_core.document.problems import FieldPath, field_label


class Input(NamedTuple):
    """One input port of a node."""

    path: FieldPath
    label: str
    signal: Signal
    source: Any  # as JSON: a literal, {"var": ...}, {"expr": ...}, {"node": ...}, or None where nothing is set


def inputs_of(document: Document, address: str, hidden: bool = False) -> list[Input]:
    """With `hidden`, also each node of a sub-graph that a wire could stand in for."""
    raw = document.at(document.entry_path("nodes", address))
    if node_type_of(raw) is None:
        return [Input(path, field_label(path), Signal.POSE, wire) for path, wire in references(raw, "node")]
    inputs = []
    for path, field, value in node_values(raw):
        if field.signal:
            inputs.append(Input(path, _label(raw, path), field.signal, value))
        elif field.kind is Kind.INPUTS:
            given = value if isinstance(value, dict) else {}
            possible = possible_inputs(document, raw)
            for name in {**possible, **given}:
                signal, shown = possible.get(name, (Signal.POSE, False))
                if shown or hidden or name in given:
                    inputs.append(Input((*path, name), name, signal, given.get(name)))
    return inputs


def outputs_of(document: Document, address: str) -> Mapping[str, Signal]:
    node_type = node_type_of(document.at(document.entry_path("nodes", address)))
    return node_type.outputs if node_type else {"pose": Signal.POSE}


def references(raw: Any, key: str, path: FieldPath = ()) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    """Every `{key: name}` in an entry, whatever its type, but for those of a graph inside it."""
    if isinstance(raw, dict):
        if isinstance(raw.get(key), str):
            yield path, raw
        for name, value in raw.items():
            if isinstance(value, dict | list) and (path or name != INNER_GRAPH):
                yield from references(value, key, (*path, name))
    elif isinstance(raw, list):
        for index, value in enumerate(raw):
            yield from references(value, key, (*path, index))


def downstream(nodes: Mapping[str, Any], start: str) -> set[str]:
    """`start`, and those of one graph's `nodes` that it feeds, however far along."""
    consumers: dict[str, list[str]] = {}
    for node, raw in nodes.items():
        for _, wire in references(raw, "node"):
            consumers.setdefault(wire["node"], []).append(node)
    fed, waiting = set(), [start]
    while waiting:
        fed.add(node := waiting.pop())
        waiting += consumers.pop(node, [])
    return fed


def route(start: str, goal: str, sources: Callable[[str], list[str]]) -> list[str] | None:
    """The nodes from `goal` down to `start`, if `goal` feeds `start` by any wires."""
    fed: dict[str, str | None] = {start: None}
    pending = [start]
    while pending and goal not in fed:
        consumer = pending.pop()
        for source in sources(consumer):
            if source not in fed:
                fed[source] = consumer
                pending.append(source)
    if goal not in fed:
        return None
    chain = [goal]
    while (next_node := fed[chain[-1]]) is not None:
        chain.append(next_node)
    return chain


def _label(raw: Any, path: FieldPath) -> str:
    """A port in a list is called after its entry: `at 1.3`, `walk`, `idle → walk`, `au12 left`."""
    if len(path) == 1:
        return str(path[0])
    entry = value_at(raw, path[:-1])
    if isinstance(at := entry.get("at"), int | float | list):
        return "at " + ", ".join(
            f"{n:g}" if isinstance(n, float) else str(n) for n in (at if isinstance(at, list) else [at])
        )
    if "from" in entry and "to" in entry:
        return f"{entry['from']} → {entry['to']}: {path[-1]}"
    if isinstance(kind := entry.get("unit", entry.get("viseme")), str):
        return kind if path[-1] == "amount" else f"{kind} {path[-1]}"
    return entry["name"] if isinstance(entry.get("name"), str) else field_label(path)
