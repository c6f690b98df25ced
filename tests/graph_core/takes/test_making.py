import shutil
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import graph_core as kt
from benchmarks.takes import CAPTURED, drive, plain_skate
from graph_core.audit.auditing import Options, audit
from graph_core.audit.gauging import Trial, gauge
from graph_core.audit.sources import measure_sources
from graph_core.jobs.orders import Order, Run
from graph_core.takes.making import make_graph

TAKES = "idle walk run walk_backwards walk_turn_left_45 side_step_right stand_to_walk walk_to_stand stand_to_run crouch"


@cache
def from_accad(data, names=TAKES, character=None):
    return make_graph([data / "bvh" / "accad" / f"{name}.bvh" for name in names.split()], character)


def outcome(made, name):
    return next(each for each in made.outcomes if each.file.endswith(f"{name}.bvh") or each.clip == name)


def test_it_goes_at_the_speed_asked_for_and_skates_no_more_than_the_takes(data):
    graph = from_accad(data).graph
    (_, walk, walk_skate), (_, run, run_skate) = CAPTURED.values()
    speeds = np.array([0.4, 0.8, walk, *np.linspace(walk, run, 11)[1:]])
    delivered, skate, penetration = drive(graph, [(speed, 0, 0) for speed in speeds])
    assert delivered[:, 0] == pytest.approx(speeds, rel=0.01)
    assert skate[:3].max() < walk_skate and skate.max() < run_skate
    assert skate[7] < plain_skate(graph, 0.5) / 3
    assert penetration.max() == 0


def test_it_turns_strafes_and_backs_as_asked(data):
    settings = [(speed, turn, 0) for speed in (-0.8, 0, 0.6, 1.3, 3, 4.9) for turn in (-90, -20, 45)]
    settings += [(speed, 0, strafe) for speed in (0, 1.3, 4) for strafe in (-0.5, 0.2)] + [(1, 30, 0.25)]
    delivered, skate, _ = drive(from_accad(data).graph, settings, 3)
    assert delivered == pytest.approx(np.array(settings), rel=0.02, abs=0.02)
    assert skate[np.array(settings)[:, 0] <= 1.3].max() < 10


def test_each_take_is_accounted_for_and_one_side_is_mirrored_for_the_other(data):
    made = from_accad(data)
    assert [each.file.endswith(f"{name}.bvh") for each, name in zip(made.outcomes, TAKES.split(), strict=True)] == [
        True
    ] * 10
    assert outcome(made, "walk_turn_left_45").nodes == ("walk_turn_left", "walk_turn_right")
    assert "mirrored as side_step_left" in outcome(made, "side_step_right").account
    assert outcome(made, "crouch").nodes == () and "rises or sinks" in outcome(made, "crouch").account
    assert made.notes == () and made.graph.problems == []


@pytest.mark.parametrize(("speed", "start"), [(1.3, "start"), (4.5, "start_fast")])
def test_a_jump_of_speed_sets_off_by_the_start_that_suits_it(data, speed, start):
    walker = kt.Character(from_accad(data).graph)
    walker.set("speed", 0)
    walker.step(0.6)
    assert walker.weights == {"stop": 1}
    walker.step(2)
    assert walker.weights == {"idle": 1}
    walker.set("speed", speed)
    walker.step(0.6)
    assert walker.weights == {start: 1}
    walker.step(1.5)
    assert np.linalg.norm(walker.velocity) == pytest.approx(speed, rel=0.05)


def test_a_walk_that_stops_pops_at_no_more_than_one_tick_of_its_stride(data):
    graph = from_accad(data).graph
    trials = [Trial(Run({}, (Order(tick, "set", "speed", 0.0),)), tick, tick + 45) for tick in range(60, 128)]
    pops = np.sort(gauge(graph, (measure_sources(graph), trials)).pop.value)
    assert pops[-2] < 1.5 and pops[-1] < 1.6


@pytest.mark.parametrize(("name", "value"), [("turn", 60), ("strafe", 0.4), ("speed", -0.8), ("speed", 0.2)])
def test_no_other_move_takes_a_forward_start(data, name, value):
    walker = kt.Character(from_accad(data).graph)
    walker.set("speed", 0)
    walker.step(3)
    walker.set(name, value)
    walker.step(0.5)
    assert not walker.weights.keys() & {"start", "start_fast", "idle"}


def test_one_cycle_each_of_a_walk_and_a_run_is_enough(data):
    made = make_graph([data / "bvh" / "other"])
    settings = [(0, 0, 0), (0.5, 0, 0), (3, -40, 0), (0, 70, 0), (0, 0, 0.4)]
    assert drive(made.graph, settings, 2).delivered == pytest.approx(np.array(settings), rel=0.02, abs=0.02)
    assert all(lack in " ".join(made.notes) for lack in ("a turn", "a side step", "backward", "stands", "a start"))


