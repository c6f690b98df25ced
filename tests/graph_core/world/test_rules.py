import numpy as np
import pytest

import graph_core as kt
from graph_core.world import insight
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World
from tests.graph_core.world.worlds import STATUE, TICK, alone, box, room, run, said, scene_of, walk

GUIDE = """
1: if nearest in front_of *me and left_of *me and near *me then move_to right_of *me
2: if nearest in front_of *me and right_of *me and near *me then move_to left_of *me
3: if “exhibit” in front_of “avatar” and near “avatar”
   then move_to very near “exhibit” and not d_front_of “exhibit” asb “avatar”
"""


def gallery(**guide):
    characters = {
        "guide": {"position": [4, 0, 3], "heading": -115, "rules": GUIDE, **guide},
        "avatar": {"graph": STATUE, "position": [0, 0, 2], "heading": 180},
    }
    world = World(scene_of({"B": box(0, 0, (2, 1, 1), tags=["exhibit"])}, characters).setup)
    return world, world.characters["guide"]


def test_the_guide_goes_to_the_repaired_target_and_stays():
    world, guide = gallery()
    world.step(TICK)
    order = insight.evaluation(guide).orders["move_to"]
    assert insight.evaluation(guide).truths == pytest.approx([0, 0, 0.5])
    assert order.centroid == pytest.approx((0, -0.48), abs=0.05) and order.target == pytest.approx(
        (2.15, 0.05), abs=0.05
    )
    assert said(run(world, 10), "arrived") == ["move_to"]
    assert guide.position[::2] == pytest.approx(order.target, abs=0.2) and guide.get("speed") == 0


def test_with_the_repair_off_the_target_is_inside_the_exhibit():
    world, guide = gallery(repairs={"usable_target": False})
    assert said(run(world, 1), "warning") == ["unreachable"]
    assert insight.aim(guide, "move_to")[::2] == pytest.approx([0, -0.48], abs=0.05)


def test_an_exhibit_moved_unseen_keeps_its_target_until_it_is_forgotten():
    world, guide = gallery(graph=STATUE, forgetting={"timeouts": {"exhibit": 1}})
    run(world, 0.1)
    guide.place(heading=90)
    world.move("B", [-8, 0, 0])
    run(world, 0.5)
    assert insight.aim(guide, "move_to")[::2] == pytest.approx([2.15, 0.05], abs=0.05)
    assert guide.membership("near B", [[0, 0]]) == [1] and world.membership("near B", [[0, 0]]) == [0]
    run(world, 1)
    assert insight.evaluation(guide).truths[2] == 0 and insight.aim(guide, "move_to") is None
    assert guide.membership("not near B", [[9, 9]]) == [0]


def test_membership_follows_the_true_scene_with_each_things_own_near_and_far():
    regions = {"lawn": {"size": [2, 1], "position": [10, 0, 0], "near": 2, "far": 4}}
    world, me = alone({"B": box(0, 0, (2, 1, 1))}, {"regions": regions}, position=[0, 0, 9])
    assert world.membership("very near B", [[2, 2], [2, 0]]) == pytest.approx([0.1459, 1], abs=1e-4)
    world.move("B", [1, 0, 2], heading=30)
    assert world.membership("front_of B", [[4, 2]]) == pytest.approx([0.8826], abs=1e-4)
    assert world.membership("near me", [[2, 9]]) == pytest.approx([0.5])
    assert me.membership("near lawn", [[16, 0]]) == pytest.approx([0.5]) and not me.memory
    for place, cause in [("near *me", "only for a character"), ("near nearest", "only for"), ("near lwn", '"lawn"')]:
        with pytest.raises(kt.KinetreeError, match=f"line 1, column 6.*{cause}"):
            world.membership(place, [[0, 0]])


def test_face_turns_on_the_spot_and_look_and_point_give_points_in_space():
    rules = "".join(
        f"if lamp near *me then {effector} very near lamp\n" for effector in ("face", "look_at", "point_at")
    )
    world, me = alone({"lamp": box(2, 0, (0.4, 0.4, 0.4), y=1.8)}, rules=rules, knows=["lamp"])
    run(world, 3)
    assert me.heading == pytest.approx(90, abs=2) and np.linalg.norm(me.position) < 0.03 and me.get("turn") == 0
    for point in (insight.aim(me, "look_at"), insight.aim(me, "point_at"), insight.gaze(me)):
        assert point == pytest.approx([2, 2, 0], abs=0.03)


def test_a_walker_with_no_rule_wishes_to_look_15_degrees_down():
    world, me = alone(goal=[0, 0, 9])
    run(world, 1)
    _, down, ahead = insight.gaze(me) - me.position - [0, 1.64, 0]
    assert np.degrees(np.arctan2(down, ahead)) == pytest.approx(-15, abs=1)


