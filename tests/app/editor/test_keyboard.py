"""Working through the inspector with the keys, and editing several things at once."""

import pytest
from PySide6 import QtWidgets
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.app.editor.designer import clip, graph_json, mixed_gaits
from tests.app.editor.test_machines import ends, gaits, go_inside

SHIFT = Qt.KeyboardModifier.ShiftModifier
focused = QtWidgets.QApplication.focusWidget


@pytest.fixture
def mix(designer):
    designer.open(mixed_gaits() | {"variables": {"pace": {"type": "float"}}})
    designer.select("mix")
    return designer


def test_tab_goes_down_a_page_and_shift_tab_up_it(designer):
    points = [{"at": 0, "pose": {"node": "walk"}}]
    designer.open(graph_json({"walk": clip("walk"), "mix": {"type": "blend_1d", "points": points}}))
    designer.select("mix")
    value, points = designer.editor("value"), designer.editor("points")
    designer.click(points.add)
    order = [designer.page.title, value.number.box, value.choice, points.add]
    order += [each for entry in points.entries for each in (entry.parts[0].box, entry.parts[1].choice)]
    order += [designer.editor("sync").choice, designer.editor("measure").choice]
    assert focused() is order[6]  # the new point's place
    designer.click(designer.page.title)
    for keys, fields in (("Tab", [*order[1:], order[0]]), ("Shift+Tab", order[::-1])):
        for field in fields:
            designer.press(keys)
            assert focused() is field


def test_a_node_is_named_and_filled_in_without_the_mouse(mix):
    mix.add_node("spring")
    mix.press("F2")
    for text in ("eased", "min(pace / 0.4, 1)"):
        mix.type(text)
        mix.press("Tab")
    mix.press("Tab")
    mix.type("0.3")
    mix.press("Return")
    assert mix.nodes["eased"] == {"type": "spring", "value": {"expr": "min(pace / 0.4, 1)"}, "half_life": 0.3}
    mix.press("Esc")
    assert focused() is mix.viewer


def test_space_ticks_a_box_that_tab_came_to_and_otherwise_pauses(mix):
    mix.select("walk")
    mix.click(mix.editor("end").box)
    mix.press("Tab")
    mix.press("Space")
    assert mix.nodes["walk"]["loop"] is False
    assert mix.playback.playing
    mix.click(mix.editor("mirror").box)
    mix.press("Space")
    assert mix.nodes["walk"]["mirror"] is True
    assert not mix.playback.playing


def test_the_keys_go_back_to_the_canvas_after_a_rename(mix):
    mix.press("F2")
    mix.type("gait")
    mix.press("Return")
    mix.press("M")
    assert mix.nodes["gait"]["muted"]


@pytest.mark.parametrize("finished", [True, False])
def test_the_pointer_brings_the_keys_to_the_canvas_unless_something_is_half_typed(mix, finished):
    mix.click(box := mix.editor("weight").number.box)
    mix.type("0.7")
    if finished:
        mix.press("Return")
    QTest.mouseMove(mix.window.windowHandle(), mix.point(box))
    QTest.mouseMove(mix.window.windowHandle(), mix.empty_spot())
    assert focused() is (mix.viewer if finished else box)


def test_a_click_takes_a_whole_name_but_places_the_cursor_in_an_expression(mix):
    mix.enter(mix.editor("weight").number.box, "pace / 2")
    mix.click(mix.page.title)
    assert mix.page.title.selectedText() == "mix"
    mix.click(line := mix.editor("weight").expression.line)
    assert not line.hasSelectedText()
    assert line.width() > 0.9 * mix.row("weight").width()


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [("pace", {"var": "pace"}, ""), ("pase", 0.25, "not a number"), ("pace * (1 +", 0.25, "the expression ends")],
)
def test_words_are_typed_over_a_number(mix, text, source, message):
    mix.enter(mix.editor("weight").number.box, text)
    assert mix.nodes["mix"]["weight"] == source
    assert message in mix.message
    assert mix.editor("weight").choice.isVisible()


def test_a_mask_s_joint_is_found_by_name_even_before_the_graph_has_an_asset(designer):
    designer.add_node("layer")
    mask = designer.editor("mask")
    designer.enter(mask.finder.line, "left_hand")
    designer.type("0.4")
    designer.press("Return")
    assert designer.nodes["layer"]["mask"] == {"hips": 1, "left_hand": 0.4}
    designer.enter(mask.finder.line, "tail")
    assert 'no joint "tail"' in designer.message


