"""Transitions, one-shots, slots and selectors."""

import itertools
from collections import Counter

import numpy as np
import pytest
from pytest import approx

import graph_core as kt
from tests.rigs import TICK, arm_angle, build, character, clip, clock, motion, run, said, smoothstep, turn, var, wire

LOW, HIGH = motion("low", arm=0), motion("high", arm=90)
RISE, FALL = motion("rise", arm=lambda t: 90 * t), motion("fall", 2, arm=lambda t: 90 - 45 * t)


def transition(clips=(), **fields):
    bridges = {each.name: clip(each.name, loop=False) for each in clips}
    wires = dict(zip(("a_to_b", "b_to_a"), map(wire, bridges), strict=False))
    node = {"type": "transition", "value": var("v"), "a": wire("low"), "b": wire("high"), **wires, **fields}
    return character([LOW, HIGH, *clips], bridges | {"t": node}, {"v": "float"})


def angles_over(actor, seconds):
    return [(actor.step(TICK), arm_angle(actor))[1] for _ in range(round(seconds / TICK))]


def test_a_transition_with_no_clip_cross_fades_on_a_smoothstep():
    actor = transition(fade=0.5)
    actor.set("v", 0.5)
    for tick in range(1, 30):
        assert actor.step(TICK) == []
        assert actor.weights["high"] == approx(smoothstep(tick / 30))
    actor.step(TICK)
    assert actor.weights == {"high": 1}


def test_a_transition_starts_on_the_side_of_its_default():
    assert transition([RISE], value=1).weights == {"high": 1}


def test_a_transition_plays_its_clip_once_each_way():
    actor = transition([RISE, FALL])
    actor.set("v", 1)
    actor.step(0.5)
    assert actor.weights == {"rise": 1}
    assert clock(actor, "rise") == approx(0.5, abs=1e-5)
    actor.step(0.425)
    assert actor.weights == approx({"rise": 0.5, "high": 0.5})
    actor.step(0.075)
    assert actor.weights == {"high": 1}
    actor.set("v", 0)
    actor.step(1)
    assert arm_angle(actor) == approx(45, abs=1e-3)
    actor.step(1)
    assert actor.weights == {"low": 1}


def test_reversed_half_way_it_enters_the_opposite_clip_at_the_matching_progress():
    actor = transition([RISE, FALL])
    actor.set("v", 1)
    actor.step(0.25)
    actor.set("v", 0)
    actor.step(0.2)
    assert actor.weights == {"fall": 1}
    assert clock(actor, "fall") == approx(1.5 + 0.2, abs=1e-5)


def test_hysteresis_keeps_a_side_within_its_band():
    actor, sides = transition(hysteresis=0.2, fade=0), []
    for value in (0.55, 0.61, 0.45, 0.39, 0.59):
        actor.set("v", value)
        actor.step(0.1)
        sides += actor.weights
    assert sides == ["low", "high", "high", "low", "low"]


def test_a_cycle_is_entered_at_the_phase_that_matches_the_clips_last_pose():
    def swing(t):
        return 40 * np.sin(2 * np.pi * t)

    clips = [LOW, motion("high", arm=swing), motion("rise", arm=lambda t: t * swing(t - 0.4))]
    node = {"type": "transition", "value": var("v"), "a": wire("low"), "b": wire("high"), "a_to_b": wire("rise")}
    actor = character(clips, {"rise": clip("rise", loop=False), "t": node}, {"v": "float"})
    actor.set("v", 1)
    actor.step(1)
    assert clock(actor, "high") == approx(0.6, abs=1.01 * TICK)


@pytest.mark.parametrize("place", [{"phase": 0.7}, {"marker": "down"}])
def test_a_transition_can_wait_for_a_place_in_the_cycle(place):
    node = {"type": "transition", "value": var("v"), "a": wire("low"), "b": wire("high"), "fade": 0}
    nodes = {
        "low": clip("low", markers=[{"name": "down", "time": 0.7}]),
        "t": node | {"exits": [{"side": "a", **place}]},
    }
    actor = character([LOW, HIGH], nodes, {"v": "float"})
    actor.step(0.8)
    actor.set("v", 1)
    actor.step(0.88)
    assert actor.weights == {"low": 1}
    actor.step(0.123)
    assert clock(actor, "high") == approx(0.103, abs=1e-5)


@pytest.mark.parametrize("mode", ["crossfade", "inertialize"])
@pytest.mark.parametrize("clips", [(), (RISE,), (RISE, FALL)])
def test_flipping_at_random_never_pops(mode, clips):
    actor, rng, angles = transition(clips, fade=0.3, mode=mode), np.random.default_rng(1), []
    for flip in range(300):
        actor.set("v", 1 - flip % 2)
        angles += angles_over(actor, rng.choice([1, 1, 2, 3, 7, 15, 40, 70]) * TICK)
    # An undisturbed smoothstep of 90 degrees in 18 ticks peaks at 6 * 90 / 18 ** 2.
    assert np.abs(np.diff(angles, 2)).max() < 2 * 1.67
    assert min(angles) > -20 and max(angles) < 110


