"""The way into a world, which keeps `import graph_core` from loading the world's kernels."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from graph_core.api.graph import File
from graph_core.runtime.warming import cache_folder

if TYPE_CHECKING:
    from graph_core.world.world import World

_WAIT = "Kinetree is compiling its kernels for scenes. The first steps take up to half a minute, only this once."


def load_scene(file: File, seed: int = 0, strict: bool = True) -> "World":
    """Open a scene file or a built-in scene, ready to step. The same seed and calls always give the same run.

    A scene with errors raises, unless `strict` is false: then it plays what works, and they are in its `problems`.
    """
    from graph_core.world.scene.scene import Scene
    from graph_core.world.scene.setup import refuse

    setup = Scene.open(file).setup
    if strict:
        refuse(setup.problems)
    from graph_core.world.world import World

    if not any(cache_folder(Path(__file__).parent / "sight").glob("raster.draw-*.nbc")):
        print(_WAIT, file=sys.stderr)
    return World(setup, seed)
