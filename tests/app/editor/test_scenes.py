import json
import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import graph_core as kt
from app.editor.scene import edits
from app.editor.scene.items import Item
from graph_core.export.clips import export_clips
from graph_core.world import insight
from tests.app.editor.designer import LEFT, NO_KEYS, mixed_gaits
from tests.app.editor.director import Director, scene_json
from viewport.scene.insights import Insight

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture(scope="module")
def humanoid():
    """While it is held, its clips stay prepared."""
    return kt.Character(kt.load("builtin:humanoid"))


@pytest.fixture
def director(designer, humanoid):
    return Director(designer)


def room(**ann):
    table = {"size": [2, 0.8, 1], "position": [0, 0, 3], "tags": ["furniture"]}
    return scene_json(objects={"table": table}, characters={"ann": ann})


def test_a_table_dragged_behind_a_back_stays_in_memory_and_in_the_plan_until_it_is_looked_for(director, designer):
    director.open(room())
    director.play(0.5)
    ann = director.world.characters["ann"]
    director.list_click("ann")
    director.turn_to(180)
    assert abs(ann.heading) == pytest.approx(180, abs=4)
    director.play(1)
    designer.press("Esc")
    director.carry("table", 4.5, -0.5, height=0.8)
    director.play(1)
    assert director.world.objects["table"].position == pytest.approx([4.5, 0, -0.5], abs=0.15)
    age, _, x, z, wrong = director.remembered()["table"]
    assert (x, z) == ("0.00", "3.00") and 1.9 < float(age[:-2]) < 2.2
    assert float(wrong[:-2]) == pytest.approx(math.hypot(4.5, 3.5), abs=0.2)

    director.add("Goal for ann", 0, 5)
    director.play(0.25)
    assert np.abs(insight.path(ann)[:, 0]).max() > 1.25  # round the end of a table that isn't there
    director.play(3)
    remembered = director.remembered()
    assert "table" not in remembered or remembered["table"][4] == ""
    assert len(insight.path(ann)) == 2
    director.play(6)
    assert ann.position == pytest.approx([0, 0, 5], abs=0.25)


def test_the_maze_from_the_examples_menu_is_solved_unseen(director, designer):
    menu = designer.window.commands.examples
    menu.popup(designer.window.pos())
    designer.pick(menu, "Maze scene")
    explorer = director.world.characters["explorer"]
    at_first = len(director.remembered())
    director.play(90, until=lambda: math.dist(explorer.position, [4.8, 0, -4.8]) < 0.3)
    assert math.dist(explorer.position, [4.8, 0, -4.8]) < 0.3
    assert at_first < 20 and len(director.remembered()) > 40 and not designer.session.modified
    designer.press("Ctrl+R")
    assert director.world.characters["explorer"].position == pytest.approx([-5, 0, 5]) and designer.playback.time == 0


def test_the_guide_stands_by_the_exhibit_that_a_dragged_visitor_faces_and_out_of_their_way(director, designer):
    director.open("builtin:museum")
    guide, visitor = director.world.characters.values()
    director.carry("visitor", -1, 1.5, height=1.0)
    designer.press("H")
    assert designer.session.character == "guide"
    for exhibit, (x, z), heading in (("drum", (2.7, 0), 90), ("globe", (-2.7, 0), -90)):
        director.carry("visitor", x, z, height=1.0)
        director.turn_to(heading)
        director.play(14)
        assert visitor.position == pytest.approx([x, 0, z], abs=0.3)
        centre = director.world.objects[exhibit].position[::2]
        sight, aside = centre - visitor.position[::2], guide.position[::2] - visitor.position[::2]
        assert math.dist(guide.position[::2], centre) < 2
        assert abs(sight[0] * aside[1] - sight[1] * aside[0]) / np.linalg.norm(sight) > 0.6
        assert np.linalg.norm(guide.velocity) < 0.05


