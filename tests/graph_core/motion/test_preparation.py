from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from graph_core.assets import read_asset
from graph_core.errors import KinetreeError
from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.measures import foot_skate
from graph_core.motion.preparation import prepare_clip, standing_pose
from graph_core.motion.prepared import Cut
from tests.graph_core.motion.takes import GAITS, built_in, chain, play, prepare, take, under_root_bone, with_track

AS_IS = {"loop": False, "root_motion": frozenset()}
STANDING_HEIGHTS = [0.09, 0.027] * 2  # the ACCAD actor's ankles and toes


def rolled(degrees):
    return Rotation.from_rotvec(np.outer(degrees, [0, 0, 1]), degrees=True).as_quat()


@pytest.mark.parametrize("name", GAITS)
def test_a_closed_loop_has_no_jump_where_a_raw_one_has(data, name):
    clip = take(data, f"accad/{name}")
    closed, raw = (prepare(clip, *GAITS[name][:2], close_seam=close) for close in (True, False))
    assert np.ptp(clip.skeleton.positions(closed.frames)[[0, -1]], axis=0).max() < 1e-9
    assert np.ptp(clip.skeleton.positions(raw.frames)[[0, -1]], axis=0).max() > 0.03
    jolts = np.linalg.norm(np.diff(play(closed, clip.skeleton, loops=2), n=2, axis=0), axis=-1).max(axis=1)
    source = np.linalg.norm(np.diff(play(raw, clip.skeleton), n=2, axis=0), axis=-1).max()
    assert jolts[len(closed.path) - 2] < source
    assert jolts.max() < 1.5 * source


def test_closing_walk_cycles_adds_little_foot_skate(data):
    clip = take(data, "accad/walk")

    def skate(first, **choices):
        positions = play(prepare(clip, first, first + 34, **choices), clip.skeleton)
        return foot_skate(positions, clip.frame_time, find_anatomy(clip).foot_joints, STANDING_HEIGHTS)

    assert skate(82, loop=False) == pytest.approx(5.2, abs=0.1)
    assert skate(82) < 5.5
    assert np.mean([skate(first) - skate(first, loop=False) for first in range(10, 140, 10)]) < 0.5


def test_a_ramp_is_eased_back_at_its_end_with_no_corner():
    ramp = np.linspace(0, 1, 101)
    clip = replace(with_track(chain(101, 0.01), 1, rotations=rolled(20 * ramp)), curves={"blink": ramp})
    prepared = prepare(clip)
    degrees = Rotation.from_quat(prepared.frames.rotations[:, 1].copy()).as_rotvec(degrees=True)[:, 2]
    assert degrees[:60] == pytest.approx(20 * ramp[:60])
    assert degrees[-1] == pytest.approx(0, abs=1e-9)
    assert degrees[-1] - degrees[-2] == pytest.approx(0.2, abs=0.05)
    blink = prepared.curves["blink"]
    assert (blink[50], blink[-1], blink.min()) == pytest.approx((0.5, 0, 0))


def test_a_clip_made_to_loop_is_left_alone():
    clip = built_in("walk")
    assert np.abs(np.sum(prepare(clip).frames.rotations * clip.frames.rotations, axis=-1)) == pytest.approx(1, abs=1e-7)


def test_without_close_seam_the_frames_are_untouched(data):
    clip = take(data, "accad/walk")
    prepared = prepare(clip, 82, 116, close_seam=False)
    assert prepared.frames.rotations[:, 1:] == pytest.approx(clip.frames.rotations[82:117, 1:])


@pytest.mark.parametrize(("name", "start", "end"), [("walk", 2.75, 3.86), ("run", 0.58, 1.19), ("run", 0.567, 1.2)])
def test_a_cut_off_the_frame_grid_follows_the_source(data, name, start, end):
    clip = take(data, f"accad/{name}")
    prepared = prepare_clip(clip, Cut(start, end, **AS_IS), clip.skeleton)
    assert prepared.duration == end - start
    times = np.linspace(0, prepared.duration, 300)
    played = replace(clip, frames=prepared.frames, frame_time=prepared.duration / (len(prepared.path) - 1))
    errors = clip.skeleton.positions(played.sample(times)) - clip.skeleton.positions(clip.sample(start + times))
    assert np.linalg.norm(errors, axis=-1).max() < 0.004


