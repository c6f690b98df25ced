"""Vision against OpenGL, which draws every triangle and skins on the GPU."""

import numpy as np
import pytest
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext

import graph_core as kt
from tests.viewport.scene.worlds import world_of
from viewport.scene.ids import Silhouettes
from viewport.widget import surface_format


@pytest.fixture
def oracle(qapp):
    context, surface = QOpenGLContext(), QOffscreenSurface()
    for each in (context, surface):
        each.setFormat(surface_format())
        each.create()
    assert context.makeCurrent(surface)
    flat = Silhouettes()
    yield flat
    flat.release()
    context.doneCurrent()


def both(oracle, agent):
    return agent._world._preview(agent).image, oracle.seen_by(agent)


def test_a_cube_of_one_metre_four_metres_ahead_covers_256_pixels(oracle):
    world = world_of(characters={"me": {}})
    camera = world.characters["me"]._camera()._replace(eye=np.array([0, 1.6, 0]), axes=np.diag([-1.0, 1, 1]))
    world.add("cube", position=[0, 1.1, 4.5])
    rows = world._stage.rows[-1:].copy()
    rows[0, 0] = 0x030201
    image = oracle.image(camera, [(rows, world._stage.catalogue.bank)])
    assert (image[56:72, 56:72] == 0x030201).all()
    assert np.count_nonzero(image) == 256


@pytest.mark.parametrize("name", ["museum", "maze"])
def test_vision_agrees_on_99_pixels_in_100_all_through_the_built_in_scenes(oracle, name):
    world, filled, bodies = kt.load_scene(f"builtin:{name}"), [], 0
    for _ in range(16):
        world.step(1.5)
        for agent in world.characters.values():
            ours, theirs = both(oracle, agent)
            assert (ours == theirs).mean() >= 0.99
            filled.append((theirs > 0).mean())
            bodies += np.isin(theirs, [each.id for each in world.characters.values()]).sum()
    assert np.mean(filled) > 0.15
    assert bodies > 1000 or name == "maze"


def test_vision_agrees_among_walkers_at_arm_s_length_on_hills(oracle):
    z, x = np.indices((21, 21))
    hills = {"heights": (0.5 * np.sin(x / 2) * np.cos(z / 3)).tolist(), "spacing": 1, "origin": [-10, -10]}
    people = {f"at {z}": {"position": [x, 0, z], "goal": [-x, 0, z + 0.3]} for x, z in [(0.7, 1), (-1, 2), (2, 5)]}
    objects = {shape: {"shape": shape, "position": [x, 0, 4]} for x, shape in [(-3, "sphere"), (3, "cylinder")]}
    watcher = {"vision": {"resolution": [160, 96], "fov": 100, "range": 7}}
    world = world_of(terrain=hills, objects=objects, characters={"me": watcher, **people})
    ids = [world.characters[name].id for name in people]
    for _ in range(4):
        world.step(0.4)
        ours, theirs = both(oracle, world.characters["me"])
        bodies = np.isin(theirs, ids)
        assert bodies.sum() > 300
        assert (ours == theirs).mean() >= 0.99
        assert (ours == theirs)[bodies].mean() >= 0.95


def test_tipped_things_are_drawn_where_vision_sees_them(oracle):
    world = world_of(characters={"me": {}})
    for number, shape in enumerate(("box", "cylinder", "sphere")):
        turns = {"heading": 40 * number, "pitch": 70 - 60 * number, "roll": 35 + 50 * number}
        world.add(shape, shape=shape, size=[0.5, 1.4, 0.8], position=[2 * number - 2, 1.6, 4], **turns)
    seen, drawn = both(oracle, world.characters["me"])
    assert np.count_nonzero(drawn) > 300
    assert np.count_nonzero(seen != drawn) < 0.02 * np.count_nonzero(drawn)