def test_nodes_of_one_type_are_edited_together_in_one_step(mix):
    before = mix.data
    mix.select("walk")
    mix.click(mix.header("run"), keys=SHIFT)
    assert [name for name, row in mix.page.form.rows.items() if row.mixed.isVisible()] == ["clip"]
    mix.enter(mix.editor("sync_group").line, "gaits")
    assert [mix.nodes[name] for name in ("walk", "run")] == [clip(name, sync_group="gaits") for name in ("walk", "run")]
    mix.press("Ctrl+Z")
    assert mix.data == before
    mix.click(mix.row("clip").mixed)
    assert mix.nodes["walk"] == mix.nodes["run"]
    assert not mix.row("clip").mixed.isVisible()
    mix.click(mix.header("mix"), keys=SHIFT)
    assert not hasattr(mix.page, "form")


def test_a_drag_with_shift_makes_the_way_back_too_and_both_are_edited(designer):
    chart = go_inside(designer, gaits())
    designer.drag(chart.edge("run"), chart.box("idle"), keys=SHIFT)
    designer.enter(designer.editor("duration").box, "0.7")
    assert designer.nodes["m"]["transitions"][3:] == [
        {"from": "run", "to": "idle", "duration": 0.7},
        {"from": "idle", "to": "run", "duration": 0.7},
    ]
    designer.drag(chart.edge("*"), chart.box("idle"), keys=SHIFT)
    assert ends(designer)[5:] == [("*", "idle")]


def test_states_are_duplicated_with_their_orders_and_the_transitions_among_them(designer):
    data = gaits() | {"variables": {"tired": {"type": "float"}, "wet": {"type": "float"}}}
    data["nodes"]["m"]["states"][1]["on_enter"] = [{"var": "tired", "go_to": 1}]
    chart = go_inside(designer, data)
    designer.click(chart.box("walk"))
    designer.click(designer.editor("on_enter").add)
    designer.click(chart.box("run"), keys=SHIFT)
    before = designer.data
    designer.press("Ctrl+D")
    orders = [{"var": "tired", "go_to": 1}, {"var": "wet", "go_to": 0}]
    assert designer.nodes["m"]["states"][3:] == [
        {"name": "walk_2", "pose": {"node": "walk"}, "on_enter": orders},
        {"name": "run_2", "pose": {"node": "run"}},
    ]
    assert ends(designer)[3:] == [("walk_2", "run_2")]
    assert len(set(chart.view.places.values())) == 6
    designer.press("Ctrl+Z")
    assert designer.data == before


def test_a_node_and_a_state_are_named_as_they_are_searched_for(designer):
    chart = go_inside(designer, gaits())
    designer.double_click(chart.corner(30, 20))
    designer.type("stroll = walk")
    designer.press("Return")
    assert designer.nodes["m"]["states"][3] == {"name": "stroll", "pose": {"node": "walk"}}
    designer.press("Esc")
    for query in ("eased = spring", "eased=remap", "spr"):
        designer.add_node(query)
    assert [designer.nodes[name]["type"] for name in ("eased", "eased_2", "spring")] == ["spring", "remap", "spring"]


def test_a_sub_graph_takes_a_variable_like_one_outside_and_a_later_float_is_an_amount(designer):
    speed = {"type": "float", "default": 1, "min": 0, "max": 7, "rate": 3}
    designer.open(graph_json({"part": {"type": "subgraph", "graph": {"nodes": {}}}}, variables={"speed": speed}))
    designer.double_click(designer.header("part"))
    panel = designer.window.variables
    for choice in ("speed", "Float"):
        designer.click(panel.add_button)
        offered = [action.text() for action in panel.add_menu.actions()]
        designer.pick(panel.add_menu, choice)
    assert "speed" not in offered
    amount = {"type": "float", "default": 0, "min": 0, "max": 1, "rate": 1}
    assert designer.nodes["part"]["graph"]["variables"] == {"speed": speed, "amount": amount}


def test_an_unfolded_variable_scrolls_into_view(designer):
    designer.open(mixed_gaits() | {"variables": {name: {"type": "float"} for name in "abcdef"}})
    row = designer.window.variables.rows["f"]
    designer.click(row.unfold)
    assert not any(each.visibleRegion().isEmpty() for each in (row.title, row.form.rows["max"]))


def test_tab_takes_the_joint_that_the_arrow_keys_came_to(designer):
    designer.add_node("socket")
    joint = designer.editor("joint").joint
    designer.click(joint.line)
    designer.type("left_han")
    QTest.keyClick(joint.completer.popup(), Qt.Key.Key_Down)
    designer.settle()
    QTest.keyClick(joint.completer.popup(), Qt.Key.Key_Tab)
    assert designer.nodes["socket"]["joint"] == "left_hand"
