import contextlib
import random

import numpy as np
import pytest

import graph_core as kt
from graph_core.document import edits, states
from graph_core.document.addresses import every_node
from graph_core.document.collapsing import collapse
from graph_core.document.document import split_address
from graph_core.document.expanding import expand
from tests.graph_core.document.graphs import assert_same_motion, clip, document_of, graph_of, motion_of
from tests.rigs import var, wire

FLOAT = {"type": "float", "default": 0.25}
NINJA_SCRIPT = {2: {"speed": 2}, 8: {"attack": True}, 14: {"damage": 0.5, "hit_size": 0.4}, 20: {"crouch": 0}}


def blend(a, b, weight=0.5):
    return {"type": "blend", "a": wire(a), "b": wire(b), "weight": weight}


def test_wires_into_the_selection_become_inputs_and_expanding_gives_the_nodes_back():
    nodes = {"walk": clip("walk"), "run": clip("run"), "ease": {"type": "spring", "value": var("w")}}
    nodes |= {"mix": blend("walk", "run", wire("ease")), "top": blend("mix", "walk")}
    layout = {name: [200 * index, 0] for index, name in enumerate(nodes)}
    before = document_of(nodes, variables={"w": FLOAT}, layout=layout)
    folded = collapse(before, "", ["run", "mix"], "group")
    group = folded.data["nodes"]["group"]
    assert group["inputs"] == {"walk": wire("walk"), "ease": wire("ease")}
    assert list(group["graph"]["nodes"]) == ["walk", "run", "mix"]
    assert folded.data["nodes"]["top"]["a"] == wire("group")
    assert_same_motion(before, folded, {3: {"w": 1}})
    assert expand(folded, "group").document.data == before.data


@pytest.mark.parametrize(
    ("selected", "reason"),
    [(["walk", "run"], 'both "run" and "walk"'), (["walk", "top"], "leaves the selection"), (["ease"], "pose node")],
)
def test_a_selection_that_is_no_one_pose_is_refused(selected, reason):
    nodes = {"ease": {"type": "spring"}, "walk": clip("walk"), "run": clip("run"), "mix": blend("walk", "run")}
    with pytest.raises(kt.KinetreeError, match=reason):
        collapse(document_of(nodes | {"top": blend("mix", "mix")}, output=None), "", selected, "group")


@pytest.mark.parametrize("given", [0.8, var("b"), {"expr": "a + b"}, wire("ease"), None])
def test_expanding_leads_each_use_of_a_variable_to_what_it_was_given(given):
    deeper = {"nodes": {"jog": clip("jog", speed={"expr": "1 + a"})}, "output": wire("jog")}
    nodes = {"walk": clip("walk", speed=var("a")), "deeper": {"type": "subgraph", "graph": deeper}}
    nodes |= {"half": {"type": "expression", "expr": "a / 2 + b"}, "mix": blend("walk", "deeper", wire("half"))}
    inner = {"variables": {"a": FLOAT, "b": FLOAT}, "nodes": nodes, "output": wire("mix")}
    inputs = {"b": var("a")} | ({} if given is None else {"a": given})
    outer = {"ease": {"type": "spring", "value": var("b")}, "walk": clip("run")}
    outer |= {"sub": {"type": "subgraph", "graph": inner, "inputs": inputs}, "top": blend("sub", "walk", 0.1)}
    before = document_of(outer, variables={"a": FLOAT, "b": {"type": "float", "default": 0.5}})
    assert_same_motion(before, expand(before, "sub").document, {4: {"a": 0.1, "b": 0.7}})


@pytest.mark.parametrize("seed", range(2))
def test_the_ninja_moves_the_same_however_it_is_folded_unfolded_and_renamed(seed):
    dice, original = random.Random(seed), kt.load("builtin:ninja")._document
    document, done = original, 0
    for number in range(40):
        address, _, raw = dice.choice(list(every_node(document.data)))
        scope, node = split_address(address)
        graphs = [address for address, _, raw in every_node(document.data) if "graph" in raw]
        with contextlib.suppress(kt.KinetreeError):
            if number % 4 == 0:
                document = expand(document, dice.choice(graphs)).document
            elif number % 4 == 1:
                document = edits.rename_node(document, address, f"node {number}")
            else:
                sources = [each["node"] for _, each in edits.references(raw, "node") if dice.random() < 0.7]
                document = collapse(document, scope, [node, *sources], f"group_{number}")
            done += 1
    assert done > 25 and not graph_of(document).problems
    np.testing.assert_allclose(motion_of(document, NINJA_SCRIPT, 45), motion_of(original, NINJA_SCRIPT, 45), atol=1e-4)


def test_renames_reach_expressions_and_overrides_in_other_graphs():
    machine = {"type": "state_machine", "states": [{"name": "go", "pose": wire("walk")}]}
    deep = {"variables": {"walk": FLOAT}, "nodes": {"walk": clip("walk"), "m": machine}, "output": wire("m")}
    inner = {"nodes": {"deep": {"type": "subgraph", "graph": deep, "inputs": {"walk": 1}}}, "output": wire("deep")}
    nodes = {"run": clip("run", speed={"expr": '`sub/deep/m`.state == "go"'})}
    document = document_of(nodes | {"sub": {"type": "subgraph", "graph": inner, "inputs": {"deep/walk": wire("run")}}})
    document = edits.rename_node(document, "sub/deep/walk", "step")
    document = states.rename_state(document, "sub/deep/m", "go", "on")
    document = edits.rename_node(document, "sub/deep", "low")
    assert document.at(("nodes", "run", "speed", "expr")) == '`sub/low/m`.state == "on"'
    assert document.at(("nodes", "sub", "inputs")) == {"low/step": wire("run")}
    assert document.at(("nodes", "sub", "graph", "nodes", "low", "inputs")) == {"walk": 1}  # the variable's
    assert not graph_of(document).problems
