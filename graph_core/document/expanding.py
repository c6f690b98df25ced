"""Putting the nodes of a sub-graph in the place of its node, so that they give the same poses."""

from typing import Any

from graph_core.document import expressions
from graph_core.document.addresses import follow_nodes, is_port, is_pose_wire, nodes_of
from graph_core.document.bypass import is_muted
from graph_core.document.document import INNER_GRAPH, Document, Json, join_address, split_address, value_at, with_value
from graph_core.document.edits import (
    free_name,
    hidden_names,
    remove_nodes,
    rename_nodes,
    rewrite_references,
    rewrite_variable,
)
from graph_core.document.fragments import Pasted, add_part, free_names
from graph_core.document.instances import inner_entries
from graph_core.document.layout import places_in, shifted
from graph_core.document.variables import declarations_seen, names_in_use, variables_taken_in
from graph_core.document.wiring import references
from graph_core.errors import KinetreeError


def expand(document: Document, address: str) -> Pasted:
    """The graph must be kept in the node. The node that gives its output takes that node's place on the canvas."""
    scope, instance = split_address(address)
    outer, inner = document.body_path(scope), document.body_path(address)
    if is_muted(document.at(inner[:-1])):
        raise KinetreeError(f'"{instance}" is muted, and its nodes would not be; unmute it first')
    around = document.section(*outer, "nodes")
    names = free_names(document.section(*inner, "nodes"), around)
    document = rename_nodes(document, address, names)
    document = follow_nodes(document, {f"{address}/{node}": join_address(scope, node) for node in names.values()})
    given, body = document.section(*inner[:-1], "inputs"), document.section(*inner)
    root, places = value_at(body, ("output", "node")), places_in(body)
    if isinstance(root, str) and root in places and (at := places_in(document.at(outer)).get(instance)):
        body = shifted(body, at[0] - places[root][0], at[1] - places[root][1])
    else:
        body = {**body, "layout": {key: at for key, at in places.items() if "/" in key[1:]}, "comments": {}}

    values = {key: source for key, source in given.items() if not is_pose_wire(around, source)}
    body = _resolve_variables(document, address, body, values)
    body = _resolve_poses(body, {key: source for key, source in given.items() if key not in values})
    for key, source in given.items():
        node, _, deeper = key.partition("/")
        if deeper and node in nodes_of(body):
            body = with_value(body, ("nodes", node, "inputs", deeper), source)

    output = value_at(body, ("output", "node"))
    rewired = rewrite_references(
        document.at(outer),
        "node",
        lambda wire: wire if wire["node"] != instance else output and {**wire, "node": output},
    )
    return add_part(remove_nodes(document.setting(outer, rewired), [address]), scope, body)


def _resolve_poses(body: Json, given: Json) -> Json:
    """Without its input nodes, and those that are stood in for: their wires come from where the poses really do."""
    for node in list(nodes_of(body)):
        raw = body["nodes"][node]
        if node in given or is_port(raw):
            source = given.get(node, value_at(raw, ("default",)))
            body = _replace(with_value(body, ("nodes", node), None), "node", node, source)
    return body


def _resolve_variables(document: Document, address: str, body: Json, given: Json) -> Json:
    """`body` with only the variables that were its own, and the others' uses leading to what they were given."""
    scope = split_address(address)[0]
    seen, declared = declarations_seen(document, scope), document.section(*document.body_path(address), "variables")
    others = names_in_use(document.setting(document.body_path(address), None), scope)
    taken = others | names_in_use(document, address)
    # Those that are given something first step aside, as what one is given may go by the name of another.
    aside: dict[str, str] = {}
    for name in (name for name in declared if name in given):
        aside[name] = free_name(name, taken | {*aside.values()})
        body = rewrite_variable(document, body, name, aside[name])
    own: Json = {}
    for name in declared:
        raw, source = body["variables"][name], given.get(name)
        shared = value_at(source, ("var",))
        if source is None and name in seen and _is_vector(seen[name]) == _is_vector(raw):
            shared = name
        elif source is None:
            new_name = free_name(name, taken | {*aside.values(), *own}) if name in others else name
            body = body if new_name == name else rewrite_variable(document, body, name, new_name)
            own[new_name] = raw
        elif isinstance(shared, str):
            body = rewrite_variable(document, body, aside[name], shared)
        else:
            body = _feed(
                document, body, aside[name], raw, source, document.section(*document.body_path(scope), "nodes")
            )
        if isinstance(shared, str) and shared in seen and value_at(raw, ("fall_back",)) is not None:
            own[shared] = _with_fall_back(seen[shared], raw["fall_back"], scope, document, shared)
    return {**body, "variables": own}


def _with_fall_back(raw: Any, wire: Any, scope: str, document: Document, name: str) -> Any:
    """A shared variable's declaration for `scope`, which has to hold the fall-back that the sub-graph had."""
    is_here = name in document.section(*document.body_path(scope), "variables")
    if is_here and value_at(raw, ("fall_back",)) is not None:
        raise KinetreeError(f'variable "{name}" has a fall-back both here and in the sub-graph; remove one first')
    return with_value(raw, ("fall_back",), wire)


def _feed(document: Document, body: Json, name: str, declaration: Any, source: Any, around: Json) -> Json:
    """Put a literal, an expression or a wire in the place of a variable."""
    source = with_value(source, ("via",), None) if isinstance(source, dict) else source
    body = _replace(body, "var", name, source)
    for node, raw in nodes_of(body).items():
        if name in variables_taken_in(document, raw):
            if name not in inner_entries(document, raw, "variables"):
                declaration = with_value(declaration, ("fall_back",), None)
                body = with_value(body, ("nodes", node, INNER_GRAPH, "variables", name), declaration)
            body = with_value(body, ("nodes", node, "inputs", name), source)
        for field, holder in references(raw, "expr"):
            text = holder["expr"]
            if holder is source or name not in expressions.names(text, node=False) or name in hidden_names(holder):
                continue
            # Only an expression node can take a wire.
            fed = {"name": name, "value": source}
            if field:
                added = free_name(f"{node}_{field[-1]}", {*around, *body["nodes"]})
                body = with_value(body, ("nodes", added), {"type": "expression", "expr": text, "inputs": [fed]})
                body = with_value(body, ("nodes", node, *field), {"node": added})
            else:
                body = with_value(body, ("nodes", node, "inputs", len(hidden_names(holder))), fed)
    return body


def _replace(body: Json, key: str, name: str, source: Any) -> Json:
    """A state's action also has a `var`, but is no input."""
    return rewrite_references(
        body, key, lambda old: source if old[key] == name and old.keys() <= {key, "port", "via"} else old
    )


def _is_vector(declaration: Any) -> bool:
    return value_at(declaration, ("type",)) == "vector"
