import json
import pickle

import numpy as np
import pytest

import graph_core as kt
from graph_core.formats.model.sampling import Sampler
from tests.graph_core.formats.model.posing import drawn, facings

GLB = "AnimatedMorphCube CesiumMan Fox InterpolationTest Knight RiggedFigure RiggedSimple RobotExpressive"
FILES = [
    *(f"gltf/{name}.glb" for name in GLB.split()),
    "gltf/AnimationLibrary_Godot_Standard.gltf",
    "gltf/SimpleSkin.gltf",
    "fbx/kenney_character_7700_binary.fbx",
    "fbx/sausage_wiggle_7500_ascii.fbx",
    "fbx/sausage_wiggle_7500_binary.fbx",
]


@pytest.mark.parametrize("name", FILES)
def test_joints_are_where_three_js_puts_them_even_after_pickling(data, name):
    file = data / name
    expected = json.loads((file.parent / "expected.json").read_text())[file.name]
    asset = pickle.loads(pickle.dumps(kt.read_asset(file, scale=1, up="y")))
    assert len(asset.clips) == expected["clip_count"]
    assert not asset.warnings
    size = max(np.ptp(asset.skeleton.positions(asset.skeleton.rest), axis=0).max(), 1)
    for clip, facts in expected["clips"].items():
        assert asset.clips[clip].duration == pytest.approx(facts["duration"], abs=1e-5)
        for sample in facts["samples"]:
            rows = [asset.joints.index(joint) for joint in sample["positions"]]
            positions = asset.clips[clip].positions(sample["time"])[rows]
            assert positions == pytest.approx(np.array([*sample["positions"].values()]), abs=1e-4 * size)
    for mesh, corners in zip(asset.meshes, drawn(asset), strict=True):
        assert mesh.weights.sum(axis=1) == pytest.approx(1, abs=1e-6)
        outward = np.sum(facings(mesh.vertices[mesh.triangles]) * mesh.normals[mesh.triangles].sum(axis=1), axis=1)
        assert np.mean(outward >= 0) > 0.95
        assert np.isfinite(corners).all()


def test_playing_the_knight_samples_one_clip_of_its_76(data, monkeypatch, tmp_path):
    sampled, original = [], Sampler._sampled
    monkeypatch.setattr(
        Sampler, "_sampled", lambda self, name, *rest: sampled.append(name) or original(self, name, *rest)
    )
    (tmp_path / "Knight.glb").write_bytes((data / "gltf/Knight.glb").read_bytes())
    kt.Character(kt.load(tmp_path / "Knight.glb")).step(0.1)
    assert sampled == ["1H_Melee_Attack_Chop"]


def test_the_fox_is_too_large_until_it_is_given_a_scale(data):
    (warning,) = kt.read_asset(data / "gltf/Fox.glb").warnings
    assert "Fox.glb: it is 155 m across" in warning and "0.01" in warning
    fox = kt.read_asset(data / "gltf/Fox.glb", scale=0.01)
    assert not fox.warnings
    assert np.ptp(drawn(fox)[0][..., 2]) == pytest.approx(1.547, abs=0.001)


def test_the_robots_face_is_three_curves_and_its_armatures_scale_is_gone(data):
    robot = kt.read_asset(data / "gltf/RobotExpressive.glb")
    assert {morph.curve for mesh in robot.meshes for morph in mesh.morphs} == {"Angry", "Surprised", "Sad"}
    assert list(robot.clips["Dance"].curves) == ["Angry", "Surprised", "Sad"]
    assert {"Head", "Head_13"} <= set(robot.joints)
    assert robot.skeleton.rest.scales == pytest.approx(1, abs=1e-4)
