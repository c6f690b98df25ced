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
    assert list(graph().to_dict()["variables"]) == [
        *["speed", "crouch", "damage", "hit_size", "attack", "grab", "dodge"],
        *["steepness", "direction", "target", "sword_at"],
    ]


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


@pytest.mark.parametrize("state", ["walk", "run", "sneak", "crawl"])
@pytest.mark.parametrize(("steepness", "direction"), [(20, 0), (-20, 60), (10, -170)])
def test_every_gait_follows_steepness_and_direction(state, steepness, direction):
    ninja = ninja_in(state)
    ninja.go_to("steepness", steepness)
    ninja.go_to("direction", direction)
    ninja.step(7)
    x, y, z = ninja.velocity
    assert np.degrees(np.arctan2(x, z)) == pytest.approx(direction, abs=1)
    assert np.degrees(np.arctan(y / z)) == pytest.approx(steepness, abs=0.5)
    assert ninja.heading == pytest.approx(0, abs=1e-6)
    x, y, z = (ninja.positions - ninja.position).T
    assert (y - z * np.tan(np.radians(steepness))).min() > -0.02


@pytest.mark.parametrize(
    ("action", "hand", "target"),
    [
        ("attack", "right_hand", [-0.3, 1.6, 0.45]),
        ("attack", "right_hand", [-0.1, 1.1, 0.4]),
        ("grab", "left_hand", [0.5, 1.2, 0.3]),
    ],
)
def test_an_action_reaches_its_target(action, hand, target):
    def nearest(aimed):
        ninja = kt.Character(graph())
        ninja.set("target", target if aimed else [0, 0, 0])
        ninja.set(action, True)
        recording = Recording(ninja)
        recording.run(1.5)
        return np.linalg.norm(recording.positions[:, ninja.joints.index(hand)] - target, axis=1).min()

    assert nearest(True) < 0.03 < nearest(False)


def test_a_grab_takes_the_sword_only_from_near_it_and_death_drops_it():
    near, far = kt.Character(graph()), ninja_in("walk")
    for ninja in (near, far):
        ninja.set("grab", True)
        ninja.step(2)
    assert near.props["sword"].held
    assert not far.props["sword"].held
    near.play("dead")
    near.step(4)
    assert not near.props["sword"].held
    assert near.props["sword"].position[1] < 0.1


def test_it_runs_and_fights_as_another_humanoid(data):
    other = kt.load("builtin:ninja")
    other.set_character(other.add_asset(data / "gltf" / "Knight.glb"))
    assert not other.problems
    knight = kt.Character(other)
    knight.play("run")
    knight.set("direction", 45)
    knight.step(4)
    knight.set("target", np.add(knight.position, [0, 1, 5]))
    knight.set("attack", True)
    knight.step(0.6)
    assert knight.velocity[0] == pytest.approx(knight.velocity[2], rel=0.02)
    assert np.isfinite(knight.positions).all()


@pytest.mark.parametrize("state", ["stand", "run", "sneak"])
def test_it_falls_cleanly_when_it_dies_going_sideways(state):
    ninja = ninja_in(state)
    ninja.set("direction", 101)
    ninja.step(4)
    recording = Recording(ninja)
    ninja.play("dead")
    recording.run(4)
    assert recording.pops().max() <= 1.5
    assert recording.penetration() < 0.05
