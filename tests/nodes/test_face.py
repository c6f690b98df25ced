import json
import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from tests.graph_core.formats.gltf.documents import Document
from tests.rigs import causes, var, wire

ARKIT = """
    browDownLeft browDownRight browInnerUp browOuterUpLeft browOuterUpRight cheekPuff cheekSquintLeft cheekSquintRight
    eyeBlinkLeft eyeBlinkRight eyeLookDownLeft eyeLookDownRight eyeLookInLeft eyeLookInRight eyeLookOutLeft
    eyeLookOutRight eyeLookUpLeft eyeLookUpRight eyeSquintLeft eyeSquintRight eyeWideLeft eyeWideRight jawForward
    jawLeft jawOpen jawRight mouthClose mouthDimpleLeft mouthDimpleRight mouthFrownLeft mouthFrownRight mouthFunnel
    mouthLeft mouthLowerDownLeft mouthLowerDownRight mouthPressLeft mouthPressRight mouthPucker mouthRight
    mouthRollLower mouthRollUpper mouthShrugLower mouthShrugUpper mouthSmileLeft mouthSmileRight mouthStretchLeft
    mouthStretchRight mouthUpperUpLeft mouthUpperUpRight noseSneerLeft noseSneerRight tongueOut
""".split()  # noqa: SIM905


def graph_of(folder, *stages, asset=None, variables=None):
    """The stages in a row, on a character that keeps still."""
    nodes, last = {"still": {"type": "clip", "asset": "body", "speed": 0}}, "still"
    for number, stage in enumerate(stages):
        nodes[f"n{number}"], last = {"pose": wire(last), **stage}, f"n{number}"
    data = {"format": "kinetree.graph", "version": 1, "character": "body", "nodes": nodes, "output": wire(last)}
    data |= {"assets": {"body": {"file": "builtin:mannequin", **(asset or {})}}, "variables": variables or {}}
    (folder / "graph.json").write_text(json.dumps(data))
    return kt.load(folder / "graph.json", strict=False)


def face(**amounts):
    """`au12=1` for both sides, `au12=(1, 0)` for each, `PBM=1` or `happiness=1`."""
    node = {"type": "face", "emotions": [], "units": [], "visemes": []}
    for name, amount in amounts.items():
        if name.startswith("au"):
            left, right = amount if isinstance(amount, tuple) else (amount, amount)
            node["units"].append({"unit": name, "left": left, "right": right})
        elif name in ("PBM", "FV", "ShCh", "W", "wide", "open", "tTeeth"):
            node["visemes"].append({"viseme": name, "amount": amount})
        else:
            node["emotions"].append({"name": name, "amount": amount})
    return node


def eyes(pitch):
    return [{"type": "joint_override", "joint": f"{s}_eye", "rotation": [pitch, 0, 0]} for s in ("left", "right")]


def head(folder, names, **extensions):
    """A file with morph targets of those names, and a lid joint that rests on its side."""
    document = Document({"name": "skull", "children": [1]}, {"name": "lid", "rotation": [0, 0, 0.5**0.5, 0.5**0.5]})
    document.mesh(0, targets=[{"POSITION": document.accessor([[0, 0, 1]] * 3)} for _ in names])
    document["meshes"][0]["extras"], document["extensions"] = {"targetNames": names}, extensions
    document.animate("still", *((node, "scale", [0, 1], [[1, 1, 1]] * 2) for node in (0, 1))).read(folder)
    return {"file": "model.glb"}


@pytest.fixture
def shown(tmp_path):
    def curves(*stages, only=None, **more):
        graph = graph_of(tmp_path, *stages, **more)
        assert not causes(graph)
        values = kt.Character(graph).curves
        return {name: round(value, 4) for name, value in values.items() if value and (only is None or name in only)}

    return curves


def turn_of(character, joint):
    return Rotation.from_quat(character.local_rotations[character.joints.index(joint)]).as_rotvec(degrees=True)


def test_contributions_add_and_are_clamped_on_each_side(shown):
    smirk = {"name": "smirk", "amount": 0.5, "units": {"au12": 0.4, "au12_left": 0.8, "au4": -1}}
    curves = shown(face(au12=(0.7, 0.1), au4=(0.8, 0.2), au1=(-3, 7)) | {"emotions": [smirk]})
    wanted = {"au12_left": 1, "au12_right": 0.3, "au4_left": 0.3, "au1_right": 1, "smirk": 0.5}
    assert {name: value for name, value in curves.items() if "foot" not in name} == wanted


