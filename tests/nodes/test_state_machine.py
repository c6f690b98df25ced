import numpy as np
import pytest
from pytest import approx

import graph_core as kt
from tests.rigs import TICK, arm_angle, build, causes, clip, clock, motion, run, said, smoothstep, var, wire

CLIPS = [motion("lie", 2, arm=-40), motion("crouch", arm=0), motion("stand", arm=40), motion("jump", 0.5, arm=80)]
FLAGS = {"a": "bool", "b": "bool", "go": "trigger", "x": "float"}


def edge(source, target, when=None, **fields):
    when = var(when) if when in FLAGS else {"expr": when} if isinstance(when, str) else when
    return {"from": source, "to": target, **({} if when is None else {"when": when}), **fields}


def machine(*transitions, states=("lie", "crouch", "stand", "jump"), **by_state):
    entries = [{"name": name, "pose": wire(name), **by_state.get(name, {})} for name in states]
    return {"type": "state_machine", "states": entries, "transitions": list(transitions)}


def graph_of(*transitions, nodes=None, **options):
    return build(CLIPS, (nodes or {}) | {"body": machine(*transitions, **options)}, FLAGS)


def actor_of(*transitions, **options):
    return kt.Character(graph_of(*transitions, **options))


@pytest.mark.parametrize(
    ("curve", "weight"), [("smooth", smoothstep(0.25)), ("linear", 0.25), ("ease_in", 0.0625), ("ease_out", 0.4375)]
)
def test_a_condition_starts_a_fade_of_the_chosen_curve(curve, weight):
    actor = actor_of(edge("lie", "stand", "a", curve=curve))
    assert actor.step(0.5) == []
    actor.set("a", True)
    assert actor.step(0) == []
    assert actor.step(0.05) == [("left", "lie", "body", 0, approx(0.5)), ("entered", "stand", "body", 0, approx(0.5))]
    assert actor.weights == approx({"lie": 1 - weight, "stand": weight})
    assert actor.state() == ("stand", approx(0.05), approx(0.95), approx(0.25))


def test_the_first_transition_in_the_list_wins():
    for order, expected in [(1, "jump"), (-1, "stand")]:
        actor = actor_of(*[edge("*", "jump", "go"), edge("lie", "stand", "go")][::order])
        actor.set("go", True)
        assert said(actor.step(1), "entered") == [expected]


@pytest.mark.parametrize(("reenter", "entries"), [(False, 1), (True, 2)])
def test_any_state_does_not_reenter_unless_asked(reenter, entries):
    actor, events = actor_of(edge("*", "stand", "go", reenter=reenter)), []
    for _ in range(2):
        actor.set("go", True)
        events += actor.step(0.4)
    assert said(events, "entered") == ["stand"] * entries
    assert clock(actor, "stand") == approx(0.8 / entries, abs=1e-5)


def test_a_ring_of_true_conditions_takes_one_transition_a_tick():
    actor = actor_of(edge("lie", "crouch", True, duration=0), edge("crouch", "stand", True), edge("stand", "lie", True))
    assert len(said(actor.step(10), "entered")) == 600
    assert -60 < arm_angle(actor) < 60


@pytest.mark.parametrize("dt", [TICK, 0.013, 1.0])
def test_exit_time_waits_and_left_over_time_carries_on(dt):
    actor, events, steps = actor_of(edge("lie", "stand", True, exit_time=1.2345, duration=0.1)), [], round(3 / dt)
    for _ in range(steps):
        events += actor.step(dt)
    assert [event.time for event in events] == approx([2.469] * 2)
    assert clock(actor, "stand") == approx(steps * dt - 2.469, abs=1e-5)


@pytest.mark.parametrize(("restart", "time"), [(True, 0.1), (False, 0.6)])
def test_a_state_restarts_or_resumes(restart, time):
    actor = actor_of(
        edge("lie", "stand", "a", duration=0), edge("stand", "lie", "not a", duration=0), lie={"restart": restart}
    )
    for flag, seconds in [(False, 0.5), (True, 0.3), (False, 0.1)]:
        actor.set("a", flag)
        actor.step(seconds)
    assert clock(actor, "lie") == approx(time, abs=1e-5)


def test_a_synced_transition_keeps_the_phase_through_and_after_the_fade():
    actor = actor_of(edge("lie", "stand", "a", sync="phase", duration=0.3))
    actor.step(0.8)
    actor.set("a", True)
    actor.step(0.15)
    assert clock(actor, "stand") == approx(clock(actor, "lie") / 2, abs=1e-5)
    times = [(actor.step(TICK), clock(actor, "stand"))[1] for _ in range(15)]
    assert 0.7 * TICK < np.diff(times).min() <= np.diff(times).max() < 1.001 * TICK