def one_shot(loop=False, **fields):
    node = {"type": "one_shot", "base": wire("low"), "action": wire("rise"), "trigger": var("go"), "abort": var("stop")}
    variables = {"go": fields.pop("kind", "trigger"), "stop": "trigger"}
    return character(
        [motion("low", speed=2), RISE], {"rise": clip("rise", loop=loop), "shot": node | fields}, variables
    )


def endings(events):
    return [round(event.time, 6) for event in events if (event.kind, event.name) == ("finished", "shot")]


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("kind", ["trigger", "bool"])
def test_a_one_shot_plays_once_from_its_start_each_time(loop, kind):
    actor = one_shot(loop, kind=kind)
    for start in (0, 2.5):
        actor.set("go", True)
        actor.step(0.5)
        assert (actor.weights, arm_angle(actor)) == ({"rise": 1}, approx(45, abs=1e-3))
        assert said(events := actor.step(1.5)) == [("finished", "shot"), ("finished", "rise")]
        assert (endings(events), actor.weights) == ([start + 1], {"low": 1})
        actor.set("go", False)
        actor.step(0.5)


def test_a_masked_one_shot_leaves_the_legs_walking():
    actor = one_shot(mask={"arm": 1})
    actor.set("go", True)
    actor.step(1.5)
    assert (actor.position[2], clock(actor, "low")) == approx((3, 0.5), abs=1e-5)


@pytest.mark.parametrize(("retrigger", "ends"), [("restart", [1.5]), ("nothing", [1]), ("queue", [1, 2])])
def test_a_second_trigger_does_as_set(retrigger, ends):
    actor = one_shot(retrigger=retrigger)
    actor.set("go", True)
    angles = angles_over(actor, 0.5)
    actor.set("go", True)
    saved = actor.snapshot()
    assert endings(actor.step(3)) == ends
    actor.restore(saved)
    assert np.abs(np.diff(angles + angles_over(actor, 3), 2)).max() < 8


def test_abort_fades_out_at_once_and_forgets_the_queue():
    actor = one_shot(retrigger="queue")
    for name in ("go", "go", "stop"):
        actor.set(name, True)
        events = actor.step(0.2)
    assert (endings(events), actor.weights) == ([0.55], {"low": 1})
    assert actor.step(3) == []


def slot(count=None):
    graph = build([LOW], {"shot": {"type": "slot", "base": wire("low")}})
    return kt.Crowd(graph, count) if count else kt.Character(graph)


def test_a_slot_plays_what_it_is_handed_without_restarting_the_base():
    actor = slot()
    actor.step(0.3)
    actor.play_clip(RISE, start=0.2, speed=2)
    actor.step(0.2)
    assert (actor.weights, arm_angle(actor)) == ({"shot": 1}, approx(54, abs=1e-3))
    assert endings(actor.step(1)) == [0.7]
    actor.play_clip(RISE, start=0.2, speed=2)
    assert endings(actor.step(1)) == [1.9]


def test_a_slot_loops_until_it_is_stopped_and_restarts_the_same_clip():
    actor = slot()
    for _ in range(2):
        actor.play_clip(RISE, "shot", loop=True, fade=0)
        assert actor.step(2.5) == []
        assert clock(actor, "rise") == pytest.approx(0.5, abs=0.01)
    actor.stop_clip()
    assert said(actor.step(0.1)) == [("finished", "shot")]
    assert actor.weights == {"low": 1}


def test_each_row_of_a_slot_has_its_own_clip_and_old_clips_are_let_go():
    crowd = slot(3)
    crowd.play_clip(HIGH, loop=True, rows=[0])
    for number in range(40):
        crowd.play_clip(motion("m", arm=number), rows=[1], fade=0)
        crowd.step(0.1)
    assert np.degrees(2 * np.arcsin(crowd.local_rotations[:, 2, 2])) == approx([90, 39, 0], abs=1e-3)
    assert len(crowd._simulation.program.clocks) < 25


def options(*names, **extras):
    return [
        {"name": name, "pose": wire(name), **{key: values[n] for key, values in extras.items()}}
        for n, name in enumerate(names)
    ]


def test_a_selector_goes_by_index_or_by_name():
    node = {"type": "select", "index": var("i"), "options": options("low", "high", "rise")}
    actor = character([LOW, HIGH, RISE], {"pick": node}, {"i": {"type": "float", "default": 1}})
    assert actor.weights == {"high": 1}
    for order, expected in [(1.6, "rise"), ("low", "low"), (-4, "low"), (0.9, "high"), (99, "rise")]:
        actor.play(order) if isinstance(order, str) else actor.set("i", order)
        actor.step(0.3)
        assert (actor.weights, actor.state().name) == ({expected: 1}, expected)


