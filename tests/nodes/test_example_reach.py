from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.behaviour.grasps import hand_frame, shortfall, wrist_variables
from tests.nodes.hand_trials import at, pose, reach_trial, reachable, stack
from tests.rigs import build, causes, motion, wire

SIDES = ("left", "right")


def reaching(target, graph=None, side="right", **more):
    cast = kt.Character(graph or stack()) if np.ndim(target) == 1 else kt.Crowd(graph or stack(), len(target))
    return pose(cast, **{f"{side}_reach": 1, f"{side}_reach_target": target, **more})


def angle(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.sum(np.multiply(a, b), axis=-1)))


def bend(cast):
    return angle(
        at(cast, "right_lower_arm") - at(cast, "right_upper_arm"), at(cast, "right_hand") - at(cast, "right_lower_arm")
    )


def own_examples(*examples, clips=(), target=(-0.2, 1.2, 0.4)):
    graph = kt.Graph()
    graph.set_character(graph.add_asset("builtin:mannequin", "mannequin"))
    for clip in clips:
        graph.add_clip(clip)
    graph.add_node("clip", "idle", asset="mannequin", clip="idle")
    fields = {"standing": list(examples), "right_weight": 1, "right_target": list(target)}
    graph.connect(graph.add_node("example_reach", "reach", pose=wire("idle"), **fields))
    return graph


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("clip", "height"), [("idle", None), ("sit", None), ("idle", 1.2)])
def test_it_ends_within_a_centimetre_all_over_with_the_feet_in_place(clip, height, side):
    graph = stack(clip, height=height)
    targets = reachable(graph, side, 600, clip == "sit")
    assert targets[:, 1].min() < 0.2
    assert targets[:, 1].max() > at(kt.Character(graph), "head")[1] + 0.15
    misses, slides = reach_trial(graph, side, targets)
    assert misses.max() < 0.01
    assert slides.max() < 1e-4


@pytest.mark.parametrize("file", ["gltf/AnimationLibrary_Godot_Standard.gltf", "gltf/CesiumMan.glb"])
def test_an_imported_humanoid_reaches_as_well(data, file):
    graph = stack("idle", data / file)
    misses, slides = reach_trial(graph, "left", reachable(graph, "left", 300))
    assert misses.max() < 0.01
    assert slides.max() < 1e-4


def test_it_squats_for_the_floor_stays_upright_at_a_counter_and_keeps_its_seat():
    assert at(reaching((-0.2, 0.12, 0.35)), "hips")[1] < 0.6
    counter = reaching((-0.2, 1.1, 0.3))
    assert np.linalg.norm(at(counter, "neck") - at(kt.Character(stack()), "neck")) < 0.03
    assert at(counter, "right_lower_arm")[1] < 1.2
    seated = at(kt.Character(stack("sit")), "hips")
    assert at(reaching((-0.2, 0.15, 0.3), stack("sit")), "hips") == pytest.approx(seated, abs=0.01)
    assert at(reaching((-0.2, 0.12, 0.35), reach_legs=0), "hips")[1] > 0.95


def test_the_left_arm_mirrors_the_right():
    right, left = reaching((-0.5, 0.5, 0.5)), reaching((0.5, 0.5, 0.5), side="left")
    assert at(left, "left_lower_arm") * (-1, 1, 1) == pytest.approx(at(right, "right_lower_arm"), abs=0.03)


@pytest.mark.parametrize("clip", ["idle", "sit"])
def test_no_joint_pops_as_the_target_moves_from_one_place_to_the_next(clip):
    stops = reachable(stack(clip), "right", 12, clip == "sit")
    path = np.vstack([np.linspace(a, b, int(np.linalg.norm(a - b) / 0.002)) for a, b in pairwise(stops)])
    assert np.linalg.norm(np.diff(reaching(path, stack(clip)).positions, axis=0), axis=-1).max() < 0.01


