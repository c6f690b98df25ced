import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from app.editor.timeline.reading import Study, read_clip
from tests.app.editor.designer import clip, graph_json
from tests.graph_core.document.graphs import document_of


@pytest.fixture
def timeline(designer):
    events = [{"name": "swish", "time": 0.2, "end": 0.4}]
    designer.open(graph_json({"walk": clip("walk", events=events)}, output={"node": "walk"}))
    designer.double_click(designer.header("walk"))
    assert designer.window.timeline.isVisible()
    yield designer.window.timeline
    designer.window.timeline.switch.setChecked(False)


def at(timeline, lane, time):
    lanes = timeline.view.lanes
    return timeline.view.mapTo(timeline.window(), QPoint(round(lanes.x(time)), round(lanes.rows[lane].center().y())))


def test_trimming_is_one_step_and_shows_that_frame_between_onion_skins(designer, timeline):
    overlays, seen = designer.window.stage.viewport.view.overlays, []
    designer.drag(at(timeline, "cut", 0), at(timeline, "cut", 0.3), each_move=lambda: seen.append(set(overlays)))
    assert designer.nodes["walk"]["start"] == pytest.approx(0.3, abs=0.02)
    assert "onion skins" in seen[-1] and "onion skins" not in overlays
    assert "seam" in timeline.facts.text() and "seam 0.0 cm" not in timeline.facts.text()
    designer.press("Ctrl+Z")
    assert "start" not in designer.nodes["walk"] and "seam 0.0 cm" in timeline.facts.text()


def test_scrubbing_while_paused_holds_the_frame_and_is_no_edit(designer, timeline):
    designer.play(0.5)
    playing = designer.playback.preview.local_rotations
    designer.play(0.2)
    designer.playback.set_playing(False)
    designer.click(at(timeline, "time", 0.5))
    np.testing.assert_allclose(np.abs(designer.playback.preview.local_rotations), np.abs(playing), atol=0.05)
    assert not designer.session.modified
    designer.press("O")
    assert designer.nodes["walk"]["end"] == pytest.approx(0.5, abs=0.02)


def test_markers_and_events_are_dragged_added_and_removed(designer, timeline):
    designer.drag(at(timeline, "events", 0.2), at(timeline, "events", 0.5))
    (event,) = designer.nodes["walk"]["events"]
    assert (event["time"], event["end"]) == pytest.approx((0.5, 0.7), abs=0.02)
    first, second = timeline.view.clip.pins("markers")
    designer.drag(at(timeline, "markers", second.time), at(timeline, "markers", 0.8))
    assert [each["time"] for each in designer.nodes["walk"]["markers"]] == pytest.approx([first.time, 0.8], abs=0.02)
    designer.click(at(timeline, "events", 0.5), Qt.MouseButton.RightButton)
    designer.double_click(at(timeline, "events", 0.3))
    designer.type("thud")
    designer.press("Return")
    assert [each["name"] for each in designer.nodes["walk"]["events"]] == ["thud"]
    designer.press("Ctrl+Z")
    assert "events" not in designer.nodes["walk"]


@pytest.mark.parametrize(("name", "feet_down"), [("walk", {1, 2}), ("run", {0, 1})])
def test_a_walk_has_double_support_and_a_run_has_flight(name, feet_down):
    study = Study(read_clip(document_of({"gait": clip(name)}), "gait").source)
    assert set(np.sum(list(study.contacts.values()), axis=0)) == feet_down