def test_sparse_keys_are_filled_in_so_that_a_linear_blend_turns_steadily():
    prepared = prepare(with_track(chain(2, 1.0), 1, rotations=rolled([0, 120])), **AS_IS)
    assert prepared.frames.rotations[:, 1] == pytest.approx(rolled([0, 30, 60, 90, 120]))


def test_a_cut_of_no_length_is_one_pose():
    for prepared in (prepare(built_in("run"), 5, 5), prepare(chain(1))):
        assert prepared.duration == 0 and len(prepared.path) >= 2 and not prepared.path.any()
        assert all(np.array_equal(track[0], track[-1]) for track in prepared.frames)


@pytest.mark.parametrize("start", [0, 0.099, 0.13])
def test_stepped_tracks_hold_only_their_own_values(start):
    steps = np.arange(6.0)
    clip = with_track(chain(6), 1, translations=np.outer(steps, [1, 0, 0]))
    stepped = np.zeros((3, 3), dtype=bool)
    stepped[1, 0] = True
    clip = replace(clip, stepped=stepped, curves={"face": steps}, stepped_curves=frozenset({"face"}))
    prepared = prepare_clip(clip, Cut(start, 0.5), clip.skeleton)
    expected = np.floor(np.linspace(start, 0.5, len(prepared.path)) * 10 + (0.011 if start == 0.099 else 1e-6))
    assert prepared.frames.translations[:, 1, 0].tolist() == prepared.curves["face"].tolist() == expected.tolist()
    assert prepared.stepped[1, 0] and prepared.stepped_curves == {"face"}


@pytest.mark.parametrize(("start", "end"), [(-1, 0.1), (0.2, 0.1), (0, 9), (float("nan"), 0.1)])
def test_a_cut_outside_the_clip_is_refused(start, end):
    with pytest.raises(KinetreeError, match=r"runs from 0 to 0\.4 s"):
        prepare_clip(chain(5), Cut(start, end), chain(5).skeleton)


def test_a_clip_plays_on_another_skeleton_by_name_and_missing_joints_rest():
    clip = with_track(chain(2, names=["base", "middle"]), 1, rotations=rolled([-90, -90]))
    skeleton = chain(1).skeleton
    prepared = prepare_clip(clip, Cut(0, 0.1), skeleton)
    assert skeleton.positions(prepared.frames)[0] == pytest.approx(np.array([[0, 1, 0], [0, 2, 0], [1, 2, 0]]))


def test_a_root_bone_that_the_character_lacks_is_folded_into_the_hips():
    clip = built_in("run")
    rigged = under_root_bone(clip, Rotation.from_euler("x", -90, degrees=True), scale=0.01)
    prepared = prepare_clip(rigged, Cut(0, clip.duration), clip.skeleton)
    assert play(prepared, clip.skeleton) == pytest.approx(play(prepare(clip), clip.skeleton), abs=1e-6)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a", "b"], 'It has "a", "b", and the character has "base"'),
        (["base", "end"], '"end" is under "base" in the clip, but under "middle" in the character'),
    ],
)
def test_a_clip_for_another_skeleton_is_refused_with_the_joints(names, message):
    with pytest.raises(KinetreeError, match=message):
        prepare_clip(chain(2, names=names), Cut(0, 0.1), chain(1).skeleton)


def test_the_standing_pose_is_over_the_origin_facing_z(data):
    asset = read_asset(data / "bvh/accad/idle.bvh")
    place = dict(zip(asset.joints, asset.skeleton.positions(standing_pose(asset)), strict=True))
    assert place["Hips"] == pytest.approx([0, 1.07, 0], abs=0.01)
    assert place["Head"][1] > 1.6 and place["LeftHand"][0] > 0.15
    assert place["LeftToeBase"][2] > place["LeftFoot"][2] + 0.08


def test_the_standing_pose_of_a_model_is_its_rest_pose():
    asset = read_asset("builtin:mannequin")
    assert standing_pose(asset).rotations == pytest.approx(asset.skeleton.rest.rotations)
