import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.graph_core.formats.gltf.documents import QUARTER_Z, TRIANGLE, Document
from tests.graph_core.formats.model.posing import drawn, facings

SLIDE = "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]


def matrix_of(translation, rotation, scale):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(rotation).as_matrix() * scale, translation
    return matrix


@pytest.mark.parametrize("seed", range(40))
def test_any_tree_of_nodes_puts_joints_and_meshes_where_its_matrices_do(tmp_path, seed):
    random, count = np.random.default_rng(seed), 9
    parents = [int(random.integers(max(node - 3, -1), node)) for node in range(count)]
    nodes, local = [], []
    for node in range(count):
        scale = [np.ones(3), np.full(3, random.choice([0.1, 3])), random.uniform(0.5, 2, 3), np.array([1, -1, 1])]
        own = random.normal(size=3), Rotation.random(rng=random).as_quat(), scale[random.integers(4)]
        local.append(matrix_of(*own))
        fields = {name: part.tolist() for name, part in zip(("translation", "rotation", "scale"), own, strict=True)}
        fields = {"matrix": local[-1].T.ravel().tolist()} if node % 2 else fields
        nodes.append({**fields, "children": [child for child in range(count) if parents[child] == node]})
    document = Document(*nodes, {"translation": [5, 5, 5]})
    for node in range(count):
        document.mesh(node)
    bones, shares = [5, 7], [0.25, 0.75]
    binds = [matrix_of(random.normal(size=3), Rotation.random(rng=random).as_quat(), 0.5) for _ in bones]
    weights = {"JOINTS_0": document.accessor([[0, 1, 0, 0]] * 3, "u1")}
    document.mesh(count, attributes={**weights, "WEIGHTS_0": document.accessor([[*shares, 0, 0]] * 3)})
    document.skin(count, bones, binds)
    turn = Rotation.random(rng=random).as_quat()
    document.animate("act", (4, *SLIDE), (4, "rotation", [0], [turn]), (4, "scale", [0], [[2, 2, 2]]))
    asset = document.read(tmp_path, scale=0.5, up="z")

    local[4], world = matrix_of([0.5, 0, 0], turn, 2), {-1: matrix_of(0, [-1, 0, 0, 1], 0.5)}
    for node in range(count):
        world[node] = world[parents[node]] @ local[node]
    positions = asset.clips["act"].positions(0.5)
    for node in (4, *bones):
        assert positions[asset.joints.index(f"node_{node}")] == pytest.approx(world[node][:3, 3], abs=1e-4)
    world[count] = sum(share * world[bone] @ bind for share, bone, bind in zip(shares, bones, binds, strict=True))
    for node, (corners,) in enumerate(drawn(asset, "act", 0.5)):
        expected = TRIANGLE @ world[node][:3, :3].T + world[node][:3, 3]
        assert np.sort(corners, axis=0) == pytest.approx(np.sort(expected, axis=0), abs=1e-4, rel=1e-4)


def test_a_scaled_and_turned_armature_leaves_joints_in_metres_at_scale_one(tmp_path):
    armature = {"children": [1], "scale": [0.01] * 3, "rotation": QUARTER_Z}
    nodes = {"name": "hips", "translation": [100, 0, 0], "children": [2]}, {"translation": [50, 0, 0], "children": [3]}
    skeleton = (
        Document(armature, *nodes, {"translation": [10, 0, 0]}, skins=[{"joints": [1, 2]}]).read(tmp_path).skeleton
    )
    assert skeleton.joints == ("hips", "node_2")
    assert skeleton.rest.translations == pytest.approx(np.array([[0, 1, 0], [0.5, 0, 0]]))
    assert skeleton.rest.scales == pytest.approx(1)
    assert skeleton.tips[1] == pytest.approx([0.1, 0, 0])


def test_the_first_node_of_a_name_keeps_it_wherever_it_hangs(tmp_path):
    nodes = {"name": "a"}, {"name": "a_2"}, {"name": "a", "children": [0, 1]}, {"name": "a"}
    assert Document(*nodes, skins=[{"joints": [3, 2, 1, 0]}]).read(tmp_path).joints == ["a_2_2", "a", "a_2", "a_3"]


def test_a_mirrored_part_still_faces_outward(tmp_path):
    document = Document({"scale": [1, 1, -1]})
    document.mesh(0)
    asset = document.read(tmp_path)
    assert asset.joints == ["scene"]
    assert facings(drawn(asset)[0]).tolist() == [[0, 0, -1]]
    assert asset.meshes[0].normals.tolist() == [[0, 0, -1]] * 3


def test_a_part_that_rests_at_scale_zero_appears_when_it_grows(tmp_path):
    document = Document({"scale": [0, 0, 0]}).animate("grow", (0, "scale", [0, 1], [[0] * 3, [2] * 3]))
    document.mesh(0)
    asset = document.read(tmp_path)
    assert not drawn(asset)[0].any()
    assert drawn(asset, "grow", 1)[0][0] == pytest.approx(2 * np.array(TRIANGLE))


def test_two_skins_may_bind_one_joint_differently(tmp_path):
    document = Document({"children": [1]}, {}, {}, {})
    for node, shift in ((2, 1), (3, 2)):
        weights = {"JOINTS_0": document.accessor([[1, 0, 0, 0]] * 3, "u1")}
        document.mesh(node, attributes={**weights, "WEIGHTS_0": document.accessor([[1, 0, 0, 0]] * 3)})
        document.skin(node, [0, 1], [np.eye(4), matrix_of([0, 0, shift], [0, 0, 0, 1], 1)])
    asset = document.read(tmp_path)
    assert asset.skin.joints.tolist() == [0, 1, 1]
    assert [corners[0, 0, 2] for corners in drawn(asset)] == [1, 2]


def test_a_chain_of_five_thousand_nodes_is_read(tmp_path):
    nodes = [{"children": [node + 1], "translation": [0, 0.001, 0]} for node in range(5000)]
    asset = Document(*nodes, {}).animate("act", (0, *SLIDE), (5000, *SLIDE)).read(tmp_path)
    assert asset.clips["act"].positions(1)[-1] == pytest.approx([2, 4.999, 0])
