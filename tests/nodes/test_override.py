"""The stages that take their values from outside: world offset and override."""

import numpy as np
import pytest

import graph_core as kt
from graph_core.replay.player import play
from graph_core.replay.reading import read_replay
from graph_core.replay.worlds import HeardWorld
from graph_core.world.scene.scene import Scene
from tests.nodes.gazing import order, stacked
from tests.rigs import arm_angle, build, motion, turn, wire


def tracked(**fields):
    return build([motion("walk", arm=20)], {"live": {"type": "override", "pose": wire("walk"), **fields}})


def test_the_world_offset_places_the_character_and_gives_no_velocity():
    actor = kt.Character(stacked("world_offset", clip=None))
    actor.place([1, 0, 0], 20)
    for position, yaw, heading in (([2, 0.5, -3], 170, -170), ([2, 0.5, -3], 170, -170), ([0, 0, 0], 0, 20)):
        order(actor, "world_offset", offset_position=position, offset_yaw=yaw)
        actor.step(0.5)
        assert [*actor.position, actor.heading] == pytest.approx([position[0] + 1, *position[1:], heading])
        assert not actor.velocity.any()


def test_a_walk_goes_on_from_the_offset_and_a_program_that_moves_the_character_is_left_to_it():
    graph = build([motion("walk", speed=1)], {"offset": {"type": "world_offset", "pose": wire("walk"), "yaw": 90}})
    crowd = kt.Crowd(graph, 2)
    crowd.apply_root_motion = [True, False]
    crowd.step(2)
    assert crowd.position == pytest.approx(np.array([[2, 0, 0], [0, 0, 0]]), abs=1e-5)
    assert crowd.heading == pytest.approx([90, 0])


def test_live_values_show_by_their_weights_until_they_are_replaced():
    actor = kt.Character(tracked(curves=["smile"]))
    given = {"arm": -3 * turn("z", 100)}, {"hand": [0.45, 0, 0]}, {"walk": 0, "smile": 1}
    actor.override(*given, weight={"arm": 0.25, "hand": 0.5, "walk": 0.1})
    actor.step(0.5)
    assert [arm_angle(actor), actor.local_translations[3, 0]] == pytest.approx([40, 0.35], abs=1e-4)
    assert [actor.curves["walk"], actor.curves["smile"]] == pytest.approx([0.9, 1])
    actor.override(translations={"hand": [1, 0, 0]})
    actor.step(0)
    assert [arm_angle(actor), actor.local_translations[3, 0], actor.curves["smile"]] == pytest.approx([20, 1, 0])
    actor.override()
    actor.step(0)
    assert actor.local_translations[3, 0] == 0.25


def test_the_node_has_a_weight_and_a_mask_of_its_own():
    actor = kt.Character(tracked(weight=0.5, mask={"hand": 1}))
    actor.override({"arm": turn("z", 100)}, {"hand": [0.45, 0, 0]})
    actor.step(0)
    assert [arm_angle(actor), actor.local_translations[3, 0]] == pytest.approx([20, 0.35], abs=1e-4)


def test_a_crowd_takes_one_value_for_all_or_one_each():
    crowd = kt.Crowd(tracked(), 3)
    crowd.override(translations={"hand": [[1, 0, 0], [2, 0, 0]]}, curves={"walk": 3}, weight=[1, 0.5], rows=[2, 0])
    crowd.override(rows=[])
    crowd.step(0.1)
    assert crowd.local_translations[:, 3, 0] == pytest.approx([1.125, 0.25, 1])
    assert crowd.curves["walk"] == pytest.approx([2, 1, 3])


def test_snapshots_and_edits_keep_the_values_and_a_reset_drops_them():
    graph = tracked()
    actor = kt.Character(graph)
    actor.override({"arm": turn("z", 70)}, curves={"walk": 5})
    saved = actor.snapshot()
    actor.reset()
    assert arm_angle(actor) == pytest.approx(20)
    actor.restore(saved)
    graph.set_field("live", "curves", ["another"])
    actor.use(graph)
    assert [arm_angle(actor), actor.curves["walk"]] == pytest.approx([70, 5])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"rotations": {"amr": [0, 0, 0, 1]}}, 'no joint "amr"; did you mean "arm"'),
        ({"rotations": {"arm": [0, 0, 0, 0]}}, "can't be all zeros"),
        ({"rotations": {"arm": [0, 0, 1]}}, 'the rotation of "arm" takes 4 numbers'),
        ({"rotations": np.zeros((5, 4))}, "rotations are a dict by name"),
        ({"translations": {"arm": [0, np.nan, 0]}}, "can't be NaN"),
        ({"translations": {"arm": [0, 1e12, 0]}}, "must be within"),
        ({"curves": {"smile": 1}}, 'no curve "smile"'),
        ({"curves": {"walk": "high"}}, "takes a number"),
        ({"curves": {"walk": 1}, "weight": 2}, "from 0 to 1"),
        ({"curves": {"walk": 1}, "weight": {"wlak": 1}}, 'did you mean "walk"'),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(given, cause):
    actor = kt.Character(tracked())
    actor.override({"arm": turn("z", 70)})
    with pytest.raises(kt.KinetreeError, match=cause):
        actor.override(**given)
    actor.step(0)
    assert arm_angle(actor) == pytest.approx(70)


def test_a_graph_without_the_node_says_so():
    with pytest.raises(kt.KinetreeError, match="no override node"):
        kt.Character(build([motion("walk")], {})).override()


def test_a_recorded_row_of_a_crowd_replays_its_live_values_exactly(tmp_path):
    random, crowd = np.random.default_rng(0), kt.Crowd(stacked("override", clip="walk"), 3)
    crowd.override({"head": turn("y", 30)})
    recorder, frames, curve = kt.Recorder(crowd, row=1), [], next(iter(crowd.curves))
    for frame in range(12):
        if frame % 3 == 2:
            given = {"neck": random.normal(size=(2, 4))}, {"neck": random.normal(size=3)}, {curve: random.random(2)}
            crowd.override(*given[: frame % 4], weight=random.random(2), rows=[2, 1])
        crowd.step(1 / 60)
        frames.append((crowd.positions[1], crowd.curves[curve][1]))
    recorder.save(tmp_path / "replay.json")
    player = play(read_replay(str(tmp_path / "replay.json")))
    for positions, value in frames:
        player.step(1 / 60)
        assert (player.positions == positions).all() and player.curves[curve] == value
    assert player.troubles() == []


def test_a_world_hears_live_values_and_can_give_them_again():
    scene, heard = Scene(), []
    scene.add("characters", "ann")
    world = HeardWorld(scene.setup)
    saved, ann = world.snapshot(), world.characters["ann"]
    world.hear = lambda given, events: heard.append(given)
    ann.override({"head": turn("y", 30)})
    world.step(0.1)
    world.hear = None
    world.restore(saved)
    for given in heard:
        given.apply(world)
    assert ann.local_rotations[ann.joints.index("head")] == pytest.approx(turn("y", 30), abs=1e-6)