def test_things_are_added_shaped_copied_renamed_and_deleted_each_in_one_undo_step(director, designer):
    designer.press("Ctrl+Shift+N")
    director.add("Box", 1, 0)
    box = director.world.objects["box"]
    assert box.position == pytest.approx([1, 0, 0], abs=0.03)
    designer.press("Esc")
    director.carry("box", -1.05, 0.45, height=1, keys=CTRL)
    assert box.position.tolist() == [-1, 0, 0.5]
    designer.press("R")
    director.drag([-0.5, 0.5, 0.5], [0.5, 0.5, 0.5])
    assert box.size == pytest.approx([2, 1, 1], abs=0.05) and box.position[0] == pytest.approx(-0.5, abs=0.03)
    designer.press("E")
    director.turn_to(90)
    assert box.heading == pytest.approx(90, abs=3)
    designer.press("W")
    designer.press("Ctrl+D")
    designer.press("F2")
    designer.type("crate")
    designer.press("Return")
    director.list_click("box")
    designer.press("Del")
    assert list(director.world.objects) == ["crate"]
    steps = [step.label.split()[0] for step in designer.session.work.journal.undoable]
    assert steps == ["Add", "Move", "Resize", "Turn", "Duplicate", "Rename", "Delete"]
    for _ in steps:
        designer.press("Ctrl+Z")
    assert not director.world.objects and not designer.session.modified


def test_escape_puts_a_dragged_walker_back_where_it_had_got_to_and_it_walks_on(director, designer):
    director.open(room(goal=[-5, 0, 0], heading=-90))
    director.play(1.5)
    ann, handle = director.world.characters["ann"], designer.window.windowHandle()
    before = ann.position
    QTest.mousePress(handle, LEFT, NO_KEYS, director.pixel(before + np.array([0, 1, 0])))
    QTest.mouseMove(handle, director.pixel([3, 1, -3]))
    director.play(0.5)
    assert ann.position == pytest.approx([3, 0, -3], abs=0.25)
    designer.press("Esc")
    QTest.mouseRelease(handle, LEFT, NO_KEYS, director.pixel([3, 1, -3]))
    assert ann.position == pytest.approx(before) and designer.session.undo_label is designer.session.redo_label is None
    director.play(5)
    assert ann.position == pytest.approx([-5, 0, 0], abs=0.2)


def test_a_wait_of_two_waypoints_is_dragged_as_one_and_a_wall_only_once_selected(director, designer):
    stops = [{"time": 4, "position": [3, 0, -3]}, {"time": 8, "position": [3, 0, -3]}]
    data = room(waypoints=stops)
    data["objects"]["table"]["tags"] = ["static"]
    director.open(data)
    director.drag([3, 0, -3], [4, 0, 0])
    first, second = (each["position"] for each in director.data["characters"]["ann"]["waypoints"])
    assert first == second == pytest.approx([4, 0, 0], abs=0.1)
    director.add("Waypoint for ann", 4, 3)
    assert director.data["characters"]["ann"]["waypoints"][2]["time"] == 12  # 3 m at 1.4 m/s, and a second to spare
    yaw = director.viewport.view.camera.yaw
    director.carry("table", 2, 3, height=0.8)
    assert director.data["objects"]["table"]["position"] == [0, 0, 3] and director.viewport.view.camera.yaw != yaw


def test_one_history_runs_through_the_scene_and_each_graph_and_all_are_saved(director, designer):
    (designer.folder / "gaits.json").write_text(json.dumps(mixed_gaits()))
    data = room()
    data["characters"]["bob"] = {"graph": "gaits.json", "position": [-4, 0, -4]}
    director.open(data)
    world, session = director.world, designer.session
    director.list_click("bob")
    designer.select("mix")
    designer.enter(designer.editor("weight").number.box, "1")
    assert designer.nodes["mix"]["weight"] == 1
    director.play(0.25)
    assert world.characters["bob"].weights == {"run": 1} and designer.playback.probe.wires[("mix", ("b",))] == 1
    director.carry("table", 2, 3, height=0.8)
    director.list_click("ann")
    with session.edit("Add a variable") as graph:
        graph.add_variable("mood")
    assert world.characters["ann"].get("mood") == 0

    designer.will_answer("Save")
    designer.press("Ctrl+N")
    assert '"scene.json", "builtin:humanoid", "gaits.json"' in designer.questions[0]
    saved = kt.load_scene(designer.folder / "scene.json")
    assert saved.characters["ann"].get("mood") == 0 and saved.characters["bob"].weights == {"run": 1}
    assert saved.objects["table"].position[0] == pytest.approx(2, abs=0.1)
    assert sorted(each.name for each in designer.folder.iterdir()) == [
        "gaits.json",
        "scene.humanoid.json",
        "scene.json",
    ]


