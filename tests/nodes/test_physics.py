"""The physics node, with an engine small enough to work out by hand."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

import graph_core as kt
from graph_core.api.preview import Preview
from tests.rigs import TICK, arm_angle, build, causes, clip, motion, run, turn, var, wire


@kt.physics_engine("puck")
class Puck:
    """The pose slides on as one piece, at the speed that it had and any that forces add. Its arm points up."""

    state_size = 6
    steps = 0

    def __init__(self, parts):
        self.mass, self.arm = sum(part.mass for part in parts), [part.joint for part in parts].index("arm")

    def start(self, state, tick):
        state[:] = *tick.positions[0], *(tick.positions[0] - tick.last_positions[0]) / tick.dt

    def step(self, state, tick):
        Puck.steps += 1
        state[3:] += tick.forces.sum(axis=0) / self.mass * tick.dt
        state[:3] += state[3:] * tick.dt
        tick.rotations[self.arm] = turn("z", 90)
        return tick.positions - tick.positions[0] + state[:3], tick.rotations


@kt.physics_engine("broken")
class Broken(Puck):
    def step(self, state, tick):
        return tick.positions * np.nan, tick.rotations


def graph(speed=0.0, **fields):
    node = {"type": "physics", "pose": wire("a"), "engine": "puck"} | fields
    nodes = {"a": clip("a", velocity=[0, 0, speed]), "body": node}
    return build([motion("a")], nodes, {"on": "bool", "hit": "trigger"})


@pytest.mark.parametrize(
    ("fields", "angle"), [({}, 90), ({"weight": 0.5}, 45), ({"mask": {"arm": 0.2}}, 18), ({"mask": {"leg": 1}}, 0)]
)
def test_the_engines_joints_are_blended_by_weight_and_mask(fields, angle):
    actor = kt.Character(graph(**fields))
    run(actor, 0.1)
    assert arm_angle(actor) == pytest.approx(angle, abs=1e-3)


@pytest.mark.parametrize(("space", "velocity"), [("world", [0, 0, 2]), ("character", [2, 0, 0])])
def test_a_hit_gives_its_impulse_once_and_the_character_follows_the_body(space, velocity):
    actor = kt.Character(graph(hit=var("hit"), impulse=[0, 0, 100], mass=50, space=space, hit_time=2))
    actor.place(heading=90)
    actor.set("hit", True)
    run(actor, 1)
    assert actor.velocity == pytest.approx(velocity, abs=1e-3)
    assert actor.position[::2] == pytest.approx(actor.positions[0, ::2], abs=1e-3)


def test_it_starts_at_the_poses_speed_fades_out_and_then_costs_nothing():
    actor = kt.Character(graph(2, active=var("on"), fade=0.5))
    run(actor, 0.5)
    actor.set("on", True)
    places = [(actor.step(TICK), actor.positions[0, 2])[1] for _ in range(30)]
    assert np.diff(places) == pytest.approx(2 * TICK, abs=1e-5)
    actor.set("on", False)
    run(actor, 0.25)
    assert arm_angle(actor) == pytest.approx(45, abs=0.01)
    run(actor, 0.3)
    steps = Puck.steps
    run(actor, 0.5)
    assert (arm_angle(actor), Puck.steps) == (0, steps)
    assert actor.position[2] == pytest.approx(2 * 2.05, abs=1e-3)


def test_a_part_that_the_skeleton_stretches_or_mirrors_still_goes_where_the_engine_says():
    take = motion("a", scales=np.tile([[-2, -2, -2], *[[1, 1, 1]] * 4], (61, 1, 1)))
    actor = kt.Character(build([take], {"body": {"type": "physics", "pose": wire("a"), "engine": "puck"}}))
    rest = actor.positions
    run(actor, 0.1)
    assert actor.positions[:3] == pytest.approx(rest[:3], abs=1e-5)
    assert actor.positions[3] - actor.positions[2] == pytest.approx([0, -0.5, 0], abs=1e-5)


def test_an_engine_that_fails_is_named_and_changes_nothing():
    actor, preview = kt.Character(graph(1, engine="broken")), Preview(graph(1, engine="broken"))
    with pytest.raises(kt.KinetreeError, match=r'node "body".*NaN'):
        actor.step(0.1)
    assert actor.position[2] == 0
    preview.step(0.1)
    assert [fault.name for fault in preview.faults()] == ["body"] and np.isfinite(preview.positions).all()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"engine": "pcuk"}, 'did you mean "puck"'),
        ({"engine": "tests.nodes.test_physics:Puck"}, "no physics engine"),
        ({"mask": {"root": 0}}, "leaves out every part"),
        ({"mask": {"arm": 1}, "hit_joint": "leg"}, "outside the mask"),
    ],
)
def test_what_cannot_work_is_named(fields, cause):
    assert cause in causes(graph(**fields))


def test_a_package_declares_an_engine_by_an_entry_point(monkeypatch):
    point = metadata.EntryPoint("declared", f"{__name__}:Puck", "kinetree.engines")
    monkeypatch.setattr(metadata, "entry_points", metadata.EntryPoints([point]).select)
    actor = kt.Character(graph(engine="declared"))
    run(actor, 0.1)
    assert arm_angle(actor) == pytest.approx(90, abs=1e-3)


def test_without_mujoco_the_node_says_so_and_passes_its_pose_on(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    monkeypatch.delitem(sys.modules, "graph_core.physics.mujoco_engine", raising=False)
    lacking = graph(1, engine="mujoco")
    assert "pip install mujoco" in causes(lacking, "warning")
    actor = kt.Character(lacking)
    actor.step(1)
    assert actor.positions[0] == pytest.approx([0, 1, 1], abs=1e-5)


def test_a_graph_that_has_no_physics_does_not_import_mujoco():
    script = "import sys, graph_core as kt; kt.load('builtin:mannequin'); sys.exit('mujoco' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_engine_in_the_manual_drops_the_body():
    page = (Path(__file__).parents[2] / "docs/physics.md").read_text(encoding="utf-8")
    exec(page.split("```python")[-1].split("```")[0], {})
    actor = kt.Character(graph(engine="plummet"))
    run(actor, 1)
    assert actor.positions[:2, 1] == pytest.approx([0, 0.5], abs=1e-5)


def test_in_very_slow_motion_it_still_fades_out_and_is_not_cut_off():
    slow = graph(hit=var("hit"), impulse=[0, 0, 0], hit_time=0.1, fade=0.2)
    slow.connect(slow.add_node("time_scale", "slow", pose=wire("body"), scale=0.02))
    actor = kt.Character(slow)
    actor.set("hit", True)
    run(actor, 0.1)
    angles = [(actor.step(TICK), arm_angle(actor))[1] for _ in range(130)]
    assert (angles[0], angles[-1]) == pytest.approx((90, 0), abs=1e-3) and np.diff(angles).min() > -10
