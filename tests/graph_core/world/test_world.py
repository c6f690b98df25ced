import pickle

import numpy as np
import pytest

import graph_core as kt
from graph_core.world import insight
from graph_core.world.sight import things
from graph_core.world.world import World
from tests.graph_core.world.worlds import STATUE, TICK, alone, box, run, said, scene_of, walk


def trace(world, seconds):
    events = run(world, seconds)
    states = [
        (
            each.positions.tobytes(),
            each.vision.image.tobytes(),
            [(name, each.memory[name].time) for name in each.memory],
        )
        for each in world.characters.values()
    ]
    return events, states, world.time


def test_a_run_repeats_exactly_from_its_seed_a_snapshot_or_a_pickle():
    world, twin = kt.load_scene("builtin:museum", seed=3), kt.load_scene("builtin:museum", seed=3)
    assert trace(world, 3.05) == trace(twin, 3.05)
    saved, guide, copy = world.snapshot(), world.characters["guide"], pickle.loads(pickle.dumps(world))
    future = trace(world, 2)
    world.move("globe", [1, 0, 1])
    world.remove("guide")
    world.add("crate", position=[-3, 0, 1])
    run(world, 0.5)
    run(twin, 0.5)
    for each in (world, world, twin):
        each.restore(saved)
        assert trace(each, 2) == future
    assert trace(copy, 2) == future
    assert world.characters["guide"] is guide and "crate" not in world.objects
    with pytest.raises(kt.KinetreeError, match="another scene"):
        alone()[0].restore(saved)


def test_one_long_step_is_many_short_ones():
    (one, a), (many, b) = (alone({"crate": box(0, 2)}, goal=[0, 0, 4]) for _ in range(2))
    assert [event[:4] for event in one.step(3)] == [event[:4] for event in run(many, 3)]
    assert a.positions == pytest.approx(b.positions, abs=1e-6)


def test_a_characters_own_snapshot_and_reset_cover_its_memory_and_goal():
    world, me = alone({"crate": box(0, 4), "told": box(0, -4)}, position=[1, 0, 0], knows=["told"])
    saved = me.snapshot()
    for back in (lambda: me.restore(saved), me.reset):
        me.walk_to([3, 0, 3])
        run(world, 1)
        back()
        assert list(me.memory) == ["told"] and me.position.tolist() == [1, 0, 0]
        run(world, 0.5)
        assert me.get("speed") == 0


def test_a_character_stands_until_told_and_leaves_its_variables_to_the_program():
    world, me = alone()
    run(world, 0.5)
    assert np.linalg.norm(me.position) < 0.02 and isinstance(me, kt.Character)
    me.set("speed", 1.3)
    steps = [event for event in run(world, 2) if event.kind != "added"]
    assert me.position[2] == pytest.approx(2.6, abs=0.1) and all(event.character == "me" for event in steps)
    me.walk_to([0, 0, 50])
    run(world, 0.5)
    me.stop()
    assert not said(run(world, 1.2), "arrived") and me.get("speed") == 0


def test_a_goal_given_on_every_frame_is_reached():
    world, me = alone({"crate": box(0, 2)})
    while not said(world.step(TICK), "arrived") and world.time < 10:
        me.walk_to([0, 0, 4])
    assert me.position[::2] == pytest.approx([0, 4], abs=0.15)


def test_a_running_world_takes_up_edits_and_keeps_the_rest():
    scene = scene_of({"table": box(3, 3), "stool": box(-2, 4)}, {"me": {"goal": [0, 0, 9]}})
    world = World(scene.setup)
    me, ids = world.characters["me"], {name: thing.id for name, thing in world.objects.items()}
    run(world, 1)
    world.move("stool", [-3, 0, 6])
    place, speed = me.position, me.get("speed")
    scene.change("stool", size=[2, 2, 2])
    scene.remove("table")
    scene.add("objects", "lamp", shape="cylinder", position=[1, 0, 7])
    scene.add("characters", "you", graph=STATUE, position=[2, 0, 6])
    scene.change("me", goal=[-1, 0, 3], vision={"resolution": [32, 24]}, rules="if lamp far *me then look_at near lamp")
    world._use(scene.setup)
    assert (me.position == place).all() and me.get("speed") == speed and "table" in me.memory
    assert world.objects["stool"].position.tolist() == [-3, 0, 6] and world.objects["lamp"].id > max(ids.values())
    world.step(TICK)
    assert me.vision.image.shape == (24, 32) and me.memory["stool"].size[0] == 2 and "you" in me.vision.visible
    assert insight.aim(me, "look_at")[::2] == pytest.approx([1, 7], abs=0.05)
    assert walk(world, "me", 6)[0][-1] == pytest.approx([-1, 3], abs=0.15)
    while scene.undo():
        world._use(scene.setup)
    assert {name: thing.id for name, thing in world.objects.items()} == ids and list(world.characters) == ["me"]


