import numpy as np
import pytest

import graph_core as kt
from graph_core.audit.survey import Limits
from tests.graph_core.audit.faults import causes, gaits, machine, mannequin, quick


def test_a_sound_blend_has_no_findings_and_delivers_its_speed():
    result = quick(gaits())
    assert result.findings == result.notes == []
    assert np.nanmax(result.survey.readings["speed"].values) < 1


@pytest.mark.parametrize(
    ("graph", "cause", "node", "field"),
    [
        (lambda: gaits(sync="none"), "unsynced", "gait", "sync"),
        (lambda: gaits(jog={"sync": False}), "unsynced", "jog", "sync"),
        (lambda: gaits(jog={"mirror": True, "markers": []}), "missing_marker", "jog", "markers"),
        (lambda: gaits(jog={"mirror": True}, sync="phase"), "out_of_step", "gait", "sync"),
        (lambda: gaits(jog={"markers": [{"name": "left_down", "time": 0.35}]}), "wrong_marker", "jog", "markers"),
        (lambda: mannequin(walk={"velocity": [0, 0, 2]}), "wrong_velocity", "walk", "velocity"),
    ],
)
def test_skate_is_traced_to_its_field_and_mending_that_clears_it(graph, cause, node, field):
    (finding,) = [each for each in quick(graph(), 8).findings if each.measure == "skate"]
    assert (finding.cause, finding.node, finding.field) == (cause, node, (field,))
    assert finding.mended < finding.limit < finding.value


def test_an_unsynced_blend_is_blamed_for_cutting_its_one_playing_clip_off_from_the_blend_above():
    graph = gaits()
    graph.add_node("clip", "idle", asset="mannequin", clip="idle")
    graph.add_node("blend", "inner", a={"node": "jog"}, b={"node": "idle"}, weight=0, sync="none")
    graph.connect("inner", "gait", ("points", 1, "pose"))
    (finding,) = [each for each in quick(graph, 8).findings if each.measure == "skate"]
    assert (finding.cause, finding.node) == ("unsynced", "inner")


def test_a_walk_that_travels_too_fast_skates_by_the_difference():
    (finding,) = quick(mannequin(walk={"velocity": [0, 0, 2]})).findings
    assert finding.value == pytest.approx(200 - 130, abs=3)
    assert finding.source < 1


def test_an_open_seam_pops_where_the_loop_ends():
    (finding,) = quick(mannequin(walk={"end": 0.8, "close_seam": False}), limits=Limits(skate=np.inf)).findings
    assert (finding.measure, finding.cause, finding.node) == ("pop", "open_seam", "walk")
    assert min(abs(finding.tick - 48), abs(finding.tick - 96)) <= 1


def test_only_the_transition_whose_fade_is_too_short_is_blamed():
    both = [{"from": "idle", "to": "crouch", "duration": 0.5}, {"from": "crouch", "to": "idle", "duration": 0}]
    (finding,) = [each for each in quick(machine(["idle", "crouch"], both)).findings if each.measure == "pop"]
    assert (finding.cause, finding.field) == ("short_fade", ("transitions", 1, "duration"))
    assert abs(finding.tick - finding.trial.run.orders[-1].tick) <= 1


def test_every_transition_is_tried_and_one_that_nothing_leads_to_is_listed():
    transitions = [
        {"from": "idle", "to": "walk", "when": {"expr": "pace > 0.5"}},
        {"from": "walk", "to": "idle", "when": {"expr": "pace <= 0.5"}},
        {"from": "walk", "to": "idle", "duration": 0.4},
        {"from": "*", "to": "crouch"},
        {"from": "jog", "to": "walk"},
    ]
    graph = machine(["idle", "walk", "crouch", "jog"], transitions)
    graph.add_variable("pace", min=0, max=1)
    result = quick(graph, limits=Limits(*[np.inf] * 5))
    assert [(each.source, each.target) for each in result.transitions if not each.tried] == [
        ("jog", "crouch"),
        ("jog", "walk"),
    ]
    assert len(result.transitions) == 7
    assert set(result.survey.figures.changes["rule"]) == {0, 1, 2, 3}


