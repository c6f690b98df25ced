"""Names that reach from one graph into another: machines that expressions read, and the keys of instances' inputs."""

from collections.abc import Callable, Iterator
from typing import Any

from graph_core.document import expressions
from graph_core.document.document import INNER_GRAPH, Document, Json, join_address, split_address, value_at, with_value
from graph_core.document.entries import Node
from graph_core.document.fields import Signal
from graph_core.document.library import node_type_of
from graph_core.document.problems import FieldPath
from graph_core.document.wiring import references


def nodes_of(body: Any) -> Json:
    nodes = value_at(body, ("nodes",))
    return nodes if isinstance(nodes, dict) else {}


def every_node(body: Any, scope: str = "", path: FieldPath = ()) -> Iterator[tuple[str, FieldPath, Any]]:
    """The address, path and JSON of each node of a graph and of the graphs kept inside it."""
    for node_id, raw in nodes_of(body).items():
        address = join_address(scope, node_id)
        yield address, (*path, "nodes", node_id), raw
        yield from every_node(value_at(raw, (INNER_GRAPH,)), address, (*path, "nodes", node_id, INNER_GRAPH))


def node_in(body: Any, address: str) -> Any:
    """The JSON of a node of `body`, or of a graph kept inside it. None if there is none."""
    steps = [step for node_id in address.split("/") for step in (INNER_GRAPH, "nodes", node_id)]
    return value_at(body, tuple(steps[1:]))


def scopes_around(scope: str) -> list[str]:
    """From that scope out to the top graph."""
    return [scope, *scopes_around(split_address(scope)[0])] if scope else [""]


def gives_pose(raw: Any) -> bool:
    node_type = node_type_of(raw)
    return node_type is None or Signal.POSE in node_type.outputs.values()


def is_port(raw: Any) -> bool:
    node_type = node_type_of(raw)
    return node_type is not None and node_type.is_port


def machine_meant(document: Document, scope: str, name: str) -> str | None:
    """The address of the nearest node with states that an expression in `scope` may call `name`."""
    for address in (join_address(around, name) for around in scopes_around(scope)):
        node_type = node_type_of(node_in(document.data, address))
        if node_type and node_type.state_names is not Node.state_names:
            return address
    return None


def rewrite_readings(document: Document, rewrite: Callable[[str, str, dict[str, str]], str]) -> Document:
    """`rewrite` takes each expression that reads a machine, its node's address, and {name in it: machine's address}."""
    for address, path, raw in every_node(document.data):
        for field, holder in references(raw, "expr"):
            text, scope = holder["expr"], split_address(address)[0]
            meant = {name: machine_meant(document, scope, name) for name in expressions.names(text, node=True)}
            machines = {name: machine for name, machine in meant.items() if machine}
            if machines and (new := rewrite(text, address, machines)) != text:
                document = document.setting((*path, *field, "expr"), new)
    return document


def rekey_inputs(document: Document, rekey: Callable[[str, str, bool], str | None]) -> Document:
    """`rekey` takes an instance's address, a key of its inputs and whether that is given a pose. None drops it."""
    for address, path, raw in every_node(document.data):
        inputs = value_at(raw, ("inputs",))
        if isinstance(inputs, dict):
            nodes = document.section(*path[:-1])
            keys = [rekey(address, key, is_pose_wire(nodes, source)) for key, source in inputs.items()]
            if keys != list(inputs):
                kept = {key: source for key, source in zip(keys, inputs.values(), strict=True) if key is not None}
                document = document.holding(with_value(document.data, (*path, "inputs"), kept))
    return document


def is_pose_wire(nodes: Json, source: Any) -> bool:
    node = value_at(source, ("node",))
    return isinstance(node, str) and gives_pose(nodes.get(node))


def follow_nodes(document: Document, moves: dict[str, str]) -> Document:
    """Prepare for nodes to change their addresses, {old: new}. Wires and the nodes themselves are the caller's."""

    def moved(address: str) -> str:
        holder = next((each for each in scopes_around(address) if each in moves), None)
        return address if holder is None else moves[holder] + address[len(holder) :]

    def reading(text: str, reader: str, machines: dict[str, str]) -> str:
        around = moved(reader).split("/")[:-1]
        names = {}
        for name, machine in machines.items():
            if (moved(reader), moved(machine)) != (reader, machine):
                steps = moved(machine).split("/")
                shared = max(count for count in range(len(steps)) if steps[:count] == around[:count])
                names[name] = "/".join(steps[shared:])
        return expressions.rename(text, names, node=True)

    def key(instance: str, name: str, is_pose: bool) -> str:
        scope, last = split_address(address := join_address(instance, name))
        target, prefix = moved(address) if is_pose else join_address(moved(scope), last), moved(instance) + "/"
        return target.removeprefix(prefix) if target.startswith(prefix) else name

    return rekey_inputs(rewrite_readings(document, reading), key)
