import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.terrains import hills, stairs
from tests.viewport.figures import posed, stick_person
from viewport.terrain import Terrain
from viewport.view import View


def kerb(points):
    return 0.2 * (points @ [0.6, 0.8] > 0.33)


def corners_of(terrain):
    return terrain.vertices[terrain.triangles, :3] + terrain.origin


@pytest.mark.parametrize("ground", [stairs(), hills(), kerb, kt.HeightField([[0, 1], [0.5, 0]], 4.0)])
def test_the_triangles_cover_the_square_once_face_up_and_lie_on_the_ground(ground):
    corners = corners_of(Terrain(ground, np.array([0.3, 0, 2.1]), 9))
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2
    assert areas.min() > -1e-9 and areas.sum() == pytest.approx(np.prod(np.ptp(corners, axis=(0, 1))[::2]))
    middles = corners[areas > 1e-3].mean(axis=1)
    assert middles[:, 1] == pytest.approx(ground(middles[:, ::2]), abs=0.01)


def test_a_step_is_sharp_whichever_way_it_runs_and_however_far_out():
    brinks = Terrain(kerb, np.zeros(3), 9).brinks.reshape(-1, 3)
    assert len(brinks) > 200 and brinks[:, ::2] @ [0.6, 0.8] == pytest.approx(0.33, abs=0.003)
    far = 12.4 * 10_000  # a whole number of flights up and down
    terrain = Terrain(stairs(), np.array([0, 0, far]), 9)
    _, y, z = (terrain.brinks.reshape(-1, 3) + terrain.origin).T
    flight = (z > far) & (z < far + 6)
    assert len(set(y[flight])) == 12 and z[flight] - far == pytest.approx(1 + 0.35 * (y[flight] / 0.15 - 1), abs=0.003)


def test_the_camera_climbs_stairs_without_their_jolts():
    view, ground, person, heights = View(), stairs(), stick_person(), []
    for z in np.arange(0, 5, 0.02):
        figure = posed(person, at=(0, ground(np.array([[0, z]]))[0], z))
        view.show(type(figure)(**vars(figure) | {"ground": ground}), 1 / 60)
        heights.append(view.camera.target[1])
    assert heights[-1] == pytest.approx(1.8 + 0.9, abs=0.2) and np.abs(np.diff(heights)).max() < 0.03
