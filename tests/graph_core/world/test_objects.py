"""Objects that tip, hang on one another, have joints, and come from types."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World
from tests.graph_core.world.worlds import STATUE, alone, box, run, said, scene_of

MACHINE = {
    "size": [0.4, 0.5, 0.3],
    "tags": ["kit"],
    "parts": {
        "button": {"size": [0.02] * 3, "position": [0.1, 0.3, 0.15], "joint": {"type": "button", "axis": [0, 0, -2]}},
        "door": {
            "size": [0.4, 0.2, 0.01],
            "position": [0, 0, 0.15],
            "joint": {"pivot": [-0.2, 0, 0], "min": -120, "max": 0, "states": {"shut": 0, "open": -90}},
        },
        "knob": {"size": [0.02] * 3, "parent": "door", "position": [0.2, 0.1, 0]},
    },
}


def kitchen(**objects):
    objects = {"machine": {"type": "machine", "position": [1, 1, 0]}} | objects
    return scene_of(objects, types={"machine": MACHINE})


def write(path, **sections):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"format": "kinetree.scene", "version": 1, **sections}))
    return path


def turn_between(thing, rotation):
    return np.degrees((Rotation.from_quat(thing.rotation) * rotation.inv()).magnitude())


def test_heading_pitch_and_roll_are_turns_about_its_own_y_x_and_z():
    world = World(scene_of({"a": {"heading": 30, "pitch": 50, "roll": -70}}).setup)
    assert turn_between(world.objects["a"], Rotation.from_euler("YXZ", [30, 50, -70], degrees=True)) < 1e-9


def test_any_rotation_is_kept_and_saved(tmp_path):
    world = World(scene_of({"a": {}, "b": {"parent": "a", "position": [1, 2, 3]}}).setup)
    steep = [[40, 90, 10], [40, -90, 10], [0, 180, 0], [10, 90 - 1e-7, 70]]
    for rotation in [*Rotation.random(20, rng=1), *Rotation.from_euler("YXZ", steep, degrees=True)]:
        world.move("a", [0, 1, 0], rotation=rotation.as_quat())
        world.save(tmp_path / "a.json")
        for each in (world, kt.load_scene(tmp_path / "a.json")):
            assert max(turn_between(each.objects[name], rotation) for name in "ab") < 1e-6
            assert each.objects["b"].position == pytest.approx(rotation.apply([1, 2, 3]) + np.array([0, 1, 0]))


def test_a_fallen_post_is_seen_and_remembered_lying_down():
    world, me = alone({"post": box(0, 4, (0.2, 3, 0.2), y=1)}, graph=STATUE)
    run(world, 0.1)
    world.move("post", rotation=Rotation.from_euler("z", 90, degrees=True).as_quat())
    assert said(run(world, 0.2), "moved") == ["post"]
    rows, columns = np.nonzero(me.vision.image)
    # Its top now points along -X, which is to the right of one who faces +Z: 3 m at 3.84 m, at 64 pixels a unit.
    assert (columns.min(), columns.max()) == (64, 113)
    assert np.ptp(rows) <= 4
    assert me.memory["post"].rotation == pytest.approx([0, 0, 0.5**0.5, 0.5**0.5])


def test_a_tipped_thing_is_seen_where_only_its_far_end_is_in_view():
    world, me = alone({"pole": box(9, 3, (0.3, 8, 0.3), y=1.5, roll=90)}, graph=STATUE)
    run(world, 0.1)
    assert "pole" in me.vision.visible


def test_a_tipped_thing_blocks_the_ground_that_it_lies_over():
    world = World(scene_of({"log": box(0, 0, (0.6, 4, 0.6), y=0.3, pitch=90)}).setup)
    (footprint,) = world._stage.footprints(1.8)
    assert footprint[[0, 1, 4, 5]] == pytest.approx([0, 2, 0.3, 2])
    assert not len(world._stage.carried("log", 1).footprints(1.8))


def test_parts_go_with_their_object():
    world = World(kitchen().setup)
    assert world.objects["machine"].parts == ["machine.button", "machine.door", "machine.knob"]
    assert world.objects["machine.knob"].parent == "machine.door"
    world.move("machine", [0, 1, 2], 90)
    assert world.objects["machine.button"].position == pytest.approx([0.15, 1.3, 1.9])
    assert world.objects["machine.button"].heading == pytest.approx(90)


def test_a_door_swings_about_its_hinge_with_its_knob_and_tells_of_its_state_once():
    world = World(kitchen().setup)
    door, saved = world.objects["machine.door"], world.snapshot()
    assert (door.kind, door.state, door.value) == ("articulated", "shut", 0)
    foreseen = door.pose_at(-90)
    for value in (-10, -50, "open"):
        world.set_joint("machine.door", value)
    assert door.position == pytest.approx([0.8, 1, 0.35])
    assert np.concatenate(foreseen) == pytest.approx(np.concatenate([door.position, door.rotation]))
    assert world.objects["machine.knob"].position == pytest.approx([0.8, 1.1, 0.55])
    assert said(run(world, 0.1), "state") == ["machine.door:open"]
    world.restore(saved)
    assert (door.state, said(run(world, 0.1), "state")) == ("shut", [])


def test_joints_and_moved_parts_are_saved_on_the_object_and_survive_edits(tmp_path):
    world = World(kitchen(other={"type": "machine"}).setup)
    world.set_joint("machine.button", "on")
    world.move("machine.knob", [1, 1.1, 0.15])
    world.add("extra")
    world.save(tmp_path / "k.json")
    for each in (world, kt.load_scene(tmp_path / "k.json")):
        assert each.objects["machine.button"].position == pytest.approx([1.1, 1.3, 0.146])
        assert each.objects["machine.knob"].position == pytest.approx([1, 1.1, 0.15])
        assert [each.objects[name].state for name in ("machine.button", "other.button")] == ["on", "off"]
    parts = json.loads((tmp_path / "k.json").read_text())["objects"]["machine"]["parts"]
    assert parts == {"button": {"joint": {"value": 0.004}}, "knob": {"position": [0, 0.1, 0]}}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda world: world.set_joint("machine", 1), "has no joint"),
        (lambda world: world.set_joint("machine.door", 5), "outside its limits, -120 to 0°"),
        (lambda world: world.set_joint("machine.door", "opn"), 'did you mean "open"'),
        (lambda world: world.set_joint("machine.door", np.nan), "NaN"),
        (lambda world: world.move("machine", rotation=[0, 0, 0, 0]), "all zeros"),
        (lambda world: world.move("machine", heading=3, rotation=[0, 0, 0, 1]), "place of a heading"),
        (lambda world: world.remove("machine.door"), "part of its object's type"),
        (lambda world: world.add("b", parts={"lid": {"size": 1}}), "b.lid"),
    ],
)
def test_a_bad_call_changes_nothing(call, cause):
    world = World(kitchen().setup)
    before = world._stage
    with pytest.raises(kt.KinetreeError, match=cause):
        call(world)
    assert world._stage is before


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"parent": "machin"}, 'did you mean "machine"'),
        ({"parent": "a"}, "hangs on itself"),
        ({"type": "mashine"}, 'did you mean "machine"'),
        ({"type": "nowhere.json#cup"}, "no such file"),
        ({"type": 3}, "name of a type"),
        ({"parts": []}, "curly brackets"),
        ({"joint": {"min": 100}}, "must be over min"),
        ({"joint": {"value": 100}}, "outside the joint's limits"),
        ({"joint": {"states": {"x": 1, "y": 1}}}, "told apart"),
        ({"joint": {"axis": [0, 0, 0]}}, "all zeros"),
        ({"joint": {}, "movable": True}, "stays on it"),
        ({"grasps": [{"approach": [0, 0, 0]}]}, "all zeros"),
    ],
)
def test_a_faulty_object_is_told_of_and_the_rest_plays(fields, cause):
    world = World(kitchen(a=fields).setup)
    assert [(each.name, cause in each.cause) for each in world.problems] == [("a", True)]
    assert "machine.knob" in world.objects


def test_types_that_hold_themselves_or_come_to_billions_are_refused():
    (problem,) = scene_of({"a": {"type": "x"}}, types={"x": {"parts": {"p": {"type": "x"}}}}).problems
    assert "made from itself: x → x" in problem.cause
    types = {f"t{n}": {"parts": {side: {"type": f"t{n + 1}"} for side in "abc"}} for n in range(25)} | {"t25": {}}
    (problem,) = scene_of({"a": {"type": "t0"}}, types=types).problems
    assert "over the limit of 100,000" in problem.cause
    for n in range(25):
        for _ in range(50):
            types[f"t{n}"] = {"parts": {"a": types[f"t{n}"]}}
    assert "more than 32 deep" in scene_of({"a": {"type": "t0"}}, types=types).problems[0].cause


def test_renaming_and_removing_take_in_what_hangs_on_an_object():
    scene = kitchen(sticker={"parent": "machine.door"})
    scene.rename("machine", "gaggia")
    assert scene.setup.objects["sticker"].entry.parent == "gaggia.door"
    scene.remove("gaggia")
    assert (scene.problems, list(scene.setup.objects)) == ([], [])


def test_types_from_another_file_follow_a_save_and_a_pack(tmp_path):
    from app.cli.pack import pack

    types = {"machine": MACHINE, "red": {"Type": "machine", "color": "#ff0000", "Parts": {"door": {"Heading": 0}}}}
    library = write(tmp_path / "lib" / "kit.json", types=types)
    own = {"machine": {"size": [9, 9, 9]}}
    scene = Scene.open(write(tmp_path / "a.json", types=own, objects={"m": {"type": "lib/kit.json#red"}}))
    (tmp_path / "sub").mkdir()
    scene.save(tmp_path / "sub" / "b.json")
    pack(str(tmp_path / "sub" / "b.json"), tmp_path / "out")
    library.unlink()
    assert "no such file" in scene.problems[0].cause
    world = kt.load_scene(tmp_path / "out" / "b.json")
    assert world.objects["m"].size.tolist() == [0.4, 0.5, 0.3]
    assert world.objects["m.door"].joint.states == {"shut": 0, "open": -90}
