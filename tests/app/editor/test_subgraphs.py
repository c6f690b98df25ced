import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

import graph_core as kt
from app.editor.examples import example_files
from graph_core.document.files import builtin_graphs
from graph_core.world.scene.files import builtin_scenes
from tests.app.editor.designer import clip, graph_json, mixed_gaits


def gaits_inside():
    return graph_json(
        {"sub": {"type": "subgraph", "file": "builtin:stack/locomotion_examples"}}, output={"node": "sub"}
    )


def test_a_sub_graph_is_built_from_nothing_and_its_variable_becomes_a_port(designer):
    designer.add_node("subgraph", at=designer.viewer.mapTo(designer.window, QPoint(150, 100)))
    designer.drag(designer.output("subgraph"), designer.header("/output"))
    designer.click(designer.page.view.empty)
    designer.double_click(designer.header("subgraph"))
    assert designer.drawing.boxes["/output"].card.severity == "error"
    designer.add_node("walk", at=designer.viewer.mapTo(designer.window, QPoint(60, 100)))
    designer.drag(designer.output("walk"), designer.header("/output"))
    designer.choose(designer.editor("speed").choice, "New variable")
    row = designer.window.variables.rows["subgraph/speed"]
    designer.enter(row.control.box, "2")
    assert designer.playback.preview.get("subgraph/speed") == 2
    designer.enter(row.title, "pace")
    assert designer.playback.preview.get("subgraph/pace") == 2
    designer.press("Alt+Up")
    assert designer.session.selection == ("subgraph",)
    assert [socket.label for socket in designer.drawing.boxes["subgraph"].card.inputs] == ["pace"]
    pace = designer.editor("inputs").form.rows["pace"].editor
    designer.choose(pace.choice, "Number")
    designer.enter(pace.number.box, "0.5")
    assert designer.nodes["subgraph"]["inputs"] == {"pace": 0.5}
    assert not designer.session.graph.problems


def test_a_linked_graph_is_live_and_read_only_until_it_is_made_inline(designer):
    designer.open(gaits_inside())
    designer.double_click(designer.header("sub"))
    designer.enter(designer.window.variables.rows["sub/speed"].control.box, "5")
    designer.play(0.2)
    heavy = {link.source for link, wire in designer.drawing.wires.items() if wire.weight > 0.9}
    assert heavy & {"idle", "walk", "run", "gait"} == {"run", "gait"}
    place = designer.drawing.boxes["walk"].pos()
    designer.drag(designer.header("walk"), designer.header("walk") + QPoint(30, 30))
    designer.press("Del")
    designer.click(designer.page.cutter.cut)
    assert "make it inline" in designer.message
    assert designer.drawing.boxes["walk"].pos() == place
    assert designer.data == gaits_inside() and not designer.session.modified

    designer.click(designer.window.workspace.breadcrumbs.inline)
    assert list(designer.data["assets"]) == ["body"]
    assert designer.nodes["sub"]["graph"]["nodes"]["jog"] == clip("jog")
    designer.select("jog")
    designer.press("Del")
    assert "jog" not in designer.nodes["sub"]["graph"]["nodes"]
    designer.press("Ctrl+Z")
    designer.press("Ctrl+Z")
    assert designer.data == gaits_inside()
    designer.click(designer.window.workspace.breadcrumbs.open_file)
    assert (designer.session.name, designer.session.trail) == ("builtin:stack/locomotion_examples", ())


def test_a_file_made_inline_brings_its_assets_and_plays_the_same(designer):
    (designer.folder / "parts").mkdir()
    inner = mixed_gaits() | {"assets": {"body": {"file": "builtin:mannequin", "up": "y"}}}
    inner["nodes"]["run"] = {"type": "subgraph", "file": "deep.json"}
    (designer.folder / "parts/mix.json").write_text(json.dumps(inner))
    (designer.folder / "parts/deep.json").write_text(json.dumps(mixed_gaits()))
    designer.open(graph_json({"sub": {"type": "subgraph"}}, output={"node": "sub"}))
    designer.select("sub")
    designer.will_answer(designer.folder / "parts/mix.json")
    designer.click(designer.page.view.browse)
    linked = kt.Character(designer.session.graph)
    designer.click(designer.page.view.inline)
    nodes = designer.nodes["sub"]["graph"]["nodes"]
    assert (nodes["walk"]["asset"], nodes["run"]["file"]) == ("body_2", "parts/deep.json")
    inline = kt.Character(designer.session.graph)
    linked.step(0.4), inline.step(0.4)
    assert np.array_equal(linked.positions, inline.positions)


