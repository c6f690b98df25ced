import base64
import os
import random

import numpy as np
import pytest

import graph_core as kt
from graph_core.assets import import_asset
from graph_core.formats.fbx import child
from graph_core.formats.fbx.polygons import triangulate
from tests.graph_core.formats.fbx.scenes import CUBIC, LINEAR, STEP, Scene, array, properties
from tests.graph_core.formats.gltf.documents import TRIANGLE, picture
from tests.graph_core.formats.model.posing import drawn, facings

Z_UP = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}


def test_the_files_unit_and_axes_are_used_unless_others_are_given(tmp_path):
    scene = Scene(UnitScaleFactor=2.54, **Z_UP)
    scene.node("hips", at=(10, -20, 100))
    asset, raw = scene.read(tmp_path), scene.read(tmp_path, scale=1, up="y")
    assert (asset.scale, asset.up, asset.meshes, len(asset.clips)) == (pytest.approx(0.0254), "z", (), 0)
    assert asset.skeleton.rest.translations[0] == pytest.approx([0.254, 2.54, 0.508])
    assert raw.skeleton.rest.translations[0] == pytest.approx([10, -20, 100])


def test_a_left_handed_file_is_mirrored_and_still_faces_forward(tmp_path):
    scene = Scene(**{**Z_UP, "UpAxis": 1, "FrontAxis": 2})
    scene.polygon(scene.node("sign", scene.node("hips", at=(1, 2, -3)), kind="Mesh"), TRIANGLE)
    asset = scene.read(tmp_path)
    assert asset.skeleton.rest.translations[0] == pytest.approx([1, 2, 3])
    assert facings(drawn(asset)[0])[0] == pytest.approx([0, 0, -1])


def test_a_mixamo_clip_has_its_files_name_and_no_empty_take(tmp_path):
    scene = Scene(UnitScaleFactor=1)
    hips = scene.node("mixamorig:Hips")
    scene.take("Take 001").take("mixamo.com", (hips, "Lcl Translation", "Z", [0, 2], [0, 300], LINEAR))
    asset = scene.read(tmp_path, "Jog Forward.fbx")
    assert (list(asset.clips), asset.joints, asset.warnings) == (["Jog Forward"], ["mixamorig:Hips"], ())
    assert asset.clips["Jog Forward"].positions(0.5)[0] == pytest.approx([0, 0, 0.75])


def test_curves_are_followed_within_a_millimetre_and_steps_stay_steps(tmp_path):
    scene = Scene()
    hips = scene.node("hips")
    arm = scene.node("arm", hips, PreRotation=(0, 0, 90), RotationActive=1)
    scene.node("hand", arm, (1, 0, 0))
    hop, swing = (
        (hips, "Lcl Translation", "Z", [0, 0.5, 1], [0, 1, 1], STEP),
        (arm, "Lcl Rotation", "Z", [0, 1], [0, 720], CUBIC),
    )
    clip, times = scene.take("act", hop, swing).read(tmp_path).clips["act"], np.linspace(0, 1, 2003)
    angles = np.pi / 2 + 4 * np.pi * times**2 * (3 - 2 * times)
    exact = np.column_stack([np.cos(angles), np.sin(angles), times >= 0.5])
    assert np.linalg.norm(clip.skeleton.positions(clip.sample(times))[:, 2] - exact, axis=1).max() < 0.001
    assert clip.stepped.sum() == clip.stepped[0, 0] == 1


def test_five_bones_and_a_blend_shape_move_a_skin(tmp_path):
    scene = Scene()
    mesh = scene.polygon(scene.node("body", kind="Mesh"), TRIANGLE)
    skin = scene.add("Deformer", "", "Skin", "", mesh)
    for height in range(5):
        body = array("Indexes", [0, 1]) + array("Weights", [0.2, 0.2]) + array("Transform", np.eye(4))
        cluster = scene.add("Deformer", "", "Cluster", body + array("TransformLink", np.eye(4)), skin)
        scene.link(scene.node(f"bone{height}", at=(0, 0, height)), cluster)
    shapes = scene.add("Deformer", "face", "BlendShape", "", mesh)
    channel = scene.add(
        "Deformer", "face.smile", "BlendShapeChannel", "DeformPercent: 0\n" + array("FullWeights", 100), shapes
    )
    scene.add("Geometry", "", "Shape", array("Indexes", 1) + array("Vertices", [0, 0, 10]), channel)
    asset = scene.take("talk", (channel, "DeformPercent", "DeformPercent", [0, 1], [0, 100], LINEAR)).read(tmp_path)
    assert list(asset.clips["talk"].curves) == ["smile"]
    # The third point has no weight, and stays with its node.
    assert drawn(asset, "talk", 0.5)[0][0] == pytest.approx(np.array([[0, 0, 2], [1, 0, 7], [0, 1, 0]]), abs=1e-5)


