import base64
import json
import math

import numpy as np
import pytest

import graph_core as kt
from tests.graph_core.formats.gltf.documents import TRIANGLE, Document, everything, picture, textured
from tests.graph_core.formats.model.posing import drawn, facings


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "a.vrm", "A.GLB"])
def test_every_container_gives_the_same_model(tmp_path, name):
    document = everything()
    document.update(extensionsUsed=["VRM", "ACME_anything"], extensions={"VRM": {"humanoid": {}}})
    asset = document.read(tmp_path, name)
    # Half of each vertex goes with a joint 1 up; then all is turned a quarter and doubled. The third has bulged.
    corners = np.array([[-1, 0, 0], [-1, 2.01, 0], [-3.01, 0, 2.01]])
    assert drawn(asset, "act", 0.2)[0][0] == pytest.approx(corners, abs=1e-5)
    assert (asset.files, asset.warnings) == ((tmp_path / name,), ())


@pytest.mark.parametrize("uri", ["my%20data/%C3%A9.bin", "my data/é.bin", "./my data\\é.bin"])
def test_a_relative_uri_is_found_however_it_is_written(tmp_path, uri):
    document = everything()
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data/é.bin").write_bytes(document.binary)
    (tmp_path / "a.gltf").write_bytes(b"\xef\xbb\xbf" + document.gltf(uri) + b"\r\n")
    assert kt.read_asset(tmp_path / "a.gltf").files == (tmp_path / "a.gltf", tmp_path / "my data/é.bin")


def test_interleaved_attributes_are_told_apart(tmp_path):
    document = Document({})
    rows = np.float32(np.column_stack([[9] * 3, TRIANGLE, [[0.25, 0.75]] * 3]))
    layout = {"bufferView": document.view(rows.tobytes(), byteStride=24), "componentType": 5126, "count": 3}
    attributes = document.mesh(0)["attributes"]
    attributes["POSITION"] = document.add("accessors", {**layout, "type": "VEC3", "byteOffset": 4})
    attributes["TEXCOORD_0"] = document.add("accessors", {**layout, "type": "VEC2", "byteOffset": 16})
    (mesh,) = document.read(tmp_path).meshes
    assert (mesh.vertices.tolist(), mesh.uvs.tolist()) == (TRIANGLE, [[0.25, 0.75]] * 3)


def test_sparse_values_replace_those_of_one_accessor_alone(tmp_path):
    document = Document({}, {})
    document.mesh(0)
    sparse = {"count": 1, "indices": {"bufferView": document.view(b"\0\0\2\0"), "componentType": 5123, "byteOffset": 2}}
    sparse["values"] = {"bufferView": document.view(np.float32([0, 7, 0]).tobytes())}
    document.mesh(1)["attributes"]["POSITION"] = document.add(
        "accessors", {**document["accessors"][0], "sparse": sparse}
    )
    assert [mesh.vertices[2, 1] for mesh in document.read(tmp_path).meshes] == [1, 7]


@pytest.mark.parametrize(
    ("dtype", "stored", "meant"),
    [
        ("i1", [-128, -127, 127], [-1, -1, 1]),
        ("u1", [0, 51, 255], [0, 0.2, 1]),
        ("i2", [-32768, 0, 32767], [-1, 0, 1]),
        ("u2", [0, 13107, 65535], [0, 0.2, 1]),
    ],
)
def test_normalised_integers_become_shares(tmp_path, dtype, stored, meant):
    document = Document({})
    document.mesh(0, targets=[{"POSITION": document.accessor(TRIANGLE)}])
    document.animate("a", (0, "weights", [0, 1, 2], document.accessor(stored, dtype, normalized=True)))
    assert document.read(tmp_path).clips["a"].sample_curves([0, 1, 2])["morph_0"] == pytest.approx(meant)


def test_quantised_positions_are_scaled_by_their_node(tmp_path):
    document = Document({"scale": [0.001] * 3}, extensionsRequired=["KHR_mesh_quantization"])
    document.mesh(0)["attributes"]["POSITION"] = document.accessor(np.multiply(TRIANGLE, -1000), "i2")
    assert document.read(tmp_path).meshes[0].vertices == pytest.approx(-np.array(TRIANGLE))


@pytest.mark.parametrize(
    ("mode", "points"), [(5, [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]), (6, [[0, 0], [1, 0], [1, 1], [0, 1], [-1, 1]])]
)
def test_strips_and_fans_keep_one_winding(tmp_path, mode, points):
    document = Document({})
    document.mesh(0, [[*point, 0] for point in points], mode=mode)
    assert facings(drawn(document.read(tmp_path))[0]).tolist() == [[0, 0, 1]] * 3


def test_lines_and_other_scenes_are_left_out(tmp_path):
    document = Document({"name": "shown"}, {}, {}, scenes=[{"nodes": [2]}, {"nodes": [0, 1]}], scene=1)
    for node, mode in enumerate((4, 1, 4)):
        document.mesh(node, mode=mode)
    asset = document.read(tmp_path)
    assert [mesh.name for mesh in asset.meshes] == ["shown"]
    assert "points or lines" in asset.warnings[0]


def test_all_of_ten_weights_count(tmp_path):
    document = Document(*({"translation": [0, 0, z]} for z in range(10)), {})
    joints, weights = np.arange(12) % 10, np.array([1] * 9 + [11, 0, 0])
    attributes = {}
    for number in range(3):
        attributes[f"JOINTS_{number}"] = document.accessor([joints[4 * number :][:4]] * 3, "u2")
        attributes[f"WEIGHTS_{number}"] = document.accessor([weights[4 * number :][:4]] * 3, "u1", normalized=True)
    document.mesh(10, attributes=attributes)
    document.skin(10, list(range(10)))
    assert drawn(document.read(tmp_path))[0][0, :, 2] == pytest.approx((36 + 99) / 20)


