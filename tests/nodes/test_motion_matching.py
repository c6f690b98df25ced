import numpy as np
import pytest

import graph_core as kt
from tests.nodes.matching_trials import hold, matcher
from tests.rigs import TICK, build, causes, motion, var

PACES = {"still": 0, "slow": 1, "fast": 3}


def toy(takes=None, **fields):
    takes = [{"asset": name} for name in PACES] if takes is None else takes
    node = {"type": "motion_matching", "takes": takes, "speed": var("speed"), "turn": var("turn"), **fields}
    clips = [motion(name, 2, speed) for name, speed in PACES.items()]
    return build(clips, {"match": node}, {"speed": "float", "turn": "float"})


@pytest.mark.parametrize(("speed", "take"), [(0, "still"), (1.2, "slow"), (2.6, "fast")])
def test_it_plays_the_nearest_take_past_its_end_and_makes_up_the_difference(speed, take):
    actor = kt.Character(toy())
    actor.set("speed", speed)
    actor.set("turn", 20)
    assert actor.step(9) == []
    assert actor.curves[take] == pytest.approx(1)
    assert actor.velocity @ actor.velocity == pytest.approx(speed**2, rel=0.01)
    actor.step(1)
    assert actor.root_delta.turn == pytest.approx(20 * (speed > 0), abs=0.2)


def test_with_no_stretch_or_steering_it_goes_as_the_take_does():
    actor = kt.Character(toy(stretch=0, steering=0))
    actor.set("speed", 1.2)
    actor.set("turn", 20)
    actor.step(5)
    assert actor.velocity == pytest.approx([0, 0, 1], abs=1e-3)


def test_a_jump_to_a_faster_take_is_smoothed():
    actor = kt.Character(toy())
    actor.step(0.1)
    actor.set("speed", 3)
    speeds = [(actor.step(TICK), actor.velocity[2])[1] for _ in range(150)]
    assert speeds[-1] == pytest.approx(3, rel=0.05)
    assert np.abs(np.diff(speeds)).max() < 0.35


def test_a_crowd_and_a_restored_snapshot_make_the_same_choices():
    crowd, one = kt.Crowd(toy(), 3), kt.Character(toy())
    crowd.set("speed", [0, 2, 1])
    one.set("speed", 2)
    one.step(1)
    saved = one.snapshot()
    one.step(0.7)
    one.restore(saved)
    one.step(3)
    crowd.step(4)
    assert crowd.positions[1] == pytest.approx(one.positions)


@pytest.mark.parametrize(
    ("takes", "cause"),
    [
        ([], "takes: add a take"),
        ([{"asset": "slow"}, {"asset": "slwo"}], 'takes[1].asset: no asset "slwo"'),
        ([{"asset": "slow", "start": 1.9}], "takes[0]: it lasts 0.10 s"),
        ([{"asset": "slow", "end": 7}], "takes[0]: the cut from 0 to 7 s is not within"),
    ],
)
def test_a_take_that_cannot_be_used_is_named(takes, cause):
    assert f'node "match": {cause}' in causes(toy(takes))


def test_uncut_takes_deliver_what_is_asked_without_a_pop(data):
    settings = np.array([(0, 0, 0), (1.3, 0, 0), (5, 0, 0), (-1, 0, 0), (1.3, 30, 0), (0, 0, 0.5)])
    trial = hold(matcher(data / "bvh" / "accad"), settings, seconds=6)
    assert trial.delivered[:, 0] == pytest.approx(settings[:, 0], rel=0.05, abs=0.05)
    assert trial.delivered[:, 1] == pytest.approx(settings[:, 1], abs=3)
    assert trial.delivered[-1, 2] == pytest.approx(0.5, rel=0.1)
    assert trial.pop.max() < 1.5
    assert trial.skate[1] < 2 * 5.2  # the raw walk's


@pytest.mark.parametrize("take", [-5, 1e9, np.nan])
def test_a_row_that_names_no_take_goes_on_from_the_first(take):
    actor = kt.Character(toy())
    actor.set("speed", 2.6)
    actor.step(3)
    row = actor._simulation.rows[0]
    row[row == 2] = take  # "fast" is the third
    actor.step(3)
    assert actor.curves["fast"] == pytest.approx(1) and np.isfinite(actor.positions).all()
