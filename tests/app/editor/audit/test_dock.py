import numpy as np
import pytest
from PySide6.QtCore import QPoint

from app.editor.audit.heatmap import round_steps
from tests.graph_core.audit.faults import gaits


@pytest.fixture
def dock(designer):
    graph = gaits(sync="none", measure="none")
    graph.add_variable("mood", min=-1, max=1)
    designer.open(graph.to_dict())
    dock = designer.window.audit
    designer.press("Ctrl+Shift+U")
    yield dock
    dock.runner.stop()
    designer.click(dock.back)
    assert designer.window.canvas.viewer.isVisible()


def finish(designer, dock):
    # Waiting on the thread, as a test's own loop of events would keep Python's lock from it.
    dock.runner._thread.join()
    designer.qtbot.waitUntil(lambda: not dock.runner.busy)


def test_a_hot_spot_and_a_finding_each_show_their_moment(designer, dock):
    dock.settings = 64
    designer.click(dock.run)
    finish(designer, dock)
    survey, heatmap, playback = dock.audit.survey, dock.map.heatmap, designer.playback
    assert dock.findings.verdict.text().startswith("failed")
    assert [axis.name for axis in heatmap.grid.axes] == ["speed", "mood"]

    skate = survey.readings["skate"]
    hottest = np.unravel_index(skate.values[heatmap.grid.worst].argmax(), heatmap.grid.worst.shape)
    trial = heatmap.grid.worst[hottest]
    designer.click(heatmap.mapTo(designer.window, heatmap.cell_rect(*hottest).center().toPoint()))
    assert {name: playback.value(name) for name in ("speed", "mood")} == survey.trials[trial].run.setting
    assert 1.5 < playback.value("speed") < 2.9
    assert (playback.playing, playback.time) == (False, pytest.approx(skate.ticks[trial] / 60))
    before = playback.preview.positions[skate.joints[trial]]
    playback.step_frame()
    assert np.linalg.norm(playback.preview.positions[skate.joints[trial]] - before) * 6000 > skate.limits[trial]

    designer.choose(dock.map.choices[1], "nothing")
    assert heatmap.grid.worst.shape == (16, 1)
    heatmap.grab()

    listed, finding = dock.findings.list, dock.audit.findings[0]
    designer.click(listed.viewport().mapTo(designer.window, listed.visualItemRect(listed.item(0)).center()))
    assert designer.session.selection == ("gait",)
    assert (playback.value("speed"), playback.time) == (
        finding.trial.run.setting["speed"],
        pytest.approx(finding.tick / 60),
    )

    with designer.session.edit("Remove") as graph:
        graph.remove_variable("mood")
    assert "has changed" in dock.status.text()
    dock.findings.picked.emit(finding)
    assert "run the audit again" in designer.message


def test_cancelling_leaves_no_result_and_a_broken_graph_is_refused(designer, dock):
    dock.settings = 10_000
    designer.click(dock.run)
    assert dock.run.text() == "Cancel"
    designer.click(dock.run)
    designer.qtbot.waitUntil(lambda: not dock.runner.busy, timeout=30_000)
    assert (dock.audit, dock.run.text()) == (None, "Run")
    designer.session.new()
    designer.click(dock.run)
    assert not dock.runner.busy
    assert "no errors" in designer.message


def test_the_examples_stand_at_their_speeds_and_can_be_turned_and_picked(designer, dock):
    view = dock.examples.view
    assert dict(zip(view.cloud.nodes, view.cloud.places[:, 0], strict=True)) == pytest.approx(
        {"walk": 1.3, "jog": 3}, abs=0.01
    )
    before, start = view.pixels(view.cloud.places), designer.point(view, 0.1)
    designer.drag(start, start + QPoint(60, 20))
    after = view.pixels(view.cloud.places)
    assert np.abs(after - before).max() > 5
    x, y, _ = after[view.cloud.nodes.index("jog")]
    designer.click(view.mapTo(designer.window, QPoint(round(x), round(y))))
    assert designer.session.selection == ("jog",)


def test_an_axis_is_marked_with_round_numbers():
    assert round_steps(-90, 90) == [-50, 0, 50]
    assert round_steps(0, 1) == pytest.approx([0, 0.2, 0.4, 0.6, 0.8, 1])