@pytest.mark.parametrize("fields", [{"duration": 0}, {"mode": "inertialize"}])
def test_marker_sync_holds_with_no_cross_fade(fields):
    markers = {"lie": [("left", 0), ("right", 1)], "stand": [("right", 0.1), ("left", 0.6)]}
    nodes = {name: clip(name, markers=[{"name": n, "time": t} for n, t in pairs]) for name, pairs in markers.items()}
    actor = actor_of(edge("lie", "stand", "a", sync="markers", **fields), nodes=nodes)
    actor.step(1.2)
    actor.set("a", True)
    actor.step(0.3)
    assert clock(actor, "stand") == approx(0.1 + 0.2 * 0.5 + 0.3, abs=1e-4)


def test_a_transition_clip_plays_on_the_way():
    actor = actor_of(edge("lie", "stand", "a", clip=wire("jump"), duration=0.1), states=("lie", "stand"))
    actor.set("a", True)
    heaviest = [(actor.step(0.125), max(actor.weights, key=actor.weights.get))[1] for _ in range(5)]
    assert heaviest == ["jump", "jump", "jump", "stand", "stand"]


def test_a_transition_that_is_not_interruptible_finishes_first():
    actor = actor_of(edge("lie", "crouch", "a", duration=0.5, interruptible=False), edge("crouch", "stand", "a"))
    actor.set("a", True)
    assert [event.time for event in actor.step(1) if event.kind == "entered"] == approx([0, 0.5])


@pytest.mark.parametrize("mode", ["crossfade", "inertialize"])
def test_endless_interruptions_never_pop_and_never_play_more_than_two_states(mode):
    names = ["lie", "crouch", "stand", "jump"]
    actor = actor_of(*(edge("*", name, f"x == {n}", duration=0.3, mode=mode) for n, name in enumerate(names)))
    rng, angles = np.random.default_rng(0), []
    for _ in range(4000):
        if rng.random() < 0.2:
            actor.set("x", rng.integers(4))
        actor.step(TICK)
        angles.append(arm_angle(actor))
        assert len(actor.weights) <= 2
    # An undisturbed smoothstep of 120 degrees in 18 ticks peaks at 6 * 120 / 18 ** 2.
    assert np.abs(np.diff(angles, 2)).max() < 2 * 2.22


def test_entering_and_leaving_give_orders_to_variables():
    actor = actor_of(
        edge("lie", "stand", "go"),
        edge("stand", "jump", "x >= 2"),
        lie={"on_enter": [{"var": "x", "set": 1}], "on_leave": [{"var": "b", "set": True}]},
        stand={"on_enter": [{"var": "x", "go_to": {"expr": "x * 2"}, "rate": 4}]},
    )
    assert (actor.get("x"), actor.get("b")) == (1, False)
    actor.set("go", True)
    assert said(actor.step(1))[2:] == [("left", "stand"), ("entered", "jump"), ("arrived", "x")]
    assert (actor.get("x"), actor.get("b")) == (2, True)


LADDER = [edge("lie", "crouch", False), edge("crouch", "lie"), edge("crouch", "stand"), edge("stand", "jump")]


def test_play_takes_the_fewest_transitions_whatever_their_conditions():
    actor = actor_of(*LADDER, edge("stand", "crouch", "not a"))
    actor.play("jump")
    entered = [(event.name, round(event.time, 6)) for event in run(actor, 1) if event.kind == "entered"]
    assert entered == [("crouch", 0), ("stand", 0.2), ("jump", 0.4)]
    actor.play("jump")
    assert actor.step(1) == []


def test_ties_between_routes_go_by_list_order():
    routes = [edge("lie", "stand"), edge("lie", "crouch"), edge("crouch", "jump"), edge("stand", "jump")]
    for transitions, through in [(routes, "stand"), (routes[::-1], "crouch")]:
        actor = actor_of(*transitions)
        actor.play("jump")
        assert said(actor.step(1), "entered") == [through, "jump"]


def test_no_route_and_no_such_state_are_errors_that_change_nothing():
    crowd = kt.Crowd(graph_of(*LADDER), 2)
    crowd.play(["jump", "crouch"])
    crowd.step(1)
    with pytest.raises(kt.KinetreeError, match='no transitions lead from "jump" to "lie"'):
        crowd.play("lie")
    with pytest.raises(kt.KinetreeError, match='no state "stnad"; did you mean "stand"'):
        crowd.play("stnad")
    assert crowd.step(1) == []
    assert crowd.state().name.tolist() == ["jump", "crouch"]


