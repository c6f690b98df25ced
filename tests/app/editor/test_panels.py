import numpy as np
import pytest

from app.editor.panels.traces import MOST_SERIES, SECONDS, Series
from tests.app.editor.designer import clip, graph_json, mixed_gaits


@pytest.fixture
def driven(designer):
    """A blend whose weight is the variable "w", which glides at 0.5 a second."""
    data = mixed_gaits() | {"variables": {"w": {"type": "float", "min": 0, "max": 1, "rate": 0.5}}}
    data["nodes"]["mix"]["weight"] = {"var": "w"}
    designer.open(data)
    return designer


def test_a_slider_jumps_or_glides_and_is_no_edit(driven):
    row = driven.window.variables.rows["w"]
    driven.click(driven.point(row.control.slider, 1))
    assert driven.playback.value("w") == 1
    driven.click(row.glide)
    driven.click(driven.point(row.control.slider, 0))
    driven.play(1)
    assert driven.playback.value("w") == pytest.approx(0.5)
    assert row.control.box.text() == "0.5"
    assert not driven.session.modified


def test_each_type_of_variable_has_its_control(designer):
    speed = designer.add_variable("Float", "pace")
    designer.click(designer.point(speed.control.slider, 1))
    designer.click(designer.add_variable("Bool", "hurt").control.box)
    designer.enter(designer.add_variable("Vector", "aim").control.axes[2].box, "-2")
    clock = designer.add_variable("Phase", "clock")
    designer.play(0.25)
    designer.click(designer.add_variable("Trigger", "hit").control.button)
    values = {name: np.asarray(designer.playback.value(name)).tolist() for name in designer.data["variables"]}
    assert values == {"pace": 5, "hurt": True, "aim": [0, 0, -2], "clock": pytest.approx(0.25), "hit": True}
    assert clock.control.slider.value() == 250
    assert not [problem for problem in designer.session.graph.problems if problem.subject == "variable"]


def test_a_variable_keeps_its_value_and_bindings_when_renamed_and_frees_them_when_removed(driven):
    rows = driven.window.variables.rows
    driven.enter(rows["w"].control.box, "0.75")
    driven.enter(rows["w"].title, "haste")
    assert driven.nodes["mix"]["weight"] == {"var": "haste"}
    assert driven.playback.value("haste") == 0.75
    driven.click(rows["haste"].remove)
    assert "weight" not in driven.nodes["mix"]


def test_a_variable_s_declaration_is_edited_in_place(driven):
    row = driven.window.variables.rows["w"]
    driven.click(row.unfold)
    driven.enter(row.form.rows["max"].editor.number.box, "8")
    driven.enter(row.form.rows["default"].editor.number.box, "2")
    assert driven.data["variables"]["w"] == {"type": "float", "default": 2, "min": 0, "max": 8, "rate": 0.5}
    assert row.control.slider.value() == 250
    driven.choose(row.form.rows["type"].editor.choice, "vector")
    driven.choose(driven.window.variables.rows["w"].form.rows["type"].editor.choice, "bool")
    assert driven.data["variables"]["w"] == {"type": "bool", "default": False}


def test_paused_sliders_still_show_and_a_step_is_one_frame(driven):
    driven.click(driven.empty_spot())
    driven.press("Space")
    assert not driven.playback.playing
    driven.click(driven.point(driven.window.variables.rows["w"].control.slider, 1))
    assert driven.playback.preview.weights == {"run": 1}
    driven.press(".")
    assert driven.playback.time == pytest.approx(1 / 60)
    assert driven.playback.preview.position[2] > 0
    driven.press("Ctrl+R")
    assert driven.playback.preview.position == pytest.approx([0, 0, 0])


def test_slow_motion_scales_the_step(driven):
    driven.choose(driven.window.stage.speed, "0.25\u00d7")
    driven.playback._last_tick -= 60  # a stall, which counts as a tenth of a second
    driven.playback._tick()
    assert driven.playback.time == pytest.approx(0.025)


def test_traces_draw_variables_weights_and_phase(driven):
    driven.playback.drive("w", 0.25)
    driven.play(0.2)
    legends = {
        title: {name: text for name, _, text in lane.legend.entries}
        for title, lane in driven.window.traces.lanes.items()
    }
    assert legends["Variables"] == {"w": "0.25"}
    assert legends["Weights"] == {"walk": "0.75", "run": "0.25"}
    assert legends["Phase"]["walk"] == legends["Phase"]["run"] != "0.00"


@pytest.mark.parametrize("interval", [0.005, 0.02, 0.05])
def test_a_trace_spans_its_seconds_at_any_pace_and_holds_a_bounded_number_of_names(interval):
    series = Series()
    for time in np.arange(0, 20, interval):
        series.record(time, {f"{'early' if time < 5 else 'late'} {index}": 1.0 for index in range(20)})
    assert series.times[-1] - series.times[0] >= SECONDS
    assert list(series.rows) == [f"late {index}" for index in range(MOST_SERIES)]


def test_the_traces_show_each_clip_once_and_the_one_under_a_masked_layer_too(designer):
    inner = {"nodes": {"wave": clip("wave")}, "output": {"node": "wave"}}
    layer = {"type": "layer", "base": {"node": "walk"}, "over": {"node": "sub"}, "mask": {"right_shoulder": 1}}
    nodes = {"walk": clip("walk"), "sub": {"type": "subgraph", "graph": inner}, "layer": layer}
    designer.open(graph_json(nodes, output={"node": "layer"}))
    designer.play(0.1)
    for lane in ("Weights", "Phase"):
        series = designer.window.traces.series[lane]
        assert series.rows.keys() == {"walk", "sub/wave"} and series.values[series.rows["walk"], -1] > 0


def test_a_new_graph_lists_no_problem_until_it_holds_something(designer):
    assert not designer.window.problems.problems and not designer.drawing.boxes["/output"].card.severity
    designer.add_node("walk")
    with designer.session.edit("Unwire") as graph:
        graph.disconnect_output()
    assert [problem.place for problem in designer.window.problems.problems] == ["output"]
