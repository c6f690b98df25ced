from dataclasses import replace

import numpy as np
import pytest

import graph_core as kt
from graph_core.audit.auditing import Options, audit
from graph_core.audit.gauging import Trial, gauge
from graph_core.audit.report import as_json
from graph_core.audit.sources import TICK, measure_sources
from graph_core.jobs.orders import Order, Run
from graph_core.motion import measures
from tests.graph_core.audit.faults import gaits, mannequin, quick
from tests.graph_core.graphs.recording import Recording


def test_a_row_of_a_crowd_gets_the_figures_of_its_whole_recording():
    graph = gaits(sync="none")
    yardstick, hero = measure_sources(graph), kt.Character(graph)
    hero.place([0, 0, 0], heading=70)
    recording = Recording(hero, yardstick.build.height)
    recording.run(0.5)
    hero.set("speed", 2.2)
    recording.run(1.5)

    trial = Trial(Run({}, (Order(30, "set", "speed", 2.2),), heading=70), 0, 120)
    figures = gauge(graph, (yardstick, [Trial(Run({"speed": 3.0}), 10, 200), trial]))
    assert figures.velocity[0] == pytest.approx([0, 3, 0], abs=0.02)
    feet, standing, _ = yardstick.build
    assert figures.skate.value[1] == pytest.approx(measures.foot_skate(recording.positions, TICK, feet, standing))
    assert figures.depth.value[1] == pytest.approx(100 * recording.penetration())
    # The recording has each clip's jolts from one pass at 60 Hz, so the audit is given those.
    jolts = [measures.second_differences(recording.source(node)).max(axis=0) for node in yardstick.nodes]
    figures, pops = gauge(graph, (replace(yardstick, jolts=np.array(jolts)), [trial, trial])), recording.pops()
    assert figures.pop.value[1] == pytest.approx(pops.max(), rel=1e-3)
    assert (figures.pop.tick[1] - 1, figures.pop.joint[1]) == np.unravel_index(pops.argmax(), pops.shape)


@pytest.mark.parametrize("start", [0.0, 0.004, 0.1])
def test_a_cycle_alone_has_a_pop_of_one_even_if_it_is_cut_at_a_landing(data, start):
    graph = kt.Graph()
    graph.add_asset(data / "bvh" / "other" / "run.bvh", "take")
    graph.connect(graph.add_node("clip", "run", asset="take", start=start))
    figures = gauge(graph, (measure_sources(graph), [Trial(Run({}), 0, 600)]))
    assert figures.pop.value[0] == pytest.approx(1, abs=0.1)


def test_a_run_in_a_circle_has_no_sideways_speed():
    graph = mannequin(run_circle_left={})
    figures = gauge(graph, (measure_sources(graph), [Trial(Run({}), 0, 180)]))
    assert figures.velocity[0] == pytest.approx([0, 5, 90], abs=0.02, rel=0.005)


def test_the_sweep_reaches_the_limits_and_no_further_and_leaves_a_held_variable():
    graph = gaits()
    graph.add_variable("aim", "vector", min=[-1, 0, 2], max=[1, 0, 3])
    graph.add_variable("target", "vector")
    graph.add_variable("mood", min=0, max=9)
    survey = quick(graph, 100, seconds=0.1, held={"mood": 12}).survey
    ranges = {axis.name: (survey.along(axis).min(), survey.along(axis).max()) for axis in survey.axes}
    assert ranges == {"speed": (1.3, 3), "aim.x": (-1, 1), "aim.z": (2, 3)}
    assert {trial.run.setting["mood"] for trial in survey.trials} == {9}


def test_a_variable_with_no_limits_is_swept_over_its_examples():
    graph = gaits(measure="none")
    graph.set_variable("speed", min=None, max=None)
    assert [(axis.low, axis.high) for axis in quick(graph, 2, seconds=0.1).survey.axes] == [(1.3, 3)]


def test_a_variable_that_leads_up_a_slope_is_held():
    graph = gaits()
    graph.add_variable("slope", min=-20, max=20)
    graph.connect(graph.add_node("gait_warp", pose={"node": "gait"}, steepness={"var": "slope"}))
    result = quick(graph, 4, seconds=0.5)
    assert (result.held, [axis.name for axis in result.survey.axes]) == ({"slope": 0}, ["speed"])


def test_the_report_is_the_same_on_any_number_of_threads():
    one, three = (as_json(audit(gaits(), Options(700, 0.2), threads=threads)) for threads in (1, 3))
    assert one == three
    assert one["settings"] == 700
