"""One character's vision and memory. Nothing that it holds is changed in place, so a shallow copy is a snapshot."""

import numpy as np

from graph_core.motion.arrays import Floats, Indices, frozen
from graph_core.world.scene.entries import Forgetting, VisionSettings
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import Bodies, Camera, Picture
from graph_core.world.sight.memory import EMPTY, FEWEST_PIXELS, Change, Forgetfulness, remember, without
from graph_core.world.sight.things import Catalogue


class Senses:
    def __init__(self, vision: VisionSettings, forgetting: Forgetting) -> None:
        self.memory = EMPTY
        self.camera: Camera | None = None  # that of the last look
        self.visible: Indices = np.zeros(0, np.int64)  # ids, rising
        self.pixels: Indices = np.zeros(0, np.int64)  # for each of those
        self.image: Indices = frozen(np.zeros([int(size) for size in vision.resolution[::-1]], np.int32))
        self.expected: Indices = self.image  # as drawn from memory
        self.due = 0.0
        self.adjust(vision, forgetting)

    def adjust(self, vision: VisionSettings, forgetting: Forgetting) -> None:
        self.settings, self.forgetfulness = vision, Forgetfulness(forgetting)

    def camera_at(self, eye: Floats, axes: Floats) -> Camera:
        width, height = map(int, self.settings.resolution)
        return Camera(eye, axes, self.settings.fov, width, height, self.settings.range)

    def look(
        self,
        camera: Camera,
        picture: Picture,
        world: Floats,
        bodies: Bodies,
        own_id: int,
        now: float,
        catalogue: Catalogue,
    ) -> list[Change]:
        """One tick of vision. `picture` is the ground as `camera` sees it, and `world` has a row for each id from 1."""
        picture.draw(world, catalogue.bank, bodies, own_id)
        pixels = picture.pixels(len(catalogue.names))
        self.camera, self.visible = camera, np.flatnonzero(pixels)
        self.pixels, self.image = pixels[self.visible], frozen(picture.image)
        memory, changes = remember(self.memory, world[self.visible - 1], now, catalogue)

        # What is remembered as it truly is would come out just as in the first image, so the image from memory is
        # that one with the other records drawn in.
        ids, self.expected = memory.rows[:, t.ID].astype(int), self.image
        outdated = world[np.minimum(ids, len(world)) - 1, t.STAMP] != memory.rows[:, t.STAMP]
        if outdated.any():
            imagined = Picture(picture.lens, picture.image.copy(), picture.depths)
            imagined.draw(memory.rows[outdated], catalogue.bank)
            self.expected = frozen(imagined.image)
            missed = outdated & (imagined.pixels(len(pixels))[ids] >= FEWEST_PIXELS)
            memory, dropped = without(memory, missed, "invalidated")
            changes += dropped
        if self.forgetfulness.forgets:
            forgotten = self.forgetfulness.forgotten(memory.rows, pixels, now, catalogue)
            memory, dropped = without(memory, forgotten, "forgotten")
            changes += dropped
        self.memory = memory._replace(looked=now)
        return sorted(changes)

    def learn(self, rows: Floats, now: float, catalogue: Catalogue) -> list[Change]:
        """Remember a copy of some of the world's rows without seeing them. That gives them no velocity."""
        memory, changes = remember(self.memory._replace(looked=np.inf), rows, now, catalogue)
        self.memory = memory._replace(looked=self.memory.looked)
        return changes

    def row_of(self, number: int) -> Floats | None:
        rows = self.memory.rows
        at = np.searchsorted(rows[:, t.ID], number)
        return rows[at] if at < len(rows) and rows[at, t.ID] == number else None
