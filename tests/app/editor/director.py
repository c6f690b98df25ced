"""Using a scene in the editor's window, with the mouse and the keyboard."""

import json

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.editor.scene.items import Item
from viewport.shaping import RING, axes_of, heading_of

RIGHT = Qt.MouseButton.RightButton


def scene_json(**sections):
    return {"format": "kinetree.scene", "version": 1, "bounds": {"min": [-6, -6], "max": [6, 6]}} | sections


class Director:
    def __init__(self, designer):
        self.designer, self.window, self.session = designer, designer.window, designer.session
        self.panels, self.viewport = self.window.scene, self.window.stage.viewport

    @property
    def world(self):
        return self.designer.playback.world

    @property
    def data(self):
        return self.session.scene.document.data

    @property
    def rows(self):
        return self.panels.inspectors.page.form.rows

    def open(self, scene):
        """A name, or JSON."""
        if isinstance(scene, dict):
            path = self.designer.folder / "scene.json"
            path.write_text(json.dumps(scene))
            scene = str(path)
        self.session.open(scene)
        self.designer.settle()

    def play(self, seconds, until=lambda: False):
        for _ in range(round(seconds * 4)):
            if not until():
                self.designer.playback.advance(0.25)
        self.designer.playback.advance(0)

    def pixel(self, point):
        """Of a point in the world, in the window."""
        at = QPoint(*np.round(self.viewport.lens.pixels(point)).astype(int).tolist())
        assert self.viewport.rect().contains(at)
        return self.viewport.mapTo(self.window, at)

    def drag(self, start, end, **options):
        self.designer.drag(self.pixel(start), self.pixel(end), **options)

    def carry(self, name, x, z, height, **options):
        """Take a thing by its body, at that height, to a place on the ground."""
        thing = (self.world.objects if name in self.world.objects else self.world.characters)[name]
        self.drag(thing.position + np.array([0, height, 0]), [x, height, z], **options)

    def turn_to(self, heading):
        """By the side of the selection's ring that is nearest to the camera."""
        at, lens = self.panels.staging.handling.gizmos.shown[0].placement, self.viewport.lens
        held = min(RING.rim(at, lens), key=lens.depths)
        self.drag(held, at.position + (held - at.position) @ axes_of(heading - heading_of(at.axes)))

    def list_click(self, name, *part, keys=Qt.KeyboardModifier.NoModifier):
        tree, row = self.panels.outliner.tree, self.panels.outliner.rows[Item(name, part)]
        tree.scrollToItem(row)
        at = tree.visualItemRect(row).topLeft() + QPoint(40, 6)
        self.designer.click(tree.viewport().mapTo(self.window, at), keys=keys)

    def add(self, text, x, z):
        self.designer.click(self.pixel([x, 0, z]), RIGHT)
        self.designer.pick(self.panels.commands.context_menu, text)

    def reach(self, widget):
        self.designer.settle()
        self.panels.inspectors.scroller.ensureWidgetVisible(widget)
        return widget

    def enter(self, line, text):
        self.designer.enter(self.reach(line), text)

    def type(self, box, text):
        """Keys go to the list of completions while it is open, as a desktop's do."""
        for letter in text:
            key = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(letter, letter)
            QTest.keyClick(box.popup if box.popup.isVisible() else box, key)

    def remembered(self):
        """The memory table as it reads: {name: the other cells}."""
        self.designer.click(self.panels.mind.tabs["Memory"])
        model = self.panels.memory.model
        cells = [[model.index(row, at).data() for at in range(6)] for row in range(model.rowCount())]
        return {row[0]: row[1:] for row in cells}
