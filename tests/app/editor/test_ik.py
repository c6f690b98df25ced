import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import graph_core as kt
from app.editor import compiling
from tests.app.editor.designer import LEFT, NO_KEYS, clip, graph_json
from viewport.camera import Camera
from viewport.grips import Arrow

TARGET = [0.3, 1.2, 0.3]


def open_node(designer, node, base="idle", **sections):
    nodes = {"base": clip(base), "it": node | {"pose": {"node": "base"}}}
    designer.open(graph_json(nodes, output={"node": "it"}, **sections))
    designer.select("it")
    return designer.window.stage.viewport


def reach(**fields):
    return {"type": "two_bone_ik", "tip": "left_hand", "target": TARGET} | fields


def on_screen(viewport, point):
    return viewport.mapTo(viewport.window(), QPoint(*np.rint(viewport.lens.pixels(point)).astype(int).tolist()))


def joint(designer, name):
    preview = designer.playback.preview
    return preview.positions[preview.joints.index(name)]


def gizmo_at(viewport):
    (gizmo,) = viewport.view.gizmos.shown
    return gizmo.placement.position


def test_an_arrow_drags_a_literal_along_its_axis_as_one_undo_step_and_escape_takes_a_drag_back(designer):
    viewport, handle = open_node(designer, reach()), designer.window.windowHandle()
    shaft = np.add(TARGET, [0, 40 * viewport.lens.pixel_size(TARGET), 0])
    start, end, yaw = (
        on_screen(viewport, shaft),
        on_screen(viewport, np.add(shaft, [0, 0.2, 0])),
        viewport.view.camera.yaw,
    )
    QTest.mouseMove(handle, start)
    assert isinstance(grip := viewport.view.gizmos.hovered[1], Arrow) and grip.axis == 1
    designer.drag(start, end + QPoint(9, 0))
    assert designer.nodes["it"]["target"] == [0.3, pytest.approx(1.4, abs=0.01), 0.3]
    assert joint(designer, "left_hand") == pytest.approx(designer.nodes["it"]["target"], abs=1e-4)
    designer.press("Ctrl+Z")
    assert designer.nodes["it"]["target"] == TARGET and designer.session.undo_label is None

    QTest.mousePress(handle, LEFT, NO_KEYS, start)
    QTest.mouseMove(handle, end)
    assert designer.nodes["it"]["target"] != TARGET
    designer.press("Esc")
    QTest.mouseMove(handle, end + QPoint(30, 0))
    QTest.mouseRelease(handle, LEFT, NO_KEYS, end)
    assert designer.nodes["it"]["target"] == TARGET and designer.session.undo_label is None
    assert viewport.view.camera.yaw == yaw


def test_a_variable_is_set_live_and_the_camera_waits_for_the_drag_then_catches_up(designer):
    variables = {"goal": {"type": "vector", "default": TARGET}}
    viewport = open_node(designer, reach(target={"var": "goal"}), "walk", variables=variables)
    start, camera = on_screen(viewport, TARGET), viewport.view.camera
    held = camera.target
    designer.drag(start, start + QPoint(-40, -30), each_move=lambda: designer.play(0.2))
    assert camera.target == pytest.approx(held) and not designer.session.modified
    assert (on_screen(viewport, designer.playback.value("goal")) - start - QPoint(-40, -30)).manhattanLength() <= 2
    designer.play(0.05)
    assert np.linalg.norm(camera.target - held) < 0.3
    designer.play(2)
    assert camera.target[2] == pytest.approx(designer.playback.preview.position[2], abs=0.25)


def test_a_point_in_the_characters_space_turns_with_it_and_stays_put_when_the_space_changes(designer):
    viewport = open_node(designer, reach(space="character", target=[0.2, 1.2, 0.4]))
    designer.playback.preview.place((5, 0, 0), 90)
    designer.play(0)
    assert gizmo_at(viewport) == pytest.approx([5.4, 1.2, -0.2])
    start = on_screen(viewport, gizmo_at(viewport))
    designer.drag(start, start + QPoint(-8, -15))
    assert (on_screen(viewport, joint(designer, "left_hand")) - start - QPoint(-8, -15)).manhattanLength() <= 2
    before = gizmo_at(viewport)
    designer.choose(designer.editor("space").choice, "world")
    assert designer.nodes["it"]["target"] == pytest.approx(before, abs=1e-3)


