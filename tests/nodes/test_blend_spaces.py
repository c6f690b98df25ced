import itertools
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import nnls
from scipy.spatial import Delaunay

import graph_core as kt
from tests.rigs import build, causes, clip, motion, var, wire


def space(places, clips=None, **fields):
    places = np.asarray(places, float).reshape(len(places), -1)
    axes = "xyz"[: places.shape[1]]
    points = [{"at": at if len(axes) > 1 else at[0], "pose": wire(f"p{n}")} for n, at in enumerate(places.tolist())]
    inputs = {axis: var(axis) for axis in axes} if len(axes) > 1 else {"value": var("x")}
    nodes = clips or {f"p{n}": clip("a") for n in range(len(places))}
    return nodes | {"space": {"type": f"blend_{len(axes)}d", "points": points, **inputs, **fields}}


def crowd_at(queries, clips, nodes):
    queries = np.asarray(queries, float).reshape(len(queries), -1)
    crowd = kt.Crowd(build(clips, nodes, dict.fromkeys("xyz", "float")), len(queries))
    for axis, values in zip("xyz", queries.T, strict=False):
        crowd.set(axis, values)
    crowd.step(0)
    return crowd


def weights_at(places, queries, **fields):
    weights = crowd_at(queries, [motion("a")], space(places, **fields)).weights
    return np.stack([weights.get(f"p{n}", np.zeros(len(queries))) for n in range(len(places))], axis=1)


def nearest_in_hull(places, query):
    return nnls(np.vstack([places.T, 1e4 * np.ones(len(places))]), [*query, 1e4])[0] @ places


def test_1d_is_piecewise_linear_in_any_order_and_clamps():
    found = weights_at([5, 0, 1], [-3, 0.25, 1, 2, 9])
    assert found == approx(np.array([[0, 1, 0], [0, 0.75, 0.25], [0, 0, 1], [0.25, 0, 0.75], [1, 0, 0]]))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_weights_inside_are_barycentric_in_scipys_delaunay(dimensions):
    rng = np.random.default_rng(dimensions)
    places = rng.normal(size=(12, dimensions)) * [1, 40, 3][:dimensions]
    queries, mesh = rng.dirichlet(np.ones(12) * 0.3, 200) @ places, Delaunay(places)
    expected = np.zeros((200, 12))
    for row, (query, simplex) in enumerate(zip(queries, mesh.find_simplex(queries), strict=True)):
        part = mesh.transform[simplex, :-1] @ (query - mesh.transform[simplex, -1])
        expected[row, mesh.simplices[simplex]] = [*part, 1 - part.sum()]
    assert weights_at(places, queries) == approx(expected, abs=2.5e-3)


@pytest.mark.parametrize(
    "places",
    [
        np.random.default_rng(0).normal(size=(7, 2)),
        np.random.default_rng(1).normal(size=(9, 3)),
        [[0, 0], [1, 1], [3, 3]],
        [[1, 2], [2, 0]],
        [[1, 2]],
        [[0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]],
        [[0, 0, 0], [1, 1, 1], [2, 2, 2]],
        list(itertools.product([-1, 0, 1], repeat=2)),
        list(itertools.product([-1, 0, 1], repeat=3)),
    ],
)
def test_any_point_gets_the_nearest_place_in_the_hull(places):
    places = np.array(places, float)
    queries = np.random.default_rng(2).normal(size=(150, places.shape[1])) * 1.5
    weights = weights_at(places, queries)
    assert weights.sum(axis=1) == approx(1)
    assert weights @ places == approx(np.array([nearest_in_hull(places, query) for query in queries]), abs=1e-2)
    assert weights_at(places, places) == approx(np.eye(len(places)), abs=1e-9)


def test_weights_are_continuous_across_the_faces_of_a_grid():
    places, rng = list(itertools.product([-1, 0, 1], repeat=3)), np.random.default_rng(0)
    on_faces = rng.uniform(-1, 1, (600, 3)) * (np.arange(600)[:, None] % 3 != np.arange(3))
    assert weights_at(places, on_faces + 1e-6) == approx(weights_at(places, on_faces - 1e-6), abs=2.5e-3)