def test_a_running_world_takes_up_an_edited_graph_and_a_new_terrain():
    scene = scene_of({}, {"me": {"graph": "mine.json", "goal": [0, 0, 9]}})
    scene.link_graph("mine.json", kt.load("builtin:humanoid"))
    world = World(scene.setup)
    run(world, 1.5)
    scene.graph("me").set_variable("speed", max=0.6, default=0)
    scene.set_ground("terrain", {"heights": [[2, 2], [2, 2]]})
    world._use(scene.setup)
    run(world, 0.5)
    me = world.characters["me"]
    assert me.get("speed") == 0.6 and me.position[1:] == pytest.approx([2, 1.75], abs=0.15)


def test_saving_a_world_writes_objects_where_they_are(tmp_path):
    world, _ = alone({"table": box(0, 3)}, position=[1, 0, 0])
    world.move("table", [3, 0, 4], heading=270)
    world.add("ball", shape="sphere", size=[2, 2, 2])
    world.save(tmp_path / "now.json")
    objects = kt.load_scene(tmp_path / "now.json").objects
    assert (objects["table"].position.tolist(), objects["table"].heading) == ([3, 0, 4], -90)
    assert objects["ball"].size.tolist() == [2, 2, 2]


def test_a_bad_call_names_its_cause_and_changes_nothing():
    world, me = alone({"table": box(0, 3)})
    for call, cause in [
        (lambda: world.step(-1), "a step lasts"),
        (lambda: world.step(float("nan")), "a step lasts"),
        (lambda: world.move("tabel", [0, 0, 0]), 'did you mean "table"'),
        (lambda: world.move("table", [1, 0, 1], heading="north"), "a heading"),
        (lambda: world.move("table", [1e12, 0, 1]), "within 100,000 m"),
        (lambda: world.add("table"), "already"),
        (lambda: world.add("crate", size=[1, -1, 1]), r'object "crate": size\[1\]'),
        (lambda: world.objects["tabel"], 'did you mean "table"'),
        (lambda: me.walk_to([0, float("nan"), 1]), "NaN"),
        (lambda: me.walk_to("table"), "3 numbers"),
        (lambda: world.membership("near table", [[1, 2, 3]]), "points"),
        (lambda: world.restore(me.snapshot()), "snapshot"),
    ]:
        with pytest.raises(kt.KinetreeError, match=cause):
            call()
    assert world.time == 0 and list(world.objects) == ["table"] and world.objects["table"].position[2] == 3


def test_what_the_overlays_read_matches_the_scene():
    world, me = alone({"table": box(1, 4, (2, 1, 1), heading=90)}, graph=STATUE, vision={"resolution": [128, 64]})
    assert list(me.vision.visible) == ["table"] and not me.memory
    world.step(TICK)
    row = world.objects["table"]._row
    corners = world._stage.catalogue.bank.forms[int(row[things.FORM])].levels[0].vertices
    placed = np.column_stack([corners, np.ones(len(corners))]) @ things.placement(row).T
    assert np.array([placed.min(axis=0), placed.max(axis=0)])[:, :3] == pytest.approx(
        np.array([[0.5, 0, 3], [1.5, 1, 5]])
    )
    assert insight.camera(me).frustum(2)[0] - insight.camera(me).eye == pytest.approx([2, 1, 2], abs=1e-5)
    assert insight.occupancy(me).blocked.sum() * 0.01 == pytest.approx(2 + 6 * 0.35 + np.pi * 0.35**2, rel=0.13)
    world.move("table", [1, 0, -4])
    assert insight.heatmap(me, "near table").centroid == pytest.approx((1, 4), abs=0.01)
    assert insight.heatmap(world, "near table").centroid == pytest.approx((1, -4), abs=0.01)
    assert said(world._refresh(), "invalidated") == ["table"] and world.time == TICK
