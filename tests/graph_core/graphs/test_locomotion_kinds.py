"""The three kinds of locomotion, and the rates that each offers the path follower."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.compiler.rates import Rates
from graph_core.world.navigation.limits import Limits, _within
from graph_core.world.world import World
from tests import rigs
from tests.graph_core.graphs.recording import TICK, Recording
from tests.graph_core.world.worlds import box, scene_of

EXAMPLES = Path(__file__).parents[3] / "examples"
KINDS = {"examples": 0, "steps": 1, "plain": 2}


@cache
def locomotion():
    return kt.load("builtin:stack/locomotion")


def going(kind, speed=0, turn=0, strafe=0, ground=None):
    walker = kt.Character(locomotion())
    walker.ground = ground
    for name, value in {"locomotion": KINDS[kind], "speed": speed, "turn": turn, "strafe": strafe}.items():
        walker.set(name, value)
    walker.step(1)
    return walker


def rates_of(walker):
    walker.step(TICK)
    (left, _, ahead), turned = walker.root_delta
    return np.array([ahead, turned, left]) / TICK


def soles(walker):
    """(2, V, 3) the skin of each foot's underside, in the world."""
    mesh, matrices = walker.meshes[0], walker.skinning_matrices
    feet = []
    for side in (1, -1):
        low = (mesh.vertices[:, 1] < 1e-3) & (side * mesh.vertices[:, 0] > 0)
        skin = np.einsum("vw,vwij->vij", mesh.weights[low], matrices[mesh.joints[low]])
        feet.append(np.einsum("vij,vj->vi", skin[:, :3, :3], mesh.vertices[low]) + skin[:, :3, 3])
    return np.array(feet)


def ramp(degrees):
    return kt.HeightField(np.tan(np.radians(degrees)) * np.array([[-50, -50], [50, 50]]), 100, (-50, -50))


def test_a_clip_that_circles_left_at_radius_2_and_1_metre_a_second_measures_28_65_degrees():
    walk = kt.read_asset("builtin:mannequin")
    times = np.linspace(0, 3, 91)
    angles, hips = times / 2, walk.skeleton.rest.translations[0, 1]
    places = np.column_stack([2 - 2 * np.cos(angles), np.full_like(times, hips), 2 * np.sin(angles)])
    circle = kt.make_clip(walk, {"hips": rigs.turn("y", np.degrees(angles))}, {"hips": places}, name="circle")
    graph = rigs.build([circle], {"rates": {"type": "feasible_rates", "pose": rigs.wire("circle")}})
    (offer,) = graph._compilation().offers
    assert offer.corners == (pytest.approx((1, 28.65, 0), abs=0.01),)


def test_four_examples_share_a_request_by_its_barycentric_coordinates():
    places = {"still": [0, 0, 0], "ahead": [2, 0, 0], "round": [0, 90, 0], "aside": [0, 0, 1]}
    points = [{"at": at, "pose": rigs.wire(name)} for name, at in places.items()]
    space = {"type": "blend_3d", "x": 1, "y": 22.5, "z": 0.1, "points": points}
    weights = rigs.character([rigs.motion(name) for name in places], {"space": space}).weights
    assert weights == pytest.approx({"still": 0.15, "ahead": 0.5, "round": 0.25, "aside": 0.1})