def test_an_instance_swaps_one_of_its_clips(designer):
    designer.open(gaits_inside())
    designer.select("sub")
    inputs = designer.editor("inputs")
    designer.choose(inputs.swap, "walk")
    designer.choose(inputs.form.rows["walk"].editor.choice, "limp  (clip of body)")
    assert designer.nodes["sub"]["inputs"] == {"walk": {"node": "limp"}}
    assert designer.wires()["sub", "inputs", "walk"] == "limp"
    assert "limp" in designer.playback.preview.weights
    designer.click(designer.page.view.enter)
    assert designer.drawing.boxes["walk"].card.subtitle == "outside: limp"


def test_a_stage_of_the_humanoid_shows_its_own_sliders_and_can_be_rewired(designer):
    designer.session.open("builtin:humanoid")
    designer.settle()
    panel = designer.window.variables
    assert list(panel.rows) == ["speed", "turn", "strafe"]
    assert [socket.label for socket in designer.drawing.boxes["face"].card.inputs] == ["body"]
    designer.session.enter("face")
    designer.settle()
    QTest.keyClicks(panel.filter, "HAPP")
    assert [name for name, row in panel.rows.items() if row.isVisible()] == ["face/happiness"]
    designer.enter(panel.rows["face/happiness"].control.box, "1")
    designer.play(0.5)
    assert designer.playback.preview.curves["au12_left"] > 0.5

    designer.click(designer.window.workspace.breadcrumbs.inline)
    with designer.session.edit("Bypass") as graph:
        graph.connect("face/body")
    designer.play(0.1)
    assert designer.playback.preview.curves.get("au12_left", 0) == 0
    assert designer.playback.preview.get("face/happiness") == 1 and not designer.session.graph.problems


def test_a_wire_to_a_variable_swaps_no_clip_of_the_same_name(designer):
    inner = {"variables": {"walk": {"type": "float"}}, "nodes": {"walk": clip("walk")}, "output": {"node": "walk"}}
    sub = {"type": "subgraph", "graph": inner, "inputs": {"walk": {"node": "one"}}}
    designer.open(graph_json({"sub": sub, "one": {"type": "expression", "expr": "1"}}, output={"node": "sub"}))
    designer.double_click(designer.header("sub"))
    assert designer.drawing.boxes["walk"].card.subtitle == "Clip \u00b7 walk"


def test_a_variable_that_follows_one_outside_drives_that_one(designer):
    data = gaits_inside() | {"variables": {"pace": {"type": "float"}}}
    data["nodes"]["sub"]["inputs"] = {"speed": {"var": "pace"}}
    designer.open(data)
    designer.select("sub")
    designer.press("Return")
    designer.enter(designer.window.variables.rows["sub/speed"].control.box, "3")
    assert designer.playback.preview.get("pace") == 3


def test_a_graph_that_includes_itself_or_a_missing_file_is_entered_without_harm(designer):
    nodes = {"me": {"type": "subgraph", "file": "graph.json"}, "gone": {"type": "subgraph", "file": "gone.json"}}
    designer.open(graph_json(nodes, output={"node": "me"}))
    designer.double_click(designer.header("me"))
    designer.double_click(designer.header("gone"))
    assert "gone.json" in designer.message
    assert designer.session.trail == ("me",)


def test_a_variable_is_given_a_node_to_fall_back_after(designer):
    data = mixed_gaits() | {"variables": {"burst": {"type": "float"}}}
    data["nodes"]["run"]["loop"] = False
    data["nodes"]["mix"]["weight"] = {"var": "burst"}
    designer.open(data)
    row = designer.window.variables.rows["burst"]
    designer.click(row.unfold)
    designer.choose(row.form.rows["fall_back"].editor.choice, "run")
    designer.enter(row.control.box, "1")
    designer.play(3)
    assert designer.playback.value("burst") == pytest.approx(0)


def test_an_example_opens_as_a_copy_that_saves_elsewhere(designer):
    menu, example = designer.window.commands.examples, example_files()[0].with_name("blend_1d_gaits.json")
    menus = [menu, *menu.findChildren(QMenu)]
    titles = [action.text() for each in menus for action in each.actions() if action.text() and not action.menu()]
    assert {"Humanoid", "Ninja", "Maze scene", "Museum scene"} <= set(titles)
    assert len(titles) == len([*builtin_graphs(), *builtin_scenes(), *example_files(), *example_files("scenes")])
    assert max(each.sizeHint().height() for each in menus) < 600
    blends = next(each for each in menus if each.title() == "Blends")
    blends.popup(designer.window.pos())
    designer.pick(blends, "Blend 1D: gaits")
    designer.will_answer(designer.folder / "mine.json")
    designer.press("Ctrl+S")
    assert kt.load(designer.folder / "mine.json").to_dict()["nodes"] == kt.load(example).to_dict()["nodes"]
