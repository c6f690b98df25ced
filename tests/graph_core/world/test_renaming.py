import numpy as np
import pytest

import graph_core as kt
from graph_core.replay.worlds import HeardWorld
from graph_core.world.scene.scene import Scene


def room():
    scene = Scene()
    scene.add("objects", "table", position=[0, 0, 3])
    scene.add("objects", "stool", position=[3, 0, -3])
    scene.add("characters", "ann", goal=[0, 0, 8], knows=["stool"], rules="if table near *me then look_at near table")
    scene.add("characters", "bob", position=[2, 0, 6], heading=180)
    return scene


def test_renaming_changes_nothing_but_names_and_can_be_rewound():
    scene = room()
    world, untouched = HeardWorld(scene.setup), HeardWorld(room().setup)
    heard = []
    for each in (world, untouched):
        each.move("stool", [4, 0, -4])
        each.step(1)
    ann, before = world.characters["ann"], world.snapshot()
    for old, new in {"ann": "eve", "table": "desk", "stool": "seat"}.items():
        scene.rename(old, new)
        world._use(scene.setup)
    assert world.characters["eve"] is ann and ann.name == "eve"
    assert ann.memory["desk"].name == "desk" and "table" not in ann.memory
    assert ann.memory["seat"].position.tolist() == [3, 0, -3] and world.objects["seat"].position.tolist() == [4, 0, -4]
    for each in (world, untouched):
        each.step(1)
    assert np.array_equal(ann.positions, untouched.characters["ann"].positions)
    assert "eve" in world.characters["bob"].memory and "ann" not in world.characters["bob"].memory
    world.hear = lambda given, events: heard.append(given.name)
    ann.set("speed", 0.5)
    assert heard == ["eve"]

    world.hear = None
    world.restore(before)
    world.step(1)
    assert np.array_equal(world.characters["ann"].positions, untouched.characters["ann"].positions)
    assert "table" in world.characters["ann"].memory


def test_a_thing_may_take_the_name_of_one_that_has_gone():
    scene = room()
    world = HeardWorld(scene.setup)
    number = world.objects["table"].id
    scene.remove("stool")
    world._use(scene.setup)
    scene.rename("table", "stool")
    world._use(scene.setup)
    assert (world.objects["stool"].id, world.objects["stool"].name) == (number, "stool")


@pytest.mark.parametrize("name", ["builtin:museum", "builtin:Maze", "a file"])
def test_loading_a_scene_as_a_graph_points_to_load_scene(name, tmp_path):
    if not name.startswith("builtin:"):
        room().save(name := tmp_path / "room.json")
    with pytest.raises(kt.KinetreeError, match=r"but a scene.*load_scene"):
        kt.load(name)
