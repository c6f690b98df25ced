"""Picking, hovering and framing, which need no OpenGL."""

import numpy as np
import pytest

import graph_core as kt
from tests.viewport.scene.worlds import RAMP, viewed, world_of
from viewport.camera import Camera
from viewport.lens import Lens
from viewport.lettering import plain_lettering
from viewport.scene import extent, panels
from viewport.scene.heat import Combined, Place, RuleResult
from viewport.scene.recall import recall, vividness
from viewport.scene.view import Insight, SceneView

TABLE = {"size": [2, 0.8, 1]}


def test_a_pixel_picks_the_nearest_thing_and_else_the_smallest_region():
    objects = {"wall": {"size": [4, 3, 0.2], "position": [0, 0, -2]}, "ball": {"shape": "sphere"}}
    regions = {"rug": {"size": [0.6, 3], "position": [-3, 0, 0], "heading": 45}, "hall": {"size": [9, 9]}}
    scene, lens = viewed(
        world_of(objects=objects, regions=regions, characters={"me": {"position": [3, 0, 0]}}), pitch=20
    )
    expected = {
        (0, 0.5, 0): "ball",
        (0.48, 0.98, 0): "wall",  # within the ball's box, but outside the ball
        (3, 1.2, 0): "me",
        (-2.2, 0, 0.8): "rug",
        (-2.2, 0, -0.8): "hall",
        (-5.5, 0, 0): None,
    }
    assert {point: scene.pick(lens, lens.pixels(point)) for point in expected} == expected


def test_the_ground_under_a_pixel_is_on_the_terrain_and_level_beyond_it():
    scene, lens = viewed(world_of(terrain=RAMP), yaw=-60, pitch=12, radius=9)
    for point in ([2, 0.5, 1], [-6, -1.5, -3]):
        assert scene.ground_at(lens, lens.pixels(point)) == pytest.approx(point, abs=1e-3)
    assert scene.ground_at(lens, (200, 0)) is None
    scene, lens = viewed(scene.world, radius=12)
    assert scene.ground_at(lens, lens.pixels([11, 2, 0])) == pytest.approx([11, 2, 0], abs=1e-3)


def test_hovering_gives_a_place_s_membership_which_follows_the_object():
    scene, lens = viewed(world_of(objects={"B": TABLE}, terrain=RAMP))
    pixel = lens.pixels([2, 0.5, 2])
    assert scene.heat_at(lens, pixel) is None
    scene.heatmap = Place("near B")
    assert scene.heat_at(lens, pixel) == pytest.approx((3 - 5**0.5) / 2, abs=1e-3)
    scene.world.move("B", [2, 0, 0])
    assert scene.heat_at(lens, pixel) == pytest.approx(0.5, abs=1e-3)
    assert scene.heat.grid.centroid == pytest.approx((2, 0), abs=0.01)


def test_a_character_s_heatmap_and_ghost_stay_where_it_last_saw_the_object():
    world = world_of(objects={"B": TABLE}, characters={"me": {"position": [0, 0, 3], "knows": ["B"]}})
    scene, _ = viewed(world)
    world.move("B", [4, 0, 0])
    world.step(0.5)
    scene.character, scene.heatmap = "me", Place("near B")
    assert scene.heat.grid.centroid == pytest.approx((0, 0), abs=0.01)
    remembered = recall(scene.agent)
    assert remembered.ghosts[:, 2:5].tolist() == [[0, 0, 0]]
    assert remembered.ages == pytest.approx([0.5])
    assert not remembered.clarity.any()
    assert 1 == vividness(0) > vividness(10) > vividness(60) > 0.25
    scene.heatmap = Place("near B", true=True)
    assert scene.heat.grid.centroid == pytest.approx((4, 0), abs=0.01)


def test_a_rule_s_heatmap_has_its_centroid_and_the_repaired_target():
    rules = "7: if B near *me or far *me then move_to near B\n8: if B behind B then face near B"
    world = world_of(objects={"B": TABLE}, characters={"me": {"position": [0, 0, 3], "knows": ["B"], "rules": rules}})
    scene, _ = viewed(world)
    world.step(0)
    scene.character = "me"
    for scene.heatmap in (RuleResult(0), Combined("move_to")):
        assert scene.heat.grid.centroid == pytest.approx((0, 0), abs=0.01)
        assert scene.heat.repaired
        assert scene.heat.target == pytest.approx((0, 1.2), abs=0.1)
    scene.heatmap = RuleResult(1)
    assert (scene.heat.title, scene.heat.grid, scene.heat.target) == ("rule 8: face", None, None)


@pytest.mark.parametrize(
    ("source", "character", "fault"),
    [
        (Place("near tabel"), None, 'did you mean "table"'),
        (Place("near"), "me", "column 5"),
        (Place("near *me"), "someone who has left", "*me"),
        (RuleResult(0), None, "none is chosen"),
        (RuleResult(5), "me", "no such rule"),
    ],
)
def test_a_heatmap_that_cannot_be_drawn_says_why(source, character, fault):
    world = world_of(objects={"table": TABLE}, characters={"me": {"rules": "if table near *me then face near table"}})
    scene, lens = viewed(world)
    world.step(0)
    scene.character, scene.heatmap = character, source
    assert fault in scene.heat.fault
    assert scene.heat_at(lens, (200, 150)) is None


@pytest.mark.parametrize("size", [(960, 540), (500, 900)])
@pytest.mark.parametrize("name", ["museum", "maze"])
def test_framing_fills_what_the_insets_leave(name, size):
    scene, camera = SceneView(kt.load_scene(f"builtin:{name}")), Camera()
    scene.character, scene.shown = next(iter(scene.world.characters)), set(Insight)
    scene.frame(camera, size)
    low, high = extent.screen_box(extent.corners(scene.world), Lens(camera, *size))
    left = panels.width_taken(scene.shown, size)
    assert (low >= [left, 0]).all()
    assert (high <= size).all()
    assert ((high - low) / np.subtract(size, [left, 0])).max() > 0.85


def test_letters_of_other_scripts_are_told_apart():
    """A font that lacked them would draw the same box for each."""
    for first, second in (("Жук", "Щит"), ("αβγ", "δεζ"), ("אבג", "דהו")):
        assert not np.array_equal(plain_lettering(first, 12), plain_lettering(second, 12))
