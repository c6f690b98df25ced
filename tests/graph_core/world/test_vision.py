import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.world.sight.camera import Camera, Picture
from graph_core.world.world import World
from tests.graph_core.world.worlds import EYES, STATUE, alone, box, run, scene_of


def cube(front):
    return box(0, EYES[2] + front + 0.5, y=EYES[1] - 0.5)


def glance(objects, **fields):
    world, me = alone(objects, graph=STATUE, **fields)
    world.step(0)
    return world, me


def rays(camera):
    """(height, width, 3) through the centres of the pixels, one metre deep."""
    down, across = np.indices((camera.height, camera.width)) + 0.5
    focal = camera.width / 2 / np.tan(np.radians(camera.fov / 2))
    return (
        np.stack([(across - camera.width / 2) / focal, (camera.height / 2 - down) / focal, down * 0 + 1], -1)
        @ camera.axes
    )


def traced(world, camera):
    """The id image by casting a ray through each pixel at the exact shapes."""
    directions = rays(camera)
    with np.errstate(all="ignore"):
        depths = np.where(directions[..., 1] < 0, -camera.eye[1] / directions[..., 1], np.inf).clip(max=camera.range)
        image = np.zeros(depths.shape, int)
        for thing in world.objects.values():
            turn, half = Rotation.from_euler("y", thing.heading, degrees=True).as_matrix(), thing.size / 2
            start, along = (camera.eye - thing.position - [0, half[1], 0]) @ turn / half, directions @ turn / half
            slabs = np.sort([(-1 - start) / along, (1 - start) / along], axis=0)
            enter, leave = slabs[0].max(-1), slabs[1].min(-1)
            if thing.shape != "box":
                axes = [0, 2] if thing.shape == "cylinder" else [0, 1, 2]
                a, b = (along[..., axes] ** 2).sum(-1), along[..., axes] @ start[axes]
                root = np.sqrt(b * b - a * (start[axes] @ start[axes] - 1))
                enter, leave = np.maximum(enter, (-b - root) / a), np.minimum(leave, (-b + root) / a)
            hit = (enter < leave) & (enter > 0.05) & (enter < depths)
            image[hit], depths[hit] = thing.id, enter[hit]
    return image


def test_a_metre_cube_four_metres_ahead_has_256_pixels():
    world, me = glance({"cube": cube(4)})
    assert me.vision.visible == {"cube": 256}
    assert (me.vision.image[56:72, 56:72] == world.objects["cube"].id).all()


def test_nothing_is_seen_behind_a_wall_beyond_the_range_or_under_the_ground():
    assert list(glance({"cube": cube(4), "wall": box(0, 2, (2, 3, 0.2))})[1].vision.visible) == ["wall"]
    assert glance({"cube": cube(20.01), "buried": box(0, 5, y=-1.1)})[1].vision.visible == {}
    assert glance({"cube": cube(19.9)})[1].vision.visible == {"cube": 16}


def test_the_image_has_its_top_row_first_and_the_characters_left_on_the_left():
    _, me = glance({"lamp": box(2, 4, y=2.2)}, vision={"resolution": [64, 48]})
    rows, columns = np.nonzero(me.vision.image)
    assert me.vision.image.shape == (48, 64) and rows.max() < 24 and columns.max() < 32


@pytest.mark.parametrize("seed", range(4))
def test_the_image_agrees_with_casting_rays_at_the_exact_shapes(seed):
    random = np.random.default_rng(seed)
    objects = {
        f"thing {index}": {
            "shape": ["box", "cylinder", "sphere"][index % 3],
            "size": random.uniform(0.3, 2.5, 3).tolist(),
            "position": [
                (reach := random.uniform(2, 22)) * np.sin(index).item(),
                random.uniform(-0.5, 2),
                reach * np.cos(index).item(),
            ],
            "heading": random.uniform(-180, 180),
        }
        for index in range(90)
    }
    objects["long wall"] = box(0.9, 0, (0.2, 1.2, 30))
    world, _ = glance(objects)
    axes = Rotation.from_euler("YXZ", random.uniform(-1, 1, 3) * [180, 25, 15], degrees=True).apply(np.diag([-1, 1, 1]))
    camera = Camera(np.array([0.0, 1.6, 0.0]), axes, random.uniform(60, 120), 160, 96, 20.0)
    picture = Picture.blank(camera)
    picture.draw(world._stage.rows, world._stage.catalogue.bank)
    truth = traced(world, camera)
    assert len(np.unique(truth)) > 5 and (picture.image == truth).mean() > 0.995


