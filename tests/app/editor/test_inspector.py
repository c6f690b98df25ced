from typing import Annotated

import pytest
from PySide6.QtCore import QPoint

from app.editor.inspector.form import Form
from app.editor.inspector.slot import Slot
from graph_core.document.fields import AnyValue, Condition, Kind, Literal, Record, Vector, fields_of
from graph_core.document.library import node_types
from tests.app.editor.designer import clip, graph_json, mixed_gaits


@pytest.fixture
def mix(designer):
    designer.open(mixed_gaits())
    designer.select("mix")
    return designer


def test_an_edit_shows_at_once_and_the_motion_goes_on(mix):
    mix.play(1)
    position, phase = mix.playback.preview.position, mix.playback.probe.phases["walk"]
    mix.enter(mix.editor("weight").number.box, "0.6")
    assert mix.playback.preview.weights == pytest.approx({"walk": 0.4, "run": 0.6})
    assert mix.playback.preview.position == pytest.approx(position)
    assert mix.playback.probe.phases["walk"] == pytest.approx(phase)
    assert mix.editor("weight").number.box.hasFocus()
    mix.press("Ctrl+Z")
    assert mix.editor("weight").number.box.text() == "0.25"


def test_a_drag_is_one_undo_step_and_stops_at_the_range(mix):
    start, seen = mix.point(mix.editor("weight").number.box), []
    mix.drag(start, start + QPoint(100, 0), each_move=lambda: seen.append(mix.nodes["mix"]["weight"]))
    assert seen == [0.45, 0.65, 0.85, 1, 1]
    mix.press("Ctrl+Z")
    assert mix.data == mixed_gaits()


@pytest.mark.parametrize(("text", "reason"), [("0,5", "point"), ("nan", "not a number"), ("7", "most allowed, 1")])
def test_a_bad_number_is_refused_with_its_reason(mix, text, reason):
    mix.enter(mix.editor("weight").number.box, text)
    assert reason in mix.message
    assert mix.editor("weight").number.box.text() == "0.25"
    assert not mix.session.modified


def test_reset_takes_the_field_out_of_the_file(mix):
    mix.choose(mix.editor("sync").choice, "none")
    mix.click(mix.row("weight").reset)
    assert mix.nodes["mix"] == {"type": "blend", "a": {"node": "walk"}, "b": {"node": "run"}, "sync": "none"}
    assert mix.editor("weight").number.box.text() == "0.5"


def test_a_new_page_is_laid_out_before_it_is_first_painted(mix):
    for node in ("walk", "mix"):
        mix.session.select([node])
        first = [row.editor.mapTo(mix.page, row.editor.rect().center()).y() for row in mix.page.form.rows.values()]
        mix.settle()
        assert first == [
            row.editor.mapTo(mix.page, row.editor.rect().center()).y() for row in mix.page.form.rows.values()
        ]


def test_a_value_is_a_new_variable_an_expression_or_a_literal(mix):
    editor = mix.editor("weight")
    mix.choose(editor.choice, "New variable")
    assert mix.data["variables"]["weight"] == {"type": "float", "default": 0.25, "min": 0, "max": 1, "rate": 2}
    assert mix.drawing.boxes["mix"].card.inputs[2].note == "weight"
    mix.choose(editor.choice, "Expression")
    mix.enter(editor.expression.line, "1 - weight")
    assert mix.nodes["mix"]["weight"] == {"expr": "1 - weight"}
    mix.choose(editor.choice, "Number")
    assert "weight" not in mix.nodes["mix"]


def test_list_entries_are_added_edited_reordered_and_removed_without_scrolling_away(mix):
    mix.select("walk")
    events = mix.editor("events")
    mix.click(events.add)
    mix.click(events.add)
    mix.point(events.entries[1])
    scrolled = mix.window.inspector.scroller.verticalScrollBar().value()
    mix.enter(events.entries[1].parts[1].box, "0.4")
    assert mix.window.inspector.scroller.verticalScrollBar().value() == scrolled
    mix.click(events.entries[1].up)
    assert mix.nodes["walk"]["events"] == [{"name": "event_2", "time": 0.4}, {"name": "event", "time": 0}]
    mix.click(events.entries[0].remove)
    assert mix.nodes["walk"]["events"] == [{"name": "event", "time": 0}]


def test_a_mask_s_weights_pass_down_the_joint_tree(designer):
    designer.open(graph_json({"top": {"type": "layer", "mask": {}}}))
    designer.select("top")
    mask = designer.editor("mask")
    root = mask.tree.topLevelItem(0)
    joint = root.child(0)
    designer.point(mask.tree)
    box = mask.tree.visualItemRect(joint)
    designer.click(mask.tree.viewport().mapTo(designer.window, QPoint(box.left() + 8, box.center().y())))
    assert designer.nodes["top"]["mask"] == {joint.text(0): 1}
    designer.enter(mask.weight, "0.5")
    assert [item.text(1) for item in (root, joint, joint.child(0))] == ["0", "0.5", "0.5"]


def test_a_mask_taken_from_a_clip_leaves_out_the_joints_that_stay_still(designer):
    channels = "CHANNELS 3 Zrotation Xrotation Yrotation"
    (designer.folder / "wave.bvh").write_text(
        f"HIERARCHY\nROOT base\n{{\nOFFSET 0 0 0\n{channels}\nJOINT arm\n{{\nOFFSET 0 1 0\n{channels}\n"
        "End Site\n{\nOFFSET 0 1 0\n}\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0 0 0 0\n1 0 0 40 0 0\n"
    )
    designer.drop(designer.folder / "wave.bvh")
    designer.add_node("layer")
    designer.click(designer.editor("mask").proposal)
    assert 'wire a clip into "over"' in designer.message
    designer.choose(designer.editor("over").choice, "wave")
    designer.click(designer.editor("mask").proposal)
    assert designer.nodes["layer"]["mask"] == {"arm": 1}


