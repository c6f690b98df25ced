"""A character in a plain game loop, drawn from `meshes` and `skinning_matrices` alone.

    python examples/game_loop.py [GRAPH]                          opens a window
    python examples/game_loop.py [GRAPH] --frames 30 -o last.png  needs no display

NumPy skins the vertices and Pillow paints the triangles. An engine would upload each mesh once, and the matrices on
every frame.
"""

import argparse
import time

import numpy as np
from PIL import Image, ImageDraw

import graph_core as kt

SIZE = 480
BACKGROUND = (35, 38, 45)
EYE = np.array([[0.8, 0, -0.6], [-0.12, 0.98, -0.16], [0.588, 0.2, 0.784]])  # right, up and back, in world space
LIGHT = np.array([-0.3, 0.6, 0.742])  # toward the lamp, as the eye sees it


def skinned(mesh, matrices):
    """(V, 3) world positions in metres."""
    moves = np.einsum("vw,vwij->vij", mesh.weights, matrices[mesh.joints, :3])
    return np.einsum("vij,vj->vi", moves[..., :3], mesh.vertices) + moves[..., 3]


def face_colors(mesh):
    """(T, 3) linear RGB, one for each triangle."""
    colors = mesh.colors[mesh.triangles].mean(axis=1)
    if mesh.texture:
        pixels = mesh.texture.pixels()
        u, v = (mesh.uvs[mesh.triangles].mean(axis=1) % 1 * (np.array(pixels.shape[1::-1]) - 1)).astype(int).T
        colors = colors * (pixels[v, u, :3] / 255) ** 2.2
    return colors


def paint(corners, colors, span):
    """A picture `span` metres wide of (T, 3, 3) triangles, the farthest painted first."""
    seen = (corners - corners.mean(axis=(0, 1)) * [1, 0, 1] - [0, 0.4 * span, 0]) @ EYE.T
    normals = np.cross(seen[:, 1] - seen[:, 0], seen[:, 2] - seen[:, 0])
    lit = normals @ LIGHT / np.maximum(np.linalg.norm(normals, axis=1), 1e-20)
    shades = (255 * (colors * (0.25 + 0.75 * lit.clip(0))[:, None]) ** (1 / 2.2)).astype(int)
    front = np.flatnonzero(normals[:, 2] > 0)
    order = front[np.argsort(seen[front, :, 2].mean(axis=1))]
    outlines = (0.5 + seen[order, :, :2] * [1, -1] / span).reshape(-1, 6) * SIZE

    picture = Image.new("RGB", (SIZE, SIZE), BACKGROUND)
    pen = ImageDraw.Draw(picture)
    for outline, shade in zip(outlines.tolist(), shades[order].tolist(), strict=True):
        pen.polygon(outline, tuple(shade))
    return picture


def open_window():
    """A function that shows a picture, and returns False once the window is closed."""
    from PySide6 import QtGui, QtWidgets

    application = QtWidgets.QApplication([])
    window = QtWidgets.QLabel(windowTitle="Game loop")
    window.setFixedSize(SIZE, SIZE)
    window.show()

    def show(picture):
        pixels = picture.tobytes()
        window.setPixmap(QtGui.QPixmap(QtGui.QImage(pixels, SIZE, SIZE, QtGui.QImage.Format.Format_RGB888)))
        application.processEvents()
        return window.isVisible()

    return show


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("graph", nargs="?", default="builtin:humanoid")
    parser.add_argument("-o", "--output", help="save the last frame here, and open no window")
    parser.add_argument("--frames", type=int, help="stop after this many; 30 if there is no window")
    options = parser.parse_args()

    character = kt.Character(kt.load(options.graph))
    meshes = character.meshes
    if not meshes:
        parser.error("this character is a bare skeleton, with no mesh to draw")
    colors = np.concatenate([face_colors(mesh) for mesh in meshes])
    span = 1.3 * np.ptp(np.concatenate([mesh.vertices for mesh in meshes]), axis=0).max()
    show = None if options.output else open_window()

    last = time.perf_counter()
    for _ in range(options.frames or (10**9 if show else 30)):
        now = time.perf_counter()
        character.step(min(now - last, 0.25) if show else 1 / 30)
        last = now
        matrices = character.skinning_matrices
        picture = paint(np.concatenate([skinned(mesh, matrices)[mesh.triangles] for mesh in meshes]), colors, span)
        if show and not show(picture):
            break
    if options.output:
        picture.save(options.output)


if __name__ == "__main__":
    main()
