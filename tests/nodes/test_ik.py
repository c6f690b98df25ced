import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.api.preview import Preview
from tests.nodes.reaching import CHAINS, chain_of, chain_trial, excess, misses, reacher, two_bone_trial
from tests.rigs import TICK, build, causes, motion, run, turn, var, wire

SOLVERS = {
    "two_bone_ik": {"tip": "left_hand"},
    "ccd_ik": {"root": "spine", "tip": "left_hand"},
    "look_at": {"root": "chest"},
}
MODELS = ["gltf/Knight.glb", "gltf/CesiumMan.glb", "bvh/accad/walk.bvh"]


def rod(kind, count=3, scale=1.0, **fields):
    """Joints a metre apart, straight up from the origin."""
    names = [f"j{n}" for n in range(count)]
    translations = np.tile([0.0, 1, 0], (count, 1)) * (np.arange(count) > 0)[:, None]
    scales = np.vstack([np.broadcast_to(scale, 3), np.ones((count - 1, 3))])
    still = kt.make_clip(dict(zip(names, [None, *names], strict=False)), {}, translations, scales, name="rod")
    node = {"type": kind, "pose": wire("rod"), "tip": names[-1], "target": var("target"), **fields}
    return build([still], {"ik": node}, {"target": "vector"})


def aimed(graph, target):
    actor = kt.Character(graph)
    actor.set("target", target)
    actor.step(0)
    return actor


def place(actor, role):
    return actor.positions[..., actor.joints.index(actor.roles[role]), :]


def facing(actor):
    return Rotation.from_quat(actor.rotations[actor.joints.index("head")].copy()).apply([0, 0, 1])


def angle(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))


@pytest.mark.parametrize("tip", ["left_hand", "right_foot"])
def test_two_bones_reach_any_reachable_target(tip):
    assert two_bone_trial(tip, 2000).max() < 1e-4


@pytest.mark.parametrize("scale", [1, 0.5, [-1, 1, 1]])
def test_the_knee_points_at_the_pole(scale):
    size = np.abs(scale).max()
    actor = aimed(rod("two_bone_ik", scale=scale, pole=[5, 0, 0]), [0, 1.2 * size, 0])
    assert actor.positions == pytest.approx(size * np.array([[0, 0, 0], [0.8, 0.6, 0], [0, 1.2, 0]]), abs=1e-5)


def test_two_bones_point_straight_at_what_is_out_of_reach():
    assert aimed(rod("two_bone_ik"), [30, 0, 40]).positions[1:] == pytest.approx(
        np.outer([1, 2], [0.6, 0, 0.8]), abs=1e-5
    )


@pytest.mark.parametrize(("distance", "reached"), [(1.7, 1.7), (2, 2 - 0.2 / np.e), (2.2, 2 - 0.2 / np.e**2)])
def test_a_soft_limb_falls_short_near_full_reach(distance, reached):
    assert aimed(rod("two_bone_ik", softness=0.1), [distance, 0, 0]).positions[2, 0] == pytest.approx(reached, abs=1e-5)


def test_a_knee_stays_forward_through_full_extension_in_every_frame_of_a_walk():
    graph = reacher("two_bone_ik", clip="walk", tip="left_foot", space="character")
    crowd = kt.Crowd(graph, 50)
    crowd.set("target", np.linspace([0.09, -0.1, 0], [0.09, 0.4, 0], 50))
    for _ in range(70):
        crowd.step(TICK)
        hip, knee, foot = (place(crowd, f"left_{part}") for part in ("upper_leg", "lower_leg", "foot"))
        assert np.cross(knee - hip, foot - knee)[:, 0].min() > -1e-6


def test_a_turning_walker_holds_a_point_and_a_rotation_in_the_world():
    walker = kt.Character(reacher("two_bone_ik", clip="walk", tip="left_hand", rotation=[10, 70, -20]))
    walker.place([5000, 0, -3000], heading=90)
    target = walker.position + np.array([0.3, 1.3, -0.3])
    walker.set("target", target)
    for _ in range(20):
        walker.step(TICK)
        assert place(walker, "left_hand") == pytest.approx(target, abs=1e-5)
    held = Rotation.from_quat(walker.rotations[walker.joints.index("left_hand")].copy())
    assert held.as_euler("YXZ", degrees=True) == pytest.approx([70, 10, -20], abs=1e-3)


