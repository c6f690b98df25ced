import json
import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graph_core as kt
from graph_core.api.preview import Preview
from graph_core.document.document import with_value
from tests.rigs import causes, var, wire

GRAPH = {
    "format": "kinetree.graph",
    "version": 1,
    "assets": {"body": {"file": "builtin:mannequin"}},
    "character": "body",
    "variables": {"speed": {"type": "float", "default": 2, "min": 0, "max": 5}},
    "nodes": {
        "walk": {"type": "clip", "asset": "body", "clip": "walk", "root_motion": ["travel"]},
        "шаги": {"type": "clip", "asset": "body", "clip": "run"},
        "gait": {
            "type": "blend_1d",
            "value": var("speed"),
            "points": [{"at": 1, "pose": wire("walk")}, {"at": 5, "pose": wire("шаги")}],
            "sync": "markers",
        },
    },
    "output": wire("gait"),
    "layout": {"walk": [0, 0], "шаги": [0, 160], "gait": [320, 80]},
}
TEXT = json.dumps(GRAPH, indent=2, ensure_ascii=False)
BVH = "HIERARCHY\nROOT a\n{\nOFFSET 0 1 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n"
BVH += "MOTION\nFrames: 2\nFrame Time: 1\n0 1 0\n0 1 2\n"


@pytest.fixture
def write(tmp_path):
    def written(content):
        path = tmp_path / "graph.json"
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return written


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        "\n\n" + TEXT.replace("\n", "\r\n\r\n").replace("  ", "\t"),
        TEXT.replace('"type": "clip"', '"Type": "CLIP"').replace('"markers"', '"Markers"').replace('"var"', '"Var"'),
        TEXT.replace('"nodes"', '"Nodes"').replace('"travel"', '"Travel"').replace("kinetree.graph", "Kinetree.Graph"),
    ],
    ids=["bom", "utf-16", "white space", "case of fields", "case of sections"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(write, content):
    assert kt.load(write(content)).to_dict() == GRAPH


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT[:200], r"line \d+, column \d+: broken JSON: the file ends too soon"),
        ("", "the file is empty"),
        (TEXT.replace('"version"', "\u201cversion\u201d"), "line 3, column 3: .*curly quotes"),
        (TEXT.replace('"max": 5', '"max": 5,'), "no comma before a closing bracket"),
        (TEXT.replace('"default": 2', '"default": 2,5'), "decimal comma"),
        (TEXT.replace('"version"', '// a note\n"version"'), "comments"),
        (TEXT.replace("builtin:mannequin", "takes\\walk.bvh"), "forward slashes"),
        (TEXT.replace('"шаги": {', '"walk": {'), '"walk" stands twice'),
        (TEXT.encode("cp1251"), "line 27: this is not UTF-8"),
        ("[" * 100_000, "nested more than 128 deep"),
        ("[" * 200 + "]" * 200, "nested more than 128 deep"),
        ("[1]", "not a Kinetree graph"),
        (TEXT.replace("kinetree.graph", "kinetree.scene"), 'not a Kinetree graph.*"kinetree.scene"'),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_graph_gets_the_place_and_the_cause(write, content, message):
    with pytest.raises(kt.KinetreeError, match=f"graph.json: .*{message}"):
        kt.load(write(content), strict=False)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("version",), 2, "version: the file is of version 2, newer than this Kinetree's 1"),
        (("assets", "take"), {"file": "gone.bvh"}, "gone.bvh: no such file"),
        (("character",), "bdy", 'character: no asset "bdy"; did you mean "body"?'),
        (("nodes", "gait", "type"), "blend_1", 'node "gait": type: no node type "blend_1"; did you mean'),
        (("nodes", "walk", "sped"), 2, 'node "walk": sped: no field "sped"; did you mean "speed"?'),
        (("nodes", "gait", "value"), var("sped"), 'node "gait": value: no variable "sped"; did you mean "speed"?'),
        (("nodes", "gait", "value"), wire("walk"), '"walk" gives a pose, but this takes a float'),
        (("nodes", "gait", "points", 1, "pose"), wire("gait"), "points[1].pose: this wire makes a cycle: gait → gait"),
        (("nodes", "gait", "points", 1, "pose"), None, "points[1].pose: nothing is wired in"),
        (("nodes", "gait", "points", 0, "at"), "1", 'points[0].at: expected a number, found "1"'),
        (("nodes", "gait", "points", 0, "at"), float("nan"), "points[0].at: NaN is not a number"),
        (("nodes", "walk", "clip"), "wlak", 'clip: "body" has no clip "wlak"; did you mean "walk"?'),
        (("nodes", "walk", "end"), 99, 'node "walk": the cut from 0 to 99 s is not within clip "walk"'),
        (("nodes", "a/b"), {"type": "noise"}, 'an id can\'t be empty or hold "/"'),
        (("variables", "speed", "min"), 9, 'variable "speed": min: it is over the max'),
        (("variables", "speed", "type"), "flaot", 'variable "speed": type: no choice "flaot"; did you mean "float"?'),
        (("output",), wire("gate"), 'output: no node "gate"; did you mean "gait"?'),
        (("comment",), {"by": ["a tool"]}, 'comment: no field "comment"'),
    ],
)
def test_a_problem_is_placed_and_the_graph_still_opens_plays_and_saves_whole(write, path, value, message):
    data = with_value(GRAPH, path, value)
    file = write(data)
    with pytest.raises(kt.KinetreeError) as raised:
        kt.load(file)
    assert str(raised.value).startswith(f"{file}: ")
    assert message in str(raised.value)
    graph = kt.load(file, strict=False)
    preview = Preview(graph)
    preview.step(0.1)
    assert preview.positions[:, 1].max() > 1.4
    graph.save(file)
    assert json.dumps(json.loads(file.read_bytes()), sort_keys=True) == json.dumps(data, sort_keys=True)


