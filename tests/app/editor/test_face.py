import numpy as np
import pytest

from tests.app.editor.assets.browsing import show_details
from tests.app.editor.designer import clip, graph_json


@pytest.fixture
def face(designer):
    nodes = {"idle": clip("idle"), "face": {"type": "face", "pose": {"node": "idle"}}}
    designer.open(graph_json(nodes, output={"node": "face"}))
    designer.select("face")
    return designer


def test_a_basic_emotion_is_played_and_its_recipe_changed(face):
    happiness = face.editor("emotions").entries[0].parts[0].rows
    face.enter(happiness["amount"].editor.number.box, "0.5")
    assert face.playback.preview.curves["au12_left"] == 0.5
    recipe = happiness["units"].editor
    face.click(recipe.unfold)
    face.click(recipe.shares["au25"].remove)
    face.choose(recipe.adder, "2 outer brow raiser, left")
    face.enter(recipe.shares["au12"].box, "0.6")
    assert face.nodes["face"]["emotions"][0]["units"] == {"au6": 0.8, "au12": 0.6, "au2_left": 1}
    curves = face.playback.preview.curves
    assert (curves["au12_right"], curves["au2_left"], curves["au2_right"]) == pytest.approx((0.3, 0.5, 0))


def test_each_new_unit_is_another_and_is_chosen_by_name(face):
    for _ in range(2):
        face.click(face.editor("units").add)
    assert face.nodes["face"]["units"] == [{"unit": "au1"}, {"unit": "au2"}]
    face.choose(face.editor("units").entries[1].parts[0].rows["unit"].editor.choice, "34 cheek puff (not shown)")
    assert face.nodes["face"]["units"][1] == {"unit": "au34"}
    assert face.page.view.facts.text() == "This character shows 21 action units, 7 visemes."


def test_a_close_up_is_of_the_head(face):
    face.play(0.1)
    face.click(face.page.view.close_up)
    face.play(0.2)
    camera, preview = face.window.stage.viewport.view.camera, face.playback.preview
    assert np.linalg.norm(camera.target - preview.positions[preview.joints.index("left_eye")]) < 0.12
    assert camera.distance < 0.8


def test_the_map_is_corrected_in_the_assets_settings(face, qtbot):
    editor = show_details(face, "body").form.rows["face"].editor
    face.click(editor.add)
    qtbot.waitUntil(lambda: bool(editor.entries))
    face.choose(editor.entries[0].parts[0].rows["morph"].editor.choice, "tears")
    wanted = [{"channel": "au43_left", "morph": "tears"}]
    qtbot.waitUntil(lambda: face.data["assets"]["body"].get("face") == wanted)
    face.click(editor.entries[0].remove)
    qtbot.waitUntil(lambda: "face" not in face.data["assets"]["body"])