def test_an_expression_is_only_marked_and_an_offset_has_no_gizmo(designer):
    viewport = open_node(designer, reach(pole={"expr": "[1, 2 * 0.5, -1]"}))
    target, pole = viewport.view.gizmos.shown
    assert target.moved and not pole.moved and pole.placement.position == pytest.approx([1, 1, -1])
    override = {"type": "joint_override", "joint": "head", "position": [0, 1.7, 0]}
    for fields, count in (({}, 0), ({"space": "world", "mode": "additive"}, 0), ({"space": "world"}, 1)):
        assert len(open_node(designer, override | fields).view.gizmos.shown) == count


@pytest.mark.parametrize("query", ["two bone", "ccd"])
def test_a_new_ik_node_works_at_once_and_leaves_the_hand_where_it_was(designer, query):
    designer.open(graph_json({"base": clip("walk")}, output={"node": "base"}))
    designer.play(1)
    hand = joint(designer, "left_hand")
    designer.drag(designer.output("base"), designer.empty_spot() + QPoint(-200, 60))
    designer.type(query)
    designer.press("Return")
    designer.window.commands.to_output.trigger()
    assert designer.session.problems == [] and designer.playback.preview.chain(designer.session.selection[0])
    assert joint(designer, "left_hand") == pytest.approx(hand, abs=2e-3)


def test_a_new_pole_leaves_the_elbow_where_it_was_and_a_new_variable_the_target(designer):
    open_node(designer, reach())
    elbow = joint(designer, "left_lower_arm")
    designer.choose(designer.editor("pole").choice, "Vector")
    designer.choose(designer.editor("target").choice, "New variable")
    assert len(designer.nodes["it"]["pole"]) == 3 and designer.data["variables"]["target"]["default"] == TARGET
    assert joint(designer, "left_lower_arm") == pytest.approx(elbow, abs=0.01)


def test_a_joint_is_picked_in_the_viewport_and_the_target_moves_to_its_limb(designer):
    viewport, stage = open_node(designer, reach()), designer.window.stage
    button, foot = designer.editor("tip").joint.pick, joint(designer, "left_foot")
    designer.click(button)
    designer.press("Esc")
    assert not button.isChecked() and not stage.banner.isVisible()
    designer.click(button)
    QTest.mouseMove(designer.window.windowHandle(), on_screen(viewport, foot))
    assert stage.picking.picker.names[stage.picking.picker.hovered] == "left_foot" and stage.banner.isVisible()
    designer.click(on_screen(viewport, foot))
    assert designer.nodes["it"]["tip"] == "left_foot" and not button.isChecked()
    assert designer.nodes["it"]["target"] == pytest.approx(foot, abs=1e-3)


def test_joints_are_completed_listed_and_limited(designer):
    viewport = open_node(designer, reach(type="ccd_ik", root="left_upper_arm"))
    name = designer.editor("root").joint
    designer.click(name.line)
    designer.press("Ctrl+A")
    designer.type("T_SHOULD")
    assert name.completer.completionCount() == 2
    QTest.keyClick(name.completer.popup(), Qt.Key.Key_Down)
    QTest.keyClick(name.completer.popup(), Qt.Key.Key_Return)
    designer.settle()
    assert designer.nodes["it"]["root"] == "left_shoulder"

    limits = designer.editor("limits")
    designer.enter(limits.adder.line, "Left_Lower_Arm")
    designer.enter(limits.cards["left_lower_arm"].form.rows["bend"].editor.boxes[1], "40")
    assert designer.nodes["it"]["limits"] == {"left_lower_arm": {"bend": [0, 40]}}
    assert [limit.bend for limit in designer.playback.preview.chain("it").limits.values()] == [(0, 40)]
    assert viewport.view.overlays["chains"]
    designer.click(limits.cards["left_lower_arm"].remove)
    assert designer.nodes["it"]["limits"] == {} and limits.adder.line.text() == ""
    designer.select("base")
    assert not viewport.view.overlays["chains"]

    designer.open(graph_json({"it": {"type": "spring_chain"}}))
    designer.select("it")
    roots = designer.editor("roots")
    for each in ("left_hand", "right_hand"):
        designer.enter(roots.adder.line, each)
    designer.click(roots.entries[0].remove)
    assert designer.nodes["it"]["roots"] == ["right_hand"]