def test_faces_in_a_row_add_up_and_a_weight_scales_one(shown):
    assert shown(face(au12=0.25), face(au12=1) | {"weight": 0.5})["au12_left"] == 0.75


@pytest.mark.parametrize("closer", ["PBM", "FV"])
def test_closed_lips_keep_their_peak_and_suppress_open_in_any_order(shown, closer):
    for stages in ([face(open=1, **{closer: 0.9})], [face(open=1), face(**{closer: 0.9})]):
        for curves in (shown(*stages), shown(*stages[::-1])):
            assert (curves[f"viseme_{closer}"], curves["viseme_open"]) == (0.9, 0.1)


def test_the_jaw_joint_drops_and_is_shut_again_by_a_later_pbm(tmp_path):
    dropped = kt.Character(graph_of(tmp_path, face(au26=0.5)))
    assert turn_of(dropped, "jaw") == pytest.approx([6, 0, 0], abs=1e-3)
    shut = kt.Character(graph_of(tmp_path, face(surprise=1, open=1), face(PBM=1)))
    assert turn_of(shut, "jaw") == pytest.approx([0, 0, 0], abs=1e-3)


def test_a_graph_with_no_face_node_carries_none_of_its_curves(shown, tmp_path):
    assert set(kt.Character(graph_of(tmp_path)).curves) == {"left_foot_contact", "right_foot_contact"}


def test_every_one_of_arkits_shapes_is_driven(shown, tmp_path):
    units = [1, 2, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 17, 18, 19, 20, 22, 24, 26, 28, 29, 30, 34, 61, 62, 63, 64]
    asset, wide = head(tmp_path, ARKIT), face(**{f"au{unit}": 1 for unit in units})
    assert len(ARKIT) == 52
    assert {*shown(wide, asset=asset, only=ARKIT), *shown(face(au43=1), asset=asset, only=ARKIT)} == set(ARKIT)
    curves = shown(face(au1=(1, 0), au12=(0.2, 0.7), au26=1, open=1), asset=asset, only=ARKIT[2:3] + ARKIT[24:25])
    assert curves == {"browInnerUp": 0.5, "jawOpen": 1}


@pytest.mark.parametrize(
    "spelling",
    [
        *("mouthSmile{Side}", "MouthSmile{Side}", "MOUTHSMILE{SIDE}", "mouthsmile{side}", "mouth_smile_{side}"),
        *("mouthSmile_{S}", "mouthSmile.{S}", "blendShape1.mouthSmile{Side}", "rig:Face|ARKit_mouthSmile{Side}"),
        *("mouthSmile{Side}.001", "Mouth Smile {Side} ", "AU12_{S}", "顔_mouthSmile{Side}"),
    ],
)
def test_a_name_is_found_however_it_is_spelt(shown, tmp_path, spelling):
    names = [spelling.format(side=s, Side=s.title(), SIDE=s.upper(), S=s[0].upper()) for s in ("left", "right")]
    curves = shown(face(au12=(0.25, 0.75)), asset=head(tmp_path, names), only=names)
    assert curves == dict(zip(names, (0.25, 0.75), strict=True))


@pytest.mark.parametrize(
    "names",
    [
        ["aa", "blinkLeft", "happy"],
        ["A", "Blink_L", "Joy"],
        ["Face.M_F00_000_00_Fcl_MTH_A", "Face.M_F00_000_00_Fcl_EYE_Close_L", "Face.M_F00_000_00_Fcl_ALL_Joy"],
    ],
)
def test_vrms_names_are_found_and_lookalikes_left_alone(shown, tmp_path, names):
    every = [*names, "Hair_A", "Fcl_BRW_Joy"]
    curves = shown(face(open=0.25, au43=(0.5, 0), happiness=0.75), asset=head(tmp_path, every), only=every)
    assert curves == dict(zip(names, (0.25, 0.5, 0.75), strict=True))


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_files_own_groups_come_before_names(shown, tmp_path, version):
    groups = {"a": {0: 1.0, 1: 0.5}, "blink": {2: 0.8}}
    old = [
        {"name": "x", "presetName": name, "binds": [{"mesh": 0, "index": i, "weight": 100 * w} for i, w in to.items()]}
        for name, to in groups.items()
    ]
    new = {
        name: {"morphTargetBinds": [{"node": 0, "index": i, "weight": w} for i, w in to.items()]}
        for name, to in zip(("aa", "blink"), groups.values(), strict=True)
    }
    both = {"VRM": {"blendShapeMaster": {"blendShapeGroups": old}}}, {"VRMC_vrm": {"expressions": {"preset": new}}}
    names = ["あ", "歯", "まばたき", "aa"]
    curves = shown(face(open=0.5, au43=1), asset=head(tmp_path, names, **both[version]), only=names)
    assert curves == {"あ": 0.5, "歯": 0.25, "まばたき": 0.8}