def test_undo_shows_the_graph_that_it_changes_and_reaches_back_past_a_save(director, designer):
    (designer.folder / "gaits.json").write_text(json.dumps(mixed_gaits()))
    data = room()
    data["characters"]["bob"] = {"graph": "gaits.json", "position": [-4, 0, -4]}
    director.open(data)
    session = designer.session
    with session.edit("Add a variable") as graph:
        graph.add_variable("mood")
    director.carry("table", 2, 3, height=0.8)
    director.list_click("bob")
    designer.press("Ctrl+S")
    assert not session.modified
    designer.press("Ctrl+Z")
    assert session.character == "bob" and director.data["objects"]["table"]["position"] == [0, 0, 3]
    assert director.data["characters"]["ann"]["graph"] == "scene.humanoid.json"
    designer.press("Ctrl+Z")
    assert session.character == "ann" and "mood" not in designer.data["variables"]
    assert session.work.unsaved == ["scene.json", "scene.humanoid.json"]


def test_a_save_that_fails_leaves_no_file_and_a_copy_never_writes_the_originals_graph(director, designer):
    original = json.dumps(mixed_gaits())
    (designer.folder / "gaits.json").write_text(original)
    director.open(room(graph="gaits.json"))
    designer.session.open(str(designer.folder / "scene.json"), as_copy=True)
    with designer.session.edit("Add a variable") as graph:
        graph.add_variable("mood")
    (designer.folder / "taken.json").mkdir()
    for name in ("taken.json", "gaits.json"):
        with pytest.raises(kt.KinetreeError):
            designer.session.save(designer.folder / name)
    assert len(list(designer.folder.iterdir())) == 3 and designer.session.modified
    assert designer.session.save(designer.folder / "mine.json") == [designer.folder / "mine.gaits.json"]
    assert (designer.folder / "gaits.json").read_text() == original


def test_rules_are_completed_checked_and_run_as_they_are_typed(director, designer):
    director.open(room())
    rules = director.panels.rules
    designer.click(director.panels.mind.tabs["Rules"])
    designer.click(rules.text)
    director.type(rules.text, "# \n")
    director.type(rules.text, "if fur\tne\t*me then ")
    assert rules.text.toPlainText() == "# \nif furniture near *me then "
    assert rules.faults.text().startswith("line 2, column 2") and "move_to" in rules.faults.text()
    director.type(rules.text, "face near table")
    assert not rules.faults.isVisible() and not designer.session.all_problems
    director.carry("table", 0, 2, height=0.8, keys=CTRL)
    director.play(0.25)
    assert rules.text.truths == pytest.approx([0.5], abs=0.01)  # 2 m is halfway from N = 1 to F = 3

    designer.click(rules.text.gutter.mapTo(designer.window, rules.text.gutter.bars()[0].center().toPoint()))
    view = director.viewport.view.scene
    assert view.heat_at(director.viewport.lens, director.viewport.lens.pixels([0, 0, 2])) == pytest.approx(
        0.5, abs=0.01
    )
    designer.press("Ctrl+Z")
    designer.press("Ctrl+Z")
    assert rules.text.toPlainText() == "# "