@pytest.mark.parametrize(("degrees", "speed", "turn"), [(15, 1.3, 0), (-15, 1.3, 0), (15, 0.7, 45)])
def test_on_a_ramp_a_stance_foot_lies_on_it_and_stays_put_and_a_swinging_one_clears_it(degrees, speed, turn):
    walker, feet, down = going("steps", speed, turn, ground=ramp(degrees)), [], []
    for _ in range(240):
        walker.step(TICK)
        feet.append(soles(walker))
        down.append([walker.curves[f"{side}_foot_contact"] > 0.999 for side in ("left", "right")])  # as keyed
    feet, slope = np.array(feet), np.radians(degrees)
    heights = feet[..., 1] * np.cos(slope) - feet[..., 2] * np.sin(slope)
    for side, planted in enumerate(np.transpose(down)):
        phases = np.split(np.arange(len(planted)), np.flatnonzero(np.diff(planted)) + 1)[1:-1]
        assert len(phases) >= 4
        for frames in phases:
            track, over = feet[frames, side], heights[frames, side]
            if planted[frames[0]]:
                assert np.abs(over.min(axis=1)).max() < 0.01
                # A foot rolls, so what counts is the point that bears it at each moment.
                bearing = np.diff(track, axis=0)[np.arange(len(track) - 1), (over[1:] + over[:-1]).argmin(axis=1)]
                assert np.linalg.norm(bearing[:, ::2], axis=1).sum() < 0.02
            else:
                assert over[len(over) * 2 // 5 : len(over) * 3 // 5 + 1].min() > 0.05


@pytest.mark.parametrize(("degrees", "tilt"), [(20, 20), (40, 30)])
def test_a_foot_takes_the_slope_up_to_30_degrees(degrees, tilt):
    level, sloping = going("steps"), going("steps", ground=ramp(degrees))
    foot = level.joints.index("left_foot")
    turns = [Rotation.from_quat(each.rotations[foot].copy()) for each in (level, sloping)]
    assert np.degrees((turns[1] * turns[0].inv()).magnitude()) == pytest.approx(tilt, abs=0.5)


def test_steps_are_made_of_one_walk_and_one_strafe():
    nodes = kt.load("builtin:stack/locomotion_steps").to_dict()["nodes"]
    assert {node["clip"] for node in nodes.values() if node["type"] == "clip"} == {"idle", "walk", "sidle_left"}
    assert going("steps", 1, 40).weights == pytest.approx({"steps/walk": 1})


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_delivers_what_it_offers(kind):
    (offer,) = kt.load(f"builtin:stack/locomotion_{kind}")._compilation().offers
    random = np.random.default_rng(4)
    for shares in random.dirichlet(np.full(len(offer.corners), 0.1), 12):
        asked = shares @ np.array(offer.corners)
        assert rates_of(going(kind, *asked)) / [1, 30, 1] == pytest.approx(asked / [1, 30, 1], abs=0.04)


def test_the_kind_changes_in_mid_stride_without_a_pop_or_a_change_of_speed():
    recording = Recording(going("examples", 1.3))
    steady = Recording(going("examples", 1.3))
    for kind in (1, 2, 0):
        steady.run(1)
        recording.character.set("locomotion", kind)
        before = recording.character.position[2]
        recording.run(1)
        assert recording.character.position[2] - before == pytest.approx(1.3, abs=0.02)
    assert recording.worst_pop()[0] < 1.3
    assert np.abs(recording.positions - steady.positions).max() < 0.1  # so it has kept in step


def asked_on_the_way(graph, **fields):
    """(n, 2) speeds and turns asked for, and (n, 2) those delivered, round a wall to a goal."""
    scene = scene_of({"wall": box(0, 5, (5, 2, 0.4))}, {"me": {"graph": "g.json", "goal": [0, 0, 9], **fields}})
    scene.link_graph("g.json", graph)
    world = World(scene.setup)
    me, asked, given = world.characters["me"], [], []
    while not any(event.kind == "arrived" for event in world.step(TICK)):
        assert world.time < 20
        asked.append([me.get("speed"), me.get("turn")])
        given.append([me.root_delta[0][2] / TICK, me.root_delta[1] / TICK])
    return np.array(asked), np.array(given)


@pytest.mark.parametrize(("kind", "fastest", "sharpest"), [("steps", 1.3 * 1.375, 75), ("plain", 2.5, 90)])
def test_the_follower_asks_only_for_what_the_chosen_kind_offers(kind, fastest, sharpest):
    asked, _ = asked_on_the_way(locomotion(), pace=4, heading=120, variables={"locomotion": KINDS[kind]})
    assert np.abs(asked).max(axis=0) == pytest.approx([fastest, sharpest], abs=0.01)


def test_the_follower_keeps_inside_the_hull_of_a_blend_that_turns_less_sharply_at_speed():
    asked, given = asked_on_the_way(kt.load(EXAMPLES / "feasible_rates_of_a_blend.json"), pace=4, heading=120)
    assert asked[:, 0].max() == pytest.approx(1.3, abs=0.01)
    assert (np.abs(asked[:, 1]) <= 90.1 - 40 * asked[:, 0] / 1.3).all()
    assert np.abs(given - asked).max(axis=0) == pytest.approx([0, 0], abs=0.5)


def test_limits_are_the_hull_where_it_has_no_strafe_within_the_variables_bounds():
    corners = Rates(0, 100, 0), Rates(0, -60, 0), Rates(4, 0, 1), Rates(4, 0, -1), Rates(2, 0, 2)
    limits = _within(Limits(0, 3, -180, 180), corners)
    assert limits[:4] == pytest.approx((0, 3, -60, 100))
    assert limits.turns_at(2) == pytest.approx((-30, 50))
    # 100 - 25 s = 25 s, and 60 - 15 s = 45 s
    assert [limits.fastest_round(bend) for bend in (25, -45, 0)] == pytest.approx([2, 1, 3])


@pytest.mark.parametrize(
    ("field", "node", "cause"),
    [
        ("walk", {"type": "time_scale", "pose": {"node": "walk"}}, "it takes a clip node"),
        ("walk", {"type": "clip", "asset": "mannequin", "clip": "idle"}, "should go forward"),
        ("right", {"type": "clip", "asset": "mannequin", "clip": "sidle_left"}, "to the right, and does so at -0.50"),
    ],
)
def test_place_steps_says_what_is_wrong_with_a_clip(field, node, cause):
    graph = kt.load(EXAMPLES / "place_steps_from_one_walk.json")
    graph.connect(graph.add_node(node.pop("type"), "other", **node), "steps", field)
    assert cause in rigs.causes(graph)