def test_the_chosen_ground_is_walked_on_and_saved_with_the_graph(designer):
    stage = designer.window.stage
    try:
        designer.open(graph_json({"base": clip("run")}, output={"node": "base"}, preview={"ground": "Stairs"}))
        assert stage.ground.currentText() == "Stairs" and not designer.session.problems
        designer.choose(stage.ground, "Flat")
        assert "preview" not in designer.data
        designer.session.undo()
        assert stage.ground.currentText() == "Stairs" and not designer.session.modified
        designer.choose(stage.ground, "Slope")
        assert designer.data["preview"] == {"ground": "slope"}
        designer.playback.restart()
        designer.play(1)
        _, y, z = designer.playback.preview.position
        assert z > 2 and y == pytest.approx((z - 1) * np.tan(np.radians(20)))
        assert stage.viewport.view.camera.target[1] == pytest.approx(y + 0.9, abs=0.25)
    finally:
        designer.open(graph_json({"base": clip("run")}, output={"node": "base"}, preview={"ground": "lava"}))
        stage.viewport.view.camera.pitch = Camera().pitch
    assert [(each.severity, each.field) for each in designer.session.problems] == [("warning", ("preview", "ground"))]
    assert designer.playback.preview.position[1] == 0 and stage.viewport.view.ground is None


def test_a_mesh_can_be_hidden(designer):
    viewport, menu = open_node(designer, reach()), designer.window.stage.meshes
    menu.actions()[0].toggle()
    assert viewport.view.subject.body.meshes == designer.playback.preview.meshes[1:]
    menu.actions()[0].toggle()
    assert viewport.view.subject.body.meshes == designer.playback.preview.meshes


@pytest.mark.usefixtures("own_nodes")
def test_a_users_node_that_raises_is_marked_while_the_rest_plays_and_cleared_when_it_stops(designer):
    @kt.node("test.fragile")
    class Fragile:
        load: float = 0

        def run(self, pose, dt):
            if self.load[0] > 1:
                raise ValueError(f"snapped at {pose.time[0]}")

    open_node(designer, {"type": "test.fragile", "load": {"var": "x"}}, "walk", variables={"x": {"type": "float"}})
    problems, sound = designer.window.problems.list, designer.drawing.boxes["it"].card
    designer.playback.drive("x", 2.0)
    designer.play(1)
    assert problems.count() == 1 and "snapped at" in problems.item(0).text()
    assert designer.drawing.boxes["it"].card != sound and "snapped" in designer.page.form.faults.text()
    assert designer.playback.preview.position[2] > 1
    designer.playback.drive("x", 0.0)
    for _ in range(12):
        designer.playback.advance(0.05)
    assert problems.count() == 0 and designer.drawing.boxes["it"].card == sound
    designer.session.new()


def test_a_stage_is_compiled_in_a_process_while_the_window_says_so_and_plays_on(designer, qtbot, monkeypatch):
    open_node(designer, {"type": "look_at", "target": TARGET})
    playback, banner = designer.playback, designer.window.stage.banner
    hooks = [hook for stage in playback.preview._simulation.program.stages.values() for hook in stage.hooks if hook]
    assert all(map(compiling.is_cached, hooks))
    designer.window.session.select(["base"])
    designer.window.commands.to_output.trigger()
    monkeypatch.setattr(compiling, "is_cached", lambda hook: False)
    monkeypatch.setattr("graph_core.runtime.deferring.hooks._loaded", {})
    playback._timer.start()
    try:
        designer.session.undo()
        process, began = playback.compiler._process, playback.time
        assert 'Compiling "it"' in banner.text() and banner.isVisible() and not playback.preview.chain("it")
        qtbot.waitUntil(lambda: not playback.warming, timeout=120_000)
    finally:
        playback.stop()
    assert process.returncode == 0 and playback.time > began
    assert playback.preview.chain("it") and not banner.isVisible()