def test_a_handle_shows_its_frame_while_it_is_dragged_and_is_one_undo_step(mix):
    mix.select("walk")
    bar, shown = mix.page.cutter.bar, []
    mix.drag(mix.point(bar, 0.99), mix.point(bar, 0.5), each_move=lambda: shown.append(mix.playback.preview.weights))
    assert mix.nodes["walk"]["end"] == pytest.approx(bar.excerpt.clip.duration / 2, abs=0.03)
    assert shown[-1] == {"walk": 1}
    assert mix.playback.preview.weights.keys() == {"walk", "run"}
    mix.press("Ctrl+Z")
    assert mix.data == mixed_gaits()


def test_a_point_at_a_clip_s_speed_moves_with_the_cut_in_one_undo_step(designer, data):
    designer.drop(data / "bvh/accad/walk.bvh")
    designer.add_node("blend 1d", at=designer.header("walk") + QPoint(130, 60))
    designer.drag(designer.output("walk"), designer.input("blend_1d", "points"))
    designer.select("walk")
    uncut = designer.data
    designer.click(designer.page.cutter.cut)
    at = designer.nodes["blend_1d"]["points"][0]["at"]
    assert at != uncut["nodes"]["blend_1d"]["points"][0]["at"]
    assert f"{at:.2f} m/s" in designer.page.cutter.facts.text()
    designer.press("Ctrl+Z")
    assert designer.data == uncut


def test_previewing_alone_follows_the_selected_clip_and_is_no_edit(mix):
    mix.select("run")
    mix.click(mix.page.cutter.solo)
    assert mix.playback.preview.weights == {"run": 1}
    mix.select("walk")
    assert mix.playback.preview.weights == {"walk": 1}
    mix.select("mix")
    assert len(mix.playback.preview.weights) == 2
    assert not mix.session.modified


@pytest.mark.parametrize("type", list(node_types()))
def test_every_type_of_node_gets_a_row_for_each_field_and_fits_the_panel(mix, type):
    mix.add_node(type)
    assert mix.page.slot.entry["type"] == type
    fields = [field for field in fields_of(node_types()[type]) if field.name not in mix.page.view.covers]
    assert list(mix.page.form.rows) == [field.name for field in fields]
    for field in (field for field in fields if field.kind is Kind.LIST):
        mix.click(mix.editor(field.name).add)
        assert len(mix.page.slot.entry[field.name]) == len(field.default or ()) + 1
    assert mix.window.inspector.scroller.horizontalScrollBar().maximum() == 0


def test_the_entries_of_a_list_s_default_are_shown_and_edited(designer):
    designer.add_node("remap")
    field = next(field for field in fields_of(node_types()["remap"]) if field.kind is Kind.LIST)
    box = designer.editor(field.name).entries[1].parts[1].box
    assert box.text() == "1"
    designer.enter(box, "3")
    assert designer.nodes["remap"][field.name] == [{"at": 0, "to": 0}, {"at": 1, "to": 3}]


class Order(Record, frozen=True, kw_only=True):
    variable: Annotated[str, Kind.VARIABLE]
    value: Annotated[Literal, Kind.LITERAL]


class State(Record, frozen=True, kw_only=True):
    name: str
    orders: tuple[Order, ...] = ()


class Machine(Record, frozen=True, kw_only=True):
    states: tuple[State, ...] = ()
    first: Annotated[str | None, Kind.STATE] = None
    target: Vector = (0, 0, 1)
    when: Condition = None
    anything: AnyValue = 0
    file: Annotated[str | None, Kind.FILE] = None


def test_a_declaration_alone_gives_a_working_form(designer):
    designer.open(graph_json({"m": {"type": "machine"}, "idle": clip("idle")}, variables={"hurt": {"type": "bool"}}))
    designer.select("m")
    designer.page.form = form = Form(Slot(designer.session, "node", "m"), fields_of(Machine), hidden=["type"])
    designer.page.layout().insertWidget(0, form)
    form.refresh()

    designer.click(designer.editor("states").add)
    orders = designer.editor("states").entries[0].parts[0].rows["orders"].editor
    designer.click(orders.add)
    value = orders.entries[0].parts[0].rows["value"].editor
    designer.choose(value.choice, "Flag")
    designer.click(value.flag.box)
    designer.choose(designer.editor("first").choice, "state")
    designer.enter(designer.editor("target").boxes[1], "2")
    designer.choose(designer.editor("when").choice, "hurt")
    designer.choose(designer.editor("anything").choice, "Vector")
    designer.enter(designer.editor("file").line, "arm.json")
    assert designer.nodes["m"] == {
        "type": "machine",
        "states": [{"name": "state", "orders": [{"variable": "hurt", "value": True}]}],
        "first": "state",
        "target": [0, 2, 1],
        "when": {"var": "hurt"},
        "anything": [0, 0, 0],
        "file": "arm.json",
    }
    assert designer.window.inspector.scroller.horizontalScrollBar().maximum() == 0


def test_selecting_a_clip_shows_its_speed_without_preparing_it_again(designer, monkeypatch):
    designer.open(mixed_gaits())
    monkeypatch.delattr("app.editor.clips.prepare_clip")
    designer.select("walk")
    assert designer.page.cutter.facts.text().endswith("at 1.30 m/s")