def test_a_character_goes_at_the_speed_asked_for_whatever_its_legs(data):
    graph = from_accad(data, "walk run", data / "gltf" / "Knight.glb").graph
    top = graph.to_dict()["variables"]["speed"]["max"]
    assert kt.Character(graph).meshes and top < 0.7 * CAPTURED["run"][1]
    assert drive(graph, [(top / 2, 30, 0)], 2).delivered[0] == pytest.approx([top / 2, 30, 0], rel=0.02, abs=0.02)


def test_a_fox_travels_without_sliding_between_its_walk_and_its_gallop(data):
    made = make_graph([data / "gltf" / "Fox.glb"])
    settings = [(speed, turn, 0) for speed in np.linspace(0.3, 1.48, 9) for turn in (0, 90)]
    delivered, skate, _ = drive(made.graph, settings, 3)
    assert delivered == pytest.approx(np.array(settings), rel=0.02, abs=0.02)
    assert skate.max() < 6
    assert "centimetres" in " ".join(made.notes)


def test_the_plain_gaits_are_picked_out_of_a_library(data):
    made = make_graph([data / "gltf" / "AnimationLibrary_Godot_Standard.gltf"])
    assert {each.clip for each in made.outcomes if each.nodes} == {
        "Idle_Loop",
        "Walk_Loop",
        "Jog_Fwd_Loop",
        "Sprint_Loop",
    }


@pytest.mark.parametrize("takes", ["", "bvh/other", "gltf/Fox.glb", "gltf/AnimationLibrary_Godot_Standard.gltf"])
def test_what_is_made_passes_the_audit(data, takes):
    graph = (make_graph([data / takes]) if takes else from_accad(data)).graph
    assert [each.text for each in audit(graph, Options(60, 1.5), threads=1).findings] == []


def test_the_top_speed_is_the_run_itself(data):
    runner = kt.Character(make_graph([data / "bvh" / "other"]).graph)
    runner.set("speed", 99)
    runner.step(3)
    assert runner.weights["run"] > 0.99


def test_a_head_that_shakes_is_no_idle_and_a_run_half_as_fast_again_is_kept(data):
    made = make_graph([data / "gltf" / "RobotExpressive.glb"])
    assert {each.clip for each in made.outcomes if each.nodes} == {"Idle", "Walking", "Running"}


def test_a_skeleton_that_cannot_be_mapped_is_left_out_with_the_cause(data):
    takes = [data / "gltf" / "Fox.glb", *(data / "bvh" / "accad" / f"{name}.bvh" for name in ("walk", "run"))]
    made = make_graph(takes)
    assert made.character.endswith("walk.bvh")
    assert all("can't be mapped" in outcome(made, name).account for name in ("Survey", "Walk", "Run"))


def test_names_of_files_change_nothing_and_may_be_alike(data, tmp_path):
    for name, path in {"walk": "a/Run 1.BVH", "run": "b/Run 1.bvh", "idle": "gait.bvh"}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        shutil.copy(data / "bvh" / "accad" / f"{name}.bvh", tmp_path / path)
    (tmp_path / "broken.bvh").write_text("HIERARCHY")
    made = make_graph([tmp_path, tmp_path / "gait.bvh"])
    content = made.graph.to_dict()
    files = {node: content["assets"][content["nodes"][node]["asset"]]["file"] for node in ("walk", "run", "idle")}
    assert [file[-11:] for file in files.values()][:2] == ["a/Run 1.BVH", "b/Run 1.bvh"]
    assert len(made.outcomes) == 4 and outcome(made, "broken").account.startswith("left out")


def test_a_take_can_be_left_out_and_progress_is_told_in_order(data):
    takes, shares = [str(data / "bvh" / "accad" / f"{name}.bvh") for name in ("walk", "run")], []
    made = make_graph(takes, leave_out={(takes[1], None)}, progress=lambda share, doing: shares.append(share))
    assert made.graph.to_dict()["variables"]["speed"]["max"] == pytest.approx(1.3, abs=0.02)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)


def test_no_two_nodes_overlap_and_every_wire_runs_to_the_right(data):
    from app.editor.canvas.cards import WIDTH, CardReader

    for graph in (from_accad(data).graph, from_accad(data, "walk").graph, make_graph([data / "gltf/Fox.glb"]).graph):
        (cards, links), places = CardReader().read(graph._document, ""), graph.to_dict()["layout"]
        assert places.keys() == cards.keys()
        for upper, lower in combinations(sorted(cards, key=lambda name: places[name][1]), 2):
            beside = abs(places[upper][0] - places[lower][0]) > WIDTH
            assert beside or places[lower][1] - places[upper][1] > cards[upper].height, (upper, lower)
        assert all(places[link.source][0] + WIDTH < places[link.target][0] for link in links)
