import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from tests.viewport.figures import panel, posed, stick_person
from viewport.widget import ViewportWidget

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def widget(qtbot):
    widget = ViewportWidget()
    qtbot.addWidget(widget)
    widget.resize(400, 300)
    widget.show_figure(posed(stick_person(), meshes=(panel(0, (0, 0.9, 0)),)), 0)
    with qtbot.waitExposed(widget):
        widget.show()
    return widget


def picture(widget):
    image = widget.grabFramebuffer().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def red_pixels(widget):
    """(N, 2) x and y of the red panel."""
    red, green, _ = np.moveaxis(picture(widget), -1, 0)
    return np.argwhere(red - green > 110)[:, ::-1]


def drag(qtbot, widget, button, by, modifier=NO_KEY):
    start = QPoint(200, 150)
    qtbot.mousePress(widget, button, modifier, start)
    QApplication.sendEvent(widget, _move(start + by, button, modifier))
    qtbot.mouseRelease(widget, button, modifier, start + by)


def _move(to, button, modifier):
    return QMouseEvent(QMouseEvent.Type.MouseMove, QPointF(to), QPointF(to), Qt.MouseButton.NoButton, button, modifier)


def run_alone(script, **environment):
    start = """
        from PySide6.QtTest import QTest
        from PySide6.QtWidgets import QApplication
        from tests.viewport.test_widget import *
        application = QApplication()
        widget = ViewportWidget()
        widget.resize(400, 300)
        widget.show_figure(posed(stick_person(), meshes=(panel(0, (0, 0.9, 0)),)), 0)
        widget.show()
        QTest.qWaitForWindowExposed(widget)
        QTest.qWait(50)
    """
    return subprocess.run(
        [sys.executable, "-c", textwrap.dedent(start) + script],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **environment},
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_the_figure_is_in_the_middle_and_none_clears_it(widget):
    assert widget.failure == ""
    assert red_pixels(widget).mean(axis=0) == pytest.approx([200, 150], abs=4)
    widget.show_figure(None, 0)
    assert len(red_pixels(widget)) == 0


@pytest.mark.parametrize(
    ("button", "modifier"),
    [
        (Qt.MouseButton.MiddleButton, NO_KEY),
        (Qt.MouseButton.RightButton, NO_KEY),
        (LEFT, Qt.KeyboardModifier.ShiftModifier),
    ],
)
def test_panning_carries_the_figure_with_the_pointer(qtbot, widget, button, modifier):
    before = red_pixels(widget).mean(axis=0)
    drag(qtbot, widget, button, QPoint(60, -40), modifier)
    assert red_pixels(widget).mean(axis=0) - before == pytest.approx([60, -40], abs=2)


def test_dragging_right_turns_the_near_side_to_the_right(qtbot, widget):
    slanted = len(red_pixels(widget))
    drag(qtbot, widget, LEFT, QPoint(125, 0))
    assert len(red_pixels(widget)) > 1.4 * slanted


@pytest.mark.parametrize("gesture", ["key", "double click"])
def test_the_wheel_zooms_and_framing_undoes_it(qtbot, widget, gesture):
    before = picture(widget)
    small = len(red_pixels(widget))
    at = QPointF(10, 10)
    notches = QWheelEvent(at, at, QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, NO_KEY, Qt.NoScrollPhase, False)
    QApplication.sendEvent(widget, notches)
    assert len(red_pixels(widget)) > 3 * small
    if gesture == "key":
        qtbot.keyClick(widget, Qt.Key.Key_F)
    else:
        # Sent to a widget, it has no release, and QTest would hold the button down for later tests.
        qtbot.mouseDClick(widget.windowHandle(), LEFT)
    assert np.array_equal(picture(widget), before)


@pytest.mark.parametrize("switch", ["show_grid", "show_skeleton"])
def test_a_switch_changes_the_picture_and_back(widget, switch):
    before = picture(widget)
    setattr(widget, switch, not getattr(widget, switch))
    assert not np.array_equal(picture(widget), before)
    setattr(widget, switch, not getattr(widget, switch))
    assert np.array_equal(picture(widget), before)


def test_it_draws_the_same_after_moving_to_another_window(qtbot, widget):
    before = picture(widget)
    windows = [QWidget(), QWidget()]
    for window in windows:
        qtbot.addWidget(window)
        window.resize(400, 300)
        QVBoxLayout(window).setContentsMargins(0, 0, 0, 0)
        window.layout().addWidget(widget)
        with qtbot.waitExposed(window):
            window.show()
        assert np.array_equal(picture(widget), before)
    widget.setParent(None)


def test_twice_the_pixel_density_gives_the_same_view(widget):
    done = run_alone("print(*red_pixels(widget).mean(axis=0), len(red_pixels(widget)))", QT_SCALE_FACTOR="2")
    assert (done.returncode, done.stderr) == (0, "")
    x, y, area = map(float, done.stdout.split())
    assert (x, y) == pytest.approx(2 * red_pixels(widget).mean(axis=0), abs=2)
    assert area == pytest.approx(4 * len(red_pixels(widget)), rel=0.06)


@pytest.mark.parametrize(
    "environment", [{"QT_XCB_GL_INTEGRATION": "none"}, {"MESA_GL_VERSION_OVERRIDE": "2.1"}], ids=["none", "old"]
)
def test_without_usable_opengl_it_says_why(widget, environment):
    done = run_alone("print(widget.failure)", **environment)
    assert done.returncode == 0
    assert "OpenGL 3.3 is needed" in done.stdout
    assert "Traceback" not in done.stderr
