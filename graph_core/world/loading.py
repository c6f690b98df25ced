"""The way into a world, which keeps `import graph_core` from loading the world's kernels."""

from typing import TYPE_CHECKING

from graph_core.api.graph import File

if TYPE_CHECKING:
    from graph_core.world.world import World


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

    return World(setup, seed)
