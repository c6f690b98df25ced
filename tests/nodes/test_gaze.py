import numpy as np
import pytest

import graph_core as kt
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World
from tests.docs.pages import samples
from tests.nodes.gazing import STAGES, ahead, angles, between, film, miss, order, place, stacked, toward, turn
from tests.rigs import character, motion, wire

NO_EYES = {"left_eye": "", "right_eye": ""}


def looking(target, influence=1, clip=None, roles=None, seconds=3, **more):
    actor = kt.Character(stacked("gaze", clip=clip, roles=roles))
    actor.step(0.1)
    order(actor, "gaze", gaze_weight=1, gaze_target=target, gaze_influence=influence, **more)
    actor.step(seconds)
    return actor


@pytest.mark.parametrize(
    ("influence", "yaw", "back", "chest", "head", "eyes"),
    [
        (0, 30, 0, 0, 0, 30),
        (0, 60, 0, 0, 0, 40),
        (1, 60, 0, 0, 60, 60),
        (1, -120, 0, 0, -90, -120),
        (1, 150, 0, 0, 90, 130),
        (2, 70, 0, 10, 70, 70),  # 70 x 15 / 105
        (3, 120, 26.667, 40, 120, 120),  # 120 x 30 / 135, and 120 x 15 / 135 more
        (3, 160, 30, 45, 135, 160),
    ],
)
def test_the_groups_share_a_yaw_by_their_limits_and_the_eyes_take_the_rest(influence, yaw, back, chest, head, eyes):
    actor = looking(toward(yaw), influence)
    seen = [angles(actor, role)[0] for role in ("hips", "spine", "upper_chest", "head", "left_eye", "right_eye")]
    assert seen == pytest.approx([0, back, chest, head, eyes, eyes], abs=0.05)


@pytest.mark.parametrize(
    ("influence", "pitch", "chest", "head", "eyes"),
    [(0, 50, 0, 0, 35), (1, -60, 0, -45, -60), (3, -44, -14, -44, -44), (3, 75, 21, 66, 75)],
)
def test_they_share_a_pitch_likewise(influence, pitch, chest, head, eyes):
    actor = looking(toward(0, pitch), influence)
    seen = [angles(actor, role)[1] for role in ("upper_chest", "head", "left_eye")]
    assert seen == pytest.approx([chest, head, eyes], abs=0.05)


def test_a_head_that_looks_aside_and_down_does_not_roll():
    assert turn(looking(toward(100, -40), 3), "head").apply([1, 0, 0])[1] == pytest.approx(0, abs=1e-4)


def test_the_eyes_lead_and_each_group_eases_within_its_speed():
    actor = looking(toward(120), 3, seconds=0)
    roles = "spine", "upper_chest", "head", "left_eye"
    yaws = film(actor, 2, lambda: [angles(actor, role)[0] for role in roles])
    speeds = np.diff(np.diff(yaws, prepend=0, axis=1), prepend=0, axis=0) * 60
    assert (np.abs(speeds).max(axis=0) < np.array([60, 60, 180, 500]) + 0.1).all()
    assert speeds[:, 2:].max(axis=0) == pytest.approx([180, 500], rel=0.03)
    assert np.abs(np.diff(speeds[:, 2], prepend=0)).max() < 60  # it takes several frames to gather speed
    assert np.argmax(yaws[:, 3] > 119) + 12 < np.argmax(yaws[:, 2] > 119) < 60
    assert yaws[:, 2].max() < 120.5


def test_letting_go_eases_back_with_the_eyes_first_and_leaves_the_animation_untouched():
    actor, plain = looking(toward(70), 3, "walk", seconds=2), kt.Character(stacked(clip="walk"))
    order(actor, "gaze", gaze_weight=0)
    head, eye = film(actor, 3, lambda: [angles(actor, "head")[0], angles(actor, "left_eye")[0]]).T
    assert np.abs(np.diff(head)).max() < 300 / 60
    assert eye[6] < head[6] - 30
    for seconds in (0.1, 2, 3):
        plain.step(seconds)
    assert actor.local_rotations == pytest.approx(plain.local_rotations, abs=1e-6)


