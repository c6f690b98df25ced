import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.app.editor.designer import clip, graph_json, mixed_gaits

RIGHT = Qt.MouseButton.RightButton


def space(type, places, **fields):
    nodes = {name: clip(name) for name in places}
    points = [{"at": at, "pose": {"node": name}} for name, at in places.items()]
    return graph_json(nodes | {"space": {"type": type, "points": points, **fields}}, output={"node": "space"})


def plot_of(designer, data, node="space"):
    """The plot, and a function from its places to the window's points."""
    designer.open(data)
    designer.select(node)
    plot = designer.page.view.plot
    return plot, lambda *place: plot.mapTo(designer.window, plot.to_widget(place).toPoint())


def places(designer):
    return [point["at"] for point in designer.nodes["space"]["points"]]


TRIANGLE = {"idle": [0, 0], "walk": [2, 0], "run": [0, 2]}


def test_the_cursor_sets_a_variable_and_a_literal_and_the_weights_follow(designer):
    data = space("blend_2d", TRIANGLE, x={"var": "side"}) | {"variables": {"side": {"type": "float"}}}
    plot, at = plot_of(designer, data)
    assert len(plot.lines) == 3
    designer.drag(at(1.5, 1.5), at(0.5, 1))
    designer.play(0.1)
    assert (designer.playback.value("side"), designer.nodes["space"]["y"]) == pytest.approx((0.5, 1), abs=0.03)
    assert plot.weights == pytest.approx({0: 0.25, 1: 0.25, 2: 0.5}, abs=0.03)
    designer.press("Ctrl+Z")
    assert designer.data == data


def test_points_are_dragged_added_and_removed_in_one_step_each(designer):
    plot, at = plot_of(designer, space("blend_2d", TRIANGLE))
    designer.drag(at(2, 0), at(1.5, 0.5))
    assert places(designer)[1] == pytest.approx([1.5, 0.5], abs=0.03)
    designer.click(at(1.8, 1.8), RIGHT)
    designer.pick(designer.page.view.menu, "Add a point here…")
    designer.type("jog")
    designer.press("Return")
    assert places(designer)[3] == pytest.approx([1.8, 1.8], abs=0.03)
    assert designer.wires()["space", "points", 3, "pose"] == "jog"
    assert len(plot.lines) == 5
    designer.click(at(0, 0), RIGHT)
    designer.pick(designer.page.view.menu, "Remove this point")
    assert [dot.label for dot in plot.dots] == ["walk", "run", "jog"]
    for _ in range(3):
        designer.press("Ctrl+Z")
    assert designer.data == space("blend_2d", TRIANGLE)


def test_a_measured_point_stands_at_its_speed_and_moves_only_along_the_other_axis(designer):
    plot, at = plot_of(designer, space("blend_2d", TRIANGLE, y_measure="forward"))
    assert plot.dots[1].place == pytest.approx((2, 1.3), abs=0.05)
    designer.drag(at(2, 1.3), at(1, 4))
    assert plot.dots[1].place == pytest.approx((1, 1.3), abs=0.05)


def test_a_directional_space_has_rings_and_spokes_and_shows_an_expression_s_cursor(designer):
    points = {"idle": [0, 0], "walk": [0, 1], "run": [0, 2], "side_step_left": [1, 0]}
    data = space("blend_2d", points, mode="directional", x={"expr": "v / 2"}, y={"expr": "v"})
    plot, at = plot_of(designer, data | {"variables": {"v": {"type": "float", "default": 1}}})
    rings = [line for line in plot.lines if len(line) > 2]
    assert [np.hypot(*ring[7]) for ring in rings] == pytest.approx([1, 2])
    assert len(plot.lines) - len(rings) == 2
    assert plot.cursor_place == pytest.approx([0.5, 1])
    designer.click(at(-1, -1))
    assert "follows a wire or an expression" in designer.message


def test_a_3d_space_is_turned_and_a_drag_in_a_plane_keeps_the_third_axis(designer):
    points = {"idle": [0, 0, 0], "walk": [2, 0, 0.5], "run": [0, 2, 0], "jog": [1, 1, 2]}
    plot, at = plot_of(designer, space("blend_3d", points))
    assert len(plot.lines) == 6
    before = at(1, 1, 2)
    designer.drag(designer.point(plot), designer.point(plot) + QPoint(60, 0), RIGHT)
    assert (at(1, 1, 2) - before).manhattanLength() > 20
    designer.choose(designer.page.view.plane, "x and z")
    designer.drag(at(1, 1, 2), at(1.5, 1, 1.5))
    assert places(designer)[3] == pytest.approx([1.5, 1, 1.5], abs=0.03)
    assert designer.window.inspector.scroller.horizontalScrollBar().maximum() == 0


def test_a_1d_point_can_t_be_dropped_on_another(designer):
    _, at = plot_of(designer, space("blend_1d", {"idle": 0, "walk": 1, "run": 4}))
    designer.drag(at(4), at(1))
    assert places(designer)[2] < 2
    assert not designer.session.graph.problems


def test_a_remap_s_keys_are_dragged_and_added_and_its_card_shows_its_value(designer):
    data = mixed_gaits()
    data["nodes"]["curve"] = {"type": "remap", "value": 0.5}
    data["nodes"]["mix"]["weight"] = {"node": "curve"}
    plot, at = plot_of(designer, data, "curve")
    assert designer.drawing.boxes["curve"].live_line.text() == "= 0.5"
    designer.drag(at(1, 1), at(1, 0.5))
    assert plot.cursor_place == pytest.approx([0.5, 0.25], abs=0.02)
    designer.double_click(at(0.5, 0.9))
    assert designer.playback.preview.weights["run"] == pytest.approx(0.9, abs=0.03)
    designer.click(at(0.5, 0.9), RIGHT)
    assert len(designer.nodes["curve"]["keys"]) == 2


def test_a_mask_colours_the_character_while_its_node_is_selected(designer, monkeypatch):
    data = mixed_gaits()
    stage, shown = designer.window.stage, []
    joints = designer.playback.preview.joints
    data["nodes"]["top"] = {"type": "layer", "mask": {joints[-1]: 0.5}}
    designer.open(data)
    monkeypatch.setattr(stage.viewport, "show_figure", lambda figure, dt: shown.append(figure.joint_weights))
    designer.select("top")
    assert shown[-1].tolist() == [0] * (len(joints) - 1) + [0.5] and stage.legend.isVisible()
    designer.select("mix")
    assert shown[-1] is None and not stage.legend.isVisible()


def test_an_expression_s_fault_is_marked_at_its_column(designer):
    designer.add_node("expression")
    line = designer.editor("expr").line
    designer.enter(line, "1 + sped")
    assert line.marked == 4
    assert designer.row("expr").faults.text().startswith("column 5")
    designer.enter(line, "1 + 2")
    assert line.marked is None


def test_a_clip_is_tried_in_a_slot_without_an_edit(designer):
    designer.open(
        graph_json({"idle": clip("idle"), "s": {"type": "slot", "base": {"node": "idle"}}}, output={"node": "s"})
    )
    designer.select("s")
    designer.choose(designer.page.view.clip, "walk  (clip of body)")
    designer.play(0.4)
    assert designer.drawing.boxes["s"].live_line.text() == "▶ walk"
    assert np.linalg.norm(designer.playback.preview.velocity) == pytest.approx(1.3, abs=0.3)
    designer.click(designer.page.view.stop)
    designer.play(0.4)
    assert designer.playback.preview.weights == {"idle": 1}
    assert not designer.session.modified
