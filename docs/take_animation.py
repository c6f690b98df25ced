"""The README's animation of the editor. `take_pictures` films it along with the stills."""

from PIL import Image, ImageDraw
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.app.editor.designer import clip, graph_json

GAITS = {"idle": 0, "walk": 1.3, "jog": 3, "run": 5}
# Each drags a variable's slider from one share of its length to another, then waits: both in frames.
DRAGS = [("speed", 0.27, 0.95, 16, 8), ("speed", 0.95, 0.27, 14, 2), ("wave", 0.03, 1, 7, 14), ("wave", 0.97, 0, 7, 3)]
FRAME = 0.07  # seconds; a GIF counts in hundredths
WIDTH = 1024
ARROW = [(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)]


def waving_on_the_way():
    points = [{"at": speed, "pose": {"node": name}} for name, speed in GAITS.items()]
    nodes = {name: clip(name) for name in (*GAITS, "wave")}
    nodes["idle"]["sync"] = False
    nodes["gait"] = {"type": "blend_1d", "value": {"var": "speed"}, "points": points, "measure": "forward"}
    nodes["arm"] = {
        "type": "layer",
        "base": {"node": "gait"},
        "over": {"node": "wave"},
        "weight": {"var": "wave"},
        "mask": {"right_shoulder": 1},
    }
    variables = {
        "speed": {"type": "float", "default": 1.3, "min": 0, "max": 5},
        "wave": {"type": "float", "default": 0, "min": 0, "max": 1},
    }
    layout = {name: [0, 105 * row - 100] for row, name in enumerate(GAITS)}
    layout |= {"gait": [250, -40], "wave": [250, 215], "arm": [490, 110]}
    return graph_json(nodes, variables=variables, output={"node": "arm"}, layout=layout)


def film(reader, path):
    window, frames = reader.window, []
    reader.open(waving_on_the_way())
    reader.select("gait")
    reader.play(6)
    window.toast.hide()
    window.setUpdatesEnabled(True)

    def shoot(pointer):
        reader.playback.advance(FRAME)
        reader.playback.advance(0)
        QTest.qWait(40)
        frame = Image.fromqpixmap(window.grab()).convert("RGB")
        ImageDraw.Draw(frame).polygon([(pointer.x() + x, pointer.y() + y) for x, y in ARROW], "white", "black")
        frames.append(frame.resize((WIDTH, frame.height * WIDTH // frame.width), Image.Resampling.BOX))

    for name, start, end, moving, waiting in DRAGS:
        slider, handle = window.variables.rows[name].control.slider, window.windowHandle()
        QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=reader.point(slider, start))
        for step in range(1, moving + waiting + 1):
            pointer = reader.point(slider, start + (end - start) * min(step / moving, 1))
            QTest.mouseMove(handle, pointer)
            shoot(pointer)
        QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=pointer)
    window.setUpdatesEnabled(False)
    save(frames, path)


def save(frames, path):
    """With one palette and no dithering, what stands still is stored once."""
    some = frames[::12]
    sheet = Image.new("RGB", (WIDTH, frames[0].height * len(some)))
    for row, frame in enumerate(some):
        sheet.paste(frame, (0, row * frame.height))
    palette = sheet.quantize(200, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=others, duration=1000 * FRAME, loop=0, optimize=True)
    print(path)
