import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from graph_core.assets import read_asset
from graph_core.errors import KinetreeError
from graph_core.formats.bvh import syntax
from graph_core.motion.cycles import propose_cut
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut

ARM = """HIERARCHY
ROOT base
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT upper arm
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT hand
    {
      OFFSET 2 0 0
      CHANNELS 0
      End Site
      {
        OFFSET 0.5 0 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
1 2 3 0 0 90 90 0 0
"""
ARM_AT_END = [[1, 2, 3], [1, 3, 3], [1, 5, 3]]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "arm.bvh"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_asset(path, **options)

    return read


def test_real_files_match_an_independent_reader(data):
    expected = json.loads((data / "bvh/expected.json").read_text())
    assert len(expected) == len(list(data.glob("bvh/*/*.bvh")))
    for file, contents in expected.items():
        asset = read_asset(data / "bvh" / file, scale=1, up="y")
        assert len(asset.clips) == contents["clip_count"]
        for name, clip in contents["clips"].items():
            assert asset.clips[name].duration == pytest.approx(clip["duration"], abs=1e-4)
            for sample in clip["samples"]:
                found = asset.clips[name].positions(sample["time"])[[*map(asset.joints.index, sample["positions"])]]
                assert found == pytest.approx(np.array([*sample["positions"].values()]), abs=2e-3), file


def test_a_hand_worked_file(read):
    asset = read(ARM)
    assert asset.joints == ["base", "upper arm", "hand"]
    assert asset.skeleton.positions(asset.skeleton.rest).tolist() == [[5, 5, 5], [5, 6, 5], [7, 6, 5]]
    assert {joint: tip.tolist() for joint, tip in asset.skeleton.tips.items()} == {2: [0.5, 0, 0]}
    assert asset.clips["arm"].duration == 0.5
    assert asset.clips["arm"].positions(0.5) == pytest.approx(np.array(ARM_AT_END))


@pytest.mark.parametrize("order", [*map("".join, permutations("XYZ")), "ZXZ", "XY"])
def test_rotation_channels_compose_in_the_order_listed(read, order):
    angles = [25, -70, 140][: len(order)]
    channels = " ".join(f"{axis}rotation" for axis in order)
    text = f"HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS {len(order)} {channels} }} MOTION Frames: 1 Frame Time: 0\n"
    rotation = read(text + " ".join(map(str, angles))).clips["arm"].frames.rotations[0, 0]
    assert Rotation.from_quat(rotation).approx_equal(Rotation.from_euler(order, angles, degrees=True))


def test_a_position_channel_replaces_only_its_own_axis_and_scale_reaches_children(read):
    text = ARM.replace("CHANNELS 3 Zrotation Xrotation Yrotation", "CHANNELS 3 Zposition Xscale Yrotation")
    positions = read(text.replace("0 0 0 0 0 0 0 0 0", "0 0 0 0 0 0 7 3 0")).clips["arm"].positions(0)
    assert positions.tolist() == [[0, 0, 0], [0, 1, 7], [6, 1, 7]]


def test_z_up_is_turned_to_y_up(read):
    positions = read(ARM, scale=0.1, up="z").clips["arm"].positions(0.5)
    assert positions == pytest.approx(np.array([[x, z, -y] for x, y, z in ARM_AT_END]) / 10)


def test_several_roots_and_repeated_names(read):
    roots = "".join(f"ROOT {name} {{ OFFSET 0 0 0 }}\n" for name in ["a", "a", "a_1", "b", "b"])
    asset = read(f"HIERARCHY\n{roots}MOTION\nFrames: 0\nFrame Time: 0.1\n")
    assert asset.joints == ["a", "a_1_1", "a_1", "b", "b_4"]
    assert asset.skeleton.parents.tolist() == [-1] * 5
    assert not asset.clips


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + ARM,
        ARM.replace("\n", "\r\n"),
        ARM.replace("\n", "\r"),
        ARM.replace("\n", " \t\n\n"),
        ARM.replace(" ", "\t"),
        ARM.replace(" ", "\N{NO-BREAK SPACE}"),
        ARM.lower(),
        ARM.upper(),
        ARM.rstrip(),
        ARM.replace("\n{", "{").replace("Frames: ", "Frames :"),
        ARM.replace("1 2 3", "+1. .2e1 30E-1"),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(read, text):
    assert read(text).clips["arm"].positions(0.5) == pytest.approx(np.array(ARM_AT_END))


