"""The canvas's commands and gestures, by mouse and keys. Each must be exactly one undo step."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from app.editor.canvas.dragging import Cargo, DraggedClip, DraggedVariable
from app.editor.session import OUTPUT
from tests.app.editor.designer import LEFT, NO_KEYS, clip, mixed_gaits

RIGHT, CTRL = Qt.MouseButton.RightButton, Qt.KeyboardModifier.ControlModifier
PLACES = {"walk": [0, 0], "run": [0, 140], "mix": [300, 60], OUTPUT: [620, 60]}


@pytest.fixture
def mix(designer):
    designer.open(mixed_gaits() | {"layout": PLACES, "variables": {"pace": {"type": "float", "default": 0.5}}})
    designer.viewer.look_at(QPointF(380, 200), 0.6)
    return designer


@contextmanager
def one_step(designer):
    before = designer.data
    yield
    after = designer.data
    assert after != before, designer.message
    designer.session.undo()
    assert designer.data == before
    designer.session.redo()
    assert designer.data == after


def at(designer, x, y):
    return designer.on_canvas(QPointF(x, y))


def select_clips(designer):
    designer.drag(at(designer, -40, -40), at(designer, 100, 200))
    assert designer.session.selection == ("run", "walk")


def on_wire(designer, target, share=0.5):
    wire = next(wire for link, wire in designer.drawing.wires.items() if (link.target, *link.field) == target)
    return designer.on_canvas(wire.path().pointAtPercent(share))


def drop(designer, thing, point):
    cargo = Cargo(thing)
    for event in (QtGui.QDragEnterEvent, QtGui.QDragMoveEvent, QtGui.QDropEvent):
        made = event(QPointF(point), Qt.DropAction.CopyAction, cargo, LEFT, NO_KEYS)
        QtWidgets.QApplication.sendEvent(designer.window.windowHandle(), made)
    designer.settle()


def test_a_locomotion_tree_is_built_from_nothing(designer):
    designer.viewer.look_at(QPointF(-300, 0), 0.6)
    for index, name in enumerate(("idle", "walk", "run")):
        designer.add_node(name, at=at(designer, -700, -200 + 130 * index))
    assert designer.data["output"] == {"node": "idle"}
    designer.add_node("blend 1d", at=at(designer, -420, 100))
    designer.drag(at(designer, -740, -240), at(designer, -600, 100))
    designer.drag(designer.output("walk"), designer.input("blend_1d", "points"))
    designer.drag(designer.output("blend_1d"), designer.input(OUTPUT))
    designer.drag(designer.input("blend_1d", "value"), at(designer, -600, 260))
    designer.press("Return")
    designer.drag(designer.output("blend_1d"), at(designer, -200, 200))
    designer.type("one shot")
    designer.press("Return")
    designer.drag(designer.input("one_shot", "action"), at(designer, -300, -200))
    designer.type("wave")
    designer.press("Return")
    designer.click(designer.input("one_shot", "trigger"), RIGHT)
    designer.pick(designer.window.canvas.part_menu, "Promote to a variable")
    designer.drag(designer.output("one_shot"), designer.input(OUTPUT))
    designer.press("Ctrl+L")
    assert not designer.overlaps() and not [each for each in designer.session.problems if each.severity == "error"]
    slider = designer.window.variables.rows["speed"].control.slider
    designer.drag(designer.point(slider, 0), designer.point(slider, 1))
    designer.playback.drive("trigger", True)
    designer.play(0.3)
    assert designer.playback.preview.weights.keys() == {"wave"}
    designer.play(6)
    assert designer.playback.preview.weights == {"run": 1}


def test_a_node_led_from_the_final_pose_goes_before_the_output_and_one_from_another_only_branches(mix):
    mix.drag(mix.output("mix"), at(mix, 560, 200))
    mix.type("layer")
    with one_step(mix):
        mix.press("Return")
    assert (mix.wires()["layer", "base"], mix.wires()["out",]) == ("mix", "layer") and not mix.overlaps()
    mix.drag(mix.output("run"), at(mix, 300, 350))
    mix.type("time scale")
    mix.press("Return")
    assert (mix.wires()["time_scale", "pose"], mix.wires()["mix", "b"], mix.wires()["out",]) == ("run", "run", "layer")


def test_a_wire_s_menu_inserts_a_node_that_fits_both_its_ends(mix):
    mix.click(on_wire(mix, ("mix", "a")), RIGHT)
    mix.pick(mix.window.canvas.part_menu, "Insert a node…")
    assert {"layer", "time_scale"} <= (types := {offer.type for offer in mix.window.canvas.search._listed})
    assert not types & {"clip", "spring"}
    mix.type("time scale")
    with one_step(mix):
        mix.press("Return")
    assert (mix.wires()["time_scale", "pose"], mix.wires()["mix", "a"]) == ("walk", "time_scale") and not mix.overlaps()


def test_a_moved_node_leaves_no_picture_behind_when_a_frame_is_painted_in_between(mix):
    class Painted(QtCore.QObject):
        region = QtGui.QRegion()

        def eventFilter(self, watched, event):
            if event.type() == QtCore.QEvent.Type.Paint:
                self.region |= event.region()
            return False

    painted, glass, box = Painted(), mix.viewer.viewport(), mix.drawing.boxes["run"]
    mix.window.setUpdatesEnabled(True)
    QTest.qWait(100)
    glass.repaint()
    was = mix.viewer.mapFromScene(box.pos() + QPointF(10, 10))
    glass.installEventFilter(painted)
    box.moveBy(0, 300)
    glass.repaint(0, 0, 2, 2)
    mix.qtbot.waitUntil(lambda: painted.region.contains(was), timeout=2000)


def test_adding_a_node_never_zooms_out_until_its_ports_are_unreadable(mix):
    mix.press("Home")
    node = "mix"
    for _ in range(5):
        port = mix.drawing.boxes[node].outputs[0]
        offer = next(each for each in mix.window.canvas.adding.offers(port) if each.type == "time_scale")
        mix.window.canvas.adding.add(offer, (port.centre.x() + 60, 60), port)
        (node,) = mix.session.selection
        assert mix.viewer.zoom >= 0.5 and {node, OUTPUT} <= mix.drawing.in_view().keys()


def test_cut_paste_and_duplicate(mix):
    mix.press("Ctrl+A")
    mix.press("Ctrl+C")
    with one_step(mix):
        mix.press("Ctrl+V")
        assert mix.session.selection == ("mix_2", "run_2", "walk_2")
    assert mix.wires()[("mix_2", "a")] == "walk_2" and not mix.overlaps()
    mix.select("mix")
    with one_step(mix):
        mix.press("Ctrl+D")
    assert mix.wires()[("mix_3", "a")] == "walk" and not mix.overlaps()
    mix.select("walk")
    with one_step(mix):
        mix.press("Ctrl+X")
    mix.session.new()
    mix.press("Ctrl+V")
    assert (mix.nodes, mix.data["character"]) == ({"walk": clip("walk")}, "body")


def test_another_process_reads_what_was_copied(mix, qtbot):
    if QtGui.QGuiApplication.platformName() == "offscreen":
        pytest.skip("there is no clipboard to share")
    mix.select("walk")
    mix.press("Ctrl+C")
    script = "from PySide6.QtGui import QGuiApplication as A; app = A([]); print(app.clipboard().text())"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as other:
        qtbot.waitUntil(lambda: other.poll() is not None, timeout=30_000)
        assert json.loads(other.stdout.read())["nodes"] == {"walk": clip("walk")}


def test_foreign_text_is_not_pasted(mix):
    QtGui.QGuiApplication.clipboard().setText("<b>shopping</b>")
    mix.press("Ctrl+V")
    assert "no Kinetree nodes" in mix.message and not mix.session.modified


def test_moving_a_node_changes_one_line_even_where_another_has_no_place(designer):
    path = designer.open(mixed_gaits() | {"layout": {node: PLACES[node] for node in ("walk", "run", "mix")}})
    designer.session.save(path)
    before = path.read_text().splitlines()
    with one_step(designer):
        designer.drag(designer.header("mix"), designer.header("mix") + QPoint(0, 60))
    designer.session.save(path)
    assert sum(a != b for a, b in zip(before, path.read_text().splitlines(), strict=True)) == 1


def test_escape_calls_a_drag_off(mix):
    handle, start = mix.window.windowHandle(), mix.header("mix")
    QTest.mousePress(handle, LEFT, NO_KEYS, start)
    QTest.mouseMove(handle, start + QPoint(0, 80))
    mix.press("Esc")
    QTest.mouseRelease(handle, LEFT, NO_KEYS, start + QPoint(0, 80))
    assert mix.drawing.boxes["mix"].xy_pos == PLACES["mix"] and not mix.session.modified


def test_align_distribute_and_nudge(mix):
    mix.press("Ctrl+A")
    with one_step(mix):
        mix.press("Shift+W")
    assert [mix.data["layout"][node][1] for node in ("walk", "run", "mix")] == [0, 0, 0] and not mix.overlaps()
    mix.press("Ctrl+Z")
    with one_step(mix):
        mix.press("Shift+V")
    walk, middle, run = (mix.drawing.boxes[node].sceneBoundingRect() for node in ("walk", "mix", "run"))
    assert middle.top() - walk.bottom() == run.top() - middle.bottom() > 0
    with one_step(mix):
        mix.press("Right")
        mix.press("Shift+Right")
    assert mix.data["layout"]["walk"] == [24, 0]


def test_a_comment_is_titled_resized_coloured_and_carries_its_nodes(mix):
    select_clips(mix)
    with one_step(mix):
        mix.press("C")
        mix.type("Gaits")
        mix.press("Return")
    assert mix.data["comments"] == {"comment": {"title": "Gaits", "at": [-18, -48], "size": [192, 294]}}
    with one_step(mix):
        mix.drag(at(mix, 90, -30), at(mix, 90, 70))
    assert [mix.data["layout"][node][1] for node in ("walk", "run", "mix")] == [100, 240, 60]
    with one_step(mix):
        mix.drag(at(mix, 172, 344), at(mix, 222, 394))
    assert mix.data["comments"]["comment"]["size"] == pytest.approx([242, 344], abs=2)
    mix.click(at(mix, 90, 70), RIGHT)
    with one_step(mix):
        mix.window.workspace.canvas_actions.colors.actions()[3].trigger()
    mix.window.canvas.comment_menu.close()
    with one_step(mix):
        mix.click(at(mix, 500, 400))
        mix.press("Ctrl+L")
    box = mix.drawing.comments["comment"]
    assert {each.id for each in mix.viewer.held_by(box)} == {"walk", "run"}
    mix.click(mix.on_canvas(box.title_bar.center()))
    with one_step(mix):
        mix.press("Del")
    assert "comments" not in mix.data and len(mix.nodes) == 3


def test_a_reroute_point_is_added_moved_branched_from_and_deleted(mix):
    with one_step(mix):
        mix.double_click(on_wire(mix, ("mix", "b")))
    (dot,) = mix.drawing.dots.values()
    with one_step(mix):
        mix.drag(mix.on_canvas(dot.pos()), at(mix, 240, 300))
    assert mix.nodes["mix"]["b"]["via"][0] == pytest.approx([240, 300], abs=3)
    with one_step(mix):
        mix.drag(at(mix, 240, 300), mix.input(OUTPUT), keys=CTRL)
    assert mix.data["output"] == mix.nodes["mix"]["b"] and len(mix.drawing.dots) == 1
    mix.click(at(mix, 240, 300))
    with one_step(mix):
        mix.press("Del")
    assert mix.data["output"] == mix.nodes["mix"]["b"] == {"node": "run"}


def test_a_wire_offers_only_what_fits(mix):
    def listed(start):
        mix.drag(start, at(mix, 300, 400))
        found = mix.window.canvas.search.list
        titles = {found.item(row).text() for row in range(found.count())}
        mix.press("Esc")
        return titles & {"Layer", "Spring", "Clip", "pace  (variable)"}

    assert listed(mix.output("mix")) == {"Layer"}
    assert listed(mix.input("mix", "weight")) == {"Spring", "pace  (variable)"}


def test_a_node_dropped_on_a_wire_goes_into_it_and_can_be_dissolved(mix):
    mix.add_node("time scale", at=at(mix, 300, 300))
    with one_step(mix):
        mix.drag(mix.header("time_scale"), on_wire(mix, (OUTPUT,)) - QPoint(0, 10))
    assert (mix.wires()[("time_scale", "pose")], mix.wires()[("out",)]) == ("mix", "time_scale")
    assert not mix.overlaps()
    with one_step(mix):
        mix.press("Ctrl+Del")
    assert mix.data["output"] == {"node": "mix"}


def test_clips_and_variables_are_dropped_on_the_canvas_and_on_ports(mix):
    for thing, point in [
        (DraggedClip("body", "jog"), at(mix, 380, 400)),
        (DraggedClip("body", "idle"), mix.input("mix", "b")),
        (DraggedClip("body", "stroll"), mix.header("walk")),
        (DraggedVariable("pace"), mix.input("mix", "weight")),
        (DraggedVariable("pace"), at(mix, 600, 400)),
    ]:
        with one_step(mix):
            drop(mix, thing, point)
    assert mix.nodes["mix"] == {
        "type": "blend",
        "a": {"node": "walk"},
        "b": {"node": "idle"},
        "weight": {"var": "pace"},
    }
    assert (mix.nodes["jog"], mix.nodes["walk"]) == (clip("jog"), clip("stroll"))
    assert mix.nodes["pace"] == {"type": "expression", "expr": "pace"} and not mix.overlaps()
    drop(mix, DraggedVariable("pace"), mix.input("mix", "a"))
    assert "takes a pose" in mix.message


def test_muting_is_an_edit_and_previewing_is_not(mix):
    mix.select("run")
    mix.press("P")
    mix.select("mix")
    assert mix.playback.preview.weights == {"run": 1} and mix.drawing.boxes["run"].previewed
    assert mix.window.workspace.preview_notice.isVisible() and not mix.session.modified
    mix.press("Esc")
    assert len(mix.playback.preview.weights) == 2
    with one_step(mix):
        mix.press("M")
    assert mix.playback.preview.weights == {"walk": 1} and mix.drawing.boxes["mix"].card.muted


def test_a_value_node_that_feeds_nothing_is_previewed_as_its_value(mix):
    mix.add_node("pace", at=at(mix, 300, 300))
    mix.press("P")
    mix.play(0.1)
    assert mix.drawing.boxes["pace"].live_line.text() == "= 0.5"
    assert mix.playback.preview.weights == {"walk": 0.75, "run": 0.25}


def test_nodes_collapse_are_found_and_previewed_inside_and_expand(mix):
    original = mix.data
    mix.select("mix")
    mix.press("U")
    with one_step(mix):
        mix.press("Ctrl+G")
    assert list(mix.nodes) == ["group"]
    mix.press("Ctrl+F")
    mix.type("run")
    mix.press("Return")
    assert (mix.session.scope, mix.session.selection) == ("group", ("group/run",))
    mix.press("P")
    assert mix.playback.preview.weights == {"group/run": 1}
    mix.press("F")
    assert mix.viewer.visible_area.center().y() == pytest.approx(140 + 44, abs=3)
    mix.press("Esc")
    mix.press("Esc")
    with one_step(mix):
        mix.press("Ctrl+Shift+G")
    assert mix.data == original


@pytest.mark.parametrize(("text", "source"), [("0.9", 0.9), ("pace", {"var": "pace"}), ("pace/2", {"expr": "pace/2"})])
def test_an_input_is_typed_on_the_node(mix, text, source):
    with one_step(mix):
        mix.double_click(mix.input("mix", "weight") + QPoint(50, 0))
        mix.type(text)
        mix.press("Return")
    assert mix.nodes["mix"]["weight"] == source


def test_a_promoted_setting_has_a_slider_whose_drag_is_one_edit(mix):
    mix.select("walk")
    mix.click(mix.point(mix.row("start"), 0.1), RIGHT)
    with one_step(mix):
        mix.pick(QtWidgets.QApplication.activePopupWidget(), "Promote to a variable")
    slider = mix.window.variables.rows["start"].control.slider
    with one_step(mix):
        mix.drag(mix.point(slider, 0.02), mix.point(slider, 0.4))
    assert mix.data["variables"]["start"]["default"] == pytest.approx(0.4, abs=0.1)
    assert not mix.session.problems
