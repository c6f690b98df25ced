"""The sheet of the espresso script in docs/images. It needs no window: `python -m docs.take_espresso [FOLDER]`."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import graph_core as kt
from viewport.headless import photographer
from viewport.scene.view import SceneView
from viewport.view import View

WIDTH, HEIGHT, COLUMNS, SHARPNESS = 400, 340, 3, 2
# Seconds into the script, and the camera's yaw: on the side of the hand that is at work.
MOMENTS = (1.0, 100), (1.9, 100), (2.9, 100), (4.45, -100), (8.6, -100), (9.95, -100)


def take_espresso(folder):
    world = kt.load_scene("builtin:espresso")
    world.characters["barista"].perform("builtin:espresso")
    sheet = Image.new("RGB", (WIDTH * COLUMNS, HEIGHT * len(MOMENTS) // COLUMNS))
    with photographer(WIDTH * SHARPNESS, HEIGHT * SHARPNESS) as photograph:
        view = View()
        view.scene = SceneView(world)
        view.scene.fine, view.scene.shown = True, set()
        for place, (seconds, yaw) in enumerate(MOMENTS):
            while world.time < seconds - 1e-6:
                world.step(1 / 60)
            view.scene.aim(view.camera, yaw, 15)
            view.camera.look_at(world.objects["machine.group"].position + np.array([0, 0.09, -0.2]), 0.42)
            picture = Image.fromarray(photograph(view)).reduce(SHARPNESS)
            sheet.paste(picture, (place % COLUMNS * WIDTH, place // COLUMNS * HEIGHT))
    sheet.save(folder / "espresso.png", optimize=True)
    print(folder / "espresso.png")


if __name__ == "__main__":
    take_espresso(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images")
