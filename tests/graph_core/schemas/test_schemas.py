import copy
import functools
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import graph_core as kt
from graph_core.document.document import TOP_KEYS
from graph_core.schemas.formats import texts
from graph_core.world.scene import files as scenes
from tests.app.cli.commands import kinetree, slide_graph

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "graph_core/schemas"


def read(path):
    return json.loads(path.read_bytes())


@functools.cache
def validator(name):
    return Draft202012Validator(read(FOLDER / f"{name}.schema.json"))


def faults(data, name=None):
    errors = validator(name or data["format"].removeprefix("kinetree.")).iter_errors(data)
    return [f"{error.json_path}: {error.message:.200}" for error in errors]


def test_those_that_ship_are_current():
    shipped = {path.name: path.read_text("utf-8") for path in FOLDER.glob("*.json")}
    stale = [name for name in shipped | texts() if shipped.get(name) != texts().get(name)]
    assert stale == [], "run: python -m graph_core.schemas"


def test_they_are_valid_and_have_the_keys_that_the_readers_take():
    for text in texts().values():
        Draft202012Validator.check_schema(json.loads(text))
    assert set(validator("graph").schema["properties"]) == {"$schema", *TOP_KEYS}
    assert set(validator("scene").schema["properties"]) == {"$schema", *scenes.TOP_KEYS}


def test_every_built_in_and_example_file_and_whole_sample_in_the_docs_validates():
    folders = ("graph_core/graphs", "graph_core/scenes", "examples")
    files = {str(path): read(path) for folder in folders for path in (ROOT / folder).rglob("*.json")}
    for page in (ROOT / "docs").glob("*.md"):
        for number, text in enumerate(re.findall(r'```json\n(\{\s*"format".*?)```', page.read_text("utf-8"), re.S)):
            files[f"{page} {number}"] = json.loads(text)
    assert {data["format"] for data in files.values()} >= {
        f"kinetree.{n}" for n in ("graph", "scene", "recipe", "events")
    }
    assert {name: found for name, data in files.items() if (found := faults(data))} == {}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("nodes", "walk", "type"), "clop"),
        (("nodes", "walk", "sped"), 1),
        (("nodes", "walk", "loop"), "yes"),
        (("nodes", "walk", "speed"), {"var": "pace", "expr": "1"}),
        (("nodes", "walk", "root_motion"), ["sideways"]),
        (("assets", "body", "height"), 3),
        (("variables", "pace", "type"), "int"),
        (("output",), "walk"),
        (("outptu",), {"node": "walk"}),
    ],
)
def test_it_refuses_what_the_reader_does(path, value, tmp_path):
    sound = {
        "$schema": "graph.schema.json",
        "format": "kinetree.graph",
        "version": 1,
        "assets": {"body": {"file": "builtin:mannequin"}},
        "character": "body",
        "variables": {"pace": {"type": "float"}},
        "nodes": {"walk": {"type": "clip", "asset": "body", "clip": "walk", "speed": {"var": "pace"}}},
        "output": {"node": "walk"},
    }
    broken = copy.deepcopy(sound)
    functools.reduce(dict.get, path[:-1], broken)[path[-1]] = value
    for data, is_faulty in ((sound, False), (broken, True)):
        (tmp_path / "graph.json").write_text(json.dumps(data))
        assert bool(faults(data)) == bool(kt.load(tmp_path / "graph.json", strict=False).problems) == is_faulty


def test_what_kinetree_writes_validates(tmp_path, capsys):
    graph = slide_graph(tmp_path)
    character = kt.Character(kt.load(graph))
    recorder = kt.Recorder(character)
    character.set("pace", 2)
    character.step(0.1)
    recorder.save(tmp_path / "replay.json")
    assert faults(read(tmp_path / "replay.json")) == []
    assert faults(json.loads(kinetree(capsys, "audit", graph, "--json")[1])) == []
    assert kinetree(capsys, "bake", graph, "-o", tmp_path / "set", "--count", 2, "--seconds", 0.2)[0] == 0
    assert faults(read(tmp_path / "set/manifest.json")) == []


def test_timings_need_a_start_and_an_end():
    assert faults({"words": [{"word": "hello", "start": 0, "end": 0.4}]}, "timings") == []
    assert faults({"words": [{"word": "hello", "start": 0}]}, "timings") != []
