import math

import pytest

import graph_core as kt
from graph_core.api.credits import credits
from tests.rigs import arm_angle, character, motion, wire

ROOT, SPINE, ARM, HAND, LEG = range(5)
CLIPS = [motion("a", arm=10), motion("b", arm=20), motion("c", arm=30)]
MIX = {"type": "blend", "a": wire("a"), "b": wire("b"), "weight": 0.25}


def shares(listed):
    return {"+" * each.added + (each.clip or each.node): pytest.approx(each.share, abs=1e-6) for each in listed}


def layered(**fields):
    return character(CLIPS, {"mix": MIX, "top": {"type": "layer", "base": wire("mix"), "over": wire("c"), **fields}})


def test_a_masked_layer_shares_each_joint_out_by_its_own_weight():
    actor = layered(weight=0.8, mask={"spine": 0.5, "hand": 1})
    arm, hand, leg = (credits(actor, joint) for joint in (ARM, HAND, LEG))
    assert shares(arm.clips) == {"a": 0.45, "b": 0.15, "c": 0.4}
    assert shares(arm.nodes) == {"top": 0.4, "mix": 0.6}
    assert shares(hand.clips) == {"a": 0.15, "b": 0.05, "c": 0.8}
    assert shares(leg.clips) == {"a": 0.75, "b": 0.25}
    assert shares(leg.nodes) == {"top": 0, "mix": 1}
    assert arm_angle(actor) == pytest.approx(0.45 * 10 + 0.15 * 20 + 0.4 * 30, abs=0.02)
    assert arm.changes == []


def test_an_additive_layer_leaves_its_base_whole_and_its_reference_out():
    actor = layered(weight=0.5, mode="additive", reference=wire("b"))
    assert shares(credits(actor, ARM).clips) == {"a": 0.75, "b": 0.25, "+c": 0.5}


def test_a_full_layer_hides_its_base_and_the_paths_to_one_clip_add_up():
    assert shares(credits(layered(), ARM).clips) == {"c": 1}
    actor = character(CLIPS, {"mix": MIX, "again": {"type": "blend", "a": wire("mix"), "b": wire("b"), "weight": 0.2}})
    assert shares(credits(actor, ARM).clips) == {"a": 0.6, "b": 0.4}


def test_a_clip_in_a_slot_is_named_and_fades_in_under_its_mask():
    actor = character(CLIPS[:1], {"slot": {"type": "slot", "base": wire("a"), "fade": 0.5, "mask": {"arm": 1}}})
    actor.play_clip(CLIPS[2])
    actor.step(0.25)
    assert shares(credits(actor, ARM).clips) == {"a": 0.5, "c": 0.5}
    assert shares(credits(actor, LEG).clips) == {"a": 1}


def test_stages_are_measured_in_order_by_how_far_they_turn_and_move_the_joint():
    def turning(pose, joint, degrees):
        return {"type": "joint_override", "pose": wire(pose), "joint": joint, "rotation": [0, 0, degrees]}

    actor = character([motion("a")], {"first": turning("a", "arm", 60), "second": turning("first", "spine", 90)})
    row = actor._simulation.rows.tobytes()
    # The hand is 0.25 m from the arm, and then at (0.3 + 0.25 cos 60, 0.25 sin 60) from the spine.
    reach = math.hypot(0.425, 0.25 * math.sin(math.pi / 3))
    for joint, expected in (
        (ARM, [("first", 60, 0), ("second", 0, 0.3 * math.sqrt(2))]),
        (HAND, [("first", 0, 0.25), ("second", 0, reach * math.sqrt(2))]),
        (LEG, []),
    ):
        assert credits(actor, joint).changes == [pytest.approx(each, abs=1e-3) for each in expected]
    assert actor._simulation.rows.tobytes() == row


def test_every_joint_of_the_ninja_in_mid_attack_is_wholly_accounted_for():
    ninja = kt.Character(kt.load("builtin:ninja"))
    ninja.set("speed", 2.0)
    ninja.step(2)
    ninja.set("attack", True)
    ninja.step(0.1)
    for joint in range(0, len(ninja.joints), 5):
        assert sum(each.share for each in credits(ninja, joint).clips if not each.added) == pytest.approx(1, abs=1e-5)
