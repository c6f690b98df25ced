import random

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from app.editor.session import OUTPUT
from tests.app.editor.designer import clip, graph_json, mixed_gaits

MIXED = {("mix", "a"): "walk", ("mix", "b"): "run", ("out",): "mix"}


def test_a_file_with_no_layout_flows_left_to_right_and_is_not_marked_modified(designer):
    designer.open(mixed_gaits())
    x = {node: box.x() for node, box in designer.drawing.boxes.items()}
    assert x["walk"] == x["run"] < x["mix"] < x[OUTPUT]
    assert designer.wires() == MIXED
    assert not designer.overlaps()
    assert not designer.window.isWindowModified()


@pytest.mark.parametrize("seed", range(3))
def test_any_tangle_keeps_its_given_places_and_gets_free_ones_for_the_rest(designer, seed):
    dice = random.Random(seed)
    names = [f"n{index}" for index in range(30)]
    nodes = {name: {"type": "blend", "a": {"node": dice.choice(names)}} for name in names}
    layout = {name: [200 * index, 50 * index] for index, name in enumerate(dice.sample(names, 4 * seed))}
    designer.open(graph_json(nodes, output={"node": "n0"}, layout=layout))
    assert not designer.overlaps()
    assert {name: designer.drawing.boxes[name].xy_pos for name in layout} == layout


def test_tab_searches_types_and_clips(designer):
    designer.open(mixed_gaits())
    designer.click(designer.empty_spot())
    designer.press("Tab")
    designer.type("blend 1")
    designer.press("Return")
    designer.press("Tab")
    designer.type("idle")
    designer.press("Return")
    assert designer.nodes["blend_1d"] == {"type": "blend_1d"}
    assert designer.nodes["idle"] == clip("idle")
    assert designer.session.selection == ("idle",)
    assert not designer.overlaps()


def test_escape_or_no_match_adds_nothing(designer):
    designer.add_node("no such thing")
    assert designer.window.canvas.search.isVisible()
    designer.press("Esc")
    assert not designer.window.canvas.search.isVisible()
    assert designer.nodes == {}


def test_wires_are_drawn_moved_and_pulled_off_each_in_one_undo_step(designer):
    designer.open(mixed_gaits())
    designer.drag(designer.output("run"), designer.input(OUTPUT))
    assert designer.data["output"] == {"node": "run"}
    designer.drag(designer.input("mix", "a"), designer.input("mix", "b"))
    assert designer.wires() == {("mix", "b"): "walk", ("out",): "run"}
    designer.drag(designer.input("mix", "b"), designer.empty_spot())
    assert designer.nodes["mix"] == {"type": "blend", "weight": 0.25}
    for _ in range(3):
        designer.press("Ctrl+Z")
    assert designer.wires() == MIXED
    assert designer.data == mixed_gaits()


def test_a_wire_dropped_on_empty_canvas_asks_for_the_node_to_join(designer):
    designer.open(mixed_gaits())
    designer.drag(designer.output("mix"), designer.empty_spot())
    designer.type("layer")
    designer.press("Return")
    assert designer.nodes["layer"]["base"] == {"node": "mix"}


@pytest.mark.parametrize(
    ("start", "end", "reason"),
    [
        (("output", "walk"), ("input", "mix", "weight"), "takes a float"),
        (("input", "mix", "a"), ("input", "run", "speed"), "takes a float"),
        (("output", "mix"), ("input", "mix", "a"), "cycle"),
        (("output", "walk"), ("output", "run"), "both outputs"),
    ],
)
def test_a_refused_wire_says_why_and_leaves_the_old_ones(designer, start, end, reason):
    designer.open(mixed_gaits())
    designer.drag(*(getattr(designer, side)(*port) for side, *port in (start, end)))
    assert reason in designer.message
    assert designer.wires() == MIXED
    assert designer.data == mixed_gaits()


def test_the_spare_port_adds_points_that_stay_distinct(designer):
    designer.open(graph_json({"walk": clip("walk", velocity=[0, 0, 1.25]), "gait": {"type": "blend_1d"}}))
    designer.drag(designer.output("walk"), designer.input("gait", "points"))
    designer.drag(designer.output("walk"), designer.header("gait"))
    assert designer.nodes["gait"]["points"] == [{"at": at, "pose": {"node": "walk"}} for at in (1.25, 1.35)]


def test_a_node_that_grows_pushes_down_those_under_it(designer):
    nodes = {"walk": clip("walk"), "gait": {"type": "blend_1d"}, "a": clip("run"), "b": clip("run")}
    designer.open(graph_json(nodes, layout={"walk": [-220, 0], "gait": [0, 0], "a": [0, 110], "b": [20, 220]}))
    for _ in range(4):
        designer.drag(designer.output("walk"), designer.input("gait", "points"))
    assert not designer.overlaps()
    assert designer.data["layout"]["walk"] == [-220, 0]


def test_moving_a_node_stores_every_place_and_undo_puts_it_back(designer):
    designer.open(mixed_gaits())
    box = designer.drawing.boxes[OUTPUT]
    x, y = box.xy_pos
    designer.drag(designer.header(OUTPUT), designer.header(OUTPUT) + QPoint(0, 100))
    assert designer.data["layout"][OUTPUT] == pytest.approx([x, y + 100 / designer.viewer.zoom], abs=2)
    assert designer.data["layout"].keys() == {"walk", "run", "mix", OUTPUT}
    designer.press("Ctrl+Z")
    assert box.xy_pos == [x, y]


def test_delete_removes_the_selected_node_or_wire(designer):
    designer.open(mixed_gaits())
    designer.select("walk")
    designer.press("Del")
    assert designer.nodes.keys() == {"run", "mix"}
    wire = next(wire for link, wire in designer.drawing.wires.items() if link.target == OUTPUT)
    designer.click(designer.on_canvas(wire.path().pointAtPercent(0.5)))
    designer.press("Del")
    assert designer.wires() == {("mix", "b"): "run"}


