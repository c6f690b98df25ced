import json

import pytest

from tests.app.cli.commands import kinetree, slide_graph
from tests.graph_core.audit.faults import gaits

FEW = ("--settings", 8, "--seconds", 1.5)


@pytest.fixture
def unsynced(tmp_path):
    gaits(sync="none", measure="none").save(tmp_path / "gaits.json")
    return tmp_path / "gaits.json"


def test_a_finding_fails_the_audit_and_the_json_says_where(capsys, unsynced):
    status, output, errors = kinetree(capsys, "audit", unsynced, "--json", *FEW)
    report = json.loads(output)
    assert (status, report["passed"]) == (1, False)
    assert 'at "gait"' in errors
    assert report["skate_cm_s"]["max"] > report["skate_cm_s"]["mean"] > report["skate_cm_s"]["sources"]["mean"]
    assert report["pop"]["max"] > 0 <= report["penetration_cm"]["max"]
    finding = report["findings"][0]
    assert (finding["cause"], finding["node"], finding["field"]) == ("unsynced", "gait", "sync")
    assert 1.3 < finding["setting"]["speed"] < 3
    assert 0.5 < finding["time"] <= 2


def test_thresholds_set_the_exit_status(capsys, unsynced):
    status, output, _ = kinetree(capsys, "audit", unsynced, *FEW, "--max-skate", "inf", "--max-penetration", 50)
    assert (status, output.splitlines()[-1]) == (0, "passed")
    status, output, _ = kinetree(capsys, "audit", unsynced, *FEW, "--set", "speed=3", "--max-pop", 0.1)
    assert status == 1
    assert "(limit 0.1)" in output


def test_a_thing_with_no_feet_is_said_to_have_none(capsys, tmp_path):
    status, output, _ = kinetree(capsys, "audit", slide_graph(tmp_path), *FEW)
    assert status == 0
    assert "No feet were found" in output


@pytest.mark.parametrize(
    ("arguments", "expected", "words"),
    [
        (["--settings", 0], 2, "--settings"),
        (["--seconds", "nan"], 2, "--seconds"),
        (["--max-pop", "nan"], 2, "--max-pop"),
        (["--set", "sped=1"], 1, 'did you mean "speed"'),
    ],
)
def test_bad_arguments_are_named(capsys, unsynced, arguments, expected, words):
    status, _, errors = kinetree(capsys, "audit", unsynced, *arguments)
    assert status == expected
    assert words in errors
