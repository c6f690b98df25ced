import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import graph_core as kt
from tests.app.cli.commands import SLIDE, kinetree, slide_graph


def test_another_process_bakes_a_replay_bit_for_bit(tmp_path):
    ninja = kt.Character(kt.load("builtin:ninja"), seed=5)
    ninja.go_to("speed", 3)
    ninja.step(0.7)
    recorder, positions = kt.Recorder(ninja), [ninja.positions]
    for frame in range(90):
        ninja.set("attack", frame == 20)
        ninja.step(1 / 30)
        positions.append(ninja.positions)
    recorder.save(tmp_path / "fight.json")
    command = [sys.executable, "-m", "app", "bake", tmp_path / "fight.json", "-o", tmp_path / "fight.npz"]
    assert subprocess.run(command, check=True, capture_output=True).stderr == b""
    assert np.load(tmp_path / "fight.npz")["positions"].tobytes() == np.array(positions).tobytes()


@pytest.fixture
def replay(tmp_path):
    actor = kt.Character(kt.load(slide_graph(tmp_path)))
    recorder = kt.Recorder(actor)
    actor.set("pace", 0.5)
    for _ in range(10):
        actor.step(0.1)
    recorder.save(tmp_path / "replay.json")
    return tmp_path / "replay.json"


def travelled(file):
    positions = np.load(file)["positions"]
    return positions[-1, 0, 2] - positions[0, 0, 2]


def test_bake_says_that_the_graph_has_changed_and_plays_either(replay, capsys):
    graph, out = replay.with_name("graph.json"), replay.with_name("out.npz")
    assert kinetree(capsys, "check", replay) == (0, f"{replay}: ok\n", "")
    data = json.loads(graph.read_text())
    data["nodes"]["slide"]["speed"] = {"expr": "3 * pace"}
    graph.write_text(json.dumps(data))
    status, _, errors = kinetree(capsys, "bake", replay, "-o", out)
    assert status == 0
    assert 'graph.json has changed since it was recorded, in "slide"' in errors
    assert "--graph" in errors
    assert travelled(out) == pytest.approx(0.5)
    assert kinetree(capsys, "bake", replay, "-o", out, "--graph", graph, "--fps", 24)[::2] == (0, "")
    assert travelled(out) == pytest.approx(1.5)


def test_a_changed_asset_is_told_and_a_lost_one_refused(replay, capsys):
    replay.with_name("slide.bvh").write_text(SLIDE.replace("0 1 1", "0 1 1.5"))
    errors = kinetree(capsys, "check", replay)[2]
    assert "slide.bvh, which its graph uses, has changed" in errors
    assert "not bit for bit" in errors
    replay.with_name("slide.bvh").unlink()
    status, _, errors = kinetree(capsys, "bake", replay, "-o", replay.with_name("out.bvh"))
    assert (status, "slide.bvh: no such file" in errors) == (1, True)


@pytest.mark.parametrize("options", [("--set", "pace=1"), ("--ground", "hills"), ("--seconds", 2)])
def test_options_that_would_not_replay_it_are_wrong_usage(replay, capsys, options):
    assert kinetree(capsys, "bake", replay, "-o", replay.with_name("out.npz"), *options)[0] == 2


def test_render_shows_a_replay_as_it_shows_the_same_inputs(replay, capsys):
    ours, theirs = replay.with_name("replay.png"), replay.with_name("graph.png")
    assert kinetree(capsys, "render", replay, "-o", ours, "--size", "160x120")[::2] == (0, "")
    graph = replay.with_name("graph.json")
    kinetree(capsys, "render", graph, "-o", theirs, "--size", "160x120", "--set", "pace=0.5", "--seconds", 1)
    assert np.abs(np.asarray(Image.open(ours), int) - np.asarray(Image.open(theirs))).mean() < 0.01
