"""Folding nodes into a sub-graph that gives the same poses."""

from collections.abc import Callable, Collection

from graph_core.document.addresses import follow_nodes, gives_pose, is_port, nodes_of
from graph_core.document.document import INNER_GRAPH, Document, Json, join_address, value_at, with_value
from graph_core.document.edits import check_name, free_name, rewrite_references
from graph_core.document.fragments import part_of
from graph_core.document.layout import OUTPUT, places_in, remove_comments, wires_of
from graph_core.document.variables import names_in_use
from graph_core.document.wiring import references, route
from graph_core.errors import KinetreeError, chain

_BESIDE = 240  # canvas units from the nodes to the Output node, and to the inputs
_INPUT_PITCH = 90


def collapse(
    document: Document,
    scope: str,
    nodes: Collection[str],
    name: str,
    comments: Collection[str] = (),
    is_vector: Callable[[Json], bool] = lambda wire: False,
) -> Document:
    """Move nodes into a new sub-graph node. `is_vector` tells whether a wire from a value node carries one.

    A sub-graph gives one pose, so a value node that is also used outside it stays there. So does an input node.
    """
    path = document.body_path(scope)
    check_name("node", name, document.section(*path, "nodes"))
    inside, root = _choose(document.at(path), nodes)
    taken = names_in_use(document, scope) | inside
    moves = {join_address(scope, node): join_address(scope, f"{name}/{node}") for node in inside}
    document = follow_nodes(document, moves)
    body = document.at(path)
    inner, inputs = _with_ports(part_of(document, scope, inside, comments), nodes_of(body), taken, is_vector)
    inner["output"] = {"node": root}
    for variable, raw in document.section(*path, "variables").items():
        # Its namesake inside is the same variable, and can name the node.
        if value_at(raw, ("fall_back", "node")) in list(inside):
            inner = with_value(inner, ("variables", variable), raw)
            body = with_value(body, ("variables", variable, "fall_back"), None)

    places = places_in(inner)
    layout = {key: at for key, at in document.section(*path, "layout").items() if key not in inner["layout"]}
    if root in places:
        across = [x for node, (x, _) in places.items() if node in inside]
        layout[name] = [max(across), places[root][1]]
        inner["layout"][OUTPUT] = [max(across) + _BESIDE, places[root][1]]
        for index, port in enumerate(node for node in inner["nodes"] if node not in inside):
            inner["layout"][port] = [min(across) - _BESIDE, places[root][1] + index * _INPUT_PITCH]
    sections = {key: inner[key] for key in ("variables", "nodes", "output", "layout", "comments") if inner.get(key)}
    instance = {"type": "subgraph", INNER_GRAPH: sections} | ({"inputs": inputs} if inputs else {})
    kept = {
        name if node == root else node: instance if node == root else raw
        for node, raw in nodes_of(body).items()
        if node == root or node not in inside
    }
    body = with_value({**body, "nodes": kept}, ("layout",), layout or None)
    body = rewrite_references(body, "node", lambda wire: {**wire, "node": name} if wire["node"] == root else wire)
    return remove_comments(document.setting(path, body), scope, list(comments))


def _choose(body: Json, selected: Collection[str]) -> tuple[set[str], str]:
    """The nodes that can go inside, and the one among them that gives the output."""
    nodes = nodes_of(body)
    inside = {node for node in selected if node in nodes and not is_port(nodes[node])}
    wires = [(wire["node"], target) for target, _, wire in wires_of(body)]
    while True:
        leaving = {source for source, target in wires if source in inside and target not in inside}
        if not (values := {node for node in leaving if not gives_pose(nodes[node])}):
            break
        inside -= values
    if len(leaving) > 1:
        first, second, *_ = sorted(leaving)
        raise KinetreeError(
            f'a sub-graph gives one pose, but both "{first}" and "{second}" feed nodes outside the selection; '
            "select those too, or leave one out"
        )
    feeding = {source for source, _ in wires}
    ends = [node for node in nodes if node in inside and node not in feeding and gives_pose(nodes[node])]
    if not (leaving or ends):
        raise KinetreeError("a sub-graph gives a pose, so select at least one pose node")
    root = leaving.pop() if leaving else ends[-1]

    def sources(node: str) -> list[str]:
        return [wire["node"] for _, wire in references(nodes.get(node), "node")]

    for source in dict.fromkeys(source for source, target in wires if target in inside and source not in inside):
        if detour := route(source, root, sources):
            raise KinetreeError(f"a wire leaves the selection and comes back into it: {chain(detour)}")
    return inside, root


def _with_ports(part: Json, around: Json, taken: set[str], is_vector: Callable[[Json], bool]) -> tuple[Json, Json]:
    """`part` with an input node or a variable for each output that feeds it; and what its instance gives those."""
    inputs: Json = {}
    nodes: Json = {}
    variables: Json = {}
    stand_ins: dict[tuple[str, str], Json] = {}

    def output_of(wire: Json) -> tuple[str, str]:
        return wire["node"], str(wire.get("port", ""))

    for _, _, wire in wires_of(part):
        if wire["node"] not in part["nodes"] and (output := output_of(wire)) not in stand_ins:
            name = free_name("_".join(filter(None, output)), taken | inputs.keys())
            inputs[name] = with_value(wire, ("via",), None)
            if gives_pose(around.get(wire["node"])):
                nodes[name], stand_ins[output] = {"type": "input"}, {"node": name}
            else:
                variables[name], stand_ins[output] = {"type": "vector" if is_vector(wire) else "float"}, {"var": name}
    part = rewrite_references(part, "node", lambda wire: stand_ins.get(output_of(wire), wire))
    return {**part, "nodes": nodes | part["nodes"], "variables": variables}, inputs
