"""Perception nodes, and the looking and pointing that is built from them."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import graph_core as kt
from graph_core.api.preview import Preview
from graph_core.world.world import World
from tests.graph_core.world.worlds import TICK, alone, box, humanoid, run, scene_of
from tests.rigs import smoothstep

EXAMPLES = Path(__file__).parents[3] / "examples"


def asking(node):
    """A statue whose output needs every port of one node, "it"."""
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin", "mannequin")
    pose = graph.add_node("clip", asset="mannequin", clip="point", phase=0)
    graph.add_node(node.pop("type"), "it", **node)
    ports = [port for name, port in graph._compilation().ports if name == "it"] or ["value"]
    for port in ports:
        wire = [{"name": "x", "value": {"node": "it", "port": port}}]
        unused = graph.add_node("expression", expr="0 * length([1, 1, 1] * x)", inputs=wire)
        pose = graph.add_node("time_scale", pose={"node": pose}, scale={"node": unused})
    graph.connect(pose)
    return graph


def world_asking(node, objects, **fields):
    scene = scene_of(objects, {"me": {"graph": "asking.json", **fields}})
    scene.link_graph("asking.json", asking(node))
    world = World(scene.setup)
    world.step(0.1)
    return world, lambda port=None: world.characters["me"].probe().value("it", port)


def aim_error(character, start, end, target):
    """Degrees between the line through two joints and the way from the first to a point."""
    start, end = (character.positions[character.joints.index(joint)] for joint in (start, end))
    return degrees_between(end - start, target - start)


def gaze_error(character, target):
    camera = character._camera()
    return degrees_between(camera.axes[2], target - camera.eye)


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b)), a @ b))


def height(character, joint):
    return character.positions[character.joints.index(joint), 1]


def test_visible_gives_the_nearest_in_view_and_remembered_the_nearest_known():
    objects = {
        "behind": box(0, -2, tags=["exhibit"]),
        "far": box(-2, 8, tags=["exhibit"]),
        "near": box(3, 4, (1, 2, 1), tags=["exhibit"]),
        "crate": box(-1, 2.5),
    }
    world, read = world_asking({"type": "visible", "object": "exhibit"}, objects, knows=["behind"])
    assert (read(), read("position"), read("focus"), read("distance")) == (1, (3, 0, 4), (3, 1, 4), 5)
    assert read("bearing") == pytest.approx(36.87, abs=0.01)
    assert read("pixels") == world.characters["me"].vision.visible["near"]
    assert world_asking({"type": "visible"}, objects, knows=["behind"])[1]("position") == (-1, 0, 2.5)
    world, read = world_asking({"type": "remembered", "object": "exhibit"}, objects, knows=["behind"])
    world.move("behind", [9, 0, -9])
    world.step(1.05)
    assert (read(), read("known"), read("age")) == ((0, 0, -2), 1, pytest.approx(1.1, abs=0.02))


def test_what_goes_out_of_sight_keeps_its_last_place():
    world, read = world_asking({"type": "visible", "object": "cup"}, {"cup": box(0, 4)})
    world.remove("cup")
    world.step(0.1)
    assert (read("visible"), read("pixels"), read("position")) == (0, 0, (0, 0, 4))


def test_membership_is_of_the_character_or_of_what_it_remembers():
    objects = {"table": box(0, 2, (2, 0.5, 1)), "lamp": box(4, 2), "unseen": box(0, -1)}
    for fields, expected in [
        ({"place": "very near table"}, 0.25),
        ({"place": "near table", "subject": "lamp"}, 0.5),
        ({"place": "not near unseen"}, 0),
    ]:
        assert world_asking({"type": "membership", **fields}, objects, knows=["lamp"])[1]() == pytest.approx(expected)


def test_a_nodes_own_rules_give_a_target_and_move_nobody():
    node = {"type": "rules", "effector": "face", "rules": "if lamp near *me then face very near lamp"}
    world, read = world_asking(node, {"lamp": box(2, 0, (0.4, 0.4, 0.4), y=1)}, knows=["lamp"])
    assert read() == pytest.approx((2, 1.2, 0), abs=0.02)
    assert (read("firing"), read("strength"), read("on_left")) == (1, pytest.approx(0.5), 1)
    assert world.characters["me"].heading == 0


@pytest.mark.parametrize("kind", ["visible", "remembered", "membership", "rules"])
def test_with_no_world_everything_is_unseen(kind):
    preview = Preview(asking({"type": kind}))
    preview.step(0.2)
    probe = preview.probe()
    assert not np.hstack([probe.value("it"), *probe.ports.values()]).any()


def test_a_bad_place_or_rule_is_a_problem_with_its_column():
    (place,) = asking({"type": "membership", "place": "near guard and behnd guard"}).problems
    assert 'node "it"' in str(place) and "column 16" in str(place) and '"behind"' in str(place)
    (rule,) = asking({"type": "rules", "rules": "if a near b then look_at near b\nif a near b look_at near b"}).problems
    assert "line 2, column 13" in str(rule) and rule.field == ("rules",)


@pytest.mark.parametrize(
    ("node", "told"),
    [
        ({"type": "visible", "object": "gaurd"}, "object: the scene has no name or tag"),
        ({"type": "membership", "place": "near gaurd"}, "place: line 1, column 6"),
        ({"type": "membership", "place": "near *me", "subject": "gaurd"}, "subject: "),
        ({"type": "rules", "rules": "if gaurd near *me then look_at near *me"}, "rules: line 1, column 4"),
    ],
)
def test_a_name_that_is_not_in_the_scene_is_the_scenes_problem(node, told):
    world, _ = world_asking(node, {"guard": box(0, 3)})
    (problem,) = world.problems
    assert (problem.file, problem.name, problem.severity) == ("test.json", "me", "error")
    assert told in problem.cause and 'node "it"' in problem.cause and '"guard"' in problem.cause


def test_the_visitor_looks_at_each_exhibit_in_turn_and_is_waved_at():
    world = kt.load_scene(EXAMPLES / "scenes" / "look_at_the_nearest_exhibit.json")
    visitor, host = world.characters["visitor"], world.characters["host"]
    for z, name in [(1.8, "vase"), (7, "globe"), (12, "obelisk")]:
        while visitor.position[2] < z and world.time < 16:
            world.step(0.1)
        exhibit = world.objects[name]
        assert gaze_error(visitor, exhibit.position + exhibit.size * [0, 0.5, 0]) < 10, name
    assert height(host, "right_hand") < 1
    assert max((world.step(0.2), height(host, "right_hand"))[1] for _ in range(25)) > 1.5


def test_the_thief_crouches_only_near_the_guard_and_keeps_its_timetable():
    world = kt.load_scene(EXAMPLES / "scenes" / "crouch_near_the_guard.json")
    thief = world.characters["thief"]
    start, beside, end = [(world.step(seconds), height(thief, "head"))[1] for seconds in (0.5, 5.5, 7)]
    assert beside < min(start, end) - 0.25
    assert thief.position == pytest.approx([0, 0, 12], abs=0.15)


@pytest.mark.parametrize(("x", "arm", "other"), [(2, "left", "right"), (-2, "right", "left")])
def test_the_humanoid_eases_into_looking_and_pointing_with_the_nearer_arm_and_out(x, arm, other):
    rules = "if lamp near *me then point_at very near lamp if bird near *me then look_at very near bird"
    objects = {"lamp": box(x, 1.5, (0.4, 0.4, 0.4), y=1.6), "bird": box(-x / 2, 2, (0.2, 0.2, 0.2), y=2)}
    world, me = alone(objects, rules=rules, knows=["*"])
    poses = [(world.step(TICK), me.positions)[1] for _ in range(150)]
    lamp, bird = np.array([x, 1.8, 1.5]), np.array([-x / 2, 2.1, 2])
    assert aim_error(me, f"{arm}_upper_arm", f"{arm}_hand", lamp) < 15 and gaze_error(me, bird) < 2
    assert aim_error(me, f"{arm}_index_1", f"{arm}_index_3", lamp) < 3
    assert aim_error(me, f"{arm}_middle_1", f"{arm}_middle_3", lamp) > 70
    assert height(me, f"{other}_hand") < 1
    me._mind.senses.memory = me._mind.senses.memory._replace(rows=me._mind.senses.memory.rows[:0])
    world.remove("lamp")
    world.remove("bird")
    poses += [(world.step(TICK), me.positions)[1] for _ in range(120)]
    assert height(me, f"{arm}_hand") < 1
    assert np.linalg.norm(np.diff(poses, 2, axis=0), axis=-1).max() / TICK**2 < 80  # m/s²; a 3 cm pop is 108


def test_a_walker_looks_down_and_so_sees_what_is_low_and_near():
    world, me = alone(goal=[0, 0, 9])
    run(world, 2)
    assert np.degrees(np.arcsin(me._camera().axes[2, 1])) == pytest.approx(-15, abs=2)
    world.add("coin", size=[0.2, 0.05, 0.2], position=(me.position + np.array([0, 0, 1.35])).tolist())
    run(world, 0.1)
    assert "coin" in me.vision.visible


def test_a_behaviours_own_gaze_and_pointing_win_over_the_rules_which_then_come_back():
    rules = "if lamp near *me then point_at very near lamp if lamp near *me then look_at very near lamp"
    world, me = alone({"lamp": box(2, 1.5, (0.4, 0.4, 0.4), y=1.6)}, rules=rules, knows=["*"])
    lamp, other = np.array([2, 1.8, 1.5]), np.array([-0.5, 1.2, 3])
    run(world, 2)
    for name, value in {"gaze/gaze_target": other, "reach/left_reach_target": other, "reach/left_point": 1}.items():
        me.set(name, value)
    poses = []
    for weight, target in ((1, other), (0, lamp)):
        me.set("gaze/gaze_weight", weight)
        for tick in range(1, 181):
            me.set("reach/left_reach", 1 - weight + (2 * weight - 1) * smoothstep(min(tick / 50, 1)))
            poses.append((world.step(TICK), me.positions)[1])
        assert aim_error(me, "left_index_1", "left_index_3", target) < 5 and gaze_error(me, target) < 2
    assert np.linalg.norm(np.diff(poses, 2, axis=0), axis=-1).max() / TICK**2 < 80


def test_attention_makes_any_gait_heed_the_rules_and_outside_a_scene_adds_no_stage():
    graph = kt.load("builtin:stack/locomotion_examples")
    graph.connect(graph.add_node("subgraph", file="builtin:attention", inputs={"body": {"node": "set_off"}}))
    assert not graph._compilation().program.stages
    world, me = alone({"lamp": box(2, 1, y=1)}, rules="if lamp near *me then look_at near lamp", knows=["*"])
    me.use(graph)
    run(world, 2)
    assert gaze_error(me, np.array([2, 1.5, 1])) < 2


def test_a_character_in_a_scene_still_looks_after_a_clip_a_new_graph_or_a_pickle(tmp_path):
    nodes = {
        "body": {"type": "subgraph", "file": "builtin:humanoid"},
        "slot": {"type": "slot", "base": {"node": "body"}},
    }
    data = humanoid().to_dict() | {"nodes": nodes, "output": {"node": "slot"}, "layout": {}}
    (tmp_path / "slot.json").write_text(json.dumps(data))
    world, me = alone({"lamp": box(2, 1, y=1)}, rules="if lamp near *me then look_at near lamp", knows=["*"])
    me.use(kt.load(tmp_path / "slot.json"))
    me.play_clip(kt.read_asset("builtin:mannequin").clips["hit_small"])
    run(world, 3)
    assert gaze_error(me, np.array([2, 1.5, 1])) < 2
    assert pickle.loads(pickle.dumps(me._compilation)).program.stages


def test_the_guide_looks_at_the_visitor_and_points_at_the_exhibit():
    world = kt.load_scene("builtin:museum")
    guide, visitor = world.characters["guide"], world.characters["visitor"]
    for seconds, exhibit, arm in [(10, "globe", "right"), (12, "obelisk", "left")]:
        world.step(seconds)
        middle = world.objects[exhibit].position + world.objects[exhibit].size * [0, 0.5, 0]
        assert aim_error(guide, f"{arm}_index_1", f"{arm}_index_3", middle) < 3
        assert gaze_error(guide, visitor._camera().eye) < 5
