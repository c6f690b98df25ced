import pytest
from PySide6 import QtCore
from PySide6.QtTest import QTest

from app.editor.session import Session
from app.editor.theme import apply_theme
from app.editor.window import EditorWindow
from graph_core.runtime.warming import warm
from tests.app.editor.designer import Designer


@pytest.fixture(scope="module")
def window(qapp):
    """One for a module, as making an OpenGL context and its shaders takes longer than most tests."""
    warm()
    apply_theme(qapp)
    for left_over in qapp.topLevelWidgets():  # an open popup would take the first click
        left_over.hide()
    window = EditorWindow(Session())
    window.playback.stop()
    window.resize(1366, 768)
    window.show()
    assert QTest.qWaitForWindowExposed(window)
    qapp.processEvents()
    # Painting after every event, in software, would be most of a test's time. Each test ends with one picture.
    window.setUpdatesEnabled(False)
    yield window
    window.hide()
    window.deleteLater()
    qapp.sendPostedEvents(None, QtCore.QEvent.Type.DeferredDelete)


@pytest.fixture
def designer(qtbot, window, tmp_path):
    """At an empty graph in a 1366x768 window. Time passes only in `play`."""
    window.session.new()
    window.playback.set_playing(True)
    window.playback.speed = 1.0
    window.toast.hide()
    with qtbot.waitExposed(window):
        window.show()
    designer = Designer(qtbot, window, tmp_path)
    designer.settle()
    window.canvas.viewer.setFocus()
    yield designer
    window.setUpdatesEnabled(True)
    window.grab()
    window.setUpdatesEnabled(False)
    if window.failure:
        window.failure.close()
    designer.leave()