def test_a_typed_heatmap_follows_a_drag_in_truth_but_not_in_the_memory_of_one_who_looks_away(director, designer):
    director.open(room(heading=180, knows=["table"]))
    designer.press("Space")
    bar, view = director.panels.heatmaps, director.viewport.view.scene
    designer.click(bar.place)
    director.type(bar.place, "near table")
    centres = []
    director.carry("table", -2, 2, height=0.8, each_move=lambda: centres.append(view.heat.grid.centroid[0]))
    assert centres == sorted(set(centres), reverse=True) and centres[-1] < -1.5
    designer.click(bar.remembered)
    assert view.heat.grid.centroid[0] == pytest.approx(0, abs=0.05)
    designer.click(bar.remembered)
    for insight_, switch in director.panels.staging.switches.items():
        was = insight_ in view.shown
        switch.trigger()
        assert (insight_ in view.shown) != was
        switch.trigger()
    assert set(director.panels.staging.switches) == set(Insight)


def test_every_kind_of_field_is_edited_in_the_inspector(director, designer):
    director.open(room())
    director.list_click("ann")
    rows = director.rows
    director.enter(rows["tags"].editor.line, 'staff, "a, b",staff')
    director.enter(rows["color"].editor.line, "teal")
    director.enter(rows["vision"].editor.form.rows["fov"].editor.box, "60")
    timeouts = rows["forgetting"].editor.form.rows["timeouts"].editor
    for table, name in ((timeouts, "furniture"), (rows["variables"].editor, "speed")):
        designer.click(director.reach(table.add))
        designer.pick(table.menu, name)
    director.enter(timeouts.editors["furniture"].box, "5")
    assert director.data["characters"]["ann"] == {
        "tags": ["staff", "a, b"],
        "color": "#008080",
        "vision": {"fov": 60},
        "forgetting": {"timeouts": {"furniture": 5}},
        "variables": {"speed": 0},
    }
    designer.click(director.reach(rows["vision"].editor.form.rows["fov"].reset))
    assert "vision" not in director.data["characters"]["ann"]

    designer.click(director.viewport.mapTo(designer.window, QPoint(director.viewport.width() - 5, 5)))
    designer.click(director.rows["terrain"].editor.add)
    table = director.rows["terrain"].editor.form.rows["heights"].editor.table
    designer.settle()
    designer.click(table.viewport().mapTo(designer.window, table.visualRect(table.model().index(4, 4)).center()))
    designer.type("2")
    designer.press("Return")
    director.play(0.25)
    assert director.world.characters["ann"].position[1] == pytest.approx(2)


def test_a_broken_scene_plays_on_and_each_problem_leads_to_its_place(director, designer):
    broken = mixed_gaits()
    broken["nodes"]["run"]["clip"] = "rn"
    (designer.folder / "broken.json").write_text(json.dumps(broken))
    data = room(
        goal=[-3, 0, 0], rules="if table near *me then look_at near table\nif tabel near *me then face near table"
    )
    data["objects"] |= {"bad": {"size": "big"}, "worse": 7}
    data["characters"] |= {"bob": {"graph": "broken.json", "position": [4, 0, 4]}, "cy": {"graph": "gone.json"}}
    data["characters"]["cy"]["position"] = [4, 0, -4]
    path = designer.folder / "scene.json"
    path.write_text(json.dumps(data))
    designer.drop(path)
    director.play(5)
    assert director.world.characters["ann"].position == pytest.approx([-3, 0, 0], abs=0.2)
    listed, session = designer.window.problems.list, designer.session

    def go_to(words):
        item = next(listed.item(at) for at in range(listed.count()) if words in listed.item(at).text())
        listed.itemClicked.emit(item)
        designer.settle()

    go_to('"worse"')
    go_to('object "bad"')
    assert session.items == (Item("bad"),) and director.rows["size"].faults.isVisible()
    go_to("bob's graph")
    assert (session.character, session.selection, session.inspects_scene) == ("bob", ("run",), False)
    go_to("gone.json")
    with session.edit("Add a variable") as graph:
        graph.add_variable("lost")
    assert "no graph to edit" in designer.message and not session.modified
    go_to("line 2, column 4")
    cursor = director.panels.rules.text.textCursor()
    assert (session.character, cursor.blockNumber(), cursor.positionInBlock()) == ("ann", 1, 3)