@pytest.mark.parametrize(
    "places",
    [
        [[0, 0], [0, 1], [0, 4], [1, 0], [0, -1], [-1, 0]],
        [[0.02, 1], [-0.1, 4], [1, 0.05], [0, -1], [-1, 0]],
        [[0, 0], [0, 1], [0, -1]],
        [[0, 1], [0, 3]],
    ],
)
def test_directional_weights_are_exact_at_the_points_and_continuous(places):
    assert weights_at(places, places, mode="directional") == approx(np.eye(len(places)), abs=1e-6)
    angles = np.linspace(-4, 4, 2000)
    circle, across = np.stack([np.sin(angles), np.cos(angles)], axis=1), np.outer(angles, [0.6, 0.8])
    for path in (0.4 * circle, 1.5 * circle, 9 * circle, across):
        weights = weights_at(places, path, mode="directional")
        assert weights.sum(axis=1) == approx(1)
        assert np.abs(np.diff(weights, axis=0)).max() < 0.04


def test_a_diagonal_in_a_directional_space_takes_no_idle():
    places = [[0, 0], [0, 1], [1, 0], [0, -1], [-1, 0]]
    found = weights_at(places, [[0.5**0.5, 0.5**0.5], [-(0.125**0.5), -(0.125**0.5)]], mode="directional")
    assert found == approx(np.array([[0, 0.5, 0.5, 0, 0], [0.5, 0, 0, 0.25, 0.25]]))


def test_two_points_in_one_place_are_both_named():
    graph = build([motion("a")], space([[0, 0], [1, 2], [3, 0], [1, 2]]), dict.fromkeys("xy", "float"))
    assert 'point 1 ("p1") and point 3 ("p3") are both at 1, 2' in causes(graph)


GAITS = [motion("idle", 4), motion("walk", 1.2, speed=1.3), motion("run", 0.6, speed=5)]


def test_a_plain_synced_blend_gives_the_mean_stride_over_the_mean_duration():
    crowd = crowd_at([3.15], GAITS, space([1.3, 5], {"p0": clip("walk"), "p1": clip("run")}))
    crowd.step(2)
    assert crowd.velocity[0, 2] == approx((1.3 * 1.2 + 5 * 0.6) / (1.2 + 0.6))


@pytest.mark.parametrize("idle_syncs", [False, True])
@pytest.mark.parametrize("run_speed", [1, 1.2])
def test_a_measured_axis_delivers_the_speed_asked_for(idle_syncs, run_speed):
    asked = np.linspace(0, 5, 21)
    clips = {"p0": clip("idle", sync=idle_syncs), "p1": clip("walk"), "p2": clip("run", speed=run_speed)}
    crowd = crowd_at(asked, GAITS, space([0, 1, 2], clips, measure="forward"))
    crowd.step(2)
    assert crowd.position[:, 2] / 2 == approx(asked, abs=1e-6)


@pytest.mark.parametrize("mode", ["free", "directional"])
def test_two_measured_axes_deliver_the_velocity_asked_for(mode):
    clips = {
        "p0": clip("idle", sync=False),
        "p1": clip("walk", velocity=[0, 0, 1]),
        "p2": clip("run", velocity=[1, 0, 0]),
        "p3": clip("run", velocity=[-1, 0, 0]),
    }
    nodes = space(np.arange(8).reshape(4, 2), clips, mode=mode, x_measure="sideways", y_measure="forward")
    asked = np.array([[0.4, 0.4], [-0.3, 0.3], [0, 0.7]])
    crowd = crowd_at(asked, GAITS, nodes)
    crowd.step(1)
    assert crowd.velocity[:, [0, 2]] == approx(asked, abs=1e-6)


@pytest.mark.parametrize("asked", [(0.15, 0.4), (0.3, 0.3), (0.45, 0.15), (-0.3, -0.4), (0.1, 1.0)])
def test_a_fast_walk_and_a_slow_side_step_go_the_way_that_is_asked(asked):
    strafer = kt.Character(kt.load(Path(__file__).parents[2] / "examples" / "blend_2d_strafing.json"))
    strafer.set("left", asked[0])
    strafer.set("forward", asked[1])
    strafer.step(20)
    assert strafer.position[::2] / 20 == pytest.approx(asked, abs=0.01)
