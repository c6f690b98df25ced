import numpy as np
import pytest

import graph_core as kt
from tests.viewport.scene.worlds import BLUE, RAMP, RED, viewed, world_of
from tests.viewport.test_widget import picture
from viewport import colors
from viewport.scene import palette
from viewport.scene.heat import Combined, Place
from viewport.scene.view import Insight
from viewport.widget import ViewportWidget


@pytest.fixture(scope="module")
def widget(qapp):
    """One for all, since compiling a scene's shaders takes longer than any test."""
    widget = ViewportWidget()
    widget.resize(400, 300)
    widget.view.show_grid = False
    widget.show()
    yield widget
    widget.close()
    widget.deleteLater()


def at(widget, point):
    x, y = widget.lens.pixels(point).astype(int)
    return picture(widget)[y, x]


def count(widget, color, within=6):
    return (np.abs(picture(widget) - 255 * colors.srgb(color)).max(axis=-1) <= within).sum()


def strongest(color):
    return "rgb"[color.argmax()] if color.max() - np.median(color) > 60 else None


@pytest.mark.parametrize("far", [0, 90_000])
@pytest.mark.parametrize("shape", ["box", "cylinder", "sphere"])
def test_shapes_and_floors_are_drawn_in_their_places_and_colours(widget, shape, far):
    thing = {"shape": shape, "size": [4, 1, 1], "position": [far, 0, 0], "heading": 45, "color": RED}
    floor = {"size": [1, 6], "position": [far, 0, 0], "heading": 45, "color": BLUE}
    viewed(world_of(objects={"thing": thing}, regions={"floor": floor}), widget.view, pitch=89, at=(far, 0, 0))
    places = [(1, 0.5, -1), (-1, 0.5, 1), (1.8, 0, 1.8), (-1.8, 0, -1.8), (2.5, 0, 0)]
    assert [strongest(at(widget, np.add(each, [far, 0, 0]))) for each in places] == ["r", "r", "b", "b", None]


@pytest.mark.parametrize("name", ["post", "me"])
def test_a_shadow_leaves_with_what_casts_it(widget, name):
    sections = {"objects": {"post": {"size": [0.4, 1.8, 0.4]}}} if name == "post" else {"characters": {"me": {}}}
    world = world_of(regions={"floor": {"size": [20, 20], "color": "#cccccc"}}, **sections)
    viewed(world, widget.view, yaw=120, radius=2)
    shadow = (0.47, 0, -0.88)  # of the point 1.2 m up, from a sun 50 degrees high
    shaded = at(widget, shadow)
    world.move(name, [-3, 0, 0])
    assert (shaded < 0.75 * at(widget, shadow)).all()


def test_each_character_has_its_own_pose_and_colour(widget):
    people = {"a": {"position": [-1, 0, 0], "color": RED}, "b": {"position": [1, 0, 0], "color": BLUE}}
    viewed(world_of(characters=people), widget.view, pitch=5, at=(0, 1, 0), radius=1.5)
    assert [strongest(at(widget, (x, 1.35, 0))) for x in (-1, 0, 1)] == ["r", None, "b"]


def test_a_character_s_prop_is_drawn(widget, request):
    graph = request.config.rootpath / "examples" / "socket_take_and_throw_a_sword.json"
    world = world_of(characters={"me": {"graph": str(graph)}})
    (sword,) = world.characters["me"].props.values()
    viewed(world, widget.view, yaw=90, pitch=0, at=sword.position, radius=0.2)
    assert np.abs(at(widget, sword.position) - picture(widget)[150, 5]).max() > 20


def test_a_textured_model_fills_the_outline_that_vision_sees(widget, data):
    fox = {"shape": "mesh", "file": str(data / "gltf" / "Fox.glb"), "size": [1, 2, 4], "heading": 70}
    scene, lens = viewed(world_of(objects={"fox": fox}), widget.view, pitch=10, at=(0, 1, 0), radius=2)
    red, _, blue = np.moveaxis(picture(widget), -1, 0)
    orange = np.argwhere(red - blue > 80)[:, ::-1] + 0.5
    assert len(orange) > 5000
    assert np.mean([scene.pick(lens, pixel) == "fox" for pixel in orange[::100]]) > 0.95


def test_a_selection_is_outlined_even_behind_a_wall(widget):
    objects = {"ball": {"shape": "sphere"}, "wall": {"size": [6, 4, 0.2], "position": [0, 0, 1]}}
    scene, lens = viewed(world_of(objects=objects), widget.view, pitch=0, at=(0, 0.5, 0), radius=2)
    assert count(widget, palette.SELECTED) == 0
    scene.selected = {"ball", "what has been deleted"}
    ring = np.argwhere(np.abs(picture(widget) - 255 * colors.srgb(palette.SELECTED)).max(axis=-1) < 7) + 0.5
    assert len(ring) > 100
    assert np.hypot(*(ring - [150, 200]).T) == pytest.approx(0.5 / lens.pixel_size((0, 0.5, 0)) + 1, abs=2)


