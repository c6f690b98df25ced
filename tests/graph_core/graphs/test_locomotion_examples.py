from functools import cache
from random import Random

import numpy as np
import pytest

import graph_core as kt
from graph_core.mannequin import mannequin
from graph_core.motion.measures import foot_skate, in_own_frame
from tests.graph_core.graphs.recording import TICK, Recording

SKELETON = mannequin().skeleton
JOINT = SKELETON.joints.index
FEET = [JOINT(f"{side}_{part}") for side in ("left", "right") for part in ("foot", "toes")]
STANDING = SKELETON.positions(SKELETON.rest)[FEET, 1]
TURNS = (-90, -45, -10, 5, 20, 45, 70, 90)


@cache
def gaits():
    return kt.load("builtin:stack/locomotion_examples")


def going(speed, turn, graph=None):
    walker = kt.Character(graph or gaits())
    walker.set("speed", speed)
    walker.set("turn", turn)
    walker.step(0)
    return walker


def recorded(speed, turn, seconds=2.4):
    recording = Recording(going(speed, turn))
    recording.run(seconds)
    return recording


def skate(recording):
    return foot_skate(recording.positions, TICK, FEET, STANDING)


@pytest.mark.parametrize("speed", [0, 0.1, 0.3, 0.45, 0.9, 1.3, 2.1, 3, 4, 5])
def test_it_follows_the_circle_asked_for_with_its_feet_on_the_ground(speed):
    for turn in TURNS:
        recording = recorded(speed, turn, seconds=1.9)
        spin = np.radians(turn)
        on_circle = speed / spin * np.array([1 - np.cos(1.9 * spin), 0, np.sin(1.9 * spin)])
        assert recording.character.heading == pytest.approx(1.9 * turn, abs=0.3)
        assert np.linalg.norm(recording.character.position - on_circle) < 0.002 + 0.015 * 1.9 * speed
        assert recording.penetration() < (0.004 if speed > 1.3 else 1e-9)
        # A running foot is counted as planted for the last 2 cm before it lands.
        assert skate(recording) < (50 if speed > 1.3 else 4)
        assert recording.worst_pop()[0] < 1.25


def test_every_tick_delivers_the_rates_just_set_however_they_jump():
    random, walker = Random(1), going(0, 0)
    for _ in range(150):
        speed = random.choice([0, random.uniform(0, 0.6), random.uniform(0, 5)])
        turn = random.choice([0, random.uniform(-20, 20), random.uniform(-90, 90)])
        walker.set("speed", speed)
        walker.set("turn", turn)
        for _ in range(random.randint(1, 12)):
            walker.step(TICK)
            (_, _, ahead), turned = walker.root_delta
            assert (ahead / TICK, turned / TICK) == (pytest.approx(speed, abs=0.02), pytest.approx(turn, abs=0.2))


def test_with_no_turn_it_is_the_straight_gait_exactly():
    straight = kt.load("builtin:stack/locomotion_examples")
    straight.connect("gait", "quicken", "pose")
    walkers = going(0, 0), going(0, 0, straight)
    for speed in (0, 0.2, 1.3, 4, 0, 0.7):
        for walker in walkers:
            walker.go_to("speed", speed)
            walker.step(1.5)
        assert walkers[0].weights == walkers[1].weights
        assert walkers[0].positions == pytest.approx(walkers[1].positions, abs=1e-9)


@pytest.mark.parametrize("turn", [-90, -15, 15, 40, 90])
def test_on_the_spot_each_foot_is_lifted_in_turn(turn):
    left, right = (recorded(0, turn).positions[:, FEET[1::2], 1] - STANDING[1::2]).T
    assert min(left.max(), right.max()) > 0.025
    assert np.minimum(left, right).max() < 0.005


@pytest.mark.parametrize("turn", [-90, 25, 90])
def test_from_standing_it_steps_round_and_settles_without_a_pop(turn):
    recording = recorded(0, 0, seconds=0.5)
    for goal in (turn, -turn, 0):
        recording.character.go_to("turn", goal)
        recording.run(1.5)
    assert recording.worst_pop()[0] < 1
    assert skate(recording) < 4
    assert recording.character.weights == {"idle": 1}


@pytest.mark.parametrize("side", [1, -1])
def test_the_eyes_lead_the_chest_and_the_body_leans_in_more_the_faster_it_goes(side):
    leans = []
    for speed, stride in ((0, 1.2), (1.3, 1.05), (5, 0.65)):
        frames = recorded(speed, 90 * side, stride)._frames
        pose = in_own_frame(*map(np.array, zip(*frames, strict=True))).mean(axis=0)
        eyes, chest = (pose[JOINT(f"left_{part}")] - pose[JOINT(f"right_{part}")] for part in ("eye", "upper_arm"))
        eyes, chest = (side * np.degrees(np.arctan2(-z, x)) for x, _, z in (eyes, chest))
        assert eyes > chest + 8 > 12
        x, y, _ = pose[JOINT("neck")] - pose[FEET].mean(axis=0)
        leans.append(side * np.degrees(np.arctan2(x, y)))
    assert abs(leans[0]) < 2 < leans[1] < 10 < leans[2] < 25


@pytest.mark.parametrize("speed", [0, 0.25, 0.5, 0.9, 1.3, 3])
def test_the_swinging_foot_goes_round_the_other(speed):
    positions, along = recorded(speed, 90, seconds=1.2).positions, np.linspace(-0.3, 1.3, 8)[:, None, None]
    left, right = (positions[:, foot] * (1 - along) + positions[:, toes] * along for foot, toes in (FEET[:2], FEET[2:]))
    assert np.linalg.norm(left[:, None] - right, axis=-1).min() > 0.09


@pytest.mark.parametrize("speed", [0, 0.25, 0.9, 1.3, 3, 5])
def test_it_strafes_as_asked_on_every_tick_and_can_turn_meanwhile(speed):
    for strafe, turn in ((0.1, 0), (-0.5, 0), (0.5, 0), (-0.25, 40)):
        walker = going(speed, turn)
        walker.set("strafe", strafe)
        walker.step(0.5)
        recording = Recording(walker)
        for _ in range(72):
            recording.run(TICK)
            (left, _, ahead), turned = walker.root_delta
            assert np.array([left, ahead, turned / 10]) / TICK == pytest.approx([strafe, speed, turn / 10], abs=0.04)
        assert skate(recording) < (50 if speed > 1.3 else 5)
        assert recording.penetration() < 0.004
        assert np.linalg.norm(recording.positions[:, FEET[0]] - recording.positions[:, FEET[2]], axis=1).min() > 0.09
