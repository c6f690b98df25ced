import pytest

import graph_core as kt
from graph_core.document.promotion import promote
from tests.graph_core.document.graphs import assert_same_motion, clip, document_of, graph_of
from tests.rigs import var, wire


def test_an_input_becomes_a_variable_over_its_range_and_nothing_moves():
    mix = {"type": "blend", "a": wire("walk"), "b": wire("run"), "weight": 0.3}
    before = document_of({"walk": clip("walk"), "run": clip("run"), "mix": mix})
    after, name = promote(before, "mix", ("weight",))
    assert after.data["variables"] == {name: {"type": "float", "default": 0.3, "min": 0, "max": 1, "rate": 2}}
    assert_same_motion(before, after)


@pytest.mark.parametrize(
    ("node", "field", "expected"),
    [
        ({"type": "gait_warp"}, "direction", ("direction", -180, 180)),
        ({"type": "gait_warp"}, "steepness", ("steepness", -45, 45)),
        ({"type": "blend_1d", "points": [{"at": -50}, {"at": 7.5}, {"at": "?"}]}, "value", ("speed", -50, 8)),
        ({"type": "blend_2d", "points": [{"at": [0, 120]}], "y_measure": "turn"}, "y", ("turn", -90, 120)),
    ],
)
def test_a_wide_input_gets_a_slider_that_covers_it_and_glides_across_within_a_second(node, field, expected):
    after, name = promote(document_of({"it": node}), "it", (field,))
    variable = after.data["variables"][name]
    assert (name, variable["min"], variable["max"]) == expected
    assert variable["rate"] >= variable["max"] - variable["min"]


@pytest.mark.parametrize(("field", "value", "other"), [("start", 0.2, 0.4), ("mirror", False, True)])
def test_a_setting_follows_a_constant_which_a_program_cannot_set(field, value, other):
    before = document_of({"walk": clip("walk", **{field: value})})
    after, name = promote(before, "walk", (field,))
    assert_same_motion(before, after)
    changed = after.setting(("variables", name, "default"), other)
    assert_same_motion(changed, document_of({"walk": clip("walk", **{field: other})}))
    with pytest.raises(kt.KinetreeError, match=name):
        kt.Character(graph_of(after)).set(name, other)


def test_each_instance_can_give_a_setting_its_own_value():
    inner = {"variables": {"from": {"type": "float", "constant": True}}, "output": wire("walk")}
    inner["nodes"] = {"walk": clip("walk", start=var("from"))}
    document = document_of({"sub": {"type": "subgraph", "graph": inner, "inputs": {"from": 0.3}}})
    assert_same_motion(document, document_of({"walk": clip("walk", start=0.3)}))


@pytest.mark.parametrize(
    ("variable", "reason"),
    [({"type": "float"}, '"v" must be a constant'), ({"type": "float", "constant": True, "default": -1}, "under")],
)
def test_a_setting_that_cannot_follow_its_variable_says_why(variable, reason):
    problem, *_ = graph_of(document_of({"walk": clip("walk", start=var("v"))}, variables={"v": variable})).problems
    assert problem.field == ("start",) and reason in problem.cause
