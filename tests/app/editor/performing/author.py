"""Using the Script panel, with the mouse and the keyboard."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy.spatial.transform import Rotation

from tests.app.editor.director import Director

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Author(Director):
    def __init__(self, designer):
        super().__init__(designer)
        self.panel = self.window.script
        self.sheet, self.text, self.timeline = self.panel.sheet, self.panel.text, self.panel.timeline

    @property
    def objects(self):
        return self.world.objects

    def checked(self):
        """Wait for the check that follows typing."""
        self.designer.settle()
        self.designer.qtbot.waitUntil(lambda: not self.panel.directing.timer.isActive(), timeout=20_000)

    def drop(self, text, name="script.xml"):
        path = self.designer.folder / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.designer.drop(path)
        self.checked()
        return path

    def write(self, text):
        self.type(self.text, text)
        self.designer.settle()

    def command(self, words):
        self.designer.press("F3")
        self.designer.type(words)
        self.designer.press("Return")

    def button(self, action):
        return next(
            each for each in action.associatedObjects() if self.panel.isAncestorOf(each) and not each.isWindow()
        )

    def insert(self, *titles):
        menu = self.panel.commands.insert
        menu.popup(self.panel.mapToGlobal(QPoint()))
        for title in titles:
            entry = next(action for action in menu.actions() if action.text() == title)
            self.designer.qtbot.waitUntil(menu.isVisible)
            self.designer.pick(menu, title)
            menu = entry.menu()
        self.checked()

    def perform(self, seconds=0):
        self.designer.click(self.panel.play)
        self.play(seconds)

    def finish(self):
        self.play(40, until=lambda: not self.panel.take.agent.performing)

    def on_timeline(self, x, y):
        return self.timeline.viewport().mapTo(self.window, QPoint(round(x), round(y)))

    def click_bar(self, lane, index=0):
        self.designer.click(
            self.on_timeline(*self.timeline.box_of(lane, self.timeline.lanes[lane].bars[index]).center().toTuple())
        )

    def click_item(self, listed, index):
        listed.scrollToItem(listed.item(index))
        self.designer.click(listed.viewport().mapTo(self.window, listed.visualItemRect(listed.item(index)).center()))

    def middle(self, name):
        thing = self.objects[name]
        return thing.position + Rotation.from_quat(thing.rotation).apply([0, thing.size[1] / 2, 0])

    def nudge(self, name, right, down, **options):
        start = self.pixel(self.middle(name))
        self.designer.drag(start, start + QPoint(right, down), **options)

    def look_at(self, name, yaw, pitch, radius):
        self.viewport.view.scene.aim(self.viewport.view.camera, yaw, pitch)
        self.viewport.view.camera.look_at(np.array(self.middle(name)), radius)

    def escape(self):
        QTest.keyClick(self.viewport, Qt.Key.Key_Escape)
