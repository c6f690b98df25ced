import shutil
import threading

import numpy as np
import pytest

import graph_core as kt
from app.editor.casting import cast
from graph_core import assets
from tests.app.cli.commands import SLIDE
from tests.app.editor.assets.browsing import show_assets
from tests.app.editor.designer import clip, graph_json, mixed_gaits


def height(designer):
    return np.ptp(designer.playback.preview.positions[:, 1])


def test_a_take_dropped_on_the_humanoid_retargets_with_no_question(designer, data):
    designer.open(mixed_gaits())
    designer.drop(data / "bvh/accad/run.bvh", data / "bvh/dialects/mocapbank.bvh")
    assert list(designer.nodes)[3:] == ["run_2", "mocapbank"] and designer.data["character"] == "body"
    assert not designer.session.graph.problems and not designer.overlaps()
    designer.drop(data / "bvh/accad/run.bvh")
    assert designer.nodes["run_3"]["asset"] == "run"


@pytest.mark.parametrize(
    ("answer", "character"), [("Make it the character", "Knight"), ("Only import it", "body"), ("Cancel", "body")]
)
def test_a_skinned_library_is_offered_as_the_character_and_adds_no_nodes(designer, data, answer, character):
    designer.open(mixed_gaits())
    designer.will_answer(answer)
    designer.drop(data / "gltf/Knight.glb")
    assert designer.data["character"] == character and len(designer.nodes) == 3
    assert ("Knight" in designer.data["assets"]) == (answer != "Cancel")
    assert not designer.session.graph.problems
    assert answer == "Cancel" or designer.window.assets.isVisible()


def test_a_library_in_an_empty_graph_gets_one_node_that_plays(designer, data):
    designer.drop(data / "gltf/Knight.glb")
    assert designer.nodes == {"Idle": {"type": "clip", "asset": "Knight", "clip": "Idle"}}
    assert designer.playback.preview.weights == {"Idle": 1}


def test_a_folder_is_one_step_whose_skinned_file_becomes_the_character(designer, data):
    folder = designer.folder / "download"
    folder.mkdir()
    shutil.copy(data / "fbx/kenney_character_7700_binary.fbx", folder / "X Bot.fbx")
    for name in ("walk", "run"):
        shutil.copy(data / f"bvh/accad/{name}.bvh", folder / f"A {name}.BVH")
    (folder / "notes.txt").write_text("not motion")
    (folder / "cut.glb").write_bytes((data / "gltf/Fox.glb").read_bytes()[:5000])
    designer.open(mixed_gaits())
    designer.will_answer("OK")
    designer.drop(folder)
    assert "1 of 4 not imported" in designer.questions[0] and "cut off" in designer.questions[0]
    assert designer.data["character"] == "X Bot" and {"A walk", "A run"} <= designer.nodes.keys()
    assert not designer.session.graph.problems
    designer.press("Ctrl+Z")
    assert not designer.session.modified


def test_the_fox_is_offered_a_new_graph_and_a_scale(designer, data):
    designer.open(mixed_gaits())
    designer.will_answer("New graph", "Rescale")
    designer.drop(data / "gltf/Fox.glb")
    assert list(designer.nodes) == ["Survey", "Walk", "Run"] and designer.data["assets"]["Fox"]["scale"] == 0.01
    assert 0.4 < height(designer) < 1


def test_opening_a_model_plays_it_and_offers_its_scale(designer, data):
    designer.will_answer(data / "gltf/Fox.glb", "Rescale")
    designer.press("Ctrl+O")
    assert designer.playback.preview.weights == {"Fox": 1} and 0.4 < height(designer) < 1


def test_of_mixed_takes_one_that_does_not_fit_is_named_and_gets_no_node(designer, data):
    (designer.folder / "slide.bvh").write_text(SLIDE)
    designer.open(mixed_gaits())
    designer.will_answer("OK")
    designer.drop(designer.folder / "slide.bvh", data / "bvh/accad/idle.bvh")
    assert "slide.bvh" in designer.questions[0]
    assert list(designer.nodes)[3:] == ["idle"] and "slide" in designer.data["assets"]


