import pytest

import graph_core as kt
from graph_core.document.addresses import every_node
from graph_core.document.bypass import dissolve, set_muted
from tests.graph_core.document.graphs import assert_same_motion, clip, document_of, graph_of
from tests.rigs import wire

CLIPS = {"walk": clip("walk"), "jog": clip("jog"), "run": clip("run")}


def line(*points):
    return {"type": "blend_1d", "value": 1.5, "points": [{"at": at, "pose": wire(node)} for at, node in points]}


@pytest.mark.parametrize(
    ("top", "muted", "same_as"),
    [
        ({"type": "layer", "over": wire("run"), "base": wire("walk")}, ["top"], clip("walk")),
        ({"type": "layer", "base": wire("walk"), "over": wire("run")}, ["run"], clip("walk")),
        ({"type": "blend", "a": wire("walk"), "b": wire("run")}, ["walk"], clip("run")),
        ({"type": "time_scale", "pose": wire("jog"), "scale": 3}, ["top"], clip("jog")),
        ({"type": "two_bone_ik", "pose": wire("jog"), "tip": 7}, ["top"], clip("jog")),
        (line((0, "walk"), (1, "jog"), (2, "run")), ["jog"], line((0, "walk"), (2, "run"))),
        (clip("walk", speed=wire("double")), ["double"], clip("walk", speed=0.7)),
        (clip("walk", speed=wire("noise")), ["noise"], clip("walk")),
    ],
)
def test_a_muted_node_plays_as_if_it_were_not_there(top, muted, same_as):
    double = {"type": "expression", "expr": "x * 2", "inputs": [{"name": "x", "value": 0.7}]}
    document = document_of(CLIPS | {"double": double, "noise": {"type": "noise"}, "top": top})
    assert_same_motion(set_muted(document, muted, True), document_of(CLIPS | {"top": same_as}))
    assert set_muted(set_muted(document, muted, True), muted, False).data == document.data


def test_nodes_all_over_the_ninja_can_be_muted_without_an_error():
    ninja = kt.load("builtin:ninja")._document
    for address, *_ in list(every_node(ninja.data))[::5]:
        problems = graph_of(set_muted(ninja, [address], True)).problems
        assert [str(each) for each in problems if each.severity == "error"] == [], address


def test_muted_must_be_true_or_false():
    (problem,) = graph_of(document_of({"walk": clip("walk", muted="yes")})).problems
    assert str(problem) == 'node "walk": muted: expected true or false, found "yes"'


def test_dissolving_closes_the_gap():
    chain = {"slow": {"type": "time_scale", "pose": wire("walk")}, "top": {"type": "slot", "base": wire("slow")}}
    document = dissolve(document_of(CLIPS | chain), ["slow", "top"])
    assert (document.data["nodes"], document.data["output"]) == (CLIPS, wire("walk"))
