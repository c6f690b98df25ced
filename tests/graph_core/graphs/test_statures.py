"""The mannequin at other heights, and its speed at each."""

import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.measures import foot_skate
from graph_core.world.world import World
from tests.graph_core.graphs.recording import TICK, Recording
from tests.graph_core.world.worlds import run, said, scene_of
from tests.rigs import causes

GAITS = "builtin:stack/locomotion_examples"


def tallness(character):
    return max(mesh.vertices[:, 1].max() for mesh in character.meshes)


@pytest.mark.parametrize("height", [1.2, 1.75, 2.2])
def test_it_goes_at_the_speed_asked_for_and_walks_with_planted_feet(height):
    graph = kt.load(GAITS)
    graph.set_asset("mannequin", height=height)
    walker = kt.Character(graph)
    assert tallness(walker) == pytest.approx(height, abs=0.005)
    feet = [walker.joints.index(f"{side}_{part}") for side in ("left", "right") for part in ("foot", "toes")]
    standing = walker._skeleton.positions(walker._skeleton.rest)[feet, 1]
    for speed in (0.1, 0.25, 0.5, 0.65, 0.9, 1.3, 2.1, 3, 4, 5):
        walker.reset()
        walker.set("speed", speed)
        walker.step(0)
        recording = Recording(walker)
        recording.run(3)
        assert np.linalg.norm(walker.position) / 3 == pytest.approx(speed, rel=0.02)
        assert recording.penetration() < (1e-9 if height == 1.75 else 0.004)
        assert speed > 1.3 or foot_skate(recording.positions, TICK, feet, standing) < 3


def test_characters_of_one_graph_have_their_own_heights_and_an_edit_changes_one():
    child, giant = {"height": 1.2, "goal": [0, 0, 2]}, {"height": 2.2, "position": [3, 0, 0], "goal": [3, 0, 2]}
    scene = scene_of({}, {"child": {"graph": GAITS, **child}, "giant": {"graph": GAITS, **giant}})
    world = World(scene.setup)
    assert [tallness(each) for each in world.characters.values()] == pytest.approx([1.2, 2.2], abs=0.005)
    assert said(run(world, 4), "arrived") == ["walk_to"] * 2
    assert scene.setup.is_current
    world._use(
        scene_of({}, {"child": {"graph": GAITS, **child}, "giant": {"graph": GAITS, "position": [3, 0, 0]}}).setup
    )
    assert [tallness(each) for each in world.characters.values()] == pytest.approx([1.2, 1.75], abs=0.005)


def test_only_the_mannequin_takes_a_height_and_only_a_person_s():
    graph = kt.load(GAITS)
    graph.set_asset("mannequin", height=175)
    assert "height" in causes(graph) and "2.5" in causes(graph)
    graph.set_asset("mannequin", file="builtin:sword", height=1.5)
    assert 'only builtin:mannequin takes a "height"' in causes(graph)

    sword = kt.Graph()
    sword.add_asset("builtin:sword")
    scene = scene_of({}, {"me": {"graph": "sword.json", "height": 1.5}})
    scene.link_graph("sword.json", sword)
    assert "height: its graph's character is not the mannequin" in causes(scene)
