import json
from xml.etree import ElementTree

import pytest

from tests.app.cli.commands import kinetree

NOD = '<head id="n" lexeme="NOD" start="0" end="0.4"/>'


@pytest.fixture
def perform(capsys, tmp_path):
    scene = {"format": "kinetree.scene", "version": 1, "characters": {"ann": {}, "bob": {"position": [2, 0, 0]}}}
    (tmp_path / "s.json").write_text(json.dumps(scene))

    def run(text, *options):
        (tmp_path / "b.xml").write_text(text)
        return kinetree(capsys, "perform", tmp_path / "s.json", tmp_path / "b.xml", *options)

    return run


def test_it_prints_each_event_with_its_time(perform):
    status, out, err = perform(f'<bml id="b">{NOD}</bml>')
    rows = [line.split() for line in out.splitlines()]
    assert status == 0 and "warning" not in err
    assert ["0.200", "bml", "b:n:stroke"] in rows and rows[-1] == ["0.400", "bml", "b:end"]


@pytest.mark.parametrize(
    ("attribute", "options", "who"),
    [("", [], "ann"), ('characterId="bob"', [], "bob"), ('characterId="eve"', ["--character", "bob"], "bob")],
)
def test_feedback_is_xml_from_whoever_performs(perform, attribute, options, who):
    status, out, _ = perform(f'<bml id="b" {attribute}>{NOD}</bml>', "--feedback", *options)
    assert status == 0 and {ElementTree.fromstring(line).get("characterId") for line in out.splitlines()} == {who}


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (f'<bml id="b">{NOD}\n<gaze id="g" target="eve"/></bml>', [], 'b.xml: line 2: "g": the scene has no target'),
        ("<bml", [], "PARSING_FAILURE"),
        ("<ActionScript>", [], "line 1"),
        ('<bml id="b"/>', ["--character", "eve"], 'no character "eve"'),
        ('<bml id="b" characterId="eve"/>', [], "give --character"),
        ('<bml id="b"><wait id="w" duration="9000"/></bml>', ["--limit", 0.1], "has not ended after 0.1 s"),
    ],
)
def test_a_problem_is_told_with_status_1(perform, text, options, words):
    status, _, err = perform(text, *options)
    assert status == 1 and words in err


def test_check_reads_a_block_with_no_scene(capsys, tmp_path):
    (tmp_path / "good.bml").write_text(f'<bml id="b">{NOD}<gaze id="g" target="anything"/></bml>')
    (tmp_path / "bad.xml").write_text('<bml id="b">\n<head id="n" lexeme="NOD" start="x:end"/></bml>')
    status, out, err = kinetree(capsys, "check", tmp_path / "good.bml", tmp_path / "bad.xml")
    assert status == 1 and "good.bml: ok" in out and "bad.xml: line 2" in err and "IMPOSSIBLE_TO_SCHEDULE" in err
