"""Files as people, Windows and other tools save them."""

import json

import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour import xml
from graph_core.errors import unknown
from tests.rigs import build, motion
from tests.sturdiness.samples import SAMPLES

WAYS = [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: ("\n\n" + text.replace("  ", "\t").replace("\n", " \n\n")).encode(),
]
BLOCK = '<bml id="a">\n<head id="n"/></bml>'


@pytest.mark.parametrize("kind", [kind for kind in SAMPLES if kind not in ("rules", "expression", "gltf")])
def test_line_ends_encodings_and_blank_lines_change_nothing(kind, tmp_path):
    sample = SAMPLES[kind]
    clean, path = sample.contents(tmp_path)[0], tmp_path / sample.name
    path.write_bytes(clean)
    expected = sample.use(path)
    for way in WAYS[:: 2 if kind == "bvh" else 1]:  # a BVH file in UTF-16 is refused, with that cause
        path.write_bytes(way(clean.decode()))
        assert sample.use(path) == expected


def test_a_graph_with_its_own_clip_plays_the_same_with_its_keys_sorted(tmp_path):
    graph = build([motion("lift", arm=40)], {})
    (tmp_path / "sorted.json").write_text(json.dumps(graph.to_dict(), sort_keys=True))
    before, after = kt.Character(graph), kt.Character(kt.load(tmp_path / "sorted.json"))
    assert after.positions[[after.joints.index(joint) for joint in before.joints]] == pytest.approx(before.positions)


def test_joints_that_are_each_others_parents_are_refused(tmp_path):
    data = build([motion("lift")], {}).to_dict()
    data["assets"]["lift"]["motion"]["parents"]["root"] = "hand"
    (tmp_path / "ring.json").write_text(json.dumps(data))
    with pytest.raises(kt.KinetreeError, match="as its parent"):
        kt.load(tmp_path / "ring.json")


def test_a_replay_with_its_keys_sorted_ends_in_the_same_place(tmp_path):
    sample = SAMPLES["replay"]
    (tmp_path / "sorted.json").write_text(json.dumps(json.loads(sample.contents(tmp_path)[0]), sort_keys=True))
    assert np.allclose(sample.use(tmp_path / "sorted.json")[1], sample.use(tmp_path / "recorded.json")[1])


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_blank_lines_before_a_declaration_are_passed_over_and_counted(mark):
    assert xml.parse(f'{mark}\r\n\r\n<?xml version="1.0"?>\n{BLOCK}'.encode()).children[0].line == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'<?xml version="1.0" encoding="utf-16"?>{BLOCK}', "line 1: .*delete the encoding"),
        (BLOCK.replace("head ", "head\u00a0"), r"line 2: .*special space \(U\+00A0\)"),
        (f"```xml\n{BLOCK}\n```", "line 1: .*fence from Markdown"),
        (f"<!-- run with --scene -->{BLOCK}", 'line 1: .*can\'t hold "--"'),
        (f"{BLOCK}\n{BLOCK}", "line 3: .*only one <bml>"),
    ],
)
def test_xml_that_is_pasted_or_saved_amiss_is_told_why(text, cause):
    with pytest.raises(kt.KinetreeError, match=cause):
        xml.parse(text.encode())


def test_json_in_a_markdown_fence_is_told_so(tmp_path):
    (tmp_path / "pasted.json").write_text("```json\n{}\n```")
    with pytest.raises(kt.KinetreeError, match=r"line 1, .*fence from Markdown"):
        kt.load(tmp_path / "pasted.json")


@pytest.mark.parametrize("typed", ["cafe\u0301 bar", "caf\u00e9\u00a0bar", "caf\u00e9 bar\u200b"])
def test_names_that_look_alike_are_spelt_out(typed):
    assert unknown("object", typed, ["bar", "caf\u00e9 bar"]).endswith(f"{typed!a} and 'caf\\xe9 bar'")