@pytest.mark.parametrize(
    ("bind", "warning"),
    [({"node": 0, "index": 9, "weight": 1}, '"aa" refers to a morph target'), ({"node": "x"}, "are left out")],
)
def test_a_broken_vrm_expression_is_only_a_warning(tmp_path, bind, warning):
    head(tmp_path, ["smile"], VRMC_vrm={"expressions": {"preset": {"aa": {"morphTargetBinds": [bind]}}}})
    (said,) = kt.read_asset(tmp_path / "model.glb").warnings
    assert warning in said


def test_a_real_robot_shows_the_emotions_that_it_has_shapes_for(shown, data):
    asset, names = {"file": str(data / "gltf/RobotExpressive.glb")}, ["Angry", "Sad", "Surprised"]
    assert shown(face(anger=0.5, sadness=0.25, fear=1), asset=asset, only=names) == {"Angry": 0.5, "Sad": 0.25}


def test_corrections_replace_what_was_found(shown, tmp_path):
    names = ["mouthSmileLeft", "grin", "jawOpen"]
    asset = head(tmp_path, names) | {"face": [{"channel": "au12", "morph": "grin", "weight": 0.8}, {"channel": "au26"}]}
    assert shown(face(au12=(1, 0.5), au26=1), asset=asset, only=names) == {"grin": 0.6}


