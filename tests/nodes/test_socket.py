import shutil

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.export.packing import pack
from tests.rigs import TICK, build, causes, clip, motion, run, var, wire

ORDERS = {"take": "trigger", "drop": "trigger", "stow": "trigger"}


def holder(speed=0.0, arm=0.0, events=(), **fields):
    """At rest its hand is at (0.55, 1.5, 0)."""
    socket = {"type": "socket", "pose": wire("a"), "asset": "builtin:sword", "joint": "hand"}
    socket |= {"take": var("take"), "drop": var("drop")} | fields
    nodes = {"a": clip("a", events=list(events), velocity=[0, 0, speed]), "prop": socket}
    return build([motion("a", 2, arm=arm)], nodes, ORDERS)


def points(prop):
    return np.concatenate([mesh.vertices for mesh in prop.meshes]) @ prop.matrix[:3, :3].T + prop.matrix[:3, 3]


def path(actor, seconds):
    return np.array([(actor.step(TICK), actor.props["prop"].position)[1] for _ in range(round(seconds / TICK))])


def test_it_hangs_from_its_joint_and_follows_a_placing_at_once():
    actor = kt.Character(holder(arm=90, offset=[0.1, 0, 0.2], rotation=[0, 90, 0]))
    assert actor.props["prop"].held is True
    assert actor.props["prop"].position == pytest.approx([0.3, 1.85, 0.2], abs=1e-6)
    actor.place([10, 0, 0], heading=90)
    prop = actor.props["prop"]
    assert prop.position == pytest.approx([10.2, 1.85, -0.3], abs=1e-6)
    assert points(prop)[:, 1].max() == pytest.approx(1.85 + 0.8, abs=1e-3)


def test_an_event_takes_it_up_in_passing_with_no_jump():
    actor = kt.Character(holder(2, events=[{"name": "grasp", "time": 0.5}], place=[0.7, 1.4, 1], take_event="grasp"))
    assert (path(actor, 0.5 - TICK) == [0.7, 1.4, 1]).all() and not actor.props["prop"].held
    taken = path(actor, 0.5)
    assert taken[0] == pytest.approx([0.7, 1.4, 1], abs=1e-6) and actor.props["prop"].held
    assert np.abs(np.diff(taken[:, :2], axis=0)).max() < 0.02
    assert taken[-1] == pytest.approx(actor.positions[3], abs=1e-6)


def test_it_is_not_taken_from_beyond_reach():
    actor = kt.Character(holder(2, place=[0.55, 1.5, 2], reach=0.3))
    for held in (False, True):
        actor.set("take", True)
        run(actor, 1)
        assert actor.props["prop"].held is held


def test_one_order_draws_it_from_a_sheath_and_puts_it_back():
    actor = kt.Character(holder(1, sheath="spine", sheath_offset=[0, 0, -0.2], stow=var("take")))
    for joint, offset in ((3, [0, 0, 0]), (1, [0, 0, -0.2])):
        actor.set("take", True)
        run(actor, 0.5)
        assert actor.props["prop"].position == pytest.approx(actor.positions[joint] + offset, abs=1e-6)


def test_dropped_it_keeps_its_speed_and_falls_as_anything_does():
    actor = kt.Character(holder(3))
    run(actor, 0.1)
    actor.set("drop", True)
    fall = path(actor, 0.4 + TICK)
    assert fall[-1] - fall[0] == pytest.approx([0, -9.81 * 0.4**2 / 2, 3 * 0.4], abs=0.01)


@pytest.mark.parametrize("ground", [None, kt.HeightField([[-6, -6], [6, 6]], 40, (-20, -20)), lambda at: at[:, 0] / 4])
def test_however_it_is_thrown_it_comes_to_rest_on_the_ground(ground):
    rng = np.random.default_rng(1)
    crowd = kt.Crowd(holder(2, arm=lambda t: 80 * np.sin(2 * np.pi * t), rotation=[50, 20, 70]), 12)
    crowd.ground = ground
    crowd.place(heading=rng.uniform(-180, 180, 12))
    for row in range(12):
        crowd.step(0.07)
        crowd.set("drop", True, rows=row)
    crowd.step(5)
    before = crowd.props["prop"]
    crowd.step(0.5)
    after = crowd.props["prop"]
    assert (after.position == before.position).all() and not after.held.any()
    for matrix in after.matrix:
        skin = after.meshes[0].vertices @ matrix[:3, :3].T + matrix[:3, 3]
        above = skin[:, 1] - (ground(skin[:, ::2]) if ground else 0)
        assert abs(above.min()) < 0.01 and above.max() < 0.06