@pytest.mark.parametrize("target", [(-0.2, 0.12, 0.35), (-0.2, 1.9, 0.2), (0.4, 1.2, 0.4)])
def test_its_weight_leads_smoothly_out_of_the_animation(target):
    crowd = reaching(np.tile(target, (200, 1)), right_reach=np.linspace(0, 1, 200), right_wrist_turned=1)
    assert crowd.positions[0] == pytest.approx(kt.Character(stack()).positions)
    assert np.linalg.norm(np.diff(crowd.positions, axis=0), axis=-1).max() < 0.02


def test_a_target_at_the_resting_wrist_leaves_the_body_at_rest():
    resting = kt.Character(stack())
    assert np.abs(reaching(at(resting, "right_hand")).positions - resting.positions).max() < 0.02


def test_both_wrists_take_their_places_and_rotations_wherever_the_character_stands():
    body, heading = kt.Character(stack()), Rotation.from_euler("y", 130, degrees=True)
    body.place([40, 0, -7], 130)
    goals = {"left": ((0.15, 0.3, 0.4), (20, 40, -70)), "right": ((-0.2, 0.9, 0.35), (0, 10, 90))}
    for side, (place, angles) in goals.items():
        goals[side] = heading.apply(place) + body.position, heading * Rotation.from_euler("YXZ", angles, degrees=True)
        values = wrist_variables(side, goals[side][0], goals[side][1].as_quat())
        pose(body, **values, **{f"{side}_reach": 1, f"{side}_wrist_turned": 1})
    for side, (place, turn) in goals.items():
        assert at(body, f"{side}_hand") == pytest.approx(place, abs=1e-4)
        assert (Rotation.from_quat(hand_frame(body, side)[1]) * turn.inv()).magnitude() < 1e-3
        assert angle(at(body, f"{side}_middle_1") - place, turn.apply([0, 0, 1])) < 7


def test_the_forearm_takes_half_of_a_twist():
    rolls = [
        reaching((-0.2, 1.15, 0.35), right_wrist_turned=1, right_wrist_rotation=(0, 0, roll)) for roll in (50, 130)
    ]
    before, after = (Rotation.from_quat(each.rotations[each.joints.index("right_lower_arm")].copy()) for each in rolls)
    assert np.degrees((after * before.inv()).magnitude()) == pytest.approx(40, abs=8)


def test_what_is_too_far_is_reported_and_stretches_nothing():
    targets = np.array([(0, 1.2, 2), (0, 3, 0), (0, 1, -3), (0, -2, 0), (-0.18, 1.42, 0), (1e15, 0, 0)])
    crowd, resting = reaching(targets, right_wrist_turned=1), kt.Character(stack())
    assert crowd.curves["right_reach_miss"][:5] == pytest.approx(
        np.linalg.norm(at(crowd, "right_hand") - targets, axis=1)[:5], abs=1e-4
    )
    assert np.isfinite(crowd.positions).all()
    assert np.abs(crowd.local_translations[:, 1:] - resting.local_translations[1:]).max() < 1e-6
    assert np.abs(at(crowd, "left_foot") - at(resting, "left_foot")).max() < 1e-4


def test_the_shortfall_is_what_the_reach_then_misses_by_and_changes_nothing():
    body = kt.Character(stack())
    before, target = body.positions, (-0.2, 1.2, 1.3)
    short = shortfall(body, "right", target)
    assert short == pytest.approx(np.linalg.norm(at(reaching(target), "right_hand") - target), abs=1e-5)
    assert short > 0.2
    assert shortfall(body, "right", target, stand=((0, 0, 0.9), 0)) < 1e-4
    assert np.array_equal(pose(body).positions, before)


