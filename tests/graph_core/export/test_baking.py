"""Baked files, as Khronos's validator, three.js and our own readers find them."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.export.baking import bake
from graph_core.formats.gltf.writer import write_glb
from graph_core.motion.asset import Asset, Mesh, Morph, Skin, Texture
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms
from tests import rigs
from tests.graph_core.export.judge import as_judged, drawn, drawn_by, judge

MILLIMETRE = 1e-3
TIMES = [0, 0.3, 0.7, 1.0]


def check_bakes(graphs, folder, **variables):
    """Bake each as GLB and BVH, and compare both with the character as it runs."""
    files = {name: [folder / f"{name}.glb", folder / f"{name}.bvh"] for name in graphs}

    def start(name):
        character = kt.Character(graphs[name])
        for variable, value in variables.items():
            character.set(variable, value)
        character.place([2, 0, -1], heading=140)
        character.step(0)
        return character

    for name, pair in files.items():
        for file in pair:
            bake(start(name), file, 11, 10)
    verdicts = iter(judge([file for pair in files.values() for file in pair], TIMES))
    for name, (glb, bvh) in files.items():
        character, verdict, bvh_verdict = start(name), next(verdicts), next(verdicts)
        assert verdict["issues"] == [], name
        assert [clip["name"] for clip in verdict["clips"]] == [name]
        ours, plain = kt.read_asset(glb), kt.read_asset(bvh)
        for frame in range(11):
            if frame / 10 in TIMES:
                time, index, near = frame / 10, TIMES.index(frame / 10), _near(name)
                theirs = verdict["clips"][0]["frames"][index]
                near([theirs["joints"][joint] for joint in character.joints], character.positions)
                for asset in (ours, plain):
                    order = [asset.joints.index(joint) for joint in character.joints]
                    near(asset.clips[name].positions(time)[order], character.positions)
                in_bvh = bvh_verdict["clips"][0]["frames"][index]["joints"]
                near(
                    plain.scale * np.array([in_bvh[str(plain.joints.index(joint))] for joint in character.joints]),
                    character.positions,
                )
                meshes = [drawn(mesh, character.skinning_matrices, character.curves) for mesh in character.meshes]
                read = drawn_by(ours, ours.clips[name], time)
                for wanted, by_us, by_three in zip(meshes, read, theirs["meshes"], strict=True):
                    near(by_us, wanted)
                    near(by_three, as_judged(wanted))
            character.step(0.1)


def _near(name):
    return lambda found, wanted: np.testing.assert_allclose(found, wanted, rtol=0, atol=MILLIMETRE / 2, err_msg=name)


def test_the_mannequin_running(tmp_path):
    check_bakes({"run": kt.load("builtin:humanoid")}, tmp_path, speed=4.0)
    assert kt.read_asset(tmp_path / "run.glb").clips["run"].duration == pytest.approx(1)


def test_every_real_file(tmp_path, data):
    files = [*data.glob("gltf/*.gl*"), *data.glob("fbx/*.fbx"), data / "bvh/accad/run.bvh"]
    assert len(files) >= 14
    graphs = {}
    for file in files:
        graph = graphs[file.stem] = kt.load(file, strict=False)
        if file.stem == "Fox":
            graph.set_asset("Fox", scale=0.01)
    check_bakes(graphs, tmp_path)
    for name in ("Knight", "CesiumMan", "RobotExpressive"):
        before, after = kt.Character(graphs[name]).meshes, kt.read_asset(tmp_path / f"{name}.glb").meshes
        for old, new in zip(before, after, strict=True):
            assert (old.texture and old.texture.image) == (new.texture and new.texture.image)
            assert [morph.curve for morph in old.morphs] == [morph.curve for morph in new.morphs]
            np.testing.assert_allclose(new.colors, old.colors, atol=1e-6)


def test_scaled_and_rotated_ancestors(tmp_path, data):
    source = json.loads((data / "gltf/SimpleSkin.gltf").read_text())
    graphs = {}
    for name, scale in {"even": [0.4, 0.4, 0.4], "stretched": [2, 0.5, 1], "mirrored": [-1, 1, 1]}.items():
        turn = Rotation.from_euler("xyz", [30, 50, -20], degrees=True).as_quat().tolist()
        above = {"children": source["scenes"][0]["nodes"], "scale": scale, "rotation": turn, "translation": [1, 2, 3]}
        model = source | {"nodes": [*source["nodes"], above], "scenes": [{"nodes": [len(source["nodes"])]}]}
        (tmp_path / f"{name}.gltf").write_text(json.dumps(model))
        graphs[name] = kt.load(tmp_path / f"{name}.gltf")
    check_bakes(graphs, tmp_path)


def test_joints_that_scale_as_they_play(tmp_path):
    scales = {"spine": np.linspace([1, 1, 1], [2, 0.5, 1.5], 61)}
    growing = rigs.motion("grow", speed=1, arm=lambda times: 80 * times, scales=scales)
    check_bakes({"grow": rigs.build([growing], {})}, tmp_path)


def odd_character():
    """Two roots, eight weights with repeats, a joint that is bound twice, a mirrored rigid part, every look."""
    dice = np.random.default_rng(0)
    rest = Transforms(dice.normal(size=(7, 3)), Rotation.random(7, rng=1).as_quat(), np.ones((7, 3)))
    skeleton = Skeleton(("a", "b", "腰", "d", "e", "f", "part"), np.array([-1, 0, 1, 1, -1, 4, 5]), rest)
    binds = np.linalg.inv(skeleton.matrices(rest))
    skin = Skin(np.array([*range(7), 1, 6]), np.array([*binds, binds[2], binds[6] @ np.diag([-1, 2, 1, 1])]))
    picture = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(picture, "PNG")
    nudge = np.zeros((12, 3))
    nudge[3] = 0, 0.5, 0
    weights = dice.random((12, 8))
    soft = Mesh(
        "soft",
        dice.normal(size=(12, 3)),
        dice.normal(size=(12, 3)),
        np.arange(12).reshape(4, 3),
        dice.integers(0, 8, (12, 8)),
        weights / weights.sum(axis=1, keepdims=True),
        dice.random((12, 3)),
        dice.random((12, 2)),
        Texture(picture.getvalue(), "image/png", ("clamp", "mirror"), smooth=False),
        dice.random(12),
        "mask",
        0.25,
        True,
        (Morph("blink", nudge), Morph("smile", dice.normal(size=(12, 3)), nudge), Morph("wide", nudge, None, 0.5)),
    )
    rigid = replace(soft, name="part", joints=np.full((12, 4), 8), weights=np.tile([1.0, 0, 0, 0], (12, 1)))
    frames = Transforms(
        dice.normal(size=(3, 7, 3)), Rotation.random(21, rng=2).as_quat().reshape(3, 7, 4), np.ones((3, 7, 3))
    )
    stepped = np.zeros((7, 3), bool)
    stepped[1] = True
    curves = {"blink": np.array([0.0, 1, 0]), "smile": np.array([0, 0.5, 1])}
    clip = Clip("odd", skeleton, 0.5, frames, curves, (), stepped, frozenset({"blink"}))
    return Asset(skeleton, {}, (soft, rigid), skin=skin), clip


def test_an_odd_character_keeps_its_shape_look_and_steps(tmp_path):
    character, clip = odd_character()
    write_glb(tmp_path / "odd.glb", character, [clip])
    read = kt.read_asset(tmp_path / "odd.glb")
    for time in (0, 0.5, 1):
        for found, wanted in zip(drawn_by(read, read.clips["odd"], time), drawn_by(character, clip, time), strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-4)
    assert read.clips["odd"].sample_curves(0.45)["blink"] == pytest.approx(0, abs=1e-3)
    assert read.clips["odd"].sample_curves(0.45)["smile"] == pytest.approx(0.45, abs=1e-3)
    assert read.clips["odd"].sample(0.45).translations[read.joints.index("b")] == pytest.approx(
        clip.frames.translations[0, 1]
    )
    mesh = next(mesh for mesh in read.meshes if mesh.name == "soft")
    look = mesh.texture.wrap, mesh.texture.smooth, mesh.alpha_mode, mesh.alpha_cutoff, mesh.double_sided
    assert look == (("clamp", "mirror"), False, "mask", 0.25, True)
    np.testing.assert_allclose(mesh.opacities, character.meshes[0].opacities, atol=1e-6)
    assert judge([tmp_path / "odd.glb"], [0])[0]["issues"] == []


def test_one_frame_is_a_valid_pose(tmp_path):
    character = kt.Character(kt.load("builtin:humanoid"))
    bake(character, tmp_path / "pose.glb", 1, 30)
    (verdict,) = judge([tmp_path / "pose.glb"], [0])
    assert verdict["issues"] == []
    joints = verdict["clips"][0]["frames"][0]["joints"]
    np.testing.assert_allclose([joints[name] for name in character.joints], character.positions, atol=1e-5)


def test_the_judge_finds_a_broken_file(tmp_path):
    write_glb(tmp_path / "odd.glb", odd_character()[0], [odd_character()[1]])
    (tmp_path / "odd.glb").write_bytes((tmp_path / "odd.glb").read_bytes().replace(b'"max":[1.0]', b'"max":[2.0]'))
    assert "ACCESSOR_MAX_MISMATCH" in {issue["code"] for issue in judge([tmp_path / "odd.glb"], [0])[0]["issues"]}