def test_several_nodes_are_selected_by_shift_or_a_box_and_move_together(designer):
    designer.open(mixed_gaits())
    designer.select("mix")
    designer.click(designer.header("run"), keys=Qt.KeyboardModifier.ShiftModifier)
    assert designer.session.selection == ("mix", "run")
    designer.drag(designer.header("walk") - QPoint(0, 50), designer.header("run"))
    assert designer.session.selection == ("run", "walk")
    tops = {node: box.y() for node, box in designer.drawing.boxes.items()}
    designer.drag(designer.header("walk"), designer.header("walk") + QPoint(0, 40))
    assert {node for node, (_, y) in designer.data["layout"].items() if y != tops[node]} == {"run", "walk"}


def test_a_stroke_with_alt_and_shift_cuts_the_wires_that_it_crosses(designer):
    designer.open(mixed_gaits())
    top = designer.output("walk") + QPoint(30, -60)
    handle, keys = designer.window.windowHandle(), Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ShiftModifier
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, keys, top)
    for depth in (100, 250, 260):
        QTest.mouseMove(handle, top + QPoint(0, depth))
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, keys, top + QPoint(0, 260))
    assert designer.wires() == {("out",): "mix"}


def test_a_renamed_node_keeps_its_place_and_wires(designer):
    designer.open(mixed_gaits())
    place = designer.drawing.boxes["walk"].xy_pos
    designer.select("walk")
    designer.press("F2")
    designer.type("run")
    designer.press("Return")
    assert 'already a node "run"' in designer.message
    designer.enter(designer.page.title, "<b>stroll")
    assert designer.wires()[("mix", "a")] == "<b>stroll"
    assert designer.drawing.boxes["<b>stroll"].xy_pos == place
    assert "<b>" not in designer.drawing.boxes["<b>stroll"].toolTip()


def test_wires_show_weights_and_clips_their_phase(designer):
    designer.open(mixed_gaits())
    designer.play(0.3)
    assert {link.source: wire.figure for link, wire in designer.drawing.wires.items()} == {
        "walk": "75%",
        "run": "25%",
        "mix": "100%",
    }
    walk, run, mix = (designer.drawing.boxes[node].phase_bar.rect().width() for node in ("walk", "run", "mix"))
    assert walk == run > mix == 0


def test_an_edit_keeps_the_items_that_it_did_not_touch(designer):
    designer.open(mixed_gaits())
    boxes, wires = dict(designer.drawing.boxes), dict(designer.drawing.wires)
    designer.select("mix")
    designer.enter(designer.editor("weight").number.box, "0.9")
    assert (designer.drawing.boxes, designer.drawing.wires) == (boxes, wires)
    assert boxes["mix"].card.inputs[2].note == "0.9"


def test_frame_all_brings_back_what_was_panned_away(designer):
    designer.open(mixed_gaits())
    zoom = designer.viewer.zoom
    designer.drag(designer.empty_spot(), designer.empty_spot() + QPoint(-500, 300), Qt.MouseButton.RightButton)

    def all_in_view():
        area = designer.viewer.visible_area
        return all(area.contains(box.sceneBoundingRect()) for box in designer.drawing.boxes.values())

    assert not all_in_view()
    assert designer.viewer.zoom == pytest.approx(zoom)
    designer.press("F")
    assert all_in_view()


def test_the_canvas_shows_and_edits_an_inner_scope(designer):
    designer.open(graph_json({"arm": {"type": "from_the_future", "graph": {"nodes": {"wave": clip("idle")}}}}))
    designer.session.enter("arm")
    designer.drag(designer.output("wave"), designer.input(OUTPUT))
    designer.select("wave")
    assert designer.session.selection == ("arm/wave",)
    assert designer.nodes["arm"]["graph"]["output"] == {"node": "wave"}


def test_a_node_added_just_above_a_column_stays_above_it(designer):
    places = {"walk": [0, 0], "run": [0, 110], "mix": [220, 0], "/output": [440, 0]}
    designer.open(mixed_gaits() | {"layout": places})
    designer.add_node("jog", at=designer.on_canvas(QPointF(0, -60)))
    assert -130 < designer.drawing.boxes["jog"].y() < -60 and not designer.overlaps()


def test_from_far_out_a_node_still_shows_its_name(designer):
    designer.open(mixed_gaits())
    box = designer.drawing.boxes["walk"]
    designer.viewer.look_at(box.sceneBoundingRect().center(), 0.25)
    body = designer.viewer.mapFromScene(box.sceneBoundingRect().adjusted(20, 34, -20, -4)).boundingRect()
    picture = designer.viewer.viewport().grab(body).toImage()
    rows = [[picture.pixelColor(x, y).lightness() for x in range(picture.width())] for y in range(picture.height())]
    assert sum(max(row) > 150 for row in rows) >= 6  # pixels of letter height


def test_a_phase_bar_that_starts_over_leaves_nothing_on_the_screen(designer):
    designer.open(mixed_gaits())
    box, window = designer.drawing.boxes["walk"], designer.window
    spot = designer.on_canvas(box.pos() + QPointF(100, 25.5))
    window.setUpdatesEnabled(True)
    designer.settle()
    seen = []
    for phase in (0.9, 0.1):
        box.show_phase(phase)
        designer.viewer.viewport().repaint(0, 0, 4, 4)  # as on a busy machine: before the scene has told of its change
        designer.settle()
        seen.append(window.screen().grabWindow(window.winId()).toImage().pixelColor(spot).red() > 200)
    assert seen == [True, False]
