"""The physics node with MuJoCo."""

import copy
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from benchmarks.feet import flight, incline
from graph_core.motion.measures import second_differences
from tests.rigs import TICK, var, wire

pytest.importorskip("mujoco")

EXAMPLES = Path(__file__).parents[2] / "examples"


def walker(character="builtin:mannequin", clip=None, scale=None, **fields):
    graph = kt.Graph()
    graph.add_asset(character, "body", scale)
    graph.add_asset("builtin:mannequin", "moves")
    graph.add_variable("on", "bool")
    graph.add_node("clip", "walk", asset="body" if clip else "moves", clip=clip or "walk")
    graph.connect(graph.add_node("physics", "doll", pose=wire("walk"), **fields))
    return graph


def trace(actor, ticks):
    return np.array([(actor.step(TICK), actor.positions)[1] for _ in range(ticks)])


def limbs(actor):
    """Fingers have no shapes of their own."""
    return [actor.joints.index(joint) for role, joint in actor.roles.items() if not role[-1].isdigit()]


def test_a_hit_throws_the_head_back_while_the_legs_walk_on_and_then_wears_off():
    pair = kt.Crowd(kt.load(EXAMPLES / "physics_hit_while_walking.json"), 2)
    pair.step(0.3)
    pair.set("hit", True, rows=1)
    places = trace(pair, 80)
    gaps, legs = (
        places[:, 1] - places[:, 0],
        [n for n, name in enumerate(pair.joints) if "leg" in name or "foot" in name],
    )
    assert -0.45 < gaps[:, pair.joints.index("head"), 2].min() < -0.15
    assert not gaps[:, legs].any() and not gaps[-1].any()
    assert second_differences(gaps)[20:].max() < 0.005


def test_with_no_push_an_upper_body_of_any_poise_keeps_to_its_clip():
    pair = kt.Crowd(walker(clip="run", mask={"spine": 1}, strength=0.3, active=var("on")), 2)
    pair.set("on", [False, True])
    assert 0 < np.abs(np.diff(trace(pair, 50), axis=1)).max() < 0.02


def test_in_the_air_it_falls_as_anything_does():
    actor = kt.Character(walker(clip="walk", strength=1))
    actor.ground = lambda at: np.full(len(at), -100.0)
    actor.apply_root_motion = False
    actor.place([0, 0, 0])
    hips = trace(actor, 62)[:, 0]
    assert hips[1, 1] - hips[-1, 1] == pytest.approx(9.81 / 2, abs=0.3)


def test_shoved_any_way_it_falls_within_its_limits_and_gets_up_where_it_lies():
    graph = kt.load(EXAMPLES / "physics_fall_and_get_up.json")
    graph.add_variable("push", "vector")
    graph.set_field("ragdoll", "impulse", var("push"))
    crowd = kt.Crowd(graph, 3)
    crowd.set("push", [[0, 0, 70], [0, 0, -180], [120, 0, 0]])
    crowd.step(0.4)
    crowd.set("shove", True)
    fall, bends = [], []
    hinges = [crowd.joints.index(name) for name in ("left_lower_leg", "right_lower_leg")]
    for _ in range(148):
        fall.append(trace(crowd, 1)[0])
        bends.append(Rotation.from_quat(crowd.local_rotations[:, hinges].reshape(-1, 4)).as_euler("XZY", degrees=True))
    heights, bends = np.array(fall)[..., limbs(crowd), 1], np.array(bends)[10:]
    assert heights.min() > -0.02 and heights[-1, :, 0].max() < 0.2
    assert -8 < bends[..., 0].min() < bends[..., 0].max() < 140 and np.abs(bends[..., 1]).max() < 10
    assert crowd.position[:, ::2] == pytest.approx(fall[-1][:, 0, ::2], abs=0.02)
    assert fall[-1][0, 0, 2] > 1 and fall[-1][1, 0, 2] < 0.5 and fall[-1][2, 0, 0] > 0.5

    rise = trace(crowd, 58)
    assert np.abs(rise[:, :, 0, ::2] - fall[-1][:, 0, ::2]).max() < 0.05
    assert max(second_differences(rise[:, row]).max() for row in range(3)) < 0.03
    crowd.step(3.5)
    assert (crowd.state().name == "walk").all() and crowd.positions[:, 0, 1].min() > 0.9


