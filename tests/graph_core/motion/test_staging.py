"""Clips that animators made, most of them on the spot."""

import numpy as np
import pytest

from graph_core import make_clip
from graph_core.assets import cached_asset
from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.cycles import propose_cut
from tests.graph_core.motion.retarget.rigs import asset, places, renamed
from tests.graph_core.motion.takes import built_in, moved_rigidly, on_the_spot, play, prepare, velocity


def test_a_body_that_stands_side_on_still_faces_as_its_model_does(data):
    clip = asset(data, "quaternius").clips["Punch_Cross"]
    played, source = play(prepare(clip, loop=False), clip.skeleton)[0, 1:], places(clip)[0, 1:]
    hips = clip.skeleton.joints.index("DEF-hips") - 1
    assert played[hips:] - played[hips] == pytest.approx(source[hips:] - source[hips], abs=1e-6)


def test_a_strafe_goes_sideways_though_the_hips_turn_with_it(data):
    x, _, z = velocity(prepare(asset(data, "knight").clips["Running_Strafe_Left"]))
    assert x > z > 0


def test_feet_that_never_reach_the_ground_give_no_travel():
    treadmill = on_the_spot(built_in("walk"))
    assert velocity(prepare(treadmill))[2] > 1
    assert not prepare(moved_rigidly(treadmill, shift=np.array([0, 0.6, 0]))).path.any()


@pytest.mark.parametrize(("name", "ankle"), [("knight", "foot.l"), ("kenney", "LeftFoot")])
def test_ik_controls_are_not_taken_for_legs(data, name, ankle):
    model = asset(data, name)
    assert model.joints[find_anatomy(renamed(next(iter(model.clips.values())))).legs[0].ankle] == ankle


@pytest.mark.parametrize(
    ("name", "clip", "left", "right"),
    [("fox", "Walk", 0.5, 0.08), ("cesium", "animation_0", 0.75, 1.75), ("other", "walk", 0.84, 0.27)],
)
def test_one_cycle_that_starts_in_mid_stride_is_proposed_whole(data, name, clip, left, right):
    clip = asset(data, name).clips[clip]
    proposal = propose_cut(clip)
    assert (proposal.start, proposal.end) == (0, clip.duration)
    assert dict(proposal.markers) == pytest.approx({"left_down": left, "right_down": right}, abs=0.02)


@pytest.mark.parametrize(
    "file", ["gltf/InterpolationTest.glb", "gltf/RiggedSimple.glb", "fbx/sausage_wiggle_7500_ascii.fbx"]
)
def test_a_prop_moves_as_its_file_has_it(data, file):
    for clip in cached_asset(data / file).clips.values():
        prepared = prepare(clip, loop=False)
        source = clip.skeleton.positions(clip.sample(np.linspace(0, clip.duration, len(prepared.path))))
        assert play(prepared, clip.skeleton) == pytest.approx(source, abs=1e-6)


def test_one_of_several_things_does_not_carry_the_others_off():
    clip = make_clip({"cart": None, "post": None}, translations=[[[2, 0, 0], [5, 0, 0]], [[2, 0, 1], [5, 0, 0]]])
    played = play(prepare(clip), clip.skeleton, loops=2)
    assert np.abs(played[:, 1] - [5, 0, 0]).max() < 1e-9 < np.ptp(played[:, 0, 2])


def test_a_run_on_a_rig_with_ik_controls_faces_ahead_and_travels(data):
    # Flat on the ground, the file's left toes go back from z = 0.38 to -0.31 m in 0.094 s.
    (clip,) = asset(data, "kenney").clips.values()
    assert velocity(prepare(clip)) == pytest.approx([0, 0, 0.69 / 0.094], abs=0.8)
    assert not prepare(clip, loop=False).path[:, 3].any()


def test_treading_water_goes_nowhere(data):
    path = prepare(asset(data, "quaternius").clips["Swim_Idle_Loop"]).path
    assert not path[-1].any() and np.abs(path).max() < 0.02


def test_a_slow_cycle_goes_at_one_velocity(data):
    steps = np.diff(prepare(asset(data, "quaternius").clips["Crouch_Fwd_Loop"]).path[:, 2])
    assert steps.min() > 0 and np.ptp(steps) < 1e-9
