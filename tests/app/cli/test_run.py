import csv
import json
import shutil

import numpy as np
import pytest

import graph_core as kt
from tests.app.cli.commands import kinetree

SCENE = {
    "format": "kinetree.scene",
    "version": 1,
    "objects": {"=table, oak": {"position": [1, 0, 2], "tags": ["wood"]}},
    "characters": {"guide": {"goal": [0, 0, 1], "rules": "4: if wood near *me then look_at near wood"}},
}


def test_a_run_is_logged_and_the_same_every_time(capsys, tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(SCENE))
    for folder in ("a", "b/c"):
        status, out, _ = kinetree(capsys, "run", tmp_path / "s.json", "--seconds", 2, "--log", tmp_path / folder)
        assert status == 0 and "arrivals 1" in out
    tables = {file.stem: list(csv.DictReader(file.read_text().splitlines())) for file in (tmp_path / "a").iterdir()}
    assert all(
        (tmp_path / f"a/{name}.csv").read_bytes() == (tmp_path / f"b/c/{name}.csv").read_bytes() for name in tables
    )
    assert len(tables["paths"]) == 21 and float(tables["paths"][-1]["z"]) == pytest.approx(1, abs=0.15)
    assert {row["object"] for row in tables["sightings"]} == {"'=table, oak"}
    assert [(row["event"], row["x"]) for row in tables["memory"]] == [("added", "1.0000")]
    first = tables["rules"][0]
    assert (first["rule"], float(first["strength"])) == ("4", pytest.approx((3 - 5**0.5) / 2, abs=1e-4))
    assert [row["name"] for row in tables["events"] if row["kind"] == "arrived"] == ["walk_to"]


def test_a_faulty_scene_fails_check_and_run_and_writes_no_log(capsys, tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(SCENE | {"objects": {}}))
    status, out, err = kinetree(capsys, "check", tmp_path / "s.json", "builtin:maze")
    assert (status, out) == (1, "builtin:maze: ok\n") and 'character "guide": rules: line 1, column 7' in err
    assert kinetree(capsys, "run", tmp_path / "s.json", "--seconds", 1, "--log", tmp_path / "log") == (1, "", err)
    assert not (tmp_path / "log").exists()


def test_a_log_that_is_a_file_or_a_negative_time_is_refused(capsys, tmp_path):
    (tmp_path / "log").touch()
    status, _, err = kinetree(capsys, "run", "builtin:maze", "--seconds", 1, "--log", tmp_path / "log")
    assert status == 1 and "can't be made a folder" in err
    assert kinetree(capsys, "run", "builtin:maze", "--seconds", -1)[0] == 2


def test_a_character_of_a_scene_is_baked_as_the_world_moves_it(capsys, tmp_path):
    out, timing = tmp_path / "guide.npz", ("--seconds", "5", "--fps", "10")
    assert kinetree(capsys, "bake", "builtin:museum", "-o", out, *timing, "--character", "guide")[0] == 0
    world = kt.load_scene("builtin:museum")
    world.step(5)
    assert np.load(out)["positions"][-1] == pytest.approx(world.characters["guide"].positions, abs=1e-4)
    status, _, told = kinetree(capsys, "bake", "builtin:museum", "-o", out, *timing)
    assert status == 2 and '"guide"' in told and '"visitor"' in told


def test_a_packed_scene_runs_the_same_with_its_sources_gone(capsys, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    assert kinetree(capsys, "export", "builtin:humanoid", "-o", source / "statue.glb", "--clip", "idle")[0] == 0
    kt.load("builtin:humanoid").save(source / "body.json")
    outer = kt.load("builtin:humanoid").to_dict() | {"layout": {}, "output": {"node": "body"}}
    (source / "outer.json").write_text(
        json.dumps(outer | {"nodes": {"body": {"type": "subgraph", "file": "body.json"}}})
    )
    scene = {
        "format": "kinetree.scene",
        "version": 1,
        "objects": {"statue": {"shape": "mesh", "file": "statue.glb", "position": [0, 0, 2]}},
        "characters": {
            "one": {"graph": "outer.json", "goal": [0, 0, 4]},
            "two": {"graph": "body.json", "position": [3, 0, 0]},
            "three": {"graph": "statue.glb", "position": [-3, 0, 0]},
        },
    }
    (source / "hall.json").write_text(json.dumps(scene))
    before = kinetree(capsys, "run", source / "hall.json", "--seconds", "2")[1].splitlines()[:3]
    assert kinetree(capsys, "pack", source / "hall.json", "-o", tmp_path / "out")[0] == 0
    shutil.rmtree(source)
    files = sorted(path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.*"))
    assert files == ["assets/statue.glb", "graphs/body.json", "graphs/outer.json", "hall.json"]
    after = kinetree(capsys, "run", tmp_path / "out" / "hall.json", "--seconds", "2")[1].splitlines()[:3]
    assert after == before and len(after) == 3
