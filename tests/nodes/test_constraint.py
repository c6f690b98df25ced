import numpy as np
import pytest

import graph_core as kt
from tests.nodes.gazing import film, miss, order, place, stacked, toward, turn

STAGES = "gaze", "breathing", "constraint"
HAND_AHEAD = {"type": "two_bone_ik", "tip": "right_hand", "target": [-0.1, 1.15, 0.3]}


def turning(yaw=120, **options):
    actor = kt.Character(stacked(*STAGES, **options))
    actor.step(0.1)
    order(actor, "gaze", gaze_weight=1, gaze_target=toward(yaw, 0, 3), gaze_influence=3)
    return actor


@pytest.mark.parametrize("yaw", [120, -120])
def test_a_held_hand_keeps_its_place_and_rotation_through_a_gaze_from_the_waist(yaw):
    held, dragged = (turning(yaw, before=[HAND_AHEAD]) for _ in range(2))
    plain = kt.Character(stacked(before=[HAND_AHEAD]))
    held.set("constraint/right_hand_hold", 1)
    assert np.abs(film(held, 2, lambda: place(held, "right_hand")) - HAND_AHEAD["target"]).max() < 1e-4
    plain.step(0.1), plain.step(2), dragged.step(2)
    assert (turn(held, "right_hand") * turn(plain, "right_hand").inv()).magnitude() < 1e-4
    assert miss(held, toward(yaw, 0, 3)) < 1
    assert np.linalg.norm(place(dragged, "right_hand") - HAND_AHEAD["target"]) > 0.15


def test_a_hand_at_full_stretch_is_held_with_the_help_of_the_collarbone():
    far = HAND_AHEAD | {"target": [-0.18, 1.35, 0.49]}
    actor = turning(-45, before=[far])
    actor.set("constraint/right_hand_hold", 1)
    actor.step(2)
    assert place(actor, "right_hand") == pytest.approx(far["target"], abs=0.002)


def test_a_reaching_hand_is_held_by_its_curve_alone():
    actor = kt.Character(stacked("reach", *STAGES))
    order(actor, "reach", left_reach=1, left_reach_target=[0.2, 1.1, 0.3])
    order(actor, "gaze", gaze_weight=1, gaze_target=toward(-100), gaze_influence=3)
    actor.step(2)
    assert place(actor, "left_hand") == pytest.approx([0.2, 1.1, 0.3], abs=0.002)


@pytest.mark.parametrize(("tip", "target"), [("left_hand", [2.3, 1.1, 0.8]), ("right_foot", [2.2, 0.3, 1.1])])
def test_a_pinned_tip_goes_to_its_world_target_by_its_weight(tip, target):
    free, half, whole = (turning(150) for _ in range(3))
    for actor, pin in ((free, 0), (half, 0.5), (whole, 1)):
        actor.place([2, 0, 1], 90)
        order(actor, "constraint", **{f"{tip}_pin": pin, f"{tip}_target": target})
        actor.step(2)
    assert place(whole, tip) == pytest.approx(target, abs=1e-4)
    assert place(half, tip) == pytest.approx((place(free, tip) + target) / 2, abs=1e-4)


def test_it_does_not_undo_an_earlier_constraint_on_the_same_tip():
    pinned = {"type": "constraint", "tip": "left_hand", "target": [0.2, 1.2, 0.3]}
    actor = turning(60, before=[pinned])
    actor.set("constraint/left_hand_hold", 1)
    actor.step(2)
    assert place(actor, "left_hand") == pytest.approx(pinned["target"], abs=1e-4)


def test_an_unknown_tip_is_a_problem():
    (problem,) = stacked(before=[{"type": "constraint", "tip": "left_hnad"}]).problems
    assert 'did you mean "left_hand"' in str(problem)


@pytest.mark.parametrize("yaw", [120, -120])
def test_hands_that_hang_are_held_too(yaw):
    actor, plain = turning(yaw), kt.Character(stacked())
    order(actor, "constraint", left_hand_hold=1, right_hand_hold=1)
    plain.step(0.1), plain.step(2), actor.step(2)
    for hand in ("left_hand", "right_hand"):
        assert place(actor, hand) == pytest.approx(place(plain, hand), abs=0.002)


@pytest.mark.parametrize("target", [[0.3, 1.4, 0.5], [0.2, 0.3, 0.4], [-0.1, 1.2, 0.55]])
def test_the_trunk_turns_only_as_far_as_a_reaching_hand_lets_it(target):
    crowd, looked = kt.Crowd(stacked("reach", *STAGES), 2), toward(np.array([100, -100]), 0, 3)
    order(crowd, "reach", left_reach=1, left_reach_target=target)
    order(crowd, "gaze", gaze_weight=1, gaze_target=looked, gaze_influence=3)
    assert np.linalg.norm(film(crowd, 2, lambda: place(crowd, "left_hand")) - target, axis=-1).max() < 0.005
    assert miss(crowd, looked).max() < 1