def test_play_reaches_into_a_nested_machine_which_restarts_on_entry():
    nodes = {"up": machine(edge("stand", "jump"), states=("stand", "jump"))}
    actor = actor_of(edge("lie", "up"), edge("up", "lie"), nodes=nodes, states=("lie", "up"))
    for goal, weights in [
        ("jump", {"jump": 1}),
        ("lie", {"lie": 1}),
        ("body/up", {"stand": 1}),
        ("up/jump", {"jump": 1}),
    ]:
        actor.play(goal)
        actor.step(1)
        assert actor.weights == weights
    assert (actor.state().name, actor.state("up").name) == ("up", "jump")


def test_a_name_in_two_machines_is_ambiguous():
    actor = actor_of(nodes={"up": machine(states=("stand", "lie"))}, states=("lie", "up"))
    with pytest.raises(kt.KinetreeError, match='ambiguous: it could be "body/lie", "up/lie"'):
        actor.play("lie")


def test_states_that_share_a_tree_do_not_restart_it():
    actor = actor_of(edge("lie", "stand", "a", duration=0), stand={"pose": wire("lie")})
    actor.step(0.5)
    actor.set("a", True)
    actor.step(0.5)
    assert clock(actor, "lie") == approx(1, abs=1e-5)


def test_an_expression_reads_the_state_its_progress_and_its_time_left():
    actor = actor_of(
        edge("lie", "stand", "body.progress > 0.499"),
        edge("*", "jump", 'body.state == "stand" and body.time_left < 0.301'),
    )
    assert [event.time for event in actor.step(2) if event.kind == "entered"] == approx([1, 1.7])


@pytest.mark.parametrize(
    ("transition", "message"),
    [
        (edge("lie", "stnad"), 'transitions[0].to: no state "stnad"; did you mean "stand"?'),
        (edge("lay", "stand"), 'transitions[0].from: no state "lay"'),
        (edge("lie", "stand", 'body.state == "fly"'), 'transitions[0].when: column 12: no state "fly"'),
    ],
)
def test_an_unknown_state_is_named(transition, message):
    assert message in causes(graph_of(transition))


def test_renaming_a_state_follows_every_use_and_removing_one_takes_its_transitions():
    graph = graph_of(*LADDER, edge("*", "lie", 'body.state == "crouch" and a'))
    graph.rename_state("body", "crouch", "kneel")
    assert not graph.problems
    assert graph.to_dict()["nodes"]["body"]["transitions"][-1]["when"] == {"expr": 'body.state == "kneel" and a'}
    graph.remove_state("body", "lie")
    assert [(t["from"], t["to"]) for t in graph.to_dict()["nodes"]["body"]["transitions"]] == [
        ("kneel", "stand"),
        ("stand", "jump"),
    ]


def test_an_edit_in_mid_route_keeps_the_state_the_fade_and_the_goal():
    graph = graph_of(*LADDER)
    actor = kt.Character(graph)
    actor.play("jump")
    actor.step(0.3)
    before = actor.weights
    for field in ("states", "transitions"):
        graph.set_field("body", field, graph.to_dict()["nodes"]["body"][field][::-1])
    actor.use(graph)
    assert actor.weights == approx(before)
    assert said(actor.step(1), "entered") == ["jump"]


def test_two_any_state_transitions_that_both_hold_settle_on_the_first():
    actor = actor_of(edge("*", "stand", "a"), edge("*", "jump", "b"))
    actor.set("a", True)
    actor.set("b", True)
    assert said(actor.step(1), "entered") == ["stand"]
    actor.set("a", False)
    assert said(actor.step(1), "entered") == ["jump"]


def test_an_event_at_a_states_start_is_timed_from_the_moment_of_entry():
    nodes = {"stand": clip("stand", events=[{"name": "up", "time": 0}])}
    actor = actor_of(edge("lie", "stand", True, exit_time=0.2345), nodes=nodes)
    assert [event.time for event in actor.step(1)] == approx([0.469] * 3)


def test_machines_nested_past_the_limit_are_refused():
    nodes = {f"m{n}": machine(states=(f"m{n - 1}" if n else "lie",)) for n in range(102)}
    assert 'node "m0": it lies inside more than 100 machines' in causes(build(CLIPS, nodes))
