import pytest

import graph_core as kt
from tests.rigs import build, motion, var, wire


@pytest.fixture
def graph():
    nodes = {
        "amount": {"type": "noise"},
        "inner": {"type": "blend", "a": wire("walk"), "b": wire("run"), "weight": var("speed")},
        "outer": {"type": "blend", "a": wire("inner"), "b": wire("run"), "weight": wire("amount")},
    }
    return build([motion("walk", fps=2), motion("run", fps=2)], nodes, {"speed": "float"})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda g: g.connect("outer", "inner", "a"), "would make a cycle: inner → outer → inner"),
        (lambda g: g.connect("inner", "inner", "a"), "would make a cycle: inner → inner"),
        (lambda g: g.connect("amount", "inner", "a"), '"amount" gives a float, but "a" of "inner" takes a pose'),
        (lambda g: g.connect("walk", "inner", "weight"), '"walk" gives a pose, but "weight" of "inner" takes a float'),
        (lambda g: g.connect("amount"), "the output takes a pose"),
        (lambda g: g.connect("walk", "inner", "c"), 'no input "c"'),
        (lambda g: g.add_node("blnd"), 'did you mean "blend"'),
        (lambda g: g.add_node("blend", "walk"), 'already a node "walk"'),
        (lambda g: g.rename_node("walk", "a/b"), "can't hold"),
        (lambda g: g.remove_nodes("walk", "jog"), 'no node "jog"'),
        (lambda g: g.set_field("inner", "weight", object()), "can't hold"),
        (lambda g: g.set_field("inner", "weight", float("nan")), "can't hold NaN"),
        (lambda g: g.save("take.BVH"), "the name of a motion file"),
        (lambda g: g.set_variable("speed", min=1, max={1}), "can't hold"),
    ],
)
def test_a_refused_edit_says_why_and_changes_nothing(graph, edit, message):
    before = graph.to_dict()
    with pytest.raises(kt.KinetreeError, match=message):
        edit(graph)
    assert graph.to_dict() == before


def test_renames_follow_every_use(graph):
    graph.move_node("run", 1, 2)
    graph.rename_node("run", "sprint")
    graph.rename_node("outer", "top")
    graph.rename_variable("speed", "pace")
    graph.rename_asset("walk", "body")
    data = graph.to_dict()
    assert not graph.problems
    assert (data["character"], data["output"], data["layout"]) == ("body", wire("top"), {"sprint": [1, 2]})
    assert data["nodes"]["inner"] == {"type": "blend", "a": wire("walk"), "b": wire("sprint"), "weight": var("pace")}


def test_removing_takes_the_wires_and_bindings_along(graph):
    graph.remove_nodes("run", "outer")
    graph.remove_variable("speed")
    assert graph.to_dict()["nodes"]["inner"] == {"type": "blend", "a": wire("walk")}
    assert "output" not in graph.to_dict()


def test_a_gesture_and_a_block_are_each_one_undo_step(graph):
    before = graph.to_dict()
    for weight in (0.1, 0.2, 0.3):
        with graph.edit("Drag", gesture=7):
            graph.set_field("inner", "weight", weight)
    dragged = graph.to_dict()
    with graph.edit():
        graph.connect(graph.add_node("time_scale", pose=wire("outer")))
    assert graph.undo() and graph.to_dict() == dragged
    assert graph.undo() and graph.to_dict() == before
