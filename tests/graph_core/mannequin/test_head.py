"""The face as it is seen from straight ahead, by casting rays at it."""

import copy

import numpy as np
import pytest

import graph_core as kt
from graph_core.export.baking import bake
from graph_core.mannequin import mannequin
from graph_core.motion.face.channels import EMOTIONS, VISEMES
from tests.graph_core.export.judge import drawn, judge

HEAD = mannequin().meshes[1]
EYE, MOUTH = ((0.014, 0.05), (1.626, 1.656)), ((-0.03, 0.03), (1.545, 1.595))
STAGE = kt.load("builtin:stack/face")


def posed(**amounts):
    """(V, 3) as if the head were at rest."""
    character = kt.Character(STAGE)
    for name, amount in amounts.items():
        for variable in [f"{name}_left", f"{name}_right"] if name[2:].isdigit() else [name]:
            character.set(variable, amount)
    character.step(0)
    matrices = character.skinning_matrices
    moves = (np.linalg.inv(matrices[character.joints.index("head")]) @ matrices)[:, :3]
    points = HEAD.vertices + sum(character.curves.get(morph.curve, 0) * morph.vertices for morph in HEAD.morphs)
    return np.einsum(
        "vk,vkij,vj->vi", HEAD.weights, moves[HEAD.joints], np.column_stack([points, points[:, 0] * 0 + 1])
    )


def seen(points, window):
    """(N, 3) the colour of the nearest triangle at each millimetre of a window, which has to face the viewer."""
    (x0, x1), (y0, y1) = window
    rays = np.mgrid[x0 + 1e-4 : x1 : 1e-3, y0 + 1e-4 : y1 : 1e-3].reshape(2, -1, 1)
    corners = points[HEAD.triangles]
    near = ((corners.max(axis=1) > (x0, y0, 0.03)) & (corners.min(axis=1) < (x1, y1, 1))).all(axis=1)
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners[near].transpose(1, 2, 0)
    (x, y), area = rays, (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
    with np.errstate(all="ignore"):
        b, c = (
            ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area,
            ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area,
        )
        hit = (b >= 0) & (c >= 0) & (b + c <= 1) & (area > 0)
        depth = np.where(hit, az + b * (bz - az) + c * (cz - az), -1)
    assert hit.any(axis=1).all(), "there is a hole"
    return HEAD.colors[HEAD.triangles[near][depth.argmax(axis=1), 0]]


def eye_area(**amounts):
    """Square millimetres of white, iris and pupil."""
    red, green, blue = seen(posed(**amounts), EYE).T
    return int(((blue >= red) & ~np.isclose(green, 0.025) & ~np.isclose(green, 0.105)).sum())


def mouth_area(**amounts):
    """Square millimetres of teeth, tongue and lining."""
    red, green, blue = seen(posed(**amounts), MOUTH).T
    return int(((blue >= red) | (blue > green * 1.1)).sum())


def test_the_lids_shut_whatever_else_the_face_does():
    assert eye_area(au43=0.5) < eye_area(au7=0.3) < eye_area() < eye_area(au5=1)
    assert 300 < eye_area() < 450
    assert [name for name in ("au5", "au6", "au7", *EMOTIONS) if eye_area(au43=1, **{name: 1}) > 0] == []


def test_the_lips_meet_at_rest_and_for_pbm_and_part_for_every_other_viseme():
    assert mouth_area() == 0
    assert [
        name for name in (*VISEMES[2:], "happiness", "fear", "surprise") if mouth_area(viseme_PBM=1, **{name: 1})
    ] == []
    areas = {name: mouth_area(**{name: 1}) for name in VISEMES[1:]}
    assert min(areas.values()) > 30 and max(areas, key=areas.get) == "viseme_open"


def test_each_unit_moves_its_own_side_visibly_and_the_sides_are_twins():
    morphs = {morph.curve: np.linalg.norm(morph.vertices, axis=1) for morph in HEAD.morphs}
    units = [name for name in morphs if name.endswith("_left")]
    assert len(units) == 20
    for name in units:
        assert morphs[name].max() > 0.002, name
        assert not morphs[name][HEAD.vertices[:, 0] < -0.012].any(), name
        assert morphs[name].sum() == pytest.approx(morphs[name.replace("left", "right")].sum(), rel=1e-3)


def test_morphs_scale_with_the_height():
    for short, usual in zip(mannequin(1.4).meshes[1].morphs, HEAD.morphs, strict=True):
        assert np.allclose(short.vertices, 0.8 * usual.vertices, atol=1e-8)


def test_a_baked_glb_keeps_the_face_and_its_blush(tmp_path):
    graph = kt.load("builtin:stack/parameters")
    graph.connect(graph.add_node("face", pose={"node": "parameters"}, emotions=[{"name": "surprise", "amount": 1}]))
    character = kt.Character(graph)
    character.set("blush", 1)
    character.step(0)
    bake(copy.deepcopy(character), tmp_path / "face.glb", 2, 10)
    again = kt.Character(kt.load(tmp_path / "face.glb"))
    ours, theirs = (drawn(each.meshes[1], each.skinning_matrices, each.curves) for each in (character, again))
    assert np.abs(ours - theirs).max() < 1e-3
    blush = next(morph for morph in again.meshes[1].morphs if morph.curve == "blush")
    assert again.curves["blush"] == 1 and blush.colors[:, 1].min() < -0.3
    assert judge([tmp_path / "face.glb"], [0])[0]["issues"] == []
