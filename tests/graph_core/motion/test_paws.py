"""Khronos's Fox, whose walk and gallop were keyed on the spot."""

import numpy as np
import pytest

from graph_core.motion import quaternions
from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.measures import foot_skate
from tests.graph_core.motion.retarget.rigs import asset, playing, record
from tests.graph_core.motion.takes import prepare


def gait(data, weight, sync="phase", **fields):
    """The speed in m/s, the foot skate in cm/s, and the (F, 4) heights of the paws above standing."""
    graph, fox = playing(data, "fox", "fox", clip="Walk"), asset(data, "fox")
    graph.add_node("clip", "run", asset="source", clip="Run", **fields)
    graph.connect(graph.add_node("blend", "gait", a={"node": "clip"}, b={"node": "run"}, weight=weight, sync=sync))
    positions, character = record(graph)
    feet = find_anatomy(fox.clips["Walk"]).foot_joints
    standing = fox.skeleton.positions(fox.skeleton.rest)[feet, 1]
    rises = (positions[:, feet, 1] - standing)[:, [1, 3, 4, 5]]
    return character.position[2] / 4, foot_skate(positions, 1 / 60, feet, standing), rises


@pytest.mark.parametrize(("weight", "speeds"), [(0, (0.9, 1.1)), (1, (1.4, 1.6))])
def test_each_gait_travels_with_its_paws_still_and_out_of_the_ground(data, weight, speeds):
    speed, skate, rises = gait(data, weight)
    assert speeds[0] < speed < speeds[1] and skate < 3
    assert rises.min(axis=0) == pytest.approx(np.zeros(4), abs=0.003)


@pytest.mark.parametrize(("sync", "most"), [("markers", 14), ("phase", 20)])
def test_half_of_each_skates_little_and_steps_with_all_four_paws(data, sync, most):
    _, skate, rises = gait(data, 0.5, sync)
    assert skate < most
    assert (rises < 0.02).mean(axis=0).min() > 0.12 and rises.max(axis=0).min() > 0.07


@pytest.mark.parametrize("name", ["Walk", "Run"])
def test_holding_a_paw_flips_no_elbow(data, name):
    clip = asset(data, "fox").clips[name]
    planted, keyed = (prepare(clip, close_seam=close).frames.rotations for close in (True, False))
    fastest = [quaternions.angle(rotations[1:], rotations[:-1]).max() for rotations in (planted, keyed)]
    assert fastest[0] < 2.5 * fastest[1]


def test_footfalls_serve_as_markers_unless_the_node_lists_its_own(data):
    # The hind toes of the file's walk come down to stay at its frames 2 and 12, of 24 a second.
    landings = dict(prepare(asset(data, "fox").clips["Walk"]).footfalls)
    assert landings == pytest.approx({"right_down": 2 / 24, "left_down": 12 / 24}, abs=0.03)
    by_phase, by_footfalls = gait(data, 0.5)[2], gait(data, 0.5, "markers")[2]
    assert np.abs(by_phase - by_footfalls).max() > 0.03
    assert gait(data, 0.5, "markers", markers=[])[0] == pytest.approx(gait(data, 0.5)[0], abs=0.005)


def test_a_mirrored_gallop_leads_with_the_other_paw_and_stays_planted(data):
    assert gait(data, 1, mirror=True)[1] < 3
    assert gait(data, 0.5, "markers", mirror=True)[1] < 20
