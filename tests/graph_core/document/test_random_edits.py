"""Every kind of edit, in a seeded jumble."""

import contextlib
import random
from collections import Counter

import graph_core as kt
from graph_core.document import bypass, fragments, layout
from graph_core.document.addresses import every_node
from graph_core.document.collapsing import collapse
from graph_core.document.document import join_address, node_values, split_address
from graph_core.document.expanding import expand
from graph_core.document.library import node_types
from graph_core.document.promotion import promote
from graph_core.document.wiring import inputs_of


def some_edits(graph, dice, fresh):
    """{kind: a function that makes one such edit, by a method of `graph` or by returning a document}."""
    document = graph._document
    everything = list(every_node(document.data))
    address, _, raw = dice.choice(everything)
    scope, node = split_address(address)
    body = document.at(document.body_path(scope))

    def one(things, otherwise="none"):
        return dice.choice(list(things) or [otherwise])

    ids, comments = list(body["nodes"]), list(layout.comments_in(body))
    few, place = [node, one(ids)][: dice.randint(1, 2)], (dice.randint(-900, 900), dice.randint(-900, 900))
    port = one((each.path for each in inputs_of(document, address)), ("none",))
    field = one((path for path, *_ in node_values(raw)), ("none",))
    variable, asset = join_address(scope, one(body.get("variables", ()))), one(document.section("assets"))
    target, into, _ = one(layout.wires_of(body), (node, port, {"node": node}))
    points = {
        (wire["node"], at): dice.choice([place, None])
        for *_, wire in layout.wires_of(body)
        for at in layout.route_of(wire)
    }
    machine, state = one(
        ((at, each["name"]) for at, _, raw in everything for each in raw.get("states", ()) if "name" in each),
        (address, ""),
    )
    return {
        "add": lambda: graph.add_node(one(node_types()), join_address(scope, fresh)),
        "set": lambda: graph.set_field(address, port, dice.choice([0.5, True, None, {"expr": "speed * 2"}])),
        "wire": lambda: graph.connect(join_address(scope, one(ids)), address, port),
        "output": lambda: graph.connect(address),
        "move": lambda: graph.move_node(address, *place),
        "rename": lambda: graph.rename_node(address, fresh),
        "remove": lambda: graph.remove_nodes(address),
        "add variable": lambda: graph.add_variable(join_address(scope, fresh)),
        "set variable": lambda: graph.set_variable(variable, rate=dice.random()),
        "rename variable": lambda: graph.rename_variable(variable, fresh),
        "remove variable": lambda: graph.remove_variable(variable),
        "add asset": lambda: graph.add_asset("builtin:mannequin", fresh),
        "rename asset": lambda: graph.rename_asset(asset, fresh),
        "remove asset": lambda: graph.remove_asset(asset),
        "character": lambda: graph.set_character(asset),
        "add state": lambda: graph.add_node("state_machine", join_address(scope, fresh), states=[{"name": "a"}]),
        "rename state": lambda: graph.rename_state(machine, state, fresh),
        "remove state": lambda: graph.remove_state(machine, state),
        "paste": lambda: (
            fragments.paste(document, "", fragments.copy(document, scope, few, comments[:1]), place).document
        ),
        "duplicate": lambda: fragments.duplicate(document, scope, few, comments[:1], place).document,
        "mute": lambda: bypass.set_muted(document, [address], not bypass.is_muted(raw)),
        "dissolve": lambda: bypass.dissolve(document, [address]),
        "collapse": lambda: collapse(document, scope, few, fresh, comments[:1]),
        "expand": lambda: expand(document, one(at for at, _, raw in everything if "graph" in raw)).document,
        "promote": lambda: promote(document, address, field)[0],
        "arrange": lambda: layout.place_nodes(document, scope, dict.fromkeys(few, place)),
        "reroute": lambda: (
            layout.set_route(document, scope, target, into, [place])
            if "node" in (document.at(layout.wire_path(document, scope, target, into)) or {})
            else None
        ),
        "move reroutes": lambda: layout.move_reroutes(document, scope, points),
        "comment": lambda: layout.add_comment(document, scope, fresh, place, (300, 200))[0],
        "change comment": lambda: layout.change_comment(document, scope, comments[0], at=place) if comments else None,
        "remove comment": lambda: layout.remove_comments(document, scope, comments[:1]),
    }


def test_a_thousand_random_edits_undo_to_the_same_bytes_and_redo_to_the_same_bytes(tmp_path):
    graph, dice, file = kt.load("builtin:ninja"), random.Random(0), tmp_path / "graph.json"

    def saved():
        graph.save(file)
        return file.read_bytes()

    made, steps, versions = Counter(), graph._history.undoable, {0: saved()}
    while len(steps) < 1000:
        edits, count = some_edits(graph, dice, f"n{len(steps)}"), len(steps)
        kind = dice.choice(list(edits))
        with contextlib.suppress(kt.KinetreeError), graph.edit(kind):
            if isinstance(result := edits[kind](), type(graph._document)):
                graph._apply(kind, result)
        assert len(steps) - count in (0, 1)
        made[kind] += len(steps) - count
        if len(steps) % 200 == 0 and len(steps) > count:
            versions[len(steps)] = saved()
            assert len(kt.load(file, strict=False).problems) == len(graph.problems)
    assert min(made[kind] for kind in edits) >= 3, made
    for travel in (graph.undo, graph.redo):
        for _ in range(1000):
            assert travel()
            assert len(steps) not in versions or saved() == versions[len(steps)]
