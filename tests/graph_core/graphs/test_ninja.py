from functools import cache

import numpy as np
import pytest

import graph_core as kt
from tests.graph_core.graphs.random_play import LIVING, play_at_random
from tests.graph_core.graphs.recording import Recording


@cache
def graph():
    return kt.load("builtin:ninja")


def ninja_in(state):
    ninja = kt.Character(graph())
    ninja.play(state)
    ninja.step(7)
    return ninja


def place(ninja, joint):
    return ninja.positions[ninja.joints.index(joint)] - ninja.position


def test_its_variables_are_the_promised_ones():
    assert list(graph().to_dict()["variables"]) == ["speed", "crouch", "damage", "hit_size", "attack", "grab", "dodge"]


@pytest.mark.parametrize(
    ("state", "clip", "speed"),
    [
        ("stand", "upright/stand", 0),
        ("walk", "upright/walk", 1.3),
        ("run", "upright/run", 5),
        ("sneak", "upright/sneak", 0.8),
        ("crouch", "upright/crouch", 0),
        ("lie", "lying/lie", 0),
        ("crawl", "lying/crawl", 0.4),
        ("dead", "death/die", 0),
    ],
)
def test_each_state_settles_on_its_clip_and_speed(state, clip, speed):
    ninja = ninja_in(state)
    assert ninja.state().name == state
    assert ninja.weights == {clip: pytest.approx(1)}
    assert ninja.velocity == pytest.approx([0, 0, speed], abs=0.02)


def test_from_lying_to_running_goes_through_crouch_and_gets_up_by_its_clip():
    recording = Recording(ninja_in("lie"))
    recording.character.play("run")
    entered = [event.name for event in recording.run(7) if event.kind == "entered"]
    assert entered == ["crouch", "stand", "walk", "run"]
    assert recording.leaders()[:3] == ["lying/lie", "lie_to_crouch", "upright/crouch"]
    assert recording.leaders()[-1] == "upright/run"


@pytest.mark.parametrize(("state", "clip"), [("run", "die"), ("sneak", "die_crouched"), ("crawl", "die_lying")])
def test_it_dies_from_the_posture_that_it_is_in_and_stays_down(state, clip):
    ninja = ninja_in(state)
    recording = Recording(ninja)
    ninja.play("dead")
    recording.run(3)
    assert ninja.weights == {f"death/{clip}": pytest.approx(1)}
    pop, where = recording.worst_pop()
    assert pop <= 1.5, where
    corpse = ninja.positions
    assert corpse[:, 1].max() < 0.3
    ninja.set("crouch", 0.7)
    ninja.set("attack", True)
    ninja.step(2)
    assert ninja.positions == pytest.approx(corpse, abs=1e-4)
    with pytest.raises(kt.KinetreeError, match="dead"):
        ninja.play("stand")


def test_an_action_in_its_first_moment_is_the_upright_one():
    ninja = kt.Character(graph())
    ninja.set("attack", True)
    ninja.step(0.4)
    assert ninja.weights == {"action_layers/attack": pytest.approx(1)}


@pytest.mark.parametrize("state", LIVING)
def test_actions_overlap_each_other_and_leave_the_legs_to_the_gait(state):
    def after(*triggers):
        ninja = ninja_in(state)
        for trigger in triggers:
            ninja.set(trigger, True)
        ninja.step(0.5)
        return ninja

    actions = {"attack": "right_hand", "grab": "left_hand", "dodge": "head"}
    together, plain = after(*actions), after()
    for action, joint in actions.items():
        without = after(*(other for other in actions if other != action))
        assert np.linalg.norm(place(together, joint) - place(without, joint)) > 0.05, action
    for foot in ("left_foot", "right_foot"):
        assert place(together, foot) == pytest.approx(place(plain, foot), abs=1e-4)


@pytest.mark.parametrize("state", ["stand", "run", "lie"])
def test_a_hit_grows_with_its_size_and_clears_itself(state):
    def recoil(size):
        ninja, calm = ninja_in(state), ninja_in(state)
        ninja.set("hit_size", size)
        moves = []
        for _ in range(25):
            ninja.step(0.1)
            calm.step(0.1)
            moves.append(np.linalg.norm(place(ninja, "head") - place(calm, "head")))
        assert ninja.get("hit_size") == 0
        assert moves[-1] < 1e-3
        return max(moves)

    assert 0.01 < recoil(0.3) < recoil(1) / 2


@pytest.mark.parametrize(("state", "clip"), [("run", "limp"), ("sneak", "limp_crouched"), ("crawl", "drag")])
def test_damage_slows_a_gait_to_the_lame_one_for_its_posture(state, clip):
    ninja = ninja_in(state)
    speed = ninja.velocity[2]
    ninja.go_to("damage", 1)
    ninja.step(3)
    assert ninja.weights[f"damage_layer/{clip}"] > 0.9
    assert 0.2 < ninja.velocity[2] < speed


def test_damage_does_not_set_it_walking():
    ninja = ninja_in("stand")
    ninja.set("damage", 1)
    ninja.step(3)
    assert np.linalg.norm(ninja.position) < 1e-6


@pytest.mark.parametrize(("seed", "rough"), [(0, False), (1, True)])
def test_ten_minutes_of_random_orders_bring_no_nan_and_no_pop(seed, rough):
    recording = play_at_random(seed, 600, rough)
    assert np.isfinite(recording.positions).all()
    pop, where = recording.worst_pop()
    assert pop <= 1.5, where
    heard = {node.rpartition("/")[2] for node in recording.clips}
    assert heard >= {"run", "sneak", "crawl", "drag", "limp", "lie_to_crouch", "walk_to_stand", "hit_big", "attack"}


def test_the_pop_measure_catches_a_ninja_with_no_fades():
    cut = kt.load("builtin:ninja")
    cut.set_field("action_layers/attack_layer", "fade", 0)
    recording = Recording(kt.Character(cut))
    recording.character.play("sneak")
    recording.run(3)
    recording.character.set("attack", True)
    recording.run(1)
    assert recording.worst_pop()[0] > 3
