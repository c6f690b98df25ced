"""Edits that put an object somewhere in the world, whatever it hangs on."""

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.world.scene.scene import Scene
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage


def place(scene: Scene, name: str, mount: Floats) -> None:
    """Write what differs from a (4, 4) frame in its parent's, to a tenth of a millimetre and of a degree."""
    entry = scene.setup.objects[name].entry
    if (position := (mount[:3, 3].round(4) + 0.0).tolist()) != list(entry.position):
        scene.set_field(name, "position", position)
    if not np.allclose(t.frame_at(0, 0, 0, entry.heading, entry.pitch, entry.roll)[:3, :3], mount[:3, :3], atol=1e-6):
        for field, angle in zip(("heading", "pitch", "roll"), t.angles_of(mount), strict=True):
            if (angle := round(angle, 1) + 0.0) != getattr(entry, field):
                scene.set_field(name, field, angle)


def rehang(scene: Scene, name: str, parent: str | None) -> None:
    """Give an object another parent, or none, and leave it where it is."""
    before = Stage(scene.setup, t.Catalogue())
    scene.set_field(name, "parent", parent)
    if name in before.setup.objects and name in scene.setup.objects:
        place(scene, name, Stage(scene.setup, t.Catalogue()).mount_for(name, t.frame(before.row(name))))
