import hashlib
import json
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest

import graph_core as kt
from graph_core.datasets import shards
from tests.app.cli.commands import kinetree, slide_graph
from tests.graph_core.audit.faults import gaits, machine

SHORT = ("--seconds", 0.2, "--fps", 10)


def contents(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}


@pytest.fixture
def graph(tmp_path):
    gaits().save(tmp_path / "gaits.json")
    return tmp_path / "gaits.json"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "_MOST_SAMPLES", 4)


def test_a_sample_is_the_motion_of_a_character_given_the_same_orders_with_its_labels(capsys, tmp_path):
    graph = machine(["idle", "walk"], [{"from": "idle", "to": "walk"}])
    graph.add_variable("mood", rate=0.5)
    graph.add_variable("wave", "trigger")
    graph.save(tmp_path / "graph.json")
    orders = [{"at": 1, "play": "walk", "go_to": {"mood": 1}, "set": {"wave": True}}, {"at": 2, "play": "idle"}]
    recipe = {"format": "kinetree.recipe", "seconds": 5, "fps": 20, "heading": 90, "orders": orders}
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    arguments = "--count", 2, "--recipe", tmp_path / "recipe.json"
    assert kinetree(capsys, "bake", tmp_path / "graph.json", "-o", tmp_path / "out", *arguments)[0] == 0
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    shard = dict(np.load(tmp_path / "out" / manifest["shards"][0]["file"]))

    hero = kt.Character(graph)
    hero.place([0, 0, 0], heading=90)
    hero.step(1)
    hero.play("walk")
    hero.step(4)
    assert shard["positions"][1, 100] == pytest.approx(hero.positions, abs=1e-4)
    assert shard["rotations"][1, 100] == pytest.approx(hero.rotations, abs=1e-4)
    assert shard["root_velocities"][1, 100] == pytest.approx([1.3, 0, 0], abs=0.02)
    assert manifest["machines"] == [{"node": "states", "states": ["idle", "walk"]}]
    assert shard["states"][1, :, 0].tolist() == [0] * 21 + [1] * 80
    mood = shard["variables"][1, :, manifest["variables"].index("mood")]
    assert mood == pytest.approx(np.clip((shard["times"] - 1) / 2, 0, 1), abs=1e-6)
    events = zip(
        shard["event_samples"], shard["event_kinds"], shard["event_names"], shard["event_times"].round(2), strict=True
    )
    assert {(1, "entered", "walk", 1), (1, "trigger", "wave", 1), (1, "warning", "no_route", 2)} <= set(events)

    down = shard["contacts"][1]
    assert down[:20].all()
    assert down[30:].any(axis=1).all()
    assert 0.5 < down[30:].mean() < 0.75  # a walking foot is down for some 60% of a stride
    for foot, name in enumerate(manifest["feet"]):
        ankle = shard["positions"][1, :, manifest["joints"].index(name)]
        speeds = np.linalg.norm(np.diff(ankle, axis=0), axis=1)[30:] * 20
        assert np.median(speeds[down[30:-1, foot]]) < 0.3 < 2 < np.median(speeds[~down[30:-1, foot]])


def test_the_same_seed_gives_the_same_bytes_in_one_run_or_two(capsys, tmp_path, graph, small_shards):
    for folder, count, seed in [("a", 10, 5), ("b", 6, 5), ("c", 10, 6), ("b", 10, 5)]:
        _, output, _ = kinetree(
            capsys, "bake", graph, "-o", tmp_path / folder, "--count", count, "--seed", seed, *SHORT
        )
    assert "3 shards, 1 kept" in output
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert not set(contents(tmp_path / "a").values()) & set(contents(tmp_path / "c").values())


