import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from graph_core.mannequin import mannequin
from graph_core.mannequin.baking import bake
from graph_core.mannequin.script import Script
from tests.graph_core.mannequin.measures import skinned, whole

SKELETON, BODY, MESH = mannequin().skeleton, mannequin().meshes[0], whole(mannequin())
AT = dict(zip(SKELETON.joints, SKELETON.positions(SKELETON.rest), strict=True))


def welded():
    """The body's triangles, with the doubled vertices at colour borders made one again."""
    return np.unique(BODY.vertices, axis=0, return_inverse=True)[1].ravel()[BODY.triangles]


def volumes(vertices):
    a, b, c = vertices[BODY.triangles].astype(float).swapaxes(0, 1)
    return np.sum(a * np.cross(b, c), axis=1) / 6


def test_joint_names_are_the_promised_ones():
    fingers = [f"{finger}_{bone}" for finger in ("thumb", "index", "middle", "ring", "little") for bone in (1, 2, 3)]
    paired = ["eye", "shoulder", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot", "toes", *fingers]
    central = ["hips", "spine", "chest", "upper_chest", "neck", "head", "jaw"]
    assert sorted(SKELETON.joints) == sorted(central + [f"{s}_{part}" for s in ("left", "right") for part in paired])


def test_hips_are_the_only_root_and_every_leaf_has_a_tip():
    assert [SKELETON.joints[j] for j in np.flatnonzero(SKELETON.parents < 0)] == ["hips"]
    assert (SKELETON.parents < np.arange(len(SKELETON.joints))).all()
    assert set(range(len(SKELETON.joints))) - set(SKELETON.parents) <= set(SKELETON.tips)


def test_it_rests_unrotated_facing_z_with_its_left_toward_x():
    assert (SKELETON.rest.rotations == (0, 0, 0, 1)).all()
    assert AT["left_toes"][2] > AT["left_foot"][2]
    assert AT["left_eye"][2] > AT["head"][2]
    for joint in (joint for joint in AT if joint.startswith("left_")):
        assert AT[joint][0] > 0
        assert AT[joint.replace("left", "right")] == pytest.approx(AT[joint] * (-1, 1, 1))


def test_proportions_are_an_adults():
    low, high = MESH.vertices.min(axis=0), MESH.vertices.max(axis=0)
    assert (low[1], high[1]) == pytest.approx((0, 1.75), abs=0.002)
    assert np.ptp(MESH.vertices[:, 0]) / 1.75 == pytest.approx(1.02, abs=0.03)
    assert np.ptp(MESH.vertices[MESH.vertices[:, 1] < 0.05, 2]) / 1.75 == pytest.approx(0.15, abs=0.01)
    for joint, share in {
        "left_eye": 0.936,
        "left_upper_arm": 0.818,
        "left_upper_leg": 0.53,
        "left_lower_leg": 0.285,
    }.items():
        assert AT[joint][1] / 1.75 == pytest.approx(share, abs=0.01)
    litres = 1000 * volumes(MESH.vertices).sum() + 3  # and the head
    assert 18.5 < litres / 1.75**2 < 25  # a healthy body mass index, at the density of water


def test_one_height_scales_bones_skin_and_stride():
    short, usual = mannequin(1.4), mannequin()
    assert np.allclose(whole(short).vertices, 0.8 * MESH.vertices, atol=1e-6)
    assert np.allclose(short.clips["walk"].positions(0.7), 0.8 * usual.clips["walk"].positions(0.7))


def test_mesh_arrays_are_fit_to_draw():
    assert 6000 <= len(MESH.triangles) <= 12000
    assert np.array_equal(np.unique(MESH.triangles), np.arange(len(MESH.vertices)))
    assert np.allclose(np.linalg.norm(MESH.normals, axis=1), 1, atol=1e-5)
    assert MESH.weights.min() >= 0
    assert np.allclose(MESH.weights.sum(axis=1), 1, atol=1e-6)
    assert set(MESH.joints[MESH.weights > 0.5]) == set(range(len(SKELETON.joints)))


def test_surface_is_closed_and_wound_one_way():
    triangles = welded()
    edges = list(zip(triangles.ravel().tolist(), np.roll(triangles, 1, axis=1).ravel().tolist(), strict=True))
    assert len(set(edges)) == len(edges)
    assert set(edges) == {(b, a) for a, b in edges}


def test_body_is_one_piece_that_faces_outward():
    triangles = welded()
    links = coo_array((np.ones(triangles.size), (triangles.ravel(), np.roll(triangles, 1, axis=1).ravel())))
    assert connected_components(links, directed=False)[0] == 1
    assert volumes(BODY.vertices).sum() > 0


def test_skin_and_weights_are_symmetric():
    distance, twin = KDTree(MESH.vertices).query(MESH.vertices * (-1, 1, 1))
    assert distance.max() < 1e-6
    pulls = np.einsum("vk,vki->vi", MESH.weights, np.array([*AT.values()])[MESH.joints])
    assert np.abs(pulls[twin] * (-1, 1, 1) - pulls).max() < 0.005


@pytest.mark.parametrize(
    "curves",
    [
        {"thigh.flex": 110, "knee.flex": 130, "ankle.flex": 25, "back.bend": 30, "elbow.flex": 120},
        {"shoulder.raise": 30, "arm.abduct": 140, "arm.twist": -60},
        {"back.turn": 45, "head.turn": 60, "forearm.twist": 80, "fingers.curl": 85},
    ],
    ids=["squat", "arms overhead", "twisted"],
)
def test_hard_poses_keep_nine_tenths_of_the_volume(curves):
    posed = skinned(mannequin(), bake("pose", Script(1, curves), SKELETON).sample(0))
    assert volumes(posed).sum() / volumes(MESH.vertices).sum() == pytest.approx(1, abs=0.1)
