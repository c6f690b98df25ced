import subprocess
import sys
from pathlib import Path

# A process of its own, as the fault is a segfault.
RAISING = """
import sys
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt
from app.editor.overrides import guard_overrides

faults = [lambda: next(iter(())), lambda: 1 / 0, lambda: [][0]]


class Widget(QtWidgets.QWidget):
    def event(self, event):
        return super().event(event)

    def mousePressEvent(self, event):
        faults.pop(0)()

    def close(self):
        print("closed")


guard_overrides()
application, widget, at = QtWidgets.QApplication(["test", "-platform", "offscreen"]), Widget(), QtCore.QPointF()
sys.excepthook = lambda kind, *_: print(kind.__name__)
for _ in faults:
    press = QtGui.QMouseEvent(QtCore.QEvent.MouseButtonPress, at, at, Qt.LeftButton, Qt.LeftButton, Qt.NoModifier)
    application.postEvent(widget, press)
QtCore.QTimer.singleShot(0, application.quit)
application.exec()
widget.windowTitleChanged.connect(widget.close)
widget.setWindowTitle("more than the slot takes")
"""


def test_what_c_code_raises_in_a_nested_handler_reaches_the_exception_hook():
    done = subprocess.run(
        [sys.executable, "-c", RAISING], capture_output=True, text=True, cwd=Path(__file__).parents[3]
    )
    assert (done.returncode, done.stdout.split()) == (0, ["StopIteration", "ZeroDivisionError", "IndexError", "closed"])
