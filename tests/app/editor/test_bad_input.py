import json
import random

import numpy as np
import pytest

from app.editor.session import OUTPUT
from graph_core.document.document import with_value
from tests.app.editor.designer import clip, graph_json, mixed_gaits


def test_a_problem_marks_its_node_and_is_listed_while_the_rest_plays_and_saving_keeps_it(designer):
    data = mixed_gaits() | {"notes": ["mine"]}
    data["nodes"]["run"] = {"type": "ragdoll", "stiffness": [1, 2], "pose": {"node": "walk"}}
    data["nodes"]["walk"]["colour"] = "red"
    path = designer.open(data)
    designer.play(0.5)
    assert designer.drawing.boxes["run"].card.severity == "error"
    assert designer.wires()[("run", "pose")] == "walk"
    assert designer.playback.preview.position[2] > 0.1

    problems = designer.window.problems.list
    item = next(item for item in map(problems.item, range(problems.count())) if "ragdoll" in item.text())
    problems.scrollToItem(item)
    designer.click(problems.viewport().mapTo(designer.window, problems.visualItemRect(item).center()))
    assert designer.session.selection == ("run",)
    assert designer.editor("stiffness").line.text() == "[1, 2]"
    designer.press("Ctrl+S")
    assert designer.message == "Saved graph.json"
    assert json.loads(path.read_text()) == data


def test_an_unknown_field_can_be_removed(designer):
    designer.open(graph_json({"walk": clip("walk", sped=2)}, output={"node": "walk"}))
    designer.select("walk")
    assert 'did you mean "speed"' in designer.row("sped").faults.text()
    designer.click(designer.row("sped").reset)
    assert not designer.session.graph.problems


def _paths(data, path=()):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield (*path, key)
        yield from _paths(value, (*path, key))


JUNK = ["<i>x", "", 7, -1e300, 10**400, float("nan"), True, [], [[None]], [3, "a"], {}, {"node": []}, {"var": 3}]


def test_junk_anywhere_in_a_file_still_shows(designer):
    sound = mixed_gaits() | {"layout": {"walk": [0, 0]}}
    sound["variables"] = {
        "w": {"type": "float", "default": 0, "min": 0, "max": 1, "rate": 1},
        "v": {"type": "vector", "min": [0, 0, 0]},
    }
    sound["assets"]["body"] |= {"scale": 1, "up": "y"}
    sound["nodes"] |= {
        "walk": clip("walk", start=0, end=0.5, markers=[{"name": "a", "time": 0}], root_motion=["turn"], loop=True),
        "gait": {"type": "blend_1d", "value": {"var": "w"}, "points": [{"at": 0, "pose": {"node": "run"}}]},
        "top": {"type": "layer", "base": {"node": "gait"}, "mask": {"head": 1}},
    }
    dice = random.Random(0)
    for path in [path for path in _paths(sound) if path != ("format",)]:
        data = with_value(sound, path, dice.choice(JUNK))
        (designer.folder / "junk.json").write_text(json.dumps(data))
        designer.session.open(str(designer.folder / "junk.json"))
        nodes = data["nodes"] if isinstance(data["nodes"], dict) else {}
        assert designer.drawing.boxes.keys() == {*nodes, OUTPUT}, path
        designer.session.select([node for node in nodes if path[:2] == ("nodes", node)])
        for row in designer.window.variables.rows.values():
            row.unfold.setChecked(path[0] == "variables")
        designer.playback.advance(0.1)
        designer.viewer.grab()
        assert np.isfinite(designer.playback.preview.positions).all(), path


def test_odd_names_and_a_newer_version_still_show(designer):
    nodes = {
        "": clip("idle"),
        "a/b": clip("walk"),
        OUTPUT: clip("run"),
        "歩く": {"type": "blend", "a": {"node": "a/b"}},
    }
    designer.open(graph_json(nodes, version=99, variables={"x/y": {"type": "float"}}))
    for node in ("", "a/b", "歩く"):
        designer.select(node)
        assert designer.page.slot.entry == nodes[node]
    assert any("version" in str(problem) for problem in designer.window.problems.problems)


@pytest.mark.parametrize(("name", "text", "cause"), [("a.json", '{"format": ', "line 1"), ("a.bvh", "HIERARCHY", "")])
def test_a_file_that_cannot_be_read_is_named_and_the_work_stays(designer, name, text, cause):
    designer.add_node("blend")
    (designer.folder / name).write_text(text)
    designer.will_answer("OK")
    designer.drop(designer.folder / name)
    assert f"{name}: {cause}" in designer.questions[0]
    assert list(designer.nodes) == ["blend"]


def test_an_internal_fault_is_shown_once_and_keeps_the_document(designer):
    designer.open(mixed_gaits())
    with pytest.raises(ZeroDivisionError) as fault, designer.session.edit("Break") as graph:
        graph.remove_nodes("walk")
        raise ZeroDivisionError("<b>oops")
    designer.window.report(fault.value)
    box = designer.window.failure
    designer.window.report(fault.value)
    assert designer.window.failure is box and box.isVisible() and "oops" in box.text()
    assert not designer.playback.playing
    assert designer.data == mixed_gaits()