def test_a_hand_stays_on_target_while_a_machine_under_it_inertializes():
    graph = reacher("two_bone_ik", tip="left_hand", space="character")
    walk = graph.add_node("clip", asset="builtin:mannequin", clip="jog")
    states = [{"name": "idle", "pose": wire("clip")}, {"name": "jog", "pose": wire(walk)}]
    jump = {"from": "idle", "to": "jog", "mode": "inertialize"}
    graph.connect(graph.add_node("state_machine", states=states, transitions=[jump]), "ik", "pose")
    actor = aimed(graph, [0.3, 1.2, 0.3])
    run(actor, 0.1)
    actor.play("jog")
    feet = []
    for _ in range(20):
        actor.step(TICK)
        assert place(actor, "left_hand") - actor.position == pytest.approx([0.3, 1.2, 0.3], abs=1e-4)
        feet.append(place(actor, "left_foot") - actor.position)
    assert np.linalg.norm(np.diff(feet, axis=0), axis=1).max() < 0.1


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_reaches_what_its_limits_allow_and_never_passes_them(name):
    missed, passed = chain_trial(name, 1000)
    assert np.mean(missed < 1e-3) >= 0.99
    assert passed < 1e-3


@pytest.mark.parametrize("name", CHAINS)
def test_limits_hold_for_targets_that_are_out_of_reach(name):
    crowd = kt.Crowd(reacher("ccd_ik", **CHAINS[name]), 200)
    misses(crowd, 0, np.random.default_rng(0).normal(size=(200, 3)) * 2)
    assert excess(chain_of(crowd), crowd.local_rotations) < 1e-3


def test_a_cone_and_a_hinge_stop_where_they_say():
    cone = aimed(rod("ccd_ik", 2, root="j0", limits={"j0": {"swing": 30}}), [5, 0, 0])
    assert cone.positions[1] == pytest.approx([0.5, 0.75**0.5, 0], abs=1e-5)
    hinge = rod("ccd_ik", 2, root="j0", limits={"j0": {"hinge": [1, 0, 0], "bend": [-10, 60]}})
    assert aimed(hinge, [1, 0, 3]).positions[1] == pytest.approx([0, 0.5, 0.75**0.5], abs=1e-5)


@pytest.mark.parametrize("target", [[0, 2.5, 0], [0, 0.2, 0], [0, -2, 0]])
def test_a_chain_that_points_at_its_target_frees_itself(target):
    assert aimed(rod("ccd_ik", 5, root="j0"), target).positions[-1] == pytest.approx(target, abs=1e-3)


def test_a_target_that_moves_smoothly_gives_a_pose_that_does():
    crowd, around = kt.Crowd(reacher("ccd_ik", root="spine", tip="left_hand"), 1000), np.linspace(0, 2 * np.pi, 1000)
    targets = np.column_stack([0.3 + 0.3 * np.cos(around), 1.3 + 0.3 * np.sin(around), np.full(1000, 0.4)])
    assert misses(crowd, crowd.joints.index("left_hand"), targets).max() < 1e-3
    assert np.linalg.norm(np.diff(crowd.positions, axis=0), axis=-1).max() < 3 * 0.0019  # the target's own step