def test_the_rest_keeps_playing_beside_a_broken_node(write):
    graph = kt.load(write(with_value(GRAPH, ("nodes", "шаги", "type"), "sprint")), strict=False)
    assert Preview(graph).weights == {"walk": 1}
    assert [(problem.node, problem.field) for problem in graph.problems] == [("шаги", ("type",))]


def test_an_unfinished_node_off_the_output_is_only_a_warning(write):
    graph = kt.load(write(with_value(GRAPH, ("nodes", "later"), {"type": "blend"})))
    assert 'node "later": a: nothing is wired in' in causes(graph, "warning")


def places(data, path=()):
    entries = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    return [place for key, value in entries for place in [(*path, key), *places(value, (*path, key))]]


WORDS = st.sampled_from(
    ["node", "var", "expr", "type", "walk", "gait", "speed", "file", "graph", "motion", "", "\0", "\ud800"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.sampled_from(places(GRAPH)[1:]), JUNK)
def test_any_json_anywhere_gives_problems_or_a_pose_and_is_kept(tmp_path_factory, path, value):
    file, data = tmp_path_factory.getbasetemp() / "junk.json", with_value(GRAPH, path, value)
    file.write_text(json.dumps(data))
    graph = kt.load(file, strict=False)
    preview = Preview(graph)
    preview.step(0.05)
    assert abs(preview.positions).max() < 1e12
    graph.save(file)
    assert json.dumps(json.loads(file.read_bytes()), sort_keys=True) == json.dumps(data, sort_keys=True)


def test_saving_is_stable_and_moving_a_node_changes_one_line(write, tmp_path):
    kt.load(write(TEXT)).save(tmp_path / "a.json")
    graph = kt.load(tmp_path / "a.json")
    graph.save(tmp_path / "b.json")
    before = (tmp_path / "a.json").read_bytes()
    assert (tmp_path / "b.json").read_bytes() == before
    graph.move_node("walk", 5, 5)
    graph.save(tmp_path / "b.json")
    pairs = zip(before.splitlines(), (tmp_path / "b.json").read_bytes().splitlines(), strict=True)
    assert [after.strip() for line, after in pairs if line != after] == [b'"walk": [5, 5],']


def test_paths_are_relative_to_the_file_and_follow_it_to_another_folder(write, tmp_path, monkeypatch):
    for folder in ("takes", "out"):
        (tmp_path / folder).mkdir()
    (tmp_path / "takes" / "a b.bvh").write_text(BVH)
    graph = kt.load(write(with_value(GRAPH, ("assets", "take"), {"file": "takes\\a b.bvh"})))
    monkeypatch.chdir(tmp_path / "out")
    graph.save("copy.json")
    assert kt.load("copy.json").to_dict()["assets"] == {**GRAPH["assets"], "take": {"file": "../takes/a b.bvh"}}
    shutil.move(tmp_path / "takes", tmp_path / "moved")
    with pytest.raises(kt.KinetreeError, match='asset "take"'):
        kt.load("copy.json")


def test_a_failed_save_leaves_the_old_file_and_no_scraps(write, monkeypatch):
    file = write(TEXT)
    graph = kt.load(file)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(kt.KinetreeError, match=r"graph\.json: can't be written: No space left"):
        graph.save(file)
    assert (file.read_text(encoding="utf-8"), list(file.parent.iterdir())) == (TEXT, [file])


def test_a_folder_a_pipe_and_an_oversized_file_are_refused_at_once(tmp_path):
    with (tmp_path / "big.json").open("wb") as big:
        big.truncate(65 << 20)
    os.mkfifo(tmp_path / "pipe.json")
    for name, message in [("", "a folder"), ("pipe.json", "a device"), ("big.json", "over the limit of 64 MB")]:
        with pytest.raises(kt.KinetreeError, match=message):
            kt.load(tmp_path / name)