@pytest.mark.parametrize("clip", ["idle", "walk", "crouch"])
@pytest.mark.parametrize("roles", [None, NO_EYES], ids=["eyes", "no eyes"])
def test_it_settles_within_a_degree_under_the_whole_stack(clip, roles):
    random, crowd = np.random.default_rng(1), kt.Crowd(stacked(*STAGES, clip=clip, roles=roles), 30)
    targets = toward(random.uniform(-50, 50, 30), random.uniform(-25, 0, 30), random.uniform(5, 9, 30))
    crowd.step(0.1)
    order(crowd, "gaze", gaze_weight=1, gaze_target=targets, gaze_influence=np.arange(30) % 3 + 1)
    crowd.step(1.2)
    assert film(crowd, 0.7, lambda: miss(crowd, targets)).max() < 1


def test_it_settles_on_an_imported_humanoid(data):
    actor = kt.Character(stacked(*STAGES, clip="walk", file=data / "gltf/AnimationLibrary_Godot_Standard.gltf"))
    order(actor, "gaze", gaze_weight=1, gaze_target=[4, 1, 3], gaze_influence=3)
    actor.step(1.5)
    assert film(actor, 0.5, lambda: miss(actor, np.array([4, 1, 3]))).max() < 1


def test_the_eyes_converge_on_something_near():
    target = np.array([0, 1.641, 0.363])
    actor = looking(target, 0)
    assert between(ahead(actor, "left_eye"), ahead(actor, "right_eye")) == pytest.approx(
        11.8, abs=0.1
    )  # 2 atan(.031/.3)
    assert miss(actor, target) < 0.05


def test_a_head_without_eye_joints_stands_in_for_them():
    assert angles(looking(toward(60), 0, roles=NO_EYES), "head")[0] == pytest.approx(40, abs=0.05)


def test_a_moving_target_is_followed_without_trailing():
    actor, misses = looking(toward(-60, 0, 3), roles=NO_EYES), []
    for yaw in np.arange(-60, 60, 40 / 60):
        actor.set("gaze/gaze_target", toward(yaw, 0, 3))
        actor.step(1 / 60)
        misses.append(miss(actor, toward(yaw, 0, 3)))
    assert max(misses[30:]) < 0.3


def test_a_target_that_wavers_behind_does_not_swing_the_head():
    actor = looking(toward(170))
    for yaw, head in ((-175, 90), (175, 90), (-160, -90)):
        actor.set("gaze/gaze_target", toward(yaw))
        actor.step(2)
        assert angles(actor, "head")[0] == pytest.approx(head, abs=0.1)


@pytest.mark.parametrize(("direction", "seen"), [(0, (10, 0)), (90, (30, 20)), (180, (50, 0)), (270, (30, -20))])
def test_an_offset_looks_beside_the_target(direction, seen):
    actor = looking(toward(30), gaze_offset_angle=20, gaze_offset_direction=direction)
    assert angles(actor, "left_eye") == pytest.approx(seen, abs=0.05)


def test_the_head_has_a_direction_of_its_own_until_a_gaze_needs_it():
    actor = looking(toward(20), 0, head_weight=1, head_target=toward(45))
    for change, head, eye in (({}, 45, 20), ({"gaze_influence": 1}, 20, 20), ({"gaze_weight": 0}, 45, 45)):
        order(actor, "gaze", **change)
        actor.step(2)
        assert [angles(actor, "head")[0], angles(actor, "left_eye")[0]] == pytest.approx([head, eye], abs=0.05)


