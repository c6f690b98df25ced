"""Compiling the world's kernels ahead of their first use, and knowing whether that has been done."""

from pathlib import Path

from graph_core.runtime.warming import cache_folder

_HERE = Path(__file__).parent


def world_is_warm() -> bool:
    kept = {
        "raster.draw": cache_folder(_HERE / "sight"),
        "steering.aim": cache_folder(_HERE / "navigation"),
        "kernels.weigh": cache_folder(_HERE / "vague"),
    }
    return all(any(folder.glob(f"{kernel}-*.nbc")) for kernel, folder in kept.items())


def warm_world() -> None:
    """Between them, the built-in scenes see, reason, plan and steer."""
    from graph_core.world.loading import load_scene
    from graph_core.world.scene.files import builtin_scenes

    for scene in builtin_scenes():
        load_scene(scene).step(6)


def warm_hands() -> None:
    """Making an espresso steers hands round obstacles."""
    from graph_core.world.loading import load_scene
    from graph_core.world.scene.files import SCENES_FOLDER

    world = load_scene("builtin:espresso")
    world.characters["barista"].perform(SCENES_FOLDER / "espresso.xml")
    world.step(15)
