from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.behaviour.grasps import Solid, candidate_grasps, choose_grasp, discomfort, grasp_names, taxonomies
from graph_core.behaviour.grasps.wrists import degrees_of
from tests.docs.pages import samples
from tests.graph_core.behaviour.performing.bars import finish, kitchen
from tests.nodes.hand_trials import DIGITS, OBJECTS, at, clearances, pose, stack, take
from tests.rigs import wire

CASES = [(grasp, *each) for grasp, objects in OBJECTS.items() for each in objects]
FLAT = dict.fromkeys(DIGITS, (0, 0, 0, 0))


@pytest.fixture
def own_grasps(monkeypatch):
    monkeypatch.setattr(taxonomies, "_grasps", dict(taxonomies._grasps))


def check(body, side, grasp, shape, size, gap, depth):
    solid = take(body, side, grasp, shape, size)
    found = clearances(body, side, solid)
    pressing = [found[digit] for digit in taxonomies.grasp_named(grasp).digits if digit in found]
    assert np.median(pressing) < gap
    assert max(pressing) < 3 * gap
    for grip in (0.5, 0.75, 1):
        assert min(clearances(pose(body, **{f"{side}_grip": grip}), side, solid).values()) > -depth


@pytest.mark.parametrize(("grasp", "shape", "size"), CASES)
def test_the_skin_ends_on_the_surface_and_never_passes_through(grasp, shape, size):
    for side in ("left", "right"):
        check(kt.Character(stack()), side, grasp, shape, size, 0.004, 0.002)


@pytest.mark.parametrize("grasp", OBJECTS)
def test_an_imported_hand_closes_too(data, grasp):
    graph = stack("idle", data / "gltf/AnimationLibrary_Godot_Standard.gltf")
    check(kt.Character(graph), "left", grasp, *OBJECTS[grasp][0], 0.006, 0.005)


def test_a_hand_with_three_fingers_of_two_joints_closes_on_a_cup():
    graph = stack.__wrapped__()
    lacking = [f"right_{digit}_{bone}" for digit in DIGITS for bone in (1, 2, 3) if bone == 3 or digit == "little"]
    graph.set_asset("mannequin", roles=dict.fromkeys(lacking, ""))
    body = kt.Character(graph)
    found = clearances(body, "right", take(body, "right", "schlesinger:cylindrical", "cylinder", (0.06, 0.12, 0.06)))
    assert set(found) == {*DIGITS[:4], "hand"}
    assert np.abs(list(found.values())).max() < 0.006


def test_every_type_is_a_shape_of_its_own():
    shapes = []
    for grasp, objects in OBJECTS.items():
        take(body := kt.Character(stack()), "right", grasp, *objects[0])
        shapes.append(np.array([at(body, f"right_{digit}_3") for digit in DIGITS]))
    assert min(np.linalg.norm(a - b, axis=1).max() for a, b in combinations(shapes, 2)) > 0.02


def test_it_opens_first_and_then_closes_in_a_fifth_of_a_second():
    body = kt.Character(stack())
    relaxed = np.linalg.norm(at(body, "right_thumb_3") - at(body, "right_index_3"))
    pose(body, right_grip=0.5)
    assert np.linalg.norm(at(body, "right_thumb_3") - at(body, "right_index_3")) > relaxed + 0.03
    body.go_to("grab/right_grip", 1)
    assert body.step(0.19) == []
    assert [event.kind for event in body.step(0.02)] == ["arrived"]


def test_a_shape_in_the_world_stops_the_fingers_as_one_in_the_hand_does():
    body = kt.Character(stack())
    body.place([3, 0, 1], 70)
    solid = take(body, "right", "schlesinger:cylindrical", "box", (0.05, 0.14, 0.06))
    graph = stack.__wrapped__()
    held = {"shape": 1, "size": solid.size, "position": solid.centre, "rotation": degrees_of(solid.rotation)}
    graph.connect(graph.add_node("grasp", "world", pose=wire("body"), space="world", **held))
    other = kt.Character(graph)
    other.place([3, 0, 1], 70)
    other.step(0)
    assert other.positions == pytest.approx(body.positions, abs=1e-3)


@pytest.mark.parametrize("size", [0, 1e-9, -0.05, 1e6])
@pytest.mark.parametrize("shape", [1, 2, 3])
def test_no_size_breaks_the_pose(shape, size):
    body = pose(kt.Character(stack()), right_grip=1, right_grasp=99, right_held_shape=shape, right_held_size=[size] * 3)
    assert np.isfinite(body.positions).all()


@pytest.mark.parametrize(
    ("shape", "size", "handle", "chosen"),
    [
        ("cylinder", (0.01, 0.015, 0.01), True, "hook"),
        ("sphere", (0.019, 0.019, 0.019), False, "tip"),
        ("box", (0.05, 0.004, 0.08), False, "lateral"),
        ("cylinder", (0.004, 0.15, 0.004), False, "palmar"),
        ("sphere", (0.025, 0.025, 0.025), False, "palmar"),
        ("sphere", (0.07, 0.07, 0.07), False, "spherical"),
        ("mesh", (0.07, 0.1, 0.07), False, "cylindrical"),
    ],
)
def test_the_first_row_that_matches_is_chosen(shape, size, handle, chosen):
    assert choose_grasp(Solid(shape, size), handle) == f"schlesinger:{chosen}"


