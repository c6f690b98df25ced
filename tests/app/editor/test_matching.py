from app.editor.list_entries import new_entry
from graph_core.document.document import node_values
from tests.graph_core.document.graphs import document_of


def test_each_take_that_is_added_is_a_clip_that_was_not_listed():
    document, takes = document_of({"match": {"type": "motion_matching"}}), []
    field = next(field for path, field, _ in node_values({"type": "motion_matching"}) if path == ("takes",))
    for _ in range(3):
        takes.append(new_entry(document, "match", field, takes))
    assert {take["asset"] for take in takes} == set(document.section("assets"))
    assert len({take["clip"] for take in takes}) == 3
