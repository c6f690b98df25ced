import difflib

import pytest

import graph_core as kt
from graph_core.document import layout
from tests.graph_core.document.graphs import assert_same_motion, clip, document_of, graph_of


def test_comments_and_reroutes_are_saved_change_no_pose_and_each_move_is_one_line(tmp_path):
    plain = document_of({"walk": clip("walk")}, layout={"walk": [0, 0]})
    document, name = layout.add_comment(plain, "", "Gaits", (-20, -40), (300, 200))
    document = layout.set_route(document, "", layout.OUTPUT, (), [(200, 90)])
    assert_same_motion(plain, document)

    def lines(document):
        graph_of(document).save(tmp_path / "graph.json")
        return (tmp_path / "graph.json").read_text().splitlines()

    for moved, line in [
        (layout.place_nodes(document, "", {"walk": (900, 5.4)}), '"walk": [900, 5]'),
        (layout.move_reroutes(document, "", {("walk", (200, 90)): (7, 8)}), '"via": [[7, 8]]'),
        (layout.change_comment(document, "", name, at=(1, 2)), '{"title": "Gaits", "at": [1, 2], "size": [300, 200]}'),
    ]:
        (changed,) = [each for each in difflib.ndiff(lines(document), lines(moved)) if each.startswith("+")]
        assert line in changed
        assert kt.load(tmp_path / "graph.json").to_dict() == moved.data


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"comments": {"c": {"at": [0, 0]}}}, "warning: comments.c.size: this is needed"),
        ({"comments": {"c": {"at": [0, 0], "size": [9, 9], "color": "red"}}}, "warning: comments.c.color: expected"),
        ({"output": {"node": "walk", "via": [1, 2]}}, "output: expected a list of places"),
    ],
)
def test_a_bad_comment_or_route_is_named(sections, message):
    (problem,) = graph_of(document_of({"walk": clip("walk")}, **sections)).problems
    assert str(problem).startswith(message)