@pytest.mark.parametrize("height", [1.55, 1.75, 1.95])
def test_the_espresso_layout_is_in_reach_of_either_hand(height):
    places = [(0.25, 1.05, 0.35), (0.05, 1.2, 0.42), (-0.1, 1.3, 0.42), (0.05, 1.05, 0.42), (-0.25, 1.05, 0.35)]
    for side in SIDES:
        assert reach_trial(stack(height=height), side, np.array(places))[0].max() < 1e-3


def test_a_walker_carries_with_its_upper_body_alone():
    plain, carrying = kt.Character(stack("walk")), kt.Character(stack("walk"))
    for body in (plain, carrying):
        body.step(0.4)
    target = plain.position + np.array([-0.3, 0.8, 0.35])
    pose(carrying, right_reach=1, right_reach_target=target)
    assert at(carrying, "right_hand") == pytest.approx(target, abs=0.01)
    for role in ("hips", "left_lower_leg", "right_lower_leg", "left_foot"):
        assert at(carrying, role) == pytest.approx(at(plain, role), abs=1e-5)


def test_the_index_finger_points_through_the_target_from_a_relaxed_elbow():
    targets = np.array(
        [(0, 1.5, 30), (-2, 1, 1), (1.5, 1.2, 2), (-0.4, 0, 1), (-0.5, 4, 1), (-0.2, 1.3, 0.7), (-2, 1.4, -1)]
    )
    crowd = reaching(targets, right_point=1)
    knuckle = at(crowd, "right_index_1")
    assert angle(at(crowd, "right_index_3") - knuckle, targets - knuckle).max() < 0.1
    assert bend(crowd).min() > 20
    assert np.linalg.norm(at(crowd, "right_ring_3") - at(crowd, "right_hand"), axis=1).max() < 0.1
    assert at(crowd, "hips")[:, 1].min() > 0.92


def test_a_designers_own_poses_decide_how_it_reaches():
    mannequin = kt.read_asset("builtin:mannequin")
    rest = mannequin.clips["idle"].sample(0)
    rotations = np.array([rest.rotations, rest.rotations])
    rotations[1, mannequin.joints.index("spine")] = Rotation.from_euler("z", 30, degrees=True).as_quat()
    rotations[1, mannequin.joints.index("right_upper_arm")] = 0, 0, 0, 1
    clips = [
        kt.make_clip(mannequin, rotations[each], rest.translations[None], name=name)
        for name, each in (("both", [0, 1]), ("rest", [0]), ("pose", [1]))
    ]
    wrist, neck = clips[0].positions(1)[[mannequin.joints.index(joint) for joint in ("right_hand", "neck")]]
    for names in (["both"], ["rest", "pose"]):
        body = kt.Character(own_examples(*({"asset": name} for name in names), clips=clips, target=wrist))
        assert at(body, "neck") == pytest.approx(neck, abs=0.03)
        assert at(body, "right_hand") == pytest.approx(wrist, abs=1e-3)
    assert neck[0] < -0.15


def test_one_moment_of_a_left_handed_clip_is_enough():
    graph = own_examples({"asset": "mannequin", "clip": "grab", "time": 0.6, "hand": "left"})
    assert at(kt.Character(graph), "right_hand") == pytest.approx((-0.2, 1.2, 0.4), abs=1e-3)


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ([{"asset": "mannequin", "clip": "reachs"}], 'did you mean "reaches"'),
        ([{"asset": "nobody"}], 'no asset "nobody"'),
        ([{"asset": "mannequin", "clip": "grab", "time": 9}], "after the clip's end"),
        ([{"asset": "mannequin", "clip": "reaches"}] * 17, "hold 272 reaches"),
    ],
)
def test_a_bad_example_is_named(examples, cause):
    assert cause in causes(own_examples(*examples))


def test_something_with_no_arms_plays_on():
    graph = build([motion("a", arm=30)], {"reach": {"type": "example_reach", "pose": wire("a"), "left_weight": 1}})
    assert graph.problems == []
    assert np.array_equal(kt.Character(graph).positions, kt.Character(build([motion("a", arm=30)], {})).positions)
