import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.api.preview import Preview
from graph_core.document.fields import Kind, Signal, fields_of
from graph_core.document.library import node_types
from tests.rigs import TICK, arm_angle, build, causes, clip, motion, said, var, wire

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "tremble"

pytestmark = pytest.mark.usefixtures("own_nodes")


class Wind:
    """Wind the arm up."""

    rate: float = kt.field(90, unit="°/s", low=-100, high=100)
    joint: kt.Joint = "arm"
    angle = kt.state(0)

    def run(self, pose, dt):
        self.angle += self.rate * dt
        pose.turn(self.joint, (0, 0, 1), self.angle)


def graph_of(cls, **fields):
    kt.node("test.own")(cls)
    node = {"type": "test.own", "pose": wire("go"), **fields}
    steps = clip("go", events=[{"name": "step", "time": 0.5}])
    return build([motion("go", speed=2)], {"go": steps, "own": node}, {"x": "float", "on": "trigger"})


def test_it_changes_the_pose_keeps_state_and_passes_on_events_and_root_motion():
    actor = kt.Character(graph_of(Wind, rate=40))
    assert said(actor.step(1.75), "clip") == ["step", "step"]
    assert arm_angle(actor) == pytest.approx(70, abs=1e-3)
    assert actor.position[2] == pytest.approx(3.5)


def test_its_declaration_gives_what_the_editor_needs():
    kt.node("test.wind_up")(Wind)
    declared = node_types()["test.wind_up"]
    assert (declared.title(), declared.help()) == ("Wind up", "Wind the arm up.")
    assert [(each.name, each.kind, each.signal, each.default, each.high) for each in fields_of(declared)] == [
        ("pose", Kind.POSE, Signal.POSE, None, None),
        ("rate", Kind.VALUE, Signal.FLOAT, 90, 100),
        ("joint", Kind.JOINT, None, "arm", None),
        ("weight", Kind.VALUE, Signal.FLOAT, 1, 1),
        ("mask", Kind.MASK, None, None, None),
    ]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_crowd_is_run_in_batches_of_those_for_whom_it_plays(threads):
    sizes = []

    class Counted(Wind):
        def run(self, pose, dt):
            sizes.append(len(pose))
            assert (pose.rows % 3 > 0).all()
            super().run(pose, dt)

    crowd, rates = (
        kt.Crowd(graph_of(Counted, rate=var("x"), weight={"expr": "x != 0"}), 3000, threads=threads),
        np.arange(3000),
    )
    crowd.set("x", rates % 3 * 60)
    events = crowd.step(0.5)
    assert sum(sizes) == 30 * 2000 and len(sizes) <= 30 * 4
    assert [event.character for event in events] == list(range(3000))
    angles = Rotation.from_quat(crowd.local_rotations[:, 2].copy()).as_rotvec(degrees=True)[:, 2]
    assert angles == pytest.approx(np.array([0, 30, 50])[rates % 3], abs=1e-3)


def test_its_state_is_in_snapshots_survives_edits_and_is_reset():
    graph = graph_of(Wind)
    actor = kt.Character(graph)
    actor.step(0.5)
    saved = actor.snapshot()
    actor.step(0.5)
    actor.restore(saved)
    graph.set_field("own", "rate", 10)
    actor.use(graph)
    actor.step(1)
    assert arm_angle(actor) == pytest.approx(55, abs=1e-3)
    actor.reset()
    assert arm_angle(actor) == pytest.approx(0)


def test_weight_mask_and_time_scale_apply_to_it():
    graph = graph_of(Wind, weight=0.5)
    graph.connect(graph.add_node("time_scale", pose=wire("own"), scale=0.5))
    for mask, expected in ((None, 22.5), ({"leg": 1}, 0)):
        graph.set_field("own", "mask", mask)
        actor = kt.Character(graph)
        actor.step(1)
        assert arm_angle(actor) == pytest.approx(expected, abs=1e-3)


def test_a_leaf_gives_a_pose_a_velocity_and_a_curve_to_a_blend():
    @kt.node("test.glide", leaf=True, curves=["glow"])
    class Glide:
        def move(self, velocity, turn, dt):
            return [0, 0, 4], 0

        def run(self, pose, dt):
            pose.turn("arm", (0, 0, 1), 80)
            pose.curves["glow"] = pose.time

    nodes = {"glide": {"type": "test.glide"}, "mix": {"type": "blend", "a": wire("go"), "b": wire("glide")}}
    actor = kt.Character(build([motion("go", speed=2)], nodes))
    actor.step(2)
    assert (arm_angle(actor), actor.velocity[2], actor.curves["glow"]) == pytest.approx((40, 3, 1), abs=1e-3)


def test_each_kind_of_field_arrives_as_documented_and_the_pose_reads_as_the_character_does():
    seen = {}

    class Nosy:
        flag: bool = False
        point: tuple = (1, 2, 3)
        way: Literal["up", "down"] = "up"
        text: str = "tail"
        trail = kt.state([0, 0, 1], per_joint=True)

        def run(self, pose, dt):
            seen.update(vars(self), hand=pose.position_of("hand"), turned=pose.rotation_of(3), velocity=pose.velocity)

    actor = kt.Character(graph_of(Nosy, flag=var("on"), way="down"))
    actor.place([1, 0, 1], heading=30)
    actor.set("on", True)
    actor.step(TICK)
    assert (seen["flag"].tolist(), seen["point"].tolist(), seen["way"], seen["text"]) == (
        [True],
        [[1, 2, 3]],
        "down",
        "tail",
    )
    assert seen["trail"].tolist() == [[[0, 0, 1]] * 5]
    assert np.hstack([seen["hand"], seen["turned"], seen["velocity"]])[0] == pytest.approx(
        np.hstack([actor.positions[3], actor.rotations[3], actor.velocity]), abs=1e-6
    )