def test_turning_the_head_changes_what_is_seen():
    mannequin = kt.read_asset("builtin:mannequin")
    skeleton = mannequin.skeleton
    parents = {
        joint: skeleton.joints[above] if above >= 0 else None
        for joint, above in zip(skeleton.joints, skeleton.parents, strict=True)
    }
    turns = Rotation.from_euler("y", [[0], [0], [80], [80]], degrees=True).as_quat()
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin")
    graph.add_clip(kt.make_clip(parents, {"head": turns}, skeleton.rest.translations, fps=2, name="glance"))
    graph.connect(graph.add_node("clip", asset="glance", loop=False))
    scene = scene_of({"ahead": box(0, 4), "left": box(4, 0)}, {"me": {"graph": "glance.json"}})
    scene.link_graph("glance.json", graph)
    world = World(scene.setup)
    me = world.characters["me"]
    run(world, 0.2)
    assert list(me.vision.visible) == ["ahead"]
    run(world, 1.2)
    assert list(me.vision.visible) == ["left"] and me.heading == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("distance", [1, 3, 6, 12])
def test_characters_see_each_others_skins_but_not_their_own(distance):
    characters = {"me": {"graph": STATUE}, "you": {"position": [0, 0, distance], "heading": 150}}
    world = World(scene_of({}, characters).setup)
    me, you = world.characters.values()
    world.step(0)
    camera = me._camera()
    # Every triangle of the skin, drawn by another library at 32 times the size.
    picture = Image.new("1", (4096, 4096))
    for mesh in you.meshes:
        matrices = np.einsum("vw,vwij->vij", mesh.weights, you.skinning_matrices[mesh.joints])
        seen = (
            np.einsum("vij,vj->vi", matrices[:, :3, :3], mesh.vertices) + matrices[:, :3, 3] - camera.eye
        ) @ camera.axes.T
        draw = ImageDraw.Draw(picture)
        for corners in (2048.5 + 2048 * seen[:, :2] * [1, -1] / seen[:, 2:])[mesh.triangles].reshape(-1, 6).tolist():
            draw.polygon(corners, fill=1)
    truth = np.array(picture)[16::32, 16::32]
    assert list(me.vision.visible) == ["you"]
    assert ((me.vision.image == you.id) != truth).sum() < max(0.1 * truth.sum(), 8)


def test_a_hill_hides_what_is_behind_it_and_has_no_id():
    terrain = {"heights": [[0, 0], [0, 0], [3, 3], [0, 0], [0, 0]], "spacing": 3, "origin": [-1.5, 0]}
    objects = {"behind": box(0, 11), "before": box(0, 2.5)}
    world, me = alone(objects, {"terrain": terrain}, graph=STATUE)
    world.step(0)
    assert set(np.unique(me.vision.image)) == {0, world.objects["before"].id}


def test_an_imported_mesh_is_fitted_to_its_size_and_seen(data):
    fox = {
        "shape": "mesh",
        "file": str(data / "gltf/Fox.glb"),
        "size": [0.5, 1.5, 3],
        "position": [0, 0, 4],
        "heading": 90,
    }
    _, me = glance({"fox": fox})
    _, boxed = glance({"fox": {key: fox[key] for key in ("size", "position", "heading")}})
    outline, hull = me.vision.image > 0, boxed.vision.image > 0
    assert not (outline & ~hull).any() and 0.2 < outline.sum() / hull.sum() < 0.7
    assert np.ptp(np.nonzero(outline)[1]) == pytest.approx(3 * 64 / 3.94, abs=3)


def test_a_bare_skeleton_sees_from_its_head_and_is_seen(data):
    take = str(data / "bvh/dialects/freebvh.bvh")
    world = World(
        scene_of({}, {"me": {"graph": take}, "you": {"graph": STATUE, "position": [0, 0, 3], "heading": 180}}).setup
    )
    me, you = world.characters.values()
    world.step(0)
    assert you.vision.visible["me"] > 40 and "you" in me.vision.visible
    assert np.linalg.norm(me._camera().eye - me.positions[me.joints.index(me.roles["head"])]) < 0.15
