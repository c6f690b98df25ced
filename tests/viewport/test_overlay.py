import dataclasses

import numpy as np
import pytest

from graph_core.motion.limits import Chain, Limit
from tests.viewport.figures import panel, posed, stick_person
from tests.viewport.test_renderer import face_on, widget  # noqa: F401
from tests.viewport.test_widget import picture
from viewport.camera import Camera
from viewport.chains import draw_chain
from viewport.grips import Arrow, Knob, Placement, Square
from viewport.lens import Lens
from viewport.overlay import Overlay

GREEN = "#00ff00"


def color_at(widget, point):  # noqa: F811
    x, y = widget.lens.pixels(point).astype(int)
    return picture(widget)[y, x, :3].astype(int)


def test_an_overlay_is_drawn_where_the_lens_says_over_or_under_the_figure(widget):  # noqa: F811
    face_on(widget, posed(stick_person(), meshes=(panel(0, (0, 1, 0)),)))
    overlay = widget.view.overlays["test"] = Overlay()
    overlay.lines([[0, 1, -1], [0.5, 1, 50]], GREEN, 5)  # it passes behind the eye
    assert color_at(widget, [0, 1, -1]).tolist() == [0, 255, 0]
    overlay.under = True
    assert color_at(widget, [0, 1, -1])[1] < 100
    before = picture(widget)
    overlay.label([-0.8, 1.5, 0], "<b>手</b>", GREEN)
    changed = np.argwhere((picture(widget) != before).any(axis=2))[:, ::-1]
    assert len(changed) > 200 and np.abs(changed - widget.lens.pixels([-0.8, 1.5, 0])).max() < 90


def test_ground_that_is_higher_than_a_mesh_hides_it(widget):  # noqa: F811
    figure = posed(stick_person(), meshes=(panel(0, (0, 0.3, 0)),))
    face_on(widget, figure)
    seen = color_at(widget, [0, 0.2, 0])
    widget.show_figure(dataclasses.replace(figure, ground=lambda points: 0.6 * (abs(points[:, 1] - 1.5) < 0.3)), 0)
    hidden = color_at(widget, [0, 0.2, 0])
    assert seen[0] > 2 * seen[1] and hidden[0] <= hidden[1]


@pytest.mark.parametrize(
    ("grip", "shift"), [(Arrow(0), [0.4, 0, 0]), (Square(1), [0.3, 0, -0.5]), (Square(2), [-0.2, 0.3, 0])]
)
def test_a_grip_follows_the_pointer_along_its_own_axes(grip, shift):
    lens, axes = Lens(Camera(), 400, 300), np.array([[0.8, 0, -0.6], [0, 1, 0], [0.6, 0, 0.8]])
    start = Placement(np.array([0.1, 0.5, 0.2]), axes)
    end = start.position + shift @ axes
    assert grip.dragged(start, lens, *lens.pixels([start.position, end])).position == pytest.approx(end)


def test_a_gizmo_keeps_its_size_on_the_screen_and_a_drag_past_the_horizon_is_ignored():
    camera = Camera()
    at = Placement(camera.target)
    for _ in range(3):
        camera.zoom(0.2)
        lens = Lens(camera, 400, 300)
        assert [Arrow(1).touches(at, lens, np.array([200, 150 - up])) for up in (55, 75)] == [True, False]
        assert [Knob().touches(at, lens, np.array([200 + by, 150])) for by in (8, 20)] == [True, False]
    assert Square(1).dragged(at, lens, np.array([200, 150]), np.array([200, -500])) is None


@pytest.mark.parametrize(
    ("limit", "angles"),
    [({"swing": 30}, (30, 30)), ({"swing": 0, "hinge": np.array([1.0, 0, 0]), "bend": (10, 120)}, (10, 120))],
)
def test_a_cone_and_an_arc_open_as_far_as_their_limits(limit, angles):
    figure, overlay = posed(stick_person()), Overlay()
    draw_chain(
        overlay, Chain((1, 4), {1: Limit(np.array([0, 0, 0, 1.0]), np.array([0, 1.0, 0]), **limit)}), figure, 1.8
    )
    x, y, z = (np.concatenate(overlay._faces)[:, 1:, :3].reshape(-1, 3) - figure.positions[1]).T
    leaning = np.degrees(np.arctan2(np.hypot(x, z), y))
    assert (leaning.min(), leaning.max()) == pytest.approx(angles)
    assert "hinge" not in limit or z.min() > 0
