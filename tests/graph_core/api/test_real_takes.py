"""The runtime on captured motion, against the takes' own measured figures."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import graph_core as kt
from tests.rigs import TICK, var, wire

CYCLES = {"walk": (82 / 30, 116 / 30), "run": (17 / 30, 36 / 30)}


def takes(data, **fields):
    graph = kt.Graph()
    for name, (start, end) in CYCLES.items():
        graph.add_node(
            "clip", name, asset=graph.add_asset(data / f"bvh/accad/{name}.bvh"), start=start, end=end, **fields
        )
    return graph


def record(actor, seconds):
    return np.array([(actor.step(TICK), actor.positions)[1] for _ in range(round(seconds / TICK))])


@pytest.mark.parametrize(("name", "speed"), [("walk", 1.30), ("run", 4.95)])
def test_a_raw_cycle_goes_straight_ahead_at_its_speed_with_no_jump_at_the_seam(data, name, speed):
    graph = takes(data)
    graph.connect(name)
    actor = kt.Character(graph)
    places = record(actor, 10)
    assert actor.position == approx([0, 0, 10 * speed], abs=0.1 * speed)
    source = kt.read_asset(data / f"bvh/accad/{name}.bvh").clips[name]
    own = np.array([source.positions(time) for time in np.arange(CYCLES[name][0] - 0.1, CYCLES[name][1] + 0.03, TICK)])
    roughness = [np.linalg.norm(np.diff(track, 2, axis=0), axis=2).max() for track in (places, own)]
    assert roughness[0] < 1.25 * roughness[1]


def test_a_take_played_once_is_its_file_up_to_one_move_on_the_ground(data):
    graph = kt.load(data / "bvh/accad/walk_turn_left_90.bvh")
    graph.set_field("walk_turn_left_90", "loop", False)
    source = kt.read_asset(data / "bvh/accad/walk_turn_left_90.bvh").clips["walk_turn_left_90"]
    played = record(kt.Character(graph), 6).reshape(-1, 3)
    own = np.array([source.positions((tick + 1) * TICK) for tick in range(360)]).reshape(-1, 3)
    move = Rotation.align_vectors(own - own.mean(0), played - played.mean(0))[0]
    assert move.apply([0, 1, 0]) == approx([0, 1, 0], abs=1e-5)
    assert move.apply(played - played.mean(0)) == approx(own - own.mean(0), abs=1e-3)
    assert played[:, 1] == approx(own[:, 1], abs=1e-3)


def test_a_synced_blend_keeps_the_legs_swinging_where_an_unsynced_one_cancels_them(data):
    narrowest = {}
    for sync in ("phase", "none"):
        graph = takes(data)
        graph.add_variable("w", default=0.5)
        graph.connect(graph.add_node("blend", a=wire("walk"), b=wire("run"), weight=var("w"), sync=sync))
        actor = kt.Character(graph)
        places = record(actor, 12)
        stride = places[:, actor.joints.index("LeftFoot"), 2] - places[:, actor.joints.index("RightFoot"), 2]
        narrowest[sync] = np.lib.stride_tricks.sliding_window_view(np.abs(stride), 30).max(axis=1).min()
    assert narrowest["phase"] > 0.6 > 1.25 * narrowest["none"]