def test_a_clip_previewed_alone_leaves_the_scene_waiting_and_a_graph_gets_its_layout_back(director, designer):
    canvas = designer.viewer.width()
    director.open(room(goal=[-5, 0, 0]))
    assert designer.window.size().toTuple() == (1366, 768) and director.viewport.width() > 640
    director.play(1)
    world = director.world
    designer.session.enter("locomotion")
    designer.session.enter("locomotion/examples")
    designer.playback.set_solo(walk := "locomotion/examples/walk", pinned=True)
    director.play(1)
    assert director.viewport.view.scene is None and designer.playback.preview.weights == {walk: 1}
    designer.playback.set_solo(None)
    assert director.world is world and designer.playback.time == world.time == pytest.approx(1)
    designer.press("Ctrl+N")
    assert director.viewport.view.scene is None and designer.viewer.width() == canvas
    assert designer.window.traces.isVisible() and designer.window.variables.isVisible()


def test_a_character_is_given_its_own_graph_and_a_dropped_model_becomes_a_mesh(director, designer):
    data = room()
    data["characters"]["bob"] = {"position": [-4, 0, -4]}
    director.open(data)
    designer.will_answer(designer.folder / "ann.json")
    designer.click(designer.window.ownership.copy)
    with designer.session.edit("Add a variable") as graph:
        graph.add_variable("mood")
    assert director.world.characters["ann"].get("mood") == 0 and designer.session.work.unsaved[1:] == ["ann.json"]
    with pytest.raises(kt.KinetreeError):
        director.world.characters["bob"].get("mood")

    model = designer.folder / "statue.glb"
    export_clips(kt.load("builtin:mannequin"), model)
    designer.drop(model, at=director.pixel([3, 0, -2]))
    statue = director.world.objects["statue"]
    assert statue.position == pytest.approx([3, 0, -2], abs=0.1) and 1.6 < statue.size[1] < 2
    assert director.data["objects"]["statue"]["file"] == "statue.glb"


def test_objects_rise_with_the_terrain_in_the_same_undo_step(director, designer):
    director.open(room())
    director.add("Terrain", 3, -3)
    heights = director.rows["terrain"].editor.form.rows["heights"].editor
    assert heights.model.headerData(5, Qt.Orientation.Vertical) == "2"
    heights.fill(heights.model.index(5, 4), "2")  # at z = 2; the table is halfway to the next row
    assert director.world.objects["table"].position.tolist() == [0, 1, 3]
    designer.session.undo()
    assert director.world.objects["table"].position.tolist() == [0, 0, 3] and "terrain" in director.data


def test_a_model_in_centimetres_comes_at_life_size_and_is_resized_in_proportion(director, designer):
    director.open(room())
    export_clips(kt.load("builtin:mannequin"), model := designer.folder / "statue.glb")
    edits.add_mesh(designer.session, model, [3, 0, -2], (100, 200, 50))
    statue = director.world.objects["statue"]
    assert statue.size.tolist() == [1, 2, 0.5] and "centimetres" in designer.message
    director.viewport.setFocus()
    designer.press("R")
    director.drag([3.5, 1, -2], [4.5, 1, -2])
    designer.press("W")
    assert statue.size == pytest.approx([2, 4, 1], rel=0.1)


def test_a_nodes_place_is_completed_and_a_name_that_the_scene_lacks_is_marked_on_the_node(director, designer):
    director.open(room())
    session = designer.session
    with session.edit("Add a node") as graph:
        graph.add_node("membership", "close")
    session.select(["close"])
    designer.settle()
    box = designer.editor("place").text
    box.setFocus()
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Backspace)
    director.type(box, "near ta\t")
    assert designer.nodes["close"]["place"] == "near table " and not box.errors
    assert [step.label.split()[0] for step in session.work.journal.undoable] == ["Add", "Change"]

    session.rename_thing("table", "desk")
    session.pick([])
    designer.window.problems.picked.emit(*session.all_problems)
    designer.settle()
    assert session.selection == ("close",) and designer.editor("place").text.errors
    assert 'no object "table"' in designer.row("place").faults.text()
