import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import graph_core as kt
from tests.rigs import CHAIN, OFFSETS, arm_angle, build, causes, character, clip, motion, turn, var, wire


def blend(a, b, weight, **fields):
    return {"type": "blend", "a": wire(a), "b": wire(b), "weight": weight, **fields}


def layer(base, over, **fields):
    return {"type": "layer", "base": wire(base), "over": wire(over), **fields}


def random_pose(name, rng):
    rotations = Rotation.from_rotvec(rng.normal(0, 0.6, (5, 3))).as_quat() * rng.choice([-1, 1], (5, 1))
    translations, scales = OFFSETS + rng.normal(0, 0.05, (5, 3)), rng.uniform(0.5, 2, (5, 3))
    return kt.make_clip(character([motion("rig")], {}), rotations, translations, scales, name=name)


def test_two_poses_blend_the_short_way_round():
    actor = character([motion("a", arm=170), motion("b", arm=-170)], {"mix": blend("a", "b", 0.5)})
    assert abs(arm_angle(actor)) == approx(180, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_nested_blends_equal_one_flat_blend(seed):
    rng = np.random.default_rng(seed)
    poses = [random_pose(name, rng) for name in "abc"]
    nodes = {name: clip(name, root_motion=[]) for name in "abc"}
    actor = character(poses, nodes | {"inner": blend("a", "b", 0.25), "outer": blend("inner", "c", 0.4)})
    weights = [0.45, 0.15, 0.4]
    assert actor.weights == approx(dict(zip("abc", weights, strict=True)))
    total = np.zeros((5, 4))
    for weight, pose in zip(weights, poses, strict=True):
        q = pose.frames.rotations[0]
        total += weight * q * np.where((total * q).sum(1) < 0, -1, 1)[:, None]
    assert (Rotation.from_quat(total).inv() * Rotation.from_quat(actor.local_rotations.copy())).magnitude().max() < 1e-6
    for track, found in [(0, actor.local_translations), (2, actor.local_scales)]:
        assert found == approx(np.average([pose.frames[track][0] for pose in poses], 0, weights), abs=1e-6)


def test_world_space_follows_the_hierarchy_with_scales():
    pose = random_pose("a", np.random.default_rng(7))
    actor = character([pose], {"a": clip("a", root_motion=[])})
    actor.place([4, 0, 2], heading=90)
    placed = np.eye(4)
    placed[:3, :3], placed[:3, 3] = Rotation.from_euler("y", 90, degrees=True).as_matrix(), [4, 0, 2]
    world, turned = {None: placed}, {None: Rotation.from_euler("y", 90, degrees=True)}
    for index, (joint, parent) in enumerate(CHAIN.items()):
        translation, rotation, scale = (track[0, index].copy() for track in pose.frames)
        local = np.eye(4)
        local[:3, :3], local[:3, 3] = Rotation.from_quat(rotation).as_matrix() * scale, translation
        world[joint], turned[joint] = world[parent] @ local, turned[parent] * Rotation.from_quat(rotation)
        assert actor.positions[index] == approx(world[joint][:3, 3], abs=1e-5)
        assert abs(actor.rotations[index] @ turned[joint].as_quat()) == approx(1, abs=1e-6)
        bound_at = [*pose.skeleton.positions(pose.skeleton.rest)[index], 1]
        assert actor.skinning_matrices[index] @ bound_at == approx(world[joint][:, 3], abs=1e-5)


def test_a_clip_under_a_thousandth_is_dropped_and_the_rest_renormalised():
    actor = character([motion("a"), motion("b", arm=90)], {"mix": blend("a", "b", var("w"))}, {"w": "float"})
    for weight, expected in [(0.0009, {"a": 1}), (0.001, {"a": 0.999, "b": 0.001}), (7, {"b": 1}), (-1, {"a": 1})]:
        actor.set("w", weight)
        actor.step(0)
        assert actor.weights == approx(expected, abs=1e-12)


def test_the_shares_of_several_paths_add_up_in_linear_time():
    nodes = {"n0": blend("a", "b", 0.25)} | {f"n{n}": blend(f"n{n - 1}", f"n{n - 1}", 0.5) for n in range(1, 2000)}
    assert character([motion("a"), motion("b")], nodes).weights == approx({"a": 0.75, "b": 0.25})


def test_a_blend_of_thousands_of_equal_clips_still_gives_a_pose():
    nodes = {f"n{n}": clip("a") if n >= 2048 else blend(f"n{2 * n}", f"n{2 * n + 1}", 0.5) for n in range(4095, 0, -1)}
    assert arm_angle(character([motion("a", arm=40)], nodes)) == approx(40, abs=1e-3)


def test_a_joint_that_a_clip_lacks_has_its_rest_pose():
    partial = kt.make_clip({"root": None, "spine": "root"}, {"spine": turn("x", 20)}, OFFSETS[:2], name="b")
    actor = character([motion("a", arm=60), partial], {"mix": blend("a", "b", var("w"))}, {"w": "float"})
    actor.step(0.5)
    actor.set("w", 1)
    actor.step(0)
    assert arm_angle(actor) == approx(0, abs=1e-4)


def test_a_stepped_track_holds_each_frame():
    source = motion("a", arm=lambda t: 90 * t, fps=2)
    stepped = np.zeros((5, 3), bool)
    stepped[2, 1] = True
    actor = character([motion("base")], {"slot": {"type": "slot", "base": wire("base"), "fade": 0}})
    actor.play_clip(kt.Clip("a", source.skeleton, 0.5, source.frames, source.curves, (), stepped))
    angles = [(actor.step(0.25), arm_angle(actor), actor.curves["a.t"])[1:] for _ in range(3)]
    assert np.array(angles) == approx(np.array([(0, 0.25), (45, 0.5), (45, 0.75)]), abs=1e-3)


def test_a_mask_is_inherited_by_descendants_and_zero_elsewhere():
    top = motion("top", rotations={joint: turn("z", 80) for joint in CHAIN if joint != "root"})
    actor = character([motion("base"), top], {"over": layer("base", "top", mask={"spine": 0.5, "hand": 1})})
    angles = Rotation.from_quat(actor.local_rotations.copy()).magnitude()
    assert np.degrees(angles) == approx([0, 40, 40, 80, 0], abs=1e-3)
    assert actor.weights == {"top": 1}


def test_a_base_under_a_full_masked_layer_keeps_walking():
    clips = [motion("base", speed=2), motion("top", speed=5)]
    for fields, speed in [({"mask": {"spine": 1}}, 2), ({"weight": 0.5}, 3.5), ({"mode": "additive"}, 2)]:
        actor = character(clips, {"over": layer("base", "top", **fields)})
        actor.step(1)
        assert actor.position[2] == approx(speed)


def test_an_additive_layer_adds_the_difference_from_its_reference():
    clips = [motion("base", arm=10), motion("top", arm=70), motion("from", arm=30)]
    assert arm_angle(character(clips, {"l": layer("base", "top", mode="additive")})) == approx(80, abs=1e-3)
    actor = character(clips, {"l": layer("base", "top", mode="additive", reference=wire("from"), weight=0.5)})
    assert arm_angle(actor) == approx(30, abs=1e-3)
    assert actor.weights == approx({"base": 1, "top": 0.5})


@pytest.mark.parametrize("space", ["local", "model"])
def test_adding_a_pose_to_its_own_reference_gives_that_pose(space):
    rng = np.random.default_rng(3)
    clips, nodes = (
        [random_pose("base", rng), random_pose("top", rng)],
        {n: clip(n, root_motion=[]) for n in ("base", "top")},
    )
    added = character(clips, nodes | {"l": layer("base", "top", mode="additive", reference=wire("base"), space=space)})
    assert added.positions == approx(character(clips, nodes).positions, abs=1e-5)


def test_a_model_space_layer_keeps_the_tops_directions_however_the_base_leans():
    base = motion("base", rotations={"spine": turn("x", 50), "hand": turn("y", 25)})
    nodes = {"l": layer("base", "top", mask={"arm": 1, "hand": 0}, space="model")}
    actor = character([base, motion("top", arm=30)], nodes)
    assert actor.rotations[2] == approx(turn("z", 30), abs=1e-6)
    assert actor.local_rotations[[1, 3]] == approx(np.array([turn("x", 50), turn("y", 25)]), abs=1e-6)


def test_a_curve_goes_with_the_root_unless_the_mask_names_it():
    clips = [motion("base"), motion("top")]
    assert character(clips, {"l": layer("base", "top", mask={"arm": 1})}).curves["top"] == 0
    assert character(clips, {"l": layer("base", "top", mask={"arm": 1, "top": 0.5})}).curves["top"] == 0.5


def test_an_unknown_joint_in_a_mask_is_named():
    graph = build([motion("a")], {"l": layer("a", "a", mask={"spin": 1})})
    assert 'node "l": mask.spin: no joint "spin"; did you mean "spine"?' in causes(graph)
