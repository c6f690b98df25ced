import json

import pytest

import graph_core as kt
from graph_core.behaviour.actions.event_files import write_recording
from tests.app.cli.commands import kinetree
from tests.graph_core.behaviour.actions.scripts import OBJECTS, SERVE, script
from tests.graph_core.behaviour.actions.test_deriving import served


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.json").write_text(json.dumps({"format": "kinetree.scene", "version": 1, "objects": OBJECTS}))
    (tmp_path / "serve.xml").write_text(script(SERVE).replace("\n", "\r\n"), encoding="utf-16")


def test_check_lists_every_problem_and_with_a_scene_those_of_its_objects(capsys, tmp_path):
    (tmp_path / "bad.xml").write_text(script('<LeftHand>\n<Tap/>\n<Rotate object="door" to="500"/></LeftHand>'))
    status, out, errors = kinetree(capsys, "check", "serve.xml", "bad.xml", "--scene", "scene.json")
    assert (status, out) == (1, "serve.xml: ok\n")
    assert [line[:15] for line in errors.splitlines()] == ["bad.xml: line 3", "bad.xml: line 4"]
    assert kinetree(capsys, "check", "bad.xml")[2].count("\n") == 1


def test_a_plan_is_written_checked_and_not_overwritten(capsys, tmp_path):
    assert kinetree(capsys, "plan", "serve.xml", "-o", "plan.xml")[0] == 0
    assert 'behaviour="relax" hand="right" start="3" end="3.8"' in (tmp_path / "plan.xml").read_text()
    assert kinetree(capsys, "check", "plan.xml", "--scene", "scene.json")[0] == 0
    assert "--force" in kinetree(capsys, "plan", "serve.xml", "-o", "plan.xml")[2]


def test_derive_prints_a_script_that_places_on_the_tray(capsys, tmp_path):
    write_recording(served(), tmp_path / "events.json")
    status, out, errors = kinetree(capsys, "derive", "events.json", "--scene", "scene.json", "--no-trajectories")
    assert (status, errors) == (0, "")
    assert '<Place position="0 0.05 0" relativeTo="tray" duration="1.5"/>' in out
    assert "<Trajectories>" in kt.derive_script("events.json")
