"""Using the editor through its window, with the mouse and the keyboard."""

import json

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.editor.session import OUTPUT

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def graph_json(nodes, **sections):
    """A graph of the mannequin's clips."""
    assets = {"body": {"file": "builtin:mannequin"}}
    return {"format": "kinetree.graph", "version": 1, "assets": assets, "character": "body", "nodes": nodes} | sections


def clip(name, **fields):
    return {"type": "clip", "asset": "body", "clip": name, **fields}


def mixed_gaits():
    nodes = {
        "walk": clip("walk"),
        "run": clip("run"),
        "mix": {"type": "blend", "a": {"node": "walk"}, "b": {"node": "run"}, "weight": 0.25},
    }
    return graph_json(nodes, output={"node": "mix"})


class Designer:
    """Points are in the window's coordinates. Events enter at the window, as the desktop's do."""

    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.folder = qtbot, window, folder
        self.session, self.playback = window.session, window.playback
        self.viewer, self.drawing = window.canvas.viewer, window.canvas.drawing
        self.questions = []  # the text of each message box that was answered
        self._answers = []
        self._watch = QtCore.QTimer(window, interval=10)
        self._watch.timeout.connect(self._answer)
        self._watch.start()

    def leave(self):
        self._watch.stop()
        assert not self._answers, "a question that was expected never came"

    @property
    def data(self):
        return self.session.graph.to_dict()

    @property
    def nodes(self):
        return self.data["nodes"]

    @property
    def page(self):
        return self.window.inspector.page

    @property
    def message(self):
        return self.window.toast.text() if self.window.toast.isVisible() else ""

    def open(self, data):
        path = self.folder / "graph.json"
        path.write_text(json.dumps(data))
        self.session.open(str(path))
        self.settle()
        return path

    def settle(self):
        for _ in range(3):
            QtWidgets.QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not self.window.files.jobs.busy, timeout=60_000)
        if not self.window.isActiveWindow() and not QtWidgets.QApplication.activePopupWidget():
            self.window.activateWindow()
            self.qtbot.waitUntil(self.window.isActiveWindow)

    def play(self, seconds):
        for _ in range(round(seconds * 20)):
            self.playback.advance(0.05)
        self.playback.advance(0)

    def will_answer(self, *answers):
        """A button's text for a message box, what to type into a file dialog, or a function to call."""
        self._answers.extend(answers)

    def point(self, widget, across=0.5):
        self.settle()
        for area in (self.window.inspector.scroller, self.window.variables.scroller, self.window.assets.scroller):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        assert widget.isVisible()
        return widget.mapTo(self.window, QPoint(round(across * (widget.width() - 1)), widget.height() // 2))

    def on_canvas(self, scene_point):
        point = self.viewer.mapFromScene(scene_point)
        assert self.viewer.rect().contains(point)
        return self.viewer.mapTo(self.window, point)

    def header(self, node):
        return self.on_canvas(self.drawing.boxes[node].pos() + QtCore.QPointF(70, 12))

    def output(self, node):
        return self.on_canvas(self.drawing.boxes[node].outputs[0].centre)

    def input(self, node, *path):
        return self.on_canvas(next(port for port in self.drawing.boxes[node].inputs if port.socket.path == path).centre)

    def empty_spot(self):
        return self.viewer.mapTo(self.window, QPoint(self.viewer.width() - 12, 12))

    def wires(self):
        """As drawn: {(target, *field): source}."""
        return {
            ("out" if wire.input_port.node_id == OUTPUT else wire.input_port.node_id, *wire.input_port.socket.path): (
                wire.output_port.node_id
            )
            for wire in self.viewer.all_pipes()
            if wire.isVisible()
        }

    def click(self, where, button=LEFT, keys=NO_KEYS):
        if isinstance(where, QtWidgets.QCheckBox):
            where = self.point(where, across=6 / where.width())
        point = where if isinstance(where, QPoint) else self.point(where)
        QTest.mouseClick(self.window.windowHandle(), button, keys, point)
        self.settle()

    def double_click(self, point):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, NO_KEYS, point)
        self.settle()

    def drag(self, start, end, button=LEFT, keys=NO_KEYS, each_move=lambda: None):
        handle = self.window.windowHandle()
        QTest.mousePress(handle, button, keys, start)
        for step in range(1, 6):
            point = start + (end - start) * (step / 5)
            QTest.mouseEvent(QTest.MouseAction.MouseMove, handle, Qt.MouseButton.NoButton, keys, point)
            each_move()
        QTest.mouseRelease(handle, button, keys, end)
        self.settle()

    def press(self, keys):
        combination = QtGui.QKeySequence(keys)[0]
        QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
        self.settle()

    def type(self, text):
        for letter in text:
            QTest.keyClick(self.window.windowHandle(), letter)

    def enter(self, line, text):
        self.click(line)
        self.press("Ctrl+A")
        self.type(text) if text else self.press("Backspace")
        self.press("Return")

    def choose(self, combo, text):
        self.click(combo)
        assert combo.findText(text) >= 0
        QTest.keyClick(combo.view(), Qt.Key.Key_Home)
        for _ in range(combo.findText(text)):
            QTest.keyClick(combo.view(), Qt.Key.Key_Down)
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def pick(self, menu, text):
        assert menu.isVisible()
        action = next(action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(action).center())
        self.settle()

    def select(self, node):
        self.click(self.header(node))

    def row(self, field):
        return self.page.form.rows[field]

    def editor(self, field):
        return self.row(field).editor

    def add_node(self, query, at=None):
        self.click(at or self.empty_spot(), Qt.MouseButton.RightButton)
        self.type(query)
        typed_in = QtWidgets.QApplication.focusWidget()
        assert isinstance(typed_in, QtWidgets.QLineEdit) and typed_in.text() == query
        self.press("Return")

    def add_variable(self, type, name):
        self.click(self.window.variables.add_button)
        self.pick(self.window.variables.add_menu, type)
        self.type(name)
        self.press("Return")
        return self.window.variables.rows[name]

    def drop(self, *paths, at=None):
        mime = QtCore.QMimeData()
        mime.setUrls([QtCore.QUrl.fromLocalFile(str(path)) for path in paths])
        point, copy = self.viewer.mapTo(self.window, QtCore.QPointF(30, 60)), Qt.DropAction.CopyAction
        point = point if at is None else QtCore.QPointF(at)
        for event in (QtGui.QDragEnterEvent, QtGui.QDragMoveEvent, QtGui.QDropEvent):
            QtWidgets.QApplication.sendEvent(self.window.windowHandle(), event(point, copy, mime, LEFT, NO_KEYS))
        self.settle()

    def overlaps(self):
        boxes = list(self.drawing.boxes.values())
        return [
            (a.id, b.id)
            for index, a in enumerate(boxes)
            for b in boxes[:index]
            if a.sceneBoundingRect().intersects(b.sceneBoundingRect())
        ]

    def _answer(self):
        dialog = QtWidgets.QApplication.activeModalWidget()
        if dialog is None:
            return
        if not self._answers:
            dialog.done(0)
            raise AssertionError(f"nobody expected {getattr(dialog, 'text', dialog.windowTitle)()}")
        answer = self._answers.pop(0)
        if callable(answer):
            answer()
        elif isinstance(dialog, QtWidgets.QMessageBox):
            self.questions.append(dialog.text())
            QTest.mouseClick(next(button for button in dialog.buttons() if button.text() == answer), LEFT)
        else:
            line = dialog.findChild(QtWidgets.QLineEdit, "fileNameEdit")
            line.setText(str(answer))
            QTest.keyClick(line, Qt.Key.Key_Return)
