"""Saccades, nods and breathing."""

import numpy as np
import pytest

import graph_core as kt
from tests.nodes.gazing import angles, film, miss, order, stacked, turn


def darting(mode, count=1, seed=0):
    crowd = kt.Crowd(stacked("saccades", clip=None), count, seed)
    crowd.set("saccades/saccade_mode", mode)
    return crowd


@pytest.mark.parametrize(("mode", "cap", "away"), [(1, 10, 0.019), (2, 12, 0.283)])
def test_saccades_keep_to_the_statistics_of_their_mode(mode, cap, away):
    # The share of time away, from the means of the holds once the negative ones are redrawn, and 0.04 s a saccade:
    # listening .25 x .49 / (.25 x .49 + .75 x 7.93) and talking .59 x 1.15 / (.59 x 1.15 + .41 x 4.05).
    crowd = darting(mode, 100)
    crowd.step(15)
    seen = film(crowd, 40, lambda: angles(crowd, "left_eye"), fps=5).reshape(-1, 2)
    assert np.mean(np.abs(seen).max(axis=1) > 0.01) == pytest.approx(away, rel=0.17)
    assert np.abs(seen).max(axis=0) == pytest.approx([cap, max(cap / 2, 0.75 * cap * 0.5**0.5)], abs=0.01)


def test_saccades_have_the_published_directions_and_sizes():
    crowd = darting(2, 6000)
    crowd.step(0.056)  # the longest first saccade takes 0.054 s
    yaw, pitch = angles(crowd, "left_eye").T
    sizes, ways = np.hypot(yaw, pitch), np.round(np.degrees(np.arctan2(pitch, -yaw)) / 45).astype(int) % 8
    assert np.mean(sizes < 0.01) == pytest.approx(0.41, abs=0.02)
    shares = np.bincount(ways[sizes > 0.01]) / np.sum(sizes > 0.01) * 100
    assert shares == pytest.approx([15.54, 6.46, 17.69, 7.44, 16.80, 7.89, 20.38, 7.79], abs=1.7)
    assert np.median(sizes[sizes > 0.01]) == pytest.approx(5.097, abs=0.3)  # -6.9 ln(7.5 / 15.7)


def test_a_saccade_of_ten_degrees_lasts_49_milliseconds():
    crowd = darting(1, 400)
    yaws = np.abs(film(crowd, 0.06, lambda: angles(crowd, "left_eye")[:, 0], fps=1000))
    tens = yaws[:, np.abs(yaws[-1] - 10) < 1e-4]
    assert tens.size and (np.argmax(tens > 10 - 1e-3, axis=0) + 1 == 49).all()


