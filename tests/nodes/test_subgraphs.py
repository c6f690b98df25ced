import pytest
from pytest import approx

import graph_core as kt
from tests.rigs import build, causes, clip, clock, motion, var, wire

CLIPS = [motion("walk", speed=1), motion("run", speed=4), motion("limp", speed=0.5)]
MIX = {"type": "blend", "a": wire("walk"), "b": wire("run"), "weight": var("pace")}
INLINE = {
    "variables": {"pace": {"type": "float", "default": 0.25}},
    "nodes": {"walk": clip("walk"), "run": clip("run"), "mix": MIX},
    "output": wire("mix"),
}


def using(variables=None, **fields):
    return build(CLIPS, {"gait": {"type": "subgraph", **fields}}, variables)


@pytest.fixture(params=["inline", "file"])
def source(request, tmp_path):
    if request.param == "inline":
        return {"graph": INLINE}
    build(CLIPS, {"mix": MIX}, INLINE["variables"]).save(tmp_path / "gait.json")
    return {"file": str(tmp_path / "gait.json")}


def test_a_variable_that_is_given_nothing_is_the_instances_own(source):
    actor = kt.Character(using(**source))
    assert actor.weights == {"gait/walk": 0.75, "gait/run": 0.25}
    actor.set("gait/pace", 1)
    actor.step(0)
    assert actor.weights == {"gait/run": 1}


def test_a_variable_takes_its_input_before_its_namesake(source):
    outer = {"pace": {"type": "float", "default": 0.5}}
    assert kt.Character(using(outer, **source)).weights["gait/run"] == 0.5
    assert kt.Character(using(outer, **source, inputs={"pace": {"expr": "pace / 5"}})).weights["gait/run"] == approx(
        0.1
    )


def test_renaming_a_variable_keeps_it_feeding_a_sub_graph(source):
    graph = using({"pace": {"type": "float", "default": 0.5}}, **source)
    graph.rename_variable("pace", "haste")
    assert kt.Character(graph).weights["gait/run"] == 0.5


def test_an_instance_swaps_a_clip_which_then_syncs_in_its_place(source):
    graph = using(**source)
    graph.connect("limp", "gait", ("inputs", "walk"))
    actor = kt.Character(graph)
    actor.step(0.4)
    assert actor.weights == {"limp": 0.75, "gait/run": 0.25}
    assert actor.velocity[2] == approx(0.75 * 0.5 + 0.25 * 4)


def test_two_instances_keep_separate_clocks():
    nodes = {
        "one": {"type": "subgraph", "graph": INLINE, "inputs": {"pace": 0}},
        "two": {"type": "subgraph", "graph": INLINE, "inputs": {"pace": 0}},
        "mix": {"type": "blend", "a": wire("one"), "b": wire("two"), "weight": var("w"), "sync": "none"},
    }
    actor = kt.Character(build(CLIPS, nodes, {"w": "float"}))
    actor.step(0.5)
    actor.set("w", 1)
    actor.step(0.1)
    assert clock(actor, "walk") == approx(0.1, abs=1e-5)


def test_a_sub_graph_is_built_with_addresses_and_takes_a_pose_through_an_input_node():
    graph = using(graph={})
    graph.add_node("input", "gait/source")
    graph.add_node("time_scale", "gait/slow", scale=0.5)
    graph.connect("gait/source", "gait/slow", "pose")
    graph.connect("gait/slow")
    graph.connect("run", "gait", ("inputs", "source"))
    graph.rename_node("gait/source", "legs")
    actor = kt.Character(graph)
    actor.step(1)
    assert actor.position[2] == approx(2)


def test_the_default_humanoid_can_be_reused_with_another_walk():
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin")
    graph.add_variable("speed", default=1.3)
    graph.add_node("clip", "slow", asset="mannequin", clip="jog", speed=1.3 / 3)
    graph.connect(
        graph.add_node("subgraph", "body", file="builtin:humanoid", inputs={"locomotion/examples/walk": wire("slow")})
    )
    assert kt.Character(graph).weights == approx({"slow": 1}, abs=0.01)


def test_a_graph_that_includes_itself_is_named(tmp_path):
    for name, other in [("a", "b"), ("b", "a")]:
        using(file=str(tmp_path / f"{other}.json")).save(tmp_path / f"{name}.json")
    with pytest.raises(
        kt.KinetreeError, match=r'node "gait/gait": file: this graph includes itself: .*a.json → .*b.json → .*a.json'
    ):
        kt.load(tmp_path / "a.json")


def test_sub_graphs_that_double_at_every_level_are_refused_at_the_limit(tmp_path):
    for level in range(30):
        inner = {"type": "subgraph", "file": str(tmp_path / f"{level + 1}.json")}
        build(CLIPS[:1], {"a": inner, "b": inner}).save(tmp_path / f"{level}.json")
    with pytest.raises(kt.KinetreeError, match="over 20000 nodes"):
        kt.load(tmp_path / "0.json")


def test_problems_inside_are_addressed_through_the_instance(source):
    assert 'node "gait": inputs.pase: its graph has no variable "pase"; did you mean "pace"?' in causes(
        using(**source, inputs={"pase": 1})
    )
    assert 'node "gait/mix": a: no node "walk"' in causes(using(graph=INLINE | {"nodes": {"mix": MIX}}))


def test_saving_elsewhere_keeps_an_included_file_linked(tmp_path):
    (tmp_path / "far").mkdir()
    build(CLIPS, {}).save(tmp_path / "inner.json")
    using(file=str(tmp_path / "inner.json")).save(tmp_path / "outer.json")
    kt.load(tmp_path / "outer.json").save(tmp_path / "far" / "outer.json")
    assert kt.load(tmp_path / "far" / "outer.json").to_dict()["nodes"]["gait"]["file"] == "../inner.json"


def test_a_wrong_wire_into_an_instance_is_one_problem(source):
    assert [problem.field for problem in using(**source, inputs={"walk": wire("gait")}).problems] == [
        ("inputs", "walk")
    ]
