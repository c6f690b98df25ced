"""The sheet of the mannequin's faces in docs/images. It needs no window: `python -m docs.take_faces [FOLDER]`."""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import graph_core as kt
from graph_core.motion.face.channels import EMOTIONS, UNITS, VISEMES, sides_of
from viewport.figure import Figure
from viewport.headless import photographer
from viewport.view import View

SIDE, CAPTION, COLUMNS, SHARPNESS = 150, 20, 8, 3


def shots(variables):
    """Each caption, with the variables that it sets."""
    yield "at rest", {}
    yield from ((name, {name: 1}) for name in EMOTIONS)
    yield "blush", {"blush": 1, "happiness": 0.4}
    yield from ((name.replace("_", " "), {name: 1}) for name in VISEMES)
    yield "tears", {"tears": 1, "sadness": 1}
    for unit, title in UNITS.items():
        if f"{unit}_left" in variables:
            yield f"{unit[2:]} {title}", dict.fromkeys(sides_of(unit), 1)
    yield "2, left", {"au2_left": 1}
    yield "12, right", {"au12_right": 1}
    yield "43, 6 and 12, left", {"au43_left": 1, "au6_left": 1, "au12_left": 0.7}


def take_faces(folder):
    graph = kt.load("builtin:stack/face")
    for name in ("blush", "tears"):
        graph.add_variable(name, "float")
    curves = [{"name": name, "value": {"var": name}} for name in ("blush", "tears")]
    graph.connect(graph.add_node("curves", pose={"node": "face"}, curves=curves))
    wanted = list(shots(graph.to_dict()["variables"]))
    sheet = Image.new("RGB", (SIDE * COLUMNS, (SIDE + CAPTION) * -(-len(wanted) // COLUMNS)), "#1b1c20")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    with photographer(SIDE * SHARPNESS, SIDE * SHARPNESS) as photograph:
        for place, (caption, values) in enumerate(wanted):
            character, view = kt.Character(graph), View()
            for name, value in values.items():
                character.set(name, value)
            character.step(0)
            view.show(Figure.of(character), 0)
            view.camera.yaw, view.camera.pitch = -8, 2
            view.camera.look_at(character.positions[character.joints.index("head")] + [0, 0.035, 0.05], 0.078)
            x, y = place % COLUMNS * SIDE, place // COLUMNS * (SIDE + CAPTION)
            sheet.paste(Image.fromarray(photograph(view)).reduce(SHARPNESS), (x, y))
            pen.text((x + SIDE / 2, y + SIDE + CAPTION / 2), caption, "#d8dae0", font, anchor="mm")
    sheet.save(folder / "faces.png", optimize=True)
    print(folder / "faces.png")


if __name__ == "__main__":
    take_faces(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images")
