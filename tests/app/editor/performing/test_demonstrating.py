from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.editor.performing.framing import frame_work
from app.editor.performing.pacing import Shown, paced
from app.editor.performing.strokes import Way
from graph_core.behaviour.actions.deriving.drags import recording_of
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.behaviour.actions.events import Sample
from graph_core.behaviour.actions.plan import Hand
from tests.app.editor.performing.author import CONTROL, SHIFT

CUP, SAUCER = [0.05, 1.05, 0.42], [-0.25, 1.05, 0.35]


@pytest.fixture
def recording(author):
    author.panel.directing.demonstration.clock = lambda: 0.0  # or a slow machine would show pauses
    author.designer.click(author.panel.record)
    author.designer.click(author.panel.ways[Way.CARRY])
    author.designer.choose(author.panel.hand, "Right hand")
    return author


def found(author, path):
    return ElementTree.fromstring(author.sheet.text).findall(f"Actions//{path}")


def test_what_is_shown_is_put_back_and_then_performed_with_the_scene_untouched(recording):
    author, designer, document = recording, recording.designer, recording.session.scene.document
    author.drag(author.middle("cup"), np.add(SAUCER, [0.02, 0.0425, 0]))
    assert author.objects["cup"].position == pytest.approx(SAUCER)
    designer.choose(author.panel.hand, "Left hand")
    designer.click(author.pixel(author.middle("machine.button")))
    author.nudge("machine.knob", 40, 0)
    shown = {name: (thing.position, thing.value) for name, thing in author.objects.items()}
    assert shown["machine.knob"][1] == pytest.approx(60)
    designer.click(author.panel.record)

    assert author.objects["cup"].position == pytest.approx(CUP) and author.objects["machine.button"].state == "off"
    assert author.session.scene.document is document and not author.session.items and author.sheet.modified
    assert found(author, "RightHand/Manipulate/Place")[0].get("relativeTo") == "saucer"
    assert [each.tag for each in found(author, "LeftHand/*")] == ["ChangeState", "Rotate"]
    assert not author.text.isReadOnly()
    author.perform()
    author.finish()
    for name, (position, value) in shown.items():
        assert author.objects[name].position == pytest.approx(position, abs=0.01)
        assert author.objects[name].value == pytest.approx(value, abs=0.01)


def test_strokes_in_a_row_on_one_object_are_one_hold(recording):
    author = recording
    author.drag(author.middle("cup"), np.add(author.middle("cup"), [0, -0.2, 0]), keys=SHIFT)
    assert author.objects["cup"].position == pytest.approx(CUP)  # the tray is in the way
    author.designer.press("Ctrl+Z")
    author.drag(author.middle("portafilter"), np.add(author.middle("portafilter"), [0, 0.1, 0]), keys=SHIFT)
    author.nudge("portafilter", 60, 0, keys=CONTROL)
    author.designer.click(author.panel.ways[Way.TILT])
    author.nudge("portafilter", 40, 0)
    (hold,) = found(author, "RightHand/*")
    place, turn, tilt = (each for each in hold if each.tag != "Pause")
    assert [*map(float, place.get("position").split())] == pytest.approx([0.25, 1.15, 0.35], abs=0.005)
    assert float(turn.get("angle")) == pytest.approx(45) and abs(float(tilt.get("angle"))) == pytest.approx(30)


def test_a_door_swings_by_its_handle_and_a_slider_keeps_to_its_rail(recording):
    author = recording
    author.look_at("cupboard.door", 200, 40, 0.6)
    door, handle = author.objects["cupboard.door"], author.middle("cupboard.handle")
    author.world.set_joint("cupboard.door", 40)
    swung = author.middle("cupboard.handle")
    author.world.set_joint("cupboard.door", 0)
    author.drag(handle, swung)
    assert door.value == pytest.approx(40, abs=5)
    author.look_at("grinder.slider", 180, 20, 0.4)
    author.drag(author.middle("grinder.slider"), np.add(author.middle("grinder.slider"), [-0.2, 0.05, 0]))
    assert [(each.tag, each.get("object")) for each in found(author, "RightHand/*")] == [
        ("Rotate", "cupboard.door"),
        ("Slide", "grinder.slider"),
    ]
    assert found(author, "Slide")[0].get("to") == "0.12"