def faces(*weights):
    """Nodes that show one mesh with the targets smile and blink, each with its own default weights."""
    document = Document(*({"mesh": 0, "weights": own} for own in weights))
    targets = [{"POSITION": document.accessor([[0, 0, z]] * 3)} for z in (1, 10)]
    document.mesh(0, targets=targets, extras={"targetNames": ["smile", "blink"]})
    return document


def test_morph_weights_are_curves_and_keep_their_defaults_in_other_clips(tmp_path):
    document = faces([0.5, 0]).animate("talk", (0, "weights", [0, 1], [0, 0, 1, 0.5]))
    asset = document.animate("turn", (0, "scale", [0, 1], [[1] * 3] * 2)).read(tmp_path)
    assert [drawn(asset, *when)[0][0, 0, 2] for when in ((), ("talk", 0.5), ("turn", 0.5))] == [0.5, 3, 0.5]
    character = kt.Character(kt.load(tmp_path / "model.glb"))
    character.step(0.25)
    assert list(character.curves) == ["blink", "smile"]


def test_a_morph_keeps_its_default_under_a_clip_of_another_asset(tmp_path):
    asset = faces([0.5, 0]).animate("talk", (0, "weights", [0, 1], [1, 0, 1, 0])).read(tmp_path)
    graph = kt.load(tmp_path / "model.glb")
    graph.add_node("clip", "still", asset=graph.add_clip(kt.make_clip(asset)))
    graph.connect(graph.add_node("blend", a={"node": "model"}, b={"node": "still"}))
    assert kt.Character(graph).curves["smile"] == 0.75


def test_targets_of_one_name_share_a_curve_unless_they_are_moved_apart(tmp_path):
    tracks = (0, "weights", [0, 1], [0, 0, 1, 1]), (1, "weights", [0, 1], [0, 0, 1, 0.5])
    asset = faces([0, 0], [0, 0]).animate("a", *tracks).read(tmp_path)
    assert [[morph.curve for morph in mesh.morphs] for mesh in asset.meshes] == [
        ["smile", "blink"],
        ["smile", "blink_1"],
    ]
    assert [corners[0, 0, 2] for corners in drawn(asset, "a", 1)] == [11, 6]


def test_a_material_gives_colour_alpha_and_a_texture(tmp_path):
    document = textured({"uri": "data:image/png;base64," + base64.b64encode(picture()).decode()})
    document["materials"][0].update(alphaMode="MASK", alphaCutoff=0.25, doubleSided=True)
    document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.5, 1, 1, 0.5]
    document["textures"][0]["sampler"] = document.add("samplers", {"magFilter": 9728, "wrapT": 33648})
    document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = document.accessor([[0.5, 0.5, 1, 0.5]] * 3)
    (mesh,) = document.read(tmp_path).meshes
    assert (mesh.colors[0].tolist(), mesh.opacities[0]) == ([0.25, 0.5, 1], 0.25)
    assert (mesh.alpha_mode, mesh.alpha_cutoff, mesh.double_sided) == ("mask", 0.25, True)
    assert (mesh.texture.wrap, mesh.texture.smooth) == (("repeat", "mirror"), False)
    assert mesh.texture.pixels().tolist() == [[[255, 0, 0, 255], [0, 0, 255, 0]]]


def test_a_texture_transform_picks_the_quadrant_that_its_specification_says(tmp_path):
    (tmp_path / "skin.png").write_bytes(picture())
    transform = {"offset": [0, 1], "rotation": math.pi / 2, "scale": [0.5, 0.5]}
    (mesh,) = textured({"uri": "skin.png"}, extensions={"KHR_texture_transform": transform}).read(tmp_path).meshes
    assert mesh.uvs == pytest.approx(np.array([[0, 1], [0, 0.5], [0.5, 1]]))


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("gone.png", "gone.png: no such file"),
        ("cut.png", "damaged"),
        ("data:,text", "damaged"),
        ("file:///a.png", "not opened"),
    ],
)
def test_a_texture_that_cannot_be_had_is_a_warning(tmp_path, uri, cause):
    (tmp_path / "cut.png").write_bytes(picture()[:45])
    asset = textured({"uri": uri}).read(tmp_path)
    assert asset.meshes[0].texture is None
    assert "model.glb: the texture in image 0 is left out" in asset.warnings[0] and cause in asset.warnings[0]


def test_integers_may_be_written_with_a_point(tmp_path):
    (tmp_path / "a.gltf").write_text(json.dumps(json.loads(everything().gltf(), parse_int=float)))
    asset = kt.read_asset(tmp_path / "a.gltf")
    corners = np.array([[-1, 0, 0], [-1, 2.01, 0], [-3.01, 0, 2.01]])
    assert drawn(asset, "act", 0.2)[0][0] == pytest.approx(corners, abs=1e-5)
    assert asset.meshes[0].texture.wrap == ("clamp", "repeat")


def test_a_primitive_without_positions_is_left_out_for_that_reason(tmp_path):
    document = everything()
    document["meshes"][0]["primitives"].append({"attributes": {}})
    assert "mesh 0 has triangles with no POSITION" in document.read(tmp_path).warnings[0]