def test_a_keyed_joint_moves_along_the_bodys_axes_for_a_face_and_for_a_blink(tmp_path):
    lid = {"channel": "au43_left", "joint": "lid", "rotation": [40, 0, 0], "translation": [0, -0.01, 0]}
    asset, blink = head(tmp_path, ["none"]) | {"face": [lid]}, {"type": "blink", "trigger": True}
    rest = kt.Character(graph_of(tmp_path, asset=asset))
    half = kt.Character(graph_of(tmp_path, face(au43=0.5), asset=asset))
    both = kt.Character(graph_of(tmp_path, blink | {"trigger": var("now")}, face(au43=0.5), asset=asset, variables=NOW))
    both.set("now", True)
    both.step(0.25 / 3)
    for character, share in ((half, 0.5), (both, 1)):
        joint = character.joints.index("lid")
        turn = Rotation.from_quat(character.rotations[joint]) * Rotation.from_quat(rest.rotations[joint]).inv()
        assert turn.as_rotvec(degrees=True) == pytest.approx([40 * share, 0, 0], abs=0.01)
        assert character.positions[joint] - rest.positions[joint] == pytest.approx([0, -0.01 * share, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("stage", "asset", "cause"),
    [
        (face(), {"face": [{"channel": "au12", "morph": "blsh"}]}, 'did you mean "blush"'),
        (face(), {"face": [{"channel": "au12", "joint": "jow"}]}, 'did you mean "jaw"'),
        (face(), {"face": [{"channel": "viseme_pbm"}]}, 'did you mean "viseme_PBM"'),
        ({"type": "face", "emotions": [{"name": "glee", "units": {"au99": 1}}]}, {}, 'no unit "au99"'),
        ({"type": "face", "emotions": [{"name": "au12_left"}]}, {}, "a name that no unit or viseme has"),
        ({"type": "blink", "longest": 3}, {}, "less than the shortest"),
        ({"type": "blink", "duration": 5}, {}, "more than the shortest"),
        ({"type": "curves", "curves": [{"name": "a"}, {"name": "a"}]}, {}, "written twice"),
    ],
)
def test_a_mistake_is_named(tmp_path, stage, asset, cause):
    said = causes(graph_of(tmp_path, stage, asset=asset))
    assert cause in said


def test_a_misspelt_emotion_warns(tmp_path):
    said = causes(graph_of(tmp_path, face(hapiness=1)), "warning")
    assert 'did you mean "happiness"' in said


NOW = {"now": {"type": "trigger"}}


def closures(character, seconds, rate):
    return np.array(
        [(character.step(1 / rate), character.curves["au43_left"])[1] for _ in range(round(seconds * rate))]
    )


def test_ten_minutes_hold_75_to_150_blinks_four_to_eight_seconds_apart():
    crowd = kt.Crowd(kt.load("builtin:stack/blink"), 12, seed=3)
    crowd.set("lids_follow", 0)
    shut = closures(crowd, 600, 10) > 0
    starts = [np.flatnonzero(np.diff(row.astype(int)) > 0) / 10 for row in shut.T]
    assert all(75 <= len(times) <= 150 for times in starts)
    gaps = np.concatenate([np.diff(times) for times in starts])
    assert (gaps.min(), gaps.mean(), gaps.max()) == pytest.approx((4, 6, 8), abs=0.11)
    assert len({times[5] for times in starts}) > 8


def test_a_blink_lasts_a_quarter_second_and_is_shut_at_a_third(tmp_path):
    character = kt.Character(graph_of(tmp_path, {"type": "blink", "trigger": var("now")}, variables=NOW))
    character.set("now", True)
    shut = closures(character, 0.3, 120)
    assert (shut.argmax() + 1, shut.max()) == (10, pytest.approx(1))
    assert shut[28] > 0.001 > shut[29:].max()


def test_blinks_depend_on_the_seed_and_not_on_the_frame_rate(tmp_path):
    graph = graph_of(tmp_path, {"type": "blink", "follow": 0})
    slow, fast, other = (closures(kt.Character(graph, seed), 25, rate) for seed, rate in ((1, 10), (1, 70), (2, 10)))
    assert slow.max() > 0.5 and slow == pytest.approx(fast[6::7], abs=1e-5)
    assert np.abs(slow - other).max() > 0.5
    leaper = pickle.loads(pickle.dumps(kt.Character(graph, 1)))
    leaper.step((last := np.flatnonzero(slow)[-1]) / 10 + 0.1)
    assert leaper.curves["au43_left"] == pytest.approx(slow[last], abs=1e-5)


def test_blinking_can_be_turned_off(tmp_path):
    assert not closures(
        kt.Character(graph_of(tmp_path, {"type": "blink", "blinking": False, "follow": 0})), 20, 10
    ).any()


def test_the_lids_follow_the_eyes(shown):
    lids, blink = ("au43_left", "au5_left"), {"type": "blink"}
    assert shown(*eyes(35), blink, only=lids) == {"au43_left": 0.6}
    assert shown(*eyes(-35), blink, only=lids) == {"au5_left": 1}
    assert shown(*eyes(-35), blink | {"follow": 0.25}, only=lids) == {"au5_left": 0.25}
    assert shown(*eyes(0), blink, only=lids) == {}


@pytest.mark.parametrize("order", [1, -1])
def test_a_blink_shuts_wide_eyes_on_an_imported_face(tmp_path, order):
    stages = [{"type": "blink", "trigger": var("now")}, face(au5=1, au43=0.2)][::order]
    character = kt.Character(graph_of(tmp_path, *stages, asset=head(tmp_path, ARKIT), variables=NOW))
    assert (character.curves["eyeBlinkLeft"], character.curves["eyeWideLeft"]) == pytest.approx((0.2, 0.8))
    character.set("now", True)
    character.step(0.25 / 3)
    assert (character.curves["eyeBlinkLeft"], character.curves["eyeWideLeft"]) == pytest.approx((1, 0), abs=1e-6)


def test_curves_replace_or_add_by_their_weight(shown):
    def glow(value, **more):
        return {"type": "curves", "curves": [{"name": "glow", "value": value}], **more}

    assert shown(glow(8), glow(-4, weight=0.25))["glow"] == 5
    assert shown(glow(8), glow(-4, weight=0.25, mode="additive"))["glow"] == 7