def test_names_keep_their_script_and_punctuation(read):
    assert read(ARM.replace("hand", "rig:右手 (2)")).joints[2] == "rig:右手 (2)"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ARM, "", "line 1: the file is empty"),
        ("HIERARCHY", "<html>", 'line 1: .*starts with "HIERARCHY"'),
        ("OFFSET 0 1 0", "OFFSET 0 1,5 0", "line 8: OFFSET's y: .*comma"),
        ("OFFSET 0 1 0", "OFFSET 0 nan 0", "line 8: .*not a finite number"),
        ("    OFFSET 0 1 0\n", "", 'line 18: joint "upper arm" has no OFFSET'),
        ("OFFSET 0 1 0", "OFFSET 0 1 0 OFFSET 0 1 0", "line 8: .*second OFFSET"),
        ("CHANNELS 3", "CHANNELS 4", "line 9: CHANNELS says 4, but 3 are listed"),
        ("CHANNELS 3", "CHANNELS 2", "line 9: CHANNELS says 2, but 3 are listed"),
        ("3 Zrotation", "3 Zrotaton", 'line 9: no channel "Zrotaton"; did you mean "Zrotation"'),
        ("Xposition Yposition", "Xposition Xposition", "line 5: .*Xposition is listed twice"),
        ("}\nMOTION", "MOTION", 'line 20: a "}" is missing: joint "base" of line 2'),
        ("}\nMOTION", "}\n}\nMOTION", 'line 21: .*one "}" too many'),
        ("Frames: 2", "Frames: 3", 'line 25: the file ends after 2 frames, but "Frames:" says 3'),
        ("Frames: 2", "Frames: 1", 'line 25: "Frames:" says 1, but there are 2'),
        ("Frames: 2", "Frames: -2", "line 22: .*whole number"),
        ("Frames: 2", "Frames: 999999999", "line 22: .*over the limit"),
        ("Time: 0.5", "Time: 0", "line 23: the frame time must be"),
        ("Time: 0.5", "Time: 0,5", "line 23: .*comma"),
        ("90 90 0 0", "90", "line 25: the file is cut off in frame 2 of 2, after 6 of the frame's 9"),
        ("0 0 0 0 0 0 0 0 0", "0 0 0 0", "line 24: frame 1 has 4 values, but the joints have 9 channels"),
        ("1 2 3", "1 NaN 3", "line 25: frame 2, value 2: .*not a finite number"),
        ("1 2 3", "1 2 -inf", "line 25: frame 2, value 3: .*not a finite number"),
        ("1 2 3", "1e300 2 3", "line 25: frame 2, value 1: .*over the limit"),
        ("1 2 3", "1,5 2 3", "line 25: frame 2, value 1: .*comma"),
        ("1 2 3", "1_0 2 3", "line 25: frame 2, value 1: .*not a number"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(read, old, new, message):
    with pytest.raises(KinetreeError, match=f"arm.bvh: {message}"):
        read(ARM.replace(old, new))


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("latin-1", 10)])
def test_another_encoding_is_named(read, encoding, line):
    with pytest.raises(KinetreeError, match=f"line {line}: .*UTF-8"):
        read(ARM.replace("hand", "höger").encode(encoding))


def test_a_file_cut_off_anywhere_is_refused(read):
    for length in range(len(ARM.rstrip())):
        with pytest.raises(KinetreeError, match=r"arm\.bvh: line \d+: "):
            read(ARM[:length])


def test_nesting_is_limited_only_by_the_number_of_joints(read):
    def chain(joints):
        opened = "ROOT a { OFFSET 0 0 0\n" + "JOINT a { OFFSET 0 1 0\n" * (joints - 1)
        return f"HIERARCHY\n{opened}{'}' * joints}\nMOTION\nFrames: 1\nFrame Time: 1\n"

    assert read(chain(syntax.MAX_JOINTS), scale=1).clips["arm"].positions(0)[-1, 1] == syntax.MAX_JOINTS - 1
    with pytest.raises(KinetreeError, match="limit of 4096 joints"):
        read(chain(syntax.MAX_JOINTS + 1))


WORDS = ARM.replace("\n", " \n ").split(" ")
REPLACEMENTS = st.sampled_from([*WORDS, "1e9", "-1e9", "1e-320", "nan", "Xscale", "\0", "٣", "#"]) | st.text(max_size=4)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(st.tuples(st.integers(0, len(WORDS) - 1), REPLACEMENTS), min_size=1, max_size=3))
def test_a_damaged_file_is_refused_or_plays_finite_poses(read, edits):
    words = list(WORDS)
    for index, word in edits:
        words[index] = word
    try:
        asset = read(" ".join(words))
    except KinetreeError as error:
        assert "arm.bvh: line " in str(error)
        return
    for clip in asset.clips.values():
        prepared = prepare_clip(clip, Cut(0, clip.duration), asset.skeleton)
        assert np.isfinite(asset.skeleton.positions(prepared.frames)).all() and np.isfinite(prepared.path).all()
        assert propose_cut(clip) is None
