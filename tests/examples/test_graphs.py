"""The example graphs, and the built-in ones, as someone who opens them finds them."""

import json
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

import graph_core as kt
from app.editor.canvas.cards import WIDTH, CardReader
from graph_core.document.library import node_types

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples").glob("*.json"))
every_graph = pytest.mark.parametrize(
    "path", [*EXAMPLES, *sorted((ROOT / "graph_core" / "graphs").glob("*.json"))], ids=lambda path: path.stem
)
with_the_stages = pytest.mark.parametrize(
    "path", [*EXAMPLES, *sorted((ROOT / "graph_core" / "graphs").rglob("*.json"))], ids=lambda path: path.stem
)


def bodies(body, scope=""):
    yield scope, body
    for name, node in body["nodes"].items():
        if "graph" in node:
            yield from bodies(node["graph"], f"{scope}/{name}".lstrip("/"))


def motion(graph, *stages):
    """(F, N, 3) for two seconds, after each stage's orders have had a quarter of a second."""
    character = kt.Character(graph)
    for orders in stages:
        for name, value in orders.items():
            character.set(name, value)
        character.step(0.25)
    return np.array([(character.step(0.1), points_of(character))[1] for _ in range(20)])


def points_of(character):
    """Its joints, and for each of its morph targets a point that is as high as that is strong."""
    curves = character.curves
    shown = [(0, curves.get(morph.curve, 0), 0) for mesh in character.meshes for morph in mesh.morphs]
    return np.vstack([character.positions, *shown])


def test_every_type_of_node_has_an_example():
    graphs = [json.loads(path.read_text()) for path in EXAMPLES]
    shown = {node["type"] for graph in graphs for _, body in bodies(graph) for node in body["nodes"].values()}
    assert shown == set(node_types())


@with_the_stages
def test_it_has_no_problems_and_is_saved_as_the_editor_would(path, tmp_path):
    graph = kt.load(path)
    assert graph.problems == []
    graph.save(tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@every_graph
def test_it_plays_on_the_ground_and_each_control_changes_the_motion(path):
    graph = kt.load(path)
    settings = {}
    for name, variable in graph.to_dict().get("variables", {}).items():
        unbounded = ([0, 0, 0], [0.3, 1.1, 0.5]) if variable["type"] == "vector" else (False, True)
        ends = (variable["min"], variable["max"]) if "min" in variable else unbounded
        ends = (0, 180) if ends == (-180, 180) else ends  # which would be one direction twice
        settings[name] = [{name: end} for end in ends]
    # Some controls only matter along with another, such as an abort with its trigger.
    contexts = [{}, *(order for orders in settings.values() for order in orders)]
    for name, (low, high) in settings.items():
        for context, order in product(contexts, (1, -1)):
            first, second = (motion(graph, *[context, end][::order]) for end in (low, high))
            assert "steepness" in (name, *context) or np.minimum(first, second)[..., 1].min() > -0.06
            if np.abs(first - second).max() > 0.03:
                break
        else:
            pytest.fail(f"{name} does nothing")
    assert np.ptp(motion(graph), axis=0).max() > 0.01


@with_the_stages
def test_its_nodes_flow_left_to_right_and_do_not_overlap(path):
    document = kt.load(path)._document
    for scope, body in bodies(document.data):
        cards, links = CardReader().read(document, scope)
        places = body["layout"]
        for link in links:
            (x, y), (to_x, to_y) = places[link.source], places[link.target]
            starts_a_line = to_x == min(place[0] for place in places.values()) and to_y > y + cards[link.source].height
            assert x + WIDTH < to_x or starts_a_line, (scope, link)
        for upper, lower in combinations(sorted(cards, key=lambda node: places[node][1]), 2):
            beside = abs(places[upper][0] - places[lower][0]) > WIDTH
            assert beside or places[upper][1] + cards[upper].height < places[lower][1], (scope, upper, lower)


def test_the_slot_plays_a_clip_over_the_walk():
    walker = kt.Character(kt.load(ROOT / "examples" / "slot_for_a_program.json"))
    walker.play_clip(kt.read_asset("builtin:mannequin").clips["wave"])
    walker.step(1)
    assert walker.positions[walker.joints.index("right_hand"), 1] > 1.5
    assert walker.position[2] == pytest.approx(1.3, abs=0.05)
