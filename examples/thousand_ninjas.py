"""A thousand ninjas in one `Crowd`, each with its own orders, drawn by instancing.

python examples/thousand_ninjas.py                  opens a window: drag to orbit, and turn the wheel to zoom
python examples/thousand_ninjas.py -o ninjas.png    needs no display; also .mp4
"""

import argparse
import time
from pathlib import Path

import numpy as np

import graph_core as kt

STATES = {"run": 0.2, "walk": 0.25, "sneak": 0.2, "stand": 0.15, "crouch": 0.1, "crawl": 0.1}
ACTIONS = {"attack": 0.3, "dodge": 0.1}  # how often each does them, a second
FPS = 30


class Ninjas:
    def __init__(self, count: int) -> None:
        self.random, self.radius = np.random.default_rng(0), 1.1 * count**0.5 + 1
        self.crowd = crowd = kt.Crowd(kt.load("builtin:ninja"), count)
        away, around = self.radius * self.random.random(count) ** 0.5, self.random.uniform(0, 2 * np.pi, count)
        places = np.column_stack([away * np.sin(around), np.zeros(count), away * np.cos(around)])
        crowd.place(places, heading=0)
        crowd.set("damage", self.random.random(count) < 0.1)
        # Each takes the sword that waits by its left hand.
        sword = places + np.array([0.35, 1.05, 0.4])
        crowd.set("sword_at", sword)
        crowd.set("target", sword)
        crowd.set("grab", True)
        crowd.step(1.5)
        crowd.set("target", [0, 0, 0])
        crowd.place(heading=self.random.uniform(-180, 180, count))
        self.order(np.arange(count))
        for _ in range(30):
            self.step(0.1)

    def order(self, rows: np.ndarray) -> None:
        self.crowd.play(self.random.choice(list(STATES), len(rows), p=list(STATES.values())), rows=rows)

    def step(self, dt: float) -> None:
        crowd = self.crowd

        def some(rate: float) -> np.ndarray:
            return np.flatnonzero(self.random.random(len(crowd)) < rate * dt)

        self.order(some(0.2))
        for action, rate in ACTIONS.items():
            crowd.set(action, True, rows=some(rate))
        crowd.set("hit_size", 0.6, rows=some(0.05))
        # Those who are leaving the field bear left until they face it again.
        leaving = np.linalg.norm(crowd.position, axis=1) > self.radius
        leaving &= (crowd.position * crowd.velocity).sum(axis=1) > 0
        crowd.place(heading=crowd.heading + 150 * dt * leaving)
        crowd.step(dt)


def look_at(view, ninjas: Ninjas) -> None:
    view.show_crowd(ninjas.crowd)
    view.camera.pitch = 17
    view.camera.zoom(1.9)


def in_window(ninjas: Ninjas, frames: int | None) -> None:
    from PySide6 import QtGui, QtWidgets

    from viewport.widget import ViewportWidget, surface_format

    QtGui.QSurfaceFormat.setDefaultFormat(surface_format())
    application, window = QtWidgets.QApplication([]), ViewportWidget()
    look_at(window.view, ninjas)
    window.resize(1200, 700)
    window.show()
    last, shown = time.perf_counter(), 0
    while window.isVisible() and shown != frames:
        now = time.perf_counter()
        ninjas.step(min(now - last, 0.1))
        window.setWindowTitle(f"{len(ninjas.crowd):,} ninjas, {1000 * (now - last):.0f} ms a frame")
        last, shown = now, shown + 1
        window.repaint()
        application.processEvents()


def to_file(ninjas: Ninjas, path: Path, frames: int, size: tuple[int, int]) -> None:
    from viewport import film
    from viewport.headless import photographer
    from viewport.view import View

    view = View()
    look_at(view, ninjas)
    with photographer(*size) as photograph:

        def frame():
            ninjas.step(1 / FPS)
            view.camera.orbit(4 / FPS, 0)
            return photograph(view), None

        if path.suffix.lower() == ".png":
            film.write_png(path, frame()[0])
        else:
            film.write_mp4(path, (frame() for _ in range(frames)), FPS, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("-o", "--output", type=Path, help="a .png or .mp4 file to write, with no window")
    parser.add_argument("--frames", type=int, help="stop after this many; a film has 150")
    options = parser.parse_args()
    ninjas = Ninjas(options.count)
    if options.output:
        to_file(ninjas, options.output, options.frames or 150, (1280, 720))
    else:
        in_window(ninjas, options.frames)


if __name__ == "__main__":
    main()
