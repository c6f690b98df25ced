"""Edits that touch more than one place in a document, or that can be refused. Each returns a new document."""

from collections.abc import Callable, Collection, Container, Mapping
from typing import Any

from graph_core.document import expressions
from graph_core.document.addresses import follow_nodes, rekey_inputs, scopes_around
from graph_core.document.controls import rewrite_targets
from graph_core.document.document import (
    INNER_GRAPH,
    Document,
    Json,
    join_address,
    rewrite_names,
    split_address,
    value_at,
    with_value,
)
from graph_core.document.fields import Kind, Signal
from graph_core.document.instances import inner_entries
from graph_core.document.problems import FieldPath, field_label
from graph_core.document.wiring import inputs_of, outputs_of, references, route
from graph_core.errors import KinetreeError, chain, unknown

# Takes a reference such as {"node": "walk"}, and gives what should stand there instead; None for nothing.
Rewrite = Callable[[Json], Json | None]


def free_name(wanted: str, taken: Container[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name


def check_name(what: str, name: object, taken: Container[str]) -> None:
    if not isinstance(name, str) or not name.strip():
        raise KinetreeError(f"a {what} needs a name")
    if "/" in name:
        raise KinetreeError(f'a {what}\'s name can\'t hold "/", as "{name}" does')
    if name in taken:
        raise KinetreeError(f'there is already a {what} "{name}"')


def wire(document: Document, source: str, port: str | None, target: str | None, field: FieldPath) -> Document:
    """Feed an input of `target`, or the graph's output where that is None."""
    scope, source_id = split_address(source)
    outputs = outputs_of(document, source)
    first_port = next(iter(outputs))
    if port is not None and port not in outputs:
        raise KinetreeError(f'node "{source}": {unknown("output", port, outputs)}')
    given = outputs[port or first_port]
    reference = {"node": source_id} if port in (None, first_port) else {"node": source_id, "port": port}
    body = document.body_path(scope)
    if target is None:
        _check_signal(source, given, "the output", Signal.POSE)
        return document.setting((*body, "output"), reference)

    target_scope, target_id = split_address(target)
    inputs = {port.path: port for port in inputs_of(document, target, hidden=True)}
    if target_scope != scope:
        raise KinetreeError(f'"{source}" and "{target}" are in different graphs, so no wire can join them')
    if field not in inputs:
        raise KinetreeError(f'node "{target}": {unknown("input", field_label(field), map(field_label, inputs))}')
    _check_signal(source, given, f'"{inputs[field].label}" of "{target}"', inputs[field].signal)
    nodes = document.section(*body, "nodes")
    loop = route(source_id, target_id, lambda node: [ref["node"] for _, ref in references(nodes.get(node), "node")])
    if loop:
        raise KinetreeError(f"that wire would make a cycle: {chain([*loop, target_id])}")
    return document.setting((*body, "nodes", target_id, *field), reference)


def remove_nodes(document: Document, addresses: Collection[str]) -> Document:
    """Remove nodes, with their wires and their places on the canvas."""
    by_body: dict[FieldPath, set[Any]] = {}
    for address in addresses:
        path = document.entry_path("nodes", address)
        by_body.setdefault(path[:-2], set()).add(path[-1])
    for body_path in sorted(by_body, key=len, reverse=True):
        document = document.setting(body_path, _without_nodes(document.at(body_path), by_body[body_path]))
    gone = set(addresses)

    def kept(instance: str, key: str, is_pose: bool) -> str | None:
        target = join_address(instance, key)
        return key if gone.isdisjoint(scopes_around(target if is_pose else split_address(target)[0])) else None

    return rekey_inputs(document, kept)


def rename_node(document: Document, address: str, new_id: str) -> Document:
    path = document.entry_path("nodes", address)
    if new_id != path[-1]:
        check_name("node", new_id, document.section(*path[:-1]))
    return rename_nodes(document, split_address(address)[0] if len(path) > 2 else "", {str(path[-1]): new_id})


def rename_nodes(document: Document, scope: str, new_ids: Mapping[str, str]) -> Document:
    """Rename nodes of one graph all at once, to ids that are known to be free."""
    ids = {old: new for old, new in new_ids.items() if old != new}
    if not ids:
        return document
    document = follow_nodes(document, {join_address(scope, old): join_address(scope, new) for old, new in ids.items()})
    moves = {join_address(scope, f"{old}/"): join_address(scope, f"{new}/") for old, new in ids.items()}

    def moved(state: str) -> str:
        return next((new + state.removeprefix(old) for old, new in moves.items() if state.startswith(old)), state)

    document = rewrite_targets(document, "state", moved)
    path = document.body_path(scope)
    body = rewrite_references(document.at(path), "node", lambda ref: {**ref, "node": ids.get(ref["node"], ref["node"])})
    body = {**body, "nodes": {ids.get(node, node): raw for node, raw in body["nodes"].items()}}
    if isinstance(body.get("layout"), dict):
        keys = ((key.partition("/"), place) for key, place in body["layout"].items())
        # A place that was left behind by a node of the new name must not win.
        stale = set(ids.values()) - ids.keys()
        body["layout"] = {ids.get(node, node) + "".join(rest): at for (node, *rest), at in keys if node not in stale}
    return document.setting(path, body)


def rename_variable(document: Document, address: str, new_name: str) -> Document:
    path = document.entry_path("variables", address)
    body, old_name = document.at(path[:-2]), str(path[-1])
    if new_name == old_name:
        return document
    check_name("variable", new_name, body["variables"])
    around = scopes_around(split_address(address)[0])[1:] if len(path) > 2 else []
    seen = {name for scope in around for name in document.section(*document.body_path(scope), "variables")}
    # Inside a sub-graph, it may have taken its value from a namesake outside.
    if old_name in seen and document.at((*path[:-3], "inputs", old_name)) is None:
        document = document.setting((*path[:-3], "inputs", old_name), {"var": old_name})
    body = rewrite_variable(document, body, old_name, new_name)
    document = document.setting(path[:-2], {**body, "variables": _rename_key(body["variables"], old_name, new_name)})
    return _follow_variable(document, address, new_name)


def remove_variable(document: Document, address: str) -> Document:
    """Remove a variable. The inputs that were bound to it go back to their defaults."""
    path = document.entry_path("variables", address)
    body = rewrite_variable(document, document.at(path[:-2]), str(path[-1]), None)
    return _follow_variable(document.setting(path[:-2], body).setting(path, None), address, None)


def rename_asset(document: Document, old_name: str, new_name: str) -> Document:
    document.entry_path("assets", old_name)
    if new_name == old_name:
        return document
    check_name("asset", new_name, document.section("assets"))
    data = rewrite_names(document.data, Kind.ASSET, lambda name: new_name if name == old_name else name)
    data = {**data, "assets": _rename_key(data["assets"], old_name, new_name)}
    if data.get("character") == old_name:
        data["character"] = new_name
    return document.holding(data)


def _check_signal(source: str, given: Signal, target: str, taken: Signal) -> None:
    if not given.feeds(taken):
        raise KinetreeError(f'"{source}" gives a {given}, but {target} takes a {taken}')


def _without_nodes(body: Json, gone: set[str]) -> Json:
    body = rewrite_references(body, "node", lambda ref: None if ref["node"] in gone else ref)
    body = {**body, "nodes": {node_id: raw for node_id, raw in body["nodes"].items() if node_id not in gone}}
    if isinstance(body.get("layout"), dict):
        body["layout"] = {key: place for key, place in body["layout"].items() if key.partition("/")[0] not in gone}
    return body


def _rename_key(entries: Json, old: str, new: str) -> Json:
    return {new if key == old else key: value for key, value in entries.items()}


def rewrite_references(body: Json, key: str, rewrite: Rewrite) -> Json:
    """Rewrite the references of one graph, leaving the graphs inside it alone."""

    def rewritten(raw: Any) -> Any:
        # Last first, so that removing an entry of a list doesn't shift the paths still to come.
        for path, _ in reversed(list(references(raw, key))):
            if (new := rewrite(value_at(raw, path))) != value_at(raw, path):
                raw = with_value(raw, path, new)
        return raw

    for section in ("nodes", "variables"):
        if isinstance(body.get(section), dict):
            body = {**body, section: {name: rewritten(raw) for name, raw in body[section].items()}}
    return with_value(body, ("output",), rewritten(body.get("output")))


def hidden_names(holder: Json) -> list[Any]:
    """The names of an expression's own inputs, which hide variables from it."""
    inputs = holder.get("inputs")
    return [value_at(entry, ("name",)) for entry in inputs] if isinstance(inputs, list) else []


def rewrite_variable(document: Document, body: Json, name: str, new_name: str | None) -> Json:
    """Rename the uses of a variable, or unbind them, in the sub-graphs that see it too."""
    renamed = None if new_name is None else {"var": new_name}
    body = rewrite_references(body, "var", lambda ref: renamed and ref | renamed if ref["var"] == name else ref)
    if new_name is not None:
        new_names = {name: new_name}

        def in_expression(holder: Json) -> Json:
            hidden = name in hidden_names(holder)
            return holder if hidden else {**holder, "expr": expressions.rename(holder["expr"], new_names, node=False)}

        body = rewrite_references(body, "expr", in_expression)
    for node_id, raw in body["nodes"].items() if isinstance(body.get("nodes"), dict) else ():
        inner = value_at(raw, (INNER_GRAPH,))
        if name in inner_entries(document, raw, "variables"):
            # It took the variable by having the same name, so from now on it needs telling.
            if value_at(raw, ("inputs", name)) is None:
                body = with_value(body, ("nodes", node_id, "inputs", name), renamed)
        elif isinstance(inner, dict):
            body = with_value(body, ("nodes", node_id, INNER_GRAPH), rewrite_variable(document, inner, name, new_name))
    return body


def _follow_variable(document: Document, address: str, new_name: str | None) -> Document:
    """Follow a change to a variable in the controls, and in what the instances around its graph give it."""
    document = rewrite_targets(document, "var", lambda name: new_name if name == address else name)

    def rekey(instance: str, key: str, is_pose: bool) -> str | None:
        if is_pose or join_address(instance, key) != address:
            return key
        return new_name and join_address(split_address(key)[0], new_name)

    return rekey_inputs(document, rekey)