def test_a_second_fall_in_the_middle_of_getting_up_starts_from_the_pose_that_is_shown():
    actor = kt.Character(walker(active=var("on"), fade=1))
    actor.set("on", True)
    actor.step(1.5)
    actor.set("on", False)
    before = trace(actor, 30)
    actor.set("on", True)
    assert np.linalg.norm(np.diff([*before[-2:], *trace(actor, 5)], axis=0), axis=-1).max() < 0.08


def test_it_lies_on_a_slope():
    actor = kt.Character(walker())
    actor.ground = kt.HeightField([[3, 3], [7, 7]], 20, (-10, -10))
    actor.step(2)
    above = (actor.positions[:, 1] - actor.ground(actor.positions[:, ::2]))[limbs(actor)]
    assert 0 < above.min() < 0.07 and above[0] < 0.25


@pytest.mark.parametrize("ground", [incline(20), flight(0.15, 0.35)])
def test_after_a_fall_on_a_slope_or_stairs_it_lies_and_gets_up_along_the_ground(ground):
    actor = kt.Character(kt.load(EXAMPLES / "physics_fall_and_get_up.json"))
    actor.ground = ground
    actor.step(0.4)
    actor.set("shove", True)
    actor.step(3.2)
    rise = trace(actor, 100)[:, limbs(actor)]
    above = rise[..., 1] - ground(rise[..., ::2].reshape(-1, 2)).reshape(rise.shape[:2])
    assert above.min(axis=1).max() < 0.1 and above[0, 0] < 0.35
    # No joint is over 5 cm from the open air, which beside a riser is not straight up.
    turns = np.radians(np.arange(0, 181, 15))
    outward = rise.reshape(-1, 1, 3) + 0.05 * np.stack([0 * turns, np.sin(turns), np.cos(turns)], axis=1)
    clear = outward[..., 1] - ground(outward[..., ::2].reshape(-1, 2)).reshape(outward.shape[:2])
    assert clear.max(axis=1).min() > 0


def test_snapshots_copies_crowds_and_steps_of_no_time_all_give_the_same_fall():
    graph = walker(active=var("on"))
    actor, crowd = kt.Character(graph), kt.Crowd(graph, 2)
    for each in (actor, crowd):
        each.step(0.2)
        each.set("on", True)
    crowd.place([5, 0, 0], 40, rows=0)
    actor.step(0.5)
    crowd.step(0.5)
    saved, twin, first = actor.snapshot(), copy.deepcopy(actor), trace(actor, 15)
    actor.restore(saved)
    assert (np.array([(actor.step(0), trace(actor, 1)[0])[1] for _ in first]) == first).all()
    assert (trace(twin, 15) == first).all()
    assert trace(crowd, 15)[:, 1] == pytest.approx(first, abs=1e-6)


def test_an_absurd_blow_leaves_it_whole():
    actor = kt.Character(walker(active=True, hit=var("on"), hit_joint="left_hand", impulse=[1e9, -1e9, 0]))
    bones = np.linalg.norm(actor.positions[1:] - actor.positions[actor.parents[1:]], axis=1)
    actor.set("on", True)
    actor.step(0.6)
    assert np.linalg.norm(actor.positions[1:] - actor.positions[actor.parents[1:]], axis=1) == pytest.approx(
        bones, 1e-3
    )
    assert np.abs(actor.positions).max() < 10


@pytest.mark.parametrize(
    ("file", "fields"),
    [
        ("gltf/RobotExpressive.glb", {}),
        ("bvh/dialects/freebvh.bvh", {}),
        ("gltf/Fox.glb", {"clip": "Run", "scale": 0.01}),
    ],
)
def test_other_skeletons_go_limp_with_no_jump_and_fall_to_the_ground(data, file, fields):
    pair = kt.Crowd(walker(data / file, active=var("on"), **fields), 2)
    pair.step(0.3)
    height = pair.positions[0, :, 1].max()
    pair.set("on", [False, True])
    assert np.abs(np.diff(trace(pair, 3), axis=1)).max() < 0.04 * height
    pair.step(2.5)
    assert np.median(pair.positions[1, :, 1]) < 0.3 * height and pair.positions[1, :, 1].min() > -0.15 * height