def test_a_chain_whose_tip_is_on_its_target_keeps_its_pose():
    still = kt.Character(reacher("ccd_ik", root="spine", tip="left_hand", weight=0))
    solved = aimed(reacher("ccd_ik", root="spine", tip="left_hand", limits={}), place(still, "left_hand"))
    assert solved.positions == pytest.approx(still.positions, abs=1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_imported_bodies_reach_by_role_with_a_persons_limits(model, data):
    missed, passed = chain_trial("an arm, default limits", 300, data / model)
    assert np.mean(missed < 1e-3) > 0.98 and passed < 1e-3
    crowd = kt.Crowd(reacher("two_bone_ik", data / model, tip="right_foot"), 1)
    target = (2 * place(crowd, "right_foot") + place(crowd, "right_upper_leg")) / 3
    assert misses(crowd, crowd.joints.index(crowd.roles["right_foot"]), target) < 1e-4
    assert place(crowd, "right_lower_leg")[0, 2] > target[0, 2]


@pytest.mark.parametrize("target", [[1, 2, 1.5], [-0.8, 1.1, 0.8], [0, 1.6, 50]])
def test_the_line_of_sight_meets_the_target_and_the_head_does_not_roll(target):
    actor = aimed(reacher("look_at", root="chest"), target)
    run(actor, 1.5)
    assert angle(facing(actor), target - (place(actor, "left_eye") + place(actor, "right_eye")) / 2) < 0.1
    assert abs(place(actor, "left_eye")[1] - place(actor, "right_eye")[1]) < 0.003


@pytest.mark.parametrize(
    ("target", "expected"), [([-90, 1, -10], [-0.5, 0, 0.75**0.5]), ([0, 90, 1], [0, 0.5**0.5, 0.5**0.5])]
)
def test_a_look_stops_at_its_limits(target, expected):
    actor = aimed(rod("look_at", 2, yaw=30, pitch=45), target)
    assert Rotation.from_quat(actor.rotations[1].copy()).apply([0, 0, 1]) == pytest.approx(expected, abs=1e-4)


def test_a_look_comes_half_way_in_its_half_life():
    actor = aimed(reacher("look_at", half_life=0.2), [0, 1.64, 100])
    run(actor, 0.1)
    actor.set("target", [20, 1.64, 100])
    run(actor, 0.2)
    assert angle(facing(actor), [0, 0, 1]) == pytest.approx(np.degrees(np.arctan(0.2)) / 2, abs=0.15)


def test_a_target_that_circles_behind_turns_the_head_round_the_front_without_a_jump():
    actor, ways = aimed(reacher("look_at", yaw=100, root="chest"), [0, 1.6, 3]), []
    for around in np.linspace(0, 2 * np.pi, 300):
        actor.set("target", [3 * np.sin(around), 1.6, 3 * np.cos(around)])
        actor.step(TICK)
        ways.append(facing(actor))
    assert min(way[2] for way in ways) > np.cos(np.radians(105))
    assert max(map(angle, ways, ways[1:])) < 20  # of the 200° from one limit to the other


@pytest.mark.parametrize("kind", SOLVERS)
def test_weight_zero_gives_the_input_bit_for_bit(kind):
    graph = reacher(kind, clip="walk", weight=0, **SOLVERS[kind])
    solved = kt.Character(graph)
    graph.connect("clip")
    plain = kt.Character(graph)
    assert solved.step(0.3) == plain.step(0.3)
    assert solved.positions.tobytes() == plain.positions.tobytes()


@pytest.mark.parametrize("kind", SOLVERS)
def test_no_target_changes_a_bones_length_or_gives_nan(kind):
    crowd = kt.Crowd(reacher(kind, weight=0.7, **SOLVERS[kind]), 64)
    on_joints = kt.Character(reacher(kind, weight=0, **SOLVERS[kind])).positions
    misses(crowd, 0, np.resize(np.vstack([[1e9, 0, -1e9], on_joints]), (64, 3)))
    bones = np.linalg.norm(crowd.positions[:, 1:] - crowd.positions[:, crowd.parents[1:]], axis=-1)
    assert np.abs(bones - np.linalg.norm(on_joints[1:] - on_joints[crowd.parents[1:]], axis=-1)).max() < 1e-5


def test_half_weight_turns_half_way():
    actor = aimed(rod("two_bone_ik", weight=0.5), [5, 0, 0])
    assert actor.positions[2] == pytest.approx([2**0.5, 2**0.5, 0], abs=1e-5)


def test_a_solver_under_a_blend_leaves_a_shared_input_alone():
    graph = rod("two_bone_ik")
    shared = graph.add_node("inertialize", pose=wire("rod"))
    graph.connect(shared, "ik", "pose")
    graph.connect(graph.add_node("blend", a=wire("ik"), b=wire(shared)))
    assert aimed(graph, [5, 0, 0]).positions[2] == pytest.approx([2**0.5, 2**0.5, 0], abs=1e-5)


def test_a_crowd_a_snapshot_and_a_pickle_all_carry_a_look_on_alike():
    graph = reacher("look_at", clip="walk")
    crowd, one = kt.Crowd(graph, 200, threads=2), kt.Character(graph)
    for cast in (crowd, one):
        cast.step(0.2)
        cast.set("target", [3, 2, 2])
        cast.step(0.05)
    saved, copy = one.snapshot(), pickle.loads(pickle.dumps(one))
    one.step(1)
    one.restore(saved)
    one.step(0)
    for cast in (crowd, one, copy):
        cast.step(0.1)
    assert crowd.positions[150].tobytes() == one.positions.tobytes() == copy.positions.tobytes()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"rotation": [0, 0, 90]}, [0.3, 1.75, 0]),
        ({"rotation": [0, 0, 90], "mode": "additive"}, [0.05, 1.5, 0]),
        ({"rotation": [90, 0, 0], "mode": "additive", "space": "character"}, [0.3, 1.5, 0.25]),
        ({"rotation": [0, 0, 0], "space": "world"}, [0.3, 1.5, 0.25]),
        ({"position": [1, 2, 3], "space": "world"}, [-3, 2.25, 1]),
        ({"position": [1, 0, 0], "space": "world", "mode": "additive"}, [0.3, 1.75, 1]),
        ({"position": [0.5, 0, 0], "scale": [2, 1, 1]}, [0.5, 2, 0]),
    ],
)
def test_an_override_puts_the_hand_where_it_should(fields, expected):
    """The arm is animated straight up, and the character faces +X."""
    node = {"type": "joint_override", "pose": wire("up"), "joint": "arm", **fields}
    actor = kt.Character(build([motion("up", rotations={"arm": turn("z", 90)})], {"override": node}))
    actor.place(heading=90)
    actor.step(0)
    assert Rotation.from_euler("y", -90, True).apply(actor.positions[3].copy()) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("two_bone_ik", {"tip": "left_hnd"}, 'tip: no joint "left_hnd"; did you mean "left_hand"?'),
        ("two_bone_ik", {"tip": "spine"}, 'tip: "spine" needs a parent and a grandparent'),
        ("two_bone_ik", {"tip": "head", "pole": 3}, "pole: the literal gives a float, but this takes a vector"),
        ("ccd_ik", {"root": "neck", "tip": "left_hand"}, 'tip: "left_hand" isn\'t under the root, "neck"'),
        ("look_at", {"root": "left_foot"}, 'tip: "head" isn\'t under the root, "left_foot"'),
        ("ccd_ik", {"limits": {"chest": {"twist": [30, -30]}}}, "limits.chest.twist: the least, 30, is more than"),
        ("ccd_ik", {"limits": {"chest": {"swing": 5, "bend": [0, 9]}}}, "limits.chest.swing: a hinge can't swing"),
        ("ccd_ik", {"limits": {"chest": {"swing": -5}}}, "limits.chest.swing: -5 is under the least allowed"),
        ("ccd_ik", {"limits": {"chest": {"hinge": [0, 0, 0]}}}, "limits.chest.hinge: an axis can't be all zeros"),
        ("ccd_ik", {"limits": {"chst": {}}}, 'limits.chst: no joint "chst"'),
    ],
)
def test_what_cannot_work_is_named_before_the_graph_runs(kind, fields, cause):
    graph = reacher(kind, **SOLVERS[kind] | fields)
    assert f'node "ik": {cause}' in causes(graph)
    with pytest.raises(kt.KinetreeError):
        kt.Character(graph)


def test_a_solver_with_a_problem_passes_its_input_on_in_the_editor():
    assert Preview(reacher("two_bone_ik", tip="nose")).weights == {"clip": 1}
    assert Preview(reacher("ccd_ik", root="spine")).weights == {"clip": 1}
