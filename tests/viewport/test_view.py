import dataclasses
import math

import numpy as np
import pytest

from graph_core.assets import read_asset
from graph_core.motion import quaternions
from tests.viewport.figures import posed, skeleton_of, stick_person
from viewport.bones import Bones
from viewport.trail import LONGEST
from viewport.view import View

TICK = 1 / 60


def on_screen(view, points, aspect):
    """(N, 2), within -1..1 where the picture holds them."""
    matrix = view.camera.matrix(aspect)
    clip = (points - view.camera.target) @ matrix[:, :3].T + matrix[:, 3]
    return clip[:, :2] / clip[:, 3:]


def travelled(places, dt=TICK, view=None):
    view, skeleton = view or View(), stick_person()
    for place in places:
        view.show(posed(skeleton, at=place), dt)
    return view


@pytest.mark.parametrize("height", [0.01, 1.8, 300])
@pytest.mark.parametrize("aspect", [0.3, 1, 4])
def test_any_size_of_figure_fills_any_shape_of_picture(height, aspect):
    view, figure = View(), posed(stick_person(height))
    view.show(figure, 0)
    seen = on_screen(view, np.vstack([figure.positions, [0, height, 0]]), aspect)
    assert np.abs(seen).max() < 0.95
    assert np.ptp(seen[:, 1]) / min(aspect, 1) > 1.3


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 1 / 8])
def test_a_runner_is_never_lost_and_settles_in_the_middle(dt):
    view, skeleton = View(), stick_person()
    for time in np.arange(0, 7, dt):
        figure = posed(skeleton, at=(0, 0, 5 * (time if time < 3 else 6 - time)))
        view.show(figure, dt)
        assert np.abs(on_screen(view, figure.positions, 0.5)).max() < 1
    assert view.camera.target[2] == pytest.approx(figure.position[2], abs=0.01)


def test_the_camera_does_not_bob_with_the_steps_but_rises_with_a_climb():
    view, skeleton = View(), stick_person()
    heights = []
    for time in np.arange(0, 3, TICK):
        view.show(posed(skeleton, at=(0, 0.05 * math.sin(17 * time), 5 * time)), TICK)
        heights.append(view.camera.target[1])
    assert np.ptp(heights) < 1e-9
    travelled([(0, height, 15) for height in np.arange(0, 10, 0.03)], view=view)
    assert view.camera.target[1] == pytest.approx(10.9, abs=0.4)


@pytest.mark.parametrize(
    "name", ["accad/lie_to_crouch", "accad/run_turn_left_135", "dialects/cmu_131_01", "dialects/sinusoidal"]
)
def test_real_takes_stay_in_the_picture(data, name):
    asset = read_asset(data / "bvh" / f"{name}.bvh")
    (clip,) = asset.clips.values()
    view = View()
    for time in np.arange(0, min(clip.duration, 6), 1 / 20):
        figure = posed(asset.skeleton, clip.sample(time))
        view.show(figure, 1 / 20)
        assert np.abs(on_screen(view, figure.positions, 1.5)).max() < 1


def test_without_following_the_camera_stays_put_until_asked_to_frame():
    view = travelled([(0, 0, 0)])
    view.follow = False
    travelled([(0, 0, 0.1), (40, 0, 0)], view=view)
    assert view.camera.target == pytest.approx([0, 0.9, 0])
    view.frame()
    assert view.camera.target == pytest.approx([40, 0.9, 0])


def test_the_same_character_loaded_again_keeps_the_zoom_and_trail_and_another_does_not():
    view = travelled([(0, 0, 0), (0, 0, 0.1)])
    view.camera.zoom(3)
    close = view.camera.distance
    view.show(None, 0)
    view.show(posed(stick_person(), at=(0, 0, 0.1)), 0)
    assert view.camera.distance == close
    assert np.ptp(view.trail.segments[..., 2]) == pytest.approx(0.1)
    view.show(posed(stick_person(3.6)), 0)
    assert view.camera.distance == pytest.approx(6 * close)
    assert np.ptp(view.trail.segments) == 0


def test_a_teleport_breaks_the_trail_and_takes_the_camera_along():
    view = travelled([(x, 0, z) for x in (0, 100) for z in np.arange(11) / 10])
    lengths = np.linalg.norm(np.diff(view.trail.segments, axis=1), axis=-1)
    assert lengths.sum() == pytest.approx(2)
    assert view.camera.target[0] == pytest.approx(100)


def test_the_trail_keeps_only_its_newest_stretch():
    view = travelled([(0, 0, step / 10) for step in range(LONGEST + 200)])
    assert len(view.trail.segments) == LONGEST
    assert view.trail.segments[-1, 1] == pytest.approx([0, 0, (LONGEST + 199) / 10])


def test_a_bone_runs_from_its_joint_to_the_child_or_to_the_turned_tip():
    skeleton = skeleton_of("ab", [-1, 0], [[0, 1, 0], [2, 0, 0]], {1: np.array([0, 0, 3.0])})
    figure = posed(skeleton, skeleton.rest._replace(rotations=quaternions.about_y([0, math.pi / 2])))
    matrices = Bones(skeleton).matrices(figure.positions, figure.rotations, 5)[:2]
    assert matrices @ [0, 0, 0, 1] == pytest.approx(np.array([[0, 1, 0, 1], [2, 1, 0, 1]]))
    assert matrices @ [0, 1, 0, 1] == pytest.approx(np.array([[2, 1, 0, 1], [5, 1, 0, 1]]))
    assert (np.linalg.det(matrices) > 0).all()


@pytest.mark.parametrize(
    ("side", "names"),
    [
        (1, ["LeftArm", "mixamorig:LeftUpLeg", "lFoot", "LHipJoint", "hand.L", "thigh_l", "leftfoot", "LEFT_HAND"]),
        (-1, ["RightArm", "rThigh", "R_Femur", "Bip01 R Calf"]),
        (0, ["Hips", "LowerBack", "Root", "Collar", "Upright", "\N{CJK UNIFIED IDEOGRAPH-982D}"]),
    ],
)
def test_left_is_blue_and_right_is_red(side, names):
    for name in names:
        red, _, blue = Bones(skeleton_of([name], [-1], [[0, 0, 0]])).mesh.colors[0]
        assert np.sign(round(float(blue - red))) == side, name


def test_a_root_left_behind_at_the_origin_is_not_framed():
    person = stick_person()
    rest = np.vstack([[0, 0, 0], person.rest.translations])
    skeleton = skeleton_of(["Reference", *person.joints], [-1, *(person.parents + 1)], rest)
    figure = posed(skeleton, at=(0, 0, 30))
    view = View()
    view.show(dataclasses.replace(figure, positions=np.vstack([[0, 0, 0], figure.positions[1:]])), 0)
    assert view.camera.target[2] == pytest.approx(30)
    assert view.camera.radius < 1
