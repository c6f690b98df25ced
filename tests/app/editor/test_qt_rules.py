"""What Qt asks of a program that has threads, and of one on a dense screen."""

import gc
import threading
from contextlib import nullcontext

import pytest
from PySide6 import QtCore, QtGui, QtWidgets

from app.editor.assets.jobs import Job
from app.editor.canvas.dragging import DraggedVariable, start_drag
from app.editor.garbage import collected_by_the_event_loop


@pytest.mark.parametrize(("rule", "at_home"), [(nullcontext, False), (collected_by_the_event_loop, True)])
def test_a_qt_object_in_a_cycle_is_destroyed_on_its_own_thread_though_a_job_is_busy(qtbot, rule, at_home):
    threads = []
    gc.collect()
    with rule():
        orphan = QtCore.QObject()
        orphan.itself = orphan
        direct = QtCore.Qt.ConnectionType.DirectConnection
        orphan.destroyed.connect(lambda: threads.append(threading.current_thread()), direct)
        del orphan
        Job(lambda report: [[] for _ in range(20_000)]).wait(None)
        qtbot.waitUntil(lambda: bool(threads))
    assert (threads == [threading.main_thread()]) == at_home and gc.isenabled()


def test_what_is_dragged_is_as_large_and_twice_as_fine_on_a_dense_screen(qtbot, monkeypatch):
    pictures, source = [], QtWidgets.QWidget()
    qtbot.addWidget(source)
    monkeypatch.setattr(QtGui.QDrag, "exec", lambda drag, action: pictures.append(drag.pixmap()))
    for ratio in (1.0, 2.0):
        source.devicePixelRatioF = lambda ratio=ratio: ratio
        start_drag(source, DraggedVariable("speed"))
    assert [(each.height(), each.deviceIndependentSize().height()) for each in pictures] == [(22, 22), (44, 22)]
