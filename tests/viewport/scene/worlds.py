"""Small worlds, and views of them."""

from pathlib import Path

import numpy as np

from graph_core.document.document import Document
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World
from viewport.lens import Lens
from viewport.scene.view import SceneView
from viewport.view import View

RED, BLUE = "#ff0000", "#0000ff"
# y = x / 4, from -8 to 8.
RAMP = {"heights": [[-2, -1, 0, 1, 2]] * 5, "spacing": 4, "origin": [-8, -8], "color": "#808080"}


def world_of(**sections):
    setup = Scene(Document({"format": "kinetree.scene", "version": 1, **sections}, Path.cwd())).setup
    assert not setup.problems
    return World(setup)


def viewed(world, view=None, size=(400, 300), yaw=0, pitch=60, at=(0, 0, 0), radius=5):
    view = view or View()
    view.scene = SceneView(world)
    view.scene.shown = set()
    view.scene.aim(view.camera, yaw, pitch)
    view.camera.look_at(np.array(at, float), radius)
    return view.scene, Lens(view.camera, *size)
