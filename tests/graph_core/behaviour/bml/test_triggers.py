"""Blocks that rules start."""

import json

import pytest

import graph_core as kt
from tests.app.cli.commands import kinetree
from tests.docs.pages import samples
from tests.graph_core.behaviour.bml.blocks import bml, passed, play, warned
from tests.graph_core.world.worlds import alone, box, run

GAZE = bml('<gaze id="g" target="bell" start="0" end="2"/>', "greet")


def scene_file(folder, **trigger):
    me = {"knows": ["*"], "triggers": [{"when": "bell near *me", **trigger}]}
    scene = {"format": "kinetree.scene", "version": 1, "objects": {"bell": box(0, 1)}, "characters": {"me": me}}
    (folder / "s.json").write_text(json.dumps(scene))
    return folder / "s.json"


def test_a_rule_starts_a_block_waits_for_its_end_and_gives_way_to_a_program():
    world, me = alone(
        {"bell": box(0, 1)}, knows=["*"], triggers=[{"when": "bell near *me", "bml": GAZE, "cooldown": 1}]
    )
    events = run(world, 2.5)
    assert [event.time for event in events if event.name == "greet:start"] == pytest.approx([0, 2])
    me.perform(bml('<gaze id="g" target="3 1 3"/>'))
    events = play(world, me)[0]
    assert not warned(events) and passed(events)["greet:end"] == pytest.approx(2.5) and "b:g:ready" in passed(events)


def test_a_triggers_file_is_found_after_saving_elsewhere_and_after_packing(tmp_path, capsys):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/greet.xml").write_text(GAZE)
    scene = scene_file(tmp_path / "home", perform="greet.xml")
    kt.load_scene(scene).save(tmp_path / "copy.json")
    assert kinetree(capsys, "pack", scene, "-o", tmp_path / "packed")[0] == 0
    assert "greet:start" in passed(run(kt.load_scene(tmp_path / "copy.json"), 0.1))
    (tmp_path / "home/greet.xml").unlink()
    assert "greet:start" in passed(run(kt.load_scene(tmp_path / "packed/s.json"), 0.1))


@pytest.mark.parametrize(
    ("trigger", "words"),
    [
        ({}, 'a trigger has "fire"'),
        ({"perform": "gone.xml"}, r"triggers\[0\].perform: .*gone.xml"),
        ({"bml": "<bml id='b'>\n<wait></bml>"}, r"triggers\[0\].bml: line 2"),
    ],
)
def test_a_trigger_that_could_play_nothing_is_a_problem_of_the_scene(tmp_path, trigger, words):
    with pytest.raises(kt.KinetreeError, match=words):
        kt.load_scene(scene_file(tmp_path, **trigger))


def test_the_museum_guide_speaks_by_a_rule():
    world = kt.load_scene("builtin:museum")
    while world.time < 12 and not world.characters["guide"].speaking:
        world.step(0.25)
    assert "globe" in world.characters["guide"].speaking.utterance.text


def test_the_manuals_samples_work(capsys):
    world = kt.load_scene("builtin:museum")
    assert not world.characters["guide"].schedule(samples("docs/bml.md", "xml")[0]).warnings
    exec(samples("docs/bml.md", "python")[0], {})
    assert "hello:nod:stroke" in capsys.readouterr().out