def test_bad_files_and_empty_folders_change_nothing(designer):
    (designer.folder / "empty").mkdir()
    names = ["junk.glb", "junk.gltf", "junk.vrm", "junk.fbx", "junk.png"]
    for name in names:
        (designer.folder / name).write_bytes(bytes(range(256)))
    designer.will_answer("OK")
    designer.drop(*(designer.folder / name for name in [*names, "empty"]))
    assert all(name in designer.questions[0] for name in [*names, "empty"])
    assert not designer.session.modified


@pytest.mark.parametrize("cancel", [False, True])
@pytest.mark.parametrize("way", ["import", "open"])
def test_a_long_read_shows_progress_and_leaves_the_graph_in_use(designer, qtbot, monkeypatch, way, cancel):
    gate, read = threading.Event(), assets._READERS[".bvh"]

    def slow(path, scale, up, progress):
        progress(0.5)
        gate.wait(30)
        return read(path, scale, up, progress)

    monkeypatch.setitem(assets._READERS, ".bvh", slow)
    files, slide = designer.window.files, designer.folder / "slide.bvh"
    slide.write_text(SLIDE)
    files.import_takes([slide]) if way == "import" else files.open(str(slide))
    qtbot.waitUntil(lambda: files.jobs.isVisible() and files.jobs.meter.value() == 50)
    assert files.jobs.text.text() == "Reading slide.bvh"
    with designer.session.edit("Add") as graph:
        graph.add_variable("meanwhile")
    if cancel:
        files.jobs.cancel.click()
    elif way == "open":
        designer.will_answer("Discard")
    gate.set()
    designer.settle()
    assert ("slide" in designer.nodes) != cancel and not files.jobs.isVisible()
    assert ("variables" in designer.data) == (cancel or way == "import")


def test_masks_follow_a_new_character_by_role_and_back(designer, data):
    layer = {"type": "layer", "base": {"node": "walk"}, "over": {"node": "wave"}}
    layer["mask"] = {"right_shoulder": 1, "right_hand": 0.5}
    inner = {"nodes": {"walk": clip("walk"), "wave": clip("wave"), "layer": layer}, "output": {"node": "layer"}}
    designer.open(graph_json({"sub": {"type": "subgraph", "graph": inner}}, output={"node": "sub"}))
    designer.will_answer("Make it the character")
    designer.drop(data / "gltf/Knight.glb")
    # The knight has no shoulders.
    hand = designer.playback.preview.roles["right_hand"]
    assert designer.nodes["sub"]["graph"]["nodes"]["layer"]["mask"] == {"upperarm.r": 1, hand: 0.5}
    assert not designer.session.graph.problems
    designer.choose(designer.window.assets.character, "body")
    assert designer.nodes["sub"]["graph"]["nodes"]["layer"]["mask"] == {"right_upper_arm": 1, "right_hand": 0.5}


def test_joint_fields_follow_a_new_character_by_role(data):
    graph = kt.Graph()
    graph.add_asset(data / "gltf/Knight.glb", "knight")
    graph.add_asset("builtin:mannequin", "mannequin")
    graph.add_node("clip", "walk", asset="mannequin", clip="walk")
    graph.add_node("foot_ik", "feet", pose={"node": "walk"}, feet=["foot.l", "right_foot"])
    arm = {"root": "upperarm.l", "tip": "left_hand", "limits": {"lowerarm.l": {"bend": [0, 90]}}}
    graph.connect(graph.add_node("ccd_ik", "arm", pose={"node": "feet"}, target=[0, 1, 1], **arm))
    cast(graph, "mannequin")
    nodes = graph.to_dict()["nodes"]
    assert nodes["feet"]["feet"] == ["left_foot", "right_foot"] and nodes["arm"]["root"] == "left_upper_arm"
    assert nodes["arm"]["limits"] == {"left_lower_arm": {"bend": [0, 90]}} and not graph.problems


def test_many_takes_are_placed_in_short_columns_and_a_long_list_above_them_is_folded(designer):
    files = [designer.folder / f"slide_{number}.bvh" for number in range(7)]
    for file in files:
        file.write_text(SLIDE)
    designer.drop(*files)
    columns = [box.x() for node, box in designer.drawing.boxes.items() if node != "/output"]
    assert sorted(map(columns.count, set(columns))) == [2, 5] and not designer.overlaps()

    designer.session.open("builtin:humanoid")
    browser = show_assets(designer).browser
    designer.will_answer("Import anyway")
    designer.drop(files[0])
    assert {row.listed.name for row in browser.rows if row.clip} == {"slide_0"}