@pytest.mark.parametrize(
    ("shape", "point", "distance"),
    [("box", (4, 6, 0), 5), ("box", (0.5, 0, 0), -0.5), ("cylinder", (3, 0, 4), 4), ("cylinder", (0, 6, 4), 5)],
)
def test_distances_to_a_turned_solid(shape, point, distance):
    turn = Rotation.random(random_state=1)
    solid = Solid(shape, (2, 4, 2), (1, 2, 3), turn.as_quat())
    assert solid.distances(turn.apply(point) + np.array([1, 2, 3])) == pytest.approx(distance)


@pytest.mark.parametrize(("side", "outward"), [("left", 1), ("right", -1)])
def test_the_easiest_way_to_take_a_cup_is_thumb_up_and_from_its_own_side(side, outward):
    mannequin, cup = (
        kt.read_asset("builtin:mannequin"),
        Solid("cylinder", (0.07, 0.12, 0.07), (0.15 * outward, 1.1, 0.4)),
    )
    found = candidate_grasps(mannequin, side, cup)
    shoulder = at(kt.Character(stack()), f"{side}_upper_arm")
    best = found.fit((found.costs + discomfort(mannequin, side, shoulder, 0, found.wrists, found.rotations)).argmin())
    assert Rotation.from_quat(best.rotation).apply([-outward, 0, 0])[1] > 0.9
    assert best.wrist[2] < 0.35
    assert best.approach[0] * outward < 0


def test_a_press_comes_the_way_that_is_asked():
    way = np.array([0.6, -0.8, 0])
    found = candidate_grasps(
        kt.read_asset("builtin:mannequin"), "left", Solid("box", (0.02,) * 3), "kinetree:press", way
    )
    assert np.abs(found.approaches - way).max() < 1e-5


@pytest.mark.parametrize("angles", [(10, 20, 30), (-170, 90, 40), (25, -90, 0), (180, 0, 180)])
def test_a_rotation_survives_as_degrees(angles):
    turn = Rotation.from_euler("YXZ", angles, degrees=True)
    pitch, heading, roll = degrees_of(turn.as_quat())
    assert (Rotation.from_euler("YXZ", (heading, pitch, roll), degrees=True) * turn.inv()).magnitude() < 1e-7


@pytest.mark.usefixtures("own_grasps")
def test_a_users_own_grasp_shapes_the_hand():
    kt.register_grasps("mine", {"flat": kt.Grasp("palm", FLAT, FLAT | {"little": (0, 90, 0, 0)})})
    body = pose(kt.Character(stack.__wrapped__()), right_grip=1, right_grasp=grasp_names().index("mine:flat"))
    middle, little = (at(body, f"right_{digit}_3") - at(body, f"right_{digit}_1") for digit in ("middle", "little"))
    assert middle @ little == pytest.approx(0, abs=1e-5)


@pytest.mark.usefixtures("own_grasps")
@pytest.mark.parametrize("late", [False, True])
def test_a_grasp_that_is_registered_after_the_graph_was_loaded_is_warned_of(late):
    world, me = kitchen()
    kt.register_grasps("mine", {"can": taxonomies.grasp_named("schlesinger:cylindrical")})
    if not late:
        me.use(kt.load("builtin:humanoid"))
    me.perform(
        '<ActionScript version="1"><Objects><Object id="cup" kind="movable"/></Objects><Actions><RightHand id="r">'
        '<Manipulate id="m" object="cup" graspType="mine:can"><Place id="p" position="-0.2 1 0.42"/></Manipulate>'
        "</RightHand></Actions></ActionScript>"
    )
    assert [event.name for event in finish(world, me) if event.kind == "warning"] == ["unknown_grasp"] * late


@pytest.mark.usefixtures("own_grasps")
def test_the_manuals_samples_run_and_its_tripod_holds_a_marble():
    exec("\n".join(samples("docs/reach.md", "python")), {})
    check(kt.Character(stack.__wrapped__()), "right", "studio:tripod", "sphere", (0.025,) * 3, 0.004, 0.002)


@pytest.mark.usefixtures("own_grasps")
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kt.Grasp("pinsh", FLAT, FLAT), 'did you mean "pinch"'),
        (lambda: kt.Grasp("palm", {"thumb": (0, 0, 0, 0)}, FLAT), 'four angles within ±135° for "index"'),
        (lambda: kt.Grasp("palm", FLAT, FLAT | {"ring": (0, np.nan, 0, 0)}), 'for "ring"'),
        (lambda: kt.Grasp("palm", FLAT, FLAT, ["pinky"]), 'no digit "pinky"'),
        (lambda: kt.register_grasps("schlesinger", {"tip": kt.Grasp("palm", FLAT, FLAT)}), "is built in"),
        (
            lambda: kt.register_grasps(
                "mine", {"a": kt.Grasp("palm", FLAT, FLAT), "b:c": kt.Grasp("palm", FLAT, FLAT)}
            ),
            "no colon",
        ),
        (lambda: kt.register_grasps("mine", {"a": FLAT}), "name: Grasp"),
    ],
)
def test_a_bad_taxonomy_is_refused_whole(call, cause):
    with pytest.raises(kt.KinetreeError, match=cause):
        call()
    assert len(grasp_names()) == 7
