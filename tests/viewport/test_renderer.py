"""Drawn in a Qt context: one process can't hold both that and the headless one, which the command's tests cover."""

import dataclasses

import numpy as np
import pytest

from graph_core.mannequin import mannequin
from tests.viewport.figures import panel, posed, skeleton_of, stick_person
from tests.viewport.test_widget import picture, red_pixels
from viewport import renderer
from viewport.widget import ViewportWidget


@pytest.fixture
def widget(qtbot):
    widget = ViewportWidget()
    qtbot.addWidget(widget)
    widget.resize(400, 300)
    with qtbot.waitExposed(widget):
        widget.show()
    return widget


def face_on(widget, figure):
    widget.show_figure(figure, 0)
    widget.view.camera.yaw = widget.view.camera.pitch = 0


def test_the_last_of_three_thousand_joints_moves_its_skin_by_its_weight(widget):
    count = 3000
    offsets = [[0, 0, 0], *[[0, 2, 0]] * (count - 1)]
    skeleton = skeleton_of([str(joint) for joint in range(count)], [-1, *[0] * (count - 1)], offsets)
    mesh = dataclasses.replace(panel(count - 1, (0, 1, 0), half=0.1), weights=np.float32([[0.25, 0.75, 0, 0]] * 4))
    face_on(widget, posed(skeleton, meshes=(mesh,)))
    widget.follow = False
    before = red_pixels(widget)
    offsets[-1] = [1.6, 2, 0]
    widget.show_figure(posed(skeleton, skeleton.rest._replace(translations=np.array(offsets)), (mesh,)), 0)
    side = len(before) ** 0.5  # the pixels that 0.2 m takes
    assert red_pixels(widget).mean(axis=0) - before.mean(axis=0) == pytest.approx([2 * side, 0], abs=2)


def test_the_picture_is_the_same_a_thousand_kilometres_out(widget):
    asset = mannequin()
    pictures = []
    for offset in (1e3, 1e6):
        widget.show_figure(posed(asset.skeleton, meshes=asset.meshes, at=(offset + 0.123, 0, 0.456 - offset)), 0)
        pictures.append(picture(widget))
    differing = np.abs(pictures[0] - pictures[1]).max(axis=-1) > 2
    # The world's axes may show on the horizon of the nearer picture.
    assert differing[100:].mean() < 1e-4


def test_grid_lines_are_a_metre_apart(widget):
    widget.show_figure(posed(stick_person(), at=(103, 0, 103)), 0)
    widget.show_figure(None, 0)
    camera = widget.view.camera
    camera.yaw, camera.pitch = 0, 89
    camera.zoom(0.5)
    row = picture(widget)[165, 60:340].sum(axis=-1)
    peaks = np.flatnonzero((row[2:-2] > row[:-4] + 15) & (row[2:-2] > row[4:] + 15))
    metre = 150 / (camera.spread(4 / 3)[1] * (camera.distance + 0.9))
    gaps = np.diff(peaks)
    assert len(gaps[gaps > 1]) >= 4
    assert gaps[gaps > 1] == pytest.approx(metre, abs=2)


def test_the_figure_casts_a_shadow_away_from_the_light(widget):
    asset = mannequin()
    widget.show_figure(posed(asset.skeleton, meshes=asset.meshes), 0)
    with_figure = picture(widget)
    widget.show_figure(None, 0)
    darker = np.argwhere((picture(widget) - with_figure).min(axis=-1) > 20)
    assert len(darker) > 400
    y, x = np.median(darker, axis=0)
    assert x > 215
    assert y > 190


def test_weights_tint_from_purple_to_yellow(widget):
    meshes = (panel(2, (0.4, 0.9, 0)), panel(3, (-0.4, 0.9, 0)))
    face_on(widget, posed(stick_person(), meshes=meshes, joint_weights=np.array([0, 0, 1.0, 0, 0, 0])))
    (red, green, blue), (low_red, low_green, low_blue) = picture(widget)[150, [250, 150]]
    assert min(red, green) > 3 * blue
    assert low_blue > low_red > 2 * low_green


@pytest.mark.parametrize("skinned", [True, False])
@pytest.mark.parametrize("zoom", [0.2, 1, 12])
def test_drawing_only_the_figures_rectangle_cuts_nothing_off(widget, monkeypatch, skinned, zoom):
    asset = mannequin()
    widget.show_figure(posed(asset.skeleton, asset.clips["run"].sample(0.1), asset.meshes if skinned else ()), 0)
    widget.view.camera.zoom(zoom)
    widget.view.camera.pan(0.3, 0.1)
    cropped = picture(widget)
    monkeypatch.setattr(renderer, "_screen_area", lambda *_: np.array([0, 0, 400, 300]))
    widget.update()
    assert np.array_equal(picture(widget), cropped)


def test_a_lone_joint_shows_as_a_ball(widget):
    widget.show_figure(posed(skeleton_of(["only"], [-1], [[0, 1, 0]])), 0)
    assert (picture(widget).min(axis=-1) > 150).sum() > 100


def test_the_trail_is_drawn_until_hidden_or_cleared(widget):
    def orange():
        red, _, blue = np.moveaxis(picture(widget), -1, 0)
        return (red - blue > 110).sum()

    skeleton = skeleton_of("ab", [-1, 0], [[0, 0, 0], [0, 1.8, 0]])
    for step in range(30):
        widget.show_figure(posed(skeleton, at=(50, 0, 50 + step / 10)), 0.1)
    assert orange() > 100
    widget.show_trail = False
    assert orange() == 0
    widget.show_trail = True
    widget.clear_trail()
    assert orange() == 0
