"""The stack as a whole."""

import numpy as np
import pytest

import graph_core as kt
from graph_core.runtime.deferring import hooks
from graph_core.runtime.deferring.rehearsal import needed_at_once

STAGES = (
    *("idle", "locomotion", "animation", "world_offset", "reach", "grab", "gaze", "breathing", "constraint"),
    *("saccades", "blink", "head", "face", "parameters", "override"),
)


def test_it_is_fifteen_stages_in_a_row_whose_variables_have_names_of_their_own():
    graph = kt.load("builtin:humanoid")
    data, order = graph.to_dict(), []
    wire = data["output"]
    while wire:
        order.insert(0, wire["node"])
        wire = data["nodes"][wire["node"]].get("inputs", {}).get("body")
    assert tuple(order) == STAGES
    names = [name.rpartition("/")[2] for name in graph._compilation().program.variables]
    assert len(names) == len(set(names))


def test_its_first_poses_wait_for_no_kernel_of_a_stage_at_rest(monkeypatch):
    monkeypatch.setattr(hooks, "_loaded", {})
    program = kt.load("builtin:humanoid")._compilation().program
    needed = needed_at_once(program)
    awake = {stage.node.partition("/")[0] for stage in program.stages.values() if needed & set(stage.hooks)}
    assert "breathing" in awake
    assert awake.isdisjoint({"locomotion", "reach", "grab", "gaze", "saccades", "head"})


def test_audits_and_datasets_vary_its_own_variables_and_those_that_are_hoisted():
    graph = kt.load("builtin:humanoid")
    graph.add_variable("happiness", min=0, max=1)
    compilation = graph._compilation()
    assert set(filter(compilation.is_swept, compilation.program.variables)) == {"speed", "turn", "strafe", "happiness"}


def test_one_kind_of_locomotion_can_stand_in_for_the_stage():
    graph = kt.load("builtin:humanoid")
    graph.set_field("locomotion", "file", "builtin:stack/locomotion_plain")
    walker = kt.Character(graph)
    walker.step(1)
    assert walker.position == pytest.approx([0, 0, 1.3])
    assert [len(offer.corners) for offer in graph._compilation().offers] == [8]


def test_a_misspelt_stage_is_offered_among_the_stages_and_a_graph_among_the_graphs():
    for name, told in {"gaze": "stack/gaze", "stack/gase": "stack/gaze", "humanoyd": "humanoid"}.items():
        with pytest.raises(kt.KinetreeError, match=f'did you mean "builtin:{told}"'):
            kt.load(f"builtin:{name}")


@pytest.mark.parametrize("file", ["gltf/Knight.glb", "gltf/CesiumMan.glb"])
def test_it_drives_an_imported_character(data, file):
    graph = kt.load("builtin:humanoid")
    graph.set_character(graph.add_asset(data / file))
    assert graph.problems == []
    walker = kt.Character(graph)
    walker.set("turn", 30)
    walker.step(3)
    assert walker.heading == pytest.approx(90, abs=0.5)
    assert walker.position == pytest.approx(1.3 / np.radians(30) * np.array([1, 0, 1]), abs=0.05)