def test_a_heatmap_lies_on_a_terrain_in_the_legend_s_colours_and_follows_its_object(widget):
    world = world_of(terrain=RAMP, regions={"B": {"size": [1, 1]}})
    scene, _ = viewed(world, widget.view, radius=4)
    scene.heatmap = Place("near B")
    half, whole = (255 * colors.srgb(code) for code in ("#21918c", "#fde725"))
    assert at(widget, (2, 0.5, 0)) == pytest.approx(half, abs=16)
    world.move("B", [2, 0, 0.7])
    assert at(widget, (2, 0.5, 0)) == pytest.approx(whole, abs=16)
    assert np.ptp(at(widget, (-2, -0.5, -2))) < 15


def test_a_table_moved_unseen_leaves_its_ghost_its_cells_and_a_detour(widget):
    table = {"size": [2, 0.75, 1], "color": RED}
    world = world_of(objects={"table": table}, characters={"me": {"position": [0, 0, -3], "heading": 180}})
    me, (scene, _) = world.characters["me"], viewed(world, widget.view, pitch=89)
    me.place(None, 0)
    world.step(0.2)
    me.place(None, 180)
    world.move("table", [4, 0, 0])
    me.walk_to([0, 3])
    world.step(0.1)
    scene.character, bare = "me", at(widget, (0.5, 0, 0))
    assert strongest(at(widget, (4, 0.75, 0))) == "r"
    scene.shown = {Insight.GHOSTS}
    assert strongest(at(widget, (4, 0.75, 0))) is None
    fresh = at(widget, (0.5, 0.75, 0))[2] - bare[2]
    world._time += 30
    assert fresh > 1.5 * (at(widget, (0.5, 0.75, 0))[2] - bare[2]) > 20
    scene.shown = {Insight.MAP}
    assert [strongest(at(widget, (x, 0, 0))) for x in (0, 1.25, 1.5)] == ["r", "r", None]
    scene.shown = {Insight.PATH}
    assert strongest(at(widget, (0, 0, 0))) is None
    red, _, blue = np.moveaxis(picture(widget), -1, 0)
    aside = np.abs(np.flatnonzero((blue - red > 100)[145:155].any(axis=0)) - 200) * widget.lens.pixel_size((0, 0, 0))
    assert aside.mean() == pytest.approx(1.4, abs=0.15)


def test_the_ground_in_view_ends_at_the_field_s_edge_and_behind_a_wall(widget):
    wall = {"size": [1, 3, 0.2], "position": [1, 0, 0]}
    world = world_of(objects={"wall": wall}, characters={"me": {"position": [0, 0, -4]}})
    scene, _ = viewed(world, widget.view, pitch=89)
    world.step(0.1)
    places = [(-1, 0, 2), (1.5, 0, 2), (-4, 0, -2), (0, 0, -5)]
    before = [at(widget, each)[0] for each in places]
    scene.character, scene.shown = "me", {Insight.FRUSTUM}
    assert [at(widget, each)[0] - was > 30 for each, was in zip(places, before, strict=True)] == [True, *[False] * 3]


def test_the_insets_show_what_is_seen_and_what_was_expected(widget):
    objects = {"<b>стена</b>": {"size": [3, 3, 1], "position": [0, 0, 3]}}
    world = world_of(objects=objects, characters={"me": {}})
    scene, _ = viewed(world, widget.view)
    scene.character, color = "me", palette.false_color(world.objects["<b>стена</b>"].id)
    world.step(0.1)
    scene.shown = {Insight.VISION}
    share = world.characters["me"].vision.visible["<b>стена</b>"] / 128**2
    assert count(widget, color) == pytest.approx(share * 142**2, rel=0.05)
    world.remove("<b>стена</b>")
    world._refresh()
    assert count(widget, color) == 0
    scene.shown = {Insight.EXPECTED}
    assert count(widget, color) == pytest.approx(share * 142**2, rel=0.05)


def test_drawing_and_picking_change_nothing_of_a_run(widget):
    watched, alone = (kt.load_scene("builtin:museum") for _ in range(2))
    scene, lens = viewed(watched, widget.view)
    scene.character, scene.shown = "guide", set(Insight)
    for scene.heatmap in [Combined("move_to"), Place("near visitor"), Place("near visitor", true=True)] * 2:
        picture(widget)
        scene.pick(lens, (200, 150))
        assert watched.step(0.7) == alone.step(0.7)
    assert np.array_equal(watched.characters["guide"].positions, alone.characters["guide"].positions)


def test_an_empty_scene_is_a_floor(widget):
    scene, _ = viewed(world_of(), widget.view)
    scene.character, scene.shown = "nobody", set(Insight)
    widget.frame()
    assert picture(widget)[150, 200] == pytest.approx(255 * colors.srgb(palette.FLOOR), abs=10)
