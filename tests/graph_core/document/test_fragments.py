import json
from pathlib import Path

import pytest

import graph_core as kt
from graph_core.document.document import Document
from graph_core.document.fragments import copy, duplicate, paste
from tests.graph_core.document.graphs import assert_same_motion, clip, document_of
from tests.rigs import var, wire


@pytest.fixture
def source():
    nodes = {
        "walk": clip("walk", speed={"expr": "pace * 2"}),
        "run": {"type": "clip", "asset": "take"},
        "mix": {"type": "blend", "a": wire("walk") | {"via": [[200, 60]]}, "b": wire("run"), "weight": var("w")},
    }
    assets = {"body": {"file": "builtin:mannequin"}, "take": {"file": "takes/run.bvh"}, "spare": {"file": "x.bvh"}}
    variables = {name: {"type": "float", "default": 0.5} for name in ("pace", "w", "unused")}
    layout = {"walk": [10, 20], "run": [10, 140], "mix": [300, 80]}
    return document_of(nodes, Path("/art/hero"), assets=assets, variables=variables, layout=layout)


def test_nodes_bring_their_assets_variables_and_wires_to_another_folder(source):
    target = paste(Document.empty(Path("/art/game")), "", copy(source, "", ["walk", "run", "mix"]), (0, 0)).document
    assert target.data["assets"] == {"body": {"file": "builtin:mannequin"}, "take": {"file": "../hero/takes/run.bvh"}}
    assert (target.data["character"], list(target.data["variables"])) == ("body", ["pace", "w"])
    assert target.data["layout"] == {"walk": [0, 0], "run": [0, 120], "mix": [290, 60]}
    assert target.data["nodes"]["mix"]["a"] == {"node": "walk", "via": [[190, 40]]}


def test_names_that_mean_something_else_give_way_and_those_that_mean_the_same_are_shared(source):
    assets = {"take": {"file": "other.bvh"}, "hero": {"file": "builtin:mannequin"}}
    variables = {"pace": {"type": "trigger"}, "w": {"type": "float"}}
    target = document_of({"walk": clip("idle")}, Path("/art"), assets=assets, variables=variables)
    pasted = paste(target, "", copy(source, "", ["walk", "run", "mix"]), (0, 0))
    nodes = pasted.document.data["nodes"]
    assert pasted.nodes == ["walk_2", "run", "mix"] and nodes["mix"]["a"]["node"] == "walk_2"
    assert (nodes["walk_2"]["asset"], nodes["run"]["asset"]) == ("hero", "take_2")
    assert nodes["walk_2"]["speed"] == {"expr": "pace_2 * 2"}
    assert list(pasted.document.data["variables"]) == ["pace", "w", "pace_2"]


def test_a_copy_loses_its_wires_from_outside_and_a_duplicate_keeps_them(source):
    assert json.loads(copy(source, "", ["mix"]))["nodes"] == {"mix": {"type": "blend", "weight": var("w")}}
    twice = duplicate(source, "", ["mix"], [], (0, 200)).document
    thrice = duplicate(twice, "", ["mix_2"], [], (0, 200)).document
    assert thrice.data["nodes"]["mix_3"] == {"type": "blend", "a": wire("walk"), "b": wire("run"), "weight": var("w")}
    assert thrice.data["layout"]["mix_3"] == [300, 480]


def test_the_whole_ninja_pasted_into_an_empty_graph_moves_as_the_ninja():
    ninja = kt.load("builtin:ninja")._document
    text = "\ufeff" + copy(ninja, "", ninja.data["nodes"]).replace(", ", ",\r\n\t", 3)
    pasted = paste(Document.empty(Path("/")), "", text, (0, 0)).document.setting(("output",), ninja.data["output"])
    assert_same_motion(ninja, pasted, {1: {"speed": 3, "attack": True}, 6: {"damage": 0.4}})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "nothing to paste"),
        ("Dear\nSam", 'no Kinetree nodes, but the text "Dear Sam"'),
        ('{"format": "kinetree.graph", "nodes": {"a": {"ty', "the clipboard: line 1.*cut off"),
        ('{"format": "kinetree.graph", "nodes": []}', "no Kinetree graph with nodes"),
        ('["kinetree.graph"]', "no Kinetree graph with nodes"),
        ('{"format": "kinetree.graph", "nodes": {"a/b": {}}}', "can't be empty or hold"),
    ],
)
def test_foreign_text_is_refused_with_the_cause(source, text, reason):
    with pytest.raises(kt.KinetreeError, match=reason):
        paste(source, "", text, (0, 0))
