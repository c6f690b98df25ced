import copy

import pytest

import graph_core as kt
from graph_core.compiler.compilation import compile_document
from graph_core.document.library import node_types


def with_node(graph, name, raw):
    graph._apply("Add", graph._document.setting(("nodes", name), raw))
    return graph._compilation()


def assert_as_compiled_whole(compilation):
    whole = compile_document(compilation.document, compilation.name)
    assert sorted(map(str, compilation.problems)) == sorted(map(str, whole.problems))
    assert [op.node for op in compilation.linked.op_numbers] == [op.node for op in whole.linked.op_numbers]
    assert compilation.program.variables.keys() == whole.program.variables.keys()
    assert (compilation.in_scene, compilation.outputs.keys()) == (whole.in_scene, whole.outputs.keys())


def walker(**nodes):
    graph = kt.Graph()
    head = {"assets": {"body": {"file": "builtin:mannequin"}}, "character": "body", "output": {"node": "walk"}}
    for key, value in (head | {"nodes": {"walk": {"type": "clip", "asset": "body", "clip": "walk"}, **nodes}}).items():
        graph._apply("Set", graph._document.setting((key,), value))
    graph._compilation()
    return graph


def test_a_new_node_of_any_type_gives_what_compiling_it_all_would():
    for name in node_types():
        assert_as_compiled_whole(with_node(walker(), "new", {"type": name}))


def test_so_does_a_copy_of_any_node_of_the_ninja():
    ninja = kt.load("builtin:ninja")
    for name, raw in list(ninja._document.section("nodes").items())[::3]:
        assert_as_compiled_whole(with_node(ninja, f"{name}_2", copy.deepcopy(raw)))


@pytest.mark.parametrize("waiting", [{}, {"muted": True}])
def test_a_node_that_a_wire_was_waiting_for_is_played(waiting):
    graph = walker(top={"type": "time_scale", "pose": {"node": "new"}, **waiting})
    graph._apply("Set", graph._document.setting(("output",), {"node": "top"}))
    graph._compilation()
    assert_as_compiled_whole(with_node(graph, "new", {"type": "clip", "asset": "body", "clip": "run"}))
    assert kt.Character(graph).weights == {"new": 1}


def test_a_node_that_feeds_nothing_leaves_the_program_alone():
    graph = walker()
    before = graph._compilation().program
    assert with_node(graph, "new", {"type": "blend", "a": {"node": "walk"}}).program is before
    assert [problem.cause for problem in graph.problems] == ["nothing is wired in"]
