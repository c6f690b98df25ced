import numpy as np
import pytest
from OpenGL import GL

import graph_core as kt
from tests.viewport.test_widget import picture
from viewport.crowd import renderer
from viewport.figure import Figure
from viewport.scene.shot import Shot
from viewport.widget import ViewportWidget


@pytest.fixture
def widget(qtbot):
    widget = ViewportWidget()
    qtbot.addWidget(widget)
    widget.resize(360, 200)
    with qtbot.waitExposed(widget):
        widget.show()
    widget.show_grid = widget.show_trail = widget.follow = False
    return widget


def ninjas(count, at=(0, 0, 0)):
    crowd = kt.Crowd(kt.load("builtin:ninja"), count)
    crowd.place(np.outer(np.arange(count) - (count - 1) / 2, [1.6, 0, 0]) + at)
    crowd.set("sword_at", crowd.position + np.array([0.45, 0.9, 0.55]))
    return crowd


def lit(widget, at):
    """Where something is brighter than the bare ground."""
    camera = widget.view.camera
    camera.yaw, camera.pitch = 10, 10
    camera.look_at(np.add(at, [0, 0.8, 0]), 1.2)
    return picture(widget).max(axis=-1) > 100


@pytest.mark.parametrize("at", [(0, 0, 0), (90_000, 0, -90_000)])
def test_each_is_drawn_in_its_own_pose_as_a_lone_character_is(widget, at):
    crowd = ninjas(3, at)
    crowd.play(["run", "crouch", "lie"])
    crowd.step(2.5)
    crowd.place(np.outer([-1.6, 0, 1.6], [1, 0, 0]) + at)
    crowd.set("sword_at", [0, -50, 0])
    crowd.step(0)
    lone = []
    for row in range(3):
        character = kt.Character(kt.load("builtin:ninja"))
        character.restore(crowd.snapshot([row]))
        widget.show_figure(Figure.of(character), 0)
        lone.append(lit(widget, at))
    widget.view.show_crowd(crowd)
    widget.view.crowd.dyed = False
    together = lit(widget, at)
    assert all((together & each).sum() > 0.85 * each.sum() > 100 for each in lone)
    assert (together & np.any(lone, axis=0)).sum() > 0.7 * together.sum()


def test_more_characters_take_no_more_calls_unless_the_table_is_full(widget, monkeypatch):
    draw, ask, copies = GL.glDrawElementsInstanced, GL.glGetIntegerv, []
    monkeypatch.setattr(GL, "glDrawElementsInstanced", lambda *given: (copies.append(given[-1]), draw(*given)))

    def calls(count):
        crowd = ninjas(count)
        crowd.step(0)
        widget.view.show_crowd(crowd)
        widget.view.camera.look_at(np.zeros(3), 200)
        copies.clear()
        return picture(widget), list(copies)

    (_, few), (whole, many) = calls(20), calls(200)
    assert len(few) == len(many)
    assert many.count(200) == 4  # bodies and swords, and the shadows of both

    small = {GL.GL_MAX_TEXTURE_BUFFER_SIZE: 4 * 55 * 64}
    monkeypatch.setattr(renderer.GL, "glGetIntegerv", lambda name: small.get(name) or ask(name))
    in_parts, split = calls(200)
    assert split.count(64) == 6
    assert np.array_equal(in_parts, whole)


def test_the_far_are_coarser_and_the_unseen_are_left_out(widget):
    crowd = ninjas(3)
    crowd.place([[0, 0, 0], [0, 0, -200], [0, 0, 200]])
    crowd.step(0)
    widget.view.show_crowd(crowd)
    camera = widget.view.camera
    camera.yaw = camera.pitch = 0
    camera.look_at(np.array([0, 0.9, 0]), 1)
    bodies = widget.view.crowd.troops()[0]
    levels = {level: rows.tolist() for level, rows in bodies.by_level(Shot(camera.target, camera.matrix(1), 600, 0.45))}
    assert levels == {0: [0], len(bodies.form.levels) - 1: [1]}
    assert len(bodies.form.levels[-1].triangles) < len(bodies.form.levels[0].triangles) / 10
