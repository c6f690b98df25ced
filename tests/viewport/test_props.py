import dataclasses

import numpy as np

from graph_core.runtime.props import Prop
from tests.viewport.figures import panel, posed, stick_person
from tests.viewport.test_renderer import face_on, widget  # noqa: F401
from tests.viewport.test_widget import red_pixels


def test_props_are_drawn_near_the_figure_or_left_behind_and_do_not_move_the_camera(widget):  # noqa: F811
    figure, meshes = posed(stick_person()), (panel(0, (0, 0, 0), half=0.2),)
    face_on(widget, figure)
    target, counts = widget.view.camera.target.copy(), []
    for place in ([0.6, 1, 0], [-2, 1, -6]):
        prop = Prop(np.array(place, float), np.array([0, 0, 0, 1.0]), False, meshes)
        widget.show_figure(dataclasses.replace(figure, props=[prop]), 1)
        counts.append(len(red_pixels(widget)))
    assert counts[0] > 3 * counts[1] > 100 and list(widget.view.subject.left_behind) == [0]
    assert np.allclose(widget.view.camera.target, target)
    widget.show_figure(figure, 0)
    assert not len(red_pixels(widget))