def test_snapshots_and_steps_of_no_time_leave_a_fall_as_it_was():
    actor = kt.Character(holder(1, arm=lambda t: 200 * t))
    run(actor, 0.2)
    actor.set("drop", True)
    saved, first = actor.snapshot(), path(actor, 1)
    actor.restore(saved)
    again = [(actor.step(0), path(actor, TICK)[0])[1] for _ in first]
    assert (again == first).all()


def test_an_offset_means_the_same_on_a_rig_with_other_axes(data):
    graph = kt.Graph()
    graph.add_asset(data / "gltf/Knight.glb", "knight")
    graph.add_node("clip", "pose", asset="knight", clip="T-Pose")
    graph.connect(graph.add_node("socket", "prop", pose=wire("pose"), offset=[-0.1, 0, 0]))
    knight = kt.Character(graph)
    prop, hand = knight.props["prop"], knight.positions[knight.joints.index(knight.roles["right_hand"])]
    assert prop.position - hand == pytest.approx([-0.1, 0, 0], abs=0.02)
    assert Rotation.from_quat(prop.rotation).magnitude() < 0.2 and prop.meshes == ()


def test_a_model_file_is_a_prop_that_packing_and_saving_elsewhere_keep(data, tmp_path):
    shutil.copy(data / "gltf/CesiumMan.glb", tmp_path / "doll.glb")
    graph = holder(asset="doll", scale=0.2)
    graph.add_asset(tmp_path / "doll.glb")
    (tmp_path / "other").mkdir()
    graph.save(tmp_path / "other/saved.json")
    pack(graph._document, "packed.json", tmp_path / "packed")
    saved = points(kt.Character(kt.load(tmp_path / "other/saved.json")).props["prop"])
    (tmp_path / "doll.glb").unlink()
    assert (points(kt.Character(kt.load(tmp_path / "packed/packed.json")).props["prop"]) == saved).all()
    assert np.ptp(saved[:, 1]) == pytest.approx(0.2 * 1.5, abs=0.02)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"joint": "hnad"}, 'did you mean "hand"'),
        ({"asset": "builtin:swrod"}, 'did you mean "builtin:sword"'),
        ({"place": [0, 0, 0], "sheath": "spine"}, "not both"),
        ({"stow_event": "away"}, "no place or sheath"),
    ],
)
def test_what_cannot_work_is_named(fields, cause):
    assert cause in causes(holder(**fields))


def test_a_misspelt_event_is_a_warning():
    graph = holder(events=[{"name": "grasp", "time": 0.5}], take_event="graps")
    assert 'node "prop": this graph sends no event "graps"; did you mean "grasp"?' in causes(graph, "warning")


@pytest.mark.parametrize(("side", "outward"), [("left", 1), ("right", -1)])
def test_a_hand_closes_round_the_grip_while_it_holds_it_and_nothing_else_moves(side, outward):
    graph = kt.Graph()
    graph.add_node("clip", "idle", asset=graph.add_asset("builtin:mannequin"), clip="idle")
    graph.add_variable("grip", default=1)
    graph.add_variable("drop", "trigger")
    fields = {"joint": f"{side}_hand", "offset": [0.085 * outward, -0.028, 0], "grip": var("grip"), "drop": var("drop")}
    graph.connect(graph.add_node("socket", "prop", pose=wire("idle"), asset="builtin:sword", **fields))
    pair = kt.Crowd(graph, 2)
    pair.set("grip", [1, 0])
    pair.step(TICK)
    fingers = np.array([name.startswith(side) and name[-1].isdigit() for name in pair.joints])
    assert (pair.local_rotations[0, ~fingers] == pair.local_rotations[1, ~fingers]).all()
    middle = pair.positions[0, [pair.joints.index(f"{side}_middle_{bone}") for bone in (1, 2, 3)]]
    x, y, _ = ((middle - pair.props["prop"].position[0]) @ pair.props["prop"].matrix[0, :3, :3]).T
    assert 0.018 < np.hypot(x, y).min() < np.hypot(x, y).max() < 0.035 and y[0] > 0.02 and y[2] < -0.02

    pair.set("drop", True)
    opening = np.array([(pair.step(TICK), pair.positions[0] - pair.positions[1])[1] for _ in range(20)])
    assert np.abs(np.diff(opening, axis=0)).max() < 0.015 and not opening[-1].any()
