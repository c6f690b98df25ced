import numpy as np
import pytest

import graph_core as kt
from tests.rigs import TICK, build, causes, clip, turn, var, wire


def tailed(links=1, bone=(0, 0, -0.5), height=2.0, wag=None, forked=False, **fields):
    """A body with a tail of `links` bones, and a joint that marks its end. That last joint has a bone too."""
    names = ["body", *(f"tail{n}" for n in range(links + 1))]
    parents, offsets = dict(zip(names, [None, *names], strict=False)), [[0, height, 0], [0, 0, 0], *[bone] * links]
    if forked:
        parents, offsets = parents | {"fork": "tail1", "prong": "fork"}, [*offsets, [0.1, 0, -0.1], [0.2, 0, 0]]
    times = np.linspace(0, 1, 241)
    rotations = {"body": turn("y", wag * np.sin(2 * np.pi * times))} if wag else {}
    take = kt.make_clip(parents, rotations, np.tile(offsets, (len(times), 1, 1)), fps=240, name="a")
    chain = {"type": "spring_chain", "pose": wire("a"), "roots": ["tail0"]} | fields
    return build([take], {"a": clip("a", root_motion=[], velocity=[0, 0, 0]), "chain": chain}, {"w": "float"})


def trace(actor, seconds, rate=60):
    return np.array([(actor.step(1 / rate), actor.positions)[1] for _ in range(round(seconds * rate))])


def test_a_lone_bone_sags_by_gravity_over_the_square_of_its_frequency():
    actor = kt.Character(tailed(roots=["tail1"], stiffness=3, gravity=9.81, damping=1))
    actor.step(3)
    x, _, _, w = actor.local_rotations[2]
    assert np.tan(2 * np.arctan2(-x, w)) * 0.5 == pytest.approx(9.81 / (6 * np.pi) ** 2, rel=0.02)


def test_with_no_stiffness_it_swings_with_a_pendulums_period():
    actor = kt.Character(tailed(bone=(0, -0.5, -0.05), roots=["tail1"], stiffness=0, damping=0, gravity=9.81))
    angles = np.array([(actor.step(TICK), actor.local_rotations[2, 0])[1] for _ in range(400)])
    crossings = np.flatnonzero(np.diff(angles > (angles.max() + angles.min()) / 2))
    assert 2 * np.diff(crossings).mean() * TICK == pytest.approx(2 * np.pi * np.sqrt(0.5025 / 9.81), rel=0.02)


def test_with_no_gravity_it_comes_back_to_the_pose_branches_and_all():
    actor = kt.Character(tailed(3, forked=True))
    rest = actor.positions
    actor.step(0.1)
    assert actor.positions == pytest.approx(rest, abs=1e-6)
    actor.place([0.3, 0, 0])
    swung = trace(actor, 4) - [0.3, 0, 0]
    assert swung[2, [4, 6], 0].max() < rest[6, 0] - 0.05 and swung[2, 4, 0] < -0.1
    assert swung[-1] == pytest.approx(rest, abs=1e-5)
    lengths = np.linalg.norm(swung[:, 1:] - swung[:, actor.parents[1:]], axis=-1)
    assert np.ptp(lengths, axis=0).max() < 1e-5


def test_a_far_placing_does_not_shake_it():
    actor = kt.Character(tailed(3))
    rest = actor.positions
    actor.step(0.1)
    actor.place([50, 0, 0])
    assert trace(actor, 0.2) - [50, 0, 0] - rest == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("stiffness", [0, 2])
def test_it_moves_alike_at_any_rate(stiffness):
    graph = tailed(5, (0, -0.05, -0.15), wag=30, gravity=9.81, stiffness=stiffness)
    slow, usual, fast = (trace(kt.Character(graph), 3, rate)[rate // 30 - 1 :: rate // 30] for rate in (30, 60, 240))
    assert np.ptp(usual[30:, -1, 0]) > 0.1
    assert np.abs(slow - usual).max() < 1e-5 and np.abs(fast - usual)[30:].max() < 0.01


def test_no_joint_bends_past_the_limit():
    actor = kt.Character(tailed(4, wag=90, stiffness=0.5, gravity=30, limit=20))
    bends = [
        (actor.step(TICK), np.degrees(2 * np.arccos(actor.local_rotations[1:, 3].clip(0, 1))))[1] for _ in range(90)
    ]
    assert np.max(bends) == pytest.approx(20, abs=0.01)


@pytest.mark.parametrize("ground", [None, lambda at: -0.3 * at[:, 1]])
def test_a_rope_comes_to_lie_on_the_ground(ground):
    actor = kt.Character(tailed(10, (0, 0, -0.15), height=0.5, stiffness=0, gravity=9.81, radius=0.02, limit=180))
    actor.ground = ground
    places = trace(actor, 4)
    above = places[..., 1] + (0.3 * places[..., 2] if ground else 0)
    assert above.min() > 0.017 and above[-1, -3:] == pytest.approx(0.02, abs=0.002)
    assert np.abs(places[-1] - places[-2]).max() < 1e-3


@pytest.mark.parametrize("stiffness", [0, 1, 30])
def test_a_long_chain_settles_whatever_the_steps(stiffness):
    rng = np.random.default_rng(0)
    actor = kt.Character(tailed(40, (0, -0.02, 0), stiffness=stiffness, gravity=9.81, limit=180))
    rest = actor.positions
    for _ in range(60):
        actor.place(rng.uniform(-0.1, 0.1, 3) * [1, 0, 1])
        actor.step(rng.choice([0, 1e-9, 1e-4, 0.01, 0.5]))
    actor.place([0, 0, 0])
    actor.step(10)
    assert actor.positions == pytest.approx(rest, abs=2e-3)


def test_steps_of_no_time_and_snapshots_change_nothing():
    actor = kt.Character(tailed(3, wag=40, gravity=5))
    actor.step(0.3)
    saved, first = actor.snapshot(), trace(actor, 0.5)
    actor.restore(saved)
    for expected in first:
        actor.step(TICK)
        actor.step(0)
        assert (actor.positions == expected).all()


def test_the_foxs_tail_swings_as_it_runs_and_nothing_else_changes(data):
    graph = kt.Graph()
    graph.add_asset(data / "gltf/Fox.glb", "fox", scale=0.01)
    graph.add_variable("w")
    graph.add_node("clip", "run", asset="fox", clip="Run")
    graph.connect(graph.add_node("spring_chain", "tail", pose=wire("run"), roots=["b_Tail01_012"], weight=var("w")))
    foxes = kt.Crowd(graph, 2)
    foxes.set("w", [0, 1])
    apart = np.linalg.norm(np.diff(trace(foxes, 2), axis=1)[:, 0], axis=-1).max(axis=0)
    assert [foxes.joints[joint] for joint in np.flatnonzero(apart)] == ["b_Tail02_013", "b_Tail03_014"]
    assert 0.03 < apart.max() < 0.3


def test_an_unknown_root_is_named():
    assert 'did you mean "tail0"' in causes(tailed(roots=["tial0"]))
