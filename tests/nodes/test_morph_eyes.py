"""Eyes that have no joints, and turn by ARKit's or VRM's morph targets."""

import numpy as np
import pytest

import graph_core as kt
from tests.graph_core.formats.gltf.documents import Document
from tests.nodes.gazing import angles, film, order, stacked, toward

LOOKS = [f"eyeLook{way}{side}" for way in ("In", "Out", "Up", "Down") for side in ("Left", "Right")]


def person(folder, morphs):
    """On the mannequin's skeleton, with no eye joints to play the roles."""
    skeleton = kt.read_asset("builtin:mannequin").skeleton
    nodes = [
        {"name": name, "translation": place.tolist()}
        for name, place in zip(skeleton.joints, skeleton.rest.translations, strict=True)
    ]
    for child, parent in enumerate(skeleton.parents):
        if parent >= 0:
            nodes[parent].setdefault("children", []).append(child)
    document = Document(*nodes)
    document.mesh(0, targets=[{"POSITION": document.accessor([[0, 0, 0.01]] * 3)} for _ in morphs])
    document["meshes"][0]["extras"] = {"targetNames": morphs}
    document.animate("still", *((node, "scale", [0, 1], [[1, 1, 1]] * 2) for node in range(len(nodes)))).read(folder)
    stages, roles = ("gaze", "saccades", "blink", "head", "face"), {"left_eye": "", "right_eye": ""}
    return kt.Character(stacked(*stages, clip=None, file=folder / "model.glb", roles=roles))


def shown(actor, morphs):
    return {name: actor.curves[name] for name in morphs if actor.curves[name] > 0.001}


@pytest.mark.parametrize(
    ("morphs", "yaw", "pitch", "wanted"),
    [
        (LOOKS, 20, 0, {"eyeLookOutLeft": 0.5, "eyeLookInRight": 0.5}),
        (LOOKS, -60, 0, {"eyeLookInLeft": 1, "eyeLookOutRight": 1}),
        (LOOKS, 0, -14, {"eyeLookDownLeft": 0.4, "eyeLookDownRight": 0.4}),
        (["lookLeft", "lookRight", "lookUp", "lookDown"], -10, 7, {"lookRight": 0.25, "lookUp": 0.2}),
    ],
)
def test_a_gaze_by_the_eyes_alone_moves_the_morphs_and_not_the_head(tmp_path, morphs, yaw, pitch, wanted):
    actor = person(tmp_path, morphs)
    order(actor, "gaze", gaze_weight=1, gaze_influence=0, gaze_target=toward(yaw, pitch))
    actor.step(0.5)
    assert shown(actor, morphs) == pytest.approx(wanted, abs=0.005)
    assert actor.curves["au43_left"] == pytest.approx(0.6 * max(-np.sin(np.radians(pitch)), 0) / 0.574, abs=0.01)
    assert angles(actor, "head") == pytest.approx([0, 0], abs=0.05)
    order(actor, "gaze", gaze_weight=0)
    actor.step(0.5)
    assert not shown(actor, morphs)


def test_they_hold_their_target_through_a_shake_and_dart_by_the_saccades(tmp_path):
    actor = person(tmp_path, LOOKS)
    order(actor, "head", shake=1)
    actor.step(0.1)
    assert shown(actor, LOOKS) == pytest.approx({"eyeLookInLeft": 22.5 / 40, "eyeLookOutRight": 22.5 / 40}, abs=0.005)
    order(actor, "head", shake=0)
    order(actor, "saccades", saccade_mode=2)
    darts = film(actor, 20, lambda: [actor.curves[name] for name in LOOKS], fps=20)
    assert 0.05 < np.max(darts) <= 12 / 40 + 1e-6
