"""The steps of docs/tutorial.md, a function for each of its sections. Each checks what the page promises."""

import numpy as np
import pytest
from PySide6 import QtWidgets
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.app.editor.designer import Designer

RIGHT = Qt.MouseButton.RightButton


class Reader(Designer):
    """`used` gathers the keys, words and labels that the steps take, as the page should write them."""

    def __init__(self, qtbot, window, folder):
        super().__init__(qtbot, window, folder)
        self.used = []
        self.viewport = window.stage.viewport

    def settle(self):
        super().settle()
        self.qtbot.waitUntil(lambda: not self.playback.warming, timeout=300_000)

    def key(self, keys):
        self.used.append(keys)
        self.press("Return" if keys == "Enter" else keys)

    def search(self, words):
        self.used.append(f"`{words}`")
        self.type(words)
        self.key("Enter")

    def push(self, text):
        self.used.append(f"**{text}**")
        (button,) = (each for each in self.page.findChildren(QtWidgets.QPushButton) if each.text() == text)
        self.click(button)

    def pull(self, port, across, down):
        """Drag from a port to the empty canvas that is nearest to that many pixels away."""
        viewer, wanted = self.viewer, self.viewer.mapFrom(self.window, port) + QPoint(across, down)
        grid = [QPoint(x, y) for x in range(20, viewer.width() - 20, 10) for y in range(20, viewer.height() - 20, 10)]
        grid.sort(key=lambda point: (point - wanted).manhattanLength())
        free = next(point for point in grid if not viewer.node_at(point) and not viewer.port_at(point))
        self.drag(port, viewer.mapTo(self.window, free))

    def picture(self, name):
        self.used.append(f"(images/{name}.png)")

    def joint(self, name):
        preview = self.playback.preview
        return preview.positions[preview.joints.index(name)]

    def is_waving(self):
        return self.joint("right_hand")[1] > self.joint("right_upper_arm")[1]


def from_standing_to_running(reader):
    reader.key("Ctrl+N")
    for row, name in enumerate(("idle", "walk", "jog", "run")):
        reader.click(reader.viewer.mapTo(reader.window, QPoint(40, 30 + row * (reader.viewer.height() // 4))), RIGHT)
        reader.search(name)
        if name == "idle":
            assert reader.playback.preview.weights == {"idle": 1}
            reader.push("Keep its own clock")
    reader.key("Ctrl+A")
    reader.pull(reader.output("idle"), 90, 130)
    reader.search("blend 1d")
    assert [point["at"] for point in reader.nodes["blend_1d"]["points"]] == [0, 1.3, 3, 5]
    reader.pull(reader.input("blend_1d", "value"), -20, -100)
    reader.key("Enter")
    reader.used += ["`measure`", "`forward`"]
    reader.choose(reader.editor("measure").choice, "forward")
    slider = reader.window.variables.rows["speed"].control.slider
    reader.drag(reader.point(slider, 0.03), reader.point(slider, 0.41))
    reader.play(3.1)
    assert reader.playback.preview.weights.keys() == {"walk", "jog"}
    assert reader.playback.preview.velocity[2] == pytest.approx(2, abs=0.15)
    reader.picture("tutorial-blend")


def a_wave_on_top(reader):
    reader.pull(reader.output("blend_1d"), 30, -100)
    reader.search("layer")
    reader.pull(reader.input("layer", "over"), -40, 250)
    reader.search("wave")
    reader.play(0.5)
    assert reader.playback.preview.weights == {"wave": 1}
    assert not reader.page.cutter.advice.isVisible(), "a layer syncs nothing"
    reader.key("Ctrl+L")
    reader.select("layer")
    reader.push("Propose from the clip")
    reader.play(0.7)
    assert reader.is_waving() and reader.playback.preview.velocity[2] > 1
    reader.picture("tutorial-layer")


def something_to_look_at(reader):
    reader.pull(reader.output("layer"), 20, -100)
    reader.search("look at")
    reader.play(0.1)
    (gizmo,) = reader.viewport.view.gizmos.shown
    knob = reader.viewport.mapTo(
        reader.window, QPoint(*map(round, reader.viewport.lens.pixels(gizmo.placement.position)))
    )
    reader.drag(knob, knob + QPoint(round(0.5 * reader.viewport.width()), -30))
    reader.play(2.3)
    left_of_the_head = (reader.joint("left_eye") + reader.joint("right_eye"))[0] / 2 - reader.joint("head")[0]
    assert left_of_the_head > 0.03
    reader.picture("tutorial-look")


def take_the_controls(reader):
    reader.key("Ctrl+L")
    wire = next(wire for link, wire in reader.drawing.wires.items() if link.source == "blend_1d")
    reader.click(reader.on_canvas(wire.path().pointAtPercent(0.5)), RIGHT)
    reader.used.append("**Insert a node…**")
    reader.pick(reader.window.canvas.part_menu, "Insert a node…")
    reader.search("gait warp")
    reader.key("F")
    reader.pull(reader.input("gait_warp", "direction"), -20, -120)
    reader.key("Enter")
    reader.key("Ctrl+L")
    reader.key("F5")
    velocities = []
    for key in (Qt.Key.Key_S, Qt.Key.Key_W):
        QTest.keyPress(reader.window.windowHandle(), key)
        reader.play(3)
        velocities.append(reader.playback.preview.velocity)
        QTest.keyRelease(reader.window.windowHandle(), key)
    assert np.linalg.norm(velocities, axis=1) == pytest.approx([1.3, 1.3], abs=0.2)
    assert np.dot(*velocities) < -1.3
    reader.key("Esc")


def rewind_and_change_the_past(reader):
    playback, scrubber = reader.playback, reader.window.why.bar.scrubber
    reader.click(reader.point(scrubber, 0) + QPoint(round(scrubber.x_of(playback.time - 3.6)), 0))
    assert playback.rewind.rewound and reader.is_waving()
    reader.select("layer")
    reader.key("M")
    assert playback.rewind.reel.ghost and not reader.is_waving()
    reader.picture("tutorial-rewind")
    reader.key("Space")
    reader.key("Ctrl+Z")
    reader.key("Ctrl+End")
    assert not playback.rewind.rewound and "muted" not in reader.nodes["layer"]


def save_it_and_run_it(reader):
    reader.will_answer(reader.folder / "hero.json")
    reader.used.append("`hero.json`")
    reader.key("Ctrl+S")
    assert not reader.session.modified and not reader.session.problems and not reader.overlaps()


SECTIONS = [
    from_standing_to_running,
    a_wave_on_top,
    something_to_look_at,
    take_the_controls,
    rewind_and_change_the_past,
    save_it_and_run_it,
]
