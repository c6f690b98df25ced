"""Changing a scene's terrain without burying what stands on it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from app.editor.scene.edits import rounded
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import HeightField
from graph_core.world.scene.entries import Terrain
from graph_core.world.scene.scene import Scene


@contextmanager
def carrying_objects(scene: Scene) -> Iterator[None]:
    """Each object keeps its height over the ground, whatever the block does to that. Characters do so of themselves."""
    before = scene.setup
    yield
    if (terrain := scene.setup.terrain) != before.terrain and before.objects:
        places = np.array([prop.entry.position for prop in before.objects.values()], float)
        rises = _heights(terrain, places[:, ::2]) - _heights(before.terrain, places[:, ::2])
        for name, (x, y, z), rise in zip(before.objects, places.tolist(), rises.tolist(), strict=True):
            if abs(rise) >= 5e-4 and not before.objects[name].entry.parent:
                scene.set_field(name, "position", [x, *rounded([y + rise]), z])


def _heights(terrain: Terrain | None, points: Floats) -> Floats:
    """(n,) metres, at (n, 2) points of the ground."""
    if terrain is None:
        return np.zeros(len(points))
    return HeightField(np.array(terrain.heights, float), spacing=terrain.spacing, origin=terrain.origin)(points)
