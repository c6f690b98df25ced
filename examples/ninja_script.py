"""Take the built-in ninja through all that it can do, and print the events on the way.

python examples/ninja_script.py [--gif ninja.gif]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import graph_core as kt

FPS = 60


def ahead(ninja: kt.Character, seconds: float, offset: list[float]) -> np.ndarray:
    """A point by where the ninja will be. It never turns here, so its left is +X and its front +Z."""
    return ninja.position + ninja.velocity * seconds + offset


def script(ninja: kt.Character) -> Iterator[tuple[str, float]]:
    """Give each order, and then yield its caption and the seconds to let it play."""
    yield "stand", 1.0
    ninja.play("walk")
    yield "walk", 3.0
    ninja.play("run")
    yield "run", 3.0
    ninja.play("sneak")
    yield "sneak", 3.0
    ninja.set("target", ahead(ninja, 0.62, [-0.1, 0.9, 0.6]))
    ninja.set("attack", True)
    yield "attack while sneaking", 1.8
    ninja.play("run")
    yield "run", 2.5
    # The hand closes 0.66 s into the grab.
    sword = ahead(ninja, 0.66, [0.35, 1.05, 0.4])
    ninja.set("sword_at", sword)
    ninja.set("target", sword)
    ninja.set("grab", True)
    yield "grab a sword in full run", 1.8
    ninja.set("hit_size", 0.3)
    yield "take a small hit", 1.2
    ninja.play("walk")
    ninja.go_to("damage", 1.0)
    yield "limp", 4.0
    ninja.go_to("steepness", 15.0)
    yield "limp uphill", 2.0
    ninja.go_to("steepness", -15.0)
    yield "and down again", 2.75
    ninja.go_to("steepness", 0.0)
    ninja.go_to("direction", 150.0)
    yield "back away", 3.5
    ninja.set("target", ahead(ninja, 0.62, [-0.1, 1.4, 0.6]))
    ninja.set("dodge", True)
    ninja.set("attack", True)
    yield "dodge and attack at once", 1.8
    ninja.set("hit_size", 1.0)
    yield "take a big hit", 1.5
    ninja.play("stand")
    ninja.go_to("direction", 0.0)
    yield "stop", 3.0
    ninja.play("lie")
    yield "lie down", 3.5
    ninja.play("dead")
    yield "die", 3.0


def perform(ninja: kt.Character) -> Iterator[None]:
    """Run the script, and yield after each frame."""
    for caption, seconds in script(ninja):
        print(caption)
        for _ in range(round(seconds * FPS)):
            for event in ninja.step(1 / FPS):
                print(f"  {event.time:6.2f} s  {event.kind} {event.name}")
            yield


def film(ninja: kt.Character, path: Path) -> None:
    """Draw every third frame with the editor's viewport, which needs OpenGL but no display."""
    from viewport.figure import Figure
    from viewport.film import write_gif
    from viewport.headless import photographer
    from viewport.view import View

    view, size, stride = View(), (400, 300), 3
    with photographer(*size) as photograph:

        def picture():
            view.show(Figure.of(ninja), stride / FPS)
            return photograph(view)

        pictures = (picture() for frame, _ in enumerate(perform(ninja)) if frame % stride == 0)
        write_gif(path, pictures, FPS // stride, size, samples=[picture()])


def main() -> None:
    parser = argparse.ArgumentParser(description="Play the ninja's script and print its events.")
    parser.add_argument("--gif", type=Path, help="also write it as a film")
    gif = parser.parse_args().gif
    ninja = kt.Character(kt.load("builtin:ninja"))
    if gif:
        film(ninja, gif)
    else:
        for _ in perform(ninja):
            pass


if __name__ == "__main__":
    main()
