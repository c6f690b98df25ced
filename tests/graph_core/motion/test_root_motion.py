from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.graph_core.motion.takes import (
    GAITS,
    bent,
    built_in,
    chain,
    moved_rigidly,
    on_the_spot,
    play,
    prepare,
    rigid_misfit,
    take,
    under_root_bone,
    velocity,
    with_track,
    yaw,
)

CHOICES = [frozenset(parts) for count in range(4) for parts in combinations(["travel", "turn", "height"], count)]
TIMES = np.linspace(0, 1, 11)


def source_positions(clip, prepared):
    return clip.skeleton.positions(clip.sample(np.linspace(0, clip.duration, len(prepared.path))))


@pytest.mark.parametrize("loop", [False, True])
def test_a_bare_root_gives_exactly_its_own_travel_and_turn(loop):
    forward = with_track(chain(11), 0, translations=np.outer(TIMES, [0, 0, 1]) + np.array([3, 1, 4]))
    prepared = prepare(forward, loop=loop)
    assert prepared.path == pytest.approx(np.outer(np.linspace(0, 1, len(prepared.path)), [0, 0, 1, 0]))
    assert prepared.frames.translations[:, 0] == pytest.approx(np.tile([0, 1, 0], (len(prepared.path), 1)))
    turning = with_track(chain(11), 0, rotations=yaw(TIMES * np.pi / 2).as_quat())
    assert prepare(turning, loop=loop).path[-1] == pytest.approx([0, 0, 0, np.pi / 2])


@pytest.mark.parametrize("parts", CHOICES, ids=lambda parts: "+".join(sorted(parts)))
@pytest.mark.parametrize("name", ["accad/run_turn_left_135", "accad/lie_to_crouch", "dialects/sinusoidal"])
def test_played_once_a_clip_gives_its_files_motion(data, name, parts):
    clip = take(data, name)
    prepared = prepare(clip, loop=False, root_motion=parts)
    assert rigid_misfit(play(prepared, clip.skeleton), source_positions(clip, prepared)) < 1e-9
    for part, columns in {"travel": [0, 2], "height": [1], "turn": [3]}.items():
        assert part in parts or not prepared.path[:, columns].any()


@pytest.mark.parametrize("loop", [False, True])
def test_with_no_root_motion_the_pose_is_the_files_own(loop):
    clip = moved_rigidly(bent(built_in("walk"), 40), yaw(1.0), [3, 0, -2])
    prepared = prepare(clip, loop=loop, root_motion=frozenset())
    assert clip.skeleton.positions(prepared.frames) == pytest.approx(source_positions(clip, prepared), abs=0.005)


@pytest.mark.parametrize("loop", [False, True])
def test_where_a_take_starts_and_faces_makes_no_difference(data, loop):
    clip = take(data, "accad/walk_turn_left_90")
    here, there = (prepare(each, loop=loop) for each in (clip, moved_rigidly(clip, yaw(2.5), [100, 0, -30])))
    assert there.path == pytest.approx(here.path, abs=1e-8)
    assert play(there, clip.skeleton) == pytest.approx(play(here, clip.skeleton), abs=1e-8)
    assert play(here, clip.skeleton)[0, 0, ::2] == pytest.approx([0, 0], abs=1e-9)


@pytest.mark.parametrize("name", GAITS)
def test_a_straight_cycle_goes_steadily_along_z_and_keeps_its_sway(data, name):
    first, last, speed = GAITS[name]
    prepared = prepare(take(data, f"accad/{name}"), first, last)
    steady = np.outer(np.linspace(0, prepared.duration, len(prepared.path)), [0, 0, velocity(prepared)[2], 0])
    assert prepared.path == pytest.approx(steady, abs=1e-9)
    assert velocity(prepared)[2] == pytest.approx(speed, abs=0.01)
    sway, bob = {"walk": (0.029, 0.032), "run": (0.031, 0.110)}[name]
    assert np.ptp(prepared.frames.translations[:, 0, :2], axis=0) == pytest.approx([sway, bob], rel=0.3)


@pytest.mark.parametrize(
    ("name", "direction"),
    [("walk", [0, 0, 1]), ("run", [0, 0, 1]), ("walk_backwards", [0, 0, -1]), ("side_step_left", [1, 0, 0])],
)
@pytest.mark.parametrize("loop", [False, True])
def test_a_whole_straight_take_goes_straight_its_own_way(data, name, direction, loop):
    path = prepare(take(data, f"accad/{name}"), loop=loop).path
    assert path[-1, :3] / np.linalg.norm(path[-1, :3]) == pytest.approx(direction, abs=0.02)
    assert path[-1, 3] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("name", "rate"), [("walk", 15), ("walk", -60), ("run", 45), ("run", -30)])
def test_a_raw_cycle_that_really_turns_keeps_turning(data, name, rate):
    prepared = prepare(bent(take(data, f"accad/{name}"), rate), *GAITS[name][:2])
    assert np.degrees(prepared.path[-1, 3]) == pytest.approx(rate * prepared.duration, abs=6.5)


@pytest.mark.parametrize("rate", [3, 90])
def test_a_cycle_that_was_made_to_turn_keeps_even_a_slight_turn(rate):
    prepared = prepare(bent(built_in("walk"), rate))
    assert np.degrees(np.diff(prepared.path[:, 3])) == pytest.approx(
        rate * prepared.duration / (len(prepared.path) - 1), rel=1e-3
    )