@pytest.mark.parametrize("where", ["embedded", "beside", "nowhere"])
def test_a_texture_is_embedded_or_near_the_file_or_else_a_warning(tmp_path, where):
    scene = Scene()
    node = scene.node("sign", kind="Mesh", GeometricTranslation=(0, 0, 2))
    scene.polygon(node, TRIANGLE)
    material = scene.add(
        "Material", "", "", 'ShadingModel: "lambert"\n' + properties({"DiffuseColor": (0.5, 0, 0)}), node
    )
    named = 'FileName: "C:\\art\\skin.png"\nRelativeFilename: "C:\\art\\skin.png"\n'
    texture = scene.add("Texture", "", "", named, material, "DiffuseColor")
    if where == "embedded":
        scene.add("Video", "", "Clip", f'{named}Content: , "{base64.b64encode(picture()).decode()}"\n', texture)
    if where == "beside":
        (tmp_path / "skin.png").write_bytes(picture())
    asset = scene.read(tmp_path)
    (mesh,) = asset.meshes
    assert mesh.vertices[mesh.triangles[0]].tolist() == [[0, 0, 2], [1, 0, 2], [0, 1, 2]]
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0, 1], [1, 1], [0, 0]]
    assert asset.files[1:] == (tmp_path / "skin.png",) * (where != "embedded")
    if where == "nowhere":
        assert mesh.colors[0].tolist() == [0.5, 0, 0] and "skin.png: no such file" in asset.warnings[0]
    else:
        assert (mesh.texture.image, mesh.colors.min(), asset.warnings) == (picture(), 1, ())


@pytest.mark.parametrize("seed", range(20))
def test_a_concave_polygon_is_covered_exactly(seed):
    generator, count = np.random.default_rng(seed), 4 + seed
    outline = generator.uniform(0.1, 1, count) * np.exp(2j * np.pi * np.arange(count) / count) ** (-1) ** seed
    points = np.roll(np.column_stack([outline.real, outline.imag, np.zeros(count)]), seed, axis=1)
    triangles, _ = triangulate(points, np.array([[0, count]]))
    area = abs(np.sum(np.conj(outline) * np.roll(outline, -1)).imag)
    assert np.linalg.norm(facings(points[triangles]), axis=1).sum() == pytest.approx(area)


def test_the_kenney_character_is_bound_upright(data):
    (mesh,) = kt.read_asset(data / "fbx/kenney_character_7700_binary.fbx").meshes
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    assert (low[0] + high[0], low[1]) == pytest.approx((0, 0), abs=0.01)


@pytest.mark.parametrize("kind", ["ascii", "binary"])
def test_a_cut_or_damaged_file_is_refused_or_finite(data, tmp_path, kind):
    whole, file = (data / f"fbx/sausage_wiggle_7500_{kind}.fbx").read_bytes(), tmp_path / "a.fbx"
    for length in (0, 30, len(whole) // 2):
        file.write_bytes(whole[:length])
        with pytest.raises(kt.KinetreeError, match=r"a\.fbx: .*(cut off|no skeleton)"):
            kt.read_asset(file)
    for seed in range(4):
        damaged, generator = bytearray(whole), random.Random(seed)
        for _ in range(3):
            damaged[generator.randrange(len(whole))] = generator.choice(b"09-e")
        file.write_bytes(damaged)
        try:
            assert all(np.isfinite(clip.positions(0.3)).all() for clip in kt.read_asset(file).clips.values())
        except kt.KinetreeError as error:
            assert str(error).startswith(f"{file}: ")


@pytest.mark.parametrize(
    ("script", "message"), [("import os; os._exit(139)", "crashed"), ("import time; time.sleep(60)", "time limit")]
)
def test_a_reader_that_dies_or_hangs_is_an_error(tmp_path, monkeypatch, script, message):
    (tmp_path / "child.py").write_text(script)
    (tmp_path / "a.fbx").write_bytes(bytes(100_000))
    monkeypatch.setattr(child, "_SCRIPT", tmp_path / "child.py")
    monkeypatch.setattr(child, "_SECONDS", 0 if message == "time limit" else 30)
    with pytest.raises(kt.KinetreeError, match=f"a.fbx: the FBX reader .*{message}"):
        kt.read_asset(tmp_path / "a.fbx")


@pytest.mark.skipif(os.name != "posix", reason="looks for the process by signal")
def test_giving_up_an_import_ends_its_child(tmp_path, monkeypatch):
    script = (
        "import os, sys, pickle, time; sys.stdin.read(); os.write(1, pickle.dumps(os.getpid() / 0.8)); time.sleep(60)"
    )
    (tmp_path / "child.py").write_text(script)
    (tmp_path / "a.fbx").touch()
    monkeypatch.setattr(child, "_SCRIPT", tmp_path / "child.py")

    def give_up(share):
        if share:
            raise InterruptedError(round(share))

    with pytest.raises(InterruptedError) as stop:
        import_asset(tmp_path / "a.fbx", progress=give_up)
    with pytest.raises(ProcessLookupError):
        os.kill(stop.value.args[0], 0)


def test_nodes_are_counted_with_the_root_against_their_limit(tmp_path, monkeypatch):
    scene = Scene()
    scene.node("hand", scene.node("arm"))
    monkeypatch.setattr(child, "MOST_NODES", 3)
    assert scene.read(tmp_path).skeleton.joints[-1] == "hand"
    monkeypatch.setattr(child, "MOST_NODES", 2)
    with pytest.raises(kt.KinetreeError, match="it has 3 nodes, over the limit of 2"):
        scene.read(tmp_path)
