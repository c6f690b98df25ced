import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline, interp1d
from scipy.spatial.transform import Rotation, Slerp

import graph_core as kt
from tests.graph_core.formats.gltf.documents import QUARTER_Z, Document

SLIDE = 0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]
BONES = 6


def thrashing(seed, cubic):
    """A 1.8 m chain whose every track has its own uneven keys, and where scipy puts its joints."""
    random, times = np.random.default_rng(seed), np.linspace(0, 2, 20_011)
    nodes = [{"translation": [0, 0.3, 0], "children": [node + 1]} for node in range(BONES)]
    tracks, exact = [], []
    for node, path in [(0, "translation"), *((node, "rotation") for node in range(BONES))]:
        keys = np.float32([0, *np.sort(np.arange(1, 8) / 4 + random.uniform(-0.08, 0.08, 7)), 2])
        values = random.normal(0, 0.3, (9, 3))
        values = np.float32(values if path == "translation" else Rotation.from_rotvec(values).as_quat())
        if cubic:
            slopes = np.float32(random.normal(0, 1, values.shape))
            stored = np.stack([slopes, values, slopes], axis=1).reshape(27, -1)
            tracks.append((node, path, keys, stored, "CUBICSPLINE"))
            exact.append(CubicHermiteSpline(keys, values, slopes)(times))
        else:
            tracks.append((node, path, keys, values))
            turns = path == "rotation"
            exact.append(
                Slerp(keys, Rotation.from_quat(values))(times).as_quat()
                if turns
                else interp1d(keys, values, axis=0)(times)
            )
    places, turn = [exact[0]], Rotation.identity()
    for rotations in exact[1:]:
        turn = turn * Rotation.from_quat(rotations)
        places.append(places[-1] + turn.apply([0, 0.3, 0]))
    document = Document(*nodes, {"translation": [0, 0.3, 0]}, skins=[{"joints": [BONES]}])
    return document.animate("act", *tracks), times, np.stack(places, axis=1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cubic", [False, True])
def test_uneven_and_cubic_keys_are_followed_within_a_millimetre(tmp_path, seed, cubic):
    document, times, places = thrashing(seed, cubic)
    clip = document.read(tmp_path).clips["act"]
    assert np.linalg.norm(clip.skeleton.positions(clip.sample(times)) - places, axis=-1).max() < 0.001


def test_a_cubic_key_has_separate_tangents_in_and_out(tmp_path):
    values = [[99, 0, 0], [0, 0, 0], [3, 0, 0], [-1, 0, 0], [1, 0, 0], [99, 0, 0]]
    clip = Document({}).animate("a", (0, "translation", [1, 3], values, "CUBICSPLINE")).read(tmp_path).clips["a"]
    # Halfway: (0 + 1) / 2 + 2 s x (3 + 1) / 8.
    assert [clip.positions(time)[0, 0] for time in (0.5, 2, 3)] == pytest.approx([0, 1.5, 1], abs=0.001)


def test_keys_on_a_grid_become_its_frames(tmp_path):
    times = np.float32([3, 4, 11, 47]) / 30
    clip = Document({}).animate("a", (0, "translation", times, np.eye(4)[:, :3])).read(tmp_path).clips["a"]
    assert (clip.frame_count, clip.frame_time) == (48, pytest.approx(1 / 30, rel=1e-12))
    assert clip.frames.translations[[0, 3, 4, 11], 0] == pytest.approx(np.eye(3)[[0, 0, 1, 2]])


@pytest.mark.parametrize("moment", [0.4, 0.31415926, 0.70710678])
def test_a_step_is_never_seen_halfway_and_comes_on_time(tmp_path, moment):
    jump = 0, "translation", [0, moment, 0.8765432, 1], [[0, 0, 0], [1, 0, 0], [1, 0, 0], [1, 0, 0]], "STEP"
    asset = Document({}, {}).animate("a", jump, (1, *SLIDE[1:])).read(tmp_path)
    times = np.linspace(0, 1, 10_007)
    stepping, sliding = asset.clips["a"].sample(times).translations[..., 0].T
    assert set(stepping) == {0, 1}
    assert times[stepping.argmax()] == pytest.approx(moment, abs=0.0005)
    assert asset.clips["a"].positions(moment)[0, 0] == 1
    assert sliding == pytest.approx(times, abs=1e-6)


def test_a_character_plays_a_step_as_a_step(tmp_path):
    turn = 1, "rotation", [0, 0.5, 1], [[0, 0, 0, 1], QUARTER_Z, QUARTER_Z], "STEP"
    Document({"children": [1]}, {}, skins=[{"joints": [0]}]).animate("a", turn).read(tmp_path)
    character = kt.Character(kt.load(tmp_path / "model.glb"))
    seen = set()
    for _ in range(90):
        character.step(0.0107)
        seen.add(round(float(character.local_rotations[1, 2]), 4))
    assert seen == {0, 0.7071}


def test_an_hour_between_two_keys_takes_bounded_room(tmp_path):
    document = Document(*[{}] * 100, skins=[{"joints": list(range(100))}])
    clip = document.animate("a", (0, "translation", [0, 3600], SLIDE[3])).read(tmp_path).clips["a"]
    assert clip.frame_count * 100 <= 2_000_100
    assert clip.positions(900)[0, 0] == pytest.approx(0.25)


@pytest.mark.parametrize("generic", ["mixamo.com", "Take 001", "Armature|mixamo.com|Layer0", "Unreal Take"])
def test_a_generic_name_gives_way_to_the_files_but_still_finds_the_clip(tmp_path, generic):
    clips = Document({}).animate(generic, SLIDE).animate("Take cover", SLIDE).read(tmp_path, "Slow Run.glb").clips
    assert list(clips) == ["Slow Run", "Take cover"]
    assert clips[generic] is clips["Slow Run"] and clips[generic].name == "Slow Run"


def test_an_empty_take_is_never_first(tmp_path):
    document = Document({}).animate("nothing").animate("pose", (0, "translation", [0], [[0, 0, 0]]))
    document.animate("Take 001", (0, "translation", [0, 1], [[0, 0, 0]] * 2)).animate("mixamo.com", SLIDE)
    asset = document.animate(None, SLIDE).animate("pose", SLIDE).read(tmp_path)
    assert list(asset.clips) == ["model", "pose", "model_2", "animation_4", "pose_5"]
    assert asset.clips["model"].positions(1)[0, 0] == 1
    assert asset.clips["pose"].duration == 0
    assert 'clip "nothing" moves no node' in asset.warnings[0]


def test_threads_share_one_clip_and_a_pickle_keeps_it_on_its_skeleton(tmp_path):
    asset = Document({}).animate("a", SLIDE).animate("b", SLIDE).read(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(asset.clips.get, ["a"] * 16))) == 1
    copy = pickle.loads(pickle.dumps(asset))
    assert copy.clips["a"].skeleton is copy.clips["b"].skeleton is copy.skeleton