@pytest.mark.parametrize(("name", "degrees"), [("walk_turn_left_90", 90), ("run_turn_right_135", -135)])
def test_a_corner_turns_the_character_which_stays_under_the_hips(data, name, degrees):
    prepared = prepare(take(data, f"accad/{name}"), loop=False)
    assert np.degrees(prepared.path[-1, 3]) == pytest.approx(degrees, abs=10)
    assert np.linalg.norm(prepared.frames.translations[:, 0, ::2], axis=1).max() < 0.25


@pytest.mark.parametrize(("name", "last"), [("idle", 150), ("sway", None), ("swing_arms", None), ("lie", None)])
@pytest.mark.parametrize("alter", [lambda clip: clip, on_the_spot], ids=["as captured", "hips pinned"])
def test_a_body_that_stands_goes_nowhere(data, name, last, alter):
    assert not prepare(alter(take(data, f"accad/{name}")), 0, last).path.any()


@pytest.mark.parametrize("name", GAITS)
def test_a_clip_made_on_the_spot_gets_the_speed_of_its_feet(data, name):
    first, last, speed = GAITS[name]
    clip = take(data, f"accad/{name}")
    hips = clip.frames.translations[:, 0]
    travel = np.outer(np.arange(len(hips)), (hips[last] - hips[first]) * [1, 0, 1] / (last - first))
    for treadmill in (on_the_spot(clip), with_track(clip, 0, translations=hips - travel)):
        assert velocity(prepare(treadmill, first, last)) == pytest.approx([0, 0, speed], abs=0.03 * speed)
        assert not prepare(treadmill, first, last, root_motion=frozenset({"turn"})).path[:, :3].any()


def test_legs_that_only_swing_give_no_speed():
    clip = built_in("idle")
    swing = Rotation.from_rotvec(np.outer(np.sin(np.linspace(0, 8 * np.pi, clip.frame_count)), [0.6, 0, 0]))
    for name, turn in [("left_upper_leg", swing), ("right_upper_leg", swing.inv())]:
        clip = with_track(clip, clip.skeleton.joints.index(name), rotations=turn.as_quat())
    assert velocity(prepare(clip)) == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_given_velocity_replaces_the_measured_and_follows_the_turn():
    walk = built_in("walk")
    assert velocity(prepare(walk, velocity=(1, 0.5, -2))) == pytest.approx([1, 0.5, -2])
    assert np.array_equal(prepare(walk, velocity=(0, 0, 0)).frames.translations, prepare(walk).frames.translations)
    quarter_circle = with_track(chain(11), 0, rotations=yaw(TIMES * np.pi / 2).as_quat())
    assert prepare(quarter_circle, velocity=(0, 0, 1)).path[-1, :3] == pytest.approx([2 / np.pi, 0, 2 / np.pi])


def test_height_takes_a_climb_and_leaves_the_bob():
    walk = built_in("walk")
    climb = moved_rigidly(walk, shift=np.outer(np.linspace(0, 1, walk.frame_count), [0, 0.4, 0]))
    prepared = prepare(climb, root_motion=frozenset({"travel", "turn", "height"}))
    assert prepared.path[:, 1] == pytest.approx(np.linspace(0, 0.4, len(prepared.path)))
    assert prepared.frames.translations == pytest.approx(prepare(walk).frames.translations)


def test_a_root_bone_that_never_moves_stays_with_the_character():
    clip = moved_rigidly(bent(built_in("walk"), 40), yaw(2.0), [5, 0, 1])
    rigged = under_root_bone(clip, Rotation.from_euler("xy", [-90, 30], degrees=True), scale=0.01)
    prepared = prepare(rigged)
    assert not prepared.frames.translations[:, 0].any()
    assert play(prepared, rigged.skeleton)[:, 1:] == pytest.approx(play(prepare(clip), clip.skeleton), abs=1e-6)


def test_the_heading_holds_through_a_somersault():
    clip = built_in("idle")
    share = np.linspace(0, 1, clip.frame_count)
    flip = Rotation.from_rotvec(np.outer(share, [2 * np.pi, 0, 0])).as_quat()
    assert np.abs(prepare(with_track(clip, 0, rotations=flip), loop=False).path[:, 3]).max() < 0.1


def test_a_foot_that_shuffles_in_a_captured_take_gives_no_speed(data):
    clip = take(data, "accad/crawl")
    prepared = prepare(clip, 271, 286, loop=False)
    source = clip.skeleton.positions(clip.sample(np.linspace(271, 286, len(prepared.path)) * clip.frame_time))
    assert rigid_misfit(play(prepared, clip.skeleton), source) < 1e-9


@pytest.mark.parametrize(
    "name", ["side_step_left", "side_step_right", "stand_to_walk", "walk_to_stand", "run_to_stand", "walk_to_crouch"]
)
def test_steps_made_on_the_spot_travel_when_and_as_far_as_they_were_captured(data, name):
    clip = take(data, f"accad/{name}")
    captured, rebuilt = (play(prepare(each, loop=False), clip.skeleton)[:, 0] for each in (clip, on_the_spot(clip)))
    assert np.linalg.norm(rebuilt - captured, axis=1).max() < 0.1 * np.linalg.norm(captured[-1] - captured[0])
