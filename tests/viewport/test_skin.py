from dataclasses import replace

import numpy as np
import pytest

from graph_core.motion.asset import Morph, Texture
from tests.graph_core.formats.gltf.documents import picture as png
from tests.viewport.figures import panel, posed, skeleton_of
from tests.viewport.test_renderer import face_on, widget  # noqa: F401
from tests.viewport.test_widget import picture, red_pixels

POLE = skeleton_of("abcde", [-1, 0, 0, 0, 0], [[0, 0, 0], *[[0, 2, 0]] * 4])
UVS = np.float32([[0, 1], [1, 1], [1, 0], [0, 0]])
RED, GREEN, BLUE, HOLE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 0, 0, 0)


@pytest.fixture
def show(widget):  # noqa: F811
    def show(*meshes, pose=None, **fields):
        widget.follow = False
        face_on(widget, replace(posed(POLE, pose, meshes), **fields))
        return widget

    return show


def painted(pixels, **fields):
    texture = Texture(png(pixels), "image/png", smooth=False)
    return replace(panel(0, (0, 1, 0), 0.8, (1, 1, 1)), uvs=UVS, texture=texture, **fields)


def quarters(view):
    """The strongest colour channel at the top left, top right, bottom left and bottom right of the middle."""
    return picture(view)[[120, 120, 180, 180], [170, 230, 170, 230]].argmax(axis=-1).tolist()


def test_a_texture_is_the_right_way_up(show):
    assert quarters(show(painted([[RED, GREEN], [BLUE, RED]]))) == [0, 1, 2, 0]


@pytest.mark.parametrize(("mode", "seen"), [("opaque", 0), ("mask", 1), ("blend", 1)])
def test_alpha_cuts_holes_unless_the_mesh_is_opaque(show, mode, seen):
    behind = panel(0, (0, 1, -0.1), 0.8, (0, 1, 0))
    assert quarters(show(painted([[HOLE, BLUE]], alpha_mode=mode), behind)) == [seen, 2, seen, 2]


def test_a_see_through_mesh_mixes_with_one_that_is_listed_after_it(show):
    glass = replace(panel(0, (0, 1, 0), 0.8), opacities=np.full(4, 0.5, np.float32), alpha_mode="blend")
    red, green, blue = picture(show(glass, panel(0, (0, 1, -0.1), 0.8, (0, 1, 0))))[150, 200]
    assert min(red, green) > blue + 30


@pytest.mark.parametrize("double_sided", [False, True])
def test_only_a_double_sided_mesh_has_a_back(show, double_sided):
    front = panel(0, (0, 1, 0))
    back = replace(front, triangles=front.triangles[:, ::-1], normals=-front.normals, double_sided=double_sided)
    assert (len(red_pixels(show(back))) > 100) == double_sided


def test_a_morph_follows_its_curve_or_else_its_default_however_far_it_goes(show):
    mesh = replace(panel(0, (0, 1, 0), 0.1), morphs=(Morph("slide", np.float32([[0.8, 0, 0]] * 4), default=0.5),))
    still, usual, full = (red_pixels(show(mesh, curves=curves)) for curves in ({"slide": 0}, {}, {"slide": 1}))
    side = len(still) ** 0.5  # the pixels that 0.2 m takes
    assert len(full) == pytest.approx(len(still), rel=0.15)
    assert [each[:, 0].mean() - still[:, 0].mean() for each in (usual, full)] == pytest.approx(
        [2 * side, 4 * side], rel=0.08
    )


def test_a_fifth_weight_moves_its_vertex(show):
    joints, weights = np.int32([[0, 1, 2, 3, 4, 0, 0, 0]] * 4), np.float32([[0.2] * 5 + [0] * 3] * 4)
    mesh = replace(panel(0, (0, 1, 0), 0.1), joints=joints, weights=weights)
    before, moved = red_pixels(show(mesh)), POLE.rest.translations.copy()
    moved[4, 0] = 2
    after = red_pixels(show(mesh, pose=POLE.rest._replace(translations=moved)))
    assert after.mean(axis=0) - before.mean(axis=0) == pytest.approx([2 * len(before) ** 0.5, 0], abs=2)