def test_random_draws_follow_the_chances_and_the_seed():
    graph = build(
        [LOW, HIGH, RISE], {"pick": {"type": "random", "options": options("low", "high", "rise", chance=[3, 1, 0])}}
    )
    names = kt.Crowd(graph, 4000, seed=5).state().name
    counts = Counter(names.tolist())
    assert (counts["low"] / 4000, counts["rise"]) == (approx(0.75, abs=0.025), 0)
    assert names[:20].tolist() == [kt.Character(graph, 5 + row).state().name for row in range(20)]


@pytest.mark.parametrize("repeats", [False, True])
def test_random_draws_again_as_each_ends(repeats):
    node = {"type": "random", "options": options("low", "high", "rise"), "repeats": repeats}
    drawn = said(run(character([LOW, HIGH, RISE], {"pick": node}), 34.5), "entered")
    assert len(drawn) == 40
    assert set(drawn) == {"low", "high", "rise"}
    assert any(a == b for a, b in itertools.pairwise(drawn)) == repeats


def test_a_transitions_progress_rises_from_0_to_1_through_its_clip():
    node = {"type": "transition", "value": var("v"), "a": wire("low"), "b": wire("high"), "a_to_b": wire("rise")}
    top = {"type": "layer", "base": wire("t"), "over": wire("fall"), "weight": {"expr": "t.transition / 2"}}
    actor = character(
        [LOW, HIGH, RISE, FALL], {"rise": clip("rise", loop=False), "t": node, "top": top}, {"v": "float"}
    )
    actor.set("v", 1)
    actor.step(TICK)
    assert [(actor.step(TICK), actor.weights["fall"])[1] for _ in range(58)] == approx(np.arange(1, 59) / 120)


def test_a_spring_starts_from_the_state_that_a_machine_starts_in():
    nodes = {
        "t": {"type": "transition", "value": 1, "a": wire("low"), "b": wire("high")},
        "eased": {"type": "spring", "value": {"expr": '0.5 if t.state == "b" else 0'}},
        "mix": {"type": "blend", "a": wire("t"), "b": wire("rise"), "weight": wire("eased")},
    }
    assert character([LOW, HIGH, RISE], nodes).weights == {"high": 0.5, "rise": 0.5}


def test_interrupting_a_masked_one_shot_leaves_the_other_joints_alone():
    kick = motion("low", rotations={"leg": turn("x", 50 * np.sin(np.linspace(0, 4 * np.pi, 61)))})
    node = {"type": "one_shot", "base": wire("low"), "action": wire("rise"), "trigger": var("go"), "mask": {"arm": 1}}
    actor, alone = character([kick, RISE], {"shot": node}, {"go": "trigger"}), character([kick], {})
    for tick in range(200):
        actor.set("go", tick % 23 in (0, 4, 5))
        actor.step(TICK)
        alone.step(TICK)
        assert actor.positions[4] == approx(alone.positions[4], abs=1e-6)
        assert actor.local_rotations[4] == approx(alone.local_rotations[4], abs=1e-6)


def test_a_clip_with_its_defaults_plays_raw_to_its_last_event_as_a_transition_clip():
    node = {"type": "transition", "value": var("v"), "a": wire("low"), "b": wire("high"), "a_to_b": wire("rise")}
    rise = {"type": "clip", "asset": "rise", "events": [{"name": "up", "time": 1}]}
    actor = character([LOW, HIGH, RISE], {"rise": rise, "t": node}, {"v": "float"})
    actor.set("v", 1)
    assert actor.step(0.8) == []
    assert arm_angle(actor) == approx(72, abs=1e-3)
    assert said(actor.step(1)) == [("clip", "up"), ("finished", "rise")]


@pytest.mark.parametrize("mask", [None, {"arm": 1}])
@pytest.mark.parametrize("second", [0.5, 0.9, 1.0])
def test_each_play_of_an_action_sends_its_first_events_and_a_whole_one_its_last(mask, second):
    action = clip("rise", events=[{"name": "first", "time": 0}, {"name": "last", "time": 0.99}])
    node = {"type": "one_shot", "base": wire("low"), "action": wire("rise"), "trigger": var("go"), "retrigger": "queue"}
    actor, events = character([LOW, RISE], {"rise": action, "shot": node | {"mask": mask}}, {"go": "trigger"}), []
    for seconds in (second, 2):
        actor.set("go", True)
        events += actor.step(seconds)
    # A trigger in the fade out is not queued: it restarts the action there and then.
    expected = [0, 0.9, 1.89] if second == 0.9 else [0, 0.99, 1, 1.99]
    assert [event.time for event in events if event.kind == "clip"] == approx(expected, abs=1e-6)