def test_dodging_rules_widen_the_way_to_a_goal_without_losing_it():
    tracks = []
    for rules in ("", GUIDE.partition("3:")[0]):
        world, _ = alone({"post": box(0.7, 5, (0.4, 2, 0.4))}, goal=[0, 0, 10], rules=rules)
        track, events = walk(world, "me", 20)
        tracks.append(room(track, world))
        assert said(events, "arrived") == ["walk_to"]
    assert tracks[0] == pytest.approx(0.5, abs=0.03) and tracks[1] > 0.7


def test_a_rule_to_back_away_takes_it_out_of_range():
    world, me = alone({"table": box(0, 2)}, rules="if table near *me then move_to behind *me")
    run(world, 8)
    assert me.position[2] < -1 and me.get("speed") == 0


def test_conditions_and_arrivals_fire_triggers_no_faster_than_their_cool_down():
    triggers = [{"when": "bell near *me", "fire": "greet", "cooldown": 1}, {"arrived": "walk_to", "fire": "bow"}]
    triggers.append({"rule": 7, "fire": "nod", "threshold": 0.9, "cooldown": 9})
    fields = {"graph": "mine.json", "triggers": triggers, "rules": "7: if bell near *me then look_at near bell"}
    scene, graph = scene_of({"bell": box(0.5, 2.5, y=1.9)}, {"me": fields}), kt.load("builtin:humanoid")
    for name in ("greet", "bow", "nod"):
        graph.add_variable(name, "trigger")
    wave = graph.add_node("clip", asset="mannequin", clip="wave", loop=False)
    base = graph.to_dict()["output"]
    graph.connect(graph.add_node("one_shot", "waving", base=base, action={"node": wave}, trigger={"var": "bow"}))
    scene.link_graph("mine.json", graph)
    world = World(scene.setup)
    assert not said(run(world, 0.5), "trigger")
    world.characters["me"].place([0, 0, 1])
    fired = [(event.name, round(event.time, 3)) for event in run(world, 2.2) if event.kind == "trigger"]
    assert fired == [("greet", 0.5), ("greet", 1.5), ("greet", 2.5)]
    world.characters["me"].walk_to([0, 0, 2])
    events = run(world, 3)
    assert [name for name in said(events, "trigger") if name != "greet"] == ["nod", "bow"]
    assert wave in world.characters["me"].weights


def test_the_museums_guide_stands_by_each_exhibit_without_blocking_a_dragged_visitor():
    scene = Scene.open("builtin:museum")
    scene.change("visitor", waypoints=None)
    world = World(scene.setup)
    guide, visitor = world.characters.values()
    stops = [("drum", (3.2, 1.4)), ("obelisk", (-1.4, -0.8)), ("globe", (-6.3, 0.3)), ("sarcophagus", (0.5, 1.6))]
    for name, stop in stops:
        exhibit, start = world.objects[name].position[::2], visitor.position[::2]
        sight = (exhibit - stop) / np.linalg.norm(exhibit - stop)
        for x, z in np.linspace(start, stop, 10):
            scene.change("visitor", position=[x, 0, z], heading=np.degrees(np.arctan2(*sight)))
            world._use(scene.setup)
            world.step(0.1)
        world.step(14)
        from_visitor = guide.position[::2] - stop
        assert np.linalg.norm(guide.position[::2] - exhibit) < 2.2 and guide.get("speed") == 0
        assert abs(from_visitor @ [sight[1], -sight[0]]) > 1 and "visitor" in guide.vision.visible
        assert name in visitor.vision.visible


def test_the_maze_is_solved_unseen_with_backtracking():
    world = kt.load_scene("builtin:maze")
    assert not world.characters["explorer"].memory
    track, events = walk(world, "explorer", 90)
    assert said(events, "arrived") == ["walk_to"] and room(track, world) > 0.301
    assert np.abs(track[-1] - world.regions["finish"].position[::2]).max() < 0.7
    seconds = track[::60]
    assert np.triu(np.linalg.norm(seconds[:, None] - seconds, axis=-1) < 0.5, 10).any()


def test_a_slightly_weaker_dodge_does_not_pin_the_guide_beside_an_exhibit_that_the_visitor_has_left():
    world = kt.load_scene("builtin:museum")
    guide, visitor = world.characters.values()
    visitor._hold(True)
    world.move("visitor", [-2.68, 0, -0.02], -90.8)
    world.move("guide", [4.2213, 0, -1.2586], -79)
    world.step(12)
    assert np.linalg.norm(guide.position - world.objects["globe"].position) < 2
