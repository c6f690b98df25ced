"""Parts, joints and grasp sites in the editor."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from app.editor.scene.items import Item
from tests.app.editor.director import Director
from viewport.scene.fittings import fittings

KITCHEN = Path(__file__).parents[3] / "examples" / "pouring" / "kitchen.json"


@pytest.fixture
def director(designer):
    director = Director(designer)
    director.open(json.loads(KITCHEN.read_text()) | {"characters": {}})
    director.viewport.view.scene.aim(director.viewport.view.camera, 200, 25)
    designer.settle()
    return director


def middle(thing):
    return thing.position + Rotation.from_quat(thing.rotation).apply(thing.size * [0, 0.5, 0])


def labels(director):
    return {label.text for label in fittings(director.viewport.view.scene, director.viewport.lens).labels}


def test_a_click_takes_the_whole_and_another_its_part_whose_edits_stand_over_the_type(director, designer):
    world = director.world
    director.list_click("radio")
    designer.press("F")
    director.session.pick([])
    for wanted in ("radio", "radio.volume"):
        designer.click(director.pixel(middle(world.objects["radio.volume"])))
        assert director.session.items == (Item(wanted),)
    assert "quiet" in labels(director)
    joint = director.rows["joint"].editor.form.rows
    assert joint["max"].editor.box.value == 270 and joint["max"].reset.isHidden()
    director.enter(joint["value"].editor.box, "200")
    director.enter(joint["states"].editor.editors["loud"].box, "250")
    assert world.objects["radio.volume"].state == "loud"
    own = {"volume": {"joint": {"value": 200, "states": {"quiet": 0, "loud": 250}}}}
    assert director.data["objects"]["radio"]["parts"] == own
    designer.click(director.reach(joint["value"].reset))
    assert world.objects["radio.volume"].value == 0


def test_an_object_is_given_a_site_a_joint_and_a_parent_and_is_dragged_in_the_world(director, designer):
    mug = director.world.objects["mug"]
    director.list_click("mug")
    assert director.rows["movable"].editor.box.isChecked()
    designer.click(director.reach(director.rows["grasps"].editor.add))
    designer.click(director.reach(director.rows["joint"].editor.add))
    assert (mug.kind, mug.grasps[0].position, labels(director)) == ("articulated", (0, 0.043, 0), {"grip"})
    director.enter(director.rows["parent"].editor.line, "radio")
    assert (mug.parent, mug.heading) == ("radio", pytest.approx(0, abs=1e-9))
    assert mug.position == pytest.approx([0, 0.95, 0.44])
    assert director.data["objects"]["mug"]["position"] == [0.25, 0, 0.12]
    director.list_click("counter")
    designer.press("F")
    director.session.pick([])
    director.drag(middle(mug), middle(mug) + np.array([-0.5, 0, 0.2]))
    assert mug.position == pytest.approx([-0.5, 0.95, 0.64], abs=0.04)
    designer.press("Ctrl+Z")
    assert mug.position == pytest.approx([0, 0.95, 0.44])
    assert not director.session.scene.problems