def test_a_step_of_no_time_changes_nothing_and_a_snapshot_repeats_the_turn():
    actor = looking(toward(80, 20), 3, "walk", seconds=0.05)
    saved, pose = actor.snapshot(), actor.rotations
    first = film(actor, 0.5, lambda: actor.rotations)
    actor.restore(saved)
    actor.step(0)
    assert actor.rotations == pytest.approx(pose, abs=1e-6)
    assert (film(actor, 0.5, lambda: actor.rotations) == first).all()


def test_no_target_gives_a_broken_pose():
    crowd = kt.Crowd(stacked(*STAGES), 5)
    eyes = (place(crowd, "left_eye")[0] + place(crowd, "right_eye")[0]) / 2
    targets = [eyes, place(crowd, "head")[0], [0, 1e15, 0], [0, -5, 0], [1e15, 1e15, -1e15]]
    order(crowd, "gaze", gaze_weight=1, gaze_target=targets, gaze_influence=3, head_weight=1, head_target=targets)
    assert np.isfinite(film(crowd, 1, lambda: crowd.positions)).all()


@pytest.mark.parametrize(
    "node",
    [
        {"type": "gaze", "target": [1, 1, 1]},
        {"type": "saccades"},
        {"type": "head_motion", "nod": 1},
        {"type": "breathing"},
        {"type": "constraint", "tip": "left_hand", "target": [1, 1, 1]},
    ],
    ids=lambda node: node["type"],
)
def test_a_creature_that_is_no_humanoid_is_left_alone(node):
    actor, plain = (character([motion("walk")], nodes) for nodes in ({"stage": {**node, "pose": wire("walk")}}, {}))
    actor.step(1), plain.step(1)
    assert (actor.positions == plain.positions).all()


def test_hanging_arms_go_on_hanging_under_a_trunk_that_bows_or_twists():
    plain = looking(toward(0), 0, "idle")
    for target in (toward(0, -66), toward(135), toward(-135)):
        actor = looking(target, 3, "idle")
        for side in ("left", "right"):
            shoulder, hand = (
                place(actor, f"{side}_{part}") - place(plain, f"{side}_{part}") for part in ("upper_arm", "hand")
            )
            assert abs(shoulder[2]) > 0.08
            assert hand[2] == pytest.approx(shoulder[2] / 2, abs=0.015)
            assert hand[0] * (1 if side == "left" else -1) > 0


def test_a_gaze_turns_the_camera_to_what_was_out_of_sight():
    scene = Scene()
    scene.add("objects", "stool", position=[4, 0, 0])
    scene.add("characters", "ann")
    world = World(scene.setup)
    ann = world.characters["ann"]
    world.step(0.5)
    assert "stool" not in ann.vision.visible
    order(ann, "gaze", gaze_weight=1, gaze_target=[4, 0.5, 0])
    world.step(1.5)
    rows, columns = np.nonzero(ann.vision.image == world.objects["stool"].id)
    assert [rows.mean(), columns.mean()] == pytest.approx([63.5, 63.5], abs=2)


def test_the_head_brakes_before_its_limit_as_it_walks_past_a_target():
    actor = looking([0.7, 1.6, 4], 1, "walk", seconds=1)
    yaws = film(actor, 3, lambda: angles(actor, "head")[0] - angles(actor, "upper_chest")[0])
    assert yaws.max() == pytest.approx(90, abs=0.5)
    assert np.abs(np.diff(yaws, 2)).max() * 60**2 < 2000


def test_a_small_shift_of_the_target_does_not_jerk_the_head():
    actor = looking(toward(0))
    actor.set("gaze/gaze_target", toward(2.5))
    yaws = film(actor, 1, lambda: angles(actor, "head")[0])
    assert np.diff(yaws, prepend=0).max() * 60 < 15 and yaws.max() == pytest.approx(2.5, abs=0.03)


def test_the_samples_in_the_manual_run():
    names = {}
    exec("\n".join(samples("docs/gaze.md", "python")), names)
    guide = names["guide"]
    assert guide.local_rotations[guide.joints.index("head")] == pytest.approx([0, 0.26, 0, 0.97], abs=0.01)