def test_escape_drops_a_stroke_a_drag_elsewhere_orbits_and_showing_nothing_keeps_the_script(recording):
    author, camera, before = recording, recording.viewport.view.camera, recording.sheet.text
    author.nudge("cup", 60, 30, each_move=author.escape)
    yaw = camera.yaw
    author.nudge("saucer", 30, 0)
    assert author.objects["cup"].position == pytest.approx(CUP) and camera.yaw != yaw
    author.designer.click(author.panel.record)
    assert author.sheet.text == before and not author.session.modified
    author.designer.click(author.pixel(author.middle("saucer")))
    assert [item.name for item in author.session.items] == ["saucer"]


@pytest.mark.parametrize("way_out", ["close", "restart", "new"])
def test_leaving_in_the_middle_ends_the_recording_and_keeps_its_script(recording, way_out):
    author, designer = recording, recording.designer
    designer.click(author.panel.ways[Way.SLIDE])
    author.nudge("cup", 0, 25)
    designer.click(author.window.docks.script.closer) if way_out == "close" else None
    designer.press("Ctrl+R") if way_out == "restart" else None
    designer.press("Ctrl+N") if way_out == "new" else None
    assert not author.panel.directing.demonstration.recording and len(found(author, "Shift")) == 1
    assert author.world is None or author.objects["cup"].position == pytest.approx(CUP)


def test_a_pointers_dithering_is_dropped_but_a_long_stillness_is_a_pause():
    def components(*waits):
        times = np.cumsum([50, *waits])
        samples = [Sample(time, (0.05 * step, 1.0, 0.0)) for step, time in enumerate(times)]
        text = derive(recording_of(paced([Shown("cup", Hand.LEFT, Way.SLIDE, None, samples)]))).text
        return [(each.tag, float(each.get("duration"))) for each in ElementTree.fromstring(text).find(".//Manipulate")]

    assert components(*[0.001] * 10) == [("Shift", 1.2)]  # half a metre at a hand's pace
    assert components(4, 0.1, 0.5, 0.1, 0.6, 0.1, 0.1, 3) == [("Shift", 1.5)]
    assert components(0.1, 0.1, 0.1, 2, 0.1, 0.1, 0.1, 0.1) == [("Shift", 0.8), ("Pause", 2), ("Shift", 0.8)]


def test_a_file_of_events_becomes_a_script_and_another_file_a_message(author):
    folder, designer = Path(__file__).parents[4] / "examples/pouring", author.designer
    designer.will_answer(folder / "kitchen.json", "OK")
    author.command("derive a script")
    assert "kitchen.json" in designer.questions[0] and author.sheet.draft.name == "espresso.xml"
    author.open(str(folder / "kitchen.json"))
    designer.will_answer(folder / "events.json")
    author.command("derive a script")
    author.checked()
    assert found(author, "Manipulate") and not author.text.faults and author.sheet.modified


def test_the_work_is_framed_in_the_room_that_the_panel_leaves(author):
    graph, script = author.window.docks.graph, author.window.docks.script
    script.close()
    author.window.resizeDocks([graph], [300], Qt.Orientation.Horizontal)
    author.designer.settle()
    wide = author.viewport.width()
    author.panel.record.defaultAction().trigger()
    author.designer.settle()
    framed = author.pixel(author.middle("portafilter"))
    frame_work(author.panel.directing.staging, author.panel.directing.agent)
    assert author.viewport.width() < wide
    assert (author.pixel(author.middle("portafilter")) - framed).manhattanLength() < 4
