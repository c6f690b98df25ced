import pytest

from tests.app.editor.designer import clip, graph_json


@pytest.fixture
def press(designer):
    def press(text):
        before = len(designer.session.work.journal.undoable)
        designer.click(designer.window.timeline.analysis.buttons[text])
        return len(designer.session.work.journal.undoable) - before

    yield press
    designer.window.timeline.switch.setChecked(False)


def show(designer, content, node):
    designer.open(content)
    designer.session.select([node])
    designer.window.timeline.switch.setChecked(True)


def take(data, name):
    content = graph_json({"take": {"type": "clip", "asset": "body"}}, output={"node": "take"})
    return content | {"assets": {"body": {"file": str(data / "bvh" / "accad" / f"{name}.bvh")}}}


def test_a_raw_walk_is_cut_marked_and_measured_a_step_at_a_time(designer, press, data):
    show(designer, take(data, "walk"), "take")
    assert press("Best cycle") == 1
    node = designer.nodes["take"]
    assert node["end"] - node["start"] == pytest.approx(1.13, rel=0.05)
    assert press("Footfalls") == press("Contacts") == 1
    left, right = sorted(designer.nodes["take"]["markers"], key=lambda marker: marker["name"])
    assert abs(left["time"] - right["time"]) == pytest.approx(1.13 / 2, abs=0.07)
    for foot in ("left_foot", "right_foot"):
        stance = sum(each["end"] - each["time"] for each in designer.nodes["take"]["events"] if each["name"] == foot)
        assert 0.5 < stance / 1.13 < 0.75
    assert press("Footfalls") == press("Contacts") == press("Speeds") == 0
    assert designer.message.startswith("Forward 1.3") and designer.session.problems == []
    for _ in range(3):
        designer.press("Ctrl+Z")
    assert not designer.session.modified


@pytest.mark.parametrize(
    ("name", "told", "fields"), [("walk_to_stand", "a stop", {"loop": False}), ("idle", "an idle", {"sync": False})]
)
def test_a_clip_is_set_to_play_as_its_kind_does(designer, press, data, name, told, fields):
    show(designer, take(data, name), "take")
    assert press("Kind") == 1
    assert told in designer.message and designer.nodes["take"] == {"type": "clip", "asset": "body"} | fields


def test_the_seams_button_follows_the_graph(designer, press):
    show(designer, graph_json({"walk": clip("walk", loop=False)}, output={"node": "walk"}), "walk")
    button = designer.window.timeline.analysis.buttons["Close seam"]
    assert not button.isChecked()
    assert press("Close seam") == 1 and button.isChecked() and designer.nodes["walk"] == clip("walk")
    assert press("Close seam") == 1 and designer.nodes["walk"] == clip("walk", close_seam=False)
    designer.press("Ctrl+Z")
    assert button.isChecked()


def test_speeds_move_a_point_only_along_axes_that_are_speeds(designer, press):
    points = [{"at": [9, 9, 9], "pose": {"node": "walk"}}]
    nodes = {
        "walk": clip("walk", velocity=[0.25, 0, 1], speed=2),
        "space": {"type": "blend_3d", "x": {"var": "speed"}, "z_measure": "sideways", "points": points},
    }
    show(designer, graph_json(nodes, variables={"speed": {"type": "float"}}, output={"node": "space"}), "walk")
    assert press("Speeds") == 1
    assert designer.nodes["space"]["points"][0]["at"] == [2, 9, 0.5]


def test_a_take_with_no_cycle_is_refused_with_the_cause(designer, press, data):
    content = take(data, "walk") | {"assets": {"body": {"file": str(data / "gltf" / "RiggedSimple.glb")}}}
    show(designer, content, "take")
    for text in ("Best cycle", "Footfalls", "Contacts"):
        assert press(text) == 0 and "no legs" in designer.message
