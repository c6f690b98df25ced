"""What a world costs: one view, fifty characters, and objects that are out of view.

    python -m benchmarks.world

The characters walk between random points of a 60 m square that holds 500 boxes, cylinders and spheres. Each looks ten
times a second at 128 x 128, remembers, and evaluates three rules. The larger world adds 4,500 objects beyond anyone's
sight, and the run checks that everyone ends up in the same place in both. In the packed crowd they stand
1.5 m apart, facing all ways, so that every view is full of bodies. Times are CPU time on one core.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from graph_core.document.document import Document
from graph_core.world.scene.scene import Scene
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import Camera, Picture
from graph_core.world.sight.forms import Form, FormBank, sphere
from graph_core.world.world import World
from viewport import headless

TICK = 1 / 60
SECONDS = 20
SIDE = 60.0
TRIANGLES = 15_000
RULES = """
1: if nearest in front_of *me and left_of *me and near *me then move_to right_of *me
2: if nearest in front_of *me and right_of *me and near *me then move_to left_of *me
3: if exhibit in front_of *me and near *me then look_at very near exhibit
"""


def view() -> tuple[Camera, np.ndarray, FormBank]:
    """A camera, and rows of spheres that have at least TRIANGLES in its view. They have no coarser levels of detail."""
    bank, random = FormBank(), np.random.default_rng(0)
    form = Form(sphere().levels[1:2], closed=True)
    rows = np.zeros((-(-TRIANGLES // len(form.levels[0].triangles)), t.COLUMNS))
    rows[:, t.ID], rows[:, t.ROLE], rows[:, t.FORM] = np.arange(len(rows)) + 1, t.Role.OBJECT, bank.number_of(form)
    rows[:, t.SKIN], rows[:, t.SIZE], rows[:, t.RADIUS] = -1, 1.5, 0.75
    rows[:, t.Z] = random.uniform(3, 12, len(rows))
    rows[:, t.X], rows[:, t.Y] = rows[:, t.Z] * random.uniform([-0.7, 0], [0.7, 0.6], (len(rows), 2)).T
    return Camera(np.array([0, 1.6, 0]), np.diag([-1.0, 1, 1]), 90.0, 128, 128, 20.0), rows, bank


def town(characters: int, unseen: int) -> World:
    random = np.random.default_rng(0)
    objects: dict[str, Any] = {}
    for index in range(500 + unseen):
        drawn = np.random.default_rng([1, index])
        x, z = drawn.uniform(-SIDE / 2, SIDE / 2, 2) * (1 if index < 500 else 3) + (0 if index < 500 else 150)
        objects[f"thing {index}"] = {
            "shape": ("box", "cylinder", "sphere")[index % 3],
            "size": drawn.uniform([0.4, 0.4, 0.4], [1.2, 2.2, 1.2]).tolist(),
            "position": [float(x), 0, float(z)],
            "heading": drawn.uniform(-180, 180),
            "tags": ["exhibit"] * (index % 10 == 0),
        }
    taken = np.array([thing["position"] for thing in objects.values()][:500])
    spots = random.uniform(-SIDE / 2, SIDE / 2, (1000, 3)) * [1, 0, 1]
    spots = spots[np.linalg.norm(spots[:, None] - taken, axis=-1).min(axis=1) > 1.3].tolist()
    people = {
        f"walker {index}": {"position": spots[2 * index], "goal": spots[2 * index + 1], "rules": RULES}
        for index in range(characters)
    }
    data = {"format": "kinetree.scene", "version": 1, "objects": objects, "characters": people}
    return World(Scene(Document(data, Path.cwd())).setup)


def packed_crowd() -> World:
    people = {f"{n}": {"position": [n % 7 * 1.5, 0, n // 7 * 1.5], "heading": n * 77} for n in range(50)}
    return World(Scene(Document({"format": "kinetree.scene", "version": 1, "characters": people}, Path.cwd())).setup)


def timed(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def race(worlds: list[World]) -> list[float]:
    """The CPU seconds that each takes over a simulated second, stepped in turns."""
    spent = np.sum([[timed(lambda world=world: world.step(1)) for world in worlds] for _ in range(SECONDS)], axis=0)
    places = [[character.position for character in world.characters.values()] for world in worlds]
    assert np.array_equal(places[0], places[1]), "objects out of view changed the run"
    return (spent / SECONDS).tolist()


def against_opengl(camera: Camera, rows: np.ndarray, bank: FormBank) -> tuple[list[float], str]:
    """CPU seconds for an id image from our rasteriser, from software OpenGL, and from that with one row; its name.

    The third bounds what Python and the calls themselves add to the second.
    """
    # With no threads of its own, the driver wastes no time on handing work over.
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="0")
    with headless.context():
        from OpenGL import GL

        from viewport.scene.ids import Silhouettes

        flat = Silhouettes()

        def ours() -> np.ndarray:
            picture = Picture.blank(camera)
            picture.draw(rows, bank)
            return picture.image

        def theirs() -> np.ndarray:
            return flat.image(camera, [(rows, bank)])

        assert (ours() == theirs()).mean() > 0.99, "the two draw different images"
        jobs = ours, theirs, lambda: flat.image(camera, [(rows[:1], bank)])
        spent = [[timed(lambda job=job: [job() for _ in range(20)]) / 20 for job in jobs] for _ in range(20)]
        return np.min(spent, axis=0).tolist(), GL.glGetString(GL.GL_RENDERER).decode()


def main() -> None:
    camera, rows, bank = view()
    triangles = len(rows) * len(bank.forms[0].levels[0].triangles)
    (ours, theirs, calls), driver = against_opengl(camera, rows, bank)
    print(f"A 128 x 128 view of {triangles:,} triangles: {ours * 1e3:.3f} ms")
    print(f"Drawn and read back through {driver}: {theirs * 1e3:.3f} ms, {theirs / ours:.1f} times as long")
    print(f"Less the cost of an almost empty picture: {(theirs - calls) / ours:.1f} times as long")
    town(8, 0).step(5)  # loads the kernels
    print("characters  objects  CPU seconds a simulated second")
    for characters in (50, 1):
        few, many = race([town(characters, 0), town(characters, 4500)])
        print(f"{characters:10}  {500:7}  {few:.4f}, {1 / few:.1f} times as fast as real time")
        print(f"{characters:10}  {5000:7}  {many:.4f}, {many / few:.2f} times the cost")
    crowd = packed_crowd()
    spent = timed(lambda: crowd.step(SECONDS)) / SECONDS
    print(f"{50:10}   packed  {spent:.4f}, {1 / spent:.1f} times as fast as real time")


if __name__ == "__main__":
    main()