def test_a_damaged_or_missing_shard_is_made_again(capsys, tmp_path, graph, small_shards):
    command = "bake", graph, "-o", tmp_path / "out", "--count", 12, *SHORT
    kinetree(capsys, *command)
    whole = contents(tmp_path / "out")
    (tmp_path / "out/shard-000000.npz").write_bytes(b"half")
    (tmp_path / "out/shard-000002.npz").unlink()
    assert "1 kept" in kinetree(capsys, *command)[1]
    assert contents(tmp_path / "out") == whole


def test_a_killed_run_goes_on_to_the_same_bytes(capsys, tmp_path):
    graph, arguments = slide_graph(tmp_path), ("--count", 12 * 256, "--seconds", 3, "--fps", 1)
    command = [sys.executable, "-m", "app", "bake", graph, "-o", tmp_path / "killed", *arguments]
    manifest = tmp_path / "killed/manifest.json"
    with subprocess.Popen(list(map(str, command))) as process:
        while process.poll() is None and not (manifest.exists() and json.loads(manifest.read_text())["shards"]):
            time.sleep(0.01)
        process.kill()
    assert json.loads(manifest.read_text())["complete"] is False
    assert "kept from before" in kinetree(capsys, "bake", graph, "-o", tmp_path / "killed", *arguments)[1]
    kinetree(capsys, "bake", graph, "-o", tmp_path / "whole", *arguments)
    assert contents(tmp_path / "killed") == contents(tmp_path / "whole")


def test_another_dataset_is_replaced_only_by_force(capsys, tmp_path, graph, small_shards):
    def bake(*arguments):
        return kinetree(capsys, "bake", graph, "-o", tmp_path / "out", *SHORT, *arguments)

    bake("--count", 8)
    (tmp_path / "out/notes.txt").write_text("mine")
    before = contents(tmp_path / "out")
    assert "another seed" in bake("--count", 8, "--seed", 1)[2]
    assert "another recipe" in bake("--count", 8, "--set", "speed=2")[2]
    assert "8 samples" in bake("--count", 2)[2]
    gaits(sync="none").save(graph)
    assert "another graph" in bake("--count", 8)[2]
    assert contents(tmp_path / "out") == before
    assert bake("--count", 2, "--force")[0] == 0
    assert set(contents(tmp_path / "out")) == {"manifest.json", "shard-000000.npz", "notes.txt"}


def test_memory_holds_a_few_shards_however_many_there_are(capsys, tmp_path, graph, monkeypatch):
    monkeypatch.setattr(shards, "_MOST_SAMPLES", 2)
    monkeypatch.setattr("graph_core.jobs.crews._MOST_THREADS", 1)
    # Shards of a megabyte at no cost, as tracing makes real ones slow.
    monkeypatch.setattr("graph_core.datasets.baking.bake_shard", lambda graph, shard: bytes(1 << 20))
    kt.Character(kt.load(graph))
    tracemalloc.start()
    status = kinetree(capsys, "bake", graph, "-o", tmp_path / "out", "--count", 60)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (status, len(list((tmp_path / "out").iterdir()))) == (0, 31)
    assert peak < 10 << 20


@pytest.mark.parametrize(
    ("arguments", "expected", "words"),
    [
        (["-o", "out", "--count", 0], 2, "--count"),
        (["-o", "out.npz", "--count", 1], 2, "should be a folder"),
        (["-o", "out.npz", "--seed", 1, *SHORT], 2, "give --count too"),
        (["-o", "out.npz", "--fps", 30], 2, "--seconds"),
        (["-o", "gaits.json", "--count", 1], 1, "this is a file"),
        (["-o", "out", "--count", 1, "--recipe", "gaits.json"], 1, "not a Kinetree recipe"),
        (["-o", "out", "--count", 1, "--seconds", 600, "--fps", 1000], 1, "lower seconds or fps"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(capsys, monkeypatch, graph, arguments, expected, words):
    monkeypatch.chdir(graph.parent)
    status, _, errors = kinetree(capsys, "bake", graph, *arguments)
    assert (status, list(graph.parent.iterdir())) == (expected, [graph])
    assert words in errors