def divide(node, pose):
    return 1 / 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (divide, r"test_own_nodes.py, line \d+: ZeroDivisionError"),
        (lambda node, pose: pose.local_scales.fill(np.nan), "NaN or a huge number in its pose"),
        (lambda node, pose: pose.local_rotations.fill(0), "a rotation of all zeros"),
        (lambda node, pose: setattr(node, "angle", np.zeros((4, 4))), r'"angle" should be numbers of shape \(1,\)'),
        (lambda node, pose: setattr(pose, "rotations", 1), "can't be set"),
        (lambda node, pose: pose.turn("amr", (0, 0, 1), 5), 'no joint "amr"'),
    ],
)
def test_a_node_that_fails_is_named_and_changes_nothing_and_the_editor_plays_on(fault, cause):
    class Faulty(Wind):
        def run(self, pose, dt):
            super().run(pose, dt)
            if 0.5 < pose.time[0] < 0.9:
                fault(self, pose)

    graph = graph_of(Faulty)
    actor, preview = kt.Character(graph), Preview(graph)
    actor.step(0.2)
    with pytest.raises(kt.KinetreeError, match=f'node "own": .*{cause}'):
        actor.step(0.6)
    actor.step(0.1)
    assert (actor.position[2], arm_angle(actor)) == pytest.approx((0.6, 27), abs=1e-3)

    preview.step(0.8)
    assert [problem.node for problem in preview.faults()] == ["own"]
    assert (preview.position[2], arm_angle(preview)) == pytest.approx((1.6, 0))
    preview.step(0.2)
    assert preview.faults() == []


@pytest.mark.parametrize("dt", [0, TICK])
def test_a_fault_is_dropped_when_its_node_stops_running(dt):
    class Broken:
        def run(self, pose, dt):
            raise ValueError("always")

    preview = Preview(graph_of(Broken, weight=var("x")))
    for weight in (1, 0, 1):
        preview.set("x", weight)
        preview.step(dt)
        assert len(preview.faults()) == weight


@pytest.mark.parametrize(
    ("name", "members", "cause"),
    [
        ("wind", {}, "a lower-case name with a prefix"),
        ("a.b", {"__annotations__": {"weight": float}}, "weight: Kinetree has a use for this name"),
        ("a.b", {"__annotations__": {"many": list}}, "many: a field is one of"),
        ("a.b", {"size": kt.field(1)}, "size: a field needs a type"),
        ("a.b", {"__annotations__": {"size": float}, "size": "big"}, "size: its default is wrong"),
        ("a.b", {"__annotations__": {"at": tuple}, "at": 1}, "at: its default is not a vector"),
    ],
)
def test_a_class_that_cannot_be_a_node_is_refused(name, members, cause):
    with pytest.raises(kt.KinetreeError, match=cause):
        kt.node(name)(type("Odd", (), {"run": None, **members}))
    assert name not in node_types()


def test_a_graph_keeps_a_node_whose_plug_in_is_missing_and_plays_once_it_is_there(tmp_path):
    graph = kt.load(EXAMPLE / "shivering.json", strict=False)
    assert 'no node type "example.tremble": the plug-in that gives it is not loaded' in causes(graph)
    graph.save(tmp_path / "copy.json")
    assert (tmp_path / "copy.json").read_bytes() == (EXAMPLE / "shivering.json").read_bytes()
    runpy.run_path(EXAMPLE / "kinetree_tremble.py")
    actor = kt.Character(kt.load(tmp_path / "copy.json"))
    headings = [(actor.step(1 / 24), actor.rotations[actor.joints.index("head")].copy())[1] for _ in range(3)]
    assert np.ptp(Rotation.from_quat(headings).as_euler("YXZ", degrees=True)[:, 0]) == pytest.approx(10, abs=0.5)


def check(*options, **environment):
    command = [sys.executable, "-m", "app", *options, "check", EXAMPLE / "shivering.json"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)


def test_an_entry_point_is_found_beside_a_broken_one(tmp_path):
    entries = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]["kinetree.nodes"]
    lines = [f"{name} = {module}" for name, module in (entries | {"broken": "not_there"}).items()]
    (installed := tmp_path / "some-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: some\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("\n".join(["[kinetree.nodes]", *lines]))
    done = check(PYTHONPATH=os.pathsep.join([str(tmp_path), str(EXAMPLE)]))
    assert done.returncode == 0
    assert 'the plug-in "broken" failed to load: ModuleNotFoundError' in done.stderr


def test_the_command_line_takes_a_file_of_nodes_and_names_the_line_of_a_fault(tmp_path):
    assert check("--nodes", EXAMPLE / "kinetree_tremble.py").returncode == 0
    (tmp_path / "mine.py").write_text("\nundefined\n")
    failed = check("--nodes", tmp_path / "mine.py")
    assert failed.returncode == 1 and "mine.py, line 2: NameError" in failed.stderr and "Traceback" not in failed.stderr