def test_saccades_and_a_listeners_nods_depend_on_the_seed_and_not_on_the_frame_rate():
    def seen(seed, fps):
        actor = kt.Character(stacked("saccades", "head", clip=None), seed)
        actor.set("saccades/saccade_mode", 2), actor.set("head/listening", True)
        return film(actor, 20, lambda: actor.local_rotations, fps)[fps // 6 - 1 :: fps // 6]

    assert seen(3, 144) == pytest.approx(seen(3, 30), abs=1e-5)
    assert np.abs(seen(4, 30) - seen(3, 30)).max() > 0.02


def test_the_eyes_come_back_when_saccades_are_turned_off():
    crowd = darting(2, 20)
    crowd.step(0.1)
    assert np.abs(angles(crowd, "left_eye")).max() > 3
    crowd.set("saccades/saccade_mode", 0)
    crowd.step(0.06)
    assert np.abs(angles(crowd, "left_eye")).max() < 1e-4


@pytest.mark.parametrize(("name", "peak"), [("nod", [15, 0, 0]), ("shake", [0, 22.5, 0]), ("tilt", [0, 0, -15])])
def test_the_head_is_driven_or_plays_a_sine_of_the_same_size(name, peak):
    actor = kt.Character(stacked("head", clip=None))
    actor.set(f"head/{name}", 1)
    actor.step(0.1)
    assert turn(actor, "head").as_rotvec(degrees=True) == pytest.approx(peak, abs=0.01)
    order(actor, "head", **{name: 0, f"start_{name}": True}, head_amount=0.5, head_repetitions=2)
    seen = film(actor, 2.5, lambda: turn(actor, "head").as_rotvec(degrees=True))
    assert seen[14:105] == pytest.approx(np.outer(np.sin(2 * np.pi * np.arange(15, 106) / 60) / 2, peak), abs=0.01)
    assert np.abs(seen[0]).max() < 0.2 and np.abs(seen[119:]).max() < 1e-4


def test_a_nod_that_is_started_during_another_follows_it_without_a_jump():
    actor = kt.Character(stacked("head", clip=None))
    actor.set("head/start_nod", True)
    first = film(actor, 0.3, lambda: angles(actor, "head")[1])
    order(actor, "head", start_nod=True, head_amount=1)
    seen = np.concatenate([first, film(actor, 2, lambda: angles(actor, "head")[1])])
    assert seen[[14, 44, 74, 104, 125]] == pytest.approx([-7.5, 7.5, -15, 15, 0], abs=0.01)
    assert np.abs(np.diff(seen)).max() < 15 * 2 * np.pi / 60


@pytest.mark.parametrize("name", ["nod", "shake", "tilt"])
def test_the_eyes_hold_a_near_target_while_the_head_moves(name):
    actor, target = kt.Character(stacked("gaze", "head")), np.array([0.3, 1.5, 0.5])
    order(actor, "gaze", gaze_weight=1, gaze_target=target)
    actor.step(1.5)
    order(actor, "head", **{f"start_{name}": True}, head_amount=1)
    assert film(actor, 1, lambda: miss(actor, target)).max() < 0.1


def test_a_listener_nods_a_little_now_and_then_and_stops_when_told():
    actor = kt.Character(stacked("head", clip=None))
    actor.set("head/listening", True)
    pitch = film(actor, 40, lambda: angles(actor, "head")[1], fps=20)
    assert 2 < np.abs(pitch).max() < 5.3
    assert 0.6 < np.mean(np.abs(pitch) < 1e-3) < 0.9
    actor.set("head/listening", False)
    actor.step(1.6)
    assert np.abs(film(actor, 10, lambda: angles(actor, "head")[1], fps=5)).max() < 1e-3


def test_ten_minutes_hold_150_breaths_of_a_degree_each_way_that_leave_the_head_level():
    actor = kt.Character(stacked("breathing", clip=None))
    read = lambda: [angles(actor, "chest")[1], angles(actor, "head")[1], actor.curves["breath"]]  # noqa: E731
    chest, head, breath = film(actor, 600, read, fps=1).T
    assert chest == pytest.approx(np.tile([1, 0, -1, 0], 150), abs=1e-3)
    assert breath == pytest.approx(np.tile([1, 0.5, 0, 0.5], 150), abs=1e-4)
    assert np.abs(head).max() < 1e-3


def test_the_rate_and_depth_of_breathing_change_without_a_jump():
    actor = kt.Character(stacked("breathing", clip=None))
    actor.step(101)
    order(actor, "breathing", breath_rate=30, breath_depth=4)
    chest = film(actor, 8, lambda: angles(actor, "chest")[1])
    assert np.abs(np.diff(chest, prepend=1)).max() < 4 * np.pi / 60 + 1e-3
    assert chest[[-121, -61, -1]] == pytest.approx([4, -4, 4], abs=0.01)


def test_a_driven_nod_can_go_the_whole_30_degrees_down_from_rest():
    actor = kt.Character(stacked("head", clip=None))
    actor.set("head/nod", 2)
    actor.step(0.1)
    assert angles(actor, "head")[1] == pytest.approx(-30, abs=0.01)