def test_a_transition_that_only_a_jump_of_a_variable_takes_is_tried_by_one():
    transitions = [
        {"from": "idle", "to": "jog", "when": {"expr": "pace > 0.6"}},
        {"from": "idle", "to": "walk", "when": {"expr": "pace > 0.1"}},
    ]
    graph = machine(["idle", "walk", "jog"], transitions)
    graph.add_variable("pace", min=0, max=1)
    result = quick(graph, 20, limits=Limits(*[np.inf] * 5))
    assert [each.tried for each in result.transitions] == [True, True]
    order = result.survey.trials[-1].run.orders[-1]
    assert (order.verb, order.name, order.value > 0.6) == ("set", "pace", True)


def test_a_flag_wired_to_a_weight_pops_when_it_flips():
    graph = mannequin(idle={}, crouch={})
    graph.add_variable("low", "bool")
    graph.connect(graph.add_node("blend", "mix", a={"node": "idle"}, b={"node": "crouch"}, weight={"var": "low"}))
    result = quick(graph)
    assert len(result.survey.steady) == 2
    assert ("pop", "sudden_weight", "mix") in causes(result.findings)


def test_an_action_is_started_and_cut_short():
    graph = mannequin(idle={}, crouch={"loop": False})
    graph.add_variable("duck", "trigger")
    fields = {"base": {"node": "idle"}, "action": {"node": "crouch"}, "trigger": {"var": "duck"}, "fade": 0}
    graph.add_variable("stop", "trigger")
    graph.connect(graph.add_node("one_shot", "ducking", abort={"var": "stop"}, **fields))
    result = quick(graph)
    assert ("pop", "short_fade", "ducking") in causes(result.findings)
    assert [each.tried for each in result.transitions] == [True] * 3


def test_a_missed_speed_fails_only_where_the_graph_promised_it():
    loose = quick(gaits(measure="none", top=4))
    assert loose.findings == []
    assert causes(loose.notes) == {("speed", "unmeasured_axis", "gait"), ("speed", "beyond_examples", "gait")}
    assert loose.notes[1].value == pytest.approx(25, abs=0.5)  # 4 m/s of a jog at 3
    assert len(quick(gaits(measure="none", top=4), strict=True).findings) == 2

    slowed = gaits()
    slowed.connect(slowed.add_node("time_scale", pose={"node": "gait"}, scale=0.8))
    (finding,) = quick(slowed).findings
    assert (finding.cause, finding.value) == ("wrong_speed", pytest.approx(20, abs=1))


def test_a_fault_in_a_linked_graph_is_found_and_the_file_is_left_alone(tmp_path):
    gaits(sync="none").save(tmp_path / "inner.json")
    before, graph = (tmp_path / "inner.json").read_bytes(), mannequin()
    graph.connect(graph.add_node("subgraph", "legs", file=(tmp_path / "inner.json").as_posix()))
    finding = quick(graph, 8).findings[0]
    assert (finding.node, finding.cause, list(finding.trial.run.setting)) == ("legs/gait", "unsynced", ["legs/speed"])
    assert finding.mended < finding.limit
    assert (tmp_path / "inner.json").read_bytes() == before


@pytest.mark.parametrize("sync", ["phase", "none"])
def test_a_captured_walk_and_run_pass_only_when_synced(data, sync):
    graph = kt.Graph()
    for take, start, end in [("walk", 2.733, 3.867), ("run", 0.567, 1.2)]:
        graph.add_node(
            "clip", take, asset=graph.add_asset(data / "bvh" / "accad" / f"{take}.bvh"), start=start, end=end
        )
    graph.add_variable("speed", default=1.3, min=0, max=5, rate=2)
    points = [{"at": 1.3, "pose": {"node": "walk"}}, {"at": 4.95, "pose": {"node": "run"}}]
    graph.connect(graph.add_node("blend_1d", "gait", value={"var": "speed"}, points=points, sync=sync))
    result = quick(graph, 100, seconds=3)
    assert {(each.cause, each.node) for each in result.findings} == (
        {("unsynced", "gait")} if sync == "none" else set()
    )
    yardstick = result.survey.yardstick
    assert yardstick.skate[yardstick.nodes.index("walk")] == pytest.approx(5.2, abs=0.5)
    assert yardstick.build.height == pytest.approx(1.88, abs=0.03)
    assert yardstick.build.standing == pytest.approx([0.09, 0.027] * 2, abs=0.006)
